//! Levin's transforms and the Shanks transform: fits whose columns are differences of the terms.
//!
//! Each says that y − L obeys a linear recurrence. A divergent sequence obeys one just as well, and
//! then L is only an antilimit, so the recurrence's own solutions have to be shown to decay.

use std::fmt;

use rug::Float;

use super::coefficient::{Coefficient, Fits};
use super::design::{Design, descending, product};
use super::sample::{Sample, Spacing};
use super::size;

/// What a geometric sequence has to fall to over the whole sample, if its fit is decisive.
const DECISIVE_FALL: f64 = 0.97;
/// The same for a rough fit, which takes 1 + 1/n for a slow geometric sequence.
const ROUGH_FALL: f64 = 0.3;
/// A solution that seems to fall faster than this power of n is more likely no power at all.
const FASTEST_POWER: f64 = 10.0;
/// A coefficient this many times its error has a sign, which can show that a solution grows.
const KNOWN_SIGN: f64 = 3.0;
/// To show that all decay, the coefficients must be good to a percent.
const KNOWN_SIZE: f64 = 100.0;
/// Those percents can move Hurwitz's product of three coefficients by this factor.
const HURWITZ_MARGIN: f64 = 1.05;
/// Misfits within this factor differ by chance, as the orders do.
const AS_GOOD_A_FIT: f64 = 30.0;
/// A ratio nearer to 1 cannot be told from a power of n at a few dozen terms.
const GEOMETRIC_RATIO: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recurrence {
    /// y − L = Δy·P(1/n), for geometric and alternating sequences.
    LevinT,
    /// y − L = Σ θᵐy·P_m(1/n) over m up to the depth, with θ = n·Δ/Δn. Depth 1 is Levin's u, and
    /// depth m (Levin and Sidi's d) covers m unrelated exponents, or logarithms up to logᵐ⁻¹ n.
    Levin(usize),
    /// y − L is a combination of the latest differences.
    Shanks,
}

impl Recurrence {
    pub const ALL: [Self; 5] =
        [Self::LevinT, Self::Levin(1), Self::Levin(2), Self::Levin(3), Self::Shanks];

    /// `None` if the nodes are not spaced as the recurrence needs.
    pub fn fits(self, sample: &Sample) -> Option<Fits> {
        let (from, count) = (sample.regular_from, sample.len() - sample.regular_from);
        let steps = differences(&sample.y);
        let (design, leading) = match self {
            _ if count < 5 => return None,
            Self::LevinT => {
                let first_row = steady_from(&steps).max(from + 1);
                (Design::new(sample, first_row, 1, descending(sample, vec![steps], 1)), 1)
            }
            Self::Levin(_) if sample.spacing != Spacing::Even => return None,
            Self::Levin(depth) => {
                let step = sample.x[sample.len() - 1].clone() - &sample.x[sample.len() - 2];
                let scale: Vec<_> = sample.x.iter().map(|x| x.clone() / &step).collect();
                let theta = |f: &Vec<Float>| Some(product(&differences(f), &scale));
                let seeds = std::iter::successors(theta(&sample.y), theta).take(depth).collect();
                let first_row =
                    (from + depth).max(if depth == 1 { steady_from(&steps) } else { 0 });
                (Design::new(sample, first_row, depth, descending(sample, seeds, 1)), depth)
            }
            Self::Shanks => {
                let lags = ((count - 1) / 2).min(sample.most_order);
                let lagged =
                    |lag| (0..sample.len()).map(|i| steps[i.saturating_sub(lag)].clone()).collect();
                (Design::new(sample, from + lags, 1, (0..lags).map(lagged)), 0)
            }
        };
        Some(Fits::new(sample, Design { least_order: leading.max(1), ..design }, 0..=leading))
    }

