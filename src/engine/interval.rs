//! An interval of hypotheses, as a finite model on Gauss-Legendre nodes.
//!
//! Two rules that both step over a narrow peak would agree on wrong digits. So panels are split by
//! enclosing Taylor coefficients over the whole panel, which no peak, kink or pole can hide from.

use std::collections::BTreeMap;
use std::f64::consts::LN_2;

use num_traits::One;
use rug::{Float, Rational};

use super::Settings;
use super::plan::cost::product;
use crate::error::{Error, Result};
use crate::formula::Expr;
use crate::model::{Constants, Discrete, Hypotheses, Loss, Prior, Quadrature, finite};
use crate::number::{Ball, Magnitude, Real, Scalar, Series};

const MOST_NODES: usize = 300_000;
/// Taylor coefficients that are looked at on each panel.
const ORDER: usize = 7;
/// A panel on which the density or the loss has no bound is halved at least this often.
const POLE_DEPTH: u32 = 600;

pub struct Interval<'a> {
    constants: &'a Constants<Real>,
    from: Real,
    length: Real,
    density: &'a Expr,
    /// The loss, and then the energy.
    losses: Vec<&'a Expr>,
    outcomes: Vec<Real>,
}

impl<'a> Interval<'a> {
    pub fn new(model: &'a Discrete, constants: &'a Constants<Real>) -> Result<Self> {
        let (Hypotheses::Interval { from, to }, Prior::Formula(density)) =
            (&model.hypotheses, &model.prior)
        else {
            return Err(Error::input("this model has no interval of hypotheses"));
        };
        let end = |formula| finite(formula, "an end of the interval", constants);
        let length = end(to)? - end(from)?;
        if length.sign().is_none_or(|sign| sign.is_le()) {
            return Err(to.place().error("`to` must be above `from`"));
        }
        if constants.gamma().is_infinite() {
            return Err(Error::limit(
                "gamma = inf needs finitely many hypotheses; list them, or take a large gamma",
            ));
        }
        let formula =
            |loss: &'a Loss| if let Loss::Formula(formula) = loss { Some(formula) } else { None };
        Ok(Self {
            constants,
            from: end(from)?,
            length,
            density,
            losses: [&model.loss].into_iter().chain(&model.energy).filter_map(formula).collect(),
            outcomes: model
                .outcomes
                .iter()
                .map(|z| constants.evaluate(z, &[]))
                .collect::<Result<_>>()?,
        })
    }

    /// The hypothesis at `fraction` of the way along.
    fn at(&self, fraction: Real) -> Real {
        fraction * &self.length + &self.from
    }

