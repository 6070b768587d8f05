//! A fragment of LaTeX. Its tables fit the width asked for, and align numbers on the decimal point.

use crate::report::Context;
use crate::report::document::{Block, Line, Number, Row, Span, Table, plain};
use crate::report::typeset::{self, line, number_parts, width};

/// Between two columns, and at the two ends together, in points.
const GAP: f64 = 8.4;
/// Unless a width is asked for, a number of up to so many points stays on one line.
const LONGEST_NUMBER: f64 = 300.0;
/// A longer table goes on in another, so that a page or a column can end between them.
const MOST_ROWS: usize = 40;

pub fn latex(blocks: &[Block], context: Context) -> String {
    let block = |block: &Block| match block {
        Block::Heading(words) => format!("\\subsection*{{{}}}\n", typeset::escape(words)),
        Block::Note(spans) if context.look.no_notes => format!("% {}\n", plain(spans)),
        Block::Paragraph(spans) => paragraph("\\small", &line(spans)),
        Block::Note(spans) => paragraph("\\footnotesize", &line(spans)),
        Block::List(items) => items.iter().map(indented).collect(),
        Block::Table(table) if table.has_details() => table.rows.iter().map(entry).collect(),
        Block::Table(table) => Fitted::new(table, context).tables(),
        Block::File(text) => {
            let lines: String = text
                .lines()
                .map(|line| format!("\\mbox{{}}{}\\par\n", typeset::escape(line)))
                .collect();
            format!("{{\\small\\ttfamily\\raggedright\n{lines}}}\\medskip\n")
        }
    };
    context.preamble("booktabs") + &blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn paragraph(style: &str, latex: &str) -> String {
    format!("{{\\par\\raggedright\\lineskip=4pt{style}\\noindent {latex}\\par}}\\smallskip\n")
}

fn indented(spans: &Line) -> String {
    paragraph("\\small\\leftskip=1em\\hangindent=1em", &line(spans))
}

/// A row that has details is a paragraph, which fits any width.
fn entry(row: &Row) -> String {
    let cells = Vec::from_iter(row.cells[1..].iter().filter(|cell| !cell.is_empty()).cloned());
    let (name, rest) = (line(&row.cells[0]), line(&cells.join(&Span::Text("; ".into()))));
    let head =
        paragraph("\\small", &format!("\\textbf{{{name}}}\\quad {rest}")) + "\\nopagebreak\n";
    format!("{head}{}\\smallskip\n", row.details.iter().map(indented).collect::<String>())
}

fn as_number(cell: &Line) -> Option<&Number> {
    if let [Span::Number(number)] = cell.as_slice() { Some(number) } else { None }
}

struct Fitted<'a> {
    table: &'a Table,
    /// The room for it, in LaTeX and in points.
    room: (String, f64),
    /// For each column, the points that it takes. A cell that is wider breaks into lines.
    widths: Vec<f64>,
    /// For each column, whether it holds a number.
    is_numeric: Vec<bool>,
}

impl<'a> Fitted<'a> {
    fn new(table: &'a Table, Context { look, .. }: Context) -> Self {
        let columns = 0..table.header.len();
        let widest = |cells: &mut dyn Iterator<Item = &Line>| {
            cells.map(|cell| width(&line(cell))).fold(0.0, f64::max)
        };
        // Numbers meet at the point, so the two sides of a column are as wide as their widest.
        let of_numbers = |at: usize| {
            let parts = table.column(at).filter_map(as_number).map(number_parts);
            let parts = parts.map(|parts| parts.map(|part| width(&format!("${part}$"))));
            parts.fold([0.0; 2], |[a, b], [c, d]| [c.max(a), d.max(b)]).iter().sum::<f64>()
        };
        let bodies = columns.clone().map(|at| widest(&mut table.column(at)).max(of_numbers(at)));
        let bodies: Vec<f64> = bodies.collect();
        let natural = |at: usize| bodies[at].max(widest(&mut [&table.header[at]].into_iter()));

        let length = look.length();
        let keys = Vec::from_iter((0..table.keys).map(natural));
        let share = (0.55 * length.points / keys.iter().map(|key| key + GAP).sum::<f64>()).min(1.0);
        let mut widths = Vec::from_iter(keys.iter().map(|&key| (share * key).max(key.min(40.0))));
        let used = GAP + widths.iter().map(|key| key + GAP).sum::<f64>();
        let whole = columns.clone().skip(table.keys).map(of_numbers);
        let whole = whole.filter(|own| look.width.is_none() && *own < LONGEST_NUMBER);
        let room = match whole.fold(0.0, f64::max) + used {
            needed if needed > length.points => ("\\linewidth".into(), needed),
            _ => (length.latex(), length.points),
        };
        widths.extend(columns.skip(table.keys).map(|at| natural(at).min(room.1 - used).max(20.0)));
        let has_number = |at: usize| table.column(at).any(|cell| as_number(cell).is_some());
        Self { table, room, is_numeric: (0..widths.len()).map(has_number).collect(), widths }
    }

