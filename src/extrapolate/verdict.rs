//! From fits to a verdict: which estimate to believe, how far, and whether there is a limit at all.

use rug::Float;

use super::design::Monomial;
use super::estimate::Estimate;
use super::recurrence::Recurrence;
use super::sample::{Point, Sample};
use super::search::{Candidate, Form, Search};
use super::size::{self, Size};
use super::{Basis, Correction, corrections, evidence, growth, noise};

/// The fewest terms that can both fix a fit and test it.
pub const LEAST_TERMS: usize = 5;
/// An error this small a fraction of the way still to go shows that the form is the right one.
const DECISIVE: f64 = 1e-6;
/// A recurrence fits nearly anything roughly, so it counts only from this fraction on.
const TELLING: f64 = 1e-4;
/// Whole powers are the commonest case, so any other form has to save this many bits.
const HANDICAP: f64 = 4.0;
/// A form stays in the running until it takes this many bits more than the best.
const RIVAL_BITS: f64 = 8.0;

const TOO_SLOW: &str = "the terms change too slowly to tell a limit from slow growth; give terms at much larger n, \
    such as n = 1, 2, 4, 8, …";
const TOO_ROUGH: &str =
    "no fit predicts the later terms well enough; give more terms, at larger n, or with more digits";
const OSCILLATES: &str =
    "the terms oscillate, and it is not clear that the oscillation dies out; give terms at larger n";
const SCATTERS: &str = "the terms scatter by a good part of their size; if that is noise, give their errors";

pub struct Limit {
    pub value: Float,
    pub error: Size,
    pub method: String,
    pub corrections: Vec<Correction>,
}

pub enum Verdict {
    Converges(Limit),
    Diverges { growth: Option<String>, method: String },
    Undetermined(String),
}

/// A candidate with its best estimate of the limit.
type Fitted<'a> = (&'a Candidate, Estimate);

/// The verdict on at least [`LEAST_TERMS`] points, and the fits behind it.
pub fn judge(points: &[Point]) -> (Verdict, Search) {
    let mut search = Search::new(Sample::new(points));
    let mut obstacle = None;
    if let Some((level, table)) = noise::plateau(&search.sample, &search.basis_tables()) {
        let shanks = search.find(Form::Recurrence(Recurrence::Shanks)).map(|shanks| &shanks.table);
        // What a recurrence predicts is not noise.
        if shanks.is_some() && noise::floor(&search.sample, shanks) < level - size::times(100.0) {
            obstacle = Some(OSCILLATES);
        } else {
            let points = noise::measure(points, &search.sample, &table.design);
            let largest = size::largest(points.iter().map(|point| size::of(&point.term.value)));
            obstacle = (points[points.len() / 2].noise > largest + size::times(0.1)).then_some(SCATTERS);
            search = Search::new(Sample::new(&points));
        }
    }
    let verdict = match choose(&search, obstacle) {
        Ok((candidate, limit)) => Verdict::Converges(Limit {
            value: search.sample.uncentre(&limit.value),
            error: limit.error,
            method: candidate.method(&search.sample, &limit),
            corrections: corrections::leading(&search.sample, candidate),
        }),
        Err(advice) => {
            let power = search.find(Form::Basis(Basis::Exponent)).and_then(|fit| fit.exponent.as_ref());
            match growth::find(&search.sample, power) {
                Some(growth) => Verdict::Diverges { growth: growth.name, method: growth.method },
                None => Verdict::Undetermined(advice.to_owned()),
            }
        }
    };
    (verdict, search)
}

