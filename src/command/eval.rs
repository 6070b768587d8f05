//! `eval` and `table`: formulas over a list of n.

use rayon::prelude::*;
use rug::Integer;

use super::limit::limits;
use super::{Convergence, Entry, Evaluation, Limit, Request, Row, closed_form, parse_formula};
use crate::asymptotics::By;
use crate::engine::{Evidence, Goal, Query, Settings};
use crate::error::{Error, ErrorKind, Place, Remedy, Result};
use crate::formula::Expr;
use crate::input::read_sizes;
use crate::limits;
use crate::model::{Model, Quantity};
use crate::number::{Decimal, Scalar};

const DEFAULT_FORMULAS: [&str; 6] = ["gen", "mi", "lautum", "iskl", "iskl_i", "gap"];

/// The formulas `of` at each n of the list `n`, for each model of the sweep `set`.
///
/// With no formulas, it gives those of `gen`, `mi`, `lautum`, `iskl`, `iskl_i` and `gap` that have a value.
pub fn eval(
    model: &Model,
    n: &str,
    of: &[String],
    set: &[String],
    settings: &Settings,
) -> Result<Evaluation> {
    settings.run(|| evaluation(model, n, of, set, settings, false))
}

/// As [`eval`], with last rows for the limits as n grows.
pub fn table(
    model: &Model,
    n: &str,
    of: &[String],
    set: &[String],
    settings: &Settings,
) -> Result<Evaluation> {
    settings.run(|| evaluation(model, n, of, set, settings, true))
}

fn evaluation(
    model: &Model,
    n: &str,
    of: &[String],
    set: &[String],
    settings: &Settings,
    with_limits: bool,
) -> Result<Evaluation> {
    let sizes = read_sizes(&Place::new("--n", n))?;
    let texts: Vec<String> =
        if of.is_empty() { DEFAULT_FORMULAS.map(String::from).into() } else { of.into() };
    let formulas: Vec<Expr> =
        texts.iter().map(|text| parse_formula(text)).collect::<Result<_>>()?;
    let models = model.sweep(set)?;
    if models.len() * sizes.len() * formulas.len() > limits::ROWS {
        return Err(Error::limit(format!("a table may have at most {} values", limits::ROWS)));
    }
    let goal = Goal::digits(settings.digits());
    let query = |model| {
        let mut query = Query::new(model, &formulas, settings)?;
        query.lenient = of.is_empty();
        Ok(query)
    };
    let queries: Vec<Query> = models.iter().map(query).collect::<Result<_>>()?;
    queries[queries.len() - 1].check_budget(&sizes, goal.first(), models.len())?;

    let steps = || sizes.iter().map(Some).chain(with_limits.then_some(None));
    let jobs: Vec<(&Query, Option<&Integer>)> =
        queries.iter().flat_map(|query| steps().map(move |n| (query, n))).collect();
    let run = |&(query, n): &(&Query, Option<&Integer>)| match n {
        Some(n) => rows_at(query, &texts, n, goal),
        None => limit_rows(query, &texts),
    };
    // One row needs no threads, and starting them would take longer than it does.
    let rows: Vec<Result<Vec<Row>>> =
        if let [job] = &jobs[..] { vec![run(job)] } else { jobs.par_iter().map(run).collect() };

    // A model from a sweep carries values that its text lacks.
    let earlier = model
        .params()
        .iter()
        .filter(|(name, _)| !set.iter().any(|setting| setting.starts_with(&format!("{name}="))));
    let request = Request {
        name: model.name().into(),
        model: model.text().into(),
        n: n.into(),
        of: of.into(),
        set: earlier
            .map(|(name, value)| format!("{name}={value}"))
            .chain(set.iter().cloned())
            .collect(),
        digits: settings.digits(),
        method: settings.method,
        exact: settings.exact,
        limits: with_limits,
    };
    Ok(Evaluation { request, rows: rows.into_iter().collect::<Result<Vec<_>>>()?.concat() })
}

fn unit(text: &str) -> Option<String> {
    Quantity::named(text.trim()).is_some_and(Quantity::is_in_nats).then(|| "nats".into())
}

fn rows_at(query: &Query, texts: &[String], n: &Integer, goal: Goal) -> Result<Vec<Row>> {
    let settings = query.settings;
    let mut rows = Vec::new();
    for (text, enclosure) in texts.iter().zip(query.refine(n, goal)?) {
        for (index, value) in enclosure.array.entries().filter(|(_, value)| !value.is_undefined()) {
            let evidence = enclosure.evidence(value);
            if settings.exact && evidence != Evidence::Exact {
                return Err(Error::limit(format!(
                    "`{text}` cannot be done exactly at n = {n}: on this model it is not a fraction plus multiples of logarithms of fractions"
                )));
            }
            let Decimal { value: digits, radius } = Decimal::of(value, settings.digits());
            rows.push(Row {
                n: n.to_string(),
                quantity: text.clone(),
                value: Some(digits),
                radius: Some(radius),
                evidence,
                exact: closed_form(value, settings.exact).filter(|_| evidence == Evidence::Exact),
                method: enclosure.method.into(),
                params: query.model.params().clone(),
                entry: Entry::of(&enclosure, index),
                unit: unit(text),
                verdict: None,
            });
        }
    }
    Ok(rows)
}

fn limit_rows(query: &Query, texts: &[String]) -> Result<Vec<Row>> {
    let rows = |(at, text): (usize, &String)| {
        let mut single = query.only(&[at]);
        single.lenient = false;
        let found = match limits(&single, By::Auto) {
            Err(error) if error.remedy() == Remedy::Skip && query.lenient => Vec::new(),
            Err(error) if error.kind() == ErrorKind::Limit => {
                vec![Limit::undetermined(error.message())]
            }
            found => found?,
        };
        let row = |limit: Limit| {
            let growth = limit.growth.filter(|growth| {
                limit.verdict == Convergence::Diverges
                    && !growth.contains("(-1)")
                    && !growth.contains("cycle")
            });
            let infinite = growth
                .map(|growth| if growth.starts_with('-') { "-inf" } else { "inf" }.to_string());
            Row {
                n: "inf".into(),
                quantity: text.clone(),
                radius: limit.error.or_else(|| infinite.as_ref().map(|_| "0".into())),
                value: limit.value.or(infinite),
                evidence: limit.evidence,
                exact: limit.exact,
                method: limit.method,
                params: query.model.params().clone(),
                entry: limit.entry,
                unit: unit(text),
                verdict: Some(limit.verdict),
            }
        };
        Ok(found.into_iter().map(row).collect())
    };
    let found: Vec<Result<Vec<Row>>> = texts.par_iter().enumerate().map(rows).collect();
    Ok(found.into_iter().collect::<Result<Vec<_>>>()?.concat())
}
