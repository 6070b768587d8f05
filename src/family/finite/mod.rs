//! Finitely many hypotheses and outcomes.

mod cold;
mod envelope;
mod estimate;
mod heat;
mod kinks;
mod mixture;
mod onset;
mod powers;
mod ranking;
mod rate;
mod series;
pub mod sums;
mod symbolic;
mod tails;
mod variants;

use std::sync::Arc;

use rug::Integer;

use super::read::{Kind, Reader};
use super::tables::KEYS;
use super::{AtSize, Derived, Deriving, Enveloped, Family, Fitter, Growing, Spanning};
use crate::error::Result;
use crate::evidence::Known;
use crate::formula::Formula;
use crate::measure::{Answers, Question, Recipe, Sampling, Symbol};
use crate::model::{
    Constants, Data, DataKind, Discrete, Finite, Grid, Loss, Name, Points, Weights,
};
use crate::number::{Expansion, Real, Scalar, sum};
use crate::precision::CERTIFIED_SPARE_DIGITS;

pub const KIND: Kind =
    Kind { name: "finite", recognises: |_| true, keys: KEYS, default_gamma: None, read };

#[derive(Clone, Debug)]
pub struct Table {
    pub discrete: Discrete,
    hypotheses: Arc<Grid>,
    /// The hypotheses that the prior is confined to, if it is.
    kept: Option<Vec<usize>>,
}

fn read(reader: &mut Reader) -> Result<Arc<dyn Family>> {
    let hypotheses = Arc::new(reader.grid("hypotheses", "w", &[])?);
    Ok(Arc::new(Table { discrete: reader.discrete(Some(&hypotheses))?, hypotheses, kept: None }))
}

impl Table {
    /// The same, with i.i.d. samples of this law.
    pub fn with_law(&self, law: &Weights) -> Self {
        let data = Data::Independent(vec![law.clone()]);
        Self { discrete: Discrete { data, ..self.discrete.clone() }, ..self.clone() }
    }

    fn points<T: Scalar>(&self, constants: &Constants<T>) -> Result<Points<T>> {
        Ok(Points { values: self.hypotheses.points(constants)?, lengths: None })
    }

    fn outline<T: Scalar>(
        &self,
        constants: &Constants<T>,
        points: &Points<T>,
    ) -> Result<Finite<T>> {
        let mut model = self.discrete.outline(constants, points)?;
        if let Some(kept) = &self.kept {
            let masses = model.labels[0].iter().zip(model.prior).filter(|(w, _)| kept.contains(w));
            let (labels, masses): (Vec<usize>, Vec<T>) = masses.unzip();
            let total = sum(masses.iter().cloned());
            (model.labels[0], model.prior) =
                (labels, masses.into_iter().map(|x| x / &total).collect());
        }
        Ok(model)
    }

    fn instantiate<T: Scalar>(&self, constants: &Constants<T>) -> Result<Finite<T>> {
        let points = self.points(constants)?;
        self.discrete.filled(self.outline(constants, &points)?, constants, &points)
    }

    fn entries(&self) -> usize {
        let [hypotheses, outcomes, _] = self.lengths(&1.into());
        hypotheses * outcomes
    }

    /// The model at one n, unless it is so large that its shape alone rules the work out.
    fn checked(&self, request: &AtSize, constants: &Constants<Real>) -> Result<Finite<Real>> {
        self.discrete.validate(constants)?;
        if self.entries() > sums::LARGE_TABLE && request.run.is_none() {
            let points = self.points(constants)?;
            let fill = |outline| self.discrete.filled(outline, constants, &points);
            sums::check_shape(request, self.outline(constants, &points)?, fill)?;
        }
        self.for_question(request.question, constants)
    }

