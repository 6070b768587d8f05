//! Arrays over hypotheses, outcomes and positions, which broadcast.

use crate::error::{Error, Result};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Hypothesis,
    Outcome,
    Position,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::Hypothesis, Self::Outcome, Self::Position];

    pub fn letter(self) -> &'static str {
        ["w", "z", "i"][self as usize]
    }
}

/// Values in the order w, z, i. A length of 0 marks an absent axis, so a number has shape [0, 0, 0].
#[derive(Clone, Debug, PartialEq)]
pub struct Array<T> {
    shape: [usize; 3],
    values: Vec<T>,
}

fn indices(shape: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    let [w, z, i] = shape.map(|length| length.max(1));
    (0..w * z * i).map(move |at| [at / (z * i), at / i % z, at % i])
}

impl<T> Array<T> {
    pub fn number(value: T) -> Self {
        Self { shape: [0; 3], values: vec![value] }
    }

    pub fn from_fn(shape: [usize; 3], entry: impl FnMut([usize; 3]) -> T) -> Self {
        Self { shape, values: indices(shape).map(entry).collect() }
    }

    /// An array of the same shape, with `values` in the order of [`Self::values`].
    pub fn refilled<U>(&self, values: Vec<U>) -> Array<U> {
        assert_eq!(values.len(), self.values.len());
        Array { shape: self.shape, values }
    }

    pub fn along(axis: Axis, values: Vec<T>) -> Self {
        let mut shape = [0; 3];
        shape[axis as usize] = values.len();
        Self { shape, values }
    }

    pub fn shape(&self) -> [usize; 3] {
        self.shape
    }

    pub fn has(&self, axis: Axis) -> bool {
        self.shape[axis as usize] > 0
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    pub fn entries(&self) -> impl Iterator<Item = ([usize; 3], &T)> {
        indices(self.shape).zip(&self.values)
    }

    /// The entry at `index`, whatever that says of the absent axes.
    pub fn at(&self, index: [usize; 3]) -> &T {
        let offset = |sum, axis: usize| {
            if self.shape[axis] == 0 { sum } else { sum * self.shape[axis] + index[axis] }
        };
        &self.values[(0..3).fold(0, offset)]
    }

    pub fn map<U>(&self, function: impl FnMut(&T) -> U) -> Array<U> {
        Array { shape: self.shape, values: self.values.iter().map(function).collect() }
    }

    /// Each entry combined with the next of `others`.
    #[must_use]
    pub fn combined<'a>(
        self,
        others: impl IntoIterator<Item = &'a T>,
        combine: impl Fn(T, &T) -> T,
    ) -> Self
    where
        T: 'a,
    {
        let values = self.values.into_iter().zip(others).map(|(own, other)| combine(own, other));
        Self { shape: self.shape, values: values.collect() }
    }

    pub fn try_map<U>(&self, function: impl FnMut(&T) -> Result<U>) -> Result<Array<U>> {
        let values = self.values.iter().map(function).collect::<Result<_>>()?;
        Ok(Array { shape: self.shape, values })
    }

    pub fn zip<S, U>(&self, other: &Array<S>, function: impl Fn(&T, &S) -> U) -> Result<Array<U>> {
        let shape = [0, 1, 2].map(|axis| self.shape[axis].max(other.shape[axis]));
        if shape.iter().map(|length| *length.max(&1) as f64).product::<f64>()
            > limits::ARRAY_ENTRIES as f64
        {
            return Err(Error::limit(format!(
                "an array may have at most {} entries",
                limits::ARRAY_ENTRIES
            )));
        }
        Ok(Array::from_fn(shape, |index| function(self.at(index), other.at(index))))
    }

    /// Folds `axis` away. If the array lacks it, each entry stands for `length` equal ones.
    pub fn reduce(&self, axis: Axis, length: usize, combine: impl Fn(T, &T) -> T) -> Self
    where
        T: Clone,
    {
        let mut shape = self.shape;
        shape[axis as usize] = 0;
        Self::from_fn(shape, |mut index| {
            (1..length).fold(self.at(index).clone(), |total, at| {
                index[axis as usize] = at;
                combine(total, self.at(index))
            })
        })
    }
}
