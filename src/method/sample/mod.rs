//! Estimates from random samples, with intervals that hold but for a chance of 1e-6.

mod alias;
mod formulas;
mod kernel;
mod lanes;
mod run;
mod source;
mod tally;
mod variables;

use std::cell::OnceCell;

use crate::budget::Budget;
use crate::error::Result;
use crate::evidence::{Evidence, Provenance};
use crate::formula::Array;
use crate::measure::{Needs, Quantity::*, Statistic, Summary, Values};
use crate::model::Finite;
use crate::number::{Arithmetic, Ball, Order, Real, sum};
pub use formulas::Drawer;
use kernel::{Kernel, no_sampling};
use lanes::{ROUNDING, ball, doubles};
use run::Observer;
pub use run::{Draws, Run, Stages, add_tallies};
use variables::{Variable, Variables};

/// The seconds of the pilot, and the most draws in it.
const PILOT: (f64, f64) = (0.01, 16_384.0);
/// Each takes 256 bytes on each thread.
const MOST_MEANS: usize = 1_000_000;

pub fn provenance() -> Provenance {
    Provenance::of("sample").at_best(Evidence::Sampled).assuming_identities(true)
}

/// A law near that of W, with no mass of 0. Its draws are the same for every seed, so that runs can be merged.
fn reference(kernel: &Kernel, law: &(Vec<f64>, f64), budget: &Budget) -> Result<Vec<f64>> {
    let count = kernel.lengths()[0];
    let pilot = Variables::new(
        kernel,
        vec![Variable::Posterior],
        vec![1.0 / count as f64; count],
        law.clone(),
        Default::default(),
    );
    let draws = (PILOT.0 / (kernel.seconds() + pilot.seconds())).min(PILOT.1);
    let found = run::tallies(kernel, &pilot, [0, 0], draws, budget)?;
    let weights: Vec<f64> =
        found.iter().map(|tally| tally.values[0] + 1.0 / count as f64).collect();
    let total: f64 = weights.iter().sum();
    Ok(weights.iter().map(|weight| weight / total).collect())
}

/// D(P_W || q), as the sum of m log(m/q) - m + q. That is convex in m, and least at q.
fn divergence(marginal: &[Real], reference: &[f64]) -> Real {
    let term = |(mass, q): (&Real, &f64)| {
        let q = ball(*q, 0.0);
        let at = |end: rug::Float| match end > 0 {
            true => {
                let m = Real::Ball(Ball::new(end, 64));
                (m.clone() / &q).log() * &m - m + &q
            }
            false => q.clone(),
        };
        let ends = at(mass.lower()).hull(&at(mass.upper()));
        if (mass.clone() - &q).is_nonzero() { ends } else { ends.hull(&ball(0.0, 0.0)) }
    };
    sum(marginal.iter().zip(reference).map(term))
        + ball(0.0, 2.0 * ROUNDING * reference.len() as f64)
}

fn wanted(model: &Finite<Real>, kernel: &Kernel, needs: &Needs) -> Result<Vec<Variable>> {
    let has_joint = needs.uses(Statistic::Joint);
    if needs.needs_every_type() || needs.uses(Statistic::LogPartitionGiven) {
        return Err(no_sampling("it gives neither `cmi` nor `jensen`"));
    }
    let [loss, energy] = [0, kernel.matrices.len() - 1].map(|at| kernel.matrices[at].has_poles());
    if (energy || model.gamma.is_infinite()) && needs.any(&[Iskl, Lautum]) {
        return Err(no_sampling(
            "with an infinite gamma or loss, `iskl` and `lautum` have no bound",
        ));
    }
    // The posterior avoids the poles of its own energy, which so add nothing to the empirical risk.
    let meets_poles = model.surrogate.is_some() && needs.has(EmpiricalRisk);
    if loss && (meets_poles || needs.any(&[PopulationRisk, Gen])) {
        return Err(no_sampling("with an infinite loss, this risk has no bound"));
    }
    let (energy, has_mi) = (usize::from(model.surrogate.is_some()), needs.any(&[Mi, Lautum]));
    let all = [
        (Variable::Risk, needs.any(&[PopulationRisk, EmpiricalRisk])),
        (Variable::Gap(0), needs.any(&[Gen, EmpiricalRisk])),
        (Variable::Gap(energy), needs.any(&[Iskl, Lautum])),
        (Variable::FromReference, has_mi),
        (Variable::FromPrior, needs.has(KlPrior)),
        (Variable::Posterior, has_mi || has_joint || needs.any(&[Marginal, Chi2])),
        (Variable::Squares, needs.uses(Statistic::Squares)),
        (Variable::Dependence, has_joint),
    ];
    let mut wanted = Vec::from_iter(
        all.into_iter().filter(|(_, is_wanted)| *is_wanted).map(|(variable, _)| variable),
    );
    wanted.dedup();
    Ok(wanted)
}

