//! The terms as the fits see them: sorted, thinned, centred, and at one working precision.

use std::sync::OnceLock;

use rug::{Float, Rational};

use super::Term;
use super::size::{self, Size};

/// No fit has more columns than this.
pub const MOST_ORDER: usize = 64;
/// Rows times the square of the order: the cost that one fit may have.
const MOST_WORK: usize = 300_000;
/// The most bits by which the smallest error may lie below the precision of the largest value.
const MOST_DEPTH: f64 = 4096.0;

/// A term with its noise, which is never zero.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub term: &'a Term,
    pub noise: Size,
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
        let rounding = if term.value.is_zero() && error.is_finite() { size::ZERO } else { magnitude - bits };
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
    pub noise: Vec<Size>,
    /// The last value.
    pub origin: Float,
    /// The spacing of the nodes from `regular_from` on.
    pub spacing: Spacing,
    pub regular_from: usize,
    /// The highest order worth fitting.
    pub most_order: usize,
    /// The range of the values over the least noise.
    pub depth: Size,
    pub prec: u32,
}

impl Sample {
    pub fn new(points: &[Point]) -> Self {
        let origin = points.last().expect("a sample has terms").term.value.clone();
        let range = size::largest(points.iter().map(|point| size::between(&point.term.value, &origin)));
        let depth = (range - size::smallest(points.iter().map(|point| point.noise))).max(0.0);
        let most_order = (8 + depth as usize / 2).min(MOST_ORDER).min(points.len() - 1);
        let points = thin(points, (MOST_WORK / most_order.pow(2).max(1)).max(2 * most_order));
        let prec = depth as u32 + 64 + 2 * most_order as u32;
        let n: Vec<_> = points.iter().map(|point| point.term.n.clone()).collect();
        let last = Float::with_val(prec, &n[n.len() - 1]);
        let (spacing, regular_from) = spacing(&n);
        Self {
            x: n.iter().map(|n| Float::with_val(prec, n) / &last).collect(),
            y: points.iter().map(|point| Float::with_val(prec, &point.term.value - &origin)).collect(),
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
    pub fn distance(&self, limit: &Float, from: usize) -> Size {
        let beyond = |i| size::excess(size::between(&self.y[i], limit), self.noise[i] + size::times(4.0));
        size::largest((from..self.len()).map(beyond))
    }

    /// Which terms take the minus sign of (−1)^n, if some do and some do not. On evenly spaced
    /// nodes it is every other one, whatever the step.
    pub fn odd(&self) -> Option<Vec<bool>> {
        let odd: Vec<_> = if self.spacing == Spacing::Even && self.regular_from == 0 {
            let first = self.n[0].is_integer() && self.n[0].numer().is_odd();
            (0..self.len()).map(|i| first == (i % 2 == 0)).collect()
        } else {
            self.n.iter().map(|n| n.is_integer().then(|| n.numer().is_odd())).collect::<Option<_>>()?
        };
        let changes = odd[self.len() / 2..].windows(2).filter(|pair| pair[0] != pair[1]).count();
        (changes >= 2).then_some(odd)
    }
}

/// At most `most` points that end with the last. A stride with no small factor keeps even spacing,
/// and hides no short period.
fn thin<'a>(points: &[Point<'a>], most: usize) -> Vec<Point<'a>> {
    let mut strides = points.len().div_ceil(most)..;
    let stride = strides.find(|stride| [2, 3, 5].iter().all(|p| stride % p != 0)).unwrap_or(1);
    points[(points.len() - 1) % stride..].iter().step_by(stride).copied().collect()
}

/// The spacing that holds longest at the end, and the node from which it holds.
fn spacing(n: &[Rational]) -> (Spacing, usize) {
    let start =
        |regular: fn(&[Rational]) -> bool| n.windows(3).rposition(|n| !regular(n)).map_or(0, |i| i + 1);
    let even = start(|n| Rational::from(&n[1] - &n[0]) == Rational::from(&n[2] - &n[1]));
    let geometric = start(|n| Rational::from(&n[0] * &n[2]) == Rational::from(n[1].square_ref()));
    if even <= geometric { (Spacing::Even, even) } else { (Spacing::Geometric, geometric) }
}
