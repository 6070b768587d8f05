//! I(W; Z_1, ..., Z_m), from the law of W given the type of those samples.

use super::posterior::Posterior;
use super::samples::Sampler;
use super::types::TypeLaw;
use super::{Arithmetic, cost};
use crate::error::{Cause, Error, Result};
use crate::measure::entropy;
use crate::method::Shape;
use crate::method::compositions::{Compositions, Counts, how_many, with_more};
use crate::number::{Scalar, add_all};

/// For `size` samples, on one thread.
pub(super) fn seconds(shape: &Shape, size: f64, prec: f64) -> f64 {
    let (m, k) = (shape.hypotheses as f64, shape.outcomes as f64);
    let given = how_many(size, shape.outcomes);
    let (pairs, [set_up, stored]) =
        (given * how_many(shape.n() - size, shape.outcomes), cost::set_up(shape, 0.0));
    cost::total(
        [set_up + pairs * (m + 2.0) * (k.min(shape.n()) + 5.0), (given + k) * m, stored, pairs],
        prec,
    )
}

impl<T: Scalar> Sampler<'_, T> {
    pub(super) fn subset(&self, size: &T) -> Result<T> {
        let (exact, count) = (self.model, size.approximate().round() as usize);
        let n = exact.n.count()?;
        if !(T::whole(count) - size).is_zero() || count > n {
            let message =
                format!("the size of a subset must be a whole number from 0 to n, which is {n}");
            return Err(Error::input(message).caused_by(Cause::Undefined));
        }
        if count == 0 || exact.ignores_samples() {
            return Ok(T::zero());
        }
        let task = self.budget.announce(
            "the sum over the samples",
            seconds(&Shape::of(exact), count as f64, exact.n.prec.into()),
        )?;
        let model =
            &if self.arithmetic == Arithmetic::Balls { exact.rounded() } else { exact.clone() };
        let (posterior, m) = (Posterior::new(model, exact, self.arithmetic)?, model.hypotheses());
        let [(given, given_law), (others, other_law)] = [count, n - count].map(|total| {
            (
                Compositions { total, parts: model.outcomes() },
                TypeLaw::new(&model.data, total, 0, task),
            )
        });
        let (given_law, other_law, share) = (given_law?, other_law?, 1.0 / given.len() as f64);
        let add = |totals: &mut Vec<T>, probability: Option<T>, terms: &[T]| {
            let probability = probability.unwrap_or_else(T::zero);
            totals
                .iter_mut()
                .zip(terms)
                .for_each(|(total, term)| total.add_product(&probability, term));
        };
        let merge = |all: &mut Vec<T>, more: Vec<T>| add_all(all, &more);
        // The law of W, and after it the entropy of W given these samples.
        let step = |totals: &mut Vec<T>, own: &Counts| {
            let step = |law: &mut Vec<T>, other: &Counts| {
                let whole =
                    own.iter().fold(other.to_vec(), |whole, &(z, t)| with_more(&whole, z, t));
                posterior
                    .of(&whole)
                    .map(|posterior| add(law, other_law.probability(other), &posterior))
            };
            let mut law = others.fold(200, task.part(share), || vec![T::zero(); m], step, merge)?;
            law.push(entropy(&law));
            add(totals, given_law.probability(own), &law);
            Ok(())
        };
        let totals = given.fold(
            1 + 200 / others.len(),
            task.part(0.0),
            || vec![T::zero(); m + 1],
            step,
            merge,
        )?;
        Ok(entropy(&totals[..m]) - &totals[m])
    }
}
