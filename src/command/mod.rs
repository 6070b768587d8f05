//! A typed request in, a typed result out. The command line, Rust programs and Python all call this.

mod check;
mod definitions;
mod eval;
mod extrapolate;
mod general;
mod limit;
mod merge;
mod optimum;
mod plot;
mod regress;
mod remainder;
pub mod request;
pub mod result;
mod series;
mod settings;

pub use check::{check, search, verify};
pub use definitions::definitions;
pub use eval::{eval, table};
pub use extrapolate::extrapolate_table;
pub use limit::limit;
pub use merge::merge;
pub use optimum::{maximize, minimize};
pub use plot::plot;
pub use regress::regress;
pub use series::series;
pub use settings::Settings;

use rayon::prelude::*;

use crate::error::{Error, Place, Result};
use crate::family::{Model, Sweep};
use crate::formula::Expr;
use crate::limits;
use crate::number::{Real, size_of};
use crate::query::{Effort, Query};

/// With the user's definitions written out.
fn parse_formula(text: &str, effort: &Effort) -> Result<Expr> {
    effort.definitions.expand(&Expr::parse(&Place::new("formula", text))?, |_| false)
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

/// Refuses a result that would have too many values, or too many digits in all.
fn check_size(values: f64, digits: u32) -> Result<()> {
    let (most, what) = match values {
        _ if values > limits::ROWS as f64 => (limits::ROWS, "values"),
        _ if values * f64::from(digits) > limits::TABLE_DIGITS as f64 => {
            (limits::TABLE_DIGITS, "digits")
        }
        _ => return Ok(()),
    };
    Err(Error::limit(format!(
        "a table may have at most {most} {what}; each entry of an array counts"
    )))
}

/// What `run` gives for one formula on each model of a sweep. Each entry of it has `values_each` values.
fn for_each_model<T: Send>(
    (model, set, symbolic): (&Model, &[Sweep], &[String]),
    formula: &str,
    values_each: f64,
    effort: &Effort,
    run: impl Fn(&Query) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let formula = [parse_formula(formula, effort)?];
    let model = symbolic
        .iter()
        .try_fold(model.clone(), |model, name| model.declaring(name, &[&formula[0]]))?;
    let models = model.sweep_for(set, &[&formula[0]])?;
    let entries = Query::new(&models[0], &formula, effort)?.entries(&1.into());
    check_size(models.len() as f64 * entries * values_each, effort.digits)?;
    in_parallel(&models, |model| run(&Query::new(model, &formula, effort)?))
}

/// What all the jobs give, in order, or the error of the first that fails.
fn in_parallel<J: Sync, T: Send>(
    jobs: &[J],
    run: impl Fn(&J) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    // One job needs no threads, and starting them would take longer than it does.
    if let [job] = jobs {
        return run(job);
    }
    let found: Vec<Result<Vec<T>>> =
        jobs.par_iter().with_max_len(1 + jobs.len() / 1024).map(&run).collect();
    Ok(found.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
