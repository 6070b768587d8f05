//! Verdicts: one claim in full for `check`, and a line for each claim for `verify`.

use super::general::provided;
use super::{NATS, count, distinct, for_all, grouped, with_params, words};
use crate::claim::{Role, RouteName, Verdict, Witness};
use crate::command::result::{Coverage, Finding};
use crate::family::ANY;
use crate::report::Format;
use crate::report::document::{Block, Line, Row, Span, Table, formula, number, paragraph, text};

/// Such as `at n = 2: left 0.25, right 0.125`.
pub fn sides(witness: &Witness) -> Line {
    let side = |value: &String| if is_number(value) { number(value) } else { text(value) };
    let mut line = vec![text("at "), formula("n"), text(" = "), number(witness.n.to_string())];
    line.extend(with_params(&witness.params));
    line.extend(witness.index.as_ref().map(|index| text(format!(", entry {index:?}"))));
    line.extend([text(": left "), side(&witness.left), text(", right "), side(&witness.right)]);
    line
}

fn is_number(value: &str) -> bool {
    value.parse::<f64>().is_ok()
}

/// The witness, the routes and the note.
fn reasons(finding: &Finding) -> Vec<Line> {
    let routes = finding.routes.iter().map(|route| {
        let digits =
            route.digits.as_ref().map_or_else(String::new, |digits| format!(" to {digits} digits"));
        vec![text(format!("by {}: {}{digits}; {}", route.route, route.verdict, route.found))]
    });
    let note = finding.note.as_ref().map(|note| vec![text(note)]);
    provided(&finding.conditions)
        .into_iter()
        .chain(extent(finding))
        .chain(routes)
        .chain(note)
        .collect()
}

/// Where it fails, or from where it holds.
fn extent(finding: &Finding) -> impl Iterator<Item = Line> {
    let fails =
        finding.fails.iter().map(|list| format!("it fails for just these n: {}", spaced(list)));
    let from = finding.from.iter().map(|n| format!("the least n from which it holds is {n}"));
    fails.chain(from).map(|words| vec![text(words)]).chain(finding.witness.iter().map(sides))
}

fn definitions(finding: &Finding) -> impl Iterator<Item = Line> {
    finding
        .definitions
        .iter()
        .map(|(name, value)| vec![text("where "), formula(name), text(" = "), formula(value)])
}

/// What a reader must not conclude.
fn caution(findings: &[Finding]) -> &'static str {
    let holds = || findings.iter().filter(|finding| finding.verdict == Verdict::Holds);
    match (holds().any(|finding| finding.proved), holds().any(|finding| !finding.proved)) {
        (true, true) => {
            " What is proved is proved for the models named; any other instance that holds is not a proof."
        }
        (true, false) if holds().all(|finding| finding.model == ANY) => {
            " This is a proof, for every finite model with i.i.d. samples, finite losses and a fixed gamma."
        }
        (true, false) => " This is a proof, for the model named.",
        (false, true) => " An instance that holds is not a proof.",
        (false, false) => "",
    }
}

pub fn check(claims: &[Finding]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for finding in claims {
        let holds = finding.verdict == Verdict::Holds;
        let mut line = vec![formula(&finding.claim), text(if holds { " " } else { " is " })];
        line.extend([
            Span::Outcome(finding.verdict.to_string(), holds),
            text(format!(" on {}", finding.model)),
        ]);
        line.extend(with_params(&finding.params));
        line.push(text(format!(
            "{} {}",
            if holds || finding.n == Coverage::Large { "" } else { ", as a claim" },
            finding.n
        )));
        line.extend(for_all(&finding.for_all, " and every "));
        let evidence = finding.evidence.map(|evidence| {
            let digits = finding
                .digits
                .as_ref()
                .map_or_else(String::new, |digits| format!(", to {digits} digits"));
            vec![text(format!("evidence: {evidence}{digits}"))]
        });
        blocks.extend([
            Block::Paragraph(line),
            Block::List(definitions(finding).chain(evidence).chain(reasons(finding)).collect()),
        ]);
        if let Some(model) = finding.witness.as_ref().and_then(|witness| witness.model.clone()) {
            blocks.extend([paragraph("That is on this model:"), Block::File(model)]);
        }
    }
    blocks.push(paragraph(format!("{NATS}{}", caution(claims))));
    blocks
}

/// With more findings than this, text leaves out the claims' formulas and only counts their models.
const MOST_IN_FULL: usize = 40;

const SECTIONS: [(Role, &str, [&str; 2]); 3] = [
    (Role::Claim, "Claims", ["claim", "claims"]),
    (Role::Control, "Controls: wrong on purpose, so they must be refuted", ["control", "controls"]),
    (Role::Erratum, "Errata: wrong as printed, so they must be refuted", ["erratum", "errata"]),
];

