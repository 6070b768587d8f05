//! From balls to limbs, and back.

use rug::integer::Order;
use rug::{Float, Integer};

use super::format::Format;
use crate::error::Result;
use crate::method::lattice::grid::map;
use crate::method::lattice::{Work, larger};
use crate::number::{Ball, Magnitude};

/// Appends the limbs of x / 2^exponent, which is in [0, 1), rounded down.
pub fn push_limbs(out: &mut Vec<u64>, x: &Float, exponent: i32, format: &Format) {
    let (digits, point) = match (x.get_significand(), x.get_exp()) {
        (Some(whole), Some(own)) => (
            whole.to_digits::<u64>(Order::Lsf),
            i64::from(whole.significant_bits()) + i64::from(exponent - own),
        ),
        _ => (Vec::new(), 0),
    };
    let digit = |at: i64| {
        usize::try_from(at).ok().and_then(|at| digits.get(at)).map_or(0, |&d| u128::from(d))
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

/// Floating numbers, each as its limbs and then its exponent.
pub struct Table {
    pub words: Vec<u64>,
    /// At least the radius over the midpoint, of each ball.
    radius: Magnitude,
}

impl Table {
    fn new(balls: &[Ball], format: &Format) -> Self {
        let mut table = Self { words: Vec::new(), radius: Magnitude::ZERO };
        for ball in balls {
            let exponent = ball.mid().get_exp().unwrap_or(0);
            push_limbs(&mut table.words, ball.mid(), exponent, format);
            table.words.push(i64::from(exponent).cast_unsigned());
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
        last.words
            .extend(std::iter::repeat_n(0, format.limbs).chain([(-1i64 << 48).cast_unsigned()]));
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
