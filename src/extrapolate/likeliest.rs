//! The choice among bases.

use super::coefficient::Coefficient;
use super::search::{Candidate, DECISIVE, Fitted, Form, Search};
use super::size;
use super::{Basis, description};

/// Whole powers are the commonest case, so any other form has to save this many bits, and log² twice that.
pub const HANDICAP: f64 = 4.0;
/// On rough terms, a basis that takes this many bits more than the best cannot win.
const MOST_EXTRA_BITS: f64 = 8.0;

/// The basis with the least error, where the error of one that is not decisive takes in its rivals.
pub fn basis(search: &Search) -> Option<Fitted<'_>> {
    let mut best: Option<Fitted> = None;
    for candidate in search.bases().filter(|candidate| candidate.may_win()) {
        let bound = best.as_ref().map_or(f64::INFINITY, |(_, limit)| limit.error - 1.0);
        best = search.limit(candidate, bound).map(|limit| (candidate, limit)).or(best);
    }
    let (candidate, limit) = best?;
    if search.gain(&limit) < size::times(DECISIVE) {
        return Some((candidate, limit));
    }
    let rival = |candidate| {
        Some((bits(search, candidate), candidate, search.limit(candidate, f64::INFINITY)?))
    };
    let rivals: Vec<_> = search.bases().filter_map(rival).collect();
    let fewest = size::smallest(rivals.iter().map(|(bits, ..)| *bits));
    let is_rough = search.is_rough();
    let reach = |own: f64, limit: &Coefficient, bits: f64, rival: &Coefficient| {
        let apart = size::between(&rival.value, &limit.value);
        if is_rough {
            // Every basis fits rough terms, so each has a say, by how likely it is.
            size::sum(apart, if bits < own { rival.error - 3.0 } else { size::ZERO })
                - (bits - fewest) / 2.0
        } else {
            let contradicts = apart > rival.error && bits < own - search.sample.len() as f64;
            if contradicts || rival.error < limit.error + size::times(4.0) {
                apart + 1.0
            } else {
                size::ZERO
            }
        }
    };
    let is_likely = |bits: f64| !is_rough || bits < fewest + MOST_EXTRA_BITS;
    let likely =
        rivals.iter().filter(|(bits, candidate, _)| is_likely(*bits) && candidate.may_win());
    let widened = likely.map(|(own, candidate, limit)| {
        let reach =
            size::largest(rivals.iter().map(|(bits, _, rival)| reach(*own, limit, *bits, rival)));
        (*candidate, Coefficient { error: size::sum(limit.error, reach), ..limit.clone() })
    });
    widened.min_by(|a, b| a.1.error.total_cmp(&b.1.error))
}

/// The bits in which `candidate` describes the terms, with its handicap.
pub fn bits(search: &Search, candidate: &Candidate) -> f64 {
    let handicap = match candidate.form {
        Form::Basis(Basis::Whole) => 0.0,
        Form::Basis(Basis::LogSquared) => 2.0 * HANDICAP,
        Form::Basis(_) | Form::Recurrence(_) => HANDICAP,
    };
    description::bits(&search.sample, &candidate.fits) + handicap
}
