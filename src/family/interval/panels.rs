//! Splits an interval into panels on which Gauss and Legendre's rule can be trusted.
//!
//! Two rules that both step over a narrow peak would agree on wrong digits. So panels are split by
//! enclosing Taylor coefficients over the whole panel, which no peak, kink or pole can hide from.

use std::collections::BTreeMap;
use std::f64::consts::LOG2_E;
use std::rc::Rc;

use rug::Rational;

use super::Interval;
use super::integrand::Integrands;
use super::legendre::gauss_legendre;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::measure::{Nature, Needs, Quantity};
use crate::model::{Constants, Loss, Name, Points, Prior, SampleSize};
use crate::number::cost::product;
use crate::number::{Ball, Enclosure, Magnitude, Order, Real, Series, Variable};

const MOST_NODES: usize = 300_000;
/// Taylor coefficients that are looked at on each panel.
pub const ORDER: i64 = 7;
/// log2 of how far the first of them may lie above the size that it is measured by.
const FIRST_COEFFICIENT: f64 = 1.6;
/// A panel that is not smooth is halved at least this often before it may be found negligible.
const LEAST_DEPTH: u32 = 30;
/// The same, for one on which the density or the loss has no bound: what looks like a pole may be a
/// tall and narrow peak.
const POLE_DEPTH: u32 = 600;
/// An anchor is 1/gamma of the interval, halved about this often.
const ANCHOR_DEPTH: u32 = 2;
/// An integrable pole of order up to 11/12 leaves a negligible panel at this many halvings for each bit.
const DEPTH_PER_BIT: f64 = 12.0;
/// What each node gains on a smooth panel.
const BITS_PER_NODE: f64 = 3.0;
/// With no division by the marginal, the posterior has no complex pole that the loss lacks. Its exponent may then
/// climb 2^this times as far over a panel, at the price of a few more nodes.
const ENTIRE_SLACK: i64 = 3;
const NODES_PER_SLACK: f64 = 2.0;
/// A point of a panel, as a fraction of it, at which no ordinary formula is singular.
const ANY_POINT: (u32, u32) = (19, 43);

pub struct Panels<'a> {
    pub constants: &'a Constants<Real>,
    pub from: Real,
    pub length: Real,
    density: &'a Formula<Name>,
    /// The loss, and then the energy.
    pub losses: Vec<&'a Formula<Name>>,
    outcomes: Vec<Vec<Real>>,
    /// What else is integrated.
    pub integrands: Integrands,
    /// [`ENTIRE_SLACK`], or 0.
    slack: i64,
}

/// The part of the interval within 2^-`depth` of `centre`, as fractions of the whole.
struct Panel {
    centre: Rational,
    depth: u32,
    /// log2 of the most that the loss can raise its share of the posterior.
    boost: f64,
    /// For a panel much narrower than 1/gamma, a neighbour that is not.
    anchor: Option<Rc<Anchor>>,
}

/// A panel against which the posterior on a narrower one can be bounded.
struct Anchor {
    depth: u32,
    /// log2 of the least density on it.
    log_density: f64,
    /// The greatest energy on it, for each outcome.
    energies: Vec<f64>,
}

/// What an anchor shows of a panel.
struct Comparison {
    /// log2 of the most that any sample gives it of the posterior.
    share: f64,
    /// For each outcome, the most that gamma times its share can be in a sample that gives the panel any mass to speak of.
    weights: Vec<f64>,
}

impl Panel {
    fn half_width(&self) -> Rational {
        Rational::from(1) >> self.depth
    }

    fn halves(self) -> [Self; 2] {
        let quarter = self.half_width() >> 1u32;
        [self.centre.clone() + &quarter, self.centre - quarter].map(|centre| Self {
            centre,
            depth: self.depth + 1,
            boost: self.boost,
            anchor: self.anchor.clone(),
        })
    }
}

/// Whether the Taylor coefficients of `f`, times 2^`log_scale`, fall by half at each order.
///
/// A faint and narrow peak keeps them small, but makes them rise. They may do that only where they
/// are below 2^-`bits`.
pub fn falls(f: &Series<Real>, log_scale: f64, bits: f64) -> bool {
    falls_after(0, f, log_scale, bits)
}

