//! A fragment of LaTeX. Its tables fit the width of a page, and align numbers on the decimal point.

use crate::report::document::{Block, Line, Number, Row, Span, Table, plain, printable};
use crate::report::typeset;

/// The digits that fit across an article's page in small type.
const PAGE_WIDTH: usize = 74;
/// The gap between columns, in digits.
const GAP: usize = 3;
/// A cell wider than this is broken across lines.
const WIDEST_CELL: usize = 60;
/// A table with more lines than this is broken across pages.
const PAGE_LINES: usize = 40;

pub fn latex(blocks: &[Block], command: Option<&str>) -> String {
    let block = |block: &Block| match block {
        Block::Heading(words) => format!("\\subsection*{{{}}}\n", typeset::escape(words)),
        Block::Paragraph(spans) => paragraph("", spans),
        Block::List(items) => items.iter().map(|item| paragraph("\\leftskip=1em ", item)).collect(),
        Block::Table(table) => panels(table).iter().map(|columns| panel(table, columns)).collect(),
        Block::File(text) => {
            let lines: String = text
                .lines()
                .map(|line| format!("\\mbox{{}}{}\\par\n", typeset::escape(line)))
                .collect();
            format!("{{\\small\\ttfamily\\raggedright\n{lines}}}\\medskip\n")
        }
    };
    let body = blocks.iter().map(block).collect::<Vec<_>>().join("\n");
    let packages =
        if body.contains("\\begin{longtable}") { "booktabs,longtable" } else { "booktabs" };
    format!(
        "% {}\n% Needs \\usepackage{{{packages}}}\n{body}",
        printable(command.unwrap_or("gibbscheck"))
    )
}

fn paragraph(indent: &str, spans: &[Span]) -> String {
    format!(
        "{{\\small\\raggedright\\lineskip=4pt{indent}\\noindent {}\\par}}\\smallskip\n",
        line(spans)
    )
}

fn line(spans: &[Span]) -> String {
    let span = |span: &Span| match span {
        Span::Text(words) | Span::Outcome(words, true) => typeset::escape(words),
        Span::Outcome(word, false) => format!("\\textbf{{{word}}}"),
        Span::Formula(formula) => typeset::formula(formula),
        Span::Math { latex, .. } => format!("${latex}$"),
        Span::Number(number) => format!("${}$", number_parts(number).concat()),
    };
    spans.iter().map(span).collect()
}

/// The mathematics before the decimal point, and from it on. Estimated digits are italic.
fn number_parts(number: &Number) -> [String; 2] {
    let (whole, rest) = number.split();
    let error = number
        .error
        .as_ref()
        .map_or_else(String::new, |error| format!("{{}}\\pm {}", typeset::decimal(error, false)));
    [typeset::decimal(whole, number.estimated), typeset::decimal(rest, number.estimated) + &error]
}

/// Roughly how many digits wide a cell is in print.
fn width(cell: &Line) -> usize {
    let extra = |span: &Span| match span {
        // "e-5" becomes "× 10" and an exponent.
        Span::Number(_) => 3 * span.plain().matches('e').count(),
        Span::Formula(_) => 4,
        Span::Text(_) | Span::Math { .. } | Span::Outcome(..) => 0,
    };
    plain(cell).chars().count() + cell.iter().map(extra).sum::<usize>()
}

/// The columns of each part of a table that is split to fit the page. Every part has the keys.
fn panels(table: &Table) -> Vec<Vec<usize>> {
    let widths: Vec<_> = (0..table.header.len())
        .map(|index| {
            table.column(index).chain([&table.header[index]]).map(width).fold(0, usize::max)
        })
        .map(|width| width.min(WIDEST_CELL) + GAP)
        .collect();
    let keys = || (0..table.keys).collect::<Vec<_>>();
    let mut panels = Vec::new();
    let mut panel = keys();
    for index in table.keys..widths.len() {
        let used: usize = panel.iter().map(|&at| widths[at]).sum();
        // Details are about the whole row, so a table that has them stays whole.
        if panel.len() > table.keys
            && used + widths[index] > PAGE_WIDTH + GAP
            && !table.has_details()
        {
            panels.push(std::mem::replace(&mut panel, keys()));
        }
        panel.push(index);
    }
    panels.push(panel);
    panels
}