    /// A rule that should be good to about `bits`.
    pub fn quadrature(&self, bits: u32, settings: &Settings) -> Result<Quadrature<Real>> {
        let gamma = self.constants.gamma().log2_size().max(0.0);
        // A posterior can crowd into a part of the interval as small as 1/gamma.
        let target = f64::from(bits) + gamma;
        let log_density =
            |w: &Real| self.constants.evaluate(self.density, &[("w", w)]).map(|x| x.log2_size());
        let usual_density = log_density(&self.at(Real::exact((19, 43), 64)))?;
        let (mut rule, mut gauss) =
            (Quadrature { nodes: vec![], lengths: vec![] }, BTreeMap::new());
        let mut panels = vec![(Rational::from((1, 2)), 1u32, 0.0)];
        let (task, mut seconds) = (settings.monitor.task(0.0), 0.0);
        while let Some((centre, depth, mut boost)) = panels.pop() {
            let (half, prec) = (Rational::from(1) >> depth, target as u32 + depth + 64);
            task.advance(0.0)?;
            seconds +=
                300.0 * (1 + self.outcomes.len() * self.losses.len()) as f64 * product(prec.into());
            let middle = self.at(Real::exact(&centre, prec));
            let anywhere =
                Ball::new(&centre, prec).widened(Magnitude::power_of_two(-i64::from(depth)));
            let anywhere = self.at(Real::Ball(anywhere));
            // At a pole of the density, its value in the middle stands in for a bound.
            let bounded = |w: &Real| log_density(w).ok().filter(|size| *size < f64::INFINITY);
            let bound = bounded(&anywhere);
            let density = bound.or_else(|| bounded(&middle)).unwrap_or(usual_density);
            let swing = if depth > 30 { self.swing(&anywhere) } else { 0.0 };
            let is_bounded = bound.is_some() && swing.is_finite();
            if is_bounded {
                boost = f64::max(boost, swing * gamma.exp2() / LN_2);
            }
            // log2 of the panel's share of the posterior: a narrow dip in the loss can make it large.
            let share =
                (1.0 - f64::from(depth) + (density - usual_density).max(0.0) + boost).min(0.0);
            // What looks like a pole may be a tall and narrow peak, which only a far smaller panel resolves.
            let is_last = (is_bounded && depth > 30 || depth > POLE_DEPTH)
                && (share < -target || f64::from(depth) > 12.0 * target);
            if !is_last && (!is_bounded || !self.is_smooth(anywhere, depth, prec, gamma)) {
                // A formula may be undefined at single points, but not all over a panel.
                let inside = self.at(Real::exact(half.clone() * 19u32 / 43u32 + &centre, prec));
                for (loss, z) in
                    self.losses.iter().flat_map(|loss| self.outcomes.iter().map(move |z| (loss, z)))
                {
                    self.constants.evaluate(loss, &[("w", &inside), ("z", z)])?;
                }
                let quarter = half >> 1u32;
                panels.extend(
                    [Rational::from(&centre + &quarter), centre - quarter]
                        .map(|centre| (centre, depth + 1, boost)),
                );
                continue;
            }
            // Each node gains about three bits on a smooth panel.
            let count = (((target + share) / 3.0).max(1.0) as usize).next_multiple_of(2);
            if !gauss.contains_key(&count) {
                seconds += 8.0 * (count * count) as f64 * product(target);
            }
            if seconds > settings.budget() {
                return Err(Error::limit(
                    "placing the nodes on this interval would take longer than the budget; try a smaller gamma or fewer digits",
                ));
            }
            let scale = Real::exact(half, prec) * &self.length;
            for (node, weight) in
                gauss.entry(count).or_insert_with(|| gauss_legendre(count, target as u32 + 64))
            {
                rule.nodes.push(point(Real::Ball(Ball::new(&*node, prec)) * &scale + &middle));
                rule.lengths.push(point(Real::Ball(Ball::new(&*weight, prec)) * &scale));
            }
            if rule.nodes.len() > MOST_NODES {
                return Err(Error::limit(format!(
                    "the posterior is too sharply peaked, or the loss too rough, for {MOST_NODES} nodes on this interval; \
                     try a smaller gamma, a narrower interval or fewer digits"
                )));
            }
        }
        Ok(rule)
    }

    /// How much the loss can vary over a panel; infinite where it has no bound.
    fn swing(&self, anywhere: &Real) -> f64 {
        let swing = |loss: &Expr, z: &Real| match self
            .constants
            .evaluate(loss, &[("w", anywhere), ("z", z)])
        {
            Ok(Real::Ball(value)) => 2.0 * value.radius().log2().exp2(),
            _ => 0.0,
        };
        self.losses
            .iter()
            .flat_map(|loss| self.outcomes.iter().map(|z| swing(loss, z)))
            .fold(0.0, f64::max)
    }

    /// Whether, all over the panel, the Taylor coefficients of gamma * loss and of the density fall by half at each order.
    fn is_smooth(&self, anywhere: Real, depth: u32, prec: u32, log_gamma: f64) -> bool {
        let step = Series::from_real(Real::exact(Rational::from(1) >> depth, prec) * &self.length)
            / Series::n(ORDER + 1, prec);
        let w = step + Series::from_real(anywhere);
        let constants = self.constants.map(|x| Series::from_real(x.clone()));
        let falls = |f: &Series, log_scale: f64| {
            let is_small = |k: i64| f.coefficient(k).log2_size() + log_scale <= 2.6 - k as f64;
            f.known() > ORDER as i64
                && (1..=ORDER as i64)
                    .all(|k| f.coefficient(k).log2_size() == f64::NEG_INFINITY || is_small(k))
        };
        let loss_falls = |loss: &Expr, z: &Real| {
            constants
                .evaluate(loss, &[("w", &w), ("z", &Series::from_real(z.clone()))])
                .is_ok_and(|f| falls(&f, log_gamma))
        };
        constants
            .evaluate(self.density, &[("w", &w)])
            .is_ok_and(|f| falls(&f, -f.coefficient(0).log2_size()))
            && self.losses.iter().all(|loss| self.outcomes.iter().all(|z| loss_falls(loss, z)))
    }

