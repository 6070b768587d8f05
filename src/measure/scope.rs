//! The formulas of a question, evaluated on the values that were found for it.

use std::sync::{Arc, OnceLock};

use super::sample::mean_under;
use super::{Quantity, Question, Reduction, Samples, Symbol, Values};
use crate::algebra::{Contraction, Factors, Graph};
use crate::budget::Budget;
use crate::error::{Cause, Error, Result};
use crate::evidence::Known;
use crate::formula::{Array, Axis, Formula, Scope};
use crate::model::Constants;
use crate::number::{Polynomial, Real, Scalar, SmallestScale};

/// The value of one formula.
#[derive(Clone, Debug)]
pub struct Answer<T = Real> {
    pub array: Array<T>,
    /// The places in the model's file of the hypotheses and the outcomes that there are.
    pub labels: Arc<[Vec<usize>; 2]>,
}

/// One for each formula of a question.
pub type Answers<T = Real> = Known<Vec<Answer<T>>>;

impl<T> Answer<T> {
    /// The same entries, with other values.
    pub fn with<U>(&self, array: Array<U>) -> Answer<U> {
        Answer { array, labels: self.labels.clone() }
    }

    pub fn zip<S, U>(
        &self,
        other: &Answer<S>,
        function: impl Fn(&T, &S) -> U,
    ) -> Result<Answer<U>> {
        let labels = if self.axes().next().is_some() { &self.labels } else { &other.labels };
        Ok(Answer { array: self.array.zip(&other.array, function)?, labels: labels.clone() })
    }

    pub fn axes(&self) -> impl Iterator<Item = Axis> {
        Axis::ALL.into_iter().filter(|axis| self.array.has(*axis))
    }

    /// The place of an entry on each of its axes, as the model's file counts.
    pub fn index(&self, index: [usize; 3]) -> Vec<usize> {
        let label = |axis: Axis| match axis {
            Axis::Hypothesis | Axis::Outcome => self.labels[axis as usize][index[axis as usize]],
            Axis::Position => index[axis as usize],
        };
        self.axes().map(label).collect()
    }
}

/// Everything that the formulas of a question can name, on one model at one n.
pub struct Instance<'a, T> {
    pub question: &'a Question,
    pub constants: &'a Constants<T>,
    pub values: Values<T>,
    /// `None` unless n is one number, and the hypotheses and the outcomes are listed.
    samples: Option<&'a dyn Samples<T>>,
    pub labels: Arc<[Vec<usize>; 2]>,
    pub budget: &'a Budget,
    /// What the moments are made of, once one is asked for.
    factors: OnceLock<Factors<T>>,
}

