//! A typed request in, a typed result out. The command line, Rust programs and Python all call this.

mod check;
mod eval;
mod extrapolate;
mod limit;
mod regress;
mod results;

pub use check::{check, search, verify};
pub use eval::{eval, table};
pub use extrapolate::{extrapolate_file, extrapolate_text};
pub use limit::{limit, series};
pub use regress::{Difference, Regression, regress};
pub use results::*;

use crate::engine::Enclosure;
use crate::error::{Place, Result};
use crate::formula::Expr;
use crate::number::{Real, size_of};

fn parse_formula(text: &str) -> Result<Expr> {
    Expr::parse(&Place::new("formula", text))
}

/// The text of an exact value, if it is short or `is_wanted`.
fn closed_form(value: &Real, is_wanted: bool) -> Option<String> {
    const SHORT: usize = 200;
    let Real::Exact(form, _) = value else { return None };
    let is_long = value.as_rational().is_some_and(|q| size_of(q) as usize > 4 * SHORT);
    (is_wanted || !is_long)
        .then(|| form.to_string())
        .filter(|text| is_wanted || text.len() <= SHORT)
}

impl Entry {
    fn of<T>(enclosure: &Enclosure<T>, index: [usize; 3]) -> Self {
        Self {
            index: enclosure.index(index).unwrap_or_default(),
            axes: enclosure.axes().map(|axis| axis.letter().into()).collect(),
        }
    }
}
