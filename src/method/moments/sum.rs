//! The statistics of one component at one n, class by class.

use num_traits::Zero;
use rug::Rational;

use super::bounds::{Bounds, most};
use super::class::{Class, Mean};
use super::plan::{Scheme, Treatment};
use crate::algebra::{Contraction, Factors};
use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Component, Statistics};
use crate::model::SampleSize;
use crate::number::{Arithmetic, Ball, Enclosure, Magnitude, Real};

/// How much more than a class of log V the same class of its slope is.
pub fn slope(class: Class) -> Magnitude {
    Magnitude::of_double(if class.mean == Mean::LOG_PARTITION {
        class.degree.max(1) as f64
    } else {
        1.0
    })
}

/// At least the error of a polynomial of `terms` terms in doubles, over the sum of the sizes of its
/// coefficients. No factor is above 1, and none errs by more than `input`; nor does a law, in all.
///
/// A product has at most `degree` factors and as many weights. On its way it is rounded once for each of
/// those, once for each other entry in the sum over a vertex, and once for each other term. The errors
/// compound to less than twice their sum while that is below 1. Underflow is far below the slack of
/// counting a whole epsilon for half of one.
pub fn rounding(class: Class, lengths: [usize; 2], terms: f64, input: f64) -> Magnitude {
    let degree = class.degree as f64;
    let roundings = degree * (lengths[0].max(lengths[1]) as f64 + 3.0) + terms + 4.0;
    let total = 2.0 * degree * input + roundings * f64::EPSILON;
    if total < 0.5 { Magnitude::of_double(2.0 * total) } else { Magnitude::INFINITY }
}

/// The exponents over a unit that none of them exceeds, in doubles.
struct Doubles {
    factors: Factors<f64>,
    unit: Ball,
    /// As in [`rounding`].
    error: f64,
}

impl Doubles {
    fn of(factors: &Factors<Real>, bounds: &Bounds, prec: u32) -> Self {
        let unit = Ball::new(bounds.largest.to_float(), prec);
        let rounded = |x: Ball| {
            let double = x.mid().to_f64().clamp(-1.0, 1.0);
            (double, (x - Ball::new(double, 53)).largest())
        };
        let (table, errors): (_, Vec<_>) =
            factors.edges[1][1].iter().map(|x| rounded(x.ball(prec).into_owned() / &unit)).unzip();
        let mut errors = vec![most(errors.into_iter())];
        let laws = factors.laws.each_ref().map(|law| {
            let (law, own): (_, Vec<_>) =
                law.iter().map(|x| rounded(x.ball(prec).into_owned())).unzip();
            errors.push(own.into_iter().fold(Magnitude::ZERO, |total, error| total + error));
            law
        });
        Self {
            factors: Factors::centred(table, laws),
            unit,
            error: most(errors.into_iter()).to_f64(),
        }
    }
}

struct Evaluator<'a> {
    factors: Factors<Real>,
    doubles: Doubles,
    bounds: &'a Bounds,
    n: &'a SampleSize<Real>,
    task: Task<'a>,
}

