//! The reference method: each measure straight from its own definition, summed over every type.
//!
//! It uses only that the posterior depends on a sample through its type. It assumes none of the
//! identities that the fast methods rest on, so it can check them.

mod conditional;
mod cost;
mod divergences;
mod exact;
mod laws;
mod likely;
mod posterior;
mod quantile;
mod samples;
mod subset;
mod types;

use super::compositions::{Compositions, Counts};
use super::{Plan, Problem, Shape, Summation};
use crate::budget::Task;
use crate::error::Result;
use crate::formula::{Array, Axis};
use crate::measure::{Needs, Quantity, Recipe, Sum, Values};
use crate::model::Finite;
use crate::number::{Scalar, dot};
pub use cost::{seconds, summand_seconds};
pub use exact::exact_seconds;
use posterior::Posterior;
pub(super) use posterior::totals;
pub use samples::{Sampler, sample_seconds};
use types::TypeLaw;

pub(super) struct Definition;

impl Summation for Definition {
    fn assumes_identities(&self) -> bool {
        false
    }

    fn obstacle(&self, _: &Problem) -> Result<Option<&'static str>> {
        Ok(None)
    }

    fn least_seconds(&self, shape: &Shape, needs: &Needs) -> f64 {
        cost::seconds(shape, 64.0, needs)
    }

    fn plan(&self, problem: &Problem, smallness: f64) -> Result<Plan> {
        let prec = problem.prec(problem.accuracy(smallness)?, 0.0);
        Ok(Plan {
            seconds: cost::seconds(&problem.shape, prec, problem.needs),
            prec: prec as u32,
            shortfall: 0.0,
            run: Box::new(|model, needs, task| {
                Ok((measures(model, needs, Arithmetic::Balls, task)?, None))
            }),
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Exact,
    Balls,
    Doubles,
}

/// The sum over the types of one model.
struct Types<'a, T> {
    model: &'a Finite<T>,
    all: Compositions,
    law: TypeLaw<T>,
    posterior: Posterior<'a, T>,
    /// How many positions have a joint law of their own; 0 if none is needed.
    positions: usize,
    /// About how many types make a millisecond of work.
    grain: usize,
}

/// The sums that `needs` asks for.
fn sums<T: Scalar>(needs: &Needs) -> impl Iterator<Item = (Quantity, Sum<T>)> {
    needs.quantities().filter_map(|quantity| match quantity.describe().recipe {
        Recipe::Summed(summed) => Some((quantity, summed.definition)),
        Recipe::Given(_) | Recipe::Derived(..) | Recipe::Defined | Recipe::ClosedForm => None,
    })
}

fn any_sum(needs: &Needs, is_wanted: impl Fn(&Sum<f64>) -> bool) -> bool {
    sums(needs).any(|(_, sum)| is_wanted(&sum))
}

fn needs_positions(needs: &Needs) -> bool {
    any_sum(needs, |sum| matches!(sum, Sum::Joint | Sum::Jensen))
}

pub fn measures<T: Scalar>(
    exact_model: &Finite<T>,
    needs: &Needs,
    arithmetic: Arithmetic,
    task: Task,
) -> Result<Values<T>> {
    // With one sample each loss is read once, and a rounded copy would only take room.
    let rounds = arithmetic == Arithmetic::Balls && !exact_model.n.is_one();
    let rounded = rounds.then(|| exact_model.rounded());
    let (model, task) = (rounded.as_ref().unwrap_or(exact_model), task.part(1.0 / 3.0));
    let positions =
        if needs_positions(needs) { model.data.positions(&model.n)?.shares.len() } else { 0 };
    let types = Types::new(model, exact_model, arithmetic, positions, task)?;
    let laws = types.laws(needs, task)?;
    let mut values = types.divergences(&laws.marginal, needs, task)?;
    let (m, k) = (model.hypotheses(), model.outcomes());
    for (quantity, sum) in sums(needs) {
        let value = match sum {
            Sum::Divergence { .. } => continue,
            Sum::Marginal => Array::along(Axis::Hypothesis, laws.marginal.clone()),
            Sum::MeanSquare => Array::along(Axis::Hypothesis, laws.squares.clone()),
            Sum::Joint => {
                Array::from_fn(types.shape(), |[w, z, i]| laws.joint[(i * k + z) * m + w].clone())
            }
            Sum::Risks(value) => {
                let empirical = laws.total_loss.clone() / &model.n.value;
                Array::number(value(empirical, dot(&laws.marginal, &model.risks()?)))
            }
            // With no other samples there is no mean for Jensen's inequality to act on.
            Sum::Jensen if model.n.is_one() => Array::from_fn(types.shape(), |_| T::zero()),
            Sum::Jensen => types.jensen(task.part(0.0))?,
            Sum::Supersample => Array::number(types.cmi(task)?),
        };
        values.set(quantity, value);
    }
    Ok(values)
}

impl<'a, T: Scalar> Types<'a, T> {
    /// `model` is `exact`, in the numbers of the arithmetic.
    fn new(
        model: &'a Finite<T>,
        exact: &'a Finite<T>,
        arithmetic: Arithmetic,
        positions: usize,
        task: Task,
    ) -> Result<Self> {
        let n = model.n.count()?;
        Ok(Self {
            model,
            all: Compositions { total: n, parts: model.outcomes() },
            law: TypeLaw::new(&model.data, n, positions, task)?,
            posterior: Posterior::new(model, exact, arithmetic)?,
            positions,
            grain: if arithmetic == Arithmetic::Doubles { 10_000 } else { 200 }
                / model.hypotheses()
                + 1,
        })
    }

    /// Folds over the types that can occur, each with its probability and its posterior.
    fn fold<S: Send>(
        &self,
        task: Task,
        start: impl Fn() -> S + Sync,
        step: impl Fn(&mut S, &Counts, &T, Vec<T>) -> Result<()> + Sync,
        merge: impl Fn(&mut S, S) + Sync,
    ) -> Result<S> {
        let visit = |state: &mut S, counts: &Counts| match self.law.probability(counts) {
            Some(probability) => step(state, counts, &probability, self.posterior.of(counts)?),
            None => Ok(()),
        };
        self.all.fold(self.grain, task, start, visit, merge)
    }

    fn shape(&self) -> [usize; 3] {
        self.model.shape(self.positions)
    }
}
