//! The formulas at one n, from random samples.

use rug::Integer;

use super::{Effort, Query};
use crate::error::Result;
use crate::family::AtSize;
use crate::family::finite::Table;
use crate::measure::Answers;
use crate::method::sample::{Draws, Run};
use crate::number::{Real, bits_for};
use crate::precision::Pass;

/// No budget draws enough samples for more digits.
const MOST_DIGITS: u32 = 5;
/// Those of the trial that tells how many draws some digits need.
const TRIAL_SECONDS: f64 = 0.2;

fn accurate_bits(answers: &Answers) -> f64 {
    answers.read(|all| {
        all.iter()
            .flat_map(|x| x.array.values())
            .map(Real::accurate_bits)
            .fold(f64::INFINITY, f64::min)
    })
}

impl Query<'_> {
    /// Whether there is anything to draw samples for.
    pub fn can_sample(&self) -> bool {
        let needs = &self.question.needs;
        !self.exact
            && self.model.family_as::<Table>().is_some()
            && (needs.has_sums() || needs.has_samples())
    }

    /// One pass, as a second that depended on the first would void the chance of failure.
    pub fn sampled(&self, n: &Integer, run: &Run, effort: &Effort) -> Result<Answers> {
        let pass = Pass::first(self.goal(effort.digits.max(20)), &effort.budget);
        let found = self.family.enclose(&AtSize { run: Some(run), ..self.request(n, &pass) });
        found.map_err(|error| error.undefined_at(format_args!("at n = {n}")))
    }

    /// With the draws that were asked for, or else with those of `seconds`.
    pub fn run(&self, seconds: f64, effort: &Effort) -> Run {
        let needs = &self.question.needs;
        let stages = needs.over_samples.len() + usize::from(needs.has_sums());
        Run::new(
            effort.seed,
            effort.samples.map_or(Draws::Seconds(seconds / stages.max(1) as f64), Draws::Count),
        )
    }

    /// A run that has the digits that were asked for, if a trial on other draws shows one to be within the budget.
    pub(super) fn sampled_to_digits(&self, n: &Integer, effort: &Effort) -> Option<(Answers, Run)> {
        let (seconds, bits) = (
            TRIAL_SECONDS.min(effort.budget.allowance() / 10.0),
            f64::from(bits_for(effort.digits)),
        );
        let trial = (effort.digits <= MOST_DIGITS)
            .then(|| Run::new(!effort.seed, Draws::Seconds(seconds)))?;
        let missing = bits + 0.2 - accurate_bits(&self.sampled(n, &trial, effort).ok()?);
        let run = Run::new(effort.seed, Draws::Seconds(seconds * 4f64.powf(missing.max(0.0))));
        let found = missing.is_finite().then(|| self.sampled(n, &run, effort).ok())??;
        (accurate_bits(&found) >= bits).then_some((found, run))
    }
}
