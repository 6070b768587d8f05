//! Truncated Laurent series in x = 1/n, which keep track of how far they are known.

mod arithmetic;

use std::cmp::Ordering;

use num_traits::{One, Zero};

use super::{Function, Real, Scalar, dot};

/// `sum of coefficients[k] x^(start + k)`, plus O(x^known).
///
/// The first coefficient is never certainly zero, but may be a ball that holds zero.
/// A function with no such expansion, as exp(n) or log(n), has one undefined coefficient.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    start: i64,
    coefficients: Vec<Real>,
    known: i64,
    /// How many coefficients to keep of an infinite series; 0 leaves that to the other operand.
    length: usize,
}

/// The `known` of a finite sum with no remainder, and the `start` of zero.
const ALL: i64 = 1 << 40;

impl Series {
    /// n itself. What is computed from it keeps `length` coefficients.
    pub fn n(length: usize, prec: u32) -> Self {
        Self::new(-1, vec![Real::exact(1, prec)], ALL, length)
    }

    fn new(mut start: i64, mut coefficients: Vec<Real>, known: i64, length: usize) -> Self {
        if coefficients.iter().any(Real::is_undefined)
            || (length > 0 && coefficients.iter().any(Real::is_infinite))
        {
            return Self { start: 0, coefficients: vec![Real::Undefined], known: ALL, length };
        }
        let zeros = coefficients.iter().take_while(|c| c.is_zero()).count();
        coefficients.drain(..zeros);
        start += zeros as i64;
        let mut known = if known > ALL / 2 { ALL } else { known };
        if coefficients.len() > length.max(1) {
            known = known.min(start + length.max(1) as i64);
        }
        coefficients.truncate((known - start).max(0) as usize);
        Self {
            start: if coefficients.is_empty() { known } else { start },
            coefficients,
            known,
            length,
        }
    }

    fn none(&self) -> Self {
        Self::from_real(Real::Undefined)
    }

    /// O(1) with no known coefficient: more terms or more precision may do better.
    fn unknown(&self) -> Self {
        Self::new(0, vec![], -ALL / 4, self.length)
    }

    /// Every power below this one is known.
    pub fn known(&self) -> i64 {
        self.known
    }

    pub fn coefficient(&self, power: i64) -> Real {
        let at = usize::try_from(power - self.start).ok();
        at.and_then(|at| self.coefficients.get(at)).cloned().unwrap_or_else(Real::zero)
    }

    fn as_constant(&self) -> Option<Real> {
        let is_constant = self.known == ALL
            && (self.is_zero() || self.start == 0 && self.coefficients.len() == 1);
        is_constant.then(|| self.coefficient(0))
    }

    fn shifted(&self, by: i64) -> Self {
        Self::new(self.start + by, self.coefficients.clone(), self.known + by, self.length)
    }

    fn scaled(mut self, factor: &Real) -> Self {
        self.coefficients.iter_mut().for_each(|c| *c *= factor);
        Self::new(self.start, self.coefficients, self.known, self.length)
    }

    /// The power series that `next` builds term by term from this one's, for a start of 0 or more.
    fn recur(&self, first: Real, next: impl Fn(&[Real], &[Real]) -> Real) -> Self {
        let known = self.known.min(self.start.max(1) - 1 + self.length.max(1) as i64);
        let own: Vec<Real> = (0..known).map(|k| self.coefficient(k)).collect();
        let mut terms = vec![first];
        for k in 1..own.len() {
            terms.push(next(&own[..=k], &terms));
        }
        Self::new(0, terms, known, self.length.max(1))
    }

    /// f(self), from f at the constant term and the series of f'(self).
    fn integral(&self, function: Function, slope: &Self) -> Self {
        let mut f = self.recur(self.coefficient(0).apply(function), |a, _| {
            let k = a.len() - 1;
            let terms =
                (1..=k).map(|j| a[j].clone() * Real::whole(j) * slope.coefficient((k - j) as i64));
            super::sum(terms) / Real::whole(k)
        });
        f += Self::new(0, vec![], slope.known + 1, 0);
        f
    }

    /// The sum of `taylor(k) * self^k`, for a series that vanishes.
    fn compose(&self, first: usize, taylor: impl Fn(usize) -> Real) -> Self {
        let last = first + self.length.max(1);
        let mut total = Self::new(0, vec![], 0, self.length);
        for k in (0..last).rev() {
            total =
                total * self + Self::from_real(if k < first { Real::zero() } else { taylor(k) });
        }
        total
    }

    fn sin_cos(&self) -> (Self, Self) {
        let constant = self.coefficient(0);
        let small = (self.clone() - Self::from_real(constant.clone())).vanishing(1);
        let part = |parity: usize| {
            small.compose(0, |k| {
                let factorial = Real::exact(rug::Integer::factorial(k as u32), 0);
                Real::exact([1, 0, -1, 0][(k + 4 - parity) % 4], 0) / factorial
            })
        };
        let (sin, cos) = (constant.apply(Function::Sin), constant.apply(Function::Cos));
        let (even, odd) = (part(0), part(1));
        (even.clone().scaled(&sin) + odd.clone().scaled(&cos), even.scaled(&cos) - odd.scaled(&sin))
    }
}

impl Scalar for Series {
    fn from_real(x: Real) -> Self {
        Self::new(0, vec![x], ALL, 0)
    }

