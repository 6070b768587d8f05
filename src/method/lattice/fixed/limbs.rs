//! From balls to limbs, and back.

use gmp_mpfr_sys::gmp::limb_t;
use rug::{Float, Integer};

use super::format::Format;
use crate::error::Result;
use crate::method::lattice::grid::map;
use crate::method::lattice::{Work, larger};
use crate::number::{Ball, Magnitude};

/// Appends the limbs of x / 2^exponent, which is in [0, 1), rounded down.
pub fn push_limbs(out: &mut Vec<u64>, x: &Float, exponent: i32, format: &Format) {
    let (significand, own) = (x.get_significand(), x.get_exp().unwrap_or(0));
    let digits = significand.as_ref().map_or(&[][..], |whole| whole.as_limbs());
    let point = (limb_t::BITS * digits.len() as u32) as i64 + i64::from(exponent - own);
    // The 64 bits from a multiple of 64 on.
    let digit = |at: i64| {
        let words = usize::try_from(at)
            .ok()
            .and_then(|at| digits.chunks((64 / limb_t::BITS) as usize).nth(at));
        words
            .into_iter()
            .flatten()
            .rev()
            .fold(0, |bits, &word| bits << limb_t::BITS | u128::from(word))
    };
    out.extend((1..=format.limbs as i64).map(|k| {
        let place = point - k * i64::from(format.limb_bits);
        let pair = digit(place.div_euclid(64)) | digit(place.div_euclid(64) + 1) << 64;
        (pair >> place.rem_euclid(64)) as u64 & ((1 << format.limb_bits) - 1)
    }));
}

/// The number with these limbs, which may hold carries.
pub fn to_ball(limbs: &[u128], format: &Format, prec: u32) -> Ball {
    let whole =
        limbs.iter().fold(Integer::new(), |whole, &limb| (whole << format.limb_bits) + limb);
    Ball::new(Float::with_val(format.bits() + 192, whole) >> format.bits(), prec)
}

/// Floating numbers, each as its exponent and then its limbs.
pub struct Table {
    pub words: Vec<u64>,
    /// At least the radius over the midpoint, of each ball.
    radius: Magnitude,
}

impl Table {
    fn new(balls: &[Ball], format: &Format) -> Self {
        let words = Vec::with_capacity((balls.len() + 1) * (format.limbs + 1));
        let mut table = Self { words, radius: Magnitude::ZERO };
        for ball in balls {
            let exponent = ball.mid().get_exp().unwrap_or(0);
            table.words.push(i64::from(exponent).cast_unsigned());
            push_limbs(&mut table.words, ball.mid(), exponent, format);
            table.radius = larger(table.radius, ball.radius().over(ball.smallest()));
        }
        table
    }
}

/// The tables of the factors, as floating numbers.
pub struct Factors {
    pub corner: Table,
    /// `[z * factors + f]`.
    pub steps: Vec<Table>,
    /// Over `scale`, and with a zero at the end.
    pub last: Table,
    pub scale: Ball,
}

impl Factors {
    pub fn new(work: &Work, format: &Format) -> Result<Self> {
        let tables = work.tables;
        let peak = |table: &[Ball]| table.iter().map(Ball::largest).fold(Magnitude::ZERO, larger);
        let likeliest =
            tables.steps.iter().fold(peak(&tables.last), |product, z| product * peak(&z[0]));
        let scale = (likeliest * tables.corner[0].largest())
            .over(Magnitude::new(format.largest_probability(), 0));
        let scale = Ball::new(scale.to_float(), work.prec);

        let inverse = Ball::new(1, 2) / &scale;
        let mut last = Table::new(
            &tables.last.iter().map(|p| p.clone() * &inverse).collect::<Vec<_>>(),
            format,
        );
        last.words.push((-1i64 << 48).cast_unsigned());
        last.words.extend(std::iter::repeat_n(0, format.limbs));
        let steps: Vec<_> = tables.steps.iter().flatten().collect();
        let steps =
            map(steps.len(), work.plan.jobs > 1, |index| Ok(Table::new(steps[index], format)))?;
        Ok(Self { corner: Table::new(&tables.corner, format), steps, last, scale })
    }

    pub fn radius(&self) -> Magnitude {
        self.steps
            .iter()
            .map(|table| table.radius)
            .fold(larger(self.corner.radius, self.last.radius), larger)
    }
}
