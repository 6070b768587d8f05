//! The measures of a Dirichlet model. Each is a sum over the outcomes of means over their counts.
//!
//! With t = gamma/n the posterior is Dirichlet(a + t c), under which E log w_z = digamma(a_z + t c_z) - digamma(A + gamma).

use num_traits::{One, Zero};
use rug::Integer;

use super::blocks;
use super::count::{Count, Law, Means, digamma, log_gamma};
use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Quantity, Quantity::*, Values};
use crate::model::SampleSize;
use crate::number::{Arithmetic, Enclosure, Real, Scalar, cost, sum};

pub struct Numbers<T> {
    pub shapes: Vec<T>,
    /// gamma/n.
    pub rate: T,
    pub law: Option<Vec<T>>,
}

impl<T: Scalar> Numbers<T> {
    pub fn is_bayes(&self) -> bool {
        self.law.is_none() && (self.rate.clone() - T::one()).is_zero()
    }
}

/// The absolute accuracy that the means need. They may be n^2 times a result.
fn accuracy(n: &Integer, bits: u32) -> f64 {
    f64::from(bits + n.significant_bits() + 8)
}

/// The working precision that [`values`] wants of the model's numbers.
pub fn precision(n: &Integer, bits: u32) -> u32 {
    blocks::precision(n, accuracy(n, bits))
}

/// Those of [`values`], on one thread.
pub fn seconds(numbers: &Numbers<Real>, n: &Integer, summed: &[Quantity], bits: u32) -> f64 {
    let (prec, outcomes) = (f64::from(precision(n, bits)), numbers.shapes.len() as f64);
    let each = blocks::seconds(
        n,
        numbers.law.is_some(),
        numbers.rate == Real::exact(1, numbers.rate.prec()),
        accuracy(n, bits),
    );
    let means = if summed.iter().any(|quantity| *quantity != Chi2) { each } else { 0.0 };
    let chi2 = if summed.contains(&Chi2) { 30.0 * n.to_f64() * cost::product(prec) } else { 0.0 };
    outcomes * (means + 10.0 * cost::special_function(prec)) + chi2
}

pub fn given<T: Scalar>(numbers: &Numbers<T>) -> Values<T> {
    let mut values = Values::default();
    values.set_number(LossMin, T::zero());
    values.set_number(LossMax, T::infinity());
    values.set_number(Dependence, numbers.rate.smaller(&T::one()));
    values
}

/// The `summed` quantities, and all that have a closed form.
pub fn values(
    numbers: &Numbers<Real>,
    size: &SampleSize<Real>,
    summed: &[Quantity],
    bits: u32,
    task: Task,
) -> Result<Values<Real>> {
    let mut values = if numbers.is_bayes() {
        of_one_sample(&numbers.shapes, task.part(0.0))?
    } else {
        given(numbers)
    };
    if summed.iter().any(|quantity| *quantity != Chi2) {
        let wants_logs = summed.iter().any(|quantity| matches!(quantity, Mi | Lautum | KlPrior));
        let whole = Sums::new(numbers, size, wants_logs, bits, task)?;
        summed
            .iter()
            .filter_map(|quantity| Some((quantity, whole.of(*quantity)?)))
            .for_each(|(quantity, x)| values.set_number(*quantity, x));
    }
    if summed.contains(&Chi2) {
        values.set_number(Chi2, chi_squared(&numbers.shapes, size.count()?, task)?);
    }
    Ok(values)
}

/// Under Bayes' rule, those that do not depend on n. W and one sample have the law that they have at n = 1.
pub fn of_one_sample(shapes: &[Real], task: Task) -> Result<Values<Real>> {
    let numbers = Numbers { shapes: shapes.to_vec(), rate: Real::one(), law: None };
    let size = SampleSize::new(&1.into(), shapes.iter().map(Real::prec).max().unwrap_or(0));
    let (one, mut values) = (Sums::new(&numbers, &size, true, 0, task)?, given(&numbers));
    for (quantity, at_one) in [
        (MiI, KlPrior),
        (LautumI, Lautum),
        (IsklI, Iskl),
        (Gen, Gen),
        (EmpiricalRisk, EmpiricalRisk),
        (PopulationRisk, PopulationRisk),
    ] {
        one.of(at_one).into_iter().for_each(|value| values.set_number(quantity, value));
    }
    values.set_number(Chi2I, chi_squared(shapes, 1, task)?);
    Ok(values)
}

/// One outcome.
struct Outcome {
    shape: Real,
    /// Its chance in one sample.
    mass: Real,
    means: Means,
}

struct Sums {
    outcomes: Vec<Outcome>,
    n: Real,
    rate: Real,
    /// The sum of the parameters, before the samples and after them.
    totals: [Real; 2],
}

