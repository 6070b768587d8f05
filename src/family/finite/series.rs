//! The certified expansion of a finite model.
//!
//! While gamma^2/n tends to 0, the replica sum is run over series in x = 1/n with the model's numbers
//! held fixed. If those depend on n, the coefficients are expansions themselves, and the series
//! carries a bound on its rest. Only then is x put equal to 1/n.

use num_traits::{One, Zero};

use super::heat::{Heat, mixes_steadily};
use super::{Table, cold, mixture, powers, sums, tails};
use crate::error::{Error, Result};
use crate::evidence::{Known, Provenance};
use crate::family::{Growing, no_series};
use crate::measure::{Answers, Nature, Needs, Values, components};
use crate::method::moments::{Expanded, seconds_to_expand};
use crate::method::{Method, Shape};
use crate::model::{Data, DataKind, Extent, Finite, SampleSize};
use crate::number::expansion::{Monomial, Obstacle};
use crate::number::{Arithmetic, Enclosure, Expansion, Real, Scalar, Series, Variable};

pub fn expand(table: &Table, request: &Growing) -> Result<Answers<Expansion>> {
    let (model, needs) = (model_of(table, request)?, &request.question.needs);
    let values = match sums::without_sums(&model, needs)? {
        Some(values) => values.try_map(|values| without_residue(request, &model, values))?,
        None if Heat::of(&model)?.is_warm => {
            Known::new(by_replicas(request, &model)?, Provenance::FORMULA)
        }
        None if model.data.kind() == DataKind::Mixture => {
            mixture::values(table, request, &model, None)?
        }
        None => {
            let rare = cold::Rare::of(&model)?;
            request.require_residue(&model.data.period())?;
            Known::new(rare.values(&model, needs)?, Provenance::FORMULA)
        }
    };
    values.try_map(|mut values| {
        add_given(request, &model, &mut values)?;
        tails::add(request, &model, &mut values)?;
        request.instance(values).labelled(&model.labels).answers()
    })
}

pub fn model_of(table: &Table, request: &Growing) -> Result<Finite<Expansion>> {
    let model = table.instantiate(request.constants)?;
    sums::meet_scales(&model, &request.question.needs, &request.constants.scale);
    if !mixes_steadily(&model.data) {
        return Err(no_series("a step of the chain grows rare with n"));
    }
    Ok(model)
}

/// The values of a model that ignores its samples, which may yet depend on their mean law.
fn without_residue(
    request: &Growing,
    model: &Finite<Expansion>,
    mut values: Values<Expansion>,
) -> Result<Values<Expansion>> {
    if request.question.needs.has_sums() {
        request.require_residue(&model.data.period())?;
    }
    values.add_derived(model, &request.question.needs)?;
    Ok(values)
}

/// Adds what needs no sum. An array over the steps of a chain has no expansion, and is left out.
pub fn add_given(
    request: &Growing,
    model: &Finite<Expansion>,
    values: &mut Values<Expansion>,
) -> Result<()> {
    let needs = &request.question.needs;
    let has_steps = |axes: &[_]| {
        model.data.kind() == DataKind::Markov && axes.contains(&crate::formula::Axis::Position)
    };
    let wanted = Needs::of(needs.quantities().filter(|quantity| !has_steps(quantity.about().axes)));
    let mut given = Values::default();
    given.add_given(model, &wanted)?;
    for (quantity, value) in given.iter() {
        let is_blurred =
            quantity.about().nature == Nature::OfMeanLaw && !is_residue_known(request, model)?;
        let blur =
            if is_blurred { (Expansion::one() / request.n()).big_o() } else { Expansion::zero() };
        values.set(quantity, value.map(|x| x.clone() + &blur));
    }
    Ok(())
}

/// Whether n is confined to one residue of the data's period. If it is not, a model free of n is
/// expanded along any one, and only as far as all of them agree.
fn is_residue_known(request: &Growing, model: &Finite<Expansion>) -> Result<bool> {
    let found = request.require_residue(&model.data.period());
    if is_constant(model) { Ok(found.is_ok()) } else { found.map(|()| true) }
}

fn is_constant(model: &Finite<Expansion>) -> bool {
    model.numbers().all(|x| x.as_constant().is_some())
}

fn by_replicas(request: &Growing, model: &Finite<Expansion>) -> Result<Values<Expansion>> {
    let (needs, n) = (&request.question.needs, request.n());
    if let Some(obstacle) = powers::obstacle(model, needs) {
        return Err(no_series(obstacle));
    }
    let (is_residue_known, mut values) = (is_residue_known(request, model)?, Values::default());
    if !is_constant(model) && request.method == Method::Moments {
        return Err(not_by_moments("its numbers must not depend on n"));
    }
    if !is_constant(model) {
        let x = Expansion::one() / n;
        for (quantity, value) in in_powers(request, model, Some(x), Expansion::clone)?.iter() {
            values.set(
                quantity,
                value.map(|series| at_one_over_n(series, n, Expansion::clone, Clone::clone)),
            );
        }
        return Ok(values);
    }
    let constant = |x: &Expansion| x.as_constant().unwrap_or(Real::Undefined);
    // Exact and rounded numbers mix slowly, and one rounded number rounds every result anyway.
    let is_rational = has_rational_limits(&model.map(SampleSize::new(&1.into(), 64), constant))?;
    let convert = |x: &Expansion| if is_rational { constant(x) } else { constant(x).rounded() };
    let found =
        match by_moments(request, &model.map(SampleSize::new(&1.into(), model.n.prec), convert))? {
            Some(values) => values,
            None => in_powers(request, model, None, convert)?,
        };
    for (quantity, value) in found.iter() {
        let known =
            (!is_residue_known).then(|| shared_powers(quantity.about().nature, &model.data));
        let expand = |series: &Series<Real>| {
            let series = known.map_or_else(
                || series.clone(),
                |end| series.clone() + series.remainder(Real::one(), end),
            );
            at_one_over_n(&series, n, |c| Expansion::from_real(c.clone()), |_| Expansion::one())
        };
        values.set(quantity, value.map(expand));
    }
    Ok(values)
}