/// The summed quantities.
pub fn values(
    model: &Finite<Real>,
    needs: &Needs,
    run: &Run,
    budget: &Budget,
) -> Result<Values<Real>> {
    let (kernel, law) = (Kernel::new(model)?, doubles(&model.mean_law()?));
    let (wanted, reference) = (wanted(model, &kernel, needs)?, reference(&kernel, &law, budget)?);
    let positions = wanted.contains(&Variable::Dependence).then(|| model.data.positions(&model.n));
    let (laws, shares) =
        positions.transpose()?.map(|x| (x.laws.concat(), x.shares)).unwrap_or_default();
    if model.hypotheses() * laws.len() > MOST_MEANS {
        return Err(no_sampling(&format!("the joint law may have at most {MOST_MEANS} entries")));
    }
    let (k, (masses, error)) = (model.outcomes(), doubles(&laws));
    let scale = |at: usize| 1.0 / (shares[at / k].approximate() * kernel.size as f64).round();
    let cells = (0..masses.len()).map(|at| [masses[at], scale(at)]).collect();
    let kernel = kernel.with_positions(if shares.len() > 1 { shares.len() } else { 0 });
    let variables = Variables::new(&kernel, wanted, reference, law, (cells, error));
    let mut means = run.means(&kernel, &variables, budget)?.into_iter();
    let found = Vec::from_iter(
        variables
            .wanted
            .iter()
            .map(|x| (*x, Vec::from_iter(means.by_ref().take(variables.length(*x))))),
    );
    let all = |variable| {
        found
            .iter()
            .find(|(own, _)| *own == variable)
            .map_or(Vec::new(), |(_, means)| means.clone())
    };
    let one = |variable| all(variable).pop().unwrap_or(Real::Undefined);

    let (marginal, dependence) = (all(Variable::Posterior), all(Variable::Dependence));
    let iskl = one(Variable::Gap(kernel.matrices.len() - 1)) * &model.gamma;
    let mi = one(Variable::FromReference) - divergence(&marginal, &variables.reference);
    let summary = Summary {
        model,
        parts: &[],
        joint: dependence
            .iter()
            .enumerate()
            .map(|(at, x)| marginal[at / laws.len()].clone() * &laws[at % laws.len()] + x)
            .collect(),
        marginal,
        squares: all(Variable::Squares),
        informations: OnceCell::from([mi.clone(), iskl.clone() - mi]),
        iskl,
        generalisation: Some(one(Variable::Gap(0))),
    };
    // These have variables of their own, and so escape the sum of the radii of the marginal.
    let own = [
        (PopulationRisk, one(Variable::Risk)),
        (EmpiricalRisk, one(Variable::Risk) - one(Variable::Gap(0))),
        (KlPrior, one(Variable::FromPrior)),
    ];
    let others =
        needs.quantities().filter(|quantity| own.iter().all(|(other, _)| other != quantity));
    let mut values = summary.values(&Needs::of(others))?;
    own.into_iter()
        .filter(|(quantity, _)| needs.has(*quantity))
        .for_each(|(quantity, x)| values.set_number(quantity, x));
    let entry = |[w, z, i]: [usize; 3]| dependence[w * laws.len() + i * k + z].clone();
    values.dependence =
        (!dependence.is_empty()).then(|| Array::from_fn(model.shape(shares.len()), entry));
    Ok(values)
}
