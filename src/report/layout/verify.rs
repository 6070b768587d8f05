//! The verdicts on a ledger: a line for each result on a terminal, and otherwise each in full.

use unicode_width::UnicodeWidthStr;

use super::check::{caution, coverage, definitions, fails, reasons};
use super::wording::{brief_failure, evidence, failure, sizes, spaced};
use super::{NATS, count, distinct, for_all, grouped, words};
use crate::claim::{Role, Verdict};
use crate::command::result::{Coverage, Finding, Findings};
use crate::evidence::Evidence;
use crate::family::ANY;
use crate::report::Format;
use crate::report::document::{Block, COLUMNS, Line, Row, Span, Table, formula, note, plain, text};

const SECTIONS: [(Role, &str, [&str; 2]); 3] = [
    (Role::Claim, "Claims", ["claim", "claims"]),
    (Role::Control, "Controls: wrong on purpose, so they must be refuted", ["control", "controls"]),
    (Role::Erratum, "Errata: wrong as printed, so they must be refuted", ["erratum", "errata"]),
];
/// A source is cut to fit the line, but to no fewer columns than these.
const SHORTEST_SOURCE: usize = 20;

/// The findings of one entry of a ledger that have one verdict.
struct Group<'a>(Vec<&'a Finding>);

/// Models that disagree get groups of their own, so that folding hides no verdict.
fn groups(findings: &[Finding], role: Role) -> Vec<Group<'_>> {
    let own = findings.iter().filter(|finding| finding.role == role);
    let all = grouped(own, |finding| {
        (&finding.id, &finding.claim, finding.verdict, finding.contradiction)
    });
    all.into_values().map(Group).collect()
}

pub fn blocks(Findings { claims: findings, only }: &Findings, format: Format) -> Vec<Block> {
    let is_brief = format == Format::Text && only.is_empty();
    let mut blocks = if is_brief { in_brief(findings) } else { in_full(findings, format) };
    blocks.push(Block::Paragraph(summary(findings)));
    blocks.push(note(match is_brief {
        true => "A control is its claim made wrong on purpose, and an erratum is wrong as printed: both must be refuted. Digits are those to which two sides agree. A proof covers just the models of its claim; `--only ID` shows those, and all the detail.".into(),
        false => format!("Each entry has the weakest evidence and the fewest digits among its models. {NATS}{}", caution(findings)),
    }));
    blocks
}

fn summary(findings: &[Finding]) -> Line {
    let total = |(role, _, nouns): (Role, &str, [&str; 2])| {
        let ids = grouped(findings.iter().filter(|own| own.role == role), |own| &own.id).len();
        (ids > 0).then(|| format!("{ids} {}", nouns[usize::from(ids != 1)]))
    };
    let totals = Vec::from_iter(SECTIONS.into_iter().filter_map(total)).join(", ");
    let surprises =
        Vec::from_iter(findings.iter().filter(|own| !own.is_as_expected()).map(|own| &own.id));
    let outcome = match surprises.len() {
        0 => [Span::Outcome("every verdict is as expected".into(), true), text(".")],
        some => [
            Span::Outcome(count(some, "unexpected verdict"), false),
            text(format!(" ({}).", distinct(surprises, ", "))),
        ],
    };
    [vec![text(format!("{totals}, in {}: ", count(findings.len(), "check")))], outcome.into()]
        .concat()
}

