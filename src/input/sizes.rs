//! Numbers of samples, as requests and results carry them.

use std::fmt;
use std::ops::{RangeFrom, RangeInclusive};
use std::str::FromStr;

use rug::Integer;
use serde::{Deserialize, Serialize};

use super::Run;
use super::list::{read_sizes, too_long};
use crate::error::{Error, Place, Result};
use crate::limits;

/// A list of n, from text such as `1,2,5`, `2..20:2`, `10..1e6:x10` or `1..inf`, from a number, or from a range.
#[derive(Clone, Debug)]
pub struct Sizes {
    place: Place,
    pub(crate) runs: Vec<Run>,
}

impl Sizes {
    pub(crate) fn read(list: &Place) -> Result<Self> {
        Ok(Self { place: list.clone(), runs: read_sizes(list)? })
    }

    /// The one n that it has to be.
    pub(crate) fn only(&self) -> Result<Integer> {
        let only = if let [run] = &self.runs[..] { run.as_single().cloned() } else { None };
        only.ok_or_else(|| self.place.error("expected one n"))
    }

    /// Each n, for work that takes them one at a time.
    pub(crate) fn values(&self) -> Result<Vec<Integer>> {
        match self.runs.iter().map(Run::count).sum::<f64>() {
            _ if self.runs.iter().any(|run| run.last.is_none()) => Err(self
                .place
                .error("only `check`, `maximize` and `minimize` take infinitely many n")),
            count if count > limits::LIST_LENGTH as f64 => Err(too_long(&self.place)),
            _ => Ok(self.runs.iter().flat_map(Run::values).collect()),
        }
    }
}

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(&Place::new("--n", text))
    }
}

impl TryFrom<u64> for Sizes {
    type Error = Error;

    fn try_from(n: u64) -> Result<Self> {
        n.to_string().parse()
    }
}

impl TryFrom<RangeInclusive<u64>> for Sizes {
    type Error = Error;

    fn try_from(range: RangeInclusive<u64>) -> Result<Self> {
        format!("{}..{}", range.start(), range.end()).parse()
    }
}

impl TryFrom<RangeFrom<u64>> for Sizes {
    type Error = Error;

    fn try_from(range: RangeFrom<u64>) -> Result<Self> {
        format!("{}..inf", range.start).parse()
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.place.text())
    }
}

/// One number of samples, of any size, or the infinite one of a limit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct N(Option<Integer>);

impl N {
    /// That of a limit.
    pub const INFINITE: Self = Self(None);

    pub(crate) fn of(n: &Integer) -> Self {
        Self(Some(n.clone()))
    }

    /// The number, if it is finite and fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.as_ref()?.to_u64()
    }
}

impl fmt::Display for N {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(n) => n.fmt(out),
            None => out.write_str("inf"),
        }
    }
}

impl From<N> for String {
    fn from(n: N) -> Self {
        n.to_string()
    }
}

impl TryFrom<String> for N {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        match text.parse() {
            _ if text == "inf" => Ok(Self::INFINITE),
            Ok(n) => Ok(Self(Some(n))),
            Err(_) => Err(format!("`{}` is not a number of samples", text.escape_debug())),
        }
    }
}
