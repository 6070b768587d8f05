//! The one loop that raises precision, or lengthens a series, until an answer is good enough.

use std::sync::OnceLock;

use crate::budget::Budget;
use crate::error::{Cause, Error, Result};
use crate::number::{Enclosure, Order, Real, SmallestScale, Tolerance, bits_for};

/// A tiny value is not a zero: one that holds zero is pursued this far past the smallest scale.
pub const CERTIFIED_SPARE_DIGITS: u32 = 1000;
/// A quadrature at a thousand digits is too slow, and no more than an estimate anyway.
pub const QUADRATURE_SPARE_DIGITS: u32 = 60;
/// About what a fit to values at moderate n can be relied on to reach.
pub const FITTED_SPARE_DIGITS: u32 = 13;

/// One function of a ball takes seconds beyond this precision, and cannot be interrupted.
const MOST_BITS: f64 = 300_000.0;
/// What a pass may cost if it may well find nothing: one far below the usual scales, or one with
/// more terms where it is not known how many are missing.
const PURSUIT_SECONDS: f64 = 10.0;
/// Terms of the first series: enough for a limit and its first correction.
pub const FIRST_LENGTH: usize = 3;
/// Series that cancel past the first of these lengths are most likely equal, and are followed only
/// while that is cheap; past the second, not at all.
const BLIND_LENGTHS: (usize, usize) = (8, 31);

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The relative accuracy wanted.
    pub bits: u32,
    /// How far past the smallest scale a value that holds zero is pursued.
    pub spare_bits: u32,
}

impl Goal {
    pub fn new(digits: u32, spare_digits: u32) -> Self {
        Self { bits: bits_for(digits), spare_bits: bits_for(spare_digits) }
    }

    /// The precision of the first try.
    pub fn first_bits(self) -> u32 {
        self.bits + 8
    }
}

/// One try at an answer.
#[derive(Debug)]
pub struct Pass {
    /// The relative accuracy to aim at.
    pub bits: u32,
    /// The terms to keep of a series.
    pub length: usize,
    /// How many passes came before.
    pub earlier: u32,
    pub tiny: Tiny,
    pub budget: Budget,
    pub tolerance: Tolerance,
    goal: Goal,
    exhausted: OnceLock<&'static str>,
}

/// Whether quantities that are exponentially small have to get their digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tiny {
    /// Many formulas need none.
    Ignored,
    /// An earlier pass found no digit at all, for that reason or another.
    Suspected,
    /// One of them is itself asked for.
    Wanted,
}

/// What an answer still lacks.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Lack {
    /// Terms of a series; how many, if that is known.
    Terms(Option<usize>),
    /// Bits of relative accuracy.
    Bits(f64),
    /// A value holds zero, and is not narrow enough to be taken for it.
    Sign,
}

/// The greater of two lacks. Precision comes first, since it may show that no terms are missing.
pub fn worse(a: Option<Lack>, b: Option<Lack>) -> Option<Lack> {
    if a < b { b } else { a }
}

/// The last answer, and why it is not better if it lacks something.
pub struct Refined<T> {
    pub found: T,
    pub stop: Option<Stop>,
}

pub enum Stop {
    /// It was pursued as far as anything is.
    Pursued,
    /// The method can do no better, for this reason.
    Exhausted(&'static str),
    /// The next pass was refused; at this precision.
    Refused(Error, u32),
}

impl Pass {
    pub fn first(goal: Goal, budget: &Budget) -> Self {
        Self {
            bits: goal.first_bits(),
            length: FIRST_LENGTH,
            earlier: 0,
            tiny: Tiny::Ignored,
            budget: budget.clone(),
            tolerance: Tolerance { scale: SmallestScale::default(), spare_bits: goal.spare_bits },
            goal,
            exhausted: OnceLock::new(),
        }
    }

    /// The same pass at another precision.
    pub fn at(&self, bits: u32) -> Self {
        let (budget, tolerance) = (self.budget.clone(), self.tolerance.clone());
        Self { bits, budget, tolerance, exhausted: OnceLock::new(), ..*self }
    }

