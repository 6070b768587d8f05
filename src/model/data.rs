//! The law of the samples.

use rug::Integer;
use serde::{Deserialize, Serialize};

use super::Size;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Real, Scalar, add_all, dot};

/// How the samples depend on one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DataKind {
    /// Independent, with one law.
    Iid,
    /// Independent, with laws that repeat in a cycle.
    Independent,
    /// A Markov chain.
    Markov,
    /// One of several laws is drawn, and then all the samples from it.
    Mixture,
}

/// The samples' law, in terms of laws `L` on the outcomes.
#[derive(Clone, Debug)]
pub enum Data<L> {
    /// Sample i follows law i, cyclically. With one law the samples are i.i.d.
    Independent(Vec<L>),
    Markov {
        start: L,
        transition: Vec<L>,
    },
    Mixture {
        weights: L,
        laws: Vec<L>,
    },
}

impl<L> Data<L> {
    pub fn kind(&self) -> DataKind {
        match self {
            Self::Independent(laws) if laws.len() == 1 => DataKind::Iid,
            Self::Independent(_) => DataKind::Independent,
            Self::Markov { .. } => DataKind::Markov,
            Self::Mixture { .. } => DataKind::Mixture,
        }
    }

    /// Whether the law of a sample depends on its position.
    pub fn has_positions(&self) -> bool {
        matches!(self.kind(), DataKind::Independent | DataKind::Markov)
    }

    /// Every law on the outcomes that it is made of.
    pub fn laws(&self) -> impl Iterator<Item = &L> {
        match self {
            Self::Independent(laws) | Self::Mixture { laws, .. } => None.into_iter().chain(laws),
            Self::Markov { start, transition } => Some(start).into_iter().chain(transition),
        }
    }

    /// Converts every list of weights, those of a mixture included.
    pub fn map<M>(&self, mut convert: impl FnMut(&L) -> M) -> Data<M> {
        self.try_map(|law| Ok(convert(law))).expect("no conversion failed")
    }

    pub fn try_map<M>(&self, mut convert: impl FnMut(&L) -> Result<M>) -> Result<Data<M>> {
        Ok(match self {
            Self::Independent(laws) => {
                Data::Independent(laws.iter().map(convert).collect::<Result<_>>()?)
            }
            Self::Markov { start, transition } => Data::Markov {
                start: convert(start)?,
                transition: transition.iter().map(convert).collect::<Result<_>>()?,
            },
            Self::Mixture { weights, laws } => Data::Mixture {
                weights: convert(weights)?,
                laws: laws.iter().map(convert).collect::<Result<_>>()?,
            },
        })
    }
}

/// The positions that differ in law: the share of the n samples that each stands for, and its law.
pub struct Positions<T> {
    pub shares: Vec<T>,
    pub laws: Vec<Vec<T>>,
}

impl<T: Scalar> Data<Vec<T>> {
    pub fn rounded(&self) -> Self {
        self.map(|law| law.iter().cloned().map(T::rounded).collect())
    }

    /// The outcomes that can occur among n samples, and the law on them alone.
    pub fn on_support(self, n: &Size<T>) -> (Vec<usize>, Self) {
        let steps = n.count().unwrap_or(usize::MAX);
        let support = |laws: &[&Vec<T>]| -> Vec<usize> {
            (0..laws[0].len()).filter(|&z| laws.iter().any(|law| !law[z].is_zero())).collect()
        };
        let pick =
            |law: &Vec<T>, kept: &[usize]| kept.iter().map(|&z| law[z].clone()).collect::<Vec<_>>();
        let restrict = |laws: Vec<&Vec<T>>| {
            let kept = support(&laws);
            (laws.iter().map(|law| pick(law, &kept)).collect(), kept)
        };
        match &self {
            Self::Independent(laws) => {
                let (laws, kept) = restrict(laws.iter().take(steps).collect());
                (kept, Self::Independent(laws))
            }
            Self::Mixture { weights, laws } => {
                let drawn = support(&[weights]);
                let (laws, kept) = restrict(drawn.iter().map(|&c| &laws[c]).collect());
                (kept, Self::Mixture { weights: pick(weights, &drawn), laws })
            }
            Self::Markov { start, transition } => {
                let mut kept = support(&[start]);
                for _ in 1..steps.min(start.len()) {
                    kept = support(
                        &kept.iter().map(|&z| &transition[z]).chain([start]).collect::<Vec<_>>(),
                    );
                }
                // A row may lose mass only if its state is first reached at the last step.
                let transition = kept.iter().map(|&z| pick(&transition[z], &kept)).collect();
                (kept.clone(), Self::Markov { start: pick(start, &kept), transition })
            }
        }
    }

