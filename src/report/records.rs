//! A report as flat records for CSV, under the names of its JSON fields.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Report;
use super::document::{Line, Row, Table, number, text};

const LIMIT: &str = "verdict value error evidence exact guess growth advice method";
const FINDING: &str = "id source role claim model n verdict expected evidence digits witness/n witness/index witness/left witness/right note";
const SEARCH: &str = "claim verdict tried witness/model witness/n witness/left witness/right";
const OPTIMUM: &str = "extreme quantity value radius evidence note";
/// The objects whose every field gets a column.
const SPREAD: [&str; 4] = ["params", "witness/params", "at", "where"];
/// The fields that get a column only if some record has them.
const OPTIONAL: [&str; 11] = [
    "refusal",
    "formula",
    "conditions",
    "witness/model",
    "index",
    "logs",
    "factor",
    "residue",
    "for_all",
    "fails",
    "from",
];
/// The fields in which a leading minus is a sign. All others may hold a user's text.
const NUMERIC: [&str; 8] =
    ["formula", "value", "exact", "guess", "power", "logs", "witness/left", "witness/right"];

pub fn table(report: &Report) -> Table {
    match report {
        Report::Evaluation(evaluation) => {
            list(&evaluation.rows, "n quantity value radius evidence exact method")
        }
        Report::Limit { .. } | Report::Extrapolation(_) => list(&[report], LIMIT),
        Report::Limits(found) => list(&found.limits, LIMIT),
        Report::Series(expansion) => list(&expansion.terms, "power value radius exact"),
        Report::Check(findings) | Report::Verify(findings) => list(&findings.claims, FINDING),
        Report::Optimum(optimum) => list(&[optimum], OPTIMUM),
        Report::Optima(found) => list(&found.optima, OPTIMUM),
        Report::Search(search) => list(&[search], SEARCH),
        Report::Regression(regression) => {
            list(&regression.differences, "snapshot n quantity stored computed problem")
        }
        Report::Definitions { definitions } => {
            list(definitions, "name about formula assume source")
        }
        Report::Models { models } => list(models, "name description"),
        Report::Model { .. } => list(&[report], "name model"),
    }
}

/// The given fields, then the parameters of a sweep and the optional fields.
fn list(records: &[impl Serialize], fields: &str) -> Table {
    // One record at a time, since the JSON of a long table is many times its size.
    let json = || {
        records.iter().map(|record| serde_json::to_value(record).expect("every key is a string"))
    };
    let mut paths: Vec<String> = fields.split(' ').map(Into::into).collect();
    let (mut spread, mut optional) = (IndexSet::new(), IndexSet::new());
    for record in json() {
        for object in SPREAD {
            let names = field(&record, object).as_object().into_iter().flat_map(Map::keys);
            spread.extend(names.map(|name| format!("{object}/{name}")));
        }
        optional.extend(OPTIONAL.into_iter().filter(|name| {
            !field(&record, name).is_null() && !paths.iter().any(|own| own == name)
        }));
    }
    paths.extend(
        spread
            .into_iter()
            .chain(OPTIONAL.into_iter().filter(|name| optional.contains(name)).map(Into::into)),
    );
    let name = |path: &String| vec![text(path.trim_start_matches("params/").replace('/', "_"))];
    let row = |record| Row::from(paths.iter().map(|path| cell(&record, path)).collect::<Vec<_>>());
    Table { header: paths.iter().map(name).collect(), keys: 0, rows: json().map(row).collect() }
}

fn field<'a>(record: &'a Value, path: &str) -> &'a Value {
    path.split('/').fold(record, |value, key| &value[key])
}

fn cell(record: &Value, path: &str) -> Line {
    match field(record, path) {
        Value::String(value) if NUMERIC.contains(&path) => vec![number(value)],
        Value::String(value) => vec![text(value)],
        Value::Array(index) => {
            vec![text(
                index
                    .iter()
                    .map(|x| x.as_str().map_or_else(|| x.to_string(), Into::into))
                    .collect::<Vec<_>>()
                    .join(" "),
            )]
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::Object(_) => Vec::new(),
    }
}
