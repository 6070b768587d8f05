//! Decimal text in and out, with no digit lost or invented.

use std::f64::consts::LOG2_10;

use rug::float::Round;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};

use super::{Ball, Magnitude, Real};
use crate::error::{Error, Result};
use crate::limits;

/// The relative accuracy at which `digits` rounded digits are right to within a unit in the last place.
pub fn bits_for(digits: u32) -> u32 {
    (f64::from(digits) * LOG2_10).ceil() as u32 + 2
}

/// The most digits that are right in a number with this relative accuracy.
pub fn digits_in(bits: f64) -> u32 {
    ((bits - 2.0) / LOG2_10) as u32
}

/// The exact value of a decimal such as `-1.25e-3`.
pub fn parse_decimal(text: &str) -> Result<Rational> {
    if text.len() > limits::NUMBER_LENGTH {
        return Err(Error::limit(format!(
            "a number may have at most {} characters",
            limits::NUMBER_LENGTH
        )));
    }
    let malformed = || Error::input(format!("`{text}` is not a number"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    if !is_digits(&digits) || !is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent)) {
        return Err(malformed());
    }
    let Some(exponent) =
        exponent.parse::<i32>().ok().filter(|e| e.unsigned_abs() <= limits::DECIMAL_EXPONENT)
    else {
        let most = limits::DECIMAL_EXPONENT;
        return Err(Error::limit(format!(
            "the exponent of `{text}` must be between -{most} and {most}"
        )));
    };
    let size: Integer = digits.parse().map_err(|_| malformed())?;
    let numerator = if mantissa.starts_with('-') { -size } else { size };
    let power = exponent - fraction.len() as i32;
    let scale = Integer::from(10).pow(power.unsigned_abs());
    Ok(if power < 0 { (numerator, scale).into() } else { (numerator * scale).into() })
}

/// A ball in print: every point of the ball lies within `radius` of `value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub value: String,
    pub radius: String,
}

impl Decimal {
    /// Prints as many of `digits` as are right. If none is, the value is `0`.
    pub fn new(ball: &Ball, digits: u32) -> Self {
        // Rounding takes half a unit at most, and the radius may have the other half.
        let has_first = || {
            let place = (ball.smallest().log2() / LOG2_10 - 1e-9).floor();
            ball.sign().is_some() && ball.radius().log2() < place * LOG2_10 - 1.001
        };
        let known = digits_in(ball.accurate_bits());
        Self::rounded(ball, digits.min(if known == 0 { has_first().into() } else { known }))
    }

    /// Prints an estimate down to the first place that its error reaches, or to `digits` if that is fewer.
    pub fn estimate(ball: &Ball, digits: u32) -> Self {
        Self::rounded(ball, if ball.sign().is_some() { digits.min(reach(ball, 1.0)) } else { 0 })
    }

    /// Prints a sample's mean down to the second place of its radius, even if that hides the sign.
    /// The radius is a worst case, so coarser means would make steps in a plot that are not there.
    pub fn sampled(ball: &Ball, digits: u32) -> Self {
        Self::rounded(ball, digits.min(reach(ball, 2.0)))
    }

    /// A number that may be exact or infinite.
    pub fn of(x: &Real, digits: u32) -> Self {
        match (x, x.as_rational()) {
            (Real::Infinite(sign), _) => {
                Self { value: if sign.is_lt() { "-inf" } else { "inf" }.into(), radius: "0".into() }
            }
            (_, Some(fraction)) => Self::of_rational(fraction, digits),
            _ => Self::new(&x.ball(bits_for(digits) + 32), digits),
        }
    }

    fn rounded(ball: &Ball, digits: u32) -> Self {
        if digits == 0 || ball.mid().is_zero() {
            return Self { value: "0".into(), radius: radius_text(ball.largest()) };
        }
        let value = text(ball.mid(), digits, Round::Nearest);
        let printed = Float::parse(&value).expect("MPFR reads its own digits");
        let error = Ball::new(printed, ball.prec().max(bits_for(digits)) + 8) - ball;
        Self { value, radius: radius_text(error.largest()) }
    }

    /// As [`Self::new`], but the radius is `0` if the digits are the whole of `value`.
    fn of_rational(value: &Rational, digits: u32) -> Self {
        let decimal = Self::new(&Ball::new(value, bits_for(digits) + 32), digits);
        let is_whole_value = parse_decimal(&decimal.value).is_ok_and(|printed| printed == *value);
        if is_whole_value { Self { radius: "0".into(), ..decimal } } else { decimal }
    }
}

/// How many digits the midpoint has down to so many places of the radius.
fn reach(ball: &Ball, places: f64) -> u32 {
    let place = |size: Magnitude| (size.log2() / LOG2_10).floor();
    (place(Magnitude::above(ball.mid())) - place(ball.radius()) + places) as u32
}

fn radius_text(radius: Magnitude) -> String {
    match radius {
        Magnitude::ZERO => "0".into(),
        Magnitude::INFINITY => "inf".into(),
        _ => text(&radius.to_float(), 2, Round::Up),
    }
}

/// `x` to `digits` significant digits, rounded in this direction.
pub fn rounded_text(x: &Float, digits: u32, round: Round) -> String {
    if x.is_zero() { "0".into() } else { text(x, digits, round) }
}

/// A number other than zero, to `digits` significant digits.
fn text(x: &Float, digits: u32, round: Round) -> String {
    let (negative, figures, point) = x.to_sign_string_exp_round(10, Some(digits as usize), round);
    let sign = if negative { "-" } else { "" };
    let Some(point) = point else { return format!("{sign}{figures}") };
    let with_point = |at: usize| match figures.split_at(at) {
        (whole, "") => whole.to_string(),
        (whole, fraction) => format!("{whole}.{fraction}"),
    };
    match point {
        -3..=0 => format!("{sign}0.{}{figures}", "0".repeat(-point as usize)),
        1.. if point as usize <= figures.len() => format!("{sign}{}", with_point(point as usize)),
        _ => format!("{sign}{}e{}", with_point(1), point - 1),
    }
}

/// A fraction as a decimal if that ends, such as `0.25`, and otherwise such as `1/3`.
pub fn rational_text(value: &Rational) -> String {
    let short = Decimal::of_rational(value, 30);
    if value.is_integer() || short.radius != "0" {
        return value.to_string();
    }
    let (figures, exponent) =
        short.value.split_at(short.value.find('e').unwrap_or(short.value.len()));
    format!("{}{exponent}", figures.trim_end_matches('0').trim_end_matches('.'))
}
