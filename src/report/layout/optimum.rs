//! A supremum or an infimum, and where it is reached.

use super::{NATS, evidence_note, for_all, measured, with_params};
use crate::command::result::Optimum;
use crate::evidence::Evidence;
use crate::input::N;
use crate::report::Format;
use crate::report::document::{Block, formula, number, paragraph, text};

pub fn blocks(optima: &[Optimum], format: Format) -> Vec<Block> {
    let mut blocks = Vec::new();
    for optimum in optima {
        let Optimum { extreme, model, quantity, n, evidence, at, .. } = optimum;
        let sentence = [
            vec![
                text(format!("The {extreme} of ")),
                formula(quantity),
                text(format!(" on {model}")),
            ],
            with_params(&optimum.params),
            vec![text(format!(" for n = {n}"))],
            for_all(&optimum.over, " and "),
            vec![text(" is "), measured(&optimum.value, Some(&optimum.radius), *evidence)],
        ];
        let place = match at.n == N::INFINITE {
            true => vec![text("approached as "), formula("n"), text(" grows")],
            false => vec![
                text("reached, to within the radius, at "),
                formula("n"),
                text(" = "),
                number(at.n.to_string()),
            ],
        };
        let note = optimum
            .note
            .iter()
            .map(|note| vec![text(format!("short of the digits asked for: {note}"))]);
        let lines = [
            [place, with_params(&at.params)].concat(),
            vec![text(format!("evidence: {evidence}"))],
        ];
        blocks.extend([
            Block::Paragraph(sentence.concat()),
            Block::List(lines.into_iter().chain(note).collect()),
        ]);
    }
    let any_estimated = optima.iter().any(|optimum| optimum.evidence == Evidence::Estimated);
    blocks.push(paragraph(format!("{NATS} {}", evidence_note(any_estimated, format))));
    blocks
}
