//! How well the extrapolator does on a set of sequences whose limits are known.

use std::fmt;

use gibbscheck::extrapolate::{Choice, Estimate, Extrapolation, Term, Trend, extrapolate};
use rug::Float;
use serde_json::Value;

pub struct Case {
    pub name: String,
    pub family: String,
    /// n, the value, and its stated error.
    pub rows: Vec<(String, String, Option<String>)>,
    pub limit: Option<Float>,
}

pub fn number(text: &str) -> Float {
    Float::with_val(512, Float::parse(text).unwrap())
}

/// The value and the error.
pub fn numbers(estimate: &Estimate) -> (Float, Float) {
    let read =
        |text: String| Float::with_val(4 * text.len() as u32 + 64, Float::parse(text).unwrap());
    (read(estimate.value()), read(estimate.error()))
}

pub fn reference() -> Vec<Case> {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/sequences.json")).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let case = |case: &Value| {
        let rows = case["n"].as_array().unwrap().iter().zip(case["values"].as_array().unwrap());
        Case {
            name: text(&case["name"]),
            family: text(&case["family"]),
            rows: rows.map(|(n, value)| (n.to_string(), text(value), None)).collect(),
            limit: case["limit"].as_str().map(number),
        }
    };
    cases.iter().map(case).collect()
}

impl Case {
    pub fn terms(&self) -> Vec<Term> {
        self.rows
            .iter()
            .map(|(n, value, error)| Term::parse(n, value, error.as_deref()).unwrap())
            .collect()
    }

    pub fn run(self, choice: &Choice) -> Outcome {
        Outcome { result: extrapolate(&self.terms(), choice).unwrap(), case: self }
    }
}

pub struct Outcome {
    pub case: Case,
    pub result: Extrapolation,
}

impl Outcome {
    /// For a limit that exists and was given: its correct digits, of 60 at most, and the reported error
    /// over the true one. The digits of a limit of zero are its correct decimal places.
    fn accuracy(&self) -> Option<(f64, f64)> {
        let (Trend::Converges(estimate), Some(limit)) = (&self.result.trend, &self.case.limit)
        else {
            return None;
        };
        let (value, error) = numbers(estimate);
        let miss = Float::with_val(53, &value - limit).abs().to_f64();
        let scale = if limit.is_zero() { 1.0 } else { limit.to_f64().abs() };
        Some(((scale / miss).log10().clamp(0.0, 60.0), error.to_f64() / miss))
    }

    fn is_wrong_verdict(&self) -> bool {
        match self.result.trend {
            Trend::Converges(_) => self.case.limit.is_none(),
            Trend::Diverges(_) => self.case.limit.is_some(),
            Trend::Undetermined(_) => false,
        }
    }

    pub fn is_fault(&self) -> bool {
        self.is_wrong_verdict() || self.accuracy().is_some_and(|(_, ratio)| ratio < 1.0)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}: ", self.case.family, self.case.name)?;
        match (&self.result.trend, self.accuracy()) {
            (_, Some((digits, ratio))) => {
                write!(out, "{digits:.1} digits, error {ratio:.1e} times the true one")?
            }
            (Trend::Converges(estimate), _) => {
                let (value, error) = numbers(estimate);
                write!(out, "converges to {value:.9} ± {error:.2}")?
            }
            (trend, _) => write!(out, "{trend:?}")?,
        }
        write!(out, " ({})", self.result.method)
    }
}

#[derive(Debug)]
pub struct Figures {
    pub convergent: usize,
    pub answered: usize,
    /// Over the convergent sequences, with no answer counted as zero.
    pub mean_digits: f64,
    /// Answers whose error covers the truth, and those where ten times it does.
    pub covered: usize,
    pub covered_tenfold: usize,
    /// The median of the reported error over the true one.
    pub median_ratio: f64,
    pub divergent: usize,
    pub said_to_diverge: usize,
    pub wrong_verdicts: usize,
}

impl Figures {
    pub const HEADER: &str = "| family | with a limit | answered | mean digits | within the error | within ten times \
        | median error ratio | without a limit | `diverges` | wrong verdicts |";

    pub fn new<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let outcomes: Vec<_> = outcomes.into_iter().collect();
        let count =
            |test: fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count();
        let (digits, mut ratios): (Vec<_>, Vec<_>) =
            outcomes.iter().filter_map(|outcome| outcome.accuracy()).unzip();
        ratios.sort_by(f64::total_cmp);
        let convergent = count(|outcome| outcome.case.limit.is_some());
        Self {
            convergent,
            answered: ratios.len(),
            mean_digits: digits.iter().sum::<f64>().abs() / convergent.max(1) as f64,
            covered: ratios.iter().filter(|&&ratio| ratio >= 1.0).count(),
            covered_tenfold: ratios.iter().filter(|&&ratio| ratio >= 0.1).count(),
            median_ratio: ratios.get(ratios.len() / 2).copied().unwrap_or(0.0),
            divergent: outcomes.len() - convergent,
            said_to_diverge: count(|outcome| matches!(outcome.result.trend, Trend::Diverges(_))),
            wrong_verdicts: count(Outcome::is_wrong_verdict),
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "| {} | {} | {:.1} ", self.convergent, self.answered, self.mean_digits)?;
        write!(out, "| {} | {} | {:.0} ", self.covered, self.covered_tenfold, self.median_ratio)?;
        write!(out, "| {} | {} | {} |", self.divergent, self.said_to_diverge, self.wrong_verdicts)
    }
}
