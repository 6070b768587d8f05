//! The quantities of a finite model at one n: from the plan to the sums, and all that follows.

use std::f64::consts::LOG2_E;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::evidence::{Known, Provenance};
use crate::family::AtSize;
use crate::formula::Formula;
use crate::measure::{Answer, Instance, Needs, Question, Symbol, Values};
use crate::method::definition::{self, Arithmetic, Sampler, sample_seconds};
use crate::method::sample::{self, Drawer};
use crate::method::{self, Candidate, Problem, Shape, independent_values};
use crate::model::{Constants, Finite};
use crate::number::{Order, Real, Scalar, SmallestScale, cost};

/// A loss with more entries takes long to instantiate, so its shape is looked at first.
pub const LARGE_TABLE: usize = 100_000;

/// The values on one model.
pub struct Found {
    pub constants: Constants<Real>,
    pub model: Finite<Real>,
    pub values: Values<Real>,
}

impl Found {
    /// What `work` makes of the formulas' scope.
    pub fn with_instance<R>(&self, request: &AtSize, work: impl FnOnce(&Instance<Real>) -> R) -> R {
        let (arithmetic, bits) = if request.exact {
            (Arithmetic::Exact, None)
        } else {
            (Arithmetic::Balls, Some(sample_bits(request)))
        };
        let sampler =
            Sampler { model: &self.model, arithmetic, bits, budget: &request.pass.budget };
        let instance = request.instance(&self.constants, self.values.clone());
        let instance = instance.labelled(&self.model.labels);
        match request.run {
            Some(run) => work(&instance.sampled_by(&Drawer {
                model: &self.model,
                run,
                budget: &request.pass.budget,
            })),
            None => work(&instance.sampled_by(&sampler)),
        }
    }

    pub fn answers(&self, request: &AtSize) -> Result<Vec<Answer>> {
        self.with_instance(request, |instance| instance.answers())
    }
}

/// A mean over the samples is often as small as 1/n.
fn sample_bits(request: &AtSize) -> f64 {
    f64::from(request.pass.bits + request.n.significant_bits())
}

/// Those of the formulas over the sample, in balls.
fn visiting_seconds(request: &AtSize, model: &Finite<Real>) -> f64 {
    let bits = Some(sample_bits(request));
    sample_seconds(&Shape::of(model), model.n.prec.into(), bits, &request.question.needs)
}

/// Refuses work that no method could do on a model of this shape, judging by a corner of its loss.
pub fn check_shape(
    request: &AtSize,
    outline: Finite<Real>,
    fill: impl Fn(Finite<Real>) -> Result<Finite<Real>>,
) -> Result<()> {
    const CORNER: usize = 16;
    let labels = outline.labels.clone().map(|labels| labels.into_iter().take(CORNER).collect());
    let (mut shape, corner) = (Shape::of(&outline), fill(Finite { labels, ..outline })?);
    if !request.question.needs.has_sums() || corner.ignores_samples() {
        return Ok(());
    }
    // A hundredth of the largest squared exponent is seldom above the mean of delta.
    let largest = corner.interactions().map(|x| x.approximate().abs()).fold(0.0, f64::max);
    let log_delta = 2.0 * (largest * corner.gamma.approximate() / 10.0).log2() - shape.log_n;
    shape.least_replicas = (f64::from(request.pass.bits) / (-log_delta).max(1.0)).ceil() as usize;
    let seconds = method::least_seconds(request.method, &shape, &request.question.needs);
    request.pass.budget.announce("any sum on a model of this size", seconds).map(drop)
}

/// How near two values can come on this model without being equal.
///
/// Two posteriors differ by as little as exp(-2 gamma range). Where there is no such bound, or a
/// quantity looks at single samples, the least likely sample can matter.
pub fn meet_scales<T: Scalar>(model: &Finite<T>, needs: &Needs, scale: &SmallestScale) {
    if !model.gamma.is_infinite() {
        scale.meet_difference(2.0 * LOG2_E * model.gamma.approximate() * model.rough_range());
    }
    if needs.has_samples() || needs.has_sums() && (needs.needs_every_type() || !model.is_bounded())
    {
        let rarest = model.data.laws().flatten().map(T::binary_places).fold(0.0, f64::max);
        scale.meet_difference(model.n.value.approximate() * (rarest + 1.0));
    }
}

/// The values, if no method is needed for them.
pub fn without_sums<T: Scalar>(
    model: &Finite<T>,
    needs: &Needs,
) -> Result<Option<Known<Values<T>>>> {
    Ok(if (needs.has_sums() || needs.has_samples()) && model.ignores_samples() {
        Some(Known::new(independent_values(model, needs)?, Provenance::of("independence")))
    } else {
        (!needs.has_sums()).then(|| Known::new(Values::default(), Provenance::FORMULA))
    })
}

