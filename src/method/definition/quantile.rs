//! A quantile under the joint law of (W, S), by histograms that close in on it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::samples::{Sample, Sampler};
use crate::error::Result;
use crate::formula::Formula;
use crate::measure::{OneSample, Summand, Symbol};
use crate::number::{Scalar, sum};

/// Within the range that is looked at. Two more hold the values outside it, and two the infinite ones.
const BINS: f64 = 1024.0;
/// Nearer to 0 or to 1 than this, a level may be decided by the rarest types.
const EXTREME_LEVEL: f64 = 1e-6;

#[derive(Clone)]
struct Bin<T> {
    mass: T,
    least: T,
    greatest: T,
}

type Histogram<T> = BTreeMap<i32, Bin<T>>;

fn add<T: Scalar>(histogram: &mut Histogram<T>, place: i32, more: Bin<T>) {
    let Some(bin) = histogram.get_mut(&place) else { return drop(histogram.insert(place, more)) };
    bin.mass += more.mass;
    (bin.least, bin.greatest) =
        (bin.least.smaller(&more.least), bin.greatest.larger(&more.greatest));
}

/// Two numbers between which the quantile lies, whatever the order of the values in the bins.
///
/// The bins before `first` certainly hold too little, so it is at least the least of the others. Those
/// up to `last` certainly hold enough, so it is at most the greatest of them.
fn bracket<T: Scalar>(bins: &[Bin<T>], level: &T, left_out: &T) -> [T; 2] {
    let (mut below, mut orders) = (left_out.clone(), Vec::new());
    for (at, bin) in bins.iter().enumerate() {
        below += &bin.mass;
        // Near 1, the mass above tells what the mass below cannot.
        let from_above = || {
            (T::one() - level)
                .compare(&(sum(bins[at + 1..].iter().map(|x| x.mass.clone())) + left_out))
        };
        orders.push(below.compare(level).or_else(from_above));
    }
    let first = orders.iter().position(|order| *order != Some(Ordering::Less)).unwrap_or(0);
    let last = orders
        .iter()
        .position(|order| order.is_some_and(Ordering::is_ge))
        .unwrap_or(bins.len() - 1);
    [
        bins[first..].iter().fold(T::infinity(), |least, bin| bin.least.smaller(&least)),
        bins[..=last].iter().fold(-T::infinity(), |greatest, bin| bin.greatest.larger(&greatest)),
    ]
}

impl<T: Scalar> Sampler<'_, T> {
    pub(super) fn quantile(
        &self,
        formula: &Formula<Symbol>,
        summand: &Summand<T>,
        level: &T,
    ) -> Result<T> {
        if !level.is_positive() || (T::one() - level).is_negative() {
            return Err(formula.children()[1]
                .place()
                .error("the level of a quantile must be above 0, and at most 1"));
        }
        let is_central = (EXTREME_LEVEL..1.0 - EXTREME_LEVEL).contains(&level.approximate());
        self.sweep(formula, self.bits.filter(|_| is_central), |sweep| {
            let (mut from, mut width, mut passes) = (-T::one(), T::whole(2), 0);
            loop {
                let step = |histogram: &mut Histogram<T>, sample: &Sample<T>, probability: T| {
                    let values = sample.value(summand)?;
                    for (w, mass) in
                        sample.posterior()?.iter().enumerate().filter(|(_, mass)| !mass.is_zero())
                    {
                        let x = values.at([w, 0, 0]);
                        let place = (((x.clone() - &from) / &width).approximate() * BINS).floor();
                        let place = place.clamp(-1.0, BINS)
                            + if x.is_infinite() { place.signum() } else { 0.0 };
                        add(
                            histogram,
                            place as i32,
                            Bin {
                                mass: probability.clone() * mass,
                                least: x.clone(),
                                greatest: x.clone(),
                            },
                        );
                    }
                    Ok(())
                };
                let merge = |all: &mut Histogram<T>, more: Histogram<T>| {
                    more.into_iter().for_each(|(place, bin)| add(all, place, bin))
                };
                let (histogram, left_out) = sweep.fold(Histogram::new, step, merge)?;
                let [least, greatest] =
                    bracket(&Vec::from_iter(histogram.into_values()), level, &left_out);
                if least.compare(&greatest) == Some(Ordering::Equal) {
                    return Ok(least);
                }
                let next = greatest - &least;
                // It stops closing in where the mass up to a value cannot be told from the level.
                let gains =
                    passes == 0 || (width.clone() - next.clone() * T::whole(2)).is_positive();
                if !(gains && next.is_positive()) || next.is_infinite() {
                    return Ok(least + next.between_zero_and());
                }
                (from, width, passes) = (least, next, passes + 1);
            }
        })
    }
}
