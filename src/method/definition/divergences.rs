//! The second pass over the types: the divergences between P(w|s) and P(w).

use super::{Types, sums};
use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Masses, Needs, Sum, Values};
use crate::method::compositions::Counts;
use crate::number::{Scalar, add_all, sum};

impl<T: Scalar> Types<'_, T> {
    pub(super) fn divergences(
        &self,
        marginal: &[T],
        needs: &Needs,
        task: Task,
    ) -> Result<Values<T>> {
        let (mut terms, mut wants_logs, mut values) = (Vec::new(), false, Values::default());
        for (quantity, sum) in sums::<T>(needs) {
            if let Sum::Divergence { takes_logs, term } = sum {
                terms.push((quantity, term));
                wants_logs |= takes_logs;
            }
        }
        let count = terms.len();
        if count == 0 {
            return Ok(values);
        }
        let logs = |law: &[T]| wants_logs.then(|| law.iter().map(T::log).collect::<Vec<T>>());
        let (log_marginal, log_prior, unused) =
            (logs(marginal), logs(&self.model.prior), T::zero());
        let drawn = || (0..marginal.len()).filter(|&w| !marginal[w].is_zero());
        let step = |totals: &mut Vec<T>, _: &Counts, probability: &T, posterior: Vec<T>| {
            let log_posterior = logs(&posterior);
            let masses = |w: usize| {
                let [log_p, log_q, log_prior] = [&log_posterior, &log_marginal, &log_prior]
                    .map(|logs| logs.as_ref().map_or(&unused, |logs| &logs[w]));
                Masses {
                    posterior: (&posterior[w], log_p),
                    marginal: (&marginal[w], log_q),
                    log_prior,
                }
            };
            for (total, (_, term)) in totals.iter_mut().zip(&terms) {
                total.add_product(probability, &sum(drawn().map(|w| term(&masses(w)))));
            }
            Ok(())
        };
        let totals =
            self.fold(task, || vec![T::zero(); count], step, |all, more| add_all(all, &more))?;

        terms
            .iter()
            .zip(totals)
            .for_each(|((quantity, _), total)| values.set_number(*quantity, total));
        Ok(values)
    }
}