fn in_brief(findings: &[Finding]) -> Vec<Block> {
    let (claims, controls) = (groups(findings, Role::Claim), groups(findings, Role::Control));
    // A control belongs to the claim whose id it extends, or else to one of its source.
    let owner = |control: &Group| {
        let (own, claims) = (control.0[0], || claims.iter().enumerate().rev());
        let extended = claims().filter(|(_, x)| own.id.starts_with(&format!("{}-", x.0[0].id)));
        let mut alike =
            claims().filter(|(_, x)| !own.source.is_empty() && x.0[0].source == own.source);
        extended.max_by_key(|(_, x)| x.0[0].id.len()).or(alike.next_back()).map(|(at, _)| at)
    };
    let mut controls = grouped(&controls, |control| owner(control));
    let line = |group: &Group, cells: [Line; 3], controls: &[&Group]| {
        let outcomes = grouped(controls.iter().map(|control| control.verdict()), |own| plain(own));
        let outcomes =
            Vec::from_iter(outcomes.into_values().flat_map(|alike| alike.into_iter().next()));
        let surprises = [group].into_iter().filter(|own| own.0[0].role != Role::Control);
        let details = surprises.chain(controls.iter().copied()).flat_map(Group::surprise).collect();
        let cells = group.names().into_iter().chain(cells).chain([outcomes.join(&text(", "))]);
        Row { cells: cells.collect(), details, ruled: false }
    };
    let mut rows = Vec::new();
    for (at, claim) in claims.iter().enumerate() {
        let cells = [claim.verdict(), claim.evidence(), claim.proved_for(true)];
        rows.push(line(claim, cells, &controls.shift_remove(&Some(at)).unwrap_or_default()));
    }
    rows.extend(controls.into_values().flatten().map(|own| line(own, Default::default(), &[own])));
    let header = words(["claim", "source", "verdict", "evidence", "proved for", "control"]);

    let erratum = |group: &Group| {
        let first = group.0[0];
        let model = first
            .model
            .split_once('(')
            .map_or(first.model.clone(), |(name, _)| format!("{name}(…)"));
        let witness = brief_failure(first).map(|words| text(format!("{model}, {words}")));
        let cells =
            group.names().into_iter().chain([group.verdict(), witness.into_iter().collect()]);
        Row { cells: cells.collect(), details: group.surprise(), ruled: false }
    };
    let errata = groups(findings, Role::Erratum).iter().map(erratum).collect();
    let tables = [(header, rows), (words(["erratum", "source", "verdict", "witness"]), errata)];
    let tables = tables.into_iter().filter(|(_, rows)| !rows.is_empty());
    tables
        .map(|(header, rows)| Block::Table(narrowed(Table { header, keys: 1, rows }).compact()))
        .collect()
}

/// The table with its second column cut to fit a terminal.
fn narrowed(mut table: Table) -> Table {
    let width = |at: usize| {
        let widest = table.column(at).map(|cell| plain(cell).width()).max().filter(|own| *own > 0);
        widest.map_or(0, |widest| widest.max(plain(&table.header[at]).width()) + 2)
    };
    let others: usize = (0..table.header.len()).filter(|at| *at != 1).map(width).sum();
    let room = COLUMNS.saturating_sub(others).max(SHORTEST_SOURCE);
    for cell in table.rows.iter_mut().map(|row| &mut row.cells[1]) {
        if plain(cell).width() > room {
            *cell = vec![text(format!("{}…", textwrap::wrap(&plain(cell), room - 1)[0]))];
        }
    }
    table
}

fn in_full(findings: &[Finding], format: Format) -> Vec<Block> {
    let section = |(role, heading, _): (Role, &str, _)| {
        let rows = Vec::from_iter(groups(findings, role).iter().map(|group| group.in_full(format)));
        let header = words(["id", "source", "verdict", "proved for"]);
        let table = Table { header, keys: 1, rows }.compact();
        (!table.rows.is_empty()).then(|| [Block::Heading(heading.into()), Block::Table(table)])
    };
    SECTIONS.into_iter().filter_map(section).flatten().collect()
}

