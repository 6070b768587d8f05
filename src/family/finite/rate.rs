//! The chance that the posterior draws a worse hypothesis, to within constant factors.
//!
//! Let D be its excess energy, Λ(t) the limit of log E exp(-t (D_1 + ... + D_n)) / n, and t* the
//! point where Λ is least. With t = gamma/n, the chance is Θ(exp(n Λ(t))) while t stays below t*,
//! and Θ(exp(n Λ(t*))/sqrt(n)) once it stays above (Bahadur and Rao).

use std::cmp::Ordering;

use num_traits::{One, Zero};

use crate::model::{Chain, Data, average, means};
use crate::number::expansion::Tendency;
use crate::number::{
    Arithmetic, Ball, Enclosure, Expansion, Function, Order, Real, Scalar, dot, products, sum,
};

/// One worse hypothesis, under data whose laws are free of n and give every outcome some mass.
pub struct Deviation<'a> {
    pub data: &'a Data<Vec<Real>>,
    pub excess: Vec<Real>,
    pub prec: u32,
}

pub struct Chance {
    pub order: Expansion,
    /// Whether the tilt that makes it stays bounded.
    pub is_tame: bool,
    /// Whether the chance comes from the types at which the two hypotheses break even.
    pub is_at_threshold: bool,
    /// Roughly Λ at the tilt, and how far the other regime is from that; neither if the tilt varies.
    pub rates: Option<[f64; 2]>,
}

fn of_independent<T: Scalar>(laws: &[Vec<Real>], excess: &[Real], t: &T) -> T {
    let lift = |x: &Real| T::from_real(x.clone());
    let factors: Vec<T> = excess.iter().map(|d| (-lift(d) * t).exp()).collect();
    let log_mean = |law: &Vec<Real>| dot(&law.iter().map(lift).collect::<Vec<T>>(), &factors).log();
    sum(laws.iter().map(log_mean)) / T::whole(laws.len())
}

/// The Perron root of a positive matrix A lies between the least and the greatest (A v)_z / v_z, for
/// any positive v (Collatz and Wielandt). Squaring A again and again gives a v that makes them close.
fn perron_root(matrix: &[Vec<Real>], prec: u32) -> Real {
    let mut power = matrix.to_vec();
    let mut best = Real::Ball(Ball::unbounded(prec));
    for _ in 0..prec.ilog2() + 64 {
        let vector: Vec<Real> = power.iter().map(|row| sum(row.iter().cloned()).centre()).collect();
        let ratios = means(matrix, &vector)
            .into_iter()
            .zip(&vector)
            .map(|(x, v)| (x / v).ball(prec).into_owned());
        best = Real::Ball(ratios.reduce(|a, b| a.hull(&b)).expect("there is a state"));
        if best.accurate_bits() > f64::from(prec) - 16.0 {
            break;
        }
        let size = vector[0].square();
        power = power
            .iter()
            .map(|row| average(row, &power).iter().map(|x| (x.clone() / &size).centre()).collect())
            .collect();
    }
    best
}

