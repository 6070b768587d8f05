//! Results that are formulas, in moments or in symbolic names.

use super::sign;
use crate::command::result::{Context, Exponent, SeriesTerm};
use crate::error::Place;
use crate::formula::{Expr, MOMENT, Node, Operator};
use crate::report::document::{Block, Line, formula, math, number, plain, text};

/// Such as `provided that gamma > 0 and p > 0`.
pub fn provided(conditions: &[String]) -> Option<Line> {
    let each = conditions.iter().map(|condition| vec![formula(condition)]);
    let all = each.collect::<Vec<_>>().join(&text(" and "));
    (!all.is_empty()).then(|| [vec![text("provided that ")], all].concat())
}

pub fn context_lines(Context { definitions, conditions }: &Context) -> Vec<Line> {
    let definition =
        |(name, value)| vec![text("where "), formula(name), math(" = ", "{}={}"), formula(value)];
    definitions.iter().flatten().map(definition).chain(provided(conditions)).collect()
}

pub fn context(context: &Context) -> Option<Block> {
    Some(context_lines(context)).filter(|lines| !lines.is_empty()).map(Block::List)
}

/// What a moment is, if one of the formulas has one.
pub fn moment_note<'a>(mut formulas: impl Iterator<Item = &'a String>) -> Option<Block> {
    let line = vec![
        text("With "),
        formula("c"),
        math(" = ", "{}={}"),
        formula("loss - risk - mean_w(loss - risk)"),
        text(", "),
        formula("moment(a1, a2, b1, b2)"),
        text(" is the mean of "),
        math(
            "c(a, 1) c(a, 2) c(b, 1) c(b, 2)",
            "c(W_a,Z_1)\\,c(W_a,Z_2)\\,c(W_b,Z_1)\\,c(W_b,Z_2)",
        ),
        text(
            ", where each letter is drawn from the limit posterior and each number from the data. A letter alone is its risk, and a number alone its mean loss, less the mean risk.",
        ),
    ];
    formulas.any(|own| own.contains(MOMENT)).then_some(Block::Note(line))
}

/// A short sum stands in one line, and a long one has a line for each term.
pub fn in_formulas(subject: Line, terms: &[&SeriesTerm], end: Line) -> Vec<Block> {
    const SHORT: usize = 90;
    let formulas = terms.iter().filter_map(|term| Some((&term.power, term.formula.as_deref()?)));
    let mut lines: Vec<Line> = Vec::new();
    for (power, coefficient) in formulas.filter(|(_, own)| *own != "0") {
        let term = over_power(coefficient, power);
        let size = term.trim_start_matches('-');
        lines.push(
            sign(lines.is_empty(), size != term).into_iter().chain([formula(size)]).collect(),
        );
    }
    lines.extend(lines.is_empty().then(|| vec![number("0")]));
    lines.push(end);
    match plain(&lines.concat()).len() <= SHORT {
        true => {
            vec![Block::Paragraph([subject, vec![math(" = ", "{}={}")], lines.concat()].concat())]
        }
        false => vec![
            Block::Paragraph([subject, vec![math(" =", "{}={}")]].concat()),
            Block::List(lines),
        ],
    }
}

/// A coefficient over a power of n, which joins its divisor.
fn over_power(coefficient: &str, Exponent(power): &Exponent) -> String {
    let size = power.clone().abs();
    let scale = match size.is_integer() {
        _ if power.is_zero() => return coefficient.into(),
        true if size == 1 => "n".into(),
        true => format!("n^{size}"),
        false => format!("n^({size})"),
    };
    let expr = Expr::parse(&Place::new("formula", coefficient));
    let is_sum =
        |x: &Expr| matches!(x.node(), Node::Binary(Operator::Add | Operator::Subtract, ..));
    let (above, below): (String, _) =
        match expr.as_ref().ok().filter(|x| !is_sum(x)).map(Expr::node) {
            Some(Node::Binary(Operator::Divide, above, below))
                if !is_sum(above) && !is_sum(below) =>
            {
                (above.place().text().into(), Some(below.place().text()))
            }
            Some(_) => (coefficient.into(), None),
            None => (format!("({coefficient})"), None),
        };
    let above = match (power.is_negative(), above.as_str()) {
        (false, _) => above,
        (true, "1" | "-1") => above.replace('1', &scale),
        (true, _) => format!("{above}*{scale}"),
    };
    match (power.is_negative(), below) {
        (true, Some(below)) if below.contains('*') => format!("{above}/({below})"),
        (true, Some(below)) => format!("{above}/{below}"),
        (true, None) => above,
        (false, Some(below)) => format!("{above}/({below}*{scale})"),
        (false, None) => format!("{above}/{scale}"),
    }
}
