//! The sum for one worse hypothesis w, with a bound on the types that it leaves out.
//!
//! Let D be the total energy of w on a type less that of the best hypothesis. For 0 <= t <= gamma/n,
//! P(w|s) <= min(1, odds exp(-gamma D/n)) <= max(1, odds) exp(-t D). So the types left out add at
//! most max(1, odds) times their part of E exp(-t D), which is that mean less the part visited.

use num_traits::{One, Zero};
use rayon::prelude::*;
use rug::Rational;

use super::excess;
use super::region::{Run, Tilt};
use crate::budget::Task;
use crate::error::Result;
use crate::method::definition::totals;
use crate::model::{Finite, range};
use crate::number::{Arithmetic, Enclosure, Function, Order, Real, add_all, dot, products, sum};

pub struct Rival<'a> {
    model: &'a Finite<Real>,
    law: &'a [Real],
    hypothesis: usize,
    best: usize,
    tilt: &'a Tilt,
    /// By outcome: the logarithms of the law, and of the law times exp(-t D).
    log_laws: [Vec<Real>; 2],
    /// By hypothesis and outcome, -gamma D/n; empty at gamma = inf.
    exponents: Vec<Vec<Real>>,
}

pub struct Sums {
    pub marginal: Real,
    pub joint: Vec<Real>,
    /// The mean of P log P for w, and its share of that for the best hypothesis.
    pub negentropy: Real,
    /// The part of E exp(-t D) that was visited.
    visited: Real,
}

impl Sums {
    fn zero(outcomes: usize) -> Self {
        let (zero, joint) = (Real::zero, vec![Real::zero(); outcomes]);
        Self { marginal: zero(), joint, negentropy: zero(), visited: zero() }
    }

    fn merged(mut self, more: Self) -> Self {
        self.marginal += more.marginal;
        add_all(&mut self.joint, &more.joint);
        self.negentropy += more.negentropy;
        self.visited += more.visited;
        self
    }
}

impl<'a> Rival<'a> {
    pub fn new(
        model: &'a Finite<Real>,
        law: &'a [Real],
        [hypothesis, best]: [usize; 2],
        tilt: &'a Tilt,
    ) -> Self {
        let times = |factor: &Real, w: usize| -> Vec<Real> {
            excess(model.energy(), w, best).into_iter().map(|d| (-d * factor).rounded()).collect()
        };
        let strength =
            Real::exact(Rational::from_f64(tilt.strength).unwrap_or_default(), model.n.prec);
        let log_law: Vec<Real> = law.iter().map(|mass| mass.clone().rounded().log()).collect();
        let mut log_tilted = times(&strength, hypothesis);
        add_all(&mut log_tilted, &log_law);
        let rate = Some(model.gamma.clone() / &model.n.value).filter(|rate| !rate.is_infinite());
        let exponents =
            (0..model.hypotheses()).filter_map(|w| Some(times(rate.as_ref()?, w))).collect();
        Self { model, law, hypothesis, best, tilt, log_laws: [log_law, log_tilted], exponents }
    }

    pub fn sum(&self, bits: f64, task: Task) -> Result<Sums> {
        let (model, outcomes) = (self.model, self.law.len());
        let never_wins =
            excess(model.energy(), self.hypothesis, self.best).iter().all(Real::is_positive);
        if model.gamma.is_infinite() && never_wins {
            return Ok(Sums::zero(outcomes));
        }
        let runs = self.tilt.runs(model.n.value.approximate() as u64, bits);
        let add = |sums: Sums, run: &Run| {
            task.advance(1.0 / runs.len() as f64)?;
            Ok(sums.merged(self.along(run)?))
        };
        let chunks = runs.par_chunks(runs.len().div_ceil(64));
        let parts: Vec<Result<Sums>> =
            chunks.map(|runs| runs.iter().try_fold(Sums::zero(outcomes), add)).collect();
        let mut sums = parts
            .into_iter()
            .try_fold(Sums::zero(outcomes), |all, part| part.map(|x| all.merged(x)))?;

        let mean = sum(self.log_laws[1].iter().map(Real::exp)).pow(&model.n.value);
        let odds = model.prior[self.hypothesis].clone() / &model.prior[self.best];
        let skipped = ((mean - &sums.visited) * odds.larger(&Real::one())).abs().between_zero_and();
        // A posterior mass that is not zero is at least its prior times exp(-gamma range).
        let (least, greatest) = range(model.energy());
        let spread = if model.gamma.is_infinite() {
            Real::zero()
        } else {
            (greatest - least) * &model.gamma
        };
        sums.negentropy -= (spread + Real::one() - model.prior[self.hypothesis].log()) * &skipped;
        sums.marginal += &skipped;
        sums.joint.iter_mut().for_each(|mass| *mass = mass.clone() / &model.n.value + &skipped);
        Ok(sums)
    }

