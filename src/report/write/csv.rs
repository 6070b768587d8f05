//! Comma-separated values.

use crate::number::parse_decimal;
use crate::report::document::{Line, Span, Table, plain};

pub fn csv(table: &Table) -> String {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for cells in [&table.header].into_iter().chain(table.rows.iter().map(|row| &row.cells)) {
        writer.write_record(cells.iter().map(field)).expect("every row has a cell for each column");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any write"))
        .expect("the fields are text")
}

fn field(cell: &Line) -> String {
    let [Span::Text(text)] = cell.as_slice() else { return plain(cell) };
    // A spreadsheet would run such a cell as a formula of its own.
    let is_active =
        text.trim_start().starts_with(['=', '+', '-', '@']) && parse_decimal(text).is_err();
    if is_active { format!("'{text}") } else { text.clone() }
}
