//! Quantities with a corner or a maximum in them. One that the samples reach only at a very large n
//! is hidden from any fit, so each has to be found exactly.

use num_traits::{One, Zero};

use super::heat::Heat;
use super::tails::is_linear;
use crate::error::Result;
use crate::family::Growing;
use crate::family::approach::{Nodes, no_form};
use crate::formula::{Array, Axis, Elementary, Formula, Operation, Operator};
use crate::measure::{
    Nature, Needs, OfSample, Over, Quantity, Reduction, Summand, Symbol, Values, sample_part,
};
use crate::model::{Data, DataKind, Finite, average, means, range};
use crate::number::{Expansion, Order, Real, dot};

/// Whether `formula` has a corner. It refuses unless `nodes` can start past all of them.
pub fn locate(
    formula: &Formula<Symbol>,
    model: &Finite<Expansion>,
    request: &Growing,
    nodes: &mut Nodes,
) -> Result<bool> {
    let (mut has_kink, mut pending) = (false, vec![formula]);
    while let Some(part) = pending.pop() {
        let is_max = matches!(part.as_symbol(), Some(Symbol::Reduction(Reduction::Max, _)));
        if (part.is_kink() || is_max)
            && sample_part(part).is_some()
            && !is_at_limit(part, model, request)
        {
            return Err(no_form("it has a jump, or a corner that is not where the samples settle"));
        }
        has_kink |= part.is_kink();
        if is_curved(part) {
            start_past_features(part, model, request, nodes)?;
        }
        match (part.as_symbol(), part.children()) {
            (Some(Symbol::Quantity(quantity)), _)
                if quantity.about().nature == Nature::Variation =>
            {
                has_kink = true;
                continue;
            }
            (Some(Symbol::OverSamples(Over::Max)), [argument]) => {
                let is_posterior =
                    matches!(argument.as_symbol(), Some(Symbol::Sample(OfSample::Posterior)));
                if !(is_posterior && peaks_at_vertices(model)?) {
                    return Err(no_form(
                        "the greatest value may be on a sample of several outcomes",
                    ));
                }
            }
            (Some(Symbol::OverSamples(Over::Quantile)), _) => {
                return Err(no_form("a quantile jumps from one value to the next"));
            }
            (_, _) => {}
        }
        pending.extend(part.children());
    }
    if has_kink && !model.data.is_ergodic() {
        start_past_distances_from_one(model, nodes)?;
    }
    Ok(has_kink)
}

/// Whether it is an operation on the sample that no polynomial has.
fn is_curved(part: &Formula<Symbol>) -> bool {
    let varies = |formula| sample_part(formula).is_some();
    match part.operation() {
        Operation::Binary(Operator::Divide, [_, divisor]) => varies(divisor),
        Operation::Binary(Operator::Power, [_, power]) => {
            varies(part) && !power.as_number().is_some_and(rug::Rational::is_integer)
        }
        Operation::Function(..) | Operation::Extreme(..) | Operation::KlInverse(_) => varies(part),
        Operation::Number(_)
        | Operation::Constant(_)
        | Operation::Negate(_)
        | Operation::Binary(..)
        | Operation::Comparison(..)
        | Operation::Symbol(..) => false,
    }
}

/// Its constants can put a second corner, or a pole, as near the limit as their heights allow. That stays hidden
/// between the types until the noise of the samples is below its distance.
fn start_past_features(
    part: &Formula<Symbol>,
    model: &Finite<Expansion>,
    request: &Growing,
    nodes: &mut Nodes,
) -> Result<()> {
    let (instance, mut pending, mut bits) = (request.instance(Values::default()), vec![part], 0.0);
    while let Some(own) = pending.pop() {
        if !own.symbols().all(|symbol| matches!(symbol, Symbol::Name(_))) {
            pending.extend(own.children());
            continue;
        }
        let constant = own.evaluate_number(&instance)?.as_constant();
        let constant = constant.ok_or_else(|| no_form("a constant in it depends on n"))?;
        bits += constant.as_rational().map_or(constant.log2_size().abs(), |x| {
            x.numer().to_f64().abs().max(x.denom().to_f64()).log2()
        });
    }
    let has = |which| part.symbols().any(|own| matches!(own, Symbol::Sample(x) if *x == which));
    let (least, greatest) = range(&model.loss);
    let noise = if has(OfSample::TrainRisk) { greatest - least } else { Heat::of(model)?.spread };
    bits += noise.as_constant().filter(Real::is_bounded).map_or(0.0, |x| x.log2_size().max(0.0));
    nodes.start_after(2.0 * bits);
    Ok(())
}

