//! The names that a formula about a model may use.

use strum::VariantNames;

use super::moment::moment;
use super::{Assumption, prelude};
use crate::error::{Place, Result};
use crate::family::{Model, is_taken};
use crate::formula::{
    Axis, BUILT_IN, DEFINED, Expr, Formula, MOMENT, Operation, Operator, Vocabulary, arguments,
    is_reserved,
};
use crate::measure::{
    OfSample, Over, Quantity, Recipe, Reduction, Symbol, Variant, axes, sample_part,
};
use crate::model::DataKind;

const SUBSET: &str = "mi_subset";

/// A model's own parameters hide the names that are built in.
pub struct Meanings<'a>(pub &'a Model);

/// Fails if `formula` has the axis s, or one of the `others`.
fn require_no(formula: &Formula<Symbol>, others: &[Axis]) -> Result<()> {
    if let Some(place) = sample_part(formula).map(Formula::place) {
        let advice = "reduce it with `mean_s`, `max_s`, `expect`, `prob` or `quantile`";
        return Err(place.error(format!("`{}` depends on the sample; {advice}", place.text())));
    }
    require_no_axis(formula, others)
}

fn require_no_axis(formula: &Formula<Symbol>, unwanted: &[Axis]) -> Result<()> {
    match unwanted.iter().find(|axis| axes(formula)[**axis as usize]).map(|axis| axis.letter()) {
        Some(axis) => Err(formula
            .place()
            .error(format!("this must not depend on {axis}; reduce it, as with `mean_{axis}`"))),
        None => Ok(()),
    }
}

impl Meanings<'_> {
    /// That of a whole formula.
    pub fn of(&self, formula: &Expr) -> Result<Formula<Symbol>> {
        let is_parameter = |name: &str| self.0.parameters.names(&[]).find(name).is_some();
        // Reading the prelude takes longer than a small sum.
        let is_plain = |word: &String| {
            let is_computed = |x: Quantity| !matches!(x.about().recipe, Recipe::Defined);
            is_parameter(word)
                || is_reserved(word.trim_end_matches('('))
                || Quantity::named(word).is_some_and(is_computed)
        };
        let formula = match formula.words().iter().all(is_plain) {
            true => Formula::resolve(formula, self)?,
            false => {
                Formula::resolve(&prelude::definitions().expand(formula, is_parameter)?, self)?
            }
        };
        require_no(&formula, &[]).map(|()| formula)
    }

    /// Those that its arrays can have.
    fn axes(&self) -> &'static [Axis] {
        let has_positions =
            matches!(self.0.family.data_kind(), DataKind::Independent | DataKind::Markov);
        &Axis::ALL[..2 + usize::from(has_positions)]
    }

    /// It is named as it stands at its place, which may be the use of a definition.
    fn checked(
        &self,
        symbol: Symbol,
        arguments: Vec<Formula<Symbol>>,
        place: &Place,
    ) -> Result<Formula<Symbol>> {
        let name = place.text().split('(').next().unwrap_or_default().trim();
        match self.0.family.lacks(&symbol, &arguments) {
            Some(reason) => Err(place.error(format!("this model has no `{name}`: {reason}"))),
            None => Ok(Formula::symbol(symbol, arguments, place)),
        }
    }

    /// A separate law for the test sample changes what the risks mean, and nothing else.
    fn quantity(&self, quantity: Quantity, place: &Place) -> Result<Formula<Symbol>> {
        let own = |quantity| self.checked(Symbol::Quantity(quantity), Vec::new(), place);
        let population = || {
            self.checked(
                Symbol::Reduction(Reduction::MarginalMean, Axis::Hypothesis),
                vec![own(Quantity::TestRisk)?],
                place,
            )
        };
        match (quantity, self.0.family.has_test_law()) {
            (Quantity::Risk, true) => own(Quantity::TestRisk),
            (Quantity::PopulationRisk, true) => population(),
            (Quantity::Gen, true) => Ok(Formula::new(
                Operation::Binary(
                    Operator::Subtract,
                    [population()?, own(Quantity::EmpiricalRisk)?],
                ),
                place,
            )),
            (_, _) => own(quantity),
        }
    }

    /// A definition that is written out, within its assumptions.
    fn defined(
        &self,
        name: &str,
        formula: &Expr,
        assumptions: &[Expr],
        place: &Place,
    ) -> Result<Formula<Symbol>> {
        let assumptions: Vec<Assumption> =
            assumptions.iter().map(|x| Assumption::named(x.place())).collect::<Result<_>>()?;
        let owner = format!("`{name}`");
        Assumption::check_all(&assumptions, self.0, &owner).map_err(|error| error.at(place))?;
        let quantity =
            Quantity::named(name).filter(|x| matches!(x.about().recipe, Recipe::Defined));
        quantity.map(|quantity| self.quantity(quantity, place)).transpose()?;
        let formula = Formula::resolve(formula, self)?;
        let formula = quantity
            .into_iter()
            .fold(formula, |own, x| Formula::symbol(Symbol::Quantity(x), vec![own], place));
        Assumption::guard_all(&assumptions, self.0, &owner, formula, place)
    }
}