    /// Each type follows from the one before, by moving a sample from the last outcome to the last but one.
    fn along(&self, run: &Run) -> Result<Sums> {
        let (model, last) = (self.model, self.law.len() - 1);
        let whole = |k: u64| Real::exact(k, model.n.prec);
        let left = model.n.value.approximate() as u64 - run.first_counts.iter().sum::<u64>();
        let counts_at = |count: u64| [&run.first_counts[..], &[count, left - count]].concat();
        let first: Vec<Real> = counts_at(*run.counts.start()).into_iter().map(whole).collect();
        let log_factorial =
            |k: &Real| (k.clone() + Real::one()).rounded().apply(Function::LogGamma);
        let log_ways = log_factorial(&model.n.value) - sum(first.iter().map(log_factorial));
        let step = |logs: &Vec<Real>| (logs[last - 1].clone() - &logs[last]).exp();

        let mut chances =
            self.log_laws.each_ref().map(|logs| (dot(&first, logs) + &log_ways).exp());
        let chance_steps = self.log_laws.each_ref().map(step);
        let factors: Vec<Real> = self.exponents.iter().map(|row| dot(&first, row).exp()).collect();
        let mut weights: Vec<Real> =
            products(&factors, &model.prior).into_iter().map(Real::rounded).collect();
        let weight_steps: Vec<Real> = self.exponents.iter().map(step).collect();

        let mut sums = Sums::zero(last + 1);
        for count in run.counts.clone() {
            if model.gamma.is_infinite() {
                let counts: Vec<_> =
                    counts_at(count).into_iter().map(|k| k as usize).enumerate().collect();
                weights = model
                    .gibbs_law(&totals(model.energy(), &counts))?
                    .into_iter()
                    .map(Real::rounded)
                    .collect();
            }
            if let Some((mass, log_weight)) = self.share(&weights) {
                let term = mass * &chances[0];
                sums.negentropy.add_product(&term, &log_weight);
                sums.joint[last - 1].add_product(&term, &whole(count));
                sums.joint[last].add_product(&term, &whole(left - count));
                sums.marginal += term;
            }
            sums.visited += &chances[1];
            let ways = whole(left - count).rounded() / whole(count + 1);
            chances
                .iter_mut()
                .zip(&chance_steps)
                .for_each(|(chance, step)| *chance *= ways.clone() * step);
            weights.iter_mut().zip(&weight_steps).for_each(|(weight, step)| *weight *= step);
        }
        for (mass, count) in sums.joint.iter_mut().zip(&first[..last - 1]) {
            *mass = sums.marginal.clone() * count;
        }
        Ok(sums)
    }

    /// P(w|s), unless it is zero, and log P(w|s) + P log P/(1 - P) for the mass P of the best
    /// hypothesis. The last term lies between -1 and 0.
    fn share(&self, weights: &[Real]) -> Option<(Real, Real)> {
        let (own, best) =
            (Some(&weights[self.hypothesis]).filter(|x| !x.is_zero())?, &weights[self.best]);
        let others =
            sum((0..weights.len()).filter(|&w| w != self.best).map(|w| weights[w].clone()));
        let mass = own.clone() / (others.clone() + best);
        let odds = others / best;
        let of_best =
            if best.is_zero() { Real::zero() } else { odds.apply(Function::Log1p) / odds };
        Some((mass.clone(), mass.log() - of_best))
    }
}