    /// The model, with equal rows and columns merged if the question cannot tell.
    fn for_question(
        &self,
        question: &Question,
        constants: &Constants<Real>,
    ) -> Result<Finite<Real>> {
        let is_blind = |symbol: &Symbol| {
            matches!(symbol, Symbol::Name(_) | Symbol::Guarded(_))
                || symbol.as_quantity().is_some_and(|quantity| quantity.about().axes.is_empty())
        };
        let merges = question.needs.has_sums()
            && question.formulas.iter().flat_map(Formula::symbols).all(is_blind);
        self.instantiate(constants).map(|model| if merges { model.merged() } else { model })
    }
}

/// Why a model with these data has no `symbol`, if it has not.
pub fn lacks(data: DataKind, symbol: &Symbol) -> Option<&'static str> {
    if matches!(symbol, Symbol::Moment(_) | Symbol::Subset) && data != DataKind::Iid {
        return Some("it needs i.i.d. data");
    }
    let Symbol::Quantity(quantity) = symbol else { return None };
    let about = quantity.about();
    match (about.sampling, data) {
        _ if matches!(about.recipe, Recipe::ClosedForm) => Some("it needs a Gaussian model"),
        (Sampling::Any, _)
        | (_, DataKind::Iid)
        | (Sampling::Independent, DataKind::Independent) => None,
        (Sampling::Iid, _) => Some("it needs i.i.d. data"),
        (Sampling::Independent, _) => Some("it needs independent samples"),
    }
}

/// The most outcomes and positions in an array at `n`.
pub fn sample_lengths(discrete: &Discrete, n: &Integer) -> [usize; 2] {
    let outcomes = match &discrete.loss {
        Loss::Matrix(rows) => rows[0].len(),
        Loss::Formula(_) => discrete.outcomes.len().unwrap_or(0),
    };
    let positions = match &discrete.data {
        Data::Independent(laws) => laws.len(),
        Data::Mixture { .. } => 1,
        Data::Markov(_) => n.to_usize().unwrap_or(usize::MAX),
    };
    [outcomes, positions]
}

impl Family for Table {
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
        self.discrete.formulas().chain(self.hypotheses.formulas()).collect()
    }

    fn lacks(&self, symbol: &Symbol, _: &[Formula<Symbol>]) -> Option<&'static str> {
        lacks(self.data_kind(), symbol)
    }

    /// A wrong entry of a large loss is reported when it is used.
    fn validate(&self, constants: &Constants<Real>) -> Result<()> {
        self.discrete.validate(constants)?;
        if self.entries() > sums::LARGE_TABLE {
            Ok(())
        } else {
            self.instantiate(constants).map(drop)
        }
    }

    fn lengths(&self, n: &Integer) -> [usize; 3] {
        let rows = if let Loss::Matrix(rows) = &self.discrete.loss {
            rows.len()
        } else {
            self.hypotheses.len().unwrap_or(0)
        };
        let [outcomes, positions] = sample_lengths(&self.discrete, n);
        [rows, outcomes, positions]
    }

    fn spare_digits(&self) -> u32 {
        CERTIFIED_SPARE_DIGITS
    }

    fn seconds(&self, request: &AtSize) -> Result<f64> {
        sums::seconds(request, &self.checked(request, &request.constants()?)?)
    }

    fn enclose(&self, request: &AtSize) -> Result<Answers> {
        let constants = request.constants()?;
        let model = self.checked(request, &constants)?;
        let found = sums::values(request, constants, model, |constants| {
            self.for_question(request.question, constants)
        })?;
        found.and_then(|mut found| {
            variants::atoms(self, request)?.try_map(|atoms| {
                found.values.atoms = atoms;
                found.answers(request)
            })
        })
    }

    fn envelop(&self, request: &Spanning) -> Result<Enveloped> {
        envelope::envelop(self, request)
    }

    fn expand(&self, request: &Growing) -> Result<Answers<Expansion>> {
        series::expand(self, request)
    }

    fn estimate(&self, request: &Growing, fitter: &dyn Fitter) -> Result<Answers<Expansion>> {
        estimate::estimate(self, request, fitter)
    }

    fn derive(&self, request: &Deriving) -> Result<Known<Derived>> {
        symbolic::derive(self, request)
    }
}
