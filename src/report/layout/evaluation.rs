//! `eval` has a row for each value; `table` has a row for each n and a column for each formula.

use indexmap::IndexSet;

use super::{
    NATS, evidence_note, grouped, measured, named, param_cells, param_header, with_params, words,
};
use crate::command::result::{self, Convergence, Evaluation, Leeway};
use crate::evidence::Evidence;
use crate::report::Format;
use crate::report::document::{Block, Line, Row, Span, Table, formula, note, number, text};

const OUT_OF_REACH: &str = "out of reach";
/// The reasons of so many are given below a table.
const MOST_REFUSALS: usize = 4;

pub fn blocks(evaluation: &Evaluation, format: Format) -> Vec<Block> {
    let Evaluation { request, rows, .. } = evaluation;
    let mut header = param_header(rows.first().map(|row| &row.params));
    header.push(vec![formula("n")]);
    let frame = Table { keys: header.len(), header, rows: Vec::new() };
    let table = if request.limits || request.no_limit {
        wide(frame, evaluation)
    } else {
        long(frame, evaluation, format)
    };
    let any = |evidence| rows.iter().any(|row| row.evidence == evidence && row.value.is_some());
    let digits = match (any(Evidence::Sampled), any(Evidence::Estimated), &request.leeway) {
        (true, any_estimated, Some(Leeway { samples, .. })) => format!(
            "{} are sampled, from {}{samples} draws: each is within its radius but for a chance of one in a million.{} Any others are certified.",
            if format == Format::Latex { "Italic values" } else { "Values after ≈" },
            if evaluation.tallies.len() > 1 { "up to " } else { "" },
            if any_estimated { " A limit so marked is estimated, not proved." } else { "" },
        ),
        (_, any_estimated, _) => evidence_note(any_estimated, format),
    };
    let refusal = |row: &result::Row| {
        let cause = row.refusal.as_ref()?;
        let cause = cause.strip_prefix(&format!("at n = {}, ", row.n)).unwrap_or(cause);
        let cause = text(format!(" at n = {}: {cause}.", row.n));
        Some(Block::Note([named(request, row), with_params(&row.params), vec![cause]].concat()))
    };
    let blocks = [Block::Table(table), note(format!("Model {}. {NATS} {digits}", request.name))];
    blocks
        .into_iter()
        .chain(evaluation.note.as_ref().map(note))
        .chain(rows.iter().filter_map(refusal).take(MOST_REFUSALS))
        .collect()
}

fn keys(row: &result::Row) -> Vec<Line> {
    [param_cells(&row.params), vec![vec![number(row.n.to_string())]]].concat()
}

fn long(mut table: Table, Evaluation { request, rows, .. }: &Evaluation, format: Format) -> Table {
    table.header.extend(words(["quantity", "value", "radius", "evidence", "method", "exact"]));
    table.keys += 1;
    // A page has no room for these two, and shows the evidence by the type.
    let aside = |word: String| Vec::from_iter((format != Format::Latex).then(|| text(word)));
    for row in rows {
        let mut cells = keys(row);
        cells.extend([
            named(request, row),
            vec![
                row.value.as_ref().map_or_else(
                    || text(OUT_OF_REACH),
                    |value| measured(value, None, row.evidence),
                ),
            ],
            row.radius.iter().map(number).collect(),
            row.value.iter().flat_map(|_| aside(row.evidence.to_string())).collect(),
            row.value.iter().flat_map(|_| aside(row.method.clone())).collect(),
            row.exact.iter().map(formula).collect(),
        ]);
        table.rows.push(cells.into());
    }
    table.compact()
}

fn wide<'a>(mut table: Table, Evaluation { request, rows, .. }: &'a Evaluation) -> Table {
    let column = |row: &'a result::Row| (&row.quantity, &row.entry.index);
    let mut columns = IndexSet::new();
    for row in rows.iter().filter(|row| columns.insert(column(row))) {
        table.header.push(named(request, row));
    }
    let mut after_limit = false;
    for group in grouped(rows, |row| (&row.params, &row.n)).into_values() {
        let mut cells = keys(group[0]);
        cells.resize(table.header.len(), Vec::new());
        for row in &group {
            let index = columns.get_index_of(&column(row)).expect("every row has made its column");
            cells[table.keys + index] = vec![value(row, request.exact)];
        }
        let is_limit = group[0].verdict.is_some();
        table.rows.push(Row { cells, details: Vec::new(), ruled: is_limit || after_limit });
        after_limit = is_limit;
    }
    table
}

fn value(row: &result::Row, exact: bool) -> Span {
    match (&row.value, &row.exact) {
        (_, Some(closed_form)) if exact => formula(closed_form),
        (None, _) => text(row.verdict.as_ref().map_or(OUT_OF_REACH.into(), Convergence::to_string)),
        (Some(value), _) => measured(value, row.radius.as_ref(), row.evidence),
    }
}
