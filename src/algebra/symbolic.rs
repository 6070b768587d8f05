//! A number that is known by its formula: a rational function of atoms.

use std::cmp::Ordering;
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};
use std::sync::Arc;

use num_traits::{One, Zero};
use rug::{Integer, Rational};

use super::{Atom, Graph, Side, text};
use crate::limits::MOMENT_FACTORS;
use crate::number::{
    Arithmetic, Enclosure, Function, Order, Polynomial, Product, Real, operators, small_power,
};

type Fraction = crate::number::Fraction<Atom>;

/// Enough to tell the sign of a model's own numbers.
const PRECISION: u32 = 256;
/// Square roots of whole numbers are split at the primes below this.
const SMALL_PRIMES: u32 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Symbolic {
    /// `None` if it would be too long, or there is none.
    fraction: Option<Arc<Fraction>>,
    /// Its value, if it is a constant; or else that at one point, near which its sign is then taken.
    value: Option<Real>,
}

impl Symbolic {
    fn new(fraction: Option<Fraction>, value: Option<Real>) -> Self {
        let constant = fraction.as_ref().and_then(Fraction::as_constant);
        let value = constant.map(|constant| Real::exact(constant, PRECISION)).or(value);
        Self { fraction: fraction.map(Arc::new), value }
    }

    pub fn named(name: &str, value: Option<Real>) -> Self {
        Self::new(Some(Fraction::atom(Atom::named(name))), value)
    }

    pub fn of_moments(polynomial: &Polynomial<Graph>) -> Self {
        let mut own = Polynomial::default();
        for (graphs, coefficient) in polynomial.terms() {
            own.add_term(coefficient.clone(), graphs.map(|graph| Atom::Moment(graph.clone())));
        }
        Self::new(Some(own.into()), None)
    }

    /// The same number under a name.
    #[must_use]
    pub fn renamed(&self, name: &str) -> Self {
        Self::named(name, self.value.clone())
    }

    /// The same formula, with no sign that holds only near one point.
    #[must_use]
    pub fn everywhere(&self) -> Self {
        Self { value: self.value.clone().filter(|_| self.is_constant()), ..self.clone() }
    }

    pub fn is_constant(&self) -> bool {
        self.fraction.as_ref().is_none_or(|x| x.atoms().all(Atom::is_constant))
    }

    pub fn formula(&self) -> Option<String> {
        self.fraction.as_deref().map(text::of)
    }

    pub fn as_rational(&self) -> Option<Rational> {
        self.fraction.as_ref()?.as_constant()
    }

    pub fn as_polynomial(&self) -> Option<&Polynomial<Atom>> {
        self.fraction.as_deref().filter(|x| x.is_polynomial()).map(Fraction::numerator)
    }

    /// Whether it still depends on a hypothesis or a sample.
    pub fn has_root(&self) -> bool {
        let has_root = |atom: &Atom| Side::BOTH.iter().any(|side| atom.rooted(*side).is_some());
        self.fraction.as_ref().is_some_and(|x| x.atoms().any(has_root))
    }

    /// Whether it is zero on all models only if its formula is. Other functions may obey identities that it does not see.
    pub fn is_transparent(&self) -> bool {
        let is_free = |atom: &Atom| matches!(atom, Atom::Gamma | Atom::Name(_) | Atom::Moment(_));
        self.fraction.as_ref().is_some_and(|x| x.numerator().len() == 1 || x.atoms().all(is_free))
    }

    /// Its sign wherever it is not zero, if every term plainly has the same.
    pub fn weak_sign(&self) -> Option<Ordering> {
        let of = |polynomial: &Polynomial<Atom>| {
            let mut signs = polynomial.terms().map(|(product, coefficient)| {
                let is_plain =
                    |(atom, power): &(Atom, i32)| power % 2 == 0 || atom.is_nonnegative();
                product.factors().iter().all(is_plain).then(|| coefficient.cmp0())
            });
            let first = signs.next()??;
            signs.all(|sign| sign == Some(first)).then_some(first)
        };
        let fraction = self.fraction.as_ref()?;
        let is_positive = |(x, power): (_, u32)| power % 2 == 0 || of(x) == Some(Ordering::Greater);
        of(fraction.numerator()).filter(|_| fraction.denominators().all(is_positive))
    }

