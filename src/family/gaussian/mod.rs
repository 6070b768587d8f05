//! The Gaussian mean: the loss is |w - z|^2, and the prior and the data are the same in each
//! coordinate. There W = pull * mean(S) + (1 - pull) * prior mean + noise.

mod covariance;
mod signal;

use std::sync::Arc;

use num_traits::Zero;
use rug::Integer;

use super::approach::{self, Atom, Basis, Fitter, Nodes, no_form, power_of};
use super::read::{Kind, Reader};
use super::{AtSize, Derived, Deriving, Enveloped, Family, Growing, Spanning};
use crate::error::{Error, Result};
use crate::evidence::{Known, Provenance};
use crate::formula::Formula;
use crate::measure::{Answers, Needs, Quantity, Quantity::*, Question, Symbol, Values};
use crate::model::{Constants, DataKind, Name};
use crate::number::expansion::Leading;
use crate::number::{Arithmetic, Expansion, Function, Order, Real, Scalar, cost};
use crate::precision::CERTIFIED_SPARE_DIGITS;

pub const KIND: Kind = Kind {
    name: "gaussian-mean",
    recognises: |_| true,
    keys: &["kind", "gamma", "dimension", "prior", "data", "params"],
    default_gamma: None,
    read,
};

/// What a model with a conjugate prior gives.
pub const CONJUGATE: [Quantity; 16] = [
    EmpiricalRisk,
    PopulationRisk,
    Gen,
    Mi,
    Lautum,
    Iskl,
    Chi2,
    MiI,
    LautumI,
    IsklI,
    Chi2I,
    Gap,
    LossMin,
    LossMax,
    KlPrior,
    Dependence,
];
const JENSEN: [Quantity; 4] = [JensenSquare, JensenCross, JensenSampleSquare, JensenConstant];

/// Why a model that gives only `quantities` has no `symbol`, if it has not.
pub fn lacks_all_but(quantities: &[Quantity], symbol: &Symbol) -> Option<&'static str> {
    let has = match symbol {
        Symbol::Name(_) | Symbol::Guarded(_) => true,
        Symbol::Quantity(quantity) => quantities.contains(quantity),
        Symbol::Reduction(..)
        | Symbol::Sample(_)
        | Symbol::OverSamples(_)
        | Symbol::Subset
        | Symbol::Variant(_)
        | Symbol::Moment(_) => false,
    };
    (!has).then_some("it needs a model with a table or a formula for `loss`")
}

#[derive(Debug)]
pub struct Gaussian<T = Formula<Name>> {
    dimension: T,
    prior_mean: T,
    prior_variance: T,
    data_mean: T,
    data_variance: T,
}

/// One coordinate of W, given the samples.
struct Posterior<T> {
    /// Its variance.
    noise: T,
    /// The weight of the samples' mean in its mean.
    pull: T,
}

fn read(reader: &mut Reader) -> Result<Arc<dyn Family>> {
    let (prior, data) = (reader.top.require("prior")?, reader.top.require("data")?);
    [prior, data].into_iter().try_for_each(|law| law.allow_keys(&["mean", "variance"]))?;
    Ok(Arc::new(Gaussian {
        dimension: reader.named("dimension", reader.top.get("dimension"), 1)?,
        prior_mean: reader.named("prior_mean", prior.get("mean"), 0)?,
        prior_variance: reader.named("prior_variance", Some(prior.require("variance")?), 1)?,
        data_mean: reader.named("data_mean", data.get("mean"), 0)?,
        data_variance: reader.named("data_variance", Some(data.require("variance")?), 1)?,
    }))
}

impl<T> Gaussian<T> {
    fn numbers(&self) -> [&T; 5] {
        [
            &self.dimension,
            &self.prior_mean,
            &self.prior_variance,
            &self.data_mean,
            &self.data_variance,
        ]
    }
}

