//! Tables of powers that stay small for any exponent.

use crate::number::{Scalar, products};

/// The powers of each of several bases, as the product of two table entries at most.
pub struct Powers<T> {
    /// Exponents 1, 2, ..., stride.
    low: Vec<Vec<T>>,
    /// Exponents stride, 2 stride, ...
    high: Vec<Vec<T>>,
}

impl<T: Scalar> Powers<T> {
    pub fn new(bases: Vec<T>, most: usize) -> Self {
        let stride = most.min(most.isqrt().max(256));
        let low = multiples(bases, stride);
        let high = match most.saturating_sub(1) / stride.max(1) {
            0 => Vec::new(),
            count => multiples(low[low.len() - 1].clone(), count),
        };
        Self { low, high }
    }

    /// The one or two rows whose product is the power `exponent`, which is at least 1.
    fn rows(&self, exponent: usize) -> (&Vec<T>, Option<&Vec<T>>) {
        let (high, low) = ((exponent - 1) / self.low.len(), (exponent - 1) % self.low.len());
        (&self.low[low], high.checked_sub(1).map(|at| &self.high[at]))
    }

    /// Each base to the power `exponent`.
    pub fn to(&self, exponent: usize) -> Vec<T> {
        let (low, high) = self.rows(exponent);
        high.map_or_else(|| low.clone(), |high| products(low, high))
    }

    /// Multiplies each of `values` by the power `exponent` of the base that `bases` gives for it.
    pub fn multiply(
        &self,
        values: &mut [T],
        bases: impl Iterator<Item = usize> + Clone,
        exponent: usize,
    ) {
        let (low, high) = self.rows(exponent);
        for row in [low].into_iter().chain(high) {
            values.iter_mut().zip(bases.clone()).for_each(|(value, at)| *value *= &row[at]);
        }
    }
}

fn multiples<T: Scalar>(bases: Vec<T>, count: usize) -> Vec<Vec<T>> {
    let mut rows = vec![bases];
    for last in 0..count.saturating_sub(1) {
        rows.push(products(&rows[last], &rows[0]));
    }
    rows
}

/// `x^t / t!` for t from 0 to `most`.
pub fn poisson_terms<T: Scalar>(x: &T, most: usize) -> Vec<T> {
    let mut terms = vec![T::one()];
    for t in 1..=most {
        terms.push(terms[t - 1].clone() * x / T::whole(t));
    }
    terms
}
