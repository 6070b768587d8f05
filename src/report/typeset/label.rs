//! A user's text, with mathematics between `$` signs.

use super::{escape, symbols};

/// What reads or writes a file, changes the meaning of later text, or ends what the text stands in.
const NOT_MATHEMATICS: &str = "input include openin openout read write immediate def gdef edef xdef \
    let global catcode csname begin end par endinput stop usepackage newcommand renewcommand";

pub fn label(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        out += &escape(before);
        // Two prices are no pair.
        let pair = after.split_once('$').filter(|(_, end)| {
            !end.starts_with(char::is_numeric) || !after.starts_with(char::is_numeric)
        });
        let (set, end) = match pair.and_then(|(inside, end)| Some((mathematics(inside)?, end))) {
            Some((latex, end)) => (format!("${latex}$"), end),
            None => (escape("$"), after),
        };
        out += &set;
        rest = end;
    }
    out + &escape(rest)
}

/// `None` if it could reach outside its two `$`.
fn mathematics(text: &str) -> Option<String> {
    let (mut out, mut depth, mut is_escaped) = (String::new(), 0u32, false);
    for (at, c) in text.char_indices() {
        let word = || text[at..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
        match (is_escaped, c) {
            (true, '\\' | '(' | ')' | '[' | ']') | (false, '%' | '#' | '&') => return None,
            (true, _) if NOT_MATHEMATICS.split_whitespace().any(|own| own == word()) => {
                return None;
            }
            (false, '{') => depth += 1,
            (false, '}') => depth = depth.checked_sub(1)?,
            _ => {}
        }
        match c {
            ' '..='~' => out.push(c),
            _ => out += &format!(" {} ", symbols::character(c).filter(|_| !is_escaped)?),
        }
        is_escaped = c == '\\';
    }
    (depth == 0 && !is_escaped && !text.trim().is_empty() && !text.contains("^^")).then_some(out)
}

#[test]
fn only_a_sound_pair_is_mathematics() {
    for (text, latex) in [
        (r"for $0<\delta_{1}$ & 5%", r"for $0<\delta_{1}$ \& 5\%"),
        ("$γ≤n$", r"$ \gamma  \le n$"),
        ("$5 or $6", r"\$5 or \$6"),
        ("a $ b", r"a \$ b"),
        ("$$", r"\$\$"),
        ("$x}$", r"\$x\}\$"),
        ("$50%$", r"\$50\%\$"),
        (r"$\input{x}$", r"\$\textbackslash{}input\{x\}\$"),
        (r"$a\$", r"\$a\textbackslash{}\$"),
    ] {
        assert_eq!(label(text), latex);
    }
}
