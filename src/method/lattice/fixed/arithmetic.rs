//! Numbers of several limbs, one in each lane. Every operation rounds down.
//!
//! A unit is the last place of the last limb. There are no closures here, as one that is not
//! inlined loses the instruction set.

use super::lanes::{Lanes, lanes, lanes_mut};

/// A number in [0, 1), leading limb first. Limbs past the length in use are zero.
pub type Fixed<L, const N: usize> = [<L as Lanes>::Word; N];

/// `mantissa * 2^exponent`, with a mantissa in [1/2, 1), or zero.
#[derive(Clone, Copy)]
pub struct Floating<L: Lanes, const N: usize> {
    pub mantissa: Fixed<L, N>,
    pub exponent: L::Word,
}

/// Arithmetic with room for `N` limbs.
#[derive(Clone, Copy)]
pub struct Arithmetic<L, const N: usize> {
    pub cpu: L,
    limbs: usize,
}

/// Up to this much room, all of it is used, so that loops unroll and numbers stay in registers.
pub const UNROLLED: usize = 8;

/// How many numbers from [`Arithmetic::loose_mul`] a lane can add up, with at most so many limbs.
pub const fn lazy_sums<L: Lanes>(limbs: usize) -> usize {
    let limbs = if limbs < UNROLLED { limbs } else { UNROLLED };
    (1 << if L::BITS > 44 { 64 - L::BITS } else { 20 }) / (1 + L::SPILL * (limbs - 1))
}

impl<L: Lanes, const N: usize> Arithmetic<L, N> {
    pub fn new(cpu: L, limbs: usize) -> Self {
        assert!(limbs == N || (UNROLLED < N && limbs < N));
        Self { cpu, limbs }
    }

    #[inline(always)]
    pub fn limbs(self) -> usize {
        if N <= UNROLLED { N } else { self.limbs.min(N) }
    }

    #[inline(always)]
    fn mask(self) -> L::Word {
        self.cpu.splat((1 << L::BITS) - 1)
    }

    #[inline(always)]
    pub fn zero(self) -> Fixed<L, N> {
        [self.cpu.splat(0); N]
    }

    #[inline(always)]
    pub fn floating_zero(self) -> Floating<L, N> {
        Floating { mantissa: self.zero(), exponent: self.cpu.splat(0) }
    }

    /// The number with these limbs, in every lane.
    #[inline(always)]
    pub fn splat(self, limbs: &[u64]) -> Fixed<L, N> {
        let mut x = self.zero();
        for (word, &limb) in x.iter_mut().zip(&limbs[..self.limbs()]) {
            *word = self.cpu.splat(limb);
        }
        x
    }

    /// The words of a stored number: its exponent, and then its limbs.
    #[inline(always)]
    pub fn stride(self) -> usize {
        1 + self.limbs()
    }

    /// The stored number that `words` begins with, cut to these limbs.
    #[inline(always)]
    pub fn load(self, words: &[L::Word]) -> Floating<L, N> {
        let mut mantissa = self.zero();
        mantissa[..self.limbs()].copy_from_slice(&words[1..self.stride()]);
        Floating { mantissa, exponent: words[0] }
    }

    /// Copies one lane of a stored number to every lane of `out`.
    #[inline(always)]
    pub fn broadcast(self, out: &mut Floating<L, N>, words: &[L::Word], lane: usize) {
        for (limb, word) in out.mantissa.iter_mut().zip(&words[1..self.stride()]) {
            *limb = self.cpu.splat(lanes(word)[lane]);
        }
        out.exponent = self.cpu.splat(lanes(&words[0])[lane]);
    }

    /// Sets one lane of a stored number to an entry of a table.
    #[inline(always)]
    pub fn set_lane(self, out: &mut [L::Word], lane: usize, table: &[u64], index: usize) {
        let entry = &table[index * self.stride()..][..self.stride()];
        for (word, &x) in out[..self.stride()].iter_mut().zip(entry) {
            lanes_mut(word)[lane] = x;
        }
    }

    /// Adds limb by limb, and leaves the carries for later.
    #[inline(always)]
    pub fn accumulate(self, sum: &mut Fixed<L, N>, x: &Fixed<L, N>) {
        for k in 0..self.limbs() {
            sum[k] = self.cpu.add(sum[k], x[k]);
        }
    }

    /// Passes on the carries of a sum that is below 1.
    #[inline(always)]
    pub fn carry(self, sum: &mut Fixed<L, N>) {
        let cpu = self.cpu;
        for k in (1..self.limbs()).rev() {
            sum[k - 1] = cpu.add(sum[k - 1], cpu.shift_right(sum[k], cpu.splat(L::BITS.into())));
            sum[k] = cpu.and(sum[k], self.mask());
        }
    }

    /// 1 - x, less one unit.
    #[inline(always)]
    pub fn complement(self, mut x: Fixed<L, N>) -> Fixed<L, N> {
        for limb in &mut x[..self.limbs()] {
            *limb = self.cpu.sub(self.mask(), *limb);
        }
        x
    }

