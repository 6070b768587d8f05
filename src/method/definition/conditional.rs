//! The measures that condition on part of the sample: the Jensen gap, and the supersample's information.

use std::collections::BTreeMap;

use super::Types;
use super::types::TypeLaw;
use crate::budget::Task;
use crate::error::Result;
use crate::formula::Array;
use crate::measure::entropy;
use crate::method::compositions::{Compositions, Counts, with_more};
use crate::number::{Scalar, add_all};

impl<T: Scalar> Types<'_, T> {
    /// log E P(w | z, others) - E log P(w | z, others), where the others follow their own law.
    pub(super) fn jensen(&self, task: Task) -> Result<Array<T>> {
        let (m, k) = (self.model.hypotheses(), self.model.outcomes());
        let half = self.positions * k * m;
        let step = |means: &mut Vec<T>, others: &Counts| {
            // The law of the others' type is that of the whole, summed over the sample left out.
            let mut weights = vec![T::zero(); self.positions];
            for z in 0..k {
                let counts = with_more(others, z, 1);
                let parts = self
                    .law
                    .probability(&counts)
                    .map(|probability| self.law.by_sample(&counts, &probability));
                parts
                    .iter()
                    .flatten()
                    .filter(|part| part.outcome == z)
                    .for_each(|part| weights[part.position] += &part.probability);
            }
            if weights.iter().all(T::is_zero) {
                return Ok(());
            }
            for z in 0..k {
                for (w, p) in self.posterior.of(&with_more(others, z, 1))?.iter().enumerate() {
                    let log = p.log();
                    for (i, weight) in weights.iter().enumerate() {
                        means[(i * k + z) * m + w].add_product(weight, p);
                        means[half + (i * k + z) * m + w].add_product(weight, &log);
                    }
                }
            }
            Ok(())
        };
        let others = Compositions { total: self.all.total - 1, ..self.all };
        let means = others.fold(
            self.grain,
            task,
            || vec![T::zero(); 2 * half],
            step,
            |means, more| add_all(means, &more),
        )?;
        Ok(Array::from_fn(self.shape(), |[w, z, i]| {
            let at = (i * k + z) * m + w;
            means[at].log() - &means[half + at]
        }))
    }

    /// I(W; U | supersample) = H(W | supersample) - H(W | S), for i.i.d. data.
    pub(super) fn cmi(&self, task: Task) -> Result<T> {
        let record = |(given_sample, table): &mut (T, BTreeMap<_, _>),
                      counts: &Counts,
                      probability: &T,
                      posterior: Vec<T>| {
            given_sample.add_product(probability, &entropy(&posterior));
            table.insert(counts.to_vec(), posterior);
            Ok(())
        };
        let (given_sample, posteriors) = self.fold(
            task.part(0.0),
            || (T::zero(), BTreeMap::new()),
            record,
            |all, more| {
                all.0 += more.0;
                all.1.extend(more.1);
            },
        )?;

        // A supersample matters only through how often each unordered pair of outcomes is in it.
        let law = self.model.data.mean_law(&self.model.n)?;
        let pairs: Vec<(usize, usize)> =
            (0..law.len()).flat_map(|a| (a..law.len()).map(move |b| (a, b))).collect();
        let pair_law = pairs
            .iter()
            .map(|&(a, b)| law[a].clone() * &law[b] * T::whole(if a == b { 1 } else { 2 }))
            .collect();
        let pair_types = TypeLaw::exchangeable(&[T::one()], &[pair_law], self.all.total);
        let step = |total: &mut T, pair_counts: &Counts| {
            let mut chosen = BTreeMap::from([(Vec::new(), T::one())]);
            for &(pair, count) in pair_counts {
                chosen = choose(&chosen, pairs[pair], count, &law);
            }
            let mut mixed = vec![T::zero(); self.model.hypotheses()];
            for (counts, weight) in &chosen {
                // In doubles, the chance of a type can underflow, and it then has no posterior.
                let posterior = posteriors.get(counts).into_iter().flatten();
                mixed.iter_mut().zip(posterior).for_each(|(x, p)| x.add_product(weight, p));
            }
            pair_types
                .probability(pair_counts)
                .inspect(|probability| total.add_product(probability, &entropy(&mixed)));
            Ok(())
        };
        let supersamples = Compositions { parts: pairs.len(), ..self.all };
        Ok(supersamples.fold(self.grain, task, T::zero, step, |total, more| *total += more)?
            - given_sample)
    }
}

type TypeWeights<T> = BTreeMap<Vec<(usize, usize)>, T>;

/// The law of the type after a fair coin has chosen from each of `count` more pairs (a, b).
fn choose<T: Scalar>(
    so_far: &TypeWeights<T>,
    (a, b): (usize, usize),
    count: usize,
    law: &[T],
) -> TypeWeights<T> {
    if a == b {
        return so_far
            .iter()
            .map(|(counts, weight)| (with_more(counts, a, count), weight.clone()))
            .collect();
    }
    let half = (T::one() / T::whole(2)).rounded_as(&law[a]);
    let mut binomial = half.pow(&T::whole(count));
    let mut next = TypeWeights::new();
    for firsts in 0..=count {
        for (counts, weight) in so_far {
            let counts = with_more(&with_more(counts, a, firsts), b, count - firsts);
            next.entry(counts).or_insert_with(T::zero).add_product(weight, &binomial);
        }
        binomial = binomial * T::whole(count - firsts) / T::whole(firsts + 1);
    }
    next
}
