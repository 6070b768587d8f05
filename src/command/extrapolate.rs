//! The limit of a user's own table.

use std::path::Path;

use super::Limit;
use crate::engine::check_digits;
use crate::error::{Place, Result};
use crate::extrapolate::{Choice, extrapolate};
use crate::input::delimited::read_sequence;
use crate::input::read_file;

/// The limit of the sequence in a file with columns for n, the value and, optionally, its error.
/// `-` is standard input. The limit has as many digits as its error supports, and at most `digits`.
///
/// # Errors
/// If the file cannot be read as such a table, or the choice does not suit it.
pub fn extrapolate_file(path: &Path, choice: &Choice, digits: Option<u32>) -> Result<Limit> {
    limit_of(&read_file(path)?, choice, digits)
}

/// As [`extrapolate_file`], for the text of such a file.
///
/// # Errors
/// If the text cannot be read as such a table, or the choice does not suit it.
pub fn extrapolate_text(text: &str, choice: &Choice, digits: Option<u32>) -> Result<Limit> {
    limit_of(&Place::new("the table", text), choice, digits)
}

fn limit_of(table: &Place, choice: &Choice, digits: Option<u32>) -> Result<Limit> {
    digits.map_or(Ok(()), check_digits)?;
    Ok(Limit::from_extrapolation(&extrapolate(&read_sequence(table)?, choice)?, digits))
}
