//! The Beta-Bernoulli measures, as sums over the n + 1 types.

use num_traits::{One, Zero};

use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Quantity::*, Values};
use crate::number::{Arithmetic, Enclosure, Function, Real};

fn digamma(x: Real) -> Real {
    x.apply(Function::Digamma)
}

fn plus(x: &Real, k: usize) -> Real {
    x.clone() + Real::whole(k)
}

/// The quantities that do not depend on n.
pub fn of_one_sample(shapes: &[Real; 2], task: Task) -> Result<Values<Real>> {
    let ([a, b], mut values) = (shapes.clone().map(Real::rounded), Values::default());
    let single = Informations::new(&a, &b, 1, task)?;
    values.set_number(MiI, single.from_prior);
    values.set_number(LautumI, single.lautum);
    values.set_number(IsklI, single.iskl);
    values.set_number(Chi2I, single.chi2);

    // E[-log P(Z|W)], with E[log W] = digamma(a) - digamma(a + b). Drawing Z from W adds 1 to a or to b.
    let total = a.clone() + &b;
    let risk = |seen: usize| {
        digamma(plus(&total, seen))
            - (digamma(plus(&a, seen)) * &a + digamma(plus(&b, seen)) * &b) / &total
    };
    values.set_number(EmpiricalRisk, risk(1));
    values.set_number(PopulationRisk, risk(0));
    values.set_number(Gen, values.number(PopulationRisk)? - values.number(EmpiricalRisk)?);
    values.set_number(LossMin, Real::zero());
    values.set_number(LossMax, Real::infinity());
    values.set_number(Dependence, Real::one());
    Ok(values)
}

/// Adds those of all `n` samples to those of one.
pub fn add_whole_sample(
    values: &mut Values<Real>,
    shapes: &[Real; 2],
    n: usize,
    task: Task,
) -> Result<()> {
    let [a, b] = shapes.clone().map(Real::rounded);
    let whole = Informations::new(&a, &b, n, task)?;
    // I(W; S) = H(S) - H(S | W). That it equals the divergence from the prior is left to be checked.
    values.set_number(Mi, whole.entropy - values.number(EmpiricalRisk)? * Real::whole(n));
    values.set_number(KlPrior, whole.from_prior);
    values.set_number(Lautum, whole.lautum);
    values.set_number(Iskl, whole.iskl);
    values.set_number(Chi2, whole.chi2);
    Ok(())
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
    fn new(a: &Real, b: &Real, n: usize, task: Task) -> Result<Self> {
        let total = a.clone() + b;
        // B(a, b + k) / B(a, b)
        let all_zeros = |k: usize| {
            let rising =
                |x: &Real| plus(x, k).apply(Function::LogGamma) - x.apply(Function::LogGamma);
            (rising(b) - rising(&total)).exp()
        };
        let (mut sequence, mut doubled) = (all_zeros(n), all_zeros(2 * n));
        let mut binomial = Real::one().rounded_as(a);
        // E log w and E log(1 - w), under the prior and under the posterior.
        let prior = [a, b].map(|x| digamma(x.clone()) - digamma(total.clone()));
        let mut posterior = [a.clone(), plus(b, n)].map(|x| digamma(x) - digamma(plus(&total, n)));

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
