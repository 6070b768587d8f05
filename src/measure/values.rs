//! The values of the quantities on one model.

use std::collections::BTreeMap;

use super::{Needs, Quantity, Recipe, Symbol};
use crate::error::{Error, Result};
use crate::formula::{Array, Formula};
use crate::model::{Finite, SampleSize};
use crate::number::Scalar;

#[derive(Clone)]
pub struct Values<T> {
    quantities: BTreeMap<Quantity, Array<T>>,
    pub atoms: Atoms<T>,
    /// The joint law less the product law, if a method knows it better than the two.
    pub dependence: Option<Array<T>>,
}

/// Parts of formulas whose values were found whole.
#[derive(Clone)]
pub struct Atoms<T>(Vec<(Formula<Symbol>, Array<T>)>);

impl<T> Default for Atoms<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Atoms<T> {
    pub fn insert(&mut self, formula: &Formula<Symbol>, value: Array<T>) {
        self.0.push((formula.clone(), value));
    }

    pub fn get(&self, formula: &Formula<Symbol>) -> Option<&Array<T>> {
        self.0.iter().find(|(atom, _)| atom.is(formula)).map(|(_, value)| value)
    }
}

impl<T> Default for Values<T> {
    fn default() -> Self {
        Self { quantities: BTreeMap::new(), atoms: Atoms::default(), dependence: None }
    }
}

impl<T: Scalar> Values<T> {
    pub fn set(&mut self, quantity: Quantity, value: Array<T>) {
        self.quantities.insert(quantity, value);
    }

    pub fn set_number(&mut self, quantity: Quantity, value: T) {
        self.set(quantity, Array::number(value));
    }

    pub fn has(&self, quantity: Quantity) -> bool {
        self.quantities.contains_key(&quantity)
    }

    pub fn get(&self, quantity: Quantity) -> Result<&Array<T>> {
        let missing = || {
            Error::limit(format!(
                "this method does not give `{}`; try another `--method`",
                quantity.about().name
            ))
        };
        self.quantities.get(&quantity).ok_or_else(missing)
    }

    pub fn number(&self, quantity: Quantity) -> Result<T> {
        Ok(self.get(quantity)?.values()[0].clone())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Quantity, &Array<T>)> {
        self.quantities.iter().map(|(quantity, value)| (*quantity, value))
    }

    /// The same values in another type.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Values<U> {
        Values {
            quantities: self.iter().map(|(quantity, x)| (quantity, x.map(&convert))).collect(),
            atoms: Atoms(
                self.atoms.0.iter().map(|(atom, x)| (atom.clone(), x.map(&convert))).collect(),
            ),
            dependence: self.dependence.as_ref().map(|x| x.map(&convert)),
        }
    }

    /// `n*iskl_i - iskl`. At n = 1 its two terms are one and the same.
    pub fn gap(&self, n: &SampleSize<T>) -> Result<T> {
        let (single, whole) = (self.number(Quantity::IsklI)?, self.number(Quantity::Iskl)?);
        Ok(if n.is_one() && !whole.is_infinite() { T::zero() } else { single * &n.value - whole })
    }

    /// Adds the quantities that the model gives.
    pub fn add_given(&mut self, model: &Finite<T>, needs: &Needs) -> Result<()> {
        for quantity in needs.quantities() {
            if let Recipe::Given(value) = quantity.describe().recipe {
                self.set(quantity, value(model)?);
            }
        }
        Ok(())
    }

    /// Adds those that follow from the summed ones, unless they are there.
    pub fn add_derived(&mut self, model: &Finite<T>, needs: &Needs) -> Result<()> {
        for quantity in needs.quantities() {
            if let Recipe::Derived(_, value) = quantity.describe().recipe
                && !self.has(quantity)
            {
                self.set(quantity, value(model, self)?);
            }
        }
        Ok(())
    }
}
