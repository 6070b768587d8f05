//! How a table or a plot is to sit on a page.

use std::str::FromStr;

use derive_setters::Setters;

use crate::error::{Error, Place, Result};

/// Points in an inch, as in PDF.
const INCH: f64 = 72.0;
const UNITS: [(&str, f64); 5] =
    [("in", INCH), ("cm", INCH / 2.54), ("mm", INCH / 25.4), ("pt", INCH / 72.27), ("bp", 1.0)];

/// A width on paper, read from text such as `3.3in` or `8cm`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length {
    pub(super) points: f64,
}

impl Length {
    /// A column of a two-column paper.
    const COLUMN: Self = Self { points: 3.4 * INCH };

    /// In TeX's own points, rounded down.
    pub(super) fn latex(self) -> String {
        format!("{:.1}pt", (self.points * 722.7 / INCH).floor() / 10.0)
    }
}

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |(unit, size): (&str, f64)| {
            Some(text.trim().strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * size)
        };
        let error = |message: &str| Place::new("--width", text).error(message);
        match UNITS.into_iter().find_map(read) {
            Some(points) if (1.5 * INCH..=30.0 * INCH).contains(&points) => Ok(Self { points }),
            Some(_) => Err(error("a width must be from 1.5in to 30in")),
            None => Err(error("expected a number and its unit: in, cm, mm, pt or bp, as in 3.3in")),
        }
    }
}

/// What [`Report::render_with`](super::Report::render_with) and [`Chart::draw_with`](crate::Chart::draw_with) take.
#[derive(Clone, Copy, Debug, Default, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Look {
    /// That of a LaTeX table or a plot: by default 3.4in, or what one long number needs.
    pub width: Option<Length>,
    /// Whether to leave out the title and the notes.
    pub no_notes: bool,
}

impl Look {
    pub(super) fn length(self) -> Length {
        self.width.unwrap_or(Length::COLUMN)
    }
}
