//! The quantities as gamma grows, where no hypothesis ties with the best.
//!
//! Each then differs from its value for a W that ignores the samples by about the chance ε of
//! drawing a worse hypothesis. The samples that lead to one are those of a law tilted by
//! τ = min(gamma range/n, 1), so their mean loss is off by Θ(τ), and their log likelihood by Θ(n τ^2).

use num_traits::{One, Zero};

use super::heat::{Heat, finite_range};
use super::ranking::Ranking;
use super::rate::{Chance, Deviation};
use crate::error::Result;
use crate::family::no_series;
use crate::formula::{Array, Axis};
use crate::measure::{Nature, Needs, Quantity, Recipe, Values};
use crate::model::{Finite, means};
use crate::number::expansion::{Leading, Tendency};
use crate::number::{Arithmetic, Expansion, Function, Order, Real, sum};

pub struct Rare {
    heat: Heat,
    ranking: Ranking,
    /// Each worse hypothesis that is no copy of the best, with its chance if that is known to
    /// within constant factors.
    pub rivals: Vec<(usize, Option<Chance>)>,
}

/// The square root of the order of a function that vanishes. That bounds x log x.
pub fn root_of_order(x: &Expansion) -> Expansion {
    match x.leading() {
        Ok(Leading::Exactly { scale, .. } | Leading::AtMost { scale, .. }) => {
            x.term(Real::one(), scale).apply(Function::Sqrt).big_o()
        }
        Ok(Leading::Zero | Leading::Infinite(_)) | Err(_) => x.big_o(),
    }
}

impl Rare {
    pub fn of(model: &Finite<Expansion>) -> Result<Self> {
        let heat = Heat::of(model)?;
        let ranking = Ranking::of(model, &heat)?;
        if !ranking.tied.is_empty() {
            return Err(no_series("hypotheses tie, and gamma^2/n does not tend to 0"));
        }
        Ok(Self::new(model, heat, ranking))
    }

    pub fn new(model: &Finite<Expansion>, heat: Heat, ranking: Ranking) -> Self {
        let positive = |mass: &Expansion| mass.as_constant().filter(Real::is_positive);
        let laws = model.data.try_map(|law| {
            law.iter().map(positive).collect::<Option<Vec<_>>>().ok_or_else(|| no_series(""))
        });
        let (n, energy) = (&model.n.value, model.energy());
        let chance = |w: usize| {
            let excess = energy[w]
                .iter()
                .zip(&energy[ranking.best])
                .map(|(a, b)| (a.clone() - b).as_constant());
            let excess: Vec<Real> =
                excess.map(|d| d.filter(Real::is_bounded)).collect::<Option<_>>()?;
            // An excess that is constant in truth would make a copy, which tells nothing of the samples.
            excess.iter().any(|d| (d.clone() - &excess[0]).is_nonzero()).then_some(())?;
            Deviation { data: laws.as_ref().ok()?, excess, prec: model.n.prec }
                .chance(&(model.gamma.clone() / n), n)
        };
        let rivals = ranking.worse.iter().filter(|w| !ranking.copies.contains(w));
        Self { rivals: rivals.map(|&w| (w, chance(w))).collect(), heat, ranking }
    }

    fn chance_of(&self, chance: &Option<Chance>, n: &Expansion) -> Expansion {
        chance.as_ref().map_or_else(
            || self.ranking.chance_of_worse(&self.heat, n),
            |known| known.order.clone(),
        )
    }

    /// The law of W, given that it is a copy of the best.
    fn settled_law(&self, model: &Finite<Expansion>) -> Result<Vec<Expansion>> {
        let offsets = means(
            model.energy(),
            &vec![Expansion::one() / Expansion::whole(model.outcomes()); model.outcomes()],
        );
        let energy = |w: usize| {
            if self.ranking.copies.contains(&w) {
                offsets[w].clone()
            } else {
                Expansion::infinity()
            }
        };
        model.gibbs_law(&(0..model.hypotheses()).map(energy).collect::<Vec<_>>())
    }

