//! The supremum of a formula over a region, by branch and bound.

use std::cmp::Ordering;
use std::sync::Arc;

use rayon::prelude::*;
use rug::Float;

use super::{Bounds, Cell, Encloser, Patch};
use crate::error::{Cause, Error, Result};
use crate::evidence::{Evidence, Stated};
use crate::input::N;
use crate::limits;

/// Cells that are refined side by side. It is fixed, so that the result does not depend on the threads.
const BATCH: usize = 8;
/// The search ends if this many cells in a row do not halve the gap, as on a flat ridge.
const STALLED: usize = 3000;
/// Until the optimum has these bits, slow progress is no sign of that.
const BITS_OF_A_RIDGE: f64 = 10.0;
/// Runs of no more n are taken one at a time.
const FEW: f64 = 32.0;

#[derive(Clone)]
pub struct Supremum {
    /// The formula is at least this at `n` and `point`.
    pub lower: Float,
    pub upper: Float,
    pub n: N,
    pub point: Arc<Patch>,
    pub evidence: Evidence,
    /// Why the two bounds are no closer, if they are not as close as was wanted.
    pub shortfall: Option<String>,
}

/// A cell that may hold the supremum.
struct Node {
    cell: Cell,
    own: Bounds,
    inner: Bounds,
}

/// What enclosing one cell shows.
struct Visit {
    node: Node,
    /// Points, with their bounds.
    reached: Vec<(Cell, Stated<Bounds>)>,
}

struct Search<'a> {
    encloser: &'a Encloser<'a>,
    best: Supremum,
    /// Where the lower bound was found.
    reached: Cell,
    /// In rising order of their upper bounds.
    nodes: Vec<Node>,
    /// The highest that nothing more can be done with.
    stuck: Option<Node>,
}

/// To the bits of the encloser, if that can be had.
pub fn supremum(encloser: &Encloser) -> Result<Supremum> {
    let mut cells = encloser.region.cells(FEW)?;
    let share = 1.0 / cells.len() as f64;
    cells.iter_mut().for_each(|cell| cell.share = share);
    let (n, point) = (N::of(&cells[0].run.first), cells[0].inner().patch);
    let lower = Float::with_val(53, f64::NEG_INFINITY);
    let best = Supremum {
        upper: lower.clone(),
        lower,
        n,
        point,
        evidence: Evidence::Certified,
        shortfall: None,
    };
    let mut search =
        Search { encloser, best, reached: cells[0].inner(), nodes: Vec::new(), stuck: None };
    let first = search.visit_all(cells)?;
    search.record(first);
    let stop = match search.run() {
        Err(error) if error.cause() == Cause::OutOfTime => Some(error.message().into()),
        stop => stop?,
    };
    let highest = search.nodes.last().into_iter().chain(&search.stuck);
    let highest = highest.max_by(|a, b| a.own.upper.total_cmp(&b.own.upper));
    let mut found = Supremum { upper: search.upper(), ..search.best.clone() };
    if let Some(node) = highest.filter(|node| node.own.upper > search.threshold()) {
        let patch =
            Some(encloser.region.describe(&node.cell.patch)).filter(|text| !text.is_empty());
        let place = [format!("n = {}", node.cell.run)]
            .into_iter()
            .chain(patch)
            .collect::<Vec<_>>()
            .join(" and ");
        found.shortfall = Some(format!(
            "it is not settled for {place}{}",
            stop.map_or_else(String::new, |why| format!(": {why}"))
        ));
    }
    if found.shortfall.is_none() && !encloser.region.intervals.is_empty() {
        found = search.at_shorter_point(&found).unwrap_or(found);
    }
    Ok(found)
}

