//! Fits every kind of remainder to one sample, simplest first, and stops once one leaves nothing to gain.

use rayon::prelude::*;

use super::Basis;
use super::coefficient::{Coefficient, Fits};
use super::design::Design;
use super::recurrence::Recurrence;
use super::sample::Sample;
use super::size::{self, LogSize};
use super::{exponent, noise};

/// An error this small a fraction of the way still to go shows that the form is the right one.
pub const DECISIVE: f64 = 1e-6;

/// A candidate with its best estimate of the limit.
pub type Fitted<'a> = (&'a Candidate, Coefficient);

/// A form for the distance from the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Basis(Basis),
    Recurrence(Recurrence),
}

/// One form, fitted.
pub struct Candidate {
    pub form: Form,
    pub fits: Fits,
    /// The fitted a, for [`Basis::Exponent`].
    pub exponent: Option<Coefficient>,
}

impl Candidate {
    pub fn new(sample: &Sample, form: Form) -> Option<Self> {
        let (fits, exponent) = match form {
            Form::Basis(Basis::Exponent) => {
                exponent::fit(sample).map(|(fits, a)| (fits, Some(a)))?
            }
            Form::Basis(basis) => (Fits::new(sample, Design::of(sample, basis)?, [0]), None),
            Form::Recurrence(recurrence) => (recurrence.fits(sample)?, None),
        };
        Some(Self { form, fits, exponent })
    }

    pub fn is_basis(&self) -> bool {
        matches!(self.form, Form::Basis(_))
    }

    /// False for a fitted power that may not decay.
    pub fn may_win(&self) -> bool {
        self.exponent.as_ref().is_none_or(exponent::decays)
    }

    /// How `estimate` was made, for people to read.
    pub fn method(&self, sample: &Sample, estimate: &Coefficient) -> String {
        let (order, terms) = (estimate.order, sample.len() - estimate.start);
        match self.form {
            Form::Basis(basis) => {
                format!("least-squares, basis {basis}, order {order}, on {terms} terms")
            }
            Form::Recurrence(recurrence) => format!("{recurrence}, order {order}"),
        }
    }
}

pub struct Search {
    pub sample: Sample,
    pub candidates: Vec<Candidate>,
    /// The factor by which the terms may be noisier than the sample says.
    pub scatter: LogSize,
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
            let forms =
                forms.into_par_iter().with_min_len(if sample.len() < 16 { usize::MAX } else { 1 });
            search
                .candidates
                .extend(forms.filter_map(|form| Candidate::new(sample, form)).collect::<Vec<_>>());
            search.scatter =
                noise::floor(sample, search.candidates.iter().map(|fit| &fit.fits)).max(0.0);
            if search.is_settled() {
                break;
            }
        }
        search
    }

    pub fn bases(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| candidate.is_basis())
    }

    /// The fits whose columns owe nothing to the values, and so cannot explain their noise.
    pub fn fixed_fits(&self) -> Vec<&Fits> {
        self.bases()
            .filter(|candidate| candidate.exponent.is_none())
            .map(|candidate| &candidate.fits)
            .collect()
    }

    pub fn find(&self, form: Form) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.form == form)
    }

    /// The candidate's best estimate of the limit, if its error is below `bound`.
    pub fn limit(&self, candidate: &Candidate, bound: LogSize) -> Option<Coefficient> {
        // The columns of a recurrence are noisy too.
        let scatter = self.scatter + if candidate.is_basis() { 0.0 } else { 2.0 };
        candidate.fits.best_below(&self.sample, 0, scatter, bound)
    }

    /// The error as a fraction of the distance that the last terms still have to go.
    pub fn gain(&self, limit: &Coefficient) -> LogSize {
        limit.error - self.sample.distance(&limit.value, self.sample.len() - 3)
    }

    /// Whether some basis fits the terms down to their noise, with terms to spare.
    pub fn is_rough(&self) -> bool {
        noise::level(&self.sample, &self.fixed_fits()) < size::times(3.0)
    }

    /// Whether a basis already gives all but the last of the digits by which the terms differ, or half of many.
    fn is_settled(&self) -> bool {
        let (noise, depth) = (size::smallest(self.sample.noise.iter().copied()), self.sample.depth);
        self.bases().any(|candidate| {
            let half =
                self.limit(candidate, noise + depth / 2.0).filter(|_| depth > size::times(1e24));
            half.is_some_and(|limit| self.gain(&limit) < size::times(DECISIVE))
                || self.limit(candidate, noise + size::times(10.0)).is_some()
        })
    }
}
