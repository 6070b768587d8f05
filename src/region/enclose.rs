//! The formulas of a query, enclosed on one cell.

use std::sync::Arc;

use num_traits::Zero;

use super::{Bounds, Cell, Region};
use crate::budget::Budget;
use crate::error::{Cause, ErrorKind, Result};
use crate::evidence::{Evidence, Known, Provenance, Stated};
use crate::family::Spanning;
use crate::measure::{Answer, Answers, Instance, Values};
use crate::model::{Constants, Extent, Large, SampleSize};
use crate::number::{
    Arithmetic, DOUBLE_BITS, Domain, Enclosure, Envelope, Formal, Real, SmallestScale, Span,
    TaylorModel,
};
use crate::precision::Goal;
use crate::query::Query;

/// What is wanted of the formulas' values, given those and n.
pub type Subject<'a> = dyn Fn(&[Answer<Envelope>], &Envelope) -> Result<Bounds> + Sync + 'a;

/// The degree of the Taylor models, by the number of parameters that vary.
const DEGREES: [usize; 4] = [8, 6, 5, 4];
/// Once every side has been cut this often, a quadratic does as well, and in several variables is far cheaper.
const CUTS_OF_A_SMALL_PATCH: u32 = 10;

/// An envelope keeps this many terms more than the depth, since several may cancel.
const SPARE_TERMS: usize = 5;

pub struct Encloser<'a> {
    pub query: Query<'a>,
    pub region: Region<'a>,
    pub subject: &'a Subject<'a>,
    /// The relative accuracy that the answer is wanted to.
    pub bits: u32,
    pub budget: &'a Budget,
}

/// How to enclose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// By a series in 1/n. Functions of n are expanded, or else taken as Taylor models in n.
    Series { expands: bool },
    /// By a sum at one n, over Taylor models in the parameters.
    Sum,
}