/// Whether the corner lies just where the density ratio is 1, and the sample has the mean law.
fn is_at_limit(kink: &Formula<Symbol>, model: &Finite<Expansion>, request: &Growing) -> bool {
    let found = || -> Result<Vec<Array<Expansion>>> {
        let (law, mut values) = (model.mean_law()?, Values::default());
        values.add_given(model, &Needs::of([Quantity::Risk, Quantity::Loss]))?;
        let instance = request.instance(values).labelled(&model.labels);
        let at_limit = |which: OfSample| match which {
            OfSample::DensityRatio => Ok(Array::number(Expansion::one())),
            OfSample::TrainRisk if model.data.is_ergodic() => {
                Ok(Array::along(Axis::Hypothesis, means(&model.loss, &law)))
            }
            OfSample::TrainRisk
            | OfSample::TrainLaw
            | OfSample::Posterior
            | OfSample::LogPartition => Err(no_form("")),
        };
        kink.children().iter().map(|part| Summand::new(&instance, part)?.on(&at_limit)).collect()
    };
    // A corner of anything else may not be the only one.
    let is_simple = |part: &Formula<Symbol>| {
        is_linear(part)
            || matches!(part.operation(), Operation::Function(Elementary::Log | Elementary::Ln, x) if is_linear(x))
    };
    let Some(sides) = found().ok().filter(|_| kink.children().iter().all(is_simple)) else {
        return false;
    };
    let level = match kink.operation() {
        Operation::Function(Elementary::Abs | Elementary::Sign, _) => {
            &Array::number(Expansion::zero())
        }
        Operation::Extreme(..) => &sides[0],
        Operation::Function(..)
        | Operation::Number(_)
        | Operation::Constant(_)
        | Operation::Negate(_)
        | Operation::Binary(..)
        | Operation::Comparison(..)
        | Operation::KlInverse(_)
        | Operation::Symbol(..) => return false,
    };
    let is_level = |side: &Array<Expansion>| {
        side.zip(level, |a, b| (a.clone() - b).is_zero())
            .is_ok_and(|all| !all.values().contains(&false))
    };
    sides.iter().all(is_level)
}

/// On each law of a mixture the density ratio has a limit of its own. It stays on one side of 1
/// only once the noise, spread/sqrt(n), is below its distance from 1.
fn start_past_distances_from_one(model: &Finite<Expansion>, nodes: &mut Nodes) -> Result<()> {
    let unknown = || no_form("it is not known how near the density ratio comes to its corner");
    let Data::Mixture { laws, weights } = &model.data else { return Err(unknown()) };
    let posteriors: Vec<_> =
        laws.iter().map(|law| model.posterior_at(law)).collect::<Result<_>>()?;
    let (marginal, spread) = (average(weights, &posteriors), Heat::of(model)?.spread);
    for (mass, mean) in posteriors.iter().flat_map(|posterior| posterior.iter().zip(&marginal)) {
        let distance =
            ((mass.clone() - mean) / mean / &spread).as_constant().ok_or_else(unknown)?;
        if !distance.is_zero() {
            distance.is_nonzero().then_some(()).ok_or_else(unknown)?;
            nodes.start_after(4.0 - 2.0 * distance.log2_size());
        }
    }
    Ok(())
}

/// Whether each hypothesis is likeliest on a sample of one outcome. log P(w|s) is concave in the
/// type, so that is where it falls toward every other outcome. With two hypotheses it is monotone.
fn peaks_at_vertices(model: &Finite<Expansion>) -> Result<bool> {
    if model.hypotheses() <= 2 {
        // With a forbidden step the extreme sample runs round a cycle, whose length the fit does not know.
        let has_zero = model.data.laws().skip(1).flatten().any(Zero::is_zero);
        return Ok(!(model.data.kind() == DataKind::Markov && has_zero));
    }
    if model.data.has_positions() || !model.is_bounded() {
        return Ok(false);
    }
    let column =
        |z: usize| -> Vec<Expansion> { model.energy().iter().map(|row| row[z].clone()).collect() };
    let posteriors: Vec<_> =
        (0..model.outcomes()).map(|z| model.gibbs_law(&column(z))).collect::<Result<_>>()?;
    let falls = |w: usize, from: usize, to: usize| {
        let changes: Vec<_> =
            model.energy().iter().map(|row| row[to].clone() - &row[from]).collect();
        let relative: Vec<_> = changes.iter().map(|change| changes[w].clone() - change).collect();
        dot(&relative, &posteriors[from]).sign().is_some_and(std::cmp::Ordering::is_ge)
    };
    let is_peak = |w, z| (0..model.outcomes()).all(|other| falls(w, z, other));
    Ok((0..model.hypotheses()).all(|w| (0..model.outcomes()).any(|z| is_peak(w, z))))
}