/// The estimate to believe. A recurrence stands alone if its solutions decay; otherwise it may only
/// refine what a basis has shown.
fn choose<'a>(search: &'a Search, obstacle: Option<&'static str>) -> Result<Fitted<'a>, &'static str> {
    let sample = &search.sample;
    let basis = best_basis(search);
    let bound =
        basis.as_ref().filter(|_| obstacle.is_none()).map_or(f64::INFINITY, |(_, limit)| limit.error - 2.0);
    let recurrences = search.candidates.iter().filter(|candidate| !candidate.is_basis());
    let mut recurrences: Vec<_> =
        recurrences.filter_map(|fit| Some((fit, search.limit(fit, bound)?))).collect();
    recurrences.retain(|(_, limit)| {
        let is_plain = limit.order <= 3 && limit.is_noise_limited();
        gain(sample, limit) < size::times(if is_plain { 0.03 } else { TELLING })
    });
    recurrences.sort_by(|a, b| a.1.error.total_cmp(&b.1.error));

    let decays = |(candidate, limit): &Fitted| matches!(candidate.form, Form::Recurrence(recurrence) if recurrence.decays(sample, &candidate.table, limit));
    let anchor = match recurrences.iter().find(|fitted| decays(fitted)) {
        Some(fitted) => fitted.clone(),
        None => obstacle.map_or(basis.ok_or(TOO_ROUGH), Err)?,
    };
    let anchor = vet(search, anchor)?;
    let refines = |(_, limit): &Fitted| {
        limit.error < anchor.1.error && size::between(&limit.value, &anchor.1.value) < anchor.1.error
    };
    let refined = recurrences.into_iter().find(|fitted| refines(fitted) && fitted.0.form != anchor.0.form);
    refined.map_or(Ok(anchor), |refined| vet(search, refined))
}

/// The basis with the least error if that is decisive, and else the likeliest, with an error that takes
/// in the others that are nearly as likely.
fn best_basis(search: &Search) -> Option<Fitted<'_>> {
    let sample = &search.sample;
    let bases = || search.candidates.iter().filter(|candidate| candidate.is_basis());
    let mut best: Option<Fitted> = None;
    for candidate in bases() {
        let bound = best.as_ref().map_or(f64::INFINITY, |(_, limit)| limit.error - 1.0);
        best = search.limit(candidate, bound).map(|limit| (candidate, limit)).or(best);
    }
    if gain(sample, &best.as_ref()?.1) < size::times(DECISIVE) {
        return best;
    }
    let mut ranked: Vec<_> = bases().map(|candidate| (bits(sample, candidate), candidate)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let likely = ranked.iter().take_while(|(bits, _)| *bits <= ranked[0].0 + RIVAL_BITS);
    let mut likely =
        likely.filter_map(|&(_, candidate)| Some((candidate, search.limit(candidate, f64::INFINITY)?)));
    let (candidate, mut limit) = likely.next()?;
    let reach = size::largest(likely.map(|(_, rival)| size::between(&rival.value, &limit.value)));
    limit.error = size::sum(limit.error, reach + size::times(1.5));
    Some((candidate, limit))
}

fn bits(sample: &Sample, candidate: &Candidate) -> f64 {
    let prior = if candidate.form == Form::Basis(Basis::Whole) { 0.0 } else { HANDICAP };
    evidence::describe(sample, &candidate.table, -1.0).bits + prior
}

/// The error as a fraction of the distance that the last terms still have to go.
fn gain(sample: &Sample, limit: &Estimate) -> Size {
    limit.error - sample.distance(&limit.value, sample.len() - sample.len() / 4 - 1)
}

/// Refuses an estimate that cannot be trusted.
fn vet<'a>(search: &'a Search, (candidate, limit): Fitted<'a>) -> Result<Fitted<'a>, &'static str> {
    let sample = &search.sample;
    let parity = [Monomial::LOG, Monomial::alternating(0)];
    let growing = if candidate.form == Form::Basis(Basis::Parity) { &parity[..] } else { &parity[..1] };
    if growth::is_suspected(sample, &candidate.table.design, growing) {
        return Err(TOO_SLOW);
    }
    let gain = gain(sample, &limit);
    let movement = sample.distance(&limit.value, sample.len() / 2);
    let noise = size::largest(sample.noise[sample.len() / 2..].iter().copied());
    let is_at_rest = movement.max(limit.error) < noise + size::times(30.0);
    if limit.error > movement - 1.0 && !is_at_rest {
        return Err(TOO_ROUGH);
    }
    if limit.is_noise_limited() {
        let is_doubtful = candidate.is_basis() && gain > size::times(DECISIVE) && movement > size::ZERO;
        if is_doubtful && growth::bits(sample) + HANDICAP < bits(sample, candidate) {
            return Err(TOO_SLOW);
        }
    } else {
        // The right form gains digits with every few terms. With a wrong one, something unknown is left.
        let expected = size::times(0.1) * (sample.len() as f64 / 8.0).min(5.0);
        let is_falling_fast = limit.error - gain < movement + size::times(0.1);
        if gain > expected && !is_falling_fast {
            return Err(TOO_ROUGH);
        }
    }
    Ok((candidate, limit))
}