impl Encloser<'_> {
    /// The narrower of the enclosures that there are, or the first that `is_enough`.
    pub fn enclose(
        &self,
        cell: &Cell,
        is_enough: impl Fn(&Bounds) -> bool,
    ) -> Result<Stated<Bounds>> {
        self.enclose_within(cell, f64::INFINITY, is_enough)
    }

    /// The same, unless that takes more than `worth` seconds.
    pub(super) fn enclose_within(
        &self,
        cell: &Cell,
        worth: f64,
        is_enough: impl Fn(&Bounds) -> bool,
    ) -> Result<Stated<Bounds>> {
        match cell.run.as_single() {
            Some(_) if self.region.intervals.is_empty() => self.by_any_method(cell),
            // At one n formulas cost little, so they come with the first sharpening.
            Some(_) => self.by(Way::Sum, &cell.with_formulas(cell.level), worth),
            None => self.by_series(cell, worth, is_enough),
        }
    }

    /// At one n, with the formulas that can show a tie to be exact.
    pub fn formally(&self, cell: &Cell) -> Result<Stated<Bounds>> {
        self.by(Way::Sum, &cell.with_formulas(1), f64::INFINITY)
    }

    pub(super) fn by_series(
        &self,
        cell: &Cell,
        worth: f64,
        is_enough: impl Fn(&Bounds) -> bool,
    ) -> Result<Stated<Bounds>> {
        let expanded = self.by(Way::Series { expands: true }, cell, worth)?;
        if is_enough(expanded.value()) || cell.run.last.is_none() {
            return Ok(expanded);
        }
        let direct = self.by(Way::Series { expands: false }, cell, worth)?;
        let is_better =
            is_enough(direct.value()) || direct.value().width() < expanded.value().width();
        Ok(if is_better { direct } else { expanded })
    }

    /// For one n and no interval.
    fn by_any_method(&self, cell: &Cell) -> Result<Stated<Bounds>> {
        let (n, prec) = (&cell.run.first, cell.detail().prec);
        let pass =
            self.query.first_pass(Goal { bits: self.bits, spare_bits: 0 }, self.budget).at(prec);
        let found = self.query.enclose(n, &pass).map(|answers| {
            let convert = |x: &Answer| x.with(x.array.map(|x| Envelope::from_real(x.clone())));
            answers.map(|answers| answers.iter().map(convert).collect())
        });
        self.read(found, &Envelope::from_real(Real::exact(n, prec)), None)
    }

    fn by(&self, way: Way, cell: &Cell, worth: f64) -> Result<Stated<Bounds>> {
        let (detail, run) = (cell.detail(), &cell.run);
        let mut open: Vec<[bool; 2]> =
            cell.patch.variables().map(|(_, side)| side.open_ends()).collect();
        let is_small = open.len() > 1
            && cell.patch.variables().all(|(_, side)| side.cuts >= CUTS_OF_A_SMALL_PATCH);
        let degree = if is_small { 2 } else { DEGREES[open.len()] };
        let domain = Domain::new(&open, degree, detail.prec);
        let exact = SampleSize::<Envelope>::new(&run.first, detail.prec);
        let span = if let Way::Series { expands } = way {
            open.push([false; 2]);
            let with_n = Domain::new(&open, degree, detail.prec);
            let n = run.last.as_ref().map(|last| match run.as_single() {
                Some(n) => TaylorModel::from_real(Real::exact(n, detail.prec)),
                None => with_n.variable(open.len() - 1, &(&run.first).into(), &last.into()),
            });
            let step = if run.as_single().is_some() { 0.into() } else { run.step.clone() };
            Some(Arc::new(Span::new(
                (run.first.clone(), step),
                n,
                detail.depth + SPARE_TERMS,
                detail.prec,
                expands,
            )))
        } else {
            None
        };
        let n = span.as_ref().map_or(exact, |span| {
            let large = Large {
                remainder: 0,
                negligible: Envelope::zero(),
                length: 0,
                vanishing: |x, _| x,
                onward: None,
            };
            SampleSize {
                value: Envelope::n(span.clone()),
                extent: Extent::Large(large),
                prec: detail.prec,
            }
        });
        let value = n.value.clone();
        let found = self.constants(cell, n, domain).and_then(|constants| {
            let overhead = match detail.prec {
                DOUBLE_BITS => 0.2 + 0.2 * domain.products() as f64,
                _ => 2.0 * domain.products() as f64,
            };
            self.answers(&Spanning {
                question: &self.query.question,
                constants: &constants,
                first: &run.first,
                span: span.as_deref(),
                detail,
                overhead,
                worth,
                memo: &cell.patch.memo,
                budget: self.budget,
            })
        });
        // Only at one point is a value certainly undefined, or the model certainly wrong.
        let is_one_case = way == Way::Sum && cell.patch.is_point();
        let found = found.map_err(|error| match error.kind() {
            ErrorKind::Input if is_one_case => error.undefined_at(format_args!(
                "at n = {}, with {}",
                run.first,
                self.region.describe(&cell.patch)
            )),
            ErrorKind::Input => error.caused_by(Cause::Unresolved),
            ErrorKind::Limit | ErrorKind::Interrupted => error,
        });
        self.read(found, &value, span.as_deref())
    }

    fn constants(
        &self,
        cell: &Cell,
        n: SampleSize<Envelope>,
        domain: Domain,
    ) -> Result<Constants<Envelope>> {
        let (parameters, detail) = (self.query.parameters(), cell.detail());
        let (mut given, mut variables) = (Vec::new(), 0..);
        for (interval, side) in self.region.intervals.iter().zip(&cell.patch.sides) {
            let [lower, upper] = &side.ends;
            let value = match (!side.is_point()).then(|| variables.next()).flatten() {
                Some(number) => {
                    Formal::from(domain.variable(number, lower, upper)).named(interval.name())
                }
                // Fractions would cancel where a box around them does not, and so mislead.
                None if detail.formal_terms == 0 && !interval.ends.contains(lower) => {
                    Formal::from_real(Real::exact(lower, detail.prec)).rounded()
                }
                None => Formal::from_real(Real::exact(lower, detail.prec)),
            };
            given.push((parameters.slot(interval.name())?, Envelope::from(value)));
        }
        let constants = Constants::given(parameters, n.clone(), &SmallestScale::default(), &given)?;
        Ok(match detail.formal_terms {
            0 => constants.map(n, |x| x.map(|x| x.informal())),
            _ => constants,
        })
    }

    fn answers(&self, request: &Spanning) -> Result<Answers<Envelope>> {
        let found = match request.question.needs.is_empty() {
            true => Known::new(Default::default(), Provenance::FORMULA),
            false => self.query.family.envelop(request)?,
        };
        found.try_map(|(mut values, labels)| {
            if request.span.is_none() && request.detail.formal_terms > 0 {
                values = named(&values, *request.first == 1);
            }
            Instance::new(request.question, request.constants, values, self.budget)
                .labelled(&labels)
                .answers()
        })
    }

    fn read(
        &self,
        found: Result<Answers<Envelope>>,
        n: &Envelope,
        span: Option<&Span>,
    ) -> Result<Stated<Bounds>> {
        let bounds = match found {
            Ok(answers) => answers.try_map(|answers| (self.subject)(&answers, n))?,
            Err(error) if matches!(error.cause(), Cause::Imprecise | Cause::Unresolved) => {
                let is_degenerate = error.cause() == Cause::Imprecise;
                Known::new(Bounds { is_degenerate, ..Bounds::unknown() }, Provenance::FORMULA)
            }
            Err(error) => return Err(error),
        };
        let parts = span.map_or(1, Span::parts);
        Ok(bounds.state(|bounds| (Bounds { parts, ..bounds.clone() }, Evidence::Certified)))
    }
}

/// Each number under its own name, so that it cancels itself. One sample is the whole sample at n = 1.
fn named(values: &Values<Envelope>, is_one_sample: bool) -> Values<Envelope> {
    let mut named = values.clone();
    for (quantity, value) in values.iter().filter(|(_, value)| value.values().len() == 1) {
        let name = quantity.about().name;
        let name = name.strip_suffix("_i").filter(|_| is_one_sample).unwrap_or(name);
        named.set(quantity, value.map(|x| x.map(|x| x.named(&format!("[{name}]")))));
    }
    named
}