fn not_by_moments(obstacle: &str) -> Error {
    Error::limit(format!(
        "the moments method gives no such series: {obstacle}; try `--method auto`"
    ))
}

/// The series of a model free of n from its moments, if that is asked for or is the quicker way.
fn by_moments(request: &Growing, model: &Finite<Real>) -> Result<Option<Values<Series<Real>>>> {
    let (needs, length) = (&request.question.needs, request.pass.length);
    let wanted = match (Expanded::of(request.question, model), request.method) {
        (Err(obstacle), Method::Moments) => return Err(not_by_moments(obstacle)),
        (Err(_), _) | (_, Method::Replica) => return Ok(None),
        (Ok(wanted), _) => wanted,
    };
    let seconds = seconds_to_expand(&wanted, &Shape::of(model), length - 1, model.n.prec.into());
    let depth = (length - 1).max(powers::least_depth(needs));
    if request.method != Method::Moments && powers::seconds(model, needs, depth, length) <= seconds
    {
        return Ok(None);
    }
    request.pass.budget.announce("the series", seconds)?.advance(1.0)?;
    wanted.values(model, length - 1, &request.pass.budget).map(Some)
}

/// Whether every limit posterior is rational, as far as that is quick to tell.
fn has_rational_limits(model: &Finite<Real>) -> Result<bool> {
    let is_rational = |x: &Real| x.as_rational().is_some();
    let laws = match &model.data {
        Data::Mixture { laws, .. } => laws.clone(),
        Data::Independent(laws) if laws.len() == 1 => laws.clone(),
        Data::Independent(_) | Data::Markov(_) => Vec::new(),
    };
    let limits: Vec<Vec<Real>> =
        laws.iter().map(|law| model.posterior_at(law)).collect::<Result<_>>()?;
    Ok(model.numbers().chain(limits.iter().flatten()).all(is_rational))
}

/// The first power of 1/n at which the residues of n can differ.
fn shared_powers(nature: Nature, data: &Data<Vec<Expansion>>) -> i64 {
    use Nature::*;
    match nature {
        _ if !data.is_ergodic() => 1,
        Fixed | OfMeanLaw | Law | Risk | FromPrior | Variation | Extreme => 1,
        Generalisation | Information | UnboundedInformation | SingleVariation | Ratio
        | LogRatio | Gap => 2,
        SingleSample => 3,
    }
}

/// The summed and the derived quantities as series in x, which has this `range`.
fn in_powers<C: Scalar>(
    request: &Growing,
    model: &Finite<Expansion>,
    range: Option<C>,
    convert: impl Fn(&Expansion) -> C,
) -> Result<Values<Series<C>>> {
    let (needs, length, prec) = (&request.question.needs, request.pass.length, model.n.prec);
    let Extent::Large(large) = &model.n.extent else { unreachable!("n grows") };
    let negligible = range.as_ref().map_or_else(C::one, |_| convert(&large.negligible));
    // The terms of an expansion multiply as those of a series do, and each takes some ten times as long.
    let overhead = if range.is_some() { 20 * length * length } else { 1 };
    let n = powers::size(Variable { length, prec, range }, large.remainder, negligible, None);
    let model = model.map(n, |number| Series::constant(convert(number)));
    let depth = (length - 1).max(powers::least_depth(needs));
    let seconds = powers::seconds(&model, needs, depth, length) * overhead as f64;
    let task = request.pass.budget.announce("the series", seconds)?;
    powers::values(&model, components(&model)?, needs, depth, task)
}

/// The series at x = 1/n. `bound` says what the factor of its rest is known to be.
fn at_one_over_n<C: Scalar>(
    series: &Series<C>,
    n: &Expansion,
    coefficient: impl Fn(&C) -> Expansion,
    bound: impl Fn(&C) -> Expansion,
) -> Expansion {
    if series.is_unknown() {
        return Expansion::unknown(Obstacle::Precision);
    }
    let power = |k: i64| n.term(Real::one(), Monomial::power_of_n(Real::exact(-k, 0)));
    let rest = series
        .rest()
        .map_or_else(Expansion::zero, |(k, factor)| (bound(factor) * power(k)).big_o());
    series.terms().fold(rest, |total, (k, c)| total + coefficient(c) * power(k))
}
