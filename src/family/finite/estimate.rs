//! The form of each quantity of a finite model as n grows, and the conditions under which it holds.

use num_traits::Zero;
use rug::Rational;

use super::cold::Rare;
use super::heat::{Heat, finite_range, is_steady};
use super::onset::{denominator, first_term};
use super::ranking::Ranking;
use super::{Table, kinks, mixture, series};
use crate::error::Result;
use crate::evidence::{Known, Provenance};
use crate::family::Growing;
use crate::family::approach::{self, Atom, Basis, Fitter, Nodes, arrays, no_form};
use crate::formula::{Array, Axis, Formula};
use crate::measure::{Answers, Nature, Needs, Quantity, Recipe, Symbol, Values};
use crate::model::{Data, DataKind, Finite};
use crate::number::expansion::Leading;
use crate::number::{Arithmetic, Expansion, Function, Order, Real, sum};

type Arrays = Known<Vec<Array<Expansion>>>;

pub fn estimate(
    table: &Table,
    request: &Growing,
    fitter: &dyn Fitter,
) -> Result<Answers<Expansion>> {
    let model = series::model_of(table, request)?;
    let needs = &request.question.needs;
    let is_mixed =
        model.data.kind() == DataKind::Mixture && (needs.has_sums() || needs.has_samples());
    if is_mixed && !model.ignores_samples() && Heat::of(&model)?.grows {
        return mixture::values(table, request, &model, Some(fitter))?.try_map(|mut values| {
            series::add_given(request, &model, &mut values)?;
            request.instance(values).labelled(&model.labels).answers()
        });
    }
    let is_chain = model.data.kind() == DataKind::Markov;
    let formulas = approach::atoms(request, |formula| match formula.as_symbol() {
        Some(Symbol::Quantity(quantity)) => !matches!(quantity.about().recipe, Recipe::Given(_)),
        Some(Symbol::Reduction(_, axis)) => is_chain && *axis == Axis::Position,
        Some(Symbol::OverSamples(_) | Symbol::Subset) => true,
        Some(
            Symbol::Name(_)
            | Symbol::Sample(_)
            | Symbol::Variant(_)
            | Symbol::Moment(_)
            | Symbol::Guarded(_),
        )
        | None => false,
    })?;
    let mut given = Values::default();
    series::add_given(request, &model, &mut given)?;
    let found = fitted(table, request, &model, &formulas, fitter)?;
    approach::assembled(request, given, &model.labels, formulas, found)
}

fn quantity_of(formula: &Formula<Symbol>) -> Option<Quantity> {
    formula.as_symbol()?.as_quantity()
}

fn nature_of(formula: &Formula<Symbol>) -> Option<Nature> {
    quantity_of(formula).map(|quantity| quantity.about().nature)
}

/// An estimated expansion of each of `formulas`, none of which has an n of its own.
pub fn fitted(
    table: &Table,
    request: &Growing,
    model: &Finite<Expansion>,
    formulas: &[Formula<Symbol>],
    fitter: &dyn Fitter,
) -> Result<Arrays> {
    if formulas.is_empty() {
        return Ok(Known::new(Vec::new(), Provenance::FORMULA));
    }
    let mut nodes = Nodes::for_numbers(table, request, model.numbers())?;
    nodes.period = model.data.period();
    let (heat, fit) = (Heat::of(model)?, Fit { table, request, model, fitter });
    if heat.grows || !model.is_bounded() || model.data.kind() == DataKind::Markov {
        nodes.start_past_rare_outcomes(&model.data);
    }
    let infinite = fit.infinite(formulas, &nodes)?;
    infinite.and_then(|infinite| {
        let open: Vec<_> = formulas
            .iter()
            .zip(&infinite)
            .filter(|(_, x)| x.is_none())
            .map(|(f, _)| f.clone())
            .collect();
        let found = match () {
            () if open.is_empty() => Known::new(Vec::new(), Provenance::FORMULA),
            () if heat.grows && !model.ignores_samples() => {
                fit.as_gamma_grows(&open, heat, nodes)?
            }
            () => fit.in_powers(table, &open, &heat, nodes)?,
        };
        Ok(found.map(|found| {
            let mut found = found.into_iter();
            infinite.into_iter().filter_map(|known| known.or_else(|| found.next())).collect()
        }))
    })
}

struct Fit<'a> {
    table: &'a Table,
    request: &'a Growing<'a>,
    model: &'a Finite<Expansion>,
    fitter: &'a dyn Fitter,
}

