//! Reductions over the axis s. The types are visited on threads, and none is kept.

use std::cell::OnceCell;

use super::likely::{self, Likely};
use super::{Arithmetic, Types, cost, totals};
use crate::budget::{Budget, Task};
use crate::error::{Error, Result};
use crate::formula::{Array, Elementary, Formula, Operation, Operator};
use crate::measure::{Instance, Needs, OneSample, Over, Samples, Summand, Symbol, sample_part};
use crate::method::Shape;
use crate::method::compositions::{Counts, how_many};
use crate::model::{Data, DataKind, Finite};
use crate::number::{Arithmetic as _, Real, Scalar};

/// The passes that a quantile usually takes.
const PASSES_OF_A_QUANTILE: f64 = 4.0;

pub struct Sampler<'a, T> {
    /// Unrounded, so that comparisons of fractions are exact.
    pub model: &'a Finite<T>,
    pub arithmetic: Arithmetic,
    /// Types that together have less than 2^-this of the mass may be left out.
    pub bits: Option<f64>,
    pub budget: &'a Budget,
}

/// The passes of one reduction.
pub(super) struct Sweep<'a, T> {
    pub types: Types<'a, T>,
    exact: &'a Finite<T>,
    /// As in [`Sampler`], if that spares work.
    bits: Option<f64>,
    task: Task<'a>,
}

/// One type.
pub(super) struct Sample<'a, T> {
    sweep: &'a Sweep<'a, T>,
    counts: &'a Counts,
    posterior: OnceCell<Result<Vec<T>>>,
}

impl<T: Scalar> OneSample<T> for Sample<'_, T> {
    fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.sweep.exact.outcomes()];
        self.counts.iter().for_each(|&(z, t)| counts[z] = t);
        counts
    }

    fn train_risks(&self) -> Vec<T> {
        let model = self.sweep.exact;
        totals(&model.loss, self.counts).into_iter().map(|total| total / &model.n.value).collect()
    }

    fn posterior(&self) -> Result<&[T]> {
        let compute = || {
            let (found, model) = (self.sweep.types.posterior.of(self.counts)?, self.sweep.exact);
            // Where all hypotheses tie it is the prior, with which a comparison can be exact.
            let is_prior = !(found[0].clone() - &model.prior[0]).is_nonzero()
                && totals(model.energy(), self.counts)
                    .windows(2)
                    .all(|pair| (pair[0].clone() - &pair[1]).is_zero());
            Ok(if is_prior { model.prior.clone() } else { found })
        };
        self.posterior.get_or_init(compute).as_deref().map_err(Clone::clone)
    }
}

impl<T: Scalar> Sample<'_, T> {
    pub fn value(&self, summand: &Summand<T>) -> Result<Array<T>> {
        summand.on_sample(self.sweep.exact, self)
    }
}

impl<T: Scalar> Sweep<'_, T> {
    /// Folds over the types, each with its probability. Also gives a number from 0 to the mass that was left out.
    pub fn fold<S: Send>(
        &self,
        start: impl Fn() -> S + Sync,
        step: impl Fn(&mut S, &Sample<T>, T) -> Result<()> + Sync,
        merge: impl Fn(&mut S, S) + Sync,
    ) -> Result<(S, T)> {
        let Types { model, all, law, grain, .. } = &self.types;
        let visit = |state: &mut S, counts: &Counts, probability: Option<T>| {
            let sample = Sample { sweep: self, counts, posterior: OnceCell::new() };
            probability.map_or(Ok(()), |probability| step(state, &sample, probability))
        };
        let (Some(bits), Data::Independent(laws) | Data::Mixture { laws, .. }) =
            (self.bits, &model.data)
        else {
            let step =
                |state: &mut S, counts: &Counts| visit(state, counts, law.probability(counts));
            return Ok((all.fold(*grain, self.task, start, step, merge)?, T::zero()));
        };
        let (mut total, mut left_out, task) =
            (start(), Real::whole(0), self.task.part(1.0 / laws.len() as f64));
        for (component, own) in laws.iter().enumerate() {
            let step =
                |state: &mut S, counts: &Counts| visit(state, counts, law.under(component, counts));
            let (state, mass) =
                Likely::new(own, all.total, bits).fold(task, &start, step, &merge)?;
            merge(&mut total, state);
            left_out += mass;
        }
        Ok((total, T::from_real(left_out).between_zero_and()))
    }

    /// The values of the summand, each `weighed` by its probability, and combined entry by entry.
    fn combined(
        &self,
        summand: &Summand<T>,
        weighed: fn(T, &T) -> T,
        combine: fn(T, &T) -> T,
    ) -> Result<(Array<T>, T)> {
        let merge = |total: &mut Option<Array<T>>, more: Option<Array<T>>| {
            *total = total
                .take()
                .into_iter()
                .chain(more)
                .reduce(|total, more| total.combined(more.values(), combine));
        };
        let step = |total: &mut Option<Array<T>>, sample: &Sample<T>, probability: T| {
            let value = sample.value(summand)?.combined(std::iter::repeat(&probability), weighed);
            merge(total, Some(value));
            Ok(())
        };
        let (total, left_out) = self.fold(|| None, step, merge)?;
        Ok((total.ok_or_else(|| Error::imprecise("no sample is likely enough to show"))?, left_out))
    }
}

