//! A matrix, less the header and the row labels that may frame it.

use std::collections::HashSet;

use super::cell::{Cell, Kind};
use super::grid::{self, Grid, Row};
use crate::error::{Place, Result};
use crate::limits;

/// Names that head a column of row labels.
const CORNERS: [&str; 12] = [
    "w",
    "wz",
    "hypothesis",
    "hypotheses",
    "loss",
    "index",
    "id",
    "name",
    "label",
    "model",
    "row",
    "unnamed0",
];
/// Labels of rows and columns that a spreadsheet adds.
const SUMMARIES: [&str; 5] = ["total", "totals", "sum", "mean", "average"];

/// The entries of a matrix, row by row. There is at least one, and all rows have the same length.
pub(crate) fn read_matrix(file: &Place, parameters: &[&str]) -> Result<Vec<Vec<Cell>>> {
    let Grid { mut header, mut rows, .. } = Grid::read(file)?;
    let width = grid::usual_width(&rows);
    if is_numbered_header(&rows, width)? {
        header = Some(rows.remove(0));
    }
    if let Some(row) = rows.iter().find(|row| row.len() != width) {
        return Err(grid::ragged(row, width));
    }
    let labels = rows.iter().map(|row| &row[0]).chain(header.iter().flatten().skip(1));
    if let Some(label) = labels.into_iter().find(|cell| SUMMARIES.contains(&&*cell.name())) {
        let message = format!(
            "`{}` looks like a summary and not like part of the matrix; remove or rename it",
            label.text()
        );
        return Err(label.place().error(message));
    }
    refuse_parameters(header.iter().flatten(), parameters)?;
    if width > 1 && has_labels(header.as_ref(), &rows)? {
        refuse_parameters(rows.iter().map(|row| &row[0]), parameters)?;
        for row in &mut rows {
            row.remove(0);
        }
    }
    if rows.len() * rows[0].len() > limits::ARRAY_ENTRIES {
        return Err(grid::too_large(file));
    }
    rows.iter().flatten().try_for_each(Cell::present)?;
    Ok(rows)
}

/// A line of nothing but the model's parameters may be labels, or losses.
fn refuse_parameters<'a>(
    mut labels: impl Iterator<Item = &'a Cell> + Clone,
    parameters: &[&str],
) -> Result<()> {
    match labels.clone().next() {
        Some(first) if labels.all(|cell| parameters.contains(&cell.text())) => Err(first.place().error(format!(
            "`{0}` may be a label, or the parameter of that name; write `({0})` for the parameter, or rename the label",
            first.text()
        ))),
        _ => Ok(()),
    }
}

fn is_corner(cell: &Cell) -> bool {
    cell.kind == Kind::Empty
        || cell.kind == Kind::Word
            && (cell.text().contains('\\') || CORNERS.contains(&&*cell.name()))
}

/// Whether the cells are 0, 1, 2, … or 1, 2, 3, …
fn counts<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    (0..2).any(|first| cells.clone().zip(first..).all(|(cell, i)| cell.text() == i.to_string()))
}

fn are_distinct<'a>(mut cells: impl Iterator<Item = &'a Cell>) -> bool {
    let mut seen = HashSet::new();
    cells.all(|cell| cell.kind != Kind::Empty && seen.insert(cell.text()))
}

fn are_sorted<'a>(cells: impl Iterator<Item = &'a Cell>) -> bool {
    cells.map(|cell| cell.text().parse::<f64>().ok()).is_sorted()
}

/// Whether two labels belong to one series, as `w1` and `w2`, or `a` and `b`, do.
fn are_alike(a: &Cell, b: &Cell) -> bool {
    let stem = |cell: &Cell| cell.name().replace(|c: char| c.is_ascii_digit(), "");
    stem(a) == stem(b) || stem(a).len().max(stem(b).len()) == 1
}

/// Whether the first row, though it has numbers, names the columns, as pandas' `,0,1` does.
fn is_numbered_header(rows: &[Row], width: usize) -> Result<bool> {
    let [first, rest @ ..] = rows else { return Ok(false) };
    let labels = rest.iter().map(|row| &row[0]);
    if rest.is_empty() || width < 2 {
        return Ok(false);
    }
    if first.len() + 1 == width {
        let are_labels =
            counts(labels.clone()) || labels.clone().all(|cell| cell.kind == Kind::Word);
        return Ok(width > 2 && counts(first.iter()) && are_labels);
    }
    if is_corner(&first[0]) {
        // An empty corner may also be a missing loss, so then the labels have to look the part.
        let look_right = first[0].kind == Kind::Word
            || labels.clone().all(|cell| cell.kind == Kind::Word)
            || are_sorted(first[1..].iter()) && are_sorted(labels.clone());
        return Ok(width > 2
            && look_right
            && are_distinct(first[1..].iter())
            && are_distinct(labels));
    }
    let has_points = rest.iter().flatten().all(|cell| cell.text().contains(['.', 'i']));
    let is_doubtful = match first[0].kind {
        Kind::Word => width > 3 && counts(first[1..].iter()) && !are_alike(&first[0], &rest[0][0]),
        Kind::Empty | Kind::Number | Kind::Formula | Kind::Missing | Kind::Garbled => {
            first[0].text() == "0" && counts(first.iter()) && has_points && rest.len() > 1
        }
    };
    if is_doubtful {
        return Err(first[0].place().error(
            "this row may number the columns, or hold losses; if it is a header, start it with `#`, \
             and if not, write its numbers with a decimal point",
        ));
    }
    Ok(false)
}

/// Whether the first column names the rows.
fn has_labels(header: Option<&Row>, rows: &[Row]) -> Result<bool> {
    let column = rows.iter().map(|row| &row[0]);
    if column.clone().all(|cell| cell.kind == Kind::Word) {
        return Ok(true);
    }
    let Some(header) = header else { return Ok(false) };
    let width = rows[0].len();
    if header.len() == width && is_corner(&header[0]) && are_distinct(column.clone()) {
        return Ok(true);
    }
    let is_index = rows.len() > 1 && counts(column);
    // R, and pandas in print, put nothing above the labels. A title of that many words looks the same.
    let is_short = header.len() + 1 == width && width > 2;
    if is_short && is_index && (counts(header.iter()) || are_alike(&header[0], &header[1])) {
        return Ok(true);
    }
    let is_odd_one = header.len() == width && rows.len() > 2 && !are_alike(&header[0], &header[1]);
    if is_index && (is_short || is_odd_one) {
        return Err(header[0].place().error(
            "the first column may number the rows, or hold losses; if it numbers them, head it `hypothesis`, \
             and if not, start this line with `#`",
        ));
    }
    Ok(false)
}
