//! The best that can be had of each formula at one n: all its digits, fewer, or an estimate from samples.

use std::collections::BTreeMap;

use rug::Integer;

use super::advice::last_fitting;
use super::{Effort, Query};
use crate::budget::Budget;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::evidence::Known;
use crate::measure::{Answer, Answers};
use crate::method::Method;
use crate::method::sample::{Run, Stages};
use crate::number::{Order, Real};

/// What a request that is out of reach gets in all, in seconds on one thread; and the least for each of its n.
const FEW_SECONDS: (f64, f64) = (4.0, 0.25);
/// The share of the budget that may go to that. The rest allows for planning, and for estimates that are short.
const SHARE: f64 = 0.7;
/// Samples are drawn for this share of those seconds, as they are spent in full.
const SHARE_OF_DRAWS: f64 = 0.6;
/// Fewer certified digits are worth less than a sampled estimate.
const LEAST_DIGITS: u32 = 3;

/// The value of one formula, and the digits that it has if it is not sampled.
pub type Cell = Result<(Known<Answer>, u32)>;

pub struct Reached {
    /// One for each formula. An error there is one of a limit.
    pub cells: Vec<Cell>,
    /// The formulas that were sampled together, with their tallies.
    pub runs: Vec<(Vec<usize>, Stages)>,
}

struct Attempt<'a> {
    query: &'a Query<'a>,
    n: &'a Integer,
    effort: &'a Effort,
    found: Reached,
}

fn is_dear(cell: &Cell) -> bool {
    cell.as_ref().is_err_and(|error| error.cause() == Cause::OverBudget)
}

impl Effort {
    /// The seconds for each of so many `cases` that are out of reach.
    pub fn few_seconds(&self, cases: usize) -> f64 {
        (FEW_SECONDS.0 / cases as f64)
            .max(FEW_SECONDS.1)
            .min(SHARE * self.budget.allowance() / cases as f64)
    }

    pub fn may_sample(&self) -> bool {
        matches!(self.method, Method::Auto | Method::Sample)
    }
}

impl Query<'_> {
    /// What is out of reach may take `seconds`.
    pub fn reach(&self, n: &Integer, seconds: f64, effort: &Effort) -> Result<Reached> {
        let (count, is_flexible) =
            (self.question.formulas.len(), effort.is_flexible && !effort.exact);
        let query = Query { advises: self.advises && !is_flexible, ..self.clone() };
        let unreached = Error::limit(format!(
            "sampling cannot give {} digits within the budget; leave out `--digits`",
            effort.digits
        ));
        let found = Reached { cells: vec![Err(unreached); count], runs: Vec::new() };
        let mut attempt = Attempt { query: &query, n, effort, found };
        let (mut drawn, summed): (Vec<usize>, Vec<usize>) = (0..count)
            .partition(|at| effort.method == Method::Sample && self.only(&[*at]).can_sample());
        match attempt.together(&summed, effort.digits, &effort.budget)? {
            false if is_flexible => attempt.with_fewer_digits(&summed, seconds)?,
            false => attempt.apart(&summed, effort.digits, &effort.budget)?,
            true => {}
        }
        drawn.extend(summed.into_iter().filter(|at| {
            is_dear(&attempt.found.cells[*at])
                && effort.may_sample()
                && self.only(&[*at]).can_sample()
        }));
        attempt.draw(&drawn, SHARE_OF_DRAWS * seconds)?;
        let mut found = attempt.found;
        for (at, cell) in found.cells.iter_mut().enumerate().filter(|_| is_flexible) {
            if let Err(error) = cell {
                *error = self.only(&[at]).advised(
                    error.clone(),
                    n,
                    self.goal(effort.digits),
                    &effort.budget,
                    false,
                );
            }
        }
        Ok(found)
    }
}

