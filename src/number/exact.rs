//! Exact forms: a rational plus rational multiples of logarithms of whole numbers.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use rug::ops::Pow;
use rug::{Integer, Rational};

use super::Ball;

/// `rational + sum of weight * log(base)`, with bases above 1 and no zero weight.
///
/// The logarithms of pairwise coprime bases, together with 1, are linearly independent over the
/// rationals. So after [`Self::reduced`] a form is zero only if it is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exact {
    rational: Rational,
    logs: BTreeMap<Integer, Rational>,
}

/// Bits past which an exact number is given up for a ball.
pub const SIZE_LIMIT: u32 = 1 << 21;

/// Dividing these out at once lets most terms cancel without a gcd.
const SMALL_PRIMES: [u32; 25] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97,
];

pub fn size_of(q: &Rational) -> u32 {
    q.numer().significant_bits().max(q.denom().significant_bits())
}

/// `base^exponent` for a base other than zero, if that is rational and not too large.
pub fn rational_power(base: &Rational, exponent: &Rational) -> Option<Rational> {
    if *base.as_abs() == 1 && exponent.is_integer() {
        return Some(if exponent.numer().is_even() { 1.into() } else { base.clone() });
    }
    let (power, degree) = (exponent.numer().to_i32()?, exponent.denom().to_u32()?);
    if u64::from(size_of(base)) * u64::from(power.unsigned_abs()) / u64::from(degree)
        > u64::from(SIZE_LIMIT)
    {
        return None;
    }
    let root = |x: &Integer| {
        if degree == 1 || *x == 1 {
            return Some(x.clone());
        }
        (x.is_positive() && degree < x.significant_bits()).then_some(())?;
        let (root, remainder) = x.clone().root_rem(Integer::new(), degree);
        remainder.is_zero().then_some(root)
    };
    Some(Rational::from((root(base.numer())?, root(base.denom())?)).pow(power))
}

impl From<Rational> for Exact {
    fn from(rational: Rational) -> Self {
        Self { rational, logs: BTreeMap::new() }
    }
}

impl Exact {
    /// The logarithm of a positive rational.
    pub fn log(q: &Rational) -> Self {
        let mut form = Self::default();
        for (part, sign) in [(q.numer(), 1), (q.denom(), -1)] {
            let mut rest = part.clone();
            for prime in SMALL_PRIMES {
                if rest.is_divisible_u(prime) {
                    let power = rest.remove_factor_mut(&prime.into());
                    form.add_log(prime.into(), Rational::from(power) * sign);
                }
            }
            form.add_log(rest, sign.into());
        }
        form
    }

    fn add_log(&mut self, base: Integer, weight: Rational) {
        let total = self.logs.remove(&base).unwrap_or_default() + weight;
        if base != 1 && !total.is_zero() {
            self.logs.insert(base, total);
        }
    }

    /// The value, if no logarithm is written in it.
    pub fn as_rational(&self) -> Option<&Rational> {
        self.logs.is_empty().then_some(&self.rational)
    }

    pub fn is_too_large(&self) -> bool {
        size_of(&self.rational) > SIZE_LIMIT
    }

    pub fn add(&mut self, other: &Self) {
        self.rational += &other.rational;
        for (base, weight) in &other.logs {
            self.add_log(base.clone(), weight.clone());
        }
    }

    pub fn scale(&mut self, factor: &Rational) {
        if factor.is_zero() {
            self.logs.clear();
        }
        self.rational *= factor;
        self.logs.values_mut().for_each(|weight| *weight *= factor);
    }

    /// `self / divisor`, if the two are proportional.
    pub fn ratio(&self, divisor: &Self) -> Option<Rational> {
        let bases = coprime_basis(self.logs.keys().chain(divisor.logs.keys()));
        let (above, mut below) = (self.over(&bases), divisor.over(&bases));
        let (base, weight) = below.logs.first_key_value()?;
        let ratio = above.logs.get(base).cloned().unwrap_or_default() / weight;
        below.scale(&ratio);
        (above == below).then_some(ratio)
    }

