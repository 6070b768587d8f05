//! The law of the samples.

use serde::{Deserialize, Serialize};

use super::matrix::{average, identity, times_block_power};
use super::{Chain, Extent, SampleSize};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::Scalar;

/// Exact fractions grow with every step of a chain, so one with more steps runs on balls.
const MOST_EXACT_STEPS: usize = 100;

/// How the samples depend on one another.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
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
    Markov(Chain<L>),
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
            Self::Markov(_) => DataKind::Markov,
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
            Self::Markov(Chain { start, transition }) => Some(start).into_iter().chain(transition),
        }
    }

    /// Those, and the weights of a mixture.
    pub fn lists(&self) -> impl Iterator<Item = &L> {
        let weights = if let Self::Mixture { weights, .. } = self { Some(weights) } else { None };
        self.laws().chain(weights)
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
            Self::Markov(Chain { start, transition }) => Data::Markov(Chain {
                start: convert(start)?,
                transition: transition.iter().map(convert).collect::<Result<_>>()?,
            }),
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
    /// The number of samples after which the laws repeat, in the long run.
    pub fn period(&self) -> rug::Integer {
        match self {
            Self::Independent(laws) => laws.len().into(),
            Self::Mixture { .. } => 1.into(),
            Self::Markov(chain) => chain
                .classes()
                .iter()
                .fold(1.into(), |all, class| all.lcm_u(class.phases.len() as u32)),
        }
    }

    /// Whether the empirical law of the samples has one limit, whatever is drawn.
    pub fn is_ergodic(&self) -> bool {
        match self {
            Self::Independent(_) => true,
            Self::Mixture { laws, .. } => laws.len() == 1,
            Self::Markov(chain) => chain.classes().len() == 1,
        }
    }

    /// The data as a mixture of parts that are not mixtures. For a large n each is ergodic.
    pub fn components(&self, n: &SampleSize<T>) -> Vec<(T, Self)> {
        match (self, &n.extent) {
            (Self::Mixture { weights, laws }, _) => {
                let iid = |law: &Vec<T>| Self::Independent(vec![law.clone()]);
                weights.iter().cloned().zip(laws.iter().map(iid)).collect()
            }
            (Self::Markov(chain), Extent::Large(_)) => {
                let parts = chain.by_class().into_iter();
                parts.map(|(chance, chain)| (chance, Self::Markov(chain))).collect()
            }
            _ => vec![(T::one(), self.clone())],
        }
    }

    /// The outcomes that can occur among n samples, and the law on them alone.
    pub fn on_support(self, n: &SampleSize<T>) -> (Vec<usize>, Self) {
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
            Self::Markov(Chain { start, transition }) => {
                let mut kept = support(&[start]);
                for _ in 1..steps.min(start.len()) {
                    kept = support(
                        &kept.iter().map(|&z| &transition[z]).chain([start]).collect::<Vec<_>>(),
                    );
                }
                // A row may lose mass only if its state is first reached at the last step.
                let transition = kept.iter().map(|&z| pick(&transition[z], &kept)).collect();
                (kept.clone(), Self::Markov(Chain { start: pick(start, &kept), transition }))
            }
        }
    }

    /// How many of the samples follow each of `period` laws.
    pub fn cycle_counts(period: usize, n: &SampleSize<T>) -> Vec<T> {
        let (whole_cycles, extra) = n.divided(period);
        (0..period).map(|i| whole_cycles.clone() + T::whole(usize::from(i < extra))).collect()
    }

    pub fn positions(&self, n: &SampleSize<T>) -> Result<Positions<T>> {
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
            Self::Markov(Chain { start, transition }) => {
                let most = limits::ARRAY_ENTRIES / start.len() / 10;
                let Some(count) = n.count().ok().filter(|count| *count <= most) else {
                    return Err(Error::limit(format!(
                        "on a Markov chain, what depends on the position i needs n of at most {most}; \
                         the whole-sample measures, such as gen, mi, lautum and iskl, work at any n"
                    )));
                };
                let step = |law: &Vec<T>| Some(average(law, transition));
                let laws = std::iter::successors(Some(kept_small(start, count)), step)
                    .take(count)
                    .collect();
                Ok(Positions { shares: vec![T::one() / &n.value; count], laws })
            }
        }
    }

    /// The law of a sample at a position drawn uniformly.
    pub fn mean_law(&self, n: &SampleSize<T>) -> Result<Vec<T>> {
        let Self::Markov(chain) = self else {
            return self.positions(n).map(|positions| average(&positions.shares, &positions.laws));
        };
        let whole = match &n.extent {
            Extent::Whole(whole) => whole,
            Extent::Large(large) => return Ok(chain.long_run_law(n, large)),
        };
        // The upper right block of [[T, I], [0, I]]^n is I + T + ... + T^(n-1).
        let (size, steps) = (chain.start.len(), n.count().unwrap_or(usize::MAX));
        let rows = chain.transition.iter().map(|row| kept_small(row, steps)).collect();
        let first = [kept_small(&chain.start, steps), vec![T::zero(); size]];
        let [_, visits] = times_block_power(first, [rows, identity(size), identity(size)], whole);
        Ok(visits.into_iter().map(|visits| visits / &n.value).collect())
    }
}

fn kept_small<T: Scalar>(law: &[T], steps: usize) -> Vec<T> {
    law.iter().cloned().map(|x| if steps > MOST_EXACT_STEPS { x.rounded() } else { x }).collect()
}
