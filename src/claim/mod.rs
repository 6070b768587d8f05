//! Claims and their verdicts: at a finite n, in the limit, from a ledger, and by search.

mod asymptotic;
mod checks;
mod finite;
mod ledger;
mod search;
mod verdict;

use rug::Integer;

use crate::engine::{Assumption, Settings};
use crate::error::{ErrorKind, Remedy, Result};
use crate::formula::{Claim, Form};
use crate::model::Model;
pub use checks::Statement;
pub use ledger::{Entry, read_ledgers};
pub use search::{SearchSpace, search};
pub use verdict::{Outcome, Role, Route, Verdict, Witness};

/// The n of a claim at finite n, unless it says otherwise.
pub const DEFAULT_SIZES: &str = "1..8";

/// Decides `statement` on `model`. Only bad input is an error; what is out of reach is inconclusive.
pub fn decide(
    statement: &Statement,
    model: &Model,
    assumptions: &[Assumption],
    sizes: &[Integer],
    settings: &Settings,
) -> Result<Outcome> {
    let attempt = || {
        for assumption in assumptions {
            if !assumption.holds(model, settings)? {
                return Ok(Outcome::undecided(
                    Verdict::NotApplicable,
                    format!("the claim assumes {}", assumption.describe()),
                ));
            }
        }
        match statement {
            Statement::Formula(Claim { left, form: Form::At(relation), right }) => {
                let formulas = vec![left.clone(), right.clone()];
                finite::decide(
                    &finite::Sides::of_one_model(model, formulas),
                    *relation,
                    sizes,
                    settings,
                )
            }
            Statement::Formula(claim) => asymptotic::decide(claim, model, settings),
            Statement::Comparison { relation, constant, sides } => {
                finite::decide(&sides(model, constant)?, *relation, sizes, settings)
            }
        }
    };
    attempt().or_else(|error| match (error.kind(), error.remedy()) {
        (_, Remedy::NotApplicable) => {
            Ok(Outcome::undecided(Verdict::NotApplicable, error.message()))
        }
        (ErrorKind::Limit, _) => Ok(Outcome::undecided(Verdict::Inconclusive, error.message())),
        _ => Err(error),
    })
}
