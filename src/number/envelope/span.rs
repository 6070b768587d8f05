//! The n that an envelope covers, and the values that a monomial takes on them.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use num_traits::{One, Zero};
use rug::Integer;

use crate::number::expansion::{Horizon, LONGEST_PERIOD, Monomial, Residue};
use crate::number::{Arithmetic, Ball, Enclosure, Magnitude, Order, Quick, Real, TaylorModel};

#[derive(Debug)]
pub struct Span {
    first: Integer,
    /// The n are this far apart; 0 if there is only one.
    step: Integer,
    /// n and 1/n, if there is a last n.
    within: Option<[TaylorModel; 2]>,
    /// It has the number of terms to keep and the precision, and takes nothing for zero.
    pub(super) horizon: Horizon,
    /// Whether functions are expanded about n = inf, or taken of their argument's Taylor model in n.
    pub(super) expands: bool,
    /// Into how many residues the n must be split, to resolve the periodic terms met so far.
    parts: AtomicU32,
}

impl Span {
    /// `n` is the Taylor model of n, if the span ends.
    pub fn new(
        (first, step): (Integer, Integer),
        n: Option<TaylorModel>,
        length: usize,
        prec: u32,
        expands: bool,
    ) -> Self {
        let within = n.map(|n| [n.clone(), TaylorModel::one() / n]);
        let horizon = Horizon::new(length, prec, Residue::ALL, None);
        Self { first, step, within, horizon, expands, parts: AtomicU32::new(1) }
    }

    pub(super) fn ends(&self) -> bool {
        self.within.is_some()
    }

    pub fn parts(&self) -> u32 {
        self.parts.load(Relaxed)
    }

    /// n modulo `period`, if all the n agree on it. If not, a split is asked for.
    pub fn remainder(&self, period: &Integer) -> Option<u32> {
        let period = period.to_u32()?;
        let parts = period / self.step.clone().gcd_u(period).to_u32()?;
        let finer = |so_far: u32| {
            Integer::from(so_far).lcm_u(parts).to_u32().filter(|finer| *finer <= LONGEST_PERIOD)
        };
        // A period that is too long is left as an oscillation.
        let _ = self.parts.fetch_update(Relaxed, Relaxed, finer);
        (parts == 1).then(|| self.first.mod_u(period))
    }

    /// The value of a monomial at the first n.
    pub(super) fn at_first(&self, scale: &Monomial) -> Real {
        scale.at(&Real::exact(&self.first, self.horizon.prec).rounded())
    }

    /// Encloses a monomial at every n.
    pub(super) fn value(&self, scale: &Monomial) -> TaylorModel {
        match &self.within {
            _ if scale.is_one() => TaylorModel::one(),
            Some([_, reciprocal]) if scale.as_power_of_n() == Some(-Real::one()) => {
                reciprocal.clone()
            }
            Some([n, _]) => scale.at(n),
            None => TaylorModel::Constant(match self.supremum(scale) {
                Some(most) => Quick::from_real(most.between_zero_and()),
                None => Quick::within(Magnitude::INFINITY, self.horizon.prec),
            }),
        }
    }

    /// A ball that reaches as high as a vanishing monomial does from the first n on.
    ///
    /// If its logarithm is the sum of c_j g_j with g_0 the largest, that is g_0 times the sum of
    /// c_j g_j/g_0, in which the ratios vanish and have fewer levels of exponentials.
    pub(super) fn supremum(&self, scale: &Monomial) -> Option<Real> {
        (scale.growth(&self.horizon).ok()? == Ordering::Less).then_some(())?;
        if !scale.is_exponential() {
            return self.falls(scale).then(|| self.at_first(scale));
        }
        let terms: Vec<(Real, Monomial)> = scale.log().collect();
        let mut largest = &terms[0].1;
        for (_, other) in &terms[1..] {
            if other.compare(largest, &self.horizon).ok()?.is_gt() {
                largest = other;
            }
        }
        let (inverse, mut factor) = (largest.pow(&-Real::one()), Real::whole(0));
        for (coefficient, own) in &terms {
            let ratio = own.times(&inverse, &self.horizon).ok()?;
            let size = if ratio.is_one() {
                Real::one()
            } else {
                self.supremum(&ratio)?.between_zero_and()
            };
            factor.add_product(coefficient, &size);
        }
        let upper = |x: &Real| Real::Ball(Ball::new(x.ball(0).upper(), self.horizon.prec));
        let (factor, inverse) = (upper(&factor), upper(&self.supremum(&inverse)?));
        factor.is_negative().then(|| (factor / inverse).exp())
    }

    /// Whether a product of powers a_k of the iterated logarithms L_k falls from the first n on.
    ///
    /// Its logarithmic derivative in log n is a_0 + (a_1 + (a_2 + ...)/L_2)/L_1, and each L_k rises
    /// once it is above zero.
    fn falls(&self, scale: &Monomial) -> bool {
        let powers = scale.powers();
        let log = |depth: usize| self.at_first(&Monomial::iterated_log(depth));
        if !(1..powers.len()).all(|depth| log(depth).is_positive()) {
            return false;
        }
        let first = powers.iter().take_while(|power| power.is_zero()).count();
        let inner = |slope: Real, depth: usize| {
            slope * (Real::one() / log(depth + 1)).between_zero_and() + &powers[depth]
        };
        let last = powers.len() - 1;
        (first..last).rfold(powers[last].clone(), inner).is_negative()
    }
}
