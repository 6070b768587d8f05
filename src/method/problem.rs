//! What a method is asked for: the model, and the accuracy that its sums need.

use std::cell::{Cell, OnceCell};

use num_traits::Zero;

use super::sketch::Sketch;
use crate::budget::Budget;
use crate::error::Result;
use crate::measure::{Component, Nature, Needs, Statistic, Wanted, components};
use crate::model::{Data, DataKind, Finite, SampleSize};
use crate::number::{Arithmetic, DOUBLE_BITS, Enclosure, Order, Quick, Real, Scalar};

/// Numbers that one table may hold: about 2 GB at low precision.
pub const MOST_STORED: f64 = 2e7;
/// No sum has more terms.
pub const MOST_TERMS: f64 = 1e12;

/// The sizes of a model that decide its costs.
#[derive(Clone, Copy)]
pub struct Shape {
    pub hypotheses: usize,
    pub outcomes: usize,
    pub data: DataKind,
    /// The laws that make up the data.
    pub laws: f64,
    pub log_n: f64,
    /// The outcomes of which each law expects at least a thousandth of an even share.
    pub common_outcomes: usize,
    /// The replica sum is known to need this depth at least.
    pub least_replicas: usize,
}

impl Shape {
    /// It does not look at the loss.
    pub fn of<T: Scalar>(model: &Finite<T>) -> Self {
        let laws = match &model.data {
            Data::Independent(laws) | Data::Mixture { laws, .. } => laws.len(),
            Data::Markov(_) => 1,
        };
        let (hypotheses, outcomes, data) =
            (model.hypotheses(), model.outcomes(), model.data.kind());
        let log_n = model.n.whole().map_or(4.0, |_| model.n.value.log2_size());
        let is_common =
            |z: &usize| model.data.laws().all(|law| law[*z].approximate() * outcomes as f64 > 1e-3);
        let common_outcomes = (0..outcomes).filter(is_common).count();
        Self {
            hypotheses,
            outcomes,
            data,
            laws: laws as f64,
            log_n,
            common_outcomes,
            least_replicas: 1,
        }
    }

    pub fn n(&self) -> f64 {
        self.log_n.exp2().round()
    }

    /// How many positions have a joint law of their own.
    pub fn positions(&self, wants_joint: bool) -> f64 {
        match self.data {
            _ if !wants_joint => 0.0,
            DataKind::Markov => self.n(),
            DataKind::Independent => self.laws,
            DataKind::Iid | DataKind::Mixture => 1.0,
        }
    }
}

pub struct Problem<'a> {
    pub model: &'a Finite<Real>,
    pub needs: &'a Needs,
    pub shape: Shape,
    /// The seconds of the best plan so far. A method need not plan anything dearer.
    pub rival: Cell<f64>,
    pub wanted: Wanted,
    /// The relative accuracy wanted of the quantities.
    pub bits: f64,
    pub budget: &'a Budget,
    parts: OnceCell<Result<Vec<Component<Quick>>>>,
    sketches: OnceCell<Result<Vec<Sketch>>>,
}

/// The absolute accuracy, in bits, that the sums need.
#[derive(Clone, Copy)]
pub struct Accuracy {
    /// Of the means of P(w|S)^k, for k = 0, 1 and 2. A 0 asks for nothing.
    pub by_power: [f64; 3],
    /// Of all, with room for the size of the exponents.
    pub tolerance: f64,
}

impl<'a> Problem<'a> {
    pub fn new(model: &'a Finite<Real>, needs: &'a Needs, bits: u32, budget: &'a Budget) -> Self {
        let (shape, wanted) = (Shape::of(model), Wanted::new(needs, model));
        // A formula over the samples may measure the posterior from the marginal, which is near it.
        let bits = f64::from(bits) + if needs.has_samples() { shape.log_n + 8.0 } else { 0.0 };
        let (parts, sketches) = Default::default();
        Self {
            model,
            needs,
            shape,
            rival: f64::INFINITY.into(),
            wanted,
            bits,
            budget,
            parts,
            sketches,
        }
    }

