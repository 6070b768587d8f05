//! What the expansions of `lgamma` and `digamma` need: Bernoulli numbers and the polygamma functions.

use num_traits::One;
use rug::{Integer, Rational};

use super::{Arithmetic, Enclosure, Function, Order, Real, sum};

/// B_2, B_4, ..., B_(2 count), from the tangent numbers by Brent and Harvey's recurrence.
pub fn bernoulli_numbers(count: usize) -> Vec<Rational> {
    let mut tangents: Vec<Integer> =
        (0..count).map(|k| Integer::factorial(k as u32).into()).collect();
    for k in 1..count {
        for j in k..count {
            tangents[j] = tangents[j - 1].clone() * (j - k) + tangents[j].clone() * (j - k + 2);
        }
    }
    let number = |(tangent, k): (Integer, u32)| {
        let four_to_k = Integer::from(1) << (2 * k);
        let size = Rational::from((tangent * (2 * k), (four_to_k.clone() - 1) * four_to_k));
        if k % 2 == 1 { size } else { -size }
    };
    tangents.into_iter().zip(1..).map(number).collect()
}

/// The first `count` Taylor coefficients of log Γ at `x`; where Γ is negative, the first is undefined. From the third on, the k-th is
/// (-1)^k ζ(k, x)/k.
pub fn log_gamma_coefficients(x: &Real, count: usize, prec: u32) -> Vec<Real> {
    let bernoulli = bernoulli_numbers(prec as usize / 8 + 2);
    let x = (x.clone() * Real::exact(1, prec)).rounded();
    let coefficient = |k: usize| {
        let size = hurwitz_zeta(k, &x, &bernoulli) / Real::whole(k);
        if k.is_multiple_of(2) { size } else { -size }
    };
    let first = [Function::LogGamma, Function::Digamma].map(|function| x.apply(function));
    first.into_iter().chain((2..count).map(coefficient)).take(count).collect()
}

/// The sum over j >= 0 of (x + j)^-s, by Euler and Maclaurin from a point far to the right.
///
/// There all derivatives of the summand alternate in sign, so the remainder lies between 0 and the
/// first term that is left out.
fn hurwitz_zeta(s: usize, x: &Real, bernoulli: &[Rational]) -> Real {
    let steps = 4 * bernoulli.len() + s + (-x.approximate()).max(0.0) as usize;
    let at = |j: usize| x.clone() + Real::whole(j);
    let summand = |j: usize| at(j).pow(&-Real::whole(s));
    let (start, first) = (at(steps), summand(steps));
    let mut total = sum((0..steps).map(summand))
        + (start.clone() / Real::whole(s - 1) + Real::one() / Real::whole(2)) * &first;
    let mut factor = first * Real::whole(s) / Real::whole(2) / &start;
    for (number, k) in bernoulli.iter().zip(1..) {
        let term = factor.clone() * Real::exact(number, 0);
        total += if k == bernoulli.len() { term.between_zero_and() } else { term };
        factor = factor * Real::whole((s + 2 * k - 1) * (s + 2 * k))
            / Real::whole((2 * k + 1) * (2 * k + 2))
            / start.square();
    }
    total
}
