//! A set of formulas, and what they need computed.

use std::collections::BTreeSet;

use super::{Nature, OfSample, Quantity, Recipe, Statistic, Summed, Symbol, axes};
use crate::formula::Formula;

/// Formulas about one model.
#[derive(Clone, Debug)]
pub struct Question {
    pub formulas: Vec<Formula<Symbol>>,
    pub needs: Needs,
    /// Whether a formula with no value gives an undefined number, and not an error.
    pub is_lenient: bool,
}

impl Question {
    pub fn new(formulas: Vec<Formula<Symbol>>) -> Self {
        let mut needs = Needs::default();
        formulas.iter().flat_map(Formula::parts).for_each(|part| needs.gather(part));
        Self { formulas, needs, is_lenient: false }
    }

    /// The largest parts of the formulas that `accepts` does, in no particular order.
    pub fn outermost(&self, accepts: impl Fn(&Formula<Symbol>) -> bool) -> Vec<&Formula<Symbol>> {
        let (mut pending, mut found) = (Vec::from_iter(&self.formulas), Vec::new());
        while let Some(formula) = pending.pop() {
            if accepts(formula) { found.push(formula) } else { pending.extend(formula.children()) }
        }
        found
    }

    /// The quantities that the formulas name themselves, and that the model does not simply give.
    pub fn named(&self) -> Vec<Quantity> {
        let all = self.formulas.iter().flat_map(Formula::symbols).filter_map(Symbol::as_quantity);
        let summed = all.filter(|quantity| !matches!(quantity.about().recipe, Recipe::Given(_)));
        BTreeSet::from_iter(summed).into_iter().collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Needs {
    quantities: BTreeSet<Quantity>,
    statistics: BTreeSet<Statistic>,
    /// The parts that visit the samples themselves.
    pub over_samples: Vec<Formula<Symbol>>,
    has_sums: bool,
    needs_every_type: bool,
}

impl Needs {
    pub fn of(quantities: impl IntoIterator<Item = Quantity>) -> Self {
        let mut needs = Self::default();
        quantities.into_iter().for_each(|quantity| needs.add(quantity));
        needs
    }

    fn gather(&mut self, formula: &Formula<Symbol>) {
        match formula.as_symbol() {
            Some(Symbol::Quantity(quantity)) => self.add(*quantity),
            Some(Symbol::Reduction(reduction, axis)) => {
                let law =
                    reduction.law(*axis).filter(|_| axes(&formula.children()[0])[*axis as usize]);
                // Any reduction needs the model, for the lengths of the axes.
                self.add(law.unwrap_or(Quantity::Prior));
            }
            Some(Symbol::Moment(_)) => {
                [Quantity::Loss, Quantity::LimitPosterior, Quantity::Data]
                    .into_iter()
                    .for_each(|x| self.add(x));
            }
            Some(Symbol::OverSamples(_) | Symbol::Subset) => {
                self.add(Quantity::Prior);
                self.over_samples.push(formula.clone());
            }
            Some(Symbol::Sample(OfSample::DensityRatio)) => self.add(Quantity::Marginal),
            Some(Symbol::Variant(_)) => self.add(Quantity::Prior),
            Some(Symbol::Sample(_) | Symbol::Name(_) | Symbol::Guarded(_)) | None => {}
        }
    }

    fn add(&mut self, quantity: Quantity) {
        self.quantities.insert(quantity);
        match quantity.about().recipe {
            Recipe::Given(_) | Recipe::Defined => {}
            Recipe::Derived(inputs, _) => inputs.iter().for_each(|input| self.add(*input)),
            Recipe::Summed(Summed { fast: Some(fast), .. }) => {
                self.statistics.extend(fast.statistics);
                self.has_sums = true;
            }
            Recipe::Summed(Summed { fast: None, .. }) | Recipe::ClosedForm => {
                (self.has_sums, self.needs_every_type) = (true, true);
            }
        }
    }

    /// Each after those that it is derived from.
    pub fn quantities(&self) -> impl Iterator<Item = Quantity> {
        self.quantities.iter().copied()
    }

    pub fn has(&self, quantity: Quantity) -> bool {
        self.quantities.contains(&quantity)
    }

    pub fn any(&self, quantities: &[Quantity]) -> bool {
        quantities.iter().any(|quantity| self.has(*quantity))
    }

    pub fn has_nature(&self, nature: Nature) -> bool {
        self.quantities().any(|quantity| quantity.about().nature == nature)
    }

    /// Whether a fast formula needs this statistic.
    pub fn uses(&self, statistic: Statistic) -> bool {
        self.statistics.contains(&statistic)
    }

    /// Whether the formulas use nothing of the model but n, gamma and the parameters.
    pub fn is_empty(&self) -> bool {
        self.quantities.is_empty()
    }

    /// Whether a quantity needs a sum over the samples.
    pub fn has_sums(&self) -> bool {
        self.has_sums
    }

    /// Whether something has no fast formula.
    pub fn needs_every_type(&self) -> bool {
        self.needs_every_type
    }

    /// Whether a formula visits the samples itself.
    pub fn has_samples(&self) -> bool {
        !self.over_samples.is_empty()
    }
}
