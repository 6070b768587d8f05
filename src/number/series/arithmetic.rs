//! Sums, products and quotients, and how far each is known.

use super::{ALL, Series};
use crate::number::{Real, Scalar, dot};
use num_traits::{One, Zero};
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

impl AddAssign<&Self> for Series {
    fn add_assign(&mut self, other: &Self) {
        if self.is_undefined() || other.is_undefined() {
            return *self = self.none();
        }
        let (start, length) = (self.start.min(other.start), self.length.max(other.length));
        let end = |s: &Self| {
            if s.coefficients.is_empty() { start } else { s.start + s.coefficients.len() as i64 }
        };
        let (end, mut known) = (end(self).max(end(other)), self.known.min(other.known));
        if end - start > length.max(1) as i64 {
            known = known.min(start + length.max(1) as i64);
        }
        let mut terms = std::mem::take(&mut self.coefficients);
        let count = (end.min(known) - start).max(0) as usize;
        let gap = ((self.start - start) as usize).min(count);
        terms.splice(..0, std::iter::repeat_with(Real::zero).take(gap));
        terms.resize_with(count, Real::zero);
        let offset = ((other.start - start) as usize).min(count);
        terms[offset..].iter_mut().zip(&other.coefficients).for_each(|(a, b)| *a += b);
        *self = Self::new(start, terms, known, length);
    }
}

impl SubAssign<&Self> for Series {
    fn sub_assign(&mut self, other: &Self) {
        *self += -other.clone();
    }
}

impl MulAssign<&Self> for Series {
    fn mul_assign(&mut self, other: &Self) {
        if self.is_undefined() || other.is_undefined() {
            return *self = self.none();
        }
        if self.is_zero() || other.is_zero() {
            return *self = Self::zero();
        }
        let (a, b) = (&self.coefficients, &other.coefficients);
        let (start, length) = (self.start + other.start, self.length.max(other.length));
        if start.abs() > ALL / 8 {
            return *self = self.unknown();
        }
        let mut known = (self.known + other.start).min(other.known + self.start);
        let full = if a.is_empty() || b.is_empty() { 0 } else { a.len() + b.len() - 1 };
        if full > length.max(1) {
            known = known.min(start + length.max(1) as i64);
        }
        let terms = (0..full.min((known - start) as usize)).map(|k| {
            let skipped = (k + 1).saturating_sub(b.len());
            dot(&a[skipped..], b[..=k - skipped].iter().rev())
        });
        *self = Self::new(start, terms.collect(), known, length);
    }
}

impl DivAssign<&Self> for Series {
    fn div_assign(&mut self, other: &Self) {
        if let Some(divisor) = other.as_constant() {
            return *self = match self.as_constant() {
                Some(constant) => Self::from_real(constant / divisor),
                None => Self::from_real(Real::one() / divisor) * &*self,
            };
        }
        let reciprocal = match (other.sign(), &other.coefficients[..]) {
            (None, _) => other.unknown(),
            (_, [only]) if other.known == ALL => {
                Self::new(-other.start, vec![Real::one() / only], ALL, other.length)
            }
            _ => {
                let first = Real::one() / &other.coefficients[0];
                let unit = other.shifted(-other.start);
                unit.recur(first.clone(), |a, f| -dot(&a[1..], f.iter().rev()) * &first)
                    .shifted(-other.start)
            }
        };
        *self *= reciprocal;
    }
}

impl Neg for Series {
    type Output = Self;

    fn neg(self) -> Self {
        Self { coefficients: self.coefficients.into_iter().map(Neg::neg).collect(), ..self }
    }
}

operators!(Series);
