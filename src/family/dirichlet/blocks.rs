//! The means over a count at any n. Its range is cut into blocks: each is summed term by term, or is
//! negligible, or is so smooth that the sum of a polynomial through a few of its terms will do.
//!
//! A term g = P f is analytic. If |g| <= M within R of the middle of L counts, Cauchy's estimate bounds
//! its N-th Taylor coefficient there by M/(R - L/2)^N. The polynomial through N evenly spaced points then
//! errs by at most that times (L/2)^N, as k!/k^k <= 2^(1 - k).

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, LOG2_E};

use num_traits::{One, Zero};
use rayon::prelude::*;
use rug::ops::Pow;
use rug::{Integer, Rational};

use super::count::{Count, Law, Means, log_gamma};
use crate::budget::Task;
use crate::error::Result;
use crate::number::{Arithmetic, Ball, Magnitude, Order, Real, add_multiple, cost, dot};

/// R over L. Each node then gains two bits.
const REACH: f64 = 2.5;
/// A block with no more counts than this many times the nodes is summed term by term.
const TERMS_PER_NODE: usize = 8;
/// The nodes past those that a mass of 1 would need. They allow for its rise off the real line.
const SPARE_NODES: usize = 6;

enum Treatment {
    Directly,
    Interpolated,
}

struct Block {
    first: Integer,
    length: Integer,
}

/// Enough for an error of 2^-`bits`, on functions of size n^2.
fn nodes(n: &Integer, bits: f64) -> usize {
    (bits / 2.0) as usize + n.significant_bits() as usize + SPARE_NODES
}

/// The working precision. The logarithms of the masses are as large as n log n, and evenly spaced nodes lose a bit each.
pub fn precision(n: &Integer, bits: f64) -> u32 {
    let lost = Some(nodes(n, bits)).filter(|nodes| *n > TERMS_PER_NODE * nodes).unwrap_or(0);
    (bits as u32 + 2 * n.significant_bits() + lost as u32 + 24).next_multiple_of(64)
}

/// On one thread, for a binomial law or else for one that has mass all over its range.
pub fn seconds(n: &Integer, is_binomial: bool, is_bayes: bool, bits: f64) -> f64 {
    let prec = precision(n, bits).into();
    let (nodes, special) = (nodes(n, bits) as f64, cost::special_function(prec));
    let each = cost::logarithm(prec)
        + 40.0 * cost::product(prec)
        + if is_bayes { 0.0 } else { 2.0 * special };
    let direct = TERMS_PER_NODE as f64 * nodes;
    let (terms, blocks) = match is_binomial {
        true => ((6.0 * (bits * n.to_f64()).sqrt()).min(n.to_f64() + 1.0), 10.0 * bits.sqrt()),
        false => (n.to_f64() + 1.0, 10.0 * f64::from(n.significant_bits())),
    };
    (terms * each).min(blocks * (nodes * 5.0 * special).min(direct * each) + 10.0 * direct * each)
        + 20.0 * special
}

impl Count {
    /// log2 of a bound on the three functions wherever |c| <= 2n and Re c >= 0. There |digamma(y) - log y| <= 1/Re y.
    fn log_size(&self) -> f64 {
        let [n, shape, rate] =
            [&self.number(&self.n), &self.shape, &self.rate].map(Real::log2_size);
        let (least, reach) = ((Real::one() / &self.shape).log2_size(), (n + rate).max(shape) + 2.0);
        let slope = (least.abs().max(reach.abs()) + FRAC_PI_2).log2().max(least) + 1.0;
        (slope + 1.0 + n + rate.max(0.0)).max(log_gamma(&self.shape).log2_size()) + 2.0
    }

    /// log2 of a bound on |P(c)| within `reach` block lengths of its middle; infinite if that comes near an end.
    ///
    /// At a distance x >= 1 from an end, that end gives log P a second derivative of 2/x at most, and for a
    /// Beta law of 3|a - 1|/x^2 at most. The two extra bits cover the doubles.
    fn log_mass_within(&self, block: &Block, reach: f64, log_scale: &Real) -> f64 {
        let middle =
            Real::exact(Rational::from((block.length.clone() - 1, 2)) + &block.first, self.prec);
        let radius =
            Real::exact(Rational::from_f64(reach).unwrap_or_default() * &block.length, self.prec);
        let distances =
            [middle.clone() - &radius, Real::exact(&self.n, self.prec) - &middle - &radius];
        if !distances.iter().all(|x| (x.clone() - Real::one()).is_positive()) {
            return f64::INFINITY;
        }
        let bend = |side: usize| {
            let (x, two) = (&distances[side], Real::whole(2));
            match &self.law {
                Law::Binomial(_) => two / x,
                Law::BetaBinomial(shapes) => {
                    two.smaller(&((shapes[side].clone() - Real::one()).abs() * Real::whole(3) / x))
                        / x
                }
            }
        };
        let rise = self.slope(&middle).abs() * &radius
            + (bend(0) + bend(1)) * radius.square() / Real::whole(2);
        (self.log_mass(&middle) + log_scale + rise).upper().to_f64().max(-1e15) * LOG2_E + 2.0
    }

