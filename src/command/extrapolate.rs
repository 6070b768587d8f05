//! The limit of a user's own table.

use super::Settings;
use super::limit::CORRECTION_DIGITS;
use super::request::{Columns, Extrapolate};
use super::result::{Convergence, Correction, Limit};
use crate::error::{Place, Result};
use crate::extrapolate::{self, Estimate, Extrapolation, Growth, Trend};
use crate::input::delimited::read_sequence;
use crate::input::read_file;
use crate::limits;
use crate::number::Decimal;

/// The limit of the sequence in a table. It has as many digits as its error supports, and no more than the settings name.
pub fn extrapolate_table(request: &Extrapolate, settings: &Settings) -> Result<Limit> {
    let table = match &request.columns {
        Columns::File(path) => read_file(path)?,
        Columns::Text(text) => Place::new("the table", text),
    };
    settings.run(|effort| {
        let found = extrapolate::within(&read_sequence(&table)?, &request.choice, &effort.budget)?;
        Ok(printed(found, settings.digits.unwrap_or(limits::DIGITS), effort.digits))
    })
}

/// An exact sequence leaves no error to count the digits by, and gets the `usual` number.
fn printed(found: Extrapolation, most: u32, usual: u32) -> Limit {
    let decimal =
        |x: &Estimate, most: u32| x.printed(if x.has_no_error() { most.min(usual) } else { most });
    let correction = |fitted: extrapolate::Correction| {
        let Decimal { value, radius } = decimal(&fitted.coefficient, CORRECTION_DIGITS);
        Correction { term: fitted.term, value, error: radius }
    };
    let limit = match found.trend {
        Trend::Converges(estimate) => Limit::converging(decimal(&estimate, most)),
        Trend::Diverges(Growth { tends_to, size }) => {
            let growth =
                size.map(|size| tends_to.map_or(size.clone(), |infinity| infinity.signed(&size)));
            Limit { tends_to, growth, ..Limit::bare(Convergence::Diverges) }
        }
        Trend::Undetermined(advice) => Limit::undetermined(&advice),
    };
    let corrections = found.corrections.into_iter().map(correction).collect();
    Limit { method: found.method, guess: found.closed_form, corrections, ..limit }
}