/// The same, but that the first `slack` of them may fall twice as steeply, from higher up.
fn falls_after(slack: i64, f: &Series<Real>, log_scale: f64, bits: f64) -> bool {
    let size = |k: i64| f.coefficient(k).log2_size() + log_scale;
    let is_small = |k: i64| {
        f.coefficient(k).log2_size() == f64::NEG_INFINITY
            || size(k) <= FIRST_COEFFICIENT + (1 - k + (slack + 1 - k).max(0)) as f64
    };
    let rises = size(ORDER) > -bits && (1..ORDER).all(|k| size(ORDER) > size(k));
    !f.is_unknown()
        && f.rest().is_none_or(|(power, _)| power > ORDER)
        && (1..=ORDER).all(is_small)
        && !rises
}

/// `middle` + `half_width` t, for every `middle` in a ball.
pub fn line(middle: Real, half_width: Real, prec: u32) -> Series<Real> {
    let t = Series::variable(Variable { length: ORDER as usize + 1, prec, range: None });
    t * Series::constant(half_width) + Series::constant(middle)
}

pub fn as_series(constants: &Constants<Real>) -> Constants<Series<Real>> {
    let n = constants.n.whole().expect("a quadrature is for one n");
    let mut lifted =
        constants.map(SampleSize::new(n, constants.n.prec), |x| Series::constant(x.clone()));
    // What a panel meets says nothing of the scale of the result.
    lifted.scale = Default::default();
    lifted
}

impl<'a> Panels<'a> {
    pub fn new(model: &'a Interval, constants: &'a Constants<Real>, needs: &Needs) -> Result<Self> {
        let Prior::Formula(density) = &model.discrete.prior else {
            unreachable!("an interval has a density")
        };
        let end = |at: usize| constants.finite(&model.ends[at], "an end of the interval");
        let (from, length) = (end(0)?, end(1)? - end(0)?);
        if !length.is_positive() {
            return Err(model.ends[1].place().error("`to` must be above `from`"));
        }
        if constants.gamma().is_infinite() {
            return Err(Error::limit(
                "gamma = inf needs finitely many hypotheses; list them, or take a large gamma",
            ));
        }
        let formula =
            |loss: &'a Loss| if let Loss::Formula(formula) = loss { Some(formula) } else { None };
        let losses =
            [&model.discrete.loss].into_iter().chain(&model.discrete.energy).filter_map(formula);
        let outcomes = model.discrete.outcomes.points(constants)?;
        let is_mean = |quantity: Quantity| {
            use Nature::{Fixed, Generalisation, OfMeanLaw, Risk};
            matches!(quantity.about().nature, Fixed | OfMeanLaw | Risk | Generalisation)
        };
        let is_entire = needs.quantities().all(is_mean) && !needs.has_samples();
        Ok(Self {
            slack: if is_entire { ENTIRE_SLACK } else { 0 },
            constants,
            from,
            length,
            density,
            losses: losses.collect(),
            outcomes,
            integrands: Integrands::default(),
        })
    }

    /// The hypothesis at `fraction` of the way along.
    fn at(&self, fraction: Real) -> Real {
        fraction * &self.length + &self.from
    }

    /// Every hypothesis of the panel.
    fn all_of(&self, panel: &Panel, prec: u32) -> Real {
        let reach = Magnitude::power_of_two(-i64::from(panel.depth));
        self.at(Real::Ball(Ball::new(&panel.centre, prec).widened(reach)))
    }

    fn log_density(&self, w: &Real) -> Result<f64> {
        self.constants.evaluate(self.density, &[w]).map(|x| x.log2_size())
    }

    pub fn loss(&self, loss: &Formula<Name>, w: &Real, z: usize) -> Result<Real> {
        self.constants.evaluate(loss, &Vec::from_iter([w].into_iter().chain(&self.outcomes[z])))
    }

