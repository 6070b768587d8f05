//! What deciding a claim comes to.

use rug::float::Round;
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};
use strum::{Display, EnumString};

use crate::evidence::{Evidence, Stated, plain};
use crate::family::Params;
use crate::input::N;
use crate::number::{Ball, Decimal, Order, Real, digits_in, rounded_text};

/// What was found of a claim, on one model and at the n that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Witness {
    /// The number of samples; infinite if it is the limit that fails.
    pub n: N,
    /// For an array, the position of the entry on each axis.
    pub index: Option<Vec<usize>>,
    /// The left side there.
    pub left: String,
    /// The right side there.
    pub right: String,
    /// The value of each name that ran over an interval.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
    /// For a claim about `any`, the text of a model file on which it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

impl Witness {
    pub(crate) fn new(n: N, index: Vec<usize>, [left, right]: [String; 2]) -> Self {
        Self {
            n,
            index: Some(index).filter(|index| !index.is_empty()),
            left,
            right,
            params: Params::new(),
            model: None,
        }
    }
}

/// Where the expansions behind a claim about large n come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum RouteName {
    /// Certified series.
    Series,
    /// Fits to values at finite n.
    Extrapolation,
}

/// What one route found for a claim about large n.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// Which it is.
    pub route: RouteName,
    /// The verdict by this route alone.
    pub verdict: Verdict,
    /// The digits of agreement, for an inexact `->` or `~`.
    #[serde(with = "As::<Option<DisplayFromStr>>")]
    pub digits: Option<u32>,
    /// What it found, in words.
    pub found: String,
}

/// What some values say of a claim, before it is known what they rest on.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// To these digits, if it is an agreement to some.
    Holds(Option<u32>),
    Fails(Witness),
    Open,
}

plain!(Ruling, Witness);

/// A ruling, with a note in words.
pub type Noted = (Ruling, Option<String>);

#[derive(Clone, Debug)]
pub struct Outcome {
    verdict: Verdict,
    evidence: Option<Evidence>,
    pub digits: Option<u32>,
    pub witness: Option<Witness>,
    /// Every n at which it fails, as a list.
    pub fails: Option<String>,
    /// The least n from which it holds.
    pub from: Option<N>,
    pub routes: Vec<Route>,
    /// What a model must meet, for a claim about every model to hold on it.
    pub conditions: Vec<String>,
    pub note: Option<String>,
    /// Whether an estimate contradicts the certified series that the verdict rests on.
    pub is_contradicted: bool,
}

impl Outcome {
    /// The only way to a verdict of `holds` or `refuted`.
    pub fn of(stated: Stated<Noted>) -> Self {
        let evidence = Some(stated.evidence());
        let (ruling, note) = stated.into_value();
        let open = Self { note, ..Self::inconclusive("") };
        match ruling {
            Ruling::Holds(digits) => Self { verdict: Verdict::Holds, evidence, digits, ..open },
            Ruling::Fails(witness) => {
                Self { verdict: Verdict::Refuted, evidence, witness: Some(witness), ..open }
            }
            Ruling::Open => open,
        }
    }

    pub fn inconclusive(note: impl Into<String>) -> Self {
        Self {
            verdict: Verdict::Inconclusive,
            evidence: None,
            digits: None,
            witness: None,
            fails: None,
            from: None,
            routes: Vec::new(),
            conditions: Vec::new(),
            note: Some(note.into()),
            is_contradicted: false,
        }
    }

    pub fn not_applicable(note: impl Into<String>) -> Self {
        Self { verdict: Verdict::NotApplicable, ..Self::inconclusive(note) }
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// The same verdict, as an agreement to no more than `digits`.
    pub fn agreeing_to(self, digits: u32) -> Self {
        let evidence = self.evidence.map(|evidence| evidence.max(Evidence::Agrees));
        Self { evidence, digits: Some(self.digits.map_or(digits, |own| own.min(digits))), ..self }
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

/// Whether undecided mass leaves it a sign but no digit.
pub fn is_vague(side: &Real) -> bool {
    side.is_nonzero() && Decimal::of(side, 1).value == "0"
}

/// The two sides to `digits`, or to as many more as show them apart. A vague one gives its bound nearest the other.
pub fn printed_apart(left: &Real, right: &Real, digits: u32) -> [String; 2] {
    let difference = (left.clone() - right).ball(64).smallest();
    let shared = if difference.is_zero() {
        0
    } else {
        digits_in(right.ball(64).largest().log2() - difference.log2())
    };
    let digits = digits.max(shared.saturating_add(3)).min(2 * crate::limits::DIGITS);
    let text = |(side, other): (&Real, &Real)| match (
        is_vague(side),
        (side.clone() - other).is_negative(),
    ) {
        (false, _) => Decimal::of(side, digits).value,
        (true, true) => rounded_text(&side.upper(), digits, Round::Up),
        (true, false) => rounded_text(&side.lower(), digits, Round::Down),
    };
    [(left, right), (right, left)].map(text)
}

/// The bound within which a difference that holds zero lies.
pub fn within(difference: &Real) -> String {
    Decimal::of(difference, 1).radius
}
