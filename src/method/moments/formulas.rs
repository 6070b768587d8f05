//! The quantities as series in 1/n, whose coefficients are the same polynomials in moments on every model.

use std::cell::OnceCell;

use num_traits::{One, Zero};

use super::class::Mean;
use crate::algebra::{Graph, Side, Symbolic};
use crate::budget::Budget;
use crate::error::Result;
use crate::measure::Quantity::{self, *};
use crate::number::{Arithmetic, Function, Variable};

type Series = crate::number::Series<Symbolic>;

/// Means, each with how many powers it may fall short of an order.
type Means = &'static [(Mean, usize)];

/// Those that `quantity` is made of; `None` if it has no such series.
fn means(quantity: Quantity) -> Option<Means> {
    const WHOLE: (Mean, usize) = (Mean::LOG_PARTITION, 0);
    const ALL: [(&[Quantity], Means); 6] = [
        (&[Gen, Iskl], &[WHOLE]),
        (&[Mi, Lautum], &[WHOLE, (Mean::MARGINAL, 1)]),
        (&[EmpiricalRisk, PopulationRisk], &[WHOLE, (Mean::MARGINAL, 0)]),
        (&[Chi2], &[(Mean::MARGINAL, 0), (Mean::SQUARES, 0)]),
        (&[MiI, LautumI, IsklI, Chi2I], &[(Mean::MARGINAL, 1), (Mean::JOINT, 1)]),
        (&[Gap], &[WHOLE, (Mean::MARGINAL, 0), (Mean::JOINT, 0)]),
    ];
    ALL.into_iter().find(|(own, _)| own.contains(&quantity)).map(|(_, means)| means)
}

pub fn gives(quantity: Quantity) -> bool {
    means(quantity).is_some()
}

/// Those of [`formulas`], on one thread.
pub fn seconds_to_derive(quantities: &[Quantity], order: usize) -> f64 {
    let all = quantities.iter().filter_map(|quantity| means(*quantity)).flatten();
    let seconds = |(mean, lag): &(Mean, usize)| mean.seconds(order.saturating_sub(*lag));
    // The highest order has two factors for each power, and a single-sample measure one more power.
    match 2 * (order + 1) <= crate::limits::MOMENT_FACTORS {
        true => 2.0 * all.map(seconds).sum::<f64>(),
        false => f64::INFINITY,
    }
}

/// Each of `quantities` that has such a series, up to 1/n^`order` at least.
pub fn formulas(
    quantities: &[Quantity],
    gamma: &Symbolic,
    order: usize,
    budget: &Budget,
) -> Result<Vec<(Quantity, Series)>> {
    let x = Series::variable(Variable { length: order + 3, prec: 64, range: None });
    let mut orders = std::collections::HashMap::<Mean, usize>::new();
    for (mean, lag) in quantities.iter().filter_map(|quantity| means(*quantity)).flatten() {
        let own = orders.entry(*mean).or_insert(1);
        *own = order.saturating_sub(*lag).max(*own);
    }
    let series = |mean: Mean, factor: &dyn Fn(usize) -> Symbolic| match orders.get(&mean) {
        Some(order) => expansion(mean, *order, factor, &x, budget),
        None => Ok(Series::zero()),
    };
    // u is -gamma times the mean of c. E u_W is the slope of E log V(tu) at t = 1, and is gamma times `gen`.
    let power = |degree: usize| (-gamma.clone()).pow(&Symbolic::whole(degree));
    let slope = |degree: usize| -power(degree.saturating_sub(1)) * Symbolic::whole(degree);
    let laws = Laws {
        log_partition: series(Mean::LOG_PARTITION, &power)?,
        generalisation: series(Mean::LOG_PARTITION, &slope)?,
        marginal: series(Mean::MARGINAL, &power)?,
        joint: series(Mean::JOINT, &power)?,
        squares: series(Mean::SQUARES, &power)?,
        gamma: Series::constant(gamma.clone()),
        x,
        single: Default::default(),
    };
    let own = |quantity: &Quantity| {
        Some(budget.check_clock().map(|()| (*quantity, laws.of(*quantity))))
            .filter(|_| gives(*quantity))
    };
    quantities.iter().filter_map(own).collect()
}

