//! The kernel in fixed point on SIMD lanes, with one error bound for the whole sum.

mod arithmetic;
mod format;
mod kernel;
mod lanes;
mod limbs;
mod logarithm;
mod products;
mod simd;
#[cfg(target_arch = "x86_64")]
mod x86;

use rug::float::Constant;

pub use self::arithmetic::UNROLLED;
pub use self::format::{Dimensions, Format, TABLE_BITS};
use self::kernel::Shared;
use self::limbs::{Factors, to_ball};
use self::logarithm::Logarithms;
pub use self::simd::Simd;
use super::Work;
use super::moments::{LOG, MASS, Moments, POSTERIOR, Shares};
use crate::error::Result;
use crate::number::Ball;

/// `None` if the tables are too rough for the bound, as when a weight underflows.
pub fn sum(work: &Work, simd: Simd, format: &Format) -> Result<Option<Shares>> {
    let factors = &Factors::new(work, format)?;
    let errors =
        |types: u64| format.errors(types as f64, factors.scale.largest(), factors.radius());
    if errors(0).is_none() {
        return Ok(None);
    }
    let logarithms = &Logarithms::new(work, format)?;
    let (moments, types) = simd.sum(Shared { work, format, factors, logarithms })?;

    let (prec, squares) = (work.prec, POSTERIOR + work.problem.weights.len());
    let ceiling = Ball::new(Constant::Log2, prec) * Ball::new(format.ceiling, 32);
    let sums = moments.sums.iter().map(|limbs| {
        let mut sums: Vec<_> =
            limbs.chunks(format.limbs).map(|x| to_ball(x, format, prec) * &factors.scale).collect();
        sums[LOG] =
            ceiling.clone() * &sums[MASS] - Ball::new(1 << format.log_shift, 2) * &sums[LOG];
        sums[squares..].iter_mut().for_each(|sum| *sum *= Ball::new(1 << format.square_shift(), 2));
        sums
    });
    let mut shares = Moments { sums: sums.collect() }.shares(work.region);
    Ok(errors(types).map(|errors| {
        shares.widen(MASS, errors.mass);
        shares.widen(LOG, errors.log);
        (POSTERIOR..squares).for_each(|channel| shares.widen(channel, errors.posterior));
        (squares..work.problem.channels())
            .for_each(|channel| shares.widen(channel, errors.squares));
        shares
    }))
}
