//! An expansion, as a sum and as a table of coefficients.

use indexmap::IndexSet;
use rug::Rational;

use super::general::{context, in_formulas, moment_note};
use super::{NATS, grouped, label, sign, words};
use crate::command::result::{Expansion, Exponent, Part, Remainder, Rest, SeriesTerm};
use crate::evidence::Evidence;
use crate::report::document::{Block, Line, Row, Span, Table, formula, math, note, number, text};
use crate::report::typeset;

pub fn blocks(expansion: &Expansion) -> Vec<Block> {
    let Expansion { model, quantity, order, terms, rests, .. } = expansion;
    let (terms, rests) = (grouped(terms, |term| &term.part), grouped(rests, |rest| &rest.part));
    let mut blocks = Vec::new();
    let bounded_parts = expansion.remainder.iter().chain(&expansion.remainders).map(|x| &x.part);
    for part in
        terms.keys().chain(rests.keys()).copied().chain(bounded_parts).collect::<IndexSet<_>>()
    {
        let own = terms.get(part).map_or(&[][..], Vec::as_slice);
        let rest = rests.get(part).map(|rests| rests[0]);
        let remainder =
            expansion.remainder.iter().chain(&expansion.remainders).find(|x| x.part == *part);
        let end = remainder.map_or_else(|| left_out(rest), bounded);
        if expansion.context.definitions.is_some() {
            blocks.extend(in_formulas(
                label(quantity, &part.entry, &part.params),
                own,
                [end, residue(part)].concat(),
            ));
            continue;
        }
        let line = [label(quantity, &part.entry, &part.params), sum(own), end, residue(part)];
        blocks.push(Block::Paragraph(line.concat()));
        blocks.extend((!own.is_empty()).then(|| Block::Table(table(own))));
    }
    if blocks.is_empty() {
        let last = formula(format!("1/n^{order}"));
        blocks.push(Block::Paragraph(vec![formula(quantity), text(" has no terms up to "), last]));
    }
    blocks.extend(context(&expansion.context));
    let standing = match expansion.evidence {
        Evidence::Exact => "exact",
        Evidence::Certified => "certified",
        Evidence::Agrees | Evidence::Sampled | Evidence::Estimated => {
            "certified, if a number that cannot be told from zero is zero"
        }
    };
    blocks.push(note(format!("Model {model}. {NATS} The coefficients are {standing}.")));
    blocks.extend(moment_note(expansion.terms.iter().filter_map(|term| term.formula.as_ref())));
    blocks
}

fn residue(part: &Part) -> Line {
    Vec::from_iter(
        part.residue
            .map(|[remainder, modulus]| text(format!(", for n = {remainder} modulo {modulus}"))),
    )
}

fn table(terms: &[&SeriesTerm]) -> Table {
    let has_logs = terms.iter().any(|term| !term.logs.is_zero());
    let row = |term: &&SeriesTerm| {
        let logs = Vec::from_iter(has_logs.then(|| number(term.logs.to_string())));
        let (power, exact) =
            (number(term.power.to_string()), term.exact.iter().map(formula).collect());
        let factor = term.factor.iter().map(formula).collect();
        Row::from(vec![
            vec![power],
            logs,
            vec![number(&term.value)],
            vec![number(&term.radius)],
            exact,
            factor,
        ])
    };
    let mut header = words(["power of ", "power of ", "coefficient", "radius", "exact", "factor"]);
    header[0].push(formula("1/n"));
    header[1].push(formula("log(n)"));
    Table { header, keys: 1, rows: terms.iter().map(row).collect() }.compact()
}

/// Such as ` = 1/(4n) - 1/(16n^2)`.
fn sum(terms: &[&SeriesTerm]) -> Line {
    let mut line = Vec::new();
    for term in terms.iter().filter(|term| term.value != "0" || term.radius != "0") {
        line.extend(sign(line.is_empty(), term.value.starts_with('-')));
        line.push(size(term));
        line.extend(term.factor.iter().flat_map(|factor| [math("*", "\\,"), formula(factor)]));
    }
    if line.is_empty() {
        line.push(number("0"));
    }
    line.insert(0, math(" = ", "{}={}"));
    line
}

