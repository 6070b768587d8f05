//! Finite expansions: their sums, their products, and how they begin.

use std::cmp::Ordering;

use num_traits::Zero;

use super::{Horizon, Leading, Monomial, Obstacle, Resolved};
use crate::number::{Order, Real};

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub coefficient: Real,
    /// Whether the coefficient may move about in its ball as n grows.
    pub oscillates: bool,
    pub scale: Monomial,
}

/// O(scale). With a sign, it has that sign and is Θ(scale).
#[derive(Clone, Debug, PartialEq)]
pub struct Rest {
    pub scale: Monomial,
    pub sign: Option<Ordering>,
}

/// The terms fall in order, and the rest is smaller than all. No coefficient is exactly zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sum {
    pub terms: Vec<Term>,
    pub rest: Option<Rest>,
}

/// What grows, the constant, and what vanishes.
pub struct Parts {
    pub growing: Sum,
    /// `None` if the rest hides it. Unless the rest grows, the part that does not grow is then O(1).
    pub constant: Option<Term>,
    pub small: Sum,
}

impl Term {
    pub fn new(coefficient: Real, scale: Monomial) -> Self {
        Self { coefficient, oscillates: false, scale }
    }

    pub fn constant(coefficient: Real) -> Self {
        Self::new(coefficient, Monomial::default())
    }

    pub fn oscillating(ball: Real) -> Self {
        Self { oscillates: true, ..Self::constant(ball) }
    }

    /// What stands in the way if the coefficient is too wide.
    pub fn obstacle(&self) -> Obstacle {
        if self.oscillates { Obstacle::Oscillation } else { Obstacle::Precision }
    }

    fn order(&self) -> Rest {
        Rest { scale: self.scale.clone(), sign: self.coefficient.sign() }
    }

    pub fn times(&self, other: &Self, horizon: &Horizon) -> Resolved<Self> {
        let (a, b) = (&self.coefficient, &other.coefficient);
        let coefficient = match self.oscillates && other.oscillates {
            true => Real::Ball(a.ball(0).product_of_ends(&b.ball(0))),
            false => a.clone() * b,
        };
        let scale = self.scale.times(&other.scale, horizon)?;
        Ok(Self { coefficient, oscillates: self.oscillates || other.oscillates, scale })
    }
}

impl Rest {
    fn plus(a: Option<Self>, b: Option<Self>, horizon: &Horizon) -> Resolved<Option<Self>> {
        let (Some(first), Some(second)) = (&a, &b) else { return Ok(a.or(b)) };
        Ok(match first.scale.compare(&second.scale, horizon)? {
            Ordering::Greater => a,
            Ordering::Less => b,
            Ordering::Equal if first.sign == second.sign => a,
            Ordering::Equal => a.map(|rest| Self { sign: None, ..rest }),
        })
    }

    fn times(a: Option<&Self>, b: Option<&Self>, horizon: &Horizon) -> Resolved<Option<Self>> {
        let Some((a, b)) = a.zip(b) else { return Ok(None) };
        let sign = a.sign.zip(b.sign).map(|(a, b)| if b.is_lt() { a.reverse() } else { a });
        Ok(Some(Self { scale: a.scale.times(&b.scale, horizon)?, sign }))
    }
}

impl Sum {
    pub fn of(term: Term) -> Self {
        Self { terms: if term.coefficient.is_zero() { vec![] } else { vec![term] }, rest: None }
    }

    pub fn of_rest(scale: Monomial, sign: Option<Ordering>) -> Self {
        Self { terms: Vec::new(), rest: Some(Rest { scale, sign }) }
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty() && self.rest.is_none()
    }

    /// The one term of a sum that is a constant or oscillates.
    pub fn as_constant(&self) -> Option<Term> {
        match (&self.terms[..], &self.rest) {
            ([], None) => Some(Term::constant(Real::zero())),
            ([only], None) if only.scale.is_one() => Some(only.clone()),
            _ => None,
        }
    }

    /// The order of the whole sum; `None` for zero.
    pub fn order(&self) -> Option<Rest> {
        self.terms.first().map(Term::order).or_else(|| self.rest.clone())
    }

    pub fn negated(mut self) -> Self {
        for term in &mut self.terms {
            term.coefficient = -std::mem::replace(&mut term.coefficient, Real::Undefined);
        }
        self.rest.iter_mut().for_each(|rest| rest.sign = rest.sign.map(Ordering::reverse));
        self
    }

