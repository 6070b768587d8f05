//! The Beta-Bernoulli model: Bayes' rule, with the log loss and gamma = n.

mod sums;

use std::sync::Arc;

use num_traits::Zero;
use rug::Integer;

use super::approach::{self, Atom, Basis, Fitter, Nodes, no_form};
use super::gaussian::{CONJUGATE, lacks_all_but};
use super::read::{Kind, Reader, sized};
use super::{
    AtSize, Derived, Deriving, Enveloped, Family, Growing, Spanning, no_formula, no_series,
};
use crate::error::{Error, Result};
use crate::evidence::{Known, Provenance};
use crate::formula::Formula;
use crate::measure::{Answers, Needs, Quantity, Quantity::*, Symbol, Values};
use crate::method::Method;
use crate::model::{Constants, DataKind, Name};
use crate::number::expansion::Monomial;
use crate::number::{Arithmetic, Expansion, Order, Real, Scalar, cost};
use crate::precision::CERTIFIED_SPARE_DIGITS;

pub const KIND: Kind = Kind {
    name: "beta-bernoulli",
    recognises: |_| true,
    keys: &["kind", "prior", "params"],
    fixed_gamma: Some("n"),
    read,
};

/// Those whose expansions have terms from the ends of [0, 1], and no closed form.
const FITTED: [Quantity; 4] = [Mi, KlPrior, Lautum, Chi2];

/// W ~ Beta(a, b), and the samples are Bernoulli(W).
#[derive(Debug)]
pub struct BetaBernoulli([Formula<Name>; 2]);

fn read(reader: &mut Reader) -> Result<Arc<dyn Family>> {
    let prior = reader.top.get("prior");
    let shapes = prior.map(|prior| sized(prior, 2, "parameters of the Beta law")).transpose()?;
    let shape = |at: usize| shapes.as_ref().map(|shapes| shapes[at]);
    Ok(Arc::new(BetaBernoulli([
        reader.named("prior_a", shape(0), 1)?,
        reader.named("prior_b", shape(1), 1)?,
    ])))
}

/// Given W the samples are independent, so the log density ratio is a sum over them plus a term in
/// S alone, and `gap` is 0. That is taken for granted unless the definitions are asked for.
fn assumes_no_gap(request: &AtSize) -> bool {
    request.question.needs.has(Gap) && request.method != Method::Definition
}

fn needs_sums(request: &AtSize) -> bool {
    let is_named = |symbol: &Symbol| matches!(symbol, Symbol::Quantity(Iskl));
    let (formulas, needs) = (&request.question.formulas, &request.question.needs);
    let names_iskl = formulas.iter().flat_map(Formula::symbols).any(is_named);
    needs.any(&FITTED) || names_iskl || needs.has(Gap) && !assumes_no_gap(request)
}

impl BetaBernoulli {
    fn shapes<T: Scalar>(&self, constants: &Constants<T>) -> Result<[T; 2]> {
        let shape = |at: usize| constants.positive(&self.0[at], "a parameter of the Beta prior");
        Ok([shape(0)?, shape(1)?])
    }

    fn fixed_shapes(&self, request: &Growing) -> Result<Option<[Real; 2]>> {
        let [a, b] = self.shapes(request.constants)?;
        Ok(a.as_constant().zip(b.as_constant()).map(Into::into))
    }

    /// All but the fitted quantities.
    fn closed_forms(shapes: &[Real; 2], request: &Growing) -> Result<Values<Expansion>> {
        let (constants, mut values) =
            (sums::values(shapes, None, request.pass.budget.task(0.0))?, Values::default());
        constants.iter().for_each(|(name, value)| {
            values.set(name, value.map(|x| Expansion::from_real(x.clone())))
        });
        values.set_number(Iskl, values.number(IsklI)? * request.n());
        values.set_number(Gap, Expansion::zero());
        Ok(values)
    }
}

/// Away from the ends, Laplace's method gives whole powers after a term in log n. The types near
/// an end add n^-a or n^-b times whole powers, with a factor log n where those are whole too.
fn basis(quantity: Quantity, shapes: &[Real; 2]) -> Basis {
    const ORDERS: usize = 30;
    if quantity == Chi2 {
        return Basis::powers(&(1, 2).into(), 2);
    }
    let mut terms = vec![(Real::zero(), 1)];
    terms.extend((quantity == Lautum).then(|| (Real::whole(1), 0)));
    for k in (0..ORDERS).map(Real::whole) {
        terms.push((-k.clone(), 0));
        for shape in shapes.iter().filter(|shape| shape.approximate() < ORDERS as f64) {
            let is_whole = shape.as_rational().is_some_and(rug::Rational::is_integer);
            terms.push((-shape.clone() - &k, usize::from(is_whole)));
        }
    }
    terms.sort_by(|a, b| b.0.approximate().total_cmp(&a.0.approximate()).then(b.1.cmp(&a.1)));
    terms.dedup_by(|a, b| a.1 == b.1 && !(a.0.clone() - &b.0).is_nonzero());
    let scales =
        terms.into_iter().take(ORDERS + 2).map(|(power, logs)| Monomial::with_logs(power, logs));
    Basis { factor: Monomial::default(), scales: scales.collect() }
}

