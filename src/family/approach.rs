//! What theory says of the way in which a quantity approaches its limit, for a fit to rest on.

use rug::{Integer, Rational};

use super::{Family, Growing};
use crate::error::{Error, Result};
use crate::evidence::Known;
use crate::formula::{Array, Formula};
use crate::measure::{Answers, Symbol, Values};
use crate::model::Name;
use crate::number::expansion::Monomial;
use crate::number::{Expansion, Order, Real, SmallestScale, size_of};

/// No fit has more functions.
const LONGEST_BASIS: usize = 48;
/// Powers of n closer together than 1 over this cannot be told apart at any n in reach.
const FINEST_STEP: u32 = 12;

/// Samples a model at finite n, and fits what it finds.
pub trait Fitter {
    fn values(
        &self,
        family: &dyn Family,
        formulas: Vec<Formula<Symbol>>,
        n: &Integer,
    ) -> Result<Answers>;

    /// An estimated expansion of each atom, along the residue of n that is asked about.
    fn fit(&self, family: &dyn Family, atoms: &[Atom], nodes: &Nodes)
    -> Result<Answers<Expansion>>;
}

/// A part of a formula that has no n of its own, with the form of its expansion.
pub struct Atom {
    pub formula: Formula<Symbol>,
    pub basis: Basis,
}

/// The value is `factor` times a sum over `scales`, largest first.
pub struct Basis {
    pub factor: Monomial,
    pub scales: Vec<Monomial>,
}

/// Where the form holds.
#[derive(Clone, Debug)]
pub struct Nodes {
    /// log2 of an n past every scale of the model. Below that it can mimic another to any number of digits.
    pub log_onset: f64,
    /// The coefficients depend on n modulo this.
    pub period: Integer,
    /// The powers of n fall in steps of 1 over this.
    pub steps: u32,
    /// Whether the conditions for the form were checked exactly. If not, a fit counts only if it
    /// resolves the smallest number in the model.
    pub is_checked: bool,
}

pub fn no_form(reason: &str) -> Error {
    Error::limit(format!("no theory gives the form to extrapolate in: {reason}"))
}

impl Basis {
    /// n^`first`, and then each 1/`steps` lower.
    pub fn powers(first: &Rational, steps: u32) -> Self {
        let power =
            |k: usize| Monomial::power_of_n(Real::exact(first - Rational::from((k, steps)), 0));
        Self { factor: Monomial::default(), scales: (0..LONGEST_BASIS).map(power).collect() }
    }
}

impl Nodes {
    /// For a model whose `numbers` must be series in a root of 1/n.
    pub fn for_numbers<'a>(
        family: &dyn Family,
        request: &Growing,
        numbers: impl Iterator<Item = &'a Expansion>,
    ) -> Result<Self> {
        let parameters = request.parameters;
        let has_kink =
            family.formulas().into_iter().any(|formula| parameters.has_kink_in_n(formula));
        if has_kink || parameters.name_has_kink(Name::GAMMA) {
            return Err(no_form("the model depends on n through `min`, `max`, `abs` or a jump"));
        }
        let mut nodes = Self { log_onset: 0.0, period: 1.into(), steps: 1, is_checked: true };
        for number in numbers.filter(|number| number.as_constant().is_none()) {
            let not_powers =
                || no_form("gamma or an entry of the model is not a series in powers of n");
            let (terms, rest) = number.parts().map_err(|_| not_powers())?;
            let scales = terms.iter().map(|term| &term.scale).chain(rest.map(|rest| &rest.scale));
            let powers: Vec<Rational> =
                scales.map(power_of).collect::<Option<_>>().ok_or_else(not_powers)?;
            if terms.is_empty() || terms.iter().any(|term| term.oscillates) {
                return Err(not_powers());
            }
            powers.iter().try_for_each(|power| nodes.include(power))?;
            // The first term has to outweigh each of the others.
            for (term, power) in terms.iter().zip(&powers).skip(1) {
                let ratio = term.coefficient.log2_size() - terms[0].coefficient.log2_size();
                nodes.start_after((ratio + 1.0) / (powers[0].to_f64() - power.to_f64()));
            }
        }
        Ok(nodes)
    }

    /// Makes the steps fine enough for n^`power`.
    pub fn include(&mut self, power: &Rational) -> Result<()> {
        let steps =
            power.denom().clone().lcm_u(self.steps).to_u32().filter(|steps| *steps <= FINEST_STEP);
        self.steps = steps.ok_or_else(|| no_form("the powers of n lie too close together"))?;
        Ok(())
    }

    pub fn start_after(&mut self, log_n: f64) {
        self.log_onset = self.log_onset.max(log_n);
    }
}

/// a, if the scale is n^a for a fraction a.
pub fn power_of(scale: &Monomial) -> Option<Rational> {
    scale.as_power_of_n()?.as_rational().cloned()
}

/// The largest parts of the formulas that `is_atom` accepts. None may depend on n by itself, as
/// only a quantity is ever sampled.
pub fn atoms(
    request: &Growing,
    is_atom: impl Fn(&Formula<Symbol>) -> bool,
) -> Result<Vec<Formula<Symbol>>> {
    let mut atoms = Vec::new();
    for formula in request.question.outermost(is_atom) {
        let varies = |symbol: &Symbol| matches!(symbol, Symbol::Name(name) if request.parameters.name_varies(*name));
        if formula.symbols().any(varies) {
            let text = formula.place().text();
            return Err(no_form(&format!(
                "`{text}` has an n of its own inside; move that outside"
            )));
        }
        meet_literals(formula, &request.constants.scale);
        atoms.push(formula.clone());
    }
    Ok(atoms)
}

/// Records the numbers written in a formula that is never evaluated on expansions.
pub fn meet_literals<S>(formula: &Formula<S>, scale: &SmallestScale) {
    formula
        .parts()
        .filter_map(Formula::as_number)
        .for_each(|q| scale.meet_number(size_of(q).into()));
}

/// The formulas, from `values` and from what was `found` for each of `atoms`.
pub fn assembled(
    request: &Growing,
    mut values: Values<Expansion>,
    labels: &[Vec<usize>; 2],
    atoms: Vec<Formula<Symbol>>,
    found: Known<Vec<Array<Expansion>>>,
) -> Result<Answers<Expansion>> {
    found.try_map(|arrays| {
        atoms.iter().zip(arrays).for_each(|(atom, array)| values.atoms.insert(atom, array));
        request.instance(values).labelled(labels).answers()
    })
}

pub fn arrays<T>(answers: Answers<T>) -> Known<Vec<Array<T>>> {
    answers.map(|answers| answers.into_iter().map(|answer| answer.array).collect())
}