    /// `exp(self)`, if that is rational and not too large.
    pub fn exp(&self) -> Option<Rational> {
        self.rational.is_zero().then_some(())?;
        self.logs.iter().try_fold(Rational::from(1), |product, (base, weight)| {
            Some(product * rational_power(&Rational::from(base), weight)?)
        })
    }

    /// The same number over pairwise coprime bases.
    pub fn reduced(&self) -> Self {
        self.over(&coprime_basis(self.logs.keys()))
    }

    /// Rewrites over `bases`, of whose powers each present base is a product.
    fn over(&self, bases: &[Integer]) -> Self {
        let mut form = Self::from(self.rational.clone());
        for (whole, weight) in &self.logs {
            if bases.binary_search(whole).is_ok() {
                form.add_log(whole.clone(), weight.clone());
                continue;
            }
            for base in bases.iter().filter(|base| whole.is_divisible(base)) {
                form.add_log(base.clone(), weight.clone() * whole.clone().remove_factor_mut(base));
            }
        }
        form
    }

    fn sum(&self, prec: u32) -> Ball {
        let mut sum = Ball::new(&self.rational, prec);
        for (base, weight) in &self.logs {
            sum.add_product(&Ball::new(weight, prec), &Ball::new(base, prec).log());
        }
        sum
    }

    /// A ball with `prec` accurate bits, however much the terms cancel.
    pub fn to_ball(&self, prec: u32) -> Ball {
        if self.logs.is_empty() {
            return self.sum(prec);
        }
        let mut ball = self.sum(prec + 64);
        if ball.accurate_bits() < f64::from(prec) {
            // A reduced form with a logarithm is not zero, so this ends.
            let form = self.reduced();
            ball = form.sum(ball.prec());
            while ball.accurate_bits() < f64::from(prec) {
                ball = form.sum(2 * ball.prec());
            }
        }
        Ball::new(ball.mid(), prec).widened(ball.radius())
    }

    pub fn sign(&self) -> Option<Ordering> {
        self.as_rational().map_or_else(|| self.to_ball(64).sign(), |q| Some(q.cmp0()))
    }
}

/// Sorted, pairwise coprime numbers of whose powers each of `numbers` is a product.
fn coprime_basis<'a>(numbers: impl Iterator<Item = &'a Integer>) -> Vec<Integer> {
    let mut pending: Vec<Integer> = numbers.cloned().collect();
    pending.sort_by(|a, b| b.cmp(a));
    let (mut basis, mut product) = (Vec::<Integer>::new(), Integer::from(1));
    while let Some(mut x) = pending.pop() {
        let shared = Integer::from(x.gcd_ref(&product));
        let sharer = (shared != 1)
            .then(|| basis.iter().position(|b| Integer::from(b.gcd_ref(&shared)) != 1));
        if let Some(at) = sharer.flatten() {
            let common = Integer::from(basis[at].gcd_ref(&shared));
            x.remove_factor_mut(&common);
            pending.push(x);
            if common != basis[at] {
                let mut base = basis.swap_remove(at);
                product.div_exact_mut(&base);
                base.remove_factor_mut(&common);
                pending.extend([base, common]);
            }
        } else if x != 1 {
            product *= &x;
            basis.push(x);
        }
    }
    basis.sort();
    basis
}

impl fmt::Display for Exact {
    /// Such as `3/8`, or `3/4*log(3) - log(2)`: the reduced form, with its positive terms first.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let form = self.reduced();
        let mut terms: Vec<_> =
            form.logs.iter().map(|(base, weight)| (weight, Some(base))).collect();
        if !form.rational.is_zero() || terms.is_empty() {
            terms.insert(0, (&form.rational, None));
        }
        terms.sort_by_key(|(weight, _)| weight.is_negative());
        for (at, (weight, base)) in terms.into_iter().enumerate() {
            out.write_str(
                [["", "-"], [" + ", " - "]][at.min(1)][usize::from(weight.is_negative())],
            )?;
            match (&*weight.as_abs(), base) {
                (size, None) => write!(out, "{size}")?,
                (size, Some(base)) if *size == 1 => write!(out, "log({base})")?,
                (size, Some(base)) => write!(out, "{size}*log({base})")?,
            }
        }
        Ok(())
    }
}
