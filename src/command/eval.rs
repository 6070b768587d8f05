//! `eval` and `table`: formulas over a list of n.

use rug::Integer;

use super::limit::limits_of;
use super::request::{By, Eval};
use super::result::{Entry, Evaluation, Limit, Row, StoredRequest};
use super::{Settings, check_size, closed_form, in_parallel, parse_formula};
use crate::error::{Cause, Error, Result};
use crate::evidence::{Evidence, Known};
use crate::family::Model;
use crate::formula::Expr;
use crate::input::N;
use crate::measure::{Answer, Quantity};
use crate::number::{Decimal, Order, Real};

use crate::query::{Effort, Query};

const DEFAULT_FORMULAS: [&str; 6] = ["gen", "mi", "lautum", "iskl", "iskl_i", "gap"];

/// The formulas at each n, for each model of the sweep.
pub fn eval(model: &Model, request: &Eval, settings: &Settings) -> Result<Evaluation> {
    settings.run(|effort| evaluation(model, request, effort, false))
}

/// As [`eval`], with last rows for the limits as n grows.
pub fn table(model: &Model, request: &Eval, settings: &Settings) -> Result<Evaluation> {
    settings.run(|effort| evaluation(model, request, effort, true))
}

pub(super) fn evaluation(
    model: &Model,
    request: &Eval,
    effort: &Effort,
    with_limits: bool,
) -> Result<Evaluation> {
    let (sizes, is_lenient) = (&request.n.values()?, request.of.is_empty());
    let texts: Vec<String> =
        if is_lenient { DEFAULT_FORMULAS.map(String::from).into() } else { request.of.clone() };
    let formulas: Vec<Expr> =
        texts.iter().map(|text| parse_formula(text, effort)).collect::<Result<_>>()?;
    let models = model.sweep_for(&request.set, &Vec::from_iter(&formulas))?;
    let query = |model| {
        let mut query = Query::new(model, &formulas, effort)?;
        query.question.is_lenient = is_lenient;
        Ok(query)
    };
    let last = query(&models[models.len() - 1])?;
    check_size(
        models.len() as f64 * sizes.iter().map(|n| last.entries(n)).sum::<f64>(),
        effort.digits,
    )?;
    let goal = last.goal(effort.digits);
    last.check_budget(sizes, models.len(), &last.first_pass(goal, &effort.budget), goal)?;

    let queries: Vec<Query> = models.iter().map(query).collect::<Result<_>>()?;
    let steps = || sizes.iter().map(Some).chain(with_limits.then_some(None));
    let jobs: Vec<(&Query, Option<&Integer>)> =
        queries.iter().flat_map(|query| steps().map(move |n| (query, n))).collect();
    let rows = in_parallel(&jobs, |&(query, n)| match n {
        Some(n) => rows_at(query, &texts, n, effort),
        None => limit_rows(query, &texts, effort),
    })?;
    Ok(Evaluation {
        request: stored(model, request, effort, with_limits),
        rows,
        note: last.caveat(),
    })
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

fn rows_at(query: &Query, texts: &[String], n: &Integer, effort: &Effort) -> Result<Vec<Row>> {
    let row = |text: &String, found: Known<(Entry, Real)>| {
        let stated = found.state(|(entry, value)| {
            let printed = (Decimal::of(value, effort.digits), closed_form(value, effort.exact));
            ((entry.clone(), printed), Evidence::of_number(value.is_exact()))
        });
        let (evidence, method) = (stated.evidence(), stated.method().into());
        if effort.exact && evidence != Evidence::Exact {
            return Err(Error::limit(format!(
                "`{text}` cannot be done exactly at n = {n}: on this model it is not a fraction plus multiples of logarithms of fractions"
            )));
        }
        let (entry, (Decimal { value, radius }, exact)) = stated.into_value();
        Ok(Row {
            n: N::of(n),
            quantity: text.clone(),
            value: Some(value),
            radius: Some(radius),
            evidence,
            exact: exact.filter(|_| evidence == Evidence::Exact),
            method,
            params: query.model.params().clone(),
            entry,
            unit: unit(text),
            verdict: None,
        })
    };
    let answers = texts.iter().zip(query.values(n, query.goal(effort.digits), &effort.budget)?);
    answers
        .flat_map(|(text, answer)| answer.map(defined).each().map(|found| row(text, found)))
        .collect()
}

fn limit_rows(query: &Query, texts: &[String], effort: &Effort) -> Result<Vec<Row>> {
    let row = |text: &String, limit: Limit| Row {
        n: N::INFINITE,
        quantity: text.clone(),
        radius: limit.error.or(limit.tends_to.map(|_| "0".into())),
        value: limit.value.or(limit.tends_to.map(|infinity| infinity.to_string())),
        evidence: limit.evidence,
        exact: limit.exact,
        method: limit.method,
        params: limit.params,
        entry: limit.entry,
        unit: unit(text),
        verdict: Some(limit.verdict),
    };
    in_parallel(&Vec::from_iter(texts.iter().enumerate()), |&(at, text)| {
        let mut single = query.only(&[at]);
        single.question.is_lenient = false;
        match limits_of(&single, By::Auto, effort) {
            Err(error) if error.cause() == Cause::Undefined && query.question.is_lenient => {
                Ok(Vec::new())
            }
            found => Ok(found?.into_iter().map(|limit| row(text, limit)).collect()),
        }
    })
}
