//! An interval of hypotheses, as a finite model on the nodes of a quadrature.

mod integrand;
mod legendre;
mod panels;
mod range;

use std::sync::Arc;

use rug::{Integer, Rational};

use super::approach::{self, Atom, Basis, Fitter, Nodes, no_form};
use super::finite::{self, sums};
use super::read::{Kind, Reader};
use super::tables::KEYS;
use super::{
    AtSize, Derived, Deriving, Enveloped, Family, Growing, Spanning, no_formula, no_series,
};
use crate::error::{Error, Result};
use crate::evidence::{Evidence, Known};
use crate::formula::{Array, Axis, Formula};
use crate::measure::{
    Answer, Answers, Nature, Needs, OfSample, OnInterval, Over, Quantity, Question, Reduction,
    Symbol, Values, axes, sample_part,
};
use crate::model::{Constants, DataKind, Discrete, Finite, Name, Points};
use crate::number::expansion::{Monomial, Tendency};
use crate::number::{Arithmetic, Expansion, Order, Real};
use crate::precision::QUADRATURE_SPARE_DIGITS;
use integrand::Integrands;
use panels::Panels;

pub const KIND: Kind = Kind {
    name: "finite",
    recognises: |top| {
        top.get("hypotheses")
            .is_some_and(|ends| super::grids::is_range(ends) && ends.get("count").is_none())
    },
    keys: KEYS,
    default_gamma: None,
    read,
};

#[derive(Debug)]
pub struct Interval {
    discrete: Discrete,
    ends: [Formula<Name>; 2],
}

fn read(reader: &mut Reader) -> Result<Arc<dyn Family>> {
    let table = reader.top.require("hypotheses")?;
    table.allow_keys(&["from", "to"])?;
    let ends =
        [reader.formula(table.require("from")?, &[])?, reader.formula(table.require("to")?, &[])?];
    Ok(Arc::new(Interval { discrete: reader.discrete(None)?, ends }))
}

/// The resolutions of the coarser and of the finer of two rules.
fn resolutions(bits: u32) -> [u32; 2] {
    [bits + 8, bits + bits / 4 + 32]
}

fn has_kink(formula: &Formula<Symbol>) -> bool {
    let is_kink = |part: &Formula<Symbol>| {
        part.is_kink() || matches!(part.as_symbol(), Some(Symbol::Reduction(Reduction::Max, _)))
    };
    formula.parts().any(is_kink)
}

impl Interval {
    fn by_rule(
        &self,
        request: &AtSize,
        panels: &Panels,
        resolution: u32,
    ) -> Result<Known<sums::Found>> {
        let rule = panels.rule(resolution, &request.pass.budget)?;
        let instantiate = |constants: &Constants<Real>| {
            // A node is a point, so it can have any precision.
            let unit = Real::exact(1, constants.n.prec);
            let lifted = |xs: &Vec<Real>| xs.iter().map(|x| x.clone() * &unit).collect();
            let points = Points {
                values: rule.values.iter().map(lifted).collect(),
                lengths: rule.lengths.as_ref().map(lifted),
            };
            self.discrete.instantiate(constants, &points)
        };
        let found = sums::values(
            request,
            panels.constants.clone(),
            instantiate(panels.constants)?,
            instantiate,
        )?;
        found.try_map(|mut found| {
            if request.question.needs.any(&[Quantity::LossMin, Quantity::LossMax]) {
                let [least, greatest] = range::loss_range(
                    panels,
                    &rule.values.concat(),
                    &found.model.labels[1],
                    resolution,
                )?;
                found.values.set_number(Quantity::LossMin, least);
                found.values.set_number(Quantity::LossMax, greatest);
            }
            Ok(found)
        })
    }

    /// The model on a few hypotheses inside the interval, unevenly spaced so that no symmetry hides their differences.
    fn at_some_points(&self, constants: &Constants<Expansion>) -> Result<Finite<Expansion>> {
        let [from, to] = [0, 1].map(|at| constants.evaluate(&self.ends[at], &[]));
        let (from, to) = (from?, to?);
        let point = |percent| {
            (to.clone() - &from) * Expansion::whole(percent) / Expansion::whole(100) + &from
        };
        let points = Points {
            values: [3, 19, 41, 67, 89].map(|percent| vec![point(percent)]).into(),
            lengths: None,
        };
        self.discrete.instantiate(constants, &points)
    }

