//! What each report says to a reader, whatever the format.

mod check;
mod evaluation;
mod general;
mod limit;
mod optimum;
mod search;
mod series;
mod verify;
mod wording;

use std::hash::Hash;

use indexmap::IndexMap;

use super::document::{
    Block, Line, Number, Row, Span, Table, formula, math, number, paragraph, text,
};
use super::{Builtin, Format, Report};
use crate::command::result::{self, Definition, Entry, Regression, StoredRequest};
use crate::evidence::Evidence;
use crate::family::Params;
use crate::number::parse_decimal;

const NATS: &str = "Information measures are in nats.";

pub fn blocks(report: &Report, format: Format) -> Vec<Block> {
    match report {
        Report::Evaluation(evaluation) => evaluation::blocks(evaluation, format),
        Report::Limit { model, quantity, limit } => limit::of_formula(model, quantity, limit),
        Report::Limits(found) => limit::several(found, format),
        Report::Extrapolation(limit) => limit::one(text("The sequence"), limit),
        Report::Series(expansion) => series::blocks(expansion),
        Report::Optimum(one) => optimum::blocks(std::slice::from_ref(one), format),
        Report::Optima(found) => optimum::blocks(&found.optima, format),
        Report::Check(findings) => check::blocks(&findings.claims),
        Report::Verify(findings) => verify::blocks(findings, format),
        Report::Search(search) => search::blocks(search),
        Report::Regression(regression) => regression_blocks(regression),
        Report::Definitions { definitions } => definition_blocks(definitions),
        Report::Models { models } => vec![model_list(models)],
        Report::Model { model, .. } => vec![Block::File(model.clone())],
    }
}

fn model_list(models: &[Builtin]) -> Block {
    let row = |model: &Builtin| Row::from(words([&model.name, &model.description]));
    Block::Table(Table {
        header: words(["name", "description"]),
        keys: 1,
        rows: models.iter().map(row).collect(),
    })
}

/// A line for each, or one in full.
fn definition_blocks(definitions: &[Definition]) -> Vec<Block> {
    let [Definition { name, about, formula: own, assume, source }] = definitions else {
        let rows =
            definitions.iter().map(|own| Row::from(words([&own.name, &own.about]))).collect();
        return vec![Block::Table(Table { header: words(["name", "meaning"]), keys: 1, rows })];
    };
    let notes = [("", about), ("It assumes: ", &assume.join(", ")), ("Source: ", source)];
    let notes = notes
        .iter()
        .filter(|(_, note)| !note.is_empty())
        .map(|(lead, note)| format!("{lead}{note}."));
    vec![
        Block::Paragraph(vec![formula(name), math(" = ", "{}={}"), formula(own)]),
        Block::List(words(notes)),
    ]
}

fn regression_blocks(regression: &Regression) -> Vec<Block> {
    let mut blocks = Vec::new();
    for difference in &regression.differences {
        let mut line = vec![text(format!("{}: ", difference.snapshot))];
        line.extend(label(&difference.quantity, &difference.entry, &difference.params));
        line.push(text(format!(" at n = {}: ", difference.n)));
        line.push(Span::Outcome("differs".into(), false));
        line.push(text(format!(": {}", difference.problem)));
        for (name, value) in [("stored", &difference.stored), ("computed", &difference.computed)] {
            line.extend(value.as_ref().map(|value| text(format!("; {name} {value}"))));
        }
        blocks.push(Block::Paragraph(line));
    }
    let checked = format!(
        "{} in {}",
        count(regression.rows_checked, "row"),
        count(regression.snapshots.len(), "snapshot")
    );
    blocks.push(paragraph(match regression.differences.len() {
        0 => format!("{checked}: all agree."),
        some => format!("{checked}: {}.", count(some, "difference")),
    }));
    blocks
}

fn words<S: Into<String>>(words: impl IntoIterator<Item = S>) -> Vec<Line> {
    words.into_iter().map(|word| vec![text(word)]).collect()
}

fn count(how_many: usize, noun: &str) -> String {
    format!("{how_many} {noun}{}", if how_many == 1 { "" } else { "s" })
}

/// The items by key, in the order in which the keys first appear.
pub(super) fn grouped<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups
}