    /// The least and the greatest loss, found by narrowing in on the best of the nodes.
    pub fn loss_range(
        &self,
        nodes: &[Real],
        outcomes: &[usize],
        bits: u32,
    ) -> Result<(Real, Real)> {
        let ends = [self.from.clone(), self.from.clone() + &self.length];
        let points: Vec<&Real> = [&ends[0]].into_iter().chain(nodes).chain([&ends[1]]).collect();
        let greatest = |sign: Real| {
            let mut best = -Real::infinity();
            for &z in outcomes {
                let height = |w: &Real| {
                    Ok(self
                        .constants
                        .evaluate(self.losses[0], &[("w", w), ("z", &self.outcomes[z])])?
                        * &sign)
                };
                let heights: Vec<Real> = points.iter().map(|w| height(w)).collect::<Result<_>>()?;
                let around = |at: usize| [at.saturating_sub(1), (at + 1).min(points.len() - 1)];
                let mut peaks: Vec<usize> = (0..points.len())
                    .filter(|&at| {
                        around(at).iter().all(|&other| !is_above(&heights[other], &heights[at]))
                    })
                    .collect();
                peaks.sort_by(|&a, &b| {
                    heights[b].approximate().total_cmp(&heights[a].approximate())
                });
                for &at in peaks.iter().take(64) {
                    let [mut low, mut high] = around(at).map(|other| points[other].clone());
                    best = best.larger(&heights[at]);
                    for _ in 0..2 * bits {
                        let third = point((high.clone() - &low) / Real::exact(3, bits + 64));
                        let (left, right) = (low.clone() + &third, high.clone() - third);
                        if is_above(&height(&left)?, &height(&right)?) {
                            high = right
                        } else {
                            low = left
                        }
                    }
                    best = best.larger(&height(&((low + high) / Real::whole(2)))?);
                }
            }
            Ok(best * sign)
        };
        Ok((greatest(-Real::one())?, greatest(Real::one())?))
    }
}

/// The midpoint alone. Rounding a node changes the rule, not the accuracy of the sums over it.
fn point(x: Real) -> Real {
    let ball = x.ball(0);
    Real::Ball(Ball::new(ball.mid(), ball.prec()))
}

fn is_above(a: &Real, b: &Real) -> bool {
    (a.clone() - b).sign().is_some_and(|sign| sign.is_gt())
}

/// The nodes, in ascending order, and the weights of the rule on [-1, 1], for an even `count`.
fn gauss_legendre(count: usize, prec: u32) -> Vec<(Float, Float)> {
    let root = |k: usize| {
        let mut x = Float::with_val(
            40,
            (std::f64::consts::PI * (k as f64 + 0.75) / (count as f64 + 0.5)).cos(),
        );
        let mut slope = Float::new(prec);
        // Newton's method, which doubles the digits at each step.
        let precisions =
            (0..=prec.ilog2()).rev().map(|halvings| (prec >> halvings) + 64).chain([prec + 64]);
        for prec in precisions {
            x.set_prec(prec);
            let (mut before, mut value) = (Float::with_val(prec, 1), x.clone());
            for degree in 1..count {
                let next = (Float::with_val(prec, &x * &value) * (2 * degree + 1)
                    - before * degree)
                    / (degree + 1);
                before = std::mem::replace(&mut value, next);
            }
            slope = (before - &x * &value) * count / (1u32 - x.clone().square());
            x -= value / &slope;
        }
        let weight = 2u32 / ((1u32 - x.clone().square()) * slope.square());
        (x, weight)
    };
    let upper: Vec<(Float, Float)> = (0..count / 2).map(root).collect();
    upper
        .iter()
        .map(|(x, weight)| (-x.clone(), weight.clone()))
        .chain(upper.iter().rev().cloned())
        .collect()
}
