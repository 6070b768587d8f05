//! Sequences that interleave a few smooth ones, as those with ⌊n/2⌋ or n mod 3 in them do.

use super::sample::{Point, Sample, Spacing, roughness};
use super::verdict::{self, LEAST_TERMS, Limit, Verdict};
use super::{Growth, size};

const LONGEST: usize = 6;

/// The verdict that the interleaved sequences give together, if there are such and they settle it.
pub fn judge(points: &[Point], sample: &Sample) -> Option<Verdict> {
    let period = find(sample)?;
    let step = sample.n[1].clone() - &sample.n[0];
    // Thinning may have left a regular sample of irregular points.
    points.windows(2).all(|pair| pair[1].term.n.clone() - &pair[0].term.n <= step).then_some(())?;
    let mut limits: Vec<Limit> = Vec::new();
    for residue in 0..period {
        let part: Vec<_> = points[residue..].iter().step_by(period).copied().collect();
        match verdict::judge(&part, 0).0 {
            Verdict::Converges(limit) => limits.push(limit),
            Verdict::Diverges { method, .. } => {
                return Some(Verdict::Diverges { growth: Growth::default(), method });
            }
            Verdict::Undetermined(_) => return None,
        }
    }
    limits.sort_by(|a, b| a.error.total_cmp(&b.error));
    let mut best = limits.remove(0);
    best.method += &format!(", period {period}");
    best.corrections.clear();
    let apart = |other: &Limit| {
        size::between(&other.value, &best.value) - size::sum(other.error, best.error)
    };
    // Limits may agree within wide errors though the oscillation between the parts has not begun to fall.
    let [earlier, last] = [5, 8].map(|eighths| {
        roughness(&sample.y[..sample.len() * eighths / 8], 1, (sample.len() / 4).min(16))
    });
    let persists = last > earlier + size::times(0.93);
    Some(match size::largest(limits.iter().map(apart)) {
        apart if apart > size::times(100.0) => {
            Verdict::Diverges { growth: Growth::default(), method: best.method }
        }
        apart if apart > 0.0 || persists => Verdict::Undetermined(format!(
            "the terms interleave {period} sequences, whose limits may differ; give more terms, or one of the sequences"
        )),
        _ => Verdict::Converges(best),
    })
}

/// The least stride at which evenly spaced terms are far smoother than they are at stride 1.
fn find(sample: &Sample) -> Option<usize> {
    (sample.spacing == Spacing::Even && sample.regular_from == 0).then_some(())?;
    (2..=LONGEST.min(sample.len() / LEAST_TERMS)).find(|&period| {
        let order = (sample.len() / period * 2 / 3).min(16);
        let noise = size::largest(sample.noise[sample.len() / 2..].iter().copied()) + order as f64;
        roughness(&sample.y, 1, order)
            > roughness(&sample.y, period, order).max(noise - 2.0) + size::times(30.0)
    })
}
