//! `eval` and `table`: formulas over a list of n.

use rug::Integer;

use super::limit::limits_of;
use super::request::{By, Eval};
use super::result::{Convergence, Entry, Evaluation, Leeway, Limit, Row, StoredRequest, Tallies};
use super::{Settings, check_size, closed_form, in_parallel, parse_formula};
use crate::error::{Cause, Error, Result};
use crate::evidence::{Evidence, Known};
use crate::family::Model;
use crate::formula::Expr;
use crate::input::N;
use crate::measure::{Answer, Quantity};
use crate::method::Method;
use crate::number::{Decimal, Order, Real};
use crate::query::{Cell, Effort, Query, Reached};

/// With fewer seconds for each of its n, a list that is over the budget is refused and not thinned.
const LEAST_SECONDS: f64 = 0.05;
/// With more n and models than this, a refusal does not say what would fit.
const MOST_ADVISED: usize = 16;
const DEFAULT_FORMULAS: [&str; 6] = ["gen", "mi", "lautum", "iskl", "iskl_i", "gap"];

/// The formulas at each n, for each model of the sweep.
pub fn eval(model: &Model, request: &Eval, settings: &Settings) -> Result<Evaluation> {
    settings.run(|effort| evaluation(model, request, effort, false))
}

/// As [`eval`], with last rows for the limits as n grows.
pub fn table(model: &Model, request: &Eval, settings: &Settings) -> Result<Evaluation> {
    let mut found = settings.run(|effort| evaluation(model, request, effort, !request.no_limit))?;
    found.request.no_limit = request.no_limit;
    Ok(found)
}

/// The formulas of a request, on each model of its sweep.
pub(super) struct Sheet {
    pub texts: Vec<String>,
    formulas: Vec<Expr>,
    pub models: Vec<Model>,
    is_lenient: bool,
}

impl Sheet {
    pub fn new(model: &Model, request: &Eval, effort: &Effort) -> Result<Self> {
        let is_lenient = request.of.is_empty();
        let texts: Vec<String> =
            if is_lenient { DEFAULT_FORMULAS.map(String::from).into() } else { request.of.clone() };
        if let Some(stray) = request.labels.keys().find(|formula| !texts.contains(formula)) {
            return Err(Error::input(format!(
                "`{stray}` has a label, but is not one of the formulas"
            )));
        }
        let formulas: Vec<Expr> =
            texts.iter().map(|text| parse_formula(text, effort)).collect::<Result<_>>()?;
        let models = model.sweep_for(&request.set, &Vec::from_iter(&formulas))?;
        Ok(Self { texts, formulas, models, is_lenient })
    }

    pub fn query<'a>(&self, model: &'a Model, effort: &Effort) -> Result<Query<'a>> {
        let mut query = Query::new(model, &self.formulas, effort)?;
        query.question.is_lenient = self.is_lenient;
        Ok(query)
    }
}

/// What one n, or the limit, gives on one model.
#[derive(Default)]
struct Part {
    rows: Vec<Row>,
    tallies: Vec<Tallies>,
    refusal: Option<Error>,
    has_fewer_digits: bool,
}

pub(super) fn evaluation(
    model: &Model,
    request: &Eval,
    effort: &Effort,
    with_limits: bool,
) -> Result<Evaluation> {
    let (sizes, sheet) = (&request.n.values()?, Sheet::new(model, request, effort)?);
    let (models, cases) = (&sheet.models, sheet.models.len() * sizes.len());
    let last = sheet.query(&models[models.len() - 1], effort)?;
    check_size(
        models.len() as f64 * sizes.iter().map(|n| last.entries(n)).sum::<f64>(),
        effort.digits,
    )?;
    let (goal, seconds) = (last.goal(effort.digits), effort.few_seconds(cases));
    let in_all = || {
        last.check_budget(sizes, models.len(), &last.first_pass(goal, &effort.budget), goal, false)
    };
    let each = match (effort.method != Method::Sample).then(in_all) {
        Some(Err(error))
            if error.is_refusal()
                && effort.is_flexible
                && !effort.exact
                && seconds >= LEAST_SECONDS =>
        {
            &Effort { budget: effort.budget.at_most(seconds), ..effort.clone() }
        }
        Some(Err(error)) => return Err(error),
        Some(Ok(())) | None => effort,
    };

    let query = |model| {
        sheet.query(model, effort).map(|query| Query { advises: cases <= MOST_ADVISED, ..query })
    };
    let queries: Vec<Query> = models.iter().map(query).collect::<Result<_>>()?;
    let steps = || sizes.iter().map(Some).chain(with_limits.then_some(None));
    let jobs: Vec<(&Query, Option<&Integer>)> =
        queries.iter().flat_map(|query| steps().map(move |n| (query, n))).collect();
    let parts = in_parallel(&jobs, |&(query, n)| {
        Ok(vec![match n {
            Some(n) => part_at(query, &sheet.texts, n, query.reach(n, seconds, each)?, effort)?,
            None => Part { rows: limit_rows(query, &sheet.texts, effort)?, ..Part::default() },
        }])
    })?;
    let mut all = Part::default();
    for part in parts {
        all.rows.extend(part.rows);
        all.tallies.extend(part.tallies);
        all.refusal = all.refusal.or(part.refusal);
        all.has_fewer_digits |= part.has_fewer_digits;
    }
    let Part { rows, tallies, refusal, has_fewer_digits } = all;
    let leeway = (has_fewer_digits || refusal.is_some() || !tallies.is_empty()).then(|| Leeway {
        flexible: effort.is_flexible,
        budget: effort.budget.allowance().min(f64::MAX),
        samples: tallies.iter().map(Tallies::draws).max().unwrap_or(0),
        seed: effort.seed,
        merged: Vec::new(),
    });
    let request = StoredRequest { leeway, ..stored(model, request, effort, with_limits) };
    match refusal.filter(|_| rows.iter().all(|row| row.refusal.is_some() || row.verdict.is_some()))
    {
        Some(refusal) => Err(refusal),
        None => Ok(Evaluation { request, rows, note: last.caveat(), tallies }),
    }
}

