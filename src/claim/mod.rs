//! Claims and their verdicts: at a finite n, in the limit, from a ledger, and by search.

mod checks;
mod finite;
mod large;
mod ledger;
mod search;
mod verdict;

use rug::Integer;

use crate::error::{Cause, Result};
use crate::family::Model;
use crate::formula::{Claim, Form};
use crate::query::{Assumption, Effort};
pub use checks::Statement;
pub use ledger::{Listed, read_ledgers};
pub use search::{Space, search};
pub use verdict::{Outcome, Role, Route, RouteName, Verdict, Witness};

/// The n of a claim at finite n, unless it says otherwise.
pub const DEFAULT_SIZES: &str = "1..8";

/// Decides `statement` on `model`. What is out of reach is inconclusive, so that an error is bad
/// input or the end of the time.
pub fn decide(
    statement: &Statement,
    model: &Model,
    assumptions: &[Assumption],
    sizes: &[Integer],
    effort: &Effort,
) -> Result<Outcome> {
    let found = match statement {
        Statement::Formula(Claim { left, form: Form::At(relation), right }) => {
            let sides = finite::Sides::of_one_model(model, vec![left.clone(), right.clone()]);
            finite::decide(&sides, *relation, assumptions, sizes, effort)
        }
        Statement::Formula(claim) => large::decide(claim, model, assumptions, effort),
        Statement::Comparison { relation, constant, sides } => sides(model, constant)
            .and_then(|sides| finite::decide(&sides, *relation, assumptions, sizes, effort)),
    };
    found.or_else(|error| match error.cause() {
        Cause::NotApplicable => Ok(Outcome::not_applicable(error.message())),
        _ if error.is_refusal() => Ok(Outcome::inconclusive(error.message())),
        Cause::Other
        | Cause::Undefined
        | Cause::Imprecise
        | Cause::OverBudget
        | Cause::OutOfTime => Err(error),
    })
}
