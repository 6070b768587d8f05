//! A model whose W is independent of the samples needs no sum, and its zeros are exact.

use crate::error::Result;
use crate::formula::Array;
use crate::measure::{Description, Nature, Needs, Recipe, Values};
use crate::model::Finite;
use crate::number::Scalar;

pub fn independent_values<T: Scalar>(model: &Finite<T>, needs: &Needs) -> Result<Values<T>> {
    let (marginal, mut values) = (model.posterior_at(&model.mean_law()?)?, Values::default());
    for quantity in needs.quantities() {
        let Description { recipe, nature, .. } = quantity.describe();
        match recipe {
            Recipe::Derived(..)
                if matches!(nature, Nature::SingleSample | Nature::SingleVariation) =>
            {
                values.set(quantity, Array::number(T::zero()))
            }
            Recipe::Defined => values.set_number(quantity, T::zero()),
            Recipe::Summed(summed) => values.set(quantity, (summed.independent)(model, &marginal)?),
            Recipe::Given(_) | Recipe::Derived(..) | Recipe::ClosedForm => {}
        }
    }
    Ok(values)
}