impl Evaluator<'_> {
    fn in_numbers<T: Arithmetic>(
        &self,
        classes: &[Class],
        factors: &Factors<T>,
        prec: Option<u32>,
    ) -> Result<Vec<Vec<T>>> {
        let derived = |class: &Class| self.task.advance(0.0).map(|()| class.polynomial());
        let polynomials: Vec<_> = classes.iter().map(derived).collect::<Result<_>>()?;
        let plan = Contraction::new(factors.lengths(), polynomials.iter().map(|x| &**x));
        // Now that the terms are known, so is their cost.
        self.task.require("the moments method", plan.seconds(prec))?;
        let roots = classes.first().map_or([false; 2], |class| class.mean.roots());
        plan.run(factors, roots, self.n.prec, self.task)
    }

    fn weight(&self, class: Class) -> Real {
        let n = self.n.whole().expect("a sum is at one n");
        let over_n = Rational::from((1, n));
        let falling: Rational = class.shifts().map(|k| 1 - over_n.clone() * k).product();
        let weight = falling * rug::ops::Pow::pow(over_n, class.order() as u32);
        Real::exact(weight, self.n.prec).rounded()
    }

    /// The entries of a mean, in which each class is multiplied by each of the two `factors` in turn.
    fn mean<const N: usize>(
        &self,
        scheme: &Scheme,
        factors: [fn(Class) -> usize; N],
    ) -> Result<[Vec<Real>; N]> {
        let (lengths, prec) = (self.factors.lengths(), self.n.prec);
        let treated = |how: Treatment| {
            Vec::from_iter(
                scheme.classes.iter().filter(|(_, own)| *own == how).map(|(class, _)| *class),
            )
        };
        let entries = lengths
            .iter()
            .zip(scheme.mean.roots())
            .filter(|(_, has)| *has)
            .map(|(length, _)| length)
            .product();
        let mut totals = factors.map(|_| vec![Real::zero(); entries]);
        let mut add = |class: Class, weight: Real, values: &[Real]| {
            for (totals, factor) in totals.iter_mut().zip(factors) {
                let weight = weight.clone() * Real::whole(factor(class));
                totals.iter_mut().zip(values).for_each(|(total, x)| total.add_product(x, &weight));
            }
        };
        let mut error = scheme.remainder;
        for class in treated(Treatment::Bounded) {
            error = error + self.bounds.of_class(&scheme.counts, class) * slope(class);
        }
        let in_balls = treated(Treatment::InBalls);
        for (class, values) in
            in_balls.iter().zip(self.in_numbers(&in_balls, &self.factors, Some(prec))?)
        {
            add(*class, self.weight(*class), &values);
        }
        let (in_doubles, Doubles { factors: doubles, unit, error: input }) =
            (treated(Treatment::InDoubles), &self.doubles);
        for (&class, values) in
            in_doubles.iter().zip(self.in_numbers(&in_doubles, doubles, None)?)
        {
            let relative = rounding(class, lengths, class.polynomial().len() as f64, *input);
            error = error
                + self.bounds.at_unit(&scheme.counts, class, unit.largest())
                    * relative
                    * slope(class);
            let weight =
                (0..class.degree).fold(self.weight(class), |x, _| x * Real::Ball(unit.clone()));
            add(
                class,
                weight,
                &Vec::from_iter(values.into_iter().map(|x| Real::Ball(Ball::new(x, 53)))),
            );
        }
        let widened = |x: Real| Real::Ball(x.ball(prec).into_owned().widened(error));
        Ok(totals.map(|totals| totals.into_iter().map(widened).collect()))
    }
}

pub fn statistics(
    part: &Component<Real>,
    n: &SampleSize<Real>,
    bounds: &Bounds,
    schemes: &[Scheme],
    task: Task,
) -> Result<Statistics<Real>> {
    let laws = [part.centred.limit.clone(), part.law.clone()];
    let factors = Factors::centred(part.centred.exponents.concat(), laws);
    let (doubles, task) =
        (Doubles::of(&factors, bounds, n.prec), task.part(0.5 / schemes.len() as f64));
    let evaluator = Evaluator { factors, doubles, bounds, n, task };
    // A mean with a root is over the mass of that root.
    let masses = |mean: Mean| -> Result<Vec<Real>> {
        let Some(scheme) = schemes.iter().find(|scheme| scheme.mean == mean) else {
            return Ok(Vec::new());
        };
        let ([limit, law], [mut entries]) =
            (&evaluator.factors.laws, evaluator.mean(scheme, [|_| 1])?);
        let columns = if mean.is_given { law.len() } else { 1 };
        for (at, entry) in entries.iter_mut().enumerate() {
            (0..mean.power).for_each(|_| *entry *= &limit[at / columns]);
            law.get(at % columns)
                .filter(|_| mean.is_given)
                .into_iter()
                .for_each(|mass| *entry *= mass);
        }
        Ok(entries)
    };
    // E u_W is the slope of E log V(tu) at t = 1.
    let [mut logs, mut slopes] = evaluator.mean(&schemes[0], [|_| 1, |class| class.degree])?;
    Ok(Statistics {
        iskl: slopes.remove(0),
        mean_log_partition: logs.remove(0),
        marginal: masses(Mean::MARGINAL)?,
        joint: masses(Mean::JOINT)?,
        squares: masses(Mean::SQUARES)?,
        log_partition_given: masses(Mean::LOG_PARTITION_GIVEN)?,
    })
}
