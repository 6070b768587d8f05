//! The loop that raises precision until the digits asked for are certain.

use rug::Integer;

use super::{Enclosure, Query};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::number::{Real, Scalar, bits_for, digits_in};

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The relative accuracy wanted.
    pub bits: u32,
    /// The precision at which a value that still cannot be told from zero is left as 0 ± r.
    pub cap: u32,
}

impl Goal {
    /// A tiny value is not a zero, so the cap is 1000 digits past those asked for.
    pub fn digits(digits: u32) -> Self {
        Self { bits: bits_for(digits), cap: bits_for(digits + 1000) + 64 }
    }

    /// The precision of the first try.
    pub fn first(self) -> u32 {
        self.bits + 8
    }

    /// The precision to try after `bits`, when nothing says how much is missing.
    pub fn after(self, bits: u32) -> Option<u32> {
        (bits < self.cap).then(|| (3 * bits).min(self.cap))
    }

    /// The precision that `value`, found at `bits`, calls for: `None` if it will do.
    fn wanted(self, value: &Real, bits: u32) -> Result<Option<u32>> {
        let accuracy = value.accurate_bits();
        if accuracy >= f64::from(self.bits) {
            Ok(None)
        } else if accuracy >= 3.0 && bits < 2 * self.cap + self.bits {
            Ok(Some((bits + (f64::from(self.bits) - accuracy) as u32 + 12).max(bits + bits / 8)))
        } else if accuracy < 3.0 && (bits < self.cap || value.log2_size().is_finite()) {
            Ok(self.after(bits))
        } else {
            let found = if accuracy < 3.0 {
                "it cannot be bounded".into()
            } else {
                format!("only {} digits settle", digits_in(accuracy))
            };
            Err(Error::limit(format!(
                "{found} at {} digits of precision; it may divide by zero, or sit on a jump",
                digits_in(bits.into())
            )))
        }
    }

    /// The greatest precision that any of `values` calls for.
    pub fn next<'a>(
        self,
        values: impl IntoIterator<Item = &'a Real>,
        bits: u32,
    ) -> Result<Option<u32>> {
        values.into_iter().try_fold(None, |most, value| Ok(most.max(self.wanted(value, bits)?)))
    }

    /// The precision to try after `error`, if more can help.
    pub fn recover(self, error: Error, bits: u32) -> Result<u32> {
        self.after(bits).filter(|_| error.remedy() == Remedy::RaisePrecision).ok_or(error)
    }
}

impl Query<'_> {
    /// A quadrature at a thousand digits is too slow, and no more than an estimate anyway.
    pub fn limited(&self, goal: Goal) -> Goal {
        let on_interval = self.model.discrete().is_some_and(|model| model.is_interval());
        Goal { cap: if on_interval { goal.cap.min(goal.bits + 200) } else { goal.cap }, ..goal }
    }

    /// The formulas at `n`. Each entry has the accuracy of the goal, or holds zero at its cap.
    pub fn refine(&self, n: &Integer, goal: Goal) -> Result<Vec<Enclosure>> {
        let goal = self.limited(goal);
        let mut results: Vec<Option<Enclosure>> = vec![None; self.formulas.len()];
        let (mut pending, mut bits): (Vec<usize>, _) = ((0..results.len()).collect(), goal.first());
        let mut passes = 0;
        while !pending.is_empty() {
            let at_n = |error: Error| match error.remedy() {
                Remedy::Skip => {
                    error.restated(ErrorKind::Input, |cause| format!("{cause} at n = {n}"))
                }
                _ => error,
            };
            let enclosures = match self.only(&pending).enclose(n, bits) {
                Ok(enclosures) => enclosures,
                Err(error)
                    if error.kind() == ErrorKind::Limit
                        && error.remedy() == Remedy::None
                        && bits > goal.first() =>
                {
                    let formula = self.formulas[pending[0]].place();
                    let cause = |cause| {
                        format!(
                            "`{}` needs more precision, as it is near zero or cancels, and {cause}",
                            formula.text()
                        )
                    };
                    return Err(error.restated(ErrorKind::Limit, cause));
                }
                Err(error) => {
                    bits = goal.recover(error, bits).map_err(at_n)?;
                    continue;
                }
            };
            let mut next = bits;
            for (at, enclosure) in std::mem::take(&mut pending).into_iter().zip(enclosures) {
                let (values, place) = (enclosure.array.values(), self.formulas[at].place());
                match goal.next(values, bits).map_err(|error| error.at(place))? {
                    Some(_) if enclosure.dead_end.is_some() => {
                        let digits = digits_in(
                            values.iter().map(Real::accurate_bits).fold(f64::INFINITY, f64::min),
                        );
                        return Err(Error::limit(format!(
                            "at n = {n}, gamma^2/n is so large that the replica sum reaches only {digits} digits; {}",
                            enclosure.dead_end.unwrap_or_default()
                        )).at(place));
                    }
                    Some(wanted) => {
                        next = next.max(wanted);
                        pending.push(at);
                    }
                    None => results[at] = Some(enclosure),
                }
            }
            // If two estimates of the missing bits fell short, a third will do no better.
            passes += 1;
            bits = if passes > 2 && bits < goal.cap {
                next.max(2 * bits).min(next.max(goal.cap))
            } else {
                next
            };
        }
        Ok(results.into_iter().flatten().collect())
    }
}