pub fn seconds(request: &AtSize, model: &Finite<Real>) -> Result<f64> {
    let (needs, pass) = (&request.question.needs, request.pass);
    let mut others =
        (100 + 20 * model.hypotheses() * model.outcomes()) as f64 * cost::product(pass.bits.into());
    if visits_samples(request.question, model) {
        others += match request.exact {
            true => definition::exact_seconds(model, needs)? * needs.over_samples.len() as f64,
            false => visiting_seconds(request, model),
        };
    }
    if !needs.has_sums() || model.ignores_samples() {
        return Ok(others);
    }
    if request.exact {
        return Ok(definition::exact_seconds(model, needs)? + others);
    }
    let problem = Problem::new(model, needs, pass.bits, &pass.budget);
    let plans = method::plans(request.method, &problem, pass.tiny)?;
    let first = plans.first().map(|first| &first.plan).filter(|plan| plan.shortfall == 0.0);
    Ok(first.map_or(f64::INFINITY, |plan| plan.seconds + others))
}

/// Those in a quantity of the prelude are not visited if W is independent of them.
fn visits_samples(question: &Question, model: &Finite<Real>) -> bool {
    let is_quantity =
        |part: &Formula<Symbol>| matches!(part.as_symbol(), Some(Symbol::Quantity(_)));
    let outermost = question.outermost(|part| {
        is_quantity(part) || part.as_symbol().is_some_and(Symbol::visits_samples)
    });
    question.needs.has_samples()
        && !(outermost.into_iter().all(is_quantity) && model.ignores_samples())
}

/// `instantiate` gives the model again, where a method needs more precision.
pub fn values(
    request: &AtSize,
    constants: Constants<Real>,
    model: Finite<Real>,
    instantiate: impl Fn(&Constants<Real>) -> Result<Finite<Real>>,
) -> Result<Known<Found>> {
    let (needs, budget) = (&request.question.needs, &request.pass.budget);
    meet_scales(&model, needs, &constants.scale);
    let visits = visits_samples(request.question, &model);
    if visits && request.run.is_none() {
        // A refusal should come before any of the work.
        let (what, seconds) = match request.exact {
            true => ("exact arithmetic", definition::exact_seconds(&model, needs)?),
            false => ("the sum over the samples", visiting_seconds(request, &model)),
        };
        budget.task(0.0).require(what, seconds)?;
    }
    let mut found = Found { constants, model, values: Values::default() };
    let sums = if let Some(values) = without_sums(&found.model, needs)? {
        values
    } else if let Some(run) = request.run {
        Known::new(sample::values(&found.model, needs, run, budget)?, sample::provenance())
    } else if request.exact {
        let task =
            budget.announce("exact arithmetic", definition::exact_seconds(&found.model, needs)?)?;
        let values = definition::measures(&found.model, needs, Arithmetic::Exact, task)?;
        Known::new(values, Provenance::of("definition"))
    } else {
        by_plan(request, &mut found, instantiate)?
    };
    let visitor = request.run.map_or(Provenance::of("definition"), |_| sample::provenance());
    let own = Known::new((), if visits { visitor } else { Provenance::FORMULA });
    own.zip(sums).try_map(|((), mut values)| {
        values.add_derived(&found.model, needs)?;
        values.add_given(&found.model, needs)?;
        Ok(Found { values, ..found })
    })
}

/// Tries the plans within the budget, until one is as accurate as it meant to be.
fn by_plan(
    request: &AtSize,
    found: &mut Found,
    instantiate: impl Fn(&Constants<Real>) -> Result<Finite<Real>>,
) -> Result<Known<Values<Real>>> {
    let (needs, pass) = (&request.question.needs, request.pass);
    let problem = Problem::new(&found.model, needs, pass.bits, &pass.budget);
    let plans = method::plans(request.method, &problem, pass.tiny)?;
    let mut best = None;
    for Candidate { plan, provenance, .. } in
        plans.iter().filter(|x| pass.budget.affords(x.plan.seconds))
    {
        if plan.prec > found.constants.n.prec {
            found.constants = request.constants_at(plan.prec)?;
            // A large loss is not held twice.
            found.model.loss = Vec::new();
            found.model = instantiate(&found.constants)?;
        }
        let task = pass.budget.task(plan.seconds);
        match (plan.run)(&found.model, needs, task)? {
            (values, None) => return Ok(Known::new(values, *provenance)),
            (values, Some(reason)) => best = Some((Known::new(values, *provenance), reason)),
        }
    }
    let (values, reason) = best.ok_or_else(|| refusal(&plans, &pass.budget))?;
    pass.exhaust(reason);
    Ok(values)
}

fn refusal(plans: &[Candidate], budget: &Budget) -> Error {
    match plans.iter().find(|candidate| candidate.plan.seconds.is_finite()) {
        Some(first) => budget.refusal(&format!("the {} method", first.method), first.plan.seconds),
        None => budget.refusal("every method that applies", f64::INFINITY),
    }
}

/// The formulas on a model with no parameters, in doubles. Nothing is certified.
pub fn in_doubles(
    question: &Question,
    model: &Finite<f64>,
    budget: &Budget,
) -> Result<Vec<Answer<f64>>> {
    let (constants, needs) = (Constants::of_gamma(model.gamma, model.n.clone()), &question.needs);
    let mut values = match needs.has_sums() {
        true => definition::measures(model, needs, Arithmetic::Doubles, budget.task(0.0))?,
        false => Values::default(),
    };
    values.add_derived(model, needs)?;
    values.add_given(model, needs)?;
    let sampler = Sampler { model, arithmetic: Arithmetic::Doubles, bits: None, budget };
    Instance::new(question, &constants, values, budget)
        .labelled(&model.labels)
        .sampled_by(&sampler)
        .answers()
}
