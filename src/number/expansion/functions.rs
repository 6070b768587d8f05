//! Powers, exponentials and logarithms, and any function at a point where it is analytic.

use std::cmp::Ordering;

use num_traits::{One, Zero};

use super::sum::Parts;
use super::{Expansion, Horizon, Leading, Monomial, Obstacle, Resolved, Rest, State, Sum, Term};
use crate::number::{Arithmetic, Function, Order, Real, taylor};

/// Whole powers up to this one are products, which need no leading coefficient.
const SMALL_POWER: u32 = 16;

impl Arithmetic for Expansion {
    fn from_real(x: Real) -> Self {
        Self { state: State::of_term(Term::constant(x)), horizon: None }
    }

    fn apply(&self, function: Function) -> Self {
        let sum = match &self.state {
            State::Finite(sum) => sum,
            State::Infinite(sign) => return Self::from_real(Real::Infinite(*sign).apply(function)),
            State::Undefined | State::Unknown(_) => return self.clone(),
        };
        if let Some(term) = sum.as_constant() {
            let coefficient = term.coefficient.apply(function);
            return self.with(Ok(State::of_term(Term { coefficient, ..term })));
        }
        let horizon = self.horizon();
        let found = sum.split(horizon).and_then(|parts| match function {
            Function::Exp => Ok(self.with_sum(exp(&parts, horizon))),
            Function::Log => self.logarithm(sum),
            Function::Sqrt => Ok(self.pow(&Self::from_real(Real::exact((1, 2), 0)))),
            Function::Abs => Ok(self.absolute(sum)),
            Function::Floor => Ok(self.with_sum(super::periodic::floor(sum, &parts, horizon))),
            Function::Sin | Function::Cos => {
                Ok(self.with_sum(super::periodic::sinusoid(function, parts, horizon)))
            }
            Function::Expm1 | Function::Log1p if parts.is_small() => {
                Ok(self.with_sum(analytic(function, &parts, horizon)))
            }
            Function::Expm1 => Ok(self.exp() - Self::one()),
            Function::Log1p => Ok((self.clone() + Self::one()).log()),
            Function::Atan => self.arctangent(&parts),
            Function::Erf => self.error_function(&parts),
            Function::LogGamma | Function::Digamma => self.gamma_function(function, &parts),
        });
        found.unwrap_or_else(|obstacle| self.with(Err(obstacle)))
    }

    fn log1p_deficit(&self) -> Self {
        if let Some(constant) = self.as_constant() {
            return Self::from_real(constant.log1p_deficit());
        }
        match self.tendency() {
            Ok(super::Tendency::To(limit)) if limit.is_zero() => {
                taylor::log1p_deficit(self, self.horizon().length)
            }
            Ok(_) | Err(_) => self.clone() - self.apply(Function::Log1p),
        }
    }

    fn pow(&self, exponent: &Self) -> Self {
        let mut base = self.clone();
        if !base.meet(exponent) {
            return base;
        }
        let found = match (base.as_constant(), exponent.as_constant(), &base.state) {
            (Some(x), Some(y), _) => Ok(State::of_term(Term::constant(x.pow(&y)))),
            (_, Some(y), State::Finite(sum)) if !y.is_infinite() => power(sum, &y, base.horizon()),
            _ => base.variable_power(exponent),
        };
        base.with(found)
    }
}

impl Parts {
    /// Whether the function certainly tends to 0.
    pub(super) fn is_small(&self) -> bool {
        self.growing.is_zero() && self.constant.as_ref().is_some_and(|c| c.coefficient.is_zero())
    }
}

impl Expansion {
    fn variable_power(&self, exponent: &Self) -> Resolved<State> {
        Ok(match self.unit()? {
            unit if unit.is_zero() || unit.is_infinite() && unit.is_positive() => {
                State::of_term(Term::constant(unit.pow(&exponent.unit()?)))
            }
            unit if unit.is_positive() => (self.log() * exponent).exp().state,
            // A negative base has whole powers only, and then (-1)^k = cos(pi k).
            _ => match (exponent.clone() - exponent.apply(Function::Floor)).eventual_sign()? {
                Ordering::Equal => {
                    let pi = Self::from_real(Real::pi(self.horizon().prec));
                    ((-self.clone()).pow(exponent) * (pi * exponent).apply(Function::Cos)).state
                }
                Ordering::Less | Ordering::Greater => State::Undefined,
            },
        })
    }

