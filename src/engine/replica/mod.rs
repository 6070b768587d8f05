//! The replica sum: statistics from the moments of V, at a cost that does not grow with n.
//!
//! P(w|s) = p_w e^(u_w) / V with V = sum of p_w e^(u_w) = 1 + delta, and delta >= 0 by Jensen. Powers
//! of V factorise over the samples, so E[X V^j] is a finite sum over the counts k of j replicas.

mod remainder;
mod tilt;

use super::compositions::{Compositions, Counts};
use super::monitor::Task;
use super::powers::{Powers, poisson_terms};
use super::statistics::{Component, Statistics, Wanted};
use crate::error::Result;
use crate::model::Size;
use crate::number::{Scalar, add_all};
use remainder::Remainder;
use tilt::Tilter;

/// How deep to go.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The most replicas, at least 3 where squares are wanted and 2 otherwise.
    pub depth: usize,
    /// Stop at depth J once E delta^(J - d) is below 2^-bits[d] for each d. A 0 asks for nothing.
    pub bits: [f64; 3],
    /// From this depth on, try a bound in place of the next level. It needs independent samples, and no joint law or squares.
    pub bound_from: Option<usize>,
}

impl Reach {
    /// Whether that holds at `depth`, given log2 E delta^m for each m.
    pub fn is_met(&self, depth: usize, log_moment: impl Fn(usize) -> f64) -> bool {
        let is_small = |(lag, bits): (usize, &f64)| {
            *bits == 0.0 || depth > lag && log_moment(depth - lag) <= -bits
        };
        depth >= 2 && self.bits.iter().enumerate().all(is_small)
    }
}

/// The sums over the counts of j replicas. Each is E[X V^(j - d)] for its own X and d.
struct Level<T> {
    /// d = 0: X = 1, and then X = 1{Z_i = z}.
    partition: Vec<T>,
    /// d = 1: X = sum of p_w e^(u_w) u_w. This is not negative: it is V'(1) along t u, where V is convex and V'(0) = 0.
    slope: Vec<T>,
    /// d = 1: X = p_w e^(u_w).
    marginal: Vec<T>,
    /// d = 1: X = p_w e^(u_w) 1{Z_i = z}.
    joint: Vec<T>,
    /// d = 2: X = (p_w e^(u_w))^2.
    squares: Vec<T>,
}

impl<T> Level<T> {
    fn lists(&mut self) -> [&mut Vec<T>; 5] {
        [
            &mut self.partition,
            &mut self.slope,
            &mut self.marginal,
            &mut self.joint,
            &mut self.squares,
        ]
    }
}

/// What the first few hypotheses of a count vector contribute. Neighbouring vectors share most of it.
#[derive(Clone)]
struct Prefix<T> {
    /// The product of p_w^k / k!.
    weight: T,
    /// By outcome, exp(C_z / n).
    factors: Vec<T>,
    /// By outcome, C_z: the sum of k_w times the exponent of w.
    direction: Vec<T>,
}

/// The parts of the count vector last visited, each with the prefix that ends in it.
type Stack<T> = Vec<((usize, usize), Prefix<T>)>;

struct Replicas<'a, T> {
    exponents: &'a [Vec<T>],
    weights: Vec<Vec<T>>,
    factors: Vec<Powers<T>>,
    tilter: Tilter<'a, T>,
    wanted: Wanted,
    positions: usize,
}

