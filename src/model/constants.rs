//! The values of n, gamma and the parameters.

use rug::Integer;

use crate::error::{Error, Result};
use crate::formula::{Array, Expr, Scope};
use crate::number::{Real, Scalar, Series};

/// The number of samples.
#[derive(Clone, Debug)]
pub struct Size<T> {
    pub value: T,
    /// `None` in a series, where n is a symbol.
    pub whole: Option<Integer>,
    /// The working precision of everything computed at this size.
    pub prec: u32,
}

impl<T: Scalar> Size<T> {
    pub fn new(n: &Integer, prec: u32) -> Self {
        Self { value: T::from_real(Real::exact(n, prec)), whole: Some(n.clone()), prec }
    }

    pub fn is_one(&self) -> bool {
        self.whole.as_ref().is_some_and(|n| *n == 1)
    }

    /// n, for work that takes a step for each sample.
    pub fn count(&self) -> Result<usize> {
        let count = self.whole.as_ref().and_then(Integer::to_u32);
        count
            .map(|n| n as usize)
            .ok_or_else(|| Error::limit("this needs a step for each sample, and n is too large"))
    }
}

impl Size<Series> {
    pub fn symbolic(length: usize, prec: u32) -> Self {
        Self { value: Series::n(length, prec), whole: None, prec }
    }
}

#[derive(Clone, Debug)]
pub struct Constants<T> {
    pub n: Size<T>,
    values: Vec<(String, T)>,
}

impl<T: Scalar> Constants<T> {
    /// Evaluates `definitions`, each of which may mention those before it.
    pub fn new(definitions: &[(String, Expr)], n: Size<T>) -> Result<Self> {
        let mut constants = Self { n, values: Vec::new() };
        for (name, formula) in definitions {
            let value = formula.evaluate_number(&constants)?;
            if name == "gamma" && value.sign().is_some_and(|sign| sign.is_lt()) {
                return Err(formula.place().error("gamma must not be negative"));
            }
            constants.values.push((name.clone(), value));
        }
        Ok(constants)
    }

    /// Those of a model with no parameters.
    pub fn of_gamma(gamma: T, n: Size<T>) -> Self {
        Self { n, values: vec![("gamma".into(), gamma)] }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        let value = self.values.iter().find(|(other, _)| other == name).map(|(_, value)| value);
        if name == "n" { Some(&self.n.value) } else { value }
    }

    pub fn gamma(&self) -> &T {
        self.get("gamma").expect("every model defines gamma")
    }

    /// The value of `formula`, with further names bound.
    pub fn evaluate(&self, formula: &Expr, bound: &[(&str, &T)]) -> Result<T> {
        formula.evaluate_number(&Bound { constants: self, bound })
    }

    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Constants<U> {
        let n =
            Size { value: convert(&self.n.value), whole: self.n.whole.clone(), prec: self.n.prec };
        Constants {
            n,
            values: self
                .values
                .iter()
                .map(|(name, value)| (name.clone(), convert(value)))
                .collect(),
        }
    }
}

impl<T: Scalar> Scope<T> for Constants<T> {
    fn prec(&self) -> u32 {
        self.n.prec
    }

    fn name(&self, name: &str) -> Result<Array<T>> {
        self.get(name)
            .cloned()
            .map(Array::number)
            .ok_or_else(|| Error::input(format!("`{name}` cannot be used here")))
    }
}

struct Bound<'a, T> {
    constants: &'a Constants<T>,
    bound: &'a [(&'a str, &'a T)],
}

impl<T: Scalar> Scope<T> for Bound<'_, T> {
    fn prec(&self) -> u32 {
        self.constants.prec()
    }

    fn name(&self, name: &str) -> Result<Array<T>> {
        match self.bound.iter().find(|(other, _)| *other == name) {
            Some((_, value)) => Ok(Array::number((*value).clone())),
            None => self.constants.name(name),
        }
    }
}