impl<T: Scalar> Sampler<'_, T> {
    /// What `work` makes of the types, if that is within the budget.
    pub(super) fn sweep<R>(
        &self,
        formula: &Formula<Symbol>,
        bits: Option<f64>,
        work: impl FnOnce(&Sweep<T>) -> Result<R>,
    ) -> Result<R> {
        let (exact, shape) = (self.model, Shape::of(self.model));
        let bits = bits.filter(|bits| {
            is_worth_skipping(&shape, *bits) && !exact.data.laws().flatten().any(T::is_zero)
        });
        let seconds = seconds(formula, &shape, exact.n.prec.into(), bits);
        let task = match self.arithmetic {
            Arithmetic::Balls => self.budget.announce("the sum over the samples", seconds)?,
            Arithmetic::Exact | Arithmetic::Doubles => self.budget.task(0.0),
        };
        let rounded = (self.arithmetic == Arithmetic::Balls).then(|| exact.rounded());
        let types = Types::new(
            rounded.as_ref().unwrap_or(exact),
            exact,
            self.arithmetic,
            0,
            task.part(0.0),
        )?;
        work(&Sweep { types, exact, bits, task })
    }
}

impl<T: Scalar> Samples<T> for Sampler<'_, T> {
    fn reduce(&self, instance: &Instance<T>, formula: &Formula<Symbol>) -> Result<Array<T>> {
        let arguments = formula.children();
        let Some(Symbol::OverSamples(over)) = formula.as_symbol() else {
            return self.subset(&arguments[0].evaluate_number(instance)?).map(Array::number);
        };
        let summand = Summand::new(instance, &arguments[0])?;
        match (over, summand.as_fixed()) {
            (Over::Quantile, _) => self
                .quantile(formula, &summand, &arguments[1].evaluate_number(instance)?)
                .map(Array::number),
            (Over::Mean | Over::Max, Some(value)) => Ok(value.clone()),
            (Over::Max, None) => self.sweep(formula, None, |sweep| {
                Ok(sweep.combined(&summand, |x, _| x, |a, b| a.larger(b))?.0)
            }),
            (Over::Mean, None) => {
                let bound = self.bits.and_then(|_| summand.bound(self.model, None));
                let size =
                    bound.iter().flat_map(Array::values).map(T::log2_size).fold(0.0, f64::max);
                let bits = self.bits.filter(|_| bound.is_some()).map(|bits| bits + size);
                let (total, left_out) = self.sweep(formula, bits, |sweep| {
                    sweep.combined(&summand, |x, p| x * p, |a, b| a + b)
                })?;
                bound.map_or(Ok(total.clone()), |bound| {
                    total.zip(&bound, |x, bound| bound.clone() * &left_out + x)
                })
            }
        }
    }
}

fn is_worth_skipping(shape: &Shape, bits: f64) -> bool {
    matches!(shape.data, DataKind::Iid | DataKind::Mixture)
        && shape.outcomes > 1
        && 2.0 * shape.laws * likely::count(shape, bits) < how_many(shape.n(), shape.outcomes)
}

/// Those of one reduction, on one thread.
fn seconds(formula: &Formula<Symbol>, shape: &Shape, prec: f64, bits: Option<f64>) -> f64 {
    let (m, k) = (shape.hypotheses as f64, shape.outcomes as f64);
    let [products, logarithms] = cost::summand(&formula.children()[0], shape, k);
    let is_quantile = matches!(formula.as_symbol(), Some(Symbol::OverSamples(Over::Quantile)));
    let types = bits.map_or(how_many(shape.n(), shape.outcomes), |bits| {
        shape.laws * likely::count(shape, bits)
    });
    let (types, [set_up, stored]) =
        (types * if is_quantile { PASSES_OF_A_QUANTILE } else { 1.0 }, cost::set_up(shape, 0.0));
    cost::total([set_up + types * products, m * k + types * logarithms, stored, types], prec)
}

/// Whether a bound on the summand is likely to be found.
fn seems_bounded(formula: &Formula<Symbol>) -> bool {
    use Elementary::{Ln, Log, Log2, Log10, Sqrt};
    match (formula.operation(), formula.children().last()) {
        (Operation::Comparison(..), _) => true,
        (
            Operation::Function(Log | Ln | Log2 | Log10 | Sqrt, _)
            | Operation::Binary(Operator::Divide, _),
            Some(last),
        ) if sample_part(last).is_some() => false,
        (_, _) => {
            formula.children().iter().all(|part| sample_part(part).is_none() || seems_bounded(part))
        }
    }
}

/// About those of all the reductions that `needs` has, on one thread.
pub fn sample_seconds(shape: &Shape, prec: f64, bits: Option<f64>, needs: &Needs) -> f64 {
    let of = |formula: &Formula<Symbol>| match formula.as_symbol() {
        Some(Symbol::OverSamples(over)) => {
            let skips = *over == Over::Quantile
                || *over == Over::Mean && seems_bounded(&formula.children()[0]);
            seconds(
                formula,
                shape,
                prec,
                bits.filter(|bits| skips && is_worth_skipping(shape, *bits)),
            )
        }
        Some(_) | None => {
            let size = formula.children()[0].as_number().map_or(2.0, rug::Rational::to_f64);
            super::subset::seconds(shape, size.clamp(0.0, shape.n()), prec)
        }
    };
    needs.over_samples.iter().map(of).sum()
}
