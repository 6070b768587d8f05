//! Text for a terminal, with numbers aligned on the decimal point.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::report::document::{Block, COLUMNS, Line, Span, Table, plain, printable};

pub fn text(blocks: &[Block], colour: bool) -> String {
    let block = |block: &Block| match block {
        Block::Heading(words) => paint(&printable(words), Style::new().bold(), colour) + "\n",
        Block::Paragraph(spans) => line(spans, colour) + "\n",
        Block::Note(spans) => {
            textwrap::fill(&plain(spans), textwrap::Options::new(COLUMNS).break_words(false)) + "\n"
        }
        Block::List(items) => indented(items, colour),
        Block::Table(rows) => table(rows, colour),
        Block::File(text) => format!("{}\n", text.trim_end()),
    };
    let mut out = String::new();
    for (at, next) in blocks.iter().enumerate() {
        // A list belongs to the paragraph before it, and so does a note.
        let is_prose = |block: &Block| matches!(block, Block::Paragraph(_) | Block::Note(_));
        let goes_on = |last: &Block| {
            matches!(next, Block::List(_)) || matches!(next, Block::Note(_)) && is_prose(last)
        };
        if !blocks[..at].last().is_none_or(goes_on) {
            out.push('\n');
        }
        out += &block(next);
    }
    out
}

fn paint(words: &str, style: Style, colour: bool) -> String {
    if colour { format!("{style}{words}{style:#}") } else { words.into() }
}

fn line(spans: &[Span], colour: bool) -> String {
    let span = |span: &Span| match span {
        Span::Outcome(word, true) => paint(word, AnsiColor::Green.on_default(), colour),
        Span::Outcome(word, false) => paint(word, AnsiColor::Red.on_default().bold(), colour),
        Span::Text(_) | Span::Label(_) | Span::Formula(_) | Span::Math { .. } | Span::Number(_) => {
            span.plain().into()
        }
    };
    spans.iter().map(span).collect()
}

fn indented(lines: &[Line], colour: bool) -> String {
    lines.iter().map(|spans| format!("    {}\n", line(spans, colour))).collect()
}

/// A cell wider than this sticks out, so that one long fraction does not pad every row.
const WIDEST_PADDED: usize = COLUMNS;

fn whole_width(cell: &Line) -> Option<usize> {
    let [Span::Number(number)] = cell.as_slice() else { return None };
    Some(number.plain_parts().0.width()).filter(|&width| width <= WIDEST_PADDED)
}

struct Column {
    /// Where the decimal point stands.
    point: usize,
    width: usize,
}

impl Column {
    fn of(table: &Table, index: usize) -> Self {
        let point = table.column(index).filter_map(whole_width).max().unwrap_or(0);
        let indented = |cell| Self { point, width: 0 }.indent(cell) + plain(cell).width();
        let width =
            table.column(index).chain([&table.header[index]]).map(indented).max().unwrap_or(0);
        Self { point, width: width.min(WIDEST_PADDED) }
    }

    fn indent(&self, cell: &Line) -> usize {
        whole_width(cell).map_or(0, |whole| self.point - whole)
    }

    fn pad(&self, cell: &Line, colour: bool) -> String {
        let before = self.indent(cell);
        let after = self.width.saturating_sub(before + plain(cell).width());
        format!("{:before$}{}{:after$}", "", line(cell, colour), "")
    }
}

fn table(table: &Table, colour: bool) -> String {
    let columns: Vec<_> = (0..table.header.len()).map(|index| Column::of(table, index)).collect();
    let join = |cells: Vec<String>| format!("{}\n", cells.join("  ").trim_end());
    let cells = |cells: &[Line]| {
        join(columns.iter().zip(cells).map(|(at, cell)| at.pad(cell, colour)).collect())
    };
    let mut out = cells(&table.header);
    out += &join(columns.iter().map(|column| "-".repeat(column.width)).collect());
    for row in &table.rows {
        out += &cells(&row.cells);
        out += &indented(&row.details, colour);
    }
    out
}
