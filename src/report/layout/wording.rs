//! The words for what verdicts and limits rest on, and for where a claim fails.

use rug::Float;
use rug::float::Round;

use super::with_params;
use crate::claim::Witness;
use crate::command::result::Finding;
use crate::error::Place;
use crate::evidence::Evidence;
use crate::formula::{Claim, Form};
use crate::input::N;
use crate::number::rounded_text;
use crate::report::document::{Line, Span, formula, math, number, text};

/// A list in which a line can break.
pub fn spaced(list: &str) -> String {
    list.split(',').map(str::trim_start).collect::<Vec<_>>().join(", ")
}

/// Such as `every n`, `every n >= 2` or `n = 1..8`.
pub fn sizes(list: &str) -> Line {
    match list.trim().strip_suffix("..inf").filter(|first| !first.contains([',', '.'])) {
        Some("1") => vec![text("every "), formula("n")],
        Some(first) => vec![text("every "), formula(format!("n >= {first}"))],
        None => vec![formula("n"), text(format!(" = {}", spaced(list)))],
    }
}

/// What a verdict rests on. `digits` are those to which two sides agree.
pub fn evidence(evidence: Evidence, digits: Option<u32>) -> Line {
    let words = match (evidence, digits) {
        (Evidence::Exact | Evidence::Certified, _) => evidence.to_string(),
        (Evidence::Agrees, Some(digits)) => format!("the two sides agree to {digits} digits"),
        (Evidence::Agrees, None) => {
            "two numbers that cannot be told apart are taken as equal".into()
        }
        (Evidence::Sampled, _) => {
            "sampled; each value is right but for a chance of one in a million".into()
        }
        (Evidence::Estimated, Some(digits)) => {
            format!("estimated; the two sides agree to {digits} digits")
        }
        (Evidence::Estimated, None) => "estimated, not proved".into(),
    };
    vec![text(format!("evidence: {words}"))]
}

/// The way to a limit, without the settings that the JSON has.
pub fn method(method: &str) -> &str {
    match method.split(',').next().unwrap_or(method) {
        "series" => "its expansion for large n",
        "moments" => "the moments of the loss",
        "richardson" => "Richardson's extrapolation",
        "least-squares" => "a least-squares fit",
        "richardson and least-squares" => "Richardson's extrapolation and a least-squares fit",
        "levin" => "Levin's transformation",
        "shanks" => "Shanks' transformation",
        other => other,
    }
}

fn is_number(value: &str) -> bool {
    value.parse::<f64>().is_ok()
}

fn side(value: &str) -> Span {
    if is_number(value) { number(value) } else { text(value) }
}

fn in_entry(witness: &Witness) -> Option<Span> {
    witness.index.as_ref().map(|index| text(format!(" in the entry {index:?}")))
}

/// Such as `at n = 2, the left side is 0.25 and the right side is 0.125`.
pub fn sides(witness: &Witness) -> Line {
    let mut line =
        vec![text("at "), formula("n"), math(" = ", "{}={}"), number(witness.n.to_string())];
    line.extend(with_params(&witness.params).into_iter().chain(in_entry(witness)));
    line.extend([text(", the left side is "), side(&witness.left)]);
    if is_number(&witness.left) {
        line.extend([text(" and the right side is "), side(&witness.right)]);
    }
    line
}

/// What tends to the left number of a witness at large n, if its two sides are numbers.
fn subject(finding: &Finding, witness: &Witness) -> Option<&'static str> {
    let form = Claim::parse(&Place::new("claim", &finding.claim)).ok()?.form;
    let name = if form == Form::Tends { "the left side" } else { "the ratio of the two sides" };
    let is_about_a_limit = matches!(form, Form::Tends | Form::Equivalent);
    (is_about_a_limit && is_number(&witness.left)).then_some(name)
}

/// Where a claim fails. At large n the routes tell how, unless there are two limits to compare.
pub fn failure(finding: &Finding) -> Option<Line> {
    let witness = finding.witness.as_ref()?;
    if witness.n != N::INFINITE {
        return Some(sides(witness));
    }
    let line = match subject(finding, witness) {
        Some(name) => {
            let ends = [
                text(" tends to "),
                side(&witness.left),
                text(", and not to "),
                side(&witness.right),
            ];
            [vec![text(name)], ends.into()].concat()
        }
        None if witness.index.is_none() && !finding.routes.is_empty() => return None,
        None => vec![text(format!("for large n, the left side is {}", witness.left))],
    };
    Some(line.into_iter().chain(in_entry(witness)).collect())
}

/// The same in a few words, with just the digits that tell the two sides apart.
pub fn brief_failure(finding: &Finding) -> Option<String> {
    let witness @ Witness { n, left, right, .. } = finding.witness.as_ref()?;
    let rounded = |value: &String, digits: usize| {
        let parsed =
            Float::parse(value).ok().map(|x| Float::with_val(4 * value.len() as u32 + 64, x));
        let short = parsed.map(|x| rounded_text(&x, digits as u32, Round::Nearest));
        short.filter(|short| short.len() + 1 < value.len()).unwrap_or(value.clone())
    };
    let apart = (3..left.len()).find(|digits| rounded(left, *digits) != rounded(right, *digits));
    let [left, right] =
        [left, right].map(|value| rounded(value, apart.map_or(4, |digits| digits + 1)));
    let mark = if finding.evidence >= Some(Evidence::Sampled) { "≈ " } else { "" };
    let place = if *n == N::INFINITE { "large n".into() } else { format!("n = {n}") };
    Some(match is_number(&witness.left) {
        true => format!("{place}: {mark}{left} against {right}"),
        false => format!(
            "{place}: left {}",
            left.replace("of a ", "of ")
                .replace(" than the right side", "")
                .replace("the right side", "right")
        ),
    })
}
