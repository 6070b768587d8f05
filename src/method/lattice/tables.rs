//! The factors of a type's probability and weights, for each count in each window, as balls.
//!
//! Factor 0 is the probability, and factor 1 + w the unnormalised posterior of w. For a type with
//! offsets s, factor f is `corner[f]` times `steps[z][f][s_z]` for each outcome z but the last,
//! and the probability has `last[s_last]` as well.

use rug::{Float, Integer};

use super::TypeSum;
use super::grid::map;
use super::region::Region;
use crate::budget::Task;
use crate::error::Result;
use crate::number::Ball;

pub struct Tables {
    pub corner: Vec<Ball>,
    /// Each table starts with 1.
    pub steps: Vec<Vec<Vec<Ball>>>,
    pub last: Vec<Ball>,
}

impl Tables {
    pub fn new(problem: &TypeSum, region: &Region, prec: u32, task: Task) -> Result<Self> {
        let whole = |k: u64| Ball::new(k, prec);
        let last = region.order.len() - 1;
        let start = |z: usize| *region.windows[z].start();
        let mean = |z: usize| whole(problem.n) * &problem.law[region.order[z]];
        // A sample moved from the last outcome to z adds this to the exponent of w.
        let slope = |w: usize, z: usize| {
            let exponents = &problem.exponents[w];
            whole(0) + &exponents[region.order[z]] - &exponents[region.order[last]]
        };

        // P(t) = n! / n^n * prod_z mean_z^t_z / t_z!, which keeps each table in a modest range.
        let mut log_probability =
            log_factorial(problem.n, prec) - whole(problem.n) * whole(problem.n).log();
        for z in (0..=last).filter(|&z| start(z) > 0) {
            log_probability += whole(start(z)) * mean(z).log() - log_factorial(start(z), prec);
        }
        let mut corner = vec![log_probability.exp()];
        for (w, weight) in problem.weights.iter().enumerate() {
            let mut exponent = whole(problem.n) * &problem.exponents[w][region.order[last]];
            (0..last).for_each(|z| exponent.add_product(&whole(start(z)), &slope(w, z)));
            corner.push(exponent.exp() * weight);
        }

        let factors = corner.len();
        let is_large = region.length(last) * factors * last * prec as usize > 1 << 19;
        let mut tables = map(last * factors + 1, is_large, |index| {
            let (z, factor) = (index / factors, index % factors);
            let ratio = if factor == 0 { mean(z) } else { slope(factor - 1, z).exp() };
            let mut table = vec![whole(1)];
            for count in region.windows[z].clone().skip(1) {
                let next = table[table.len() - 1].clone() * &ratio;
                table.push(if factor == 0 { next / Ball::new(count, 64) } else { next });
                if count % 256 == 0 {
                    task.advance(0.0)?;
                }
            }
            Ok(table)
        })?
        .into_iter();
        let steps = (0..last).map(|_| tables.by_ref().take(factors).collect()).collect();
        Ok(Self { corner, steps, last: tables.next().expect("one table is left") })
    }
}

fn log_factorial(k: u64, prec: u32) -> Ball {
    // Stirling's series is slow unless k is large beside the precision.
    if k < 16 * u64::from(prec) {
        return Ball::new(Integer::from(Integer::factorial(k as u32)), prec).log();
    }
    Ball::new(Float::with_val(65, u128::from(k) + 1).ln_gamma_ref(), prec)
}
