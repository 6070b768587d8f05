//! Lanes on x86-64.

use std::arch::x86_64::{__m256i, __m512i};

use super::lanes::Lanes;

pulp::simd_type! {
    /// Four lanes, with products of 32-bit numbers.
    pub struct Avx2 {
        avx: "avx",
        avx2: "avx2",
    }

    /// Eight lanes, with fused products of 52-bit numbers.
    pub struct Ifma {
        avx512f: "avx512f",
        ifma: "avx512ifma",
    }
}

/// The operations that are one instruction on two words.
macro_rules! operations {
    ($feature:ident: $($name:ident = $instruction:ident),*) => {$(
        #[inline(always)]
        fn $name(self, a: Self::Word, b: Self::Word) -> Self::Word {
            self.$feature.$instruction(a, b)
        }
    )*};
}

impl Lanes for Avx2 {
    /// A lane holds a column of 63 products.
    const BITS: u32 = 29;
    type Word = __m256i;
    type Column = __m256i;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, x: u64) -> __m256i {
        self.avx._mm256_set1_epi64x(x.cast_signed())
    }

    operations! {
        avx2: add = _mm256_add_epi64, sub = _mm256_sub_epi64, and = _mm256_and_si256, or = _mm256_or_si256,
        shift_left = _mm256_sllv_epi64, shift_right = _mm256_srlv_epi64
    }

    #[inline(always)]
    fn if_less(self, a: __m256i, b: __m256i, then: __m256i, otherwise: __m256i) -> __m256i {
        self.avx2._mm256_blendv_epi8(otherwise, then, self.avx2._mm256_cmpgt_epi64(b, a))
    }

    #[inline(always)]
    fn any_less(self, a: __m256i, b: __m256i) -> bool {
        self.avx2._mm256_movemask_epi8(self.avx2._mm256_cmpgt_epi64(b, a)) != 0
    }

    #[inline(always)]
    fn column(self, start: __m256i) -> __m256i {
        start
    }

    #[inline(always)]
    fn add_product(self, column: __m256i, a: __m256i, b: __m256i) -> __m256i {
        self.add(column, self.avx2._mm256_mul_epu32(a, b))
    }

    #[inline(always)]
    fn split(self, column: __m256i, carry: __m256i) -> (__m256i, __m256i) {
        let column = self.add(column, carry);
        (self.avx2._mm256_srli_epi64::<29>(column), self.and(column, self.splat((1 << 29) - 1)))
    }
}

impl Lanes for Ifma {
    const BITS: u32 = 52;
    /// A low half, and in the carry a high half of the next column.
    const SPILL: usize = 2;
    type Word = __m512i;
    /// The high halves of the products, and the low halves.
    type Column = (__m512i, __m512i);

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, x: u64) -> __m512i {
        self.avx512f._mm512_set1_epi64(x.cast_signed())
    }

    operations! {
        avx512f: add = _mm512_add_epi64, sub = _mm512_sub_epi64, and = _mm512_and_si512, or = _mm512_or_si512,
        shift_left = _mm512_sllv_epi64, shift_right = _mm512_srlv_epi64
    }

    #[inline(always)]
    fn if_less(self, a: __m512i, b: __m512i, then: __m512i, otherwise: __m512i) -> __m512i {
        self.avx512f._mm512_mask_blend_epi64(
            self.avx512f._mm512_cmplt_epi64_mask(a, b),
            otherwise,
            then,
        )
    }

    #[inline(always)]
    fn any_less(self, a: __m512i, b: __m512i) -> bool {
        self.avx512f._mm512_cmplt_epi64_mask(a, b) != 0
    }

    #[inline(always)]
    fn column(self, start: __m512i) -> Self::Column {
        (self.splat(0), start)
    }

    #[inline(always)]
    fn add_product(self, (high, low): Self::Column, a: __m512i, b: __m512i) -> Self::Column {
        (self.ifma._mm512_madd52hi_epu64(high, a, b), self.ifma._mm512_madd52lo_epu64(low, a, b))
    }

    #[inline(always)]
    fn split(self, (high, low): Self::Column, carry: __m512i) -> (__m512i, __m512i) {
        let low = self.add(low, carry);
        let excess = self.avx512f._mm512_srli_epi64::<52>(low);
        (self.add(high, excess), self.and(low, self.splat((1 << 52) - 1)))
    }

    #[inline(always)]
    fn loose_split(self, (high, low): Self::Column, carry: __m512i) -> (__m512i, __m512i) {
        (high, self.add(low, carry))
    }

    #[inline(always)]
    fn rough_quotient(self, (high, _): Self::Column) -> __m512i {
        high
    }
}
