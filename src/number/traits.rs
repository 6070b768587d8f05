//! What the formulas and the methods need of a number, so that each is written once.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_traits::{One, Zero};

use super::Real;

/// The functions from which all others are built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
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
    /// log |Γ|.
    #[strum(serialize = "lgamma")]
    LogGamma,
    Digamma,
}

/// The operations of a field, and the elementary functions.
pub trait Arithmetic:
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

    fn abs(&self) -> Self {
        self.apply(Function::Abs)
    }

    /// x - log(1 + x), without the loss of accuracy that the subtraction would bring at small x.
    fn log1p_deficit(&self) -> Self;

    fn pow(&self, exponent: &Self) -> Self;

    fn square(&self) -> Self {
        self.clone() * self
    }

    /// Adds `a * b`.
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a.clone() * b;
    }

    /// [`dot`] of two lists of one length, in any order that is quick.
    fn dot(a: &[Self], b: &[Self]) -> Self {
        dot(a, b)
    }
}

/// Comparisons on the extended real line. A function of n is compared for all large n.
pub trait Order: Arithmetic {
    /// The sign, where it is certain.
    fn sign(&self) -> Option<Ordering>;

    /// Whether it is certainly not zero.
    fn is_nonzero(&self) -> bool {
        self.sign().is_some_and(Ordering::is_ne)
    }

    /// Whether it is certainly above zero.
    fn is_positive(&self) -> bool {
        self.sign() == Some(Ordering::Greater)
    }

    /// Whether it is certainly below zero.
    fn is_negative(&self) -> bool {
        self.sign() == Some(Ordering::Less)
    }

    /// How it compares with `other`, where that is certain. An infinity equals itself.
    fn compare(&self, other: &Self) -> Option<Ordering> {
        match self.is_infinite() && other.is_infinite() {
            true => Some(self.sign().cmp(&other.sign())),
            false => (self.clone() - other).sign(),
        }
    }

    fn larger(&self, other: &Self) -> Self;

    fn smaller(&self, other: &Self) -> Self {
        -(-self.clone()).larger(&-other.clone())
    }

    fn is_infinite(&self) -> bool;

    /// Whether it is certainly not a number.
    fn is_undefined(&self) -> bool;

    /// A rough value, to choose between ways that are all correct.
    fn approximate(&self) -> f64;

    /// A rough upper estimate of log2 |self|, for any size of number.
    fn log2_size(&self) -> f64 {
        self.approximate().abs().log2()
    }
}

/// A number that stands for a set of values, one of which is the truth.
pub trait Enclosure: Arithmetic {
    /// Some number between 0 and this one.
    #[must_use]
    fn between_zero_and(self) -> Self;

    /// Some one value near it, to go on from in an iteration whose result is checked.
    #[must_use]
    fn centre(self) -> Self {
        self
    }

    /// Whether not even the first digit is known.
    fn is_rough(&self) -> bool;

    /// How many binary places from 1 lies the most extreme number in it that is certainly not zero.
    fn binary_places(&self) -> f64;

    /// The same number in a form that stays small in a long computation.
    #[must_use]
    fn rounded(self) -> Self;

    /// The same whole number or fraction, rounded if `other` is.
    #[must_use]
    fn rounded_as(self, other: &Self) -> Self;
}

/// A type that the evaluator and the methods can run on.
pub trait Scalar: Order + Enclosure {}

impl<T: Order + Enclosure> Scalar for T {}

pub fn sum<T: Arithmetic>(terms: impl IntoIterator<Item = T>) -> T {
    terms.into_iter().reduce(|total, term| total + term).unwrap_or_else(T::zero)
}

/// Adds `terms` to `totals`, entry by entry.
pub fn add_all<T: Arithmetic>(totals: &mut [T], terms: &[T]) {
    totals.iter_mut().zip(terms).for_each(|(total, term)| *total += term);
}

/// Adds `weight` times `terms` to `totals`, entry by entry.
pub fn add_multiple<T: Arithmetic>(totals: &mut [T], weight: &T, terms: &[T]) {
    totals.iter_mut().zip(terms).for_each(|(total, term)| total.add_product(weight, term));
}

pub fn dot<'a, T: Arithmetic>(
    a: impl IntoIterator<Item = &'a T>,
    b: impl IntoIterator<Item = &'a T>,
) -> T {
    let mut pairs = a.into_iter().zip(b);
    let mut total = pairs.next().map_or_else(T::zero, |(a, b)| a.clone() * b);
    pairs.for_each(|(a, b)| total.add_product(a, b));
    total
}

/// The products of `a` and `b`, entry by entry.
pub fn products<T: Arithmetic>(a: &[T], b: &[T]) -> Vec<T> {
    a.iter().zip(b).map(|(a, b)| a.clone() * b).collect()
}
