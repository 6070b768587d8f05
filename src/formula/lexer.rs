//! Splits a formula into tokens.

use super::syntax::too_large;
use crate::error::{Place, Result};
use crate::limits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number,
    Name(String),
    Symbol(&'static str),
    End,
}

/// Each spelling with its meaning, longest first.
const SYMBOLS: [(&str, &str); 23] = [
    ("**", "^"),
    ("==", "=="),
    ("<=", "<="),
    (">=", ">="),
    ("->", "->"),
    ("≤", "<="),
    ("≥", ">="),
    ("→", "->"),
    ("−", "-"),
    ("×", "*"),
    ("·", "*"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("^", "^"),
    ("(", "("),
    (")", ")"),
    (",", ","),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("~", "~"),
];

/// The tokens, of which the last is [`Token::End`].
pub fn tokens(place: &Place) -> Result<Vec<(Token, Place)>> {
    let text = place.text();
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let at = text.len() - rest.len();
        let (token, length) = if first.is_ascii_digit() || first == '.' {
            (Token::Number, number_length(rest))
        } else if first.is_alphabetic() || first == '_' {
            let length = run_length(rest, |c| c.is_alphabetic() || c.is_ascii_digit() || c == '_');
            let name = match &rest[..length] {
                "γ" => "gamma",
                "π" => "pi",
                "Θ" => "Theta",
                name => name,
            };
            (Token::Name(name.into()), length)
        } else if let Some((spelling, symbol)) =
            SYMBOLS.iter().find(|(spelling, _)| rest.starts_with(spelling))
        {
            (Token::Symbol(symbol), spelling.len())
        } else {
            let message = format!("`{}` has no meaning in a formula", first.escape_debug());
            return Err(place.part(at..at + first.len_utf8()).error(message));
        };
        tokens.push((token, place.part(at..at + length)));
        if tokens.len() > 4 * limits::FORMULA_SIZE {
            return Err(too_large(&place.part(at..at + length)));
        }
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, place.part(text.len()..text.len())));
    Ok(tokens)
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mantissa = run_length(text, |c| c.is_ascii_digit() || c == '.');
    let Some(signed) = text[mantissa..].strip_prefix(['e', 'E']) else { return mantissa };
    let exponent = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    match run_length(exponent, |c| c.is_ascii_digit()) {
        0 => mantissa,
        digits => text.len() - exponent.len() + digits,
    }
}