/// The terms of each degree are multiplied by its `factor`.
fn expansion(
    mean: Mean,
    order: usize,
    factor: &dyn Fn(usize) -> Symbolic,
    x: &Series,
    budget: &Budget,
) -> Result<Series> {
    use rayon::prelude::*;
    let classes = (0..=2 * order).flat_map(|degree| mean.classes(degree));
    let classes: Vec<_> = classes.filter(|class| class.order() <= order).collect();
    let derived = classes
        .par_iter()
        .with_max_len(1)
        .map(|class| budget.check_clock().map(|()| class.polynomial()));
    let mut total = x.remainder(Symbolic::zero(), order as i64 + 1);
    for (class, polynomial) in classes.iter().zip(derived.collect::<Result<Vec<_>>>()?) {
        let start = x.pow(&Series::whole(class.order()));
        let weight = class
            .shifts()
            .fold(start, |weight, k| weight * (Series::one() - x.clone() * Series::whole(k)));
        let terms = Symbolic::of_moments(&polynomial) * factor(class.degree);
        total += weight.truncated(order as i64 + 1) * Series::constant(terms);
    }
    Ok(total)
}

/// Each law is over the limit posterior, and the joint law over that of the sample too.
struct Laws {
    log_partition: Series,
    generalisation: Series,
    marginal: Series,
    joint: Series,
    squares: Series,
    gamma: Series,
    x: Series,
    /// The joint law less the product law, and that over the product law.
    single: OnceCell<[Series; 2]>,
}

/// Over the hypothesis and the sample.
fn mean(x: Series) -> Series {
    x.converted(|c| c.mean(Side::Sample).mean(Side::Hypothesis), |_| None)
}

impl Laws {
    fn of(&self, quantity: Quantity) -> Series {
        let marginal = &self.marginal;
        let single = |term: fn(&Series, &Series, &Series) -> Series| {
            let [excess, ratio] = self.single.get_or_init(|| {
                let excess = self.joint.clone() - marginal;
                [excess.clone(), excess / marginal]
            });
            mean(term(marginal, excess, ratio))
        };
        match quantity {
            Gen => self.generalisation.clone(),
            Iskl => self.of(Gen) * &self.gamma,
            // D(marginal || p), as the mean of m (q - log(1 + q)) with q = 1/m - 1.
            Lautum => {
                let ratio = Series::one() / marginal - Series::one();
                mean(ratio.log1p_deficit() * marginal) + &self.log_partition
            }
            Mi => self.of(Iskl) - self.of(Lautum),
            Chi2 => mean(self.squares.clone() / marginal) - Series::one(),
            PopulationRisk => {
                mean(Series::constant(Symbolic::of_moments(&Graph::loss([true, false]))) * marginal)
            }
            EmpiricalRisk => self.of(PopulationRisk) - self.of(Gen),
            IsklI => single(|_, excess, ratio| ratio.apply(Function::Log1p) * excess),
            LautumI => single(|marginal, _, ratio| ratio.log1p_deficit() * marginal),
            MiI => self.of(IsklI) - self.of(LautumI),
            Chi2I => single(|_, excess, ratio| ratio.clone() * excess),
            Gap => self.of(IsklI) / &self.x - self.of(Iskl),
            Loss | LossMin | LossMax | Prior | Data | Dependence | Share | Risk | TestRisk
            | LimitPosterior | TypicalPosterior | Marginal | Joint | MeanSquare | KlPrior | Tv
            | Cmi | Leakage | TvI | CmiI | Jensen | JensenSquare | JensenCross
            | JensenSampleSquare | JensenConstant => {
                unreachable!("it has no series in moments")
            }
        }
    }
}
