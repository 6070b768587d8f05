//! The hypotheses of theorems and bounds. Those on a model's numbers are tested at each n in question.

use strum::{EnumString, VariantNames};

use super::vocabulary::Meanings;
use crate::error::{Error, Place, Result, suggestion};
use crate::family::{Dirichlet, Gaussian, Model, finite::Table};
use crate::formula::{Expr, Formula};
use crate::measure::{Condition, Guard, Quantity, Symbol};
use crate::model::{DataKind, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Assumption {
    Iid,
    Independent,
    SameLaw,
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

impl Assumption {
    pub fn named(name: &Place) -> Result<Self> {
        name.text().parse().map_err(|_| {
            let (list, hint) = (
                Self::VARIANTS.join(", "),
                suggestion(name.text(), Self::VARIANTS.iter().copied()),
            );
            name.error(format!("unknown assumption `{}`; they are {list}{hint}", name.text()))
        })
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Iid => "i.i.d. samples, with no other law for the test",
            Self::Independent => "independent samples, with no other law for the test",
            Self::SameLaw => "that there is no other law for the test",
            Self::Bounded => "a bounded loss",
            Self::UnitLoss => "a loss in [0, 1]",
            Self::Gibbs => "a posterior built on the loss itself, with a finite gamma",
            Self::PositiveGamma => "gamma > 0",
            Self::FixedGamma => "a finite gamma that does not depend on n",
            Self::Informative => "a posterior that depends on the samples",
            Self::Finite => "finitely many hypotheses and outcomes",
            Self::Gaussian => "the Gaussian mean model",
            Self::BetaBernoulli => "the Beta-Bernoulli model",
        }
    }

    /// Whether the way in which the model is written allows it.
    fn fits(self, model: &Model) -> bool {
        match self {
            Self::Iid | Self::Independent if model.family.has_test_law() => false,
            Self::SameLaw => !model.family.has_test_law(),
            Self::Iid => model.family.data_kind() == DataKind::Iid,
            Self::Independent => {
                matches!(model.family.data_kind(), DataKind::Iid | DataKind::Independent)
            }
            Self::Gibbs => !model.family.has_surrogate(),
            Self::FixedGamma => !model.parameters.name_varies(Name::GAMMA),
            Self::Finite => model.family_as::<Table>().is_some() || model.is_any(),
            Self::Gaussian => model.family_as::<Gaussian>().is_some(),
            Self::BetaBernoulli => {
                model.family_as::<Dirichlet>().is_some_and(Dirichlet::is_beta_bernoulli)
            }
            Self::Bounded | Self::UnitLoss | Self::PositiveGamma | Self::Informative => true,
        }
    }

    /// A number of the model, and what it has to be.
    fn test(self, model: &Model, place: &Place) -> Result<Option<(Formula<Symbol>, Condition)>> {
        let parsed = |text: &str| {
            Formula::resolve(&Expr::parse(&Place::new("assumption", text))?, &Meanings(model))
        };
        Ok(Some(match self {
            Self::Bounded => (parsed("loss_max")?, Condition::Finite),
            Self::UnitLoss => (parsed("min(loss_min, 1 - loss_max)")?, Condition::NotNegative),
            Self::Gibbs | Self::FixedGamma => (parsed("gamma")?, Condition::Finite),
            Self::PositiveGamma => (parsed("gamma")?, Condition::Positive),
            Self::Informative => (
                Formula::symbol(Symbol::Quantity(Quantity::Dependence), Vec::new(), place),
                Condition::Positive,
            ),
            Self::Iid
            | Self::Independent
            | Self::SameLaw
            | Self::Finite
            | Self::Gaussian
            | Self::BetaBernoulli => {
                return Ok(None);
            }
        }))
    }

    fn refusal(self, owner: &str) -> String {
        format!("{owner} assumes {}", self.describe())
    }

    /// Fails if the way in which the model is written is outside the hypotheses of `owner`.
    pub fn check_all(all: &[Self], model: &Model, owner: &str) -> Result<()> {
        let unmet = all.iter().find(|assumption| !assumption.fits(model));
        unmet.map_or(Ok(()), |unmet| Err(Error::not_applicable(unmet.refusal(owner))))
    }

    /// `formula`, with no value where the model's numbers are outside them. An error points at `place`.
    pub(super) fn guard_all(
        all: &[Self],
        model: &Model,
        owner: &str,
        formula: Formula<Symbol>,
        place: &Place,
    ) -> Result<Formula<Symbol>> {
        all.iter().try_rfold(formula, |formula, assumption| {
            let Some((number, condition)) = assumption.test(model, place)? else {
                return Ok(formula);
            };
            let guard = Symbol::Guarded(Guard { condition, refusal: assumption.refusal(owner) });
            Ok(Formula::symbol(guard, vec![number, formula], place))
        })
    }
}
