//! The planner: what each method would cost, and which to use.

pub mod cost;
mod sketch;

use super::replica::Reach;
use super::settings::wall_seconds;
use super::statistics::{Wanted, components};
use super::vocabulary::Needs;
use super::{Method, Settings, lattice};
use crate::error::{Error, Result};
use crate::model::{Data, DataKind, Finite, Quantity, Quantity::*};
use crate::number::{Real, Scalar};
use cost::Sizes;
use num_traits::Zero;
use sketch::Sketch;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub method: Method,
    pub seconds: f64,
    /// The working precision.
    pub prec: u32,
    /// The absolute accuracy wanted of the sums.
    pub tolerance: u32,
    pub reach: Reach,
    /// By how many bits the method is expected to miss the accuracy.
    pub shortfall: f64,
}

pub struct Planner<'a> {
    needs: &'a Needs,
    wanted: Wanted,
    sizes: Sizes,
    log_n: f64,
    /// One for each component; none if only `definition` applies.
    sketches: Vec<Sketch>,
    budget: f64,
    /// Whether a bound can stand in for the last level of the replica sum, and would save work.
    can_bound: bool,
    /// Why the lattice, and the replica sum, do not apply.
    obstacles: [Option<&'static str>; 2],
}

/// The replica sum goes no deeper.
const DEEPEST: usize = 4000;

impl<'a> Planner<'a> {
    pub fn new(model: &Finite<Real>, needs: &'a Needs, settings: &Settings) -> Result<Self> {
        let obstacle = fast_obstacle(model, needs);
        let sketches = match obstacle {
            None => components(&model.rounded())?
                .iter()
                .map(|part| Sketch::new(part, &model.n))
                .collect::<Result<_>>()?,
            Some(_) => Vec::new(),
        };
        let wanted = Wanted::new(needs, model);
        let positions = model.data.has_positions().then_some("it needs i.i.d. data or a mixture");
        Ok(Self {
            needs,
            wanted,
            budget: settings.budget(),
            can_bound: !wanted.joint
                && !wanted.squares
                && model.hypotheses() > 4
                && model.data.kind() != DataKind::Markov,
            sizes: Sizes::new(model),
            log_n: model.n.value.log2_size(),
            sketches,
            obstacles: [obstacle.or(positions), obstacle],
        })
    }

    /// The plans that `method` allows, for results good to `bits`: first those expected to get there, cheapest first.
    pub fn plans(&self, method: Method, bits: u32) -> Result<Vec<Plan>> {
        for (fast, obstacle) in [Method::Lattice, Method::Replica].into_iter().zip(self.obstacles) {
            if let Some(obstacle) = obstacle.filter(|_| method == fast) {
                return Err(Error::limit(format!(
                    "the {} method does not apply: {obstacle}; try `--method auto`",
                    name(method)
                )));
            }
        }
        Ok(self.plans_at(method, bits, self.log_n))
    }

