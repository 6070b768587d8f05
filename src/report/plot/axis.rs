//! Axes for numbers of any size. What draws them sees only small positions, and our labels.

use rug::ops::Pow;
use rug::{Float, Integer};

use super::lettering::raised;
use crate::report::document::{Span, math};

/// The most intervals between labelled ticks, before the ends are rounded outwards.
const INTERVALS: f64 = 6.0;
/// Room between the outermost ticks and the frame, as a share of the axis. It keeps markers whole.
const MARGIN: f64 = 0.025;

/// An axis whose ticks are at the positions 0, 1, …, `length`.
#[derive(Clone, Debug)]
pub struct Axis {
    pub is_log: bool,
    /// One step is `multiple` × 10^`exponent`, in the value or in its logarithm.
    multiple: u32,
    exponent: i32,
    /// The steps from zero to the first tick.
    origin: Integer,
    length: f64,
    /// The positions that the frame must hold.
    extent: [f64; 2],
}

impl Axis {
    /// The axis that covers `values`, of which there must be some; on a log axis they must be positive.
    pub fn covering<'a>(
        values: impl Iterator<Item = &'a Float> + Clone,
        is_log: bool,
        whole_steps: bool,
    ) -> Self {
        let ends =
            [values.clone().min_by(|a, b| a.total_cmp(b)), values.max_by(|a, b| a.total_cmp(b))];
        let [low, high] = ends.map(|end| scaled(end.expect("there are values"), is_log));
        let mut span = high.clone() - &low;
        let is_flat = span.is_zero();
        if is_flat {
            span = if low.is_zero() { Float::with_val(53, 1) } else { low.clone().abs() };
        }
        let mut size = (span / INTERVALS).log10().to_f64();
        if is_log || whole_steps {
            size = size.max(0.0);
        }
        let leading = 10f64.powf(size - size.floor());
        let multiple =
            [1, 2, 5].into_iter().find(|&multiple| f64::from(multiple) >= leading).unwrap_or(10);
        let mut axis = Self {
            is_log,
            multiple,
            exponent: size.floor() as i32,
            origin: Integer::new(),
            length: 0.0,
            extent: [0.0; 2],
        };
        // The allowance keeps a value that is on a tick, but for rounding, from adding an interval.
        let whole = |steps: Float| steps.to_integer().expect("the values are finite");
        let margin = i32::from(is_flat);
        let [low, high] = [axis.steps(low) + 1e-9f64, axis.steps(high) - 1e-9f64];
        axis.origin = whole(low.clone().floor()) - margin;
        axis.length = (whole(high.clone().ceil()) + margin - &axis.origin).to_f64().max(1.0);
        // A power of ten is a long way, so a log axis ends with its values if two ticks are left.
        let [first, last] =
            [low - 2e-9f64, high + 2e-9f64].map(|end| (end - &axis.origin).to_f64());
        let has_ticks = last.floor() > first.ceil();
        axis.extent = if is_log && has_ticks { [first, last] } else { [0.0, axis.length] };
        axis
    }

    fn steps(&self, scaled: Float) -> Float {
        let step = Float::with_val(scaled.prec(), 10).pow(self.exponent) * self.multiple;
        scaled / step
    }

    pub fn position(&self, value: &Float) -> f64 {
        (self.steps(scaled(value, self.is_log)) - &self.origin).to_f64()
    }

    /// The positions of the frame.
    pub fn ends(&self) -> [f64; 2] {
        let [first, last] = self.extent;
        [first - MARGIN * (last - first), last + MARGIN * (last - first)]
    }

    /// The value at each position, if the values are of a size that TeX can tell apart.
    pub fn values(&self) -> Option<impl Fn(f64) -> f64> {
        let (origin, step) =
            (self.origin.to_f64(), f64::from(self.multiple) * 10f64.powi(self.exponent));
        let (is_log, reach) = (self.is_log, origin.abs() + self.length);
        let is_tame =
            if is_log { reach * step < 30.0 } else { reach < 300.0 && self.exponent.abs() < 20 };
        is_tame.then_some(move |position: f64| match (origin + position) * step {
            power if is_log => 10f64.powf(power),
            value => value,
        })
    }

    /// Each tick's position, with its exact value.
    pub fn ticks(&self) -> Vec<(f64, Span)> {
        let tick = |at: u32| {
            let digits = (self.origin.clone() + at) * self.multiple;
            let label = match self.is_log {
                true => {
                    let power = digits * Integer::from(10).pow(self.exponent.unsigned_abs());
                    times_power("", &power.to_string())
                }
                false => decimal(&digits, self.exponent),
            };
            (at.into(), label)
        };
        let [first, last] = self.ends();
        (first.ceil() as u32..=last as u32).map(tick).collect()
    }

    /// As many of the ticks as have room for their labels side by side, in so many points.
    pub fn spaced_ticks(&self, room: f64, width: impl Fn(&Span) -> f64) -> Vec<(f64, Span)> {
        let ticks = self.ticks();
        let widest = ticks.iter().map(|(_, label)| width(label)).fold(0.0, f64::max);
        let [first, last] = self.ends();
        let stride = ((widest + 4.0) * (last - first) / room).ceil();
        ticks.into_iter().step_by(stride as usize).collect()
    }
}