impl Fit<'_> {
    /// The value of each formula that is infinite. An infinite loss, or a posterior that is zero on
    /// a sample of one outcome, shows at a small n already and stays.
    fn infinite(
        &self,
        formulas: &[Formula<Symbol>],
        nodes: &Nodes,
    ) -> Result<Known<Vec<Option<Array<Expansion>>>>> {
        let has_infinite_loss =
            self.model.loss.iter().chain(self.model.energy()).flatten().any(Order::is_infinite);
        if self.model.is_bounded() {
            return Ok(Known::new(vec![None; formulas.len()], Provenance::FORMULA));
        }
        let n = nodes.period.clone() * (2 * self.model.outcomes());
        let lasts = |formula: &Formula<Symbol>| {
            has_infinite_loss
                || matches!(nature_of(formula), Some(Nature::UnboundedInformation | Nature::Gap))
        };
        Ok(arrays(self.fitter.values(self.table, formulas.to_vec(), &n)?).map(|probes| {
            let infinite = |(probe, formula): (Array<Real>, _)| {
                let is_infinite = lasts(formula) && probe.values().iter().all(Real::is_infinite);
                is_infinite.then(|| probe.map(|x| Expansion::from_real(x.clone())))
            };
            probes.into_iter().zip(formulas).map(infinite).collect()
        }))
    }

    /// Where every hypothesis of `table` keeps a share of the posterior, or loses it exponentially
    /// fast to an infinite loss.
    fn in_powers(
        &self,
        table: &Table,
        formulas: &[Formula<Symbol>],
        heat: &Heat,
        mut nodes: Nodes,
    ) -> Result<Arrays> {
        let (model, root_n) = (self.model, self.request.n().apply(Function::Sqrt));
        let noise = match &heat.spread {
            spread if spread.is_zero() => (0.0, Rational::from((-1, 2))),
            spread if spread.is_infinite() => (0.0, Rational::new()),
            spread => first_term(&(spread.clone() / root_n))?,
        };
        if heat.is_warm {
            nodes.start_past(&noise, 0.0);
        }
        let loss_range = Some(finite_range(&model.loss)).filter(|range| !range.is_zero());
        let loss = loss_range
            .map_or(Ok(Rational::new()), |range| first_term(&range).map(|(_, power)| power))?;
        let mut atoms = Vec::new();
        for formula in formulas {
            let has_kink = kinks::locate(formula, model, self.request, &mut nodes)?;
            let is_rough =
                has_kink || nature_of(formula).is_none_or(|nature| nature == Nature::Extreme);
            if is_rough {
                nodes.start_past_rare_outcomes(&model.data);
                nodes.is_checked = false;
            }
            if has_kink || !heat.is_warm {
                [&noise.1, &(1, 2).into()]
                    .into_iter()
                    .try_for_each(|power| nodes.include(power))?;
            }
            // A kink sees where the types lie about the law. With more outcomes that never repeats.
            if let Data::Independent(laws) = &model.data
                && has_kink
                && heat.is_warm
                && let Some(law) =
                    laws[0].iter().map(Expansion::as_constant).collect::<Option<Vec<_>>>()
                && (laws.len(), law.len()) == (1, 2)
            {
                nodes.period.lcm_mut(&denominator(&model.data, &law).unwrap_or(1.into()));
            }
            let is_settled = model.data.is_ergodic() && model.data.laws().flatten().all(is_steady);
            let first = nature_of(formula)
                .map(|nature| first_power(nature, &noise.1, &loss, model, is_settled));
            atoms.push((formula.clone(), first.unwrap_or_default()));
        }
        let atom = |(formula, first)| Atom { formula, basis: Basis::powers(&first, nodes.steps) };
        Ok(arrays(self.fitter.fit(
            table,
            &atoms.into_iter().map(atom).collect::<Vec<_>>(),
            &nodes,
        )?))
    }

    fn as_gamma_grows(
        &self,
        formulas: &[Formula<Symbol>],
        heat: Heat,
        mut nodes: Nodes,
    ) -> Result<Arrays> {
        let (model, ranking) = (self.model, Ranking::of(self.model, &heat)?);
        if ranking.tied.is_empty() {
            return self.exponentially_small(formulas, heat, ranking, nodes);
        }
        // The worse hypotheses are taken out, so that a near tie cannot pass for a tie.
        let kept: Vec<usize> =
            (0..model.hypotheses()).filter(|w| !ranking.worse.contains(w)).collect();
        nodes.fit_ties(model, &ranking, &kept)?;
        if ranking.worse.is_empty() {
            return self.in_powers(self.table, formulas, &heat, nodes);
        }
        let sees_rare = |nature: Option<Nature>| {
            nature.is_none_or(|nature| {
                matches!(nature, Nature::Ratio | Nature::LogRatio | Nature::Extreme)
            })
        };
        if let Some(formula) = formulas.iter().find(|formula| sees_rare(nature_of(formula))) {
            return Err(no_form(&format!(
                "`{}` depends on hypotheses that die out",
                formula.place().text()
            )));
        }
        let labels = [kept.iter().map(|&w| model.labels[0][w]).collect(), model.labels[1].clone()];
        let table = Table { kept: Some(labels[0].clone()), ..self.table.clone() };
        let kept_mass = sum(kept.iter().map(|&w| model.prior[w].clone()));
        // Their chance has room to spare for any power of n that a quantity may weigh it with.
        let left_out = ranking.chance_of_worse(&heat, self.request.n());
        let restored = |(array, formula): (&Array<Expansion>, &Formula<Symbol>)| {
            let is_from_prior = nature_of(formula) == Some(Nature::FromPrior);
            let shift =
                if is_from_prior { left_out.clone() - kept_mass.log() } else { left_out.clone() };
            spread(array, &labels, &model.labels).map(|x| x.clone() + &shift)
        };
        Ok(self
            .in_powers(&table, formulas, &heat, nodes)?
            .map(|found| found.iter().zip(formulas).map(restored).collect()))
    }

    /// A quantity of known exponential order is that times a series in 1/sqrt(n).
    fn exponentially_small(
        &self,
        formulas: &[Formula<Symbol>],
        heat: Heat,
        ranking: Ranking,
        mut nodes: Nodes,
    ) -> Result<Arrays> {
        let (model, best) = (self.model, ranking.best);
        let rare = Rare::new(model, heat, ranking);
        nodes.fit_rivals(model, &rare, best)?;
        nodes.include(&(1, 2).into())?;
        let unknown = || no_form("only a quantity has a known order here");
        let quantities: Vec<Quantity> =
            formulas.iter().map(quantity_of).collect::<Option<_>>().ok_or_else(unknown)?;
        let orders = rare.values(model, &Needs::of(quantities.iter().copied()))?;
        let atom = |(formula, quantity): (&Formula<Symbol>, Quantity)| {
            let factor = match orders.get(quantity)?.values() {
                [only] => match only.leading() {
                    Ok(Leading::Exactly { scale, .. } | Leading::AtMost { scale, .. }) => scale,
                    Ok(Leading::Zero | Leading::Infinite(_)) | Err(_) => Default::default(),
                },
                _ => Default::default(),
            };
            Ok(Atom {
                formula: formula.clone(),
                basis: Basis { factor, ..Basis::powers(&Rational::new(), nodes.steps) },
            })
        };
        let atoms: Vec<Atom> = formulas.iter().zip(quantities).map(atom).collect::<Result<_>>()?;
        Ok(arrays(self.fitter.fit(self.table, &atoms, &nodes)?))
    }
}

