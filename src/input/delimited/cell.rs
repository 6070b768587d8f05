//! One field of a table: what kind of thing it is, and its spelling as a plain number.

use crate::error::{Place, Result};

const MINUS_SIGNS: [char; 8] = ['−', '–', '‐', '‑', '‒', '—', '﹣', '－'];
/// Marks that only ever separate thousands.
const GROUP_MARKS: [char; 7] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’', '_'];
const MISSING: [&str; 9] = ["nan", "-nan", "na", "n/a", "null", "none", "missing", "?", "-"];
const FUNCTIONS: [&str; 9] =
    ["log(", "ln(", "log2(", "log10(", "exp(", "sqrt(", "abs(", "min(", "max("];

/// A field of a table.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    place: Place,
    /// The text, where that differs from what the file has.
    respelt: Option<Box<str>>,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Number,
    /// A fraction, `inf`, or anything else that looks more like arithmetic than like a name.
    Formula,
    /// `nan` and its like.
    Missing,
    /// A number with a mark on it that may change its value, such as a sign in another encoding.
    Garbled,
    Word,
}

impl Cell {
    pub(super) fn new(place: Place) -> Self {
        Self { kind: kind(place.text()), place, respelt: None }
    }

    /// The text, with a decimal point, an ASCII minus, no thousands marks, and infinity as `inf`.
    pub fn text(&self) -> &str {
        self.respelt.as_deref().unwrap_or(self.place.text())
    }

    /// Where the field stands in its file.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Whether it stands where a number would, even if it is a bad one.
    pub(super) fn is_value(&self) -> bool {
        !matches!(self.kind, Kind::Empty | Kind::Word)
    }

    /// The text in lower case without a unit in brackets, spaces or punctuation, to compare with known names.
    pub(super) fn name(&self) -> String {
        let bare = self.text().split(['(', '[']).next().unwrap_or_default();
        bare.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    }

    /// Refuses a field that holds no value, or one of doubtful sign.
    pub(super) fn present(&self) -> Result<()> {
        match self.kind {
            Kind::Empty => Err(self.place.error("a value is missing here; fill it in, or remove the row")),
            Kind::Missing => Err(self
                .place
                .error(format!("`{}` is not a number; correct it, or remove the row", self.text()))),
            Kind::Garbled => Err(self.place.error(format!(
                "`{}` looks like a number with a stray character; correct it, or save the file as UTF-8",
                self.text()
            ))),
Kind::Formula
                if self
                    .text()
                    .strip_prefix('(')
                    .and_then(|text| text.strip_suffix(')'))
                    .is_some_and(is_number) =>
            {
                Err(self.place.error(
                    "a number in brackets is negative in a spreadsheet, but not in a formula; write its sign",
                ))
            }
            Kind::Number | Kind::Formula | Kind::Word => Ok(()),
        }
    }

    /// The decimal mark of a number that can be read in only one way.
    pub(super) fn decimal_mark(&self) -> Option<char> {
        let text = self.place.text();
        let mark =
            text.chars().rfind(|c| ['.', ','].contains(c)).filter(|_| self.kind == Kind::Number)?;
        match text.matches(mark).count() {
            1 => (!is_grouped(text, &[mark])).then_some(mark),
            _ => Some(if mark == '.' { ',' } else { '.' }),
        }
    }

    /// Settles the text. `usual` is the file's decimal mark, which decides whether 1,000 is a thousand.
    pub(super) fn respell(&mut self, usual: Option<char>) -> Result<()> {
        let original = self.place.text();
        let is_plain = |c| {
            matches!(c, b'0'..=b'9' | b'-' | b'+' | b'e' | b'E' | b'/')
                || c == b'.' && usual != Some(',')
        };
        if self.kind == Kind::Word || original.bytes().all(is_plain) {
            return Ok(());
        }
        let mut text = original.replace(MINUS_SIGNS, "-");
        if self.kind == Kind::Number {
            let Some(mark) = self.decimal_mark().or(usual).or((!text.contains(',')).then_some('.'))
            else {
                let (whole, decimal) = (text.replace(',', ""), text.replace(',', "."));
                return Err(self
                    .place
                    .error(format!("`{text}` may mean {whole} or {decimal}; write one of those")));
            };
            text.retain(|c| c == mark || !(GROUP_MARKS.contains(&c) || c == '.' || c == ','));
            text = text.replace(',', ".").replace(['d', 'D'], "e");
        } else if is_infinity(&text) {
            text = if text.starts_with('-') { "-inf" } else { "inf" }.into();
        }
        self.respelt = Some(text.into());
        Ok(())
    }
}

pub(super) fn kind(text: &str) -> Kind {
    if text.is_empty() {
        return Kind::Empty;
    }
    if is_number(text) {
        return Kind::Number;
    }
    let lower = text.to_lowercase().replace(MINUS_SIGNS, "-");
    let is_spreadsheet_error =
        lower == "#n/a" || lower.starts_with('#') && lower.ends_with(['!', '?']);
    if MISSING.contains(&&*lower) || is_spreadsheet_error {
        return Kind::Missing;
    }
    // Letters make a label, and ASCII a formula. What is neither may be a sign, or a unit.
    let is_stray = |c: char| !c.is_ascii() && !c.is_alphabetic() && !"∞°№§".contains(c);
    if lower.contains(is_stray)
        && matches!(kind(lower.replace(is_stray, "").trim()), Kind::Number | Kind::Formula)
    {
        return Kind::Garbled;
    }
    let is_arithmetic = lower.contains(['+', '-', '*', '/', '^', '('])
        && (lower.starts_with(|c: char| c.is_ascii_digit() || "+-.(".contains(c))
            || lower.starts_with("pi"))
        && lower.contains(char::is_alphanumeric)
        && !lower.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 5);
    let is_call = FUNCTIONS.iter().any(|function| lower.starts_with(function));
    if is_arithmetic || is_call || is_infinity(&lower) || lower == "pi" {
        Kind::Formula
    } else {
        Kind::Word
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(|c| c == '+' || c == '-' || MINUS_SIGNS.contains(&c)).unwrap_or(text)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit())
}

fn is_infinity(text: &str) -> bool {
    ["inf", "infinity", "∞"].iter().any(|name| unsigned(text).eq_ignore_ascii_case(name))
}

/// A whole number with one of `marks` between its thousands.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let Some((first, rest)) = unsigned(text).split_once(marks) else { return false };
    let is_thousands = |group: &str| group.len() == 3 && is_digits(group);
    is_digits(first)
        && first.len() <= 3
        && !first.starts_with('0')
        && rest.split(marks).all(is_thousands)
}

/// A decimal with either mark, perhaps grouped in thousands, perhaps with an exponent (Fortran's D too).
fn is_number(text: &str) -> bool {
    let (mantissa, exponent) =
        unsigned(text).split_once(['e', 'E', 'd', 'D']).unwrap_or((unsigned(text), "0"));
    let has_form = |mark, other| {
        let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
        let is_whole =
            is_digits(whole) || is_grouped(whole, &[other]) || is_grouped(whole, &GROUP_MARKS);
        is_whole && fraction.is_empty() || (is_whole || whole.is_empty()) && is_digits(fraction)
    };
    mantissa == unsigned(mantissa)
        && is_digits(unsigned(exponent))
        && (has_form('.', ',') || has_form(',', '.'))
}
