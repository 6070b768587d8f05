//! An enclosure that may also know its own formula, so that equal numbers cancel exactly.
//!
//! No ball can show that two irrational numbers are equal, yet the two sides of a sharp bound begin
//! with the same term. If a formula reduces to a fraction as a rational function of its atoms, that
//! is its value, provided that the enclosure shows every step to be defined.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};
use std::sync::Arc;

use num_traits::{One, Zero};

use super::{Arithmetic, Enclosure, Function, Indeterminate, Order, Real, TaylorModel, taylor};

/// An atom is known by its formula, and nothing else is assumed of it.
type Fraction = super::Fraction<Arc<str>>;

/// The characters in an atom's formula.
const LONGEST_ATOM: usize = 4_000;

impl Indeterminate for Arc<str> {
    const MOST_PRODUCTS: usize = 40_000;
}

fn atom(formula: &str) -> Option<Fraction> {
    (formula.len() <= LONGEST_ATOM).then(|| Fraction::atom(formula.into()))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Formal {
    value: TaylorModel,
    form: Form,
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Unknown,
    /// The value is exact, and is its own formula.
    Exact,
    Equal(Arc<Fraction>),
    /// One of the two square roots of this.
    Root(Arc<Fraction>),
}

impl From<TaylorModel> for Formal {
    fn from(value: TaylorModel) -> Self {
        Self { value, form: Form::Unknown }
    }
}

impl Formal {
    pub fn value(&self) -> &TaylorModel {
        &self.value
    }

    /// The same without its formula, and so quick to compute with.
    #[must_use]
    pub fn informal(&self) -> Self {
        self.value.clone().into()
    }

    /// With `name` for its formula, unless it has one. Numbers with the same name must be equal.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        if self.form == Form::Unknown { Self::new(self.value, || atom(name)) } else { self }
    }

    pub fn as_exact(&self) -> Option<Cow<'_, Real>> {
        self.value.as_constant()?.as_exact()
    }

    /// `fraction` gives the formula of a value that was made from numbers with formulas.
    fn new(value: TaylorModel, fraction: impl FnOnce() -> Option<Fraction>) -> Self {
        let mut number = Self::from(value);
        if number.as_exact().is_some() {
            number.form = Form::Exact;
        } else if let Some(fraction) = number.value.is_bounded().then(fraction).flatten() {
            let prec = number.value.coefficients()[0].real().prec();
            match fraction.as_constant() {
                Some(value) => number = Self::from_real(Real::exact(value, prec)),
                None => number.form = Form::Equal(Arc::new(fraction)),
            }
        }
        number
    }

    fn root(value: TaylorModel, square: impl FnOnce() -> Option<Fraction>) -> Self {
        let number = Self::new(value, || None);
        let is_wanted = number.form == Form::Unknown && number.value.is_bounded();
        match is_wanted.then(square).flatten() {
            Some(square) => Self { form: Form::Root(Arc::new(square)), ..number },
            None => number,
        }
    }

    fn fraction(&self) -> Option<Cow<'_, Fraction>> {
        match &self.form {
            Form::Unknown | Form::Root(_) => None,
            Form::Equal(fraction) => Some(Cow::Borrowed(fraction)),
            Form::Exact => Fraction::of_exact(&*self.as_exact()?, atom).map(Cow::Owned),
        }
    }

    fn square_fraction(&self) -> Option<Fraction> {
        if let Form::Root(square) = &self.form {
            return Some(Fraction::clone(square));
        }
        self.fraction().and_then(|fraction| fraction.times(&fraction))
    }

    fn has_root(&self) -> bool {
        matches!(self.form, Form::Root(_))
    }

    /// Whether the two have the same square and opposite signs.
    fn cancels(&self, other: &Self) -> Option<bool> {
        (self.value.sign()? == other.value.sign()?.reverse()).then_some(())?;
        let difference = self.square_fraction()?.plus(&other.square_fraction()?.negated())?;
        Some(difference.as_constant()?.is_zero())
    }

    /// With this `value`, the product of itself and of `factor` applied to `other`.
    fn product(
        &self,
        other: &Self,
        value: TaylorModel,
        factor: impl Fn(&Fraction) -> Option<Fraction>,
    ) -> Self {
        match (&self.form, &other.form) {
            (Form::Unknown, _) | (_, Form::Unknown) if !value.is_zero() => value.into(),
            _ if self.has_root() || other.has_root() => Self::root(value, || {
                self.square_fraction()?.times(&factor(&other.square_fraction()?)?)
            }),
            _ => Self::new(value, || self.fraction()?.times(&factor(&*other.fraction()?)?)),
        }
    }

    fn atom_of(&self, function: Function) -> Option<Fraction> {
        let argument = self.fraction()?;
        match (function, argument.has_minus_sign()) {
            (Function::Exp, true) => (-self.clone()).atom_of(function)?.reciprocal(),
            (Function::Expm1, _) => self.atom_of(Function::Exp)?.plus(&Fraction::constant(-1)),
            (Function::Log1p, _) => (self.clone() + Self::one()).atom_of(Function::Log),
            (_, _) => atom(&format!("{function}({argument})")),
        }
    }
}