fn stored(model: &Model, request: &Eval, effort: &Effort, limits: bool) -> StoredRequest {
    // A model from a sweep carries values that its text lacks.
    let earlier = model
        .params()
        .iter()
        .filter(|(name, _)| request.set.iter().all(|sweep| sweep.name() != *name));
    let earlier = earlier.map(|(name, value)| format!("{name}={value}"));
    StoredRequest {
        name: model.name().into(),
        model: model.text().into(),
        n: request.n.to_string(),
        of: request.of.clone(),
        set: earlier.chain(request.set.iter().map(ToString::to_string)).collect(),
        definitions: effort
            .definitions
            .iter()
            .map(|own| format!("{} = {}", own.head, own.formula.place().text()))
            .collect(),
        digits: effort.digits,
        method: effort.method,
        exact: effort.exact,
        limits,
        no_limit: false,
        labels: request.labels.clone(),
        leeway: None,
    }
}

fn unit(text: &str) -> Option<String> {
    Quantity::named(text.trim())
        .is_some_and(|quantity| quantity.about().is_in_nats)
        .then(|| "nats".into())
}

/// Each entry that has a value.
fn defined(answer: Answer) -> Vec<(Entry, Real)> {
    let entries: Vec<Entry> =
        answer.array.entries().map(|(index, _)| Entry::of(&answer, index)).collect();
    entries
        .into_iter()
        .zip(answer.array.into_values())
        .filter(|(_, value)| !value.is_undefined())
        .collect()
}

fn part_at(
    query: &Query,
    texts: &[String],
    n: &Integer,
    found: Reached,
    effort: &Effort,
) -> Result<Part> {
    let mut part = Part::default();
    for (text, cell) in texts.iter().zip(found.cells) {
        part.has_fewer_digits |= cell.as_ref().is_ok_and(|(_, digits)| *digits < effort.digits);
        part.refusal = part.refusal.or_else(|| cell.as_ref().err().cloned());
        part.rows.extend(rows_of(query, text, n, cell)?);
    }
    let tallies =
        |(of, stages)| Tallies { n: N::of(n), params: query.model.params().clone(), of, stages };
    Ok(Part { tallies: found.runs.into_iter().map(tallies).collect(), ..part })
}

fn blank(query: &Query, text: &str, n: N) -> Row {
    Row {
        n,
        quantity: text.into(),
        value: None,
        radius: None,
        evidence: Evidence::Estimated,
        exact: None,
        method: "none".into(),
        params: query.model.params().clone(),
        entry: Entry::default(),
        unit: unit(text),
        verdict: None,
        refusal: None,
    }
}

/// One for each entry of a formula, or one that says why there are none.
pub(super) fn rows_of(query: &Query, text: &str, n: &Integer, cell: Cell) -> Result<Vec<Row>> {
    let blank = || blank(query, text, N::of(n));
    let (answer, digits) = match cell {
        Ok(found) => found,
        Err(error) => return Ok(vec![Row { refusal: Some(error.message().into()), ..blank() }]),
    };
    let row = |found: Known<(Entry, Real)>| {
        let is_sampled = found.is_sampled();
        let stated = found.state(|(entry, value)| {
            let decimal = if is_sampled && value.is_bounded() {
                Decimal::sampled(&value.ball(64), digits)
            } else {
                Decimal::of(value, digits)
            };
            (
                (entry.clone(), (decimal, closed_form(value, query.exact))),
                Evidence::of_number(value.is_exact()),
            )
        });
        let (evidence, method) = (stated.evidence(), stated.method().into());
        if query.exact && evidence != Evidence::Exact {
            return Err(Error::limit(format!(
                "`{text}` cannot be done exactly at n = {n}: on this model it is not a fraction plus multiples of logarithms of fractions"
            )));
        }
        let (entry, (Decimal { value, radius }, exact)) = stated.into_value();
        let exact = exact.filter(|_| evidence == Evidence::Exact);
        Ok(Row {
            value: Some(value),
            radius: Some(radius),
            evidence,
            exact,
            method,
            entry,
            ..blank()
        })
    };
    answer.map(defined).each().map(row).collect()
}

fn limit_rows(query: &Query, texts: &[String], effort: &Effort) -> Result<Vec<Row>> {
    let row = |text: &String, limit: Limit| Row {
        radius: limit.error.or(limit.tends_to.map(|_| "0".into())),
        value: limit.value.or(limit.tends_to.map(|infinity| infinity.to_string())),
        evidence: limit.evidence,
        exact: limit.exact,
        method: limit.method,
        params: limit.params,
        entry: limit.entry,
        verdict: Some(limit.verdict),
        ..blank(query, text, N::INFINITE)
    };
    in_parallel(&Vec::from_iter(texts.iter().enumerate()), |&(at, text)| {
        let mut single = query.only(&[at]);
        single.question.is_lenient = false;
        match limits_of(&single, By::Auto, effort) {
            Err(error) if error.cause() == Cause::Undefined && query.question.is_lenient => {
                Ok(Vec::new())
            }
            Err(error) if error.cause() == Cause::OutOfTime => {
                let refusal = Some(error.message().into());
                Ok(vec![Row {
                    verdict: Some(Convergence::Undetermined),
                    refusal,
                    ..blank(query, text, N::INFINITE)
                }])
            }
            found => Ok(found?.into_iter().map(|limit| row(text, limit)).collect()),
        }
    })
}
