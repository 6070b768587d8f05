//! From the moments of V to those of delta, and from those to the means of 1/V and log V.

use crate::model::SampleSize;
use crate::number::Scalar;

/// E[X delta^m] for m = 0, 1, ... and several X, from E[X V^j] by forward differences.
pub struct Moments<T> {
    pub central: Vec<Vec<T>>,
    /// Empty, or for each X at least E[X delta^m / (1 + delta)], where m is the first power not known.
    pub ceilings: Vec<T>,
    /// The last entry of each row of the table of differences.
    differences: Vec<Vec<T>>,
}

impl<T> Default for Moments<T> {
    fn default() -> Self {
        Self { central: Vec::new(), ceilings: Vec::new(), differences: Vec::new() }
    }
}

impl<T: Scalar> Moments<T> {
    pub fn push(&mut self, mut next: Vec<T>) {
        for last in &mut self.differences {
            let difference = next.iter().zip(&*last).map(|(new, old)| new.clone() - old).collect();
            *last = std::mem::replace(&mut next, difference);
        }
        self.differences.push(next.clone());
        self.central.push(next);
    }

    /// E[X f(delta)] for f = sum of size(m) (-delta)^m, where X = O(1/n^order) and X >= 0.
    ///
    /// For f = 1/(1 + delta), 1/(1 + delta)^2 and log(1 + delta), each derivative keeps its sign and
    /// shrinks as delta grows from 0. So Taylor's remainder lies between 0 and the first term left out.
    /// For 1/(1 + delta) it is just (-delta)^m / (1 + delta), so a ceiling can bracket it instead.
    pub fn alternating(self, n: &SampleSize<T>, order: i64, size: impl Fn(usize) -> T) -> Vec<T> {
        let last = self.central.len().saturating_sub(1);
        let mut totals = vec![T::zero(); self.central.first().map_or(0, Vec::len)];
        for (m, moments) in self.central.into_iter().enumerate() {
            let coefficient = if m % 2 == 0 { size(m) } else { -size(m) };
            for (at, (total, moment)) in totals.iter_mut().zip(moments).enumerate() {
                let term = n.vanishing(moment, order + m as i64) * &coefficient;
                *total += match self.ceilings.get(at) {
                    _ if m < last => term,
                    Some(most) if most.log2_size() < term.log2_size() => {
                        term - (most.clone() * &coefficient).between_zero_and()
                    }
                    Some(_) | None => term.between_zero_and(),
                };
            }
        }
        totals
    }
}
