//! A comparison on one cell of a region.

use std::cmp::Ordering;

use num_traits::Zero;
use rug::Integer;

use super::finite::{Comparison, sides_at};
use super::verdict::{Outcome, Ruling, Verdict, Witness};
use crate::error::{Error, ErrorKind, Result};
use crate::evidence::{Evidence, Stated};
use crate::family::Model;
use crate::formula::{Claim, Relation};
use crate::input::N;
use crate::limits;
use crate::measure::Answer;
use crate::method::Method;
use crate::number::{Envelope, Order};
use crate::query::{Assumption, Effort};
use crate::region::{Bounds, Cell, Encloser, Region};

/// A finite run of no more n is taken one at a time, which can also show a tie or an exact value.
const FEW: f64 = 256.0;
/// Where nothing covers all large n, a refutation is still sought below this.
const LAST_RESORT: u32 = 1024;
/// The same where each n takes a sum of its own, as long as one takes no more than these seconds.
const LAST_RESORT_OF_SUMS: (usize, f64) = (64, 0.3);
/// The bits of a side's sign, for the limits on cuts and precision.
const BITS: u32 = 32;

pub struct Cases<'a> {
    /// It has a value for each name that runs over an interval.
    pub model: &'a Model,
    pub claim: &'a Claim,
    pub comparison: Comparison<'a>,
    pub relation: Relation,
    pub assumptions: &'a [Assumption],
    pub region: Region<'a>,
    pub effort: &'a Effort,
}

pub enum Step {
    Holds(Outcome),
    /// At every n of the cell, for one value of the parameters.
    Fails(Failure),
    Parts(Vec<Cell>),
    /// The `early` n of it may still refute the claim.
    Resists {
        early: Vec<Cell>,
        rest: Cell,
        reason: String,
    },
}

pub struct Failure {
    /// Its patch is a point.
    pub cell: Cell,
    found: std::result::Result<Outcome, Stated<Bounds>>,
}

/// Those of left - right, at the entry that says the most against `relation`.
fn margin(relation: Relation, sides: &[Answer<Envelope>]) -> Result<Bounds> {
    let difference = |left: &Envelope, right: &Envelope| match left.is_infinite()
        && left.sign() == right.sign()
        && right.is_infinite()
    {
        true => Bounds::of_sign(&Envelope::zero()),
        false => Bounds::of_sign(&(left.clone() - right)),
    };
    let entries = sides[0].array.zip(&sides[1].array, difference)?.into_values().into_iter();
    let gravity = |x: &Bounds| {
        (x.sign.is_some_and(|sign| !relation.allows(sign)), x.sign.is_none(), !x.is_clear())
    };
    Ok(entries.max_by_key(gravity).expect("an array has an entry"))
}

