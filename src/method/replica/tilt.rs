//! The mean over the samples of a product of factors G(Z_i), for each kind of data.

use super::group::Group;
use crate::model::{Chain, Class, Data, Extent, SampleSize, average, means, times_block_power};
use crate::number::{Scalar, add_all, add_multiple, products, sum};

/// The means for the replicas of two groups together.
pub struct Tilt<T> {
    /// E[product of G(Z_i)].
    pub total: T,
    /// E[product of G(Z_i), times the sum of C(Z_i)] / n, if the groups are marked.
    pub slope: Option<T>,
    by_sample: BySample<T>,
}

/// For each position, E[product of G; Z_i = z].
enum BySample<T> {
    /// It is this number, times the law of z and G_z.
    Scales(Vec<T>),
    Rows(Vec<Vec<T>>),
}

impl<T: Scalar> Tilt<T> {
    /// Adds `weight` times the means by position and outcome to the tally of each group, which comes
    /// with the other group. The factors that are a group's own wait for [`Tilter::complete`].
    pub fn tally(&self, weight: &T, mut tallies: [(&mut Vec<T>, &Group<T>); 2]) {
        let outcomes = tallies[0].1.factors.len();
        for i in 0..tallies[0].0.len() / outcomes {
            let (weight, row) = match &self.by_sample {
                BySample::Scales(scales) => (&(scales[i].clone() * weight), None),
                BySample::Rows(rows) => (weight, Some(&rows[i])),
            };
            for (tally, other) in &mut tallies {
                add_multiple(&mut tally[i * outcomes..], weight, row.unwrap_or(&other.factors));
            }
        }
    }
}

/// A group, with its factors and its marked factors times each law of independent samples.
pub struct Tilted<'a, T> {
    group: &'a Group<T>,
    laws: Vec<[Vec<T>; 2]>,
}

pub struct Tilter<'a, T> {
    data: &'a Data<Vec<T>>,
    n: &'a SampleSize<T>,
    /// For independent samples, how many follow each law, and their share.
    counts: Vec<(T, T)>,
    /// For a chain at a large n, its one closed class.
    classes: Vec<Class>,
    wants_samples: bool,
}

impl<'a, T: Scalar> Tilter<'a, T> {
    pub fn new(data: &'a Data<Vec<T>>, n: &'a SampleSize<T>, wants_samples: bool) -> Self {
        let (counts, classes) = match data {
            Data::Markov(chain) if n.whole().is_none() => (Vec::new(), chain.classes()),
            Data::Markov(_) => Default::default(),
            Data::Independent(laws) | Data::Mixture { laws, .. } => {
                let with_share = |count: T| (count.clone(), count / &n.value);
                (
                    Data::cycle_counts(laws.len(), n).into_iter().map(with_share).collect(),
                    Vec::new(),
                )
            }
        };
        Self { data, n, counts, classes, wants_samples }
    }

    /// None for a chain.
    fn laws(&self) -> &[Vec<T>] {
        match self.data {
            Data::Markov(_) => &[],
            Data::Independent(laws) | Data::Mixture { laws, .. } => laws,
        }
    }

    pub fn tilted<'b>(&self, group: &'b Group<T>) -> Tilted<'b, T> {
        let times = |law: &Vec<T>| [&group.factors, &group.marked].map(|row| products(law, row));
        Tilted { group, laws: self.laws().iter().map(times).collect() }
    }

    pub fn tilt(&self, first: &Tilted<T>, second: &Group<T>) -> Tilt<T> {
        match self.data {
            Data::Markov(chain) => self.chain(chain, first.group, second),
            Data::Independent(_) | Data::Mixture { .. } => self.independent(first, second),
        }
    }

    pub fn complete(&self, group: &Group<T>, tally: &mut [T]) {
        for (totals, law) in tally.chunks_mut(group.factors.len()).zip(self.laws()) {
            for (total, (mass, factor)) in totals.iter_mut().zip(law.iter().zip(&group.factors)) {
                *total *= mass;
                *total *= factor;
            }
        }
    }

    fn independent(&self, first: &Tilted<T>, second: &Group<T>) -> Tilt<T> {
        let means: Vec<T> =
            first.laws.iter().map(|[row, _]| T::dot(row, &second.factors)).collect();
        // With one law the exponents have mean 0, so the mean factor is 1 + O(1/n^2). With several
        // that holds only of the product.
        let centred = i64::from(means.len() == 1);
        let total = match (&means[..], &self.n.extent) {
            ([mean], Extent::Whole(_)) => mean.pow(&self.n.value),
            ([mean], Extent::Large(_)) => {
                (T::one() + self.n.vanishing(mean.clone() - T::one(), 2)).pow(&self.n.value)
            }
            (means, _) => {
                let logs =
                    means.iter().zip(&self.counts).map(|(mean, (count, _))| mean.log() * count);
                self.n.vanishing(sum(logs), 1).exp()
            }
        };
        let scales: Vec<T> = means.into_iter().map(|mean| total.clone() / mean).collect();
        let part = |law: usize| {
            let [row, marked] = &first.laws[law];
            let mean = T::dot(marked, &second.factors) + T::dot(row, &second.marked);
            let mean = self.n.vanishing(mean, centred) * &scales[law];
            if centred == 1 { mean } else { mean * &self.counts[law].1 }
        };
        let slope = (!second.marked.is_empty()).then(|| sum((0..scales.len()).map(part)));
        Tilt { total, slope, by_sample: BySample::Scales(scales) }
    }

    fn chain(&self, chain: &Chain<Vec<T>>, a: &Group<T>, b: &Group<T>) -> Tilt<T> {
        let factors = products(&a.factors, &b.factors);
        let mut marks = products(&a.marked, &b.factors);
        add_all(&mut marks, &products(&a.factors, &b.marked));
        marks.resize(factors.len(), T::zero());
        // The upper right block of [[T, T C], [0, T]]^m is the sum over where C is put in.
        let [steps, marked] = [&factors, &marks].map(|factors| {
            Vec::from_iter(chain.transition.iter().map(|row| products(row, factors)))
        });
        let first = products(&chain.start, &factors);
        let row = [first.clone(), products(&chain.start, &marks)];
        let [total, slope] = match &self.n.extent {
            Extent::Whole(n) => {
                times_block_power(row, [steps.clone(), marked, steps.clone()], &(n.clone() - 1))
                    .map(sum)
            }
            Extent::Large(large) => {
                self.classes[0].long_run(row, [steps.clone(), marked], self.n, large)
            }
        };

        let count = if self.wants_samples { self.n.count().unwrap_or(0) } else { 0 };
        let pasts = std::iter::successors(Some(first), |row| Some(average(row, &steps)));
        let mut rows: Vec<_> = pasts.take(count).collect();
        let mut future = vec![T::one(); steps.len()];
        for row in rows.iter_mut().rev() {
            *row = products(row, &future);
            future = means(&steps, &future);
        }
        let slope = (!a.marked.is_empty()).then(|| slope / &self.n.value);
        Tilt { total, slope, by_sample: BySample::Rows(rows) }
    }
}
