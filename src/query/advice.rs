//! What would fit in place of a request that was refused. Each suggestion is planned before it is made.

use rug::Integer;
use rug::ops::Pow;

use super::Query;
use crate::budget::Budget;
use crate::error::{Cause, Error};
use crate::family::finite::sums::LARGE_TABLE;
use crate::method::Method;
use crate::number::{bits_for, digits_in};
use crate::precision::{Goal, Tiny};

/// A suggestion has to fit this many times, as an estimate can be short by about that.
const MARGIN: f64 = 1.5;
/// Round numbers up to ten to this power are tried for n.
const LARGEST_POWER: u32 = 40;

/// The last of `ladder` that fits, if those that fit come first.
pub(super) fn last_fitting<T>(ladder: &[T], fits: impl Fn(&T) -> bool) -> Option<&T> {
    ladder[..ladder.partition_point(&fits)].last().filter(|rung| fits(rung))
}

impl Query<'_> {
    /// The seconds of the dearest pass that the request is likely to need. If its value `holds_zero`
    /// and is not known to be tiny, that is the last one.
    pub(super) fn expected_seconds(
        &self,
        n: &Integer,
        goal: Goal,
        budget: &Budget,
        holds_zero: bool,
    ) -> f64 {
        let first = self.first_pass(goal, budget);
        let seconds = |bits: u32, tiny: Tiny| {
            let mut pass = first.at(bits);
            pass.tiny = tiny.max(first.tiny);
            self.seconds(n, &pass).unwrap_or(f64::INFINITY)
        };
        let usual = seconds(first.bits, Tiny::Ignored);
        match seconds(first.bits, Tiny::Suspected) != usual {
            true => usual + seconds(3 * first.bits, Tiny::Suspected),
            false if holds_zero => seconds(goal.bits + goal.spare_bits, Tiny::Suspected),
            false => usual,
        }
    }

    /// A refusal at `n`, with what would fit. Any other error stays as it is.
    pub fn advised(
        &self,
        error: Error,
        n: &Integer,
        goal: Goal,
        budget: &Budget,
        holds_zero: bool,
    ) -> Error {
        if error.cause() != Cause::OverBudget || !self.advises {
            return error;
        }
        let [hypotheses, outcomes, _] = self.family.lengths(n);
        // Planning for a large model takes as long as a refusal may.
        let options = if hypotheses * outcomes > LARGE_TABLE {
            vec![]
        } else {
            self.options(n, goal, budget, holds_zero)
        };
        let advice = if options.is_empty() {
            "perhaps a smaller model, or a larger `--budget`".into()
        } else {
            options.join(", or ")
        };
        error.reworded(|cause| format!("at n = {n}, {cause}; what would fit: {advice}"))
    }

    fn options(&self, n: &Integer, goal: Goal, budget: &Budget, holds_zero: bool) -> Vec<String> {
        let fits = |query: &Self, n: &Integer, goal: Goal| {
            budget.check_clock().is_ok()
                && budget.affords(MARGIN * query.expected_seconds(n, goal, budget, holds_zero))
        };
        // If the request itself seems to fit, the estimates are wrong here, and so would the advice be.
        let is_misjudged = fits(self, n, goal);
        let fits_alike = |n: &Integer, goal: Goal| !is_misjudged && fits(self, n, goal);
        let fewer: Vec<u32> = (1..digits_in(f64::from(goal.bits) + 1.0)).collect();
        let digits =
            last_fitting(&fewer, |digits| fits_alike(n, Goal { bits: bits_for(*digits), ..goal }));
        let mut options = Vec::from_iter(digits.map(|digits| format!("`--digits {digits}`")));

        let round = (0..LARGEST_POWER).flat_map(|power| [1u32, 2, 5].map(|lead| (lead, power)));
        let value = |&(lead, power): &(u32, u32)| Integer::from(10).pow(power) * lead;
        let text = |size @ &(lead, power): &(u32, u32)| {
            if power < 6 { value(size).to_string() } else { format!("{lead}e{power}") }
        };
        let (smaller, mut larger): (Vec<_>, Vec<_>) = round.partition(|size| value(size) < *n);
        larger.reverse();
        let fits_at = |size: &(u32, u32)| fits_alike(&value(size), goal);
        options.extend(last_fitting(&smaller, fits_at).map(|size| format!("n = {}", text(size))));
        options.extend(last_fitting(&larger, fits_at).map(|size| format!("n = {}", text(size))));

        if self.method != Method::Auto
            && fits(&Self { method: Method::Auto, ..self.clone() }, n, goal)
        {
            options.push("`--method auto`, except for a claim with `==`".into());
        }
        let enough = Budget::enough_for(self.expected_seconds(n, goal, budget, holds_zero));
        options.extend(
            enough.filter(|_| !is_misjudged).map(|seconds| format!("`--budget {seconds}`")),
        );
        options
    }
}
