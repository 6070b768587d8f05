//! The constants and functions that every formula may use.

use std::f64::consts::LOG2_E;

use strum::{EnumString, VariantNames};

use super::Relation;
use crate::number::{Function, Real, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Constant {
    Pi,
    E,
    Inf,
}

/// The functions of one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Elementary {
    Log,
    Ln,
    Log2,
    Log10,
    Log1p,
    Exp,
    Expm1,
    Sqrt,
    Abs,
    Sign,
    Floor,
    Ceil,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Lgamma,
    Digamma,
}

/// The functions of any number of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Extreme {
    Min,
    Max,
}

/// Whether the language already gives `name` a meaning.
pub fn is_reserved(name: &str) -> bool {
    let lists = [Constant::VARIANTS, Elementary::VARIANTS, Extreme::VARIANTS, &["eventually"]];
    lists.iter().any(|names| names.contains(&name))
}

impl Constant {
    pub fn value<T: Scalar>(self, prec: u32) -> T {
        match self {
            Self::Pi => T::from_real(Real::pi(prec)),
            Self::E => T::from_real(Real::exact(1, prec)).exp(),
            Self::Inf => T::infinity(),
        }
    }
}

impl Elementary {
    /// Whether it has a corner or a jump.
    pub fn has_kink(self) -> bool {
        matches!(self, Self::Abs | Self::Sign | Self::Floor | Self::Ceil)
    }

    /// Whether it takes a long series to compute.
    pub fn is_special(self) -> bool {
        matches!(self, Self::Erf | Self::Lgamma | Self::Digamma)
    }

    /// log2 of how near the value at `x` comes to a limit or an asymptote, which no digit of it may show.
    pub(super) fn hidden_bits(self, x: f64) -> f64 {
        use Elementary::*;
        match self {
            Exp | Expm1 => x.abs() * LOG2_E,
            Sinh | Cosh | Tanh => 2.0 * x.abs() * LOG2_E,
            Erf => x * x * LOG2_E,
            Log | Ln | Log2 | Log10 | Log1p | Sqrt | Abs | Sign | Floor | Ceil | Sin | Cos
            | Tan | Asin | Acos | Atan | Asinh | Acosh | Atanh | Lgamma | Digamma => 0.0,
        }
    }

    pub fn of<T: Scalar>(self, x: &T, prec: u32) -> T {
        let whole = |k: i8| T::from_real(Real::exact(k, prec));
        let root = |y: T| y.apply(Function::Sqrt);
        let value = match self {
            Self::Log | Self::Ln => x.log(),
            Self::Log2 => x.log() / whole(2).log(),
            Self::Log10 => x.log() / whole(10).log(),
            Self::Log1p => x.apply(Function::Log1p),
            Self::Exp => x.exp(),
            Self::Expm1 => x.apply(Function::Expm1),
            Self::Sqrt => root(x.clone()),
            Self::Abs => x.abs(),
            Self::Sign => x.sign().map_or_else(|| x.abs() / x, |sign| whole(sign as i8)),
            Self::Floor => x.apply(Function::Floor),
            Self::Ceil => -(-x.clone()).apply(Function::Floor),
            Self::Sin => x.apply(Function::Sin),
            Self::Cos => x.apply(Function::Cos),
            Self::Tan => x.apply(Function::Sin) / x.apply(Function::Cos),
            Self::Asin => {
                (x.clone() / (root(whole(1) - x.square()) + whole(1))).apply(Function::Atan)
                    * whole(2)
            }
            Self::Acos => T::from_real(Real::pi(prec)) / whole(2) - Self::Asin.of(x, prec),
            Self::Atan => x.apply(Function::Atan),
            Self::Sinh => {
                (x.apply(Function::Expm1) - (-x.clone()).apply(Function::Expm1)) / whole(2)
            }
            Self::Cosh => (x.exp() + (-x.clone()).exp()) / whole(2),
            // The formulas of these two hold for any x, and are stable for x >= 0.
            Self::Tanh | Self::Asinh if x.is_negative() => -self.of(&-x.clone(), prec),
            Self::Tanh => {
                let t = (x.clone() * whole(-2)).apply(Function::Expm1);
                -t.clone() / (t + whole(2))
            }
            Self::Asinh if x.is_infinite() => x.clone(),
            Self::Asinh => {
                (x.square() / (root(x.square() + whole(1)) + whole(1)) + x).apply(Function::Log1p)
            }
            Self::Acosh => (root(x.clone() - whole(1)) * root(x.clone() + whole(1)) + x).log(),
            Self::Atanh => {
                (x.apply(Function::Log1p) - (-x.clone()).apply(Function::Log1p)) / whole(2)
            }
            Self::Erf => x.apply(Function::Erf),
            Self::Lgamma => x.apply(Function::LogGamma),
            Self::Digamma => x.apply(Function::Digamma),
        };
        // An infinity has no precision to hand on.
        if x.is_infinite() { value * whole(1) } else { value }
    }
}

/// 1 where `x` and `y` are in the relation, and 0 elsewhere.
pub(super) fn indicator<T: Scalar>(relation: Relation, x: &T, y: &T) -> T {
    if let Some(ordering) = x.compare(y) {
        return T::whole(relation.allows(ordering).into());
    }
    // Each type of number knows what a jump does to it, and `floor` has one.
    let is_at_least = |x: &T, y: &T| {
        let difference = x.clone() - y;
        (difference.clone() / (difference.abs() + T::one())).apply(Function::Floor) + T::one()
    };
    match relation {
        _ if (x.clone() - y).is_rough() => T::one().between_zero_and(),
        Relation::AtLeast => is_at_least(x, y),
        Relation::AtMost => is_at_least(y, x),
        Relation::Less => T::one() - is_at_least(x, y),
        Relation::Greater => T::one() - is_at_least(y, x),
        Relation::Equal => is_at_least(x, y) * is_at_least(y, x),
    }
}
