//! A question about many n, and intervals of the parameters, at once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rug::Integer;

use crate::budget::{Budget, Task};
use crate::error::Result;
use crate::evidence::Known;
use crate::measure::{Question, Values};
use crate::model::Constants;
use crate::number::{Envelope, Formal, Series, Span};

/// The quantities, with the labels of the hypotheses and the outcomes.
pub type Enveloped = Known<(Values<Envelope>, [Vec<usize>; 2])>;

#[derive(Clone, Copy)]
pub struct Spanning<'a> {
    pub question: &'a Question,
    pub constants: &'a Constants<Envelope>,
    pub first: &'a Integer,
    /// `None` asks for a sum at the first n alone.
    pub span: Option<&'a Span>,
    pub detail: Detail,
    /// The time of a product of two Taylor models, over that of two balls.
    pub overhead: f64,
    /// Work that would take more seconds is not worth doing. Unlike the budget, it is the same on any number of threads.
    pub worth: f64,
    pub memo: &'a Memo,
    pub budget: &'a Budget,
}

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Detail {
    pub prec: u32,
    /// The most replicas.
    pub depth: usize,
    /// The length of the series whose coefficients keep their formulas; 0 if no number does.
    pub formal_terms: usize,
}

/// log2 of the least n, its residue, and the detail.
type Key = (u32, u32, Detail);

/// The series found so far for one choice of intervals. Many spans of n share each.
#[derive(Default)]
pub struct Memo(Mutex<HashMap<Key, Arc<Values<Series<Formal>>>>>);

impl Memo {
    /// No lock is held while `find` runs, since that may itself run other work on this thread.
    pub(super) fn get_or_find(
        &self,
        key: Key,
        find: impl FnOnce() -> Result<Values<Series<Formal>>>,
    ) -> Result<Arc<Values<Series<Formal>>>> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = all().get(&key) {
            return Ok(found.clone());
        }
        let found = Arc::new(find()?);
        all().insert(key, found.clone());
        Ok(found)
    }
}

impl<'a> Spanning<'a> {
    /// Starts work that would take `seconds` on balls, or refuses it. Its progress is the caller's to report.
    pub(super) fn announce(&self, what: &str, seconds: f64) -> Result<Task<'a>> {
        let seconds = seconds * self.overhead;
        match seconds <= self.worth && self.budget.affords(seconds) {
            true => Ok(self.budget.task(0.0)),
            false => Err(self.budget.refusal(what, seconds)),
        }
    }
}
