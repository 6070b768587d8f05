//! Formulas about one model, and one pass at their values.

use rug::Integer;

use super::interval::Interval;
use super::plan::{self, Plan, Planner};
use super::scope::{Instance, Values};
use super::statistics::{Wanted, components};
use super::vocabulary::{Needs, resolve};
use super::{Evidence, Method, Settings, beta, definition, exactness, finite, gaussian, replica, statistics};
use crate::error::{Error, Remedy, Result};
use crate::formula::{Array, Axis, Expr};
use crate::model::{Constants, Discrete, Finite, Kind, Model, Quadrature, Quantity, Size};
use crate::number::{Real, Scalar};

#[derive(Clone)]
pub struct Query<'a> {
    pub model: &'a Model,
    pub settings: &'a Settings,
    pub(super) formulas: Vec<Expr>,
    pub(super) needs: Needs,
    pub method: Method,
    /// Whether to sum in exact arithmetic.
    pub exact: bool,
    /// Whether a formula with no value gives [`Real::Undefined`], and not an error.
    pub lenient: bool,
}

/// The value of one formula.
#[derive(Clone, Debug)]
pub struct Enclosure<T = Real> {
    pub array: Array<T>,
    /// The places in the model's file of the hypotheses and the outcomes that the array has.
    pub labels: [Vec<usize>; 2],
    pub method: &'static str,
    /// Whether the radius holds an estimate, of the error of a quadrature.
    pub is_estimated: bool,
    /// Whether more precision would not help.
    pub is_final: bool,
}

impl<T> Enclosure<T> {
    pub fn number(value: T, method: &'static str) -> Self {
        Self {
            array: Array::number(value),
            labels: Default::default(),
            method,
            is_estimated: false,
            is_final: false,
        }
    }

    /// The same entries and origin, with other values.
    pub fn with<U>(&self, array: Array<U>) -> Enclosure<U> {
        Enclosure {
            array,
            labels: self.labels.clone(),
            method: self.method,
            is_estimated: self.is_estimated,
            is_final: self.is_final,
        }
    }

    pub fn map<U>(&self, function: impl FnMut(&T) -> U) -> Enclosure<U> {
        self.with(self.array.map(function))
    }

    pub fn axes(&self) -> impl Iterator<Item = Axis> {
        Axis::ALL.into_iter().filter(|axis| self.array.has(*axis))
    }

    /// The place of an entry on each axis, as the model's file counts; `None` for a number.
    pub fn index(&self, index: [usize; 3]) -> Option<Vec<usize>> {
        let label = |axis: Axis| {
            self.labels.get(axis as usize).map_or(index[2], |labels| labels[index[axis as usize]])
        };
        Some(self.axes().map(label).collect::<Vec<_>>()).filter(|labels| !labels.is_empty())
    }

    pub fn evidence(&self, value: &Real) -> Evidence {
        match (self.is_estimated, value.is_exact()) {
            (true, _) => Evidence::Estimated,
            (_, true) => Evidence::Exact,
            _ => Evidence::Certified,
        }
    }
}

/// What a method found, before the formulas are applied.
pub(super) struct Found<T> {
    pub constants: Constants<T>,
    pub values: Values<T>,
    pub labels: [Vec<usize>; 2],
    pub method: &'static str,
    pub is_final: bool,
}

impl<T> Found<T> {
    pub fn new(constants: Constants<T>, values: Values<T>, method: &'static str) -> Self {
        Self { constants, values, labels: Default::default(), method, is_final: false }
    }
}

impl<'a> Query<'a> {
    pub fn new(model: &'a Model, formulas: &[Expr], settings: &'a Settings) -> Result<Self> {
        let formulas: Vec<Expr> =
            formulas.iter().map(|formula| resolve(formula, model, settings)).collect::<Result<_>>()?;
        let needs = Needs::of(&formulas);
        Ok(Self {
            model,
            settings,
            formulas,
            needs,
            method: settings.method,
            exact: settings.exact,
            lenient: false,
        })
    }

    /// The first formula, with the bounds that it names written out.
    pub fn formula(&self) -> &Expr {
        &self.formulas[0]
    }

    /// The same query for a formula made from the parts of its own.
    pub fn about(&self, formula: &Expr) -> Self {
        let formulas = vec![formula.clone()];
        Self { needs: Needs::of(&formulas), formulas, ..*self }
    }

