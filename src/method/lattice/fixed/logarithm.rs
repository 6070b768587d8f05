//! The reciprocal and the logarithm of V, from one reduction.
//!
//! A double near 1 / V gives r = 2^e (1 + i / 2^k) (1 + j / 2^2k), whose logarithm is in two tables,
//! with V r = 1 - epsilon and 0 < epsilon <= 2^-2k (1 + 2^-10). Then
//!
//! ```text
//! 1 / V  = r (1 + epsilon) (1 + epsilon^2) (1 + epsilon^4) ...
//! -log V = log r + epsilon + epsilon^2 / 2 + ...
//! ```
//!
//! Each stage runs over several vectors, so that its long chains of products overlap.

use std::iter::zip;

use rug::Float;
use rug::float::Constant;

use super::arithmetic::{Arithmetic, Fixed, UNROLLED};
use super::format::{Format, TABLE_BITS};
use super::lanes::{Lanes, lanes, lanes_mut};
use super::limbs::push_limbs;
use crate::error::Result;
use crate::method::lattice::Work;
use crate::method::lattice::grid::map;

/// Limbs of constants, each over 2^g and within two units.
pub struct Logarithms {
    of_two: Vec<u64>,
    /// log(1 + i / 2^k) for each i, then log(1 + j / 2^2k) for each j.
    table: Vec<u64>,
    /// 1, 1/2, 1/3, ...
    coefficients: Vec<u64>,
}

impl Logarithms {
    pub fn new(work: &Work, format: &Format) -> Result<Self> {
        let (k, prec) = (format.table_bits, format.bits() + 2);
        let limbs = |numbers: &mut dyn Iterator<Item = Float>| {
            let mut limbs = Vec::new();
            numbers.for_each(|x| push_limbs(&mut limbs, &x, format.log_shift as i32, format));
            limbs
        };
        let log = |index: u32| Float::with_val(prec, index % (1 << k)) >> (k << (index >> k));
        let table = map((2 << k) / 16, work.plan.jobs > 1, |chunk| {
            work.advance(0)?;
            Ok(limbs(&mut (0..16).map(|index| log(16 * chunk as u32 + index).ln_1p())))
        })?;
        Ok(Self {
            of_two: limbs(&mut [Float::with_val(prec, Constant::Log2)].into_iter()),
            table: table.concat(),
            coefficients: limbs(
                &mut (1..=format.terms).map(|term| Float::with_val(prec, term).recip()),
            ),
        })
    }

    /// The same in fewer limbs. Cutting adds less than a unit to an error that is now far below one.
    pub fn cut(&self, format: &Format) -> Self {
        let cut = |limbs: &[u64]| {
            limbs.chunks(self.of_two.len()).flat_map(|x| &x[..format.limbs]).copied().collect()
        };
        Self {
            of_two: cut(&self.of_two),
            table: cut(&self.table),
            coefficients: cut(&self.coefficients),
        }
    }
}

/// One vector of types, as it passes through the stages.
#[derive(Clone, Copy)]
pub struct Cell<L: Lanes, const N: usize> {
    /// V is `partition * 2^exponent`, with `partition` in [2^-(h + 2), 1).
    pub partition: Fixed<L, N>,
    pub exponent: L::Word,
    /// What [`divide`] divides by `partition`.
    pub quotient: Fixed<L, N>,
    /// (G log 2 - log V) / 2^g.
    pub log: Fixed<L, N>,
    /// The whole part of r, and its fraction.
    reciprocal: [L::Word; 2],
    /// The places of i and of j in the table, in the two halves of each lane.
    index: L::Word,
    epsilon: Fixed<L, N>,
    /// The logarithm of r / 2^e, and later a power of epsilon.
    spare: Fixed<L, N>,
}

impl<L: Lanes, const N: usize> Cell<L, N> {
    pub fn new(math: Arithmetic<L, N>) -> Self {
        let (zero, word) = (math.zero(), math.cpu.splat(0));
        Self {
            partition: zero,
            exponent: word,
            quotient: zero,
            log: zero,
            reciprocal: [word; 2],
            index: word,
            epsilon: zero,
            spare: zero,
        }
    }
}

const TWO_52: f64 = (1u64 << 52) as f64;
/// Bits after the point in r.
const POINT: u32 = 3 * *TABLE_BITS.end();

/// For a number whose first 52 bits are `leading`: r 2^POINT, e, and the places of i and j.
#[inline(always)]
fn choose_reciprocal(leading: u64, k: u32) -> (u64, u64, u64) {
    let first_bits = |x: f64, bits: u32| x.to_bits() >> (52 - bits);
    let cut = |x: f64, bits: u32| f64::from_bits(first_bits(x, bits) << (52 - bits));
    let above = f64::from_bits(TWO_52.to_bits() | leading) - (TWO_52 - 1.0);
    // Lowering by 2^-50 outweighs the rounding of both divisions, so that V r < 1.
    let target = (TWO_52 - 4.0) / above;
    let target = if target > 1.0 { target } else { 1.0 };
    let coarse = cut(target, k);
    let fine = cut(target / coarse, 2 * k);
    // The product has at most 3k + 2 bits and is a whole number below 2^52, so all this is exact.
    let scaled = (coarse * fine * f64::from(1 << POINT) + TWO_52).to_bits() & ((1 << 52) - 1);
    let mask = (1 << k) - 1;
    let index = (first_bits(coarse, k) & mask) << 32 | 1 << k | first_bits(fine, 2 * k) & mask;
    (scaled, first_bits(coarse, 0).wrapping_sub(1023), index)
}

