//! The mean over the samples of a product of factors G(Z_i), for each kind of data.

use crate::model::{Data, Size, average, times_block_power};
use crate::number::{Scalar, dot, sum};

pub struct Tilt<T> {
    /// E[product of G(Z_i)].
    pub total: T,
    /// E[product of G(Z_i), times the sum of C(Z_i)] / n.
    pub slope: T,
    /// For each position, E[product of G; Z_i = z] as a common factor and a row over z. Only if asked for.
    pub marks: Vec<(T, Vec<T>)>,
}

pub struct Tilter<'a, T> {
    data: &'a Data<Vec<T>>,
    n: &'a Size<T>,
    /// For independent samples, how many follow each law, and their share.
    counts: Vec<(T, T)>,
    wants_marks: bool,
}

fn weighted<T: Scalar>(a: &[T], b: &[T]) -> Vec<T> {
    a.iter().zip(b).map(|(a, b)| a.clone() * b).collect()
}

impl<'a, T: Scalar> Tilter<'a, T> {
    pub fn new(data: &'a Data<Vec<T>>, n: &'a Size<T>, wants_marks: bool) -> Self {
        let period = if let Data::Independent(laws) = data { laws.len() } else { 1 };
        let with_share = |count: T| (count.clone(), count / &n.value);
        Self {
            data,
            n,
            counts: Data::cycle_counts(period, n).into_iter().map(with_share).collect(),
            wants_marks,
        }
    }

    pub fn tilt(&self, factors: &[T], direction: &[T]) -> Tilt<T> {
        match self.data {
            Data::Markov { start, transition } => self.chain(start, transition, factors, direction),
            Data::Independent(laws) | Data::Mixture { laws, .. } => {
                self.independent(laws, factors, direction)
            }
        }
    }

    fn independent(&self, laws: &[Vec<T>], factors: &[T], direction: &[T]) -> Tilt<T> {
        let rows: Vec<Vec<T>> = laws.iter().map(|law| weighted(law, factors)).collect();
        let means: Vec<T> = rows.iter().map(|row| sum(row.iter().cloned())).collect();
        // For i.i.d. data the exponents are centred, so the mean factor is 1 + O(1/n^2).
        let power = |(mean, (count, _)): (&T, &(T, T))| {
            (T::one() + (mean.clone() - T::one()).vanishing(2)).pow(count)
        };
        let total =
            means.iter().zip(&self.counts).map(power).reduce(|a, b| a * b).unwrap_or_else(T::one);
        let marks: Vec<(T, Vec<T>)> =
            means.into_iter().map(|mean| total.clone() / mean).zip(rows).collect();
        let part = |((scale, row), (_, share)): (&(T, Vec<T>), &(T, T))| {
            dot(row, direction).vanishing(1) * scale * share
        };
        Tilt { slope: sum(marks.iter().zip(&self.counts).map(part)), total, marks }
    }

    fn chain(&self, start: &[T], transition: &[Vec<T>], factors: &[T], direction: &[T]) -> Tilt<T> {
        let k = start.len();
        let first = weighted(start, factors);
        let steps: Vec<Vec<T>> = transition.iter().map(|row| weighted(row, factors)).collect();
        // The upper right block of [[T, T C], [0, T]]^m is the sum over where C is put in.
        let marked: Vec<Vec<T>> = steps.iter().map(|row| weighted(row, direction)).collect();
        let later = self.n.whole.clone().unwrap_or_default() - 1;
        let row = [first.clone(), weighted(&first, direction)];
        let [total, slope] =
            times_block_power(row, [steps.clone(), marked, steps.clone()], &later).map(sum);

        let mut marks = Vec::new();
        if self.wants_marks {
            let count = self.n.count().unwrap_or(0);
            marks.extend(
                std::iter::successors(Some(first), |row| Some(average(row, &steps)))
                    .take(count)
                    .map(|row| (T::one(), row)),
            );
            let mut future = vec![T::one(); k];
            for (_, row) in marks.iter_mut().rev() {
                *row = weighted(row, &future);
                future = steps.iter().map(|step| dot(step, &future)).collect();
            }
        }
        Tilt { total, slope: slope / &self.n.value, marks }
    }
}
