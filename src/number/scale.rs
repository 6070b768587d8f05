//! The smallest scale that a computation meets. A difference is taken for zero only far below it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_traits::Zero;

use super::{Order, Real};

/// A number x can leave a difference as small as a power of x, as in 1 - cos(x), or in `gap` at a
/// small gamma. Powers up to this one are allowed for.
const POWER: f64 = 4.0;

/// No precision in reach gets a ball this far below the tolerance. One that is there has underflowed.
const UNDERFLOW_BITS: f64 = 1e7;

/// The scale is 2^-bits. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct SmallestScale(Arc<AtomicU64>);

impl SmallestScale {
    /// Records a number that lies this many binary places from 1, or takes that many to write.
    pub fn meet_number(&self, places: f64) {
        self.meet_difference(POWER * places);
    }

    /// Records that two values may differ by as little as 2^-`bits`.
    pub fn meet_difference(&self, bits: f64) {
        // Reading first spares the threads a contended write.
        if bits as u64 > self.0.load(Relaxed) {
            self.0.fetch_max(bits as u64, Relaxed);
        }
    }

    pub fn bits(&self) -> f64 {
        self.0.load(Relaxed) as f64
    }

    /// The binary places of a number that would alone account for the scale.
    pub fn places(&self) -> f64 {
        self.bits() / POWER
    }
}

/// When a number that holds zero may be taken for it.
#[derive(Clone, Debug)]
pub struct Tolerance {
    pub scale: SmallestScale,
    /// How far below the scale it must lie.
    pub spare_bits: u32,
}

impl Tolerance {
    /// log2 of the size below which it may.
    pub fn log2(&self) -> f64 {
        -self.scale.bits() - f64::from(self.spare_bits)
    }

    pub fn is_negligible(&self, x: &Real) -> bool {
        x.is_zero() || (self.log2() - UNDERFLOW_BITS..self.log2()).contains(&x.log2_size())
    }
}
