//! A figure for pgfplots, which sets its labels in the paper's own type.

use super::axis::Axis;
use super::figure::{Figure, GAP, Marker, Pen, Trace, height};
use crate::error::{Error, Result};
use crate::limits;
use crate::report::document::Span;
use crate::report::typeset::{line, width};

/// The distance between lines of its 9pt text.
const LEADING: f64 = 11.0;
/// What an entry of the legend takes besides its text, in points.
const SAMPLE: f64 = 24.0;

fn width_of(span: &Span) -> f64 {
    width(&line(std::slice::from_ref(span)))
}

/// `latex` in lines of at most `room` points, and how many those are.
fn boxed(latex: String, room: f64, align: &str) -> (String, f64) {
    match width(&latex) {
        own if own <= room => (latex, 1.0),
        own => (format!("\\parbox{{{room:.0}pt}}{{\\{align} {latex}}}"), (1.3 * own / room).ceil()),
    }
}

/// The value at a position; or the position itself, where TeX's arithmetic would lose the value.
fn coordinate(axis: &Axis, position: f64) -> f64 {
    axis.values().map_or(position, |value| value(position))
}

fn number(x: f64) -> String {
    let rounded: f64 = format!("{x:.9e}").parse().expect("it is a number");
    if (1e-4..1e7).contains(&rounded.abs()) || rounded == 0.0 {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

fn axis_options(name: char, axis: &Axis, ticks: &[(f64, Span)], label: &str) -> String {
    let at = |position: f64| number(coordinate(axis, position));
    let places = Vec::from_iter(ticks.iter().map(|(position, _)| at(*position))).join(", ");
    let labels = ticks.iter().map(|(_, label)| line(std::slice::from_ref(label)));
    let (labels, [least, most]) = (Vec::from_iter(labels).join(", "), axis.ends().map(at));
    let mode = match axis.values() {
        Some(_) if axis.is_log => format!("  {name}mode=log,\n"),
        Some(_) => String::new(),
        None => format!(
            "  % TeX cannot hold these values, so {name} counts the steps along the axis.\n"
        ),
    };
    format!(
        "{mode}  {name}label={{{label}}}, {name}min={least}, {name}max={most},\n  {name}tick={{{places}}},\n  {name}ticklabels={{{labels}}},\n"
    )
}

fn style(Pen { colour, marker }: Pen) -> String {
    let mark = match marker {
        None => "dashed",
        Some(Marker::Circle) => "mark=*, mark size=1.2pt",
        Some(Marker::Square) => "mark=square*, mark size=1.1pt",
        Some(Marker::Triangle) => "mark=triangle*, mark size=1.6pt",
        Some(Marker::Diamond) => "mark=diamond*, mark size=1.7pt",
    };
    format!("color=gibbs{colour}, line width=0.7pt, {mark}")
}

fn plot(trace: &Trace, [across, up]: &[Axis; 2]) -> String {
    let point = |(&[x, y], bar): (&[f64; 2], &Option<[f64; 2]>)| {
        let (x, y) = (coordinate(across, x), coordinate(up, y));
        let bar = bar.map_or_else(String::new, |ends| {
            let [below, above] = ends.map(|end| number((coordinate(up, end) - y).abs()));
            format!(" += (0, {above}) -= (0, {below})")
        });
        format!("  ({}, {}){bar}\n", number(x), number(y))
    };
    let points: String = trace.points.iter().zip(&trace.bars).map(point).collect();
    let has_bars = trace.bars.iter().any(Option::is_some);
    let bars = if has_bars { ", error bars/.cd, y dir=both, y explicit" } else { "" };
    let (style, stride) = (style(trace.pen), trace.stride());
    format!(
        "\\addplot[{style}, mark repeat={stride}, forget plot{bars}] coordinates {{\n{points}}};\n"
    )
}

pub fn picture(figure: &Figure) -> Result<String> {
    if figure.traces.iter().map(|trace| trace.points.len()).sum::<usize>() > limits::TEX_POINTS {
        let most = limits::TEX_POINTS;
        return Err(Error::limit(format!(
            "TeX has room for {most} points; take fewer, or write a .pdf"
        )));
    }
    let ([across, up], full) = (&figure.axes, figure.width.points);
    let (y_label, rows) = boxed(line(&figure.labels[1]), height(figure.width), "centering");
    let (y_ticks, last) = (up.ticks(), across.ticks().pop().map_or(0.0, |(_, x)| width_of(&x)));
    let widest = y_ticks.iter().map(|(_, label)| width_of(label)).fold(0.0, f64::max);
    let beside = LEADING * rows + 1.05 * widest + 13.0 + last / 2.0;
    let [wide, high] = figure.frame(beside)?;
    let x_ticks = across.spaced_ticks(0.9 * wide, width_of);
    let axes = axis_options('x', across, &x_ticks, &line(&figure.labels[0]))
        + &axis_options('y', up, &y_ticks, &y_label);

    let headings = figure.headings.iter().map(|own| boxed(line(own), 0.85 * wide, "centering").0);
    let title = Vec::from_iter(headings).join("\\\\");
    let entries = figure
        .legend
        .iter()
        .map(|(_, own)| boxed(line(own), 0.85 * full - SAMPLE, "raggedright").0);
    let entries = Vec::from_iter(entries);
    let each = 1.1 * (SAMPLE + entries.iter().map(|own| width(own)).fold(0.0, f64::max));
    let columns = figure.legend_columns(each);
    // A legend that is wider than the frame may use the room below the labels at the left.
    let place = if columns as f64 * (each + GAP) < 0.9 * wide {
        "at={(0.5,0)}, anchor=north"
    } else {
        "at={(1,0)}, anchor=north east"
    };
    let entry = |((pen, _), text): (&(Pen, _), &String)| {
        format!("\\addlegendimage{{{}}}\\addlegendentry{{{text}}}\n", style(*pen))
    };
    let legend: String = figure.legend.iter().zip(&entries).map(entry).collect();

    let pens =
        figure.traces.iter().map(|trace| &trace.pen).chain(figure.legend.iter().map(|x| &x.0));
    let colours = std::collections::BTreeSet::from_iter(pens.map(|pen| pen.colour));
    let colours: String =
        colours.iter().map(|x| format!("\\definecolor{{gibbs{x}}}{{HTML}}{{{x}}}\n")).collect();
    let plots: String = figure.traces.iter().map(|trace| plot(trace, &figure.axes)).collect();
    let room = figure.width.latex();
    Ok(format!(
        r"\noindent\begin{{tikzpicture}}[font=\fontsize{{9}}{{11}}\selectfont]
\pgfplotsset{{compat=1.12}}\pgfmathsetlengthmacro\gibbswidth{{min({room}, \linewidth) - {beside:.0}pt}}
{colours}\begin{{axis}}[
  scale only axis, width=\gibbswidth, height={high:.0}pt, scaled ticks=false,
  grid=major, grid style={{black!10}}, major tick length=2.5pt,
  label style={{inner sep=1pt}}, xlabel shift=2pt, tick label style={{inner sep=2.5pt}},
  title={{{title}}}, title style={{align=center, inner sep=0pt, yshift=-2pt}},
{axes}  legend columns={columns}, legend cell align=left,
  legend style={{draw=none, fill=none, inner sep=0pt, {place}, yshift=-27pt,
    /tikz/every even column/.append style={{column sep=6pt}}}},
]
{plots}{legend}\end{{axis}}
\end{{tikzpicture}}%
"
    ))
}