    /// x y + z, which must be below 1, from the first `limbs` limbs of each.
    ///
    /// It is short by less than 2 `limbs` places of the last of those: less than `limbs` in the rough
    /// quotient, and less than `limbs` in the columns after it, which are left out.
    #[inline(always)]
    pub fn mul_add(
        self,
        x: &Fixed<L, N>,
        y: &Fixed<L, N>,
        z: &Fixed<L, N>,
        limbs: usize,
    ) -> Fixed<L, N> {
        let (cpu, mut out) = (self.cpu, self.zero());
        let mut carry = cpu.rough_quotient(self.column(cpu.splat(0), &x[..limbs], &y[..limbs]));
        for k in (1..limbs).rev() {
            (carry, out[k]) = cpu.split(self.column(z[k], &x[..k], &y[..k]), carry);
        }
        out[0] = cpu.add(carry, z[0]);
        out
    }

    #[inline(always)]
    fn column(self, start: L::Word, x: &[L::Word], y: &[L::Word]) -> L::Column {
        let mut column = self.cpu.column(start);
        for (&a, &b) in x.iter().zip(y.iter().rev()) {
            column = self.cpu.add_product(column, a, b);
        }
        column
    }

    #[inline(always)]
    pub fn mul(self, x: &Fixed<L, N>, y: &Fixed<L, N>) -> Fixed<L, N> {
        self.mul_add(x, y, &self.zero(), self.limbs())
    }

    /// The value of [`Self::mul`], with carries that a sum of such has yet to pass on.
    #[inline(always)]
    pub fn loose_mul(self, x: &Fixed<L, N>, y: &Fixed<L, N>) -> Fixed<L, N> {
        if N > UNROLLED {
            return self.mul(x, y);
        }
        let (cpu, mut out) = (self.cpu, self.zero());
        let mut carry = cpu.rough_quotient(self.column(cpu.splat(0), x, y));
        for k in (1..N).rev() {
            (carry, out[k]) = cpu.loose_split(self.column(cpu.splat(0), &x[..k], &y[..k]), carry);
        }
        out[0] = carry;
        out
    }

    /// x (whole + fraction / 2^BITS) + z, which must be below 1. It is short by less than one unit.
    #[inline(always)]
    pub fn scale_add(
        self,
        x: &Fixed<L, N>,
        [whole, fraction]: [L::Word; 2],
        z: &Fixed<L, N>,
    ) -> Fixed<L, N> {
        let (cpu, mut out) = (self.cpu, self.zero());
        let mut carry =
            cpu.rough_quotient(self.column(cpu.splat(0), &[x[self.limbs() - 1]], &[fraction]));
        for k in (1..self.limbs()).rev() {
            (carry, out[k]) =
                cpu.split(self.column(z[k], &x[k - 1..=k], &[whole, fraction]), carry);
        }
        out[0] = cpu.split(self.column(z[0], &[x[0]], &[whole]), carry).1;
        out
    }

    /// x / 2^count, for any count that is not negative. It is short by less than one unit.
    #[inline(always)]
    pub fn shift(self, mut x: Fixed<L, N>, mut count: L::Word) -> Fixed<L, N> {
        let (cpu, limb) = (self.cpu, self.cpu.splat(L::BITS.into()));
        if cpu.any_less(limb, count) {
            let all = cpu.splat(u64::from(L::BITS) * self.limbs() as u64);
            count = cpu.if_less(all, count, all, count);
            while cpu.any_less(limb, count) {
                for k in (1..self.limbs()).rev() {
                    x[k] = cpu.if_less(limb, count, x[k - 1], x[k]);
                }
                x[0] = cpu.if_less(limb, count, cpu.splat(0), x[0]);
                count = cpu.if_less(limb, count, cpu.sub(count, limb), count);
            }
        }
        let rest = cpu.sub(limb, count);
        for k in (1..self.limbs()).rev() {
            x[k] = cpu.or(
                cpu.shift_right(x[k], count),
                cpu.and(cpu.shift_left(x[k - 1], rest), self.mask()),
            );
        }
        x[0] = cpu.shift_right(x[0], count);
        x
    }

    /// Multiplies one stored number by another. The leading limbs alone give 1/4, so the relative
    /// error is less than 8 `limbs` units.
    #[inline(always)]
    pub fn multiply(self, words: &mut [L::Word], other: &[L::Word]) {
        let (cpu, x, y) = (self.cpu, self.load(words), self.load(other));
        let mut mantissa = self.mul(&x.mantissa, &y.mantissa);
        let doubling =
            cpu.if_less(mantissa[0], cpu.splat(1 << (L::BITS - 1)), cpu.splat(1), cpu.splat(0));
        for limb in &mut mantissa[..self.limbs()] {
            *limb = cpu.shift_left(*limb, doubling);
        }
        self.carry(&mut mantissa);
        words[0] = cpu.sub(cpu.add(x.exponent, y.exponent), doubling);
        words[1..self.stride()].copy_from_slice(&mantissa[..self.limbs()]);
    }
}
