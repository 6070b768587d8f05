//! Plots of formulas against n or a swept parameter, made for print.

mod axis;
mod curves;
mod figure;
mod lettering;
mod pgfplots;
mod scene;

use std::path::Path;

use super::format::extension;
use super::{Context, Look};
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
    /// Vector graphics with their fonts, for `\includegraphics`.
    Pdf,
    /// A pgfplots picture, for `\input`.
    Latex,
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
            "tex" => Ok(Self::Latex),
            _ => Err(Error::input(format!(
                "the name of a plot must end in .svg, .png, .pdf or .tex, unlike {}",
                path.display()
            ))),
        }
    }
}

impl Chart {
    /// The bytes of its picture. It fails if there is nothing to draw, or too much.
    pub fn draw(&self, picture: Picture) -> Result<Vec<u8>> {
        self.draw_with(picture, Look::default())
    }

    /// The same, at a width or without its title.
    pub fn draw_with(&self, picture: Picture, look: Look) -> Result<Vec<u8>> {
        self.draw_in(picture, Context { look, ..Context::default() })
    }

    pub(crate) fn draw_in(&self, picture: Picture, context: Context) -> Result<Vec<u8>> {
        let figure = figure::Figure::new(self, context.look)?;
        match picture {
            Picture::Svg => Ok(scene::svg(&figure)?.into_bytes()),
            Picture::Png => scene::png(&figure),
            Picture::Pdf => scene::pdf(&figure),
            Picture::Latex => {
                Ok((context.preamble("pgfplots") + &pgfplots::picture(&figure)?).into_bytes())
            }
        }
    }
}