fn distinct<'a>(items: impl IntoIterator<Item = &'a String>, separator: &str) -> String {
    grouped(items, |item| item.as_str()).into_keys().collect::<Vec<_>>().join(separator)
}

/// Such as `[w=0, z=1]`; empty for a number.
fn entry_text(entry: &Entry) -> String {
    let positions: Vec<_> =
        entry.axes.iter().zip(&entry.index).map(|(axis, at)| format!("{axis}={at}")).collect();
    if positions.is_empty() { String::new() } else { format!("[{}]", positions.join(", ")) }
}

/// Such as `gamma = 2, p = 0.3`.
pub(super) fn assignments(params: &Params) -> Line {
    let each = params
        .iter()
        .map(|(name, value)| vec![formula(name), math(" = ", "{}={}"), formula(value)]);
    each.collect::<Vec<_>>().join(&text(", "))
}

/// Such as ` with gamma = 2`; empty outside a sweep.
fn with_params(params: &Params) -> Line {
    (!params.is_empty()).then(|| text(" with ")).into_iter().chain(assignments(params)).collect()
}

/// The same, with the model's own gamma.
fn with_gamma(gamma: Option<&String>, params: &Params) -> Line {
    let own = gamma.map(|value| ("gamma".into(), value.clone()));
    with_params(&own.into_iter().chain(params.clone()).collect())
}

/// Such as ` and every gamma from 1/10 to 4`, where `each` is ` and every `.
fn for_all(intervals: &[String], each: &str) -> Line {
    let words = |interval: &String| {
        let (name, ends) = interval.split_once('=').unwrap_or_default();
        let (from, to) = ends.split_once("..").unwrap_or_default();
        let range = [text(" from "), formula(from.trim()), text(" to "), formula(to.trim())];
        [text(each), formula(name.trim())].into_iter().chain(range)
    };
    intervals.iter().flat_map(words).collect()
}

/// A formula, with the entry and the values of the sweep where there are any.
fn label(quantity: &str, entry: &Entry, params: &Params) -> Line {
    let entry = (!entry.index.is_empty()).then(|| text(entry_text(entry)));
    [formula(quantity)].into_iter().chain(entry).chain(with_params(params)).collect()
}

/// What the user calls a row's formula, with its entry.
pub(super) fn named(request: &StoredRequest, row: &result::Row) -> Line {
    let mut line = label(&row.quantity, &row.entry, &Params::new());
    if let Some(own) = request.labels.get(&row.quantity) {
        line[0] = Span::Label(own.clone());
    }
    line
}

fn param_header(params: Option<&Params>) -> Vec<Line> {
    params.into_iter().flat_map(Params::keys).map(|name| vec![formula(name)]).collect()
}

fn param_cells(params: &Params) -> Vec<Line> {
    let cell = |value: &String| {
        vec![if parse_decimal(value).is_ok() { number(value) } else { formula(value) }]
    };
    params.values().map(cell).collect()
}

/// A value, with its error if the digits do not tell it: they are not certified, or a bare 0 would pass for an exact one.
fn measured(value: &str, error: Option<&String>, evidence: Evidence) -> Span {
    let estimated = evidence >= Evidence::Sampled;
    let error = error.filter(|error| *error != "0" && (estimated || value == "0")).cloned();
    Span::Number(Number { value: value.into(), error, estimated })
}

/// What a reader needs in order to tell estimated digits from certified ones.
fn evidence_note(any_estimated: bool, format: Format) -> String {
    let certified = "right to within one unit in the last place";
    match (any_estimated, format) {
        (false, _) => format!("Digits are certified: {certified}."),
        (true, Format::Latex) => {
            format!(
                "Italic digits are estimated, not proved; upright ones are certified: {certified}."
            )
        }
        (true, _) => {
            format!(
                "Values after ≈ are estimated, not proved; the others are certified: {certified}."
            )
        }
    }
}

/// What stands before a term of a sum.
fn sign(is_first: bool, is_negative: bool) -> Option<Span> {
    match (is_first, is_negative) {
        (true, false) => None,
        (true, true) => Some(math("-", "-")),
        (false, false) => Some(math(" + ", "{}+{}")),
        (false, true) => Some(math(" - ", "{}-{}")),
    }
}
