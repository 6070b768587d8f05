//! A report as flat records for CSV, under the names of its JSON fields.

use serde_json::Value;

use super::Report;
use super::document::{Line, Row, Table, number, text};

const LIMIT: &str = "verdict value error evidence exact guess growth advice method";
const FINDING: &str = "id source role claim model n verdict expected evidence digits witness/n witness/index witness/left witness/right note";
const SEARCH: &str = "claim verdict tried witness/model witness/n witness/left witness/right";
/// The fields in which a leading minus is a sign. All others may hold a user's text.
const NUMERIC: [&str; 6] = ["value", "exact", "guess", "power", "witness/left", "witness/right"];

pub fn table(report: &Report) -> Table {
    let (list, fields) = match report {
        Report::Evaluation(_) => ("rows", "n quantity value radius evidence exact method"),
        Report::Limit { .. } | Report::Extrapolation(_) => ("", LIMIT),
        Report::Limits { .. } => ("limits", LIMIT),
        Report::Series { .. } => ("terms", "power value radius exact"),
        Report::Check { .. } | Report::Verify(_) => ("claims", FINDING),
        Report::Search(_) => ("", SEARCH),
        Report::Regression(_) => ("differences", "snapshot n quantity stored computed problem"),
        Report::Models { .. } => ("models", "name description"),
        Report::Model { .. } => ("", "name model"),
    };
    let json = serde_json::to_value(report).expect("every key is a string");
    let records = json[list].as_array().map_or(std::slice::from_ref(&json), Vec::as_slice);

    let mut paths: Vec<String> = fields.split(' ').map(Into::into).collect();
    if let Some(params) = records.first().and_then(|record| record["params"].as_object()) {
        paths.extend(params.keys().map(|name| format!("params/{name}")));
    }
    if records.iter().any(|record| record.get("index").is_some()) {
        paths.push("index".into());
    }
    let name = |path: &String| vec![text(path.trim_start_matches("params/").replace('/', "_"))];
    let row = |record| Row::from(paths.iter().map(|path| cell(record, path)).collect::<Vec<_>>());
    Table { header: paths.iter().map(name).collect(), keys: 0, rows: records.iter().map(row).collect() }
}

fn cell(record: &Value, path: &str) -> Line {
    match path.split('/').fold(record, |value, key| &value[key]) {
        Value::String(value) if NUMERIC.contains(&path) => vec![number(value)],
        Value::String(value) => vec![text(value)],
        Value::Array(index) => vec![text(index.iter().map(Value::to_string).collect::<Vec<_>>().join(" "))],
        _ => Vec::new(),
    }
}