/// Finds r, its logarithm and epsilon, takes e off the exponent, and starts Horner's rule.
#[inline(always)]
pub fn reduce<L: Lanes, const N: usize>(
    math: Arithmetic<L, N>,
    format: &Format,
    logarithms: &Logarithms,
    cells: &mut [Cell<L, N>],
) {
    let (cpu, limbs, k) = (math.cpu, math.limbs(), format.table_bits);
    for cell in cells.iter_mut() {
        let leading = if L::BITS >= 52 {
            cpu.shift_right(cell.partition[0], cpu.splat(L::BITS.abs_diff(52).into()))
        } else {
            let first = cpu.shift_left(cell.partition[0], cpu.splat(L::BITS.abs_diff(52).into()));
            cpu.or(
                first,
                cpu.shift_right(cell.partition[1 % N], cpu.splat((2 * L::BITS - 52).into())),
            )
        };
        let [mut scaled, mut power, mut index] = [leading; 3];
        for lane in 0..L::WIDTH {
            (
                lanes_mut(&mut scaled)[lane],
                lanes_mut(&mut power)[lane],
                lanes_mut(&mut index)[lane],
            ) = choose_reciprocal(lanes(&leading)[lane], k);
        }
        let fraction = cpu.and(scaled, cpu.splat((1 << POINT) - 1));
        cell.reciprocal = [
            cpu.shift_right(scaled, cpu.splat(POINT.into())),
            cpu.shift_left(fraction, cpu.splat((L::BITS - POINT).into())),
        ];
        cell.exponent = cpu.sub(cell.exponent, power);
        cell.index = index;
    }
    let table = &logarithms.table[..];
    let last = math.splat(&logarithms.coefficients[(format.terms - 1) * limbs..]);
    for cell in cells {
        cell.epsilon =
            math.complement(math.scale_add(&cell.partition, cell.reciprocal, &math.zero()));
        // The scalar unit looks these up while the vector unit multiplies.
        for (lane, &index) in lanes(&cell.index).iter().enumerate() {
            let entry = |at: u32| &table[at as usize * limbs..(at as usize + 1) * limbs];
            for (word, (a, b)) in
                zip(&mut cell.spare, zip(entry((index >> 32) as u32), entry(index as u32)))
            {
                lanes_mut(word)[lane] = a + b;
            }
        }
        cell.log = last;
    }
}

/// Divides each quotient by its partition, which must be the larger.
#[inline(always)]
pub fn divide<L: Lanes, const N: usize>(
    math: Arithmetic<L, N>,
    format: &Format,
    cells: &mut [Cell<L, N>],
) {
    for cell in cells.iter_mut() {
        let quotient = math.scale_add(&cell.quotient, cell.reciprocal, &math.zero());
        cell.quotient = math.mul_add(&quotient, &cell.epsilon, &quotient, math.limbs());
        cell.spare = cell.epsilon;
    }
    for _ in 1..format.doublings {
        for cell in cells.iter_mut() {
            cell.spare = math.mul(&cell.spare, &cell.spare);
            cell.quotient = math.mul_add(&cell.quotient, &cell.spare, &cell.quotient, math.limbs());
        }
    }
}

/// Sets each `log`. It comes between [`reduce`] and [`divide`], which reuses `spare`.
#[inline(always)]
pub fn logarithm<L: Lanes, const N: usize>(
    math: Arithmetic<L, N>,
    format: &Format,
    logarithms: &Logarithms,
    cells: &mut [Cell<L, N>],
) {
    let (cpu, limbs) = (math.cpu, math.limbs());
    for power in (1..format.terms).rev() {
        let coefficient = math.splat(&logarithms.coefficients[(power - 1) * limbs..]);
        // The limbs that epsilon^power leaves. Lengths that the compiler knows give it loops to unroll.
        match limbs.saturating_sub((2 * format.table_bits * power as u32 / L::BITS) as usize).max(1)
        {
            1 => horner(math, &coefficient, 1, cells),
            2 if N > 2 => horner(math, &coefficient, 2, cells),
            3 if N > 3 => horner(math, &coefficient, 3, cells),
            4 if N > 4 => horner(math, &coefficient, 4, cells),
            5 if N > 5 => horner(math, &coefficient, 5, cells),
            fewer if N > UNROLLED => horner(math, &coefficient, fewer, cells),
            _ => horner(math, &coefficient, limbs, cells),
        }
    }
    let of_two = math.splat(&logarithms.of_two);
    for cell in cells {
        let octaves = cpu.sub(cpu.splat(format.ceiling.into()), cell.exponent);
        let known = math.scale_add(&of_two, [octaves, cpu.splat(0)], &cell.spare);
        cell.log = math.mul_add(&cell.log, &cell.epsilon, &known, limbs);
    }
}

#[inline(always)]
fn horner<L: Lanes, const N: usize>(
    math: Arithmetic<L, N>,
    coefficient: &Fixed<L, N>,
    limbs: usize,
    cells: &mut [Cell<L, N>],
) {
    for cell in cells {
        cell.log = math.mul_add(&cell.log, &cell.epsilon, coefficient, limbs);
    }
}
