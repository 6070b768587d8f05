//! Rational functions of atoms. An operation gives `None` if it would take too long.

use std::collections::BTreeMap;
use std::fmt;

use rug::Rational;

use super::{Polynomial, Product, Real};

/// What a rational function can be of.
pub trait Indeterminate: Ord + Clone + fmt::Display {
    /// The products of terms in one multiplication.
    const MOST_PRODUCTS: usize;
}

/// Far from any overflow.
const HIGHEST_POWER: i32 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction<A: Ord> {
    numerator: Polynomial<A>,
    /// Polynomials of several terms whose content is 1, with their powers.
    denominators: BTreeMap<Polynomial<A>, u32>,
}

fn product<A: Indeterminate>(a: &Polynomial<A>, b: &Polynomial<A>) -> Option<Polynomial<A>> {
    let is_low = |x: &Polynomial<A>| {
        x.terms().flat_map(|(product, _)| product.factors()).all(|(_, k)| k.abs() < HIGHEST_POWER)
    };
    (a.len() * b.len() <= A::MOST_PRODUCTS && is_low(a) && is_low(b)).then(|| a.times(b))
}

impl<A: Ord> From<Polynomial<A>> for Fraction<A> {
    fn from(numerator: Polynomial<A>) -> Self {
        Self { numerator, denominators: BTreeMap::new() }
    }
}

impl<A: Indeterminate> Fraction<A> {
    pub fn constant(value: impl Into<Rational>) -> Self {
        Polynomial::constant(value).into()
    }

    pub fn atom(atom: A) -> Self {
        Polynomial::term(1.into(), Product::of(atom, 1)).into()
    }

    /// An exact number, in which `atom` stands for each logarithm and for pi, given its formula.
    pub fn of_exact(x: &Real, atom: impl Fn(&str) -> Option<Self>) -> Option<Self> {
        let Real::Exact(exact, _) = x else { return None };
        let (rational, mut atoms) = exact.parts();
        atoms.try_fold(Self::constant(rational), |total, (formula, weight)| {
            total.plus(&atom(&formula)?.times(&Self::constant(weight))?)
        })
    }

    pub fn numerator(&self) -> &Polynomial<A> {
        &self.numerator
    }

    pub fn denominators(&self) -> impl Iterator<Item = (&Polynomial<A>, u32)> {
        self.denominators.iter().map(|(factor, power)| (factor, *power))
    }

    pub fn with_numerator(&self, numerator: Polynomial<A>) -> Self {
        Self { numerator, denominators: self.denominators.clone() }.reduced(|_| true)
    }

    /// In which an atom may have a negative power.
    pub fn is_polynomial(&self) -> bool {
        self.denominators.is_empty()
    }

    pub fn atoms(&self) -> impl Iterator<Item = &A> {
        self.denominators.keys().chain([&self.numerator]).flat_map(Polynomial::atoms)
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
    fn reduced(mut self, is_suspect: impl Fn(&Polynomial<A>) -> bool) -> Self {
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

    fn power_of(&self, factor: &Polynomial<A>) -> u32 {
        self.denominators.get(factor).copied().unwrap_or(0)
    }

    /// The numerator over `denominators`, which its own divide.
    fn numerator_over(&self, denominators: &BTreeMap<Polynomial<A>, u32>) -> Option<Polynomial<A>> {
        let mut missing = denominators.iter().flat_map(|(factor, power)| {
            std::iter::repeat_n(factor, (power - self.power_of(factor)) as usize)
        });
        missing.try_fold(self.numerator.clone(), |numerator, factor| product(&numerator, factor))
    }

    fn denominators_with(
        &self,
        other: &Self,
        power: impl Fn(u32, u32) -> u32,
    ) -> BTreeMap<Polynomial<A>, u32> {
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
        let is_suspect = |x: &Polynomial<A>| {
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

impl<A: Indeterminate> fmt::Display for Fraction<A> {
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
