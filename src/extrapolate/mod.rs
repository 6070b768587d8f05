//! The limit of a sequence from its first terms, with an error, or the reason why there is none.

mod choice;
mod closed_form;
mod corrections;
mod design;
mod estimate;
mod evidence;
mod exponent;
mod fit;
mod forced;
mod growth;
mod likeliest;
mod noise;
mod period;
mod prune;
mod recurrence;
mod sample;
mod search;
mod size;
mod term;
mod verdict;

use rug::Float;

use crate::error::{Error, Result};
pub use choice::{Basis, Choice, Transform};
use sample::{Point, Sample};
pub use term::Term;
use verdict::{LEAST_TERMS, Limit, Verdict};

/// What the terms do as n grows. This is evidence, never proof.
#[derive(Clone, Debug, PartialEq)]
pub enum Trend {
    /// They tend to a limit.
    Converges {
        /// The limit.
        value: Float,
        /// An estimate, meant to be generous, of how far `value` is from the limit.
        error: Float,
    },
    /// They have no finite limit.
    Diverges {
        /// The leading term where it is clear, such as `log(n)`, `-sqrt(n)` or `(-1)^n`.
        growth: Option<String>,
    },
    /// They do not show what happens.
    Undetermined {
        /// What stands in the way, and what would help.
        advice: String,
    },
}

/// A fitted term of the distance from the limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    /// A formula in n, such as `1/n^2`.
    pub term: String,
    /// Its coefficient.
    pub value: Float,
    /// The estimated error of the coefficient.
    pub error: Float,
}

/// The result of [`extrapolate`].
#[derive(Clone, Debug, PartialEq)]
pub struct Extrapolation {
    /// The verdict.
    pub trend: Trend,
    /// The transform, followed by its basis and order.
    pub method: String,
    /// The leading terms of the distance from the limit, largest first, where the fit gives them.
    pub corrections: Vec<Correction>,
    /// A guess at the limit as a formula, where its digits support one.
    pub closed_form: Option<String>,
}

/// Estimates the limit of `terms` as n grows. They may come in any order; one at n = 0 is left out.
///
/// # Errors
/// If there are no terms, a value is not finite, an n is negative or has two different values, or
/// `choice` contradicts itself.
pub fn extrapolate(terms: &[Term], choice: &Choice) -> Result<Extrapolation> {
    choice.check()?;
    let terms = term::sorted(terms)?;
    let verdict = match terms.len() {
        0 => return Err(Error::input("there are no terms with n above 0")),
        count @ 1..LEAST_TERMS => Verdict::Undetermined(format!(
            "it takes at least {LEAST_TERMS} terms to test a fit, and there are {count}"
        )),
        _ => judge(&sample::points(&terms), choice),
    };
    let bare =
        |trend, method| Extrapolation { trend, method, corrections: Vec::new(), closed_form: None };
    Ok(match verdict {
        Verdict::Converges(Limit { value, error, method, corrections }) => Extrapolation {
            closed_form: closed_form::guess(&value, error, size::of(&terms[terms.len() - 1].value)),
            trend: Trend::Converges { value, error: size::to_float(error) },
            method,
            corrections,
        },
        Verdict::Diverges { growth, method } => bare(Trend::Diverges { growth }, method),
        Verdict::Undetermined(advice) => {
            let by = if choice.by == Transform::Auto { Transform::LeastSquares } else { choice.by };
            bare(Trend::Undetermined { advice }, by.to_string())
        }
    })
}

fn judge(points: &[Point], choice: &Choice) -> Verdict {
    let (whole, search) = verdict::judge(points, choice.order.unwrap_or(0));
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
    match verdict {
        Verdict::Converges(automatic) if *choice != Choice::default() => {
            forced::judge(&search, &automatic, choice)
        }
        verdict => verdict,
    }
}
