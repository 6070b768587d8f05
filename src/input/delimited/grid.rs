//! The rows of a table, parted from the title, the header and the notes around them.

use super::cell::{Cell, Kind};
use super::split::{self, Line};
use crate::error::{Error, Place, Result};
use crate::limits;

pub type Row = Vec<Cell>;

pub struct Grid {
    /// The last line of text above the rows. It need not be as wide as they are.
    pub header: Option<Row>,
    /// The last comment above the rows, which is where NumPy and gnuplot put a header.
    pub comment: Option<Row>,
    /// At least one, with numbers respelt. They may differ in length.
    pub rows: Vec<Row>,
    pub delimiter: char,
}

impl Grid {
    pub fn read(file: &Place) -> Result<Self> {
        if let Some(at) = file.text().find('\0') {
            let cause = "this is not text; save the table as CSV in UTF-8";
            return Err(Error::input(format!("{}, byte {at}: {cause}", file.name())));
        }
        let delimiter = split::delimiter(file.text());
        let mut room = 2 * limits::ARRAY_ENTRIES;
        let mut cells = |line: &Line| {
            let cell = |at: std::ops::Range<usize>| {
                Cell::new(file.part(line.start + at.start..line.start + at.end))
            };
            let mut row: Row = split::fields(line.text, delimiter).take(room).map(cell).collect();
            room = room.checked_sub(row.len() + 1).ok_or_else(|| too_large(file))?;
            row.truncate(
                row.iter().rposition(|cell| cell.kind != Kind::Empty).map_or(0, |last| last + 1),
            );
            row.shrink_to_fit();
            Ok(row)
        };
        let (mut rows, mut comment, mut has_values) = (Vec::new(), None, false);
        for line in split::lines(file.text()) {
            if !line.is_comment {
                let row = cells(&line)?;
                has_values |= row.iter().any(Cell::is_value);
                rows.extend((!row.is_empty()).then_some(row));
            } else if !has_values {
                comment = Some(line);
            }
        }
        let comment = comment.as_ref().map(cells).transpose()?;

        let valued: Vec<_> = rows.iter().filter(|row| row.iter().any(Cell::is_value)).collect();
        let Some(typical) = valued.get(valued.len() * 2 / 3).map(|row| Shape::of(row)) else {
            return Err(Error::input(format!("{} holds no numbers", file.name())));
        };
        let above = rows.iter().take_while(|row| typical.is_text(row) || typical.may_be_text(row));
        let above = above
            .enumerate()
            .filter(|(_, row)| typical.is_text(row))
            .last()
            .map_or(0, |(i, _)| i + 1);
        let mut header = rows.drain(..above).next_back();
        while rows.last().is_some_and(|row| typical.is_note(row)) {
            rows.pop();
        }
        // Files that were joined repeat their header.
        rows.retain(|row| {
            header
                .as_ref()
                .is_none_or(|header| !row.iter().map(Cell::text).eq(header.iter().map(Cell::text)))
        });

        // A table need not start in a spreadsheet's first column.
        let margin = |row: &Row| row.iter().take_while(|cell| cell.kind == Kind::Empty).count();
        let margin_of_all = rows.iter().map(margin).min().unwrap_or(0);
        for row in rows.iter_mut().chain(&mut header) {
            row.drain(..margin_of_all.min(margin(row)));
        }
        let mark = decimal_mark(&rows, delimiter);
        rows.iter_mut().flatten().try_for_each(|cell| cell.respell(mark))?;
        Ok(Self { header, comment, rows, delimiter })
    }
}

pub fn too_large(file: &Place) -> Error {
    Error::limit(format!("{} has more than {} entries", file.name(), limits::ARRAY_ENTRIES))
}

/// An error at the end of a row that is not `width` long.
pub fn ragged(row: &Row, width: usize) -> Error {
    let message = format!("the rows are {width} wide, but this one is {}", row.len());
    row[width.min(row.len() - 1)].place().error(message)
}

/// The length that most rows have.
pub fn usual_width(rows: &[Row]) -> usize {
    let mut widths: Vec<_> = rows.iter().map(Vec::len).collect();
    widths.sort_unstable();
    widths[widths.len() / 2]
}

/// The one mark that the file's unambiguous numbers use.
fn decimal_mark(rows: &[Row], delimiter: char) -> Option<char> {
    let uses = |mark| rows.iter().flatten().any(|cell| cell.decimal_mark() == Some(mark));
    match (uses('.'), uses(',')) {
        (true, false) => Some('.'),
        (false, true) => Some(','),
        // Semicolons are what spreadsheets write where the comma is the decimal mark.
        (false, false) if delimiter == ';' => {
            let has_point = rows
                .iter()
                .flatten()
                .any(|cell| cell.kind == Kind::Number && cell.text().contains('.'));
            (!has_point).then_some(',')
        }
        _ => None,
    }
}

/// What a row is made of.
#[derive(Clone, Copy)]
struct Shape {
    words: usize,
    values: usize,
    starts_with_word: bool,
}

impl Shape {
    fn of(row: &Row) -> Self {
        let first = row.iter().find(|cell| cell.kind != Kind::Empty);
        Self {
            words: row.iter().filter(|cell| cell.kind == Kind::Word).count(),
            values: row.iter().filter(|cell| cell.is_value()).count(),
            starts_with_word: first.is_some_and(|cell| cell.kind == Kind::Word),
        }
    }

    /// Whether `row`, above rows of this shape, is a title or a header. A title may have a number in it.
    fn is_text(self, row: &Row) -> bool {
        let row = Self::of(row);
        let is_other_width = row.words + row.values != self.words + self.values;
        row.values == 0
            || row.starts_with_word && row.words + usize::from(is_other_width) >= self.words + 2
    }

    /// Whether `row` belongs to the title if a header follows it, as `Run, 5` does.
    fn may_be_text(self, row: &Row) -> bool {
        let row = Self::of(row);
        row.starts_with_word && (!self.starts_with_word || row.values != self.values)
    }

    /// Whether `row`, below rows of this shape, is a remark.
    fn is_note(self, row: &Row) -> bool {
        let is_phrase = row.len() > 2 || row[0].text().contains([' ', ':']);
        self.is_text(row) && is_phrase && (row.len() == 1 || row.len() != self.words + self.values)
    }
}