fn left_out(rest: Option<&Rest>) -> Line {
    match rest {
        Some(rest) => vec![math(" + O(", "{}+O("), formula(&rest.order), math(")", ")")],
        None => vec![math(" + ...", "{}+\\cdots")],
    }
}

/// Such as ` + R/n^3, where 0.06 <= R <= 0.08 for every n >= 10`.
fn bounded(Remainder { from, power, lower, upper, .. }: &Remainder) -> Line {
    let (mut above, mut below) =
        (Product { plain: "R".into(), latex: "R".into(), factors: 1 }, Product::of("1"));
    if !power.is_zero() {
        (if power.0 < 0 { &mut above } else { &mut below }).times(["n", "n"], power);
    }
    let [least, most] = [lower, upper].map(|bound| typeset::decimal(bound, false));
    vec![
        math(" + ", "{}+{}"),
        quotient(above, below),
        text(", where "),
        math(&format!("{lower} <= R <= {upper}"), &format!("{least}\\le R\\le {most}")),
        text(" for every "),
        math(&format!("n >= {from}"), &format!("n\\ge {from}")),
    ]
}

/// The top or the bottom of a fraction.
struct Product {
    plain: String,
    latex: String,
    factors: usize,
}

impl Product {
    fn of(digits: &str) -> Self {
        Self {
            plain: digits.into(),
            latex: typeset::decimal(digits, false),
            factors: usize::from(digits != "1"),
        }
    }

    /// Multiplies it by a base, given as text and as LaTeX, to the size of `power`.
    fn times(&mut self, [plain, latex]: [&str; 2], Exponent(power): &Exponent) {
        if self.factors == 0 {
            (self.plain, self.latex) = Default::default();
        }
        let power = power.clone().abs();
        let size =
            if *power.denom() < 1000 { power.to_string() } else { Exponent(power).to_string() };
        let space = if self.factors > 0 && plain != "n" { " " } else { "" };
        let (plain_power, latex_power) = match size.as_str() {
            "1" => Default::default(),
            _ if size.contains('/') => (format!("^({size})"), format!("^{{{size}}}")),
            _ => (format!("^{size}"), format!("^{{{size}}}")),
        };
        self.plain += &format!("{space}{plain}{plain_power}");
        self.latex += &format!("{latex}{latex_power}");
        self.factors += 1;
    }
}

/// A term without its sign or its factor.
fn size(term: &SeriesTerm) -> Span {
    let fraction =
        term.exact.as_ref().and_then(|exact| exact.parse::<Rational>().ok()).map(Rational::abs);
    let (mut above, mut below) = match (fraction, term.value.trim_start_matches('-')) {
        (Some(fraction), _) => {
            (Product::of(&fraction.numer().to_string()), Product::of(&fraction.denom().to_string()))
        }
        (None, "0") => {
            let latex = format!("(0\\pm {})", typeset::decimal(&term.radius, false));
            (
                Product { plain: format!("(0 ± {})", term.radius), latex, factors: 1 },
                Product::of("1"),
            )
        }
        (None, digits) => (Product::of(digits), Product::of("1")),
    };
    if !term.power.is_zero() {
        (if term.power.0 < 0 { &mut above } else { &mut below }).times(["n", "n"], &term.power);
    }
    if !term.logs.is_zero() {
        (if term.logs.0 > 0 { &mut above } else { &mut below })
            .times(["log(n)", "\\log(n)"], &term.logs);
    }
    quotient(above, below)
}

fn quotient(above: Product, below: Product) -> Span {
    let divisor = match below.factors {
        0 => return math(&above.plain, &above.latex),
        1 => below.plain,
        _ => format!("({})", below.plain),
    };
    let latex = format!("{{\\displaystyle\\frac{{{}}}{{{}}}}}", above.latex, below.latex);
    math(&format!("{}/{divisor}", above.plain), &latex)
}