impl Cases<'_> {
    pub fn first_cells(&self) -> Result<Vec<Cell>> {
        let Effort { method, exact, .. } = *self.effort;
        let wants_sums = self.relation == Relation::Equal || method != Method::Auto || exact;
        let few = match self.region.intervals {
            [] if wants_sums => limits::LIST_LENGTH as f64,
            [] => FEW,
            _ => 1.0,
        };
        let cells = self.region.cells(few)?;
        self.check_budget(&cells).map(|()| cells)
    }

    fn check_budget(&self, cells: &[Cell]) -> Result<()> {
        let sizes: Vec<Integer> =
            cells.iter().filter_map(|cell| cell.run.as_single().cloned()).collect();
        if sizes.is_empty() { Ok(()) } else { self.comparison.check_budget(&sizes) }
    }

    pub fn step(&self, cell: &Cell) -> Result<Step> {
        let subject = |sides: &[Answer<Envelope>], _: &Envelope| margin(self.relation, sides);
        let encloser = Encloser {
            query: self.comparison.query.clone(),
            region: self.region,
            subject: &subject,
            bits: BITS,
            budget: &self.effort.budget,
        };
        let found = match cell.run.as_single() {
            Some(n) if self.region.intervals.is_empty() => {
                return self.at_one_n(cell, n, &encloser);
            }
            Some(_) | None => self.by_enclosures(cell, &encloser),
        };
        found.or_else(
            |error| if error.is_refusal() { self.one_at_a_time(cell, error) } else { Err(error) },
        )
    }

    /// What bounds that hold all over a cell say, if they have a sign.
    fn judged(&self, cell: &Cell, bounds: &Stated<Bounds>) -> Option<Step> {
        Some(match self.relation.allows(bounds.value().sign?) {
            true => Step::Holds(Outcome::of(bounds.clone().map(|_| (Ruling::Holds(None), None)))),
            false => Step::Fails(Failure { cell: cell.inner(), found: Err(bounds.clone()) }),
        })
    }

    fn at_one_n(&self, cell: &Cell, n: &Integer, encloser: &Encloser) -> Result<Step> {
        let outcome = self.comparison.decide(n)?;
        let is_proved = outcome.evidence().is_some_and(|evidence| evidence <= Evidence::Certified);
        Ok(match outcome.verdict() {
            Verdict::Refuted => Step::Fails(Failure { cell: cell.clone(), found: Ok(outcome) }),
            Verdict::Holds if is_proved || !self.region.is_infinite() => Step::Holds(outcome),
            Verdict::Holds | Verdict::Inconclusive | Verdict::NotApplicable => {
                let exactly =
                    self.region.is_infinite().then(|| encloser.formally(cell).ok()).flatten();
                exactly.and_then(|bounds| self.judged(cell, &bounds)).unwrap_or_else(|| {
                    let reason = outcome
                        .note
                        .unwrap_or_else(|| "agreement to some digits is no proof".into());
                    Step::Resists { early: Vec::new(), rest: cell.clone(), reason }
                })
            }
        })
    }

    fn by_enclosures(&self, cell: &Cell, encloser: &Encloser) -> Result<Step> {
        let enclose = |cell: &Cell| encloser.enclose(cell, |bounds| bounds.sign.is_some());
        let own = enclose(cell)?;
        if let Some(step) = self.judged(cell, &own) {
            return Ok(step);
        }
        let inner = if cell.patch.is_point() {
            own.clone()
        } else {
            encloser.enclose(&cell.inner(), Bounds::is_clear)?
        };
        if let Some(failure @ Step::Fails(_)) = self.judged(cell, &inner) {
            return Ok(failure);
        }
        let (is_upper_bound, mut hints) = (self.relation.allows(Ordering::Less), Vec::new());
        let against = if is_upper_bound { Ordering::Greater } else { Ordering::Less };
        if let Some(end) = cell.patch.extreme(own.value(), against).map(|point| cell.at(point)) {
            match self.judged(&end, &enclose(&end)?) {
                Some(failure @ Step::Fails(_)) => return Ok(failure),
                // Cutting the box would only creep toward the n at which its worst corner fails.
                None if cell.run.as_single().is_none() && cell.patch.is_whole() => {
                    hints = end.hint(cell.run.clone())
                }
                Some(_) | None => {}
            }
        }
        // Only a box needs room to spare at its inner point.
        let is_enough = |bounds: &Bounds| {
            if cell.patch.is_point() { bounds.sign.is_some() } else { bounds.is_clear() }
        };
        match (encloser.refine(cell, own.value(), inner.value(), &is_enough)?, &cell.run.last) {
            (Some(parts), _) => Ok(Step::Parts([parts, hints].concat())),
            (None, Some(_)) => self.sampled(cell, "the two sides cannot be told apart there"),
            (None, None) => {
                let [early, rest] = cell.split_at(&LAST_RESORT.into());
                let reason = "the bounds found for large n do not tell the two sides apart".into();
                Ok(Step::Resists {
                    early: Vec::from_iter(early),
                    rest: rest.unwrap_or_else(|| cell.clone()),
                    reason,
                })
            }
        }
    }

    /// For a cell that cannot be enclosed as a whole.
    fn one_at_a_time(&self, cell: &Cell, refusal: Error) -> Result<Step> {
        let resists = |early, rest, error: Error| Step::Resists {
            early,
            rest,
            reason: error.message().into(),
        };
        if cell.run.as_single().is_some() {
            return self.sampled(cell, refusal.message());
        }
        if cell.run.count() <= limits::LIST_LENGTH as f64 {
            let singles = cell.singles();
            return Ok(match self.check_budget(&singles) {
                Err(error) if error.is_refusal() => resists(Vec::new(), cell.clone(), error),
                checked => checked.map(|()| Step::Parts(singles))?,
            });
        }
        let (count, seconds) = LAST_RESORT_OF_SUMS;
        let mut sizes = cell.run.values().enumerate();
        let stop = sizes.find(|(at, n)| *at == count || self.comparison.seconds(n) > seconds);
        let [early, rest] = cell.split_at(&stop.map_or_else(|| cell.run.first.clone(), |(_, n)| n));
        Ok(resists(
            early.iter().flat_map(Cell::singles).collect(),
            rest.unwrap_or_else(|| cell.clone()),
            refusal,
        ))
    }

    /// A box at one n resists, but one of its points may refute the claim.
    fn sampled(&self, cell: &Cell, reason: &str) -> Result<Step> {
        for point in cell.patch.samples() {
            let case = cell.at(point.into());
            let outcome = self.at_first_n(&case)?;
            if outcome.verdict() == Verdict::Refuted {
                return Ok(Step::Fails(Failure { cell: case, found: Ok(outcome) }));
            }
        }
        Ok(Step::Resists { early: Vec::new(), rest: cell.clone(), reason: reason.into() })
    }

    fn at_first_n(&self, case: &Cell) -> Result<Outcome> {
        let model = self.region.at(self.model, &case.patch)?;
        let comparison =
            Comparison::new(self.claim, &model, self.relation, self.assumptions, self.effort)?;
        comparison.without_ties().decide(&case.run.first).map_err(|error| {
            match self.region.intervals {
                [] => error,
                _ => error.undefined_at(format_args!("with {}", self.region.describe(&case.patch))),
            }
        })
    }

    /// The outcome with its witness. An enclosure's refutation is checked by a sum at its first n.
    pub fn refutation(&self, Failure { cell, found }: Failure) -> Result<Outcome> {
        let (model, n) = (self.region.at(self.model, &cell.patch)?, &cell.run.first);
        let mut outcome = match found {
            Ok(outcome) => outcome,
            Err(bounds) => match self.at_first_n(&cell) {
                Ok(check) if check.verdict() == Verdict::Refuted => check,
                Ok(check)
                    if check.verdict() == Verdict::Holds
                        && check.evidence() <= Some(Evidence::Certified) =>
                {
                    return Ok(Outcome::inconclusive(format!(
                        "at n = {n}, two ways to compute it disagree, which is a fault in gibbscheck"
                    )));
                }
                Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
                Ok(_) | Err(_) => {
                    let side = ["below", "equal to", "above"]
                        [(bounds.value().sign.map_or(0, |sign| sign as i8) + 1) as usize];
                    let in_words = || {
                        Witness::new(
                            N::of(n),
                            Vec::new(),
                            [format!("{side} the right side"), "as written".into()],
                        )
                    };
                    let witness = sides_at(self.claim, &model, n, [0; 3], self.effort)
                        .ok()
                        .filter(|x| x.index.is_none());
                    Outcome::of(
                        bounds.map(|_| (Ruling::Fails(witness.unwrap_or_else(in_words)), None)),
                    )
                }
            },
        };
        if let Some(witness) = &mut outcome.witness {
            witness.params = self.region.values(&cell.patch);
        }
        Ok(outcome)
    }
}
