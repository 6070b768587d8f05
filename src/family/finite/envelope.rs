//! The quantities of a finite model, enclosed over a span of n and intervals of the parameters.
//!
//! Over many n, the replica sum runs on series in x = 1/n whose rest is enclosed. At one n, it or the
//! sum over the types runs on Taylor models in the parameters.

use std::sync::Arc;

use num_traits::{One, Zero};
use rug::Integer;

use super::{Table, powers};
use crate::budget::Task;
use crate::error::{Error, Result};
use crate::evidence::{Known, Provenance};
use crate::family::{Detail, Enveloped, Spanning};
use crate::measure::{Instance, Needs, Symbol, Values, Wanted, components};
use crate::method::definition::{self, Arithmetic as Sums, Sampler, sample_seconds};
use crate::method::{Shape, independent_values, replica};
use crate::model::{Constants, Finite, Onward, SampleSize};
use crate::number::{
    Arithmetic, Enclosure, Envelope, Formal, Magnitude, Order, Quick, Real, Scalar, Series, Span,
    TaylorModel, Variable,
};

/// Terms that are carried past the depth. Folding them in at the end is what makes the rest tight.
const SPARE_TERMS: usize = 3;
/// The depth is lowered, and formulas are left out, until a series on plain balls takes no longer.
const MOST_SECONDS: f64 = 3.0;
/// How much slower than on balls a sum with formulas is, for each hypothesis.
const FORMAL_OVERHEAD: f64 = 20.0;
/// The replica sum leaves a bracket. So at one n it must be the cheaper by this factor for each
/// replica, and a closer look comes to the sum over the types in the end.
const REPLICA_ADVANTAGE: f64 = 2.0;

pub fn envelop(table: &Table, request: &Spanning) -> Result<Enveloped> {
    let model = table.instantiate(request.constants)?;
    if model.numbers().any(|x| x.as_constant().is_none()) {
        return Err(Error::limit("gamma or an entry of the model depends on n"));
    }
    let constant =
        |x: &Envelope| x.as_constant().unwrap_or_else(|| Formal::from_real(Real::Undefined));
    // A series gets an n of its own later, and its cost does not depend on this one.
    let n = SampleSize::new(
        if request.span.is_some() { Integer::ONE } else { request.first },
        model.n.prec,
    );
    let fixed = model.map(n.clone(), constant);
    let values = match request.span {
        None => {
            let values = at_one_n(&fixed, request)?;
            with_samples(&fixed, &request.constants.map(n, constant), values, request)?
                .map(|x| x.clone().into())
        }
        Some(_) if request.question.needs.has_samples() => {
            return Err(Error::limit(
                "there is no series in 1/n: a formula over the samples needs a sum at each n",
            ));
        }
        Some(span) => in_powers(&fixed, span, request)?.map(|x| model.n.value.of_series(x)),
    };
    let provenance = Provenance::of("replica").assuming_identities(true);
    Ok(Known::new((values, model.labels), provenance))
}

/// Adds the reductions over the samples.
fn with_samples(
    model: &Finite<Formal>,
    constants: &Constants<Formal>,
    mut values: Values<Formal>,
    request: &Spanning,
) -> Result<Values<Formal>> {
    let (question, budget) = (request.question, request.budget);
    if question.needs.has_samples() {
        request.announce(
            "the sum over the samples",
            sample_seconds(&Shape::of(model), model.n.prec.into(), None, &question.needs),
        )?;
        let sampler = Sampler {
            model: &model.map(model.n.clone(), Formal::informal),
            arithmetic: Sums::Balls,
            bits: None,
            budget,
        };
        let instance = Instance::new(question, constants, values.clone(), budget)
            .labelled(&model.labels)
            .sampled_by(&sampler);
        for part in question.outermost(|part| part.as_symbol().is_some_and(Symbol::visits_samples))
        {
            values.atoms.insert(part, part.evaluate(&instance)?);
        }
    }
    Ok(values)
}

fn rounded(x: &Formal) -> TaylorModel {
    x.value().clone().rounded()
}

/// The replica sum divides by gamma to get `gen`, unless the energy is not the loss.
fn for_any_gamma(model: &Finite<Formal>) -> Finite<Formal> {
    let may_vanish = !model.gamma.value().range().is_nonzero();
    let surrogate = model.surrogate.clone().or_else(|| may_vanish.then(|| model.loss.clone()));
    Finite { surrogate, ..model.clone() }
}

/// Everything that `needs` names. `summed` gives what takes a sum.
fn completed<T: Scalar>(
    model: &Finite<T>,
    needs: &Needs,
    summed: impl FnOnce() -> Result<Values<T>>,
) -> Result<Values<T>> {
    let mut values = match needs.has_sums() {
        false => Values::default(),
        true if model.ignores_samples() => independent_values(model, needs)?,
        true => summed()?,
    };
    values.add_derived(model, needs)?;
    values.add_given(model, needs)?;
    Ok(values)
}

/// Whether the exponents of a typical sample are well below 1, so that the bracket narrows with the depth.
fn is_warm(model: &Finite<TaylorModel>) -> bool {
    let largest = model.interactions().map(|x| x.approximate().abs()).fold(0.0, f64::max);
    (largest * model.gamma.approximate()).powi(2) < model.n.value.approximate()
}

