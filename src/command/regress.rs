//! Computes snapshots again, and compares.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rug::Float;
use serde::Deserialize;

use super::eval::evaluation;
use super::result::{Convergence, Difference, Evaluation, Regression, Row, StoredRequest};
use super::{Settings, request};
use crate::error::{Error, Place, Result};
use crate::evidence::Evidence;
use crate::family::{Model, Params};
use crate::input::{N, read_file};
use crate::limits::{self, check_digits};
use crate::method::Method;
use crate::precision::{CERTIFIED_SPARE_DIGITS, QUADRATURE_SPARE_DIGITS};
use crate::query::Effort;

/// Digits beyond the stored ones, so that the new ball is small beside a unit in their last place.
const GUARD_DIGITS: u32 = 10;
/// A stored `0 ± r` must have r below this power of ten, if it is an estimated limit.
const ESTIMATED_ZERO_DIGITS: u32 = 3;

/// Computes again, with guard digits, the JSON that [`eval`](crate::eval) or [`table`](crate::table)
/// gave. The digits and the method are the snapshot's, whatever the settings say.
pub fn regress(request: &request::Regress, settings: &Settings) -> Result<Regression> {
    let files = request.snapshots.iter().map(|path| read_file(path)).collect::<Result<Vec<_>>>()?;
    let stored = files.iter().map(read_snapshot).collect::<Result<Vec<_>>>()?;
    let differences = settings.run(|effort| {
        let each =
            files.iter().zip(&stored).map(|(file, stored)| compare(file.name(), stored, effort));
        each.collect::<Result<Vec<_>>>()
    })?;
    Ok(Regression {
        snapshots: files.iter().map(|file| file.name().into()).collect(),
        rows_checked: stored.iter().map(|stored| stored.rows.len()).sum(),
        differences: differences.concat(),
    })
}

impl Evaluation {
    /// Reads the JSON that [`eval`](crate::eval) or [`table`](crate::table) gave.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
        read_snapshot(&read_file(path.as_ref())?)
    }
}

fn read_snapshot(file: &Place) -> Result<Evaluation> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let refuse = |cause: String| {
        Error::input(format!(
            "{} is not the JSON that `eval` or `table` writes: {cause}",
            file.name()
        ))
    };
    let Version { format } =
        serde_json::from_str(file.text()).map_err(|cause| refuse(cause.to_string()))?;
    if format != limits::JSON_FORMAT {
        return Err(refuse(format!("its format is {format}, not {}", limits::JSON_FORMAT)));
    }
    let snapshot: Evaluation =
        serde_json::from_str(file.text()).map_err(|cause| refuse(cause.to_string()))?;
    for (position, row) in snapshot.rows.iter().enumerate() {
        if let Some(text) = row.value.iter().chain(&row.radius).find(|text| !is_number(text)) {
            return Err(refuse(format!(
                "`{}` in row {} is not a number",
                text.escape_debug(),
                position + 1
            )));
        }
    }
    Ok(snapshot)
}

fn is_number(text: &str) -> bool {
    text.len() <= limits::NUMBER_LENGTH
        && Float::parse(text).is_ok_and(|number| !Float::with_val(2, number).is_nan())
}

/// What was asked, on the clock of `effort`.
pub(super) fn restored(
    stored: &StoredRequest,
    effort: &Effort,
) -> Result<(Model, request::Eval, Effort)> {
    check_digits(stored.digits)?;
    let leeway = stored.leeway.as_ref();
    let effort = Effort {
        digits: stored.digits,
        is_flexible: leeway.is_some_and(|own| own.flexible),
        method: stored.method,
        samples: leeway
            .map(|own| own.samples)
            .filter(|count| stored.method == Method::Sample && *count > 0),
        seed: leeway.map_or(0, |own| own.seed),
        exact: stored.exact,
        budget: effort.budget.clone(),
        definitions: super::settings::read_definitions(&stored.definitions)?,
    };
    let set = stored.set.iter().map(|sweep| sweep.parse()).collect::<Result<Vec<_>>>()?;
    Ok((
        Model::parse(&stored.model)?,
        request::Eval::new(stored.n.parse()?).of(&stored.of).set(set),
        effort,
    ))
}

fn recompute(stored: &StoredRequest, guard: u32, effort: &Effort) -> Result<Vec<Row>> {
    let (model, request, mut effort) = restored(stored, effort)?;
    match &stored.leeway {
        // The same budget gives the same digits, and more are out of reach.
        Some(own) if effort.samples.is_none() => effort.budget = effort.budget.at_most(own.budget),
        Some(_) => {}
        None => effort.digits += guard,
    }
    check_digits(effort.digits)?;
    let rows = evaluation(&model, &request, &effort, stored.limits)?.rows;
    match rows.iter().find_map(|row| row.refusal.as_ref()).filter(|_| stored.leeway.is_none()) {
        Some(refusal) => Err(Error::limit(refusal.clone())),
        None => Ok(rows),
    }
}

