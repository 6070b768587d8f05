//! The scale: products of real powers of n, log n, log log n, ..., and an exponential.

use std::cmp::Ordering;

use num_traits::{One, Zero};

use super::{Horizon, Obstacle, Resolved};
use crate::number::{Arithmetic, Decimal, Enclosure, Order, Real, sum};

/// Exponentials nest no deeper, as the cost of a comparison grows fast with their depth.
const DEEPEST: usize = 5;

/// Two different ones differ in order, since the logarithm of their ratio is a sum of growing terms.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Monomial {
    /// The powers of n, log n, log log n, ..., with no zero at the end.
    powers: Vec<Real>,
    /// The terms of the exponent, largest first. They grow, and none is an iterated logarithm.
    exponent: Vec<(Real, Monomial)>,
}

impl Monomial {
    pub fn power_of_n(power: Real) -> Self {
        Self { powers: if power.is_zero() { vec![] } else { vec![power] }, exponent: Vec::new() }
    }

    /// n^`power` (log n)^`logs`.
    pub fn with_logs(power: Real, logs: usize) -> Self {
        Self { powers: vec![power, Real::whole(logs)], exponent: Vec::new() }.trimmed()
    }

    /// The value at an n large enough for all its logarithms.
    pub fn at<T: Arithmetic>(&self, n: &T) -> T {
        let (mut value, mut base) = (T::one(), n.clone());
        for (depth, power) in self.powers.iter().enumerate() {
            base = if depth > 0 { base.log() } else { base };
            value *= base.pow(&T::from_real(power.clone()));
        }
        let term = |(rate, scale): &(Real, Self)| scale.at(n) * T::from_real(rate.clone());
        value * sum(self.exponent.iter().map(term)).exp()
    }

    /// The logarithm of n, taken `depth` times.
    pub(in crate::number) fn iterated_log(depth: usize) -> Self {
        let powers = std::iter::repeat_with(Real::zero).take(depth).chain([Real::one()]).collect();
        Self { powers, exponent: Vec::new() }
    }

    pub fn is_one(&self) -> bool {
        self.powers.is_empty() && self.exponent.is_empty()
    }

    /// The power of the logarithm of n, taken `depth` times.
    pub fn power(&self, depth: usize) -> Real {
        self.powers.get(depth).cloned().unwrap_or_else(Real::zero)
    }

    /// All of them, up to the last that is not zero.
    pub(in crate::number) fn powers(&self) -> &[Real] {
        &self.powers
    }

    /// a, if this is n^a.
    pub fn as_power_of_n(&self) -> Option<Real> {
        (self.exponent.is_empty() && self.powers.len() <= 1).then(|| self.power(0))
    }

    /// Its exponential alone.
    pub fn exponential(&self) -> Self {
        Self { powers: Vec::new(), exponent: self.exponent.clone() }
    }

    pub fn without_exponential(&self) -> Self {
        Self { powers: self.powers.clone(), exponent: Vec::new() }
    }

    /// What is left of it without its powers of n and of log n.
    pub fn past_log(&self) -> Self {
        let mut factor = self.clone();
        factor.powers.iter_mut().take(2).for_each(Real::set_zero);
        factor.trimmed()
    }

    pub fn with_exponential_of(self, other: &Self) -> Self {
        Self { exponent: other.exponent.clone(), ..self }
    }

    /// Whether it has an exponential.
    pub fn is_exponential(&self) -> bool {
        !self.exponent.is_empty()
    }

    fn trimmed(mut self) -> Self {
        while self.powers.pop_if(|power| power.is_zero()).is_some() {}
        self
    }

    fn depth(&self) -> usize {
        self.exponent.iter().map(|(_, inner)| 1 + inner.depth()).max().unwrap_or(0)
    }

    /// exp(coefficient * scale), for a scale that grows.
    pub(in crate::number) fn exp(
        coefficient: Real,
        scale: &Self,
        horizon: &Horizon,
    ) -> Resolved<Self> {
        let depth = scale.powers.iter().take_while(|power| power.is_zero()).count();
        if depth > 0 && scale.compare(&Self::iterated_log(depth), horizon)?.is_eq() {
            return Ok(Self::iterated_log(depth - 1).pow(&coefficient));
        }
        (scale.depth() < DEEPEST).then_some(()).ok_or(Obstacle::Scale)?;
        Ok(Self { powers: Vec::new(), exponent: vec![(coefficient, scale.clone())] })
    }

    /// The terms of the logarithm, in no order.
    pub(in crate::number) fn log(&self) -> impl Iterator<Item = (Real, Self)> {
        let logs = self.powers.iter().zip(1..).filter(|(power, _)| !power.is_zero());
        let logs = logs.map(|(power, depth)| (power.clone(), Self::iterated_log(depth)));
        self.exponent.iter().cloned().chain(logs)
    }