/// The statistics, and whether their brackets are as narrow as `reach` asks.
pub fn statistics<T: Scalar>(
    part: &Component<T>,
    n: &Size<T>,
    wanted: Wanted,
    reach: Reach,
    task: Task,
) -> Result<(Statistics<T>, bool)> {
    let centred = &part.centred;
    let laws = if wanted.joint { part.data.positions(n)?.laws } else { Vec::new() };
    let factors = |row: &Vec<T>| {
        Powers::new(row.iter().map(|x| (x.clone() / &n.value).exp()).collect(), reach.depth)
    };
    let replicas = Replicas {
        exponents: &centred.exponents,
        weights: centred.limit.iter().map(|p| poisson_terms(p, reach.depth)).collect(),
        factors: centred.exponents.iter().map(factors).collect(),
        tilter: Tilter::new(&part.data, n, wanted.joint),
        wanted,
        positions: laws.len(),
    };

    let given = laws.into_iter().flatten().filter(|_| wanted.drift_given);
    let mut partition = Moments::default();
    partition.push([T::one()].into_iter().chain(given).collect());
    let [mut slope, mut marginal, mut joint, mut squares] = [(); 4].map(|()| Moments::default());
    let m = centred.limit.len();
    let all = Compositions { total: reach.depth, parts: m + 1 }.len() as f64;
    let remainder = reach.bound_from.map(|_| Remainder::new(part, n)).transpose()?;
    let mut is_met = false;
    for j in 1..=reach.depth {
        let counts = Compositions { total: j, parts: m };
        let level = replicas.level(counts, task.part(counts.len() as f64 / all))?;
        partition.push(level.partition);
        let log_moment = |m: usize| partition.central[m][0].log2_size();
        is_met = n.whole.is_some() && reach.is_met(j, log_moment);
        // Where delta can pass 1 the sum is only asymptotic: stop at its smallest term.
        if j > 3
            && n.whole.is_some()
            && !is_met
            && !partition.central[j][0].is_rough()
            && log_moment(j) >= log_moment(j - 1)
        {
            partition.central.pop();
            break;
        }
        slope.push(level.slope);
        marginal.push(level.marginal);
        joint.push(level.joint);
        if j > 1 {
            squares.push(level.squares);
        }
        if !is_met
            && let Some(remainder) = remainder.as_ref().filter(|_| Some(j) >= reach.bound_from)
        {
            let next = remainder.bounds(j + 1);
            is_met = reach
                .is_met(j + 1, |m| if m > j { next.partition.log2_size() } else { log_moment(m) });
            if is_met {
                // A bound brackets the remainder as well as the moment itself does.
                partition.central.push(vec![next.partition]);
                slope.central.push(vec![next.slope]);
                marginal.central.push(next.marginal);
            }
        }
        if is_met {
            break;
        }
    }

    let reciprocal = |_: usize| T::one();
    let mut logs =
        partition.alternating(0, |m| if m == 0 { T::zero() } else { -T::one() / T::whole(m) });
    let statistics = Statistics {
        iskl: slope.alternating(1, reciprocal).remove(0),
        drift: logs.remove(0),
        marginal: marginal.alternating(0, reciprocal),
        joint: joint.alternating(0, reciprocal),
        squares: squares.alternating(0, |m| T::whole(m + 1)),
        drift_given: logs,
    };
    Ok((statistics, is_met))
}