    pub fn values(&self, model: &Finite<Expansion>, needs: &Needs) -> Result<Values<Expansion>> {
        if model.loss.iter().chain(model.energy()).flatten().any(Order::is_infinite) {
            return Err(no_series("as gamma grows, it needs a finite loss"));
        }
        let (n, settled) = (&model.n.value, self.settled_law(model)?);
        let rare = sum(self.rivals.iter().map(|(_, chance)| self.chance_of(chance, n)));
        let mut values = Values::default();
        for quantity in needs.quantities() {
            let usual = match quantity.describe().recipe {
                Recipe::Given(_) | Recipe::ClosedForm => continue,
                Recipe::Derived(..) | Recipe::Defined => Array::number(Expansion::zero()),
                // The laws of the steps of a chain are needed only for what is derived from them.
                Recipe::Summed(_)
                    if quantity == Quantity::Joint && model.data.positions(&model.n).is_err() =>
                {
                    continue;
                }
                Recipe::Summed(summed) => (summed.independent)(model, &settled)?,
            };
            let change = self.change(quantity, model, &rare)?;
            values.set(quantity, usual.map(|x| x.clone() + &change));
        }
        // The dominant rival has its own chance. Another may lose its samples to a third hypothesis.
        let mass = |w: usize| match self.rivals.iter().find(|(rival, _)| *rival == w) {
            Some((_, chance)) if self.rivals.len() == 1 => self.chance_of(chance, n),
            Some((_, chance)) => self.chance_of(chance, n).big_o(),
            None => (Expansion::one() - &rare) * &settled[w],
        };
        values.set(
            Quantity::Marginal,
            Array::along(Axis::Hypothesis, (0..settled.len()).map(mass).collect()),
        );
        Ok(values)
    }

    /// What the worse hypotheses add to `quantity`, if their chance is `rare`.
    fn change(
        &self,
        quantity: Quantity,
        model: &Finite<Expansion>,
        rare: &Expansion,
    ) -> Result<Expansion> {
        let (n, spread) = (&model.n.value, &self.heat.spread);
        let (tilt, loss_range) =
            ((spread.clone() / n).smaller(&Expansion::one()), finite_range(&model.loss));
        let is_tame = self.rivals.iter().all(|(_, chance)| {
            chance.as_ref().map_or(!spread.is_infinite() && tilt != Expansion::one(), |x| x.is_tame)
        });
        // A third hypothesis can keep a rival from every sample with some outcome, unless gamma/n is bounded.
        let is_bounded = matches!((spread.clone() / n).tendency(), Ok(Tendency::To(_)));
        let divides_by_joint =
            matches!(quantity, Quantity::LautumI | Quantity::IsklI | Quantity::Gap);
        let is_tame = is_tame && (is_bounded || self.rivals.len() < 2 || !divides_by_joint);
        let is_gibbs = model.surrogate.is_none();
        let (factor, is_sharp) = match quantity.about().nature {
            Nature::Law => (Expansion::one(), false),
            Nature::Risk => (
                loss_range,
                is_gibbs && quantity == Quantity::PopulationRisk && self.ranking.copies.len() == 1,
            ),
            Nature::Generalisation if is_gibbs => (loss_range * tilt, true),
            Nature::Generalisation => (loss_range, false),
            Nature::Information => (tilt.square() * n, quantity == Quantity::Mi),
            Nature::UnboundedInformation => (tilt * spread, true),
            Nature::FromPrior => return Ok(root_of_order(rare)),
            Nature::SingleSample if is_tame => (tilt.square(), true),
            Nature::Gap if is_tame => (tilt * spread, false),
            Nature::Variation => {
                ((tilt * n.apply(Function::Sqrt)).smaller(&Expansion::one()), true)
            }
            Nature::SingleVariation => (tilt, true),
            Nature::Fixed
            | Nature::OfMeanLaw
            | Nature::SingleSample
            | Nature::Gap
            | Nature::Ratio
            | Nature::LogRatio
            | Nature::Extreme => {
                let name = quantity.about().name;
                return Err(no_series(&format!(
                    "as gamma grows, `{name}` rests on samples too rare to bound"
                )));
            }
        };
        let change = factor * rare;
        Ok(if is_sharp { change } else { change.big_o() })
    }
}
