//! gamma and the parameters, and the names that a model's formulas may use.

use std::collections::BTreeMap;

use crate::error::{Error, Place, Result, suggestion};
use crate::formula::{Expr, Formula, Vocabulary, in_dependency_order};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    N,
    /// By its slot. gamma has the first.
    Parameter(usize),
    /// By its place among the names that the formula's user binds, such as w and z.
    Bound(usize),
}

impl Name {
    pub const GAMMA: Self = Self::Parameter(0);
}

/// The vocabulary of a model's formulas.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    /// gamma and the parameters, by slot.
    pub definitions: &'a [(String, Expr)],
    pub bound: &'a [&'a str],
}

impl<'a> Names<'a> {
    pub fn all(self) -> impl Iterator<Item = &'a str> {
        self.definitions
            .iter()
            .map(|(name, _)| name.as_str())
            .chain(["n"])
            .chain(self.bound.iter().copied())
    }

    pub fn find(&self, name: &str) -> Option<Name> {
        let bound = self.bound.iter().position(|other| *other == name).map(Name::Bound);
        let slot = || self.definitions.iter().position(|(other, _)| other == name);
        bound.or_else(|| slot().map(Name::Parameter)).or((name == "n").then_some(Name::N))
    }
}

impl Vocabulary for Names<'_> {
    type Symbol = Name;

    fn name(&self, name: &str, place: &Place) -> Result<Option<Formula<Name>>> {
        Ok(self.find(name).map(|name| Formula::symbol(name, Vec::new(), place)))
    }

    fn call(&self, _: &str, _: &[Expr], _: &Place) -> Result<Option<Formula<Name>>> {
        Ok(None)
    }

    fn known(&self) -> [Vec<&str>; 2] {
        [self.all().collect(), Vec::new()]
    }
}

#[derive(Clone, Debug)]
pub struct Parameters {
    /// As written, by slot.
    definitions: Vec<(String, Expr)>,
    /// Each slot with its formula, after those that it mentions.
    ordered: Vec<(usize, Formula<Name>)>,
    /// By slot: whether it depends on n, and whether it does so through a corner or a jump.
    dependence: Vec<(bool, bool)>,
}

impl Parameters {
    /// gamma comes first.
    pub fn new(definitions: Vec<(String, Expr)>) -> Result<Self> {
        let order = in_dependency_order(definitions.iter().cloned().collect::<BTreeMap<_, _>>())?;
        let dependence = vec![(false, false); definitions.len()];
        let mut parameters = Self { definitions, ordered: Vec::new(), dependence };
        for (name, expr) in order {
            let formula = Formula::resolve(&expr, &parameters.names(&[]))?;
            let slot = parameters.slot(&name)?;
            parameters.dependence[slot] =
                (parameters.varies(&formula), parameters.has_kink_in_n(&formula));
            parameters.ordered.push((slot, formula));
        }
        Ok(parameters)
    }

    pub fn names<'a>(&'a self, bound: &'a [&'a str]) -> Names<'a> {
        Names { definitions: &self.definitions, bound }
    }

    pub fn slot(&self, name: &str) -> Result<usize> {
        let names = || self.definitions.iter().map(|(name, _)| name.as_str());
        names().position(|other| other == name).ok_or_else(|| {
            Error::input(format!(
                "the model has no parameter `{name}`{}",
                suggestion(name, names())
            ))
        })
    }

    /// The same, with `value` for one of them.
    pub fn with(&self, name: &str, value: &Expr) -> Result<Self> {
        let mut definitions = self.definitions.clone();
        definitions[self.slot(name)?].1 = value.clone();
        Self::new(definitions)
    }

    /// The same, and one more.
    pub fn and(&self, name: &str, value: Expr) -> Result<Self> {
        Self::new(self.definitions.iter().cloned().chain([(name.into(), value)]).collect())
    }

    pub(super) fn ordered(&self) -> &[(usize, Formula<Name>)] {
        &self.ordered
    }

    pub fn name_varies(&self, name: Name) -> bool {
        match name {
            Name::N => true,
            Name::Parameter(slot) => self.dependence[slot].0,
            Name::Bound(_) => false,
        }
    }

    /// Those of gamma and the parameters that depend on n.
    pub fn varying(&self) -> impl Iterator<Item = Name> {
        (0..self.definitions.len()).map(Name::Parameter).filter(|name| self.name_varies(*name))
    }

    /// Whether `formula` depends on n.
    pub fn varies(&self, formula: &Formula<Name>) -> bool {
        formula.symbols().any(|name| self.name_varies(*name))
    }

    pub fn name_has_kink(&self, name: Name) -> bool {
        matches!(name, Name::Parameter(slot) if self.dependence[slot].1)
    }

    /// Whether something in `formula` that depends on n goes through a corner or a jump.
    pub fn has_kink_in_n(&self, formula: &Formula<Name>) -> bool {
        formula.symbols().any(|name| self.name_has_kink(*name))
            || formula.parts().any(|part| part.is_kink() && self.varies(part))
    }
}
