//! What the expansions of its two sides mean for each form of claim.

use std::cmp::Ordering;

use num_traits::{One, Zero};

use super::not_free_of_n;
use crate::asymptotics::{Route, Want, explained, is_apart, missing_for_limit};
use crate::claim::verdict::{Noted, Ruling, Witness, agreement, printed_apart, within};
use crate::error::Result;
use crate::evidence::Evidence;
use crate::formula::{Claim, Form, Relation};
use crate::input::N;
use crate::number::expansion::{Leading, Monomial, Obstacle, Residue, Tendency, Term};
use crate::number::{Decimal, Enclosure, Expansion, Order, Real, bits_for};
use crate::precision::{Pass, worse};

/// An extrapolated limit that agrees to fewer digits than these, and than were asked for, decides nothing.
const CONVINCING_DIGITS: u32 = 13;
/// Digits of a number in a note.
const SHOWN_DIGITS: u32 = 12;

pub struct Judge<'a> {
    pub claim: &'a Claim,
    pub digits: u32,
    pub route: Route,
}

#[derive(Clone)]
pub struct Judgement {
    ruling: Ruling,
    /// Of the numbers that decided it, whatever they rest on.
    evidence: Evidence,
    /// What was found, in words.
    found: String,
    pub want: Want,
}

impl Judgement {
    pub fn stated(&self) -> (Noted, Evidence) {
        ((self.ruling.clone(), Some(self.found.clone())), self.evidence)
    }

    pub fn located(mut self, index: Vec<usize>, Residue { remainder, modulus }: Residue) -> Self {
        if let Ruling::Fails(witness) = &mut self.ruling {
            witness.index = Some(index).filter(|index| !index.is_empty());
            self.found += &if modulus > 1 {
                format!(" along n = {remainder} modulo {modulus}")
            } else {
                String::new()
            };
        }
        self
    }

    /// The first refutation, or else the first doubt, or else the weaker evidence.
    pub fn and(self, other: Self) -> Self {
        let want = self.want.and(other.want);
        match (&self.ruling, &other.ruling) {
            (Ruling::Fails(_), _) => self,
            (_, Ruling::Fails(_)) => other,
            (Ruling::Open, _) => Self { want, ..self },
            (_, Ruling::Open) => Self { want, ..other },
            (Ruling::Holds(a), Ruling::Holds(b)) => {
                let ruling = Ruling::Holds(a.iter().chain(b).copied().min());
                Self { ruling, want, ..if other.evidence > self.evidence { other } else { self } }
            }
        }
    }
}

/// The function that a form of claim is about.
struct Subject<'a> {
    judge: &'a Judge<'a>,
    name: &'static str,
    value: Expansion,
    pass: &'a Pass,
}

impl Judge<'_> {
    /// The judgement on one entry, and where its subject goes.
    pub fn of(
        &self,
        left: &Expansion,
        right: &Expansion,
        pass: &Pass,
    ) -> Result<(Judgement, Option<Tendency>)> {
        let (name, value) = match self.claim.form {
            Form::Tends => ("the left side", left.clone()),
            Form::At(_) | Form::Eventually(_) if left.is_infinite() && left == right => {
                ("the left side less the right", Expansion::zero())
            }
            Form::At(_) | Form::Eventually(_) => {
                ("the left side less the right", left.clone() - right)
            }
            Form::Equivalent | Form::BigO | Form::LittleO | Form::Theta => {
                ("the ratio of the two sides", left.clone() / right)
            }
        };
        let subject = Subject { judge: self, name, value: self.route.with_margin(value), pass };
        let judgement = match self.claim.form {
            _ if subject.value.is_undefined() => {
                let cause = if right.is_infinite() {
                    "both sides are infinite"
                } else if right.is_zero() {
                    "the right side is zero"
                } else {
                    "one of them has no value for large n"
                };
                Judgement {
                    found: format!("{name} is undefined, as {cause}"),
                    ..subject.open(Obstacle::Scale)
                }
            }
            Form::Tends => match self.target(right)? {
                Ok(target) => subject.tends_to(&target),
                Err(obstacle) => {
                    Subject { name: "the right side", value: right.clone(), ..subject }
                        .open(obstacle)
                }
            },
            Form::Equivalent => subject.tends_to(&Real::one()),
            Form::At(relation) | Form::Eventually(relation) => subject.has_sign(relation),
            Form::BigO => subject.has_order(Ordering::is_le),
            Form::LittleO => subject.has_order(Ordering::is_lt),
            Form::Theta => subject.has_order(Ordering::is_eq),
        };
        let left_or_ratio = if self.claim.form == Form::Tends {
            left.tendency()
        } else {
            (left.clone() / right).tendency()
        };
        Ok((judgement, left_or_ratio.ok()))
    }

    /// The right side of `->`, of which no term may certainly depend on n.
    fn target(&self, right: &Expansion) -> Result<std::result::Result<Real, Obstacle>> {
        let terms = right.parts().map_or(&[][..], |(terms, _)| terms);
        if terms.iter().any(|term| !term.scale.is_one() && term.coefficient.is_nonzero()) {
            return Err(
                not_free_of_n("on this model it changes with n").at(self.claim.right.place())
            );
        }
        Ok(right.tendency().and_then(|tendency| match tendency {
            Tendency::To(limit) => Ok(limit),
            Tendency::Infinity(sign, _) => Ok(Real::Infinite(sign)),
            Tendency::Within(_) => Err(Obstacle::Oscillation),
        }))
    }
}

