//! Results as text, JSON, CSV, Markdown, HTML, LaTeX and plots.
//!
//! ```
//! use gibbscheck::report::{Format, Report};
//! use gibbscheck::{Model, Settings, request, series};
//!
//! let request = request::Series::new("gen").order(2);
//! let report = Report::Series(series(&Model::load("coin")?, &request, &Settings::default())?);
//! assert!(report.render(Format::Text).contains("gen = 1/(4n) - 1/(16n^2) + ..."));
//! # Ok::<(), gibbscheck::Error>(())
//! ```

mod document;
mod file;
mod format;
mod kinds;
mod layout;
mod look;
mod plot;
mod records;
mod typeset;
mod write;

use serde::Serialize;

pub use file::OutputFile;
pub use format::Format;
pub use kinds::{Builtin, Report};
pub use look::{Length, Look};
pub use plot::Picture;

use crate::error::{Error, Result};
use crate::limits;

/// What a writer knows of the report's destination.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    /// The command line, for the comment that opens LaTeX.
    pub command: Option<&'a str>,
    /// Whether text has colours.
    pub colour: bool,
    pub look: Look,
}

impl Context<'_> {
    /// The comments that open a fragment of LaTeX.
    fn preamble(self, package: &str) -> String {
        let command = document::printable(self.command.unwrap_or("gibbscheck"));
        format!("% {command}\n% Needs \\usepackage{{{package}}}\n")
    }
}

impl Report {
    /// The report in the given format.
    pub fn render(&self, format: Format) -> String {
        self.render_with(format, Look::default())
    }

    /// The same, at a width or without its notes.
    pub fn render_with(&self, format: Format, look: Look) -> String {
        self.render_in(format, Context { look, ..Context::default() })
    }

    pub(crate) fn render_in(&self, format: Format, context: Context<'_>) -> String {
        let blocks = || {
            let mut blocks = layout::blocks(self, format);
            // LaTeX keeps them as comments, for whoever writes the caption.
            let keeps_notes = !context.look.no_notes || format == Format::Latex;
            blocks.retain(|block| keeps_notes || !matches!(block, document::Block::Note(_)));
            blocks
        };
        match format {
            Format::Text => write::text(&blocks(), context.colour),
            Format::Json => self.json(),
            Format::Csv => write::csv(&records::table(self)),
            Format::Markdown => write::markdown(&blocks()),
            Format::Html => write::html(&blocks()),
            Format::Latex => write::latex(&blocks(), context),
        }
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Versioned<'a> {
            format: u32,
            #[serde(flatten)]
            report: &'a Report,
        }
        let versioned = Versioned { format: limits::JSON_FORMAT, report: self };
        serde_json::to_string_pretty(&versioned).expect("every key is a string") + "\n"
    }

    /// Reads back what [`Format::Json`] wrote.
    ///
    /// # Errors
    /// If the text is not such a report.
    pub fn from_json(text: &str) -> Result<Self> {
        serde_json::from_str(text)
            .map_err(|cause| Error::input(format!("this is not a report: {cause}")))
    }
}
