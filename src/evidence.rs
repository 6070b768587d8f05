//! What a value rests on, carried with it through everything that is made from it.
//!
//! A [`Known`] never hands out the numbers in it. They can be turned into other known values, whose
//! provenance is joined, or into [`Plain`] data. So a verdict or a printed radius gets its evidence
//! only from a [`Stated`], and that only from the values behind it:
//!
//! ```
//! use gibbscheck::evidence::{Evidence, Known, Provenance};
//! let estimate = Known::new(0.5, Provenance::of("quadrature").at_best(Evidence::Estimated));
//! let bound = Known::new(1.0, Provenance::of("formula"));
//! let verdict = estimate.zip(bound).state(|(x, y)| (x < y, Evidence::Exact));
//! assert_eq!((verdict.evidence(), verdict.into_value()), (Evidence::Estimated, true));
//! ```
//!
//! Evidence cannot be stated in any other way:
//!
//! ```compile_fail
//! use gibbscheck::evidence::{Evidence, Stated};
//! let verdict = Stated { value: true, evidence: Evidence::Exact, method: "formula" };
//! ```
//!
//! A rough value can be read, to steer by:
//!
//! ```
//! use gibbscheck::evidence::{Ball, Known};
//! fn steer(estimate: Known<Ball>) -> f64 { estimate.read(|ball| ball.accurate_bits()) }
//! ```
//!
//! The ball itself cannot, so it never gets into a value that claims to be certified:
//!
//! ```compile_fail
//! use gibbscheck::evidence::{Ball, Known};
//! fn escape(estimate: Known<Ball>) -> Ball { estimate.read(|ball| ball.clone()) }
//! ```

use serde::{Deserialize, Serialize};

use crate::error::Result;
pub use crate::number::Ball;

/// What a value or a verdict rests on, strongest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Evidence {
    /// No rounding at all.
    Exact,
    /// Balls that hold every rounding and truncation.
    Certified,
    /// Two balls overlap, to the digits or the bound stated.
    Agrees,
    /// Random samples: the truth is within the radius, but for a chance of 1e-6.
    Sampled,
    /// Extrapolation or quadrature, whose error is estimated.
    Estimated,
}

impl Evidence {
    /// That of a number which is exact, or else a ball.
    pub(crate) fn of_number(is_exact: bool) -> Self {
        if is_exact { Self::Exact } else { Self::Certified }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Provenance {
    /// The strongest evidence that anything made from the value can have.
    best: Evidence,
    /// The method behind the weakest input.
    method: &'static str,
    /// Whether it takes identities of the Gibbs algorithm for granted, and so cannot confirm them.
    assumes_identities: bool,
}

impl Provenance {
    /// Of what owes nothing to any method.
    pub const FORMULA: Self = Self::of("formula");

    pub const fn of(method: &'static str) -> Self {
        Self { best: Evidence::Exact, method, assumes_identities: false }
    }

    #[must_use]
    pub fn at_best(self, evidence: Evidence) -> Self {
        Self { best: self.best.max(evidence), ..self }
    }

    #[must_use]
    pub fn assuming_identities(self, does: bool) -> Self {
        Self { assumes_identities: self.assumes_identities || does, ..self }
    }

    #[must_use]
    pub fn join(self, other: Self) -> Self {
        let weaker = if other.best > self.best || self == Self::FORMULA { other } else { self };
        weaker.assuming_identities(self.assumes_identities || other.assumes_identities)
    }
}

/// Data with no enclosure in it: text, counts, decisions, and rough values to steer by.
pub trait Plain {}

macro_rules! plain {
    ($($data:ty),*) => { $(impl $crate::evidence::Plain for $data {})* };
}
pub(crate) use plain;

plain!((), bool, u32, usize, f64, String, crate::number::Decimal, crate::precision::Lack);
impl<P: Plain> Plain for Option<P> {}
impl<P: Plain> Plain for Vec<P> {}
impl<P: Plain> Plain for crate::formula::Array<P> {}
impl<P: Plain> Plain for Result<P> {}
impl<P: Plain, Q: Plain> Plain for (P, Q) {}

#[derive(Clone, Debug)]
pub struct Known<T> {
    value: T,
    provenance: Provenance,
}

/// Plain data, with the evidence for it.
#[derive(Clone, Debug)]
pub struct Stated<P> {
    value: P,
    evidence: Evidence,
    method: &'static str,
}

impl<T> Known<T> {
    pub fn new(value: T, provenance: Provenance) -> Self {
        Self { value, provenance }
    }

    pub fn as_ref(&self) -> Known<&T> {
        Known::new(&self.value, self.provenance)
    }

    pub fn map<U>(self, function: impl FnOnce(T) -> U) -> Known<U> {
        Known::new(function(self.value), self.provenance)
    }

    pub fn try_map<U>(self, function: impl FnOnce(T) -> Result<U>) -> Result<Known<U>> {
        Ok(Known::new(function(self.value)?, self.provenance))
    }

    /// For a function that brings in values of its own.
    pub fn and_then<U>(self, function: impl FnOnce(T) -> Result<Known<U>>) -> Result<Known<U>> {
        let Known { value, provenance } = function(self.value)?;
        Ok(Known::new(value, self.provenance.join(provenance)))
    }

    pub fn zip<U>(self, other: Known<U>) -> Known<(T, U)> {
        Known::new((self.value, other.value), self.provenance.join(other.provenance))
    }

    #[must_use]
    pub fn at_best(self, evidence: Evidence) -> Self {
        Self { provenance: self.provenance.at_best(evidence), ..self }
    }

    pub fn assumes_identities(&self) -> bool {
        self.provenance.assumes_identities
    }

    pub fn is_sampled(&self) -> bool {
        self.provenance.best == Evidence::Sampled
    }

    pub fn is_estimated(&self) -> bool {
        self.provenance.best == Evidence::Estimated
    }

    pub fn read<P: Plain>(&self, function: impl FnOnce(&T) -> P) -> P {
        function(&self.value)
    }

    /// What `function` concludes, on the weaker of its own evidence and that of the value.
    pub fn state<P: Plain>(&self, function: impl FnOnce(&T) -> (P, Evidence)) -> Stated<P> {
        let (value, evidence) = function(&self.value);
        Stated {
            value,
            evidence: evidence.max(self.provenance.best),
            method: self.provenance.method,
        }
    }
}

impl<T: IntoIterator> Known<T> {
    /// Each item, with the provenance of the whole.
    pub fn each(self) -> impl Iterator<Item = Known<T::Item>> {
        self.value.into_iter().map(move |item| Known::new(item, self.provenance))
    }
}

impl<T> FromIterator<Known<T>> for Known<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = Known<T>>>(items: I) -> Self {
        let mut all = Self::new(Vec::new(), Provenance::FORMULA);
        for item in items {
            all.provenance = all.provenance.join(item.provenance);
            all.value.push(item.value);
        }
        all
    }
}

impl<P> Stated<P> {
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    pub fn method(&self) -> &'static str {
        self.method
    }

    /// Other data, on the same evidence.
    pub fn map<Q: Plain>(self, function: impl FnOnce(P) -> Q) -> Stated<Q> {
        Stated { value: function(self.value), evidence: self.evidence, method: self.method }
    }

    pub fn value(&self) -> &P {
        &self.value
    }

    pub fn into_value(self) -> P {
        self.value
    }
}
