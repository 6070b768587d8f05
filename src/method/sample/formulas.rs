//! The mean of a bounded formula over the sample, from draws.

use fastrand::Rng;
use pulp::Simd;

use super::kernel::{Batch, Kernel, TINY_MASS, no_sampling};
use super::lanes::{LANES, ball, doubles};
use super::run::{Observer, Run};
use super::tally::Tally;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::{Array, Formula};
use crate::measure::{Instance, OneSample, Over, Question, Samples, Summand, Symbol};
use crate::method::Shape;
use crate::method::definition::summand_seconds;
use crate::model::Finite;
use crate::number::{Order, Real};

pub struct Drawer<'a> {
    pub model: &'a Finite<Real>,
    pub run: &'a Run,
    pub budget: &'a Budget,
}

/// One lane of a batch.
struct Drawn<'a> {
    kernel: &'a Kernel,
    batch: &'a Batch,
    lane: usize,
    posterior: Vec<Real>,
}

impl OneSample<Real> for Drawn<'_> {
    fn counts(&self) -> Vec<usize> {
        self.batch.counts.iter().map(|count| count[self.lane] as usize).collect()
    }

    fn train_risks(&self) -> Vec<Real> {
        let risk = |total: &super::lanes::Lanes| {
            self.kernel.matrices[0].risk(total[self.lane], self.kernel.size)
        };
        self.batch.totals[0].iter().map(risk).collect()
    }

    fn posterior(&self) -> Result<&[Real]> {
        Ok(&self.posterior)
    }
}

struct Entries<'a> {
    model: &'a Finite<Real>,
    summand: &'a Summand<'a, Real>,
    ranges: Vec<[f64; 2]>,
    seconds: f64,
}

impl Observer for Entries<'_> {
    fn ranges(&self) -> &[[f64; 2]] {
        &self.ranges
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }

    #[inline(always)]
    fn observe<S: Simd>(
        &self,
        simd: S,
        kernel: &Kernel,
        rng: &mut Rng,
        batches: u64,
    ) -> Result<Vec<Tally>> {
        let (mut batch, mut tallies) = (kernel.batch(), vec![Tally::default(); self.ranges.len()]);
        for _ in 0..batches {
            kernel.draw(simd, rng, &mut batch);
            for lane in 0..LANES {
                let masses = batch
                    .posterior
                    .iter()
                    .map(|p| ball(p[lane], p[lane] * kernel.error + TINY_MASS));
                let drawn = Drawn { kernel, batch: &batch, lane, posterior: masses.collect() };
                let found = self.summand.on_sample(self.model, &drawn)?;
                let entries = found.values().chunks(1);
                for ((tally, entry), [least, greatest]) in
                    tallies.iter_mut().zip(entries).zip(&self.ranges)
                {
                    let (value, error) = doubles(entry);
                    tally.add(&match value[0].is_finite() && error < greatest - least {
                        true => Tally::of(value[0], error),
                        false => Tally::of(*least, greatest - least),
                    });
                }
            }
        }
        Ok(tallies)
    }
}

impl Samples<Real> for Drawer<'_> {
    fn reduce(&self, instance: &Instance<Real>, formula: &Formula<Symbol>) -> Result<Array<Real>> {
        let refusal = |reason| no_sampling(reason).at(formula.place());
        if !matches!(formula.as_symbol(), Some(Symbol::OverSamples(Over::Mean))) {
            return Err(refusal("it estimates only means over the samples"));
        }
        let inner = Question::new(formula.children().to_vec()).needs;
        if self.run.is_replayed() && (inner.has_sums() || inner.has_samples()) {
            return Err(Error::limit(
                "runs cannot be merged where one sampled value stands inside the mean of another",
            )
            .at(formula.place()));
        }
        let summand = Summand::new(instance, &formula.children()[0])?;
        if let Some(value) = summand.as_fixed() {
            return Ok(value.clone());
        }
        let bound = summand
            .bound(self.model, Some(Real::hull))
            .filter(|bound| bound.values().iter().all(|x| x.log2_size() < 300.0));
        let bound = bound.ok_or_else(|| refusal("it finds no bound on what is averaged here"))?;
        let range = |x: &Real| [x.lower().to_f64().next_down(), x.upper().to_f64().next_up()];
        let entries = Entries {
            model: self.model,
            summand: &summand,
            ranges: bound.values().iter().map(range).collect(),
            seconds: summand_seconds(&formula.children()[0], &Shape::of(self.model), 64.0),
        };
        Ok(bound.refilled(self.run.means(&Kernel::new(self.model)?, &entries, self.budget)?))
    }
}
