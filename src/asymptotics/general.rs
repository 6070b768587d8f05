//! A formula as n grows, with formulas for coefficients: on every model at once, or for all values of some names.

use std::cmp::Ordering;

use indexmap::IndexSet;
use num_traits::{One, Zero};

use crate::algebra::Symbolic;
use crate::budget::Budget;
use crate::error::{Error, Place, Result};
use crate::evidence::Known;
use crate::family::{Derived, Deriving, General, Params, no_formula};
use crate::formula::{Elementary, Expr, Formula, Operation, Operator};
use crate::measure::{Answer, Symbol};
use crate::model::{Constants, Extent, Large, Name, SampleSize};
use crate::number::expansion::{LONGEST_PERIOD, Residue};
use crate::number::{Arithmetic, Order, Real, Series, SmallestScale, Variable};
use crate::query::Query;

/// That of the model's own numbers, which only tell signs.
const PRECISION: u32 = 256;
/// Series that cancel this far are most likely equal, and are followed no further.
const BLIND_ORDER: usize = 5;

/// The formulas along one residue of n.
pub struct Derivation {
    pub residue: Residue,
    pub answers: Vec<Answer<General>>,
    pub definitions: Params,
    /// Where they hold.
    pub conditions: Conditions,
}

/// Formulas that must be above zero.
#[derive(Clone, Default)]
pub struct Conditions(IndexSet<String>);

/// What a conclusion still wants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    Nothing,
    /// So many powers of 1/sqrt(n).
    Powers(i64),
    /// A term that does not cancel.
    Term,
}

crate::evidence::plain!(Missing);

/// The formula of a coefficient.
pub fn text(x: &Symbolic) -> Result<String> {
    if x.has_root() {
        return Err(Error::input(
            "on `any`, a formula must be one number; take `mean_w` and `mean_z` of an array",
        ));
    }
    x.formula().ok_or_else(|| {
        no_formula("a coefficient is too long, or is no rational function of moments and names")
    })
}

impl Conditions {
    pub fn require_nonzero(&mut self, x: &Symbolic) -> Result<()> {
        if !x.is_transparent() && !x.is_nonzero() && x.weak_sign().is_none() {
            return Err(no_formula(&format!(
                "it cannot be told whether `{}` is always zero",
                text(x)?
            )));
        }
        for factor in x.vanishing_factors() {
            let formula = text(&factor)?;
            match Expr::parse(&Place::new("formula", &formula)).and_then(|x| x.constant(PRECISION))
            {
                Ok(constant) if constant.is_nonzero() => {}
                Ok(_) => return Err(no_formula(&format!("`{formula}` cannot be told from zero"))),
                Err(_) if factor.weak_sign() == Some(Ordering::Greater) => self.0.extend([formula]),
                Err(_) => self.0.extend([format!("abs({formula})")]),
            }
        }
        Ok(())
    }

    fn require_positive(&mut self, x: &Symbolic) -> Result<()> {
        match x.sign().or(x.weak_sign()) {
            Some(Ordering::Greater) => self.require_nonzero(x),
            Some(Ordering::Less | Ordering::Equal) => Err(Error::input(format!(
                "a root or a logarithm is taken of a number that begins with `{}`, which is not above zero",
                text(x)?
            ))),
            None if x.is_constant() => self.require_nonzero(x),
            None => text(x).map(|x| self.0.extend([x])),
        }
    }

    pub fn formulas(&self) -> impl Iterator<Item = &String> {
        self.0.iter()
    }

    /// As claims.
    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(|formula| format!("{formula} > 0")).collect()
    }
}

/// If the outermost operation is singular where some base is zero: that base, and a power of it that is as singular.
fn singular(formula: &Formula<Symbol>) -> Option<[Formula<Symbol>; 2]> {
    use Elementary::*;
    let new = |operation| Formula::new(operation, formula.place());
    let number = |top: i32, bottom: i32| new(Operation::Number((top, bottom).into()));
    let binary = |operator, x: &Formula<Symbol>, y: &Formula<Symbol>| {
        new(Operation::Binary(operator, [x.clone(), y.clone()]))
    };
    let (one, nonzero, positive) = (number(1, 1), number(-1, 1), number(1, 2));
    Some(match (formula.operation(), formula.children()) {
        (Operation::Binary(Operator::Power, operands), _) => operands.clone(),
        (Operation::Binary(Operator::Divide, _) | Operation::Function(Sign, _), [.., x]) => {
            [x.clone(), nonzero]
        }
        (Operation::Function(Tan, x), _) => [new(Operation::Function(Cos, x.clone())), nonzero],
        (Operation::Function(Log | Ln | Log2 | Log10 | Sqrt | Lgamma | Digamma, x), _) => {
            [x.clone(), positive]
        }
        (Operation::Function(Log1p, x), _) => [binary(Operator::Add, &one, x), positive],
        (Operation::Function(Acosh, x), _) => [binary(Operator::Subtract, x, &one), positive],
        (Operation::Function(Asin | Acos | Atanh, x), _) => {
            [binary(Operator::Subtract, &one, &binary(Operator::Multiply, x, x)), positive]
        }
        (_, _) => return None,
    })
}

/// A series of a quotient, a root or a logarithm holds only where the first coefficient of its base allows it.
fn conditions(bases: &[Answer<General>]) -> Result<Conditions> {
    let mut conditions = Conditions::default();
    for pair in bases.chunks(2) {
        for (base, power) in
            pair[0].zip(&pair[1], |base, power| (base.clone(), power.clone()))?.array.values()
        {
            let whole = power
                .coefficient(0)
                .as_rational()
                .filter(|k| k.is_integer() && power.is_constant());
            match (base.terms().next(), whole) {
                (None, _) if !power.is_constant() => {
                    return Err(no_formula("it raises 0 to a power that depends on n"));
                }
                (None, _) => {}
                (Some((_, first)), Some(whole)) if whole < 0 => {
                    conditions.require_nonzero(first)?
                }
                (Some(_), Some(_)) => {}
                (Some((_, first)), None) => conditions.require_positive(first)?,
            }
        }
    }
    Ok(conditions)
}

