//! The number types: balls, exact forms, their union [`Real`], and series in 1/n.

/// Derives the four operators, by value and by reference, from their in-place forms.
macro_rules! operators {
    ($number:ty) => {
        operators!($number, Add add AddAssign add_assign);
        operators!($number, Sub sub SubAssign sub_assign);
        operators!($number, Mul mul MulAssign mul_assign);
        operators!($number, Div div DivAssign div_assign);
    };
    ($number:ty, $Op:ident $op:ident $Assign:ident $assign:ident) => {
        impl std::ops::$Assign for $number {
            fn $assign(&mut self, other: Self) {
                std::ops::$Assign::$assign(self, &other);
            }
        }
        impl std::ops::$Op<&$number> for $number {
            type Output = Self;
            fn $op(mut self, other: &Self) -> Self {
                std::ops::$Assign::$assign(&mut self, other);
                self
            }
        }
        impl std::ops::$Op for $number {
            type Output = Self;
            fn $op(self, other: Self) -> Self {
                std::ops::$Op::$op(self, &other)
            }
        }
    };
}

mod ball;
mod decimal;
mod elementary;
mod exact;
mod magnitude;
mod real;
mod scalar;
mod series;
#[cfg(test)]
mod tests;

pub use ball::Ball;
pub use decimal::{Decimal, bits_for, digits_in, parse_decimal, rational_text};
pub use exact::{SIZE_LIMIT, size_of};
pub use magnitude::Magnitude;
pub use real::Real;
pub use scalar::{Function, Scalar, add_all, dot, sum};
pub use series::Series;
