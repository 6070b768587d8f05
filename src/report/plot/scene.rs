//! A figure as SVG, PNG or PDF. All lengths are in points, so the text has its size in print.

use kuva::backend::svg::SvgBackend;
use kuva::render::color::Color;
use kuva::render::render::{PathData, Primitive, Scene, TextAnchor};
use kuva::{PdfBackend, PngBackend};

use super::figure::{Figure, GAP, Marker, Pen, height};
use super::lettering::{ems, lines, readable};
use crate::error::{Error, Result};

/// The size of all text, and the distance between its lines.
const SIZE: f64 = 8.0;
const LEADING: f64 = 10.5;
/// The length of a curve's sample in the legend.
const SAMPLE: f64 = 16.0;
const DOTS_PER_INCH: f64 = 600.0;

pub fn svg(figure: &Figure) -> Result<String> {
    let scene = scene(figure)?;
    let (svg, Scene { width, height, .. }) = (SvgBackend::new().render_scene(&scene), scene);
    // The library gives the size in pixels.
    let (_, rest) = svg.split_once(" font-family").expect("the scene has a font");
    let size = format!(
        r#"width="{width:.2}pt" height="{height:.2}pt" viewBox="0 0 {width:.2} {height:.2}""#
    );
    Ok(format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} font-family{rest}"#))
}

pub fn png(figure: &Figure) -> Result<Vec<u8>> {
    let dots = DOTS_PER_INCH.min(4000.0 * 72.0 / figure.width.points).floor();
    let backend = PngBackend::new().with_scale((dots / 72.0) as f32);
    let mut bytes = backend.render_scene(&scene(figure)?).map_err(failure)?;
    // The chunk that gives the dots in a metre, after the header. The library writes none.
    let density = ((dots / 0.0254).ceil() as u32).to_be_bytes();
    let chunk = [&b"pHYs"[..], &density, &density, &[1]].concat();
    let sum = crc32fast::hash(&chunk).to_be_bytes();
    bytes.splice(33..33, [&9u32.to_be_bytes()[..], &chunk, &sum].concat());
    Ok(bytes)
}

pub fn pdf(figure: &Figure) -> Result<Vec<u8>> {
    PdfBackend::new().render_scene(&scene(figure)?).map_err(failure)
}

fn failure(cause: String) -> Error {
    Error::limit(format!("cannot draw the plot: {cause}"))
}

fn width(text: &str) -> f64 {
    SIZE * ems(text)
}

fn scene(figure: &Figure) -> Result<Scene> {
    let ([across, up], full) = (&figure.axes, figure.width.points);
    let mut page = Page(Scene::new(full, 0.0));
    page.0.font_family = Some("DejaVu Sans, Verdana, sans-serif".into());

    let (y_ticks, y_label) = (up.ticks(), readable(&figure.labels[1]));
    let y_label = lines(&y_label, height(figure.width) / SIZE);
    let widest = y_ticks.iter().map(|(_, label)| width(&label.plain())).fold(0.0, f64::max);
    let left = LEADING * y_label.len() as f64 + widest + 8.0;
    let last = across.ticks().pop().map_or(0.0, |(_, label)| width(&label.plain()));
    let [wide, high] = figure.frame(left + (last / 2.0 - 2.0).max(1.0))?;
    let centre = left + wide / 2.0;

    let headings = figure.headings.iter().flat_map(|own| lines(&readable(own), full / SIZE));
    let headings = Vec::from_iter(headings);
    for (at, line) in headings.iter().enumerate() {
        let x = centre.min(full - width(line) / 2.0);
        page.text([x, SIZE + LEADING * at as f64], line, TextAnchor::Middle, None);
    }
    let top = LEADING * headings.len() as f64 + 3.0;
    let (right, bottom) = (left + wide, top + high);
    let share = |position: f64, [from, to]: [f64; 2]| (position - from) / (to - from);
    let x_at = |x: f64| left + wide * share(x, across.ends());
    let y_at = |y: f64| bottom - high * share(y, up.ends());

    for (x, _) in across.ticks() {
        page.line(&[[x_at(x), top], [x_at(x), bottom]], "E4E4E4", 0.4, false);
        page.line(&[[x_at(x), bottom], [x_at(x), bottom - 2.5]], "000000", 0.5, false);
    }
    for (x, label) in across.spaced_ticks(wide, |label| width(&label.plain())) {
        page.text([x_at(x), bottom + LEADING], &label.plain(), TextAnchor::Middle, None);
    }
    for (y, label) in y_ticks {
        page.line(&[[left, y_at(y)], [right, y_at(y)]], "E4E4E4", 0.4, false);
        page.line(&[[left, y_at(y)], [left + 2.5, y_at(y)]], "000000", 0.5, false);
        page.text([left - 3.0, y_at(y) + 0.36 * SIZE], &label.plain(), TextAnchor::End, None);
    }
    let frame =
        [[left, top], [right, top], [right, bottom], [left, bottom], [left, top], [right, top]];
    page.line(&frame, "000000", 0.5, false);
    for (at, line) in y_label.iter().enumerate() {
        page.text(
            [SIZE + LEADING * at as f64, top + high / 2.0],
            line,
            TextAnchor::Middle,
            Some(-90.0),
        );
    }
    let below = bottom + 2.0 * LEADING;
    page.text([centre, below], &readable(&figure.labels[0]), TextAnchor::Middle, None);

    for trace in &figure.traces {
        let points = Vec::from_iter(trace.points.iter().map(|&[x, y]| [x_at(x), y_at(y)]));
        page.curve(&points, points.iter().step_by(trace.stride()), trace.pen);
        for ([x, _], bar) in points.iter().zip(&trace.bars) {
            if let Some([low, high]) = bar.map(|ends| ends.map(y_at)) {
                let cap = |y: f64| [[*x, y], [x - 1.8, y], [x + 1.8, y], [*x, y]];
                page.line(&[cap(low), cap(high)].concat(), trace.pen.colour, 0.6, false);
            }
        }
    }
    page.0.height = (page.legend(figure, centre, below + 2.0) + 2.0).ceil();
    Ok(page.0)
}

