//! A box of values for the parameters. Its corners are short decimals, so that they can be printed.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use rug::ops::Pow;
use rug::{Integer, Rational};

use super::Bounds;
use crate::family::Memo;
use crate::input::Interval;
use crate::number::{Magnitude, rational_text};

/// A positive interval whose ends differ by more than this factor is cut near their geometric mean.
const WIDE: u32 = 8;

/// A point is not shortened from more places than these.
const MOST_PLACES: usize = 40;

#[derive(Default)]
pub struct Patch {
    pub(super) sides: Vec<Side>,
    pub(super) memo: Memo,
    inner: OnceLock<Arc<Patch>>,
}

#[derive(Clone)]
pub(super) struct Side {
    pub ends: [Rational; 2],
    kinds: [End; 2],
    /// How often it has been cut.
    pub cuts: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    /// Shared with another patch.
    Inner,
    /// That of the whole interval.
    Closed,
    /// The same, left to a patch of its own.
    Open,
}

/// A decimal with few digits from `lower` to `upper`, which differ.
fn short_between(lower: &Rational, upper: &Rational) -> Rational {
    let (middle, width) = (Rational::from(lower + upper) / 2u32, Rational::from(upper - lower));
    let log_width =
        f64::from(width.numer().significant_bits()) - f64::from(width.denom().significant_bits());
    let coarsest = (log_width * std::f64::consts::LOG10_2) as i32 + 2;
    let nearest = |place: i32| {
        let unit = Rational::from(10).pow(place);
        (middle.clone() / &unit).round() * unit
    };
    (i32::MIN..=coarsest).rev().map(nearest).find(|x| lower <= x && x <= upper).unwrap_or(middle)
}

impl Side {
    fn point(value: &Rational) -> Self {
        Self { ends: [value.clone(), value.clone()], kinds: [End::Inner; 2], cuts: 0 }
    }

    pub fn is_point(&self) -> bool {
        self.ends[0] == self.ends[1]
    }

    pub fn open_ends(&self) -> [bool; 2] {
        self.kinds.map(|kind| kind == End::Open)
    }

    fn at(&self, share: (u32, u32)) -> Rational {
        let [lower, upper] = &self.ends;
        Rational::from(upper - lower) * Rational::from(share) + lower
    }

    fn inner(&self) -> Rational {
        let [lower, upper] = &self.ends;
        if self.is_point() {
            lower.clone()
        } else if *lower > 0 && Rational::from(lower * WIDE) < *upper {
            let factor: Integer = Rational::from(upper / lower).floor().into_numer_denom().0.sqrt();
            short_between(
                &Rational::from(lower * &factor),
                &(lower.clone() * factor * Rational::from((3, 2))),
            )
        } else {
            short_between(&self.at((2, 5)), &self.at((3, 5)))
        }
    }

    fn halves(&self) -> [Self; 2] {
        let middle = self.inner();
        [1, 0].map(|end| {
            let mut half = Self { cuts: self.cuts + 1, ..self.clone() };
            (half.ends[end], half.kinds[end]) = (middle.clone(), End::Inner);
            half
        })
    }
}

