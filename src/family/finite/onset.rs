//! From which n on, and along which residues, a finite model has the form that theory gives it.
//!
//! Below its own scales a model can mimic another to any number of digits: a large gamma looks
//! infinite, and a rare outcome looks impossible. No fit could see that, so the nodes start past them.

use num_traits::Zero;
use rug::{Integer, Rational};

use super::cold::Rare;
use super::ranking::Ranking;
use crate::error::Result;
use crate::family::approach::{Nodes, no_form, power_of};
use crate::model::{Data, Finite, means};
use crate::number::expansion::{Leading, Tendency};
use crate::number::{Arithmetic, Expansion, Function, Order, Real, dot};

/// An exponential has set in once its exponent has reached this.
const DECAYED: f64 = 16.0;

/// c and a, for a function that begins with c n^a. Only the size of c is kept, as log2.
pub fn first_term(x: &Expansion) -> Result<(f64, Rational)> {
    let found = match x.leading() {
        Ok(Leading::Exactly { scale, coefficient: Some(c), .. }) => {
            power_of(&scale).map(|a| (c.log2_size(), a))
        }
        Ok(_) | Err(_) => None,
    };
    found.ok_or_else(|| no_form("gamma times the loss does not begin with a power of n"))
}

impl Nodes {
    /// Starts where c n^a has come to the side of 2^`log_level` on which it ends.
    pub(super) fn start_past(&mut self, (log_c, power): &(f64, Rational), log_level: f64) {
        if !power.is_zero() {
            self.start_after((log_level - log_c) / power.to_f64());
        }
    }

    /// Starts where every outcome has been seen, and a chain has forgotten its start.
    pub fn start_past_rare_outcomes(&mut self, data: &Data<Vec<Expansion>>) {
        let masses = data.laws().flatten().map(Order::approximate).filter(|mass| *mass > 0.0);
        let log_rarest = -masses.fold(1.0, f64::min).log2();
        let steps = match data {
            Data::Markov(chain) if chain.transition.iter().flatten().any(Zero::is_zero) => {
                chain.start.len() - 1
            }
            Data::Markov(_) | Data::Independent(_) | Data::Mixture { .. } => 1,
        };
        self.start_after(2.0 + steps as f64 * log_rarest);
    }

    /// Starts where a growing gamma has told the best of these hypotheses from the worst.
    pub fn start_past_risks(&mut self, model: &Finite<Expansion>) -> Result<()> {
        let range = super::heat::finite_range(&[means(model.energy(), &model.mean_law()?)]);
        self.start_past(&first_term(&(range * &model.gamma))?, DECAYED.log2());
        Ok(())
    }

    /// For hypotheses that tie while gamma grows. Each pair must be in the regime where it ends: the
    /// noise in its exponent above or below 1, and above the odds of the prior.
    pub(super) fn fit_ties(
        &mut self,
        model: &Finite<Expansion>,
        ranking: &Ranking,
        kept: &[usize],
    ) -> Result<()> {
        let (energy, root_n) = (model.energy(), model.n.value.apply(Function::Sqrt));
        let law: Vec<Expansion> = ranking.law.iter().cloned().map(Expansion::from_real).collect();
        for (&w, &v) in
            kept.iter().flat_map(|w| kept.iter().map(move |v| (w, v))).filter(|(w, v)| w < v)
        {
            let squares: Vec<_> =
                energy[w].iter().zip(&energy[v]).map(|(a, b)| (a.clone() - b).square()).collect();
            let scatter = dot(&squares, &law).apply(Function::Sqrt) * &model.gamma;
            if scatter.is_zero() || scatter.is_infinite() {
                continue;
            }
            let log_odds = (model.prior[w].approximate() / model.prior[v].approximate()).ln().abs();
            self.start_past(&first_term(&scatter)?, (1.0 + log_odds).log2());
            self.start_past(&first_term(&(scatter / &root_n))?, (1.0 + log_odds).log2());
        }
        // Once one sample can turn the posterior, it also sees how near the types come to the law.
        let reach = model.gamma.clone() * super::heat::finite_range(energy) / &model.n.value;
        if !matches!(reach.tendency(), Ok(Tendency::To(limit)) if limit.is_zero()) {
            let excesses = kept.iter().map(|&w| self.lattice_of(energy, w, ranking.best));
            excesses.collect::<Result<Vec<_>>>()?;
            self.period *= denominator(&model.data, &ranking.law)?;
        }
        Ok(())
    }

