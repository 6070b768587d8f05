//! What each command is asked. `new` takes what is required, and a method of a field's name sets it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use derive_setters::Setters;
use strum::{EnumString, VariantNames};

use crate::extrapolate::Choice;
use crate::family::Sweep;
use crate::input::{Interval, Sizes};
use crate::model::DataKind;

/// For [`eval`](crate::eval) and [`table`](crate::table).
#[derive(Clone, Debug, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Eval {
    /// The numbers of samples.
    pub n: Sizes,
    /// The formulas. With none, those of `gen`, `mi`, `lautum`, `iskl`, `iskl_i` and `gap` that have a value.
    #[setters(skip)]
    pub of: Vec<String>,
    /// The sweeps.
    pub set: Vec<Sweep>,
    /// What reports call some of the formulas. LaTeX sets what stands between two `$` as mathematics.
    #[setters(skip)]
    pub labels: BTreeMap<String, String>,
    /// Whether [`table`](crate::table) leaves out the limits.
    pub no_limit: bool,
}

impl Eval {
    /// The usual measures at each of `n`.
    pub fn new(n: Sizes) -> Self {
        Self { n, of: Vec::new(), set: Vec::new(), labels: BTreeMap::new(), no_limit: false }
    }

    /// Gives one of the formulas a name.
    #[must_use]
    pub fn label(mut self, formula: impl Into<String>, label: impl Into<String>) -> Self {
        self.labels.insert(formula.into(), label.into());
        self
    }

    /// Sets the formulas.
    #[must_use]
    pub fn of(self, formulas: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { of: formulas.into_iter().map(Into::into).collect(), ..self }
    }
}

/// Where the expansions of the quantities in a limit come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum By {
    /// The series where that decides, and otherwise the better extrapolation.
    #[default]
    Auto,
    /// Richardson's extrapolation from finite n.
    Richardson,
    /// A least-squares fit to values at finite n.
    LeastSquares,
    /// The certified series alone.
    Series,
}

/// For [`limit`](crate::limit).
#[derive(Clone, Debug, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Limit {
    /// A formula in n and the model's quantities.
    pub formula: String,
    /// How the limit is found.
    pub by: By,
    /// gamma or parameters. If there are any, the limit is a formula in them.
    pub symbolic: Vec<String>,
    /// The sweeps.
    pub set: Vec<Sweep>,
}

impl Limit {
    /// The limit of `formula`, by the best route.
    pub fn new(formula: impl Into<String>) -> Self {
        Self { formula: formula.into(), by: By::Auto, symbolic: Vec::new(), set: Vec::new() }
    }
}

/// For [`series`](crate::series).
#[derive(Clone, Debug, Setters)]
#[non_exhaustive]
pub struct Series {
    /// A formula in n and the model's quantities.
    #[setters(into)]
    pub formula: String,
    /// The last power of 1/n.
    pub order: u32,
    /// One n. If it is set, the remainder is bounded from there on.
    #[setters(into)]
    pub from: Option<Sizes>,
    /// gamma or parameters. If there are any, each coefficient is a formula in them.
    #[setters(into)]
    pub symbolic: Vec<String>,
    /// The sweeps.
    #[setters(into)]
    pub set: Vec<Sweep>,
}

impl Series {
    /// The order, unless another is set.
    pub const ORDER: u32 = 4;

    /// The expansion of `formula`.
    pub fn new(formula: impl Into<String>) -> Self {
        Self {
            formula: formula.into(),
            order: Self::ORDER,
            from: None,
            symbolic: Vec::new(),
            set: Vec::new(),
        }
    }
}

/// For [`check`](crate::check).
#[derive(Clone, Debug, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Check {
    /// Such as `A <= B` or `A -> B`.
    pub claim: String,
    /// The n of a claim at finite n: `1..8` by default, and `1..inf` for all.
    pub n: Option<Sizes>,
    /// The intervals over which it has to hold.
    pub for_all: Vec<Interval>,
    /// The sweeps.
    pub set: Vec<Sweep>,
}

impl Check {
    /// The verdict on `claim`.
    pub fn new(claim: impl Into<String>) -> Self {
        Self { claim: claim.into(), n: None, for_all: Vec::new(), set: Vec::new() }
    }
}