fn compare(name: &str, stored: &Evaluation, effort: &Effort) -> Result<Vec<Difference>> {
    // The stored digits may be all that the method has.
    let computed = match recompute(&stored.request, GUARD_DIGITS, effort) {
        Err(error) if error.is_refusal() => recompute(&stored.request, 0, effort),
        computed => computed,
    };
    let (computed, absence) = match computed {
        Ok(rows) => (rows, "this row is doubled, or the request gives no such row".into()),
        Err(error) if error.is_refusal() && !stored.rows.is_empty() => {
            (Vec::new(), format!("the stored digits can no longer be reached: {}", error.message()))
        }
        Err(error) => {
            return Err(Error::new(error.kind(), format!("in {name}: {}", error.message())));
        }
    };
    let difference = |row: &Row, pair: [Option<&Row>; 2], problem: &str| {
        let [stored, computed] = pair.map(|row| row?.value.clone());
        let Row { n, quantity, params, entry, .. } = row.clone();
        Difference {
            snapshot: name.into(),
            n,
            quantity,
            params,
            entry,
            stored,
            computed,
            problem: problem.into(),
        }
    };
    // Each new row answers for one stored row, since a request may ask for a value twice.
    let mut unmatched = IndexMap::<Key, VecDeque<&Row>>::new();
    for new in &computed {
        unmatched.entry(key(new)).or_default().push_back(new);
    }
    let mut differences = Vec::new();
    for old in &stored.rows {
        let new = unmatched.get_mut(&key(old)).and_then(VecDeque::pop_front);
        let problem = new.map_or(Some(absence.as_str()), |new| problem(old, new, &stored.request));
        differences.extend(problem.map(|problem| difference(old, [Some(old), new], problem)));
    }
    let missing = unmatched.into_values().flatten();
    differences.extend(
        missing.map(|new| difference(new, [None, Some(new)], "the snapshot lacks this row")),
    );
    Ok(differences)
}

type Key<'a> = (&'a Params, &'a N, &'a str, &'a [usize]);

fn key(row: &Row) -> Key<'_> {
    (&row.params, &row.n, &row.quantity, &row.entry.index)
}

fn problem(old: &Row, new: &Row, request: &StoredRequest) -> Option<&'static str> {
    let is_flexible = request.leeway.as_ref().is_some_and(|own| own.flexible);
    if old.refusal.is_some() && old.value.is_none() && request.leeway.is_some() {
        return None;
    } else if new.refusal.is_some() {
        return Some("the stored digits can no longer be reached");
    }
    // A row that gave no value says no more than its verdict, and an undetermined one nothing.
    if old.value.is_none()
        && [new.verdict, Some(Convergence::Undetermined)].contains(&old.verdict)
        && old.verdict.is_some()
        && old.n == N::INFINITE
    {
        return None;
    }
    if old.verdict != new.verdict || old.value.is_some() != new.value.is_some() {
        return Some("the verdict on the limit has changed");
    }
    let (old_text, new_text) = (old.value.as_ref()?, new.value.as_ref()?);
    // One precision for both, so that equal decimals are equal numbers.
    let prec = 4 * (old_text.len() + new_text.len()) as u32 + 64;
    let read = |text: &str| {
        Float::with_val(prec, Float::parse(text).expect("the snapshot's numbers were checked"))
    };
    let radius = |row: &Row| read(row.radius.as_deref().unwrap_or("0"));
    let (old_value, new_value) = (read(old_text), read(new_text));
    let is_near = old_value == new_value
        || (old_value.clone() - &new_value).abs() <= radius(old) + radius(new);
    if !is_near || radius(old) < 0 || radius(old).is_infinite() {
        Some("the new value and the stored one differ by more than their radii")
    } else if old.evidence == Evidence::Sampled && request.leeway.is_some() {
        None
    } else if old.exact.is_some() && old.exact != new.exact {
        Some("the exact value has changed")
    } else if radius(old) > radius(new)
        && radius(old)
            > widest_radius(
                old,
                &old_value,
                if is_flexible { 1 } else { request.digits },
                new_value.is_zero(),
            )
    {
        Some("the stored radius is too wide for the digits of the request")
    } else if radius(new) > radius(old)
        && significant_digits(new_text) <= significant_digits(old_text)
    {
        Some("the stored digits can no longer be reached")
    } else if new.evidence > old.evidence {
        Some("the stored evidence is stronger than what there is now")
    } else {
        None
    }
}

/// A bound on the radius that `row` can have been written with.
fn widest_radius(row: &Row, value: &Float, digits: u32, is_still_zero: bool) -> Float {
    let unit = |places: u32| Float::with_val(64, Float::u_pow_u(10, places)).recip();
    let printed = row.value.as_deref().map_or(0, significant_digits) as u32;
    // Only an estimated limit may have fewer digits than were asked for.
    match (value.is_zero(), row.verdict.is_some() && row.evidence == Evidence::Estimated) {
        (true, true) => unit(ESTIMATED_ZERO_DIGITS),
        (true, false) if is_still_zero => unit(digits),
        // It was pursued that far before it was called 0, less what the formula magnifies.
        (true, false) if row.evidence == Evidence::Estimated => unit(QUADRATURE_SPARE_DIGITS / 2),
        (true, false) => unit(CERTIFIED_SPARE_DIGITS / 2),
        (false, true) => (unit(printed) * 150u32).min(&unit(1)) * &*value.as_abs(),
        (false, false) => unit(digits.max(printed) - 1) * &*value.as_abs(),
    }
}

fn significant_digits(value: &str) -> usize {
    value
        .chars()
        .take_while(|&c| c != 'e')
        .filter(char::is_ascii_digit)
        .skip_while(|&c| c == '0')
        .count()
}
