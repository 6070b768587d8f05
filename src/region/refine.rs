//! What to do with a cell whose enclosure is not enough: cut its box, cut its n, or look harder.
//!
//! Smaller cases tell which. If the inner point of the box does well enough, the box is too large.
//! If one n does, there are too many. If not even that does, there is too little detail.

use rug::Integer;

use super::{Bounds, Cell, Encloser};
use crate::error::Result;
use crate::evidence::Stated;
use crate::input::Run;
use crate::limits;
use crate::method::Method;
use crate::query::Query;

/// A run of no more n is taken one at a time where no series serves.
const FEW: f64 = 32.0;
/// A side is cut this often past the bits that are wanted.
const SPARE_CUTS: u32 = 32;
/// A box is cut this often even if its inner point is hopeless, since that may be a tie of its own.
const CUTS_PAST_A_TIE: u32 = 3;
/// The precision goes this far past four times the bits of n and of the answer.
const SPARE_BITS: u32 = 700;
/// Some levels differ only in what a given cell has no use for.
const LEVELS_WITHOUT_GAIN: u32 = 4;
/// Levels and formal terms to try on a run with no end. Its first terms may cancel exactly, or only nearly.
const LADDER: [(usize, usize); 5] = [(0, 0), (1, 3), (2, 4), (4, 4), (3, 5)];
/// So many of them are first tried without formal terms.
const PLAIN_RUNGS: usize = 4;
/// A start within this power of two of another is as good.
const NEAR_BITS: u32 = 8;
/// What one n costs at the least, in seconds.
const OVERHEAD: f64 = 1e-4;

type Test<'a> = &'a (dyn Fn(&Bounds) -> bool + Sync);

/// `None` if the work was refused.
fn unless_refused(found: Result<Stated<Bounds>>) -> Result<Option<Bounds>> {
    match found {
        Err(error) if error.is_refusal() => Ok(None),
        found => Ok(Some(found?.into_value())),
    }
}

