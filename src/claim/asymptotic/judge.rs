//! What one route's finding means for each form of claim.

use crate::asymptotics::{DEEPEST_ORDER, Lead, Tail, leading_terms};
use crate::claim::verdict::{Outcome, Verdict, Witness, agreement, printed_apart};
use crate::engine::{Enclosure, Evidence, Goal, Query};
use crate::error::{Error, Result};
use crate::extrapolate::Trend;
use crate::formula::{Array, Form};
use crate::number::{Ball, Decimal, Magnitude, Real, Scalar, bits_for};
use num_traits::{One, Zero};
use std::cmp::Ordering;

/// An extrapolated limit that agrees to fewer digits than these, and than were asked for, decides nothing.
const CONVINCING_DIGITS: u32 = 13;

/// Whether an estimate misses a value by far more than its error.
pub fn is_apart(estimate: &Ball, value: &Ball) -> bool {
    (estimate.clone().widened(estimate.radius() * Magnitude::power_of_two(4)) - value)
        .sign()
        .is_some_and(Ordering::is_ne)
}

pub struct Judge {
    pub form: Form,
    /// The right side as written.
    pub right: String,
    pub digits: u32,
    pub targets: Option<Enclosure>,
    /// For `eventually`, the extrapolated sign of left - right. An array has none, and needs limits other than zero.
    pub sign: Option<Ordering>,
    pub is_array: bool,
}

/// What one route says of one entry. Its `note` tells what was found.
type Ruling<T> = fn(&Judge, &T, &Real) -> Outcome;

impl Judge {
    pub fn leads(&self, query: &Query) -> Result<Enclosure<Lead>> {
        let goal = Goal::digits(self.digits + 1);
        if !matches!(self.form, Form::Eventually(_)) {
            return leading_terms(query, 0, goal);
        }
        for order in 1..=DEEPEST_ORDER {
            let leads = leading_terms(query, order, goal)?;
            if leads.array.values().iter().all(|lead| lead.term.is_some()) {
                return Ok(leads);
            }
        }
        Err(Error::limit(format!("the series of the two sides agree up to 1/n^{DEEPEST_ORDER}")))
    }

    pub fn each<T: Clone>(
        &self,
        found: &std::result::Result<Enclosure<T>, String>,
        ruling: Ruling<T>,
    ) -> Result<Outcome> {
        let found = match found {
            Ok(found) => found,
            Err(reason) => return Ok(Outcome::undecided(Verdict::Inconclusive, reason)),
        };
        let one = Array::number(Real::one());
        let outcomes =
            found.array.zip(self.targets.as_ref().map_or(&one, |x| &x.array), |x, target| {
                ruling(self, x, target)
            })?;
        let outcomes = match &self.targets {
            Some(targets) if found.array.shape() == [0; 3] => targets.with(outcomes),
            _ => found.with(outcomes),
        };
        let located = outcomes.array.entries().map(|(index, outcome)| {
            let witness = outcome
                .witness
                .clone()
                .map(|witness| Witness { index: outcomes.index(index), ..witness });
            Outcome { witness, ..outcome.clone() }
        });
        Ok(located.reduce(Outcome::and).expect("an array has an entry"))
    }

