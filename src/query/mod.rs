//! Formulas about one model, and their values at one n.

mod advice;
mod assumption;
mod moment;
pub mod prelude;
mod reach;
mod sampled;
mod values;
mod vocabulary;

use std::sync::Arc;

use rug::Integer;

use crate::budget::Budget;
use crate::error::{Cause, Result};
use crate::evidence::{Known, Provenance};
use crate::family::{AtSize, Family, Model};
use crate::formula::{Definitions, Expr, Formula, Operation};
use crate::measure::{Answers, Question, Symbol, Values, axes};
use crate::method::Method;
use crate::model::Parameters;
use crate::number::cost;
use crate::precision::{Goal, Pass};
pub use assumption::Assumption;
pub use reach::{Cell, Reached};
use vocabulary::Meanings;

/// How a command is to do its work.
#[derive(Clone, Debug)]
pub struct Effort {
    pub digits: u32,
    /// Whether fewer will do, where those are out of reach.
    pub is_flexible: bool,
    pub method: Method,
    /// The draws of the method `sample`, if they are given.
    pub samples: Option<u64>,
    pub seed: u64,
    /// Whether to sum with no rounding.
    pub exact: bool,
    pub budget: Budget,
    /// The user's own.
    pub definitions: Arc<Definitions>,
}

#[derive(Clone)]
pub struct Query<'a> {
    pub model: &'a Model,
    /// The model's own, or a part of it.
    pub family: &'a dyn Family,
    pub question: Question,
    /// Never [`Method::Sample`], which only [`Self::sampled`] uses.
    pub method: Method,
    pub exact: bool,
    /// Whether a refusal is worth the plans that tell what would fit.
    pub advises: bool,
}

impl<'a> Query<'a> {
    /// Checks the names in the formulas against the model.
    pub fn new(model: &'a Model, formulas: &[Expr], effort: &Effort) -> Result<Self> {
        let resolve = |formula| Meanings(model).of(formula);
        let question = Question::new(formulas.iter().map(resolve).collect::<Result<_>>()?);
        Ok(Self {
            model,
            family: &*model.family,
            question,
            method: if effort.method == Method::Sample { Method::Auto } else { effort.method },
            exact: effort.exact,
            advises: true,
        })
    }

    /// The same, except that the first formula has no value outside the hypotheses of a claim.
    pub fn assuming(self, assumptions: &[Assumption]) -> Result<Self> {
        let mut formulas = self.question.formulas.clone();
        let (first, place) = (formulas[0].clone(), formulas[0].place().clone());
        formulas[0] = Assumption::guard_all(assumptions, self.model, "the claim", first, &place)?;
        Ok(self.about(formulas))
    }

    /// The same query for other formulas.
    pub fn about(&self, formulas: Vec<Formula<Symbol>>) -> Self {
        let question = Question { is_lenient: self.question.is_lenient, ..Question::new(formulas) };
        Self { question, ..*self }
    }

    pub fn parameters(&self) -> &'a Parameters {
        &self.model.parameters
    }

    pub fn caveat(&self) -> Option<String> {
        self.family.caveat(&self.question).map(Into::into)
    }

    pub fn goal(&self, digits: u32) -> Goal {
        let is_plain = self.question.needs.is_empty();
        Goal::new(
            digits,
            if is_plain {
                crate::precision::CERTIFIED_SPARE_DIGITS
            } else {
                self.family.spare_digits()
            },
        )
    }

    fn request<'b>(&'b self, n: &'b Integer, pass: &'b Pass) -> AtSize<'b> {
        let Self { question, method, exact, .. } = self;
        AtSize {
            question,
            parameters: self.parameters(),
            n,
            method: *method,
            exact: *exact,
            run: None,
            pass,
        }
    }

    /// The most values that the formulas have at `n`.
    pub fn entries(&self, n: &Integer) -> f64 {
        self.question.formulas.iter().map(|formula| self.entries_of(formula, n)).sum()
    }

    fn entries_of(&self, formula: &Formula<Symbol>, n: &Integer) -> f64 {
        let lengths = self.family.lengths(n).into_iter().zip(axes(formula));
        lengths.filter(|(_, is_there)| *is_there).map(|(length, _)| length as f64).product()
    }

    /// The estimated seconds, on one thread, of [`Self::enclose`]; infinite if nothing can do it.
    pub fn seconds(&self, n: &Integer, pass: &Pass) -> Result<f64> {
        let sums = match self.question.needs.is_empty() {
            true => Ok(0.0),
            false => self.family.seconds(&self.request(n, pass)),
        };
        match sums {
            Err(error) if error.cause() == Cause::OverBudget => Ok(f64::INFINITY),
            sums => Ok(sums? + self.formula_seconds(n, pass)),
        }
    }

    /// Those of the functions in the formulas themselves, which count at a high precision.
    fn formula_seconds(&self, n: &Integer, pass: &Pass) -> f64 {
        let seconds = |part: &Formula<Symbol>| {
            let Operation::Function(function, argument) = part.operation() else { return 0.0 };
            let each = if function.is_special() { cost::special_function } else { cost::logarithm };
            each(pass.bits.into())
                * self.entries_of(argument, n).min(crate::limits::ARRAY_ENTRIES as f64)
        };
        self.question.formulas.iter().flat_map(Formula::parts).map(seconds).sum()
    }

    /// One pass at the formulas. The radii say how near it came to the accuracy that it aims at.
    pub fn enclose(&self, n: &Integer, pass: &Pass) -> Result<Answers> {
        pass.budget.announce("the formula", self.formula_seconds(n, pass))?.advance(1.0)?;
        let request = self.request(n, pass);
        let found = match self.question.needs.is_empty() {
            true => request.constants().and_then(|constants| {
                let answers = request.instance(&constants, Values::default()).answers()?;
                Ok(Known::new(answers, Provenance::FORMULA))
            }),
            false => self.family.enclose(&request),
        };
        found.map_err(|error| error.undefined_at(format_args!("at n = {n}")))
    }
}
