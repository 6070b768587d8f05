//! The formulas at one n, to the digits asked for.

use rug::Integer;

use super::Query;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::evidence::Known;
use crate::formula::{Formula, Operation};
use crate::measure::{Answer, Nature, Over, Symbol, sample_part};
use crate::number::{Enclosure, Real, digits_in};
use crate::precision::{Goal, Pass, Stop, Tiny, refine, worse};

/// A long list of n is judged by this many of them, the largest included.
const SAMPLED_SIZES: usize = 100;

/// log2 of the largest.
fn log_radius(answer: &Answer) -> f64 {
    answer
        .array
        .values()
        .iter()
        .map(|x| x.ball(0).radius().log2())
        .fold(f64::NEG_INFINITY, f64::max)
}

/// Whether it sorts the samples by a comparison.
fn has_event(formula: &Formula<Symbol>) -> bool {
    formula.parts().any(|part| {
        matches!(part.as_symbol(), Some(Symbol::OverSamples(Over::Quantile)))
            || matches!(part.operation(), Operation::Comparison(..)) && sample_part(part).is_some()
    })
}

impl Query<'_> {
    /// Each entry has the accuracy of the goal, or was pursued in vain and holds zero.
    pub fn values(&self, n: &Integer, goal: Goal, budget: &Budget) -> Result<Vec<Known<Answer>>> {
        let formulas = &self.question.formulas;
        let (mut results, mut pending) =
            (vec![None::<Known<Answer>>; formulas.len()], Vec::from_iter(0..formulas.len()));
        let refined = refine(self.first_pass(goal, budget), |pass| {
            let query = (pending.len() < formulas.len()).then(|| self.only(&pending));
            let (answers, mut lack) = (query.as_ref().unwrap_or(self).enclose(n, pass)?, None);
            for (at, answer) in std::mem::take(&mut pending).into_iter().zip(answers.each()) {
                let own = answer
                    .read(|x| x.array.values().iter().map(|x| pass.lack(x)).fold(None, worse));
                // Mass on an exact tie stays in the radius, whatever the precision.
                let is_stuck = |before: &Known<Answer>| {
                    before.read(log_radius) - answer.read(log_radius) < 1.0
                };
                let own = own.filter(|_| {
                    !(has_event(&formulas[at]) && results[at].as_ref().is_some_and(is_stuck))
                });
                pending.extend(own.map(|_| at));
                (results[at], lack) = (Some(answer), worse(lack, own));
            }
            Ok(((), lack))
        });
        let stop = refined.map_err(|error| self.advised(error, n, goal, budget, false))?.stop;
        let results: Vec<Known<Answer>> = results.into_iter().flatten().collect();
        for (&at, stop) in pending.iter().zip(stop.iter().cycle()) {
            let shortfall = results[at]
                .read(|answer| self.only(&[at]).shortfall(answer, stop, n, goal, budget));
            shortfall.map_err(|error| error.at(formulas[at].place()))?;
        }
        Ok(results)
    }

    /// The first try at the digits of the formulas.
    pub fn first_pass(&self, goal: Goal, budget: &Budget) -> Pass {
        let may_be_tiny = |formula: &Formula<Symbol>| {
            use Nature::{Generalisation, Information, SingleSample, UnboundedInformation};
            let Some(Symbol::Quantity(quantity)) = formula.as_symbol() else { return false };
            matches!(
                quantity.about().nature,
                Generalisation | Information | UnboundedInformation | SingleSample
            )
        };
        let mut pass = Pass::first(goal, budget);
        if self.question.formulas.iter().any(may_be_tiny) {
            pass.tiny = Tiny::Wanted;
        }
        pass
    }

    pub fn only(&self, kept: &[usize]) -> Self {
        self.about(kept.iter().map(|&at| self.question.formulas[at].clone()).collect())
    }

    /// Why an answer that lacks something cannot be given, unless it can be as 0 ± r.
    fn shortfall(
        &self,
        answer: &Answer,
        stop: &Stop,
        n: &Integer,
        goal: Goal,
        budget: &Budget,
    ) -> Result<()> {
        let lacking =
            || answer.array.values().iter().filter(|x| x.accurate_bits() < f64::from(goal.bits));
        let holds_zero = lacking().all(|x| x.is_rough() && x.is_bounded());
        let digits = digits_in(lacking().map(Real::accurate_bits).fold(f64::INFINITY, f64::min));
        let text = self.question.formulas[0].place().text();
        Err(match stop {
            Stop::Pursued if holds_zero => return Ok(()),
            Stop::Refused(_, bits) if holds_zero && *bits > goal.bits + 2 * goal.spare_bits => {
                return Ok(());
            }
            Stop::Pursued if digits == 0 => Error::limit(
                "it cannot be bounded at any precision in reach; it may divide by zero, or overflow",
            ),
            Stop::Pursued => {
                Error::limit(format!("only {digits} digits settle; it may sit on a jump"))
            }
            Stop::Exhausted(reason) => {
                let error =
                    budget.refusal("any other method", f64::INFINITY).reworded(|_| match digits {
                        0 => format!("{reason} to give a digit"),
                        _ => format!("{reason} to give more than {digits} digits"),
                    });
                self.advised(error, n, Goal::new(digits + 1, 0), budget, digits == 0)
            }
            Stop::Refused(error, _) => {
                let cause = |cause| {
                    format!("`{text}` is near zero or cancels, and with more precision {cause}")
                };
                self.advised(
                    error.clone().reworded(cause),
                    n,
                    goal,
                    budget,
                    lacking().any(Real::is_rough),
                )
            }
        })
    }

    /// Refuses at once if the first pass over all of `sizes`, `copies` times, is over the budget,
    /// though each alone may fit. One that does not is refused too, if the request `needs_all`.
    pub fn check_budget(
        &self,
        sizes: &[Integer],
        copies: usize,
        pass: &Pass,
        goal: Goal,
        needs_all: bool,
    ) -> Result<()> {
        if sizes.len() * copies == 1 {
            return Ok(());
        }
        let (stride, budget, mut total) = (sizes.len().div_ceil(SAMPLED_SIZES), &pass.budget, 0.0);
        for n in sizes.iter().rev().step_by(stride) {
            budget.check_clock()?;
            let seconds = self.seconds(n, pass).unwrap_or(0.0);
            if budget.affords(seconds) {
                total += seconds * (stride * copies) as f64;
            } else if needs_all && let Err(refusal) = self.enclose(n, pass) {
                return Err(self.advised(refusal, n, goal, budget, false));
            }
        }
        let advice = |cause| format!("{cause}; ask for fewer values, or give a larger `--budget`");
        budget.announce("this list of n", total).map(drop).map_err(|error| error.reworded(advice))
    }
}
