//! An expansion in 1/n, as a sum and as a table of coefficients.

use rug::Rational;

use super::{NATS, grouped, label, words};
use crate::SeriesTerm;
use crate::report::document::{Block, Line, Row, Span, Table, formula, number, paragraph, text};
use crate::report::{Swept, typeset};

pub fn blocks(model: &str, quantity: &str, order: &str, terms: &[Swept<SeriesTerm>]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for group in grouped(terms, |term| (&term.params, &term.item.entry.index)).into_values() {
        let name = label(quantity, &group[0].item.entry, &group[0].params);
        blocks.push(Block::Paragraph([name, sum(group.iter().map(|term| &term.item))].concat()));
        let row = |Swept { item, .. }: &Swept<SeriesTerm>| {
            let mut cells =
                [&item.power, &item.value, &item.radius].map(|value| vec![number(value)]).to_vec();
            cells.push(item.exact.iter().map(formula).collect());
            Row::from(cells)
        };
        let mut header = words(["power of ", "coefficient", "radius", "exact"]);
        header[0].push(formula("1/n"));
        blocks.push(Block::Table(
            Table { header, keys: 1, rows: group.into_iter().map(row).collect() }.compact(),
        ));
    }
    if terms.is_empty() {
        blocks.push(Block::Paragraph(vec![
            formula(quantity),
            text(" has no terms up to "),
            formula(format!("1/n^{order}")),
        ]));
    }
    blocks.push(paragraph(format!("Model {model}. {NATS} The coefficients are certified.")));
    blocks
}

fn math(plain: &str, latex: &str) -> Span {
    Span::Math { plain: plain.into(), latex: latex.into() }
}

/// Such as ` = 1/(4n) - 1/(16n^2) + ...`.
fn sum<'a>(terms: impl Iterator<Item = &'a SeriesTerm>) -> Line {
    let mut line = vec![math(" = ", "{}={}")];
    for term in terms.filter(|term| term.value != "0" || term.radius != "0") {
        match (line.len() == 1, term.value.starts_with('-')) {
            (true, false) => {}
            (true, true) => line.push(math("-", "-")),
            (false, false) => line.push(math(" + ", "{}+{}")),
            (false, true) => line.push(math(" - ", "{}-{}")),
        }
        line.push(size(term));
    }
    if line.len() == 1 {
        line.push(number("0"));
    }
    line.push(math(" + ...", "{}+\\cdots"));
    line
}

/// A term without its sign.
fn size(term: &SeriesTerm) -> Span {
    let digits = term.value.trim_start_matches('-');
    let fraction =
        term.exact.as_ref().and_then(|exact| exact.parse::<Rational>().ok()).map(Rational::abs);
    let both = |digits: &str| (digits.to_string(), typeset::decimal(digits, false));
    let (mut above, mut below) = match fraction {
        Some(fraction) => {
            (both(&fraction.numer().to_string()), both(&fraction.denom().to_string()))
        }
        None if digits == "0" => (
            (format!("(0 ± {})", term.radius), format!("(0\\pm {})", both(&term.radius).1)),
            both("1"),
        ),
        None => (both(digits), both("1")),
    };
    let (side, power) = match term.power.strip_prefix('-') {
        Some(power) => (&mut above, power),
        None => (&mut below, term.power.as_str()),
    };
    if power != "0" {
        let (plain, latex) = if side.0 == "1" { Default::default() } else { side.clone() };
        *side = match power {
            "1" => (plain + "n", latex + "n"),
            _ if power.contains('/') => {
                (format!("{plain}n^({power})"), format!("{latex}n^{{{power}}}"))
            }
            _ => (format!("{plain}n^{power}"), format!("{latex}n^{{{power}}}")),
        };
    }
    if below.0 == "1" {
        return math(&above.0, &above.1);
    }
    let is_product = below.0.contains('n') && !below.0.starts_with('n');
    let divisor = if is_product { format!("({})", below.0) } else { below.0 };
    math(
        &format!("{}/{divisor}", above.0),
        &format!("{{\\displaystyle\\frac{{{}}}{{{}}}}}", above.1, below.1),
    )
}