/// The largest power of n that a quantity can have, if gamma range/sqrt(n) goes like n^`noise`, and
/// the loss like n^`loss`. Unless the data `is_settled` on one law, none need vanish.
fn first_power(
    nature: Nature,
    noise: &Rational,
    loss: &Rational,
    model: &Finite<Expansion>,
    is_settled: bool,
) -> Rational {
    let (half, one) = (Rational::from((1, 2)), Rational::from(1));
    // The posterior moves by n^moved, and one sample by a part in sqrt(n) of that.
    let moved = if is_settled || model.data.is_ergodic() {
        noise.clone().min(Rational::new())
    } else {
        Rational::new()
    };
    let single = if is_settled { moved.clone() - &half } else { Rational::new() };
    let pulled = if model.data.is_ergodic() {
        noise.clone()
    } else {
        (noise.clone() + &half).max(Rational::new())
    };
    let is_independent = matches!(model.data, Data::Independent(_));
    match nature {
        Nature::Fixed | Nature::OfMeanLaw | Nature::Law | Nature::FromPrior | Nature::Extreme => {
            Rational::new()
        }
        Nature::Risk => loss.clone().max(Rational::new()),
        Nature::Generalisation if model.data.is_ergodic() => moved - half + loss,
        Nature::Generalisation => loss.clone(),
        Nature::Information | Nature::Ratio => moved * 2,
        Nature::UnboundedInformation | Nature::LogRatio => moved + pulled,
        Nature::SingleSample => single * 2,
        Nature::Gap if is_independent && is_settled && noise.is_negative() => {
            (moved.clone() * 4u32).max(moved * 2 - one)
        }
        Nature::Gap => (moved + pulled).max(single * 2 + one),
        Nature::Variation => moved,
        Nature::SingleVariation => single,
    }
}

/// An array over some hypotheses and outcomes, with zeros for the others of `all`.
pub fn spread(
    array: &Array<Expansion>,
    own: &[Vec<usize>; 2],
    all: &[Vec<usize>; 2],
) -> Array<Expansion> {
    let mut shape = array.shape();
    (0..2).filter(|&axis| array.shape()[axis] > 0).for_each(|axis| shape[axis] = all[axis].len());
    Array::from_fn(shape, |[w, z, i]| {
        let place = |axis: usize, at: usize| {
            if shape[axis] == 0 {
                Some(0)
            } else {
                own[axis].iter().position(|label| *label == all[axis][at])
            }
        };
        place(0, w)
            .zip(place(1, z))
            .map_or_else(Expansion::zero, |(w, z)| array.at([w, z, i]).clone())
    })
}