impl Encloser<'_> {
    /// Cells that cover `cell`, given its `own` bounds and those at its `inner` point; `None` if nothing would help.
    pub fn refine(
        &self,
        cell: &Cell,
        own: &Bounds,
        inner: &Bounds,
        is_enough: Test,
    ) -> Result<Option<Vec<Cell>>> {
        let smaller = |most_cuts| {
            let halves = cell.patch.split(own, most_cuts)?;
            Some(halves.map(|patch| cell.at(patch)).to_vec())
        };
        let (most_cuts, point) = (self.bits + SPARE_CUTS, cell.inner());
        let cells = match &cell.run.last {
            _ if own.parts > 1 => {
                Some(cell.run.residues(own.parts).map(|run| cell.on(run)).collect())
            }
            _ if cell.is_blurred() => Some(vec![cell.with_more_precision()]),
            _ if !cell.patch.is_point() && (own.is_degenerate || is_enough(inner)) => {
                smaller(most_cuts)
            }
            None => self.farther(cell, is_enough)?.or_else(|| smaller(CUTS_PAST_A_TIE)),
            Some(last) if *last > cell.run.first => {
                Some(self.shorter(cell, last, inner, is_enough)?)
            }
            Some(_) => {
                match self.sharper(&point, inner, is_enough, |x| self.enclose(x, is_enough))? {
                    Some(level) => Some(vec![cell.with_level(level)]),
                    None => smaller(most_cuts),
                }
            }
        };
        let shared = |cells: Vec<Cell>| {
            let share = cell.share / cells.len() as f64;
            cells.into_iter().map(|part| Cell { share, ..part }).collect()
        };
        Ok(cells.map(shared))
    }

    fn is_worth_a_try(&self, cell: &Cell) -> bool {
        cell.detail().prec <= 4 * (cell.run.first.significant_bits() + self.bits) + SPARE_BITS
    }

    /// The first higher level at which one case, which `now` has these bounds, is enough.
    fn sharper(
        &self,
        case: &Cell,
        now: &Bounds,
        is_enough: Test,
        enclose: impl Fn(&Cell) -> Result<Stated<Bounds>>,
    ) -> Result<Option<usize>> {
        let (mut narrowest, mut without_gain) = (now.width(), 0);
        let levels = (case.level + 1..).map(|level| case.with_level(level));
        for case in levels.take_while(|case| self.is_worth_a_try(case)) {
            let Some(bounds) = unless_refused(enclose(&case))? else { break };
            if is_enough(&bounds) {
                return Ok(Some(case.level));
            }
            without_gain = if bounds.width() * 2 < narrowest { 0 } else { without_gain + 1 };
            narrowest.min_mut(&bounds.width());
            if without_gain == LEVELS_WITHOUT_GAIN {
                break;
            }
        }
        Ok(None)
    }

    /// For a run that ends.
    fn shorter(
        &self,
        cell: &Cell,
        last: &Integer,
        inner: &Bounds,
        is_enough: Test,
    ) -> Result<Vec<Cell>> {
        let [first_case, last_case] =
            [&cell.run.first, last].map(|n| cell.inner().on(Run::single(n.clone())));
        let at_last = self.by_series(&last_case, f64::INFINITY, is_enough)?.into_value();
        // If one n is no narrower than the run, halves would only close in on where that width begins to do.
        let is_better = |one: &Bounds| is_enough(one) && one.width() * 8 <= inner.width() * 7;
        if is_better(&at_last)
            || is_better(self.by_series(&first_case, f64::INFINITY, is_enough)?.value())
        {
            return Ok(cell.halves(last));
        }
        let worth = cell.run.count() * self.seconds_at(last);
        Ok(
            match self
                .sharper(&last_case, &at_last, is_enough, |x| self.by_series(x, worth, is_enough))?
            {
                // The level that serves far out can be worse than useless at a small n.
                Some(_) if *last > cell.run.first.clone() * 4 => cell.halves(last),
                Some(level) => vec![cell.with_level(level)],
                None if cell.run.count() <= FEW => cell.singles(),
                None => cell.halves(last),
            },
        )
    }

    /// Those of a sum at `n`.
    fn seconds_at(&self, n: &Integer) -> f64 {
        let method =
            if self.region.intervals.is_empty() { self.query.method } else { Method::Definition };
        let query = Query { method, ..self.query.clone() };
        let pass = query.first_pass(query.goal(1), self.budget);
        query.seconds(n, &pass).unwrap_or(f64::INFINITY) + OVERHEAD
    }

    /// For a run with no end: a start and a detail from which the inner point is enough.
    fn farther(&self, cell: &Cell, is_enough: Test) -> Result<Option<Vec<Cell>>> {
        let ladder = || LADDER.into_iter().chain((5..).map(|level| (level, 5)));
        let is_near = |start: &Integer| {
            start.significant_bits() <= cell.run.first.significant_bits() + NEAR_BITS
        };
        // Formulas are dear on a large model, and needed only where terms cancel.
        let plain = ladder().take(PLAIN_RUNGS).map(|(level, _)| (level, 0));
        let best = match self.climb(cell, plain, is_near, is_enough)? {
            Some((start, rung)) if is_near(&start) => Some((start, rung)),
            Some(_) | None => self.climb(cell, ladder(), is_near, is_enough)?,
        };
        Ok(best.map(|(start, rung)| {
            let [before, _] = cell.with_formulas(rung.formal_terms).split_at(&start);
            let [_, tail] = rung.split_at(&start);
            before.into_iter().chain(tail).collect()
        }))
    }

    /// The rung with the best start, up to the first whose start `is_near`.
    fn climb(
        &self,
        cell: &Cell,
        ladder: impl Iterator<Item = (usize, usize)>,
        is_near: impl Fn(&Integer) -> bool,
        is_enough: Test,
    ) -> Result<Option<(Integer, Cell)>> {
        let rung = |(level, terms): (usize, usize)| {
            cell.with_level(level.max(cell.level)).with_formulas(terms)
        };
        let mut rungs: Vec<Cell> =
            ladder.map(rung).take_while(|rung| self.is_worth_a_try(rung)).collect();
        rungs.dedup_by_key(|rung| rung.detail());
        let mut best = None::<(Integer, Cell)>;
        for rung in rungs {
            let start = match self.start(&rung, rung.detail() != cell.detail(), is_enough) {
                Err(error) if error.is_refusal() => break,
                start => start?,
            };
            // More detail is worth it only while it spares many n.
            match (start, &best) {
                (Some(start), Some((known, _))) if start.clone() << NEAR_BITS > *known => break,
                (Some(start), _) => best = Some((start, rung)),
                (None, _) => {}
            }
            if best.as_ref().is_some_and(|(start, _)| is_near(start)) {
                break;
            }
        }
        Ok(best)
    }

    /// The first of some ever sparser n from which the inner point is enough. Its own first counts if `is_new`.
    fn start(&self, cell: &Cell, is_new: bool, is_enough: Test) -> Result<Option<Integer>> {
        let (bits, most) = (cell.run.first.significant_bits(), limits::N_DIGITS * 10 / 3);
        let serves = |start: &Integer| match cell.inner().split_at(start) {
            [_, Some(tail)] => {
                self.enclose(&tail, is_enough).map(|bounds| is_enough(bounds.value()))
            }
            [_, None] => Ok(false),
        };
        let farthest = Integer::from(1) << most;
        if bits > most || !serves(&farthest)? {
            return Ok(None);
        }
        let leaps = std::iter::successors(Some(0), |leap| Some(leap + 1 + leap / 3));
        let logs = leaps.map(|leap| bits + leap).take_while(|log| *log < most);
        let own = is_new.then(|| cell.run.first.clone());
        for start in own.into_iter().chain(logs.map(|log| Integer::from(1) << log)) {
            if serves(&start)? {
                return Ok(Some(start));
            }
        }
        Ok(Some(farthest))
    }
}
