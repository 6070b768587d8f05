//! The values of n, gamma and the parameters.

use super::{Name, Parameters, SampleSize};
use crate::error::Result;
use crate::formula::{Array, Formula, Scope};
use crate::number::{Scalar, SmallestScale};

#[derive(Clone, Debug)]
pub struct Constants<T> {
    pub n: SampleSize<T>,
    pub scale: SmallestScale,
    /// By slot.
    values: Vec<T>,
}

impl<T: Scalar> Constants<T> {
    pub fn new(parameters: &Parameters, n: SampleSize<T>, scale: &SmallestScale) -> Result<Self> {
        Self::given(parameters, n, scale, &[])
    }

    /// The same, with `given` values in place of the formulas in some slots.
    pub fn given(
        parameters: &Parameters,
        n: SampleSize<T>,
        scale: &SmallestScale,
        given: &[(usize, T)],
    ) -> Result<Self> {
        scale.meet_number(n.value.binary_places());
        let values = vec![T::zero(); parameters.ordered().len()];
        let mut constants = Self { n, scale: scale.clone(), values };
        for (slot, formula) in parameters.ordered() {
            let value = match given.iter().find(|(own, _)| own == slot) {
                Some((_, value)) => value.clone(),
                None => constants.evaluate(formula, &[])?,
            };
            if Name::Parameter(*slot) == Name::GAMMA && value.is_negative() {
                return Err(formula.place().error("gamma must not be negative"));
            }
            constants.values[*slot] = value;
        }
        Ok(constants)
    }

    /// Those of a model with no parameters.
    pub fn of_gamma(gamma: T, n: SampleSize<T>) -> Self {
        Self { n, scale: SmallestScale::default(), values: vec![gamma] }
    }

    /// The value of a name, where `bound` has those of the bound ones.
    pub fn get<'a>(&'a self, name: Name, bound: &[&'a T]) -> &'a T {
        match name {
            Name::N => &self.n.value,
            Name::Parameter(slot) => &self.values[slot],
            Name::Bound(at) => bound[at],
        }
    }

    pub fn gamma(&self) -> &T {
        self.get(Name::GAMMA, &[])
    }

    pub fn evaluate(&self, formula: &Formula<Name>, bound: &[&T]) -> Result<T> {
        formula.evaluate_number(&Binding { constants: self, bound })
    }

    /// The value of a formula that must be finite. `what` names it for the error.
    pub fn finite(&self, formula: &Formula<Name>, what: &str) -> Result<T> {
        Some(self.evaluate(formula, &[])?)
            .filter(|value| !value.is_infinite())
            .ok_or_else(|| formula.place().error(format!("{what} must be finite")))
    }

    /// The same for one that must be above zero too.
    pub fn positive(&self, formula: &Formula<Name>, what: &str) -> Result<T> {
        let value = self.finite(formula, what)?;
        match value.sign() {
            Some(sign) if sign.is_gt() => Ok(value),
            Some(_) => Err(formula.place().error(format!("{what} must be above zero"))),
            None => Err(super::weights::unsigned(what, formula)),
        }
    }

    /// The same numbers in another type, at the size `n`.
    pub fn map<U>(&self, n: SampleSize<U>, convert: impl Fn(&T) -> U) -> Constants<U> {
        Constants {
            n,
            scale: self.scale.clone(),
            values: self.values.iter().map(convert).collect(),
        }
    }
}

struct Binding<'a, T> {
    constants: &'a Constants<T>,
    bound: &'a [&'a T],
}

impl<T: Scalar> Scope<T, Name> for Binding<'_, T> {
    fn prec(&self) -> u32 {
        self.constants.n.prec
    }

    fn scale(&self) -> &SmallestScale {
        &self.constants.scale
    }

    fn symbol(&self, name: &Name, _: &Formula<Name>) -> Result<Array<T>> {
        Ok(Array::number(self.constants.get(*name, self.bound).clone()))
    }
}
