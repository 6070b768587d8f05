//! Numbers of samples, as requests and results carry them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rug::Integer;
use serde::{Deserialize, Serialize};

use super::list::read_sizes;
use crate::error::{Error, Place, Result};

/// A list of n, from text such as `1,2,5`, `2..20:2` or `10..1e6:x10`, from a number, or from a range.
#[derive(Clone, Debug)]
pub struct Sizes {
    text: String,
    pub(crate) values: Vec<Integer>,
}

impl Sizes {
    pub(crate) fn read(list: &Place) -> Result<Self> {
        Ok(Self { text: list.text().into(), values: read_sizes(list)? })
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

impl fmt::Display for Sizes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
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