impl Deviation<'_> {
    /// Λ(t).
    fn at(&self, t: &Real) -> Real {
        match self.data {
            Data::Independent(laws) | Data::Mixture { laws, .. } => {
                of_independent(laws, &self.excess, t)
            }
            Data::Markov(Chain { transition, .. }) => {
                let factors: Vec<Real> =
                    self.excess.iter().map(|d| (-d.clone() * t).exp().rounded()).collect();
                let tilted: Vec<Vec<Real>> =
                    transition.iter().map(|row| products(row, &factors)).collect();
                perron_root(&tilted, self.prec).log()
            }
        }
    }

    /// Encloses t* and Λ(t*). Some excess must be negative.
    ///
    /// Λ is convex. So if it is higher at t - h and at t + h than at t, then t* lies between them,
    /// and the lines through those three points keep Λ(t*) within the larger rise of Λ(t).
    pub fn least(&self) -> Option<(Real, Real)> {
        let number = |x: f64| Real::Ball(Ball::new(x, self.prec));
        let size = self.excess.iter().map(|d| d.approximate().abs()).fold(0.0, f64::max);
        let is_below =
            |a: f64, b: f64| (self.at(&number(a)) - self.at(&number(b))).approximate() < 0.0;
        let mut t = 1.0 / size;
        for _ in 0..self.prec {
            t = [2.0 * t, t / 2.0].into_iter().find(|other| is_below(*other, t)).unwrap_or(t);
            if !is_below(2.0 * t, t) && !is_below(t / 2.0, t) {
                break;
            }
        }
        for width in (1..12).map(|k| 0.5f64.powi(k)) {
            t = [t * (1.0 + width), t * (1.0 - width)]
                .into_iter()
                .find(|other| is_below(*other, t))
                .unwrap_or(t);
        }
        let (step, mut t) =
            (number(t) * Real::exact(rug::Rational::from(1) >> (self.prec / 3), 0), number(t));
        let rises = |t: &Real| {
            let value = self.at(t);
            [t.clone() - &step, t.clone() + &step].map(|near| self.at(&near) - &value)
        };
        for _ in 0..self.prec.ilog2() + 4 {
            let [left, right] = rises(&t);
            if left.is_positive() && right.is_positive() {
                let value = self.at(&t) - left.larger(&right).between_zero_and();
                return Some((
                    Real::Ball(t.ball(0).into_owned().widened(step.ball(0).largest())),
                    value,
                ));
            }
            t = (t + (left.clone() - &right) / (left + right) * &step / Real::whole(2)).centre();
        }
        None
    }

    /// Whether t* is exactly `t`.
    fn is_least_at(&self, t: &Real) -> bool {
        let Data::Independent(laws) = self.data else { return false };
        let factors: Vec<Real> = self.excess.iter().map(|d| (-d.clone() * t).exp()).collect();
        let slope =
            |law: &Vec<Real>| dot(&products(law, &factors), &self.excess) / dot(law, &factors);
        sum(laws.iter().map(slope)).is_zero()
    }

    /// `None` where the regime cannot be told.
    pub fn chance(&self, tilt: &Expansion, n: &Expansion) -> Option<Chance> {
        let limit = match tilt.tendency().ok()? {
            Tendency::To(limit) | Tendency::Within(limit) => limit,
            Tendency::Infinity(..) => Real::infinity(),
        };
        let least = if self.excess.iter().any(Real::is_negative) {
            Some(self.least()?)
        } else {
            self.excess.iter().all(|d| d.sign().is_some()).then_some(None)?
        };
        let constant = tilt.as_constant();
        let side = match &least {
            _ if constant.as_ref().is_some_and(|t| !t.is_infinite() && self.is_least_at(t)) => {
                Ordering::Equal
            }
            Some((threshold, _)) => limit.compare(threshold)?,
            None => Ordering::Less,
        };
        let exponent = match (self.data, &constant, &least) {
            (_, _, Some((_, value))) if side.is_gt() => Expansion::from_real(value.clone()),
            (Data::Independent(laws), ..) => of_independent(laws, &self.excess, tilt),
            (_, Some(t), _) if !t.is_infinite() => Expansion::from_real(self.at(t)),
            _ => return None,
        };
        let distance = match (&least, side) {
            (Some((_, value)), Ordering::Less | Ordering::Greater) if !limit.is_infinite() => {
                (self.at(&limit) - value).approximate()
            }
            _ => f64::INFINITY,
        };
        let prefactor = if side.is_gt() {
            Expansion::one() / n.apply(Function::Sqrt)
        } else {
            Expansion::one()
        };
        Some(Chance {
            rates: exponent.as_constant().map(|rate| [rate.approximate(), distance]),
            order: ((exponent * n).exp() * prefactor).theta(),
            is_tame: side.is_gt() || !limit.is_infinite(),
            is_at_threshold: side.is_ge(),
        })
    }
}
