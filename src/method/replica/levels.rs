//! One level of the replica sum: the sums over every count vector of j replicas.

use super::tilt::Tilter;
use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Component, Wanted};
use crate::method::compositions::{Compositions, Counts};
use crate::method::powers::{Powers, poisson_terms};
use crate::model::SampleSize;
use crate::number::{Scalar, add_all};

/// The sums over the counts of j replicas. Each is E[X V^(j - d)] for its own X and d.
pub struct Level<T> {
    /// d = 0: X = 1, and then X = 1{Z_i = z}.
    pub partition: Vec<T>,
    /// d = 1: X = sum of p_w e^(u_w) u_w. This is not negative: it is V'(1) along t u, where V is convex and V'(0) = 0.
    pub slope: Vec<T>,
    /// d = 1: X = p_w e^(u_w).
    pub marginal: Vec<T>,
    /// d = 1: X = p_w e^(u_w) 1{Z_i = z}.
    pub joint: Vec<T>,
    /// d = 2: X = (p_w e^(u_w))^2.
    pub squares: Vec<T>,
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

pub struct Replicas<'a, T> {
    exponents: &'a [Vec<T>],
    weights: Vec<Vec<T>>,
    factors: Vec<Powers<T>>,
    tilter: Tilter<'a, T>,
    wanted: Wanted,
    positions: usize,
}

impl<'a, T: Scalar> Replicas<'a, T> {
    /// For up to `depth` replicas, and the joint laws of `positions` samples.
    pub fn new(
        part: &'a Component<T>,
        n: &'a SampleSize<T>,
        wanted: Wanted,
        positions: usize,
        depth: usize,
    ) -> Self {
        let factors = |row: &Vec<T>| {
            Powers::new(row.iter().map(|x| (x.clone() / &n.value).exp()).collect(), depth)
        };
        Self {
            exponents: &part.centred.exponents,
            weights: part.centred.limit.iter().map(|p| poisson_terms(p, depth)).collect(),
            factors: part.centred.exponents.iter().map(factors).collect(),
            tilter: Tilter::new(&part.data, n, wanted.joint),
            wanted,
            positions,
        }
    }

    pub fn level(&self, counts: Compositions, task: Task) -> Result<Level<T>> {
        let (m, k, j) = (counts.parts, self.exponents[0].len(), counts.total);
        let joint_entries = self.positions * k;
        let zeros = |length: usize, wanted: bool| vec![T::zero(); if wanted { length } else { 0 }];
        let start = || {
            let level = Level {
                partition: zeros(
                    1 + if self.wanted.log_partition_given { joint_entries } else { 0 },
                    true,
                ),
                slope: zeros(1, true),
                marginal: zeros(m, true),
                joint: zeros(m * joint_entries, true),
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
            let times = T::whole(count).rounded_as(weight);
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
        let by_sample = &tilt.by_sample[..self.positions];
        let spread = |totals: &mut [T], weight: &T| {
            for ((scale, row), totals) in
                by_sample.iter().zip(totals.chunks_mut(prefix.factors.len()))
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
