//! Laurent series in one variable x, over any coefficients, which keep track of what they leave out.
//!
//! If the variable has a range, the remainder is R x^k with an enclosure of R that holds all over
//! that range: a Taylor model. If it has none, the remainder is just O(x^k) as x tends to 0.

mod arithmetic;
mod functions;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::{Scalar, taylor};

/// The sum of `coefficients[k] x^(start + k)`, and a rest.
///
/// The first coefficient is never certainly zero, but may be a ball that holds zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Series<C> {
    start: i64,
    coefficients: Vec<C>,
    rest: Rest<C>,
    /// A constant may have none.
    variable: Option<Arc<Variable<C>>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Rest<C> {
    Zero,
    /// This factor, times the next power of x. It means nothing unless the variable has a range.
    Next(C),
    /// The function has no such series, as log x, or none could be found.
    Unknown,
}

#[derive(Debug, PartialEq)]
pub struct Variable<C> {
    /// How many coefficients to keep of an infinite series.
    pub length: usize,
    /// The precision of the constants that functions bring in.
    pub prec: u32,
    /// An enclosure of x.
    pub range: Option<C>,
}

impl<C: Scalar> Series<C> {
    /// x itself.
    pub fn variable(variable: Variable<C>) -> Self {
        let one = C::from_real(super::Real::exact(1, variable.prec));
        Self::new(1, vec![one], Rest::Zero, Some(Arc::new(variable)))
    }

    pub fn constant(value: C) -> Self {
        Self::new(0, vec![value], Rest::Zero, None)
    }

    fn unknown() -> Self {
        Self { start: 0, coefficients: Vec::new(), rest: Rest::Unknown, variable: None }
    }

    fn new(
        mut start: i64,
        mut coefficients: Vec<C>,
        rest: Rest<C>,
        variable: Option<Arc<Variable<C>>>,
    ) -> Self {
        let zeros = coefficients.iter().take_while(|c| c.is_zero()).count();
        coefficients.drain(..zeros);
        start += zeros as i64;
        if matches!(rest, Rest::Zero) {
            while coefficients.pop_if(|c| c.is_zero()).is_some() {}
            start = if coefficients.is_empty() { 0 } else { start };
        }
        let series = Self { start, coefficients, rest, variable };
        let is_finite = |c: &C| !c.is_infinite() && !c.is_undefined();
        let is_sound = series.is_constant() || series.coefficients.iter().all(is_finite);
        if is_sound { series } else { Self::unknown() }
    }

