//! Which classes of terms to compute, and in which numbers.

use super::bounds::{Bounds, Counts, HIGHEST_DEGREE};
use super::class::{Class, GROWTH, Mean};
use super::sum;
use crate::error::Result;
use crate::measure::{Needs, Summary, components};
use crate::method::problem::fast_obstacle;
use crate::method::{Plan, Problem, Shape, Summation};
use crate::model::DataKind;
use crate::number::{Magnitude, cost};

pub struct Moments;

/// Past this power of 1/n a class is only bounded.
const HIGHEST_ORDER: usize = 7;
/// What making a plan may take.
const PLAN_SECONDS: f64 = 1.5e-3;
/// One class may err by this share of the tolerance.
const SHARE: f64 = 1.0 / 16.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    Bounded,
    InDoubles,
    InBalls,
}

/// How one mean is found on one component.
pub struct Scheme {
    pub counts: Counts,
    pub mean: Mean,
    /// All those below the degree of the remainder.
    pub classes: Vec<(Class, Treatment)>,
    pub remainder: Magnitude,
    /// With the classes that are only bounded.
    error: Magnitude,
    seconds: f64,
}

/// About those that the terms of this order take in any one mean, on balls of this precision or else on doubles.
pub fn seconds(order: usize, shape: &Shape, prec: Option<f64>) -> f64 {
    let entries = (shape.hypotheses * shape.outcomes) as f64;
    let side = shape.hypotheses.min(shape.outcomes) as f64;
    // Low orders need no product of matrices, and from the fifth on a few terms have four indices at once.
    let (matrices, tensors) = (0.25 * f64::from(order > 1), 0.01 * order.saturating_sub(4) as f64);
    let products =
        0.3 * GROWTH.powi(order as i32) * entries * (3.0 + side * (matrices + tensors * side));
    cost::of_arrays(products, entries * if tensors > 0.0 { side } else { 1.0 }, prec)
}

impl Scheme {
    /// The least degree that meets the tolerance with classes of at most this order, or else the best one.
    fn new(
        mean: Mean,
        bounds: &Bounds,
        shape: &Shape,
        (tolerance, prec): (Magnitude, f64),
        order: usize,
    ) -> Self {
        let (counts, allowed) = (Counts::new(mean), tolerance * Magnitude::of_double(SHARE));
        let (mut classes, mut bounded) = (Vec::new(), Magnitude::ZERO);
        let (mut count, mut remainder, mut error) = (0, Magnitude::INFINITY, Magnitude::INFINITY);
        for degree in 0..=HIGHEST_DEGREE {
            if degree > 0 && degree % 2 == 0 {
                let own = bounds.remainder(&counts, degree);
                if own + bounded < error {
                    (count, remainder, error) = (classes.len(), own, own + bounded);
                }
            }
            if error <= tolerance || bounded >= error {
                break;
            }
            for class in mean.classes(degree) {
                let size = bounds.of_class(&counts, class) * sum::slope(class);
                let rounding = sum::rounding(
                    class,
                    [shape.hypotheses, shape.outcomes],
                    mean.terms(class.order()),
                    f64::EPSILON,
                );
                let in_doubles =
                    bounds.at_unit(&counts, class, bounds.largest) * rounding * sum::slope(class);
                let treatment = match class.order() {
                    own if own > order || size <= allowed => Treatment::Bounded,
                    _ if in_doubles <= allowed => Treatment::InDoubles,
                    _ => Treatment::InBalls,
                };
                bounded =
                    bounded + if treatment == Treatment::Bounded { size } else { Magnitude::ZERO };
                classes.push((class, treatment));
            }
        }
        classes.truncate(count);
        let seconds = |(class, treatment): &(Class, Treatment)| {
            let prec = match treatment {
                Treatment::Bounded => return 0.0,
                Treatment::InDoubles => None,
                Treatment::InBalls => Some(prec),
            };
            let order = class.order();
            (mean.seconds(order) + self::seconds(order, shape, prec)) / order.max(1) as f64
        };
        let seconds = classes.iter().map(seconds).sum();
        Self { counts, mean, classes, remainder, error, seconds }
    }
}

impl Summation for Moments {
    fn assumes_identities(&self) -> bool {
        true
    }

