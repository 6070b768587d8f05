//! The kinds of model. Each owns its reader, its quantities, their cost, and their form as n grows.

mod any;
mod approach;
mod deriving;
mod dirichlet;
pub mod finite;
mod gaussian;
mod grids;
mod interval;
mod model;
mod read;
mod spanning;
mod tables;

use std::any::Any;
use std::fmt::Debug;

use rug::Integer;

use crate::error::{Error, Result};
use crate::evidence::Known;
use crate::formula::Formula;
use crate::measure::{Answers, Instance, Question, Symbol, Values};
use crate::method::Method;
use crate::method::sample::Run;
use crate::model::{Constants, DataKind, Name, Parameters, SampleSize};
use crate::number::expansion::Horizon;
use crate::number::{Expansion, Real};
use crate::precision::Pass;

pub use any::ANY;
pub use approach::{Atom, Basis, Fitter, Nodes};

pub use deriving::{Derived, Deriving, General, no_formula};
pub use dirichlet::Dirichlet;
pub use gaussian::Gaussian;
pub use model::{Model, Params, Sweep};
use read::Kind;
pub use read::is_taken;
pub use spanning::{Detail, Enveloped, Memo, Spanning};

/// A file is of the first kind that recognises it.
const KINDS: [Kind; 6] = [
    interval::KIND,
    finite::KIND,
    gaussian::KIND,
    dirichlet::KIND,
    dirichlet::BETA_BERNOULLI,
    any::KIND,
];

pub trait Family: Any + Debug + Send + Sync {
    fn data_kind(&self) -> DataKind;

    /// Whether the posterior is built on something other than the loss.
    fn has_surrogate(&self) -> bool;

    /// Whether the risks are taken under another law than that of the samples.
    fn has_test_law(&self) -> bool;

    /// What a reader of the answer has to be told, if anything.
    fn caveat(&self, question: &Question) -> Option<&'static str>;

    /// Those of its own formulas that may be more than a number.
    fn formulas(&self) -> Vec<&Formula<Name>>;

    /// Why it cannot give `symbol` of these arguments, if it cannot.
    fn lacks(&self, symbol: &Symbol, arguments: &[Formula<Symbol>]) -> Option<&'static str>;

    /// Checks its numbers at one n.
    fn validate(&self, constants: &Constants<Real>) -> Result<()>;

    /// The most entries on each axis of an array at `n`.
    fn lengths(&self, n: &Integer) -> [usize; 3];

    /// How far past the smallest scale a value that holds zero is worth pursuing.
    fn spare_digits(&self) -> u32;

    /// The estimated seconds, on one thread, of [`Self::enclose`]; infinite if nothing can do it.
    fn seconds(&self, request: &AtSize) -> Result<f64>;

    /// The formulas at one n. The radii say how near it came to the accuracy of the pass.
    fn enclose(&self, request: &AtSize) -> Result<Answers>;

    /// The quantities at many n, or over intervals of the parameters, all at once.
    fn envelop(&self, request: &Spanning) -> Result<Enveloped>;

    /// The formulas as n grows, with certified coefficients.
    fn expand(&self, request: &Growing) -> Result<Answers<Expansion>>;

    /// The same, from fits of its quantities to their values at finite n, in the form that theory
    /// gives them. It refuses where theory gives none.
    fn estimate(&self, request: &Growing, fitter: &dyn Fitter) -> Result<Answers<Expansion>>;

    /// The formulas as series whose coefficients are formulas themselves.
    fn derive(&self, request: &Deriving) -> Result<Known<Derived>>;
}

/// A question at one n.
#[derive(Clone, Copy)]
pub struct AtSize<'a> {
    pub question: &'a Question,
    pub parameters: &'a Parameters,
    pub n: &'a Integer,
    pub method: Method,
    /// Whether to sum with no rounding.
    pub exact: bool,
    /// If there is one, a finite model draws its samples and does not sum over them.
    pub run: Option<&'a Run>,
    pub pass: &'a Pass,
}

/// A question as n grows.
#[derive(Clone, Copy)]
pub struct Growing<'a> {
    pub question: &'a Question,
    pub parameters: &'a Parameters,
    pub constants: &'a Constants<Expansion>,
    pub method: Method,
    pub pass: &'a Pass,
}

impl<'a> AtSize<'a> {
    /// At a precision that is enough where nothing but the model's own formulas cancels.
    pub fn constants(&self) -> Result<Constants<Real>> {
        self.constants_at(
            (self.pass.bits + 2 * self.n.significant_bits() + 24).next_multiple_of(64),
        )
    }

    pub fn constants_at(&self, prec: u32) -> Result<Constants<Real>> {
        Constants::new(self.parameters, SampleSize::new(self.n, prec), &self.pass.tolerance.scale)
    }

    pub fn instance(
        &self,
        constants: &'a Constants<Real>,
        values: Values<Real>,
    ) -> Instance<'a, Real> {
        Instance::new(self.question, constants, values, &self.pass.budget)
    }
}

impl<'a> Growing<'a> {
    pub fn n(&self) -> &'a Expansion {
        &self.constants.n.value
    }

    pub fn horizon(&self) -> &'a Horizon {
        self.n().horizon()
    }

    pub fn instance(&self, values: Values<Expansion>) -> Instance<'a, Expansion> {
        Instance::new(self.question, self.constants, values, &self.pass.budget)
    }

    /// Fails unless n is confined to one residue of `period`, and then asks for that.
    pub fn require_residue(&self, period: &Integer) -> Result<()> {
        let too_long =
            || Error::limit(format!("the values depend on n modulo {period}, which is too long"));
        self.horizon().remainder(period).map(drop).ok_or_else(too_long)
    }
}

fn no_series(reason: &str) -> Error {
    Error::limit(format!("there is no expansion to compute: {reason}"))
}
