//! Which methods can do a problem, and in which order to try them.

use strum::VariantArray;

use super::{Method, Plan, Problem, Shape, Summation, tilted};
use crate::error::{Error, Result};
use crate::evidence::Provenance;
use crate::measure::Needs;
use crate::precision::Tiny;

/// `auto` does not try a method that should miss the accuracy by more bits: its estimate is not that far off.
const HOPELESS_BITS: f64 = 30.0;

pub struct Candidate {
    pub method: &'static str,
    pub provenance: Provenance,
    pub plan: Plan,
}

fn allowed(choice: Method) -> impl Iterator<Item = (Method, &'static dyn Summation)> {
    let is_allowed = move |method: &Method| choice == Method::Auto || choice == *method;
    Method::VARIANTS.iter().copied().filter(is_allowed).filter_map(|x| Some((x, x.summation()?)))
}

/// The fewest seconds that any method allowed by `choice` could take on a model of this shape.
pub fn least_seconds(choice: Method, shape: &Shape, needs: &Needs) -> f64 {
    allowed(choice)
        .map(|(_, method)| method.least_seconds(shape, needs))
        .fold(f64::INFINITY, f64::min)
}

/// The plans that `choice` allows: first those that should reach the accuracy, cheapest first.
pub fn plans(choice: Method, problem: &Problem, tiny: Tiny) -> Result<Vec<Candidate>> {
    let smallness = if tiny == Tiny::Ignored { 0.0 } else { tilted::smallness(problem) };
    let is_tiny = smallness > problem.bits / 2.0;
    let mut candidates = Vec::new();
    for (method, summation) in allowed(choice) {
        if method == Method::Tilted && choice == Method::Auto && !is_tiny {
            continue;
        }
        // A plan can take longer than the sum on a small model.
        let will_do = candidates.iter().filter(|x: &&Candidate| x.plan.shortfall == 0.0);
        let rival = will_do.map(|x| x.plan.seconds).fold(f64::INFINITY, f64::min);
        if method == Method::Moments
            && rival < summation.least_seconds(&problem.shape, problem.needs)
        {
            continue;
        }
        problem.rival.set(if problem.budget.affords(rival) { rival } else { f64::INFINITY });
        let name: &str = method.into();
        match summation.obstacle(problem)? {
            Some(obstacle) if choice == method => {
                let advice = "try `--method auto`";
                return Err(Error::limit(format!(
                    "the {name} method does not apply: {obstacle}; {advice}"
                )));
            }
            Some(_) => continue,
            None => {}
        }
        let provenance = Provenance::of(name).assuming_identities(summation.assumes_identities());
        let candidate = |plan| Candidate { method: name, provenance, plan };
        if is_tiny {
            candidates.push(candidate(summation.plan(problem, smallness)?));
        }
        // The usual plan may do after all, if the formula cancels for another reason.
        if !is_tiny || tiny != Tiny::Wanted {
            let usual = summation.plan(problem, 0.0)?;
            candidates
                .push(candidate(Plan { shortfall: usual.shortfall + f64::from(is_tiny), ..usual }));
        }
    }
    candidates
        .retain(|candidate| choice != Method::Auto || candidate.plan.shortfall < HOPELESS_BITS);
    candidates.sort_by(|Candidate { plan: a, .. }, Candidate { plan: b, .. }| {
        (a.shortfall > 0.0).cmp(&(b.shortfall > 0.0)).then(a.seconds.total_cmp(&b.seconds))
    });
    Ok(candidates)
}
