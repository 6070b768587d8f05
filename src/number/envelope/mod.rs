//! A function of n, enclosed at every n of a span: a few monomials, each with a coefficient.
//!
//! Unlike an expansion, it has no O-term. What is left over moves into the last coefficient, which
//! then varies with n inside its enclosure. Every monomial is above zero all over the span.

mod arithmetic;
mod functions;
mod growing;
mod span;

use std::cmp::Ordering;
use std::sync::Arc;

use num_traits::{One, Zero};
use rug::Float;

use super::expansion::{Monomial, Resolved};
use super::{Arithmetic, Enclosure, Formal, Magnitude, Order, Quick, Real, Series, TaylorModel};
pub use span::Span;

#[derive(Clone, Debug)]
pub struct Envelope {
    /// Largest first, and none zero. One that is not bounded stands alone, with the monomial 1.
    terms: Vec<Term>,
    /// A constant may have none.
    span: Option<Arc<Span>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Term {
    coefficient: Formal,
    scale: Monomial,
    /// Whether the coefficient may depend on n.
    varies: bool,
}

impl PartialEq for Envelope {
    fn eq(&self, other: &Self) -> bool {
        self.terms == other.terms
    }
}

impl From<Formal> for Envelope {
    fn from(coefficient: Formal) -> Self {
        let term = Term { coefficient, scale: Monomial::default(), varies: false };
        Self { terms: Vec::from_iter(Some(term).filter(|x| !x.coefficient.is_zero())), span: None }
    }
}

impl Envelope {
    /// n itself.
    pub fn n(span: Arc<Span>) -> Self {
        let coefficient = Formal::from_real(Real::exact(1, span.horizon.prec));
        let term = Term { coefficient, scale: Monomial::power_of_n(Real::one()), varies: false };
        Self { terms: vec![term], span: Some(span) }
    }

    /// A constant times a monomial, on the span of this one.
    pub fn term(&self, coefficient: Real, scale: Monomial) -> Self {
        match self.span {
            Some(_) => self.with(vec![Term {
                coefficient: Formal::from_real(coefficient),
                scale,
                varies: false,
            }]),
            None => Self::from_real(scale.at(&*self.level().range().real()) * coefficient),
        }
    }

    /// A series at x = 1/n, on the span of this one. The range of x must cover that.
    pub fn of_series(&self, series: &Series<Formal>) -> Self {
        let term = |(power, coefficient): (i64, &Formal), varies| Term {
            coefficient: coefficient.clone(),
            scale: Monomial::power_of_n(Real::exact(-power, 0)),
            varies,
        };
        let rest = series.rest().map(|rest| term(rest, true));
        match series.is_unknown() {
            true => self.unknown(),
            false => self.with(series.terms().map(|x| term(x, false)).chain(rest).collect()),
        }
    }

    fn prec(&self) -> u32 {
        self.span.as_ref().map_or(0, |span| span.horizon.prec)
    }

    /// Any function of n that stays within `value`.
    fn within(&self, value: Formal, varies: bool) -> Self {
        let mut level = Self { span: self.span.clone(), ..value.into() };
        level.terms.iter_mut().for_each(|term| term.varies = varies);
        level
    }

    pub fn unknown(&self) -> Self {
        let unbounded = Quick::within(Magnitude::INFINITY, 64);
        self.within(TaylorModel::Constant(unbounded).into(), true)
    }

    /// The sum of `terms`, on the span of this one.
    fn with(&self, terms: Vec<Term>) -> Self {
        let Some(span) = &self.span else {
            return super::sum(terms.into_iter().map(|term| term.coefficient)).into();
        };
        let is_bounded =
            |terms: &Vec<Term>| terms.iter().all(|x| x.coefficient.value().is_bounded());
        match ordered(terms, span).map(|terms| shortened(terms, span, span.horizon.length)) {
            Ok(terms) if is_bounded(&terms) => Self { terms, span: self.span.clone() },
            Ok(mut terms) if terms.len() == 1 && terms[0].scale.is_one() => {
                let Term { coefficient, varies, .. } = terms.remove(0);
                self.within(coefficient, varies)
            }
            Ok(_) | Err(_) => self.unknown(),
        }
    }

    /// The coefficient of the monomial 1 and whether it varies, if there is no other term.
    fn as_level(&self) -> Option<(Formal, bool)> {
        match &self.terms[..] {
            [] => Some((Formal::from_real(Real::exact(0, self.prec())), false)),
            [only] if only.scale.is_one() => Some((only.coefficient.clone(), only.varies)),
            _ => None,
        }
    }

    /// The value, if it is the same at every n.
    pub fn as_constant(&self) -> Option<Formal> {
        self.as_level().filter(|(_, varies)| !varies).map(|(value, _)| value)
    }

    /// The same with other coefficients, which must enclose the same numbers.
    #[must_use]
    pub fn map(&self, function: impl Fn(Formal) -> Formal) -> Self {
        let term =
            |term: &Term| Term { coefficient: function(term.coefficient.clone()), ..term.clone() };
        Self { terms: self.terms.iter().map(term).collect(), span: self.span.clone() }
    }

    /// Encloses the function over its largest monomial, which has its sign.
    pub fn normalised(&self) -> TaylorModel {
        let terms = match &self.span {
            Some(span) => shortened(self.terms.clone(), span, 1),
            None => self.terms.clone(),
        };
        terms.first().map_or_else(TaylorModel::zero, |term| term.coefficient.value().clone())
    }

    /// Encloses the function itself.
    pub fn level(&self) -> TaylorModel {
        match (&self.span, self.terms.first()) {
            (Some(span), Some(first)) => self.normalised() * span.value(&first.scale),
            _ => self.normalised(),
        }
    }