impl Vocabulary for Meanings<'_> {
    type Symbol = Symbol;

    fn name(&self, name: &str, place: &Place) -> Result<Option<Formula<Symbol>>> {
        let own = name.trim_start_matches(BUILT_IN);
        let constant =
            self.0.parameters.names(&[]).find(own).filter(|_| own == name || is_taken(own));
        let symbol = constant.map(Symbol::Name).or_else(|| own.parse().ok().map(Symbol::Sample));
        match symbol {
            Some(symbol) => self.checked(symbol, Vec::new(), place).map(Some),
            None => Quantity::named(own).map(|quantity| self.quantity(quantity, place)).transpose(),
        }
    }

    fn call(&self, name: &str, all: &[Expr], place: &Place) -> Result<Option<Formula<Symbol>>> {
        let resolve = |formula| Formula::resolve(formula, self);
        let one = || arguments(name, all, place).and_then(|[only]| resolve(only));
        let without =
            |formula: Formula<Symbol>, axes: &[Axis]| require_no(&formula, axes).map(|()| formula);
        let reduction = Reduction::ALL.into_iter().find(|(own, ..)| *own == name);
        let (symbol, children) = match name {
            _ if let Some(name) = name.strip_prefix(DEFINED) => {
                return self.defined(name, &all[0], &all[1..], place).map(Some);
            }
            _ if let Some((_, reduction, axis)) = reduction => {
                (Symbol::Reduction(reduction, axis), vec![one()?])
            }
            _ if name.parse() == Ok(Over::Quantile) => {
                let [formula, level] = arguments(name, all, place)?.each_ref().map(resolve);
                let formula = formula?;
                require_no_axis(&formula, &self.axes()[1..])?;
                (Symbol::OverSamples(Over::Quantile), vec![formula, without(level?, self.axes())?])
            }
            _ if let Ok(over) = name.parse() => (Symbol::OverSamples(over), vec![one()?]),
            _ if let Ok(variant) = name.parse() => {
                let axes = if variant == Variant::Erm { &[] } else { self.axes() };
                (Symbol::Variant(variant), vec![without(one()?, axes)?])
            }
            SUBSET => (Symbol::Subset, vec![without(one()?, self.axes())?]),
            MOMENT => (Symbol::Moment(moment(all, place)?), Vec::new()),
            _ => return Ok(None),
        };
        self.checked(symbol, children, place).map(Some)
    }

    fn known(&self) -> [Vec<&str>; 2] {
        let defined = |is_function| {
            prelude::definitions()
                .iter()
                .filter(move |x| x.is_function() == is_function)
                .map(|x| x.name())
        };
        let quantities = Quantity::ALL
            .iter()
            .map(|quantity| quantity.about().name)
            .filter(|name| !name.contains(' '));
        let names = quantities.chain(defined(false)).chain(self.0.parameters.names(&[]).all());
        let functions = Reduction::ALL.map(|(name, ..)| name).into_iter().chain(defined(true));
        [
            names.chain(OfSample::VARIANTS.iter().copied()).collect(),
            functions
                .chain([Over::VARIANTS, Variant::VARIANTS, &[SUBSET, MOMENT]].concat())
                .collect(),
        ]
    }
}
