//! Claims and their verdicts: at a finite n, in the limit, from a ledger, and by search.

mod any;
mod cases;

mod finite;
mod large;
mod ledger;
mod search;
mod survey;
mod verdict;

use crate::error::{Cause, ErrorKind, Result};
use crate::family::Model;
use crate::formula::{Claim, Form, Relation};
use crate::input::Run;
use crate::query::{Assumption, Effort, Query};
use crate::region::Region;
use cases::Cases;

use finite::Comparison;
pub use ledger::{Listed, read_ledgers};
pub use search::{Space, search};
use survey::Survey;
pub use verdict::{Outcome, Role, Route, RouteName, Verdict, Witness};

/// The n of a claim at finite n, unless it says otherwise.
pub const DEFAULT_SIZES: &str = "1..8";

/// The search for the n from which a claim holds is given this share of the budget.
const SHARE_OF_AN_ONSET: f64 = 1.0 / 60.0;

/// Decides `claim` on `model`. What is out of reach is inconclusive, so that an error is bad
/// input or the end of the time.
pub fn decide(
    claim: &Claim,
    model: &Model,
    assumptions: &[Assumption],
    region: Region,
    effort: &Effort,
) -> Result<Outcome> {
    let subject = Subject { claim, model, assumptions };
    let found = match claim.form {
        _ if model.is_any() => any::decide(claim, model, assumptions, region, effort),
        Form::At(relation) => subject.survey(relation, region, effort, false, |survey| survey.at_every_n()),
        Form::Eventually(relation) => subject.eventually(relation, Region { runs: &[Run::all()], ..region }, effort),
        Form::Tends | Form::Equivalent | Form::BigO | Form::LittleO | Form::Theta => match region.intervals.first() {
            Some(interval) => Err(interval.place.error("only an inequality or an equality can be checked over an interval; for a limit or an order, give values with `--set`")),
            None => large::decide(claim, model, assumptions, effort),
        },
    };
    let found = found.and_then(|mut outcome| {
        let caveat = || {
            Query::new(
                &region.model(model, &claim.sides())?,
                &claim.sides().map(Clone::clone),
                effort,
            )
            .map(|query| query.caveat())
        };
        if outcome.note.is_none() && outcome.verdict() == Verdict::Refuted {
            outcome.note = caveat()?;
        }
        Ok(outcome)
    });
    found.or_else(|error| match error.cause() {
        Cause::NotApplicable => Ok(Outcome::not_applicable(error.message())),
        _ if error.is_refusal() => Ok(Outcome::inconclusive(error.message())),
        Cause::Other
        | Cause::Undefined
        | Cause::Imprecise
        | Cause::Unresolved
        | Cause::OverBudget
        | Cause::OutOfTime => Err(error),
    })
}

/// A claim about one model.
struct Subject<'a> {
    claim: &'a Claim,
    model: &'a Model,
    assumptions: &'a [Assumption],
}

impl Subject<'_> {
    /// What `conclude` makes of a survey of the region.
    fn survey<T>(
        &self,
        relation: Relation,
        region: Region,
        effort: &Effort,
        is_eventual: bool,
        conclude: impl FnOnce(Survey) -> Result<T>,
    ) -> Result<T> {
        let Self { claim, assumptions, .. } = *self;
        let model = &region.model(self.model, &claim.sides())?;
        let comparison = Comparison::new(claim, model, relation, assumptions, effort)?;
        let comparison = if region.is_infinite() { comparison.without_ties() } else { comparison };
        conclude(Survey::of(
            &Cases { model, claim, comparison, relation, assumptions, region, effort },
            is_eventual,
        )?)
    }

    /// Without intervals the expansions decide, since they reach more models, and the survey only finds the start.
    fn eventually(&self, relation: Relation, region: Region, effort: &Effort) -> Result<Outcome> {
        if !region.intervals.is_empty() {
            return self.survey(relation, region, effort, true, |survey| survey.eventually());
        }
        let mut outcome = large::decide(self.claim, self.model, self.assumptions, effort)?;
        if outcome.verdict() == Verdict::Holds {
            let effort =
                Effort { budget: effort.budget.for_share(SHARE_OF_AN_ONSET), ..effort.clone() };
            outcome.from =
                match self.survey(relation, region, &effort, true, |survey| Ok(survey.onset())) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {
                        return Err(error);
                    }
                    onset => onset.unwrap_or(None),
                };
        }
        Ok(outcome)
    }
}
