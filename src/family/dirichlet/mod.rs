//! W is a law on K outcomes with a Dirichlet prior, and the loss is -log w_z. Beta-Bernoulli is K = 2.

mod blocks;
mod count;
mod measures;

use std::sync::Arc;

use num_traits::Zero;
use rug::Integer;

use super::approach::{self, Atom, Basis, Fitter, Nodes, no_form, power_of};
use super::gaussian::{CONJUGATE, lacks_all_but};
use super::read::{Kind, Reader, sized};
use super::{
    AtSize, Derived, Deriving, Enveloped, Family, Growing, Spanning, no_formula, no_series,
};
use crate::error::{Error, Result};
use crate::evidence::{Known, Provenance};
use crate::formula::Formula;
use crate::measure::{Answers, Nature, Quantity, Quantity::*, Question, Symbol, Values};
use crate::method::Method;
use crate::model::{Constants, DataKind, Name, Weights};
use crate::number::expansion::{Monomial, Tendency};
use crate::number::{Arithmetic, Expansion, Order, Real, Scalar, sum};
use crate::precision::CERTIFIED_SPARE_DIGITS;
use measures::Numbers;

pub const KIND: Kind = Kind {
    name: "dirichlet",
    recognises: |_| true,
    keys: &["kind", "prior", "gamma", "data", "params"],
    default_gamma: Some("n"),
    read: |reader| with_prior(reader.formulas(reader.top.require("prior")?)?, reader),
};

pub const BETA_BERNOULLI: Kind = Kind { name: "beta-bernoulli", read: read_beta, ..KIND };

/// Under Bayes' rule, those whose expansions have terms from the ends of [0, 1], and no closed form.
const FITTED: [Quantity; 4] = [Mi, KlPrior, Lautum, Chi2];
/// Those that need no integral over a mixture of Dirichlet laws, whatever gamma and the data are.
const GENERAL: [Quantity; 8] =
    [EmpiricalRisk, PopulationRisk, Gen, Iskl, KlPrior, LossMin, LossMax, Dependence];
const NOT_BAYES: &str = "it needs Bayes' rule, with gamma = n and no `data`; `gen`, the risks, `iskl` and `kl_prior` do not";

#[derive(Debug)]
pub struct Dirichlet {
    prior: Vec<Formula<Name>>,
    /// `None` if the law of the samples is drawn from the prior.
    data: Option<Weights>,
}

fn read_beta(reader: &mut Reader) -> Result<Arc<dyn Family>> {
    let prior = reader.top.get("prior");
    let shapes = prior.map(|prior| sized(prior, 2, "parameters of the Beta law")).transpose()?;
    let shape = |at: usize| shapes.as_ref().map(|shapes| shapes[at]);
    with_prior(
        vec![reader.named("prior_a", shape(0), 1)?, reader.named("prior_b", shape(1), 1)?],
        reader,
    )
}

fn with_prior(prior: Vec<Formula<Name>>, reader: &Reader) -> Result<Arc<dyn Family>> {
    if let [only] = &prior[..] {
        return Err(only.place().error("a Dirichlet prior needs two parameters at least"));
    }
    let law = |item| {
        reader.weights(Some(item), (&Arc::default(), prior.len()), "parameters of the prior")
    };
    Ok(Arc::new(Dirichlet { data: reader.top.get("data").map(law).transpose()?, prior }))
}

impl Dirichlet {
    pub fn is_beta_bernoulli(&self) -> bool {
        self.prior.len() == 2 && self.data.is_none()
    }

    fn numbers<T: Scalar>(&self, constants: &Constants<T>) -> Result<Numbers<T>> {
        if constants.gamma().is_infinite() {
            return Err(Error::input("on a Dirichlet model, gamma must be finite"));
        }
        let shape = |formula| constants.positive(formula, "a parameter of the prior");
        Ok(Numbers {
            shapes: self.prior.iter().map(shape).collect::<Result<_>>()?,
            rate: constants.gamma().clone() / &constants.n.value,
            law: self.data.as_ref().map(|law| law.law(constants)).transpose()?,
        })
    }

