//! The Gaussian informations at one n, from the general divergences between two Gaussian laws.
//!
//! The coordinates are independent, and in each the vector (W, Z_i, the sum of the others) is enough
//! at any n. No closed form of the papers is used: those are claims.

use nalgebra::{DMatrix, DVector};

use super::{Gaussian, Posterior};
use crate::error::Result;
use crate::measure::{Needs, Quantity::*, Values};
use crate::model::SampleSize;
use crate::number::{Function, Scalar, sum};

pub(super) fn informations<T: Scalar>(
    model: &Gaussian<T>,
    Posterior { noise, pull }: &Posterior<T>,
    n: &SampleSize<T>,
    needs: &Needs,
) -> Result<Values<T>> {
    // (W, Z_i, others) in terms of the independent (noise, Z_i, others). At n = 1 there are no others.
    let (slope, others) =
        (pull.clone() / &n.value, (n.value.clone() - T::one()) * &model.data_variance);
    let mut mixing = DMatrix::<T>::identity(3, 3);
    (mixing[(0, 1)], mixing[(0, 2)]) = (slope.clone(), slope);
    let sources = DVector::from_vec(vec![noise.clone(), model.data_variance.clone(), others]);
    let covariance = &mixing * DMatrix::from_diagonal(&sources) * mixing.transpose();

    let (mut values, full) = (Values::default(), if n.is_one() { 2 } else { 3 });
    for (size, names) in [(full, [Mi, Lautum, Iskl, Chi2]), (2, [MiI, LautumI, IsklI, Chi2I])] {
        let joint = covariance.view((0, 0), (size, size)).into_owned();
        let apart = |a: usize, b: usize| {
            if (a == 0) == (b == 0) { joint[(a, b)].clone() } else { T::zero() }
        };
        let (product, dimension) = (DMatrix::from_fn(size, size, apart), &model.dimension);
        let formulas: [&dyn Fn() -> T; 4] = [
            &|| divergence(&joint, &product) * dimension,
            &|| divergence(&product, &joint) * dimension,
            &|| (stretch(&joint, &product) + stretch(&product, &joint)) / T::whole(2) * dimension,
            &|| second_moment(&joint, &product).pow(dimension) - T::one(),
        ];
        let is_singular = noise.is_zero() && size == full;
        for (name, formula) in names.into_iter().zip(formulas).filter(|(name, _)| needs.has(*name))
        {
            values.set_number(name, if is_singular { T::infinity() } else { formula() });
        }
    }
    if needs.has(Gap) {
        values.set_number(Gap, values.gap(n)?);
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
