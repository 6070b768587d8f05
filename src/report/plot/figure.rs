//! What a plot shows and says, whatever its format. What all the curves share is said once.

use super::axis::Axis;
use super::curves::{Curve, Point, axes, curves};
use crate::command::result::Chart;
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::report::document::{Line, formula, math, plain, text};
use crate::report::layout::{assignments, named};
use crate::report::{Length, Look};

/// Okabe and Ito's colours, less the yellow that is lost on white.
const COLOURS: [&str; 7] = ["0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "000000"];
const GREY: &str = "555555";
/// Between the columns of a legend, in points.
pub const GAP: f64 = 8.0;
/// More markers than this would hide their line.
const MOST_MARKERS: usize = 30;
/// The names of several curves stand on the axis if they have no more characters.
const LONGEST_NAMES: usize = 36;

/// Their number is coprime to that of the colours, so the pairs differ for a long time.
#[derive(Clone, Copy, strum::VariantArray)]
pub enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
}

#[derive(Clone, Copy)]
pub struct Pen {
    /// Six hexadecimal digits.
    pub colour: &'static str,
    /// A limit has none, and is dashed.
    pub marker: Option<Marker>,
}

/// A curve, in positions along the axes.
pub struct Trace {
    pub pen: Pen,
    pub points: Vec<[f64; 2]>,
    /// For each point, the ends of its error bar.
    pub bars: Vec<Option<[f64; 2]>>,
}

impl Trace {
    /// Every so many points have a marker.
    pub fn stride(&self) -> usize {
        self.points.len().div_ceil(MOST_MARKERS)
    }
}

pub struct Figure {
    pub width: Length,
    /// The title, and any note below it.
    pub headings: Vec<Line>,
    pub axes: [Axis; 2],
    pub labels: [Line; 2],
    pub traces: Vec<Trace>,
    pub legend: Vec<(Pen, Line)>,
}

impl Figure {
    pub fn new(chart: &Chart, look: Look) -> Result<Self> {
        let (plot, request) = (&chart.request, &chart.evaluation.request);
        let mut curves = curves(chart)?;
        let axes = axes(&mut curves, plot, chart.against == "n")?;
        let values = Vec::from_iter(curves.iter().filter(|curve| !curve.is_limit()));
        let values = if values.is_empty() { curves.iter().collect() } else { values };

        let mut shared = values[0].params.clone();
        shared.retain(|name, value| values.iter().all(|own| own.params.get(name) == Some(value)));
        let name = |curve: &Curve| {
            let name = named(request, curve.row);
            let is_own = |own: &Curve| own.is_absolute && own.row.quantity == curve.row.quantity;
            if curves.iter().any(is_own) { [bar(), name, bar()].concat() } else { name }
        };
        let mut names = Vec::new();
        for name in values.iter().map(|curve| name(curve)) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        let is_alike = values.iter().all(|curve| curve.evidence == values[0].evidence);
        let entry = |curve: &Curve, has_evidence: bool| {
            let mut own = curve.params.clone();
            own.retain(|name, _| !shared.contains_key(name));
            let parts = [if names.len() > 1 { name(curve) } else { Vec::new() }, assignments(&own)];
            let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
            [parts.join(&text(", ")), remarks(None, has_evidence.then_some(curve.evidence))]
                .concat()
        };
        let mut legend = Vec::from_iter(values.iter().map(|x| (pen(x), entry(x, !is_alike))));
        legend.retain(|(_, entry)| !entry.is_empty());
        let limits = Vec::from_iter(curves.iter().filter(|curve| curve.is_limit()));
        let has_curve = |limit: &&&Curve| values.iter().any(|curve| curve.style == limit.style);
        if let Some(weakest) = limits.iter().filter(has_curve).map(|limit| limit.evidence).max() {
            let pen = if let [only] = limits[..] {
                pen(only)
            } else {
                Pen { colour: GREY, marker: None }
            };
            legend.push((pen, [vec![text("limit")], remarks(None, Some(weakest))].concat()));
        }
        for limit in limits.iter().filter(|limit| !has_curve(limit)) {
            let own = entry(limit, true);
            let lead = text(if own.is_empty() { "limit" } else { "limit, " });
            legend.push((pen(limit), [vec![lead], own].concat()));
        }

        let (all, is_in_nats) =
            (names.join(&text(", ")), values.iter().all(|x| x.row.unit.is_some()));
        let shown =
            match (names.len() == 1 || plain(&all).chars().count() <= LONGEST_NAMES, plot.distance)
            {
                (true, true) if names.len() == 1 => {
                    [bar(), all, vec![math(" − ", "{}-{}"), text("limit")], bar()].concat()
                }
                (_, true) => vec![text("distance from the limit")],
                (true, false) => all,
                (false, false) => vec![text(if is_in_nats { "information" } else { "value" })],
            };
        let remarks = remarks(is_in_nats.then_some("nats"), is_alike.then_some(values[0].evidence));

        let lead = format!("{}{}", request.name, if shared.is_empty() { "" } else { ", " });
        let mut headings = vec![[vec![text(lead)], assignments(&shared)].concat()];
        let asked =
            chart.evaluation.rows.iter().filter(|row| row.verdict.is_none() || !plot.distance);
        let left_out = asked.count() - curves.iter().map(|curve| curve.points.len()).sum::<usize>();
        if left_out > 0 {
            headings.push(vec![text(format!("points that cannot be drawn: {left_out}"))]);
        }
        headings.retain(|_| !look.no_notes);
        Ok(Self {
            width: look.length(),
            headings,
            labels: [vec![formula(&chart.against)], [shown, remarks].concat()],
            traces: curves.iter().map(|curve| trace(curve, &axes)).collect(),
            axes,
            legend,
        })
    }

