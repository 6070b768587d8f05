//! The factors of rows and of columns, as products of table entries.

use std::iter::zip;

use super::arithmetic::Arithmetic;
use super::lanes::Lanes;
use super::limbs::Factors;
use crate::error::Result;
use crate::method::lattice::Work;
use crate::method::lattice::grid::Line;

/// Makes `out`, by vector and factor, the product over each line's steps, and over the corner if that is wanted.
pub fn multiply_out<L: Lanes, const N: usize>(
    math: Arithmetic<L, N>,
    factors: &Factors,
    work: &Work,
    lines: &[Line],
    has_corner: bool,
    out: &mut Vec<L::Word>,
) -> Result<()> {
    let (grid, count, stride) = (work.grid, work.factors(), math.stride());
    out.resize(lines.len().div_ceil(L::WIDTH) * count * stride, math.cpu.splat(0));
    let mut next = vec![math.cpu.splat(0); count * stride];
    for (lines, products) in zip(lines.chunks(L::WIDTH), out.chunks_mut(count * stride)) {
        let gather = |slot: usize, out: &mut [L::Word]| {
            for lane in 0..L::WIDTH {
                // The default step has offset zero, and so factors of 1.
                let step = lines.get(lane).and_then(|line| grid.steps(line).get(slot));
                let step = step.copied().unwrap_or_default();
                let tables = &factors.steps[step.outcome as usize * count..];
                for (out, table) in zip(out.chunks_exact_mut(stride), tables) {
                    math.set_lane(out, lane, &table.words, step.offset as usize);
                }
            }
        };
        if has_corner {
            zip(&mut *products, &factors.corner.words)
                .for_each(|(out, &x)| *out = math.cpu.splat(x));
        } else {
            gather(0, products);
        }
        let depth = lines.iter().map(|line| grid.steps(line).len()).max().unwrap_or(0);
        for slot in usize::from(!has_corner)..depth {
            gather(slot, &mut next);
            math.cpu.run(
                #[inline(always)]
                || {
                    for (product, next) in zip(products.chunks_mut(stride), next.chunks(stride)) {
                        math.multiply(product, next);
                    }
                },
            );
        }
    }
    work.advance(0)
}
