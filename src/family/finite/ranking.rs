//! The hypotheses by their long-run risk, for ergodic data. A tie is decided exactly.

use num_traits::Zero;

use super::heat::{Heat, is_steady, unresolved};
use crate::error::{Error, Result};
use crate::model::{Finite, means};
use crate::number::expansion::Tendency;
use crate::number::{Arithmetic, Expansion, Function, Order, Real};

pub struct Ranking {
    pub best: usize,
    /// Those whose energy is that of the best plus a constant, so that no sample tells them from
    /// it. The best is one.
    pub copies: Vec<usize>,
    /// Of the others, those that the samples go on preferring now and then, as the risks differ by
    /// O(1/sqrt(n)).
    pub tied: Vec<usize>,
    /// Those whose risk stays above the least. Copies may be among them.
    pub worse: Vec<usize>,
    /// The limit of the samples' mean law.
    pub law: Vec<Real>,
}

fn limit(x: &Expansion, what: &str) -> Result<Real> {
    match x.tendency().map_err(|obstacle| unresolved(what, obstacle))? {
        Tendency::To(limit) => Ok(limit),
        Tendency::Infinity(..) if x.is_infinite() => Ok(Real::infinity()),
        Tendency::Infinity(..) | Tendency::Within(_) => {
            Err(Error::limit(format!("cannot tell {what}")))
        }
    }
}

impl Ranking {
    pub fn of(model: &Finite<Expansion>, heat: &Heat) -> Result<Self> {
        let masses = model.data.laws().flatten().chain(&model.prior);
        if !model.data.is_ergodic() || !masses.into_iter().all(is_steady) {
            return Err(Error::limit(
                "as gamma or the loss grows, the data must have one long-run law, and no weight may vanish with n",
            ));
        }
        let (horizon, energy, mean_law) =
            (model.n.value.horizon(), model.energy(), model.mean_law()?);
        let law: Vec<Real> =
            mean_law.iter().map(|x| limit(x, "the long-run law")).collect::<Result<_>>()?;
        let risks = means(energy, &mean_law);
        let gap = |w: usize, v: usize| (risks[w].clone() - &risks[v]) / &heat.range;
        let sign = |w: usize, v: usize| {
            let what = "whether two hypotheses tie";
            match (risks[w].is_infinite(), risks[v].is_infinite()) {
                (false, false) => {
                    horizon.sign(&limit(&gap(w, v), what)?).map_err(|cause| unresolved(what, cause))
                }
                (own, other) => Ok(own.cmp(&other)),
            }
        };
        let excess = |w: usize, v: usize, z: usize| energy[w][z].clone() - &energy[v][z];
        let is_copy =
            |w, v| w == v || (1..law.len()).all(|z| (excess(w, v, z) - excess(w, v, 0)).is_zero());
        let mut best = 0;
        for w in 1..risks.len() {
            best = if sign(w, best)?.is_lt() { w } else { best };
        }
        // Among copies even a lead that vanishes counts, as gamma magnifies it.
        for w in 0..risks.len() {
            if w != best && is_copy(w, best) {
                let lead = excess(w, best, 0)
                    .sign()
                    .ok_or_else(|| Error::limit("cannot tell which of two hypotheses is better"))?;
                best = if lead.is_lt() { w } else { best };
            }
        }

        let mut ranking = Self {
            best,
            copies: Vec::new(),
            tied: Vec::new(),
            worse: Vec::new(),
            law: law.clone(),
        };
        for w in 0..energy.len() {
            let is_copy = is_copy(w, best);
            ranking.copies.extend(is_copy.then_some(w));
            if w != best && sign(w, best)?.is_gt() {
                ranking.worse.push(w);
            } else if !is_copy {
                let in_noise = gap(w, best) * model.n.value.apply(Function::Sqrt);
                limit(&in_noise, "a tie from a gap that closes more slowly than 1/sqrt(n)")?;
                ranking.tied.push(w);
            }
        }
        Ok(ranking)
    }

    /// Bounds the chance of drawing a worse hypothesis. By Chernoff's bound that is at most
    /// exp(-k min(spread, n)) for some k above 0.
    pub fn chance_of_worse(&self, heat: &Heat, n: &Expansion) -> Expansion {
        (-heat.spread.smaller(n).apply(Function::Sqrt)).exp().big_o()
    }
}