    /// Numbers whose product is zero just where this one is. None is a fraction.
    pub fn vanishing_factors(&self) -> Vec<Self> {
        let Some(fraction) = &self.fraction else { return vec![self.clone()] };
        let Some((leading, shared)) = fraction.numerator().content() else { return Vec::new() };
        let rest = Polynomial::term(leading.recip(), Product::ONE.over(&shared));
        let atoms = shared.factors().iter().filter(|(_, power)| *power > 0);
        let radicand = |own: &Atom| {
            if let Atom::Root(x) = own { (**x).clone() } else { Fraction::atom(own.clone()) }
        };
        let factors =
            atoms.map(|(own, _)| radicand(own)).chain([fraction.numerator().times(&rest).into()]);
        factors.filter(|x| x.as_constant().is_none()).map(|x| Self::new(Some(x), None)).collect()
    }

    /// The mean over the hypothesis or over the sample, if it is a polynomial in what depends on that.
    #[must_use]
    pub fn mean(&self, side: Side) -> Self {
        let of = |fraction: &Fraction| {
            let mut below = fraction.denominators().flat_map(|(factor, _)| factor.atoms());
            below.all(|atom| atom.rooted(side).is_none()).then_some(())?;
            let mut total = Polynomial::default();
            for (product, coefficient) in fraction.numerator().terms() {
                let (mut glued, mut others) = (Vec::new(), Product::ONE);
                for (atom, power) in product.factors() {
                    match atom.rooted(side) {
                        Some(graph) => {
                            glued.extend(std::iter::repeat_n(graph, (*power).try_into().ok()?))
                        }
                        None => others = others.times(&Product::of(atom.clone(), *power)),
                    }
                }
                (glued.iter().map(|x| x.edges().len()).sum::<usize>() <= MOMENT_FACTORS)
                    .then_some(())?;
                if let Some(parts) = Graph::mean(&glued, side) {
                    total.add_term(
                        coefficient.clone(),
                        others.times(&parts.map(|x| Atom::Moment(x.clone()))),
                    );
                }
            }
            Some(fraction.with_numerator(total))
        };
        Self::new(self.fraction.as_deref().and_then(of), None)
    }

    fn combined(
        &self,
        other: &Self,
        on_fractions: impl Fn(&Fraction, &Fraction) -> Option<Fraction>,
        on_values: impl Fn(Real, &Real) -> Real,
    ) -> Self {
        let fractions = self.fraction.as_deref().zip(other.fraction.as_deref());
        let value = self.value.clone().zip(other.value.as_ref()).map(|(a, b)| on_values(a, b));
        Self::new(fractions.and_then(|(a, b)| on_fractions(a, b)), value)
    }

    /// A function of `arguments` that has this `value`: that itself if they are fractions and it is exact.
    fn call(
        arguments: &[&Self],
        value: Option<Real>,
        is_nonnegative: bool,
        formula: impl FnOnce(&[String]) -> String,
    ) -> Self {
        let are_rational = arguments.iter().all(|x| x.as_rational().is_some());
        match value {
            Some(value) if are_rational && !matches!(value, Real::Ball(_)) => {
                Self::from_real(value)
            }
            value => {
                let text = |x: &&Self| x.formula().filter(|_| !x.has_root());
                let texts: Option<Vec<String>> = arguments.iter().map(text).collect();
                let call = |texts: Vec<String>| Atom::Call {
                    formula: formula(&texts).into(),
                    is_nonnegative,
                    is_constant: arguments.iter().all(|x| x.is_constant()),
                };
                Self::new(texts.map(call).map(Fraction::atom), value)
            }
        }
    }

