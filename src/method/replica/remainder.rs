//! A bound in advance on the next moments of delta. With many hypotheses, their level would cost more than all before it.

use crate::measure::Component;
use crate::model::SampleSize;
use crate::number::{Function, Scalar, dot};

/// For independent samples.
pub struct Remainder<'a, T> {
    limit: &'a [T],
    /// For each hypothesis, the mean of c^2 / n over the samples, and the largest |c| / n.
    spreads: Vec<(T, T)>,
}

/// Upper bounds on the moments that q replicas would give.
pub struct Bounds<T> {
    /// E delta^q.
    pub partition: T,
    /// E[delta^(q - 1) * sum of p_w e^(u_w) u_w].
    pub slope: T,
    /// E[delta^(q - 1) p_w e^(u_w)].
    pub marginal: Vec<T>,
}

impl<'a, T: Scalar> Remainder<'a, T> {
    pub fn new(part: &'a Component<T>, n: &SampleSize<T>) -> Self {
        let spread = |row: &Vec<T>| {
            let squares: Vec<T> = row.iter().map(T::square).collect();
            let largest =
                row.iter().fold(T::zero(), |largest, c| largest.larger(&c.apply(Function::Abs)));
            (dot(&squares, &part.law) / &n.value, largest / &n.value)
        };
        Self {
            limit: &part.centred.limit,
            spreads: part.centred.exponents.iter().map(spread).collect(),
        }
    }

    /// With Y = sum of p_w u_w^2 e^|u_w|, delta is at most Y/2 and the slope's X at most Y, since the sum of
    /// p_w u_w is 0. Minkowski's inequality bounds the q-norm of Y by those of its terms, and Hölder's does the rest.
    pub fn bounds(&self, q: usize) -> Bounds<T> {
        let (order, two) = (T::whole(q), T::whole(2));
        let (mut norm, mut factors) = (T::zero(), Vec::new());
        for (p, (variance, step)) in self.limit.iter().zip(&self.spreads) {
            // log E e^(tu) <= t^2 variance e^(|t| step) / 2, as e^x <= 1 + x + x^2 e^|x| / 2 and E u = 0.
            let cumulant = |t: &T| t.square() * variance * (t.clone() * step).exp() / &two;
            factors.push((cumulant(&order) / &order).exp() * p);
            // For any t > 0, x^(2q) <= (2q / (e t))^(2q) e^(tx), and e^(t|u|) <= e^(tu) + e^(-tu).
            if !variance.is_zero() {
                let t = (two.clone() * &order / variance).apply(Function::Sqrt);
                let log_scale = (two.clone().rounded_as(p).log() + cumulant(&(t.clone() + &order)))
                    / &order
                    - &two;
                norm.add_product(p, &((two.clone() * &order / t).square() * log_scale.exp()));
            }
        }
        let lower = (norm.clone() / &two).pow(&T::whole(q - 1));
        Bounds {
            partition: lower.clone() * &norm / two,
            slope: lower.clone() * norm,
            marginal: factors.into_iter().map(|factor| factor * &lower).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::components;
    use crate::model::{Data, Finite};
    use crate::number::{Arithmetic, Order, Real, sum};

    /// Against the moments themselves, summed over the types of a model with two outcomes.
    #[test]
    fn the_bounds_lie_above_the_moments_and_near_them() {
        let quarters =
            |list: &[u8]| list.iter().map(|&k| Real::exact((k, 4), 128)).collect::<Vec<_>>();
        for (n, slack) in [(40u32, f64::INFINITY), (3000, 30.0)] {
            let finite = Finite {
                n: SampleSize::new(&n.into(), 128),
                gamma: Real::exact(2, 128),
                loss: [[0, 4], [1, 2], [3, 1], [4, 0]].iter().map(|row| quarters(row)).collect(),
                surrogate: None,
                test_risks: Vec::new(),
                prior: quarters(&[1, 1, 1, 1]),
                data: Data::Independent(vec![quarters(&[1, 3])]),
                labels: [(0..4).collect(), vec![0, 1]],
            }
            .rounded();
            let part = components(&finite).unwrap().remove(0);
            let law = &part.law;
            for q in 2..4 {
                let mut moments = vec![Real::exact(0, 128); 3];
                for t in 0..=n {
                    let chance = Real::exact(rug::Integer::from(n).binomial(t), 128)
                        * law[0].pow(&Real::exact(t, 0))
                        * law[1].pow(&Real::exact(n - t, 0));
                    let shares = [Real::exact((t, n), 128), Real::exact((n - t, n), 128)];
                    let u: Vec<Real> =
                        part.centred.exponents.iter().map(|row| dot(row, &shares)).collect();
                    let weights: Vec<Real> =
                        u.iter().zip(&part.centred.limit).map(|(u, p)| u.exp() * p).collect();
                    let delta = sum(weights.iter().cloned()) - Real::whole(1);
                    let lower = delta.pow(&Real::whole(q - 1)) * chance;
                    for (moment, x) in
                        moments.iter_mut().zip([delta, dot(&weights, &u), weights[0].clone()])
                    {
                        moment.add_product(&lower, &x);
                    }
                }
                let Bounds { partition, slope, marginal } =
                    Remainder::new(&part, &finite.n).bounds(q);
                for (bound, moment) in [&partition, &slope, &marginal[0]].into_iter().zip(&moments)
                {
                    let ratio = (bound.clone() / moment).approximate();
                    assert!(ratio >= 1.0 && ratio <= slack, "n = {n}, q = {q}: {ratio}");
                }
            }
        }
    }
}