fn scaled(value: &Float, is_log: bool) -> Float {
    if is_log { Float::with_val(64, value.log10_ref()) } else { value.clone() }
}

/// `factor` is empty, or ends in a sign of multiplication.
fn times_power(factor: &str, exponent: &str) -> Span {
    let latex = format!("{}10^{{{exponent}}}", factor.replace('×', "{\\times}"));
    math(&format!("{}10{}", factor.replace('-', "−"), raised(exponent)), &latex)
}

/// `digits` × 10^`exponent`.
fn decimal(digits: &Integer, exponent: i32) -> Span {
    if digits.is_zero() {
        return math("0", "0");
    }
    let sign = if digits.is_negative() { "-" } else { "" };
    let figures = digits.as_abs().to_string();
    let leading = exponent + figures.len() as i32 - 1;
    let with_point =
        |figures: &str, at: usize| match (&figures[..at], figures[at..].trim_end_matches('0')) {
            (whole, "") => whole.to_string(),
            (whole, fraction) => format!("{whole}.{fraction}"),
        };
    let zeros = |count: i32| "0".repeat(count.max(0) as usize);
    let size = match leading {
        -4..0 => with_point(&(zeros(-leading) + &figures), 1),
        0..6 => with_point(&(figures + &zeros(exponent)), leading as usize + 1),
        _ => {
            return times_power(
                &format!("{sign}{}×", with_point(&figures, 1)),
                &leading.to_string(),
            );
        }
    };
    math(&format!("{}{size}", sign.replace('-', "−")), &format!("{sign}{size}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(ends: [&str; 2], is_log: bool) -> String {
        let ends = ends.map(|end| Float::with_val(200, Float::parse(end).unwrap()));
        let axis = Axis::covering(ends.iter(), is_log, false);
        assert!(ends.iter().all(|end| (-1e-6..=axis.length + 1e-6).contains(&axis.position(end))));
        axis.ticks().iter().map(|(_, label)| label.plain()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_numbers_at_any_scale() {
        assert_eq!(ticks(["-0.1", "0.13"], false), "−0.1 −0.05 0 0.05 0.1 0.15");
        assert_eq!(ticks(["1", "1000"], false), "0 200 400 600 800 1000");
        assert_eq!(ticks(["1e-600", "2.3e-600"], false), "1×10⁻⁶⁰⁰ 1.5×10⁻⁶⁰⁰ 2×10⁻⁶⁰⁰ 2.5×10⁻⁶⁰⁰");
        assert_eq!(ticks(["1e-700", "0.5"], true), "10⁻⁶⁰⁰ 10⁻⁴⁰⁰ 10⁻²⁰⁰ 10⁰");
        assert_eq!(ticks(["10", "2000"], true), "10¹ 10² 10³");
        assert_eq!(ticks(["2", "30"], true), "10⁰ 10¹ 10²");
    }

    #[test]
    fn a_constant_gets_room_on_both_sides() {
        assert_eq!(ticks(["0", "0"], false), "−0.2 0 0.2");
        assert_eq!(ticks(["10", "10"], true), "10⁰ 10¹ 10²");
    }
}
