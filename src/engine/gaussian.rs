//! The Gaussian mean model, from the general divergences between two Gaussian laws.
//!
//! The coordinates are independent, so each measure follows from that of one. There,
//! W = pull * mean(S) + (1 - pull) * prior mean + noise, and the vector (W, Z_i, the sum of the
//! others) is enough at any n. No closed form of the papers is used: those are claims.

use nalgebra::{DMatrix, DVector};

use super::scope::Values;
use super::vocabulary::Needs;
use crate::error::Result;
use crate::model::{Constants, Gaussian, Quantity::*};
use crate::number::{Function, Scalar, sum};

pub fn measures<T: Scalar>(
    model: &Gaussian<T>,
    constants: &Constants<T>,
    needs: &Needs,
) -> Result<Values<T>> {
    let (n, gamma, one, two) = (&constants.n.value, constants.gamma(), T::one(), T::whole(2));
    let noise = one.clone() / (one.clone() / &model.prior_variance + two.clone() * gamma);
    let pull = one.clone() - noise.clone() / &model.prior_variance;
    let slope = pull.clone() / n;
    let others = (n.clone() - &one) * &model.data_variance;

    // (W, Z_i, others) in terms of the independent (noise, Z_i, others). At n = 1 there are no others.
    let mut mixing = DMatrix::<T>::identity(3, 3);
    (mixing[(0, 1)], mixing[(0, 2)]) = (slope.clone(), slope.clone());
    let sources = DMatrix::from_diagonal(&DVector::from_vec(vec![
        noise.clone(),
        model.data_variance.clone(),
        others.clone(),
    ]));
    let covariance = &mixing * sources * mixing.transpose();
    let leading = |size: usize| covariance.view((0, 0), (size, size)).into_owned();

    let mut values = Values::default();
    // In each coordinate one sample tells O(1/n), and so do all n if gamma times their variance stays bounded.
    let is_bounded = gamma.decay() + model.data_variance.decay() >= 0 && !gamma.is_infinite();
    let order = i64::from(is_bounded) + model.dimension.decay();
    let whole =
        (leading(if constants.n.is_one() { 2 } else { 3 }), order, [Mi, Lautum, Iskl, Chi2]);
    let single = (leading(2), order + 1, [MiI, LautumI, IsklI, Chi2I]);
    for (joint, order, [mi, lautum, iskl, chi2]) in [whole, single] {
        let product = DMatrix::from_fn(joint.nrows(), joint.ncols(), |a, b| {
            if (a == 0) == (b == 0) { joint[(a, b)].clone() } else { T::zero() }
        });
        let is_singular =
            noise.is_zero() && joint.nrows() == 2 + usize::from(!constants.n.is_one());
        for quantity in [mi, lautum, iskl, chi2]
            .into_iter()
            .filter(|&q| needs.has(q) || q == Mi && needs.has(KlPrior))
        {
            let value = match quantity {
                _ if is_singular => T::infinity(),
                q if q == mi => divergence(&joint, &product) * &model.dimension,
                q if q == lautum => divergence(&product, &joint) * &model.dimension,
                q if q == iskl => {
                    (stretch(&joint, &product) + stretch(&product, &joint)) / &two
                        * &model.dimension
                }
                _ => second_moment(&joint, &product).pow(&model.dimension) - &one,
            };
            values.set_number(quantity, value.vanishing(order));
        }
    }
    values.add_gap(&constants.n, order > 0, needs)?;

    let offset = (one.clone() - &pull) * (model.prior_mean.clone() - &model.data_mean);
    let population = offset.square() + &covariance[(0, 0)] + &covariance[(1, 1)];
    let generalisation = two.clone() * &covariance[(0, 1)];
    values.set_number(EmpiricalRisk, (population.clone() - &generalisation) * &model.dimension);
    values.set_number(PopulationRisk, population * &model.dimension);
    values.set_number(Gen, generalisation * &model.dimension);
    values.set_number(LossMin, T::zero());
    values.set_number(LossMax, T::infinity());
    if needs.has(KlPrior) {
        let shift = (pull * (model.data_mean.clone() - &model.prior_mean)).square()
            / &model.prior_variance
            / &two;
        let marginal =
            divergence(&leading(1), &DMatrix::from_element(1, 1, model.prior_variance.clone()))
                + shift;
        values.set_number(KlPrior, marginal * &model.dimension + &values.get(Mi)?.values()[0]);
    }
    if needs.quantities().any(|quantity| matches!(quantity, JensenCoefficient(_))) {
        // Given Z_i = z, log E P(w|S) is a log density of variance noise + spread; E log P(w|S) is one
        // of variance noise, less spread / (2 noise). Both are centred at slope * z.
        let spread = slope.square() * others;
        let curvature = (one.clone() / &noise - one / (noise.clone() + &spread)) / &two;
        let constant = (spread / noise).log1p_deficit() / &two;
        let coefficients =
            [curvature.clone(), -two * &curvature * &slope, curvature * slope.square(), constant];
        coefficients
            .into_iter()
            .enumerate()
            .for_each(|(k, value)| values.set_number(JensenCoefficient(k), value));
    }
    Ok(values)
}

/// D(N(0, p) || N(0, q)).
fn divergence<T: Scalar>(p: &DMatrix<T>, q: &DMatrix<T>) -> T {
    (stretch(p, q) + (determinant(q) / determinant(p)).log()) / T::whole(2)
}

/// The trace of q^-1 p - I, by Cramer's rule.
fn stretch<T: Scalar>(p: &DMatrix<T>, q: &DMatrix<T>) -> T {
    let replaced = |column: usize| {
        let mut matrix = q.clone();
        matrix.set_column(column, &p.column(column));
        determinant(&matrix)
    };
    sum((0..q.ncols()).map(replaced)) / determinant(q) - T::whole(q.ncols())
}

/// The mean under N(0, q) of the squared density ratio of N(0, p) to it.
fn second_moment<T: Scalar>(p: &DMatrix<T>, q: &DMatrix<T>) -> T {
    let reflected = q.zip_map(p, |q, p| q.clone() + q - p);
    determinant(q) / (determinant(p) * determinant(&reflected)).apply(Function::Sqrt)
}

/// By cofactors, which needs no division.
fn determinant<T: Scalar>(matrix: &DMatrix<T>) -> T {
    let size = matrix.nrows();
    if size == 1 {
        return matrix[(0, 0)].clone();
    }
    let term = |column: usize| {
        // nalgebra's own `remove_row` and `remove_column` free twice a number that owns memory.
        let minor = DMatrix::from_fn(size - 1, size - 1, |a, b| {
            matrix[(a + 1, b + usize::from(b >= column))].clone()
        });
        let term = determinant(&minor) * &matrix[(0, column)];
        if column.is_multiple_of(2) { term } else { -term }
    };
    sum((0..matrix.ncols()).map(term))
}