fn at_one_n(model: &Finite<Formal>, request: &Spanning) -> Result<Values<Formal>> {
    let (needs, prec) = (&request.question.needs, f64::from(model.n.prec));
    completed(model, needs, || {
        let (n, shape) = (SampleSize::new(request.first, model.n.prec), Shape::of(model));
        let (depth, for_replicas) =
            (request.detail.depth + 1, for_any_gamma(model).map(n.clone(), rounded));
        let model = model.map(n, |x| x.value().clone());
        let by_types = definition::seconds(&shape, prec, needs);
        let by_replicas =
            shape.laws * replica::seconds(&shape, depth, prec, Wanted::new(needs, &for_replicas));
        let values = if replica::obstacle(&model, needs).is_none()
            && is_warm(&model)
            && by_replicas * REPLICA_ADVANTAGE.powi(depth as i32) < by_types
        {
            powers::values(
                &for_replicas,
                components(&for_replicas)?,
                needs,
                depth,
                request.announce("the replica sum", by_replicas)?,
            )?
        } else {
            let task = request.announce("the sum over the types", by_types)?;
            let mut values = definition::measures(&model, needs, Sums::Balls, task)?;
            values.add_derived(&model.rounded(), needs)?;
            values
        };
        Ok(values.map(|x| x.clone().into()))
    })
}

/// The series are for all n from a power of two on. Past 2^12 that matters little, and few are used.
fn log_least(first: &Integer) -> u32 {
    let log = first.significant_bits() - 1;
    [64, 32, 24, 16, 12].into_iter().find(|rough| *rough <= log).unwrap_or(log)
}

fn in_powers(
    model: &Finite<Formal>,
    span: &Span,
    request: &Spanning,
) -> Result<Arc<Values<Series<Formal>>>> {
    let (needs, detail, prec) = (&request.question.needs, request.detail, model.n.prec);
    let model = &for_any_gamma(model);
    let has_sums = needs.has_sums() && !model.ignores_samples();
    if let Some(obstacle) = powers::obstacle(model, needs).filter(|_| has_sums) {
        return Err(Error::limit(format!("there is no series in 1/n: {obstacle}")));
    }
    // Before that, not every outcome or law need have occurred.
    let (period, log_least) = (model.data.period(), log_least(request.first));
    let least = Integer::from(1) << log_least;
    let is_early = least < model.data.laws().count() || least <= period.clone() * 2;
    let remainder = span.remainder(&period).filter(|_| !is_early);
    let remainder = remainder
        .ok_or_else(|| Error::unresolved("the data need a later n, or one residue of n"))?;

    let seconds =
        |depth, length| if has_sums { powers::seconds(model, needs, depth, length) } else { 0.0 };
    let with_range = |depth: usize| 3.0 * seconds(depth, depth + SPARE_TERMS);
    let lowest = powers::least_depth(needs);
    let depth =
        (lowest..=detail.depth).rfind(|depth| with_range(*depth) <= MOST_SECONDS).unwrap_or(lowest);
    let formal_depth = lowest.max(detail.formal_terms.saturating_sub(1));
    let formal_seconds =
        seconds(formal_depth, detail.formal_terms) * FORMAL_OVERHEAD * model.hypotheses() as f64;
    let task = request.announce("the series", with_range(depth))?;

    // The coefficients themselves are the same from any n on.
    let exact = request.memo.get_or_find((0, remainder, Detail { depth: 0, ..detail }), || {
        if detail.formal_terms == 0 || formal_seconds > MOST_SECONDS {
            return Ok(Values::default());
        }
        let variable = Variable { length: detail.formal_terms, prec, range: None };
        let n = powers::size(variable, remainder, Formal::zero(), None);
        series(model, needs, n, formal_depth, task, Formal::clone)
    })?;
    request.memo.get_or_find((log_least, remainder, detail), || {
        let reach = Real::exact((1, &least), prec).between_zero_and();
        let variable = Variable {
            length: depth + SPARE_TERMS,
            prec,
            range: Some(TaylorModel::from_real(reach)),
        };
        let sign =
            TaylorModel::from_real(Real::exact(2, prec).between_zero_and()) - TaylorModel::one();
        let n = powers::size(variable, remainder, sign, Some(Onward { least, prec, enclose }));
        Ok(with_formulas(&series(model, needs, n, depth, task, rounded)?, &exact))
    })
}

fn enclose(series: &Series<TaylorModel>) -> Real {
    let unbounded = || Quick::within(Magnitude::INFINITY, 64);
    series.enclosure().map_or_else(unbounded, |model| model.range()).real().into_owned()
}

fn series<C: Scalar>(
    model: &Finite<Formal>,
    needs: &Needs,
    n: SampleSize<Series<C>>,
    depth: usize,
    task: Task,
    convert: fn(&Formal) -> C,
) -> Result<Values<Series<C>>> {
    let convert = |x: &Formal| Series::constant(convert(x));
    let ignores_samples = model.ignores_samples();
    let model = model.map(n, convert);
    // Rounding must not hide that W is independent of the samples.
    completed(&model, needs, || match ignores_samples {
        true => independent_values(&model, needs),
        false => powers::values(&model, components(&model)?, needs, depth, task),
    })
}

/// Both have the same Taylor coefficients. The first few of `exact` also know their formulas.
fn with_formulas(
    enclosed: &Values<Series<TaylorModel>>,
    exact: &Values<Series<Formal>>,
) -> Values<Series<Formal>> {
    let mut values = enclosed.map(|series| series.converted(|c| c.clone().into(), |_| None));
    for ((quantity, own), (_, other)) in enclosed.iter().zip(exact.iter()) {
        let merged = |(own, other): (&Series<TaylorModel>, &Series<Formal>)| {
            let known = |power| other.known_coefficient(power).filter(|c| c.value().is_bounded());
            own.converted(|c| c.clone().into(), known)
        };
        values.set(
            quantity,
            own.refilled(own.values().iter().zip(other.values()).map(merged).collect()),
        );
    }
    values
}
