//! The Gaussian informations as functions of one signal-to-noise ratio.
//!
//! Nothing cancels in these forms, so they expand at any gamma. They share no step with the
//! divergences between covariance matrices that give the values at finite n.

use super::{Gaussian, Posterior};
use crate::measure::{Needs, Quantity::*, Values};
use crate::number::{Function, Scalar};

pub(super) fn informations<T: Scalar>(
    model: &Gaussian<T>,
    Posterior { noise, pull }: &Posterior<T>,
    n: &T,
    needs: &Needs,
) -> Values<T> {
    // The variance that one sample gives W, and that which the other samples do.
    let own = (pull.clone() / n).square() * &model.data_variance;
    let others = own.clone() * (n.clone() - T::one());
    let whole = if noise.is_zero() { T::infinity() } else { own.clone() * n / noise };
    let single = own / (others.clone() + noise);

    let (mut values, half) = (Values::default(), model.dimension.clone() / T::whole(2));
    for (ratio, names) in
        [(&whole, [Mi, Lautum, Iskl, Chi2]), (&single, [MiI, LautumI, IsklI, Chi2I])]
    {
        let formulas: [&dyn Fn() -> T; 4] = [
            &|| ratio.apply(Function::Log1p) * &half,
            &|| (ratio.log1p_deficit() + ratio) * &half,
            &|| ratio.clone() * &model.dimension,
            &|| (ratio.apply(Function::Log1p) * &model.dimension).apply(Function::Expm1),
        ];
        for (name, formula) in names.into_iter().zip(formulas).filter(|(name, _)| needs.has(*name))
        {
            values.set_number(name, if ratio.is_infinite() { T::infinity() } else { formula() });
        }
    }
    if needs.has(Gap) {
        values.set_number(Gap, -whole * &others / (others + noise) * &model.dimension);
    }
    values
}
