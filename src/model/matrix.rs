//! The little linear algebra that laws and chains need.

use rug::Integer;

use crate::number::{Scalar, add_all, dot};

/// The sum of `weights[c] * rows[c]`: a row times a matrix.
pub fn average<T: Scalar>(weights: &[T], rows: &[Vec<T>]) -> Vec<T> {
    (0..rows[0].len()).map(|z| dot(weights, rows.iter().map(|row| &row[z]))).collect()
}

/// The mean of each row under `law`: a matrix times a column.
pub fn means<T: Scalar>(rows: &[Vec<T>], law: &[T]) -> Vec<T> {
    rows.iter().map(|row| dot(row, law)).collect()
}

pub fn identity<T: Scalar>(size: usize) -> Vec<Vec<T>> {
    (0..size).map(|a| (0..size).map(|b| T::whole(usize::from(a == b))).collect()).collect()
}

/// The inverse of `eigenvalue` I - `matrix` on the `kept` states, with zeros for the others.
///
/// The eigenvalue must lie above the spectral radius of that part of the matrix, which is not
/// negative. Every pivot is then above zero.
pub fn resolvent<T: Scalar>(matrix: &[Vec<T>], eigenvalue: &T, kept: &[usize]) -> Vec<Vec<T>> {
    let mut rows = vec![vec![T::zero(); matrix.len()]; matrix.len()];
    for &a in kept {
        kept.iter().for_each(|&b| rows[a][b] = -matrix[a][b].clone());
        rows[a][a] += eigenvalue;
    }
    // Gauss and Jordan's elimination, in place.
    for &pivot in kept {
        let reciprocal = T::one() / std::mem::replace(&mut rows[pivot][pivot], T::one());
        let scaled: Vec<T> = rows[pivot].iter().map(|x| x.clone() * &reciprocal).collect();
        for &a in kept.iter().filter(|&&a| a != pivot) {
            let factor = -std::mem::replace(&mut rows[a][pivot], T::zero());
            rows[a].iter_mut().zip(&scaled).for_each(|(x, y)| x.add_product(&factor, y));
        }
        rows[pivot] = scaled;
    }
    rows
}

/// A row of two halves, times `[[a, b], [0, d]]^exponent`, by repeated squaring.
pub fn times_block_power<T: Scalar>(
    mut row: [Vec<T>; 2],
    mut blocks: [Vec<Vec<T>>; 3],
    exponent: &Integer,
) -> [Vec<T>; 2] {
    let times = |left: &[T], right: &[T], [a, b, d]: &[Vec<Vec<T>>; 3]| {
        let mut second = average(left, b);
        add_all(&mut second, &average(right, d));
        [average(left, a), second]
    };
    for bit in 0..exponent.significant_bits() {
        if bit > 0 {
            let [a, b, d] = &blocks;
            let (upper_left, upper_right): (Vec<_>, _) =
                a.iter().zip(b).map(|(a, b)| times(a, b, &blocks).into()).unzip();
            let lower_right = match a == d {
                true => upper_left.clone(),
                false => d.iter().map(|row| average(row, d)).collect(),
            };
            blocks = [upper_left, upper_right, lower_right];
        }
        if exponent.get_bit(bit) {
            row = times(&row[0], &row[1], &blocks);
        }
    }
    row
}
