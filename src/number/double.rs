//! Doubles carry no radius. Whoever takes digits from them bounds their rounding.

use std::cmp::Ordering;

use super::{Arithmetic, Ball, Enclosure, Function, Order, Real};

impl Arithmetic for f64 {
    fn from_real(x: Real) -> Self {
        x.approximate()
    }

    fn whole(k: usize) -> Self {
        k as f64
    }

    fn apply(&self, function: Function) -> Self {
        let x = *self;
        match function {
            Function::Exp => f64::exp(x),
            Function::Expm1 => x.exp_m1(),
            Function::Log => x.ln(),
            Function::Log1p => x.ln_1p(),
            Function::Sqrt => x.sqrt(),
            Function::Sin => x.sin(),
            Function::Cos => x.cos(),
            Function::Atan => x.atan(),
            Function::Abs => f64::abs(x),
            Function::Floor => x.floor(),
            Function::Erf | Function::LogGamma | Function::Digamma => {
                Real::Ball(Ball::new(x, 53)).apply(function).approximate()
            }
        }
    }

    fn log1p_deficit(&self) -> Self {
        self - self.ln_1p()
    }

    fn pow(&self, exponent: &Self) -> Self {
        self.powf(*exponent)
    }

    fn dot(a: &[Self], b: &[Self]) -> Self {
        let [a, b] = [a, b].map(|list| nalgebra::DVectorView::from_slice(list, list.len()));
        a.dot(&b)
    }
}

impl Order for f64 {
    fn sign(&self) -> Option<Ordering> {
        self.partial_cmp(&0.0)
    }

    fn larger(&self, other: &Self) -> Self {
        self.max(*other)
    }

    fn is_infinite(&self) -> bool {
        f64::is_infinite(*self)
    }

    fn is_undefined(&self) -> bool {
        self.is_nan()
    }

    fn approximate(&self) -> f64 {
        *self
    }
}

impl Enclosure for f64 {
    fn between_zero_and(self) -> Self {
        self / 2.0
    }

    fn is_rough(&self) -> bool {
        false
    }

    fn binary_places(&self) -> f64 {
        0.0
    }

    fn rounded(self) -> Self {
        self
    }

    fn rounded_as(self, _: &Self) -> Self {
        self
    }
}
