//! Quantities with a corner or a maximum in them. One that the samples reach only at a very large n
//! is hidden from any fit, so each has to be found exactly.

use num_traits::{One, Zero};

use super::heat::Heat;
use crate::error::Result;
use crate::family::approach::{Nodes, no_form};
use crate::formula::{Elementary, Formula, Operation};
use crate::measure::{Nature, Quantity, Symbol};
use crate::model::{Constants, Data, Finite, Name, average};
use crate::number::{Expansion, Order, dot};

/// Whether `formula` has a corner. It refuses unless `nodes` can start past all of them.
pub fn locate(
    formula: &Formula<Symbol>,
    model: &Finite<Expansion>,
    constants: &Constants<Expansion>,
    nodes: &mut Nodes,
) -> Result<bool> {
    let mut has_kink = formula.parts().any(Formula::is_kink);
    for symbol in formula.symbols() {
        match symbol {
            Symbol::Quantity(Quantity::Leakage) if !peaks_at_vertices(model)? => {
                return Err(no_form(
                    "a hypothesis may be likeliest on a sample of several outcomes",
                ));
            }
            Symbol::Quantity(quantity) => has_kink |= quantity.about().nature == Nature::Variation,
            Symbol::FInformation(f) => {
                for kink in f.parts().filter(|part| part.is_kink()) {
                    has_kink = true;
                    is_at_one(kink, constants)
                        .then_some(())
                        .ok_or_else(|| no_form("a corner of the function is not at r = 1"))?;
                }
            }
            Symbol::Name(_) | Symbol::Reduction(..) | Symbol::Moment(_) | Symbol::Guarded(_) => {}
        }
    }
    if has_kink && !model.data.is_ergodic() {
        start_past_distances_from_one(model, nodes)?;
    }
    Ok(has_kink)
}

fn is_at_one(kink: &Formula<Name>, constants: &Constants<Expansion>) -> bool {
    let at_one = |part: &Formula<Name>| constants.evaluate(part, &[&Expansion::one()]);
    let Ok(values) = kink.children().iter().map(at_one).collect::<Result<Vec<_>>>() else {
        return false;
    };
    let level = match kink.operation() {
        Operation::Function(Elementary::Floor | Elementary::Ceil, _) => return false,
        Operation::Function(..) => Expansion::zero(),
        Operation::Extreme(..)
        | Operation::Number(_)
        | Operation::Constant(_)
        | Operation::Negate(_)
        | Operation::Binary(..)
        | Operation::Symbol(..) => values[0].clone(),
    };
    values.into_iter().all(|value| (value - &level).is_zero())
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
        return Ok(true);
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