    /// The powers of n in a formula that is sampled. With a growing gamma they come from Laplace's
    /// method, which needs one smooth least point of the risk; nothing here checks that.
    fn basis(formula: &Formula<Symbol>, nodes: &Nodes, growth: Option<&Rational>) -> Basis {
        let nature = match formula.as_symbol() {
            Some(Symbol::Quantity(quantity)) => quantity.about().nature,
            Some(_) | None => Nature::Law,
        };
        let Some(growth) = growth else {
            let vanishes = matches!(
                nature,
                Nature::Generalisation | Nature::Information | Nature::UnboundedInformation
            );
            return Basis::powers(
                &-Rational::from(u8::from(vanishes && nodes.is_checked)),
                nodes.steps,
            );
        };
        let mut basis = Basis::powers(&Rational::new(), nodes.steps);
        if matches!(nature, Nature::Information | Nature::FromPrior) {
            basis.scales.insert(0, Monomial::with_logs(Real::whole(0), 1));
        } else if matches!(nature, Nature::UnboundedInformation | Nature::Gap | Nature::Ratio) {
            basis = Basis::powers(&(growth.clone() - 1u32).max(Rational::new()), nodes.steps);
        } else if nature == Nature::Generalisation {
            basis = Basis::powers(&(-1, 2).into(), nodes.steps);
        }
        basis
    }
}

impl Family for Interval {
    fn data_kind(&self) -> DataKind {
        self.discrete.data.kind()
    }

    fn has_surrogate(&self) -> bool {
        self.discrete.energy.is_some()
    }

    fn has_test_law(&self) -> bool {
        self.discrete.test.is_some()
    }

