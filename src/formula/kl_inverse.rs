//! The largest q at which the divergence of Bernoulli(p) from Bernoulli(q) is at most c.

use crate::number::{Function, Real, Scalar};

/// Newton's method gains a bit at each step at the least, and soon doubles them.
const MOST_STEPS: usize = 40;

/// In y = -log(1 - q), the divergence less c is a convex f that rises from -c at q = p. So Newton's step
/// from any later y lands at or past the root, and the chord from the start to there meets 0 before it.
pub fn kl_inverse<T: Scalar>(p: &T, c: &T) -> T {
    let rest = T::one() - p;
    if p.is_negative() || rest.is_negative() || c.is_negative() {
        return T::from_real(Real::Undefined);
    }
    if rest.is_zero() || c.is_infinite() {
        return T::one();
    }
    let q_at = |y: &T| -(-y.clone()).apply(Function::Expm1);
    let (start, entropy) = (-rest.log(), -(p.log() * p + rest.log() * &rest));
    if p.is_zero() || c.is_zero() {
        return if c.is_zero() { p.clone() } else { q_at(c) };
    }
    let f = |y: &T| rest.clone() * y - q_at(y).log() * p - &entropy - c;
    let step = |y: &T| f(y) / (T::one() - p.clone() / q_at(y));
    // Both lie past the root: the first drops -p log q, and the second is a refinement of Pinsker's inequality.
    let mut y = (entropy.clone() + c) / &rest;
    let room = rest.clone()
        - (p.clone() * c * T::whole(2)).apply(Function::Sqrt)
        - c.clone() * T::whole(2);
    if room.is_positive() {
        y = y.smaller(&-room.log());
    }
    for _ in 0..MOST_STEPS {
        y = y.centre();
        let change = step(&y);
        if !change.is_nonzero() {
            break;
        }
        y -= change;
    }
    let upper = y.clone() - step(&y);
    let excess = f(&upper);
    let shortfall = (upper.clone() - start) * &excess / (excess + c);
    // The chord needs c above 0, and the step a y past the start.
    match c.is_positive() && (q_at(&y) - p).is_positive() {
        true => q_at(&(upper - shortfall.between_zero_and())),
        false => (rest.clone() - room).between_zero_and() + p,
    }
}