impl Patch {
    fn new(sides: impl IntoIterator<Item = Side>) -> Self {
        Self { sides: sides.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn whole(intervals: &[Interval]) -> Self {
        Self::new(intervals.iter().map(|x| Side {
            ends: x.ends.clone(),
            kinds: [End::Closed; 2],
            cuts: 0,
        }))
    }

    /// The least patch that holds all of these, of which there is at least one.
    pub fn hull<'a>(mut patches: impl Iterator<Item = &'a Self>) -> Self {
        let mut hull = Self::new(patches.next().into_iter().flat_map(|first| first.sides.clone()));
        for (own, other) in patches.flat_map(|patch| patch.sides.iter().enumerate()) {
            let [lower, upper] = &mut hull.sides[own].ends;
            (*lower, *upper) = (
                other.ends[0].clone().min(lower.clone()),
                other.ends[1].clone().max(upper.clone()),
            );
        }
        hull
    }

    pub fn is_point(&self) -> bool {
        self.sides.iter().all(Side::is_point)
    }

    pub fn is_whole(&self) -> bool {
        self.sides.iter().all(|side| side.cuts == 0)
    }

    /// The sides that are not points.
    pub(super) fn variables(&self) -> impl Iterator<Item = (usize, &Side)> {
        self.sides.iter().enumerate().filter(|(_, side)| !side.is_point())
    }

    /// Those of its first corner.
    pub fn coordinates(&self) -> impl Iterator<Item = &Rational> {
        self.sides.iter().map(|side| &side.ends[0])
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = String> {
        self.sides.iter().map(|side| match side.ends.each_ref().map(rational_text) {
            [value, _] if side.is_point() => format!("= {value}"),
            [lower, upper] => format!("in {lower}..{upper}"),
        })
    }

    /// A point near its middle.
    pub fn inner(&self) -> Arc<Self> {
        let point =
            || Arc::new(Self::new(self.sides.iter().map(|side| Side::point(&side.inner()))));
        self.inner.get_or_init(point).clone()
    }

    /// Its corners, its inner point, and one that is unlikely to be special.
    pub fn samples(&self) -> Vec<Self> {
        let corner = |choice: usize| {
            Self::new(
                self.sides
                    .iter()
                    .enumerate()
                    .map(|(at, side)| Side::point(&side.ends[choice >> at & 1])),
            )
        };
        let generic = self.sides.iter().map(|side| match side.is_point() {
            true => side.clone(),
            false => Side::point(&short_between(&side.at((371, 1000)), &side.at((372, 1000)))),
        });
        let within = [Self::new(self.inner().sides.clone()), Self::new(generic)];
        within.into_iter().chain((0..1 << self.sides.len()).map(corner)).collect()
    }

    /// A point, rounded to ever more places, as long as that changes it and keeps it in `intervals`.
    pub(super) fn roundings(&self, intervals: &[Interval]) -> impl Iterator<Item = Arc<Self>> {
        let rounded = move |places: u32| {
            let side = |(value, interval): (&Rational, &Interval)| {
                let [lower, upper] = &interval.ends;
                let reach = Rational::from(upper - lower) / Integer::from(10).pow(places);
                let [least, most] = [
                    (value.clone() - &reach).max(lower.clone()),
                    (value.clone() + reach).min(upper.clone()),
                ];
                Side::point(&if least == most || [lower, upper].contains(&value) {
                    value.clone()
                } else {
                    short_between(&least, &most)
                })
            };
            Arc::new(Self::new(self.coordinates().zip(intervals).map(side)))
        };
        (1..)
            .map(rounded)
            .take_while(|point| !point.coordinates().eq(self.coordinates()))
            .take(MOST_PLACES)
    }

    /// The inner point, moved to each end of the whole intervals that the function goes to in `direction`.
    pub fn extreme(&self, bounds: &Bounds, direction: Ordering) -> Option<Arc<Self>> {
        let (mut point, mut has_moved) = (Self::new(self.inner().sides.clone()), false);
        for ((at, side), variation) in self.variables().zip(bounds.variations) {
            let end = variation.direction.map(|own| usize::from(own == direction));
            if let Some(end) = end.filter(|end| side.kinds[*end] == End::Closed) {
                (point.sides[at], has_moved) = (Side::point(&side.ends[end]), true);
            }
        }
        has_moved.then(|| Arc::new(point))
    }

    fn with(&self, at: usize, side: Side) -> Arc<Self> {
        let mut patch = Self::new(self.sides.clone());
        patch.sides[at] = side;
        Arc::new(patch)
    }

    /// Two patches that cover it; `None` if the side to cut has had `most_cuts`.
    pub(super) fn split(&self, bounds: &Bounds, most_cuts: u32) -> Option<[Arc<Self>; 2]> {
        // A weight may vanish at an end, where the model is then a smaller one.
        let closed = |(at, side): (usize, &Side)| {
            Some((at, side.kinds.iter().position(|kind| *kind == End::Closed)?))
        };
        if let Some((at, end)) = self.variables().find_map(closed).filter(|_| bounds.is_degenerate)
        {
            let mut rest = self.sides[at].clone();
            rest.kinds[end] = End::Open;
            return Some([self.with(at, Side::point(&rest.ends[end])), self.with(at, rest)]);
        }
        let sizes = || self.variables().zip(bounds.variations.map(|variation| variation.size));
        let total = sizes().fold(Magnitude::ZERO, |total, (_, size)| total + size);
        let (at, side) = match bounds.blur < total {
            true => sizes().max_by(|a, b| a.1.log2().total_cmp(&b.1.log2()))?.0,
            false => self.variables().min_by_key(|(_, side)| side.cuts)?,
        };
        (side.cuts < most_cuts).then(|| side.halves().map(|half| self.with(at, half)))
    }
}
