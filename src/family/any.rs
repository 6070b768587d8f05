//! Every finite model with i.i.d. samples, finite losses and a fixed gamma, at once.

use std::sync::Arc;

use rug::Integer;

use super::deriving::{Derived, Deriving, General, constant, everywhere, no_formula};
use super::read::Kind;
use super::{AtSize, Enveloped, Family, Fitter, Growing, Spanning};
use crate::algebra::{Graph, Side, Symbolic};
use crate::error::{Error, Result};
use crate::evidence::{Known, Provenance};
use crate::formula::{Array, Axis, Formula, Scope};
use crate::measure::{Answer, Answers, Quantity, Question, Reduction, Symbol, Values};
use crate::method::moments;
use crate::model::{Constants, DataKind, Name};
use crate::number::{Arithmetic, Expansion, Real, SmallestScale};
use crate::precision::CERTIFIED_SPARE_DIGITS;

/// The name of the model, and of its kind.
pub const ANY: &str = "any";

pub const KIND: Kind = Kind {
    name: ANY,
    recognises: |_| true,
    keys: &["kind", "gamma"],
    default_gamma: None,
    read: |_| Ok(Arc::new(AnyModel)),
};

/// Its gamma stands for any, unless it is set.
pub const TEXT: &str = "kind = \"any\"\ngamma = 1\n";

#[derive(Debug)]
pub struct AnyModel;

fn no_numbers<T>() -> Result<T> {
    Err(Error::input(
        "`any` stands for every model, and so has formulas but no numbers; use it in `series`, `limit` or `check`",
    ))
}

impl Family for AnyModel {
    fn data_kind(&self) -> DataKind {
        DataKind::Iid
    }

    fn has_surrogate(&self) -> bool {
        false
    }

    fn has_test_law(&self) -> bool {
        false
    }

    fn caveat(&self, _: &Question) -> Option<&'static str> {
        None
    }

    fn formulas(&self) -> Vec<&Formula<Name>> {
        Vec::new()
    }

    fn lacks(&self, symbol: &Symbol, _: &[Formula<Symbol>]) -> Option<&'static str> {
        let has = match symbol {
            Symbol::Name(_) | Symbol::Guarded(_) | Symbol::Moment(_) => true,
            Symbol::Quantity(x) => {
                moments::gives(*x) || matches!(x, Quantity::Loss | Quantity::Risk)
            }
            Symbol::Reduction(reduction, _) => {
                matches!(reduction, Reduction::Mean | Reduction::Variance)
            }
            Symbol::Sample(_) | Symbol::OverSamples(_) | Symbol::Subset | Symbol::Variant(_) => {
                false
            }
        };
        (!has).then_some("it is not a polynomial in the moments of the loss; name one model")
    }

    fn validate(&self, _: &Constants<Real>) -> Result<()> {
        Ok(())
    }

    fn lengths(&self, _: &Integer) -> [usize; 3] {
        [1; 3]
    }

    fn spare_digits(&self) -> u32 {
        CERTIFIED_SPARE_DIGITS
    }

    fn seconds(&self, _: &AtSize) -> Result<f64> {
        no_numbers()
    }

    fn enclose(&self, _: &AtSize) -> Result<Answers> {
        no_numbers()
    }

    fn envelop(&self, _: &Spanning) -> Result<Enveloped> {
        no_numbers()
    }

    fn expand(&self, _: &Growing) -> Result<Answers<Expansion>> {
        no_numbers()
    }

    fn estimate(&self, _: &Growing, _: &dyn Fitter) -> Result<Answers<Expansion>> {
        no_numbers()
    }

    fn derive(&self, request: &Deriving) -> Result<Known<Derived>> {
        let Deriving { question, constants, order, budget, .. } = *request;
        let (quantities, gamma) = (question.named(), constant(&everywhere(constants.gamma()))?);
        let task =
            budget.announce("the formula", moments::seconds_to_derive(&quantities, order))?;
        let mut values = Values::default();
        for (quantity, series) in moments::formulas(&quantities, &gamma, order, budget)? {
            values.set_number(quantity, request.at_one_over_n(&series));
        }
        task.advance(1.0)?;
        for (quantity, has) in [(Quantity::Loss, [true; 2]), (Quantity::Risk, [true, false])] {
            values.set_number(quantity, General::constant(Symbolic::of_moments(&Graph::loss(has))));
        }
        let scope = Generic { request, values };
        let answer = |formula: &Formula<Symbol>| {
            Ok(Answer { array: formula.evaluate(&scope)?, labels: Arc::default() })
        };
        let answers = question.formulas.iter().map(answer).collect::<Result<_>>()?;
        Ok(Known::new(
            Derived { answers, definitions: Default::default(), period: 1 },
            Provenance::of("moments"),
        ))
    }
}

/// An array is one polynomial, in graphs whose roots are its indices.
struct Generic<'a> {
    request: &'a Deriving<'a>,
    values: Values<General>,
}

fn mean(x: &General, axis: Axis) -> General {
    match axis {
        Axis::Hypothesis => x.converted(|c| c.mean(Side::Hypothesis), |_| None),
        Axis::Outcome => x.converted(|c| c.mean(Side::Sample), |_| None),
        Axis::Position => x.clone(),
    }
}

impl Scope<General, Symbol> for Generic<'_> {
    fn prec(&self) -> u32 {
        self.request.constants.n.prec
    }

    fn scale(&self) -> &SmallestScale {
        &self.request.constants.scale
    }

    fn check_clock(&self) -> Result<()> {
        self.request.budget.check_clock()
    }

    fn symbol(&self, symbol: &Symbol, formula: &Formula<Symbol>) -> Result<Array<General>> {
        let argument = || formula.children()[0].evaluate_number(self);
        Ok(Array::number(match symbol {
            Symbol::Name(name) => everywhere(self.request.constants.get(*name, &[])),
            Symbol::Quantity(quantity) => self.values.number(*quantity)?,
            Symbol::Guarded(guard) => {
                return Err(no_formula(&format!("{}, which not every model meets", guard.refusal)));
            }
            Symbol::Moment(moment) => General::constant(Symbolic::of_moments(moment)),
            Symbol::Reduction(Reduction::Mean, axis) => mean(&argument()?, *axis),
            Symbol::Reduction(Reduction::Variance, axis) => {
                let x = argument()?;
                mean(&(x.clone() - mean(&x, *axis)).square(), *axis)
            }
            Symbol::Reduction(..)
            | Symbol::Sample(_)
            | Symbol::OverSamples(_)
            | Symbol::Subset
            | Symbol::Variant(_) => {
                return no_numbers();
            }
        }))
    }
}