    /// For a power that is finite and not zero.
    pub(in crate::number) fn pow(&self, power: &Real) -> Self {
        Self {
            powers: self.powers.iter().map(|x| x.clone() * power).collect(),
            exponent: self.exponent.iter().map(|(x, m)| (x.clone() * power, m.clone())).collect(),
        }
    }

    pub(in crate::number) fn times(&self, other: &Self, horizon: &Horizon) -> Resolved<Self> {
        let is_zero = |x: &Real| horizon.sign(x) == Ok(Ordering::Equal);
        let mut product = self.clone();
        product.powers.resize_with(self.powers.len().max(other.powers.len()), Real::zero);
        for (power, more) in product.powers.iter_mut().zip(&other.powers) {
            *power += more;
            if !power.is_exact() && is_zero(power) {
                power.set_zero();
            }
        }
        let mut at = 0;
        for (coefficient, scale) in &other.exponent {
            let mut order = Ordering::Less;
            while let Some((_, own)) = product.exponent.get(at) {
                order = own.compare(scale, horizon)?;
                if order.is_le() {
                    break;
                }
                at += 1;
            }
            match order {
                Ordering::Equal => product.exponent[at].0 += coefficient,
                Ordering::Less | Ordering::Greater => {
                    product.exponent.insert(at, (coefficient.clone(), scale.clone()));
                }
            }
        }
        product.exponent.retain(|(coefficient, _)| !is_zero(coefficient));
        Ok(product.trimmed())
    }

    /// Whether it vanishes, is 1, or grows: the sign of the largest term of its logarithm.
    pub fn growth(&self, horizon: &Horizon) -> Resolved<Ordering> {
        let power = self.powers.iter().zip(1..).find(|(power, _)| !power.is_zero());
        let largest = match (self.exponent.first(), power) {
            (None, None) => return Ok(Ordering::Equal),
            (Some((coefficient, _)), None) | (None, Some((coefficient, _))) => coefficient,
            (Some((coefficient, scale)), Some((power, depth))) => {
                let log = Self::iterated_log(depth);
                if scale.compare(&log, horizon)?.is_gt() { coefficient } else { power }
            }
        };
        largest.sign().ok_or(Obstacle::Precision)
    }

    pub fn compare(&self, other: &Self, horizon: &Horizon) -> Resolved<Ordering> {
        if self.is_exponential() || other.is_exponential() {
            return self.times(&other.pow(&-Real::one()), horizon)?.growth(horizon);
        }
        for depth in 0..self.powers.len().max(other.powers.len()) {
            let order = match (self.powers.get(depth), other.powers.get(depth)) {
                (Some(a), Some(b)) => horizon.compare(a, b)?,
                (Some(a), None) => horizon.sign(a)?,
                (None, Some(b)) => horizon.sign(b)?.reverse(),
                (None, None) => Ordering::Equal,
            };
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(Ordering::Equal)
    }

    pub(in crate::number) fn binary_places(&self) -> f64 {
        let numbers = self.powers.iter().chain(self.exponent.iter().map(|(x, _)| x));
        numbers.map(Real::binary_places).fold(0.0, f64::max)
    }

    /// As a formula, such as `log(n)/n^(3/2)`. A number with no closed form gets `digits` digits.
    pub fn formula(&self, digits: u32) -> String {
        self.multiple(None, digits)
    }

    /// The same, with a factor in front.
    pub fn multiple(&self, factor: Option<String>, digits: u32) -> String {
        let (mut above, mut below) = (Vec::from_iter(factor), Vec::new());
        let mut base = String::from("n");
        for power in &self.powers {
            let side = if power.is_negative() { &mut below } else { &mut above };
            side.extend(match unsigned_text(power, digits).as_str() {
                "0" => None,
                "1" => Some(base.clone()),
                "1/2" => Some(format!("sqrt({base})")),
                text if text.contains(['/', '*']) => Some(format!("{base}^({text})")),
                text => Some(format!("{base}^{text}")),
            });
            base = format!("log({base})");
        }
        let term = |((coefficient, scale), at): (&(Real, Self), usize)| {
            let sign =
                [["", "-"], [" + ", " - "]][at.min(1)][usize::from(coefficient.is_negative())];
            let size = Some(unsigned_text(coefficient, digits)).filter(|size| size != "1");
            format!("{sign}{}", scale.multiple(size, digits))
        };
        let exponent: String = self.exponent.iter().zip(0..).map(term).collect();
        above.extend(self.is_exponential().then(|| format!("exp({exponent})")));
        let above = if above.is_empty() { "1".into() } else { above.join("*") };
        match &below[..] {
            [] => above,
            [only] => format!("{above}/{only}"),
            several => format!("{above}/({})", several.join("*")),
        }
    }
}

/// |x|, in brackets if it is a sum.
fn unsigned_text(x: &Real, digits: u32) -> String {
    let size = if x.is_negative() { -x.clone() } else { x.clone() };
    let Real::Exact(form, _) = &size else { return Decimal::of(&size, digits).value };
    if form.is_sum() { format!("({form})") } else { form.to_string() }
}
