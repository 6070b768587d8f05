//! `plot`: values, and where they lie along the horizontal axis.

use std::collections::BTreeMap;

use rug::Float;

use super::eval::evaluation;
use super::result::{Chart, Evaluation};
use super::{Settings, request};
use crate::error::{Error, Place, Result};
use crate::family::Model;
use crate::formula::Expr;
use crate::number::Order;

/// Evaluates the formulas, as [`eval`](crate::eval) does, for a picture.
pub fn plot(model: &Model, request: &request::Plot, settings: &Settings) -> Result<Chart> {
    let with_limits = request.limit || request.distance;
    let evaluation =
        settings.run(|effort| evaluation(model, &request.values, effort, with_limits))?;
    let against = abscissa(&evaluation, request.against.as_ref())?;
    let mut coordinates = BTreeMap::new();
    for value in evaluation.rows.iter().filter_map(|row| row.params.get(&against)) {
        if !coordinates.contains_key(value) {
            coordinates.extend(coordinate(value)?.map(|x| (value.clone(), x)));
        }
    }
    Ok(Chart { request: request.clone(), evaluation, against, coordinates })
}

fn abscissa(evaluation: &Evaluation, asked: Option<&String>) -> Result<String> {
    let rows = &evaluation.rows;
    let mut swept = rows.first().into_iter().flat_map(|row| row.params.keys());
    match asked {
        Some(name) if name == "n" || swept.any(|other| other == name) => Ok(name.clone()),
        Some(name) => Err(Error::input(format!(
            "cannot plot against `{name}`: it is neither n nor a swept parameter"
        ))),
        None => {
            let varies =
                |name: &&String| rows.iter().any(|row| row.params[*name] != rows[0].params[*name]);
            Ok(swept
                .find(varies)
                .filter(|_| evaluation.only_n().is_some())
                .map_or("n".into(), Clone::clone))
        }
    }
}

/// A swept value, which may be a formula such as `1/3`.
fn coordinate(text: &str) -> Result<Option<Float>> {
    let prec = 4 * text.len() as u32 + 64;
    let varies =
        |_| Error::input(format!("cannot place `{text}` on an axis, since it is not a constant"));
    let value = Expr::parse(&Place::new("the sweep", text))?.constant(prec).map_err(varies)?;
    Ok((!value.is_infinite()).then(|| value.ball(prec).mid().clone()))
}
