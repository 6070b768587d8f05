//! Plots of formulas against n or a swept parameter.

mod axis;
mod curves;
mod draw;

use std::path::Path;

use super::format::extension;
use crate::command::result::Chart;
use crate::error::{Error, Result};

/// The file format of a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// Vector graphics, for the web.
    Svg,
    /// Pixels.
    Png,
    /// Vector graphics with their fonts, for LaTeX.
    Pdf,
}

impl Picture {
    /// The format that the extension of `path` stands for.
    ///
    /// # Errors
    /// If it stands for none.
    pub fn of_path(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            "pdf" => Ok(Self::Pdf),
            _ => Err(Error::input(format!(
                "the name of a plot must end in .svg, .png or .pdf, unlike {}",
                path.display()
            ))),
        }
    }
}

impl Chart {
    /// The bytes of its picture. It fails if there is nothing to draw, or too much.
    pub fn draw(&self, picture: Picture) -> Result<Vec<u8>> {
        draw::draw(curves::Figure::new(self)?, &self.request, picture)
    }
}
