//! An interval of values for gamma or a parameter.

use std::fmt;
use std::str::FromStr;

use rug::Rational;

use super::list::{assignment, rational, split};
use crate::error::{Error, Place, Result};
use crate::formula::Expr;

/// A name with a closed interval of real numbers, read from text such as `gamma=1/10..4`.
#[derive(Clone, Debug)]
pub struct Interval {
    name: String,
    pub(crate) ends: [Rational; 2],
    pub(crate) place: Place,
}

impl Interval {
    pub(crate) fn read(place: &Place) -> Result<Self> {
        let malformed = || place.error("expected NAME=A..B, such as gamma=1/10..4");
        let (name, ends) = assignment(place).ok_or_else(malformed)?;
        let (lower, upper) = split(&ends, "..").ok_or_else(malformed)?;
        if split(&upper, ":").is_some() || split(&upper, ",").is_some() {
            return Err(upper.error(
                "an interval holds every real number between its two ends, and has no step or list",
            ));
        }
        if let Some(end) = [&lower, &upper].into_iter().find(|end| end.text().trim() == "inf") {
            return Err(end.error("an interval must be finite; only n may run to `inf`"));
        }
        let ends = [rational(&Expr::parse(&lower)?)?, rational(&Expr::parse(&upper)?)?];
        if ends[0] > ends[1] {
            return Err(place.error("this interval is empty: it starts above its end"));
        }
        Ok(Self { name, ends, place: place.clone() })
    }

    /// The name that runs over it.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl FromStr for Interval {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(&Place::new("interval", text))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.place.text())
    }
}
