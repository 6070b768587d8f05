//! Text to lines, and lines to fields, each with its place.
//!
//! A CSV library would lose the places of fields, and would split `max(1, 2)`.

use std::ops::Range;

use super::cell::{self, Kind};

/// In order of preference. A space stands for any run of blanks.
const DELIMITERS: [char; 5] = ['\t', ';', '|', ',', ' '];
/// The delimiter is chosen on this many lines, and on this many fields of each.
const SAMPLE: usize = 100;

/// A line that is not blank.
pub struct Line<'a> {
    /// The offset of `text` in the file.
    pub start: usize,
    /// Without a comment's mark, or a comment at the end.
    pub text: &'a str,
    pub is_comment: bool,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut unread, mut end) = (text, 0);
    let lines = std::iter::from_fn(move || {
        let line;
        (line, unread) = unread.split_at(line_length(unread)?);
        Some(line)
    });
    lines.filter_map(move |line| {
        end += line.len();
        // A spreadsheet's `#N/A` is a bad value, and must not hide its row.
        let first = line.trim_start().split(DELIMITERS).next().unwrap_or_default().trim_end();
        let marks = ["#", "%", "//"].iter().filter(|_| cell::kind(first) != Kind::Missing);
        let comment = marks.into_iter().find_map(|mark| line.trim_start().strip_prefix(mark));
        let rest = comment.unwrap_or(line).trim_start_matches('\u{feff}');
        let text =
            rest.split(" # ").next().unwrap_or_default().trim_end_matches(['\n', '\r', '\u{1a}']);
        // Rules and fences, as in Markdown, and a spreadsheet's empty rows.
        let is_blank = text.starts_with("```")
            || text.chars().all(|c| c.is_whitespace() || ",;|-=:+\"".contains(c));
        (!is_blank).then_some(Line { start: end - rest.len(), text, is_comment: comment.is_some() })
    })
}

/// The length of the first line, or of the first few if a spreadsheet's cell has line breaks in its quotes.
fn line_length(text: &str) -> Option<usize> {
    let mut lengths = text.split_inclusive(['\n', '\r']).scan(0, |length, line| {
        *length += line.len();
        Some(*length)
    });
    let first = lengths.next()?;
    let is_open = |length: usize| text[..length].matches('"').count() % 2 == 1;
    let opens_field = || {
        text[..first]
            .rsplit_once('"')
            .is_some_and(|(before, _)| before.is_empty() || before.ends_with(&DELIMITERS[..4]))
    };
    let closed =
        (is_open(first) && opens_field()).then(|| lengths.take(6).find(|&length| !is_open(length)));
    Some(closed.flatten().unwrap_or(first))
}

/// The delimiter that makes the most values of the lines, and leaves the fewest others unexplained.
pub fn delimiter(text: &str) -> char {
    let is_operand = |text: &str| matches!(cell::kind(text), Kind::Number | Kind::Formula);
    let score = |delimiter: char| {
        let field = |text: &str| match cell::kind(text) {
            Kind::Number => 1,
            _ if DELIMITERS[..4].iter().any(|&other| fields(text, other).nth(1).is_some()) => -1,
            // `1 - p` is one value, but `-1 2` is two.
            Kind::Formula => {
                i32::from(fields(text, ' ').nth(1).is_none_or(|next| !is_operand(&text[next])))
            }
            Kind::Empty | Kind::Missing | Kind::Garbled | Kind::Word => 0,
        };
        let line = |line: Line| {
            fields(line.text, delimiter).take(SAMPLE).map(|at| field(&line.text[at])).sum::<i32>()
        };
        // A title has no say, whatever its punctuation.
        lines(text)
            .filter(|line| !line.is_comment)
            .take(SAMPLE)
            .map(line)
            .map(|score| score.max(0))
            .sum::<i32>()
    };
    DELIMITERS.into_iter().rev().max_by_key(|&delimiter| score(delimiter)).unwrap_or(',')
}

/// The fields of a line, without their blanks and quotes. A delimiter inside quotes or brackets is text.
pub fn fields(line: &str, delimiter: char) -> impl Iterator<Item = Range<usize>> {
    let is_delimiter = move |c: char| c == delimiter || delimiter == ' ' && c == '\t';
    let has_brackets = line.matches('(').count() == line.matches(')').count();
    let (mut depth, mut is_quoted, mut end) = (0, false, 0);
    let pieces = line.split(move |c: char| {
        is_quoted ^= c == '"';
        if has_brackets && !is_quoted {
            depth += i32::from(c == '(') - i32::from(c == ')');
        }
        is_delimiter(c) && !is_quoted && depth <= 0
    });
    pieces.filter_map(move |piece| {
        let start = end;
        end += piece.len() + 1;
        let trimmed = piece.trim();
        let quotes = [("\"", "\""), ("=\"", "\""), ("'", "'"), ("'", "")];
        let quoted =
            quotes.iter().find_map(|(open, close)| trimmed.strip_prefix(open)?.strip_suffix(close));
        let field = quoted.map_or(trimmed, str::trim);
        let offset = start + piece.find(field).unwrap_or(0);
        (delimiter != ' ' || !trimmed.is_empty()).then_some(offset..offset + field.len())
    })
}
