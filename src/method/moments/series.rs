//! The series of one model, from the formulas that hold for all.

use num_traits::{One, Zero};

use super::formulas::{formulas, gives, seconds_to_derive};
use crate::algebra::{Atom, Contraction, Factors, Graph, Symbolic};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::{Array, Formula};
use crate::measure::{Quantity, Question, Reduction, Symbol, Values};
use crate::method::Shape;
use crate::model::{DataKind, Finite};
use crate::number::{Polynomial, Product, Real, Series, Variable};

/// The quantities that a question names, and that need a sum.
pub struct Expanded(Vec<Quantity>);

impl Expanded {
    /// Or else why the moments give no series for it.
    pub fn of(
        question: &Question,
        model: &Finite<Real>,
    ) -> std::result::Result<Self, &'static str> {
        let quantities = question.named();
        let mut symbols = question.formulas.iter().flat_map(Formula::symbols);
        let needs_marginal =
            symbols.any(|x| matches!(x, Symbol::Reduction(Reduction::MarginalMean, _)));
        if model.data.kind() != DataKind::Iid || model.surrogate.is_some() || !model.is_bounded() {
            Err("it needs i.i.d. samples, and a posterior built on a finite loss")
        } else if needs_marginal
            || question.needs.needs_every_type()
            || !quantities.iter().all(|x| gives(*x))
        {
            Err("it gives only the risks, `gap`, and the four informations in both forms")
        } else {
            Ok(Self(quantities))
        }
    }

    /// Each up to 1/n^`order`.
    pub fn values(
        &self,
        model: &Finite<Real>,
        order: usize,
        budget: &Budget,
    ) -> Result<Values<Series<Real>>> {
        let (prec, law) = (model.n.prec, model.mean_law()?);
        let factors = Factors::of_loss(&model.loss.concat(), [model.posterior_at(&law)?, law]);
        let general = formulas(&self.0, &Symbolic::named("gamma", None), order, budget)?;
        // Each coefficient is a polynomial in moments for each power of gamma.
        let (mut places, mut polynomials) = (Vec::new(), Vec::new());
        for (at, (_, series)) in general.iter().enumerate() {
            for (power, coefficient) in series.terms() {
                for (degree, polynomial) in by_gamma(coefficient)?.into_iter().enumerate() {
                    places.push((at, power, degree));
                    polynomials.push(polynomial);
                }
            }
        }
        let plan = Contraction::new(factors.lengths(), &polynomials);
        let task = budget.announce("the series", plan.seconds(Some(prec)))?;
        let found = plan.run(&factors, [false; 2], prec, task)?;
        let x = Series::variable(Variable { length: order + 3, prec, range: None });
        let rest = |own: &Series<Symbolic>| {
            own.rest().map_or_else(Series::zero, |(power, _)| x.remainder(Real::zero(), power))
        };
        let mut all: Vec<Series<Real>> = general.iter().map(|(_, own)| rest(own)).collect();
        for ((at, power, degree), mut value) in places.into_iter().zip(found) {
            let coefficient = (0..degree).fold(value.remove(0), |value, _| value * &model.gamma);
            all[at] +=
                (0..power).fold(Series::one(), |term, _| term * &x) * Series::constant(coefficient);
        }
        let mut values = Values::default();
        general
            .iter()
            .zip(all)
            .for_each(|((quantity, _), series)| values.set(*quantity, Array::number(series)));
        Ok(values)
    }
}

fn by_gamma(coefficient: &Symbolic) -> Result<Vec<Polynomial<Graph>>> {
    let polynomial =
        coefficient.as_polynomial().ok_or_else(|| Error::limit("the series has too many terms"))?;
    let mut all: Vec<Polynomial<Graph>> = Vec::new();
    for (product, weight) in polynomial.terms() {
        let degree = product.power_of(&Atom::Gamma) as usize;
        let moment = |(atom, power): &(Atom, i32)| {
            if let Atom::Moment(graph) = atom {
                Some(Product::of(graph.clone(), *power))
            } else {
                None
            }
        };
        let graphs =
            product.factors().iter().filter_map(moment).fold(Product::ONE, |all, x| all.times(&x));
        all.resize_with(all.len().max(degree + 1), Polynomial::default);
        all[degree].add_term(weight.clone(), graphs);
    }
    Ok(all)
}

/// About those of [`Expanded::values`], on one thread.
pub fn seconds_to_expand(
    Expanded(quantities): &Expanded,
    shape: &Shape,
    order: usize,
    prec: f64,
) -> f64 {
    let sums = super::plan::seconds(order, shape, Some(prec));
    seconds_to_derive(quantities, order) + sums
}
