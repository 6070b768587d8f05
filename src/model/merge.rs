//! Hypotheses that no sample tells apart, and outcomes that no hypothesis does, taken as one.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use super::{Data, Finite};
use crate::number::{Scalar, sum};

/// The indices below `count`, in classes whose `entries` are certainly equal.
fn classes<'a, T: Scalar + 'a, I: Iterator<Item = &'a T>>(
    count: usize,
    entries: impl Fn(usize) -> I,
) -> Vec<Vec<usize>> {
    let (mut classes, mut seen) = (Vec::<Vec<usize>>::new(), HashMap::<u64, usize>::new());
    for at in 0..count {
        let mut hasher = DefaultHasher::new();
        entries(at).for_each(|x| hasher.write_u64(x.approximate().to_bits()));
        let class = *seen.entry(hasher.finish()).or_insert(classes.len());
        let is_equal = |other: usize| {
            entries(at)
                .zip(entries(other))
                .all(|(a, b)| a.compare(b).is_some_and(std::cmp::Ordering::is_eq))
        };
        match classes.get_mut(class).filter(|class| is_equal(class[0])) {
            Some(class) => class.push(at),
            None => classes.push(vec![at]),
        }
    }
    classes
}

fn firsts<T: Clone>(all: &[T], classes: &[Vec<usize>]) -> Vec<T> {
    classes.iter().filter_map(|class| all.get(class[0]).cloned()).collect()
}

fn masses<T: Scalar>(law: &[T], classes: &[Vec<usize>]) -> Vec<T> {
    classes.iter().map(|class| sum(class.iter().map(|at| law[*at].clone()))).collect()
}

impl<T: Scalar> Finite<T> {
    /// Every quantity that has no axis is the same on it. Dependent data keep their outcomes, each of which tells of the other samples.
    pub fn merged(self) -> Self {
        let matrices = || [&self.loss].into_iter().chain(&self.surrogate);
        let rows = classes(self.hypotheses(), |w| {
            matrices().flat_map(move |rows| &rows[w]).chain(self.test_risks.get(w))
        });
        let columns = match self.data {
            Data::Independent(_) => {
                classes(self.outcomes(), |z| matrices().flatten().map(move |row| &row[z]))
            }
            Data::Mixture { .. } | Data::Markov(_) => {
                (0..self.outcomes()).map(|z| vec![z]).collect()
            }
        };
        if rows.len() == self.hypotheses() && columns.len() == self.outcomes() {
            return self;
        }
        let matrix =
            |all: &Vec<Vec<T>>| rows.iter().map(|class| firsts(&all[class[0]], &columns)).collect();
        Self {
            loss: matrix(&self.loss),
            surrogate: self.surrogate.as_ref().map(matrix),
            prior: masses(&self.prior, &rows),
            test_risks: firsts(&self.test_risks, &rows),
            labels: [firsts(&self.labels[0], &rows), firsts(&self.labels[1], &columns)],
            data: match self.data {
                Data::Independent(laws) => {
                    Data::Independent(laws.iter().map(|law| masses(law, &columns)).collect())
                }
                dependent @ (Data::Mixture { .. } | Data::Markov(_)) => dependent,
            },
            ..self
        }
    }
}
