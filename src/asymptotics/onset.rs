//! Where a model's asymptotics set in.
//!
//! Below its own scales a model can mimic another to any number of digits: a large gamma looks
//! infinite, and a near tie looks like a tie. No extrapolation could see that, so the nodes start past them.

use num_traits::Zero;
use rug::Integer;

use crate::error::{Error, Result};
use crate::model::{Data, Finite, Kind, Model, Size, means, range};
use crate::number::{Real, Scalar, dot};

pub struct Onset {
    /// log2 of an n past every scale of the model.
    pub log_n: u32,
    /// The values may have a pattern of their own on each residue of n modulo this.
    pub period: u32,
    /// The period of the data's own laws, which divides that.
    pub cycle: u32,
}

/// Past this a pattern is not followed; a mere parity is looked for in its place.
const LONGEST_PERIOD: u32 = 120;

/// gamma at n = 2^LAST shows where it is going.
const LAST: u32 = 4096;

impl Onset {
    pub fn of(model: &Model) -> Result<Self> {
        let constants = |log_n: u32| {
            model.constants::<Real>(Size::new(&(Integer::from(1) << log_n), 256 + log_n))
        };
        let (early, late) = (constants(64)?, constants(256)?);
        let last_gamma = constants(LAST)?.gamma().log2_size();
        let is_cold = late.gamma().is_infinite() || last_gamma > early.gamma().log2_size() + 0.1;
        let settled = |log_scale: f64| Self {
            log_n: log_scale.clamp(0.0, 1e6).ceil() as u32,
            period: 1,
            cycle: 1,
        };
        let discrete = match &*model.kind {
            Kind::Gaussian(gaussian) => {
                let gaussian = gaussian.instantiate(&late)?;
                let sizes =
                    [&gaussian.prior_variance, &gaussian.data_variance, &gaussian.dimension]
                        .map(|x| x.log2_size().abs());
                // gamma = c*n meets the other numbers only once n is past 1/c.
                let gamma = constants(1).map_or(0.0, |x| x.gamma().log2_size().abs());
                return Ok(settled(
                    2.0 * (sizes.iter().sum::<f64>() + if gamma.is_finite() { gamma } else { 0.0 }),
                ));
            }
            Kind::BetaBernoulli(beta) => {
                return beta
                    .instantiate(&late)
                    .map(|beta| settled((beta.a + beta.b).log2_size() + 2.0));
            }
            Kind::Discrete(discrete) if discrete.is_interval() => {
                return Ok(settled(if is_cold { 0.0 } else { 2.0 * late.gamma().log2_size() }));
            }
            Kind::Discrete(discrete) => discrete,
        };
        let finite = discrete.instantiate(&late, None)?;
        let cycle = cycle(&finite.data)?;
        let period = period(&finite.data, cycle, is_cold);
        let mut log_scale: f64 = 0.0;
        // A rare outcome or a slow chain takes as long to show.
        if is_cold || matches!(finite.data, Data::Markov { .. }) || !finite.is_bounded() {
            log_scale = finite
                .data
                .laws()
                .flatten()
                .filter(|x| !x.is_zero())
                .map(|x| 2.0 - x.log2_size())
                .fold(0.0, f64::max);
        }
        if !is_cold {
            let entries: Vec<Real> =
                finite.energy().iter().flatten().filter(|x| !x.is_infinite()).cloned().collect();
            let (least, greatest) =
                if entries.is_empty() { (Real::zero(), Real::zero()) } else { range(&[entries]) };
            let spread = greatest - least;
            return Ok(Self {
                period,
                cycle,
                ..settled(log_scale.max(2.0 * (spread * &finite.gamma).log2_size()))
            });
        }
        let mut log_n = settled(log_scale).log_n.max(2);
        while !is_concentrated(
            &discrete.instantiate(&constants(log_n)?, None)?,
            2.0 * last_gamma - f64::from(LAST),
        )? {
            log_n += 1 + log_n / 16;
            if log_n > 2000 {
                return Err(Error::limit(
                    "the posterior has not settled even at n = 10^600, so no finite n shows the limit",
                ));
            }
        }
        Ok(Self { log_n, period, cycle })
    }
}

