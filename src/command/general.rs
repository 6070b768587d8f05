//! Series and limits whose coefficients are formulas.

use num_traits::Zero;

use super::result::{Context, Convergence, Entry, Exponent, Limit, Part, Printed, SeriesTerm};
use crate::algebra::Symbolic;
use crate::asymptotics::general::{
    self, Conditions, Derivation, Missing, missing, term_text, terms, text,
};
use crate::error::{Error, Place, Result};
use crate::evidence::{Evidence, Known, Stated};
use crate::extrapolate::Infinity;
use crate::family::{General, Params};
use crate::formula::Expr;
use crate::number::Decimal;
use crate::query::{Effort, Query};

fn parse_formula(text: &str) -> Result<Expr> {
    Expr::parse(&Place::new("formula", text))
}

/// One entry of the formula along each residue, or just once if they all agree up to `power`.
fn entries(all: &[Derivation], power: i64) -> Vec<(Entry, Vec<(&Derivation, &General)>)> {
    let first = &all[0].answers[0];
    let entry = |(index, _)| {
        let mut each: Vec<_> =
            all.iter().map(|along| (along, along.answers[0].array.at(index))).collect();
        let differs = |x: &General| {
            (x.clone() - each[0].1).terms().any(|(own, c)| own <= power && !c.is_zero())
        };
        if !each.iter().any(|(_, x)| differs(x)) {
            each.truncate(1);
        }
        (Entry::of(first, index), each)
    };
    first.array.entries().map(entry).collect()
}

fn most_missing(all: &[Derivation], power: i64) -> Missing {
    let series = all.iter().flat_map(|along| along.answers[0].array.values());
    series.map(|x| missing(x, power)).max().unwrap_or(Missing::Nothing)
}

/// What prints the coefficients of one query.
struct Printer<'a> {
    query: &'a Query<'a>,
    effort: &'a Effort,
}

impl Printer<'_> {
    /// The formula of a coefficient, with its value at the model's own numbers if it has one.
    fn coefficient(&self, x: &Symbolic, definitions: &Params) -> Result<(String, Decimal)> {
        let (formula, Self { query, effort }) = (text(x)?, self);
        let value = || -> Result<Decimal> {
            let definition =
                |name: &str, _: &_| definitions.get(name).map(|own| parse_formula(own)).transpose();
            let own = Query::new(
                query.model,
                &[parse_formula(&formula)?.substitute(&definition)?],
                effort,
            )?;
            let found = own.values(&1.into(), own.goal(effort.digits), &effort.budget)?;
            Ok(found[0].read(|answer| Decimal::of(&answer.array.values()[0], effort.digits)))
        };
        let has_value = !query.model.is_any() || x.as_rational().is_some();
        let none = Decimal { value: String::new(), radius: String::new() };
        Ok((formula.clone(), has_value.then(|| value().ok()).flatten().unwrap_or(none)))
    }

    fn series(&self, all: &[Derivation], order: i64) -> Result<Vec<Printed>> {
        let mut found = Vec::new();
        for (entry, each) in entries(all, 2 * order) {
            for &(along, x) in &each {
                let residue =
                    (each.len() > 1).then_some([along.residue.remainder, along.residue.modulus]);
                let part = Part {
                    entry: entry.clone(),
                    residue,
                    params: self.query.model.params().clone(),
                };
                let first =
                    terms(x)?.first().map_or(2 * order, |(power, _)| *power.min(&(2 * order)));
                let mut listed = Vec::new();
                // Each whole power is listed from the first term on, as in a series of numbers.
                for (power, own) in (first..=2 * order).map(|power| (power, x.coefficient(power))) {
                    if power % 2 == 0 || !own.is_zero() {
                        let (formula, Decimal { value, radius }) =
                            self.coefficient(&own, &along.definitions)?;
                        let (power, exact) =
                            (Exponent((power, 2).into()), own.as_rational().map(|x| x.to_string()));
                        let (logs, formula) = (Exponent::default(), Some(formula));
                        listed.push(SeriesTerm {
                            power,
                            logs,
                            factor: None,
                            formula,
                            value,
                            radius,
                            exact,
                            part: part.clone(),
                        });
                    }
                }
                let context = context(along, &along.conditions);
                found.push(Printed { terms: listed, rest: None, remainder: None, order, context });
            }
        }
        Ok(found)
    }

    fn limit(&self, along: &Derivation, x: &General) -> Result<Limit> {
        let (terms, mut conditions) = (terms(x)?, along.conditions.clone());
        let limit = match terms.first() {
            Some(&(power, first)) if power < 0 => {
                conditions.require_nonzero(first)?;
                let tends_to = first.weak_sign().map(|sign| Infinity::of_sign(sign.is_lt()));
                Limit {
                    growth: Some(term_text(power, first)?),
                    tends_to,
                    ..Limit::bare(Convergence::Diverges)
                }
            }
            Some(_) | None => {
                let (formula, Decimal { value, radius }) =
                    self.coefficient(&x.coefficient(0), &along.definitions)?;
                let known = |digits: String| Some(digits).filter(|digits| !digits.is_empty());
                let exact = x.coefficient(0).as_rational().map(|x| x.to_string());
                Limit {
                    formula: Some(formula),
                    value: known(value),
                    error: known(radius),
                    exact,
                    ..Limit::bare(Convergence::Converges)
                }
            }
        };
        Ok(Limit {
            context: context(along, &conditions),
            params: self.query.model.params().clone(),
            ..limit
        })
    }
}

fn context(along: &Derivation, conditions: &Conditions) -> Context {
    Context { definitions: Some(along.definitions.clone()), conditions: conditions.texts() }
}

/// What `print` makes of the query's series, once that is known up to this power of 1/sqrt(n).
fn derived<T>(
    query: &Query,
    names: &[String],
    power: i64,
    effort: &Effort,
    print: impl Fn(&Printer, &[Derivation]) -> Result<Vec<T>>,
) -> Result<Known<Vec<T>>> {
    let found = general::derive(query, names, &effort.budget, |all| {
        let missing = most_missing(all, power);
        Ok((
            if matches!(missing, Missing::Powers(_)) {
                Ok(Vec::new())
            } else {
                print(&Printer { query, effort }, all)
            },
            missing,
        ))
    })?;
    found.try_map(|printed| printed)
}

pub fn series(
    query: &Query,
    names: &[String],
    order: i64,
    effort: &Effort,
) -> Result<Vec<Stated<Printed>>> {
    let found =
        derived(query, names, 2 * order, effort, |printer, all| printer.series(all, order))?;
    Ok(found
        .each()
        .map(|found| found.state(|printed| (printed.clone(), Evidence::Exact)))
        .collect())
}

pub fn limits(query: &Query, names: &[String], effort: &Effort) -> Result<Vec<Limit>> {
    let found = derived(query, names, 0, effort, |printer, all| {
        let of_entry = |(entry, each): (Entry, Vec<(&Derivation, &General)>)| match each[..] {
            [(along, x)] => Ok(Limit { entry, ..printer.limit(along, x)? }),
            _ => Err(Error::limit(
                "its first terms differ from one residue of n to another; `series` lists them",
            )),
        };
        entries(all, 0).into_iter().map(of_entry).collect()
    })?;
    let stated = found.each().map(|found| found.state(|limit| (limit.clone(), Evidence::Exact)));
    Ok(stated
        .map(|found| Limit {
            evidence: found.evidence(),
            method: found.method().into(),
            ..found.into_value()
        })
        .collect())
}
