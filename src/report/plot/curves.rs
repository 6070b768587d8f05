//! From rows to curves.

use indexmap::IndexSet;
use rug::Float;

use crate::command::result::{Chart, Row};
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::limits;
use crate::report::document::plain;
use crate::report::layout::{grouped, label};

/// The points of one formula, by increasing x.
pub struct Curve {
    pub name: String,
    pub points: Vec<(Float, Float)>,
    pub is_limit: bool,
    /// The weakest of its points.
    pub evidence: Evidence,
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

impl Figure {
    pub fn new(chart: &Chart) -> Result<Self> {
        let Chart { request: plot, evaluation, coordinates, .. } = chart;
        let (rows, against) = (&evaluation.rows, chart.against.clone());
        // With one n to a plot against a parameter, the title gives it and the curves need not.
        let only_n = evaluation.only_n().filter(|_| against != "n");
        let name = |row: &Row| {
            let mut params = row.params.clone();
            params.remove(&against);
            if against != "n" && only_n.is_none() && row.verdict.is_none() {
                params.insert("n".into(), row.n.to_string());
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
                    Some(value) => coordinates.get(value).cloned(),
                    None if is_limit => Some(Float::new(53)),
                    None => finite(Some(&row.n.to_string())),
                };
                let y = match limits.get(&(&row.params, &row.quantity, &row.entry.index)) {
                    Some(limit) if plot.distance => distance(row, limit[0]),
                    _ => finite(row.value.as_ref()),
                };
                points.extend(x.zip(y));
            }
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            left_out += group.len() - points.len();
            let drawn = group.iter().filter(|row| row.value.is_some());
            let evidence = drawn.map(|row| row.evidence).max().unwrap_or(Evidence::Exact);
            let style = styles.insert_full(name.clone()).0;
            curves.push(Curve { name, points, is_limit, evidence, style });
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