impl Gaussian {
    fn instantiate<T: Scalar>(&self, constants: &Constants<T>) -> Result<Gaussian<T>> {
        Ok(Gaussian {
            dimension: constants.positive(&self.dimension, "the dimension")?,
            prior_mean: constants.finite(&self.prior_mean, "a mean")?,
            prior_variance: constants.positive(&self.prior_variance, "a variance")?,
            data_mean: constants.finite(&self.data_mean, "a mean")?,
            data_variance: constants.positive(&self.data_variance, "a variance")?,
        })
    }

    fn closed_forms<T: Scalar>(
        &self,
        constants: &Constants<T>,
        needs: &Needs,
    ) -> Result<Values<T>> {
        let model = self.instantiate(constants)?;
        let posterior = model.posterior(constants.gamma());
        let informations = signal::informations(&model, &posterior, &constants.n.value, needs);
        model.completed(informations, &posterior, constants, needs)
    }
}

impl<T: Scalar> Gaussian<T> {
    fn posterior(&self, gamma: &T) -> Posterior<T> {
        let noise = T::one() / (T::one() / &self.prior_variance + T::whole(2) * gamma);
        let pull = if gamma.is_infinite() { T::one() } else { T::whole(2) * gamma * &noise };
        Posterior { noise, pull }
    }

    /// Adds to the informations all that follows from them and from the moments of (W, Z_i).
    fn completed(
        &self,
        mut values: Values<T>,
        Posterior { noise, pull }: &Posterior<T>,
        constants: &Constants<T>,
        needs: &Needs,
    ) -> Result<Values<T>> {
        let (n, two, dimension) = (&constants.n.value, T::whole(2), &self.dimension);
        let (slope, distance) = (pull.clone() / n, self.prior_mean.clone() - &self.data_mean);
        let covariance = slope.clone() * &self.data_variance;
        let (variance, shrinkage) =
            (covariance.clone() * pull + noise, noise.clone() / &self.prior_variance);
        let population = (shrinkage * &distance).square() + &variance + &self.data_variance;
        let generalisation = two.clone() * covariance;
        values.set_number(EmpiricalRisk, (population.clone() - &generalisation) * dimension);
        values.set_number(PopulationRisk, population * dimension);
        values.set_number(Gen, generalisation * dimension);
        values.set_number(LossMin, T::zero());
        values.set_number(LossMax, T::infinity());
        values.set_number(Dependence, pull.clone());
        if needs.has(KlPrior) {
            // The posterior has the variance `noise`, about a mean that scatters round that of W.
            let scatter = (distance.square() + self.data_variance.clone() / n) * pull.square();
            let spread = match noise.is_zero() {
                true => T::infinity(),
                false => {
                    (two.clone() * constants.gamma() * &self.prior_variance).apply(Function::Log1p)
                        - pull
                }
            };
            values
                .set_number(KlPrior, (spread + scatter / &self.prior_variance) / &two * dimension);
        }
        if needs.any(&JENSEN) {
            // Given Z_i = z, log E P(w|S) is a log density of variance noise + spread; E log P(w|S) is one
            // of variance noise, less spread / (2 noise). Both are centred at slope * z.
            let spread = slope.square() * (n.clone() - T::one()) * &self.data_variance;
            let curvature = spread.clone() / (noise.clone() + &spread) / noise / &two;
            values.set_number(JensenCross, -two.clone() * &curvature * &slope);
            values.set_number(JensenSampleSquare, curvature.clone() * slope.square());
            values.set_number(JensenSquare, curvature);
            values.set_number(JensenConstant, (spread / noise).log1p_deficit() / two);
        }
        Ok(values)
    }
}