/// Derives the query's formulas, with `names` left as they are, until `conclude` misses nothing or no more can be had.
pub fn derive<T>(
    query: &Query,
    names: &[String],
    budget: &Budget,
    conclude: impl Fn(&[Derivation]) -> Result<(T, Missing)>,
) -> Result<Known<T>> {
    let own = &query.question.formulas;
    let bases = own.iter().flat_map(Formula::parts).filter_map(singular);
    let place = own[0].place();
    // A family divides by the model's own numbers.
    let varying = query.parameters().varying().map(|name| {
        [
            Formula::symbol(Symbol::Name(name), Vec::new(), place),
            Formula::new(Operation::Number((-1).into()), place),
        ]
    });
    let query = query.about(own.iter().cloned().chain(bases.chain(varying).flatten()).collect());
    let (symbols, mut order) = (symbols(&query, names)?, 1);
    loop {
        let (mut all, mut modulus) = (Vec::new(), 1);
        while all.len() < modulus as usize {
            let remainder = all.len() as u32;
            let derived = along(&query, &symbols, order, remainder, budget)?;
            modulus = derived.read(|derived| derived.period);
            if modulus > LONGEST_PERIOD {
                return Err(no_formula("the period of the data is too long"));
            }
            all.push(derived.try_map(|Derived { mut answers, definitions, .. }| {
                let conditions = conditions(&answers.split_off(own.len()))?;
                Ok(Derivation {
                    residue: Residue { remainder, modulus },
                    answers,
                    definitions,
                    conditions,
                })
            })?);
        }
        let found = Known::<Vec<_>>::from_iter(all).try_map(|all| conclude(&all))?;
        order += match found.read(|(_, missing)| *missing) {
            Missing::Powers(count) => (count as usize).div_ceil(2),
            Missing::Term if order < BLIND_ORDER => 1,
            Missing::Term | Missing::Nothing => return Ok(found.map(|(found, _)| found)),
        };
        if order > crate::limits::SERIES_ORDER as usize {
            return Err(no_formula("it would need too many terms"));
        }
    }
}

/// The slot of each name, with the name as a number. On `any`, gamma is one unless it was set.
fn symbols(query: &Query, names: &[String]) -> Result<Vec<(usize, General)>> {
    let (model, parameters) = (query.model, query.parameters());
    let own = Constants::<Real>::new(
        parameters,
        SampleSize::new(&1_000_000.into(), PRECISION),
        &SmallestScale::default(),
    )?;
    let gamma = (model.is_any() && !model.params().contains_key("gamma")).then_some("gamma");
    if model.is_any() && (parameters.name_varies(Name::GAMMA) || own.gamma().is_infinite()) {
        return Err(Error::input("on `any`, gamma must be finite and free of n"));
    }
    let symbol = |name: &str| {
        let slot = parameters.slot(name)?;
        if parameters.name_varies(Name::Parameter(slot)) {
            return Err(Error::input(format!(
                "`{name}` depends on n, and so cannot be left as a symbol; set it to a number"
            )));
        }
        let value = Some(own.get(Name::Parameter(slot), &[]).clone());
        if value.as_ref().is_some_and(Real::is_infinite) {
            return Err(Error::input(format!(
                "`{name}` is infinite, and so cannot be left as a symbol"
            )));
        }
        Ok((slot, General::constant(Symbolic::named(name, value))))
    };
    names.iter().map(String::as_str).chain(gamma).map(symbol).collect()
}

fn along(
    query: &Query,
    symbols: &[(usize, General)],
    order: usize,
    remainder: u32,
    budget: &Budget,
) -> Result<Known<Derived>> {
    let length = 2 * order + 2;
    let root = Series::variable(Variable { length, prec: PRECISION, range: None });
    let large =
        Large { remainder, negligible: General::zero(), length, vanishing: |x, _| x, onward: None };
    let n = SampleSize {
        value: General::one() / &root / &root,
        extent: Extent::Large(large),
        prec: PRECISION,
    };
    let (question, parameters) = (&query.question, query.parameters());
    let constants = &Constants::given(parameters, n, &SmallestScale::default(), symbols)?;
    query.family.derive(&Deriving { question, parameters, constants, order, remainder, budget })
}

/// What `x` misses for its terms to be known up to this power of 1/sqrt(n).
pub fn missing(x: &General, power: i64) -> Missing {
    match x.rest() {
        _ if x.is_unknown() => Missing::Term,
        Some((end, _)) if end <= power => Missing::Powers(power + 1 - end),
        Some(_) | None => Missing::Nothing,
    }
}

/// The terms that are not zero, by their power of 1/sqrt(n).
pub fn terms(x: &General) -> Result<Vec<(i64, &Symbolic)>> {
    let none = || {
        no_formula(
            "it is not a series in powers of 1/sqrt(n), or it divides by terms that all cancel",
        )
    };
    (!x.is_unknown()).then(|| x.terms().filter(|(_, c)| !c.is_zero()).collect()).ok_or_else(none)
}

/// `coefficient` times this power of 1/sqrt(n), as a formula.
pub fn term_text(power: i64, coefficient: &Symbolic) -> Result<String> {
    let exponent = Symbolic::from_real(Real::exact((-power, 2), 0));
    text(&(Symbolic::named("n", None).pow(&exponent) * coefficient))
}
