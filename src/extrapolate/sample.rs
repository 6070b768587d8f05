//! The terms as the fits see them: sorted, thinned, centred, and at one working precision.

use std::sync::OnceLock;

use rug::{Float, Rational};

use super::Term;
use super::size::{self, LogSize};

/// No fit has more columns than this.
pub const MOST_ORDER: usize = 64;
/// Rows times the square of the order: the cost that one fit may have.
const MOST_WORK: usize = 300_000;
/// The precision beyond which the order is cut, so that a fit costs about the same.
const FULL_ORDER_BITS: f64 = 4096.0;
/// The most bits by which the smallest error may lie below the precision of the largest value.
const MOST_DEPTH: f64 = 4096.0;

/// A term with its noise, which is never zero.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub term: &'a Term,
    pub noise: LogSize,
}

/// Gives each term its noise. `terms` is sorted by n, and not empty.
pub fn points<'a>(terms: &[&'a Term]) -> Vec<Point<'a>> {
    let largest = size::largest(terms.iter().map(|term| size::of(&term.value)));
    let largest = if largest == size::ZERO { 0.0 } else { largest };
    // Among decimals, a whole number is more likely a rounded one that lost its zeros than exact.
    let mut stated: Vec<_> =
        terms.iter().map(|term| size::of(&term.error)).filter(|e| e.is_finite()).collect();
    stated.sort_by(f64::total_cmp);
    let usual = stated.get(stated.len() / 2).copied().unwrap_or(size::ZERO);
    let noise = |term: &Term| {
        let magnitude = if term.value.is_zero() { largest } else { size::of(&term.value) };
        let error = if term.error.is_zero() { usual } else { size::of(&term.error) };
        let bits = f64::from(term.value.prec());
        let rounding =
            if term.value.is_zero() && error.is_finite() { size::ZERO } else { magnitude - bits };
        error.max(rounding).max(largest - bits - MOST_DEPTH)
    };
    terms.iter().map(|&term| Point { term, noise: noise(term) }).collect()
}

/// How the last nodes are spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    Even,
    Geometric,
}

#[derive(Clone)]
pub struct Sample {
    pub n: Vec<Rational>,
    /// n over the last n, so that nothing depends on the unit of n.
    pub x: Vec<Float>,
    log_x: OnceLock<Vec<Float>>,
    /// Each value less `origin`, so that the digits which all share cost nothing.
    pub y: Vec<Float>,
    pub noise: Vec<LogSize>,
    /// The last value.
    pub origin: Float,
    /// The spacing of the nodes from `regular_from` on.
    pub spacing: Spacing,
    pub regular_from: usize,
    /// The highest order worth fitting.
    pub most_order: usize,
    /// The range of the values over the least noise.
    pub depth: LogSize,
    pub prec: u32,
}

impl Sample {
    /// Fits up to `order` get room even where the digits of the terms do not call for them.
    pub fn new(points: &[Point], order: usize) -> Self {
        let origin = points.last().expect("a sample has terms").term.value.clone();
        let range =
            size::largest(points.iter().map(|point| size::between(&point.term.value, &origin)));
        let depth = (range - size::smallest(points.iter().map(|point| point.noise))).max(0.0);
        // Few digits support few orders, and thousands of digits make each order dear.
        let worthwhile =
            (8.0 + depth / 2.0).min(MOST_ORDER as f64 * (FULL_ORDER_BITS / depth).sqrt());
        let most_order = (worthwhile as usize).clamp(order, MOST_ORDER).min(points.len() - 1);
        let points =
            thin(points, (MOST_WORK / most_order.pow(2).max(1)).max(most_order * 3 / 2 + 1));
        let prec = depth as u32 + 64 + 2 * most_order as u32;
        let n: Vec<_> = points.iter().map(|point| point.term.n.clone()).collect();
        let last = Float::with_val(prec, &n[n.len() - 1]);
        let (spacing, regular_from) = spacing(&n);
        Self {
            x: n.iter().map(|n| Float::with_val(prec, n) / &last).collect(),
            y: points
                .iter()
                .map(|point| Float::with_val(prec, &point.term.value - &origin))
                .collect(),
            noise: points.iter().map(|point| point.noise).collect(),
            log_x: OnceLock::new(),
            n,
            origin,
            spacing,
            regular_from,
            most_order,
            depth,
            prec,
        }
    }

