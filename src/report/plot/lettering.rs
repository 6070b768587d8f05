//! Text for a picture that TeX does not set: formulas in their usual signs, and lines that fit.

use crate::report::document::{Span, printable};
use crate::report::typeset::greek_letter;

/// A whole number as an exponent.
pub fn raised(exponent: &str) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    exponent.chars().map(|c| c.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize])).collect()
}

pub fn readable(spans: &[Span]) -> String {
    let span = |span: &Span| match span {
        Span::Formula(source) => signs(&printable(source)),
        Span::Text(_)
        | Span::Label(_)
        | Span::Math { .. }
        | Span::Number(_)
        | Span::Outcome(..) => span.plain().into(),
    };
    spans.iter().map(span).collect()
}

/// Such as `n²·γ` for `n^2*gamma`.
fn signs(source: &str) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
    let (mut out, mut rest) = (String::new(), source);
    while let Some(c) = rest.chars().next() {
        let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(c.len_utf8());
        let word;
        (word, rest) = rest.split_at(length);
        let is_power = out.ends_with('^') && !rest.trim_start().starts_with('^');
        match word {
            _ if is_power && word.bytes().all(|c| c.is_ascii_digit()) => {
                out.pop();
                out += &raised(word);
            }
            _ if let Some(letter) = greek_letter(word) => out.push(letter),
            "sqrt" => out.push('√'),
            "inf" => out.push('∞'),
            "*" => out.push('·'),
            "-" => out.push('−'),
            _ => out += word,
        }
    }
    out.replace("<=", "≤").replace(">=", "≥")
}

/// About the width of `text` in DejaVu Sans, in ems, and seldom less.
pub fn ems(text: &str) -> f64 {
    let of = |c: char| match c {
        _ if " iljI.,:;|'/·".contains(c) => 0.33,
        _ if "()[]ftr-⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c) => 0.41,
        _ if "mMW%@…".contains(c) => 1.0,
        _ if "w+=<>≤≥×−^#&~∞".contains(c) => 0.84,
        _ if c.is_uppercase() => 0.76,
        _ if c > '\u{2e7f}' => 1.0,
        _ => 0.64,
    };
    text.chars().map(of).sum()
}

/// `text` in lines of at most so many ems.
pub fn lines(text: &str, room: f64) -> Vec<String> {
    let wrapped = |columns: usize| textwrap::wrap(text, columns);
    let fits = |columns: &usize| wrapped(*columns).iter().all(|line| ems(line) <= room);
    let columns = (1..=(3.0 * room) as usize).rev().find(fits).unwrap_or(1);
    wrapped(columns).into_iter().map(Into::into).collect()
}
