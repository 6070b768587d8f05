//! The terms of a sequence: n, the value, and perhaps its error.

use std::collections::HashMap;

use super::cell::{Cell, Kind};
use super::grid::{self, Grid, Row};
use crate::error::{Error, Place, Result};
use crate::extrapolate::Term;
use crate::limits;

/// Names of columns, the likeliest first.
const N: [&str; 11] =
    ["n", "samples", "samplesize", "nsamples", "size", "k", "m", "x", "step", "steps", "iteration"];
const VALUE: [&str; 7] = ["value", "values", "val", "y", "estimate", "mean", "result"];
const ERROR: [&str; 8] = ["radius", "error", "se", "sem", "sd", "dy", "pm", "ci"];
const ERROR_PARTS: [&str; 8] =
    ["err", "std", "sigma", "σ", "uncert", "deviation", "noise", "toler"];
/// Columns that only number the rows.
const INDEX: [&str; 6] = ["", "index", "i", "id", "row", "unnamed0"];

/// Which column holds what.
struct Columns {
    n: usize,
    value: usize,
    error: Option<usize>,
    /// The error is the radius of a ball, and so counts even where it is finer than the value's last digit.
    is_radius: bool,
    quantity: Option<usize>,
}

/// The terms in the order of the file. A row with n = `inf`, which holds a limit, is left out.
pub(crate) fn read_sequence(file: &Place) -> Result<Vec<Term>> {
    let grid = Grid::read(file)?;
    if grid.rows.len() > limits::TERMS {
        return Err(Error::limit(format!("{} has more than {} rows", file.name(), limits::TERMS)));
    }
    let (columns, width) = columns(&grid)?;
    let mut terms: Vec<Term> = Vec::new();
    let mut seen = HashMap::new();
    for row in &grid.rows {
        if row.len() > width || row.len() <= columns.n.max(columns.value) {
            return Err(grid::ragged(row, width));
        }
        let quantities = columns.quantity.and_then(|at| row.get(at).zip(grid.rows[0].get(at)));
        if let Some((this, first)) = quantities.filter(|(this, first)| this.text() != first.text())
        {
            let (one, other) = (first.text(), this.text());
            return Err(this
                .place()
                .error(format!("the table holds both `{one}` and `{other}`; keep one quantity")));
        }
        let n = &row[columns.n];
        if n.text() == "inf" {
            continue;
        }
        let term = term(row, &columns)?;
        let bits = term.n.numer().significant_bits().max(term.n.denom().significant_bits());
        if f64::from(bits) * std::f64::consts::LOG10_2 > f64::from(limits::N_DIGITS + 1) {
            return Err(Error::limit(format!("n may have at most {} digits", limits::N_DIGITS))
                .at(n.place()));
        }
        if term.n < 0 {
            return Err(n.place().error("n cannot be negative"));
        }
        if terms
            .get(*seen.entry(term.n.clone()).or_insert(terms.len()))
            .is_some_and(|other| other.value != term.value)
        {
            let message = format!(
                "n = {} came before with another value; give one value for each n",
                n.text()
            );
            return Err(n.place().error(message));
        }
        terms.push(term);
    }
    Ok(terms)
}

fn term(row: &Row, columns: &Columns) -> Result<Term> {
    let error = columns.error.and_then(|at| row.get(at)).filter(|cell| cell.kind != Kind::Empty);
    let (n, value) = (&row[columns.n], &row[columns.value]);
    let term = Term::parse(n.text(), value.text(), error.map(Cell::text));
    let mut term = term.or_else(|cause| {
        for cell in [n, value].into_iter().chain(error) {
            cell.present()?;
            Term::parse("1", cell.text(), None).map_err(|cause| cause.at(cell.place()))?;
        }
        Err(cause.at(error.unwrap_or(value).place()))
    })?;
    if let Some(radius) = error.filter(|_| columns.is_radius) {
        term.error = Term::parse("1", "1", Some(radius.text()))?.error;
    }
    Ok(term)
}

