//! A formula with the axis s, evaluated on one sample at a time.

use super::{Atoms, Instance, OfSample, Quantity, Reduction, Symbol, sample_part};
use crate::error::Result;
use crate::formula::{Array, Axis, Formula, Scope};
use crate::model::{Finite, range};
use crate::number::{Scalar, SmallestScale, dot};

/// What visits the samples.
pub trait Samples<T>: Sync {
    /// The value of `formula`, which is [`Symbol::OverSamples`] or [`Symbol::Subset`].
    fn reduce(&self, instance: &Instance<T>, formula: &Formula<Symbol>) -> Result<Array<T>>;
}

/// What a method knows of one sample.
pub trait OneSample<T> {
    /// By outcome.
    fn counts(&self) -> Vec<usize>;
    fn train_risks(&self) -> Vec<T>;
    fn posterior(&self) -> Result<&[T]>;
}

/// Encloses two numbers and all between them.
type Hull<T> = fn(T, &T) -> T;

/// Gives each array of one sample.
type Sample<'a, T> = &'a dyn Fn(OfSample) -> Result<Array<T>>;

pub struct Summand<'a, T> {
    instance: &'a Instance<'a, T>,
    formula: &'a Formula<Symbol>,
    /// Its largest parts that are the same on every sample.
    fixed: Atoms<T>,
}

impl<'a, T: Scalar> Summand<'a, T> {
    pub fn new(instance: &'a Instance<'a, T>, formula: &'a Formula<Symbol>) -> Result<Self> {
        let (mut pending, mut fixed) = (vec![formula], Atoms::default());
        while let Some(part) = pending.pop() {
            match sample_part(part) {
                Some(_) => pending.extend(part.children().iter().rev()),
                None => fixed.insert(part, part.evaluate(instance)?),
            }
            // A hypothesis that fails is the better error than any that it leads to.
            if let Some(Symbol::Guarded(guard)) = part.as_symbol() {
                guard.check(&part.children()[0].evaluate_number(instance)?)?;
            }
        }
        Ok(Self { instance, formula, fixed })
    }

    /// The posterior over the marginal.
    fn density_ratio(&self, posterior: &Array<T>) -> Result<Array<T>> {
        let ratio = |p: &T, q: &T| if q.is_zero() { T::one() } else { p.clone() / q };
        posterior.zip(self.instance.values.get(Quantity::Marginal)?, ratio)
    }

    /// Its value, if that is the same on every sample.
    pub fn as_fixed(&self) -> Option<&Array<T>> {
        self.fixed.get(self.formula)
    }

    pub fn on(&self, sample: Sample<T>) -> Result<Array<T>> {
        self.formula.evaluate(&OnSample { summand: self, sample, hull: None })
    }

    pub fn on_sample(&self, model: &Finite<T>, sample: &impl OneSample<T>) -> Result<Array<T>> {
        let law = || -> Vec<T> {
            sample.counts().into_iter().map(|t| T::whole(t) / &model.n.value).collect()
        };
        let posterior = || Ok(Array::along(Axis::Hypothesis, sample.posterior()?.to_vec()));
        self.on(&|which| match which {
            OfSample::TrainRisk => Ok(Array::along(Axis::Hypothesis, sample.train_risks())),
            OfSample::TrainLaw => Ok(Array::along(Axis::Outcome, law())),
            OfSample::Posterior => posterior(),
            OfSample::DensityRatio => self.density_ratio(&posterior()?),
            // The weight of any one hypothesis, over its posterior mass.
            OfSample::LogPartition => {
                let masses = sample.posterior()?;
                let size = |w: &usize| masses[*w].approximate();
                let w = (0..masses.len()).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
                let energy = dot(&model.energy()[w], &law());
                Ok(Array::number(
                    (model.prior[w].clone() / &masses[w]).log() - energy * &model.gamma,
                ))
            }
        })
    }

    /// Encloses it on every sample at once, if that gives a bound. A `hull` sharpens that of a mean under the posterior.
    pub fn bound(&self, model: &Finite<T>, hull: Option<Hull<T>>) -> Option<Array<T>> {
        let within = |rows: &[Vec<T>]| {
            let (least, greatest) = range(rows);
            (greatest - &least).between_zero_and() + least
        };
        let shares = |axis: Axis| {
            Array::along(axis, vec![T::one().between_zero_and(); model.labels[axis as usize].len()])
        };
        let any_sample = |which: OfSample| {
            Ok(match which {
                OfSample::TrainRisk => {
                    Array::along(Axis::Hypothesis, model.loss.chunks(1).map(within).collect())
                }
                OfSample::TrainLaw => shares(Axis::Outcome),
                OfSample::Posterior => shares(Axis::Hypothesis),
                OfSample::DensityRatio => self.density_ratio(&shares(Axis::Hypothesis))?,
                OfSample::LogPartition => Array::number(-within(model.energy()) * &model.gamma),
            })
        };
        let is_finite = !model.loss.iter().chain(model.energy()).flatten().any(T::is_infinite);
        let found = is_finite.then(|| {
            self.formula.evaluate(&OnSample { summand: self, sample: &any_sample, hull }).ok()
        });
        found.flatten().filter(|bound| bound.values().iter().all(|x| x.log2_size() < f64::INFINITY))
    }
}

struct OnSample<'a, T> {
    summand: &'a Summand<'a, T>,
    sample: Sample<'a, T>,
    hull: Option<Hull<T>>,
}

impl<T: Scalar> Scope<T, Symbol> for OnSample<'_, T> {
    fn prec(&self) -> u32 {
        self.summand.instance.prec()
    }

    fn scale(&self) -> &SmallestScale {
        self.summand.instance.scale()
    }

    fn known(&self, formula: &Formula<Symbol>) -> Option<&Array<T>> {
        self.summand.fixed.get(formula)
    }

    fn symbol(&self, symbol: &Symbol, formula: &Formula<Symbol>) -> Result<Array<T>> {
        let (instance, posterior) = (self.summand.instance, || (self.sample)(OfSample::Posterior));
        match (symbol, formula.children()) {
            (Symbol::Sample(array), _) => (self.sample)(*array),
            (Symbol::Reduction(Reduction::PosteriorMean, _), [argument]) => {
                let x = argument.evaluate(self)?;
                match self.hull {
                    Some(hull) => Ok(x.reduce(
                        Axis::Hypothesis,
                        x.shape()[Axis::Hypothesis as usize].max(1),
                        hull,
                    )),
                    None => mean_under(&x, posterior),
                }
            }
            (_, _) => instance.symbol_in(self, symbol, formula),
        }
    }
}

/// The mean over the hypotheses under a law in which some masses may be tiny, so that nothing is subtracted.
/// That of equal entries is exact, and does not need the law.
pub(super) fn mean_under<T: Scalar>(
    x: &Array<T>,
    law: impl FnOnce() -> Result<Array<T>>,
) -> Result<Array<T>> {
    let length = x.shape()[Axis::Hypothesis as usize];
    let is_first = |([_, z, i], own): ([usize; 3], &T)| {
        let first = x.at([0, z, i]);
        std::ptr::eq(own, first) || own.compare(first).is_some_and(std::cmp::Ordering::is_eq)
    };
    Ok(match x.entries().all(is_first) {
        true => x.reduce(Axis::Hypothesis, 1, |first, _| first),
        false => x.zip(&law()?, |x, mass| x.clone() * mass)?.reduce(
            Axis::Hypothesis,
            length,
            |total, term| total + term,
        ),
    })
}
