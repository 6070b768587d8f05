//! `floor`, `sin` and `cos` of something that grows: exact along a residue of n where that decides
//! them, and otherwise a bounded oscillation.

use std::cmp::Ordering;

use num_traits::One;
use rug::ops::Pow;
use rug::{Integer, Rational};

use super::functions::analytic;
use super::sum::Parts;
use super::{Horizon, Leading, Monomial, Resolved, Sum, Term};
use crate::number::{Arithmetic, Ball, Enclosure, Function, Magnitude, Real};

/// The fractional part of `growing / unit`, if that is a polynomial in n with rational
/// coefficients, and the residue of n tells it.
fn fractional_part(growing: &Sum, unit: &Real, horizon: &Horizon) -> Option<Rational> {
    growing.rest.is_none().then_some(())?;
    let monomial = |term: &Term| {
        let coefficient = (term.coefficient.clone() / unit).as_rational()?.clone();
        let power = term.scale.as_power_of_n()?.as_rational().filter(|q| q.is_integer())?.clone();
        Some((coefficient, power.numer().to_u16().filter(|_| !term.oscillates)?))
    };
    let polynomial: Vec<(Rational, u16)> =
        growing.terms.iter().map(monomial).collect::<Option<_>>()?;
    let period = polynomial.iter().fold(Integer::from(1), |all, (q, _)| all.lcm(q.denom()));
    let n = Integer::from(horizon.remainder(&period)?);
    let value: Rational =
        polynomial.into_iter().map(|(q, k)| q * n.clone().pow(u32::from(k))).sum();
    Some(value.rem_floor())
}

pub fn sinusoid(function: Function, mut parts: Parts, horizon: &Horizon) -> Resolved<Sum> {
    let turn = Real::pi(horizon.prec) * Real::whole(2);
    match parts.constant.as_mut().zip(fractional_part(&parts.growing, &turn, horizon)) {
        Some((constant, turns)) => {
            constant.coefficient += turn * Real::exact(turns, 0);
            analytic(function, &parts, horizon)
        }
        None => {
            let range = Ball::new(0, horizon.prec).widened(Magnitude::ONE);
            Ok(Sum::of(Term::oscillating(Real::Ball(range))))
        }
    }
}

pub fn floor(whole: &Sum, parts: &Parts, horizon: &Horizon) -> Resolved<Sum> {
    let fraction = fractional_part(&parts.growing, &Real::one(), horizon);
    let Some((constant, fraction)) = parts.constant.as_ref().zip(fraction) else {
        let dropped = Term::oscillating(Real::exact(-1, horizon.prec).between_zero_and());
        return whole.clone().plus(Sum::of(dropped), horizon);
    };
    let fraction = Real::exact(fraction, horizon.prec);
    let level = constant.coefficient.clone() + &fraction;
    let step = |floor: Real, oscillates: bool| {
        let term = Term { coefficient: floor - &fraction, oscillates, scale: Monomial::default() };
        parts.growing.clone().plus(Sum::of(term), horizon)
    };
    if constant.oscillates {
        let nearby = level.ball(0).into_owned().widened(Magnitude::power_of_two(-10));
        let floor = Real::Ball(nearby).apply(Function::Floor);
        return step(floor.clone(), !floor.is_exact());
    }
    let nearest = (level.clone() + Real::exact((1, 2), 0)).apply(Function::Floor);
    let side = match nearest.is_exact() {
        true => horizon.sign(&(level - &nearest))?,
        // Half way between two whole numbers, the floor itself is clear.
        false => return step(level.apply(Function::Floor), false),
    };
    match (side, parts.small.leading(horizon)) {
        (Ordering::Less, _) | (Ordering::Equal, Leading::Exactly { sign: Ordering::Less, .. }) => {
            step(nearest - Real::one(), false)
        }
        (Ordering::Equal, Leading::AtMost { .. }) => {
            step(nearest - Real::one().between_zero_and(), true)
        }
        _ => step(nearest, false),
    }
}
