//! Functions of a Taylor model.

use std::cmp::Ordering;

use num_traits::Zero;

use super::TaylorModel;
use crate::number::gamma::log_gamma_coefficients;
use crate::number::{Arithmetic, Enclosure, Function, Order, Quick, Real, taylor};

impl TaylorModel {
    /// f(self), where `plain` is f of a ball and `kernel` gives the coefficients of f of a power series.
    ///
    /// At each point this is f(c + u), with c in the constant term's ball. By Lagrange, the last
    /// Taylor coefficient is taken somewhere between c and c + u, and so within the range.
    pub(super) fn compose(
        &self,
        plain: impl Fn(&Quick) -> Quick,
        kernel: impl Fn(&[Quick]) -> Option<Vec<Quick>>,
    ) -> Self {
        let range = self.range();
        let whole = Self::Constant(plain(&range));
        let Self::Varying(coefficients, domain) = self.clone().rounded() else { return whole };
        let degree = domain.monomials.degree;
        let near = kernel(&taylor::about(coefficients[0].clone(), degree));
        let last = kernel(&taylor::about(range, degree + 1)).and_then(|mut all| all.pop());
        let Some((near, last)) = near.zip(last).filter(|_| whole.is_bounded()) else {
            return whole;
        };
        let mut step = coefficients;
        step[0] = Quick::zero();
        let step = Self::new(step, domain);
        let next = |total: Self, c: Quick| total.times(&step) + Self::Constant(c);
        let model = near.into_iter().rfold(Self::Constant(last), next);
        // On a wide range the remainder can exceed all that the function varies by.
        let radius = |x: &Quick| x.real().ball(0).radius();
        let is_better = radius(&model.range()) <= radius(&whole.range()) * WIDER_AT_MOST.largest();
        if is_better { model } else { whole }
    }
}

/// A polynomial can still cancel against another, so it is kept while its range is no wider than this.
const WIDER_AT_MOST: Quick = Quick::Whole(2);

/// The Taylor coefficients of log Γ, or of its derivative.
fn of_gamma(function: Function, a: &[Quick], prec: u32) -> Vec<Quick> {
    let skipped = usize::from(function == Function::Digamma);
    let all = log_gamma_coefficients(&a[0].real(), a.len() + skipped, prec).into_iter().zip(0..);
    let factor = |k: usize| Real::whole(if skipped == 1 { k } else { 1 });
    all.skip(skipped).map(|(c, k)| Quick::from_real(c * factor(k))).collect()
}

impl Arithmetic for TaylorModel {
    fn from_real(x: Real) -> Self {
        Self::Constant(Quick::from_real(x))
    }

    fn whole(k: usize) -> Self {
        Self::Constant(Quick::whole(k))
    }

    fn apply(&self, function: Function) -> Self {
        let Self::Varying(_, domain) = self else {
            return Self::Constant(self.coefficients()[0].apply(function));
        };
        let is_of_gamma = matches!(function, Function::LogGamma | Function::Digamma);
        let kernel = |a: &[Quick]| match is_of_gamma && a[0].is_positive() {
            true => Some(of_gamma(function, a, domain.prec)),
            false => taylor::of_function(function, a, domain.prec),
        };
        match (function, self.sign()) {
            (Function::Abs, Some(Ordering::Less)) => -self.clone(),
            (Function::Abs, Some(_)) => self.clone(),
            _ => self.compose(|x| x.apply(function), kernel),
        }
    }

    fn log1p_deficit(&self) -> Self {
        // Its first coefficients are known without a subtraction, and the others are those of -log1p.
        let kernel = |a: &[Quick]| {
            let logs = taylor::of_function(Function::Log1p, a, 0)?;
            let first = [a[0].log1p_deficit(), a[0].clone() / (a[0].clone() + Quick::whole(1))];
            Some(first.into_iter().chain(logs.into_iter().skip(2).map(|c| -c)).collect())
        };
        self.compose(Quick::log1p_deficit, kernel)
    }

    fn pow(&self, exponent: &Self) -> Self {
        match (self, exponent) {
            (Self::Constant(base), Self::Constant(power)) => Self::Constant(base.pow(power)),
            (_, Self::Constant(power)) => match taylor::small_power(self, power) {
                Some(product) => product,
                None => self.compose(|x| x.pow(power), |a| Some(taylor::power(a, power))),
            },
            _ if self.is_positive() => (self.log() * exponent).exp(),
            _ => Self::Constant(self.range().pow(&exponent.range())),
        }
    }

    fn add_product(&mut self, a: &Self, b: &Self) {
        match (&mut *self, a, b) {
            (Self::Constant(total), Self::Constant(a), Self::Constant(b)) => {
                total.add_product(a, b)
            }
            _ => *self += a.times(b),
        }
    }
}
