//! Computes snapshots again, and compares.

use std::cmp::Ordering;
use std::path::PathBuf;

use indexmap::IndexMap;
use rug::Float;
use serde::{Deserialize, Serialize};

use super::{Entry, Evaluation, Request, Row};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::input::read_file;
use crate::{Evidence, Model, Params, Settings, limits};

/// Digits beyond the stored ones, so that the new ball is small beside a unit in their last place.
const GUARD_DIGITS: u32 = 10;

/// A row of a snapshot that is not borne out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The snapshot's path.
    pub snapshot: String,
    /// The row's n.
    pub n: String,
    /// The row's formula.
    pub quantity: String,
    /// In a sweep, the values set.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
    /// For an array, the entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// The value in the snapshot.
    pub stored: Option<String>,
    /// The value now.
    pub computed: Option<String>,
    /// What is wrong, in words.
    pub problem: String,
}

/// The result of [`regress`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    /// The paths of the snapshots.
    pub snapshots: Vec<String>,
    /// How many rows they hold.
    pub rows_checked: String,
    /// Empty if all is well.
    pub differences: Vec<Difference>,
}

/// Computes again, with guard digits, the JSON that [`eval`](crate::eval) or [`table`](crate::table)
/// gave. The digits and the method are the snapshot's, whatever the settings say.
///
/// # Errors
/// If a file is not a snapshot.
pub fn regress(snapshots: &[PathBuf], settings: &Settings) -> Result<Regression> {
    let files = snapshots.iter().map(|path| read_file(path)).collect::<Result<Vec<_>>>()?;
    let stored = files.iter().map(read_snapshot).collect::<Result<Vec<_>>>()?;
    let mut differences = Vec::new();
    for (file, stored) in files.iter().zip(&stored) {
        differences.extend(compare(file.name(), stored, settings)?);
    }
    Ok(Regression {
        snapshots: files.iter().map(|file| file.name().into()).collect(),
        rows_checked: stored.iter().map(|stored| stored.rows.len()).sum::<usize>().to_string(),
        differences,
    })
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

fn recompute(request: &Request, guard: u32, settings: &Settings) -> Result<Vec<Row>> {
    let digits = Some(request.digits.saturating_add(guard));
    let settings =
        Settings { digits, method: request.method, exact: request.exact, ..settings.clone() };
    let evaluate = if request.limits { crate::table } else { crate::eval };
    Ok(evaluate(&Model::parse(&request.model)?, &request.n, &request.of, &request.set, &settings)?
        .rows)
}

fn compare(name: &str, stored: &Evaluation, settings: &Settings) -> Result<Vec<Difference>> {
    let is_out_of_reach = |error: &Error| error.kind() == ErrorKind::Limit;
    // The stored digits may be all that the method has.
    let computed = match recompute(&stored.request, GUARD_DIGITS, settings) {
        Err(error) if is_out_of_reach(&error) => recompute(&stored.request, 0, settings),
        computed => computed,
    };
    let (computed, absence) = match computed {
        Ok(rows) => (rows, "the request gives no such row".into()),
        Err(error) if is_out_of_reach(&error) && !stored.rows.is_empty() => {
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
    let (old_rows, new_rows) = (by_key(&stored.rows), by_key(&computed));
    let wrong = stored.rows.iter().filter_map(|old| {
        let new = new_rows.get(&key(old)).copied();
        let problem = new.map_or(Some(absence.as_str()), |new| problem(old, new))?;
        Some(difference(old, [Some(old), new], problem))
    });
    let missing = computed.iter().filter(|new| !old_rows.contains_key(&key(new)));
    Ok(wrong
        .chain(missing.map(|new| difference(new, [None, Some(new)], "the snapshot lacks this row")))
        .collect())
}

type Key<'a> = (&'a Params, &'a str, &'a str, &'a [usize]);

fn key(row: &Row) -> Key<'_> {
    (&row.params, &row.n, &row.quantity, &row.entry.index)
}

fn by_key(rows: &[Row]) -> IndexMap<Key<'_>, &Row> {
    rows.iter().map(|row| (key(row), row)).collect()
}

fn problem(old: &Row, new: &Row) -> Option<&'static str> {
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
    let reach = radius(old) + radius(new);
    let is_near = |gap: Float| gap.abs().partial_cmp(&reach).is_some_and(Ordering::is_le);
    if old_value != new_value && !is_near(old_value - new_value) || radius(old) < 0 {
        Some("the new ball misses the stored one")
    } else if old.exact.as_ref().zip(new.exact.as_ref()).is_some_and(|(old, new)| old != new) {
        Some("the exact value has changed")
    } else if radius(new) > radius(old)
        && significant_digits(new_text) <= significant_digits(old_text)
    {
        Some("the stored digits can no longer be reached")
    } else if new.evidence == Evidence::Estimated && old.evidence != Evidence::Estimated {
        Some("the stored digits can now only be estimated")
    } else {
        None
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
