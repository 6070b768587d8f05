//! From curves to a picture.

use std::sync::Arc;

use kuva::plot::legend::{LegendEntry, LegendShape};
use kuva::plot::scatter::MarkerShape;
use kuva::plot::{LinePlot, LineStyle, ScatterPlot};
use kuva::render::layout::{Layout, TickFormat};
use kuva::render::plots::Plot as Layer;
use rug::Float;

use super::Picture;
use super::axis::Axis;
use super::curves::{Curve, Figure};
use crate::command::request::{Plot, Scale};
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::report::document::printable;

/// Okabe and Ito's colours, less the yellow that is lost on white.
const COLOURS: [&str; 7] =
    ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"];
/// Their number is coprime to that of the colours, so the pairs differ for a long time.
const MARKERS: [MarkerShape; 4] =
    [MarkerShape::Circle, MarkerShape::Square, MarkerShape::Triangle, MarkerShape::Diamond];
/// More markers than this would hide their line.
const MOST_MARKERS: usize = 60;
/// Characters in a label.
const LONGEST_LABEL: usize = 60;

/// Whether the largest of some values, which must all be non-zero, is at least `ratio` times the smallest.
fn spans<'a>(values: impl Iterator<Item = &'a Float>, ratio: f64) -> bool {
    let sizes = values.map(|value| Float::with_val(53, value.abs_ref()).log10().to_f64());
    let (low, high) = sizes.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), size| {
        (low.min(size), high.max(size))
    });
    low.is_finite() && high - low >= ratio.log10()
}

fn is_log(scale: Scale, by_itself: bool) -> bool {
    scale == Scale::Log || scale == Scale::Auto && by_itself
}

fn xs(figure: &Figure) -> impl Iterator<Item = &Float> + Clone {
    figure
        .curves
        .iter()
        .filter(|curve| !figure.is_level(curve))
        .flat_map(|curve| &curve.points)
        .map(|point| &point.0)
}

fn ys(figure: &Figure) -> impl Iterator<Item = &Float> + Clone {
    figure.curves.iter().flat_map(|curve| &curve.points).map(|point| &point.1)
}

/// Chooses the scales, and leaves out what they cannot show.
fn axes(figure: &mut Figure, plot: &Plot) -> Result<[Axis; 2]> {
    let is_even = |curve: &Curve| {
        let steps: Vec<_> =
            curve.points.windows(2).map(|pair| pair[1].0.clone() - &pair[0].0).collect();
        !spans(steps.iter(), 2.0)
    };
    let is_uneven = !figure.curves.iter().all(is_even);
    let log_x =
        is_log(plot.x_scale, xs(figure).all(|x| *x > 0) && spans(xs(figure), 30.0) && is_uneven);
    let keeps_sign =
        |curve: &Curve| curve.points.windows(2).all(|pair| (pair[0].1 < 0) == (pair[1].1 < 0));
    let log_y = is_log(
        plot.y_scale,
        plot.distance || figure.curves.iter().all(keeps_sign) && spans(ys(figure), 1e3),
    );

    let levels: Vec<_> = figure.curves.iter().map(|curve| figure.is_level(curve)).collect();
    for (curve, is_level) in figure.curves.iter_mut().zip(levels) {
        let before = curve.points.len();
        curve.points.retain(|(x, y)| (!log_x || is_level || *x > 0) && !(log_y && y.is_zero()));
        figure.left_out += before - curve.points.len();
        if log_y && curve.points.iter().any(|point| point.1 < 0) {
            curve.name = format!("|{}|", curve.name);
            curve.points.iter_mut().for_each(|point| point.1.abs_mut());
        }
    }
    if xs(figure).next().is_none() {
        let cause = if plot.distance {
            "no finite limit is known to enough digits"
        } else {
            "every value is infinite, or is zero on a log axis"
        };
        return Err(Error::limit(format!("there is nothing to draw: {cause}")));
    }
    Ok([
        Axis::covering(xs(figure), log_x, figure.against == "n"),
        Axis::covering(ys(figure), log_y, false),
    ])
}

