//! One level of the replica sum: the sums over every count vector of j replicas.
//!
//! With its replicas in the order of their hypotheses, a vector is a first half and a second. There
//! are far fewer halves than vectors. So each term is only tallied to its two halves, and the work
//! that depends on the hypotheses is done once for each half.

use rug::Integer;

use super::group::{Group, Groups};
use super::tilt::Tilter;
use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Component, Wanted};
use crate::method::compositions::{Compositions, split, tabulate};
use crate::model::SampleSize;
use crate::number::cost::product;
use crate::number::{Real, Scalar, add_all, add_multiple, dot, sum};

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

impl<T: Scalar> Level<T> {
    fn add(&mut self, mut more: Self) {
        self.lists()
            .into_iter()
            .zip(more.lists())
            .for_each(|(totals, terms)| add_all(totals, terms));
    }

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

/// The sums of the terms that one half is part of.
#[derive(Clone)]
struct Tally<T> {
    total: T,
    /// By position and outcome, as `Tilt::tally` leaves them.
    by_sample: Vec<T>,
}

/// A level so far, with the tally of each second half that has been met.
type Progress<T> = (Level<T>, Vec<Option<Tally<T>>>);

pub struct Replicas<'a, T> {
    exponents: &'a [Vec<T>],
    groups: Groups<'a, T>,
    tilter: Tilter<'a, T>,
    wanted: Wanted,
    /// The share of the samples that each position of a joint law stands for.
    shares: &'a [T],
    /// The terms that are worth handing to another thread.
    grain: usize,
}

impl<'a, T: Scalar> Replicas<'a, T> {
    /// For up to `depth` replicas.
    pub fn new(
        part: &'a Component<T>,
        n: &'a SampleSize<T>,
        wanted: Wanted,
        shares: &'a [T],
        depth: usize,
    ) -> Self {
        // The slope follows from the joint law, but a series in 1/n would lose an order that way.
        let are_marked = !wanted.joint || n.whole().is_none();
        Self {
            exponents: &part.centred.exponents,
            groups: Groups::new(part, n, depth.div_ceil(2), are_marked),
            tilter: Tilter::new(&part.data, n, wanted.joint),
            wanted,
            shares,
            grain: (1e-4 / (3 * part.law.len() + 30) as f64 / product(n.prec.into())) as usize + 1,
        }
    }

    pub fn level(&self, counts: Compositions, task: Task) -> Result<Level<T>> {
        let (j, outcomes, grain) = (counts.total, self.exponents[0].len(), self.grain);
        let [firsts, seconds] = [j - j / 2, j / 2].map(|total| Compositions { total, ..counts });
        let seconds = seconds.list();
        let seconds = tabulate(seconds.len(), grain, |at| self.groups.of(&seconds[at]));

        // Each run of first halves has its own tallies for the second, which it must outweigh.
        let runs = counts.len() / seconds.len().max(grain);
        let (mut level, tallies) = firsts.fold(
            firsts.len().div_ceil(runs.clamp(1, 64).next_power_of_two()),
            task,
            || (self.zero(), vec![None; seconds.len()]),
            |progress, counts| {
                self.add_terms(progress, &self.groups.of(counts), &seconds);
                Ok(())
            },
            Self::merge,
        )?;
        let gather = |from: usize, to: usize| {
            let mut level = self.zero();
            for (half, tally) in seconds[from..to].iter().zip(&tallies[from..to]) {
                self.gather(
                    &mut level,
                    half,
                    tally.clone().expect("each half is in a term"),
                    false,
                );
            }
            Ok(level)
        };
        let grain = grain.max(counts.parts);
        level.add(split(0, seconds.len(), grain, &gather, &Level::add)?);
        if !self.groups.are_marked {
            let rows = level.joint.chunks(outcomes).zip(self.shares.iter().cycle());
            let exponents = self.exponents.iter().flat_map(|row| vec![row; self.shares.len()]);
            level.slope[0] = sum(rows.zip(exponents).map(|((row, share), c)| dot(row, c) * share));
        }

        // The multinomial's j!, less the j or j(j - 1) that singling out replicas divides by.
        let factorial = |top: usize| (1..=top).fold(T::one(), |product, x| product * T::whole(x));
        for (list, lag) in level.lists().into_iter().zip([0, 1, 1, 1, 2]) {
            let scale = factorial(j.saturating_sub(lag)).rounded_as(&self.exponents[0][0]);
            list.iter_mut().for_each(|x| *x *= &scale);
        }
        Ok(level)
    }

