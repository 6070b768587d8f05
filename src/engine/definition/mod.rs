//! The reference method: each measure straight from its own definition, summed over every type.
//!
//! It uses only that the posterior depends on a sample through its type. It assumes none of the
//! identities that the fast methods rest on, so it can check them.

mod conditional;
mod posterior;
mod types;

use super::compositions::{Compositions, Counts};
use super::monitor::Task;
use super::scope::Values;
use super::vocabulary::Needs;
use crate::error::Result;
use crate::formula::{Array, Axis};
use crate::model::{Constants, Finite, Quantity::*, means};
use crate::number::{Function, Scalar, add_all, dot, sum};
pub use posterior::factors;
use posterior::{Posterior, totals};
use types::TypeLaw;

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

pub fn measures<T: Scalar>(
    exact_model: &Finite<T>,
    constants: &Constants<T>,
    needs: &Needs,
    exact: bool,
    task: Task,
) -> Result<Values<T>> {
    let rounded = (!exact).then(|| exact_model.rounded());
    let model = rounded.as_ref().unwrap_or(exact_model);
    let n = model.n.count()?;
    let positions = if needs.joint() { model.data.positions(&model.n)?.shares.len() } else { 0 };
    let task = task.part(1.0 / 3.0);
    let types = Types {
        model,
        all: Compositions { total: n, parts: model.outcomes() },
        law: TypeLaw::new(&model.data, n, positions, task)?,
        posterior: match model.gamma.is_infinite() {
            true => Posterior::Minimiser { model: exact_model, exact },
            false => Posterior::tempered(model, n),
        },
        positions,
        grain: if size_of::<T>() == size_of::<f64>() { 10_000 } else { 200 } / model.hypotheses()
            + 1,
    };

    let mut values = Values::default();
    let marginal = types.laws(needs, &mut values, task)?;
    types.divergences(&marginal, constants, needs, &mut values, task)?;
    if needs.has(Jensen) {
        values.set(Jensen, types.jensen(task.part(0.0))?);
    }
    if needs.has(Cmi) {
        values.set_number(Cmi, types.cmi(task)?);
    }
    values.set(Marginal, Array::along(Axis::Hypothesis, marginal));
    Ok(values)
}

/// What the first pass gathers.
struct Laws<T> {
    total_loss: T,
    marginal: Vec<T>,
    /// By position, outcome and hypothesis.
    joint: Vec<T>,
    squares: Vec<T>,
    /// The greatest P(w|s) for each w, and then the greatest -P(w|s).
    extremes: Vec<T>,
}

impl<T: Scalar> Laws<T> {
    fn raise_extremes(&mut self, candidates: Vec<T>) {
        if self.extremes.is_empty() {
            self.extremes = candidates;
        } else {
            self.extremes
                .iter_mut()
                .zip(candidates)
                .for_each(|(extreme, x)| *extreme = extreme.larger(&x));
        }
    }
}

