//! The choice of an instruction set, and of a kernel compiled for it.

use pulp::Arch;

use super::arithmetic::{Arithmetic, UNROLLED, lazy_sums};
use super::format::Format;
use super::kernel::{Kernel, Shell, Total};
use super::lanes::{Lanes, Portable};
use super::limbs::Factors;
use super::logarithm::Logarithms;
use super::tiles::Tiles;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Ifma};
use crate::error::{Error, Result};
use crate::method::lattice::Work;

const VARIABLE: &str = "GIBBSCHECK_SIMD";

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub enum Simd {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Ifma(Ifma),
}

/// Calls the macro `$then` with the lanes, and the numbers of limbs that their kernels have room for.
macro_rules! with_lanes {
    ($simd:expr, $then:ident) => {
        match $simd {
            Simd::Portable => $then!(Portable, [1, 2, 3, 4, 12, 36]),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2(cpu) => $then!(cpu, [2, 3, 4, 5, 6, 8, 20, 60]),
            #[cfg(target_arch = "x86_64")]
            Simd::Ifma(cpu) => $then!(cpu, [1, 2, 3, 4, 6, 8, 20, 78]),
        }
    };
}

impl Simd {
    /// The widest that the CPU has and the user allows.
    pub fn chosen() -> Result<Self> {
        match std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
            Some(name) => Self::up_to(&name.to_string_lossy()),
            None => Self::up_to("ifma"),
        }
    }

    pub fn up_to(name: &str) -> Result<Self> {
        if !["portable", "avx2", "ifma"].contains(&name) {
            return Err(Error::input(format!(
                "{VARIABLE} is `{name}`, but must be portable, avx2 or ifma"
            )));
        }
        #[cfg(target_arch = "x86_64")]
        {
            let ifma = Ifma::try_new().filter(|_| name == "ifma").map(Self::Ifma);
            if let Some(simd) =
                ifma.or(Avx2::try_new().filter(|_| name != "portable").map(Self::Avx2))
            {
                return Ok(simd);
            }
        }
        Ok(Self::Portable)
    }

    /// The same choice, for work in doubles.
    pub fn for_doubles(self) -> Arch {
        match self {
            Self::Portable => Arch::Scalar,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(_) => Arch::new(),
        }
    }

    /// The bits in a limb, and the numbers of limbs that the kernels have room for.
    fn sizes(self) -> (u32, &'static [usize]) {
        fn bits<L: Lanes>(_: L) -> u32 {
            L::BITS
        }
        macro_rules! sizes {
            ($cpu:expr, $rooms:expr) => {
                (bits($cpu), &$rooms)
            };
        }
        with_lanes!(self, sizes)
    }

    pub fn limb_bits(self) -> u32 {
        self.sizes().0
    }

    /// The most columns whose sums one lane can add up.
    pub fn widest_tile(self, limbs: usize) -> usize {
        fn widest<L: Lanes>(_: L, limbs: usize) -> usize {
            lazy_sums::<L>(limbs) / 8 * 8
        }
        macro_rules! widest {
            ($cpu:expr, $rooms:expr) => {
                widest($cpu, limbs)
            };
        }
        with_lanes!(self, widest)
    }

    /// The numbers of limbs that some kernel takes, rising.
    pub fn lengths(self) -> impl Iterator<Item = usize> {
        let rooms = self.sizes().1;
        (1..=rooms[rooms.len() - 1]).filter(|limbs| *limbs > UNROLLED || rooms.contains(limbs))
    }

    /// The seconds that one lane takes for a product of `limbs` limbs.
    pub fn product_seconds(self, limbs: usize) -> f64 {
        let room = self.sizes().1.iter().copied().find(|&room| room >= limbs).unwrap_or(limbs);
        let (unrolled, looped) = match self {
            Self::Portable => (0.24e-9, 0.22e-9),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => (0.027e-9, 0.045e-9),
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(_) => (0.022e-9, 0.028e-9),
        };
        let pairs = (limbs * (limbs + 1)) as f64;
        if room <= UNROLLED { unrolled * pairs } else { looped * (pairs + 2.0 * room as f64) }
    }

    /// Runs, for each shell, the smallest kernel that has room for its format.
    pub(super) fn sum(
        self,
        work: &Work,
        formats: &[Format],
        factors: &Factors,
        logarithms: &[Logarithms],
    ) -> Result<Vec<Total>> {
        const FITS: &str = "a format is made to fit a kernel";
        macro_rules! sum {
            ($cpu:expr, [$($room:literal),*]) => {{
                let shell = |at: usize| -> Box<dyn Shell<_>> {
                    match formats[at].limbs {
                        $(limbs if limbs <= $room => {
                            Box::new(Kernel::<_, $room>::new($cpu, work, &formats[at], &logarithms[at]))
                        })*
                        _ => unreachable!("{FITS}"),
                    }
                };
                let shells = || (0..formats.len()).map(shell).collect();
                match formats[0].limbs {
                    $(limbs if limbs <= $room => {
                        let math = Arithmetic::<_, $room>::new($cpu, limbs);
                        Tiles { math, work, formats, factors }.sum(&shells)
                    })*
                    _ => unreachable!("{FITS}"),
                }
            }};
        }
        with_lanes!(self, sum)
    }
}