    /// The same, unless the question has a quantity that they do not give.
    fn numbers_for<T: Scalar>(
        &self,
        question: &Question,
        constants: &Constants<T>,
    ) -> Result<Numbers<T>> {
        let numbers = self.numbers(constants)?;
        let is_lacking = |part: &Formula<Symbol>| {
            lacks_all_but(&GENERAL, part.as_symbol()?).map(|_| part.place().clone())
        };
        match question.formulas.iter().flat_map(Formula::parts).find_map(is_lacking) {
            Some(place) if !numbers.is_bayes() && !question.is_lenient => {
                Err(place.error(format!("this model has no `{}`: {NOT_BAYES}", place.text())))
            }
            Some(_) | None => Ok(numbers),
        }
    }

    /// Those of Bayes' rule that have a closed form. It leaves `gap` at 0, which [`Self::enclose`] can check.
    fn closed_forms(shapes: &[Real], request: &Growing) -> Result<Values<Expansion>> {
        let mut values = measures::of_one_sample(shapes, request.pass.budget.task(0.0))?
            .map(|x| Expansion::from_real(x.clone()));
        values.set_number(Iskl, values.number(IsklI)? * request.n());
        values.set_number(Gap, Expansion::zero());
        Ok(values)
    }
}

fn fixed_shapes(numbers: &Numbers<Expansion>) -> Option<Vec<Real>> {
    numbers.shapes.iter().map(Expansion::as_constant).collect()
}

/// Given W the samples are independent, so under Bayes' rule the log density ratio is a sum over them
/// plus a term in S alone, and `gap` is 0. That is taken for granted unless the definitions are asked for.
fn assumes_no_gap(request: &AtSize) -> bool {
    request.question.needs.has(Gap) && request.method != Method::Definition
}

/// Those that take a sum over the counts of an outcome.
fn summed(request: &AtSize, numbers: &Numbers<Real>) -> Vec<Quantity> {
    let mut all = request.question.named();
    all.extend((all.contains(&Gap) && !assumes_no_gap(request)).then_some(Iskl));
    all.retain(|quantity| {
        if numbers.is_bayes() {
            FITTED.contains(quantity) || *quantity == Iskl
        } else {
            GENERAL.contains(quantity)
        }
    });
    all
}

/// For a gamma that grows like n, where the law of the samples is drawn. Away from the ends, Laplace's method
/// gives whole powers after a term in log n. Small counts of an outcome add n^-a times whole powers, with a
/// factor log n where a is whole too.
fn basis_with_ends(quantity: Quantity, shapes: &[Real]) -> Basis {
    const ORDERS: usize = 30;
    if quantity == Chi2 {
        return Basis::powers(&(shapes.len() - 1, 2).into(), 2);
    }
    let mut terms = Vec::from_iter(FITTED.contains(&quantity).then(|| (Real::zero(), 1)));
    terms.extend(matches!(quantity, Lautum | Iskl).then(|| (Real::whole(1), 0)));
    for k in (0..ORDERS).map(Real::whole) {
        terms.push((-k.clone(), 0));
        for shape in shapes.iter().filter(|shape| shape.approximate() < ORDERS as f64) {
            let is_whole = shape.as_rational().is_some_and(rug::Rational::is_integer);
            let lift = Real::whole((quantity == Iskl).into());
            terms.push((lift - shape - &k, usize::from(is_whole)));
        }
    }
    terms.sort_by(|a, b| b.0.approximate().total_cmp(&a.0.approximate()).then(b.1.cmp(&a.1)));
    terms.dedup_by(|a, b| a.1 == b.1 && !(a.0.clone() - &b.0).is_nonzero());
    let scales =
        terms.into_iter().take(ORDERS + 2).map(|(power, logs)| Monomial::with_logs(power, logs));
    Basis { factor: Monomial::default(), scales: scales.collect() }
}

