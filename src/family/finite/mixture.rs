//! A mixture as gamma grows. Each law is taken alone, so that a rare one is not lost.

use num_traits::Zero;

use super::cold::{Rare, root_of_order};
use super::heat::Heat;
use super::ranking::Ranking;
use super::{Table, estimate};
use crate::error::{Error, Place, Result};
use crate::evidence::{Known, Provenance};
use crate::family::{Fitter, Growing};
use crate::formula::{Array, Formula};
use crate::measure::Quantity::{self, *};
use crate::measure::{Needs, Symbol, Values};
use crate::method::independent_values;
use crate::model::{Data, Finite, Weights};
use crate::number::{Arithmetic, Expansion, Order, dot, sum};

/// What is a mean over the samples, and so a weighted sum over the laws.
fn linear(needs: &Needs) -> Vec<Quantity> {
    let wanted = [
        (Marginal, true),
        (EmpiricalRisk, needs.any(&[EmpiricalRisk, Gen, Iskl, Lautum])),
        (KlPrior, needs.any(&[KlPrior, Mi, Lautum])),
        (Joint, needs.has(Joint)),
    ];
    wanted.into_iter().filter_map(|(quantity, is_wanted)| is_wanted.then_some(quantity)).collect()
}

/// With no `fitter`, only if each law has a certified expansion.
pub fn values(
    table: &Table,
    request: &Growing,
    model: &Finite<Expansion>,
    fitter: Option<&dyn Fitter>,
) -> Result<Known<Values<Expansion>>> {
    let Data::Mixture { weights, laws } = &table.discrete.data else {
        unreachable!("it is a mixture")
    };
    let quantities = linear(&request.question.needs);
    let mut parts = Vec::new();
    for (weight, law) in weights.law(request.constants)?.into_iter().zip(laws) {
        if !weight.is_zero() {
            let part = of_law(table, law, request, &quantities, fitter, &model.labels)?;
            parts.push(part.map(|arrays| {
                arrays.iter().map(|x| x.map(|x| x.clone() * &weight)).collect::<Vec<_>>()
            }));
        }
    }
    parts.into_iter().collect::<Known<Vec<_>>>().try_map(|parts| {
        let mut values = Values::default();
        for (at, quantity) in quantities.iter().enumerate() {
            let add = |total: Array<Expansion>, part: &Vec<Array<_>>| {
                total.zip(&part[at], |a, b: &Expansion| a.clone() + b)
            };
            values.set(*quantity, parts[1..].iter().try_fold(parts[0][at].clone(), add)?);
        }
        completed(values, model, &request.question.needs)
    })
}

/// The `quantities` under one law, over the hypotheses and the outcomes of the whole mixture.
fn of_law(
    table: &Table,
    law: &Weights,
    request: &Growing,
    quantities: &[Quantity],
    fitter: Option<&dyn Fitter>,
    labels: &[Vec<usize>; 2],
) -> Result<Known<Vec<Array<Expansion>>>> {
    let (table, needs) = (table.with_law(law), Needs::of(quantities.iter().copied()));
    let model = table.instantiate(request.constants)?;
    let listed = |values: Values<Expansion>| {
        let arrays = quantities.iter().map(|quantity| values.get(*quantity).cloned());
        Ok::<_, Error>(Known::new(arrays.collect::<Result<Vec<_>>>()?, Provenance::FORMULA))
    };
    let found = match fitter {
        _ if model.ignores_samples() => listed(independent_values(&model, &needs)?)?,
        Some(fitter) if !Ranking::of(&model, &Heat::of(&model)?)?.tied.is_empty() => {
            let place = |quantity: &Quantity| Place::new("quantity", quantity.about().name);
            let formula = |quantity: &Quantity| {
                Formula::symbol(Symbol::Quantity(*quantity), Vec::new(), &place(quantity))
            };
            estimate::fitted(
                &table,
                request,
                &model,
                &quantities.iter().map(formula).collect::<Vec<_>>(),
                fitter,
            )?
        }
        Some(_) | None => listed(Rare::of(&model)?.values(&model, &needs)?)?,
    };
    Ok(found.map(|arrays| {
        arrays.iter().map(|array| estimate::spread(array, &model.labels, labels)).collect()
    }))
}

fn completed(
    mut values: Values<Expansion>,
    model: &Finite<Expansion>,
    needs: &Needs,
) -> Result<Values<Expansion>> {
    let marginal = values.get(Marginal)?.values().to_vec();
    values.set_number(PopulationRisk, dot(&marginal, &model.risks()?));
    if let Ok(empirical) = values.number(EmpiricalRisk) {
        let generalisation = values.number(PopulationRisk)? - empirical;
        if model.surrogate.is_none() && !model.gamma.is_infinite() {
            values.set_number(Iskl, generalisation.clone() * &model.gamma);
        }
        values.set_number(Gen, generalisation);
    }
    if let Ok(from_prior) = values.number(KlPrior) {
        let term = |(p, prior): (&Expansion, &Expansion)| match p.sign() {
            Some(_) => (p.clone() / prior).log() * p,
            None => root_of_order(p),
        };
        values.set_number(Mi, from_prior - sum(marginal.iter().zip(&model.prior).map(term)));
        if let Ok(iskl) = values.number(Iskl) {
            values.set_number(Lautum, iskl - values.number(Mi)?);
        }
    }
    values.add_derived(model, needs)?;
    Ok(values)
}
