//! From rows to curves.

use indexmap::IndexSet;
use rug::Float;

use super::Plot;
use crate::error::{Error, Place, Result};
use crate::formula::Expr;
use crate::model::{Constants, Size};
use crate::number::{Real, Scalar};
use crate::report::document::plain;
use crate::report::layout::{grouped, label};
use crate::{Evaluation, Evidence, Row, limits};

/// The points of one formula, by increasing x.
pub struct Curve {
    pub name: String,
    pub points: Vec<(Float, Float)>,
    pub is_limit: bool,
    pub is_estimated: bool,
    /// Shared by a formula's curve and its limit.
    pub style: usize,
}

pub struct Figure {
    pub title: String,
    pub against: String,
    pub curves: Vec<Curve>,
    /// The points that cannot be drawn.
    pub left_out: usize,
}

fn finite(text: Option<&String>) -> Option<Float> {
    let text = text?;
    Some(Float::with_val(4 * text.len() as u32 + 64, Float::parse(text).ok()?))
        .filter(Float::is_finite)
}

/// The distance of a value from its limit, if the errors of both leave a digit of it.
fn distance(row: &Row, limit: &Row) -> Option<Float> {
    let (value, target) = (finite(row.value.as_ref())?, finite(limit.value.as_ref())?);
    let distance = Float::with_val(64, &value - &target).abs();
    let error = finite(row.radius.as_ref())? + finite(limit.radius.as_ref())?;
    (distance >= error * 10).then_some(distance)
}

fn only_n(rows: &[Row]) -> Option<&String> {
    let first = &rows.first()?.n;
    rows.iter().all(|row| row.verdict.is_some() || row.n == *first).then_some(first)
}

/// What varies along the horizontal axis.
fn abscissa(rows: &[Row], plot: &Plot) -> Result<String> {
    let swept: Vec<_> = rows.first().into_iter().flat_map(|row| row.params.keys()).collect();
    match &plot.against {
        Some(name) if name == "n" || swept.contains(&name) => Ok(name.clone()),
        Some(name) => Err(Error::input(format!(
            "cannot plot against `{name}`: it is neither n nor a swept parameter"
        ))),
        None => {
            let varies =
                |name: &&String| rows.iter().any(|row| row.params[*name] != rows[0].params[*name]);
            Ok(swept
                .into_iter()
                .find(varies)
                .filter(|_| only_n(rows).is_some())
                .map_or("n".into(), Clone::clone))
        }
    }
}

/// A swept value, which may be a formula such as `1/3`.
fn coordinate(text: &str) -> Result<Option<Float>> {
    let formula = Expr::parse(&Place::new("the sweep", text))?;
    if formula.validate(&[], &[]).is_err() {
        return Err(Error::input(format!(
            "cannot place `{text}` on an axis, since it is not a constant"
        )));
    }
    let prec = 4 * text.len() as u32 + 64;
    let value: Real = formula.evaluate_number(&Constants::new(&[], Size::new(&1.into(), prec))?)?;
    Ok((!value.is_infinite()).then(|| value.ball(prec).mid().clone()))
}

impl Figure {
    pub fn new(evaluation: &Evaluation, plot: &Plot) -> Result<Self> {
        let rows = &evaluation.rows;
        let against = abscissa(rows, plot)?;
        // With one n to a plot against a parameter, the title gives it and the curves need not.
        let only_n = only_n(rows).filter(|_| against != "n");
        let name = |row: &Row| {
            let mut params = row.params.clone();
            params.remove(&against);
            if against != "n" && only_n.is_none() && row.verdict.is_none() {
                params.insert("n".into(), row.n.clone());
            }
            plain(&label(&row.quantity, &row.entry, &params))
        };
        let limits = grouped(rows.iter().filter(|row| row.verdict.is_some()), |row| {
            (&row.params, &row.quantity, &row.entry.index)
        });
        let drawn = rows.iter().filter(|row| row.verdict.is_none() || !plot.distance);
        let (mut curves, mut styles, mut left_out) = (Vec::new(), IndexSet::new(), 0);
        for ((name, is_limit), group) in grouped(drawn, |row| (name(row), row.verdict.is_some())) {
            let mut points = Vec::new();
            for &row in &group {
                let x = match row.params.get(&against) {
                    Some(value) => coordinate(value)?,
                    None if is_limit => Some(Float::new(53)),
                    None => finite(Some(&row.n)),
                };
                let y = match limits.get(&(&row.params, &row.quantity, &row.entry.index)) {
                    Some(limit) if plot.distance => distance(row, limit[0]),
                    _ => finite(row.value.as_ref()),
                };
                points.extend(x.zip(y));
            }
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            left_out += group.len() - points.len();
            let is_estimated = group.iter().any(|row| row.evidence == Evidence::Estimated);
            let style = styles.insert_full(name.clone()).0;
            curves.push(Curve { name, points, is_limit, is_estimated, style });
        }
        if styles.len() > limits::CURVES {
            return Err(Error::limit(format!(
                "a plot may have {} curves, but this one has {}",
                limits::CURVES,
                styles.len()
            )));
        }
        let title = evaluation.request.name.clone()
            + &only_n.map_or_else(String::new, |n| format!(", n = {n}"));
        Ok(Self { title, against, curves, left_out })
    }

    /// Whether the curve stands for a level line, whose one point has no x.
    pub fn is_level(&self, curve: &Curve) -> bool {
        curve.is_limit && self.against == "n"
    }
}