    /// How many of the samples follow each of `period` laws.
    pub fn cycle_counts(period: usize, n: &Size<T>) -> Vec<T> {
        match &n.whole {
            Some(whole) => {
                let count = |i: usize| (whole.clone() + (period - 1 - i)) / period;
                (0..period).map(|i| T::from_real(Real::exact(count(i), n.prec))).collect()
            }
            None => vec![n.value.clone()],
        }
    }

    pub fn positions(&self, n: &Size<T>) -> Result<Positions<T>> {
        match self {
            Self::Independent(laws) => {
                let shares = Self::cycle_counts(laws.len(), n)
                    .into_iter()
                    .map(|count| count / &n.value)
                    .collect();
                Ok(Positions { shares, laws: laws.clone() })
            }
            Self::Mixture { weights, laws } => {
                Ok(Positions { shares: vec![T::one()], laws: vec![average(weights, laws)] })
            }
            Self::Markov { start, transition } => {
                let most = limits::ARRAY_ENTRIES / start.len() / 10;
                let Some(count) = n.count().ok().filter(|count| *count <= most) else {
                    return Err(Error::limit(format!(
                        "on a Markov chain, what depends on the position i needs n of at most {most}; \
                         the whole-sample measures, such as gen, mi, lautum and iskl, work at any n"
                    )));
                };
                let step = |law: &Vec<T>| Some(average(law, transition));
                let laws = std::iter::successors(Some(Self::kept_small(start, count)), step)
                    .take(count)
                    .collect();
                Ok(Positions { shares: vec![T::one() / &n.value; count], laws })
            }
        }
    }

    /// The law of a sample at a position drawn uniformly.
    pub fn mean_law(&self, n: &Size<T>) -> Result<Vec<T>> {
        let (Self::Markov { start, transition }, Some(whole)) = (self, &n.whole) else {
            return self.positions(n).map(|positions| average(&positions.shares, &positions.laws));
        };
        // The upper right block of [[T, I], [0, I]]^n is I + T + ... + T^(n-1).
        let k = start.len();
        let start = Self::kept_small(start, n.count().unwrap_or(usize::MAX));
        let rows: Vec<_> = transition
            .iter()
            .map(|row| Self::kept_small(row, n.count().unwrap_or(usize::MAX)))
            .collect();
        let identity: Vec<Vec<T>> =
            (0..k).map(|a| (0..k).map(|b| T::whole(usize::from(a == b))).collect()).collect();
        let [_, visits] = times_block_power(
            [start, vec![T::zero(); k]],
            [rows, identity.clone(), identity],
            whole,
        );
        Ok(visits.into_iter().map(|visits| visits / &n.value).collect())
    }

    /// Exact fractions grow with every step of a chain, so a long one runs on balls.
    fn kept_small(law: &[T], steps: usize) -> Vec<T> {
        law.iter().cloned().map(|x| if steps > 100 { x.rounded() } else { x }).collect()
    }
}

/// The sum of `weights[c] * rows[c]`.
pub fn average<T: Scalar>(weights: &[T], rows: &[Vec<T>]) -> Vec<T> {
    (0..rows[0].len()).map(|z| dot(weights, rows.iter().map(|row| &row[z]))).collect()
}

/// A row of two halves, times `[[a, b], [0, d]]^exponent`, by repeated squaring.
pub fn times_block_power<T: Scalar>(
    mut row: [Vec<T>; 2],
    mut blocks: [Vec<Vec<T>>; 3],
    exponent: &Integer,
) -> [Vec<T>; 2] {
    let times = |left: &[T], right: &[T], [a, b, d]: &[Vec<Vec<T>>; 3]| {
        let mut second = average(left, b);
        add_all(&mut second, &average(right, d));
        [average(left, a), second]
    };
    for bit in 0..exponent.significant_bits() {
        if bit > 0 {
            let [a, b, d] = &blocks;
            let (upper_left, upper_right): (Vec<_>, _) =
                a.iter().zip(b).map(|(a, b)| times(a, b, &blocks).into()).unzip();
            let lower_right = if a == d {
                upper_left.clone()
            } else {
                d.iter().map(|row| average(row, d)).collect()
            };
            blocks = [upper_left, upper_right, lower_right];
        }
        if exponent.get_bit(bit) {
            row = times(&row[0], &row[1], &blocks);
        }
    }
    row
}
