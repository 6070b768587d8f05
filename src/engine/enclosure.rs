//! The value of a formula, with where it came from.

use super::Evidence;
use crate::formula::{Array, Axis};
use crate::number::Real;

/// The value of one formula.
#[derive(Clone, Debug)]
pub struct Enclosure<T = Real> {
    pub array: Array<T>,
    /// The places in the model's file of the hypotheses and the outcomes that the array has.
    pub labels: [Vec<usize>; 2],
    pub method: &'static str,
    /// Whether the radius holds an estimate, of the error of a quadrature.
    pub is_estimated: bool,
    /// Where more precision would not help, what would.
    pub dead_end: Option<String>,
}

impl<T> Enclosure<T> {
    pub fn number(value: T, method: &'static str) -> Self {
        Self {
            array: Array::number(value),
            labels: Default::default(),
            method,
            is_estimated: false,
            dead_end: None,
        }
    }

    /// The same entries and origin, with other values.
    pub fn with<U>(&self, array: Array<U>) -> Enclosure<U> {
        Enclosure {
            array,
            labels: self.labels.clone(),
            method: self.method,
            is_estimated: self.is_estimated,
            dead_end: self.dead_end.clone(),
        }
    }

    pub fn map<U>(&self, function: impl FnMut(&T) -> U) -> Enclosure<U> {
        self.with(self.array.map(function))
    }

    pub fn axes(&self) -> impl Iterator<Item = Axis> {
        Axis::ALL.into_iter().filter(|axis| self.array.has(*axis))
    }

    /// The place of an entry on each axis, as the model's file counts; `None` for a number.
    pub fn index(&self, index: [usize; 3]) -> Option<Vec<usize>> {
        let label = |axis: Axis| {
            self.labels.get(axis as usize).map_or(index[2], |labels| labels[index[axis as usize]])
        };
        Some(self.axes().map(label).collect::<Vec<_>>()).filter(|labels| !labels.is_empty())
    }

    pub fn evidence(&self, value: &Real) -> Evidence {
        match (self.is_estimated, value.is_exact()) {
            (true, _) => Evidence::Estimated,
            (_, true) => Evidence::Exact,
            _ => Evidence::Certified,
        }
    }
}
