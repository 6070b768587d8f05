//! Plots of formulas against n or a swept parameter.

mod axis;
mod curves;
mod draw;

use std::path::Path;

use serde::Deserialize;

use super::format::extension;
use crate::error::{Error, Result};
use crate::{Model, Settings};

/// The file format of a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

/// The scale of an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// Logarithmic if the values span several powers of ten and none would be lost.
    #[default]
    Auto,
    /// Linear.
    Linear,
    /// Logarithmic, in the absolute values. Zeros are left out, and the plot says so.
    Log,
}

/// What a plot shows.
#[derive(Clone, Debug, Default)]
pub struct Plot {
    /// `n` or a swept parameter. By default it is n, unless there is only one n and a sweep.
    pub against: Option<String>,
    /// The scale of the horizontal axis.
    pub x_scale: Scale,
    /// The scale of the vertical axis.
    pub y_scale: Scale,
    /// Whether to draw each limit as a dashed line.
    pub limit: bool,
    /// Whether to draw the distance from the limit in place of the value.
    pub distance: bool,
}

impl Plot {
    /// Evaluates the formulas `of`, as [`eval`](crate::eval) does, and returns the bytes of their picture.
    ///
    /// # Errors
    /// Those of [`eval`](crate::eval); also if there is nothing to draw, or too much.
    pub fn draw(
        &self,
        model: &Model,
        n: &str,
        of: &[String],
        set: &[String],
        settings: &Settings,
        picture: Picture,
    ) -> Result<Vec<u8>> {
        let evaluate = if self.limit || self.distance { crate::table } else { crate::eval };
        let figure = curves::Figure::new(&evaluate(model, n, of, set, settings)?, self)?;
        draw::draw(figure, self, picture)
    }
}
