//! What an extrapolation comes to. It is evidence, never proof.

use rug::Float;
use serde::{Deserialize, Serialize};

use super::Fitting;
use super::size::{self, LogSize};
use crate::evidence::Known;
use crate::number::{Ball, Decimal, Magnitude, Real};

/// A value with an estimate of its error, which is meant to be generous but is no bound.
///
/// It becomes a number only together with the evidence `estimated`.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate(Ball);

impl Estimate {
    pub(super) fn new(value: &Float, error: LogSize) -> Self {
        Self(Ball::new(value, value.prec()).widened(Magnitude::above(&size::to_float(error))))
    }

    pub(crate) fn known(&self, fitting: Fitting) -> Known<Real> {
        Known::new(Real::Ball(self.0.clone()), fitting.provenance())
    }

    /// With the digits that the error supports, and no more than `digits`.
    pub(crate) fn printed(&self, digits: u32) -> Decimal {
        Decimal::estimate(&self.0, digits)
    }

    /// Whether it is a fit of exact terms that leaves nothing over.
    pub(crate) fn has_no_error(&self) -> bool {
        self.0.radius().is_zero()
    }

    /// The value as a decimal, with more digits than the error supports.
    pub fn value(&self) -> String {
        self.0.mid().to_string()
    }

    /// The error as a decimal.
    pub fn error(&self) -> String {
        self.0.radius().to_float().to_string()
    }
}

/// The infinity that a sequence tends to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum Infinity {
    /// It ends up above any bound.
    #[serde(rename = "inf")]
    #[strum(serialize = "inf")]
    Positive,
    /// It ends up below any bound.
    #[serde(rename = "-inf")]
    #[strum(serialize = "-inf")]
    Negative,
}

impl Infinity {
    pub(crate) fn of_sign(is_negative: bool) -> Self {
        if is_negative { Self::Negative } else { Self::Positive }
    }

    /// The formula of a size, with this sign.
    pub(crate) fn signed(self, size: &str) -> String {
        format!("{}{size}", if self == Self::Negative { "-" } else { "" })
    }
}

/// How a sequence with no finite limit goes, as far as that is clear.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// `None` if it alternates, or its direction is not clear.
    pub tends_to: Option<Infinity>,
    /// The size of its leading term as a formula, such as `log(n)` or `(-1)^n`.
    pub size: Option<String>,
}

/// What the terms do as n grows.
#[derive(Clone, Debug, PartialEq)]
pub enum Trend {
    /// They tend to this limit.
    Converges(Estimate),
    /// They have no finite limit.
    Diverges(Growth),
    /// They do not show what happens. This says what stands in the way, and what would help.
    Undetermined(String),
}

/// A fitted term of the distance from the limit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correction {
    /// A formula in n, such as `1/n^2`.
    pub term: String,
    /// Its coefficient.
    pub coefficient: Estimate,
}

/// The result of [`extrapolate`](super::extrapolate).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