impl<T: Scalar> Types<'_, T> {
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
        super::finite::shape(self.model, self.positions)
    }

    /// The risks, and the laws of W and of (W, Z_i). Returns the law of W.
    fn laws(&self, needs: &Needs, values: &mut Values<T>, task: Task) -> Result<Vec<T>> {
        let model = self.model;
        let (m, k) = (model.hypotheses(), model.outcomes());
        let wants_risks = needs.any(&[EmpiricalRisk, PopulationRisk, Gen]);
        let (wants_squares, wants_extremes) =
            (needs.has(MeanSquare), needs.any(&[Leakage, LargestLogRatio]));
        let zeros = |length: usize| vec![T::zero(); length];
        let start = || Laws {
            total_loss: T::zero(),
            marginal: zeros(m),
            joint: zeros(self.positions * k * m),
            squares: zeros(m),
            extremes: vec![],
        };
        let step = |laws: &mut Laws<T>, counts: &Counts, probability: &T, posterior: Vec<T>| {
            let gather = |totals: &mut [T], weight: &T| {
                totals.iter_mut().zip(&posterior).for_each(|(x, p)| x.add_product(weight, p))
            };
            gather(&mut laws.marginal, probability);
            if wants_risks {
                laws.total_loss
                    .add_product(probability, &dot(&posterior, &totals(&model.loss, counts)));
            }
            if self.positions > 0 {
                for mark in self.law.marks(counts, probability) {
                    gather(
                        &mut laws.joint[(mark.position * k + mark.outcome) * m..],
                        &mark.probability,
                    );
                }
            }
            if wants_squares {
                laws.squares
                    .iter_mut()
                    .zip(&posterior)
                    .for_each(|(x, p)| x.add_product(probability, &p.square()));
            }
            if wants_extremes {
                laws.raise_extremes(
                    posterior.iter().cloned().chain(posterior.iter().map(|p| -p.clone())).collect(),
                );
            }
            Ok(())
        };
        let laws = self.fold(task, start, step, |laws, more| {
            laws.total_loss += more.total_loss;
            add_all(&mut laws.marginal, &more.marginal);
            add_all(&mut laws.joint, &more.joint);
            add_all(&mut laws.squares, &more.squares);
            laws.raise_extremes(more.extremes);
        })?;

        if wants_risks {
            let empirical = laws.total_loss / &model.n.value;
            let population =
                dot(&laws.marginal, &means(&model.loss, &model.data.mean_law(&model.n)?));
            values.set_number(Gen, population.clone() - &empirical);
            values.set_number(EmpiricalRisk, empirical);
            values.set_number(PopulationRisk, population);
        }
        if self.positions > 0 {
            values.set(
                Joint,
                Array::from_fn(self.shape(), |[w, z, i]| laws.joint[(i * k + z) * m + w].clone()),
            );
        }
        if needs.has(Leakage) {
            values.set_number(Leakage, sum(laws.extremes[..m].iter().cloned()).log());
        }
        if needs.has(LargestLogRatio) {
            let limit = model.posterior_at(&model.data.mean_law(&model.n)?)?;
            let size = |(x, p): (&T, &T)| (x.apply(Function::Abs) / p).log().apply(Function::Abs);
            let sizes = laws.extremes.iter().zip(limit.iter().cycle()).map(size);
            values.set_number(LargestLogRatio, sizes.fold(T::zero(), |a, b| a.larger(&b)));
        }
        values.set(MeanSquare, Array::along(Axis::Hypothesis, laws.squares));
        Ok(laws.marginal)
    }

    /// The divergences between P(w|s) and P(w), averaged over the samples.
    fn divergences(
        &self,
        marginal: &[T],
        constants: &Constants<T>,
        needs: &Needs,
        values: &mut Values<T>,
        task: Task,
    ) -> Result<()> {
        let is_divergence = |quantity: &_| {
            matches!(quantity, Mi | Lautum | Iskl | Chi2 | Tv | KlPrior | FInformation(_))
        };
        let wanted: Vec<_> = needs.quantities().filter(is_divergence).collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let logs = |law: &[T]| {
            if needs.any(&[Mi, Lautum, Iskl, KlPrior]) {
                law.iter().map(T::log).collect()
            } else {
                vec![]
            }
        };
        let (log_marginal, log_prior) = (logs(marginal), logs(&self.model.prior));
        let step = |totals: &mut Vec<T>, _: &Counts, probability: &T, posterior: Vec<T>| {
            let log_posterior = logs(&posterior);
            for (total, quantity) in totals.iter_mut().zip(&wanted) {
                let mut conditional = T::zero();
                for (w, (p, q)) in
                    posterior.iter().zip(marginal).enumerate().filter(|(_, (_, q))| !q.is_zero())
                {
                    let log_ratio = || log_posterior[w].clone() - &log_marginal[w];
                    conditional += match quantity {
                        Mi => log_ratio() * p,
                        Lautum => -log_ratio() * q,
                        Iskl => log_ratio() * (p.clone() - q),
                        KlPrior => (log_posterior[w].clone() - &log_prior[w]) * p,
                        Chi2 => (p.clone() - q).square() / q,
                        FInformation(k) => {
                            constants
                                .evaluate(needs.f_information(*k), &[("r", &(p.clone() / q))])?
                                * q
                        }
                        _ => (p.clone() - q).apply(Function::Abs) / T::whole(2),
                    };
                }
                total.add_product(probability, &conditional);
            }
            Ok(())
        };
        let totals = self.fold(
            task,
            || vec![T::zero(); wanted.len()],
            step,
            |totals, more| add_all(totals, &more),
        )?;
        wanted
            .into_iter()
            .zip(totals)
            .for_each(|(quantity, total)| values.set_number(quantity, total));
        Ok(())
    }
}
