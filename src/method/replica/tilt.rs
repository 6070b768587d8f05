//! The mean over the samples of a product of factors G(Z_i), for each kind of data.

use crate::model::{Chain, Class, Data, Extent, SampleSize, average, means, times_block_power};
use crate::number::{Scalar, dot, products, sum};

pub struct Tilt<T> {
    /// E[product of G(Z_i)].
    pub total: T,
    /// E[product of G(Z_i), times the sum of C(Z_i)] / n.
    pub slope: T,
    /// For each position, E[product of G; Z_i = z] as a common factor and a row over z. Only if asked for.
    pub by_sample: Vec<(T, Vec<T>)>,
}

pub struct Tilter<'a, T> {
    data: &'a Data<Vec<T>>,
    n: &'a SampleSize<T>,
    /// For independent samples, how many follow each law, and their share.
    counts: Vec<(T, T)>,
    /// For a chain at a large n, its one closed class.
    classes: Vec<Class>,
    wants_samples: bool,
}

impl<'a, T: Scalar> Tilter<'a, T> {
    pub fn new(data: &'a Data<Vec<T>>, n: &'a SampleSize<T>, wants_samples: bool) -> Self {
        let (counts, classes) = match data {
            Data::Markov(chain) if n.whole().is_none() => (Vec::new(), chain.classes()),
            Data::Markov(_) => Default::default(),
            Data::Independent(laws) | Data::Mixture { laws, .. } => {
                let with_share = |count: T| (count.clone(), count / &n.value);
                (
                    Data::cycle_counts(laws.len(), n).into_iter().map(with_share).collect(),
                    Vec::new(),
                )
            }
        };
        Self { data, n, counts, classes, wants_samples }
    }

    pub fn tilt(&self, factors: &[T], direction: &[T]) -> Tilt<T> {
        match self.data {
            Data::Markov(chain) => self.chain(chain, factors, direction),
            Data::Independent(laws) | Data::Mixture { laws, .. } => {
                self.independent(laws, factors, direction)
            }
        }
    }

    fn independent(&self, laws: &[Vec<T>], factors: &[T], direction: &[T]) -> Tilt<T> {
        // With one law the exponents have mean 0, so the mean factor is 1 + O(1/n^2). With several
        // that holds only of the product.
        let centred = i64::from(laws.len() == 1);
        let rows: Vec<Vec<T>> = laws.iter().map(|law| products(law, factors)).collect();
        let means: Vec<T> = rows.iter().map(|row| sum(row.iter().cloned())).collect();
        let total = match &means[..] {
            [mean] => (T::one() + self.n.vanishing(mean.clone() - T::one(), 2)).pow(&self.n.value),
            means => {
                let logs =
                    means.iter().zip(&self.counts).map(|(mean, (count, _))| mean.log() * count);
                self.n.vanishing(sum(logs), 1).exp()
            }
        };
        let by_sample: Vec<_> =
            means.into_iter().map(|mean| total.clone() / mean).zip(rows).collect();
        let part = |((scale, row), (_, share)): (&(T, Vec<T>), &(T, T))| {
            self.n.vanishing(dot(row, direction), centred) * scale * share
        };
        Tilt { slope: sum(by_sample.iter().zip(&self.counts).map(part)), total, by_sample }
    }

    fn chain(&self, chain: &Chain<Vec<T>>, factors: &[T], direction: &[T]) -> Tilt<T> {
        let first = products(&chain.start, factors);
        let steps: Vec<Vec<T>> =
            chain.transition.iter().map(|row| products(row, factors)).collect();
        // The upper right block of [[T, T C], [0, T]]^m is the sum over where C is put in.
        let marked: Vec<Vec<T>> = steps.iter().map(|row| products(row, direction)).collect();
        let row = [first.clone(), products(&first, direction)];
        let [total, slope] = match &self.n.extent {
            Extent::Whole(n) => {
                times_block_power(row, [steps.clone(), marked, steps.clone()], &(n.clone() - 1))
                    .map(sum)
            }
            Extent::Large(large) => {
                self.classes[0].long_run(row, [steps.clone(), marked], self.n, large)
            }
        };

        let count = if self.wants_samples { self.n.count().unwrap_or(0) } else { 0 };
        let pasts = std::iter::successors(Some(first), |row| Some(average(row, &steps)));
        let mut by_sample: Vec<_> = pasts.take(count).map(|row| (T::one(), row)).collect();
        let mut future = vec![T::one(); steps.len()];
        for (_, row) in by_sample.iter_mut().rev() {
            *row = products(row, &future);
            future = means(&steps, &future);
        }
        Tilt { total, slope: slope / &self.n.value, by_sample }
    }
}
