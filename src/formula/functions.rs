//! The constants and functions that every formula may use.

use std::cmp::Ordering;

use crate::number::{Function, Real, Scalar};

pub const CONSTANTS: [&str; 3] = ["pi", "e", "inf"];

/// Those of one argument; `min` and `max` take any number.
pub const FUNCTIONS: [&str; 29] = [
    "log", "ln", "log2", "log10", "log1p", "exp", "expm1", "sqrt", "abs", "sign", "floor", "ceil",
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
    "erf", "lgamma", "digamma", "min", "max",
];

/// Whether the language already gives `name` a meaning.
pub fn is_reserved(name: &str) -> bool {
    CONSTANTS.contains(&name) || FUNCTIONS.contains(&name) || name == "eventually"
}

pub fn constant<T: Scalar>(name: &str, prec: u32) -> Option<T> {
    match name {
        "pi" => Some(T::from_real(Real::pi(prec))),
        "e" => Some(T::from_real(Real::exact(1, prec).exp())),
        "inf" => Some(T::infinity()),
        _ => None,
    }
}

/// Applies one of [`FUNCTIONS`] to a single argument.
pub fn apply<T: Scalar>(name: &str, x: &T, prec: u32) -> T {
    let whole = |k: u32| T::from_real(Real::exact(k, prec));
    let (one, two) = (whole(1), whole(2));
    let root = |y: T| y.apply(Function::Sqrt);
    // The odd functions below are stable for x >= 0, and their formulas hold for any x.
    let odd = |half: &dyn Fn(T) -> T| {
        if x.sign() == Some(Ordering::Less) { -half(-x.clone()) } else { half(x.clone()) }
    };
    match name {
        "log" | "ln" => x.log(),
        "log2" => x.log() / two.log(),
        "log10" => x.log() / whole(10).log(),
        "log1p" => x.apply(Function::Log1p),
        "exp" => x.exp(),
        "expm1" => x.apply(Function::Expm1),
        "sqrt" => root(x.clone()),
        "abs" => x.apply(Function::Abs),
        "sign" => match x.sign() {
            Some(sign) => T::from_real(Real::exact(sign as i8, prec)),
            None => x.apply(Function::Abs) / x,
        },
        "floor" => x.apply(Function::Floor),
        "ceil" => -(-x.clone()).apply(Function::Floor),
        "sin" => x.apply(Function::Sin),
        "cos" => x.apply(Function::Cos),
        "tan" => x.apply(Function::Sin) / x.apply(Function::Cos),
        "asin" => (x.clone() / (root(one.clone() - x.square()) + one)).apply(Function::Atan) * two,
        "acos" => T::from_real(Real::pi(prec)) / two - apply("asin", x, prec),
        "atan" => x.apply(Function::Atan),
        "sinh" => (x.apply(Function::Expm1) - (-x.clone()).apply(Function::Expm1)) / two,
        "cosh" => (x.exp() + (-x.clone()).exp()) / two,
        "tanh" => odd(&|y| {
            let t = (-y * &two).apply(Function::Expm1);
            -t.clone() / (t + &two)
        }),
        "asinh" => {
            odd(&|y| (y.square() / (root(y.square() + &one) + &one) + y).apply(Function::Log1p))
        }
        "acosh" => (root(x.clone() - &one) * root(x.clone() + &one) + x).log(),
        "atanh" => (x.apply(Function::Log1p) - (-x.clone()).apply(Function::Log1p)) / two,
        "erf" => x.apply(Function::Erf),
        "lgamma" => x.apply(Function::LogGamma),
        "digamma" => x.apply(Function::Digamma),
        // The least or the greatest of one argument.
        _ => x.clone(),
    }
}