    /// Whether the formulas need a sum over the samples.
    pub fn has_sums(&self) -> bool {
        self.needs.sums()
    }

    /// The same query for some of its formulas.
    pub fn only(&self, kept: &[usize]) -> Self {
        let formulas: Vec<Expr> = kept.iter().map(|&at| self.formulas[at].clone()).collect();
        Self { needs: Needs::of(&formulas), formulas, ..*self }
    }

    /// Refuses at once if the first pass over all of `sizes` is over the budget, though each alone may fit.
    pub fn check_budget(&self, sizes: &[Integer], bits: u32, copies: usize) -> Result<()> {
        if sizes.len() * copies == 1 {
            return Ok(());
        }
        // A long list is judged by a sample of it, largest n included.
        let stride = sizes.len().div_ceil(100);
        let mut total = 0.0;
        for n in sizes.iter().rev().step_by(stride) {
            let seconds = self.cost(n, bits).unwrap_or(0.0);
            if !self.settings.affords(seconds) {
                // This has the refusal for a single n, which says what would fit.
                self.enclose(n, bits)?;
                continue;
            }
            total += seconds * (stride * copies) as f64;
        }
        self.affordable("this list of n", total)
    }

    pub(super) fn constants(&self, n: &Integer, prec: u32) -> Result<Constants<Real>> {
        self.model.constants(Size::new(n, prec))
    }

    /// A precision that is enough where nothing but the model's own formulas cancels.
    pub(super) fn plain_precision(n: &Integer, bits: u32) -> u32 {
        (bits + 2 * n.significant_bits() + 24).next_multiple_of(64)
    }

    /// The estimated seconds, on one thread, of [`Self::enclose`]; infinite if no method can do it.
    pub fn cost(&self, n: &Integer, bits: u32) -> Result<f64> {
        let constants = self.constants(n, Self::plain_precision(n, bits))?;
        let discrete = match &*self.model.kind {
            Kind::Gaussian(_) => return Ok(1e-4),
            Kind::BetaBernoulli(_) => return Ok(beta::seconds(&constants.n, &self.needs)),
            Kind::Discrete(discrete) => discrete,
        };
        let idle = self.settings.monitor.task(0.0);
        let rule = discrete
            .is_interval()
            .then(|| Interval::new(discrete, &constants)?.quadrature(finer(bits), idle))
            .transpose()?;
        let model = discrete.instantiate(&constants, rule.as_ref())?;
        if !self.needs.sums() || model.ignores_samples() {
            return Ok(1e-5);
        }
        if self.exact {
            return exactness::seconds(&model, &self.needs);
        }
        let plans = Planner::new(&model, &self.needs)?.plans(self.method, bits)?;
        let seconds = plans
            .iter()
            .filter(|plan| plan.shortfall == 0.0)
            .map(|plan| plan.seconds)
            .fold(f64::INFINITY, f64::min);
        Ok(seconds * if rule.is_some() { 1.7 } else { 1.0 } + 1e-4)
    }

    /// The formulas at `n`, aiming at a relative accuracy of `bits`. The radii say what was reached.
    pub fn enclose(&self, n: &Integer, bits: u32) -> Result<Vec<Enclosure>> {
        self.settings.monitor.task(0.0).advance(0.0)?;
        let constants = self.constants(n, Self::plain_precision(n, bits))?;
        match &*self.model.kind {
            Kind::Gaussian(model) => {
                let values = gaussian::measures(&model.instantiate(&constants)?, &constants, &self.needs)?;
                self.apply(Found::new(constants, values, "gaussian"))
            }
            Kind::BetaBernoulli(model) => {
                let task =
                    self.announce("the sum over the types", beta::seconds(&constants.n, &self.needs))?;
                let values =
                    beta::measures(&model.instantiate(&constants)?, &constants.n, &self.needs, task)?;
                self.apply(Found::new(constants, values, "definition"))
            }
            Kind::Discrete(model) if model.is_interval() => self.on_interval(model, constants, n, bits),
            Kind::Discrete(model) => self.apply(self.on_finite(model, None, constants, n, bits)?),
        }
    }

    /// The formulas in doubles, on a model of the same kind as this query's. Nothing is certified.
    pub fn estimate(&self, model: &Finite<f64>) -> Result<Vec<Enclosure<f64>>> {
        let constants = Constants::of_gamma(model.gamma, model.n.clone());
        let values =
            definition::measures(model, &constants, &self.needs, true, self.settings.monitor.task(0.0))?;
        self.apply(self.completed(model, Found::new(constants, values, "definition"))?)
    }

