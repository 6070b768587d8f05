//! What two series in moments say of a claim.

use std::cmp::Ordering;

use crate::algebra::Symbolic;
use crate::asymptotics::general::{self, Conditions, Derivation, Missing, missing, term_text};
use crate::error::Result;
use crate::evidence::plain;
use crate::family::General;
use crate::formula::{Form, Relation};
use crate::number::Order;

const ONLY_LARGE_N: &str =
    "on `any`, this can be proved only for large n; try `eventually`, or name one model";

#[derive(Clone)]
pub enum Finding {
    /// Wherever these are true.
    Holds(Vec<String>),
    Open(Doubt),
}

/// Why a claim does not follow.
#[derive(Clone)]
pub struct Doubt {
    pub reason: String,
    /// Formulas, each with a relation to 0. The claim fails on a model where none is 0 or in its relation. Empty if that is not known.
    pub obstacle: Vec<(String, Relation)>,
}

plain!(Finding);

fn open(reason: &str, missing: Missing) -> Result<(Finding, Missing)> {
    Ok((Finding::Open(Doubt { reason: reason.into(), obstacle: Vec::new() }), missing))
}

fn obstructed(
    reason: String,
    coefficient: &Symbolic,
    harmless: Relation,
    conditions: &Conditions,
) -> Result<(Finding, Missing)> {
    let conditions = conditions.formulas().map(|formula| (formula.clone(), Relation::AtMost));
    let obstacle = conditions.chain([(general::text(coefficient)?, harmless)]).collect();
    Ok((Finding::Open(Doubt { reason, obstacle }), Missing::Nothing))
}

/// The first term, by its power of 1/sqrt(n).
fn first(x: &General) -> Option<(i64, &Symbolic)> {
    x.terms().next()
}

/// `has_corner` says whether a corner of the claim moves with n, so that the series take the branch of large n.
pub fn judge(form: Form, has_corner: bool, derivation: &Derivation) -> Result<(Finding, Missing)> {
    let [left, right] = [0, 1].map(|at| &derivation.answers[at].array.values()[0]);
    let (difference, mut conditions) = (left.clone() - right, derivation.conditions.clone());
    if has_corner && matches!(form, Form::At(_)) {
        return open(ONLY_LARGE_N, Missing::Nothing);
    }
    if let Some(sign) = right.sign().filter(|_| form == Form::Tends && right.is_infinite()) {
        return match first(left) {
            Some((power, coefficient)) if power < 0 && coefficient.weak_sign() == Some(sign) => {
                conditions.require_nonzero(coefficient)?;
                Ok((Finding::Holds(conditions.texts()), Missing::Nothing))
            }
            Some(_) | None => {
                open("the left side could not be shown to tend to that infinity", missing(left, -1))
            }
        };
    }
    if difference.is_unknown() {
        return open("its sides are not series in powers of 1/sqrt(n)", Missing::Term);
    }
    // The subject has no term up to this power.
    let (name, subject, power) = match (form, first(right)) {
        (Form::At(relation) | Form::Eventually(relation), _) => {
            return by_sign(&difference, relation, form == Form::At(relation), conditions);
        }
        (Form::Tends, _) => ("the left side less the right", &difference, 0),
        (_, None) => return open("every known term of the right side is zero", Missing::Term),
        (Form::Equivalent, Some((power, _))) => {
            ("the left side less the right", &difference, power)
        }
        (Form::LittleO, Some((power, _))) => ("the left side", left, power),
        (Form::BigO | Form::Theta, Some((power, _))) => ("the left side", left, power - 1),
    };
    if let Some((own, coefficient)) = first(subject).filter(|(own, _)| *own <= power) {
        let reason = format!("{name} behaves like {}", term_text(own, coefficient)?);
        return obstructed(reason, coefficient, Relation::Equal, &conditions);
    }
    let lack = missing(subject, power + i64::from(form == Form::Theta));
    if lack != Missing::Nothing {
        return open("too few terms are known", lack);
    }
    if let Some((_, coefficient)) = first(right).filter(|_| form != Form::Tends) {
        conditions.require_nonzero(coefficient)?;
    }
    match first(left).filter(|(own, _)| *own == power + 1) {
        _ if form != Form::Theta => {}
        Some((_, coefficient)) => conditions.require_nonzero(coefficient)?,
        None => {
            let reason = format!(
                "the left side is of a lower order than {}",
                term_text(power + 1, &right.coefficient(power + 1))?
            );
            return obstructed(reason, &right.coefficient(power + 1), Relation::Equal, &conditions);
        }
    }
    // A term that is left out of the verdict must still be a number.
    subject
        .terms()
        .chain(right.terms())
        .try_for_each(|(_, coefficient)| general::text(coefficient).map(drop))?;
    Ok((Finding::Holds(conditions.texts()), Missing::Nothing))
}

/// A series tells of a finite n only if it has no rest.
fn by_sign(
    difference: &General,
    relation: Relation,
    is_at_each_n: bool,
    mut conditions: Conditions,
) -> Result<(Finding, Missing)> {
    let (terms, is_whole) = (general::terms(difference)?, difference.rest().is_none());
    if is_at_each_n && !is_whole {
        return open(ONLY_LARGE_N, Missing::Nothing);
    }
    let Some(&(power, leading)) = terms.first() else {
        return match is_whole {
            true if relation.allows(Ordering::Equal) => {
                Ok((Finding::Holds(conditions.texts()), Missing::Nothing))
            }
            true => open("the two sides are equal", Missing::Nothing),
            false => open("all the terms that were derived cancel", Missing::Term),
        };
    };
    let allows = |x: &Symbolic| x.weak_sign().is_some_and(|sign| relation.allows(sign));
    let is_everywhere = is_whole && terms.iter().all(|(_, coefficient)| allows(coefficient));
    if !(is_everywhere || !is_at_each_n && allows(leading)) {
        let reason =
            format!("the left side less the right behaves like {}", term_text(power, leading)?);
        // At a given n, a later term may outweigh the first.
        return match is_at_each_n {
            true => open(&reason, Missing::Nothing),
            false => obstructed(reason, leading, relation, &conditions),
        };
    }
    if !(is_everywhere && relation.allows(Ordering::Equal)) {
        conditions.require_nonzero(leading)?;
    }
    Ok((Finding::Holds(conditions.texts()), Missing::Nothing))
}
