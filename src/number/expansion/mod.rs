//! A function of n as n grows: a sum of terms of falling size, and a bound on what is left.
//!
//! The terms lie in the scale of [`Monomial`]. A bounded oscillation, such as cos(n), is a
//! coefficient that is only known to stay in its ball.

mod arithmetic;
mod functions;
mod horizon;
mod monomial;
mod periodic;
mod special;
mod sum;

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Arithmetic, Order, Real};
pub use horizon::{Horizon, LONGEST_PERIOD, Residue};
pub use monomial::Monomial;
use sum::Sum;
pub use sum::{Rest, Term};

#[derive(Clone, Debug)]
pub struct Expansion {
    state: State,
    /// A constant may have none.
    horizon: Option<Arc<Horizon>>,
}

#[derive(Clone, Debug, PartialEq)]
enum State {
    Finite(Sum),
    /// At every large n.
    Infinite(Ordering),
    /// At every large n.
    Undefined,
    Unknown(Obstacle),
}

/// Why something about an expansion is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// A ball holds zero.
    Precision,
    /// All the terms that were kept have cancelled.
    Terms,
    /// A coefficient oscillates too widely.
    Oscillation,
    /// The function leaves the scale.
    Scale,
}

/// The result of anything that needs a sign or a comparison.
pub type Resolved<T> = Result<T, Obstacle>;

/// How a function begins.
#[derive(Clone, Debug, PartialEq)]
pub enum Leading {
    Zero,
    Infinite(Ordering),
    /// It has this sign, and lies between two positive multiples of the scale.
    Exactly {
        sign: Ordering,
        scale: Monomial,
        coefficient: Option<Real>,
    },
    /// It is O(scale), and may be smaller.
    AtMost {
        scale: Monomial,
        obstacle: Obstacle,
    },
}

/// Where a function goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Tendency {
    To(Real),
    /// Like the scale, unless it is infinite already.
    Infinity(Ordering, Option<Monomial>),
    /// It ends up inside this ball, and may go on moving there.
    Within(Real),
}

impl PartialEq for Expansion {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Expansion {
    /// n itself.
    pub fn n(horizon: Arc<Horizon>) -> Self {
        let term = Term::new(Real::exact(1, horizon.prec), Monomial::power_of_n(Real::whole(1)));
        Self { state: State::Finite(Sum::of(term)), horizon: Some(horizon) }
    }

    /// `coefficient` times `scale`, within the horizon of this one.
    pub fn term(&self, coefficient: Real, scale: Monomial) -> Self {
        self.with_sum(Sum::of(Term::new(coefficient, scale)).plus(Sum::default(), self.horizon()))
    }

    pub fn unknown(obstacle: Obstacle) -> Self {
        Self { state: State::Unknown(obstacle), horizon: None }
    }

    pub fn horizon(&self) -> &Horizon {
        self.horizon.as_deref().unwrap_or(&horizon::OF_CONSTANTS)
    }

    fn with(&self, state: Resolved<State>) -> Self {
        Self { state: state.unwrap_or_else(State::Unknown), horizon: self.horizon.clone() }
    }

    fn with_sum(&self, sum: Resolved<Sum>) -> Self {
        self.with(sum.map(State::Finite))
    }

    /// Some function that is O(self).
    #[must_use]
    pub fn big_o(&self) -> Self {
        self.only_order(false)
    }

    /// Some function that lies between two positive multiples of this one.
    #[must_use]
    pub fn theta(&self) -> Self {
        self.only_order(true)
    }

    fn only_order(&self, keeps_sign: bool) -> Self {
        let State::Finite(sum) = &self.state else {
            return if self.is_infinite() { Self::unknown(Obstacle::Scale) } else { self.clone() };
        };
        let rest = sum.order().map(|rest| Rest { sign: rest.sign.filter(|_| keeps_sign), ..rest });
        self.with_sum(Ok(Sum { terms: Vec::new(), rest }))
    }

    /// The same with each coefficient replaced by `widen` of it, which must enclose it.
    #[must_use]
    pub fn widened(mut self, widen: impl Fn(Real) -> Real) -> Self {
        if let State::Finite(sum) = &mut self.state {
            sum.terms
                .iter_mut()
                .for_each(|term| term.coefficient = widen(term.coefficient.clone()));
        }
        self
    }

    /// The terms and the rest of a finite function.
    pub fn parts(&self) -> Resolved<(&[Term], Option<&Rest>)> {
        match &self.state {
            State::Finite(sum) => Ok((&sum.terms, sum.rest.as_ref())),
            State::Unknown(obstacle) => Err(*obstacle),
            State::Infinite(_) | State::Undefined => Err(Obstacle::Scale),
        }
    }

    /// The value, if it is the same at every large n.
    pub fn as_constant(&self) -> Option<Real> {
        match &self.state {
            State::Finite(sum) => {
                sum.as_constant().filter(|term| !term.oscillates).map(|term| term.coefficient)
            }
            State::Infinite(sign) => Some(Real::Infinite(*sign)),
            State::Undefined => Some(Real::Undefined),
            State::Unknown(_) => None,
        }
    }

    pub fn leading(&self) -> Resolved<Leading> {
        match &self.state {
            State::Finite(sum) => Ok(sum.leading(self.horizon())),
            State::Infinite(sign) => Ok(Leading::Infinite(*sign)),
            State::Undefined => Err(Obstacle::Scale),
            State::Unknown(obstacle) => Err(*obstacle),
        }
    }

    pub fn tendency(&self) -> Resolved<Tendency> {
        let horizon = self.horizon();
        let State::Finite(sum) = &self.state else {
            self.leading()?;
            return Ok(Tendency::Infinity(self.sign().ok_or(Obstacle::Scale)?, None));
        };
        let parts = sum.split(horizon)?;
        match parts.growing.leading(horizon) {
            Leading::Exactly { sign, scale, .. } => Ok(Tendency::Infinity(sign, Some(scale))),
            Leading::AtMost { obstacle, .. } => Err(obstacle),
            Leading::Zero | Leading::Infinite(_) => match parts.constant {
                None => Err(Obstacle::Terms),
                Some(term) if term.oscillates => Ok(Tendency::Within(term.coefficient)),
                Some(term) => Ok(Tendency::To(term.coefficient)),
            },
        }
    }
}
