//! Fits every kind of remainder to one sample, simplest first, and stops once one leaves nothing to gain.

use rayon::prelude::*;

use super::Basis;
use super::design::Design;
use super::estimate::{Estimate, Table};
use super::recurrence::Recurrence;
use super::sample::Sample;
use super::size::{self, Size};
use super::{exponent, noise};

/// A form for the distance from the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Basis(Basis),
    Recurrence(Recurrence),
}

/// One form, fitted.
pub struct Candidate {
    pub form: Form,
    pub table: Table,
    /// The fitted a, for [`Basis::Exponent`].
    pub exponent: Option<Estimate>,
}

impl Candidate {
    pub fn new(sample: &Sample, form: Form) -> Option<Self> {
        let (table, exponent) = match form {
            Form::Basis(Basis::Exponent) => exponent::fit(sample).map(|(table, a)| (table, Some(a)))?,
            Form::Basis(basis) => (Table::new(sample, Design::of(sample, basis)?, [0]), None),
            Form::Recurrence(recurrence) => (recurrence.table(sample)?, None),
        };
        Some(Self { form, table, exponent })
    }

    pub fn is_basis(&self) -> bool {
        matches!(self.form, Form::Basis(_))
    }

    /// How `estimate` was made, for people to read.
    pub fn method(&self, sample: &Sample, estimate: &Estimate) -> String {
        let (order, terms) = (estimate.order, sample.len() - estimate.start);
        match self.form {
            Form::Basis(basis) => format!("least-squares, basis {basis}, order {order}, on {terms} terms"),
            Form::Recurrence(recurrence) => format!("{recurrence}, order {order}"),
        }
    }

    /// The best estimate of the limit, if its error is below `bound`. A power that may not decay has none.
    pub fn limit(&self, sample: &Sample, scatter: Size, bound: Size) -> Option<Estimate> {
        let decays = self.exponent.as_ref().is_none_or(|a| a.value > 0 && a.exceeds(2.0));
        self.table.best_below(sample, 0, scatter, bound).filter(|_| decays)
    }
}

pub struct Search {
    pub sample: Sample,
    pub candidates: Vec<Candidate>,
    /// The factor by which the terms may be noisier than the sample says.
    pub scatter: Size,
}

impl Search {
    pub fn new(sample: Sample) -> Self {
        let mut search = Self { sample, candidates: Vec::new(), scatter: 0.0 };
        let bases = |bases: &[Basis]| bases.iter().copied().map(Form::Basis).collect::<Vec<_>>();
        let stages = [
            bases(&[Basis::Whole, Basis::Even]),
            bases(&[Basis::OddHalf, Basis::Half, Basis::Log, Basis::LogSquared, Basis::Parity]),
            Recurrence::ALL.map(Form::Recurrence).to_vec(),
            bases(&[Basis::Exponent]),
        ];
        for forms in stages {
            let sample = &search.sample;
            // Waking threads costs more than a small sample's fits.
            let forms = forms.into_par_iter().with_min_len(if sample.len() < 16 { usize::MAX } else { 1 });
            search
                .candidates
                .extend(forms.filter_map(|form| Candidate::new(sample, form)).collect::<Vec<_>>());
            search.scatter = noise::floor(sample, search.candidates.iter().map(|fit| &fit.table)).max(0.0);
            if search.is_settled() {
                break;
            }
        }
        search
    }

    pub fn basis_tables(&self) -> Vec<&Table> {
        self.candidates
            .iter()
            .filter(|candidate| candidate.is_basis())
            .map(|candidate| &candidate.table)
            .collect()
    }

    pub fn find(&self, form: Form) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.form == form)
    }

    /// The candidate's best estimate of the limit, if its error is below `bound`.
    pub fn limit(&self, candidate: &Candidate, bound: Size) -> Option<Estimate> {
        candidate.limit(&self.sample, self.scatter, bound)
    }

    /// Whether a basis already gives half the digits by which the terms differ, or all but the last few.
    fn is_settled(&self) -> bool {
        let least_noise = size::smallest(self.sample.noise.iter().copied());
        let depth = self.sample.depth;
        let spare = if depth > size::times(1e24) { depth / 2.0 } else { size::times(10.0) };
        let mut bases = self.candidates.iter().filter(|candidate| candidate.is_basis());
        bases.any(|candidate| self.limit(candidate, least_noise + spare).is_some())
    }
}
