//! The probability of an event that is linear in the training risk, as n grows.
//!
//! For each hypothesis the event says that a mean of i.i.d. terms is above 0. While gamma stays fixed, each
//! posterior mass stays between two constants. So Bahadur and Rao give the order of an event that grows rare.

use std::cmp::Ordering;

use num_traits::{One, Zero};

use super::rate::Deviation;
use crate::error::Result;
use crate::family::{Growing, no_series};
use crate::formula::{Array, Axis, Elementary, Formula, Operation, Operator, Relation};
use crate::measure::{OfSample, Over, Reduction, Summand, Symbol, Values, sample_part};
use crate::model::{Data, DataKind, Finite};
use crate::number::{Arithmetic, Expansion, Function, Order, Real, dot, sum};

/// The side that is to be above the other, that other, and whether they may be equal.
type Event<'a> = (&'a Formula<Symbol>, &'a Formula<Symbol>, bool);

/// That of a formula `prob(...)`.
fn event(formula: &Formula<Symbol>) -> Option<Event<'_>> {
    let Operation::Symbol(Symbol::OverSamples(Over::Mean), inner) = formula.operation() else {
        return None;
    };
    let Operation::Symbol(Symbol::Reduction(Reduction::PosteriorMean, _), inner) =
        inner[0].operation()
    else {
        return None;
    };
    let Operation::Comparison(relation, [a, b]) = inner[0].operation() else { return None };
    let is_weak = relation.allows(Ordering::Equal);
    match relation {
        Relation::Greater | Relation::AtLeast => Some((a, b, is_weak)),
        Relation::Less | Relation::AtMost => Some((b, a, is_weak)),
        Relation::Equal => None,
    }
}

/// In the training risk or the density ratio.
pub fn is_linear(formula: &Formula<Symbol>) -> bool {
    let is_fixed = |part| sample_part(part).is_none();
    match (formula.operation(), formula.children()) {
        (Operation::Symbol(Symbol::Sample(OfSample::TrainRisk | OfSample::DensityRatio), _), _) => {
            true
        }
        (Operation::Negate(_) | Operation::Binary(Operator::Add | Operator::Subtract, _), all) => {
            all.iter().all(is_linear)
        }
        (Operation::Binary(Operator::Multiply, _), [a, b]) if is_fixed(a) => is_linear(b),
        (Operation::Binary(Operator::Multiply | Operator::Divide, _), [a, b]) if is_fixed(b) => {
            is_linear(a)
        }
        (_, _) => is_fixed(formula),
    }
}

/// Adds the order, or the limit, of each such probability in the question.
pub fn add(
    request: &Growing,
    model: &Finite<Expansion>,
    values: &mut Values<Expansion>,
) -> Result<()> {
    for formula in request.question.outermost(|part| event(part).is_some()) {
        let unknown = || {
            no_series(
                "a probability has a known order only for i.i.d. samples and a fixed gamma, if its event is linear in `train_risk` and free of n",
            )
        };
        let value = probability(request, model, values, formula).ok_or_else(unknown)?;
        values.atoms.insert(formula, Array::number(value));
    }
    Ok(())
}

fn probability(
    request: &Growing,
    model: &Finite<Expansion>,
    values: &Values<Expansion>,
    formula: &Formula<Symbol>,
) -> Option<Expansion> {
    let is_steady = model.numbers().all(|x| x.as_constant().is_some()) && model.is_bounded();
    (is_steady && model.data.kind() == DataKind::Iid).then_some(())?;
    let ((above, below, is_weak), instance) =
        (event(formula)?, request.instance(values.clone()).labelled(&model.labels));
    // A linear formula is the mean over the sample of its values on samples of one outcome.
    let on_outcome = |side: &Formula<Symbol>, z: usize| -> Option<Array<Real>> {
        let column =
            Array::along(Axis::Hypothesis, model.loss.iter().map(|row| row[z].clone()).collect());
        let train_risk = |which| match which == OfSample::TrainRisk {
            true => Ok(column.clone()),
            false => Err(no_series("")),
        };
        let found =
            is_linear(side).then(|| Summand::new(&instance, side)?.on(&train_risk))?.ok()?;
        let constants = found
            .values()
            .iter()
            .map(|x| x.as_constant().filter(Real::is_bounded))
            .collect::<Option<_>>()?;
        (!found.has(Axis::Outcome)).then(|| found.refilled(constants))
    };
    let columns =
        |side| (0..model.outcomes()).map(|z| on_outcome(side, z)).collect::<Option<Vec<_>>>();
    let (signs, above, below): (&[i8], _, _) = match above.operation() {
        Operation::Function(Elementary::Abs, inner) if sample_part(below).is_none() => {
            (&[1, -1], columns(inner)?, columns(below)?)
        }
        Operation::Function(..)
        | Operation::Number(_)
        | Operation::Constant(_)
        | Operation::Negate(_)
        | Operation::Binary(..)
        | Operation::Extreme(..)
        | Operation::Comparison(..)
        | Operation::KlInverse(_)
        | Operation::Symbol(..) => (&[1], columns(above)?, columns(below)?),
    };
    // Only then do the two halves of an event with `abs` exclude each other.
    (signs.len() == 1 || below[0].values().iter().all(Real::is_positive)).then_some(())?;
    let law: Vec<Real> =
        model.mean_law().ok()?.iter().map(Expansion::as_constant).collect::<Option<_>>()?;
    let (n, limit) = (request.n(), model.posterior_at(&model.mean_law().ok()?).ok()?);
    let (root, data) = (n.apply(Function::Sqrt), Data::Independent(vec![law.clone()]));
    let (mut total, mut rate) = (Expansion::zero(), None::<Real>);
    for (w, sign) in
        (0..limit.len()).flat_map(|w| signs.iter().map(move |sign| (w, Real::exact(*sign, 0))))
    {
        let terms: Vec<Real> = above
            .iter()
            .zip(&below)
            .map(|(a, b)| a.at([w, 0, 0]).clone() * &sign - b.at([w, 0, 0]))
            .collect();
        let sides: Vec<Ordering> = terms.iter().map(Real::sign).collect::<Option<_>>()?;
        let ties = sum(law
            .iter()
            .zip(&sides)
            .filter(|(_, side)| side.is_eq())
            .map(|(mass, _)| mass.clone()));
        match (dot(&terms, &law).sign()?, sides.contains(&Ordering::Greater)) {
            (_, false) if !is_weak || ties.is_zero() => {}
            (Ordering::Greater, _) | (Ordering::Equal, false) => {
                total += (Expansion::one() / n).big_o() + &limit[w]
            }
            (Ordering::Equal, true) => {
                total += (Expansion::one() / &root).big_o() + limit[w].clone() / Expansion::whole(2)
            }
            (Ordering::Less, false) => {
                total += (Expansion::from_real(ties.log()) * n).exp().theta()
            }
            (Ordering::Less, true) => {
                let excess = terms.into_iter().map(|x| -x).collect();
                let (_, own) = Deviation { data: &data, excess, prec: model.n.prec }.least()?;
                rate = Some(rate.map_or(own.clone(), |rate| rate.larger(&own)));
            }
        }
    }
    Some(rate.into_iter().fold(total, |total, rate| {
        total + ((Expansion::from_real(rate) * n).exp() / &root).theta()
    }))
}
