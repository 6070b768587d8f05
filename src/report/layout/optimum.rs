//! A supremum or an infimum, and where it is reached.

use super::{NATS, evidence_note, for_all, measured, with_gamma, with_params, wording};
use crate::command::result::{Extreme, Optimum};
use crate::evidence::Evidence;
use crate::input::N;
use crate::report::Format;
use crate::report::document::{Block, formula, math, note, number, text};

pub fn blocks(optima: &[Optimum], format: Format) -> Vec<Block> {
    let mut blocks = Vec::new();
    for optimum in optima {
        let Optimum { extreme, model, quantity, n, evidence, at, .. } = optimum;
        let name = match (at.n == N::INFINITE, extreme) {
            (true, Extreme::Maximum) => "supremum".into(),
            (true, Extreme::Minimum) => "infimum".into(),
            (false, _) => extreme.to_string(),
        };
        let sentence = [
            vec![text(format!("The {name} of ")), formula(quantity), text(format!(" on {model}"))],
            with_gamma(optimum.gamma.as_ref(), &optimum.params),
            [vec![text(" over ")], wording::sizes(n)].concat(),
            for_all(&optimum.over, " and "),
            vec![text(" is "), measured(&optimum.value, Some(&optimum.radius), *evidence)],
        ];
        let place = match at.n == N::INFINITE {
            true => vec![text("approached as "), formula("n"), text(" grows")],
            false => vec![
                text("reached, to these digits, at "),
                formula("n"),
                math(" = ", "{}={}"),
                number(at.n.to_string()),
            ],
        };
        let shortfall = optimum
            .note
            .iter()
            .map(|note| vec![text(format!("known only to within {}: {note}", optimum.radius))]);
        let place = [place, with_params(&at.params)].concat();
        let side = if *extreme == Extreme::Maximum { "at most" } else { "at least" };
        let bound = (optimum.radius != "0" && *evidence <= Evidence::Certified)
            .then(|| vec![text(format!("rounded safely, it is {side} ")), number(&optimum.bound)]);
        let lines = [place].into_iter().chain(bound).chain([wording::evidence(*evidence, None)]);
        blocks.extend([
            Block::Paragraph(sentence.concat()),
            Block::List(lines.chain(shortfall).collect()),
        ]);
    }
    let any_estimated = optima.iter().any(|optimum| optimum.evidence == Evidence::Estimated);
    blocks.push(note(format!("{NATS} {}", evidence_note(any_estimated, format))));
    blocks
}