impl<T: Scalar> Replicas<'_, T> {
    fn level(&self, counts: Compositions, task: Task) -> Result<Level<T>> {
        let (m, k, j) = (counts.parts, self.exponents[0].len(), counts.total);
        let marked = self.positions * k;
        let zeros = |length: usize, wanted: bool| vec![T::zero(); if wanted { length } else { 0 }];
        let start = || {
            let level = Level {
                partition: zeros(1 + if self.wanted.drift_given { marked } else { 0 }, true),
                slope: zeros(1, true),
                marginal: zeros(m, true),
                joint: zeros(m * marked, true),
                squares: zeros(m, self.wanted.squares),
            };
            (level, Vec::new())
        };
        let step = |(level, stack): &mut (Level<T>, Stack<T>), counts: &Counts| {
            let shared =
                stack.iter().zip(counts).take_while(|((kept, _), count)| kept == *count).count();
            stack.truncate(shared);
            for &count in &counts[shared..] {
                stack.push((count, self.extend(stack.last().map(|(_, prefix)| prefix), count)));
            }
            self.gather(level, counts, &stack[counts.len() - 1].1);
            Ok(())
        };
        let merge = |(level, _): &mut (Level<T>, _), (mut more, _): (Level<T>, _)| {
            level
                .lists()
                .into_iter()
                .zip(more.lists())
                .for_each(|(totals, terms)| add_all(totals, terms));
        };
        let grain = (1000 / (k + 20)).max(if self.wanted.joint { 2 * m } else { 1 });
        let (mut level, _) = counts.fold(grain, task, start, step, merge)?;

        // The multinomial's j!, less the j or j(j - 1) that singling out replicas divides by.
        let factorial = |top: usize| (1..=top).fold(T::one(), |product, x| product * T::whole(x));
        for (list, lag) in level.lists().into_iter().zip([0, 1, 1, 1, 2]) {
            let scale = factorial(j.saturating_sub(lag));
            list.iter_mut().for_each(|x| *x *= &scale);
        }
        Ok(level)
    }

    fn extend(&self, prefix: Option<&Prefix<T>>, (w, count): (usize, usize)) -> Prefix<T> {
        let (weight, exponents) = (&self.weights[w][count], &self.exponents[w]);
        let mut next = prefix.cloned().unwrap_or_else(|| Prefix {
            weight: T::one(),
            factors: vec![T::one(); exponents.len()],
            direction: vec![T::zero(); exponents.len()],
        });
        next.weight *= weight;
        self.factors[w].multiply(&mut next.factors, count);
        if count == 1 {
            add_all(&mut next.direction, exponents);
        } else {
            let times = T::whole(count).like(weight);
            next.direction
                .iter_mut()
                .zip(exponents)
                .for_each(|(total, x)| total.add_product(&times, x));
        }
        next
    }

    fn gather(&self, level: &mut Level<T>, counts: &Counts, prefix: &Prefix<T>) {
        let tilt = self.tilter.tilt(&prefix.factors, &prefix.direction);
        let total = tilt.total * &prefix.weight;
        level.slope[0].add_product(&tilt.slope, &prefix.weight);
        level.partition[0] += &total;
        let marks = &tilt.marks[..self.positions];
        let spread = |totals: &mut [T], weight: &T| {
            for ((scale, row), totals) in marks.iter().zip(totals.chunks_mut(prefix.factors.len()))
            {
                let weight = scale.clone() * weight;
                totals.iter_mut().zip(row).for_each(|(total, x)| total.add_product(&weight, x));
            }
        };
        spread(&mut level.partition[1..], &prefix.weight);
        for &(w, count) in counts {
            level.marginal[w] += T::whole(count) * &total;
            if self.wanted.joint {
                spread(
                    &mut level.joint[w * self.positions * prefix.factors.len()..],
                    &(T::whole(count) * &prefix.weight),
                );
            }
            if self.wanted.squares && count > 1 {
                level.squares[w] += T::whole(count * (count - 1)) * &total;
            }
        }
    }
}

/// E[X delta^m] for m = 0, 1, ... and several X, from E[X V^j] by forward differences.
struct Moments<T> {
    central: Vec<Vec<T>>,
    /// The last entry of each row of the table of differences.
    differences: Vec<Vec<T>>,
}

impl<T> Default for Moments<T> {
    fn default() -> Self {
        Self { central: Vec::new(), differences: Vec::new() }
    }
}

impl<T: Scalar> Moments<T> {
    fn push(&mut self, mut next: Vec<T>) {
        for last in &mut self.differences {
            let difference = next.iter().zip(&*last).map(|(new, old)| new.clone() - old).collect();
            *last = std::mem::replace(&mut next, difference);
        }
        self.differences.push(next.clone());
        self.central.push(next);
    }

    /// E[X f(delta)] for f = sum of size(m) (-delta)^m, where X = O(1/n^order) and X >= 0.
    ///
    /// For f = 1/(1 + delta), 1/(1 + delta)^2 and log(1 + delta), each derivative keeps its sign and
    /// shrinks as delta grows from 0. So Taylor's remainder lies between 0 and the first term left out.
    fn alternating(self, order: i64, size: impl Fn(usize) -> T) -> Vec<T> {
        let last = self.central.len().saturating_sub(1);
        let mut totals = vec![T::zero(); self.central.first().map_or(0, Vec::len)];
        for (m, moments) in self.central.into_iter().enumerate() {
            let coefficient = if m % 2 == 0 { size(m) } else { -size(m) };
            for (total, moment) in totals.iter_mut().zip(moments) {
                let term = moment.vanishing(order + m as i64) * &coefficient;
                *total += if m == last { term.fraction_of() } else { term };
            }
        }
        totals
    }
}