    /// Whether every solution of the recurrence behind `limit` tends to zero. `None` if that is not clear.
    pub fn decays(
        self,
        sample: &Sample,
        fits: &Fits,
        limit: &Coefficient,
        is_decisive: bool,
    ) -> Option<bool> {
        let radius = f64::powf(
            if is_decisive { DECISIVE_FALL } else { ROUGH_FALL },
            1.0 / sample.len() as f64,
        );
        match self {
            Self::LevinT => {
                let (ratio, error) = ratio(sample, fits)?;
                (ratio.abs() + error < radius || ratio.abs() - error > 1.0 / radius)
                    .then_some(ratio.abs() < 1.0)
            }
            // n^a solves the recurrence when 1 = Σ c_m aᵐ, and Routh and Hurwitz say when all a lie to the left.
            // A c_m that vanishes belongs to a solution that is no power, and may do anything.
            Self::Levin(depth) => {
                let known = |m| {
                    fits.best(sample, m).filter(|c| {
                        c.value.to_f64().abs() > FASTEST_POWER.powi(-(m as i32))
                            && c.exceeds(KNOWN_SIGN)
                    })
                };
                let c: Vec<_> = (1..=depth).map(known).collect::<Option<_>>()?;
                let is_precise = c.iter().all(|c| c.exceeds(KNOWN_SIZE));
                let c: Vec<_> = c.iter().map(|c| c.value.to_f64()).collect();
                let decays = c.iter().all(|&c| c < 0.0)
                    && (depth < 3 || c[0] * c[1] > -HURWITZ_MARGIN * c[2]);
                (is_precise || !decays).then_some(decays)
            }
            // Roots that the terms do not need can lie anywhere. So take the least order that fits as well,
            // and conclude nothing from a root outside.
            Self::Shanks => {
                let fit = fits.design.fit(sample, limit.start, limit.order);
                let order = fit
                    .misfits()
                    .iter()
                    .position(|&misfit| misfit < limit.misfit + size::times(AS_GOOD_A_FIT))?;
                (order > 0 && roots_within(radius, &fit.coefficients(order)[1..])).then_some(true)
            }
        }
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LevinT => out.write_str("levin, variant t"),
            Self::Levin(1) => out.write_str("levin, variant u"),
            Self::Levin(depth) => write!(out, "levin, variant d{depth}"),
            Self::Shanks => out.write_str("shanks"),
        }
    }
}

/// The ratio of successive remainders as n grows, and its error, from the fits of Levin's t.
pub fn ratio(sample: &Sample, fits: &Fits) -> Option<(f64, f64)> {
    let c = fits.best(sample, 1)?;
    let (c, error) = (c.value.to_f64(), c.error.exp2());
    let gap = (c - 1.0).abs();
    (error < gap / 2.0).then(|| (c / (c - 1.0), error / (gap * (gap - error))))
}

/// Whether the recurrence of depth 2, frozen at the last term, has one solution that falls at least like
/// n^(−1/3) and one that falls geometrically. Its coefficients at n = ∞ say nothing of the second.
pub fn is_power_and_geometric(sample: &Sample, fits: &Fits, limit: &Coefficient) -> bool {
    let coefficients = fits.design.fit(sample, limit.start, limit.order).coefficients(limit.order);
    let [first, second] = [1, 2]
        .map(|m| Float::with_val(sample.prec, Float::sum(coefficients[m..].iter().step_by(2))));
    let steps = (1u8 - sample.x[sample.len() - 2].clone()).recip();
    let c = [(second.clone() * &steps + first) * &steps, second * &steps * (1u8 - steps.clone())];
    let product_of_roots = (c[1].clone() / (1u8 - c[0].clone())).to_f64();
    product_of_roots.abs() < GEOMETRIC_RATIO && roots_within(1.0 - 1.0 / (3.0 * steps.to_f64()), &c)
}

/// Each entry less the one before; zero for the first.
fn differences(f: &[Float]) -> Vec<Float> {
    (0..f.len()).map(|i| f[i].clone() - &f[i.saturating_sub(1)]).collect()
}

/// The row from which the steps keep their sign, or alternate. Where a step is near zero, a fit of
/// depth 1 takes that term for the limit, and looks perfectly stable.
fn steady_from(steps: &[Float]) -> usize {
    let breaks = |s: &[Float]| size::of(&s[2]) == size::ZERO || s[0].cmp0() != s[2].cmp0();
    steps[1..].windows(3).rposition(breaks).map_or(1, |i| i + 3)
}

/// Whether all solutions ρⁿ of r_n = Σ c_j·(r_(n−j) − r_(n−j−1)) have |ρ| < `radius`, by Schur and Cohn's test.
fn roots_within(radius: f64, c: &[Float]) -> bool {
    let prec = c[0].prec();
    let mut polynomial = vec![Float::new(prec); c.len() + 1];
    polynomial[0] += 1;
    for (j, c) in c.iter().enumerate() {
        polynomial[j] -= c;
        polynomial[j + 1] += c;
    }
    for j in 1..polynomial.len() {
        polynomial[j..].iter_mut().for_each(|a| *a /= radius);
    }
    while let [first, .., last] = &polynomial[..] {
        if size::of(last) >= size::of(first) {
            return false;
        }
        let reflection = last.clone() / first;
        let pairs = polynomial.iter().zip(polynomial[1..].iter().rev());
        polynomial = pairs.map(|(a, mirror)| a - reflection.clone() * mirror).collect();
    }
    true
}
