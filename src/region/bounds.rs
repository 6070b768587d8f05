//! What an enclosure over one cell comes to.

use std::cmp::Ordering;

use rug::Float;

use crate::evidence::plain;
use crate::number::{Envelope, MOST_VARIABLES, Magnitude, Order, Quick, TaylorModel, Variation};

#[derive(Clone, Debug)]
pub struct Bounds {
    /// The function is at least this somewhere in the cell.
    pub lower: Float,
    /// It is at most this everywhere.
    pub upper: Float,
    /// Whether it comes to `lower` only in the limit.
    pub is_at_infinity: bool,
    /// Its sign all over the cell, if that is known.
    pub sign: Option<Ordering>,
    /// With each parameter that is not fixed.
    pub(super) variations: [Variation; MOST_VARIABLES],
    /// The part of the width that no variable accounts for.
    pub(super) blur: Magnitude,
    /// Into how many residues the n must be split.
    pub(super) parts: u32,
    /// Whether a number of the model itself, such as a weight, has no certain sign.
    pub(super) is_degenerate: bool,
}

plain!(Bounds);

fn lower(x: &TaylorModel) -> Float {
    -(-x.range()).real().upper()
}

impl Bounds {
    fn of(x: &TaylorModel) -> Self {
        Self {
            lower: lower(x),
            upper: x.range().real().upper(),
            is_at_infinity: false,
            sign: x.sign(),
            variations: std::array::from_fn(|variable| x.variation(variable)),
            blur: x.coefficients()[0].real().ball(0).radius(),
            parts: 1,
            is_degenerate: false,
        }
    }

    pub(super) fn unknown() -> Self {
        Self::of(&TaylorModel::Constant(Quick::within(Magnitude::INFINITY, 64)))
    }

    /// Those of a positive multiple of `x`.
    pub fn of_sign(x: &Envelope) -> Self {
        Self::of(&x.normalised())
    }

    pub fn of_value(x: &Envelope) -> Self {
        let everywhere = Self { upper: x.upper(), ..Self::of(&x.level()) };
        match x.limit().map(|limit| lower(&limit)).filter(|limit| *limit > everywhere.lower) {
            Some(lower) => Self { lower, is_at_infinity: true, ..everywhere },
            None => everywhere,
        }
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.lower == f64::NEG_INFINITY && self.upper == f64::INFINITY
    }

    pub fn width(&self) -> Float {
        if self.lower == self.upper {
            Float::new(53)
        } else {
            Float::with_val(53, &self.upper - &self.lower)
        }
    }

    /// The least size that the bounds allow.
    pub fn least_size(&self) -> Float {
        let [lower, upper] = [&self.lower, &self.upper].map(|bound| Float::with_val(53, bound));
        lower.max(&-upper).max(&Float::new(2))
    }

    /// Whether its sign is known with room to spare, so that it should be known nearby too.
    pub fn is_clear(&self) -> bool {
        self.sign.is_some() && self.width() <= self.least_size()
    }
}
