//! Divergences between two laws, written so that laws that nearly agree lose no accuracy.

use crate::number::{Function, Scalar, sum};

/// What is known in advance of the ratio between two laws.
pub struct Closeness<T> {
    /// A bound on |log ratio|. It stands in for the ratio of two masses too small to have a digit.
    pub log_ratio: T,
    /// The ratio is 1 + O(1/n^order).
    pub order: i64,
}

impl<T: Scalar> Closeness<T> {
    /// b/a - 1.
    fn excess(&self, a: &T, b: &T) -> T {
        (b.clone() / a - T::one()).vanishing(self.order)
    }

    /// A term that lies between 0 and (a + b)(1 + |log(a/b)|), if a or b is too rough to compute it.
    fn rough(&self, a: &T, b: &T) -> Option<T> {
        (a.is_rough() || b.is_rough())
            .then(|| ((a.clone() + b) * (T::one() + &self.log_ratio)).fraction_of())
    }

    /// a log(a/b) - a + b, which sums to D(a || b).
    pub fn kl(&self, a: &T, b: &T) -> T {
        if a.is_zero() {
            return b.clone();
        }
        self.rough(a, b).unwrap_or_else(|| self.excess(a, b).log1p_deficit() * a)
    }

    /// (a - b) log(a/b), which sums to D(a || b) + D(b || a).
    pub fn symmetric_kl(&self, a: &T, b: &T) -> T {
        if a.is_zero() || b.is_zero() {
            return (a.clone() + b) * T::infinity();
        }
        self.rough(a, b).unwrap_or_else(|| {
            let excess = self.excess(b, a);
            excess.apply(Function::Log1p) * excess * b
        })
    }

    /// (a - b)^2 / b, where a/b is at most 1/`share`.
    pub fn chi2(&self, a: &T, b: &T, share: &T) -> T {
        match b {
            b if b.is_zero() => T::zero(),
            b if b.is_rough() => (a.clone() / share + b).fraction_of(),
            b => self.excess(b, a).square() * b,
        }
    }

    /// |a - b| / 2.
    pub fn total_variation(&self, a: &T, b: &T) -> T {
        (a.clone() - b).vanishing(self.order).apply(Function::Abs) / T::whole(2)
    }

    /// D(a || b).
    pub fn divergence(&self, a: &[T], b: &[T]) -> T {
        sum(a.iter().zip(b).map(|(a, b)| self.kl(a, b)))
    }
}

pub fn entropy<T: Scalar>(law: &[T]) -> T {
    -sum(law.iter().map(|p| p.log() * p))
}