    /// From terms in order, of which the rest may swallow some, and which may be too many.
    fn new(mut terms: Vec<Term>, mut rest: Option<Rest>, horizon: &Horizon) -> Resolved<Self> {
        terms.retain(|term| !term.coefficient.is_zero());
        if let Some(term) = terms.iter().find(|term| !term.coefficient.is_bounded()) {
            return Err(term.obstacle());
        }
        if let Some(dropped) = terms.get(horizon.length) {
            rest = Rest::plus(Some(dropped.order()), rest, horizon)?;
            terms.truncate(horizon.length);
        }
        while let Some((last, own)) = terms.last().zip(rest.as_mut()) {
            match last.scale.compare(&own.scale, horizon)? {
                Ordering::Greater => break,
                Ordering::Equal if last.coefficient.sign() != own.sign => own.sign = None,
                Ordering::Equal | Ordering::Less => {}
            }
            terms.pop();
        }
        Ok(Self { terms, rest })
    }

    pub fn plus(self, other: Self, horizon: &Horizon) -> Resolved<Self> {
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        let mut others = other.terms.into_iter().peekable();
        for mut term in self.terms {
            while let Some(next) = others.peek() {
                match next.scale.compare(&term.scale, horizon)? {
                    Ordering::Less => break,
                    Ordering::Greater => terms.extend(others.next()),
                    Ordering::Equal => {
                        term.coefficient += &next.coefficient;
                        term.oscillates |= next.oscillates;
                        others.next();
                    }
                }
            }
            terms.push(term);
        }
        terms.extend(others);
        Self::new(terms, Rest::plus(self.rest, other.rest, horizon)?, horizon)
    }

    pub fn times(&self, other: &Self, horizon: &Horizon) -> Resolved<Self> {
        let first = other.terms.first().map(Term::order);
        let rest = Rest::plus(
            Rest::times(self.order().as_ref(), other.rest.as_ref(), horizon)?,
            Rest::times(self.rest.as_ref(), first.as_ref(), horizon)?,
            horizon,
        )?;
        let mut total = Self { terms: Vec::new(), rest };
        for term in &self.terms {
            let mut row = Vec::new();
            for factor in &other.terms {
                let product = term.times(factor, horizon)?;
                if total.swallows(&product.scale, horizon)? {
                    break;
                }
                row.push(product);
            }
            total = total.plus(Self { terms: row, rest: None }, horizon)?;
        }
        Ok(total)
    }

    /// Whether the scale is smaller than that of the rest.
    pub fn swallows(&self, scale: &Monomial, horizon: &Horizon) -> Resolved<bool> {
        self.rest
            .as_ref()
            .map_or(Ok(false), |rest| Ok(scale.compare(&rest.scale, horizon)?.is_lt()))
    }

    /// The terms from the first that is not taken for zero.
    pub fn significant(&self, horizon: &Horizon) -> &[Term] {
        let is_zero = |term: &&Term| {
            !term.oscillates && horizon.sign(&term.coefficient) == Ok(Ordering::Equal)
        };
        &self.terms[self.terms.iter().take_while(is_zero).count()..]
    }

    pub fn leading(&self, horizon: &Horizon) -> Leading {
        let (Rest { scale, sign }, obstacle, coefficient) =
            match (self.significant(horizon).first(), &self.rest) {
                (Some(term), _) => {
                    let coefficient = (!term.oscillates).then(|| term.coefficient.clone());
                    (term.order(), term.obstacle(), coefficient)
                }
                (None, Some(rest)) => (rest.clone(), Obstacle::Terms, None),
                (None, None) => return Leading::Zero,
            };
        match sign {
            Some(sign) => Leading::Exactly { sign, scale, coefficient },
            None => Leading::AtMost { scale, obstacle },
        }
    }

    pub fn split(&self, horizon: &Horizon) -> Resolved<Parts> {
        let mut parts = Parts {
            growing: Self::default(),
            constant: Some(Term::constant(Real::zero())),
            small: Self::default(),
        };
        for term in self.terms.iter().cloned() {
            match term.scale.growth(horizon)? {
                Ordering::Greater => parts.growing.terms.push(term),
                Ordering::Equal => parts.constant = Some(term),
                Ordering::Less => parts.small.terms.push(term),
            }
        }
        match self.rest.as_ref().map(|rest| rest.scale.growth(horizon)).transpose()? {
            Some(Ordering::Greater) => {
                (parts.growing.rest, parts.constant) = (self.rest.clone(), None)
            }
            Some(Ordering::Equal) => parts.constant = None,
            Some(Ordering::Less) | None => parts.small.rest = self.rest.clone(),
        }
        Ok(parts)
    }
}
