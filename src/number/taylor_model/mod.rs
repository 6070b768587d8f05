//! A function of a few real variables, each in an interval: a polynomial whose coefficients are balls.
//!
//! The variables are scaled to [-1, 1]. At each point, some choice of coefficients from the balls
//! gives the function's value. So a remainder is simply part of the constant term's radius.

mod arithmetic;
mod functions;
mod monomials;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use num_traits::Zero;
use rug::Rational;

use super::{Arithmetic, Enclosure, Magnitude, Order, Quick, Real};
pub use monomials::MOST_VARIABLES;
use monomials::{MOST_DEGREE, Monomials};

#[derive(Clone, Debug, PartialEq)]
pub enum TaylorModel {
    Constant(Quick),
    /// One bounded coefficient for each of the domain's monomials.
    Varying(Vec<Quick>, Domain),
}

/// The models that meet in one computation have the same degree, and agree on the variables that they share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domain {
    monomials: &'static Monomials,
    prec: u32,
    /// For each variable, whether its lower and its upper end are left out.
    open: [[bool; 2]; MOST_VARIABLES],
}

impl Domain {
    /// `open` has an entry for each variable.
    pub fn new(open: &[[bool; 2]], degree: usize, prec: u32) -> Self {
        let monomials = Monomials::of(open.len(), degree.min(MOST_DEGREE));
        let open = std::array::from_fn(|at| open.get(at).copied().unwrap_or_default());
        Self { monomials, prec, open }
    }

    /// The variable with this number, as it runs from `lower` to `upper`.
    pub fn variable(self, number: usize, lower: &Rational, upper: &Rational) -> TaylorModel {
        let half = |x: Rational| Quick::from_real(Real::exact(x / 2u32, self.prec));
        let mut coefficients = vec![Quick::zero(); self.monomials.exponents.len()];
        coefficients[0] = half(upper.clone() + lower);
        coefficients[self.monomials.linear(number)] = half(upper.clone() - lower);
        TaylorModel::Varying(coefficients, self)
    }

    /// How many products of coefficients a product of two models takes.
    pub fn products(self) -> usize {
        self.monomials.products.iter().map(Vec::len).sum()
    }
}

/// How a model changes with one variable.
#[derive(Clone, Copy, Debug)]
pub struct Variation {
    /// The sizes of the terms that have the variable, in all.
    pub size: Magnitude,
    /// Whether it rises or falls, if the linear term outweighs the others.
    pub direction: Option<Ordering>,
}

impl TaylorModel {
    fn new(mut coefficients: Vec<Quick>, domain: Domain) -> Self {
        if !coefficients.iter().all(Quick::is_bounded) {
            Self::Constant(Quick::within(Magnitude::INFINITY, domain.prec))
        } else if coefficients[1..].iter().all(Quick::is_zero) {
            Self::Constant(coefficients.swap_remove(0))
        } else {
            Self::Varying(coefficients, domain)
        }
    }

    pub fn coefficients(&self) -> &[Quick] {
        match self {
            Self::Constant(value) => std::slice::from_ref(value),
            Self::Varying(coefficients, _) => coefficients,
        }
    }

    pub fn as_constant(&self) -> Option<&Quick> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub fn is_bounded(&self) -> bool {
        self.coefficients()[0].is_bounded()
    }

    fn map(self, function: impl Fn(Quick) -> Quick) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(function(value)),
            Self::Varying(coefficients, domain) => {
                Self::new(coefficients.into_iter().map(function).collect(), domain)
            }
        }
    }

    /// Encloses every value. A monomial lies in [0, 1] if it is a square, and otherwise in [-1, 1].
    pub fn range(&self) -> Quick {
        let Self::Varying(coefficients, domain) = self else {
            return self.coefficients()[0].clone();
        };
        let (mut centre, mut radius) = (coefficients[0].clone(), Magnitude::ZERO);
        let terms = coefficients.iter().zip(&domain.monomials.exponents).skip(1);
        for (coefficient, exponents) in terms.filter(|(coefficient, _)| !coefficient.is_zero()) {
            if exponents.iter().all(|k| k % 2 == 0) {
                let half = coefficient.clone() / Quick::whole(2);
                radius = radius + half.largest();
                centre += half;
            } else {
                radius = radius + coefficient.largest();
            }
        }
        centre + Quick::within(radius, domain.prec)
    }

    pub fn variation(&self, variable: usize) -> Variation {
        let Self::Varying(coefficients, Domain { monomials, .. }) = self else {
            return Variation { size: Magnitude::ZERO, direction: None };
        };
        let terms = coefficients.iter().zip(&monomials.exponents).filter(|(_, k)| k[variable] > 0);
        let size =
            terms.fold(Magnitude::ZERO, |size, (coefficient, _)| size + coefficient.largest());
        let slope = coefficients.get(monomials.linear(variable));
        let is_steep = |slope: &&Quick| slope.largest() * Magnitude::power_of_two(1) > size;
        Variation { size, direction: slope.filter(is_steep).and_then(Quick::sign) }
    }

    /// Whether it is exactly linear and above zero, but perhaps on a face that the domain leaves out.
    fn is_linear_and_positive(&self) -> bool {
        let Self::Varying(coefficients, Domain { monomials, open, .. }) = self else {
            return false;
        };
        let (mut least, mut is_left_out) = (coefficients[0].clone(), false);
        for (at, slope) in coefficients.iter().enumerate().skip(1).filter(|(_, x)| !x.is_zero()) {
            if monomials.degrees[at] > 1 || slope.as_exact().is_none() {
                return false;
            }
            let variable = monomials.exponents[at].iter().take_while(|k| **k == 0).count();
            is_left_out |= open[variable][usize::from(slope.is_negative())];
            least -= slope.abs();
        }
        least.is_positive() || least.is_zero() && is_left_out
    }
}

impl Order for TaylorModel {
    fn sign(&self) -> Option<Ordering> {
        (self.range().sign())
            .or_else(|| self.is_linear_and_positive().then_some(Ordering::Greater))
            .or_else(|| (-self.clone()).is_linear_and_positive().then_some(Ordering::Less))
    }

    fn larger(&self, other: &Self) -> Self {
        match self.compare(other) {
            Some(Ordering::Less) => other.clone(),
            Some(_) => self.clone(),
            None => Self::Constant(self.range().larger(&other.range())),
        }
    }

    fn is_infinite(&self) -> bool {
        self.coefficients()[0].is_infinite()
    }

    fn is_undefined(&self) -> bool {
        self.coefficients()[0].is_undefined()
    }

    fn approximate(&self) -> f64 {
        self.coefficients()[0].approximate()
    }
}

impl Enclosure for TaylorModel {
    fn between_zero_and(self) -> Self {
        Self::Constant(self.range().between_zero_and())
    }

    fn is_rough(&self) -> bool {
        self.sign().is_none()
    }

    fn binary_places(&self) -> f64 {
        0.0
    }

    fn rounded(self) -> Self {
        self.map(Quick::rounded)
    }

    fn rounded_as(self, other: &Self) -> Self {
        self.map(|x| x.rounded_as(&other.coefficients()[0]))
    }
}