    fn obstacle(&self, problem: &Problem) -> Result<Option<&'static str>> {
        let is_iid = matches!(problem.shape.data, DataKind::Iid | DataKind::Mixture);
        let own = (!is_iid).then_some("it needs i.i.d. samples, or a mixture of such");
        Ok(own.or_else(|| fast_obstacle(problem.model, problem.needs)))
    }

    fn least_seconds(&self, shape: &Shape, needs: &Needs) -> f64 {
        let applies =
            matches!(shape.data, DataKind::Iid | DataKind::Mixture) && !needs.needs_every_type();
        if applies { PLAN_SECONDS + set_up(shape, 64.0) } else { f64::INFINITY }
    }

    fn plan(&self, problem: &Problem, smallness: f64) -> Result<Plan> {
        let (accuracy, shape, wanted) =
            (problem.accuracy(smallness)?, &problem.shape, problem.wanted);
        let prec = ((accuracy.tolerance + 32.0) / 64.0).ceil() * 64.0;
        let [of_logs, of_laws, of_squares] = accuracy.by_power;
        // They hold for the model itself, whatever the precision that it is later taken at.
        let n = problem.model.n.whole().expect("a plan is for one n");
        let bounds = Vec::from_iter(problem.parts()?.iter().map(|part| Bounds::new(part, n)));
        // The marginal enters the informations through the square of its distance from the limit.
        let log_distance =
            bounds.iter().map(|x| 2.0 * x.largest.log2() - shape.log_n).fold(f64::MIN, f64::max);
        let means = [
            (Mean::LOG_PARTITION, true, of_logs),
            (
                Mean::MARGINAL,
                true,
                of_laws.max(of_squares).max(problem.bits).max(of_logs + log_distance.min(0.0)),
            ),
            (Mean::JOINT, wanted.joint, of_laws),
            (Mean::SQUARES, wanted.squares, of_squares),
            (Mean::LOG_PARTITION_GIVEN, wanted.log_partition_given, of_laws),
        ];
        let means = || means.into_iter().filter(|(_, is_wanted, _)| *is_wanted);
        let with_order = |order: usize| {
            let (mut seconds, mut shortfall) = (0.0, 0.0f64);
            let mut all: Vec<Vec<Scheme>> = Vec::new();
            for bounds in &bounds {
                let scheme = |(mean, _, bits): (Mean, bool, f64)| {
                    let tolerance = Magnitude::power_of_two(-(bits.min(1e9).ceil() as i64));
                    let scheme = Scheme::new(mean, bounds, shape, (tolerance, prec), order);
                    seconds += scheme.seconds;
                    shortfall = shortfall.max(scheme.error.log2() - tolerance.log2());
                    scheme
                };
                all.push(means().map(scheme).collect());
            }
            (all, seconds + set_up(shape, prec), shortfall)
        };
        let (schemes, seconds, shortfall) = with_order(HIGHEST_ORDER);
        // If it must fall short, it is not worth its last and dearest orders.
        let mut cheaper = (2..HIGHEST_ORDER)
            .rev()
            .filter(|_| shortfall > 0.0 && !problem.budget.affords(seconds))
            .map(with_order);
        let (schemes, seconds, shortfall) = cheaper
            .find(|(_, seconds, _)| problem.budget.affords(*seconds))
            .unwrap_or((schemes, seconds, shortfall));
        Ok(Plan {
            seconds,
            prec: prec as u32,
            shortfall,
            run: Box::new(move |model, needs, task| {
                let model = model.rounded();
                let (parts, mut solved) = (components(&model)?, Vec::new());
                let task = task.part(1.0 / parts.len() as f64);
                for ((part, bounds), schemes) in parts.into_iter().zip(&bounds).zip(&schemes) {
                    let statistics = sum::statistics(&part, &model.n, bounds, schemes, task)?;
                    solved.push((part, statistics));
                }
                let values = Summary::of_parts(&model, &solved).values(needs)?;
                Ok((values, (shortfall > 0.0).then_some("gamma^2/n is too large for the moments")))
            }),
        })
    }
}

/// With the formulas of the first orders.
fn set_up(shape: &Shape, prec: f64) -> f64 {
    1e-3 + 40.0 * shape.laws * (shape.hypotheses * shape.outcomes) as f64 * cost::product(prec)
}