    pub(super) fn announce(&self, what: &str, seconds: f64) -> Result<super::monitor::Task<'_>> {
        self.affordable(what, seconds).map(|()| self.settings.monitor.task(seconds))
    }

    pub fn affordable(&self, what: &str, seconds: f64) -> Result<()> {
        if !self.settings.affords(seconds) {
            let cause = if seconds.is_finite() {
                plan::over_budget(what, seconds, self.settings)
            } else {
                format!("{what} is out of reach")
            };
            return Err(Error::limit(format!(
                "{cause}; what would fit: a smaller request, or a larger `--budget`"
            )));
        }
        Ok(())
    }

    pub(super) fn apply<T: Scalar>(&self, found: Found<T>) -> Result<Vec<Enclosure<T>>> {
        let Found { constants, values, labels, method, is_final } = found;
        let instance = Instance {
            constants: &constants,
            values,
            needs: &self.needs,
            lengths: [labels[0].len(), labels[1].len()],
        };
        let enclose = |formula: &Expr| {
            let array = match formula.evaluate(&instance) {
                Err(error) if self.lenient && error.remedy() == Remedy::Skip => {
                    Array::number(T::from_real(Real::Undefined))
                }
                result => result?,
            };
            let labels = if array.shape() != [0; 3] { labels.clone() } else { Default::default() };
            Ok(Enclosure { array, labels, method, is_estimated: false, is_final })
        };
        self.formulas.iter().map(enclose).collect()
    }

    /// Takes the finer of two rules, and twice their difference as its error.
    fn on_interval(
        &self,
        model: &Discrete,
        constants: Constants<Real>,
        n: &Integer,
        bits: u32,
    ) -> Result<Vec<Enclosure>> {
        let interval = Interval::new(model, &constants)?;
        let by_rule = |resolution: u32| {
            let rule = interval.quadrature(resolution, self.settings.monitor.task(0.0))?;
            let mut found = self.on_finite(model, Some(&rule), constants.clone(), n, bits)?;
            if self.needs.any(&[Quantity::LossMin, Quantity::LossMax]) {
                let (least, greatest) = interval.loss_range(&rule.nodes, &found.labels[1], resolution)?;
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
                    change => Real::Ball(fine.ball(0).into_owned().widened(change.ball(0).largest())),
                }
            })?;
            Ok(Enclosure { array, is_estimated: true, ..fine })
        };
        fine.into_iter().zip(coarse).zip(&self.formulas).map(settle).collect()
    }

    fn on_finite(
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
            let task = self.announce("exact arithmetic", exactness::seconds(&model, &self.needs)?)?;
            let values = definition::measures(&model, &constants, &self.needs, true, task)?;
            return self.completed(&model, Found::new(constants, values, "definition"));
        }
        let planner = Planner::new(&model, &self.needs)?;
        let mut best = None;
        for plan in
            planner.plans(self.method, bits)?.into_iter().filter(|plan| self.settings.affords(plan.seconds))
        {
            let constants = self.constants(n, plan.prec.max(constants.n.prec))?;
            let model = discrete.instantiate(&constants, rule)?;
            let (values, is_met) = self.run(&plan, &model, &constants)?;
            best = Some(self.completed(
                &model,
                Found { is_final: !is_met, ..Found::new(constants, values, plan::name(plan.method)) },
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
                let (statistics, is_narrow) = replica::statistics(&part, &model.n, wanted, plan.reach, task)?;
                is_met &= is_narrow;
                statistics
            };
            solved.push((part, statistics));
        }
        Ok((statistics::measures(&model, &self.needs, &finite::closeness(&model), &solved)?, is_met))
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
        Ok(Some(Found { labels: model.labels.clone(), ..Found::new(constants.clone(), values, method) }))
    }

    /// Adds to a method's sums all that follows from them.
    pub(super) fn completed<T: Scalar>(&self, model: &Finite<T>, mut found: Found<T>) -> Result<Found<T>> {
        finite::add_single_sample(model, &self.needs, &mut found.values)?;
        finite::add_given(model, &self.needs, &mut found.values)?;
        Ok(Found { labels: model.labels.clone(), ..found })
    }
}

/// The resolution of the finer of two quadrature rules.
fn finer(bits: u32) -> u32 {
    bits + bits / 4 + 32
}
