//! The hypotheses of theorems and bounds, as tests of a model.

use num_traits::Zero;
use rug::Integer;

use super::{Goal, Query, Settings};
use crate::error::{Place, Result, suggestion};
use crate::formula::Expr;
use crate::model::{DataKind, Kind, Model, Size};
use crate::number::{Real, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    Iid,
    Independent,
    Bounded,
    UnitLoss,
    Gibbs,
    PositiveGamma,
    FixedGamma,
    Informative,
    Finite,
    Gaussian,
    BetaBernoulli,
}

const ALL: [(Assumption, &str, &str); 11] = [
    (Assumption::Iid, "iid", "i.i.d. samples"),
    (Assumption::Independent, "independent", "independent samples"),
    (Assumption::Bounded, "bounded", "a bounded loss"),
    (Assumption::UnitLoss, "unit-loss", "a loss in [0, 1]"),
    (Assumption::Gibbs, "gibbs", "a posterior built on the loss itself, with a finite gamma"),
    (Assumption::PositiveGamma, "positive-gamma", "gamma > 0"),
    (Assumption::FixedGamma, "fixed-gamma", "a finite gamma that does not depend on n"),
    (Assumption::Informative, "informative", "a posterior that depends on the samples"),
    (Assumption::Finite, "finite", "finitely many hypotheses and outcomes"),
    (Assumption::Gaussian, "gaussian", "the Gaussian mean model"),
    (Assumption::BetaBernoulli, "beta-bernoulli", "the Beta-Bernoulli model"),
];

/// Where a model's numbers depend on n, an assumption is tested at this one.
const TYPICAL_N: u32 = 1000;

impl Assumption {
    pub fn named(name: &Place) -> Result<Self> {
        let names = ALL.map(|(_, name, _)| name);
        let unknown = || {
            let hint = suggestion(name.text(), names);
            name.error(format!(
                "unknown assumption `{}`; they are {}{hint}",
                name.text(),
                names.join(", ")
            ))
        };
        ALL.iter()
            .find(|(_, known, _)| *known == name.text())
            .map(|(assumption, ..)| *assumption)
            .ok_or_else(unknown)
    }

    pub fn describe(self) -> &'static str {
        ALL[self as usize].2
    }

    pub fn holds(self, model: &Model, settings: &Settings) -> Result<bool> {
        let n = Integer::from(TYPICAL_N);
        let constants = || model.constants::<Real>(Size::new(&n, 128));
        let settings = Settings { exact: false, ..settings.clone() };
        let value = |text: &str| -> Result<Real> {
            let query =
                Query::new(model, &[Expr::parse(&Place::new("assumption", text))?], &settings)?;
            Ok(query
                .refine(&n, Goal { bits: 8, cap: 200 })?
                .remove(0)
                .array
                .into_values()
                .remove(0))
        };
        let is_finite = model.discrete().is_some_and(|model| !model.is_interval());
        Ok(match self {
            Self::Iid => model.data_kind() == DataKind::Iid,
            Self::Independent => matches!(model.data_kind(), DataKind::Iid | DataKind::Independent),
            Self::Bounded => !value("loss_max")?.is_infinite() && !value("loss_min")?.is_infinite(),
            Self::UnitLoss => {
                !value("min(loss_min, 1 - loss_max)")?.sign().is_some_and(|sign| sign.is_lt())
            }
            Self::Gibbs => {
                model.discrete().is_none_or(|model| model.energy.is_none())
                    && !constants()?.gamma().is_infinite()
            }
            Self::PositiveGamma => !constants()?.gamma().is_zero(),
            Self::FixedGamma => {
                !model.varies_with_n("gamma") && !constants()?.gamma().is_infinite()
            }
            Self::Informative => match model.discrete() {
                Some(discrete) if is_finite => {
                    !discrete.instantiate(&constants()?, None)?.ignores_samples()
                }
                _ => value("mi")?.sign().is_some_and(|sign| sign.is_gt()),
            },
            Self::Finite => is_finite,
            Self::Gaussian => matches!(*model.kind, Kind::Gaussian(_)),
            Self::BetaBernoulli => matches!(*model.kind, Kind::BetaBernoulli(_)),
        })
    }
}
