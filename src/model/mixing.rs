//! How fast a chain forgets its start, as a bound that holds from some n on.

use num_traits::{One, Zero};

use super::matrix::{average, identity};
use super::{Large, Onward};
use crate::number::{Arithmetic, Ball, Order, Real, Scalar, sum};

/// With B the matrix of one period, λ its leading eigenvalue and Π the projection for that,
/// (B/λ)^j - Π has a norm of at most `factor` `rate`^j for every j >= 0.
pub struct Mixing {
    pub factor: Real,
    pub rate: Real,
}

/// A point that is at least the greatest sum of sizes in a row.
pub fn norm(rows: &[Vec<Real>]) -> Real {
    let total = |row: &Vec<Real>| sum(row.iter().map(Real::abs));
    let norm = rows.iter().fold(Real::zero(), |most, row| most.larger(&total(row)));
    Real::Ball(Ball::new(norm.upper(), 64))
}

impl Mixing {
    /// From B/λ and Π; `None` if no power up to the least n shows it.
    ///
    /// For j >= 1 the matrix is R^j, with R = B/λ - Π. Square R until R^s has a norm θ of about 1/2.
    /// Then j = q s + r, and R^r is a product of some of the earlier squares.
    pub fn new<T>(
        step: &[Vec<Real>],
        projection: &[Vec<Real>],
        onward: &Onward<T>,
    ) -> Option<Self> {
        let less = |rows: &[Vec<Real>]| -> Vec<Vec<Real>> {
            let row = |(a, b): (&Vec<Real>, &Vec<Real>)| {
                a.iter().zip(b).map(|(a, b)| a.clone() - b).collect()
            };
            rows.iter().zip(projection).map(row).collect()
        };
        let (mut power, mut earlier) = (less(step), Real::one());
        for squarings in 0..onward.least.significant_bits() {
            let size = norm(&power);
            if size.compare(&Real::exact((1, 2), 64)).is_some_and(std::cmp::Ordering::is_lt) {
                let size = size.larger(&Real::exact((1, 16), 64));
                let root = Real::exact((1, rug::Integer::from(1) << squarings), 64);
                let factor = earlier.larger(&norm(&less(&identity(step.len())))) / &size;
                return Some(Self { factor, rate: size.pow(&root) });
            }
            earlier *= size.larger(&Real::one());
            power = power.iter().map(|row| average(row, &power)).collect();
        }
        None
    }

    /// Encloses anything within `size` n `rate`^(n/`period` - 2) of zero.
    ///
    /// That is `large.negligible`, which is within 1/n^k, times the greatest of n^(k + 1) e^(-a n)
    /// and the constants. That function rises up to n = (k + 1)/a, and falls from there.
    pub fn negligible<T: Scalar>(
        &self,
        size: Real,
        period: usize,
        large: &Large<T>,
        onward: &Onward<T>,
    ) -> T {
        let (decay, power) =
            (-self.rate.log() / Real::whole(period), Real::whole(large.length + 2));
        let peak = (power.clone() / &decay).larger(&Real::exact(&onward.least, 64));
        let most = (peak.log() * power - peak * decay).exp() * size / self.rate.square();
        large.negligible.clone() * T::from_real(Real::Ball(Ball::new(most.upper(), onward.prec)))
    }
}
