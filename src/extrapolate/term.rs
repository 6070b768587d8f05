//! One term of a sequence.

use rug::ops::Pow;
use rug::{Float, Rational};

use crate::error::{Error, Result};
use crate::limits;
use crate::number::parse_decimal;

/// A value of the sequence at `n`.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Where the sequence was evaluated. The limit is taken as this grows.
    pub(crate) n: Rational,
    /// The value there.
    pub(crate) value: Float,
    /// How far `value` is from the truth, at best. Zero means exact.
    pub(crate) error: Float,
}

/// The least precision of a value that is read from text. It caps the digits of a limit of exact terms.
const LEAST_BITS: u32 = 384;

impl Term {
    /// Reads a term. Whole numbers and fractions such as `125/27` are exact, and a decimal is good
    /// to half a unit of its last digit, or to `error` where that is larger.
    ///
    /// # Errors
    /// If a text is not a number, or `error` is negative.
    pub fn parse(n: &str, value: &str, error: Option<&str>) -> Result<Self> {
        let mut term =
            Self { n: parse_number(n)?, value: parse_value(value)?, error: rounding(value) };
        if let Some(text) = error {
            let error = parse_value(text)?;
            if error < 0 {
                return Err(Error::input(format!(
                    "an error cannot be negative, but this one is {text}"
                )));
            }
            term.error.max_mut(&Float::with_val(53, error));
        }
        Ok(term)
    }
}

/// The terms with n above zero, in order, each once.
pub(super) fn sorted(terms: &[Term]) -> Result<Vec<&Term>> {
    if let Some(Term { n, .. }) =
        terms.iter().find(|term| !(term.value.is_finite() && term.error.is_finite()))
    {
        return Err(Error::input(format!("the term at n = {n} is not a finite number")));
    }
    if let Some(Term { n, .. }) = terms.iter().find(|term| term.n < 0) {
        return Err(Error::input(format!("n cannot be negative, but one term has n = {n}")));
    }
    let mut sorted: Vec<_> = terms.iter().filter(|term| term.n > 0).collect();
    sorted.sort_by(|a, b| a.n.cmp(&b.n));
    sorted.dedup_by(|a, b| a.n == b.n && a.value == b.value);
    match sorted.windows(2).find(|pair| pair[0].n == pair[1].n) {
        Some(pair) => Err(Error::input(format!(
            "n = {} has two different values; give each n once",
            pair[0].n
        ))),
        None => Ok(sorted),
    }
}

/// As [`parse_number`], with any exponent that a result can have.
fn parse_value(text: &str) -> Result<Float> {
    let scaled = text
        .split_once(['e', 'E'])
        .and_then(|(mantissa, exponent)| Some((mantissa, exponent.trim().parse::<i32>().ok()?)));
    let scaled = scaled.filter(|(_, exponent)| {
        exponent.unsigned_abs() > limits::DECIMAL_EXPONENT && !text.contains('/')
    });
    let (mantissa, exponent) = scaled.unwrap_or((text, 0));
    let exact = parse_number(mantissa)?;
    let bits = exact.numer().significant_bits().min(4 * text.len() as u32);
    let prec = LEAST_BITS.max(2 * bits + 64);
    let value = Float::with_val(prec, 10).pow(exponent) * &exact;
    match value.is_normal() || exact == 0 && value.is_zero() {
        true => Ok(value),
        false => Err(Error::limit(format!("the exponent of `{text}` is out of range"))),
    }
}

fn parse_number(text: &str) -> Result<Rational> {
    let Some((numerator, denominator)) = text.split_once('/') else {
        return parse_decimal(text.trim());
    };
    let denominator = parse_decimal(denominator.trim())?;
    if denominator == 0 {
        return Err(Error::input(format!("`{text}` divides by zero")));
    }
    Ok(parse_decimal(numerator.trim())? / denominator)
}

/// Half a unit in the last place of a decimal, and zero for a whole number or a fraction.
fn rounding(text: &str) -> Float {
    let text = text.trim();
    if text.contains('/') || !text.contains(['.', 'e', 'E']) {
        return Float::new(53);
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    Float::with_val(53, 10).pow(exponent.parse().unwrap_or(0) - places as i64) / 2
}
