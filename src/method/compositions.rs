//! Every way to split a total into counts: the types of a sample, and the terms of a multinomial.

use crate::budget::Task;
use crate::error::Result;

/// Reading the clock takes as long as a step in doubles does.
const STEPS_BETWEEN_REPORTS: usize = 8;

#[derive(Clone, Copy)]
pub struct Compositions {
    pub total: usize,
    pub parts: usize,
}

/// The parts that are not zero, in order, each with its count.
pub type Counts = [(usize, usize)];

/// How many compositions there are: C(total + parts - 1, total). It is exact below 2^40.
pub fn how_many(total: f64, parts: usize) -> f64 {
    let (few, many) = (total.min(parts as f64 - 1.0), total.max(parts as f64 - 1.0));
    (1..=few.min(1100.0) as usize)
        .fold(1.0, |count, k| (count * (many + k as f64) / k as f64).round())
}

impl Compositions {
    pub fn len(self) -> usize {
        how_many(self.total as f64, self.parts) as usize
    }

    /// All of them, in the order of [`Self::fold`].
    pub fn list(self) -> Vec<Vec<(usize, usize)>> {
        let next = |counts: &Vec<_>| {
            let mut counts = counts.clone();
            self.advance(&mut counts);
            Some(counts)
        };
        std::iter::successors(Some(self.at_rank(0)), next).take(self.len()).collect()
    }

    /// Folds over all of them on threads, in runs of about `grain`. The order of every operation is
    /// fixed, so the result does not depend on the threads.
    pub fn fold<S: Send>(
        self,
        grain: usize,
        task: Task,
        start: impl Fn() -> S + Sync,
        step: impl Fn(&mut S, &Counts) -> Result<()> + Sync,
        merge: impl Fn(&mut S, S) + Sync,
    ) -> Result<S> {
        let len = self.len();
        let run = |from: usize, to: usize| {
            let (mut state, mut counts) = (start(), self.at_rank(from));
            for first in (from..to).step_by(STEPS_BETWEEN_REPORTS) {
                let steps = STEPS_BETWEEN_REPORTS.min(to - first);
                for _ in 0..steps {
                    step(&mut state, &counts)?;
                    self.advance(&mut counts);
                }
                task.advance(steps as f64 / len as f64)?;
            }
            Ok(state)
        };
        split(0, len, grain.max(len / 64), &run, &merge)
    }

    /// In descending lexicographic order, from (total, 0, ..., 0).
    fn at_rank(self, mut rank: usize) -> Vec<(usize, usize)> {
        let (mut counts, mut left) = (Vec::new(), self.total);
        for part in 0..self.parts {
            let after = self.parts - 1 - part;
            let mut count = left;
            while after > 0 && count > 0 {
                let completions = Self { total: left - count, parts: after }.len();
                if rank < completions {
                    break;
                }
                rank -= completions;
                count -= 1;
            }
            counts.extend((count > 0).then_some((part, count)));
            left -= count;
        }
        counts
    }

    /// Takes one from the last part that can give, and moves it, with the final part, just behind.
    fn advance(self, counts: &mut Vec<(usize, usize)>) {
        let moved =
            counts.pop_if(|(part, _)| *part == self.parts - 1).map_or(0, |(_, count)| count);
        if let Some((part, count)) = counts.pop() {
            counts.extend((count > 1).then(|| (part, count - 1)));
            counts.push((part + 1, moved + 1));
        }
    }
}

/// Runs over the range in halves, on threads, and merges in order.
pub fn split<S: Send>(
    from: usize,
    to: usize,
    grain: usize,
    run: &(impl Fn(usize, usize) -> Result<S> + Sync),
    merge: &(impl Fn(&mut S, S) + Sync),
) -> Result<S> {
    if to - from <= grain.max(1) {
        return run(from, to);
    }
    let middle = from.midpoint(to);
    let (first, second) = rayon::join(
        || split(from, middle, grain, run, merge),
        || split(middle, to, grain, run, merge),
    );
    let mut state = first?;
    merge(&mut state, second?);
    Ok(state)
}

/// `item(0)`, ..., `item(count - 1)`, on threads if there are more than `grain`.
pub fn tabulate<T: Send>(count: usize, grain: usize, item: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let run = |from: usize, to: usize| Ok((from..to).map(&item).collect());
    split(0, count, grain, &run, &|all: &mut Vec<T>, more| all.extend(more)).expect("no run fails")
}

/// `counts` with `more` added to `part`.
pub fn with_more(counts: &Counts, part: usize, more: usize) -> Vec<(usize, usize)> {
    let mut counts = counts.to_vec();
    match counts.binary_search_by_key(&part, |(other, _)| *other) {
        Ok(at) => counts[at].1 += more,
        Err(at) if more > 0 => counts.insert(at, (part, more)),
        Err(_) => {}
    }
    counts
}