    /// The components, to a few digits; none if the fast methods do not apply.
    pub(super) fn parts(&self) -> Result<&[Component<Quick>]> {
        let (model, n) = (self.model, self.model.n.whole().expect("a plan is for one n"));
        let is_sharp = |part: &Component<Quick>| {
            let largest = part.centred.exponents.iter().flatten().max_by(|a, b| {
                a.largest().partial_cmp(&b.largest()).unwrap_or(std::cmp::Ordering::Equal)
            });
            part.centred.limit.iter().chain(largest).all(|x| x.real().accurate_bits() > 20.0)
        };
        let parts = || match fast_obstacle(model, self.needs) {
            Some(_) => Ok(Vec::new()),
            None => match components(&model.map(SampleSize::new(n, DOUBLE_BITS), Quick::near)) {
                Ok(parts) if parts.iter().all(is_sharp) => Ok(parts),
                Ok(_) | Err(_) => {
                    let rounded = |x: &Real| Quick::from_real(x.clone().rounded());
                    components(&model.map(SampleSize::new(n, model.n.prec), rounded))
                }
            },
        };
        self.parts.get_or_init(parts).as_deref().map_err(Clone::clone)
    }

    /// One for each component.
    pub(super) fn sketches(&self) -> Result<&[Sketch]> {
        let n = self.model.n.value.approximate();
        let sketch = || Ok(self.parts()?.iter().map(|part| Sketch::new(part, n)).collect());
        self.sketches.get_or_init(sketch).as_deref().map_err(Clone::clone)
    }

    /// Bits are lost because a result is smaller than the sums that it comes from.
    pub fn accuracy(&self, smallness: f64) -> Result<Accuracy> {
        let (sketches, log_n, needs) = (self.sketches()?, self.shape.log_n, self.needs);
        let lost = sketches.iter().map(|sketch| -sketch.log_information(log_n));
        let whole = lost.reduce(f64::max).unwrap_or(log_n);
        let single = f64::midpoint(whole, log_n);
        let in_gap = if needs.has_nature(Nature::Gap) { whole } else { 0.0 };
        // `gap` is of the second order in whatever is small.
        let bits = self.bits + smallness * if needs.has_nature(Nature::Gap) { 2.0 } else { 1.0 };
        let if_used = |is_used: bool, lost: f64| if is_used { bits + lost } else { 0.0 };
        let by_power = [
            if_used(needs.uses(Statistic::Information), whole + in_gap),
            if_used(self.wanted.joint, single + in_gap)
                .max(if_used(self.wanted.log_partition_given, whole))
                .max(if_used(needs.uses(Statistic::Marginal), 0.0)),
            if_used(self.wanted.squares, whole),
        ];
        let log_unit = sketches.iter().map(|sketch| sketch.log_unit).fold(0.0, f64::max);
        Ok(Accuracy {
            by_power,
            tolerance: by_power.into_iter().fold(bits, f64::max) + log_unit + 1.0,
        })
    }

    /// The working precision for a method that loses `extra` bits, and one for each doubling of n.
    pub fn prec(&self, accuracy: Accuracy, extra: f64) -> f64 {
        ((accuracy.tolerance + self.shape.log_n + extra + 24.0) / 64.0).ceil() * 64.0
    }
}

/// Why the few statistics of the fast methods do not serve, if they do not.
pub fn fast_obstacle<T: Scalar>(model: &Finite<T>, needs: &Needs) -> Option<&'static str> {
    let has_full_laws =
        matches!(&model.data, Data::Independent(laws) if !laws.iter().flatten().any(Zero::is_zero));
    if needs.needs_every_type() {
        Some("`cmi` needs a sum over every type")
    } else if !model.is_bounded() {
        Some("it needs a finite gamma and a finite loss")
    } else if needs.uses(Statistic::LogPartitionGiven) && !has_full_laws {
        Some("`jensen` needs independent samples that can each take every outcome")
    } else {
        None
    }
}
