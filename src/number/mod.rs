//! The number types: balls, exact forms, their union [`Real`], series, Taylor models, and
//! functions of n as expansions and as envelopes.

/// Derives the four operators, by value and by reference, from their in-place forms.
macro_rules! operators {
    ([$($generics:tt)*] $number:ty) => {
        $crate::number::operators!([$($generics)*] $number, Add add AddAssign add_assign);
        $crate::number::operators!([$($generics)*] $number, Sub sub SubAssign sub_assign);
        $crate::number::operators!([$($generics)*] $number, Mul mul MulAssign mul_assign);
        $crate::number::operators!([$($generics)*] $number, Div div DivAssign div_assign);
    };
    ([$($generics:tt)*] $number:ty, $Op:ident $op:ident $Assign:ident $assign:ident) => {
        impl<$($generics)*> std::ops::$Assign for $number {
            fn $assign(&mut self, other: Self) {
                std::ops::$Assign::$assign(self, &other);
            }
        }
        impl<$($generics)*> std::ops::$Op<&$number> for $number {
            type Output = Self;
            fn $op(mut self, other: &Self) -> Self {
                std::ops::$Assign::$assign(&mut self, other);
                self
            }
        }
        impl<$($generics)*> std::ops::$Op for $number {
            type Output = Self;
            fn $op(self, other: Self) -> Self {
                std::ops::$Op::$op(self, &other)
            }
        }
    };
}

pub(crate) use operators;

mod ball;
pub mod cost;
mod decimal;
mod double;
mod elementary;
mod envelope;
mod exact;
pub mod expansion;
mod formal;
mod fraction;
mod gamma;
mod magnitude;
mod polynomial;
mod quick;
mod real;
mod scale;
mod series;
mod taylor;
mod taylor_model;
#[cfg(test)]
mod tests;
mod traits;

pub use ball::Ball;
pub use decimal::{Decimal, bits_for, digits_in, parse_decimal, rational_text, rounded_text};
pub use envelope::{Envelope, Span};
pub use exact::{SIZE_LIMIT, size_of};
pub use expansion::Expansion;
pub use formal::Formal;
pub use fraction::{Fraction, Indeterminate};
pub use magnitude::Magnitude;
pub use polynomial::{Polynomial, Product, quotient_text};
pub use quick::{DOUBLE_BITS, Quick};
pub use real::Real;
pub use scale::{SmallestScale, Tolerance};
pub use series::{Series, Variable};
pub use taylor::small_power;
pub use taylor_model::{Domain, MOST_VARIABLES, TaylorModel, Variation};
pub use traits::{
    Arithmetic, Enclosure, Function, Order, Scalar, add_all, add_multiple, dot, products, sum,
};
