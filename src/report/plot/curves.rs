//! From rows to curves, and the scales that suit them.

use indexmap::IndexSet;
use rug::Float;

use super::axis::Axis;
use crate::command::request::{Plot, Scale};
use crate::command::result::{Chart, Row};
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::family::Params;
use crate::limits;
use crate::report::layout::grouped;

pub struct Point {
    /// None for a limit that holds at every x.
    pub x: Option<Float>,
    pub y: Float,
    /// That of a sampled value.
    pub radius: Option<Float>,
}

/// The points of one formula, by increasing x.
pub struct Curve<'a> {
    /// One of its rows.
    pub row: &'a Row,
    /// The values that are fixed along it.
    pub params: Params,
    pub points: Vec<Point>,
    /// The weakest of its points.
    pub evidence: Evidence,
    /// Shared by a formula's curve and its limit.
    pub style: usize,
    /// Whether a log axis has dropped a sign.
    pub is_absolute: bool,
}

impl Curve<'_> {
    pub fn is_limit(&self) -> bool {
        self.row.verdict.is_some()
    }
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

pub fn curves(chart: &Chart) -> Result<Vec<Curve<'_>>> {
    let Chart { request: plot, evaluation, coordinates, against } = chart;
    let fixed = |row: &Row| {
        let mut params = row.params.clone();
        params.remove(against);
        params.extend(
            (against != "n" && row.verdict.is_none()).then(|| ("n".into(), row.n.to_string())),
        );
        params
    };
    let limits = grouped(evaluation.rows.iter().filter(|row| row.verdict.is_some()), |row| {
        (&row.params, &row.quantity, &row.entry.index)
    });
    let point = |row: &&Row| {
        let x = match row.params.get(against) {
            Some(value) => Some(coordinates.get(value)?.clone()),
            None => finite(Some(&row.n.to_string())),
        };
        let y = match limits.get(&(&row.params, &row.quantity, &row.entry.index)) {
            Some(limit) if plot.distance => distance(row, limit[0])?,
            _ => finite(row.value.as_ref())?,
        };
        let radius = finite(row.radius.as_ref()).filter(|_| row.evidence == Evidence::Sampled);
        Some(Point { x, y, radius })
    };
    let drawn = evaluation.rows.iter().filter(|row| row.verdict.is_none() || !plot.distance);
    let groups =
        grouped(drawn, |row| (&row.quantity, &row.entry.index, fixed(row), row.verdict.is_some()));
    let has_one_n = evaluation.only_n().is_some();
    let (mut curves, mut styles) = (Vec::new(), IndexSet::new());
    for ((quantity, index, params, _), group) in groups {
        let mut points: Vec<Point> = group.iter().filter_map(point).collect();
        points.sort_by(|a, b| a.x.partial_cmp(&b.x).expect("each x is finite"));
        let valued = group.iter().filter(|row| row.value.is_some());
        let evidence = valued.map(|row| row.evidence).max().unwrap_or(Evidence::Exact);
        // A limit has the colour of its curve, if it has just one.
        let mut own = params.clone();
        own.retain(|name, _| name != "n" || !has_one_n);
        let style = styles.insert_full((quantity, index, own)).0;
        curves.push(Curve { row: group[0], params, points, evidence, style, is_absolute: false });
    }
    if styles.len() > limits::CURVES {
        return Err(Error::limit(format!(
            "a plot may have {} curves, but this one has {}",
            limits::CURVES,
            styles.len()
        )));
    }
    Ok(curves)
}

/// Whether the largest of some values, which must all be non-zero, is at least `ratio` times the smallest.
fn spans<'a>(values: impl Iterator<Item = &'a Float>, ratio: f64) -> bool {
    let sizes = values.map(|value| Float::with_val(53, value.abs_ref()).log10().to_f64());
    let (low, high) = sizes.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), size| {
        (low.min(size), high.max(size))
    });
    low.is_finite() && high - low >= ratio.log10()
}

fn points<'a>(curves: &'a [Curve]) -> impl Iterator<Item = &'a Point> + Clone {
    curves.iter().flat_map(|curve| &curve.points)
}

fn xs<'a>(curves: &'a [Curve]) -> impl Iterator<Item = &'a Float> + Clone {
    points(curves).filter_map(|point| point.x.as_ref())
}

/// Chooses the scales, and leaves out what they cannot show.
pub fn axes(curves: &mut Vec<Curve>, plot: &Plot, is_against_n: bool) -> Result<[Axis; 2]> {
    let is_log =
        |scale: Scale, by_itself: bool| scale == Scale::Log || scale == Scale::Auto && by_itself;
    let is_uneven = |curve: &Curve| {
        let step = |pair: &[Point]| Some(pair[1].x.clone()? - pair[0].x.as_ref()?);
        spans(Vec::from_iter(curve.points.windows(2).filter_map(step)).iter(), 2.0)
    };
    let is_wide = xs(curves).all(|x| *x > 0) && spans(xs(curves), 30.0);
    let log_x = is_log(plot.x_scale, is_wide && curves.iter().any(is_uneven));
    let keeps_sign =
        |curve: &Curve| curve.points.windows(2).all(|pair| (pair[0].y < 0) == (pair[1].y < 0));
    let is_tall = curves.iter().all(keeps_sign) && spans(points(curves).map(|point| &point.y), 1e3);
    let log_y = is_log(plot.y_scale, plot.distance || is_tall);

    for curve in curves.iter_mut() {
        let is_shown = |Point { x, y, .. }: &Point| {
            x.as_ref().is_none_or(|x| !log_x || *x > 0) && !(log_y && y.is_zero())
        };
        curve.points.retain(is_shown);
        curve.is_absolute = log_y && curve.points.iter().any(|point| point.y < 0);
        curve.points.iter_mut().filter(|_| log_y).for_each(|point| point.y.abs_mut());
    }
    curves.retain(|curve| !curve.points.is_empty());
    if xs(curves).next().is_none() {
        let cause = if plot.distance {
            "no finite limit is known to enough digits"
        } else {
            "every value is infinite, or is zero on a log axis"
        };
        return Err(Error::limit(format!("there is nothing to draw: {cause}")));
    }
    let bars = points(curves).filter_map(Point::bar).flatten();
    let bars = Vec::from_iter(bars.filter(|end| !log_y || *end > 0));
    let ys = points(curves).map(|point| &point.y).chain(&bars);
    Ok([Axis::covering(xs(curves), log_x, is_against_n), Axis::covering(ys, log_y, false)])
}

impl Point {
    /// The two ends of its error bar.
    pub fn bar(&self) -> Option<[Float; 2]> {
        let radius = self.radius.as_ref()?;
        Some([self.y.clone() - radius, self.y.clone() + radius])
    }
}
