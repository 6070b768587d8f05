//! Draws from a finite law with one random word and one look-up, by Walker's alias method.

use fastrand::Rng;

/// The masses are whole numbers with the sum 2^this.
const BITS: u32 = 63;

pub struct Alias {
    /// A slot gives its own index below its threshold, and else its alias. There is a power of two of them.
    slots: Vec<(u64, usize)>,
}

impl Alias {
    /// The law that is drawn is within `weights.len()` + 4 roundings of that of the weights, in total variation.
    pub fn new(weights: &[f64]) -> Self {
        let (length, total) =
            (weights.len().next_power_of_two().max(2), weights.iter().sum::<f64>());
        let capacity = 1u64 << (BITS - length.ilog2());
        let mut masses: Vec<u64> =
            weights.iter().map(|x| (x / total * f64::from(BITS).exp2()) as u64).collect();
        masses.resize(length, 0);
        let largest = (0..length).max_by_key(|at| masses[*at]).unwrap_or(0);
        masses[largest] = (1 << BITS) - (masses.iter().sum::<u64>() - masses[largest]);

        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            (0..length).partition(|at| masses[*at] < capacity);
        let mut slots = Vec::from_iter((0..length).map(|at| (capacity, at)));
        while let (Some(own), Some(&other)) = (light.pop(), heavy.last()) {
            slots[own] = (masses[own], other);
            masses[other] -= capacity - masses[own];
            if masses[other] < capacity {
                light.extend(heavy.pop());
            }
        }
        Self { slots }
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut Rng) -> usize {
        let (word, bits) = (rng.u64(..), self.slots.len().trailing_zeros());
        let at = (word >> (64 - bits)) as usize;
        let (threshold, alias) = self.slots[at];
        std::hint::select_unpredictable(word & ((1 << (BITS - bits)) - 1) < threshold, at, alias)
    }
}
