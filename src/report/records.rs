//! A report as flat records for CSV, under the names of its JSON fields.

use serde::Serialize;
use serde_json::Value;

use super::Report;
use super::document::{Line, Row, Table, number, text};

const LIMIT: &str = "verdict value error evidence exact guess growth advice method";
const FINDING: &str = "id source role claim model n verdict expected evidence digits witness/n witness/index witness/left witness/right note";
const SEARCH: &str = "claim verdict tried witness/model witness/n witness/left witness/right";
/// The fields that get a column only if some record has them.
const OPTIONAL: [&str; 4] = ["index", "logs", "factor", "residue"];
/// The fields in which a leading minus is a sign. All others may hold a user's text.
const NUMERIC: [&str; 7] =
    ["value", "exact", "guess", "power", "logs", "witness/left", "witness/right"];

pub fn table(report: &Report) -> Table {
    match report {
        Report::Evaluation(evaluation) => {
            list(&evaluation.rows, "n quantity value radius evidence exact method")
        }
        Report::Limit { .. } | Report::Extrapolation(_) => list(&[report], LIMIT),
        Report::Limits(found) => list(&found.limits, LIMIT),
        Report::Series(expansion) => list(&expansion.terms, "power value radius exact"),
        Report::Check(findings) | Report::Verify(findings) => list(&findings.claims, FINDING),
        Report::Search(search) => list(&[search], SEARCH),
        Report::Regression(regression) => {
            list(&regression.differences, "snapshot n quantity stored computed problem")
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
    if let Some(params) = json().next().unwrap_or_default()["params"].as_object() {
        paths.extend(params.keys().map(|name| format!("params/{name}")));
    }
    paths.extend(
        OPTIONAL
            .into_iter()
            .filter(|field| json().any(|record| record.get(field).is_some()))
            .map(Into::into),
    );
    let name = |path: &String| vec![text(path.trim_start_matches("params/").replace('/', "_"))];
    let row = |record| Row::from(paths.iter().map(|path| cell(&record, path)).collect::<Vec<_>>());
    Table { header: paths.iter().map(name).collect(), keys: 0, rows: json().map(row).collect() }
}

fn cell(record: &Value, path: &str) -> Line {
    match path.split('/').fold(record, |value, key| &value[key]) {
        Value::String(value) if NUMERIC.contains(&path) => vec![number(value)],
        Value::String(value) => vec![text(value)],
        Value::Array(index) => {
            vec![text(index.iter().map(Value::to_string).collect::<Vec<_>>().join(" "))]
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::Object(_) => Vec::new(),
    }
}