impl Subject<'_> {
    fn shown(&self, x: &Real) -> String {
        match Decimal::of(x, self.judge.digits.min(SHOWN_DIGITS)) {
            Decimal { value, radius } if x.is_rough() => format!("{value} ± {radius}"),
            Decimal { value, .. } => value,
        }
    }

    /// How it begins, in words.
    fn found(&self) -> String {
        let limit = self.value.tendency();
        let how = match (self.value.leading(), &limit) {
            (_, Ok(Tendency::To(limit))) if !limit.is_zero() => {
                format!("tends to {}", self.shown(limit))
            }
            (Ok(Leading::Zero), _) => "is 0".into(),
            (Ok(Leading::Infinite(sign)), _) => format!("is {}", self.shown(&Real::Infinite(sign))),
            (Ok(Leading::Exactly { scale, coefficient: Some(c), .. }), _) => {
                format!("behaves like {}", scale.multiple(Some(self.shown(&c)), SHOWN_DIGITS))
            }
            (Ok(Leading::Exactly { sign, scale, .. }), _) => {
                let side = if sign.is_lt() { "negative" } else { "positive" };
                format!("is {side}, and of the order of {}", scale.formula(SHOWN_DIGITS))
            }
            (Ok(Leading::AtMost { scale, .. }), _) => {
                format!("is O({})", scale.formula(SHOWN_DIGITS))
            }
            (Err(_), _) => "has no known expansion".into(),
        };
        format!("{} {how}", self.name)
    }

    fn open(&self, obstacle: Obstacle) -> Judgement {
        let is_about_a_limit = !matches!(self.judge.claim.form, Form::Eventually(_));
        let want = Want::past(
            obstacle,
            missing_for_limit(&self.value).filter(|_| is_about_a_limit),
            self.pass,
        );
        let found = format!("{}: {}", self.found(), explained(obstacle));
        Judgement { ruling: Ruling::Open, evidence: Evidence::Agrees, found, want }
    }

    /// `sides` gives the witness, should the claim be false.
    fn ruled(
        &self,
        is_true: bool,
        evidence: Evidence,
        sides: impl FnOnce() -> [String; 2],
    ) -> Judgement {
        let ruling = if is_true {
            Ruling::Holds(None)
        } else {
            Ruling::Fails(Witness::new(N::INFINITE, Vec::new(), sides()))
        };
        Judgement { ruling, evidence, found: self.found(), want: Want::default() }
    }

    /// Exact only if an exact number is all that the verdict rests on.
    fn evidence(leading: &Leading) -> Evidence {
        Evidence::of_number(match leading {
            Leading::Zero | Leading::Infinite(_) => true,
            Leading::Exactly { coefficient, .. } => {
                coefficient.as_ref().is_some_and(Real::is_exact)
            }
            Leading::AtMost { .. } => false,
        })
    }

    fn right_side(&self) -> String {
        self.judge.claim.right.place().text().into()
    }

    fn has_sign(&self, relation: Relation) -> Judgement {
        let (sign, leading) =
            match self.value.eventual_sign().and_then(|sign| Ok((sign, self.value.leading()?))) {
                Ok(found) => found,
                Err(obstacle) => return self.open(obstacle),
            };
        // A difference that only agrees with zero may yet be on either side of it.
        if sign.is_eq() && !self.value.is_zero() && !relation.allows(sign) {
            let found = "the two sides agree, so a strict inequality cannot be decided".into();
            return Judgement { found, ..self.open(Obstacle::Scale) };
        }
        let side = ["below", "equal to", "above"][(sign as i8 + 1) as usize];
        self.ruled(relation.allows(sign), Self::evidence(&leading), || {
            [format!("{side} the right side"), self.right_side()]
        })
    }

    /// `allows` says which of vanishing, staying of order 1, and growing the claim allows.
    fn has_order(&self, allows: fn(Ordering) -> bool) -> Judgement {
        let found = self.value.leading().and_then(|leading| {
            let growth = match &leading {
                Leading::Zero => Ordering::Less,
                Leading::Infinite(_) => Ordering::Greater,
                Leading::Exactly { scale, .. } => scale.growth(self.value.horizon())?,
                // A bound decides only if everything below it gets the same verdict.
                Leading::AtMost { scale, obstacle } => match scale.growth(self.value.horizon())? {
                    Ordering::Equal if allows(Ordering::Less) == allows(Ordering::Equal) => {
                        Ordering::Equal
                    }
                    Ordering::Less => Ordering::Less,
                    Ordering::Equal | Ordering::Greater => return Err(*obstacle),
                },
            };
            Ok((growth, leading))
        });
        let ratio = || match self.value.tendency() {
            Ok(Tendency::To(limit)) if limit.is_zero() => {
                "of a lower order than the right side".into()
            }
            Ok(Tendency::To(limit)) if !limit.is_infinite() => {
                format!("about {} times the right side", self.shown(&limit))
            }
            Ok(Tendency::To(_) | Tendency::Infinity(..)) => {
                "of a higher order than the right side".into()
            }
            Ok(Tendency::Within(_)) | Err(_) => "not smaller than the right side".into(),
        };
        match found {
            Ok((growth, leading)) => self
                .ruled(allows(growth), Self::evidence(&leading), || [ratio(), self.right_side()]),
            Err(obstacle) => self.open(obstacle),
        }
    }

    fn tends_to(&self, target: &Real) -> Judgement {
        let leading = self.value.leading();
        let evidence = leading
            .as_ref()
            .map_or(Evidence::Certified, Self::evidence)
            .max(Evidence::of_number(target.is_exact()));
        let ruled = |is_true: bool, limit: &Real| {
            self.ruled(is_true, evidence, || printed_apart(limit, target, self.judge.digits))
        };
        let elsewhere = || {
            let sides = || [format!("away from {}", self.shown(target)), self.shown(target)];
            let found = format!("{} stays {}", self.name, sides()[0]);
            Judgement { found, ..self.ruled(false, Evidence::Certified, sides) }
        };
        match (self.value.tendency(), &leading) {
            (Ok(Tendency::Infinity(sign, _)), _) => {
                ruled(*target == Real::Infinite(sign), &Real::Infinite(sign))
            }
            (Ok(Tendency::To(limit)), _) => match limit.compare(target) {
                Some(Ordering::Equal) => ruled(true, &limit),
                Some(_) if self.judge.route == Route::Series || is_apart(&limit, target) => {
                    ruled(false, &limit)
                }
                Some(_) | None => self.agrees(&limit, target),
            },
            (Ok(Tendency::Within(range)), _) if is_excluded(&range, target) => elsewhere(),
            (Ok(Tendency::Within(_)), _) => self.open(Obstacle::Oscillation),
            (Err(Obstacle::Terms), Ok(Leading::Exactly { sign, scale, .. }))
                if scale.is_one()
                    && (target.is_infinite() || target.sign().is_some_and(|own| own != *sign)) =>
            {
                elsewhere()
            }
            (Err(Obstacle::Precision), _) if self.misses_either_way(target) => elsewhere(),
            (Err(obstacle), _) => self.open(obstacle),
        }
    }

    /// Whether the constant term misses a finite target. Then it need not be settled whether the
    /// terms that grow are there, which can take many digits.
    fn misses_either_way(&self, target: &Real) -> bool {
        let Ok((terms, rest)) = self.value.parts() else { return false };
        let Some(at) = terms.iter().position(|term| term.scale.is_one()) else { return false };
        let grows =
            |term: &Term| term.scale.growth(self.value.horizon()).is_ok_and(Ordering::is_gt);
        let vanishes =
            |scale: &Monomial| scale.growth(self.value.horizon()).is_ok_and(Ordering::is_lt);
        terms[..at].iter().all(|term| grows(term) && !term.oscillates)
            && terms
                .get(at + 1)
                .map(|next| &next.scale)
                .or(rest.map(|rest| &rest.scale))
                .is_none_or(vanishes)
            && !target.is_infinite()
            && is_apart(&terms[at].coefficient, target)
    }

    /// For a limit whose ball meets the target's.
    fn agrees(&self, limit: &Real, target: &Real) -> Judgement {
        let holds = |digits| Judgement {
            ruling: Ruling::Holds(digits),
            ..self.ruled(true, Evidence::Agrees, Default::default)
        };
        let (difference, wanted) = (limit.clone() - target, self.judge.digits);
        if limit.is_rough() || target.is_rough() || limit.is_zero() || target.is_zero() {
            return match self.value.horizon().sign(&difference) {
                Ok(Ordering::Equal) => Judgement {
                    found: format!(
                        "{} tends to within {} of the right side",
                        self.name,
                        within(&difference)
                    ),
                    ..holds(None)
                },
                Ok(_) | Err(_) => self.open(Obstacle::Precision),
            };
        }
        let prec = bits_for(wanted) + 64;
        let digits = agreement(&limit.ball(prec), &target.ball(prec), wanted);
        let want = Want::digits(
            worse(self.pass.lack(limit), self.pass.lack(target)).filter(|_| digits < wanted),
        );
        if digits >= wanted.min(CONVINCING_DIGITS) {
            return Judgement { want, ..holds(Some(digits)) };
        }
        let advice = if digits > 0 {
            format!("; `--digits {digits}` would accept that")
        } else {
            String::new()
        };
        let found = format!("{}, which agrees to only {digits} digits{advice}", self.found());
        Judgement { ruling: Ruling::Open, evidence: Evidence::Agrees, found, want }
    }
}

fn is_excluded(range: &Real, target: &Real) -> bool {
    range.compare(target).is_some_and(Ordering::is_ne)
}
