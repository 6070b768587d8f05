//! A question whose answer is a series with formulas for coefficients.

use num_traits::Zero;

use super::Params;
use crate::algebra::Symbolic;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::measure::{Answer, Instance, Question, Values};
use crate::model::{Constants, Parameters};
use crate::number::{Arithmetic, Real, Series};

/// A series in 1/sqrt(n), so that the root of an information has one too.
pub type General = Series<Symbolic>;

#[derive(Clone, Copy)]
pub struct Deriving<'a> {
    pub question: &'a Question,
    pub parameters: &'a Parameters,
    /// Their signs are those at the model's own values.
    pub constants: &'a Constants<General>,
    /// The last power of 1/n that is wanted of each quantity.
    pub order: usize,
    /// n modulo the period of the data.
    pub remainder: u32,
    pub budget: &'a Budget,
}

pub struct Derived {
    pub answers: Vec<Answer<General>>,
    /// The formula of each name that was brought in.
    pub definitions: Params,
    /// That of the data.
    pub period: u32,
}

impl Deriving<'_> {
    /// The series in x, at x = 1/n.
    pub(super) fn at_one_over_n(&self, series: &Series<Symbolic>) -> General {
        let n = &self.constants.n.value;
        if series.is_unknown() {
            return series.clone();
        }
        let rest =
            series.rest().map_or_else(General::zero, |(k, _)| n.remainder(Symbolic::zero(), 2 * k));
        let power = |k: i64| n.pow(&General::from_real(Real::exact(-k, 0)));
        series.terms().fold(rest, |total, (k, c)| total + power(k) * General::constant(c.clone()))
    }

    /// The formulas on these values. They take no sign from the model's own numbers, and so hold for others.
    pub(super) fn answers(
        &self,
        values: &Values<General>,
        labels: &[Vec<usize>; 2],
    ) -> Result<Vec<Answer<General>>> {
        let constants = self.constants.map(self.constants.n.clone(), everywhere);
        Instance::new(self.question, &constants, values.map(everywhere), self.budget)
            .labelled(labels)
            .answers()
    }
}

pub(super) fn everywhere(x: &General) -> General {
    x.converted(Symbolic::everywhere, |_| None)
}

/// The value of a number of the model.
pub(super) fn constant(x: &General) -> Result<Symbolic> {
    let varies = || no_formula("gamma and the model's other numbers must not depend on n");
    x.is_constant().then(|| x.coefficient(0)).ok_or_else(varies)
}

pub fn no_formula(reason: &str) -> Error {
    Error::limit(format!("there is no formula to derive: {reason}"))
}