    /// Each factor that is plainly not negative has a root of its own, so that equal roots look the same.
    fn root(&self) -> Option<Fraction> {
        let fraction = self.fraction.as_deref().filter(|_| !self.has_root())?;
        let root = |x: Fraction| Fraction::atom(Atom::Root(Arc::new(x)));
        let Some((leading, shared)) = fraction.numerator().content() else {
            return Some(fraction.clone());
        };
        let (mut outside, mut inside) = (Fraction::constant(1), Product::ONE);
        for (own, power) in shared.factors().iter().filter(|(own, _)| own.is_nonnegative()) {
            let factor = Product::of(Atom::Root(Arc::new(Fraction::atom(own.clone()))), *power);
            outside = times(&outside, &Polynomial::term(1.into(), factor).into())?;
            inside = inside.times(&Product::of(own.clone(), *power));
        }
        let size = leading.abs();
        for factor in small_factors(size.numer().clone() * size.denom()) {
            let own = match factor.clone().sqrt_rem(Integer::new()) {
                (whole, rest) if rest == 0 => Fraction::constant(whole),
                _ => root(Fraction::constant(factor)),
            };
            outside = times(&outside, &own)?;
        }
        outside = outside.times(&Fraction::constant((1, size.denom())))?;
        let rest =
            fraction.times(&Polynomial::term(size.recip(), Product::ONE.over(&inside)).into())?;
        if rest == Fraction::constant(1) { Some(outside) } else { times(&outside, &root(rest)) }
    }
}

/// Small primes, and what they leave.
fn small_factors(mut number: Integer) -> Vec<Integer> {
    let mut factors = Vec::new();
    for divisor in 2..SMALL_PRIMES {
        while number.is_divisible_u(divisor) {
            number /= divisor;
            factors.push(divisor.into());
        }
    }
    factors.push(number);
    factors
}

/// The product, with the square of each root multiplied out.
fn times(a: &Fraction, b: &Fraction) -> Option<Fraction> {
    let product = a.times(b)?;
    let squared = |(atom, power): &(Atom, i32)| match atom {
        Atom::Root(square) if *power != 1 => Some((atom.clone(), square.clone(), power.signum())),
        Atom::Root(_) | Atom::Gamma | Atom::Name(_) | Atom::Moment(_) | Atom::Call { .. } => None,
    };
    let found =
        product.numerator().terms().flat_map(|(product, _)| product.factors()).find_map(squared);
    let Some((root, square, sign)) = found else { return Some(product) };
    let (mut plain, mut reduced) = (Polynomial::default(), Polynomial::default());
    for (own, coefficient) in product.numerator().terms() {
        match own.power_of(&root) {
            power if power != 1 && power.signum() == sign => {
                reduced
                    .add_term(coefficient.clone(), own.over(&Product::of(root.clone(), 2 * sign)));
            }
            _ => plain.add_term(coefficient.clone(), own.clone()),
        }
    }
    let factor = if sign > 0 { (*square).clone() } else { square.reciprocal()? };
    let total =
        product.with_numerator(plain).plus(&product.with_numerator(reduced).times(&factor)?)?;
    times(&total, &Fraction::constant(1))
}

impl AddAssign<&Self> for Symbolic {
    fn add_assign(&mut self, other: &Self) {
        if self.is_zero() {
            self.clone_from(other);
        } else if !other.is_zero() {
            *self = self.combined(other, Fraction::plus, |a, b| a + b);
        }
    }
}

impl SubAssign<&Self> for Symbolic {
    fn sub_assign(&mut self, other: &Self) {
        *self += -other.clone();
    }
}

impl MulAssign<&Self> for Symbolic {
    fn mul_assign(&mut self, other: &Self) {
        *self = self.combined(other, times, |a, b| a * b);
    }
}

