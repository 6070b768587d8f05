//! What the kernel needs of an instruction set, and the one that every machine has.

use pulp::bytemuck::{self, Pod};

/// Operations on 64-bit lanes. Holding a value of the type proves that the CPU has them.
/// Sums and differences wrap, comparisons are signed, and shifts are by less than 64.
pub trait Lanes: Copy + Send + Sync {
    /// Bits in a limb.
    const BITS: u32;
    /// See [`Self::loose_split`].
    const SPILL: usize = 0;
    const WIDTH: usize = size_of::<Self::Word>() / 8;
    type Word: Pod + Send + Sync;
    /// A sum of products of limbs: one column of a long multiplication.
    type Column: Copy;

    /// Compiles `work` for this instruction set. It and all that it calls must be inlined.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn splat(self, x: u64) -> Self::Word;
    fn add(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn sub(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn and(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn or(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn shift_left(self, a: Self::Word, count: Self::Word) -> Self::Word;
    fn shift_right(self, a: Self::Word, count: Self::Word) -> Self::Word;
    fn if_less(
        self,
        a: Self::Word,
        b: Self::Word,
        then: Self::Word,
        otherwise: Self::Word,
    ) -> Self::Word;
    fn any_less(self, a: Self::Word, b: Self::Word) -> bool;

    fn column(self, start: Self::Word) -> Self::Column;
    fn add_product(self, column: Self::Column, a: Self::Word, b: Self::Word) -> Self::Column;
    /// The quotient and the remainder of `column + carry` by 2^BITS. The carry comes in last so that
    /// the columns need not wait for each other.
    fn split(self, column: Self::Column, carry: Self::Word) -> (Self::Word, Self::Word);

    /// As [`Self::split`], for a sum that passes on its carries later: the second part may be as
    /// large as `SPILL` limbs for each product in the column, and one more.
    #[inline(always)]
    fn loose_split(self, column: Self::Column, carry: Self::Word) -> (Self::Word, Self::Word) {
        self.split(column, carry)
    }

    /// The quotient by 2^BITS, short of the true ratio by less than 1 for each product in the column.
    #[inline(always)]
    fn rough_quotient(self, column: Self::Column) -> Self::Word {
        self.split(column, self.splat(0)).0
    }
}

#[inline(always)]
pub fn lanes<W: Pod>(word: &W) -> &[u64] {
    bytemuck::cast_slice(std::slice::from_ref(word))
}

#[inline(always)]
pub fn lanes_mut<W: Pod>(word: &mut W) -> &mut [u64] {
    bytemuck::cast_slice_mut(std::slice::from_mut(word))
}

/// One lane, in ordinary registers.
#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    const BITS: u32 = 58;
    type Word = u64;
    type Column = u128;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn splat(self, x: u64) -> u64 {
        x
    }

    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }

    #[inline(always)]
    fn sub(self, a: u64, b: u64) -> u64 {
        a.wrapping_sub(b)
    }

    #[inline(always)]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }

    #[inline(always)]
    fn or(self, a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn shift_left(self, a: u64, count: u64) -> u64 {
        a << count
    }

    #[inline(always)]
    fn shift_right(self, a: u64, count: u64) -> u64 {
        a >> count
    }

    #[inline(always)]
    fn if_less(self, a: u64, b: u64, then: u64, otherwise: u64) -> u64 {
        std::hint::select_unpredictable(self.any_less(a, b), then, otherwise)
    }

    #[inline(always)]
    fn any_less(self, a: u64, b: u64) -> bool {
        a.cast_signed() < b.cast_signed()
    }

    #[inline(always)]
    fn column(self, start: u64) -> u128 {
        start.into()
    }

    #[inline(always)]
    fn add_product(self, column: u128, a: u64, b: u64) -> u128 {
        column.wrapping_add(u128::from(a) * u128::from(b))
    }

    #[inline(always)]
    fn split(self, column: u128, carry: u64) -> (u64, u64) {
        let column = column.wrapping_add(carry.into());
        ((column >> Self::BITS) as u64, column as u64 & ((1 << Self::BITS) - 1))
    }
}
