//! A comparison over a region: which cells hold, which fail, and which resist.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rug::Integer;

use super::cases::{Cases, Failure, Step};
use super::verdict::{Outcome, Verdict};
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::formula::Relation;
use crate::input::{N, Run, listed, united};
use crate::limits;
use crate::region::{Cell, Patch};

/// Cells that are taken side by side. It is fixed, so that the result does not depend on the threads.
const BATCH: usize = 32;
/// Once a proof is out of the question, this many times the cells so far are still taken, and some more.
const PATIENCE: (usize, usize) = (3, 2000);
/// The same for the time.
const LEAST_WAIT: Duration = Duration::from_secs(2);
/// No survey takes more cells.
const MOST_CELLS: usize = 4 * limits::LIST_LENGTH;

/// What has been found so far.
pub struct Survey<'a> {
    cases: &'a Cases<'a>,
    /// Whether only the last failure matters.
    is_eventual: bool,
    pending: VecDeque<Cell>,
    held: Option<Outcome>,
    failed: Vec<Run>,
    /// At the least n, or if `is_eventual` at the greatest.
    failure: Option<Failure>,
    open: Vec<(Cell, String)>,
    /// Bad input, at the least n.
    error: Option<(Integer, Error)>,
}

impl<'a> Survey<'a> {
    pub fn of(cases: &'a Cases<'a>, is_eventual: bool) -> Result<Self> {
        let pending = cases.first_cells()?.into();
        let mut survey = Self {
            cases,
            is_eventual,
            pending,
            held: None,
            failed: Vec::new(),
            failure: None,
            open: Vec::new(),
            error: None,
        };
        let stop = match survey.run() {
            Err(error) if error.cause() == Cause::OutOfTime => error.message().into(),
            Ok(()) => "it took too many steps".to_string(),
            Err(error) => return Err(error),
        };
        survey.drop_settled();
        let pending = std::mem::take(&mut survey.pending);
        survey.open.extend(pending.into_iter().map(|cell| (cell, stop.clone())));
        Ok(survey)
    }

    fn run(&mut self) -> Result<()> {
        let task = self.cases.effort.budget.task(1.0);
        let share = 1.0 / self.pending.len() as f64;
        self.pending.iter_mut().for_each(|cell| cell.share = share);
        let (mut taken, mut most) = (0, MOST_CELLS);
        let (start, mut longest) = (Instant::now(), Duration::MAX);
        while !self.pending.is_empty() && taken < most && start.elapsed() < longest {
            let batch = self.batch();
            let step = |cell: &Cell| self.cases.step(cell);
            // One cell needs no threads, and starting them would take longer than it does.
            let steps: Vec<Result<Step>> = if batch.len() == 1 {
                batch.iter().map(step).collect()
            } else {
                batch.par_iter().map(step).collect()
            };
            taken += batch.len();
            let (mut done, mut stop) = (0.0, Ok(()));
            for (cell, step) in batch.into_iter().zip(steps) {
                done += if matches!(step, Ok(Step::Parts(_))) { 0.0 } else { cell.share };
                stop = stop.and(self.record(cell, step));
            }
            stop.and(task.advance(done))?;
            if self.cases.region.is_infinite() {
                self.drop_settled();
            }
            if self.is_an_error() {
                break;
            }
            if self.is_settled_enough() {
                most = most.min(PATIENCE.0 * taken + PATIENCE.1);
                longest = longest.min(start.elapsed() * PATIENCE.0 as u32 + LEAST_WAIT);
            }
        }
        Ok(())
    }

    /// The oldest cells find what is plain to see, and the newest soon show whether something resists.
    fn batch(&mut self) -> Vec<Cell> {
        if self.failure.is_some() && self.pending.iter().any(Cell::is_hint) {
            let (hints, others): (Vec<Cell>, Vec<Cell>) =
                self.pending.drain(..).partition(Cell::is_hint);
            self.pending = others.into();
            return hints;
        }
        if self.is_eventual {
            self.pending.make_contiguous().sort_by(|a, b| by_end(&b.run, &a.run));
        }
        let half = self.pending.len().min(BATCH).div_ceil(2);
        let mut batch: Vec<Cell> = self.pending.drain(..half).collect();
        if !self.is_eventual {
            batch.extend(self.pending.drain(self.pending.len().saturating_sub(half)..));
        }
        batch
    }

    /// Whether bad input comes before any refutation that could still be found.
    fn is_an_error(&self) -> bool {
        let others = || self.pending.iter().map(|cell| &cell.run).chain(&self.failed);
        self.error.as_ref().is_some_and(|(n, _)| others().all(|run| run.first >= *n))
    }

    /// Whether more work can only add detail to the verdict. A finite list is always finished.
    fn is_settled_enough(&self) -> bool {
        let has_boxes = !self.cases.region.intervals.is_empty();
        let has_tails = || self.pending.iter().any(|cell| cell.run.last.is_none());
        self.cases.region.is_infinite() && !self.open.is_empty()
            || has_boxes && (self.failure.is_some() || self.is_eventual && !has_tails())
    }