    /// Each errs by some 2^-`bits` at most, which is in its radius.
    pub fn means(&self, bits: f64, task: Task) -> Result<Means> {
        let (log_scale, size, nodes) = (self.log_scale(), self.log_size(), nodes(&self.n, bits));
        let (mut pending, mut blocks) =
            (vec![Block { first: 0.into(), length: self.n.clone() + 1 }], Vec::new());
        let (allowed, mut inexact) = (-bits - 12.0, 0);
        while let Some(block) = pending.pop() {
            task.advance(0.0)?;
            let log_sum = |reach| {
                self.log_mass_within(&block, reach, &log_scale)
                    + size
                    + f64::from(block.length.significant_bits())
            };
            if block.length > 2 * nodes && log_sum(0.5) <= allowed {
                inexact += 1;
            } else if block.length <= TERMS_PER_NODE * nodes {
                blocks.push((block, Treatment::Directly));
            } else if log_sum(REACH) - 2.0 * nodes as f64 <= allowed {
                inexact += 1;
                blocks.push((block, Treatment::Interpolated));
            } else {
                let half: Integer = block.length.clone() / 2;
                pending.push(Block {
                    first: block.first.clone() + &half,
                    length: block.length - &half,
                });
                pending.push(Block { first: block.first, length: half });
            }
        }
        let smooth =
            blocks.iter().filter(|(_, treatment)| matches!(treatment, Treatment::Interpolated));
        let lengths: std::collections::BTreeSet<&Integer> =
            smooth.map(|(block, _)| &block.length).collect();
        let basis = if lengths.is_empty() { Vec::new() } else { lagrange_basis(nodes) };
        let rules: BTreeMap<_, _> = lengths
            .into_par_iter()
            .map(|length| (length, weights(&basis, length, self.prec)))
            .collect();
        let of_block = |(block, treatment): &(Block, Treatment)| {
            task.advance(1.0 / blocks.len() as f64)?;
            match treatment {
                Treatment::Directly => {
                    self.directly(&block.first, block.length.to_usize_wrapping(), &log_scale, task)
                }
                Treatment::Interpolated => {
                    Ok(self.interpolated(block, &rules[&block.length], &log_scale))
                }
            }
        };
        let mut totals = [(); 3].map(|()| Real::zero());
        for part in blocks.par_iter().map(of_block).collect::<Result<Vec<_>>>()? {
            add_multiple(&mut totals, &Real::one(), &part);
        }
        let error = Magnitude::power_of_two(allowed.ceil() as i64)
            * Magnitude::of_double(f64::from(inexact));
        Ok(totals.map(|total| Real::Ball(total.ball(self.prec).into_owned().widened(error))))
    }

    fn interpolated(&self, block: &Block, weights: &[Real], log_scale: &Real) -> Means {
        let (step, mut totals) = (
            Rational::from((block.length.clone() - 1, weights.len() - 1)),
            [(); 3].map(|()| Real::zero()),
        );
        for (at, weight) in weights.iter().enumerate() {
            let c = Real::Ball(Ball::new(step.clone() * at + &block.first, self.prec));
            add_multiple(
                &mut totals,
                &((self.log_mass(&c) + log_scale).exp() * weight),
                &self.functions(&c),
            );
        }
        totals
    }
}

/// The coefficients of each polynomial that is 1 at one of 0, 1, ..., count - 1, and 0 at the others.
fn lagrange_basis(count: usize) -> Vec<Vec<Rational>> {
    let mut product = vec![Integer::from(1)];
    for root in 0..count {
        product.insert(0, Integer::new());
        (1..product.len())
            .for_each(|k| product[k - 1] = product[k].clone() * -(root as i64) + &product[k - 1]);
    }
    let without = |root: usize| {
        let mut quotient: Vec<Integer> = product[1..]
            .iter()
            .rev()
            .scan(Integer::new(), |carry, x| {
                Some(carry.clone() * root + x).inspect(|next| carry.clone_from(next))
            })
            .collect();
        let value = quotient.iter().fold(Integer::new(), |value, x| value * root + x);
        quotient.reverse();
        quotient.into_iter().map(|x| Rational::from((x, &value))).collect()
    };
    (0..count).map(without).collect()
}

/// The sum of each of those polynomials over `length` evenly spaced points, from the first node to the last.
fn weights(basis: &[Vec<Rational>], length: &Integer, prec: u32) -> Vec<Real> {
    // The sums of i^k over i < length, from the telescoping sum of (i + 1)^(k + 1) - i^(k + 1).
    let mut sums: Vec<Integer> = Vec::new();
    for k in 1..=basis.len() as u32 {
        let earlier: Integer =
            sums.iter().zip(0..).map(|(sum, j)| Integer::from(k).binomial(j) * sum).sum();
        sums.push((length.clone().pow(k) - earlier) / k);
    }
    let (step, ball) = (Rational::from((basis.len() - 1, length.clone() - 1)), |x: &Rational| {
        Real::Ball(Ball::new(x, prec + 4 * basis.len() as u32))
    });
    let sums: Vec<Real> =
        sums.into_iter().zip(0u32..).map(|(sum, k)| ball(&(step.clone().pow(k) * sum))).collect();
    basis
        .iter()
        .map(|polynomial| dot(&Vec::from_iter(polynomial.iter().map(ball)), &sums))
        .collect()
}