impl Family for Gaussian {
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
        self.numbers().into()
    }

    fn lacks(&self, symbol: &Symbol, _: &[Formula<Symbol>]) -> Option<&'static str> {
        lacks_all_but(&CONJUGATE, symbol).and(lacks_all_but(&JENSEN, symbol))
    }

    fn validate(&self, constants: &Constants<Real>) -> Result<()> {
        let dimension = self.instantiate(constants)?.dimension;
        match (dimension.clone() - dimension.apply(Function::Floor)).is_nonzero() {
            true => Err(self.dimension.place().error("the dimension must be a whole number")),
            false => Ok(()),
        }
    }

    fn lengths(&self, _: &Integer) -> [usize; 3] {
        [0; 3]
    }

    fn spare_digits(&self) -> u32 {
        CERTIFIED_SPARE_DIGITS
    }

    fn seconds(&self, request: &AtSize) -> Result<f64> {
        Ok(3000.0 * cost::product(request.pass.bits.into()))
    }

    fn enclose(&self, request: &AtSize) -> Result<Answers> {
        let (constants, needs) = (request.constants()?, &request.question.needs);
        self.validate(&constants)?;
        let model = self.instantiate(&constants)?;
        let posterior = model.posterior(constants.gamma());
        let informations = covariance::informations(&model, &posterior, &constants.n, needs)?;
        let values = model.completed(informations, &posterior, &constants, needs)?;
        Ok(Known::new(request.instance(&constants, values).answers()?, Provenance::of("gaussian")))
    }

    fn envelop(&self, request: &Spanning) -> Result<Enveloped> {
        let dimension = self.instantiate(request.constants)?.dimension;
        if !(dimension.apply(Function::Floor) - dimension).is_zero() {
            return Err(Error::limit("the dimension is not known to be a whole number"));
        }
        let values = self.closed_forms(request.constants, &request.question.needs)?;
        Ok(Known::new((values, Default::default()), Provenance::of("gaussian")))
    }

    fn expand(&self, request: &Growing) -> Result<Answers<Expansion>> {
        Ok(Known::new(
            request
                .instance(self.closed_forms(request.constants, &request.question.needs)?)
                .answers()?,
            Provenance::FORMULA,
        ))
    }

    /// The closed forms give only the power that each quantity begins with.
    fn estimate(&self, request: &Growing, fitter: &dyn Fitter) -> Result<Answers<Expansion>> {
        let (model, closed) = (
            self.instantiate(request.constants)?,
            self.closed_forms(request.constants, &request.question.needs)?,
        );
        let numbers = model.numbers().into_iter().chain([request.constants.gamma()]);
        let mut nodes = Nodes::for_numbers(self, request, numbers)?;
        nodes.start_after(8.0 * f64::from(nodes.steps) * request.constants.scale.places());
        let is_varying = |formula: &Formula<Symbol>| match formula.as_symbol() {
            Some(Symbol::Quantity(quantity)) => {
                closed.number(*quantity).is_ok_and(|value| value.as_constant().is_none())
            }
            Some(_) | None => false,
        };
        let formulas = approach::atoms(request, is_varying)?;
        let atom = |formula: &Formula<Symbol>| {
            let value = formula.evaluate_number(&request.instance(closed.clone()))?;
            let not_powers = || no_form("a quantity is not a series in powers of n");
            let (terms, _) = value.parts().map_err(|_| not_powers())?;
            let first = match value.leading() {
                Ok(Leading::Exactly { scale, .. } | Leading::AtMost { scale, .. }) => {
                    power_of(&scale)
                }
                Ok(Leading::Zero | Leading::Infinite(_)) | Err(_) => None,
            };
            let first = first.filter(|_| terms.iter().all(|term| power_of(&term.scale).is_some()));
            let basis = Basis::powers(&first.ok_or_else(not_powers)?, nodes.steps);
            Ok(Atom { formula: formula.clone(), basis })
        };
        let found =
            fitter.fit(self, &formulas.iter().map(atom).collect::<Result<Vec<_>>>()?, &nodes)?;
        approach::assembled(request, closed, &Default::default(), formulas, approach::arrays(found))
    }

    fn derive(&self, request: &Deriving) -> Result<Known<Derived>> {
        let values = self.closed_forms(request.constants, &request.question.needs)?;
        let answers = request.answers(&values, &Default::default())?;
        Ok(Known::new(
            Derived { answers, definitions: Default::default(), period: 1 },
            Provenance::of("series"),
        ))
    }
}
