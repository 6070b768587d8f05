//! What the formulas and the methods need of a number, so that each is written once.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_traits::{One, Zero};

use super::Real;

/// The functions from which all others are built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Exp,
    Expm1,
    Log,
    Log1p,
    Sqrt,
    Sin,
    Cos,
    Atan,
    Erf,
    Abs,
    Floor,
    LogGamma,
    Digamma,
}

/// A real number, or a function of n, that may be known only roughly.
pub trait Scalar:
    'static
    + Clone
    + Debug
    + PartialEq
    + Send
    + Sync
    + Zero
    + One
    + Neg<Output = Self>
    + Sub<Output = Self>
    + Div<Output = Self>
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
    + for<'a> Div<&'a Self, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + for<'a> AddAssign<&'a Self>
    + for<'a> SubAssign<&'a Self>
    + for<'a> MulAssign<&'a Self>
    + for<'a> DivAssign<&'a Self>
{
    fn from_real(x: Real) -> Self;

    fn whole(k: usize) -> Self {
        Self::from_real(Real::exact(k, 0))
    }

    fn infinity() -> Self {
        Self::from_real(Real::Infinite(Ordering::Greater))
    }

    fn apply(&self, function: Function) -> Self;

    fn exp(&self) -> Self {
        self.apply(Function::Exp)
    }

    fn log(&self) -> Self {
        self.apply(Function::Log)
    }

    /// x - log(1 + x), without the loss of accuracy that the subtraction would bring at small x.
    fn log1p_deficit(&self) -> Self;

    fn pow(&self, exponent: &Self) -> Self;

    fn square(&self) -> Self {
        self.clone() * self
    }

    fn larger(&self, other: &Self) -> Self;

    fn smaller(&self, other: &Self) -> Self {
        -(-self.clone()).larger(&-other.clone())
    }

    /// Adds `a * b`.
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a.clone() * b;
    }

    /// The sign where it is certain; for a function of n, the sign for all large n.
    fn sign(&self) -> Option<Ordering>;

    /// A rough value, to choose between ways that are all correct.
    fn approximate(&self) -> f64;

    /// A rough upper estimate of log2 |self|, for any size of number.
    fn log2_size(&self) -> f64 {
        self.approximate().abs().log2()
    }

    fn is_infinite(&self) -> bool;

    fn is_undefined(&self) -> bool;

    /// Whether not even the first digit is known.
    fn is_rough(&self) -> bool {
        false
    }

    /// A k for which this is O(1/n^k). Only a series knows more than 0.
    fn decay(&self) -> i64 {
        0
    }

    /// An unknown number between 0 and this one.
    #[must_use]
    fn fraction_of(self) -> Self;

    /// The same number, which the caller has proved to be O(1/n^order) if `order` is above 0. Only a series can use that.
    #[must_use]
    fn vanishing(self, _order: i64) -> Self {
        self
    }

    /// The same whole number or fraction, rounded if `other` is.
    #[must_use]
    fn like(self, _other: &Self) -> Self {
        self
    }

    /// The same number in a form that stays small in a long computation.
    #[must_use]
    fn rounded(self) -> Self {
        self
    }
}

pub fn sum<T: Scalar>(terms: impl IntoIterator<Item = T>) -> T {
    terms.into_iter().reduce(|total, term| total + term).unwrap_or_else(T::zero)
}

/// Adds `terms` to `totals`, entry by entry.
pub fn add_all<T: Scalar>(totals: &mut [T], terms: &[T]) {
    totals.iter_mut().zip(terms).for_each(|(total, term)| *total += term);
}

pub fn dot<'a, T: Scalar>(
    a: impl IntoIterator<Item = &'a T>,
    b: impl IntoIterator<Item = &'a T>,
) -> T {
    let mut total = T::zero();
    a.into_iter().zip(b).for_each(|(a, b)| total.add_product(a, b));
    total
}

/// Doubles certify nothing. They only steer the search for counterexamples.
impl Scalar for f64 {
    fn from_real(x: Real) -> Self {
        x.approximate()
    }

    fn whole(k: usize) -> Self {
        k as f64
    }

    fn apply(&self, function: Function) -> Self {
        match function {
            Function::Exp => f64::exp(*self),
            Function::Log => self.ln(),
            Function::Sqrt => self.sqrt(),
            Function::Abs => self.abs(),
            _ => Real::Ball(super::Ball::new(self, 53)).apply(function).approximate(),
        }
    }

    fn log1p_deficit(&self) -> Self {
        self - self.ln_1p()
    }

    fn pow(&self, exponent: &Self) -> Self {
        self.powf(*exponent)
    }

    fn larger(&self, other: &Self) -> Self {
        self.max(*other)
    }

    fn sign(&self) -> Option<Ordering> {
        self.partial_cmp(&0.0)
    }

    fn approximate(&self) -> f64 {
        *self
    }

    fn is_infinite(&self) -> bool {
        f64::is_infinite(*self)
    }

    fn is_undefined(&self) -> bool {
        self.is_nan()
    }

    fn fraction_of(self) -> Self {
        self / 2.0
    }
}