    /// Each loss and energy at `w`, for each outcome.
    fn losses_at<'b>(&'b self, w: &'b Real) -> impl Iterator<Item = Result<Real>> {
        self.losses
            .iter()
            .flat_map(move |loss| (0..self.outcomes.len()).map(move |z| self.loss(loss, w, z)))
    }

    /// A rule that should be good to about `bits`.
    pub fn rule(&self, bits: u32, budget: &Budget) -> Result<Points<Real>> {
        let log_gamma = self.constants.gamma().log2_size().max(0.0);
        // A posterior can crowd into a part of the interval as small as 1/gamma.
        let target = f64::from(bits) + log_gamma;
        let usual_density = self.log_density(&self.at(Real::exact(ANY_POINT, 64)))?;
        let (mut nodes, mut lengths, mut rules) = (Vec::new(), Vec::new(), BTreeMap::new());
        let (mut panels, mut seconds) =
            (vec![Panel { centre: (1, 2).into(), depth: 1, boost: 0.0, anchor: None }], 0.0);
        let constants = as_series(self.constants);
        while let Some(mut panel) = panels.pop() {
            let prec = target as u32 + panel.depth + 64;
            seconds +=
                300.0 * (1 + self.outcomes.len() * self.losses.len()) as f64 * product(prec.into());
            budget.check_clock()?;
            let (share, is_bounded) = self.share(&mut panel, usual_density, prec);
            let comparison = self.compared(&panel, target, prec);
            let share = comparison.as_ref().map_or(share, |own| share.min(own.share));
            let weights = comparison.as_ref().map(|own| &own.weights[..]);
            let rows = || self.rows(&constants, &Series::constant(self.all_of(&panel, prec)));
            let height = self.integrands.log_height(&constants, rows);
            // An integrand with no bound is treated as a loss with none is.
            let is_bounded = is_bounded && height.is_finite();
            let share = if height.is_finite() { (share + height).min(0.0) } else { share };
            let is_last = panel.depth > if is_bounded { LEAST_DEPTH } else { POLE_DEPTH }
                && (share < -target || f64::from(panel.depth) > DEPTH_PER_BIT * target);
            if !(is_last || is_bounded && self.is_smooth(&constants, &panel, weights, target, prec))
            {
                // A formula may be undefined at single points, but not all over a panel.
                let inside = self.at(Real::exact(
                    panel.half_width() * Rational::from(ANY_POINT) + &panel.centre,
                    prec,
                ));
                self.losses_at(&inside).try_for_each(|loss| loss.map(drop))?;
                let mut halves = panel.halves();
                if halves[0].depth == log_gamma as u32 + ANCHOR_DEPTH {
                    [halves[1].anchor, halves[0].anchor] =
                        halves.each_ref().map(|half| self.anchor(half, prec).map(Rc::new));
                }
                panels.extend(halves);
                continue;
            }
            // Its nodes would only stretch the range of the loss, which the sums pay for.
            if is_last && comparison.is_some_and(|own| own.share + height < -target) {
                continue;
            }
            let count = (target + share) / BITS_PER_NODE + NODES_PER_SLACK * self.slack as f64;
            let count = (count.max(1.0) as usize).next_multiple_of(2);
            if !rules.contains_key(&count) {
                seconds += 8.0 * (count * count) as f64 * product(target);
            }
            if !budget.affords(seconds) {
                return Err(budget.refusal("placing the nodes on this interval", seconds));
            }
            let middle = self.at(Real::exact(&panel.centre, prec));
            let scale = Real::exact(panel.half_width(), prec) * &self.length;
            for (node, weight) in
                rules.entry(count).or_insert_with(|| gauss_legendre(count, target as u32 + 64))
            {
                nodes.push(vec![(Real::Ball(Ball::new(&*node, prec)) * &scale + &middle).centre()]);
                // Rounding a node changes the rule, not the accuracy of the sums over it.
                lengths.push((Real::Ball(Ball::new(&*weight, prec)) * &scale).centre());
            }
            if nodes.len() > MOST_NODES {
                return Err(Error::limit(format!(
                    "the posterior is too sharply peaked, or what is integrated too rough, for {MOST_NODES} nodes \
                     on this interval; try a smaller gamma, a narrower interval or fewer digits"
                )));
            }
        }
        Ok(Points { values: nodes, lengths: Some(lengths) })
    }

    /// log2 of the panel's share of the posterior, which a narrow dip in the loss can make large;
    /// and whether the density and the loss have a bound on it.
    fn share(&self, panel: &mut Panel, usual_density: f64, prec: u32) -> (f64, bool) {
        let (all, middle) = (self.all_of(panel, prec), self.at(Real::exact(&panel.centre, prec)));
        // At a pole of the density, its value in the middle stands in for a bound.
        let bounded = |w: &Real| self.log_density(w).ok().filter(|size| *size < f64::INFINITY);
        let bound = bounded(&all);
        let density = bound.or_else(|| bounded(&middle)).unwrap_or(usual_density);
        let swing = if panel.depth > LEAST_DEPTH { self.swing(&all) } else { 0.0 };
        let is_bounded = bound.is_some() && swing.is_finite();
        if is_bounded {
            panel.boost =
                panel.boost.max(swing * self.constants.gamma().approximate().max(1.0) * LOG2_E);
        }
        let share = 1.0 - f64::from(panel.depth) + (density - usual_density).max(0.0) + panel.boost;
        (share.min(0.0), is_bounded)
    }

    /// The bounds all over a panel of the energy, for each outcome.
    fn energies(&self, panel: &Panel, prec: u32) -> Option<Vec<[f64; 2]>> {
        let (all, energy) = (self.all_of(panel, prec), self.losses[self.losses.len() - 1]);
        let bounds = |z| {
            self.loss(energy, &all, z)
                .ok()
                .filter(Real::is_bounded)
                .map(|x| [x.lower().to_f64(), x.upper().to_f64()])
        };
        (0..self.outcomes.len()).map(bounds).collect()
    }

    fn anchor(&self, panel: &Panel, prec: u32) -> Option<Anchor> {
        let density = self.constants.evaluate(self.density, &[&self.all_of(panel, prec)]).ok()?;
        let energies =
            self.energies(panel, prec)?.into_iter().map(|[_, greatest]| greatest).collect();
        Some(Anchor {
            depth: panel.depth,
            log_density: density.ball(0).smallest().log2(),
            energies,
        })
    }

    /// Near a pole of the loss, a sample with more than a few of that outcome gives a panel next to nothing beside its anchor.
    fn compared(&self, panel: &Panel, bits: f64, prec: u32) -> Option<Comparison> {
        let (anchor, gamma) = (panel.anchor.as_ref()?, self.constants.gamma().approximate());
        let excess = self
            .energies(panel, prec)?
            .into_iter()
            .zip(&anchor.energies)
            .map(|([least, _], other)| (least - other) * LOG2_E);
        let excess: Vec<f64> = excess.collect();
        let density = self.log_density(&self.all_of(panel, prec)).ok()? - anchor.log_density;
        let dip = -excess.iter().copied().fold(0.0, f64::min);
        let share = density - f64::from(panel.depth - anchor.depth) + gamma * dip;
        let weight =
            |excess: &f64| if *excess > 0.0 { gamma.min((bits + share) / excess) } else { gamma };
        share
            .is_finite()
            .then(|| Comparison { share, weights: excess.iter().map(weight).collect() })
    }

    /// How much the loss can vary over a panel; infinite where it has no bound.
    fn swing(&self, all: &Real) -> f64 {
        let width = |loss: Real| {
            if let Real::Ball(ball) = loss { 2.0 * ball.radius().log2().exp2() } else { 0.0 }
        };
        self.losses_at(all).flatten().map(width).fold(0.0, f64::max)
    }

    /// Whether the Taylor coefficients of the density, of gamma times the loss, and of whatever else
    /// is integrated, fall all over the panel.
    fn is_smooth(
        &self,
        constants: &Constants<Series<Real>>,
        panel: &Panel,
        weights: Option<&[f64]>,
        bits: f64,
        prec: u32,
    ) -> bool {
        let w = line(
            self.all_of(panel, prec),
            Real::exact(panel.half_width(), prec) * &self.length,
            prec,
        );
        let density_falls = |f: Series<Real>| falls(&f, -f.coefficient(0).log2_size(), bits);
        if !constants.evaluate(self.density, &[&w]).is_ok_and(density_falls) {
            return false;
        }
        let log_weight = |z: usize| {
            weights.map_or_else(|| self.constants.gamma().log2_size(), |own| own[z].max(1.0).log2())
        };
        let all_fall = |rows: &Vec<Vec<Series<Real>>>| {
            let mut entries = rows.iter().flat_map(|row| row.iter().enumerate());
            entries.all(|(z, f)| {
                let log_scale = log_weight(z).max(0.0) + self.integrands.log_sharpness;
                falls_after(self.slack, f, log_scale, bits)
            })
        };
        self.rows(constants, &w)
            .filter(all_fall)
            .is_some_and(|rows| self.integrands.are_smooth(constants, &rows, bits))
    }

    /// The loss and then the energy at `w`, for each outcome.
    fn rows(
        &self,
        constants: &Constants<Series<Real>>,
        w: &Series<Real>,
    ) -> Option<Vec<Vec<Series<Real>>>> {
        let row = |loss: &&Formula<Name>| {
            let entry = |z: &Vec<Real>| {
                let z: Vec<Series<Real>> = z.iter().cloned().map(Series::constant).collect();
                constants.evaluate(loss, &Vec::from_iter([w].into_iter().chain(&z))).ok()
            };
            self.outcomes.iter().map(entry).collect()
        };
        self.losses.iter().map(row).collect()
    }
}