    fn joint_entries(&self) -> usize {
        self.shares.len() * self.exponents[0].len()
    }

    fn zero(&self) -> Level<T> {
        let (m, entries) = (self.exponents.len(), self.joint_entries());
        let zeros = |length: usize| vec![T::zero(); length];
        Level {
            partition: zeros(1 + if self.wanted.log_partition_given { entries } else { 0 }),
            slope: zeros(1),
            marginal: zeros(m),
            joint: zeros(m * entries),
            squares: zeros(if self.wanted.squares { m } else { 0 }),
        }
    }

    fn merge((level, tallies): &mut Progress<T>, (more, others): Progress<T>) {
        level.add(more);
        for (tally, other) in tallies.iter_mut().zip(others) {
            match (tally, other) {
                (Some(tally), Some(other)) => {
                    tally.total += other.total;
                    add_all(&mut tally.by_sample, &other.by_sample);
                }
                (tally @ None, other) => *tally = other,
                (_, None) => {}
            }
        }
    }

    /// Adds the terms that begin with `first`.
    fn add_terms(&self, (level, tallies): &mut Progress<T>, first: &Group<T>, all: &[Group<T>]) {
        let zero = T::zero().rounded_as(&first.weight);
        let empty =
            || Tally { total: zero.clone(), by_sample: vec![zero.clone(); self.joint_entries()] };
        let (w, count) = first.counts[first.counts.len() - 1];
        let start = all.partition_point(|half| half.counts.first().is_some_and(|own| own.0 < w));
        let (mut own, tilted) = (empty(), self.tilter.tilted(first));
        for (second, tally) in all[start..].iter().zip(&mut tallies[start..]) {
            let mut weight = first.weight.clone() * &second.weight;
            // The replicas of w may lie in both halves.
            let more = second.counts.first().filter(|own| own.0 == w).map_or(0, |own| own.1);
            if more > 0 {
                let ways = Integer::from(count + more).binomial(more as u32);
                weight /= &T::from_real(Real::exact(ways, 0));
            }
            let (tilt, tally) =
                (self.tilter.tilt(&tilted, second), tally.get_or_insert_with(empty));
            if let Some(slope) = &tilt.slope {
                level.slope[0].add_product(slope, &weight);
            }
            if self.wanted.joint {
                tilt.tally(&weight, [(&mut own.by_sample, second), (&mut tally.by_sample, first)]);
            }
            let total = tilt.total * weight;
            if more > 0 && self.wanted.squares {
                level.squares[w] += T::whole(2 * count * more) * &total;
            }
            own.total += &total;
            tally.total += total;
        }
        self.gather(level, first, own, true);
    }

    /// Credits the terms in a half's tally to its replicas. Those that single out none count once.
    fn gather(&self, level: &mut Level<T>, half: &Group<T>, mut tally: Tally<T>, is_first: bool) {
        self.tilter.complete(half, &mut tally.by_sample);
        if is_first {
            level.partition[0] += &tally.total;
            add_all(&mut level.partition[1..], &tally.by_sample);
        }
        for &(w, count) in &half.counts {
            let joint = &mut level.joint[w * tally.by_sample.len()..];
            if count == 1 {
                level.marginal[w] += &tally.total;
                add_all(joint, &tally.by_sample);
                continue;
            }
            let times = T::whole(count).rounded_as(&tally.total);
            level.marginal[w].add_product(&times, &tally.total);
            add_multiple(joint, &times, &tally.by_sample);
            if self.wanted.squares {
                level.squares[w] += T::whole(count * (count - 1)) * &tally.total;
            }
        }
    }
}
