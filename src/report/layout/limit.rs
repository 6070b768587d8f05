//! Limits: one in full, or several in a table.

use super::general::{context_lines, moment_note};
use super::{
    NATS, evidence_note, label, measured, param_cells, param_header, with_params, wording, words,
};
use crate::command::result::{Convergence, Correction, Limit, Limits};
use crate::evidence::Evidence;
use crate::family::Params;
use crate::report::Format;
use crate::report::document::{Block, Line, Row, Span, Table, formula, note, number, text};

fn value(limit: &Limit) -> Option<Span> {
    let digits =
        || limit.value.as_ref().map(|value| measured(value, limit.error.as_ref(), limit.evidence));
    limit.formula.as_ref().map(formula).or_else(digits)
}

fn verdict(limit: &Limit) -> Span {
    Span::Outcome(limit.verdict.to_string(), limit.verdict != Convergence::Undetermined)
}

/// What is known besides the verdict and the value.
fn details(limit: &Limit, has_evidence: bool) -> Vec<Line> {
    let standing = match limit.evidence {
        Evidence::Agrees => "certified, if a number that cannot be told from zero is zero".into(),
        Evidence::Exact | Evidence::Certified | Evidence::Sampled | Evidence::Estimated => {
            limit.evidence.to_string()
        }
    };
    let closed = |name: &str, form: &Option<String>| {
        form.as_ref().map(|form| vec![text(name), formula(form)])
    };
    let lines = [
        closed("exact: ", &limit.exact).filter(|_| limit.formula.is_none()),
        closed("a guess from the digits: ", &limit.guess),
        closed("grows like: ", &limit.growth),
        limit.note.as_ref().map(|note| vec![text(note)]),
        limit.advice.as_ref().map(|advice| vec![text(advice)]),
        (limit.verdict != Convergence::Undetermined && has_evidence).then(|| {
            vec![text(format!("evidence: {}, from {}", standing, wording::method(&limit.method)))]
        }),
    ];
    context_lines(&limit.context).into_iter().chain(lines.into_iter().flatten()).collect()
}

pub fn one(subject: Span, limit: &Limit) -> Vec<Block> {
    let mut sentence =
        vec![subject, text(if limit.verdict == Convergence::Undetermined { " is " } else { " " })];
    sentence.push(verdict(limit));
    sentence.extend(value(limit).into_iter().flat_map(|value| [text(" to "), value]));
    let mut blocks = vec![Block::Paragraph(sentence), Block::List(details(limit, true))];
    if !limit.corrections.is_empty() {
        let row = |fitted: &Correction| {
            let coefficient = measured(&fitted.value, None, limit.evidence);
            Row::from(vec![
                vec![formula(&fitted.term)],
                vec![coefficient],
                vec![number(&fitted.error)],
            ])
        };
        let rows = limit.corrections.iter().map(row).collect();
        blocks.push(Block::Table(Table {
            header: words(["correction", "coefficient", "error"]),
            keys: 1,
            rows,
        }));
    }
    blocks
}

pub fn of_formula(model: &str, quantity: &str, limit: &Limit) -> Vec<Block> {
    let note = [
        vec![text(format!("Model {model}"))],
        with_params(&limit.params),
        vec![text(format!(". {NATS}"))],
    ];
    let formulas = limit.formula.iter().chain(&limit.growth);
    [
        one(formula(quantity), limit),
        vec![Block::Note(note.concat())],
        Vec::from_iter(moment_note(formulas)),
    ]
    .concat()
}

pub fn several(Limits { model, quantity, limits }: &Limits, format: Format) -> Vec<Block> {
    let params = param_header(limits.first().map(|limit| &limit.params));
    let header = [params, words(["quantity", "verdict", "limit"])].concat();
    // In print, lines between the rows would break up the table, and the type shows the evidence.
    let is_for_print = format == Format::Latex;
    let row = |item: &Limit| {
        let own = vec![
            label(quantity, &item.entry, &Params::new()),
            vec![verdict(item)],
            Vec::from_iter(value(item)),
        ];
        let details =
            Vec::from_iter((!is_for_print).then(|| details(item, true).join(&text("; "))));
        Row { cells: [param_cells(&item.params), own].concat(), details, ruled: false }
    };
    let remark = |item: &Limit| {
        let (name, lines) = (label(quantity, &item.entry, &item.params), details(item, false));
        (is_for_print && !lines.is_empty())
            .then(|| [name, lines.join(&text("; "))].join(&text(": ")))
    };
    let table = Table { keys: header.len() - 2, header, rows: limits.iter().map(row).collect() };
    let any_estimated =
        limits.iter().any(|x| x.evidence == Evidence::Estimated && x.value.is_some());
    let remarks = Vec::from_iter(limits.iter().filter_map(remark));
    let last = note(format!("Model {model}. {NATS} {}", evidence_note(any_estimated, format)));
    [Block::Table(table)]
        .into_iter()
        .chain((!remarks.is_empty()).then_some(Block::List(remarks)))
        .chain([last])
        .collect()
}