impl Family for BetaBernoulli {
    fn data_kind(&self) -> DataKind {
        DataKind::Mixture
    }

    fn has_surrogate(&self) -> bool {
        false
    }

    fn formulas(&self) -> Vec<&Formula<Name>> {
        self.0.iter().collect()
    }

    fn lacks(&self, symbol: &Symbol, _: &[Formula<Symbol>]) -> Option<&'static str> {
        lacks_all_but(&CONJUGATE, symbol)
    }

    fn validate(&self, constants: &Constants<Real>) -> Result<()> {
        self.shapes(constants).map(drop)
    }

    fn lengths(&self, _: &Integer) -> [usize; 3] {
        [0; 3]
    }

    fn spare_digits(&self) -> u32 {
        CERTIFIED_SPARE_DIGITS
    }

    fn seconds(&self, request: &AtSize) -> Result<f64> {
        let prec = f64::from(request.pass.bits + 2 * request.n.significant_bits() + 64);
        let types = if needs_sums(request) { request.n.to_f64() } else { 0.0 };
        Ok(types * (cost::logarithm(prec) + 80.0 * cost::product(prec))
            + 20.0 * cost::special_function(prec))
    }

    fn enclose(&self, request: &AtSize) -> Result<Answers> {
        let constants = request.constants()?;
        let task =
            request.pass.budget.announce("the sum over the types", self.seconds(request)?)?;
        let shapes = self.shapes(&constants)?;
        let n = needs_sums(request).then(|| constants.n.count()).transpose()?;
        let mut values = sums::values(&shapes, n, task)?;
        if request.question.needs.has(Gap) {
            let gap =
                if assumes_no_gap(request) { Real::zero() } else { values.gap(&constants.n)? };
            values.set_number(Gap, gap);
        }
        let provenance = Provenance::of("definition").assuming_identities(assumes_no_gap(request));
        Ok(Known::new(request.instance(&constants, values).answers()?, provenance))
    }

    fn envelop(&self, _: &Spanning) -> Result<Enveloped> {
        Err(Error::limit("the Beta-Bernoulli model is enclosed only one case at a time"))
    }

    fn expand(&self, request: &Growing) -> Result<Answers<Expansion>> {
        let needs: &Needs = &request.question.needs;
        let Some(shapes) = self.fixed_shapes(request)?.filter(|_| !needs.any(&FITTED)) else {
            return Err(no_series(
                "the Beta-Bernoulli informations have no certified coefficients",
            ));
        };
        let answers = request.instance(Self::closed_forms(&shapes, request)?).answers()?;
        Ok(Known::new(answers, Provenance::FORMULA))
    }

    fn estimate(&self, request: &Growing, fitter: &dyn Fitter) -> Result<Answers<Expansion>> {
        let mut nodes = Nodes::for_numbers(self, request, std::iter::empty())?;
        let shapes =
            self.fixed_shapes(request)?.ok_or_else(|| no_form("the prior depends on n"))?;
        nodes.start_after((shapes[0].clone() + &shapes[1]).log2_size() + 2.0);
        // Where two of the powers nearly meet, no fit can part them.
        nodes.is_checked =
            shapes.iter().all(|shape| shape.as_rational().is_some_and(|q| *q.denom() <= 12));
        let fitted = |formula: &Formula<Symbol>| {
            let Some(Symbol::Quantity(quantity)) = formula.as_symbol() else { return None };
            FITTED.contains(quantity).then_some(*quantity)
        };
        let formulas = approach::atoms(request, |formula| fitted(formula).is_some())?;
        let atom = |formula: &Formula<Symbol>| {
            Some(Atom { formula: formula.clone(), basis: basis(fitted(formula)?, &shapes) })
        };
        let found =
            fitter.fit(self, &formulas.iter().filter_map(atom).collect::<Vec<_>>(), &nodes)?;
        let closed = Self::closed_forms(&shapes, request)?;
        approach::assembled(request, closed, &Default::default(), formulas, approach::arrays(found))
    }

    fn derive(&self, _: &Deriving) -> Result<Known<Derived>> {
        Err(no_formula("that needs a finite or a Gaussian model"))
    }
}