    fn apply(&self, function: Function) -> Self {
        use Function::*;
        if let Some(constant) = self.as_constant() {
            return Self::from_real(constant.apply(function));
        }
        match (function, self.sign()) {
            (Abs, Some(Ordering::Less)) => -self.clone(),
            (Abs, Some(_)) => self.clone(),
            (Sqrt, _) => self.pow(&Self::from_real(Real::exact((1, 2), 0))),
            (Log1p, _) => (self.clone() + Self::one()).log(),
            (Expm1, _) => self.exp() - Self::one(),
            (Abs | Log, None) => self.unknown(),
            (_, None) if self.start < 0 || self.known < 1 => self.unknown(),
            (Floor | LogGamma | Digamma, _) => self.none(),
            _ if self.start < 0 || function == Log && self.start > 0 => self.none(),
            // (exp a)' = a' exp a
            (Exp, _) => {
                let slope: Vec<Real> = (1..self.known.min(self.start + self.length as i64 + 1))
                    .map(|j| self.coefficient(j) * Real::whole(j as usize))
                    .collect();
                self.recur(self.coefficient(0).exp(), |_, f| {
                    dot(&slope, f.iter().rev()) / Real::whole(f.len())
                })
            }
            (Log, _) => self.integral(Log, &(Self::one() / self)),
            (Atan, _) => self.integral(Atan, &(Self::one() / (Self::one() + self.square()))),
            (Erf, _) => {
                let prec = self.coefficient(self.start).prec();
                let scale = Real::whole(2) / Real::pi(prec).apply(Sqrt);
                self.integral(Erf, &(-self.square()).exp().scaled(&scale))
            }
            (Sin, _) => self.sin_cos().0,
            (Cos, _) => self.sin_cos().1,
        }
    }

    fn log1p_deficit(&self) -> Self {
        if self.start < 1 {
            return self.clone() - self.apply(Function::Log1p);
        }
        self.compose(2, |k| Real::exact((if k % 2 == 0 { 1 } else { -1 }, k), 0))
    }

    fn pow(&self, exponent: &Self) -> Self {
        let Some(power) = exponent.as_constant() else {
            return (self.log() * exponent).exp();
        };
        if let Some(base) = self.as_constant() {
            return Self::from_real(base.pow(&power));
        }
        let whole =
            |x: &Real| x.as_rational().filter(|q| q.is_integer()).and_then(|q| q.numer().to_i16());
        if let Some(k @ 0..=64) = whole(&power) {
            return (0..k).fold(Self::one(), |product, _| product * self);
        }
        if self.sign().is_none() {
            return self.unknown();
        }
        let Some(shift) = whole(&(power.clone() * Real::exact(self.start, 0))) else {
            return self.none();
        };
        // a (a^p)' = p a' a^p
        let unit = self.shifted(-self.start).recur(self.coefficients[0].pow(&power), |a, f| {
            let k = f.len();
            let weight = |j: usize| power.clone() * Real::whole(j) - Real::whole(k - j);
            super::sum((1..=k).map(|j| weight(j) * &a[j] * &f[k - j])) / Real::whole(k) / &a[0]
        });
        unit.shifted(shift.into())
    }

    fn larger(&self, other: &Self) -> Self {
        if let Some((a, b)) = self.as_constant().zip(other.as_constant()) {
            return Self::from_real(a.larger(&b));
        }
        let difference = other.clone() - self;
        match difference.sign() {
            Some(Ordering::Greater) => other.clone(),
            Some(_) => self.clone(),
            None if difference.is_undefined() => difference,
            // Each coefficient lies between the two, and from the first that differs the order matters.
            None => {
                let Self { start, coefficients, mut known, length } = difference;
                if let Some(at) =
                    coefficients.iter().position(|c| matches!(c.sign(), Some(sign) if sign.is_ne()))
                {
                    known = start + at as i64;
                }
                Self::new(
                    start,
                    coefficients.into_iter().map(Real::fraction_of).collect(),
                    known,
                    length,
                ) + self
            }
        }
    }

    fn sign(&self) -> Option<Ordering> {
        if self.is_zero() { Some(Ordering::Equal) } else { self.coefficients.first()?.sign() }
    }

    fn approximate(&self) -> f64 {
        self.coefficient(0).approximate()
    }

    fn is_infinite(&self) -> bool {
        self.coefficients.first().is_some_and(Real::is_infinite)
    }

    fn is_undefined(&self) -> bool {
        self.coefficients.first().is_some_and(Real::is_undefined)
    }

    fn decay(&self) -> i64 {
        self.start
    }

    fn fraction_of(self) -> Self {
        if self.is_undefined() { self } else { Self::new(0, vec![], self.start, self.length) }
    }

    fn vanishing(self, order: i64) -> Self {
        // A coefficient that is certainly not zero stays: it shows the caller's proof, or the sum, to be wrong.
        let mut dropped = self.coefficients.iter().take((order - self.start).max(0) as usize);
        if order < 1
            || self.start >= order
            || dropped.any(|c| c.is_undefined() || c.sign().is_some_and(Ordering::is_ne))
        {
            return self;
        }
        let kept = self.coefficients.into_iter().skip((order - self.start) as usize).collect();
        Self::new(order, kept, self.known.max(order), self.length)
    }

    fn rounded(self) -> Self {
        Self { coefficients: self.coefficients.into_iter().map(Real::rounded).collect(), ..self }
    }
}

impl Zero for Series {
    fn zero() -> Self {
        Self::new(0, vec![], ALL, 0)
    }

    fn is_zero(&self) -> bool {
        self.start == ALL
    }
}

impl One for Series {
    fn one() -> Self {
        Self::from_real(Real::one())
    }
}
