//! From fits to a verdict: which estimate to believe, how far, and whether there is a limit at all.

use rug::Float;

use super::coefficient::Coefficient;
use super::design::Monomial;
use super::recurrence::{self, Recurrence};
use super::sample::{Point, Sample};
use super::search::{Candidate, DECISIVE, Fitted, Form, Search};
use super::size::{self, LogSize};
use super::{Basis, Correction, Growth, corrections, growth, likeliest, noise, prune};

/// The fewest terms that can both fix a fit and test it.
pub const LEAST_TERMS: usize = 5;
/// A recurrence fits nearly anything roughly, so it counts only from this fraction on.
const TELLING: f64 = 1e-4;

/// A product has terms at multiples of its exponent too. A fit of one exponent nearly absorbs them,
/// and so understates its error, by up to 2 in the cases tried.
const EXPONENT_MARGIN: f64 = 3.0;

const MAY_GROW: &str = "the terms may grow, or settle too slowly to tell; give terms at much larger n, such as n = 1, 2, 4, 8, …";
const TOO_ROUGH: &str = "no fit predicts the later terms well enough; give more terms, at larger n, or with more digits";
const OSCILLATES: &str = "the terms oscillate, and it is not clear that the oscillation dies out; give terms at larger n";
const SCATTERS: &str =
    "the terms scatter by a good part of their size; if that is noise, give their errors";

pub struct Limit {
    pub value: Float,
    pub error: LogSize,
    pub method: String,
    pub corrections: Vec<Correction>,
}

pub enum Verdict {
    Converges(Limit),
    Diverges { growth: Growth, method: String },
    Undetermined(String),
}

/// The verdict on at least [`LEAST_TERMS`] points, and the fits behind it, which reach `order` if they can.
pub fn judge(points: &[Point], order: usize) -> (Verdict, Search) {
    let mut search = Search::new(Sample::new(points, order));
    let (mut obstacle, mut as_stated) = (None, None);
    if let Some(noisier) = noise::reassess(points, &search.sample, &search.fixed_fits()) {
        let noise = noisier[points.len() / 2].noise;
        if is_pattern(&search, noise) {
            obstacle = Some(OSCILLATES);
        } else {
            let largest = size::largest(
                points[..=points.len() / 2].iter().map(|point| size::of(&point.term.value)),
            );
            obstacle = (noise > largest + size::times(0.1)).then_some(SCATTERS);
            as_stated =
                Some(std::mem::replace(&mut search, Search::new(Sample::new(&noisier, order))));
        }
    }
    let verdict = match choose(&search, obstacle) {
        Ok((candidate, limit)) => Verdict::Converges(Limit {
            value: search.sample.uncentre(&limit.value),
            error: limit.error
                + candidate.exponent.as_ref().map_or(0.0, |_| size::times(EXPONENT_MARGIN)),
            method: candidate.method(&search.sample, &limit),
            corrections: corrections::leading(&search.sample, candidate),
        }),
        // Fast growth on sparse nodes can pass for noise that grows, so the terms as stated are asked too.
        Err(advice) => match as_stated.iter().chain([&search]).find_map(growth::find) {
            Some(found) => Verdict::Diverges { growth: found.growth, method: found.method },
            None => Verdict::Undetermined(advice.to_owned()),
        },
    };
    (verdict, search)
}

/// Whether what looks like noise of the given size is a pattern: a recurrence predicts it, or it alternates.
fn is_pattern(search: &Search, noise: LogSize) -> bool {
    let sample = &search.sample;
    let predicts = |shanks: &Candidate| {
        noise::floor(sample, [&shanks.fits]) + sample.noise[sample.len() / 2]
            < noise - size::times(100.0)
    };
    search.find(Form::Recurrence(Recurrence::Shanks)).is_some_and(predicts)
        || growth::is_suspected(
            sample,
            &search.candidates[0].fits.design,
            &[Monomial::alternating(0)],
            10.0,
        )
}

/// The estimate to believe. A recurrence stands alone if its solutions decay; otherwise it may only
/// refine an anchor that does stand.
fn choose<'a>(
    search: &'a Search,
    obstacle: Option<&'static str>,
) -> Result<Fitted<'a>, &'static str> {
    let basis = obstacle.map_or_else(|| likeliest::basis(search).ok_or(TOO_ROUGH), Err);
    let recurrences =
        recurrences(search, basis.as_ref().map_or(f64::INFINITY, |(_, limit)| limit.error - 2.0));
    let decision =
        recurrences.iter().find_map(|fitted @ (candidate, limit)| match candidate.form {
            Form::Recurrence(recurrence) => {
                let is_decisive = search.gain(limit) < size::times(DECISIVE);
                Some((
                    fitted,
                    recurrence.decays(&search.sample, &candidate.fits, limit, is_decisive)?,
                ))
            }
            Form::Basis(_) => None,
        });
    let anchor = match decision {
        Some((fitted, true)) => fitted.clone(),
        Some((_, false)) => return Err(MAY_GROW),
        None => basis?,
    };
    rule_out_growth(search, &anchor)?;
    let refined = recurrences.into_iter().find(|(_, limit)| {
        limit.error < anchor.1.error
            && size::between(&limit.value, &anchor.1.value) < anchor.1.error
    });
    refined.as_ref().map_or(Ok(()), |refined| rule_out_growth(search, refined))?;
    let is_explained = explains(search, &anchor.1) || refined.is_some() && fades(search, &anchor.1);
    if !is_explained {
        return Err(TOO_ROUGH);
    }
    Ok(finish(search, refined.unwrap_or(anchor)))
}