    fn logarithm(&self, sum: &Sum) -> Resolved<Self> {
        let horizon = self.horizon();
        let scale = match sum.leading(horizon) {
            Leading::Exactly { sign: Ordering::Greater, scale, .. } => scale,
            Leading::Zero => return Ok(-Self::infinity()),
            Leading::AtMost { obstacle, .. } => return Err(obstacle),
            Leading::Exactly { .. } | Leading::Infinite(_) => {
                return Ok(self.with(Ok(State::Undefined)));
            }
        };
        let bounded = match factored(sum, horizon)? {
            Some(parts) => analytic(Function::Log, &parts, horizon)?,
            None => Sum::of_rest(Monomial::default(), None),
        };
        let add = |total: Sum, (coefficient, scale)| {
            total.plus(Sum::of(Term::new(coefficient, scale)), horizon)
        };
        Ok(self.with_sum(scale.log().try_fold(bounded, add)))
    }

    fn absolute(&self, sum: &Sum) -> Self {
        match (self.sign(), &sum.terms[..]) {
            (Some(Ordering::Less), _) => -self.clone(),
            (Some(_), _) => self.clone(),
            (None, []) => self.big_o(),
            // It is within the size of the other terms of the size of the first.
            (None, [first, others @ ..]) => {
                let next = Sum { terms: others.to_vec(), rest: sum.rest.clone() }.order();
                self.with_sum(Ok(Sum {
                    terms: vec![Term { coefficient: first.coefficient.abs(), ..first.clone() }],
                    rest: next.map(|rest| Rest { sign: None, ..rest }),
                }))
            }
        }
    }
}

/// The sum over the scale of its first term; `None` if it has no terms.
fn factored(sum: &Sum, horizon: &Horizon) -> Resolved<Option<Parts>> {
    let [first, others @ ..] = sum.significant(horizon) else { return Ok(None) };
    let reciprocal = Sum::of(Term::new(Real::one(), first.scale.pow(&-Real::one())));
    let small =
        Sum { terms: others.to_vec(), rest: sum.rest.clone() }.times(&reciprocal, horizon)?;
    let constant = Some(Term { scale: Monomial::default(), ..first.clone() });
    Ok(Some(Parts { growing: Sum::default(), constant, small }))
}

fn power(base: &Sum, exponent: &Real, horizon: &Horizon) -> Resolved<State> {
    let whole = exponent.as_rational().filter(|q| q.is_integer()).map(rug::Rational::numer);
    if let Some(term) = base.as_constant() {
        return Ok(State::of_term(Term { coefficient: term.coefficient.pow(exponent), ..term }));
    }
    if let Some(count @ 0..=SMALL_POWER) = whole.and_then(rug::Integer::to_u32) {
        let one = Sum::of(Term::constant(Real::one()));
        return (0..count)
            .try_fold(one, |product, _| product.times(base, horizon))
            .map(State::Finite);
    }
    let (sign, scale) = match base.leading(horizon) {
        Leading::Exactly { sign, scale, .. } => (sign, scale.pow(exponent)),
        Leading::AtMost { scale, .. } if whole.is_some_and(rug::Integer::is_positive) => {
            return Ok(State::Finite(Sum::of_rest(scale.pow(exponent), None)));
        }
        Leading::AtMost { obstacle, .. } => return Err(obstacle),
        Leading::Zero | Leading::Infinite(_) => {
            return Ok(State::of_term(Term::constant(Real::zero().pow(exponent))));
        }
    };
    let unit = Real::exact(sign as i8, horizon.prec).pow(exponent);
    if unit.is_undefined() {
        return Ok(State::Undefined);
    }
    let Some(parts) = factored(base, horizon)? else {
        let sign = unit.sign().ok_or(Obstacle::Precision)?;
        return Ok(State::Finite(Sum::of_rest(scale, Some(sign))));
    };
    let relative = compose(&parts, horizon, |a| Some(taylor::power(a, exponent)))?;
    relative.times(&Sum::of(Term::new(Real::one(), scale)), horizon).map(State::Finite)
}

