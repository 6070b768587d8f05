//! What deciding a claim comes to.

use serde::{Deserialize, Serialize};

use crate::engine::Evidence;
use crate::number::{Ball, Decimal, Real, digits_in};

/// What was found of a claim, on one model and at the n that it names. An instance that holds is not a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It is true there.
    Holds,
    /// It is false there.
    Refuted,
    /// The evidence does not tell.
    Inconclusive,
    /// The model is outside the claim's hypotheses.
    NotApplicable,
}

/// What a ledger's entry is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// It should hold.
    Claim,
    /// It is wrong on purpose, to show that the check can fail.
    Control,
    /// It is wrong as published.
    Erratum,
}

impl Role {
    pub(crate) fn expected(self) -> Verdict {
        if self == Self::Claim { Verdict::Holds } else { Verdict::Refuted }
    }
}

/// Where a claim fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    /// The number of samples; `inf` if it is the limit that fails.
    pub n: String,
    /// For an array, the position of the entry on each axis.
    pub index: Option<Vec<usize>>,
    /// The left side there.
    pub left: String,
    /// The right side there.
    pub right: String,
}

/// What one route found for an asymptotic claim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// `series` or `extrapolation`.
    pub route: String,
    /// The verdict by this route alone.
    pub verdict: Verdict,
    /// The digits of agreement, for an inexact `->` or `~`.
    pub digits: Option<String>,
    /// What it found, in words.
    pub found: String,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub evidence: Option<Evidence>,
    pub digits: Option<u32>,
    pub witness: Option<Witness>,
    pub routes: Vec<Route>,
    pub note: Option<String>,
}

impl Outcome {
    pub fn holds(evidence: Evidence, digits: Option<u32>) -> Self {
        Self {
            verdict: Verdict::Holds,
            evidence: Some(evidence),
            digits,
            witness: None,
            routes: Vec::new(),
            note: None,
        }
    }

    pub fn refuted(evidence: Evidence, witness: Witness) -> Self {
        Self { verdict: Verdict::Refuted, witness: Some(witness), ..Self::holds(evidence, None) }
    }

    pub fn undecided(verdict: Verdict, note: impl Into<String>) -> Self {
        Self {
            verdict,
            evidence: None,
            digits: None,
            witness: None,
            routes: Vec::new(),
            note: Some(note.into()),
        }
    }

    /// The outcome of claiming both: the first refutation, or else the first doubt, or else the weaker evidence.
    pub fn and(self, other: Self) -> Self {
        match (self.verdict, other.verdict) {
            (Verdict::Holds, Verdict::Holds) => {
                let digits = self.digits.into_iter().chain(other.digits).min();
                Self { digits, ..if other.evidence > self.evidence { other } else { self } }
            }
            (Verdict::Refuted, _) | (_, Verdict::Holds) => self,
            (Verdict::Holds, _) | (_, Verdict::Refuted) => other,
            _ => self,
        }
    }
}

/// To how many digits, `most` at most, every point of one ball agrees with every point of the other.
pub fn agreement(a: &Ball, b: &Ball, most: u32) -> u32 {
    let distance = (a.clone() - b).largest();
    if distance.is_zero() {
        most
    } else {
        digits_in(b.smallest().log2() - distance.log2() + 2.0).min(most)
    }
}

/// The two sides to `digits`, or to as many more as show them apart.
pub fn printed_apart(left: &Real, right: &Real, digits: u32) -> [String; 2] {
    let difference = (left.clone() - right).ball(64).smallest();
    let shared = if difference.is_zero() {
        0
    } else {
        digits_in(right.ball(64).largest().log2() - difference.log2())
    };
    [left, right].map(|side| {
        Decimal::of(side, digits.max(shared.saturating_add(3)).min(2 * crate::limits::DIGITS)).value
    })
}