/// The columns, by name if a header has any known one and else by position, and how many there may be.
fn columns(grid: &Grid) -> Result<(Columns, usize)> {
    let (width, first) = (grid::usual_width(&grid.rows), &grid.rows[0]);
    let is_known = |cell: &Cell| N.contains(&&*cell.name()) || VALUE.contains(&&*cell.name());
    let comment =
        grid.comment.as_ref().filter(|row| row.len() == width && row.iter().any(is_known));
    // A line of text that is split at its spaces has columns only by chance.
    let is_header = |row: &&Row| row.len() == width || row.len() > width && grid.delimiter != ' ';
    if width < 2 {
        return Err(first[0]
            .place()
            .error("two columns are needed, n and the value, but this table has one"));
    }
    if let Some(header) = grid.header.as_ref().filter(is_header).or(comment) {
        return Ok((by_name(header, &grid.rows[grid.rows.len() / 2], 0)?, header.len()));
    }
    let is_whole = |row: &Row| {
        row.iter()
            .skip(1)
            .all(|cell| cell.text().trim_start_matches('-').bytes().all(|c| c.is_ascii_digit()))
    };
    if width == 3 && grid.delimiter == ',' && grid.rows.iter().all(is_whole) {
        return Err(first[first.len() - 1].place().error(
            "this may be an error, or the decimals of the value; write decimal points, or add the header `n,value,error`",
        ));
    }
    // R, and pandas in print, put nothing above the row numbers.
    if let Some(header) = grid
        .header
        .as_ref()
        .filter(|row| width > 2 && row.len() + 1 == width && row.iter().any(is_known))
    {
        let numbers_rows = |from| {
            grid.rows.iter().zip(from..).all(|(row, i): (_, usize)| row[0].text() == i.to_string())
        };
        let n = header.iter().position(|cell| N.contains(&&*cell.name())).unwrap_or(0) + 1;
        let has_n = grid
            .rows
            .iter()
            .all(|row| row.get(n).is_some_and(|cell| cell.text().parse::<u128>().is_ok()));
        if (numbers_rows(0) || numbers_rows(1)) && has_n {
            return Ok((by_name(header, &grid.rows[grid.rows.len() / 2], 1)?, width));
        }
    }
    if width > 3 {
        let message = format!(
            "the table has {width} columns; give it a header that names `n`, `value` and any `error`"
        );
        return Err(first[0].place().error(message));
    }
    let width = if grid.rows.iter().filter(|row| row.len() == 3).count() > 1 { 3 } else { width };
    Ok((
        Columns {
            n: 0,
            value: 1,
            error: (width == 3).then_some(2),
            is_radius: false,
            quantity: None,
        },
        width,
    ))
}

/// `header` starts above column `shift` of rows such as `row`.
fn by_name(header: &Row, row: &Row, shift: usize) -> Result<Columns> {
    let names: Vec<_> =
        std::iter::repeat_n(String::new(), shift).chain(header.iter().map(Cell::name)).collect();
    let find =
        |known: &[&str]| known.iter().find_map(|known| names.iter().position(|name| name == known));
    let is_error = |&at: &usize| {
        let has_sign =
            at >= shift && ["±", "+/-"].iter().any(|sign| header[at - shift].text().contains(sign));
        has_sign || ERROR_PARTS.iter().any(|part| names[at].contains(part))
    };
    let (n, value) = (find(&N), find(&VALUE));
    let mut rest: Vec<_> =
        (0..names.len()).filter(|&at| Some(at) != n && Some(at) != value).collect();
    let mut error = find(&ERROR).or_else(|| rest.iter().rev().copied().find(is_error));
    rest.retain(|&at| Some(at) != error && row.get(at).is_some_and(Cell::is_value));
    let wanted = usize::from(n.is_none()) + usize::from(value.is_none());
    if rest.len() > wanted {
        rest.retain(|&at| !INDEX.contains(&&*names[at]));
    } else if rest.len() < wanted {
        // In `n, error`, the error is the sequence.
        rest.extend(error.take());
    }
    let mut rest = rest.into_iter();
    let (n, named) = (n.or_else(|| rest.next()), value);
    match (n, named.or_else(|| rest.next())) {
        (Some(n), Some(value)) if named.is_some() || rest.next().is_none() => {
            let is_radius = error.is_some_and(|at| names[at] == "radius");
            Ok(Columns { n, value, error, is_radius, quantity: find(&["quantity"]) })
        }
        _ => Err(header[0].place().error(
            "it is not clear which column is which; name them `n`, `value` and any `error`",
        )),
    }
}
