//! How wide a piece of our own LaTeX is in print.

/// The size of `\small` Computer Modern in a 10pt article, in points.
pub const EM: f64 = 9.25;

/// About its width in points, in that type.
pub fn width(latex: &str) -> f64 {
    // The scale of each group that is open, and whether a script is about to start.
    let (mut scales, mut is_script, mut is_math, mut ems) = (vec![1.0], false, false, 0.0);
    let latex = latex.replace("\\penalty9000 ", "");
    let mut rest = latex.as_str();
    while let Some(c) = rest.chars().next() {
        let letters = |text: &str| text.chars().take_while(char::is_ascii_alphabetic).count();
        let length = match c {
            '\\' => 1 + letters(&rest[1..]).max(rest[1..].chars().next().map_or(0, char::len_utf8)),
            _ => c.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let scale = scales[scales.len() - 1] * if is_script { 0.78 } else { 1.0 };
        is_script = matches!(token, "^" | "_");
        match token {
            "{" => scales.push(scale),
            "}" => scales.truncate((scales.len() - 1).max(1)),
            "$" => is_math = !is_math,
            _ => ems += scale * of_token(token, is_math, scale == 1.0),
        }
    }
    ems * EM
}

fn of_token(token: &str, is_math: bool, is_spaced: bool) -> f64 {
    let space = |ems: f64| if is_spaced { ems } else { 0.0 };
    match token.strip_prefix('\\').unwrap_or(token) {
        "mathrm" | "mathit" | "mathcal" | "mbox" | "itshape" | "textbf" | "texttt" | "overline"
        | "allowbreak" | "displaystyle" => 0.0,
        "^" | "_" | "%" | "\n" if token.len() == 1 => 0.03,
        " " if is_math => 0.0,
        "," if token.len() > 1 => 0.17,
        "+" | "pm" if is_math => 0.78 + space(0.44),
        "-" if is_math => 0.78 + space(0.2),
        "=" | "<" | ">" | "le" | "ge" | "sim" | "to" => 0.85 + space(0.56),
        "," | ";" if is_math => 0.45,
        "cdot" | "mid" | "times" | "sqrt" | "otimes" => 0.82,
        "." | "," | ";" | ":" | "|" | "[" | "]" | "i" | "l" | "j" | " " => 0.32,
        "(" | ")" | "t" | "r" | "f" | "s" => 0.4,
        "m" | "w" | "W" | "M" | "infty" | "sum" => 1.0,
        name @ ("log" | "ln" | "exp" | "sin" | "cos" | "tan" | "sinh" | "cosh" | "tanh" | "min"
        | "max" | "Pr") => 0.52 * name.len() as f64,
        other if other.starts_with(char::is_uppercase) => 0.74,
        other if other.starts_with(char::is_numeric) => 0.5,
        _ => 0.56,
    }
}
