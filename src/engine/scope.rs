//! The values that a method found, and their meaning in formulas.

use std::collections::BTreeMap;

use super::vocabulary::Needs;
use crate::error::{Error, Result};
use crate::formula::{Array, Axis, Expr, Scope};
use crate::model::{Constants, Quantity, Size};
use crate::number::Scalar;

pub struct Values<T>(BTreeMap<Quantity, Array<T>>);

impl<T> Default for Values<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Scalar> Values<T> {
    pub fn set(&mut self, quantity: Quantity, value: Array<T>) {
        self.0.insert(quantity, value);
    }

    pub fn set_number(&mut self, quantity: Quantity, value: T) {
        self.set(quantity, Array::number(value));
    }

    pub fn get(&self, quantity: Quantity) -> Result<&Array<T>> {
        self.0.get(&quantity).ok_or_else(|| Error::input("this model does not have this quantity"))
    }

    /// Adds `n*iskl_i - iskl`, if it is needed. Where `is_small`, it is known to be O(1/n^2).
    pub fn add_gap(&mut self, n: &Size<T>, is_small: bool, needs: &Needs) -> Result<()> {
        if needs.has(Quantity::Gap) {
            let [single, whole] = [Quantity::IsklI, Quantity::Iskl]
                .map(|q| self.get(q).map(|x| x.values()[0].clone()));
            let (single, whole) = (single?, whole?);
            let gap = if n.is_one() && !whole.is_infinite() {
                T::zero()
            } else {
                single * &n.value - whole
            };
            self.set_number(Quantity::Gap, if is_small { gap.vanishing(2) } else { gap });
        }
        Ok(())
    }
}

/// Everything that a formula about one model at one n can name.
pub struct Instance<'a, T> {
    pub constants: &'a Constants<T>,
    pub values: Values<T>,
    pub needs: &'a Needs,
    /// How many hypotheses and outcomes there are.
    pub lengths: [usize; 2],
}

impl<T: Scalar> Instance<'_, T> {
    fn sum(&self, x: &Array<T>, axis: Axis) -> Array<T> {
        x.reduce(axis, self.length(x, axis), |total, term| total + term)
    }

    fn length(&self, x: &Array<T>, axis: Axis) -> usize {
        self.lengths.get(axis as usize).copied().unwrap_or(x.shape()[axis as usize])
    }

    fn mean(&self, x: &Array<T>, axis: Axis) -> Result<Array<T>> {
        if !x.has(axis) {
            return Ok(x.clone());
        }
        let law = self
            .values
            .get([Quantity::LimitPosterior, Quantity::Data, Quantity::Share][axis as usize])?;
        // Measuring from the first entry keeps the mean of equal entries exact, under any law.
        let origin = x
            .reduce(axis, 1, |first, _| first)
            .map(|x| if x.is_infinite() { T::zero() } else { x.clone() });
        let terms =
            x.zip(&origin, |x, origin| x.clone() - origin)?.zip(law, |x, mass| x.clone() * mass)?;
        self.sum(&terms, axis).zip(&origin, |mean, origin| mean.clone() + origin)
    }
}

impl<T: Scalar> Scope<T> for Instance<'_, T> {
    fn prec(&self) -> u32 {
        self.constants.prec()
    }

    fn name(&self, name: &str) -> Result<Array<T>> {
        Quantity::named(name).map_or_else(
            || self.constants.name(name),
            |quantity| self.values.get(quantity).cloned(),
        )
    }

    fn call(&self, name: &str, argument: &Expr) -> Result<Array<T>> {
        if name == "f_information" {
            return self.values.get(self.needs.f_information_of(argument)).cloned();
        }
        let x = argument.evaluate(self)?;
        let (reduction, letter) = name.split_once('_').unwrap_or_default();
        let axis =
            Axis::ALL.into_iter().find(|axis| axis.letter() == letter).unwrap_or(Axis::Position);
        match reduction {
            "sum" => Ok(self.sum(&x, axis)),
            "max" => Ok(x.reduce(axis, self.length(&x, axis), |a, b| a.larger(b))),
            "mean" => self.mean(&x, axis),
            _ => self
                .mean(&x.zip(&self.mean(&x, axis)?, |x, mean| (x.clone() - mean).square())?, axis),
        }
    }
}
