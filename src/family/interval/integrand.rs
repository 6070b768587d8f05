//! What a formula integrates over the interval besides the posterior, so that the panels resolve that too.

use num_traits::Zero;

use super::panels::{ORDER, as_series, falls, line};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::family::AtSize;
use crate::family::finite::sums::Found;
use crate::formula::{Array, Axis, Formula};
use crate::measure::{
    Instance, OfSample, Quantity, Question, Reduction, Summand, Symbol, Values, axes, sample_part,
};
use crate::model::{Constants, Weights, range};
use crate::number::{Arithmetic, Ball, Magnitude, Order, Real, Series, dot};

/// The formula of an `f_information` must be smooth on pieces of log r that are this many halvings of 1.
const SHARPEST: f64 = 16.0;

#[derive(Default)]
pub struct Integrands {
    /// log2 of how much sharper than the posterior the formula of an `f_information` is.
    pub log_sharpness: f64,
    means: Option<Means>,
}

/// The arguments of `mean_w` and `var_w`, with what a first rule found.
struct Means {
    question: Question,
    /// log2 of the largest size of each at the nodes.
    log_sizes: Vec<f64>,
    /// The quantities, and the parts of those arguments, that have no axis w.
    values: Values<Series<Real>>,
    /// All the values that `jensen` has at the nodes.
    jensen: Option<Array<Real>>,
    law: Vec<Real>,
    /// The test law, over all the outcomes.
    test: Option<Vec<Real>>,
    outcomes: Vec<usize>,
    budget: Budget,
}

fn has_w(formula: &Formula<Symbol>) -> bool {
    axes(formula)[Axis::Hypothesis as usize]
}

fn argument_over_w(formula: &Formula<Symbol>) -> Option<&Formula<Symbol>> {
    let is_integral = matches!(
        formula.as_symbol(),
        Some(Symbol::Reduction(Reduction::Mean | Reduction::Variance, Axis::Hypothesis))
    );
    formula.children().first().filter(|argument| is_integral && has_w(argument))
}

/// Whether the panels make sure of the mean of `formula` under the marginal: it is a risk, or a function of the density ratio.
pub fn is_resolved(formula: &Formula<Symbol>) -> bool {
    let is_of_ratio = |symbol: &Symbol| {
        matches!(symbol, Symbol::Name(_) | Symbol::Sample(OfSample::DensityRatio))
    };
    matches!(formula.as_symbol(), Some(Symbol::Quantity(Quantity::Risk | Quantity::TestRisk)))
        || formula.symbols().all(is_of_ratio)
}

/// How deeply the question's integrals of its own are nested.
pub fn depth(question: &Question) -> usize {
    fn of(formula: &Formula<Symbol>) -> usize {
        usize::from(argument_over_w(formula).is_some())
            + formula.children().iter().map(of).max().unwrap_or(0)
    }
    question.formulas.iter().map(of).fold(question.needs.over_samples.len().min(1), usize::max)
}

fn lifted(array: &Array<Real>) -> Array<Series<Real>> {
    array.map(|x| Series::constant(x.clone()))
}

impl Integrands {
    pub fn new(request: &AtSize, found: &Found, test: Option<&Weights>) -> Result<Self> {
        let (least, greatest) = range(found.model.energy());
        // The density ratio is within exp(2 gamma range), and counts for little once it is beyond the digits.
        let reach = (2.0 * ((greatest - least) * &found.model.gamma).approximate())
            .min(request.pass.bits.into());
        let of_ratio = request
            .question
            .needs
            .over_samples
            .iter()
            .map(|mean| &mean.children()[0].children()[0]);
        let sharpness = |f| log_sharpness(f, request, &found.constants, reach);
        let each: Vec<f64> =
            of_ratio.filter(|f| sample_part(f).is_some()).map(sharpness).collect::<Result<_>>()?;
        let parts = request.question.formulas.iter().flat_map(Formula::parts);
        let arguments: Vec<_> = parts.filter_map(argument_over_w).cloned().collect();
        let means = (!arguments.is_empty())
            .then(|| Means::new(request, found, test, arguments))
            .transpose()?;
        Ok(Self { log_sharpness: each.into_iter().fold(0.0, f64::max), means })
    }

    /// log2 of how far an integrand may rise on a panel above what the first rule saw of it.
    pub fn log_height(
        &self,
        constants: &Constants<Series<Real>>,
        rows: impl FnOnce() -> Option<Vec<Vec<Series<Real>>>>,
    ) -> f64 {
        let Some(means) = &self.means else { return 0.0 };
        let found =
            rows().and_then(|rows| means.on_panel(constants, &rows).ok()).unwrap_or_default();
        let heights = found.iter().zip(&means.log_sizes).flat_map(|(array, usual)| {
            array.values().iter().map(move |f| f.coefficient(0).log2_size() - usual)
        });
        heights.fold(0.0, f64::max)
    }

    /// `rows` has the series over a panel of the loss, and then of the energy, for each outcome.
    pub fn are_smooth(
        &self,
        constants: &Constants<Series<Real>>,
        rows: &[Vec<Series<Real>>],
        bits: f64,
    ) -> bool {
        self.means.as_ref().is_none_or(|means| {
            let falls_all = |(array, log_size): (Array<Series<Real>>, &f64)| {
                array
                    .values()
                    .iter()
                    .all(|f| falls(f, -log_size.max(f.coefficient(0).log2_size()), bits))
            };
            means
                .on_panel(constants, rows)
                .is_ok_and(|found| found.into_iter().zip(&means.log_sizes).all(falls_all))
        })
    }
}