    /// The excess energy of `w` must lie on a lattice, which the sums must have begun to fill.
    /// Returns the period with which the sums' lattice passes through 0.
    fn lattice_of(&mut self, energy: &[Vec<Expansion>], w: usize, best: usize) -> Result<Integer> {
        let off_lattice =
            || no_form("the losses of the competing hypotheses do not lie on a fixed lattice");
        let excess =
            energy[w].iter().zip(&energy[best]).map(|(a, b)| (a.clone() - b).as_constant());
        let excess: Vec<Real> = excess.collect::<Option<_>>().ok_or_else(off_lattice)?;
        let Some(unit) = excess.iter().map(|d| d.clone() - &excess[0]).find(|step| !step.is_zero())
        else {
            return Ok(1.into());
        };
        let in_units = excess.iter().map(|d| (d.clone() / &unit).as_rational().cloned());
        let in_units: Vec<Rational> = in_units.collect::<Option<_>>().ok_or_else(off_lattice)?;
        let steps = || in_units.iter().map(|d| Rational::from(d - &in_units[0]));
        let fineness = steps().fold(Integer::from(1), |all, step| all.lcm(step.denom()));
        let longest = steps().map(|step| (step * &fineness).to_f64().abs()).fold(1.0, f64::max);
        self.start_after(2.0 * longest.log2());
        Ok((in_units[0].clone() * fineness).denom().clone())
    }

    /// For quantities that are exponentially small. The rival that ends up likeliest must be so already.
    pub(super) fn fit_rivals(
        &mut self,
        model: &Finite<Expansion>,
        rare: &Rare,
        best: usize,
    ) -> Result<()> {
        let mut rates = Vec::new();
        for (w, chance) in &rare.rivals {
            let known = chance.as_ref().and_then(|chance| Some((chance, chance.rates?)));
            let (chance, [rate, distance]) =
                known.ok_or_else(|| no_form("the rate of the rare samples is not known"))?;
            if chance.is_at_threshold {
                let period = self.lattice_of(model.energy(), *w, best)?;
                self.period.lcm_mut(&(period * model.data.period()));
            }
            self.start_after((DECAYED / distance.min(-rate)).log2());
            rates.push(rate);
        }
        let top = rates.iter().copied().fold(f64::MIN, f64::max);
        rates
            .iter()
            .filter(|rate| **rate < top)
            .for_each(|rate| self.start_after((DECAYED / (top - rate)).log2()));
        Ok(())
    }
}

/// A number of cycles of the data in which the mean count of each outcome, or of each step, is whole.
pub fn denominator(data: &Data<Vec<Expansion>>, law: &[Real]) -> Result<Integer> {
    let shares: Vec<Option<Real>> = match data {
        Data::Markov(chain) if chain.transition.iter().flatten().any(Zero::is_zero) => {
            let flows = chain
                .transition
                .iter()
                .zip(law)
                .map(|(row, mass)| row.iter().map(move |x| Some(x.as_constant()? * mass)));
            flows.flatten().collect()
        }
        Data::Markov(_) | Data::Mixture { .. } => law.iter().cloned().map(Some).collect(),
        Data::Independent(laws) => {
            law.iter().map(|mass| Some(mass.clone() * Real::whole(laws.len()))).collect()
        }
    };
    let lcm = |all: Integer, share: Option<Real>| Some(all.lcm(share?.as_rational()?.denom()));
    let found = shares.into_iter().try_fold(Integer::from(1), lcm);
    found.ok_or_else(|| {
        no_form("the long-run law is not rational, so the types never repeat their pattern")
    })
}