impl DivAssign<&Self> for Symbolic {
    fn div_assign(&mut self, other: &Self) {
        *self = match other.is_zero() {
            true => Self::from_real(Real::Undefined),
            false => self.combined(other, |a, b| times(a, &b.reciprocal()?), |a, b| a / b),
        };
    }
}

impl Neg for Symbolic {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(self.fraction.map(|x| x.negated()), self.value.map(Neg::neg))
    }
}

operators!([] Symbolic);

impl Zero for Symbolic {
    fn zero() -> Self {
        Self::whole(0)
    }

    fn is_zero(&self) -> bool {
        self.fraction.as_ref().is_some_and(|x| x.numerator().is_empty())
    }
}

impl One for Symbolic {
    fn one() -> Self {
        Self::whole(1)
    }
}

impl Arithmetic for Symbolic {
    fn from_real(x: Real) -> Self {
        let constant = |formula: &str| {
            Some(Fraction::atom(Atom::Call {
                formula: formula.into(),
                is_nonnegative: false,
                is_constant: true,
            }))
        };
        Self::new(Fraction::of_exact(&x, constant), Some(x))
    }

    fn apply(&self, function: Function) -> Self {
        let value = self.value.as_ref().map(|x| x.apply(function));
        match (function, self.weak_sign()) {
            _ if value.as_ref().is_some_and(|x| !x.is_bounded()) => Self::new(None, value),
            (Function::Abs, Some(sign)) => {
                if sign.is_lt() {
                    -self.clone()
                } else {
                    self.clone()
                }
            }
            (Function::Sqrt, _) => Self::new(self.root(), value),

            (Function::Expm1, _) => self.exp() - Self::one(),
            (Function::Log1p, _) => (self.clone() + Self::one()).log(),
            (_, _) => {
                let is_nonnegative = matches!(function, Function::Exp | Function::Abs);
                Self::call(&[self], value, is_nonnegative, |texts| {
                    format!("{function}({})", texts[0])
                })
            }
        }
    }

    fn log1p_deficit(&self) -> Self {
        self.clone() - self.apply(Function::Log1p)
    }

    fn pow(&self, exponent: &Self) -> Self {
        let of = |base: &Self, power: Rational| small_power(base, &Real::exact(power, 0));
        let halves = |power: Rational| match power.denom().to_u8()? {
            1 => of(self, power),
            2 => of(&self.apply(Function::Sqrt), power * 2),
            _ => None,
        };
        exponent.as_rational().and_then(halves).unwrap_or_else(|| {
            let value = self.value.as_ref().zip(exponent.value.as_ref()).map(|(x, y)| x.pow(y));
            Self::call(&[self, exponent], value, false, |x| format!("(({})^({}))", x[0], x[1]))
        })
    }
}

impl Order for Symbolic {
    fn sign(&self) -> Option<Ordering> {
        self.value.as_ref()?.sign().filter(|sign| sign.is_ne() || self.is_zero())
    }

    fn larger(&self, other: &Self) -> Self {
        let (own, others) = (self.everywhere(), other.everywhere());
        match own.compare(&others).or_else(|| (own - others).weak_sign()) {
            Some(Ordering::Less) => other.clone(),
            Some(_) => self.clone(),
            None => ((self.clone() - other).abs() + self + other) / Self::whole(2),
        }
    }

    fn is_infinite(&self) -> bool {
        self.fraction.is_none() && self.value.as_ref().is_some_and(Real::is_infinite)
    }

    fn is_undefined(&self) -> bool {
        self.fraction.is_none() && self.value.as_ref().is_some_and(Real::is_undefined)
    }

    fn approximate(&self) -> f64 {
        self.value.as_ref().map_or(1.0, Real::approximate)
    }
}

impl Enclosure for Symbolic {
    fn between_zero_and(self) -> Self {
        if self.is_zero() { self } else { Self::new(None, None) }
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