    fn record(&mut self, cell: Cell, step: Result<Step>) -> Result<()> {
        match step {
            Ok(Step::Holds(outcome)) => {
                self.held = self.held.take().into_iter().chain([outcome]).reduce(Outcome::and)
            }
            Ok(Step::Fails(failure)) => {
                // The same point often fails at other n too, which spares a search of its own at each.
                if self.failure.is_none() && !self.cases.region.intervals.is_empty() {
                    let runs = united(self.cases.region.runs.iter().cloned());
                    self.pending.extend(runs.into_iter().flat_map(|run| failure.cell.hint(run)));
                }
                let order = self.failure.as_ref().map(|known| by_end(&cell.run, &known.cell.run));
                if order.is_none_or(|order| {
                    order == if self.is_eventual { Ordering::Greater } else { Ordering::Less }
                }) {
                    self.failure = Some(failure);
                }
                self.failed.push(cell.run);
            }
            Ok(Step::Parts(parts)) => self.pending.extend(parts),
            Ok(Step::Resists { early, rest, reason }) => {
                self.pending.extend(early);
                self.open.push((rest, reason));
            }
            // A claim does not hold at an n where it has no value.
            Err(error)
                if error.kind() == ErrorKind::Input
                    && self.is_eventual
                    && cell.run.as_single().is_some() =>
            {
                self.failed.push(cell.run);
            }
            Err(error) if error.kind() == ErrorKind::Input => {
                self.open.push((cell.clone(), error.message().into()));
                if self.error.as_ref().is_none_or(|(n, _)| cell.run.first < *n) {
                    self.error = Some((cell.run.first, error));
                }
            }
            Err(error) => {
                self.pending.push_back(cell);
                return Err(error);
            }
        }
        Ok(())
    }

    /// Leaves out the cells that can no longer change the answer.
    fn drop_settled(&mut self) {
        self.failed = united(std::mem::take(&mut self.failed));
        let last_failure =
            self.failed.iter().max_by(|a, b| by_end(a, b)).filter(|_| self.is_eventual);
        let matters = |cell: &Cell| {
            !self.failed.iter().any(|run| run.covers(&cell.run))
                && last_failure.is_none_or(|last| by_end(&cell.run, last).is_gt())
        };
        self.open.retain(|(cell, _)| matters(cell));
        self.pending.retain(matters);
    }

    /// What resisted, in words.
    fn doubts(&self) -> Option<String> {
        let (_, reason) = self.open.first()?;
        let runs = abridged(&united(self.open.iter().map(|(cell, _)| cell.run.clone())));
        let patch = self
            .cases
            .region
            .describe(&Patch::hull(self.open.iter().map(|(cell, _)| &*cell.patch)));
        let place = if patch.is_empty() { String::new() } else { format!(" with {patch}") };
        let reason = reason.strip_prefix(&format!("at n = {runs}, ")).unwrap_or(reason);
        let is_endless = self.cases.relation == Relation::Equal && self.cases.region.is_infinite();
        let advice = if is_endless { "; to compare digits, give finitely many cases" } else { "" };
        Some(format!("undecided for n = {runs}{place}: {reason}{advice}"))
    }

    /// The verdict on the claim at every n of the region.
    pub fn at_every_n(self) -> Result<Outcome> {
        let doubts = self.doubts();
        let is_first =
            |n: &Integer| self.failure.as_ref().is_none_or(|failure| *n <= failure.cell.run.first);
        if let Some((_, error)) = self.error.as_ref().filter(|(n, _)| is_first(n)) {
            return Err(error.clone());
        }
        Ok(match (self.failure, doubts, self.held) {
            (Some(failure), doubts, _) => {
                let mut outcome = self.cases.refutation(failure)?;
                match doubts {
                    None => {
                        outcome.fails = Some(listed(&self.failed))
                            .filter(|_| outcome.verdict() == Verdict::Refuted)
                    }
                    Some(doubts) => {
                        outcome.note = Some(format!(
                            "it fails for n = {}, and is {doubts}",
                            abridged(&self.failed)
                        ))
                    }
                }
                outcome
            }
            (None, Some(doubts), Some(_)) => {
                Outcome::inconclusive(format!("it is {doubts}. It holds in every other case"))
            }
            (None, Some(doubts), None) => Outcome::inconclusive(format!("it is {doubts}")),
            (None, None, held) => held.expect("a region is not empty"),
        })
    }

    /// The least n from which the claim holds, if that was found.
    pub fn onset(&self) -> Option<N> {
        let ends: Option<Vec<&Integer>> = self.failed.iter().map(|run| run.last.as_ref()).collect();
        let last = ends.filter(|_| self.open.is_empty())?.into_iter().max().cloned();
        Some(N::of(&(last.unwrap_or_default() + 1)))
    }

    /// The verdict on the claim for all large n, with one start for all the parameters.
    pub fn eventually(mut self) -> Result<Outcome> {
        let from = self.onset();
        self.open.retain(|(cell, _)| cell.run.last.is_none());
        let doubts = self.doubts();
        Ok(
            match (
                self.failure.filter(|failure| failure.cell.run.last.is_none()),
                doubts,
                self.held,
            ) {
                (Some(failure), ..) => self.cases.refutation(failure)?,
                (None, None, Some(mut held)) => {
                    held.from = from;
                    held
                }
                (None, doubts, _) => {
                    Outcome::inconclusive(format!("it is {}", doubts.unwrap_or_default()))
                }
            },
        )
    }
}

/// By their last n.
fn by_end(a: &Run, b: &Run) -> Ordering {
    (a.last.is_none(), &a.last).cmp(&(b.last.is_none(), &b.last))
}

/// For a note, which is no place for a long list.
fn abridged(runs: &[Run]) -> String {
    const MOST: usize = 6;
    match runs {
        [.., last] if runs.len() > MOST => format!("{}, …, {last}", listed(&runs[..MOST - 1])),
        _ => listed(runs),
    }
}