fn as_number(cell: &Line) -> Option<&Number> {
    let [Span::Number(number)] = cell.as_slice() else { return None };
    (width(cell) <= WIDEST_CELL).then_some(number)
}

fn parbox(share: f64, spans: &Line) -> String {
    format!("\\parbox[t]{{{share}\\linewidth}}{{\\raggedright {}\\strut}}", line(spans))
}

/// A column of numbers is two columns, which meet at the decimal point.
fn cell(cell: &Line, numeric: bool) -> String {
    if let Some(number) = as_number(cell) {
        return number_parts(number)
            .map(|part| if part.is_empty() { part } else { format!("${part}$") })
            .join("&");
    }
    let content = if width(cell) > WIDEST_CELL { parbox(0.7, cell) } else { line(cell) };
    if numeric { format!("\\multicolumn{{2}}{{c}}{{{content}}}") } else { content }
}

/// What comes before the header, after it, and after the rows.
fn frame(table: &Table, shape: &str) -> [String; 3] {
    let is_long = table.rows.iter().map(|row| 1 + row.details.len()).sum::<usize>() > PAGE_LINES;
    // Details have no width of their own, so an empty last column stretches the table to hold them.
    let stretched = format!(r"{shape}@{{\extracolsep{{\fill}}}}l");
    let (name, before, options) = match (is_long, table.has_details()) {
        (false, false) => ("tabular", "", format!("{{{shape}}}")),
        (false, true) => ("tabular*", "", format!(r"{{\linewidth}}{{{stretched}}}")),
        (true, false) => ("longtable", "", format!("{{{shape}}}")),
        (true, true) => ("longtable", r"\LTleft=0pt \LTright=0pt", format!("{{{stretched}}}")),
    };
    [
        format!("\\begin{{center}}\\small{before}\n\\begin{{{name}}}{options}\n\\toprule\n"),
        format!("\\midrule\n{}", if is_long { "\\endhead\n" } else { "" }),
        format!("\\bottomrule\n\\end{{{name}}}\n\\end{{center}}\n"),
    ]
}

fn panel(table: &Table, columns: &[usize]) -> String {
    let numeric: Vec<_> =
        columns.iter().map(|&at| table.column(at).any(|cell| as_number(cell).is_some())).collect();
    let shape: String =
        numeric.iter().map(|&numeric| if numeric { "r@{}l" } else { "l" }).collect();
    let spare = table.has_details().then(String::new);
    let cells = |cells: &[Line]| {
        let cells = columns.iter().zip(&numeric).map(|(&at, &numeric)| cell(&cells[at], numeric));
        cells.chain(spare.clone()).collect::<Vec<_>>().join(" & ")
    };
    let row = |row: &Row| {
        let detail =
            |detail| format!("\\multicolumn{{1}}{{l}}{{\\rlap{{\\quad{}}}}}", parbox(0.92, detail));
        let lines: Vec<_> =
            [cells(&row.cells)].into_iter().chain(row.details.iter().map(detail)).collect();
        let rule = if row.ruled { "\\midrule\n" } else { "" };
        let space = if row.details.is_empty() { "" } else { "\\addlinespace\n" };
        format!("{rule}{} \\\\\n{space}", lines.join(" \\\\*\n"))
    };
    let [top, middle, bottom] = frame(table, &shape);
    format!(
        "{top}{} \\\\\n{middle}{}{bottom}",
        cells(&table.header),
        table.rows.iter().map(row).collect::<String>()
    )
}
