//! The choice of an instruction set, and of a kernel compiled for it.

use pulp::Arch;

use super::arithmetic::UNROLLED;
use super::kernel::Shared;
use super::lanes::{Lanes, Portable};
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Ifma};
use crate::error::{Error, Result};
use crate::method::lattice::moments::Moments;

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
            Simd::Portable => $then!(Portable, [2, 3, 4, 12, 40]),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2(cpu) => $then!(cpu, [4, 6, 8, 20, 60]),
            #[cfg(target_arch = "x86_64")]
            Simd::Ifma(cpu) => $then!(cpu, [2, 3, 4, 6, 8, 20, 78]),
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
    pub fn sizes(self) -> (u32, &'static [usize]) {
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

    /// The seconds that one lane takes for a product of `limbs` limbs, in a kernel with `room`.
    pub fn product_seconds(self, limbs: f64, room: usize) -> f64 {
        let (unrolled, looped) = match self {
            Self::Portable => (0.24e-9, 0.22e-9),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => (0.027e-9, 0.045e-9),
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(_) => (0.022e-9, 0.028e-9),
        };
        let pairs = limbs * (limbs + 1.0);
        if room <= UNROLLED { unrolled * pairs } else { looped * (pairs + 2.0 * room as f64) }
    }

    /// Runs the smallest kernel that has room for the format.
    pub(super) fn sum(self, shared: Shared) -> Result<(Moments<u128>, u64)> {
        macro_rules! sum {
            ($cpu:expr, [$($room:literal),*]) => {
                match shared.format.limbs {
                    $(limbs if limbs <= $room => shared.kernel::<_, $room>($cpu).sum(),)*
                    _ => unreachable!("a format is made to fit a kernel"),
                }
            };
        }
        with_lanes!(self, sum)
    }
}
