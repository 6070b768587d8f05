//! The least and the greatest loss on an interval, found by narrowing in on the best of the nodes.

use num_traits::One;

use super::panels::Panels;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, Order, Real};

/// Of the local peaks among the nodes, this many of the highest are followed.
const PEAKS: usize = 64;

pub fn loss_range(
    panels: &Panels,
    nodes: &[Real],
    outcomes: &[usize],
    bits: u32,
) -> Result<[Real; 2]> {
    let ends = [panels.from.clone(), panels.from.clone() + &panels.length];
    let points: Vec<&Real> = [&ends[0]].into_iter().chain(nodes).chain([&ends[1]]).collect();
    let extreme = |sign: Real| {
        let mut best = -Real::infinity();
        for &z in outcomes {
            let height = |w: &Real| Ok(panels.loss(panels.losses[0], w, z)? * &sign);
            best = best.larger(&highest(&points, height, bits)?);
        }
        Ok::<_, crate::error::Error>(best * sign)
    };
    Ok([extreme(-Real::one())?, extreme(Real::one())?])
}

fn highest(points: &[&Real], height: impl Fn(&Real) -> Result<Real>, bits: u32) -> Result<Real> {
    let is_above = |a: &Real, b: &Real| (a.clone() - b).is_positive();
    let heights: Vec<Real> = points.iter().map(|w| height(w)).collect::<Result<_>>()?;
    let around = |at: usize| [at.saturating_sub(1), (at + 1).min(points.len() - 1)];
    let is_peak =
        |at: &usize| around(*at).iter().all(|&other| !is_above(&heights[other], &heights[*at]));
    let mut peaks: Vec<usize> = (0..points.len()).filter(is_peak).collect();
    peaks.sort_by(|&a, &b| heights[b].approximate().total_cmp(&heights[a].approximate()));
    let mut best = -Real::infinity();
    for &at in peaks.iter().take(PEAKS) {
        let [mut low, mut high] = around(at).map(|other| points[other].clone());
        for _ in 0..2 * bits {
            let third = ((high.clone() - &low) / Real::exact(3, bits + 64)).centre();
            let (left, right) = (low.clone() + &third, high.clone() - third);
            if is_above(&height(&left)?, &height(&right)?) { high = right } else { low = left }
        }
        best = best.larger(&heights[at]).larger(&height(&((low + high) / Real::whole(2)))?);
    }
    Ok(best)
}