struct Page(Scene);

fn colour(digits: &str) -> Color {
    format!("#{digits}").into()
}

fn path(points: &[[f64; 2]]) -> String {
    let points = Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.2} {y:.2}")));
    format!("M {}", points.join(" L "))
}

impl Page {
    fn text(&mut self, [x, y]: [f64; 2], text: &str, anchor: TextAnchor, rotate: Option<f64>) {
        // The library would read a pair of these as mathematics.
        let (content, size) = (text.replace('$', "\\$"), SIZE as u32);
        self.0.add(Primitive::Text {
            x,
            y,
            content,
            size,
            anchor,
            rotate,
            bold: false,
            color: None,
        });
    }

    fn line(&mut self, points: &[[f64; 2]], digits: &str, stroke_width: f64, is_dashed: bool) {
        self.0.add(Primitive::Path(Box::new(PathData {
            d: path(points),
            fill: None,
            stroke: colour(digits),
            stroke_width,
            opacity: None,
            stroke_dasharray: is_dashed.then(|| "3.5 2.5".into()),
        })));
    }

    fn curve<'a>(
        &mut self,
        points: &[[f64; 2]],
        marked: impl Iterator<Item = &'a [f64; 2]>,
        pen: Pen,
    ) {
        self.line(points, pen.colour, 0.8, pen.marker.is_none());
        let (corners, radius, turn) = match pen.marker {
            None => return,
            Some(Marker::Circle) => (16, 1.6, 0.0),
            Some(Marker::Square) => (4, 2.0, 0.5),
            Some(Marker::Triangle) => (3, 2.3, 0.0),
            Some(Marker::Diamond) => (4, 2.2, 0.0),
        };
        for [x, y] in marked {
            let angles = (0..corners)
                .map(|k| (f64::from(k) + turn) * std::f64::consts::TAU / f64::from(corners));
            let outline =
                Vec::from_iter(angles.map(|a| [x + radius * a.sin(), y - radius * a.cos()]));
            self.0.add(Primitive::Path(Box::new(PathData {
                d: path(&outline) + " Z",
                fill: Some(colour(pen.colour)),
                stroke: Color::None,
                stroke_width: 0.0,
                opacity: None,
                stroke_dasharray: None,
            })));
        }
    }

    /// Sets the legend below `y`, in as many columns as fit. Returns where it ends.
    fn legend(&mut self, figure: &Figure, centre: f64, mut y: f64) -> f64 {
        let (full, lead) = (self.0.width, SAMPLE + 3.0);
        let entry =
            |(pen, entry): &(Pen, Vec<_>)| (*pen, lines(&readable(entry), (full - lead) / SIZE));
        let entries = Vec::from_iter(figure.legend.iter().map(entry));
        let widths = entries.iter().flat_map(|(_, lines)| lines).map(|line| width(line));
        let each = lead + widths.fold(0.0, f64::max);
        let columns = figure.legend_columns(each);
        let total = columns as f64 * (each + GAP) - GAP;
        let start = (centre - total / 2.0).min(full - total).max(0.0);
        for row in entries.chunks(columns) {
            for (at, (pen, lines)) in row.iter().enumerate() {
                let (x, middle) = (start + at as f64 * (each + GAP), y + LEADING - 0.36 * SIZE);
                self.curve(
                    &[[x, middle], [x + SAMPLE, middle]],
                    [[x + SAMPLE / 2.0, middle]].iter(),
                    *pen,
                );
                for (below, line) in lines.iter().enumerate() {
                    self.text(
                        [x + lead, y + LEADING * (below + 1) as f64],
                        line,
                        TextAnchor::Start,
                        None,
                    );
                }
            }
            y += LEADING * row.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0) as f64;
        }
        y + 1.0
    }
}