/// For [`maximize`](crate::maximize) and [`minimize`](crate::minimize).
#[derive(Clone, Debug, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Optimize {
    /// A formula in n and the model's quantities.
    pub formula: String,
    /// The numbers of samples, which may run to `inf`.
    pub n: Sizes,
    /// The intervals of gamma or of parameters.
    pub over: Vec<Interval>,
    /// The sweeps.
    pub set: Vec<Sweep>,
}

impl Optimize {
    /// The optimum of `formula` over `n`.
    pub fn new(formula: impl Into<String>, n: Sizes) -> Self {
        Self { formula: formula.into(), n, over: Vec::new(), set: Vec::new() }
    }
}

/// For [`verify`](crate::verify). The default is every claim of the built-in ledger.
#[derive(Clone, Debug, Default, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Verify {
    /// The files. With none, the built-in ledger.
    pub ledgers: Vec<PathBuf>,
    /// If there are any, just these ids are checked, with the ids that extend them after a `-`.
    pub only: Vec<String>,
}

/// For [`search`](crate::search).
#[derive(Clone, Debug, Setters)]
#[non_exhaustive]
pub struct Search {
    /// The claim to refute.
    #[setters(into)]
    pub claim: String,
    /// `1..8` by default.
    #[setters(into)]
    pub n: Option<Sizes>,
    /// The same seed gives the same result, on any number of threads.
    pub seed: u64,
    /// The most hypotheses.
    pub hypotheses: usize,
    /// The most outcomes.
    pub outcomes: usize,
    /// The kinds of data: i.i.d. if empty.
    #[setters(into)]
    pub data: Vec<DataKind>,
    /// How many models to try: by default, a few seconds' worth.
    #[setters(into)]
    pub tries: Option<usize>,
}

impl Search {
    /// The most hypotheses, and the most outcomes, unless others are set.
    pub const SIDE: usize = 3;

    /// A search for a counterexample to `claim`.
    pub fn new(claim: impl Into<String>) -> Self {
        let (hypotheses, outcomes) = (Self::SIDE, Self::SIDE);
        Self {
            claim: claim.into(),
            n: None,
            seed: 0,
            hypotheses,
            outcomes,
            data: Vec::new(),
            tries: None,
        }
    }
}

/// For [`regress`](crate::regress).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Regress {
    /// Files of the JSON that `eval` or `table` wrote.
    pub snapshots: Vec<PathBuf>,
}

impl Regress {
    /// A comparison with each of `snapshots`.
    pub fn new(snapshots: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { snapshots: snapshots.into_iter().map(Into::into).collect() }
    }
}

/// Columns for n, the value and, optionally, its error.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Columns {
    /// In this file; `-` is standard input.
    File(PathBuf),
    /// As the text of such a file.
    Text(String),
}

/// For [`extrapolate_table`](crate::extrapolate_table).
#[derive(Clone, Debug, Setters)]
#[non_exhaustive]
pub struct Extrapolate {
    /// The terms.
    pub columns: Columns,
    /// What is not to be chosen from the data.
    pub choice: Choice,
}

impl Extrapolate {
    /// The limit of the terms, with everything chosen from them.
    pub fn new(columns: Columns) -> Self {
        Self { columns, choice: Choice::default() }
    }
}

/// The scale of an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Scale {
    /// Logarithmic if the values span several powers of ten and none would be lost.
    #[default]
    Auto,
    /// Linear.
    Linear,
    /// Logarithmic, in the absolute values. Zeros are left out, and the plot says so.
    Log,
}

/// For [`plot`](crate::plot).
#[derive(Clone, Debug, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Plot {
    /// The values to draw.
    pub values: Eval,
    /// `n` or a swept parameter. By default it is n, unless there is only one n and a sweep.
    pub against: Option<String>,
    /// The scale of the horizontal axis.
    pub x_scale: Scale,
    /// The scale of the vertical axis.
    pub y_scale: Scale,
    /// Whether to draw each limit as a dashed line.
    pub limit: bool,
    /// Whether to draw the distance from the limit in place of the value.
    pub distance: bool,
}

impl Plot {
    /// A plot of `values`.
    pub fn new(values: Eval) -> Self {
        let (x_scale, y_scale) = Default::default();
        Self { values, against: None, x_scale, y_scale, limit: false, distance: false }
    }
}