impl Search<'_> {
    /// The same to within the accuracy wanted, at the point with the fewest digits that is as good.
    fn at_shorter_point(&self, found: &Supremum) -> Option<Supremum> {
        let slack = found.lower.clone().abs() >> self.encloser.bits;
        found.point.roundings(self.encloser.region.intervals).find_map(|point| {
            let bounds = self
                .encloser
                .enclose(&self.reached.at(point.clone()), |_| false)
                .ok()?
                .into_value();
            let is_as_good = Float::with_val(53, &found.upper - &bounds.lower) <= slack;
            let n =
                if bounds.is_at_infinity { N::INFINITE } else { N::of(&self.reached.run.first) };
            is_as_good.then(|| Supremum { lower: bounds.lower, n, point, ..found.clone() })
        })
    }

    /// A cell that stays below this cannot change the digits.
    fn threshold(&self) -> Float {
        let lower = &self.best.lower;
        let slack = if lower.is_finite() {
            lower.clone().abs() >> self.encloser.bits
        } else {
            Float::new(2)
        };
        Float::with_val(lower.prec() + self.encloser.bits, lower + &slack)
    }

    fn upper(&self) -> Float {
        let uppers = self.nodes.last().into_iter().chain(&self.stuck).map(|node| &node.own.upper);
        uppers
            .chain([&self.best.upper, &self.best.lower])
            .max_by(|a, b| a.total_cmp(b))
            .unwrap_or(&self.best.upper)
            .clone()
    }

    /// Why it stopped short, if it says.
    fn run(&mut self) -> Result<Option<String>> {
        let (task, mut shown) = (self.encloser.budget.task(1.0), 0.0);
        let (mut last_gap, mut stalled) = (Float::with_val(53, f64::INFINITY), 0);
        while stalled < STALLED {
            let floor = self
                .stuck
                .iter()
                .map(|node| node.own.upper.clone())
                .fold(self.threshold(), |a, b| if a < b { b } else { a });
            let above = self
                .nodes
                .iter()
                .rev()
                .take(BATCH)
                .take_while(|node| {
                    node.own.upper > floor || node.own.is_unknown() && self.stuck.is_none()
                })
                .count();
            if above == 0 {
                return Ok(None);
            }
            let from = self.nodes.len() - above;
            let parts: Vec<Result<_>> =
                self.nodes[from..].par_iter().map(|node| self.parts_of(node)).collect();
            let parts: Vec<Option<Vec<Visit>>> = parts.into_iter().collect::<Result<_>>()?;
            for (node, visits) in self.nodes.split_off(from).into_iter().zip(parts) {
                match visits {
                    Some(visits) => self.record(visits),
                    None => self.stuck = Some(node),
                }
            }
            let gap = Float::with_val(53, self.upper() - &self.best.lower);
            let bits = (self.best.lower.to_f64().abs() / gap.to_f64()).log2()
                / f64::from(self.encloser.bits);
            let done = if bits > shown { bits.min(1.0) } else { shown };
            task.advance(done - std::mem::replace(&mut shown, done))?;
            stalled += if bits * f64::from(self.encloser.bits) > BITS_OF_A_RIDGE
                || self.best.lower.is_zero()
            {
                above
            } else {
                0
            };
            if gap.clone() * 2 < last_gap {
                (last_gap, stalled) = (gap, 0);
            }
        }
        Ok(Some("the formula is too flat there, or has no bound".into()))
    }

    fn parts_of(&self, Node { cell, own, inner }: &Node) -> Result<Option<Vec<Visit>>> {
        let (gap, threshold) =
            (Float::with_val(53, &own.upper - &self.best.lower), self.threshold());
        let is_enough = |bounds: &Bounds| {
            // A gap may be so wide that bounds which say nothing would pass for narrow.
            let (width, scale) =
                (bounds.width(), bounds.least_size().max(&self.best.lower.as_abs()));
            let is_narrow =
                width.clone() * 4 <= gap && (width.clone() * 16 <= scale || scale.is_zero());
            let room = Float::with_val(53, &threshold - &bounds.upper);
            is_narrow || room > 0 && width.is_infinite() || room >= width * 2
        };
        let parts = self.encloser.refine(cell, own, inner, &is_enough)?;
        parts.map(|cells| self.visit_all(cells)).transpose()
    }

    fn visit_all(&self, cells: Vec<Cell>) -> Result<Vec<Visit>> {
        let visits: Vec<Result<Vec<Visit>>> =
            cells.into_par_iter().map(|cell| self.visit(cell)).collect();
        Ok(visits.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn visit(&self, cell: Cell) -> Result<Vec<Visit>> {
        let enclose =
            |cell: &Cell| self.encloser.enclose(cell, |bounds| bounds.upper < self.best.lower);
        let own = match enclose(&cell) {
            Err(error) if error.is_refusal() && cell.run.as_single().is_none() => {
                let is_listed = cell.run.count() <= limits::LIST_LENGTH as f64;
                return if is_listed {
                    self.visit_all(cell.singles())
                } else {
                    Err(too_many(&cell, error))
                };
            }
            own => own?,
        };
        if own.value().upper < self.best.lower {
            return Ok(Vec::new());
        }
        let inner = if cell.patch.is_point() { own.clone() } else { enclose(&cell.inner())? };
        let node = Node { cell: cell.clone(), own: own.into_value(), inner: inner.value().clone() };
        let mut reached = vec![(cell.inner(), inner)];
        if let Some(point) = cell.patch.extreme(&node.own, Ordering::Greater) {
            reached.push((cell.at(point.clone()), enclose(&cell.at(point))?));
        }
        Ok(vec![Visit { node, reached }])
    }

    fn record(&mut self, visits: Vec<Visit>) {
        for Visit { node, reached } in visits {
            for (cell, found) in reached {
                self.best.evidence = self.best.evidence.max(found.evidence());
                let Bounds { lower, is_at_infinity, .. } = found.into_value();
                if lower > self.best.lower {
                    self.best.n = if is_at_infinity { N::INFINITE } else { N::of(&cell.run.first) };
                    (self.best.lower, self.best.point, self.reached) =
                        (lower, cell.patch.clone(), cell);
                }
            }
            self.nodes.push(node);
        }
        // Even beside an infinite value, it has to be seen whether the formula is defined.
        let by_upper = |a: &Bounds, b: &Bounds| {
            a.upper.total_cmp(&b.upper).then(a.is_unknown().cmp(&b.is_unknown()))
        };
        self.nodes.sort_by(|a, b| by_upper(&a.own, &b.own));
    }
}

fn too_many(cell: &Cell, error: Error) -> Error {
    error.reworded(|cause| format!("n = {} cannot be covered at once, as {cause}", cell.run))
}
