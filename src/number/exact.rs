//! Exact forms: a rational, plus rational multiples of π and of logarithms of whole numbers.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use rug::float::MiniFloat;
use rug::ops::Pow;
use rug::{Integer, Rational};

use super::Ball;

/// `rational + sum of weight * atom`, with no zero weight.
///
/// 1, π and the logarithms of pairwise coprime bases are linearly independent over the rationals
/// (Baker). So after [`Self::reduced`] a form is rational only if it has no atom. Every operation
/// keeps that true: it reduces a form unless one atom is plainly independent of the others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exact {
    rational: Rational,
    atoms: BTreeMap<Atom, Rational>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    Pi,
    /// Of a small prime, or of a number with no such factor.
    Log(Integer),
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

/// The numerator and the denominator, if both are small.
fn small(q: &Rational) -> Option<(i32, u32)> {
    q.numer().to_i32().zip(q.denom().to_u32())
}

/// Within one unit in the last place.
pub fn to_double(q: &Rational) -> f64 {
    small(q).map_or_else(|| q.to_f64(), |(above, below)| f64::from(above) / f64::from(below))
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
        Self { rational, atoms: BTreeMap::new() }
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

    pub fn pi() -> Self {
        Self { rational: Rational::new(), atoms: BTreeMap::from([(Atom::Pi, 1.into())]) }
    }

    /// q, if this is q π.
    pub fn half_turns(&self) -> Option<&Rational> {
        self.atoms.get(&Atom::Pi).filter(|_| !self.is_sum())
    }

    /// Whether it has several terms.
    pub fn is_sum(&self) -> bool {
        self.atoms.len() + usize::from(!self.rational.is_zero()) > 1
    }

    fn bases(&self) -> impl Iterator<Item = &Integer> {
        self.atoms
            .keys()
            .filter_map(|atom| if let Atom::Log(base) = atom { Some(base) } else { None })
    }

    fn add_log(&mut self, base: Integer, weight: Rational) {
        if base != 1 {
            self.add_atom(Atom::Log(base), weight);
        }
    }

    fn add_atom(&mut self, atom: Atom, weight: Rational) {
        let total = self.atoms.remove(&atom).unwrap_or_default() + weight;
        if !total.is_zero() {
            self.atoms.insert(atom, total);
        }
    }

    /// The rational part, and the formula of each atom with its weight.
    pub fn parts(&self) -> (&Rational, impl Iterator<Item = (String, &Rational)>) {
        (&self.rational, self.atoms.iter().map(|(atom, weight)| (atom.to_string(), weight)))
    }

    /// The value, if it is rational.
    pub fn as_rational(&self) -> Option<&Rational> {
        self.atoms.is_empty().then_some(&self.rational)
    }

    pub fn is_too_large(&self) -> bool {
        size_of(&self.rational) > SIZE_LIMIT
    }

    pub fn add(&mut self, other: &Self) {
        self.rational += &other.rational;
        for (atom, weight) in &other.atoms {
            self.add_atom(atom.clone(), weight.clone());
        }
        // Large bases can cancel unseen, as in log(10201) - 2 log(101).
        let has_small_prime = || self.bases().next().is_some_and(|base| *base < 100);
        if !other.atoms.is_empty() && self.atoms.len() > 1 && !has_small_prime() {
            *self = self.reduced();
        }
    }

    pub fn scale(&mut self, factor: &Rational) {
        if factor.is_zero() {
            self.atoms.clear();
        }
        self.rational *= factor;
        self.atoms.values_mut().for_each(|weight| *weight *= factor);
    }

    /// `self / divisor`, if the two are proportional.
    pub fn ratio(&self, divisor: &Self) -> Option<Rational> {
        let bases = coprime_basis(self.bases().chain(divisor.bases()));
        let (above, mut below) = (self.over(&bases), divisor.over(&bases));
        let (base, weight) = below.atoms.first_key_value()?;
        let ratio = above.atoms.get(base).cloned().unwrap_or_default() / weight;
        below.scale(&ratio);
        (above == below).then_some(ratio)
    }

    /// `exp(self)`, if that is rational and not too large.
    pub fn exp(&self) -> Option<Rational> {
        self.rational.is_zero().then_some(())?;
        let is_whole = self.atoms.values().all(Rational::is_integer);
        let reduced = (!is_whole).then(|| self.reduced());
        reduced.as_ref().unwrap_or(self).atoms.iter().try_fold(
            Rational::from(1),
            |product, (atom, weight)| {
                let Atom::Log(base) = atom else { return None };
                Some(product * rational_power(&Rational::from(base), weight)?)
            },
        )
    }

    /// The same number over pairwise coprime bases.
    pub fn reduced(&self) -> Self {
        self.over(&coprime_basis(self.bases()))
    }

    /// Rewrites over `bases`, of whose powers each present base is a product.
    fn over(&self, bases: &[Integer]) -> Self {
        let mut form = Self::from(self.rational.clone());
        for (atom, weight) in &self.atoms {
            let whole = match atom {
                Atom::Log(whole) if bases.binary_search(whole).is_err() => whole,
                Atom::Log(_) | Atom::Pi => {
                    form.add_atom(atom.clone(), weight.clone());
                    continue;
                }
            };
            for base in bases.iter().filter(|base| whole.is_divisible(base)) {
                form.add_log(base.clone(), weight.clone() * whole.clone().remove_factor_mut(base));
            }
        }
        form
    }

    fn sum(&self, prec: u32) -> Ball {
        // MPFR divides by a machine number much faster than it rounds a fraction.
        let mut sum = match small(&self.rational) {
            Some((above, below)) => Ball::new(MiniFloat::from(above).borrow_excl() / below, prec),
            None => Ball::new(&self.rational, prec),
        };
        for (atom, weight) in &self.atoms {
            let value = match atom {
                Atom::Pi => Ball::new(rug::float::Constant::Pi, prec),
                Atom::Log(base) => Ball::new(base, prec).log(),
            };
            sum.add_product(&Ball::new(weight, prec), &value);
        }
        sum
    }

    /// A ball with `prec` accurate bits, however much the terms cancel.
    pub fn to_ball(&self, prec: u32) -> Ball {
        if self.atoms.is_empty() {
            return self.sum(prec);
        }
        let mut ball = self.sum(prec + 64);
        if ball.accurate_bits() < f64::from(prec) {
            // A form with an atom is not zero, so this ends.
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
            form.atoms.iter().map(|(atom, weight)| (weight, Some(atom))).collect();
        if !form.rational.is_zero() || terms.is_empty() {
            terms.insert(0, (&form.rational, None));
        }
        terms.sort_by_key(|(weight, _)| weight.is_negative());
        for (at, (weight, atom)) in terms.into_iter().enumerate() {
            out.write_str(
                [["", "-"], [" + ", " - "]][at.min(1)][usize::from(weight.is_negative())],
            )?;
            match (&*weight.as_abs(), atom) {
                (size, None) => write!(out, "{size}")?,
                (size, Some(atom)) if *size == 1 => write!(out, "{atom}")?,
                (size, Some(atom)) => write!(out, "{size}*{atom}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pi => out.write_str("pi"),
            Self::Log(base) => write!(out, "log({base})"),
        }
    }
}