impl Means {
    fn new(
        request: &AtSize,
        found: &Found,
        test: Option<&Weights>,
        arguments: Vec<Formula<Symbol>>,
    ) -> Result<Self> {
        let (mut values, mut log_sizes) = (Values::default(), Vec::new());
        for argument in &arguments {
            let value = |part: &Formula<Symbol>| {
                found.with_instance(request, |instance| part.evaluate(instance))
            };
            log_sizes.push(
                value(argument)?
                    .values()
                    .iter()
                    .map(Real::log2_size)
                    .fold(f64::NEG_INFINITY, f64::max),
            );
            let is_fixed = |part: &&Formula<Symbol>| {
                part.as_symbol().is_some() && !has_w(part) && sample_part(part).is_none()
            };
            for part in argument.parts().filter(is_fixed) {
                values.atoms.insert(part, lifted(&value(part)?));
            }
        }
        for (quantity, value) in
            found.values.iter().filter(|(_, value)| !value.has(Axis::Hypothesis))
        {
            values.set(quantity, lifted(value));
        }
        let jensen = found.values.get(Quantity::Jensen).ok();
        Ok(Self {
            question: Question::new(arguments),
            log_sizes,
            values,
            jensen: jensen
                .map(|x| x.reduce(Axis::Hypothesis, found.model.hypotheses(), Real::hull)),
            law: found.model.mean_law()?,
            test: test.map(|test| test.law(&found.constants)).transpose()?,
            outcomes: found.model.labels[1].clone(),
            budget: request.pass.budget.clone(),
        })
    }

    fn on_panel(
        &self,
        constants: &Constants<Series<Real>>,
        rows: &[Vec<Series<Real>>],
    ) -> Result<Vec<Array<Series<Real>>>> {
        let loss: Vec<Series<Real>> = self.outcomes.iter().map(|&z| rows[0][z].clone()).collect();
        let law: Vec<Series<Real>> = self.law.iter().cloned().map(Series::constant).collect();
        let mut values = self.values.clone();
        values.set(Quantity::Risk, Array::along(Axis::Hypothesis, vec![dot(&loss, &law)]));
        if let Some(test) = &self.test {
            let risk = dot(&rows[0], &Vec::from_iter(test.iter().cloned().map(Series::constant)));
            values.set(Quantity::TestRisk, Array::along(Axis::Hypothesis, vec![risk]));
        }
        values.set(Quantity::Loss, Array::from_fn([1, loss.len(), 0], |[_, z, _]| loss[z].clone()));
        if let Some(range) = &self.jensen {
            let drift = Self::drift(&rows[rows.len() - 1], constants);
            let [_, outcomes, positions] = range.shape();
            let entry = |index| drift.clone() + Series::constant(range.at(index).clone());
            values.set(Quantity::Jensen, Array::from_fn([1, outcomes, positions], entry));
        }
        let instance = Instance::new(&self.question, constants, values, &self.budget)
            .labelled(&[vec![0], self.outcomes.clone()]);

        Ok(instance.answers()?.into_iter().map(|answer| answer.array).collect())
    }

    /// How `jensen` can move over a panel: by at most twice as much as gamma times the energy does.
    fn drift(energies: &[Series<Real>], constants: &Constants<Series<Real>>) -> Series<Real> {
        let (prec, factor) = (constants.n.prec, constants.gamma().coefficient(0) * Real::whole(2));
        let t = line(Real::zero(), Real::whole(1), prec);
        let coefficient = |k: i64| {
            let size = energies
                .iter()
                .fold(Magnitude::ZERO, |total, f| total + f.coefficient(k).ball(0).largest());
            Series::constant(Real::Ball(Ball::new(0, prec).widened(size)) * &factor)
        };
        (1..=ORDER).rev().fold(Series::zero(), |higher, k| (higher + coefficient(k)) * &t)
    }
}

/// The most halvings that a piece of log r from -`reach` to `reach` needs before `f` is smooth on it.
fn log_sharpness(
    f: &Formula<Symbol>,
    request: &AtSize,
    constants: &Constants<Real>,
    reach: f64,
) -> Result<f64> {
    let (series, prec) = (as_series(constants), constants.n.prec);
    let instance =
        Instance::new(request.question, &series, Values::default(), &request.pass.budget);
    let summand = Summand::new(&instance, f)?;
    let at = |r: Series<Real>| {
        Ok::<_, Error>(summand.on(&|_| Ok(Array::number(r.clone())))?.into_values().remove(0))
    };
    let sizes = [-1.0f64, 0.0, 1.0].map(|y| {
        at(Series::constant(Real::Ball(Ball::new(y.exp(), prec)))).map(|x| x.coefficient(0))
    });
    let log_size =
        sizes.into_iter().flatten().map(|x| x.log2_size()).fold(f64::NEG_INFINITY, f64::max);
    let (mut pieces, mut most) = (vec![(0.0, reach.max(f64::MIN_POSITIVE))], 0.0f64);
    while let Some((centre, half)) = pieces.pop() {
        request.pass.budget.check_clock()?;
        let all = Real::Ball(Ball::new(centre, prec).widened(Magnitude::new(half, 0)));
        let value = at(line(all, Real::Ball(Ball::new(half, prec)), prec).exp());
        let is_smooth = |g: Series<Real>| {
            falls(&g, -log_size.max(g.coefficient(0).log2_size()), request.pass.bits.into())
        };
        if value.is_ok_and(is_smooth) {
            most = if half < reach { most.max(-half.log2()) } else { most };
        } else if -half.log2() > SHARPEST {
            return Err(Error::limit("this is too sharp in r for the quadrature over an interval")
                .at(f.place()));
        } else {
            pieces.extend([(centre - half / 2.0, half / 2.0), (centre + half / 2.0, half / 2.0)]);
        }
    }
    Ok(most)
}