impl Sums {
    fn new(
        numbers: &Numbers<Real>,
        size: &SampleSize<Real>,
        wants_log_gamma: bool,
        bits: u32,
        task: Task,
    ) -> Result<Self> {
        let (n, total) =
            (size.whole().expect("a sum is at one n"), sum(numbers.shapes.iter().cloned()));
        let (mut outcomes, mut known) = (Vec::new(), Vec::<(Count, Means)>::new());
        for (z, shape) in numbers.shapes.iter().enumerate() {
            let others = |all: &[Real]| {
                sum(all.iter().enumerate().filter(|(at, _)| *at != z).map(|(_, x)| x.clone()))
            };
            let (mass, law) = match &numbers.law {
                Some(law) => (
                    law[z].clone(),
                    Law::Binomial([law[z].clone(), others(law)].map(Real::rounded)),
                ),
                None => (
                    shape.clone() / &total,
                    Law::BetaBinomial([shape.clone(), others(&numbers.shapes)].map(Real::rounded)),
                ),
            };
            let count = Count {
                n: n.clone(),
                law,
                shape: shape.clone().rounded(),
                rate: numbers.rate.clone(),
                wants_log_gamma,
                prec: size.prec,
            };
            let means = match known.iter().find(|(other, _)| *other == count) {
                Some((_, means)) => means.clone(),
                // The outcome never occurs, or always does.
                None if mass.is_zero() || (mass.clone() - Real::one()).is_zero() => {
                    count.functions(&(mass.clone() * &size.value))
                }
                None => {
                    count.means(accuracy(n, bits), task.part(1.0 / numbers.shapes.len() as f64))?
                }
            };
            known.push((count, means.clone()));
            outcomes.push(Outcome { shape: shape.clone(), mass, means });
        }
        let after = numbers.rate.clone() * &size.value + &total;
        Ok(Self {
            outcomes,
            n: size.value.clone(),
            rate: numbers.rate.clone(),
            totals: [total, after],
        })
    }

    fn over_outcomes(&self, term: impl Fn(&Outcome) -> Real) -> Real {
        sum(self.outcomes.iter().map(term))
    }

    /// `Mi` and `Lautum` are those of Bayes' rule.
    fn of(&self, quantity: Quantity) -> Option<Real> {
        let ([before, after], n) = (&self.totals, &self.n);
        let empirical = || digamma(after) - self.over_outcomes(|z| z.means[1].clone()) / n;
        let population = || digamma(after) - self.over_outcomes(|z| z.means[0].clone() * &z.mass);
        // The mean log of the normaliser B(a + t c)/B(a), which under Bayes' rule is the chance of the sequence.
        let log_evidence = || {
            self.over_outcomes(|z| z.means[2].clone() - log_gamma(&z.shape)) - log_gamma(after)
                + log_gamma(before)
        };
        // E[-log w_Z] under the prior, with Z drawn apart from W or from it.
        let risk = |seen: usize| {
            let seen = Real::whole(seen);
            digamma(&(before.clone() + &seen))
                - self.over_outcomes(|z| digamma(&(z.shape.clone() + &seen)) * &z.mass)
        };
        let gamma = || self.rate.clone() * n;
        let is_still = self.rate.is_zero()
            || self.outcomes.iter().any(|z| (z.mass.clone() - Real::one()).is_zero());
        Some(match (quantity, is_still) {
            (Gen | Iskl, true) => Real::zero(),
            (KlPrior, _) if self.rate.is_zero() => Real::zero(),
            (EmpiricalRisk, _) => empirical(),
            (PopulationRisk, _) => population(),
            (Gen, _) => population() - empirical(),
            // The terms of log P(w|s) in w alone, or in s alone, have one mean under both laws.
            (Iskl, _) => (population() - empirical()) * gamma(),
            (KlPrior, _) => -empirical() * gamma() - log_evidence(),
            // H(S) - H(S | W). That it equals the divergence from the prior is left to be checked.
            (Mi, _) => -log_evidence() - risk(1) * n,
            (Lautum, _) => log_evidence() + risk(0) * n,
            (_, _) => return None,
        })
    }
}

/// Under Bayes' rule, 1 + chi2 is the sum over the types of their multinomial times B(a + 2c)/B(a + c).
///
/// With C Catalan's generating function, an outcome gives the series C^(a - 1)/sqrt(1 - 4x). Their product is
/// C^(A - K)/sqrt(1 - 4x), whose coefficients are binomial(2c + A - K, c), times (1 - 4x)^((1 - K)/2).
fn chi_squared(shapes: &[Real], n: usize, task: Task) -> Result<Real> {
    let (outcomes, total) = (shapes.len(), sum(shapes.iter().cloned()).rounded());
    let (whole, shift) =
        (|k: usize| Real::whole(k).rounded_as(&total), total.clone() - Real::whole(outcomes));
    // The second factor's coefficient of x^(n - c).
    let ratio = |k: usize| whole(2 * (outcomes + 2 * k - 3)) / whole(k);
    let (mut other, mut binomial, mut series) =
        ((1..=n).fold(Real::one(), |x, k| x * ratio(k)), Real::one(), Real::zero());
    for c in 0..=n {
        let top = |k: usize| shift.clone() + whole(k);
        // The recurrence would divide by zero among the first terms.
        binomial = match c <= outcomes {
            true => (1..=c).fold(Real::one(), |x, k| x * top(c + k) / whole(k)),
            false => binomial * top(2 * c) * top(2 * c - 1) / (top(c) * whole(c)),
        };
        series.add_product(&binomial, &other);
        other = if c < n { other / ratio(n - c) } else { other };
        task.advance(0.0)?;
    }
    Ok((1..=n).fold(series, |x, k| x * whole(k) / (total.clone() + whole(n + k - 1))) - Real::one())
}