impl AddAssign<&Self> for Formal {
    fn add_assign(&mut self, other: &Self) {
        if other.is_zero() || self.is_zero() {
            let form = if other.is_zero() { &self.form } else { &other.form }.clone();
            *self = Self { value: self.value.clone() + &other.value, form };
        } else if self.form == Form::Unknown || other.form == Form::Unknown {
            self.value += &other.value;
            self.form = Form::Unknown;
        } else if (self.has_root() || other.has_root()) && self.cancels(other) == Some(true) {
            self.set_zero();
        } else {
            let value = self.value.clone() + &other.value;
            *self = Self::new(value, || self.fraction()?.plus(&*other.fraction()?));
        }
    }
}

impl SubAssign<&Self> for Formal {
    fn sub_assign(&mut self, other: &Self) {
        *self += -other.clone();
    }
}

impl MulAssign<&Self> for Formal {
    fn mul_assign(&mut self, other: &Self) {
        *self = self.product(other, self.value.clone() * &other.value, |x| Some(x.clone()));
    }
}

impl DivAssign<&Self> for Formal {
    fn div_assign(&mut self, other: &Self) {
        *self = self.product(other, self.value.clone() / &other.value, Fraction::reciprocal);
    }
}

impl Neg for Formal {
    type Output = Self;

    fn neg(self) -> Self {
        let form = match self.form {
            Form::Equal(fraction) => Form::Equal(Arc::new(fraction.negated())),
            same @ (Form::Unknown | Form::Exact | Form::Root(_)) => same,
        };
        Self { value: -self.value, form }
    }
}

operators!([] Formal);

impl Zero for Formal {
    fn zero() -> Self {
        Self::whole(0)
    }

    fn is_zero(&self) -> bool {
        self.value.is_zero()
    }
}

impl One for Formal {
    fn one() -> Self {
        Self::whole(1)
    }
}

impl Arithmetic for Formal {
    fn from_real(x: Real) -> Self {
        Self::new(TaylorModel::from_real(x), || None)
    }

    fn whole(k: usize) -> Self {
        Self { value: TaylorModel::whole(k), form: Form::Exact }
    }

    fn apply(&self, function: Function) -> Self {
        let value = || self.value.apply(function);
        match (function, &self.form) {
            (_, Form::Unknown) => value().into(),
            (Function::Abs, _) if self.is_negative() => -self.clone(),
            (Function::Abs, _) if self.is_positive() => self.clone(),
            (Function::Sqrt, _) => Self::root(value(), || self.fraction().map(Cow::into_owned)),
            _ => Self::new(value(), || self.atom_of(function)),
        }
    }

    fn log1p_deficit(&self) -> Self {
        let fraction = || self.fraction()?.plus(&self.atom_of(Function::Log1p)?.negated());
        Self::new(self.value.log1p_deficit(), fraction)
    }

    fn pow(&self, exponent: &Self) -> Self {
        let value = self.value.pow(&exponent.value);
        let half = Self::one() / Self::whole(2);
        match exponent.value.as_constant() {
            _ if self.form == Form::Unknown => value.into(),
            Some(power) if let Some(product) = taylor::small_power(self, power) => {
                if product.as_exact().is_some() { product } else { Self { value, ..product } }
            }
            _ if (half - exponent).is_zero() => self.apply(Function::Sqrt),
            _ => Self::new(value, || {
                atom(&format!("(({})^({}))", self.fraction()?, exponent.fraction()?))
            }),
        }
    }
}

impl Order for Formal {
    fn sign(&self) -> Option<Ordering> {
        self.value.sign()
    }

    fn larger(&self, other: &Self) -> Self {
        match self.compare(other) {
            Some(Ordering::Less) => other.clone(),
            Some(_) => self.clone(),
            None => self.value.larger(&other.value).into(),
        }
    }

    fn is_infinite(&self) -> bool {
        self.value.is_infinite()
    }

    fn is_undefined(&self) -> bool {
        self.value.is_undefined()
    }

    fn approximate(&self) -> f64 {
        self.value.approximate()
    }
}

impl Enclosure for Formal {
    fn between_zero_and(self) -> Self {
        self.value.between_zero_and().into()
    }

    fn is_rough(&self) -> bool {
        self.value.is_rough()
    }

    fn binary_places(&self) -> f64 {
        0.0
    }

    fn rounded(self) -> Self {
        self.value.rounded().into()
    }

    /// Only a long sum asks for this, and one with formulas is short.
    fn rounded_as(self, _: &Self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(top: i32, bottom: i32) -> Formal {
        Formal::from_real(Real::exact((top, bottom), 128))
    }

    #[test]
    fn equal_numbers_cancel_and_near_ones_do_not() {
        let (a, b) = (number(1, 3).exp(), number(2, 1).apply(Function::Sin));
        let share = |x: &Formal| x.clone() / (a.clone() + &b);
        assert_eq!((share(&a) + share(&b)).as_exact().as_deref(), Some(&Real::exact(1, 128)));
        assert!((number(-1, 3).exp() * &a - Formal::one()).is_zero());
        let near = (number(1, 3) + number(1, 10).pow(&number(100, 1))).exp() - &a;
        assert!(!near.is_zero() && near.sign().is_none());
    }

    #[test]
    fn a_root_cancels_only_with_the_right_sign() {
        let x = number(1, 3).exp() - number(2, 1);
        let root = x.square().apply(Function::Sqrt);
        assert!((root.clone() + &x).is_zero());
        assert!((root - x).is_positive());
    }

    #[test]
    fn what_may_be_undefined_does_not_cancel() {
        let unsigned = number(1, 1).apply(Function::Sin).square()
            + number(1, 1).apply(Function::Cos).square()
            - Formal::one();
        assert!(!(unsigned.clone() / unsigned).value().is_bounded());
    }
}
