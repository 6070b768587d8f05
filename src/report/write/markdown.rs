//! Markdown, with GitHub's tables.

use crate::report::document::{Block, Line, Span, Table, printable};

pub fn markdown(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(words) => format!("### {}\n", escape(words)),
        Block::Paragraph(spans) | Block::Note(spans) => line(spans) + "\n",
        Block::List(items) => items.iter().map(|item| format!("- {}\n", line(item))).collect(),
        Block::Table(rows) => table(rows),
        Block::File(text) => {
            // The fence is longer than any run of backticks in the text.
            let fence =
                "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(3, usize::max));
            format!("{fence}toml\n{}\n{fence}\n", text.trim_end())
        }
    };
    blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn escape(text: &str) -> String {
    let escape = |c| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '$' | '~' => format!("\\{c}"),
        _ => c.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

fn line(spans: &[Span]) -> String {
    let span = |span: &Span| match span {
        // A bar would end the cell even inside code, and a backtick would end the code.
        Span::Formula(code) | Span::Math { plain: code, .. } if !code.contains(['|', '`']) => {
            format!("`{}`", span.plain())
        }
        Span::Outcome(word, false) => format!("**{word}**"),
        Span::Text(_)
        | Span::Label(_)
        | Span::Formula(_)
        | Span::Math { .. }
        | Span::Number(_)
        | Span::Outcome(..) => escape(&span.plain()),
    };
    // Two pieces of code in a row are one.
    spans.iter().map(span).fold(String::new(), |out, next| {
        match (out.strip_suffix('`'), next.strip_prefix('`')) {
            (Some(open), Some(rest)) if !open.ends_with('\\') => format!("{open}{rest}"),
            _ => out + &next,
        }
    })
}

fn table(table: &Table) -> String {
    let has_details = table.has_details();
    let row = |cells: &[Line], details: String| {
        let cells: Vec<_> =
            cells.iter().map(|cell| line(cell)).chain(has_details.then_some(details)).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let mut out = row(&table.header, "details".into());
    out += &format!("|{}\n", " --- |".repeat(table.header.len() + usize::from(has_details)));
    for each in &table.rows {
        out += &row(
            &each.cells,
            each.details.iter().map(|detail| line(detail)).collect::<Vec<_>>().join("; "),
        );
    }
    out
}
