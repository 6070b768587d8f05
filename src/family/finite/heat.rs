//! Which regime a finite model is in as n grows.

use num_traits::Zero;

use crate::error::{Error, Result};
use crate::model::{Data, Finite, range};
use crate::number::expansion::{Obstacle, Tendency};
use crate::number::{Arithmetic, Expansion, Order};

pub struct Heat {
    /// Of the finite energies.
    pub range: Expansion,
    /// gamma times that.
    pub spread: Expansion,
    /// Whether the spread grows without bound, so that a worse hypothesis dies out.
    pub grows: bool,
    /// Whether spread^2/n tends to 0, so that the samples barely move the posterior.
    pub is_warm: bool,
}

impl Heat {
    pub fn of(model: &Finite<Expansion>) -> Result<Self> {
        let range = finite_range(model.energy());
        let spread = range.clone() * &model.gamma;
        let noise = spread.square() / &model.n.value;
        let is_warm = matches!(noise.tendency(), Ok(Tendency::To(limit)) if limit.is_zero());
        let grows = match spread.tendency() {
            Ok(tendency) => matches!(tendency, Tendency::Infinity(..)),
            Err(obstacle) if !is_warm => return Err(unresolved("how gamma grows", obstacle)),
            Err(_) => false,
        };
        Ok(Self { range, spread, grows, is_warm })
    }
}

pub fn finite_range(rows: &[Vec<Expansion>]) -> Expansion {
    let entries: Vec<Expansion> =
        rows.iter().flatten().filter(|x| !x.is_infinite()).cloned().collect();
    if entries.is_empty() {
        return Expansion::zero();
    }
    let (least, greatest) = range(&[entries]);
    greatest - least
}

pub fn unresolved(what: &str, obstacle: Obstacle) -> Error {
    let message = format!("cannot tell {what}");
    if obstacle == Obstacle::Precision { Error::imprecise(message) } else { Error::limit(message) }
}

/// Whether the mass stays away from 0, unless it is 0.
pub fn is_steady(mass: &Expansion) -> bool {
    mass.is_zero() || matches!(mass.tendency(), Ok(Tendency::To(limit)) if limit.is_positive())
}

/// Whether a chain forgets its start at a rate that does not fall with n. Other data have none to forget.
pub fn mixes_steadily(data: &Data<Vec<Expansion>>) -> bool {
    let Data::Markov(chain) = data else { return true };
    chain.transition.iter().flatten().all(is_steady)
}