/// Where the mean of a smooth function of a count is a series in its central moments. gamma grows like n^`growth`.
fn smooth_basis(quantity: Quantity, growth: &rug::Rational, is_iid: bool, steps: u32) -> Basis {
    let first = if quantity == Iskl { growth.clone() } else { 0.into() }
        - u32::from(is_iid && matches!(quantity, Gen | Iskl));
    let mut basis = Basis::powers(&first, steps);
    if quantity.about().nature == Nature::FromPrior && growth.is_positive() {
        basis.scales.insert(0, Monomial::with_logs(Real::zero(), 1));
    }
    basis
}

impl Family for Dirichlet {
    fn data_kind(&self) -> DataKind {
        if self.data.is_some() { DataKind::Iid } else { DataKind::Mixture }
    }

    fn has_surrogate(&self) -> bool {
        false
    }

    fn has_test_law(&self) -> bool {
        false
    }

    fn caveat(&self, question: &Question) -> Option<&'static str> {
        (self.data.is_none() && question.needs.any(&[Gen, PopulationRisk])).then_some(
            "The test sample draws its own law from the prior, so gen does not tend to 0; `data` fixes one law for both samples.",
        )
    }

    fn formulas(&self) -> Vec<&Formula<Name>> {
        self.prior.iter().chain(self.data.iter().flat_map(Weights::formulas)).collect()
    }

    fn lacks(&self, symbol: &Symbol, _: &[Formula<Symbol>]) -> Option<&'static str> {
        lacks_all_but(&CONJUGATE, symbol)
    }

    fn validate(&self, constants: &Constants<Real>) -> Result<()> {
        self.data.iter().try_for_each(|law| law.validate(constants))?;
        self.numbers(constants).map(drop)
    }

    fn lengths(&self, _: &Integer) -> [usize; 3] {
        [0; 3]
    }

    fn spare_digits(&self) -> u32 {
        CERTIFIED_SPARE_DIGITS
    }

    fn seconds(&self, request: &AtSize) -> Result<f64> {
        let constants = request.constants()?;
        let numbers = self.numbers(&constants)?;
        Ok(measures::seconds(&numbers, request.n, &summed(request, &numbers), request.pass.bits))
    }

    fn enclose(&self, request: &AtSize) -> Result<Answers> {
        let constants = request.constants_at(measures::precision(request.n, request.pass.bits))?;
        self.validate(&constants)?;
        let numbers = self.numbers_for(request.question, &constants)?;
        let task =
            request.pass.budget.announce("the sum over the counts", self.seconds(request)?)?;
        let mut values = measures::values(
            &numbers,
            &constants.n,
            &summed(request, &numbers),
            request.pass.bits,
            task,
        )?;
        if numbers.is_bayes() && request.question.needs.has(Gap) {
            let gap =
                if assumes_no_gap(request) { Real::zero() } else { values.gap(&constants.n)? };
            values.set_number(Gap, gap);
        }
        // Only the formulas that are asked for by default can name what the model lacks, and they are then left out.
        for quantity in request.question.named() {
            if !values.has(quantity) {
                values.set_number(quantity, Real::Undefined);
            }
        }
        let provenance = Provenance::of("definition").assuming_identities(assumes_no_gap(request));
        Ok(Known::new(request.instance(&constants, values).answers()?, provenance))
    }

    fn envelop(&self, _: &Spanning) -> Result<Enveloped> {
        Err(Error::limit(
            "a Dirichlet model is computed for one n and one value of each parameter at a time",
        ))
    }

    fn expand(&self, request: &Growing) -> Result<Answers<Expansion>> {
        let numbers = self.numbers_for(request.question, request.constants)?;
        let is_closed = numbers.is_bayes() && !request.question.needs.any(&FITTED);
        let Some(shapes) = fixed_shapes(&numbers).filter(|_| is_closed) else {
            return Err(no_series(
                "on a Dirichlet model, these quantities have no certified coefficients",
            ));
        };
        Ok(Known::new(
            request.instance(Self::closed_forms(&shapes, request)?).answers()?,
            Provenance::FORMULA,
        ))
    }

    fn estimate(&self, request: &Growing, fitter: &dyn Fitter) -> Result<Answers<Expansion>> {
        let (numbers, gamma) =
            (self.numbers_for(request.question, request.constants)?, request.constants.gamma());
        let mut nodes = Nodes::for_numbers(self, request, [gamma].into_iter())?;
        let law: Option<Vec<Real>> =
            numbers.law.iter().flatten().map(Expansion::as_constant).collect();
        let (shapes, law) = fixed_shapes(&numbers)
            .zip(law)
            .ok_or_else(|| no_form("the prior or the data depend on n"))?;
        let log_size = gamma
            .parts()
            .ok()
            .and_then(|(terms, _)| Some(terms.first()?.coefficient.log2_size()))
            .unwrap_or(0.0);
        let growth = match gamma.tendency() {
            Ok(Tendency::Infinity(_, Some(scale))) => power_of(&scale),
            Ok(Tendency::To(_)) => Some(0.into()),
            Ok(Tendency::Infinity(_, None) | Tendency::Within(_)) | Err(_) => None,
        };
        let growth = growth.ok_or_else(|| no_form("gamma has no limit"))?;
        let has_ends = numbers.law.is_none() && growth.is_positive();
        let rate = numbers.rate.as_constant().filter(Real::is_positive);
        if has_ends && rate.is_none() {
            return Err(no_form("with no `data`, gamma must be fixed or a multiple of n"));
        }
        // The counts settle once the rarest outcome is seen often, and the posterior once they outweigh the prior.
        let rarest = law
            .iter()
            .filter(|mass| !mass.is_zero())
            .map(|mass| -mass.log2_size())
            .fold(0.0, f64::max);
        let prior = sum(shapes.iter().cloned()).log2_size() + rarest - log_size;
        nodes.start_after(if growth.is_positive() {
            (prior / growth.to_f64()).max(0.0) + 2.0
        } else {
            2.0 * log_size
        });
        nodes.start_after(if law.is_empty() { 0.0 } else { rarest + 5.0 });
        // Where two of the powers nearly meet, no fit can part them.
        nodes.is_checked = !has_ends
            || shapes.iter().all(|shape| shape.as_rational().is_some_and(|q| *q.denom() <= 12));
        let is_fitted = |quantity: &Quantity| {
            if numbers.is_bayes() {
                FITTED.contains(quantity)
            } else {
                request.question.named().contains(quantity)
            }
        };
        let fitted =
            |formula: &Formula<Symbol>| formula.as_symbol()?.as_quantity().filter(is_fitted);
        let formulas = approach::atoms(request, |formula| fitted(formula).is_some())?;
        let atom = |formula: &Formula<Symbol>| {
            let quantity = fitted(formula)?;
            let basis = if has_ends {
                basis_with_ends(quantity, &shapes)
            } else {
                smooth_basis(quantity, &growth, !law.is_empty(), nodes.steps)
            };
            Some(Atom { formula: formula.clone(), basis })
        };
        let found =
            fitter.fit(self, &formulas.iter().filter_map(atom).collect::<Vec<_>>(), &nodes)?;
        let closed = if numbers.is_bayes() {
            Self::closed_forms(&shapes, request)?
        } else {
            measures::given(&numbers)
        };
        approach::assembled(request, closed, &Default::default(), formulas, approach::arrays(found))
    }

    fn derive(&self, _: &Deriving) -> Result<Known<Derived>> {
        Err(no_formula("that needs a finite or a Gaussian model"))
    }
}