/// The recurrences that say something, with an error below `bound`, best first.
fn recurrences(search: &Search, bound: LogSize) -> Vec<Fitted<'_>> {
    let candidates = search.candidates.iter().filter(|candidate| !candidate.is_basis());
    let mut fitted: Vec<_> = candidates
        .filter_map(|candidate| Some((candidate, search.limit(candidate, bound)?)))
        .collect();
    fitted.retain(|(_, limit)| {
        let is_plain = limit.order <= 3 && limit.is_noise_limited();
        search.gain(limit) < size::times(if is_plain { 0.03 } else { TELLING })
    });
    fitted.sort_by(|a, b| a.1.error.total_cmp(&b.1.error));
    fitted
}

fn rule_out_growth(search: &Search, (candidate, limit): &Fitted) -> Result<(), &'static str> {
    let sample = &search.sample;
    let parity = [Monomial::LOG, Monomial::alternating(0)];
    let growing =
        if candidate.form == Form::Basis(Basis::Parity) { &parity[..] } else { &parity[..1] };
    let is_moving = sample.distance(&limit.value, 0) > size::ZERO;
    let is_doubtful =
        candidate.is_basis() && is_moving && search.gain(limit) > size::times(DECISIVE);
    let grows_as_plainly =
        || growth::bits(sample) + likeliest::HANDICAP < likeliest::bits(search, candidate);
    // Noise and long chains of orders both make a coefficient exceed its error now and then.
    let noisiness = if limit.is_noise_limited() || !candidate.is_basis() { 2.0 } else { 1.0 };
    let factor = noisiness * (search.gain(limit) / size::times(1e-4)).max(1.5);
    let may_grow = is_doubtful && search.is_rough() && grows_as_plainly()
        || growth::is_suspected(sample, &candidate.fits.design, growing, factor);
    if may_grow { Err(MAY_GROW) } else { Ok(()) }
}

/// Whether the estimate is good enough for its form to be believed.
fn explains(search: &Search, limit: &Coefficient) -> bool {
    let sample = &search.sample;
    let movement = sample.distance(&limit.value, sample.len() / 2);
    let noise = size::largest(sample.noise[sample.len() / 2..].iter().copied());
    if movement < noise + size::times(30.0)
        && limit.error < sample.noise[sample.len() / 2] + size::times(30.0)
    {
        return true;
    }
    // The right form gains digits with every few terms, until it meets the noise. With a wrong one,
    // something unknown is left, which is harmless only if it falls fast.
    let expected = size::times(0.1) * (sample.len() as f64 / 8.0).min(5.0);
    let gain = search.gain(limit);
    let is_falling_fast =
        sample.distance(&limit.value, sample.len() * 3 / 4) < movement + size::times(0.1);
    let is_near_noise = limit.misfit < size::times(30.0);
    let is_good = is_near_noise || is_falling_fast || gain < expected;
    // Terms that move away from the limit will turn back only if the fit is to be trusted far beyond them.
    let middle = size::largest(
        sample.y[sample.len() / 2..][..2].iter().map(|y| size::between(y, &limit.value)),
    );
    let recedes = sample.distance(&limit.value, sample.len() - 1) > middle;
    limit.error < movement && is_good && (!recedes || limit.error < middle + size::times(DECISIVE))
}

/// Whether what holds `anchor` back is exponentially small, which a recurrence follows and no basis does.
fn fades(search: &Search, anchor: &Coefficient) -> bool {
    let Some(fit) = search.find(Form::Recurrence(Recurrence::Levin(2))) else { return false };
    let limit = search.limit(fit, anchor.error - size::times(100.0));
    search.gain(anchor) < 0.0
        && limit.is_some_and(|limit| {
            recurrence::is_power_and_geometric(&search.sample, &fit.fits, &limit)
        })
}

/// Takes what digits a decisive fit has left to give, and widens the error of a less certain one.
fn finish<'a>(search: &Search, (candidate, mut limit): Fitted<'a>) -> Fitted<'a> {
    let sample = &search.sample;
    let is_decisive = search.gain(&limit) < size::times(DECISIVE);
    if is_decisive && !limit.is_noise_limited() {
        limit = candidate.fits.sharpen(limit);
        if let (Form::Basis(basis), None) = (candidate.form, &candidate.exponent) {
            return (candidate, prune::refine(sample, basis, &limit).unwrap_or(limit));
        }
    }
    // Rough terms that close in as slowly as 1/√n cannot be told from ones that go like 1/log n.
    let [middle, last] =
        [sample.len() / 2, sample.len() - 1].map(|from| sample.distance(&limit.value, from));
    let is_slow = !is_decisive && last > middle + 0.7 * size::of(&sample.x[sample.len() / 2]);
    (
        candidate,
        Coefficient { error: limit.error + size::times(if is_slow { 10.0 } else { 2.0 }), ..limit },
    )
}
