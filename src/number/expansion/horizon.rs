//! How far the expansions of one computation look, and what they found that they lack.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicI64, AtomicU32, Ordering::Relaxed};

use rug::Integer;

use super::{Obstacle, Resolved};
use crate::number::{Order, Real, Tolerance};

/// n is split into at most this many residues.
pub const LONGEST_PERIOD: u32 = 120;

/// The n that leave `remainder` when they are divided by `modulus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Residue {
    pub remainder: u32,
    pub modulus: u32,
}

impl Residue {
    /// Every n.
    pub const ALL: Self = Self { remainder: 0, modulus: 1 };
}

#[derive(Debug)]
pub struct Horizon {
    /// How many terms are kept.
    pub length: usize,
    pub prec: u32,
    pub residue: Residue,
    /// Where a sign is needed, a ball that holds zero is taken for it if this allows.
    tolerance: Option<Tolerance>,
    /// log2 of the widest ball that was.
    widest_zero: AtomicI64,
    /// A multiple of the modulus, that would resolve the periodic terms met so far.
    period: AtomicU32,
}

/// For numbers that have not met n, and so have one term.
pub(super) static OF_CONSTANTS: Horizon = Horizon::new(1, 0, Residue::ALL, None);

impl Horizon {
    pub const fn new(
        length: usize,
        prec: u32,
        residue: Residue,
        tolerance: Option<Tolerance>,
    ) -> Self {
        let (widest_zero, period) = (AtomicI64::new(i64::MIN), AtomicU32::new(residue.modulus));
        Self { length, prec, residue, tolerance, widest_zero, period }
    }

    pub fn has_assumed_zero(&self) -> bool {
        self.widest_zero.load(Relaxed) > i64::MIN
    }

    /// Whether every ball that was taken for zero is negligible beside the scales met since.
    pub fn are_zeros_negligible(&self) -> bool {
        let widest = self.widest_zero.load(Relaxed) as f64;
        !self.has_assumed_zero() || self.tolerance.as_ref().is_some_and(|most| widest < most.log2())
    }

    pub fn period(&self) -> u32 {
        self.period.load(Relaxed)
    }

    /// Whether `x` is narrow enough to be taken for zero. This does not take it for that.
    pub fn is_negligible(&self, x: &Real) -> bool {
        !x.is_nonzero() && self.tolerance.as_ref().is_some_and(|most| most.is_negligible(x))
    }

    /// The sign of a constant, which may rest on taking it for zero.
    pub fn sign(&self, x: &Real) -> Resolved<Ordering> {
        x.sign().ok_or(Obstacle::Precision).or_else(|obstacle| {
            self.is_negligible(x).then_some(()).ok_or(obstacle)?;
            self.widest_zero.fetch_max(x.log2_size().floor() as i64, Relaxed);
            Ok(Ordering::Equal)
        })
    }

    pub(super) fn compare(&self, a: &Real, b: &Real) -> Resolved<Ordering> {
        match a.as_rational().zip(b.as_rational()) {
            Some((a, b)) => Ok(a.cmp(b)),
            None => self.sign(&(a.clone() - b)),
        }
    }

    /// n modulo `period`, if the residue tells it. If not, a finer one is asked for.
    pub fn remainder(&self, period: &Integer) -> Option<u32> {
        let period = period.to_u32()?;
        if self.residue.modulus.is_multiple_of(period) {
            return Some(self.residue.remainder % period);
        }
        let finer = |so_far: u32| {
            Integer::from(so_far).lcm_u(period).to_u32().filter(|finer| *finer <= LONGEST_PERIOD)
        };
        // A period that is too long is left as an oscillation.
        let _ = self.period.fetch_update(Relaxed, Relaxed, finer);
        None
    }
}