pub fn verify(findings: &[Finding], format: Format) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut totals = Vec::new();
    let is_brief = format == Format::Text && findings.len() > MOST_IN_FULL;
    for (role, heading, nouns) in SECTIONS {
        let of_role = || findings.iter().filter(move |finding| finding.role == role);
        // Models that disagree get lines of their own, so that folding hides no verdict.
        let groups =
            grouped(of_role(), |finding| (&finding.id, finding.verdict, finding.contradiction));
        if groups.is_empty() {
            continue;
        }
        let header = words([
            "id",
            "source",
            "verdict",
            "evidence",
            "digits",
            "routes",
            "proved for",
            "models",
        ]);
        let rows = groups.values().map(|group| row(group, format, is_brief)).collect();
        blocks.extend([
            Block::Heading(heading.into()),
            Block::Table(Table { header, keys: 1, rows }.compact()),
        ]);
        let ids = grouped(of_role(), |finding| &finding.id).len();
        totals.push(format!("{ids} {}", nouns[usize::from(ids != 1)]));
    }
    let surprises: Vec<_> = findings.iter().filter(|finding| !finding.is_as_expected()).collect();
    let mut summary =
        vec![text(format!("{}, in {}: ", totals.join(", "), count(findings.len(), "check")))];
    summary.push(match surprises.len() {
        0 => Span::Outcome("every verdict is as expected".into(), true),
        some => Span::Outcome(count(some, "unexpected verdict"), false),
    });
    if !surprises.is_empty() {
        summary.push(text(format!(
            " ({})",
            distinct(surprises.iter().map(|finding| &finding.id), ", ")
        )));
    }
    summary.push(text("."));
    blocks.push(Block::Paragraph(summary));
    blocks.push(paragraph(format!(
        "A line gives the weakest evidence and the fewest digits among its models. The two routes to a limit are the series and extrapolation. {NATS}{}", caution(findings)
    )));
    blocks
}

/// A list in which a line can break.
fn spaced(list: &str) -> String {
    list.split(',').map(str::trim_start).collect::<Vec<_>>().join(", ")
}

/// The findings of one claim that have one verdict.
fn row(group: &[&Finding], format: Format, is_brief: bool) -> Row {
    let first = group[0];
    let expected = group.iter().all(|finding| finding.is_as_expected());
    let evidence = group.iter().filter_map(|finding| finding.evidence).max();
    let digits = group.iter().filter_map(|finding| finding.digits).min();
    let models = spaced(&distinct(group.iter().map(|finding| &finding.model), ","));
    let mut details = Vec::new();
    let mut source = vec![text(&first.source)];
    let mut model_cell =
        vec![if is_brief && expected { number(group.len().to_string()) } else { text(&models) }];
    if format == Format::Latex {
        details.push(vec![text(format!(
            "{}. On {models} {}.",
            first.source,
            spaced(&first.n.to_string())
        ))]);
        (source, model_cell) = Default::default();
    }
    if !is_brief || !expected {
        details.splice(..0, [vec![formula(&first.claim)]].into_iter().chain(definitions(first)));
    }
    for finding in if expected { &group[..1] } else { group } {
        let is_short = is_brief || format == Format::Latex;
        let lines = if expected && is_short {
            finding.witness.iter().map(sides).collect()
        } else {
            reasons(finding)
        };
        details.extend(
            lines
                .into_iter()
                .map(|line| [vec![text(format!("{}, ", spaced(&finding.model)))], line].concat()),
        );
    }
    let mut verdict = vec![Span::Outcome(first.verdict.to_string(), expected)];
    verdict.extend((!expected).then(|| {
        text(if first.contradiction { " (the routes disagree)" } else { " (unexpected)" })
    }));
    let decides = |name: RouteName| {
        group.iter().all(|finding| {
            finding.routes.iter().any(|route| {
                route.route == name && matches!(route.verdict, Verdict::Holds | Verdict::Refuted)
            })
        })
    };
    let routes = match (decides(RouteName::Series), decides(RouteName::Extrapolation)) {
        (true, true) => Some(text("both")),
        (true, false) => Some(text("series")),
        (false, by_extrapolation) => by_extrapolation.then(|| text("extrapolation")),
    };
    let cells = vec![
        vec![text(&first.id)],
        source,
        verdict,
        Vec::from_iter(evidence.map(|evidence| text(evidence.to_string()))),
        Vec::from_iter(digits.map(|digits| number(digits.to_string()))),
        routes.into_iter().collect(),
        proved_for(group),
        model_cell,
    ];
    Row { cells, details, ruled: false }
}

/// The infinitely many cases that all of `group` are proved for, if there are any.
fn proved_for(group: &[&Finding]) -> Line {
    let n = match &group[0].n {
        _ if !group.iter().all(|finding| finding.proved) => return Vec::new(),
        _ if group[0].model == ANY => "every model".into(),
        Coverage::List(list) => format!("n = {list}"),
        Coverage::Large => "large n".into(),
    };
    [vec![text(n)], for_all(&group[0].for_all, ", ")].concat()
}
