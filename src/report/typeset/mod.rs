//! Text, numbers and formulas in LaTeX that needs no package.

mod mathematics;
mod symbols;

use super::document::printable;
use crate::error::Place;
use crate::formula::{Claim, Expr};

/// More digits than this may be broken across lines.
const UNBROKEN: usize = 60;

/// A formula or a claim as mathematics; anything else as typewriter text.
pub fn formula(source: &str) -> String {
    let place = Place::new("formula", source);
    // TeX cannot break a line inside a fraction.
    let has_long_number =
        source.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() > UNBROKEN);
    let latex = Expr::parse(&place)
        .map(|formula| mathematics::formula(&formula))
        .or_else(|_| Claim::parse(&place).map(|claim| mathematics::claim(&claim)));
    match latex {
        Ok(latex) if !has_long_number => format!("${latex}$"),
        _ => format!("\\texttt{{{}}}", breakable(source, escape)),
    }
}

/// Writes `text` by `piece`, in pieces between which a line may break if the text is long.
fn breakable(text: &str, piece: impl Fn(&str) -> String) -> String {
    let characters: Vec<_> = text.chars().collect();
    let length = if characters.len() > UNBROKEN { 5 } else { UNBROKEN };
    // The ends of the lines keep a long number within TeX's buffer, and the braces keep a leading space.
    characters
        .chunks(length)
        .map(|part| piece(&String::from_iter(part)))
        .collect::<Vec<_>>()
        .join("\\allowbreak%\n{}")
}

/// A decimal such as `-1.5e-7`, or its part on one side of the point, in mathematics.
pub fn decimal(text: &str, italic: bool) -> String {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, ""));
    let (sign, digits) = mantissa.strip_prefix('-').map_or(("", mantissa), |digits| ("-", digits));
    let digits = match digits {
        "inf" => "\\infty".into(),
        _ => breakable(
            digits,
            |part| if italic { format!("\\mathit{{{part}}}") } else { part.into() },
        ),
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
            ("-(a + b)/c/d", r"(-(a + b)/c)/d"),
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
