//! The operators and the order, with their infinite and unknown cases.

use std::cmp::Ordering;
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

use num_traits::{One, Zero};

use super::{Expansion, Leading, Obstacle, Resolved, State, Sum, Term};
use crate::number::{Arithmetic, Enclosure, Order, Real};

impl State {
    pub(super) fn of_term(term: Term) -> Self {
        match term.coefficient {
            Real::Infinite(sign) => Self::Infinite(sign),
            Real::Undefined => Self::Undefined,
            Real::Exact(..) | Real::Ball(_) if term.coefficient.is_bounded() => {
                Self::Finite(Sum::of(term))
            }
            Real::Exact(..) | Real::Ball(_) => Self::Unknown(term.obstacle()),
        }
    }
}

impl Expansion {
    /// The sign for all large n, or why it is not known.
    pub fn eventual_sign(&self) -> Resolved<Ordering> {
        match self.leading()? {
            Leading::Zero => Ok(Ordering::Equal),
            Leading::Infinite(sign) | Leading::Exactly { sign, .. } => Ok(sign),
            Leading::AtMost { obstacle, .. } => Err(obstacle),
        }
    }

    /// A constant with the same sign, which is all that matters beside an infinity.
    pub(super) fn unit(&self) -> Resolved<Real> {
        self.as_constant()
            .filter(|x| x.is_infinite())
            .map_or_else(|| Ok(Real::exact(self.eventual_sign()? as i8, 0)), Ok)
    }

    /// Takes on the horizon of `other`, and its state if that is undefined or unknown.
    /// Returns whether both are numbers.
    pub(super) fn meet(&mut self, other: &Self) -> bool {
        self.horizon = self.horizon.take().or_else(|| other.horizon.clone());
        match (&self.state, &other.state) {
            (State::Undefined, _) => false,
            (_, State::Undefined) | (State::Finite(_) | State::Infinite(_), State::Unknown(_)) => {
                self.state = other.state.clone();
                false
            }
            (State::Unknown(_), _) => false,
            _ => true,
        }
    }

    fn set(&mut self, state: Resolved<State>) {
        self.state = state.unwrap_or_else(State::Unknown);
    }
}

impl AddAssign<&Self> for Expansion {
    fn add_assign(&mut self, other: &Self) {
        if !self.meet(other) {
            return;
        }
        let state = match (std::mem::replace(&mut self.state, State::Undefined), &other.state) {
            (State::Finite(a), State::Finite(b)) => {
                a.plus(b.clone(), self.horizon()).map(State::Finite)
            }
            (State::Infinite(a), State::Infinite(b)) if a != *b => Ok(State::Undefined),
            (State::Finite(_), infinite) => Ok(infinite.clone()),
            (infinite, _) => Ok(infinite),
        };
        self.set(state);
    }
}

impl SubAssign<&Self> for Expansion {
    fn sub_assign(&mut self, other: &Self) {
        *self += -other.clone();
    }
}

impl MulAssign<&Self> for Expansion {
    fn mul_assign(&mut self, other: &Self) {
        if !self.meet(other) {
            return;
        }
        let state = match (&self.state, &other.state) {
            (State::Finite(a), State::Finite(b)) => a.times(b, self.horizon()).map(State::Finite),
            _ => self.unit().and_then(|a| Ok(State::of_term(Term::constant(a * other.unit()?)))),
        };
        self.set(state);
    }
}

impl DivAssign<&Self> for Expansion {
    fn div_assign(&mut self, other: &Self) {
        // A quotient of two exact numbers can be exact where the reciprocal is not.
        match other.as_constant().filter(|divisor| divisor.is_nonzero() && !divisor.is_infinite()) {
            Some(divisor) => {
                self.meet(other);
                if let State::Finite(sum) = &mut self.state {
                    sum.terms.iter_mut().for_each(|term| term.coefficient /= &divisor);
                    let negative = sum.rest.as_mut().filter(|_| divisor.is_negative());
                    negative
                        .into_iter()
                        .for_each(|rest| rest.sign = rest.sign.map(Ordering::reverse));
                } else {
                    *self *= other;
                }
            }
            None if self.is_infinite() && other.is_infinite() => self.state = State::Undefined,
            None => *self *= other.pow(&-Self::one()),
        }
    }
}

impl Neg for Expansion {
    type Output = Self;

    fn neg(self) -> Self {
        let state = match self.state {
            State::Finite(sum) => State::Finite(sum.negated()),
            State::Infinite(sign) => State::Infinite(sign.reverse()),
            state @ (State::Undefined | State::Unknown(_)) => state,
        };
        Self { state, ..self }
    }
}

operators!([] Expansion);

impl Zero for Expansion {
    fn zero() -> Self {
        Self { state: State::Finite(Sum::default()), horizon: None }
    }

    fn is_zero(&self) -> bool {
        matches!(&self.state, State::Finite(sum) if sum.is_zero())
    }
}

impl One for Expansion {
    fn one() -> Self {
        Self::from_real(Real::one())
    }
}

impl Order for Expansion {
    fn sign(&self) -> Option<Ordering> {
        self.eventual_sign().ok()
    }

    fn larger(&self, other: &Self) -> Self {
        let mut own = self.clone();
        if !own.meet(other) {
            return own;
        }
        if let (State::Finite(a), State::Finite(b)) = (&self.state, &other.state)
            && let Some((a, b)) = a.as_constant().zip(b.as_constant())
            && a.coefficient.compare(&b.coefficient).is_none()
        {
            let coefficient = a.coefficient.larger(&b.coefficient);
            let oscillates = a.oscillates || b.oscillates;
            return own.with(Ok(State::of_term(Term { coefficient, oscillates, ..a })));
        }
        match self.compare(other) {
            Some(Ordering::Less) => own.with(Ok(other.state.clone())),
            Some(_) => own,
            None => ((own - other).abs() + self + other) / Self::whole(2),
        }
    }

    fn is_infinite(&self) -> bool {
        matches!(self.state, State::Infinite(_))
    }

    fn is_undefined(&self) -> bool {
        matches!(self.state, State::Undefined)
    }

    /// The constant term.
    fn approximate(&self) -> f64 {
        let Ok((terms, _)) = self.parts() else {
            return self.as_constant().map_or(f64::NAN, |x| x.approximate());
        };
        let constant = terms.iter().find(|term| term.scale.is_one());
        constant.map_or(0.0, |term| term.coefficient.approximate())
    }
}

impl Enclosure for Expansion {
    fn between_zero_and(self) -> Self {
        let State::Finite(sum) = &self.state else {
            return if self.is_infinite() { Self::unknown(Obstacle::Scale) } else { self };
        };
        match sum.as_constant().filter(|_| !sum.is_zero()) {
            Some(term) => {
                let ball = term.coefficient.between_zero_and();
                self.with(Ok(State::of_term(Term::oscillating(ball))))
            }
            None => self.big_o(),
        }
    }

    fn is_rough(&self) -> bool {
        false
    }

    fn binary_places(&self) -> f64 {
        let places = |term: &Term| term.coefficient.binary_places().max(term.scale.binary_places());
        self.parts().map_or(0.0, |(terms, _)| terms.iter().map(places).fold(0.0, f64::max))
    }

    /// Exact coefficients stay exact, since they may become exponents, which have to cancel.
    fn rounded(self) -> Self {
        self
    }

    fn rounded_as(self, _: &Self) -> Self {
        self
    }
}