/// Text that the library will not read as mathematics.
fn literal(text: &str) -> String {
    let text = printable(text);
    let short = match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    };
    short.replace('$', "\\$")
}

fn layers(figure: &Figure, [x_axis, y_axis]: &[Axis; 2]) -> (Vec<Layer>, Vec<LegendEntry>) {
    let (mut layers, mut legend) = (Vec::new(), Vec::new());
    for curve in figure.curves.iter().filter(|curve| !curve.points.is_empty()) {
        let (colour, marker) =
            (COLOURS[curve.style % COLOURS.len()], MARKERS[curve.style % MARKERS.len()]);
        let points: Vec<_> = match figure.is_level(curve) {
            true => [0.0, x_axis.length].map(|x| (x, y_axis.position(&curve.points[0].1))).into(),
            false => {
                curve.points.iter().map(|(x, y)| (x_axis.position(x), y_axis.position(y))).collect()
            }
        };
        let style = if curve.is_limit { LineStyle::Custom("8 7".into()) } else { LineStyle::Solid };
        let is_marked = !curve.is_limit && points.len() <= MOST_MARKERS;
        let (before, after) = (
            if curve.is_limit { "limit of " } else { "" },
            if curve.evidence >= Evidence::Sampled {
                format!(" ({})", curve.evidence)
            } else {
                String::new()
            },
        );
        legend.push(LegendEntry {
            label: format!("{before}{}{after}", literal(&curve.name)),
            color: colour.into(),
            shape: if is_marked { LegendShape::Marker(marker) } else { LegendShape::Line },
            dasharray: style.dasharray(),
        });
        layers.push(Layer::Line(
            LinePlot::new()
                .with_data(points.clone())
                .with_color(colour)
                .with_stroke_width(1.8)
                .with_line_style(style),
        ));
        if is_marked {
            layers.push(Layer::Scatter(
                ScatterPlot::new()
                    .with_data(points)
                    .with_color(colour)
                    .with_marker(marker)
                    .with_size(3.5),
            ));
        }
    }
    (layers, legend)
}

pub fn draw(mut figure: Figure, plot: &Plot, picture: Picture) -> Result<Vec<u8>> {
    let axes = axes(&mut figure, plot)?;
    let (layers, legend) = layers(&figure, &axes);
    let [x_end, y_end] = axes.each_ref().map(|axis| axis.length);
    let [x_labels, y_labels] =
        axes.map(|axis| TickFormat::Custom(Arc::new(move |position| axis.label(position))));
    let what = if plot.distance { "distance from the limit" } else { "value" };
    // The margin keeps the outermost markers whole.
    let margin = 0.1;
    let mut layout = Layout::new((0.0, x_end), (0.0, y_end))
        .with_x_axis_min(-margin)
        .with_x_axis_max(x_end + margin)
        .with_y_axis_min(-margin)
        .with_y_axis_max(y_end + margin)
        .with_x_tick_step(1.0)
        .with_y_tick_step(1.0)
        .with_x_tick_format(x_labels)
        .with_y_tick_format(y_labels)
        .with_title(literal(&figure.title))
        .with_x_label(if figure.against == "gamma" { "γ" } else { &figure.against })
        .with_y_label(format!("{what} (measures in nats)"))
        .with_label_size(17)
        .with_tick_size(15)
        .with_body_size(15)
        .with_legend_box(false)
        .with_legend_entries(legend);
    if figure.left_out > 0 {
        layout = layout.with_subtitle(format!(
            "points left out, as these axes cannot show them: {}",
            figure.left_out
        ));
    }
    let bytes = match picture {
        Picture::Svg => Ok(kuva::render_to_svg(layers, layout).into_bytes()),
        Picture::Png => kuva::render_to_png(layers, layout, 2.0),
        Picture::Pdf => kuva::render_to_pdf(layers, layout),
    };
    bytes.map_err(|cause| Error::limit(format!("cannot draw the plot: {cause}")))
}
