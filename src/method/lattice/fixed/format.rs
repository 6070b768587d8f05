//! The sizes of the kernel's numbers and series, and the error that follows from them.
//! `docs/lattice.md` proves the bound.

use std::f64::consts::LN_2;
use std::ops::RangeInclusive;

use crate::number::Magnitude;

#[derive(Clone, Copy)]
pub struct Format {
    pub limb_bits: u32,
    pub limbs: usize,
    /// h: each weight is below 2^-h, so that their sum is below 1.
    pub headroom: u32,
    /// k: each of the two tables of logarithms has 2^k entries.
    pub table_bits: u32,
    /// J: 1 / (1 - epsilon) is a product of this many factors.
    pub doublings: u32,
    /// T: log(1 - epsilon) has this many terms.
    pub terms: usize,
    /// G: above |log2 V| by more than 2.
    pub ceiling: u32,
    /// g: the kernel holds (G log 2 - log V) / 2^g, which is in (0, 1).
    pub log_shift: u32,
    /// d: the probabilities are held 2^d times as large as in the first shell.
    pub depth: u32,
    hypotheses: usize,
    /// F: the most table entries, and the most products, in one factor of a type.
    entries: f64,
}

/// The errors of the sums over all the types visited.
pub struct Errors {
    pub mass: Magnitude,
    pub log: Magnitude,
    pub posterior: Magnitude,
    pub squares: Magnitude,
}

/// The size of a sum, as far as its format depends on it.
#[derive(Clone, Copy)]
pub struct Dimensions {
    pub n: f64,
    pub hypotheses: usize,
    pub outcomes: usize,
    /// At least |log V|.
    pub log_range: f64,
    pub bits: u32,
}

/// The choices of k. A reciprocal has 3k bits after the point, which must fit the narrowest limb.
pub const TABLE_BITS: RangeInclusive<u32> = 4..=9;

impl Format {
    /// `None` outside the range in which the bound is proved.
    pub fn new(size: Dimensions, limb_bits: u32, limbs: usize, table_bits: u32) -> Option<Self> {
        let headroom = size.hypotheses.next_power_of_two().ilog2();
        let ceiling = (size.log_range / LN_2 + 2.1).ceil();
        let terms = (size.bits + 6).div_ceil(2 * table_bits).max(2) - 1;
        (headroom <= 20 && ceiling < 2f64.powi(26) && terms <= 512).then(|| Self {
            limb_bits,
            limbs,
            headroom,
            table_bits,
            doublings: (terms + 1).next_power_of_two().ilog2(),
            terms: terms as usize,
            ceiling: ceiling as u32,
            log_shift: (2.0 * ceiling * LN_2).log2().ceil() as u32,
            depth: 0,
            hypotheses: size.hypotheses,
            entries: (size.outcomes as f64 - 1.0).min(2.0 * size.n) + 2.0,
        })
    }

    pub fn bits(&self) -> u32 {
        self.limb_bits * self.limbs as u32
    }

    /// The squares are held over 2 to this power, so that a second division by V stays below 1.
    pub fn square_shift(&self) -> u32 {
        self.headroom + 2
    }

    /// The scaled probabilities are at most this, so that dividing by the scaled V leaves them below 1.
    pub fn largest_probability(&self) -> f64 {
        0.99 / f64::from(4 << self.headroom)
    }

    /// Whether a probability below 2^`exponent` in the first shell is small enough for this one.
    #[inline]
    pub fn holds(&self, exponent: i64) -> bool {
        exponent + i64::from(self.depth + self.headroom + 2) <= 0
    }

    /// The errors over `types` types, whose probabilities are held as multiples of `scale` and add
    /// up to `mass` as held, from tables of relative radius `radius`. `None` if that radius is too
    /// large for the bound to hold.
    pub fn errors(&self, types: f64, [scale, mass, radius]: [Magnitude; 3]) -> Option<Errors> {
        // The factor covers the rounding of the doubles here, and all terms of second order.
        let number = |x: f64| Magnitude::new(1.02 * x, 0);
        let units = |x: f64| number(x) * Magnitude::power_of_two(-i64::from(self.bits()));
        // epsilon <= 2^-2k (1 + 2^-10), and no power below is past the 1024th.
        let epsilon_to =
            |power: usize| Magnitude::new(3.0, -2 * i64::from(self.table_bits) * power as i64);
        let product = 2.0 * self.limbs as f64;
        let (doublings, terms) = (f64::from(self.doublings), self.terms as f64);
        let (headroom, log_scale) = (f64::from(1 << self.headroom), f64::from(1 << self.log_shift));
        let log_range = f64::from(self.ceiling) * LN_2;

        // Errors relative to the probability.
        let factor = number(self.entries) * (radius + units(2.0 + 4.0 * product));
        let partition = factor + units(4.0 * headroom * self.hypotheses as f64);
        let series = units(doublings * (product + 1.0)) + epsilon_to(1 << self.doublings);
        let posterior = factor + number(2.0) * partition + series;
        let log_units = 4.0 * f64::from(self.ceiling) + 5.0 + 2.0 * (terms + 1.0) * (product + 3.0);
        let log = factor * number(log_range)
            + partition
            + epsilon_to(self.terms + 1)
            + units(log_scale * log_units);

        // Absolute errors, which each type adds.
        let each = |x: f64| units(x * types) * scale;
        let quotient = 1.0 + doublings * product;
        let square = 5.0 + 5.0 * quotient / headroom + 4.0 * (headroom + 1.0) * product;
        let mass = mass + each(1.0);
        (partition < Magnitude::power_of_two(-10)).then(|| Errors {
            mass: factor * mass + each(1.0),
            log: log * mass + each(log_range + log_scale * product),
            posterior: posterior * mass + each(1.0 + product + quotient / headroom),
            squares: number(2.0) * posterior * mass + each(square),
        })
    }
}
