//! `series --from N`: bounds on what the terms leave, at every n from N on.

use rug::float::Round;
use rug::{Float, Integer};

use crate::asymptotics::{Listing, listings};
use crate::error::{Error, Result};
use crate::input::Run;
use crate::measure::Answer;
use crate::number::expansion::{Monomial, Residue, Term};
use crate::number::{Envelope, Order, Real, bits_for, digits_in, rounded_text};
use crate::query::{Effort, Query};
use crate::region::{Bounds, Encloser, Region, supremum};

/// The bounds are found to these bits first.
const FIRST_BITS: u32 = 14;
/// Each is then found to within this power of 1/2 of the distance between them.
const BITS_OF_THE_RANGE: u32 = 6;
/// A coefficient's own error is multiplied by a power of n, up to about this many digits past `from`.
const DIGITS_OF_A_LARGE_N: u32 = 8;

pub struct Bracket {
    pub power: Real,
    pub lower: String,
    pub upper: String,
}

/// The digits of the coefficients that a bracket is computed from.
pub fn digits_needed(order: i64, from: &Integer, digits: u32) -> u32 {
    digits + (order as u32 + 2) * (digits_in(from.significant_bits().into()) + DIGITS_OF_A_LARGE_N)
}

/// The scale of the first term that `listing` leaves out, if the next order has one.
fn next_scale(query: &Query, listing: &Listing, effort: &Effort) -> Option<Monomial> {
    if let Some(rest) = &listing.rest {
        return Some(rest.scale.clone());
    }
    let further = listings(query, listing.order + 1, 3, &effort.budget).ok()?;
    let scales = further.map(|(_, all)| {
        let own = all.into_iter().filter(|other| other.index == listing.index);
        let terms = own.flat_map(|other| other.terms).map(|term| term.scale);
        terms.filter(|scale| scale.power(0).approximate() < -listing.order as f64).max_by(|a, b| {
            let key =
                |scale: &Monomial| (scale.power(0).approximate(), scale.power(1).approximate());
            key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal)
        })
    });
    scales.read(Clone::clone)
}

/// The power of n that makes the remainder bounded: that of the next term, or a little less if it has a logarithm.
fn power(query: &Query, listing: &Listing, effort: &Effort) -> Real {
    let order = Real::exact(listing.order, 0);
    let next = next_scale(query, listing, effort).filter(|scale| !scale.is_exponential());
    match next.map(|scale| (-scale.power(0), scale.power(1))) {
        Some((power, logs)) if power.as_rational().is_some() && !logs.is_positive() => power,
        Some((power, _)) if power.as_rational().is_some() => (power + order) / Real::exact(2, 0),
        Some(_) => order,
        None => order + Real::exact(1, 0),
    }
}

pub fn bracket(
    query: &Query,
    listing: &Listing,
    from: &Integer,
    effort: &Effort,
) -> Result<Bracket> {
    let Residue { remainder, modulus } = listing.residue;
    let first = from.clone() + (Integer::from(remainder) - from).modulo(&modulus.into());
    let (runs, power) =
        ([Run { first, last: None, step: modulus.into() }], power(query, listing, effort));
    let highest = |sign: i8, bits: u32| {
        let subject = |answers: &[Answer<Envelope>], n: &Envelope| {
            let less = |rest: Envelope, Term { coefficient, scale, .. }: &Term| {
                rest - n.term(coefficient.clone(), scale.clone())
            };
            let mut rest =
                listing.terms.iter().fold(answers[0].array.at(listing.index).clone(), less);
            if listing.factor.is_one() {
                rest = rest.vanishing(listing.order);
            }
            Ok(Bounds::of_value(
                &(rest * n.term(Real::exact(sign, 0), Monomial::power_of_n(power.clone()))),
            ))
        };
        let region = Region { runs: &runs, intervals: &[] };
        let found = supremum(&Encloser {
            query: query.clone(),
            region,
            subject: &subject,
            bits,
            budget: &effort.budget,
        })?;
        match found.upper.is_finite() {
            true => Ok((found.upper, found.shortfall.is_none())),
            false => Err(Error::limit(format!(
                "the remainder cannot be bounded: {}",
                found.shortfall.unwrap_or_default()
            ))),
        }
    };
    let (mut bits, most) = (FIRST_BITS, bits_for(effort.digits) + from.significant_bits());
    loop {
        let (lower, upper) = rayon::join(|| highest(-1, bits), || highest(1, bits));
        let ((lower, is_lower_sharp), (upper, is_upper_sharp)) = (lower?, upper?);
        let (width, size) =
            (Float::with_val(53, &upper + &lower), lower.clone().abs().max(&upper.clone().abs()));
        let shared = (size / width).log2().to_f64().clamp(0.0, most.into()) as u32;
        if shared + BITS_OF_THE_RANGE <= bits || bits >= most || !(is_lower_sharp && is_upper_sharp)
        {
            let digits = digits_in((shared + FIRST_BITS).into()) + 1;
            return Ok(Bracket {
                power,
                lower: rounded_text(&-lower, digits, Round::Down),
                upper: rounded_text(&upper, digits, Round::Up),
            });
        }
        bits = (2 * bits).max(shared + BITS_OF_THE_RANGE).min(most);
    }
}