    pub fn len(&self) -> usize {
        self.n.len()
    }

    pub fn log_x(&self) -> &[Float] {
        self.log_x.get_or_init(|| self.x.iter().map(|x| x.clone().ln()).collect())
    }

    /// The value that lies `offset` from the last one.
    pub fn uncentre(&self, offset: &Float) -> Float {
        Float::with_val(self.origin.prec().max(self.prec) + 32, &self.origin + offset)
    }

    /// The largest distance of the terms from `from` on from `limit`, beyond their noise.
    pub fn distance(&self, limit: &Float, from: usize) -> LogSize {
        let beyond =
            |i| size::excess(size::between(&self.y[i], limit), self.noise[i] + size::times(4.0));
        size::largest((from..self.len()).map(beyond))
    }

    /// Which terms take the minus sign of (−1)^n, if some do and some do not. On evenly spaced
    /// nodes it is every other one, whatever the step.
    pub fn odd(&self) -> Option<Vec<bool>> {
        let odd: Vec<_> = if self.spacing == Spacing::Even && self.regular_from == 0 {
            let first = self.n[0].is_integer() && self.n[0].numer().is_odd();
            (0..self.len()).map(|i| first == (i % 2 == 0)).collect()
        } else {
            self.n
                .iter()
                .map(|n| n.is_integer().then(|| n.numer().is_odd()))
                .collect::<Option<_>>()?
        };
        let changes = odd[self.len() / 2..].windows(2).filter(|pair| pair[0] != pair[1]).count();
        (changes >= 2).then_some(odd)
    }
}

/// About `most` points that end with the last. One stride keeps even spacing. It must not be a
/// multiple of a period of the terms, which would hide their oscillation.
fn thin<'a>(points: &[Point<'a>], most: usize) -> Vec<Point<'a>> {
    let least = (points.len() / most) | 1;
    let is_fair = |&stride: &usize| {
        let tail = points[points.len().saturating_sub(16 * stride)..].iter();
        let tail: Vec<_> = tail.map(|point| point.term.value.clone()).collect();
        let kept: Vec<_> = tail.iter().rev().step_by(stride).rev().cloned().collect();
        let ends = tail.len().saturating_sub(stride).max(1)..=tail.len();
        let noise = points[points.len() - 1].noise + 8.0;
        let skipped = size::largest(ends.step_by(6).map(|end| roughness(&tail[..end], 1, 8)));
        skipped < roughness(&kept, 1, 8).max(noise) + size::times(30.0)
    };
    let stride =
        if least == 1 { 1 } else { (least..).step_by(2).take(3).find(is_fair).unwrap_or(least) };
    points[(points.len() - 1) % stride..].iter().step_by(stride).copied().collect()
}

/// The largest of the last six differences of one order, at one stride.
pub fn roughness(values: &[Float], stride: usize, order: usize) -> LogSize {
    let mut tail = values[values.len().saturating_sub(stride * order + 6)..].to_vec();
    for _ in 0..order {
        tail = tail
            .iter()
            .skip(stride)
            .zip(&tail)
            .map(|(later, earlier)| later.clone() - earlier)
            .collect();
    }
    size::largest(tail.iter().map(size::of))
}

/// The spacing that holds longest at the end, and the node from which it holds.
fn spacing(n: &[Rational]) -> (Spacing, usize) {
    let start = |regular: fn(&[Rational]) -> bool| {
        n.windows(3).rposition(|n| !regular(n)).map_or(0, |i| i + 1)
    };
    let even = start(|n| Rational::from(&n[1] - &n[0]) == Rational::from(&n[2] - &n[1]));
    let geometric = start(|n| Rational::from(&n[0] * &n[2]) == Rational::from(n[1].square_ref()));
    if even <= geometric { (Spacing::Even, even) } else { (Spacing::Geometric, geometric) }
}
