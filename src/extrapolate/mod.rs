//! The limit of a sequence from its first terms, with an error, or the reason why there is none.

mod choice;
mod design;
mod estimate;
mod fit;
mod sample;
mod size;
mod term;

use rug::Float;

use crate::error::{Error, Result};
pub use choice::{Basis, Choice, Transform};
pub use term::Term;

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

/// Estimates the limit of `terms` as n grows. They may come in any order.
///
/// # Errors
/// If there are no terms.
pub fn extrapolate(terms: &[Term], choice: &Choice) -> Result<Extrapolation> {
    let mut terms: Vec<_> = terms.iter().filter(|term| term.n > 0).collect();
    terms.sort_by(|a, b| a.n.cmp(&b.n));
    if terms.is_empty() {
        return Err(Error::input("there are no terms"));
    }
    let sample = sample::Sample::new(&sample::points(&terms), 0);
    let bases = Basis::NAMES.into_iter().filter(|&(basis, _)| choice.basis.is_none_or(|only| only == basis));
    let fits = bases.filter_map(|(basis, _)| {
        let table = estimate::Table::new(&sample, design::Design::of(&sample, basis)?, [0]);
        Some((basis, table.best(&sample, 0, 0.0, f64::INFINITY)?))
    });
    let by = if choice.by == Transform::Auto { Transform::LeastSquares } else { choice.by };
    let (trend, method) = match fits.min_by(|a, b| a.1.error.total_cmp(&b.1.error)) {
        Some((basis, best)) => (
            Trend::Converges { value: sample.uncentre(&best.value), error: size::to_float(best.error) },
            format!("{by}, basis {basis}, order {}", best.order),
        ),
        None => (Trend::Undetermined { advice: "give more terms".into() }, by.to_string()),
    };
    Ok(Extrapolation { trend, method, corrections: Vec::new(), closed_form: None })
}