    /// The rest `factor` x^`power` alone, in the variable of this series.
    pub fn remainder(&self, factor: C, power: i64) -> Self {
        Self::new(power, Vec::new(), Rest::Next(factor), self.variable.clone())
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.rest, Rest::Unknown)
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.rest, Rest::Zero) && self.start == 0 && self.coefficients.len() <= 1
    }

    /// The power after the last coefficient.
    fn end(&self) -> i64 {
        self.start + self.coefficients.len() as i64
    }

    /// Each power with its coefficient.
    pub fn terms(&self) -> impl Iterator<Item = (i64, &C)> {
        (self.start..).zip(&self.coefficients)
    }

    /// The power and the factor of the rest, if there is one.
    pub fn rest(&self) -> Option<(i64, &C)> {
        if let Rest::Next(factor) = &self.rest { Some((self.end(), factor)) } else { None }
    }

    pub fn coefficient(&self, power: i64) -> C {
        let at = usize::try_from(power - self.start).ok();
        at.and_then(|at| self.coefficients.get(at)).cloned().unwrap_or_else(C::zero)
    }

    fn length(&self) -> i64 {
        self.variable.as_ref().map_or(1, |variable| variable.length as i64)
    }

    fn range(&self) -> Option<&C> {
        self.variable.as_ref()?.range.as_ref()
    }

    /// The terms from x^`power` on and the rest, over x^`power`, at `x`. The rest must not begin earlier.
    fn tail(&self, power: i64, x: &C) -> C {
        let rest = self.rest().map_or_else(C::zero, |(_, factor)| factor.clone());
        (power..self.end()).rfold(rest, |tail, k| tail * x + self.coefficient(k))
    }

    /// The factor of a rest that would begin at x^`power`.
    fn factor_from(&self, power: i64) -> C {
        self.range().map_or_else(C::zero, |x| self.tail(power, x))
    }

    /// The same function, with its terms from x^`power` on moved into the rest.
    #[must_use]
    pub fn truncated(mut self, power: i64) -> Self {
        if self.is_unknown() || power >= self.end() {
            return self;
        }
        let rest = Rest::Next(self.factor_from(power));
        self.coefficients.truncate((power - self.start).max(0) as usize);
        Self::new(self.start.min(power), self.coefficients, rest, self.variable)
    }

    /// Times x^`power`.
    fn shifted(self, power: i64) -> Self {
        Self::new(self.start + power, self.coefficients, self.rest, self.variable)
    }

    fn map(self, function: impl Fn(C) -> C) -> Self {
        let rest = match self.rest {
            Rest::Next(factor) => Rest::Next(function(factor)),
            rest @ (Rest::Zero | Rest::Unknown) => rest,
        };
        let coefficients = self.coefficients.into_iter().map(function).collect();
        Self::new(self.start, coefficients, rest, self.variable)
    }

    /// The same function over other coefficients. `first` may give sharper ones for some powers.
    pub fn converted<D: Scalar>(
        &self,
        convert: impl Fn(&C) -> D,
        first: impl Fn(i64) -> Option<D>,
    ) -> Series<D> {
        let rest = match &self.rest {
            Rest::Zero => Rest::Zero,
            Rest::Next(factor) => Rest::Next(convert(factor)),
            Rest::Unknown => Rest::Unknown,
        };
        let coefficients =
            self.terms().map(|(k, c)| first(k).unwrap_or_else(|| convert(c))).collect();
        let variable = self.variable.as_deref().map(|Variable { length, prec, range }| {
            Arc::new(Variable { length: *length, prec: *prec, range: range.as_ref().map(&convert) })
        });
        Series::new(self.start, coefficients, rest, variable)
    }

    /// The coefficient of x^`power`, if that comes before the rest.
    pub fn known_coefficient(&self, power: i64) -> Option<C> {
        let is_known = !self.is_unknown() && self.rest().is_none_or(|(end, _)| power < end);
        is_known.then(|| self.coefficient(power))
    }

    /// Encloses the function all over the range of x.
    pub fn enclosure(&self) -> Option<C> {
        let x = self.range().cloned().or_else(|| self.is_constant().then(C::zero))?;
        (self.start >= 0 && !self.is_unknown()).then(|| self.tail(0, &x))
    }

    /// The same function, whose coefficients below x^`order` the caller has proved to be zero.
    ///
    /// One that is certainly not zero stays: it shows the proof, or the sum, to be wrong.
    #[must_use]
    pub fn vanishing(mut self, order: i64) -> Self {
        let count = (order - self.start).clamp(0, self.coefficients.len() as i64) as usize;
        if self.coefficients[..count].iter().any(|c| c.is_nonzero() || c.is_undefined()) {
            return self;
        }
        self.coefficients.drain(..count);
        Self::new(self.start + count as i64, self.coefficients, self.rest, self.variable)
    }

    /// f(self), where `kernel` gives the coefficients of f of a power series.
    ///
    /// For each x, freeze the rest's factor at its value there. That leaves f of a polynomial, whose
    /// remainder is by Lagrange its next Taylor coefficient at some point between 0 and x.
    fn compose(&self, kernel: impl Fn(&[C]) -> Option<Vec<C>>) -> Self {
        let most = self.start.max(1) - 1 + self.length();
        let end = self.rest().map_or(most, |(power, _)| power.min(most));
        if self.is_unknown() || self.start < 0 || end < 1 {
            return Self::unknown();
        }
        let mut own: Vec<C> = (0..end).map(|k| self.coefficient(k)).collect();
        let Some(coefficients) = kernel(&own) else { return Self::unknown() };
        let factor = self.range().and_then(|x| {
            own.push(self.tail(end, x));
            taylor::shift(&mut own, &x.clone().between_zero_and());
            kernel(&own)?.pop()
        });
        let rest = Rest::Next(factor.unwrap_or_else(C::zero));
        Self::new(0, coefficients, rest, self.variable.clone())
    }
}
