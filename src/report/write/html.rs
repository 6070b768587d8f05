//! A fragment of HTML, for notebooks.

use crate::report::document::{Block, Line, Span, Table};

pub fn html(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(words) => format!("<h4>{}</h4>\n", escape(words)),
        Block::Paragraph(spans) | Block::Note(spans) => format!("<p>{}</p>\n", line(spans)),
        Block::List(items) => {
            format!(
                "<ul>{}</ul>\n",
                items.iter().map(|item| format!("<li>{}</li>", line(item))).collect::<String>()
            )
        }
        Block::Table(rows) => table(rows),
        Block::File(text) => format!("<pre>{}</pre>\n", escape(text)),
    };
    // The classes keep a notebook from reading a user's dollar signs as mathematics.
    format!(
        "<div class=\"tex2jax_ignore mathjax_ignore\">\n{}</div>\n",
        blocks.iter().map(block).collect::<String>()
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn line(spans: &[Span]) -> String {
    let span = |span: &Span| match span {
        Span::Formula(_) | Span::Math { .. } => format!("<code>{}</code>", escape(&span.plain())),
        Span::Outcome(word, false) => format!("<strong>{word}</strong>"),
        Span::Text(_) | Span::Label(_) | Span::Number(_) | Span::Outcome(..) => {
            escape(&span.plain())
        }
    };
    spans.iter().map(span).collect()
}

fn table(table: &Table) -> String {
    let row = |tag: &str, width: usize, cells: &[Line]| {
        let cell = |cell: &Line| {
            format!("<{tag} colspan=\"{width}\" style=\"text-align: left\">{}</{tag}>", line(cell))
        };
        format!("<tr>{}</tr>\n", cells.iter().map(cell).collect::<String>())
    };
    let mut out = format!("<table>\n<thead>\n{}</thead>\n<tbody>\n", row("th", 1, &table.header));
    for each in &table.rows {
        out += &row("td", 1, &each.cells);
        out.extend(each.details.chunks(1).map(|detail| row("td", table.header.len(), detail)));
    }
    out + "</tbody>\n</table>\n"
}