    fn plans_at(&self, method: Method, bits: u32, log_n: f64) -> Vec<Plan> {
        let (bits, n) = (f64::from(bits), log_n.exp2().round());
        // The bits that are lost because a result is smaller than the sums that it comes from.
        let whole = self
            .sketches
            .iter()
            .map(|sketch| -sketch.log_information(log_n))
            .reduce(f64::max)
            .unwrap_or(log_n);
        let single = f64::midpoint(whole, log_n);
        let log_unit = self.sketches.iter().map(|sketch| sketch.log_unit).fold(0.0, f64::max);
        let if_needed = |is_needed: bool, lost: f64| if is_needed { bits + lost } else { 0.0 };
        let (gap, needs) = (self.needs.has(Gap), self.needs);
        let is_whole = needs.any(&[Gen, Mi, Lautum, Iskl, Jensen]);
        let by_lag = [
            if_needed(is_whole || needs.has(KlPrior), if gap { 2.0 * whole } else { whole }),
            if_needed(self.wanted.joint, single + if gap { whole } else { 0.0 })
                .max(if_needed(needs.has(Jensen), whole))
                .max(if_needed(
                    needs.any(&[Marginal, EmpiricalRisk, PopulationRisk, KlPrior]),
                    0.0,
                )),
            if_needed(self.wanted.squares, whole),
        ];
        let tolerance = by_lag.into_iter().fold(bits, f64::max) + log_unit + 1.0;
        let reach = Reach { depth: 0, bits: by_lag, bound_from: None };
        let plan = |method, extra: f64, seconds: &dyn Fn(f64) -> f64| {
            let prec = ((tolerance + log_n + extra + 24.0) / 64.0).ceil() * 64.0;
            Plan {
                method,
                seconds: seconds(prec),
                prec: prec as u32,
                tolerance: tolerance as u32,
                reach,
                shortfall: 0.0,
            }
        };

        let allows = |other| method == Method::Auto || method == other;
        let mut plans = Vec::new();
        if allows(Method::Definition) {
            plans
                .push(plan(Method::Definition, 0.0, &|prec| self.sizes.definition(n, prec, needs)));
        }
        if allows(Method::Lattice) && self.obstacles[0].is_none() {
            plans.push(plan(Method::Lattice, log_n + 16.0, &|prec| {
                self.lattice(n, tolerance as u32, prec)
            }));
        }
        if allows(Method::Replica) && self.obstacles[1].is_none() {
            let (depth, shortfall, is_bounded) = self.depth(reach, log_n);
            let seconds = |depth, prec| {
                self.sketches.len() as f64 * self.sizes.replica(depth, log_n, prec, self.wanted)
            };
            let plan =
                plan(Method::Replica, 2.0 * depth as f64 + 3.0, &|prec| seconds(depth, prec));
            // The sum stops by itself once it is deep enough, so the margin is seldom paid for.
            let margin = (0..=2 + depth / 4)
                .rfind(|more| seconds(depth + more, plan.prec.into()) <= self.budget);
            let reach = Reach {
                depth: depth + margin.unwrap_or(0),
                bound_from: is_bounded.then_some(depth),
                ..reach
            };
            plans.push(Plan { reach, shortfall, ..plan });
        }
        plans.retain(|plan| method != Method::Auto || plan.shortfall < 30.0);
        plans.sort_by(|a, b| {
            (a.shortfall > 0.0).cmp(&(b.shortfall > 0.0)).then(a.seconds.total_cmp(&b.seconds))
        });
        plans
    }

    fn lattice(&self, n: f64, bits: u32, prec: f64) -> f64 {
        let component = |sketch: &Sketch| {
            let scale = sketch.log_unit.exp2() / n;
            let exponents: Vec<Vec<f64>> = sketch
                .exponents
                .iter()
                .map(|row| row.iter().map(|x| x * scale).collect())
                .collect();
            let shape = lattice::Shape {
                n,
                log_weights: &sketch.log_weights,
                log_law: &sketch.log_law,
                exponents: &exponents,
                bits,
            };
            lattice::cost(&shape)
                + 10.0 * (self.sizes.hypotheses * self.sizes.outcomes) as f64 * cost::product(prec)
        };
        if n < 1e18 { self.sketches.iter().map(component).sum() } else { f64::INFINITY }
    }

    /// The depth that the replica sum should need, or else its best; by how many bits it then misses; and whether a bound ends it.
    fn depth(&self, reach: Reach, log_n: f64) -> (usize, f64, bool) {
        let mut streams: Vec<_> =
            self.sketches.iter().map(|sketch| sketch.log_moments(log_n)).collect();
        let (mut moments, mut depth) = (Vec::new(), 0);
        let bound = |q: usize| {
            self.sketches
                .iter()
                .map(|sketch| sketch.log_bound(q, log_n))
                .fold(f64::NEG_INFINITY, f64::max)
        };
        loop {
            moments.push(
                streams.iter_mut().filter_map(Iterator::next).fold(f64::NEG_INFINITY, f64::max),
            );
            if reach.is_met(depth, |m| moments[m]) {
                return (depth, 0.0, false);
            }
            if self.can_bound
                && depth > 0
                && reach.is_met(depth + 1, |m| if m > depth { bound(m) } else { moments[m] })
            {
                return (depth, 0.0, true);
            }
            if depth > 3 && (moments[depth] >= moments[depth - 1] || depth == DEEPEST) {
                let shortfall = reach.bits.into_iter().fold(0.0, f64::max) + moments[depth - 1];
                return (depth - 1, shortfall.max(1.0), false);
            }
            depth += 1;
        }
    }

