//! The limit of a sequence from its first terms, with an error, or the reason why there is none.

mod choice;
mod closed_form;
mod coefficient;
mod corrections;
mod description;
mod design;
mod doubles;
mod exponent;
mod fit;
mod forced;
mod growth;
mod known_basis;
mod likeliest;
mod noise;
mod period;
mod prune;
mod recurrence;
mod result;
mod sample;
mod search;
mod size;
mod term;
mod verdict;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::Real;
pub use choice::{Basis, Choice, Transform};
pub(crate) use known_basis::{Design, Fitting};
pub use result::{Correction, Estimate, Extrapolation, Growth, Infinity, Trend};
use sample::{Point, Sample};
pub use term::Term;
use verdict::{LEAST_TERMS, Limit, Verdict};

/// A formula that has the digits of `estimate`, if they are enough to make it likely.
pub(crate) fn guess(estimate: &Real) -> Option<String> {
    let ball = estimate.ball(0);
    closed_form::guess(ball.mid(), ball.radius().log2(), ball.largest().log2())
}

/// Estimates the limit of `terms` as n grows. They may come in any order; one at n = 0 is left out.
///
/// # Errors
/// If there are no terms, a value is not finite, an n is negative or has two different values, or
/// `choice` contradicts itself.
pub fn extrapolate(terms: &[Term], choice: &Choice) -> Result<Extrapolation> {
    within(terms, choice, &Budget::start(f64::INFINITY, Default::default()))
}

pub(crate) fn within(terms: &[Term], choice: &Choice, budget: &Budget) -> Result<Extrapolation> {
    choice.check()?;
    let terms = term::sorted(terms)?;
    budget.check_clock()?;
    if terms.is_empty() {
        return Err(Error::input("there are no terms with n above 0"));
    }
    let points = sample::points(&terms);
    let are_doubles = doubles::are_doubles(&points);
    let points = if are_doubles { doubles::with_rounding(points) } else { points };
    let mut verdict = match points.len() {
        count @ ..LEAST_TERMS => {
            let proviso =
                if count < terms.len() { " before the rounding of doubles takes over" } else { "" };
            Verdict::Undetermined(format!(
                "it takes at least {LEAST_TERMS} terms to test a fit, and there are {count}{proviso}"
            ))
        }
        _ => judge(&points, choice, budget)?,
    };
    if let (Verdict::Converges(limit), true) = (&mut verdict, are_doubles) {
        limit.error = size::sum(limit.error, doubles::piled_up(&points));
    }
    let bare =
        |trend, method| Extrapolation { trend, method, corrections: Vec::new(), closed_form: None };
    Ok(match verdict {
        Verdict::Converges(Limit { value, error, method, corrections }) => Extrapolation {
            closed_form: closed_form::guess(
                &value,
                error,
                size::of(&points[points.len() - 1].term.value),
            ),
            trend: Trend::Converges(Estimate::new(&value, error)),
            method,
            corrections,
        },
        Verdict::Diverges { growth, method } => bare(Trend::Diverges(growth), method),
        Verdict::Undetermined(advice) => {
            let by = if choice.by == Transform::Auto { Transform::LeastSquares } else { choice.by };
            bare(Trend::Undetermined(advice), by.to_string())
        }
    })
}

fn judge(points: &[Point], choice: &Choice, budget: &Budget) -> Result<Verdict> {
    let (whole, search) = verdict::judge(points, choice.order.unwrap_or(0));
    budget.check_clock()?;
    let verdict = match (period::judge(points, &Sample::new(points, 0)), whole) {
        (Some(Verdict::Converges(parts)), Verdict::Converges(whole))
            if whole.error < parts.error + 2.0
                && size::between(&whole.value, &parts.value) < parts.error =>
        {
            Verdict::Converges(whole)
        }
        (Some(Verdict::Diverges { .. }), whole @ Verdict::Diverges { .. }) | (None, whole) => whole,
        (Some(parts), _) => parts,
    };
    budget.check_clock()?;
    Ok(match verdict {
        Verdict::Converges(automatic) if *choice != Choice::default() => {
            forced::judge(&search, &automatic, choice)
        }
        verdict @ (Verdict::Converges(_) | Verdict::Diverges { .. } | Verdict::Undetermined(_)) => {
            verdict
        }
    })
}