    /// Records that asking for more would not give more.
    pub fn exhaust(&self, reason: &'static str) {
        self.exhausted.get_or_init(|| reason);
    }

    /// What `value` lacks to have the digits of the goal, or to be taken for zero.
    pub fn lack(&self, value: &Real) -> Option<Lack> {
        let missing = f64::from(self.goal.bits) - value.accurate_bits();
        if value.is_rough() {
            (value.is_nonzero() || !self.tolerance.is_negligible(value)).then_some(Lack::Sign)
        } else {
            (missing > 0.0).then_some(Lack::Bits(missing))
        }
    }

    /// The precision at which anything but a jump or a pole has become negligible. The numbers that
    /// cancel can be as large as the scale is small.
    fn cap(&self) -> u32 {
        let spare = f64::from(self.goal.bits + self.goal.spare_bits + 64);
        (spare + 1.3 * self.tolerance.scale.bits()).min(MOST_BITS) as u32
    }

    /// The pass after this one, which is the `tries`-th in a row to lack the same.
    fn next(&self, lack: Lack, last: Option<Lack>, tries: u32, budget: &Budget) -> Option<Self> {
        let (mut next, mut allowance) = (self.at(self.bits), f64::INFINITY);
        match lack {
            Lack::Sign => {
                (self.bits < self.cap()).then_some(())?;
                (next.bits, next.tiny) =
                    ((3 * self.bits).min(self.cap()), self.tiny.max(Tiny::Suspected));
                if next.bits > self.goal.bits + 2 * self.goal.spare_bits {
                    allowance = PURSUIT_SECONDS;
                }
            }
            Lack::Bits(missing) => {
                (self.bits < 2 * self.cap() + self.goal.bits).then_some(())?;
                // If two estimates of the missing bits fell short, a third will do no better.
                let least = if tries > 2 { self.bits } else { self.bits / 8 };
                next.bits += least.max(missing as u32 + 12);
            }
            Lack::Terms(Some(missing)) if tries == 1 || Some(lack) < last => next.length += missing,
            Lack::Terms(_) => {
                next.length += self.length / 2 + 1;
                (next.length <= BLIND_LENGTHS.1).then_some(())?;
                allowance =
                    PURSUIT_SECONDS / if next.length > BLIND_LENGTHS.0 { 10.0 } else { 1.0 };
            }
        }
        (next.budget, next.earlier) = (budget.at_most(allowance), self.earlier + 1);
        Some(next)
    }
}

/// Runs `attempt` until its answer lacks nothing, or no further pass is worth making.
pub fn refine<T>(
    first: Pass,
    mut attempt: impl FnMut(&Pass) -> Result<(T, Option<Lack>)>,
) -> Result<Refined<T>> {
    let (budget, mut pass) = (first.budget.clone(), first);
    let (mut best, mut last, mut tries) = (None, None::<Lack>, 0);
    loop {
        budget.check_clock()?;
        let (outcome, lack) = match attempt(&pass) {
            Ok((found, None)) => return Ok(Refined { found, stop: None }),
            Ok((found, Some(lack))) => (Ok(found), lack),
            Err(error) if error.cause() == Cause::Imprecise => (Err(error), Lack::Sign),
            Err(error) if error.is_refusal() => {
                let Some(found) = best else { return Err(error) };
                return Ok(Refined { found, stop: Some(Stop::Refused(error, pass.bits)) });
            }
            Err(error) => return Err(error),
        };
        let is_same =
            last.is_some_and(|last| std::mem::discriminant(&last) == std::mem::discriminant(&lack));
        tries = if is_same { tries + 1 } else { 1 };
        let exhausted = pass.exhausted.get().copied();
        let Some(next) = pass.next(lack, last, tries, &budget).filter(|_| exhausted.is_none())
        else {
            let stop = Some(exhausted.map_or(Stop::Pursued, Stop::Exhausted));
            return outcome.map(|found| Refined { found, stop });
        };
        (best, last, pass) = (outcome.ok().or(best), Some(lack), next);
    }
}
