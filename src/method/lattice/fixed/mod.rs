//! The kernel in fixed point on SIMD lanes, with one error bound for each shell of types.

mod arithmetic;
mod format;
mod kernel;
mod lanes;
mod limbs;
mod logarithm;
mod products;
mod simd;
mod tiles;
#[cfg(target_arch = "x86_64")]
mod x86;

use rug::float::Constant;

pub use self::format::{Dimensions, Format, TABLE_BITS};
use self::kernel::Total;
use self::limbs::{Factors, to_ball};
use self::logarithm::Logarithms;
pub use self::simd::Simd;
use super::Work;
use super::grid::both;
use super::moments::{LOG, MASS, Moments, POSTERIOR, Shares};
use crate::error::Result;
use crate::number::Ball;

/// The sum with one format for each shell, from the likeliest types outwards. `None` if the tables
/// are too rough for the bound, as when a weight underflows.
pub fn sum(work: &Work, simd: Simd, formats: &[Format]) -> Result<Option<Shares>> {
    let (factors, logarithms) = both(
        work.plan.jobs > 1,
        || Factors::new(work, &formats[0]),
        || Logarithms::new(work, &formats[0]),
    )?;
    if formats.iter().any(|format| format.errors(0.0, [factors.radius(); 3]).is_none()) {
        return Ok(None);
    }
    let logarithms: Vec<_> = formats.iter().map(|format| logarithms.cut(format)).collect();
    let totals = simd.sum(work, formats, &factors, &logarithms)?;
    let shells =
        formats.iter().zip(totals).map(|(format, total)| shares(work, format, &factors, total));
    Ok(shells.reduce(Shares::merged))
}

fn shares(work: &Work, format: &Format, factors: &Factors, (moments, types): Total) -> Shares {
    let (prec, squares) = (work.prec, POSTERIOR + work.problem.weights.len());
    let scale = factors.scale.clone() * Ball::new(rug::Float::with_val(2, 1) >> format.depth, 2);
    let ceiling = Ball::new(Constant::Log2, prec) * Ball::new(format.ceiling, 32);
    let sums = moments.sums.iter().map(|limbs| {
        let mut sums: Vec<_> =
            limbs.chunks(format.limbs).map(|x| to_ball(x, format, prec) * &scale).collect();
        sums[LOG] =
            ceiling.clone() * &sums[MASS] - Ball::new(1 << format.log_shift, 2) * &sums[LOG];
        sums[squares..].iter_mut().for_each(|sum| *sum *= Ball::new(1 << format.square_shift(), 2));
        sums
    });
    let mut moments = Moments { sums: sums.collect() };
    let mass = moments.totals()[MASS].largest();
    let errors = format.errors(types as f64, [scale.largest(), mass, factors.radius()]);
    let errors = errors.expect("the tables were found fine enough");
    let mut shares = moments.shares(work.region);
    shares.widen(MASS, errors.mass);
    shares.widen(LOG, errors.log);
    (POSTERIOR..squares).for_each(|channel| shares.widen(channel, errors.posterior));
    (squares..work.problem.channels()).for_each(|channel| shares.widen(channel, errors.squares));
    shares
}
