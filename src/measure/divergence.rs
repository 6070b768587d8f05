//! Divergences between two laws, written so that laws that nearly agree lose no accuracy.

use std::cell::OnceCell;

use crate::model::{Finite, range};
use crate::number::{Function, Scalar, sum};

/// The masses that two laws give to one point.
pub struct Pair<T> {
    pub a: T,
    pub b: T,
    /// a - b, which may be known far better than either.
    pub difference: T,
}

/// What is known in advance of the ratio between two laws of W.
pub struct Closeness<'a, T> {
    model: &'a Finite<T>,
    /// The ratio is 1 + O(1/n^order).
    order: i64,
    log_ratio: OnceCell<T>,
}

impl<T: Scalar> Pair<T> {
    pub fn swapped(&self) -> Self {
        Self { a: self.b.clone(), b: self.a.clone(), difference: -self.difference.clone() }
    }

    /// (a - b)^2 / b, where a/b is at most 1/`share`.
    pub fn chi2(&self, share: &T) -> T {
        match &self.b {
            b if b.is_zero() => T::zero(),
            b if b.is_rough() => (self.a.clone() / share + b).between_zero_and(),
            b => self.difference.square() / b,
        }
    }
}

impl<'a, T: Scalar> Closeness<'a, T> {
    /// For means of the posterior, which all tend to one limit if the data are ergodic.
    pub fn of(model: &'a Finite<T>) -> Self {
        let order = i64::from(model.n.whole().is_none() && model.data.is_ergodic());
        Self { order, ..Self::to_prior(model) }
    }

    pub fn to_prior(model: &'a Finite<T>) -> Self {
        Self { model, order: 0, log_ratio: OnceCell::new() }
    }

    /// `x`, which is as small as the two laws are close.
    pub fn small(&self, x: T) -> T {
        self.model.n.vanishing(x, self.order)
    }

    pub fn pair(&self, a: T, b: T) -> Pair<T> {
        Pair { difference: self.small(a.clone() - &b), a, b }
    }

    /// A term that lies between 0 and (a + b)(1 + |log(a/b)|), if a or b is too rough to compute it.
    ///
    /// Any two posteriors, and the prior, are within a factor exp(2 gamma range) of each other, and so
    /// are their mixtures.
    fn rough(&self, Pair { a, b, .. }: &Pair<T>) -> Option<T> {
        let log_ratio = || {
            let (least, greatest) = range(self.model.energy());
            let bound = || (greatest - least) * &self.model.gamma * T::whole(2);
            if self.model.is_bounded() { bound() } else { T::infinity() }
        };
        let bound = || (a.clone() + b) * (T::one() + self.log_ratio.get_or_init(log_ratio));
        (a.is_rough() || b.is_rough()).then(|| bound().between_zero_and())
    }

    /// Whether 1 + x would lose digits at one n, as one of the masses is far below the other.
    fn cancels_one(&self, x: &T) -> bool {
        self.model.n.whole().is_some() && x.approximate() < -0.999
    }

    /// a log(a/b) - a + b, which sums to D(a || b).
    pub fn kl(&self, pair: &Pair<T>) -> T {
        let Pair { a, b, difference } = pair;
        if a.is_zero() || b.is_zero() {
            return a.clone() * T::infinity() + b;
        }
        self.rough(pair).unwrap_or_else(|| match -difference.clone() / a {
            x if self.cancels_one(&x) => (a.clone() / b).log() * a - difference,
            x => x.log1p_deficit() * a,
        })
    }

    /// (a - b) log(a/b), which sums to D(a || b) + D(b || a).
    pub fn symmetric_kl(&self, pair: &Pair<T>) -> T {
        let Pair { a, b, difference } = pair;
        if a.is_zero() || b.is_zero() {
            return (a.clone() + b) * T::infinity();
        }
        self.rough(pair).unwrap_or_else(|| match difference.clone() / b {
            x if self.cancels_one(&x) => (a.clone() / b).log() * difference,
            x => x.apply(Function::Log1p) * difference,
        })
    }

    /// D(a || b).
    pub fn divergence(&self, a: &[T], b: &[T]) -> T {
        sum(a.iter().zip(b).map(|(a, b)| self.kl(&self.pair(a.clone(), b.clone()))))
    }
}

pub fn entropy<T: Scalar>(law: &[T]) -> T {
    -sum(law.iter().map(|p| p.log() * p))
}
