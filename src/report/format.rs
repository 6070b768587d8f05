//! The formats of a report, by name and by a file's extension.

use std::path::Path;

use strum::{EnumString, VariantNames};

use crate::error::{Error, Result};

/// How a [`Report`](super::Report) is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// For a terminal.
    #[default]
    Text,
    /// One object, in which numbers are strings.
    Json,
    /// One record for each value.
    Csv,
    /// With GitHub's tables.
    Markdown,
    /// A fragment, as a notebook shows it.
    Html,
    /// A fragment for `\input`.
    Latex,
}

impl Format {
    /// The format that the extension of `path` stands for; text if there is none.
    ///
    /// # Errors
    /// If the extension stands for no format.
    pub fn of_path(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "" | "txt" | "toml" => Ok(Self::Text),
            "json" => Ok(Self::Json),
            "csv" => Ok(Self::Csv),
            "md" | "markdown" => Ok(Self::Markdown),
            "html" => Ok(Self::Html),
            "tex" => Ok(Self::Latex),
            "pdf" | "png" | "svg" => Err(Error::input(format!(
                "only a plot can be written as {}; for a paper, end the name in .tex",
                path.display()
            ))),
            _ => Err(Error::input(format!(
                "the name of {} gives no format: end it in .txt, .json, .csv, .md, .html or .tex, or name the format",
                path.display()
            ))),
        }
    }
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
