//! A guess at a number as a small rational multiple of a common constant.

use rug::float::Constant;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};

use super::size::{self, LogSize};

/// A guess needs this many digits beyond those of its own fraction, so that chance rarely makes one,
/// though many constants are tried.
const SPARE: f64 = 1e8;
/// Numerator times denominator is at most this.
const MOST_HEIGHT: f64 = 1e12;

/// A formula that lies within `error` of `value`, if a short enough one does. Zero has no digits of its
/// own, so they are counted from `scale`.
pub fn guess(value: &Float, error: LogSize, scale: LogSize) -> Option<String> {
    if size::of(value) <= error {
        return (scale - error > size::times(SPARE) || scale == size::ZERO).then(|| "0".to_owned());
    }
    let digits = size::of(value) - error;
    if digits < size::times(SPARE) {
        return None;
    }
    // Digits past these could only confirm the guess, which is checked on all of them at the end.
    let prec = digits.min(128.0) as u32 + 16;
    let most = (digits - size::times(SPARE)).min(size::times(MOST_HEIGHT));
    CONSTANTS.iter().find_map(|&(name, divides, constant)| {
        let at = |prec| if divides { constant(prec).recip() } else { constant(prec) };
        let multiple =
            simplest(&(Float::with_val(prec, value) / at(prec)), digits.min(128.0), most)?;
        let is_within = size::between(&(at(digits as u32 + 16) * &multiple), value) <= error;
        is_within.then(|| write(&multiple, name, divides))
    })
}

fn pi(prec: u32) -> Float {
    Float::with_val(prec, Constant::Pi)
}

/// The name, whether the multiple is divided by it, and its value.
type Named = (&'static str, bool, fn(u32) -> Float);

const CONSTANTS: [Named; 21] = [
    ("", false, |prec| Float::with_val(prec, 1)),
    ("pi", false, pi),
    ("pi", true, pi),
    ("pi^2", false, |prec| pi(prec).square()),
    ("pi^2", true, |prec| pi(prec).square()),
    ("pi^3", false, |prec| pi(prec).pow(3)),
    ("pi^4", false, |prec| pi(prec).pow(4)),
    ("sqrt(pi)", false, |prec| pi(prec).sqrt()),
    ("sqrt(pi)", true, |prec| pi(prec).sqrt()),
    ("sqrt(2*pi)", false, |prec| (pi(prec) * 2u8).sqrt()),
    ("sqrt(2*pi)", true, |prec| (pi(prec) * 2u8).sqrt()),
    ("sqrt(2)", false, |prec| Float::with_val(prec, 2).sqrt()),
    ("sqrt(3)", false, |prec| Float::with_val(prec, 3).sqrt()),
    ("e", false, |prec| Float::with_val(prec, 1).exp()),
    ("e", true, |prec| Float::with_val(prec, 1).exp()),
    ("log(2)", false, |prec| Float::with_val(prec, Constant::Log2)),
    ("log(2)", true, |prec| Float::with_val(prec, Constant::Log2)),
    ("log(3)", false, |prec| Float::with_val(prec, 3).ln()),
    ("zeta(3)", false, |prec| Float::with_val(prec, Float::zeta_u(3))),
    ("euler_gamma", false, |prec| Float::with_val(prec, Constant::Euler)),
    ("catalan", false, |prec| Float::with_val(prec, Constant::Catalan)),
];

/// The first convergent of `x` that agrees with it to the relative size −`digits`, if its numerator
/// times its denominator has a size of at most `most`.
fn simplest(x: &Float, digits: LogSize, most: LogSize) -> Option<Rational> {
    (size::of(x).abs() <= most + 1.0).then_some(())?;
    let mut rest = x.clone().abs();
    let (mut previous, mut current) =
        ([Integer::ZERO, Integer::from(1)], [Integer::from(1), Integer::ZERO]);
    loop {
        let whole = rest.clone().floor().to_integer()?;
        let next = [0, 1].map(|i| whole.clone() * &current[i] + &previous[i]);
        previous = std::mem::replace(&mut current, next);
        if size::times(current[0].to_f64() * current[1].to_f64()) > most {
            return None;
        }
        let convergent =
            Rational::from((&current[0], &current[1])) * if x.is_sign_negative() { -1 } else { 1 };
        if size::of(&(x.clone() - &convergent)) <= size::of(x) - digits {
            return Some(convergent);
        }
        rest = (rest - whole).recip();
    }
}

fn write(multiple: &Rational, name: &str, divides: bool) -> String {
    let product = |factor: &Integer, has_name: bool| match (
        has_name && !name.is_empty(),
        *factor.as_abs() == 1,
    ) {
        (false, _) => factor.as_abs().to_string(),
        (true, true) => name.to_owned(),
        (true, false) => format!("{}*{name}", factor.as_abs().clone()),
    };
    let sign = if *multiple < 0 { "-" } else { "" };
    let (above, below) = (product(multiple.numer(), !divides), product(multiple.denom(), divides));
    match *multiple.denom() == 1 {
        true if !divides => format!("{sign}{above}"),
        false if divides => format!("{sign}{above}/({below})"),
        _ => format!("{sign}{above}/{below}"),
    }
}