    /// The width and the height of the frame in points, if the lettering at its sides takes `beside`.
    pub fn frame(&self, beside: f64) -> Result<[f64; 2]> {
        let width = self.width.points - beside;
        if width < 0.35 * self.width.points {
            return Err(Error::limit(
                "the labels of the vertical axis leave no room for the curves; try `--distance`, a shorter `--label` or a larger `--width`",
            ));
        }
        Ok([width, height(self.width)])
    }

    /// The fewest columns that give the legend the fewest rows, if an entry takes so many points.
    pub fn legend_columns(&self, each: f64) -> usize {
        let most = ((self.width.points + GAP) / (each + GAP)).max(1.0) as usize;
        self.legend.len().div_ceil(self.legend.len().div_ceil(most).max(1)).max(1)
    }
}

/// That of the frame, in points.
pub fn height(width: Length) -> f64 {
    (0.3 * width.points + 50.0).min(0.6 * width.points)
}

fn bar() -> Line {
    vec![math("|", "|")]
}

/// Such as ` (nats, sampled)`.
fn remarks(unit: Option<&str>, evidence: Option<Evidence>) -> Line {
    let evidence = evidence.filter(|own| *own >= Evidence::Sampled).map(|own| own.to_string());
    let all = Vec::from_iter(unit.map(String::from).into_iter().chain(evidence));
    Vec::from_iter((!all.is_empty()).then(|| text(format!(" ({})", all.join(", ")))))
}

fn pen(curve: &Curve) -> Pen {
    let markers = <Marker as strum::VariantArray>::VARIANTS;
    let marker = (!curve.is_limit()).then(|| markers[curve.style % markers.len()]);
    Pen { colour: COLOURS[curve.style % COLOURS.len()], marker }
}

fn trace(curve: &Curve, [across, up]: &[Axis; 2]) -> Trace {
    let places = |point: &Point| match &point.x {
        Some(x) => vec![[across.position(x), up.position(&point.y)]],
        None => across.ends().map(|x| [x, up.position(&point.y)]).into(),
    };
    // On a log axis, a bar that passes zero runs to the frame.
    let bar = |point: &Point| Some(point.bar()?.map(|end| up.position(&end).max(up.ends()[0])));
    let points: Vec<_> = curve.points.iter().flat_map(places).collect();
    let bars =
        curve.points.iter().map(bar).chain(std::iter::repeat(None)).take(points.len()).collect();
    Trace { pen: pen(curve), points, bars }
}
