//! A counterexample, or the closest call.

use super::findings::sides;
use super::{NATS, word};
use crate::report::document::{Block, Span, formula, paragraph, text};
use crate::{Search, Verdict};

pub fn blocks(search: &Search) -> Vec<Block> {
    let (outcome, lead) = match search.witness {
        Some(_) => (
            format!(" by a certified counterexample (models tried: {})", search.tried),
            "It fails ",
        ),
        None => (
            format!(": no counterexample in {} models, which is not a proof", search.tried),
            "The closest call is ",
        ),
    };
    let verdict = Span::Outcome(word(search.verdict), search.verdict != Verdict::Refuted);
    let mut blocks =
        vec![Block::Paragraph(vec![formula(&search.claim), text(" is "), verdict, text(outcome)])];
    if let Some(instance) = search.witness.as_ref().or(search.closest.as_ref()) {
        blocks.push(Block::Paragraph(
            [vec![text(lead)], sides(&instance.at), vec![text(", on this model:")]].concat(),
        ));
        blocks.push(Block::File(instance.model.clone()));
        blocks.push(paragraph(NATS));
    }
    blocks
}
