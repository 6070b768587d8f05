//! Hypotheses or outcomes that are points: all combinations of the values of some names.

use super::{Constants, Name};
use crate::error::Result;
use crate::formula::Formula;
use crate::number::Scalar;

/// The values of one name.
#[derive(Clone, Debug)]
pub enum Coordinate {
    List(Vec<Formula<Name>>),
    /// So many, evenly spaced from one end to the other.
    Range([Formula<Name>; 2], usize),
}

/// The last name runs fastest. With no names, the points are known only as the rows or the columns of a matrix.
#[derive(Clone, Debug, Default)]
pub struct Grid(pub Vec<(String, Coordinate)>);

impl Coordinate {
    pub fn len(&self) -> usize {
        match self {
            Self::List(values) => values.len(),
            Self::Range(_, count) => *count,
        }
    }

    fn formulas(&self) -> &[Formula<Name>] {
        match self {
            Self::List(values) => values,
            Self::Range(ends, _) => ends,
        }
    }

    fn values<T: Scalar>(&self, constants: &Constants<T>) -> Result<Vec<T>> {
        match self {
            Self::List(values) => values.iter().map(|x| constants.evaluate(x, &[])).collect(),
            Self::Range([from, to], count) => {
                let [from, to] = [from, to].map(|end| constants.finite(end, "an end of a grid"));
                let (from, to) = (from?, to?);
                let step = (to - &from) / T::whole(count - 1);
                Ok((0..*count).map(|k| step.clone() * T::whole(k) + &from).collect())
            }
        }
    }
}

impl Grid {
    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// How many points there are, if there are names.
    pub fn len(&self) -> Option<usize> {
        self.0.iter().map(|(_, own)| own.len()).reduce(usize::saturating_mul)
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula<Name>> {
        self.0.iter().flat_map(|(_, own)| own.formulas())
    }

    /// Each with a value for each name.
    pub fn points<T: Scalar>(&self, constants: &Constants<T>) -> Result<Vec<Vec<T>>> {
        let mut points = Vec::from_iter(self.len().map(|_| Vec::new()));
        for (_, coordinate) in &self.0 {
            let values = coordinate.values(constants)?;
            let longer = |point: &Vec<T>| {
                Vec::from_iter(values.iter().map(|x| point.iter().chain([x]).cloned().collect()))
            };
            points = points.iter().flat_map(longer).collect();
        }
        Ok(points)
    }
}