    fn subject(&self) -> &'static str {
        match self.form {
            Form::Tends => "the left side",
            Form::Eventually(_) => "left - right",
            _ => "left/right",
        }
    }

    /// The outcome, given whether the claim is true, the subject's limit, and what was found in words.
    fn rule(
        &self,
        is_true: bool,
        evidence: Evidence,
        limit: &Real,
        target: &Real,
        found: String,
    ) -> Outcome {
        let [left, right] = printed_apart(limit, target, self.digits);
        let (left, right) = match self.form {
            Form::Tends | Form::Equivalent if limit.is_undefined() => ("no limit".into(), right),
            Form::Tends | Form::Equivalent => (left, right),
            Form::Eventually(_) => {
                let side = match limit.sign() {
                    Some(Ordering::Less) => "below",
                    Some(Ordering::Greater) => "above",
                    _ => "equal to",
                };
                (format!("{side} the right side"), self.right.clone())
            }
            _ if limit.is_undefined() => {
                ("not smaller than the right side".into(), self.right.clone())
            }
            _ => (format!("{left} times the right side"), self.right.clone()),
        };
        let outcome = if is_true {
            Outcome::holds(evidence, None)
        } else {
            Outcome::refuted(evidence, Witness { n: "inf".into(), index: None, left, right })
        };
        Outcome { note: Some(format!("{} {found}", self.subject())), ..outcome }
    }

    pub fn by_series(&self, lead: &Lead, target: &Real) -> Outcome {
        let (limit, coefficient) = (
            &lead.limit,
            lead.term.as_ref().map_or_else(Real::zero, |term| term.coefficient.clone()),
        );
        let size = lead.term.as_ref().map_or(Ordering::Less, |term| term.size());
        let shown = |x: &Real| Decimal::of(x, self.digits.min(12)).value;
        let found = match &lead.term {
            Some(term) if size.is_ne() && !coefficient.is_zero() => {
                format!("begins with {}*{}", shown(&coefficient), term.scale())
            }
            _ => format!("tends to {}", shown(limit)),
        };
        let certain = if lead.term.is_some() && coefficient.is_exact() && limit.is_exact() {
            Evidence::Exact
        } else {
            Evidence::Certified
        };
        let evidence = if lead.is_agreement { Evidence::Agrees } else { certain };
        let rule = |is_true: bool, evidence: Evidence| {
            self.rule(is_true, evidence, limit, target, found.clone())
        };
        // A term that is certainly there refutes, whatever came before it.
        let refuted_or =
            |is_refuted: bool| if is_refuted { rule(false, certain) } else { rule(true, evidence) };
        match self.form {
            Form::BigO => refuted_or(limit.is_infinite()),
            Form::LittleO => refuted_or(size.is_ge()),
            Form::Theta if limit.is_infinite() => rule(false, certain),
            Form::Theta => rule(size.is_eq(), evidence),
            Form::Eventually(relation) => {
                let is_true = coefficient.sign().is_some_and(|sign| relation.allows(sign));
                self.rule(is_true, evidence, &coefficient, target, found)
            }
            _ if limit.is_infinite() || target.is_infinite() => rule(limit == target, evidence),
            _ => match (limit.clone() - target).sign() {
                Some(Ordering::Equal) => rule(true, evidence),
                Some(_) => {
                    rule(false, if target.is_exact() { certain } else { Evidence::Certified })
                }
                None => {
                    let prec = bits_for(self.digits) + 64;
                    let digits = (!target.is_rough() && !target.is_zero())
                        .then(|| agreement(&limit.ball(prec), &target.ball(prec), self.digits));
                    Outcome { digits, ..rule(true, Evidence::Agrees) }
                }
            },
        }
    }

    pub fn by_extrapolation(&self, tail: &Tail, target: &Real) -> Outcome {
        let estimate = tail.limit();
        let printed = estimate.as_ref().map(|limit| Decimal::estimate(limit, self.digits.min(12)));
        let found = match (&tail.extrapolation.trend, printed) {
            _ if tail.vanishes => "tends to 0".into(),
            (_, Some(Decimal { value, radius })) if value == "0" => {
                format!("tends to 0 ± {radius}")
            }
            (_, Some(Decimal { value, .. })) => format!("tends to {value}"),
            (Trend::Diverges { growth: Some(growth) }, _) => format!("diverges like {growth}"),
            (Trend::Undetermined { advice }, _) => format!("is undetermined: {advice}"),
            _ => "diverges".into(),
        };
        let limit = match (&estimate, tail.sign) {
            (Some(limit), _) => Real::Ball(limit.clone()),
            (_, Some(sign)) if tail.grows => Real::Infinite(sign),
            _ => Real::Undefined,
        };
        let rule =
            |is_true: bool| self.rule(is_true, Evidence::Estimated, &limit, target, found.clone());
        let undecided = |more: &str| {
            Outcome::undecided(Verdict::Inconclusive, format!("{} {found}{more}", self.subject()))
        };
        let oscillates = matches!(tail.extrapolation.trend, Trend::Diverges { .. }) && !tail.grows;
        let is_nonzero = estimate.as_ref().is_some_and(|limit| is_apart(limit, &Ball::new(0, 53)));
        let is_known = tail.vanishes || tail.grows || is_nonzero;
        match self.form {
            Form::BigO if is_known || estimate.is_some() => rule(!tail.grows),
            Form::LittleO if is_known || oscillates => rule(tail.vanishes),
            Form::Theta if is_known => rule(is_nonzero),
            Form::Eventually(relation) => {
                match self.sign.or(limit.sign().filter(|_| is_nonzero && self.is_array)) {
                    Some(sign) => self.rule(
                        relation.allows(sign),
                        Evidence::Estimated,
                        &Real::exact(sign as i8, 0),
                        target,
                        format!(
                            "has a leading term {} zero",
                            ["below", "equal to", "above"][(sign as i8 + 1) as usize]
                        ),
                    ),
                    None => undecided(", and its leading term does not show"),
                }
            }
            Form::Tends
                if target.is_infinite() && (oscillates || tail.grows && tail.sign.is_none()) =>
            {
                undecided("")
            }
            Form::Tends | Form::Equivalent if tail.grows || oscillates => rule(limit == *target),
            Form::Tends if is_known && (target.is_zero() || target.is_rough()) => {
                rule(tail.vanishes)
            }
            Form::Tends | Form::Equivalent => {
                let Some(estimate) = estimate else { return undecided("") };
                let value = target.ball(estimate.prec());
                match agreement(&estimate, &value, self.digits) {
                    _ if tail.vanishes || target.is_infinite() || is_apart(&estimate, &value) => {
                        rule(false)
                    }
                    digits if digits >= self.digits.min(CONVINCING_DIGITS) => {
                        Outcome { digits: Some(digits), ..rule(true) }
                    }
                    0 => undecided(""),
                    digits => undecided(&format!(
                        ", which agrees to only {digits} digits; `--digits {digits}` would accept that"
                    )),
                }
            }
            _ => undecided(""),
        }
    }
}
