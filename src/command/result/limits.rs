//! Limits and expansions.

use std::fmt;
use std::str::FromStr;

use rug::Rational;
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use super::Entry;
use crate::evidence::{Evidence, plain};
use crate::extrapolate::Infinity;
use crate::family::Params;
use crate::input::N;
use crate::number::{Decimal, Real, parse_decimal, rational_text};

/// Whether a sequence has a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Convergence {
    /// It has a finite limit.
    Converges,
    /// It has none.
    Diverges,
    /// The evidence does not tell.
    Undetermined,
}

/// What goes with formulas in moments or in symbolic names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Context {
    /// The formula of each further name that they use. `None` if the result has no formulas.
    #[serde(rename = "where", default, skip_serializing_if = "Option::is_none")]
    pub definitions: Option<Params>,
    /// The inequalities under which they hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
}

/// A term of the approach to a limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Correction {
    /// The function of n, such as `1/n^2`.
    pub term: String,
    /// Its coefficient.
    pub value: String,
    /// The error of the coefficient, on the same evidence as that of the limit.
    pub error: String,
}

/// The limit of one sequence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limit {
    /// Whether there is a limit.
    pub verdict: Convergence,
    /// The limit, if it converges.
    pub value: Option<String>,
    /// A bound on the distance from `value` to the limit, or an estimate of one.
    pub error: Option<String>,
    /// What the verdict and the error rest on.
    pub evidence: Evidence,
    /// The method, with the basis and the order that it chose.
    pub method: String,
    /// The limit in closed form, where that is proved.
    pub exact: Option<String>,
    /// With `any` or symbolic names, the limit as a formula.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// What the formulas rest on.
    #[serde(flatten)]
    pub context: Context,
    /// A closed form that fits the digits. It is a guess.
    pub guess: Option<String>,
    /// How a divergent sequence grows, where that is clear.
    pub growth: Option<String>,
    /// The infinity that a divergent sequence tends to, if it tends to one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tends_to: Option<Infinity>,
    /// What would help, if the verdict is `undetermined`.
    pub advice: Option<String>,
    /// What a reader has to be told of the model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The leading terms of the distance from the limit.
    pub corrections: Vec<Correction>,
    /// For an array, the entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// In a sweep, the values set.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
}

/// The result of `limit`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// The model's name or path.
    pub model: String,
    /// The formula as given.
    pub quantity: String,
    /// In order of sweep and entry.
    pub limits: Vec<Limit>,
}

/// A power: a fraction, or else its digits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exponent(pub(crate) Rational);

impl Exponent {
    pub(crate) fn of(x: &Real, digits: u32) -> Self {
        let printed = || parse_decimal(&Decimal::of(x, digits).value).unwrap_or_default();
        Self(x.as_rational().cloned().unwrap_or_else(printed))
    }

    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64()
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }
}

impl fmt::Display for Exponent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&rational_text(&self.0))
    }
}

impl FromStr for Exponent {
    type Err = crate::error::Error;

    fn from_str(text: &str) -> crate::error::Result<Self> {
        text.parse().or_else(|_| parse_decimal(text)).map(Self)
    }
}

/// Which of the sequences in a result a term belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// For an array, the entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// `[r, m]`, if it holds only for the n that leave r when divided by m.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub residue: Option<[u32; 2]>,
    /// In a sweep, the values set.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
}

/// `value` * `factor` * (log n)^`logs` / n^`power`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeriesTerm {
    /// The power of 1/n.
    #[serde(with = "As::<DisplayFromStr>")]
    pub power: Exponent,
    /// The power of log n.
    #[serde(default, with = "As::<DisplayFromStr>", skip_serializing_if = "Exponent::is_zero")]
    pub logs: Exponent,
    /// An exponential, or a power of log log n, as a formula.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub factor: Option<String>,
    /// With `any` or symbolic names, the coefficient as a formula.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// The coefficient; empty if it is a formula with no one value.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// The coefficient certainly lies within this of `value`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub radius: String,
    /// The coefficient in closed form, where it is known.
    pub exact: Option<String>,
    /// Its sequence.
    #[serde(flatten)]
    pub part: Part,
}

/// What the terms leave, where they stop short of the order asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rest {
    /// It is O of this formula.
    pub order: String,
    /// Its sequence.
    #[serde(flatten)]
    pub part: Part,
}

/// For every n >= `from`, n^`power` times the formula less its terms lies between `lower` and `upper`.
///
/// The terms are those with the true coefficients, and not their printed digits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remainder {
    /// The least n.
    pub from: N,
    /// The power of n.
    #[serde(with = "As::<DisplayFromStr>")]
    pub power: Exponent,
    /// Rounded down.
    pub lower: String,
    /// Rounded up.
    pub upper: String,
    /// Its sequence.
    #[serde(flatten)]
    pub part: Part,
}

/// The result of `series`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expansion {
    /// The model's name or path.
    pub model: String,
    /// The formula as given.
    pub quantity: String,
    /// The last whole power of 1/n that the terms cover.
    #[serde(with = "As::<DisplayFromStr>")]
    pub order: i64,
    /// `certified`; `exact` for formulas; or `agrees` if a number that cannot be told from zero was taken for it.
    pub evidence: Evidence,
    /// The factor of the terms, if they all have the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub factor: Option<String>,
    /// What the formulas of the terms rest on.
    #[serde(flatten)]
    pub context: Context,
    /// In order of sweep and entry, and then from the largest.
    pub terms: Vec<SeriesTerm>,
    /// For each sequence whose terms stop short.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rests: Vec<Rest>,
    /// If a least n was given, and there is one sequence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remainder: Option<Remainder>,
    /// The same for each, if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remainders: Vec<Remainder>,
}

/// One sequence of an [`Expansion`].
#[derive(Clone)]
pub(in crate::command) struct Printed {
    pub terms: Vec<SeriesTerm>,
    pub rest: Option<Rest>,
    pub remainder: Option<Remainder>,
    pub order: i64,
    pub context: Context,
}

impl Context {
    /// Adds that of another sequence of the same result.
    pub(in crate::command) fn join(&mut self, other: Self) -> crate::error::Result<()> {
        for (name, formula) in other.definitions.iter().flatten() {
            if self
                .definitions
                .get_or_insert_default()
                .insert(name.clone(), formula.clone())
                .is_some_and(|own| own != *formula)
            {
                return Err(crate::error::Error::input(format!(
                    "`{name}` would stand for two formulas; give one value at a time to `--set`"
                )));
            }
        }
        self.definitions = self.definitions.take().or(other.definitions);
        for condition in other.conditions {
            self.conditions.extend((!self.conditions.contains(&condition)).then_some(condition));
        }
        Ok(())
    }
}

plain!(Limit, SeriesTerm, Rest, Printed);