/// Whether both the samples and the posterior tell every worse hypothesis from the best, by a clear margin.
/// `last_noise` is log2 of gamma^2/n in the end.
fn is_concentrated(model: &Finite<Real>, last_noise: f64) -> Result<bool> {
    let laws = match &model.data {
        Data::Mixture { laws, .. } => laws.clone(),
        data => vec![data.mean_law(&model.n)?],
    };
    // With positions, the mean law is within O(1/n) of its limit, and a gap that small is a tie.
    let blur = if model.data.has_positions() {
        2.0 - model.n.value.log2_size()
    } else {
        f64::NEG_INFINITY
    };
    Ok(laws.iter().all(|law| {
        let (energy, risks) = (model.energy(), means(model.energy(), law));
        let best = (0..risks.len()).fold(0, |best, w| {
            if (risks[w].clone() - &risks[best]).sign().is_some_and(|sign| sign.is_lt()) {
                w
            } else {
                best
            }
        });
        (0..risks.len()).filter(|&w| w != best && !risks[w].is_infinite()).all(|w| {
            let gap = risks[w].clone() - &risks[best];
            let squares: Vec<Real> = energy[w]
                .iter()
                .zip(&energy[best])
                .map(|(a, b)| (a.clone() - b - &gap).square())
                .collect();
            let (log_gap, log_variance) = (gap.log2_size(), dot(&squares, law).log2_size());
            let log_gamma =
                if model.gamma.is_infinite() { f64::INFINITY } else { model.gamma.log2_size() };
            let log_odds = (model.prior[w].log2_size() - model.prior[best].log2_size()).abs();
            if gap.sign().is_none_or(|sign| sign.is_eq()) || log_gap < blur {
                // In a tie, gamma must outweigh the prior, and gamma^2/n must be on the side of 1 where it ends.
                let noise = 2.0 * log_gamma + log_variance - model.n.value.log2_size();
                let has_turned = last_noise.abs() < 256.0 || (noise > 0.0) == (last_noise > 0.0);
                return has_turned && log_gamma + log_variance / 2.0 > (1.0 + log_odds).log2()
                    || !log_variance.is_finite()
                    || log_variance < -200.0;
            }
            model.n.value.log2_size() + 2.0 * log_gap >= 2.0 + log_variance
                && log_gamma + log_gap >= (4.0 + log_odds).log2()
        })
    }))
}

/// The length of a cycle of laws, or the period with which the steps that a chain can take repeat.
fn cycle(data: &Data<Vec<Real>>) -> Result<u32> {
    let length = match data {
        Data::Independent(laws) => Some(laws.len()),
        Data::Mixture { .. } => Some(1),
        Data::Markov { transition, .. } => {
            let step = |reached: &Vec<bool>| -> Vec<bool> {
                (0..reached.len())
                    .map(|z| {
                        reached.iter().zip(transition).any(|(from, row)| *from && !row[z].is_zero())
                    })
                    .collect()
            };
            let mut seen: Vec<Vec<Vec<bool>>> = vec![
                transition.iter().map(|row| row.iter().map(|x| !x.is_zero()).collect()).collect(),
            ];
            (0..LONGEST_PERIOD as usize + transition.len().pow(2)).find_map(|_| {
                let next: Vec<_> = seen[seen.len() - 1].iter().map(step).collect();
                let period =
                    seen.iter().rev().position(|earlier| *earlier == next).map(|back| back + 1);
                seen.push(next);
                period
            })
        }
    };
    let length = length.map(|length| length as u32).filter(|length| *length <= LONGEST_PERIOD);
    length.ok_or_else(|| {
        Error::limit(format!("limits need data that repeat within {LONGEST_PERIOD} samples"))
    })
}

/// A cold posterior also sees how near the types come to the law.
fn period(data: &Data<Vec<Real>>, cycle: u32, is_cold: bool) -> u32 {
    let fractions = data.laws().flatten().filter_map(Real::as_rational).filter(|_| is_cold);
    let period = fractions.fold(Integer::from(1), |all, q| all.lcm(q.denom())) * cycle;
    period.to_u32().filter(|period| *period <= LONGEST_PERIOD).unwrap_or(2 * cycle)
}
