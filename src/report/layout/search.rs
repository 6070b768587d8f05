//! A counterexample, or the closest call.

use super::NATS;
use super::wording::sides;
use crate::claim::Verdict;
use crate::command::result::Search;
use crate::evidence::Evidence;
use crate::report::document::{Block, Span, formula, note, text};

pub fn blocks(search: &Search) -> Vec<Block> {
    let refuted = |how: &str| {
        (format!(" by {how} (models tried: {})", search.tried), "It fails on this model: ")
    };
    let (outcome, lead) = match search.evidence {
        Some(Evidence::Exact | Evidence::Certified) => refuted("a certified counterexample"),
        Some(Evidence::Agrees) => {
            refuted("a counterexample, if a number that cannot be told from zero is zero")
        }
        Some(Evidence::Sampled) => refuted("a sampled counterexample, which is not a proof"),
        Some(Evidence::Estimated) => refuted("an estimated counterexample, which is not a proof"),
        None => (
            format!(": no counterexample in {} models, which is not a proof", search.tried),
            "Of those, this one comes nearest to failing: ",
        ),
    };
    let verdict = Span::Outcome(search.verdict.to_string(), search.verdict != Verdict::Refuted);
    let mut blocks =
        vec![Block::Paragraph(vec![formula(&search.claim), text(" is "), verdict, text(outcome)])];
    if let Some(instance) = search.witness.as_ref().or(search.closest.as_ref()) {
        blocks.push(Block::Paragraph(
            [vec![text(lead)], sides(&instance.at), vec![text(".")]].concat(),
        ));
        blocks.push(Block::File(instance.model.clone()));
        let caution = " A model that was not tried may come nearer, so this gives no best constant; `maximize` finds that on one model.";
        blocks.push(note(format!("{NATS}{}", if search.witness.is_some() { "" } else { caution })));
    }
    blocks
}