    /// Why the plans over the budget are out, and whether a larger budget would bring one in.
    pub fn obstacle(&self, method: Method, bits: u32, settings: &Settings) -> (String, bool) {
        let is_next = |plan: &Plan| plan.seconds.is_finite() && !settings.affords(plan.seconds);
        match self.plans_at(method, bits, self.log_n).into_iter().find(is_next) {
            Some(plan) => (
                over_budget(&format!("the {} method", name(plan.method)), plan.seconds, settings),
                true,
            ),
            None => {
                ("this is beyond the time and memory of every method that applies".into(), false)
            }
        }
    }

    /// Says why there is no plan within the budget, and what would fit.
    pub fn refusal(&self, method: Method, bits: u32, settings: &Settings) -> Error {
        let fits = |bits: u32, log_n: f64| {
            self.plans_at(method, bits, log_n)
                .iter()
                .any(|plan| plan.shortfall == 0.0 && settings.affords(plan.seconds))
        };
        let mut options = Vec::new();
        let fewer = std::iter::successors(
            Some(crate::number::digits_in(f64::from(bits) - 8.0)),
            |digits| Some(digits * 4 / 5),
        );
        if let Some(digits) = fewer
            .take_while(|digits| *digits > 0)
            .find(|digits| fits(crate::number::bits_for(*digits) + 8, self.log_n))
        {
            options.push(format!("`--digits {digits}`"));
        }
        let sizes = (0..60).flat_map(|power| [1.0, 2.0, 5.0].map(|lead| lead * 10f64.powi(power)));
        let (smaller, larger): (Vec<f64>, Vec<f64>) =
            sizes.partition(|n| n.log2() < self.log_n - 1e-9);
        options.extend(
            smaller
                .into_iter()
                .rfind(|n| fits(bits, n.log2()))
                .map(|n| format!("n = {}", short(n))),
        );
        options.extend(
            larger
                .into_iter()
                .find(|n| fits(bits, n.log2()))
                .map(|n| format!("n = {} or more, if gamma stays the same", short(n))),
        );
        if method != Method::Auto
            && self
                .plans_at(Method::Auto, bits, self.log_n)
                .iter()
                .any(|plan| settings.affords(plan.seconds))
        {
            options.push("`--method auto`, except for a claim with `==`".into());
        }
        let (cause, is_finite) = self.obstacle(method, bits, settings);
        options.extend(is_finite.then(|| "a larger `--budget`".into()));
        let advice =
            if options.is_empty() { "a smaller model".into() } else { options.join(", or ") };
        Error::limit(format!("{cause}; what would fit: {advice}"))
    }
}

pub fn over_budget(what: &str, seconds: f64, settings: &Settings) -> String {
    format!(
        "{what} would take about {} s, over the budget of {} s",
        short(wall_seconds(seconds)),
        settings.budget()
    )
}

/// To two digits.
fn short(x: f64) -> String {
    let rounded: f64 = format!("{x:.1e}").parse().unwrap_or(x);
    if (1e-3..1e6).contains(&rounded) { rounded.to_string() } else { format!("{rounded:e}") }
}

pub fn name(method: Method) -> &'static str {
    ["auto", "definition", "lattice", "replica"][method as usize]
}

/// Why the few statistics of the fast methods do not serve, if they do not.
pub fn fast_obstacle<T: Scalar>(model: &Finite<T>, needs: &Needs) -> Option<&'static str> {
    let has_full_laws =
        matches!(&model.data, Data::Independent(laws) if !laws.iter().flatten().any(Zero::is_zero));
    if needs.quantities().any(Quantity::needs_definition) {
        Some("`tv`, `leakage`, `cmi` and `f_information` need a sum from the definition")
    } else if !model.is_bounded() {
        Some("it needs a finite gamma and a finite loss")
    } else if needs.has(Jensen) && !has_full_laws && model.data.kind() != DataKind::Iid {
        Some("`jensen` needs independent samples that can each take every outcome")
    } else {
        None
    }
}