impl Attempt<'_> {
    /// Fills the cells of `formulas`. Tells whether no limit stopped that.
    fn together(&mut self, formulas: &[usize], digits: u32, budget: &Budget) -> Result<bool> {
        if formulas.is_empty() {
            return Ok(true);
        }
        let part = (formulas.len() < self.found.cells.len()).then(|| self.query.only(formulas));
        let query = part.as_ref().unwrap_or(self.query);
        match query.values(self.n, query.goal(digits), budget) {
            Ok(answers) => {
                formulas
                    .iter()
                    .zip(answers)
                    .for_each(|(at, answer)| self.found.cells[*at] = Ok((answer, digits)));
                Ok(true)
            }
            Err(error) if error.kind() == ErrorKind::Limit => {
                // The refusal of the request itself is the one to report.
                let is_own = digits == self.effort.digits
                    && budget.allowance() == self.effort.budget.allowance();
                for at in formulas.iter().filter(|_| is_own || error.cause() != Cause::OverBudget) {
                    self.found.cells[*at] = Err(error.clone());
                }
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    fn seconds(&self, formula: usize, digits: u32) -> f64 {
        let query = self.query.only(&[formula]);
        query.expected_seconds(self.n, query.goal(digits), &self.effort.budget, false)
    }

    /// For formulas that failed together: those that seem to fit are tried as one, and the others alone.
    fn apart(&mut self, formulas: &[usize], digits: u32, budget: &Budget) -> Result<()> {
        if formulas.len() == 1 {
            return Ok(());
        }
        let (fitting, mut others): (Vec<usize>, Vec<usize>) =
            formulas.iter().partition(|at| budget.affords(self.seconds(**at, digits)));
        if others.is_empty() || !self.together(&fitting, digits, budget)? {
            others.extend(fitting);
        }
        others.into_iter().try_for_each(|at| self.together(&[at], digits, budget).map(drop))
    }

    fn with_fewer_digits(&mut self, formulas: &[usize], seconds: f64) -> Result<()> {
        if !is_dear(&self.found.cells[formulas[0]]) {
            return self.apart(formulas, self.effort.digits, &self.effort.budget);
        }
        let (each, ladder) =
            (seconds / formulas.len() as f64, Vec::from_iter(LEAST_DIGITS..=self.effort.digits));
        let mut groups = BTreeMap::<u32, Vec<usize>>::new();
        for &at in formulas {
            let most = last_fitting(&ladder, |digits| self.seconds(at, *digits) <= each);
            most.into_iter().for_each(|digits| groups.entry(*digits).or_default().push(at));
        }
        // A formula that cancels needs more than was planned for, and may get half of the digits.
        let budget = self.effort.budget.at_most(seconds);
        while let Some((digits, group)) = groups.pop_last() {
            if !self.together(&group, digits, &budget)? {
                self.apart(&group, digits, &budget)?;
                let failed = group
                    .into_iter()
                    .filter(|at| self.found.cells[*at].is_err() && digits > LEAST_DIGITS);
                failed.for_each(|at| {
                    groups.entry((digits / 2).max(LEAST_DIGITS)).or_default().push(at)
                });
            }
        }
        Ok(())
    }

    /// Samples `formulas` together, or each alone if one of them cannot be.
    fn draw(&mut self, formulas: &[usize], seconds: f64) -> Result<()> {
        if formulas.is_empty() {
            return Ok(());
        }
        let (query, effort) = (self.query.only(formulas), self.effort);
        let is_asked = effort.method == Method::Sample;
        let found = if effort.is_flexible || is_asked && effort.samples.is_some() {
            let run = query.run(seconds, effort);
            query.sampled(self.n, &run, effort).map(|answers| Some((answers, run)))
        } else {
            Ok(query.sampled_to_digits(self.n, effort))
        };
        match found {
            Ok(Some((answers, run))) => self.keep(formulas, answers, run),
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            _ if formulas.len() > 1 => {
                formulas
                    .iter()
                    .try_for_each(|at| self.draw(&[*at], seconds / formulas.len() as f64))?;
            }
            Err(error) if is_asked => self.found.cells[formulas[0]] = Err(error),
            Ok(None) | Err(_) => {}
        }
        Ok(())
    }

    fn keep(&mut self, formulas: &[usize], answers: Answers, run: Run) {
        for (&at, answer) in formulas.iter().zip(answers.each()) {
            let is_bounded =
                |x: &Real| !x.is_unbounded() || x.is_undefined() && self.query.question.is_lenient;
            if answer.read(|own| own.array.values().iter().all(is_bounded)) {
                self.found.cells[at] = Ok((answer, self.effort.digits));
            } else if self.effort.method == Method::Sample {
                let error = Error::limit(
                    "these samples leave it with no bound; it may divide by what they cannot tell from zero",
                );
                self.found.cells[at] = Err(error.at(self.query.question.formulas[at].place()));
            }
        }
        self.found.runs.push((formulas.to_vec(), run.into_stages()));
    }
}
