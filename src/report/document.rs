//! What a layout makes and a writer takes: paragraphs and tables of typed text.

use std::borrow::Cow;

/// The width of a terminal.
pub const COLUMNS: usize = 120;

/// Digits that are already rounded. No writer rounds them again.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub value: String,
    pub error: Option<String>,
    pub estimated: bool,
}

/// A run of text of one kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Text(String),
    /// A user's text, in which LaTeX sets what stands between two `$` as mathematics.
    Label(String),
    /// A formula, a claim or a closed form, in the language of formulas.
    Formula(String),
    /// Mathematics that the language of formulas cannot write.
    Math {
        plain: String,
        latex: String,
    },
    Number(Number),
    /// A verdict, and whether it is welcome.
    Outcome(String, bool),
}

/// A paragraph, or the content of a cell.
pub type Line = Vec<Span>;

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub cells: Vec<Line>,
    /// Lines below the row that span the table.
    pub details: Vec<Line>,
    /// Whether a rule sets the row apart from the one above.
    pub ruled: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub header: Vec<Line>,
    /// How many leading columns say what a row is about. They are repeated if the table is split.
    pub keys: usize,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub enum Block {
    Heading(String),
    Paragraph(Line),
    /// A paragraph that `--no-notes` leaves out.
    Note(Line),
    List(Vec<Line>),
    Table(Table),
    /// The text of a model file.
    File(String),
}

pub fn text(text: impl Into<String>) -> Span {
    Span::Text(text.into())
}

pub fn formula(formula: impl Into<String>) -> Span {
    Span::Formula(formula.into())
}

pub fn math(plain: &str, latex: &str) -> Span {
    Span::Math { plain: plain.into(), latex: latex.into() }
}

pub fn number(value: impl Into<String>) -> Span {
    Span::Number(Number { value: value.into(), error: None, estimated: false })
}

pub fn paragraph(words: impl Into<String>) -> Block {
    Block::Paragraph(vec![text(words)])
}

pub fn note(words: impl Into<String>) -> Block {
    Block::Note(vec![text(words)])
}

/// `text` on one line, with nothing that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    }
}

impl Number {
    /// The sign and the whole part, and the rest.
    pub fn split(&self) -> (&str, &str) {
        self.value.split_at(self.value.find(['.', 'e']).unwrap_or(self.value.len()))
    }

    /// [`Self::split`], with a mark before an estimate and the error at the end.
    pub fn plain_parts(&self) -> (String, String) {
        let (whole, rest) = self.split();
        let error = self.error.as_ref().map_or_else(String::new, |error| format!(" ± {error}"));
        (format!("{}{whole}", if self.estimated { "≈ " } else { "" }), format!("{rest}{error}"))
    }
}

impl Span {
    pub fn plain(&self) -> Cow<'_, str> {
        match self {
            Self::Text(plain)
            | Self::Label(plain)
            | Self::Formula(plain)
            | Self::Math { plain, .. }
            | Self::Outcome(plain, _) => printable(plain),
            Self::Number(number) => {
                let (whole, rest) = number.plain_parts();
                (whole + &rest).into()
            }
        }
    }
}

pub fn plain(line: &[Span]) -> String {
    line.iter().map(Span::plain).collect()
}

impl From<Vec<Line>> for Row {
    fn from(cells: Vec<Line>) -> Self {
        Self { cells, ..Self::default() }
    }
}

impl Table {
    pub fn has_details(&self) -> bool {
        self.rows.iter().any(|row| !row.details.is_empty())
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = &Line> {
        self.rows.iter().map(move |row| &row.cells[index])
    }

    /// The table without the columns that no row uses.
    pub fn compact(mut self) -> Self {
        let used: Vec<bool> = (0..self.header.len())
            .map(|index| self.column(index).any(|cell| !cell.is_empty()))
            .collect();
        self.keys = used[..self.keys].iter().filter(|&&used| used).count();
        for cells in self.rows.iter_mut().map(|row| &mut row.cells).chain([&mut self.header]) {
            let mut used = used.iter();
            cells.retain(|_| used.next() == Some(&true));
        }
        self
    }
}