    /// The terms that grow, the one of the monomial 1, and those that vanish.
    fn split(&self) -> Option<[Self; 3]> {
        let mut parts = [(); 3].map(|()| Self { terms: Vec::new(), span: self.span.clone() });
        for term in &self.terms {
            let growth = match &self.span {
                Some(span) => term.scale.growth(&span.horizon).ok()?,
                None => Ordering::Equal,
            };
            parts[(1 - growth as i8) as usize].terms.push(term.clone());
        }
        Some(parts)
    }

    /// A number that it never exceeds.
    pub fn upper(&self) -> Float {
        let endless = self.span.as_ref().filter(|span| !span.ends());
        let sharper = endless.zip(self.split()).and_then(|(span, [growing, level, vanishing])| {
            let Some(first) = growing.terms.first() else {
                return vanishing.is_negative().then(|| level.normalised());
            };
            // Below zero, it is greatest where its largest monomial is least.
            let most = span.supremum(&first.scale.pow(&-Real::one()))?;
            let least = TaylorModel::from_real(Real::one() / most);
            self.is_negative().then(|| self.normalised() * least)
        });
        sharper.unwrap_or_else(|| self.level()).range().real().upper()
    }

    /// Encloses its limit, if the span has no end and the terms show one.
    pub fn limit(&self) -> Option<TaylorModel> {
        self.span.as_ref().filter(|span| !span.ends())?;
        let [growing, level, _] = self.split()?;
        match growing.terms.first() {
            Some(first) => Some(first.coefficient.value().clone() * TaylorModel::infinity()),
            None => Some(level.normalised()),
        }
    }

    /// The same function, which the caller has proved to have no term from n^-`order` up.
    #[must_use]
    pub fn vanishing(mut self, order: i64) -> Self {
        let is_above = |scale: &Monomial| {
            !scale.is_exponential()
                && (scale.power(0) + Real::exact(order, 0)).sign().is_some_and(Ordering::is_ge)
        };
        let is_dropped = |term: &Term| is_above(&term.scale);
        let may_be_zero = |term: &Term| !term.varies && !term.coefficient.is_nonzero();
        // Only with no last n are the other terms truly of a lower order.
        let is_endless = self.span.as_ref().is_some_and(|span| !span.ends());
        if is_endless && self.terms.iter().filter(|term| is_dropped(term)).all(may_be_zero) {
            self.terms.retain(|term| !is_dropped(term));
        }
        self
    }
}

/// In falling order, with equal monomials taken together.
fn ordered(terms: Vec<Term>, span: &Span) -> Resolved<Vec<Term>> {
    let mut ordered: Vec<Term> = Vec::with_capacity(terms.len());
    for term in terms {
        let (mut at, mut order) = (ordered.len(), Ordering::Greater);
        while at > 0 {
            order = ordered[at - 1].scale.compare(&term.scale, &span.horizon)?;
            if order.is_ge() {
                break;
            }
            at -= 1;
        }
        if order.is_eq() {
            ordered[at - 1].coefficient += term.coefficient;
            ordered[at - 1].varies |= term.varies;
        } else {
            ordered.insert(at, term);
        }
    }
    ordered.retain(|term| !term.coefficient.is_zero());
    Ok(ordered)
}

/// No more than `length` terms: each that goes is a multiple of the one before, as in Horner's rule.
fn shortened(mut terms: Vec<Term>, span: &Span, length: usize) -> Vec<Term> {
    while terms.len() > length
        && let Some(last) = terms.pop()
        && let Some(kept) = terms.last_mut()
    {
        let ratio = match last.scale.times(&kept.scale.pow(&-Real::one()), &span.horizon) {
            Ok(ratio) => span.value(&ratio),
            Err(_) => TaylorModel::Constant(Quick::within(Magnitude::INFINITY, span.horizon.prec)),
        };
        kept.coefficient += Formal::from(ratio * last.coefficient.value());
        kept.varies = true;
    }
    terms
}

impl Order for Envelope {
    fn sign(&self) -> Option<Ordering> {
        self.normalised().sign()
    }

    fn larger(&self, other: &Self) -> Self {
        match (self.compare(other), self.as_level().zip(other.as_level())) {
            (Some(Ordering::Less), _) => other.clone(),
            (Some(_), _) => self.clone(),
            (None, Some(((a, own), (b, varies)))) => {
                self.beside(other).within(a.larger(&b), own || varies)
            }
            (None, None) => ((self.clone() - other).abs() + self + other) / Self::whole(2),
        }
    }

    fn is_infinite(&self) -> bool {
        self.terms.first().is_some_and(|term| term.coefficient.is_infinite())
    }

    fn is_undefined(&self) -> bool {
        self.terms.first().is_some_and(|term| term.coefficient.is_undefined())
    }

    fn approximate(&self) -> f64 {
        self.terms.first().map_or(0.0, |term| term.coefficient.approximate())
    }
}

impl Enclosure for Envelope {
    fn between_zero_and(self) -> Self {
        let coefficient = Formal::from(self.normalised().between_zero_and());
        let term = |first: &Term| Term { coefficient, scale: first.scale.clone(), varies: true };
        Self { terms: Vec::from_iter(self.terms.first().map(term)), span: self.span }
    }

    fn is_rough(&self) -> bool {
        self.sign().is_none()
    }

    fn binary_places(&self) -> f64 {
        0.0
    }

    fn rounded(self) -> Self {
        self.map(Formal::rounded)
    }

    fn rounded_as(self, _: &Self) -> Self {
        self
    }
}