impl<'a, T: Scalar> Instance<'a, T> {
    /// For a model with no arrays.
    pub fn new(
        question: &'a Question,
        constants: &'a Constants<T>,
        values: Values<T>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            question,
            constants,
            values,
            samples: None,
            labels: Arc::default(),
            budget,
            factors: OnceLock::new(),
        }
    }

    pub fn labelled(self, labels: &[Vec<usize>; 2]) -> Self {
        Self { labels: Arc::new(labels.clone()), ..self }
    }

    pub fn sampled_by(self, samples: &'a dyn Samples<T>) -> Self {
        Self { samples: Some(samples), ..self }
    }

    pub fn answers(&self) -> Result<Vec<Answer<T>>> {
        let answer = |formula: &Formula<Symbol>| {
            let array = match formula.evaluate(self) {
                Err(error) if self.question.is_lenient && error.cause() == Cause::Undefined => {
                    Array::number(T::from_real(Real::Undefined))
                }
                result => result?,
            };
            Ok(Answer { array, labels: self.labels.clone() })
        };
        self.question.formulas.iter().map(answer).collect()
    }

    /// The value of a symbol, with its arguments taken in `scope`.
    pub(super) fn symbol_in(
        &self,
        scope: &dyn Scope<T, Symbol>,
        symbol: &Symbol,
        formula: &Formula<Symbol>,
    ) -> Result<Array<T>> {
        let argument = |at: usize| formula.children()[at].evaluate(scope);
        match symbol {
            Symbol::Name(name) => Ok(Array::number(self.constants.get(*name, &[]).clone())),
            Symbol::Quantity(quantity)
                if self.values.has(*quantity) || formula.children().is_empty() =>
            {
                self.values.get(*quantity).cloned()
            }
            Symbol::Quantity(_) => argument(0),
            Symbol::Reduction(reduction, axis) => self.reduce(*reduction, *axis, &argument(0)?),
            Symbol::Moment(moment) => self.moment(moment).map(Array::number),
            Symbol::OverSamples(_) | Symbol::Subset => {
                self.samples.ok_or_else(no_samples)?.reduce(self, formula)
            }
            Symbol::Sample(_) | Symbol::Variant(_) => Err(no_samples()),
            Symbol::Guarded(guard) => {
                guard.check(&argument(0)?.values()[0]).and_then(|()| argument(1))
            }
        }
    }

    fn length(&self, x: &Array<T>, axis: Axis) -> usize {
        self.labels.get(axis as usize).map_or(x.shape()[axis as usize], Vec::len)
    }

    fn sum(&self, x: &Array<T>, axis: Axis) -> Array<T> {
        x.reduce(axis, self.length(x, axis), |total, term| total + term)
    }

    fn mean(&self, x: &Array<T>, axis: Axis, law: Option<Quantity>) -> Result<Array<T>> {
        let Some(law) = law.filter(|_| x.has(axis)) else { return Ok(x.clone()) };
        // Measuring from the first entry keeps the mean of equal entries exact, under any law.
        let first = x.reduce(axis, 1, |first, _| first);
        let origin = first.map(|x| if x.is_infinite() { T::zero() } else { x.clone() });
        let offsets = x.zip(&origin, |x, origin| x.clone() - origin)?;
        let terms = offsets.zip(self.values.get(law)?, |x, mass| x.clone() * mass)?;
        self.sum(&terms, axis).zip(&origin, |mean, origin| mean.clone() + origin)
    }

    fn moment(&self, moment: &Polynomial<Graph>) -> Result<T> {
        let list = |quantity| self.values.get(quantity).map(Array::values);
        let factors = match self.factors.get() {
            Some(factors) => factors,
            None => {
                let laws =
                    [list(Quantity::LimitPosterior)?.to_vec(), list(Quantity::Data)?.to_vec()];
                let factors = Factors::of_loss(list(Quantity::Loss)?, laws);
                self.factors.get_or_init(|| factors)
            }
        };
        let plan = Contraction::new(factors.lengths(), [moment]);
        let task = self.budget.announce("this moment", plan.seconds(Some(self.prec())))?;
        Ok(plan.run(factors, [false; 2], self.prec(), task)?.swap_remove(0).swap_remove(0))
    }

    fn reduce(&self, reduction: Reduction, axis: Axis, x: &Array<T>) -> Result<Array<T>> {
        let law = reduction.law(axis);
        match reduction {
            Reduction::Sum => Ok(self.sum(x, axis)),
            Reduction::Max => Ok(x.reduce(axis, self.length(x, axis), |a, b| a.larger(b))),
            Reduction::Mean => self.mean(x, axis, law),
            Reduction::MarginalMean => {
                mean_under(x, || self.values.get(Quantity::Marginal).cloned())
            }
            Reduction::PosteriorMean => mean_under(x, || Err(no_samples())),
            Reduction::Variance => {
                let squares =
                    x.zip(&self.mean(x, axis, law)?, |x, mean| (x.clone() - mean).square())?;
                self.mean(&squares, axis, law)
            }
        }
    }
}

impl<T: Scalar> Scope<T, Symbol> for Instance<'_, T> {
    fn prec(&self) -> u32 {
        self.constants.n.prec
    }

    fn scale(&self) -> &SmallestScale {
        &self.constants.scale
    }

    fn check_clock(&self) -> Result<()> {
        self.budget.check_clock()
    }

    fn known(&self, formula: &Formula<Symbol>) -> Option<&Array<T>> {
        self.values.atoms.get(formula)
    }

    fn symbol(&self, symbol: &Symbol, formula: &Formula<Symbol>) -> Result<Array<T>> {
        self.symbol_in(self, symbol, formula)
    }
}

fn no_samples() -> Error {
    Error::limit("this needs a sum over the samples, which gives one n at a time and no expansion")
}
