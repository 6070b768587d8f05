//! The verdict on one claim, in full.

use super::general::provided;
use super::wording::{evidence, failure, sizes, spaced};
use super::{NATS, for_all, with_gamma};
use crate::claim::Verdict;
use crate::command::result::{Coverage, Finding};
use crate::family::ANY;
use crate::input::Sizes;
use crate::report::document::{Block, Line, Span, formula, math, note, paragraph, text};

pub fn blocks(claims: &[Finding]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for finding in claims {
        let evidence = finding.evidence.map(|own| evidence(own, finding.digits));
        let lines = definitions(finding).chain(reasons(finding)).chain(evidence);
        blocks.extend([Block::Paragraph(headline(finding)), Block::List(lines.collect())]);
        if let Some(model) = finding.witness.as_ref().and_then(|witness| witness.model.clone()) {
            blocks.extend([paragraph("That is on this model:"), Block::File(model)]);
        }
    }
    blocks.push(note(format!("{NATS}{}", caution(claims))));
    blocks
}

fn headline(finding: &Finding) -> Line {
    let Finding { claim, verdict, model, .. } = finding;
    let holds = *verdict == Verdict::Holds;
    let place = match (model == ANY, verdict) {
        (true, Verdict::Holds) => " on every model".into(),
        (true, Verdict::Refuted) => " on some model".into(),
        (true, _) => " as a claim on every model".into(),
        (false, _) => format!(" on {model}"),
    };
    let said = [
        formula(claim),
        text(if holds { " " } else { " is " }),
        Span::Outcome(verdict.to_string(), holds),
    ];
    let extent = match (&finding.n, &finding.witness) {
        // A refutation is of some of the cases, and the lines below say which.
        (Coverage::List(_), Some(_)) => Vec::new(),
        (Coverage::Large, Some(_)) => coverage(&finding.n),
        (n, None) => [coverage(n), for_all(&finding.for_all, " and every ")].concat(),
    };
    let values = with_gamma(finding.gamma.as_ref(), &finding.params);
    [said.into(), vec![text(place)], values, extent].concat()
}

/// Such as ` for every n`.
pub fn coverage(n: &Coverage) -> Line {
    match n {
        Coverage::Large => vec![text(" as "), formula("n"), text(" grows")],
        Coverage::List(list) => [vec![text(" for ")], sizes(list)].concat(),
    }
}

pub fn definitions(finding: &Finding) -> impl Iterator<Item = Line> {
    let line =
        |(name, value)| vec![text("where "), formula(name), math(" = ", "{}={}"), formula(value)];
    finding.definitions.iter().map(line)
}

/// The conditions, the n that fail, the witness, the routes and the note.
pub fn reasons(finding: &Finding) -> Vec<Line> {
    let routes = finding.routes.iter().filter(|route| route.verdict != Verdict::NotApplicable);
    let routes = routes.map(|route| {
        let digits = route.digits.map_or_else(String::new, |digits| format!(" to {digits} digits"));
        vec![text(format!("by {}: {}{digits}; {}", route.route, route.verdict, route.found))]
    });
    let from =
        finding.from.iter().map(|n| vec![text(format!("the least n from which it holds is {n}"))]);
    let note = finding.note.iter().filter(|note| finding.routes.iter().all(|x| x.found != **note));
    let lead = if finding.model == ANY && finding.witness.is_some() { "in general, " } else { "" };
    let first = provided(&finding.conditions).into_iter().chain(fails(finding)).chain(from);
    first
        .chain(failure(finding))
        .chain(routes)
        .chain(note.map(|x| vec![text(format!("{lead}{x}"))]))
        .collect()
}

pub fn fails(finding: &Finding) -> Option<Line> {
    let (fails, Coverage::List(all)) = (finding.fails.as_ref()?, &finding.n) else { return None };
    let runs = |list: &str| list.parse::<Sizes>().map(|sizes| sizes.runs).unwrap_or_default();
    let failing = runs(fails);
    let others = match runs(all).iter().all(|run| failing.iter().any(|own| own.covers(run))) {
        true => String::new(),
        false if all.trim() == "1..inf" => ", and holds for the rest".into(),
        false => format!(", and holds for the rest of {}", spaced(all)),
    };
    let range = if finding.for_all.is_empty() { "" } else { ", each at some point of the range" };
    Some(
        [vec![text("it fails for ")], sizes(fails), vec![text(format!("{range}{others}"))]]
            .concat(),
    )
}

/// What a reader may conclude, and what not.
pub fn caution(findings: &[Finding]) -> &'static str {
    let holds = || findings.iter().filter(|finding| finding.verdict == Verdict::Holds);
    match (holds().any(|finding| finding.proved), holds().any(|finding| !finding.proved)) {
        (true, true) => {
            " A proof covers only the models named, and any other check that holds is not a proof."
        }
        (true, false) if holds().all(|finding| finding.model == ANY) => {
            " This is a proof, for every finite model with i.i.d. samples, finite losses and a fixed gamma."
        }
        (true, false) => " This is a proof, for the model named.",
        (false, true) => {
            " This covers only the cases named, and is not a proof of the general claim."
        }
        (false, false) => "",
    }
}
