//! Tables that were computed in doubles, whose errors are larger than their last digits say.

use rug::Float;

use super::sample::Point;
use super::size::{self, LogSize};

const BITS: f64 = 52.0;
/// The bits in 15 and in 19 digits, between which a double is usually printed.
const PRINTED_BITS: (f64, f64) = (46.0, 65.0);
/// No running sum goes past the first of these n. Its roundings are taken to add up only as far as
/// the second, unless it has stalled, since they mostly cancel.
const PILED_TERMS: (f64, f64) = (1e9, 1e5);
/// Steps must have fallen by this factor before a rise in them is put down to rounding.
const LEAST_FALL: f64 = 100.0;
/// A formula that cancels magnifies its roundings by n to this power at most.
const MOST_GROWTH: f64 = 3.0;

/// Whether every value may be a double in print, and a fair share of them have all its digits.
pub fn are_doubles(points: &[Point]) -> bool {
    let is_double = |point: &Point| {
        let nearest = Float::with_val(53, point.term.value.to_f64());
        size::between(&point.term.value, &nearest) <= size::of(&point.term.error) + 1.0
    };
    // A short fraction that is printed to many more digits than a double's is exact, and no double.
    let is_long = |point: &&Point| {
        let printed = size::of(&point.term.value) - size::of(&point.term.error);
        printed.is_finite()
            && printed > PRINTED_BITS.0
            && (printed < PRINTED_BITS.1 || grain(point).is_none())
    };
    points.iter().all(is_double)
        && points.iter().filter(is_long).count() >= (points.len() / 8).max(2)
}

fn unit_in_last_place(point: &Point) -> LogSize {
    size::of(&point.term.value).floor() - BITS
}

/// Half its last non-zero bit, if it has too few by more than chance. Cancellation leaves a
/// multiple of the last place of what cancelled.
fn grain(point: &Point) -> Option<LogSize> {
    let (digits, power) = Float::with_val(53, point.term.value.to_f64()).to_integer_exp()?;
    let last_bit = f64::from(digits.find_one(0)?) + f64::from(power);
    (last_bit > unit_in_last_place(point) + 8.0).then_some(last_bit - 1.0)
}

fn log_n(point: &Point) -> LogSize {
    size::of(&Float::with_val(53, &point.term.n))
}

/// Each term with the noise of a double, and without the last ones if they are mostly rounding.
pub fn with_rounding(mut points: Vec<Point>) -> Vec<Point> {
    for point in &mut points {
        point.noise =
            point.noise.max(unit_in_last_place(point)).max(grain(point).unwrap_or(size::ZERO));
    }
    if let Some((last, noise)) = onset_of_rounding(&points) {
        let end = log_n(&points[last]);
        points.truncate(last);
        points
            .iter_mut()
            .for_each(|point| point.noise = point.noise.max(noise + log_n(point) - end));
    }
    points
}

/// The term at which the steps stop falling, and their size there, if they then grow erratically.
fn onset_of_rounding(points: &[Point]) -> Option<(usize, LogSize)> {
    let step = |pair: &[Point]| Float::with_val(53, &pair[1].term.value - &pair[0].term.value);
    let steps: Vec<Float> = points.windows(2).map(step).collect();
    let sizes: Vec<LogSize> = steps.iter().map(size::of).collect();
    let has_fallen = |at: usize| {
        sizes[at - 1] < size::largest(sizes[..at].iter().take(3).copied()) - size::times(LEAST_FALL)
    };
    let at = (1..sizes.len())
        .find(|&at| has_fallen(at) && (sizes[at] >= sizes[at - 1] || steps[at].is_zero()))?;
    let (least, rest) = (sizes[at - 1], &steps[at..]);
    let turns = rest
        .windows(2)
        .filter(|pair| pair[0].is_sign_negative() != pair[1].is_sign_negative())
        .count();
    let has_collapsed = rest.iter().any(Float::is_zero)
        || points[at..].iter().any(|point| point.term.value.is_zero());
    let grows = size::largest(sizes[at..].iter().copied()) > least + size::times(LEAST_FALL);
    let is_in_reach =
        least < unit_in_last_place(&points[at]) + MOST_GROWTH * log_n(&points[at]) + 4.0;
    // Noise that grows a hundredfold takes at least ten times the n.
    let is_wide = log_n(&points[points.len() - 1]) > log_n(&points[at]) + size::times(10.0);
    ((turns > 1 || has_collapsed) && grows && is_in_reach && is_wide).then_some((at, least))
}

/// The error that the last terms share if they are a running sum or product. No fit can see it.
pub fn piled_up(points: &[Point]) -> LogSize {
    let [.., before, last] = points else { return size::ZERO };
    let (n, has_stalled) = (last.term.n.to_f64(), before.term.value == last.term.value);
    let roundings = match n {
        _ if n > PILED_TERMS.0 || !last.term.n.is_integer() => 1.0,
        _ if has_stalled => n,
        _ => n.min(PILED_TERMS.1),
    };
    unit_in_last_place(last) + size::times(roundings)
}
