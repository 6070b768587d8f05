//! A query on a model with finitely many outcomes: from the plan to the sums.

use super::interval::Interval;
use super::plan::{self, Plan, Planner};
use super::query::Found;
use super::scope::Values;
use super::statistics::{Wanted, components};
use super::{Enclosure, Query};
use super::{Method, definition, exactness, finite, replica, statistics};
use crate::error::Result;
use crate::formula::{Axis, Expr};
use crate::model::{Constants, Discrete, Finite, Quadrature, Quantity};
use crate::number::{Real, Scalar};
use rug::Integer;

impl Query<'_> {
    /// Takes the finer of two rules, and twice their difference as its error.
    pub(super) fn on_interval(
        &self,
        model: &Discrete,
        constants: Constants<Real>,
        n: &Integer,
        bits: u32,
    ) -> Result<Vec<Enclosure>> {
        let interval = Interval::new(model, &constants)?;
        let by_rule = |resolution: u32| {
            let rule = interval.quadrature(resolution, self.settings)?;
            let mut found = self.on_finite(model, Some(&rule), constants.clone(), n, bits)?;
            if self.needs.any(&[Quantity::LossMin, Quantity::LossMax]) {
                let (least, greatest) =
                    interval.loss_range(&rule.nodes, &found.labels[1], resolution)?;
                found.values.set_number(Quantity::LossMin, least);
                found.values.set_number(Quantity::LossMax, greatest);
            }
            self.apply(found)
        };
        let (fine, coarse) = (by_rule(finer(bits))?, by_rule(bits + 8)?);
        let settle = |((fine, coarse), formula): ((Enclosure, Enclosure), &Expr)| {
            if fine.array.has(Axis::Hypothesis) {
                return Err(formula.place().error(
                    "on an interval there is no list of hypotheses; reduce this with `mean_w` or `var_w`",
                ));
            }
            let array = fine.array.zip(&coarse.array, |fine, coarse| {
                match (fine.clone() - coarse) * Real::whole(2) {
                    _ if fine == coarse => fine.clone(),
                    change => {
                        Real::Ball(fine.ball(0).into_owned().widened(change.ball(0).largest()))
                    }
                }
            })?;
            Ok(Enclosure { array, is_estimated: true, ..fine })
        };
        fine.into_iter().zip(coarse).zip(&self.formulas).map(settle).collect()
    }

    pub(super) fn on_finite(
        &self,
        discrete: &Discrete,
        rule: Option<&Quadrature<Real>>,
        constants: Constants<Real>,
        n: &Integer,
        bits: u32,
    ) -> Result<Found<Real>> {
        let model = discrete.instantiate(&constants, rule)?;
        if let Some(found) = self.without_sums(&model, &constants)? {
            return Ok(found);
        }
        if self.exact {
            let task =
                self.announce("exact arithmetic", exactness::seconds(&model, &self.needs)?)?;
            let values = definition::measures(&model, &constants, &self.needs, true, task)?;
            return self.completed(&model, Found::new(constants, values, "definition"));
        }
        let planner = Planner::new(&model, &self.needs, self.settings)?;
        let (mut model, mut constants, mut best) = (model, constants, None);
        for plan in planner
            .plans(self.method, bits)?
            .into_iter()
            .filter(|plan| self.settings.affords(plan.seconds))
        {
            if plan.prec > constants.n.prec {
                constants = self.constants(n, plan.prec)?;
                model = discrete.instantiate(&constants, rule)?;
            }
            let (values, is_met) = self.run(&plan, &model, &constants)?;
            let dead_end = (!is_met).then(|| match self.method {
                Method::Auto => format!(
                    "{}; what would fit: that many digits",
                    planner.obstacle(self.method, bits, self.settings).0
                ),
                _ => "try fewer digits, or `--method auto`".into(),
            });
            best = Some(self.completed(
                &model,
                Found {
                    dead_end,
                    ..Found::new(constants.clone(), values, plan::name(plan.method))
                },
            )?);
            if is_met {
                break;
            }
        }
        best.ok_or_else(|| {
            let refusal = planner.refusal(self.method, bits, self.settings);
            refusal.restated(crate::ErrorKind::Limit, |cause| format!("at n = {n}, {cause}"))
        })
    }

    /// The sums by one plan, and whether they are as accurate as it meant them to be.
    fn run(
        &self,
        plan: &Plan,
        model: &Finite<Real>,
        constants: &Constants<Real>,
    ) -> Result<(Values<Real>, bool)> {
        let task = self.settings.monitor.task(plan.seconds);
        if plan.method == Method::Definition {
            return Ok((definition::measures(model, constants, &self.needs, false, task)?, true));
        }
        let (model, mut is_met) = (model.rounded(), true);
        let (parts, wanted) = (components(&model)?, Wanted::new(&self.needs, &model));
        let (task, mut solved) = (task.part(1.0 / parts.len() as f64), Vec::new());
        for part in parts {
            let statistics = if plan.method == Method::Lattice {
                statistics::by_lattice(&part, &model, wanted, plan.tolerance, task)?
            } else {
                let (statistics, is_narrow) =
                    replica::statistics(&part, &model.n, wanted, plan.reach, task)?;
                is_met &= is_narrow;
                statistics
            };
            solved.push((part, statistics));
        }
        Ok((
            statistics::measures(&model, &self.needs, &finite::closeness(&model), &solved)?,
            is_met,
        ))
    }

    /// The values, if no method is needed for them.
    pub(super) fn without_sums<T: Scalar>(
        &self,
        model: &Finite<T>,
        constants: &Constants<T>,
    ) -> Result<Option<Found<T>>> {
        let (mut values, method) = match self.needs.sums() {
            false => (Values::default(), "formula"),
            true if model.ignores_samples() => {
                (finite::independent(model, constants, &self.needs)?, "independence")
            }
            true => return Ok(None),
        };
        finite::add_given(model, &self.needs, &mut values)?;
        Ok(Some(Found {
            labels: model.labels.clone(),
            ..Found::new(constants.clone(), values, method)
        }))
    }

    /// Adds to a method's sums all that follows from them.
    pub(super) fn completed<T: Scalar>(
        &self,
        model: &Finite<T>,
        mut found: Found<T>,
    ) -> Result<Found<T>> {
        finite::add_single_sample(model, &self.needs, &mut found.values)?;
        finite::add_given(model, &self.needs, &mut found.values)?;
        Ok(Found { labels: model.labels.clone(), ..found })
    }
}

/// The resolution of the finer of two quadrature rules.
pub(super) fn finer(bits: u32) -> u32 {
    bits + bits / 4 + 32
}
