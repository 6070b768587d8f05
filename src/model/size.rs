//! The number of samples: a whole number, or a symbol that grows.

use rug::Integer;

use crate::error::{Error, Result};
use crate::number::{Real, Scalar};

#[derive(Clone, Debug)]
pub struct SampleSize<T> {
    pub value: T,
    pub extent: Extent<T>,
    /// The working precision of everything computed at this size.
    pub prec: u32,
}

#[derive(Clone, Debug)]
pub enum Extent<T> {
    Whole(Integer),
    Large(Large<T>),
}

/// What a sum needs to know of an n that grows.
#[derive(Clone, Debug)]
pub struct Large<T> {
    /// n modulo the period of the data.
    pub remainder: u32,
    /// Encloses anything that is exponentially small in n.
    pub negligible: T,
    /// The terms that a series keeps.
    pub length: usize,
    /// See [`SampleSize::vanishing`].
    pub vanishing: fn(T, i64) -> T,
    /// If the numbers hold at every n from some point on, and not only in the limit.
    pub onward: Option<Onward<T>>,
}

/// Then [`Large::negligible`] is just any number within 1/n^(length + 1) of zero, and needs a factor.
#[derive(Clone, Debug)]
pub struct Onward<T> {
    pub least: Integer,
    pub prec: u32,
    /// Encloses a number at all those n.
    pub enclose: fn(&T) -> Real,
}

impl<T: Scalar> SampleSize<T> {
    pub fn new(n: &Integer, prec: u32) -> Self {
        Self { value: T::from_real(Real::exact(n, prec)), extent: Extent::Whole(n.clone()), prec }
    }

    pub fn whole(&self) -> Option<&Integer> {
        if let Extent::Whole(n) = &self.extent { Some(n) } else { None }
    }

    pub fn is_one(&self) -> bool {
        self.whole().is_some_and(|n| *n == 1)
    }

    /// n, for work that takes a step for each sample.
    pub fn count(&self) -> Result<usize> {
        let count = self.whole().and_then(Integer::to_u32).map(|n| n as usize);
        count.ok_or_else(|| Error::limit("this needs a step for each sample, and n is too large"))
    }

    /// q and r with n = q `period` + r. The period must divide that of the data.
    pub fn divided(&self, period: usize) -> (T, usize) {
        let remainder = match &self.extent {
            Extent::Whole(n) => n.mod_u(period as u32) as usize,
            Extent::Large(large) => large.remainder as usize % period,
        };
        ((self.value.clone() - T::whole(remainder)) / T::whole(period), remainder)
    }

    /// `x`, which the caller has proved to be O(1/n^`order`) when the model's numbers are held fixed.
    /// A series can then drop the coefficients that only hold zero.
    pub fn vanishing(&self, x: T, order: i64) -> T {
        match &self.extent {
            Extent::Large(large) if order > 0 => (large.vanishing)(x, order),
            Extent::Large(_) | Extent::Whole(_) => x,
        }
    }
}
