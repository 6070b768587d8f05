//! The Beta-Bernoulli measures, as sums over the n + 1 types.

use num_traits::{One, Zero};

use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Quantity::*, Values};
use crate::number::{Arithmetic, Enclosure, Function, Real, sum};

/// Up to this many steps, a recurrence is quicker than a special function.
const MOST_STEPS: usize = 200;

fn plus(x: &Real, k: usize) -> Real {
    x.clone() + Real::whole(k)
}

/// A parameter of the prior, or the sum of both.
struct Shape {
    value: Real,
    digamma: Real,
}

impl Shape {
    fn digamma_after(&self, steps: usize) -> Real {
        match steps <= MOST_STEPS {
            true => sum((0..steps).map(|k| Real::one() / plus(&self.value, k))) + &self.digamma,
            false => plus(&self.value, steps).apply(Function::Digamma),
        }
    }

    /// x (x + 1) ... (x + steps - 1) for this x, over the same for `other`.
    fn rising_over(&self, other: &Self, steps: usize) -> Real {
        let log = |x: &Real| plus(x, steps).apply(Function::LogGamma) - x.apply(Function::LogGamma);
        match steps <= MOST_STEPS {
            true => (0..steps)
                .fold(Real::one(), |x, k| x * plus(&self.value, k) / plus(&other.value, k)),
            false => (log(&self.value) - log(&other.value)).exp(),
        }
    }
}

/// The quantities that do not depend on n, and those of all the samples if `n` is given.
pub fn values(shapes: &[Real; 2], n: Option<usize>, task: Task) -> Result<Values<Real>> {
    let [a, b] = shapes.clone().map(Real::rounded);
    let shapes = [a.clone(), b.clone(), a + b]
        .map(|value| Shape { digamma: value.apply(Function::Digamma), value });
    let (single, mut values) = (Informations::new(&shapes, 1, task.part(0.0))?, Values::default());
    values.set_number(MiI, single.from_prior);
    values.set_number(LautumI, single.lautum);
    values.set_number(IsklI, single.iskl);
    values.set_number(Chi2I, single.chi2);

    // E[-log P(Z|W)], with E[log W] = digamma(a) - digamma(a + b). Drawing Z from W adds 1 to a or to b.
    let [a, b, total] = &shapes;
    let risk = |seen: usize| {
        total.digamma_after(seen)
            - (a.digamma_after(seen) * &a.value + b.digamma_after(seen) * &b.value) / &total.value
    };
    values.set_number(EmpiricalRisk, risk(1));
    values.set_number(PopulationRisk, risk(0));
    values.set_number(Gen, values.number(PopulationRisk)? - values.number(EmpiricalRisk)?);
    values.set_number(LossMin, Real::zero());
    values.set_number(LossMax, Real::infinity());
    values.set_number(Dependence, Real::one());
    let Some(n) = n else { return Ok(values) };

    let whole = Informations::new(&shapes, n, task)?;
    // I(W; S) = H(S) - H(S | W). That it equals the divergence from the prior is left to be checked.
    values.set_number(Mi, whole.entropy - values.number(EmpiricalRisk)? * Real::whole(n));
    values.set_number(KlPrior, whole.from_prior);
    values.set_number(Lautum, whole.lautum);
    values.set_number(Iskl, whole.iskl);
    values.set_number(Chi2, whole.chi2);
    Ok(values)
}

struct Informations {
    /// Of the sequence of samples.
    entropy: Real,
    from_prior: Real,
    lautum: Real,
    iskl: Real,
    chi2: Real,
}

impl Informations {
    /// With t ones and f = n - t zeros, the posterior over the prior is w^t (1 - w)^f / m, where
    /// m = B(a + t, b + f) / B(a, b). Every term follows from the one before.
    fn new(shapes: &[Shape; 3], n: usize, task: Task) -> Result<Self> {
        let [ones, zeros, total] = shapes;
        let (a, b) = (&ones.value, &zeros.value);
        // B(a, b + k) / B(a, b), for k = n and 2n.
        let [mut sequence, mut doubled] = [n, 2 * n].map(|k| zeros.rising_over(total, k));
        let mut binomial = Real::one().rounded_as(a);
        // E log w and E log(1 - w), under the prior and under the posterior.
        let prior = [ones, zeros].map(|shape| shape.digamma.clone() - &total.digamma);
        let of_total = total.digamma_after(n);
        let mut posterior = [ones.digamma.clone(), zeros.digamma_after(n)].map(|x| x - &of_total);

        let [mut entropy, mut from_prior, mut lautum, mut iskl] = [(); 4].map(|()| Real::zero());
        let mut chi2 = -Real::one();
        for t in 0..=n {
            let f = n - t;
            let (probability, log_sequence) = (binomial.clone() * &sequence, sequence.log());
            let log_likelihood =
                |logs: &[Real; 2]| Real::whole(t) * &logs[0] + Real::whole(f) * &logs[1];
            let (after, before) = (log_likelihood(&posterior), log_likelihood(&prior));
            entropy -= probability.clone() * &log_sequence;
            from_prior.add_product(&probability, &(after.clone() - &log_sequence));
            lautum.add_product(&probability, &(log_sequence - &before));
            iskl.add_product(&probability, &(after - before));
            chi2 += binomial.clone() * &doubled / &sequence;
            if f > 0 {
                let (ones, zeros) = (plus(a, t), plus(b, f - 1));
                binomial = binomial * Real::whole(f) / Real::whole(t + 1);
                sequence = sequence * &ones / &zeros;
                doubled *=
                    plus(a, 2 * t) * plus(a, 2 * t + 1) / (plus(b, 2 * f - 1) * plus(b, 2 * f - 2));
                posterior[0] += Real::one() / ones;
                posterior[1] -= Real::one() / zeros;
            }
            task.advance(1.0 / (n + 1) as f64)?;
        }
        Ok(Self { entropy, from_prior, lautum, iskl, chi2 })
    }
}
