//! What a formula on a model does as n grows, by two routes: its series, and extrapolation from finite n.

mod far;
mod monomial;
mod near;
mod onset;
mod sample;
mod series;
mod sign;

use serde::{Deserialize, Serialize};

use crate::engine::{Enclosure, Query};
use crate::error::Result;
use crate::extrapolate::{Choice, Transform};
pub use sample::Tail;
pub use series::{DEEPEST_ORDER, Lead, coefficients, leading_terms};
pub use sign::eventual_sign;

/// How a limit is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum By {
    /// The series where there is one, and otherwise the best extrapolation.
    #[default]
    Auto,
    /// Richardson's extrapolation from finite n.
    Richardson,
    /// A least-squares fit to values at finite n.
    LeastSquares,
    /// The constant term of the series in 1/n, certified.
    Series,
}

/// The tail of each entry of the query's one formula, extrapolated toward a relative accuracy of `bits`.
pub fn tails(query: &Query, by: By, bits: u32) -> Result<Enclosure<Tail>> {
    let transform = match by {
        By::Richardson => Transform::Richardson,
        By::LeastSquares => Transform::LeastSquares,
        By::Auto | By::Series => Transform::Auto,
    };
    let mut query = query.clone();
    query.exact = false;
    let sampler = sample::Sampler {
        query: &query,
        choice: Choice { by: transform, ..Choice::default() },
        bits,
    };
    let onset = onset::Onset::of(query.model)?;
    if let Some(tails) = far::tails(&sampler, &onset, far::CHEAP_SECONDS)? {
        return Ok(tails);
    }
    near::tails(&sampler, &onset)
        .or_else(|refusal| far::tails(&sampler, &onset, query.settings.budget())?.ok_or(refusal))
}