    fn caveat(&self, _: &Question) -> Option<&'static str> {
        None
    }

    fn formulas(&self) -> Vec<&Formula<Name>> {
        self.discrete.formulas().chain(&self.ends).collect()
    }

    fn lacks(&self, symbol: &Symbol, arguments: &[Formula<Symbol>]) -> Option<&'static str> {
        const NO_MASSES: &str =
            "an interval of hypotheses has no masses to list; `mean_w` and `var_w` work there";
        const KINK: &str =
            "`abs`, `min`, `max` or a jump inside it would spoil the quadrature over an interval";
        const NO_LIST: &str =
            "it needs finitely many hypotheses; a `count` makes a grid of an interval";
        let own = match symbol {
            Symbol::Quantity(quantity) => match quantity.about().on_interval {
                OnInterval::Smooth => None,
                OnInterval::Masses => Some(NO_MASSES),
                OnInterval::Kinked => {
                    Some("its kinks in w would spoil the quadrature over an interval")
                }
            },
            Symbol::Reduction(Reduction::Sum | Reduction::Max, Axis::Hypothesis) => Some(NO_MASSES),
            Symbol::Reduction(_, Axis::Hypothesis) if arguments.iter().any(has_kink) => Some(KINK),
            Symbol::Reduction(Reduction::MarginalMean, _) => {
                (!integrand::is_resolved(&arguments[0])).then_some(NO_LIST)
            }
            Symbol::Reduction(Reduction::PosteriorMean, _) => Some(NO_LIST),
            Symbol::Reduction(..) => {
                arguments.iter().any(|x| sample_part(x).is_some()).then_some(NO_LIST)
            }
            Symbol::Sample(OfSample::DensityRatio) | Symbol::Name(_) | Symbol::Guarded(_) => None,
            Symbol::OverSamples(Over::Mean) => {
                let is_integral = matches!(
                    arguments[0].as_symbol(),
                    Some(Symbol::Reduction(Reduction::MarginalMean, _))
                );
                (!is_integral).then_some(NO_LIST)
            }
            Symbol::Sample(_)
            | Symbol::OverSamples(_)
            | Symbol::Subset
            | Symbol::Variant(_)
            | Symbol::Moment(_) => Some(NO_LIST),
        };
        own.or_else(|| finite::lacks(self.data_kind(), symbol))
    }

    fn validate(&self, constants: &Constants<Real>) -> Result<()> {
        self.discrete.validate(constants)
    }

    fn lengths(&self, n: &Integer) -> [usize; 3] {
        let [outcomes, positions] = finite::sample_lengths(&self.discrete, n);
        [1, outcomes, positions]
    }

    fn spare_digits(&self) -> u32 {
        QUADRATURE_SPARE_DIGITS
    }

    fn seconds(&self, request: &AtSize) -> Result<f64> {
        let constants = request.constants()?;
        let rule = Panels::new(self, &constants, &request.question.needs)?
            .rule(resolutions(request.pass.bits)[1], &request.pass.budget)?;
        // The coarser rule has about 0.7 of the nodes.
        Ok(1.7 * sums::seconds(request, &self.discrete.instantiate(&constants, &rule)?)?)
    }

    /// Takes the finer of two rules, and twice their difference as its error.
    fn enclose(&self, request: &AtSize) -> Result<Answers> {
        let formulas = &request.question.formulas;
        if let Some(formula) =
            formulas.iter().find(|formula| axes(formula)[Axis::Hypothesis as usize])
        {
            let advice = "reduce this with `mean_w` or `var_w`";
            return Err(formula
                .place()
                .error(format!("on an interval there is no list of hypotheses; {advice}")));
        }
        let (constants, [coarse, fine]) = (request.constants()?, resolutions(request.pass.bits));
        self.validate(&constants)?;
        let mut panels = Panels::new(self, &constants, &request.question.needs)?;
        let mut first = self.by_rule(request, &panels, coarse)?;
        // An inner integral is a number in the outer one, so each level needs a rule of its own.
        for _ in 0..integrand::depth(request.question) {
            first = first.and_then(|found| {
                panels.integrands = Integrands::new(request, &found, self.discrete.test.as_ref())?;
                self.by_rule(request, &panels, coarse)
            })?;
        }
        let both = self.by_rule(request, &panels, fine)?.zip(first).try_map(|(fine, coarse)| {
            let (fine, coarse) = (fine.answers(request)?, coarse.answers(request)?);
            fine.iter().zip(&coarse).map(|(fine, coarse)| fine.zip(coarse, with_error)).collect()
        })?;
        Ok(both.at_best(Evidence::Estimated))
    }

    fn envelop(&self, _: &Spanning) -> Result<Enveloped> {
        Err(Error::limit("an integral over the hypotheses is estimated, and has no proved bound"))
    }

    fn expand(&self, _: &Growing) -> Result<Answers<Expansion>> {
        Err(no_series("an interval of hypotheses has no certified coefficients"))
    }

    fn estimate(&self, request: &Growing, fitter: &dyn Fitter) -> Result<Answers<Expansion>> {
        let (constants, gamma) = (request.constants, request.constants.gamma());
        if self.formulas().into_iter().any(|formula| request.parameters.varies(formula)) {
            return Err(no_form("on an interval, only gamma may depend on n"));
        }
        self.formulas()
            .into_iter()
            .for_each(|formula| approach::meet_literals(formula, &constants.scale));
        let point = Points { values: Vec::new(), lengths: None };
        let outline = Discrete {
            prior: crate::model::Prior::Weights(crate::model::Weights::Uniform(1)),
            ..self.discrete.clone()
        }
        .outline(constants, &point)?;
        let mut nodes = Nodes::for_numbers(self, request, [gamma].into_iter())?;
        nodes.period = outline.data.period();
        let growth = match gamma.tendency() {
            Ok(Tendency::Infinity(_, Some(scale))) => approach::power_of(&scale),
            Ok(Tendency::To(limit)) => {
                nodes.start_after(2.0 * limit.log2_size());
                None
            }
            Ok(Tendency::Infinity(_, None) | Tendency::Within(_)) | Err(_) => {
                return Err(no_form("gamma has no limit"));
            }
        };
        if growth.is_some() || outline.data.kind() == DataKind::Markov {
            nodes.start_past_rare_outcomes(&outline.data);
        }
        if growth.is_some() {
            nodes.include(&(1, 2).into())?;
            nodes.start_past_risks(&self.at_some_points(constants)?)?;
        }
        nodes.is_checked = growth.is_none() && outline.data.is_ergodic();

        let is_atom = |formula: &Formula<Symbol>| match formula.as_symbol() {
            Some(Symbol::Quantity(quantity)) => *quantity != Quantity::Data,
            Some(Symbol::Reduction(_, axis)) => *axis != Axis::Outcome,
            Some(symbol) => symbol.visits_samples(),
            None => false,
        };
        let formulas = approach::atoms(request, is_atom)?;
        let is_fixed = |formula: &Formula<Symbol>| {
            let needs = Question::new(vec![formula.clone()]).needs;
            let follows_n = gamma.as_constant().is_none() || outline.data.has_positions();
            !(needs.has_sums() || follows_n && needs.has_nature(Nature::OfMeanLaw))
        };
        let (fixed, varying): (Vec<_>, Vec<_>) = formulas.into_iter().partition(is_fixed);
        let atom = |formula: &Formula<Symbol>| Atom {
            formula: formula.clone(),
            basis: Self::basis(formula, &nodes, growth.as_ref()),
        };
        let fitted = fitter.fit(self, &varying.iter().map(atom).collect::<Vec<_>>(), &nodes)?;
        let lift = |answer: &Answer| answer.array.map(|x| Expansion::from_real(x.clone()));
        let found = fitter
            .values(self, fixed.clone(), &(outline.outcomes() + 1).into())?
            .zip(approach::arrays(fitted));
        let found = found
            .map(|(fixed, fitted)| fixed.iter().map(lift).chain(fitted).collect::<Vec<Array<_>>>());

        let mut given = Values::default();
        if outline.data.kind() != DataKind::Markov {
            given.add_given(&outline, &Needs::of([Quantity::Data]))?;
        }
        approach::assembled(request, given, &outline.labels, [fixed, varying].concat(), found)
    }

    fn derive(&self, _: &Deriving) -> Result<Known<Derived>> {
        Err(no_formula("that needs a finite or a Gaussian model"))
    }
}

fn with_error(fine: &Real, coarse: &Real) -> Real {
    if fine == coarse {
        return fine.clone();
    }
    let change = (fine.clone() - coarse) * Real::whole(2);
    Real::Ball(fine.ball(0).into_owned().widened(change.ball(0).largest()))
}
