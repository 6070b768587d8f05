//! Text, numbers and formulas in LaTeX that needs no package.

mod label;
mod mathematics;
mod symbols;
mod width;

use super::document::{Number, Span, printable};
use crate::error::Place;
use crate::formula::{Claim, Expr};

pub use symbols::greek_letter;
pub use width::{EM, width};

/// More characters than this may be broken across lines: as many fit any column.
const UNBROKEN: usize = 40;

pub fn line(spans: &[Span]) -> String {
    let span = |span: &Span| match span {
        Span::Text(words) | Span::Outcome(words, true) => words_of(words),
        Span::Label(words) => label::label(words),
        Span::Outcome(word, false) => format!("\\textbf{{{word}}}"),
        Span::Formula(source) => formula(source),
        Span::Math { latex, .. } => format!("${latex}$"),
        Span::Number(number) if number.value.len() > UNBROKEN => in_pieces(number),
        Span::Number(number) => format!("${}$", number_parts(number).concat()),
    };
    spans.iter().map(span).collect()
}

/// The same for a narrow place, where any number may have to break.
pub fn breakable_line(spans: &[Span]) -> String {
    if let [Span::Number(number)] = spans { in_pieces(number) } else { line(spans) }
}

/// The mathematics before the decimal point, and from it on. Estimated digits are italic.
pub fn number_parts(number: &Number) -> [String; 2] {
    let (whole, rest) = number.split();
    [decimal(whole, number.estimated), decimal(rest, number.estimated) + &error(number)]
}

fn error(number: &Number) -> String {
    number.error.iter().map(|error| format!("{{}}\\pm {}", decimal(error, false))).collect()
}

fn in_pieces(number: &Number) -> String {
    format!("${}{}$", digits(&number.value, number.estimated, 0), error(number))
}

/// Text in which a long word, such as a path or a list of n, may break.
fn words_of(text: &str) -> String {
    text.split(' ').map(|word| breakable(word, UNBROKEN, escape)).collect::<Vec<_>>().join(" ")
}

/// A formula or a claim as mathematics; anything else as typewriter text.
fn formula(source: &str) -> String {
    let place = Place::new("formula", source);
    // TeX cannot break a line inside a fraction.
    let has_long_number =
        source.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() > UNBROKEN);
    let latex = Expr::parse(&place)
        .map(|formula| mathematics::formula(&formula))
        .or_else(|_| Claim::parse(&place).map(|claim| mathematics::claim(&claim)));
    match latex {
        // TeX breaks a formula only at a sum or a relation. As a last resort it may break a product.
        Ok(latex) if !has_long_number && source.len() > UNBROKEN => {
            let pieces = latex.split_inclusive("\\,").flat_map(|piece| piece.split_inclusive('/'));
            format!("${}$", pieces.collect::<Vec<_>>().join("\\penalty9000 "))
        }
        Ok(latex) if !has_long_number => format!("${latex}$"),
        _ => format!("\\texttt{{{}}}", breakable(source, UNBROKEN, escape)),
    }
}

/// Writes `text` by `piece`, in pieces between which a line may break if it is longer than `most`.
fn breakable(text: &str, most: usize, piece: impl Fn(&str) -> String) -> String {
    let characters: Vec<_> = text.chars().collect();
    let length = if characters.len() > most { 5 } else { most.max(1) };
    // The ends of the lines keep a long number within TeX's buffer, and the braces keep a leading space.
    characters
        .chunks(length)
        .map(|part| piece(&String::from_iter(part)))
        .collect::<Vec<_>>()
        .join("\\allowbreak%\n{}")
}

/// A decimal such as `-1.5e-7`, or its part on one side of the point, in mathematics.
pub fn decimal(text: &str, italic: bool) -> String {
    digits(text, italic, 64)
}

fn digits(text: &str, italic: bool, unbroken: usize) -> String {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, ""));
    let (sign, digits) = mantissa.strip_prefix('-').map_or(("", mantissa), |digits| ("-", digits));
    let digits = match digits {
        "inf" => "\\infty".into(),
        _ => breakable(digits, unbroken, |part| {
            if italic { format!("\\mathit{{{part}}}") } else { part.into() }
        }),
    };
    let power =
        if exponent.is_empty() { String::new() } else { format!("{{\\times}}10^{{{exponent}}}") };
    format!("{sign}{digits}{power}")
}

/// Text that stays text, and that pdflatex can set in its default fonts.
pub fn escape(text: &str) -> String {
    let escape = |c| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        // After `\\`, these would be read as its options.
        '[' | ']' | '*' | '`' => format!("{{{c}}}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' => "\\texttt{\"}".into(),
        _ if c.is_ascii() || symbols::is_in_text_font(c) => c.to_string(),
        _ => symbols::character(c)
            .map_or_else(|| format!("(U+{:04X})", c as u32), |latex| format!("${latex}$")),
    };
    printable(text).chars().map(escape).collect::<String>().replace("--", "-{}-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_set_as_mathematics() {
        for (source, latex) in [
            ("n^2*iskl_i", r"n^{2}\,I_{\mathrm{SKL}}(W;Z_i)"),
            ("gamma/(2*n)", r"\gamma/(2\,n)"),
            ("3/4*log(3) - log(2)", r"(3/4)\,\log(3) - \log(2)"),
            ("a - (b - c)", r"a - (b - c)"),
            ("(a - b) - c*2", r"a - b - c\cdot 2"),
            ("a*-b", r"a\cdot (-b)"),
            ("(-a)^b^c", r"(-a)^{b^{c}}"),
            ("(a^b)^c", r"(a^{b})^{c}"),
            ("1e-3^2", r"(1{\times}10^{-3})^{2}"),
            ("-(a + b)/c/d", r"-((a + b)/c)/d"),
            ("-a*b/2", r"-a\,b/2"),
            ("limit_posterior^2", r"{P^{\infty}(w)}^{2}"),
            ("abs(my_x) <= sqrt(sigma2)", r"|\mbox{\itshape my\_x}| \le \sqrt{\sigma_{2}}"),
            ("gap = o(1/n)", r"\mathrm{gap} = o(1/n)"),
        ] {
            assert_eq!(formula(source), format!("${latex}$"), "{source}");
        }
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(
            escape("50% of $x_1 & \\input{γ} 漢"),
            r"50\% of \$x\_1 \& \textbackslash{}input\{$\gamma$\} (U+6F22)"
        );
        assert_eq!(formula("not a formula#"), r"\texttt{not a formula\#}");
    }
}
