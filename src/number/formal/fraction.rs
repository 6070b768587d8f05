//! Rational functions of atoms. An atom is known by its formula, and nothing else is assumed of it.
//!
//! An operation gives `None` if it would take too long.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use rug::Rational;

use super::polynomial::{self, Product};

type Polynomial = polynomial::Polynomial<Arc<str>>;

/// The products of terms in one multiplication.
const MOST_PRODUCTS: usize = 40_000;
/// The characters in an atom's formula.
const LONGEST_ATOM: usize = 4_000;
/// Far from any overflow.
const HIGHEST_POWER: i32 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Fraction {
    numerator: Polynomial,
    /// Polynomials of several terms whose content is 1, with their powers.
    denominators: BTreeMap<Polynomial, u32>,
}

fn product(a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    let is_low = |x: &Polynomial| {
        x.terms().flat_map(|(product, _)| product.factors()).all(|(_, k)| k.abs() < HIGHEST_POWER)
    };
    (a.len() * b.len() <= MOST_PRODUCTS && is_low(a) && is_low(b)).then(|| a.times(b))
}

impl From<Polynomial> for Fraction {
    fn from(numerator: Polynomial) -> Self {
        Self { numerator, denominators: BTreeMap::new() }
    }
}

impl Fraction {
    pub fn constant(value: impl Into<Rational>) -> Self {
        Polynomial::constant(value).into()
    }

    pub fn atom(formula: &str) -> Option<Self> {
        let atom = || Polynomial::term(1.into(), Product::of(formula.into(), 1)).into();
        (formula.len() <= LONGEST_ATOM).then(atom)
    }

    pub fn as_constant(&self) -> Option<Rational> {
        self.numerator.as_constant().filter(|_| self.denominators.is_empty())
    }

    /// Whether its first term has a minus sign. Just one of x and -x has.
    pub fn has_minus_sign(&self) -> bool {
        self.numerator.terms().next().is_some_and(|(_, coefficient)| coefficient.is_negative())
    }

    pub fn negated(&self) -> Self {
        Self { numerator: self.numerator.times(&Polynomial::constant(-1)), ..self.clone() }
    }

    /// The same, without those of the `suspects` that cancel.
    fn reduced(mut self, is_suspect: impl Fn(&Polynomial) -> bool) -> Self {
        self.denominators.retain(|factor, power| {
            while *power > 0
                && is_suspect(factor)
                && let Some(quotient) = self.numerator.divided(factor)
            {
                (self.numerator, *power) = (quotient, *power - 1);
            }
            *power > 0 && !self.numerator.is_empty()
        });
        self
    }

    fn power_of(&self, factor: &Polynomial) -> u32 {
        self.denominators.get(factor).copied().unwrap_or(0)
    }

    /// The numerator over `denominators`, which its own divide.
    fn numerator_over(&self, denominators: &BTreeMap<Polynomial, u32>) -> Option<Polynomial> {
        let mut missing = denominators.iter().flat_map(|(factor, power)| {
            std::iter::repeat_n(factor, (power - self.power_of(factor)) as usize)
        });
        missing.try_fold(self.numerator.clone(), |numerator, factor| product(&numerator, factor))
    }

    fn denominators_with(
        &self,
        other: &Self,
        power: impl Fn(u32, u32) -> u32,
    ) -> BTreeMap<Polynomial, u32> {
        let factors = self.denominators.keys().chain(other.denominators.keys());
        factors.map(|x| (x.clone(), power(self.power_of(x), other.power_of(x)))).collect()
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        let denominators = self.denominators_with(other, u32::max);
        let numerator =
            self.numerator_over(&denominators)?.plus(&other.numerator_over(&denominators)?);
        Some(Self { numerator, denominators }.reduced(|x| self.power_of(x) == other.power_of(x)))
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let numerator = product(&self.numerator, &other.numerator)?;
        let denominators = self.denominators_with(other, u32::saturating_add);
        let is_suspect = |x: &Polynomial| {
            [self, other].iter().any(|own| own.power_of(x) == 0 && own.numerator.len() > 1)
        };
        denominators.values().all(|power| *power < HIGHEST_POWER as u32).then_some(())?;
        Some(Self { numerator, denominators }.reduced(is_suspect))
    }

    pub fn reciprocal(&self) -> Option<Self> {
        let (coefficient, atoms) = self.numerator.content()?;
        let inverse = Polynomial::term(coefficient.recip(), Product::ONE.over(&atoms));
        let factor = Some(self.numerator.times(&inverse)).filter(|factor| factor.len() > 1);
        let numerator = Self::from(inverse).numerator_over(&self.denominators)?;
        Some(Self { numerator, denominators: factor.into_iter().map(|x| (x, 1)).collect() })
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.denominators.is_empty() {
            return self.numerator.fmt(out);
        }
        write!(out, "({})", self.numerator)?;
        self.denominators.iter().try_for_each(|(factor, power)| match power {
            1 => write!(out, "/({factor})"),
            _ => write!(out, "/({factor})^{power}"),
        })
    }
}
