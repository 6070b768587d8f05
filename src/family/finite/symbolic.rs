//! The series of one finite model, by the replica sum over formulas in gamma and its parameters.

use num_traits::One;

use super::{Table, powers, sums};
use crate::algebra::Symbolic;
use crate::error::Result;
use crate::evidence::{Known, Provenance};
use crate::family::Params;
use crate::family::deriving::{Derived, Deriving, constant, no_formula};
use crate::formula::{Array, Axis};
use crate::measure::{Component, Quantity, Values};
use crate::model::{Finite, Parameters, means};
use crate::number::{Series, Variable, sum};

/// In x = 1/n.
type Number = Series<Symbolic>;

/// The time of a product of two short formulas, over that of two balls.
const OVERHEAD: f64 = 300.0;

fn limit_of(x: &Number) -> Number {
    Series::constant(x.coefficient(0))
}

pub fn derive(table: &Table, request: &Deriving) -> Result<Known<Derived>> {
    let (needs, budget) = (&request.question.needs, request.budget);
    let general = table.instantiate(request.constants)?;
    general.numbers().try_for_each(|x| constant(x).map(drop))?;
    let period = general
        .data
        .period()
        .to_u32()
        .ok_or_else(|| no_formula("the period of the data is too long"))?;
    let depth = request.order.max(powers::least_depth(needs));
    let variable = Variable { length: depth + 1, prec: general.n.prec, range: None };
    let model =
        general.map(powers::size(variable, request.remainder, Symbolic::one(), None), limit_of);
    let mut names = Names { parameters: request.parameters, definitions: Params::new() };
    let sums = match sums::without_sums(&model, needs)? {
        Some(values) => {
            values.try_map(|mut values| values.add_derived(&model, needs).map(|()| values))?
        }
        None => {
            powers::obstacle(&model, needs).map_or(Ok(()), |obstacle| Err(no_formula(obstacle)))?;
            let seconds = powers::seconds(&model, needs, depth, depth + 1) * OVERHEAD;
            let task = budget.announce("the formula", seconds)?;
            Known::new(
                powers::values(&model, names.components(&model)?, needs, depth, task)?,
                Provenance::FORMULA,
            )
        }
    };
    Known::new((), Provenance::of("series")).zip(sums).try_map(
        |((), mut values): (_, Values<Number>)| {
            values.add_given(&model, needs)?;
            // The limit posterior is written in the same names as the sums.
            if needs.has(Quantity::LimitPosterior) && model.data.is_ergodic() {
                let limit = names.components(&model)?.swap_remove(0).centred.limit;
                values.set(Quantity::LimitPosterior, Array::along(Axis::Hypothesis, limit));
            }
            let answers = request
                .answers(&values.map(|series| request.at_one_over_n(series)), &model.labels)?;
            Ok(Derived { answers, definitions: names.definitions, period })
        },
    )
}

/// The coefficients are polynomials in the masses of the limit posterior, so each mass that is no
/// polynomial itself gets a name. The first is what the others leave.
struct Names<'a> {
    parameters: &'a Parameters,
    definitions: Params,
}

impl Names<'_> {
    fn mass(&mut self, mass: Symbolic, label: usize) -> Result<Symbolic> {
        if mass.as_polynomial().is_some() && mass.is_transparent() {
            return Ok(mass);
        }
        let formula =
            mass.formula().ok_or_else(|| no_formula("that of the limit posterior is too long"))?;
        let mut name = format!("w{label}");
        while self.parameters.slot(&name).is_ok()
            || self.definitions.get(&name).is_some_and(|own| *own != formula)
        {
            name += "b";
        }
        let named = mass.renamed(&name);
        self.definitions.insert(name, formula);
        Ok(named)
    }

    /// To put the limit posterior for the prior, and to take its risk from each row, changes no posterior.
    fn components(&mut self, model: &Finite<Number>) -> Result<Vec<Component<Number>>> {
        let mut all = Vec::new();
        for (weight, data) in model.data.components(&model.n) {
            let law = data.mean_law(&model.n)?;
            let risks: Vec<Number> = means(model.energy(), &law).iter().map(limit_of).collect();
            let mut prior = Vec::new();
            for (mass, label) in model.gibbs_law(&risks)?.iter().zip(&model.labels[0]).skip(1) {
                prior.push(Series::constant(self.mass(mass.coefficient(0), *label)?));
            }
            prior.insert(0, Series::one() - sum(prior.iter().cloned()));
            let less = |(row, risk): (&Vec<Number>, &Number)| {
                row.iter().map(|x| x.clone() - risk).collect()
            };
            let surrogate = Some(model.energy().iter().zip(&risks).map(less).collect());
            let centred = Finite { prior, surrogate, ..model.clone() }.centred(&law)?;
            all.push(Component { weight, data, law, centred });
        }
        Ok(all)
    }
}
