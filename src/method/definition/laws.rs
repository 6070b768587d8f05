//! The first pass over the types: the laws of W and of (W, Z_i), and the like.

use super::{Types, any_sum, totals};
use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Needs, Sum};
use crate::method::compositions::Counts;
use crate::number::{Scalar, add_all, add_multiple, dot};

/// What is not needed stays zero, or empty.
pub struct Laws<T> {
    pub total_loss: T,
    pub marginal: Vec<T>,
    /// By position, outcome and hypothesis.
    pub joint: Vec<T>,
    pub squares: Vec<T>,
}

impl<T: Scalar> Laws<T> {
    fn merge(&mut self, more: Self) {
        self.total_loss += more.total_loss;
        add_all(&mut self.marginal, &more.marginal);
        add_all(&mut self.joint, &more.joint);
        add_all(&mut self.squares, &more.squares);
    }
}

impl<T: Scalar> Types<'_, T> {
    pub(super) fn laws(&self, needs: &Needs, task: Task) -> Result<Laws<T>> {
        let (m, k) = (self.model.hypotheses(), self.model.outcomes());
        let wants_loss = any_sum(needs, |sum| matches!(sum, Sum::Risks(_)));
        let wants_squares = any_sum(needs, |sum| matches!(sum, Sum::MeanSquare));
        let start = || Laws {
            total_loss: T::zero(),
            marginal: vec![T::zero(); m],
            joint: vec![T::zero(); self.positions * k * m],
            squares: vec![T::zero(); m],
        };
        let step = |laws: &mut Laws<T>, counts: &Counts, probability: &T, posterior: Vec<T>| {
            add_multiple(&mut laws.marginal, probability, &posterior);
            if wants_loss {
                let loss = dot(&posterior, &totals(&self.model.loss, counts));
                laws.total_loss.add_product(probability, &loss);
            }
            if self.positions > 0 {
                for part in self.law.by_sample(counts, probability) {
                    let row = &mut laws.joint[(part.position * k + part.outcome) * m..];
                    add_multiple(row, &part.probability, &posterior);
                }
            }
            if wants_squares {
                let squares: Vec<T> = posterior.iter().map(T::square).collect();
                add_multiple(&mut laws.squares, probability, &squares);
            }
            Ok(())
        };
        self.fold(task, start, step, Laws::merge)
    }
}
