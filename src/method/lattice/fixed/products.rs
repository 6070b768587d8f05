//! The factors of rows and of columns, as products of table entries.

use std::iter::zip;

use super::arithmetic::{Arithmetic, Floating};
use super::lanes::Lanes;
use super::limbs::{Factors, Table};
use crate::error::Result;
use crate::method::lattice::Work;
use crate::method::lattice::grid::Line;

/// `[vector][factor]`: for each entry, the product over its steps, times `corner` if there is one.
pub fn multiply_out<L: Lanes, const N: usize>(
    math: Arithmetic<L, N>,
    factors: &Factors,
    work: &Work,
    entries: &[Line],
    corner: Option<&Table>,
) -> Result<Vec<Floating<L, N>>> {
    let (grid, count) = (work.grid, 1 + work.problem.weights.len());
    let mut out = vec![math.floating_zero(); entries.len().div_ceil(L::WIDTH) * count];
    let mut next = vec![math.floating_zero(); count];
    for (entries, products) in zip(entries.chunks(L::WIDTH), out.chunks_mut(count)) {
        let gather = |slot: usize, out: &mut [Floating<L, N>]| {
            for lane in 0..L::WIDTH {
                // The default step has offset zero, and so factors of 1.
                let step = entries.get(lane).and_then(|entry| grid.steps(entry).get(slot));
                let step = step.copied().unwrap_or_default();
                for (out, table) in zip(&mut *out, &factors.steps[step.outcome as usize * count..])
                {
                    math.set_lane(out, lane, &table.words, step.offset as usize);
                }
            }
        };
        match corner {
            Some(corner) => products.iter_mut().enumerate().for_each(|(factor, out)| {
                (0..L::WIDTH).for_each(|lane| math.set_lane(out, lane, &corner.words, factor));
            }),
            None => gather(0, products),
        }
        let depth = entries.iter().map(|entry| grid.steps(entry).len()).max().unwrap_or(0);
        for slot in usize::from(corner.is_none())..depth {
            gather(slot, &mut next);
            math.cpu.run(
                #[inline(always)]
                || {
                    for (product, next) in zip(&mut *products, &next) {
                        *product = math.floating_mul(product, next);
                    }
                },
            );
        }
        work.advance(0)?;
    }
    Ok(out)
}
