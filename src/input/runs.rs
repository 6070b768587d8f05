//! Sets of n that may be huge or infinite, as unions of arithmetic progressions.

use std::collections::BTreeMap;
use std::fmt;

use rug::Integer;

/// `first`, `first + step`, and so on up to `last`, which is one of them. A single n has the step 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub first: Integer,
    pub last: Option<Integer>,
    pub step: Integer,
}

impl Run {
    /// As far as `most`, if that leaves any.
    pub fn new(first: Integer, most: Option<Integer>, step: Integer) -> Option<Self> {
        let Some(most) = most else { return Some(Self { first, last: None, step }) };
        (first <= most).then_some(())?;
        let last = most.clone() - (most - &first) % &step;
        Some(Self { step: if last == first { 1.into() } else { step }, first, last: Some(last) })
    }

    pub fn single(n: Integer) -> Self {
        Self { first: n.clone(), last: Some(n), step: 1.into() }
    }

    /// Every n.
    pub fn all() -> Self {
        Self { first: 1.into(), last: None, step: 1.into() }
    }

    pub fn as_single(&self) -> Option<&Integer> {
        self.last.as_ref().filter(|last| **last == self.first)
    }

    /// How many n it has, roughly.
    pub fn count(&self) -> f64 {
        let steps = |last: &Integer| ((last.clone() - &self.first) / &self.step).to_f64();
        self.last.as_ref().map_or(f64::INFINITY, steps) + 1.0
    }

    pub fn values(&self) -> impl Iterator<Item = Integer> {
        std::iter::successors(Some(self.first.clone()), |n| Some(n.clone() + &self.step))
            .take_while(|n| self.reaches(n))
    }

    fn reaches(&self, n: &Integer) -> bool {
        self.last.as_ref().is_none_or(|last| n <= last)
    }

    /// The n below `bound`, and the others.
    pub fn split_at(&self, bound: &Integer) -> [Option<Self>; 2] {
        let most = self.last.iter().cloned().chain([bound.clone() - 1]).min();
        let below = Self::new(self.first.clone(), most, self.step.clone());
        let next = below.as_ref().and_then(|below| Some(below.last.clone()? + &self.step));
        let next = next.unwrap_or_else(|| self.first.clone());
        [below, Self::new(next, self.last.clone(), self.step.clone())]
    }

    /// Every `parts`-th n, from each of the first so many.
    pub fn residues(&self, parts: u32) -> impl Iterator<Item = Self> {
        let part = move |first| Self::new(first, self.last.clone(), self.step.clone() * parts);
        self.values().take(parts as usize).filter_map(part)
    }

    pub fn covers(&self, other: &Self) -> bool {
        let is_within = other.last.as_ref().map_or(self.last.is_none(), |last| self.reaches(last));
        is_within
            && self.first <= other.first
            && self.first.is_congruent(&other.first, &self.step)
            && (other.as_single().is_some() || other.step.is_divisible(&self.step))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.last {
            Some(last) if *last == self.first => return last.fmt(out),
            Some(last) => write!(out, "{}..{last}", self.first)?,
            None => write!(out, "{}..inf", self.first)?,
        }
        if self.step == 1 { Ok(()) } else { write!(out, ":{}", self.step) }
    }
}

/// As a list that `--n` takes.
pub fn listed(runs: &[Run]) -> String {
    runs.iter().map(Run::to_string).collect::<Vec<_>>().join(",")
}

/// The same n in few runs, in order.
pub fn united(runs: impl IntoIterator<Item = Run>) -> Vec<Run> {
    let mut runs = joined(runs);
    while let Some(finer) = interleaved(&runs) {
        runs = joined(finer);
    }
    // A lone n may carry on a longer step, at either end.
    let (lone, mut runs): (Vec<Run>, Vec<Run>) =
        runs.into_iter().partition(|run| run.as_single().is_some());
    let mut lone: std::collections::BTreeSet<Integer> =
        lone.into_iter().map(|run| run.first).collect();
    for run in runs.iter_mut().filter(|run| run.step > 1) {
        while let Some(n) = lone.take(&(run.first.clone() - &run.step)) {
            run.first = n;
        }
        while let Some(n) = run.last.clone().and_then(|last| lone.take(&(last + &run.step))) {
            run.last = Some(n);
        }
        lone.retain(|n| !run.covers(&Run::single(n.clone())));
    }
    joined(runs.into_iter().chain(lone.into_iter().map(Run::single)))
}

/// With those of one step and residue taken together where they touch.
fn joined(runs: impl IntoIterator<Item = Run>) -> Vec<Run> {
    let mut sorted = Vec::from_iter(runs);
    sorted.sort_by(|a, b| a.first.cmp(&b.first));
    let (mut runs, mut latest) = (Vec::<Run>::new(), BTreeMap::new());
    for run in sorted {
        let class = (run.step.clone(), run.first.clone() % &run.step);
        match latest.get(&class).map(|&at: &usize| &mut runs[at]) {
            Some(earlier) if earlier.reaches(&(run.first.clone() - &run.step)) => {
                earlier.last = earlier.last.take().zip(run.last).map(|(a, b)| a.max(b));
            }
            Some(_) | None => {
                latest.insert(class, runs.len());
                runs.push(run);
            }
        }
    }
    runs
}

/// The same n, with a stretch of step 1 where some runs of one step leave no gap; `None` if there is none.
fn interleaved(runs: &[Run]) -> Option<Vec<Run>> {
    runs.iter().filter(|run| run.step > 1).find_map(|latest| {
        let is_there = |run: &Run| {
            run.step == latest.step && run.first <= latest.first && run.reaches(&latest.first)
        };
        (latest.step == runs.iter().filter(|run| is_there(run)).count()).then_some(())?;
        let (all, mut others): (Vec<Run>, Vec<Run>) = runs.iter().cloned().partition(is_there);
        let last = all.iter().filter_map(|run| run.last.clone()).min();
        for run in &all {
            let [before, _] = run.split_at(&latest.first);
            let after = last.as_ref().and_then(|last| run.split_at(&(last.clone() + 1))[1].take());
            others.extend(before.into_iter().chain(after));
        }
        others.push(Run { first: latest.first.clone(), last, step: 1.into() });
        Some(others)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_union_has_the_same_n() {
        let mut rng = fastrand::Rng::with_seed(1);
        let below = |runs: &[Run]| -> BTreeSet<Integer> {
            runs.iter().flat_map(|run| run.values().take_while(|n| *n < 200)).collect()
        };
        for _ in 0..2000 {
            let count = rng.usize(1..9);
            let run = |_| {
                let first = rng.u32(1..40);
                let most = (rng.u8(..5) > 0).then(|| (first + rng.u32(..6) * rng.u32(..9)).into());
                Run::new(first.into(), most, rng.u32(1..4).into())
            };
            let runs: Vec<Run> = (0..count).filter_map(run).collect();
            assert_eq!(below(&united(runs.clone())), below(&runs), "{}", listed(&runs));
        }
    }

    #[test]
    fn residues_and_lone_n_come_together() {
        let [below, tail] = Run::all().split_at(&8.into()).map(Option::unwrap);
        let lone = || below.values().map(Run::single);
        assert_eq!(listed(&united(lone().chain(tail.residues(3)))), "1..inf");
        let even = lone().filter(|run| run.first.is_even());
        assert_eq!(listed(&united(even.chain(tail.residues(2).take(1)))), "2..inf:2");
    }
}