fn exp(parts: &Parts, horizon: &Horizon) -> Resolved<Sum> {
    let growing = &parts.growing;
    let unsteady = growing.terms.iter().find(|term| term.oscillates).map(Term::obstacle);
    if let Some(obstacle) = unsteady.or(growing.rest.as_ref().map(|_| Obstacle::Terms)) {
        // The exponent is not known to within O(1), but if it falls there is still a bound.
        let Leading::Exactly { sign: Ordering::Less, scale, coefficient } =
            growing.leading(horizon)
        else {
            return Err(obstacle);
        };
        let half = Real::exact((1, 2), horizon.prec);
        let bound = match coefficient {
            Some(coefficient) => Monomial::exp(coefficient * half, &scale, horizon),
            None => Monomial::exp(-Real::one(), &scale.pow(&half), horizon),
        };
        return Ok(Sum::of_rest(bound?, None));
    }
    let mut scale = Monomial::default();
    for term in &growing.terms {
        if horizon.sign(&term.coefficient)?.is_ne() {
            let factor = Monomial::exp(term.coefficient.clone(), &term.scale, horizon)?;
            scale = scale.times(&factor, horizon)?;
        }
    }
    match parts.constant {
        Some(_) => analytic(Function::Exp, parts, horizon)?
            .times(&Sum::of(Term::new(Real::one(), scale)), horizon),
        None => Ok(Sum::of_rest(scale, Some(Ordering::Greater))),
    }
}

/// f of the part that does not grow.
pub(super) fn analytic(function: Function, parts: &Parts, horizon: &Horizon) -> Resolved<Sum> {
    compose(parts, horizon, |a| taylor::of_function(function, a, horizon.prec))
}

/// f(constant + small), where `kernel` gives the coefficients of f of a power series.
fn compose(
    parts: &Parts,
    horizon: &Horizon,
    kernel: impl Fn(&[Real]) -> Option<Vec<Real>>,
) -> Resolved<Sum> {
    let constant = parts.constant.as_ref().ok_or(Obstacle::Terms)?;
    let point = constant.coefficient.clone() + Real::exact(0, horizon.prec);
    let of = |series: &[Real]| kernel(series).ok_or(Obstacle::Scale);
    if parts.small.is_zero() {
        return taylor_sum(&of(&[point])?, parts, horizon);
    }
    // A power series in 1/n goes through the kernel whole, which saves a factor of its length.
    if let Some(mut series) = power_series(&parts.small, horizon).filter(|_| !constant.oscillates) {
        series[0] = point;
        let scale = |k: usize| Monomial::power_of_n(-Real::whole(k));
        let terms = of(&series)?.into_iter().enumerate().map(|(k, c)| Term::new(c, scale(k)));
        let terms = Sum { terms: terms.collect(), rest: None };
        return terms.plus(Sum::of_rest(scale(series.len()), None), horizon);
    }
    let mut line = vec![point, Real::one()];
    line.resize_with(horizon.length + 3, Real::zero);
    taylor_sum(&of(&line)?, parts, horizon)
}

/// The coefficients, as far as they are known and wanted, of a small sum in whole powers of 1/n
/// that begins with 1/n.
fn power_series(small: &Sum, horizon: &Horizon) -> Option<Vec<Real>> {
    let order = |scale: &Monomial| {
        let power =
            -scale.as_power_of_n()?.as_rational().filter(|q| q.is_integer())?.numer().clone();
        power.to_usize()
    };
    let end = small.rest.as_ref().map_or(Some(usize::MAX), |rest| order(&rest.scale))?;
    let mut series = vec![Real::zero(); end.min(horizon.length + 1)];
    for term in &small.terms {
        let at = order(&term.scale).filter(|_| !term.oscillates)?;
        series.get_mut(at).into_iter().for_each(|c| *c = term.coefficient.clone());
    }
    let is_cut_short = small.terms.iter().any(|term| order(&term.scale) >= Some(series.len()));
    (series.get(1).is_some_and(|c| !c.is_zero()) && !is_cut_short).then_some(series)
}

/// The sum of `coefficients[k] * small^k`, with the next power as its remainder.
pub(super) fn taylor_sum(coefficients: &[Real], parts: &Parts, horizon: &Horizon) -> Resolved<Sum> {
    let constant = parts.constant.as_ref().ok_or(Obstacle::Terms)?;
    let (mut total, mut power) = (Sum::default(), Sum::of(Term::constant(Real::one())));
    for coefficient in coefficients {
        coefficient.is_bounded().then_some(()).ok_or(constant.obstacle())?;
        let factor = Sum::of(Term { coefficient: coefficient.clone(), ..constant.clone() });
        total = total.plus(power.times(&factor, horizon)?, horizon)?;
        power = power.times(&parts.small, horizon)?;
        match power.order() {
            Some(order) if !total.swallows(&order.scale, horizon)? => {}
            _ => return Ok(total),
        }
    }
    let rest = power.order().map(|order| Rest { sign: None, ..order });
    total.plus(Sum { terms: Vec::new(), rest }, horizon)
}
