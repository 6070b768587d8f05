//! The Beta-Bernoulli model: Bayes' rule, with the log loss and gamma = n.

use num_traits::{One, Zero};

use super::monitor::Task;
use super::plan::cost;
use super::scope::Values;
use super::vocabulary::Needs;
use crate::error::Result;
use crate::model::{BetaBernoulli, Quantity::*, Size};
use crate::number::{Function, Real, Scalar};

pub fn measures(
    model: &BetaBernoulli<Real>,
    n: &Size<Real>,
    needs: &Needs,
    task: Task,
) -> Result<Values<Real>> {
    let (a, b) = (model.a.clone().rounded(), model.b.clone().rounded());
    let mut values = Values::default();
    if needs.any(&[Mi, Lautum, Iskl, Chi2, KlPrior]) {
        let found = informations(&a, &b, n.count()?, task)?;
        // The law of W is the prior, so the divergence from the prior is the mutual information.
        values.set_number(KlPrior, found[0].clone());
        [Mi, Lautum, Iskl, Chi2]
            .into_iter()
            .zip(found)
            .for_each(|(name, value)| values.set_number(name, value));
    }
    let single = informations(&a, &b, 1, task.part(0.0))?;
    [MiI, LautumI, IsklI, Chi2I]
        .into_iter()
        .zip(single)
        .for_each(|(name, value)| values.set_number(name, value));
    // Given W the samples are independent, so the log density ratio is a sum over them plus a term in S alone.
    values.set_number(Gap, Real::zero());

    // E[-log P(Z|W)], with E[log W] = digamma(a) - digamma(a + b). Drawing Z from W adds 1 to a or to b.
    let total = a.clone() + &b;
    let risk = |seen: &Real| {
        let digamma = |x: &Real| (x.clone() + seen).apply(Function::Digamma);
        digamma(&total) - (digamma(&a) * &a + digamma(&b) * &b) / &total
    };
    let (empirical, population) = (risk(&Real::one()), risk(&Real::zero()));
    values.set_number(Gen, population.clone() - &empirical);
    values.set_number(EmpiricalRisk, empirical);
    values.set_number(PopulationRisk, population);
    values.set_number(LossMin, Real::zero());
    values.set_number(LossMax, Real::infinity());
    Ok(values)
}

/// The mutual, lautum, symmetrised KL and chi-squared informations of W and `n` samples.
///
/// With t ones and f = n - t zeros, the posterior over the prior is w^t (1 - w)^f / m, where
/// m = B(a + t, b + f) / B(a, b). Every term follows from the one before.
fn informations(a: &Real, b: &Real, n: usize, task: Task) -> Result<[Real; 4]> {
    let plus = |x: &Real, k: usize| x.clone() + Real::whole(k);
    let digamma = |x: Real| x.apply(Function::Digamma);
    let total = a.clone() + b;
    // B(a, b + k) / B(a, b)
    let all_zeros = |k: usize| {
        let log_gamma =
            |x: &Real| plus(x, k).apply(Function::LogGamma) - x.apply(Function::LogGamma);
        (log_gamma(b) - log_gamma(&total)).exp()
    };
    let (mut sequence, mut doubled, mut binomial) =
        (all_zeros(n), all_zeros(2 * n), Real::one().like(a));
    // E log w and E log(1 - w), under the prior and under the posterior.
    let prior = [a, b].map(|x| digamma(x.clone()) - digamma(total.clone()));
    let mut posterior = [a.clone(), plus(b, n)].map(|x| digamma(x) - digamma(plus(&total, n)));

    let [mut mi, mut lautum, mut iskl, mut ratio] = [(); 4].map(|()| Real::zero());
    for t in 0..=n {
        let f = n - t;
        let (probability, log_sequence) = (binomial.clone() * &sequence, sequence.log());
        let log_likelihood =
            |logs: &[Real; 2]| Real::whole(t) * &logs[0] + Real::whole(f) * &logs[1];
        let (after, before) = (log_likelihood(&posterior), log_likelihood(&prior));
        mi.add_product(&probability, &(after.clone() - &log_sequence));
        lautum.add_product(&probability, &(log_sequence - &before));
        iskl.add_product(&probability, &(after - before));
        ratio += binomial.clone() * &doubled / &sequence;
        if f > 0 {
            let (ones, zeros) = (plus(a, t), plus(b, f - 1));
            binomial = binomial * Real::whole(f) / Real::whole(t + 1);
            sequence = sequence * &ones / &zeros;
            doubled = doubled * plus(a, 2 * t) * plus(a, 2 * t + 1)
                / (plus(b, 2 * f - 1) * plus(b, 2 * f - 2));
            posterior[0] += Real::one() / ones;
            posterior[1] -= Real::one() / zeros;
        }
        task.advance(1.0 / (n + 1) as f64)?;
    }
    Ok([mi, lautum, iskl, ratio - Real::one()])
}

pub fn seconds(n: &Size<Real>, needs: &Needs) -> f64 {
    let prec = f64::from(n.prec);
    let terms =
        if needs.any(&[Mi, Lautum, Iskl, Chi2, KlPrior]) { n.value.approximate() } else { 0.0 };
    (terms + 200.0) * (cost::logarithm(prec) + 80.0 * cost::product(prec))
}
