//! Formulas over a region: many n, perhaps infinitely many, and an interval for each of a few parameters.
//!
//! The region is cut into cells, on each of which the formulas are enclosed. A cell whose enclosure
//! does not settle the question is cut again, or looked at in more detail.

mod bounds;
mod cell;
mod enclose;
mod patch;
mod refine;
mod supremum;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::family::{Model, Params};
use crate::formula::Expr;
use crate::input::{Interval, Run};
use crate::limits;
use crate::number::rational_text;
pub use bounds::Bounds;
pub use cell::Cell;
pub use enclose::Encloser;
pub use patch::Patch;
pub use supremum::{Supremum, supremum};

#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub runs: &'a [Run],
    pub intervals: &'a [Interval],
}

impl Region<'_> {
    /// Whether it holds infinitely many cases.
    pub fn is_infinite(&self) -> bool {
        self.runs.iter().any(|run| run.last.is_none()) || !self.intervals.is_empty()
    }

    /// `model` with a value for each name that runs over an interval. One that it lacks must be in `formulas`.
    pub fn model(&self, model: &Model, formulas: &[&Expr]) -> Result<Model> {
        if let Some(extra) = self.intervals.get(limits::INTERVALS) {
            let message = format!("at most {} names may run over intervals", limits::INTERVALS);
            return Err(extra.place.error(message));
        }
        let mut declared = model.clone();
        for (at, interval) in self.intervals.iter().enumerate() {
            let name = interval.name();
            if model.params().contains_key(name)
                || self.intervals[..at].iter().any(|other| other.name() == name)
            {
                return Err(interval.place.error(format!("`{name}` is set twice")));
            }
            declared =
                declared.declaring(name, formulas).map_err(|error| error.at(&interval.place))?;
        }
        // The numbers of a model are checked in full only at points.
        let whole = Patch::whole(self.intervals);
        for point in whole.samples().into_iter().filter(|_| !self.intervals.is_empty()) {
            let place = &self.intervals[0].place;
            let model = self.at(&declared, &point).map_err(|error| error.at(place))?;
            model.validate_at(&self.runs[0].first).map_err(|error| {
                error.reworded(|cause| format!("{cause}, with {}", self.describe(&point)))
            })?;
        }
        self.at(&declared, &whole.inner())
    }

    /// The model at the first corner of a patch, which is meant to be a point.
    pub fn at(&self, model: &Model, point: &Patch) -> Result<Model> {
        let mut values = self.intervals.iter().zip(point.coordinates());
        values.try_fold(model.clone(), |model, (interval, value)| {
            model.with_number(interval.name(), value)
        })
    }

    /// The same, as `--set` takes them.
    pub fn values(&self, point: &Patch) -> Params {
        let values = self.intervals.iter().zip(point.coordinates());
        values.map(|(interval, value)| (interval.name().into(), rational_text(value))).collect()
    }

    /// Such as `gamma = 2 and p in 0.1..0.2`.
    pub fn describe(&self, patch: &Patch) -> String {
        let sides = self.intervals.iter().zip(patch.texts());
        sides
            .map(|(interval, side)| format!("{} {side}", interval.name()))
            .collect::<Vec<_>>()
            .join(" and ")
    }

    /// The cells to begin with. A run of no more than `few` n is taken one at a time.
    pub fn cells(&self, few: f64) -> Result<Vec<Cell>> {
        let listed = self.runs.iter().map(Run::count).filter(|count| *count <= few);
        if listed.sum::<f64>() > limits::LIST_LENGTH as f64 {
            return Err(Error::limit(format!(
                "at most {} n can be taken one at a time",
                limits::LIST_LENGTH
            )));
        }
        let patch = Arc::new(Patch::whole(self.intervals));
        let parts = |run: &Run| {
            let whole = Cell::new(run.clone(), patch.clone());
            if run.count() <= few { whole.singles() } else { whole.with_early_singles() }
        };
        Ok(self.runs.iter().flat_map(parts).collect())
    }
}