impl Group<'_> {
    fn is_as_expected(&self) -> bool {
        self.0.iter().all(|finding| finding.is_as_expected())
    }

    /// The id and the source.
    fn names(&self) -> [Line; 2] {
        let Finding { id, source, .. } = self.0[0];
        [vec![text(id)], Vec::from_iter((!source.is_empty()).then(|| Span::Label(source.clone())))]
    }

    fn verdict(&self) -> Line {
        let (first, is_expected) = (self.0[0], self.is_as_expected());
        let remark = if first.contradiction { " (the routes disagree)" } else { " (unexpected)" };
        let verdict = Span::Outcome(first.verdict.to_string(), is_expected);
        [verdict].into_iter().chain((!is_expected).then(|| text(remark))).collect()
    }

    /// The weakest evidence, and the fewest digits.
    fn standing(&self) -> Option<(Evidence, Option<u32>)> {
        let digits = self.0.iter().filter_map(|finding| finding.digits).min();
        Some((self.0.iter().filter_map(|finding| finding.evidence).max()?, digits))
    }

    fn evidence(&self) -> Line {
        Vec::from_iter(self.standing().map(|standing| match standing {
            (Evidence::Agrees, Some(digits)) => text(format!("{digits} digits")),
            (Evidence::Agrees, None) => text("agreement"),
            (evidence, _) => text(evidence.to_string()),
        }))
    }

    /// The infinitely many cases that all of it is proved for, if there are any.
    fn proved_for(&self, is_brief: bool) -> Line {
        let first = self.0[0];
        let n = match &first.n {
            _ if !self.0.iter().all(|finding| finding.proved) => return Vec::new(),
            _ if first.model == ANY => vec![text("every model")],
            Coverage::List(list) => sizes(list),
            Coverage::Large => vec![text("large "), formula("n")],
        };
        let names = first
            .for_all
            .iter()
            .map(|own| format!(", {}", own.split('=').next().unwrap_or(own).trim()));
        match is_brief {
            true => vec![Span::Outcome(plain(&n) + &String::from_iter(names), true)],
            false => [n, for_all(&first.for_all, " and every ")].concat(),
        }
    }

    fn statement(&self) -> impl Iterator<Item = Line> {
        [vec![formula(&self.0[0].claim)]].into_iter().chain(definitions(self.0[0]))
    }

    /// The claim and what each model gave, unless that is as expected.
    fn surprise(&self) -> Vec<Line> {
        if self.is_as_expected() {
            return Vec::new();
        }
        let each = self.0.iter().flat_map(|finding| on_model(finding, reasons(finding)));
        self.statement().chain(each).collect()
    }

    fn in_full(&self, format: Format) -> Row {
        let (first, is_for_print) = (self.0[0], format == Format::Latex);
        let models = spaced(&distinct(self.0.iter().map(|finding| &finding.model), ","));
        let models = if models == ANY { "every model".into() } else { models };
        let cases = [vec![text(format!("checked on {models}"))], coverage(&first.n)].concat();
        let evidence = self.standing().map(|(own, digits)| evidence(own, digits));
        let mut details = match self.is_as_expected() {
            false => self.surprise(),
            true => {
                let witness = failure(first).filter(|_| is_for_print);
                let witness = witness.map(|line| fails(first).into_iter().chain([line]).collect());
                let is_plain =
                    is_for_print && first.verdict == Verdict::Holds && first.conditions.is_empty();
                let lines =
                    witness.unwrap_or_else(|| if is_plain { Vec::new() } else { reasons(first) });
                let lines = if self.0.len() > 1 { on_model(first, lines).collect() } else { lines };
                self.statement().chain(lines).collect()
            }
        };
        details.extend([cases].into_iter().chain(evidence));
        let mut proved = self.proved_for(false);
        proved.splice(..0, (is_for_print && !proved.is_empty()).then(|| text("proved for ")));
        Row {
            cells: self.names().into_iter().chain([self.verdict(), proved]).collect(),
            details,
            ruled: false,
        }
    }
}

/// A model that gave no reasons is still named, if it is a surprise.
fn on_model(finding: &Finding, mut lines: Vec<Line>) -> impl Iterator<Item = Line> {
    if lines.is_empty() && !finding.is_as_expected() {
        lines.push(vec![text(format!("the verdict is `{}`", finding.verdict))]);
    }
    lines
        .into_iter()
        .map(|line| [vec![text(format!("on {}, ", spaced(&finding.model)))], line].concat())
}