    /// The columns of each part of a table that is split to fit. Every part has the keys.
    fn panels(&self) -> Vec<Vec<usize>> {
        let keys = || Vec::from_iter(0..self.table.keys);
        let mut panels = vec![keys()];
        for at in self.table.keys..self.widths.len() {
            let panel = panels.last_mut().expect("there is a panel");
            let used: f64 = panel.iter().map(|&own| self.widths[own] + GAP).sum();
            if panel.len() > self.table.keys && used + self.widths[at] + GAP > self.room.1 + 0.01 {
                panels.push([keys(), vec![at]].concat());
            } else {
                panel.push(at);
            }
        }
        panels
    }

    fn tables(&self) -> String {
        let rows = &self.table.rows;
        let length = rows.len().div_ceil(rows.len().div_ceil(MOST_ROWS).max(1)).max(1);
        let parts = |columns: &Vec<usize>| {
            rows.chunks(length).map(|rows| self.tabular(columns, rows)).collect::<String>()
        };
        self.panels().iter().map(parts).collect()
    }

    /// A column of numbers is two columns, which meet at the decimal point.
    fn cell(&self, cell: &Line, at: usize, is_header: bool) -> String {
        let (content, most) = (line(cell), self.widths[at]);
        let content = match as_number(cell) {
            _ if width(&content) > most + 0.01 => {
                let (anchor, ems) = (if is_header { 'b' } else { 't' }, most / typeset::EM);
                format!(
                    "\\parbox[{anchor}]{{{ems:.1}em}}{{\\raggedright {}\\strut}}",
                    typeset::breakable_line(cell)
                )
            }
            Some(number) => {
                let part = |part: String| if part.is_empty() { part } else { format!("${part}$") };
                return number_parts(number).map(part).join("&");
            }
            None => content,
        };
        // Numbers that break into lines start at the left, and all else is centred on the others.
        let side = if as_number(cell).is_some() { 'l' } else { 'c' };
        if self.is_numeric[at] {
            format!("\\multicolumn{{2}}{{{side}}}{{{content}}}")
        } else {
            content
        }
    }

    fn tabular(&self, columns: &[usize], rows: &[Row]) -> String {
        let shape = |&at: &usize| if self.is_numeric[at] { "r@{}l" } else { "l" };
        let shape: String = columns.iter().map(shape).collect();
        let cells = |cells: &[Line], is_header: bool| {
            let cell = |&at: &usize| self.cell(&cells[at], at, is_header);
            columns.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
        };
        let row = |(at, row): (usize, &Row)| {
            String::from(if row.ruled && at > 0 { "\\midrule\n" } else { "" })
                + &cells(&row.cells, false)
        };
        let (header, room) = (cells(&self.table.header, true), &self.room.0);
        let rows: String = rows.iter().enumerate().map(row).collect();
        // The widths above are those of 9pt Computer Modern, so TeX has the last word on the size.
        format!(
            r"\begin{{center}}\def\gibbstable#1{{\sbox0{{#1\tabcolsep=0.45em
\begin{{tabular}}{{{shape}}}
\toprule
{header}\midrule
{rows}\bottomrule
\end{{tabular}}}}}}
\dimen0={room} \ifdim\dimen0>\linewidth \dimen0=\linewidth \fi
\edef\gibbsfit#1{{\noexpand\ifdim\wd0>\the\dimen0 \noexpand\gibbstable#1\noexpand\fi}}
\gibbstable\small \gibbsfit\footnotesize \gibbsfit\scriptsize \usebox0
\end{{center}}
"
        )
    }
}
