//! Sums, products and quotients.

use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

use num_traits::{One, Zero};

use super::{Domain, MOST_DEGREE, TaylorModel};
use crate::number::{Arithmetic, Enclosure, Magnitude, Quick, add_all, taylor};

/// The sizes of the terms of each degree, in all.
fn sizes(coefficients: &[Quick], domain: Domain) -> [Magnitude; MOST_DEGREE + 1] {
    let mut sizes = [Magnitude::ZERO; MOST_DEGREE + 1];
    let terms = coefficients.iter().zip(&domain.monomials.degrees).skip(1);
    for (coefficient, &degree) in terms.filter(|(coefficient, _)| !coefficient.is_zero()) {
        let size = &mut sizes[degree];
        *size = *size + coefficient.largest();
    }
    sizes
}

/// No monomial exceeds 1, so the terms past the degree are within the sum of their sizes.
fn product(a: &[Quick], b: &[Quick], domain: Domain) -> TaylorModel {
    let (degree, products) = (domain.monomials.degree, &domain.monomials.products);
    let mut coefficients = vec![Quick::zero(); products.len()];
    for (x, row) in a.iter().zip(products).filter(|(x, _)| !x.is_zero()) {
        for &(other, at) in row.iter().take_while(|(other, _)| *other < b.len()) {
            coefficients[at].add_product(x, &b[other]);
        }
    }
    let (a, b) = (sizes(a, domain), sizes(b, domain));
    let (mut beyond, mut dropped) = (Magnitude::ZERO, Magnitude::ZERO);
    for own in 1..=degree {
        beyond = beyond + b[degree + 1 - own];
        dropped = dropped + a[own] * beyond;
    }
    coefficients[0] += Quick::within(dropped, domain.prec);
    // Exact fractions would grow with every product.
    for x in coefficients.iter_mut().filter(|x| matches!(x, Quick::Real(_))) {
        *x = std::mem::replace(x, Quick::zero()).rounded();
    }
    TaylorModel::new(coefficients, domain)
}

impl TaylorModel {
    pub(super) fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Varying(a, own), Self::Varying(b, domain)) => {
                product(a, b, if a.len() > b.len() { *own } else { *domain })
            }
            (Self::Constant(a), Self::Constant(b)) => Self::Constant(a.clone() * b),
            (Self::Constant(factor), x) | (x, Self::Constant(factor)) if factor.is_bounded() => {
                let factor = factor.clone().rounded_as(&x.coefficients()[0]);
                x.clone().map(|x| x * &factor)
            }
            _ => Self::Constant(self.range() * other.range()),
        }
    }

    pub(super) fn reciprocal(&self) -> Self {
        self.compose(|x| Quick::one() / x, |a| Some(taylor::reciprocal(a)))
    }
}

impl AddAssign<&Self> for TaylorModel {
    fn add_assign(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Constant(a), Self::Constant(b)) => *a += b,
            (Self::Varying(own, domain), _)
                if other.is_bounded() && own.len() >= other.coefficients().len() =>
            {
                add_all(own, other.coefficients());
                *self = Self::new(std::mem::take(own), *domain);
            }
            (own, _) if own.is_bounded() && other.is_bounded() => *self = other.clone() + &*own,
            (own, _) => *self = Self::Constant(own.range() + other.range()),
        }
    }
}

impl SubAssign<&Self> for TaylorModel {
    fn sub_assign(&mut self, other: &Self) {
        *self += -other.clone();
    }
}

impl MulAssign<&Self> for TaylorModel {
    fn mul_assign(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Constant(a), Self::Constant(b)) => *a *= b,
            _ => *self = self.times(other),
        }
    }
}

impl DivAssign<&Self> for TaylorModel {
    fn div_assign(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Constant(a), Self::Constant(b)) => *a /= b,
            _ => *self *= other.reciprocal(),
        }
    }
}

impl Neg for TaylorModel {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

impl Zero for TaylorModel {
    fn zero() -> Self {
        Self::Constant(Quick::zero())
    }

    fn is_zero(&self) -> bool {
        self.as_constant().is_some_and(Quick::is_zero)
    }
}

impl One for TaylorModel {
    fn one() -> Self {
        Self::Constant(Quick::one())
    }
}

operators!([] TaylorModel);
