//! Formulas about one model, and one pass at their values.

use rug::Integer;

use super::Enclosure;
use super::discrete::finer;
use super::interval::Interval;
use super::plan::{self, Planner};
use super::scope::{Instance, Values};
use super::vocabulary::{Needs, resolve};
use super::{Method, Settings, beta, definition, exactness, gaussian};
use crate::error::{Error, Remedy, Result};
use crate::formula::{Array, Expr};
use crate::model::{Constants, Finite, Kind, Model, Size};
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

/// What a method found, before the formulas are applied.
pub(super) struct Found<T> {
    pub constants: Constants<T>,
    pub values: Values<T>,
    pub labels: [Vec<usize>; 2],
    pub method: &'static str,
    pub dead_end: Option<String>,
}

impl<T> Found<T> {
    pub fn new(constants: Constants<T>, values: Values<T>, method: &'static str) -> Self {
        Self { constants, values, labels: Default::default(), method, dead_end: None }
    }
}

impl<'a> Query<'a> {
    pub fn new(model: &'a Model, formulas: &[Expr], settings: &'a Settings) -> Result<Self> {
        let formulas: Vec<Expr> = formulas
            .iter()
            .map(|formula| resolve(formula, model, settings))
            .collect::<Result<_>>()?;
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
        self.with_formulas(vec![formula.clone()])
    }

    fn with_formulas(&self, formulas: Vec<Expr>) -> Self {
        Self { needs: Needs::of(&formulas), formulas, ..*self }
    }

    /// Whether the formulas need a sum over the samples.
    pub fn has_sums(&self) -> bool {
        self.needs.sums()
    }

    /// The same query for some of its formulas.
    pub fn only(&self, kept: &[usize]) -> Self {
        self.with_formulas(kept.iter().map(|&at| self.formulas[at].clone()).collect())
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
        let rule = discrete
            .is_interval()
            .then(|| Interval::new(discrete, &constants)?.quadrature(finer(bits), self.settings))
            .transpose()?;
        let model = discrete.instantiate(&constants, rule.as_ref())?;
        if !self.needs.sums() || model.ignores_samples() {
            return Ok(1e-5);
        }
        if self.exact {
            return exactness::seconds(&model, &self.needs);
        }
        let plans = Planner::new(&model, &self.needs, self.settings)?.plans(self.method, bits)?;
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
                let values =
                    gaussian::measures(&model.instantiate(&constants)?, &constants, &self.needs)?;
                self.apply(Found::new(constants, values, "gaussian"))
            }
            Kind::BetaBernoulli(model) => {
                let task = self
                    .announce("the sum over the types", beta::seconds(&constants.n, &self.needs))?;
                let values = beta::measures(
                    &model.instantiate(&constants)?,
                    &constants.n,
                    &self.needs,
                    task,
                )?;
                self.apply(Found::new(constants, values, "definition"))
            }
            Kind::Discrete(model) if model.is_interval() => {
                self.on_interval(model, constants, n, bits)
            }
            Kind::Discrete(model) => self.apply(self.on_finite(model, None, constants, n, bits)?),
        }
    }

    /// The formulas in doubles, on a model of the same kind as this query's. Nothing is certified.
    pub fn estimate(&self, model: &Finite<f64>) -> Result<Vec<Enclosure<f64>>> {
        let constants = Constants::of_gamma(model.gamma, model.n.clone());
        let values = definition::measures(
            model,
            &constants,
            &self.needs,
            true,
            self.settings.monitor.task(0.0),
        )?;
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
        let Found { constants, values, labels, method, dead_end } = found;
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
            Ok(Enclosure { array, labels, method, is_estimated: false, dead_end: dead_end.clone() })
        };
        self.formulas.iter().map(enclose).collect()
    }
}
