//! Comparisons at given n.

use std::cmp::Ordering;

use rug::Integer;

use super::verdict::{Noted, Outcome, Ruling, Verdict, Witness, is_vague, printed_apart, within};
use crate::error::{Cause, Error, Result};
use crate::evidence::{Evidence, Known};
use crate::family::Model;
use crate::formula::{Claim, Relation};
use crate::measure::Answer;
use crate::method::Method;
use crate::number::{Enclosure, Order, Real};
use crate::precision::{Goal, Lack, Pass, Stop, refine, worse};
use crate::query::{Assumption, Effort, Query};

/// Exact arithmetic is used unasked where it should take no longer than this.
const CHEAP_SECONDS: f64 = 0.1;
/// A list of n gets the samples of a few seconds if it has this many, and is not sampled unasked if it has more.
const SAMPLED_SIZES: usize = 8;
/// Most inequalities are decided by a few digits.
const FIRST_BITS_OF_AN_INEQUALITY: u32 = 32;
/// A tie that may be an identity which the method assumes is confirmed by the definitions this far.
const CONFIRMING_SPARE_BITS: u32 = 200;

#[derive(Clone)]
pub struct Comparison<'a> {
    /// Its formulas are the two sides.
    pub query: Query<'a>,
    relation: Relation,
    goal: Goal,
    /// Whether a tie can count as holding.
    accepts_ties: bool,
    effort: &'a Effort,
}

/// The two sides, entry by entry.
type Pairs = Answer<[Real; 2]>;

/// What one pass shows.
enum Seen {
    /// Every entry is as claimed, by this evidence.
    Holds(Evidence),
    Fails([usize; 3], Evidence),
    /// The others are, and these sides agree to the digits asked for.
    Agrees,
    /// The others are, and the difference of these is negligible: it is the widest such.
    Tie(Real),
    Open,
}

fn paired(sides: Vec<Answer>) -> Result<Pairs> {
    sides[0].zip(&sides[1], |left, right| [left.clone(), right.clone()])
}

/// What has to be said of a witness with a side that has no digit.
fn vagueness(n: &Integer, pairs: &Pairs, index: [usize; 3]) -> Option<String> {
    let is_vague = pairs.array.at(index).iter().any(is_vague);
    is_vague.then(|| {
        format!("at n = {n}, a side has no known digit, and its bound nearest the other is shown")
    })
}

/// The two sides at `n` and at the entry `index` of the arrays.
pub fn sides_at(
    claim: &Claim,
    model: &Model,
    n: &Integer,
    index: [usize; 3],
    effort: &Effort,
) -> Result<Witness> {
    let comparison = Comparison::new(claim, model, Relation::Equal, &[], effort)?;
    let pass = comparison.first_pass();
    Ok(comparison
        .enclose(n, &pass.at(pass.bits + 128))?
        .read(|pairs| comparison.witness(n, pairs, index)))
}

impl<'a> Comparison<'a> {
    pub fn new(
        claim: &Claim,
        model: &'a Model,
        relation: Relation,
        assumptions: &[Assumption],
        effort: &'a Effort,
    ) -> Result<Self> {
        // A model outside the hypotheses may lack the very quantities that the claim names.
        Assumption::check_all(assumptions, model, "the claim")?;
        let query =
            Query::new(model, &claim.sides().map(Clone::clone), effort)?.assuming(assumptions)?;
        let goal = query.goal(effort.digits);
        Ok(Self { query, relation, goal, accepts_ties: true, effort })
    }

    /// The same for a proof, in which a tie is of no use and so is not worth much work.
    pub fn without_ties(self) -> Self {
        Self {
            goal: Goal { spare_bits: CONFIRMING_SPARE_BITS, ..self.goal },
            accepts_ties: false,
            ..self
        }
    }

    /// The fast methods assume identities that equalities claim, so they would compare a number with itself.
    fn independent(&self) -> Self {
        match self.relation {
            Relation::Equal => self.by(Method::Definition, self.query.exact),
            Relation::Less | Relation::AtMost | Relation::Greater | Relation::AtLeast => {
                self.clone()
            }
        }
    }

    /// Refuses at once if all of `sizes` together are over the budget.
    pub fn check_budget(&self, sizes: &[Integer]) -> Result<()> {
        let pass = self.first_pass();
        if self.may_sample() && self.effort.method == Method::Sample {
            return Ok(());
        }
        self.independent().query.check_budget(
            sizes,
            1,
            &pass,
            self.goal,
            !self.may_sample() || sizes.len() > SAMPLED_SIZES,
        )
    }

    /// Those of the first pass at `n`.
    pub fn seconds(&self, n: &Integer) -> f64 {
        let pass = self.first_pass();
        self.independent().query.seconds(n, &pass).unwrap_or(f64::INFINITY)
    }

    /// The outcome at one n. What is out of reach is inconclusive.
    pub fn decide(&self, n: &Integer) -> Result<Outcome> {
        let inconclusive = |error: Error| match error.is_refusal() {
            true => Ok(Outcome::inconclusive(error.message())),
            false => Err(error),
        };
        if self.may_sample() && self.effort.method == Method::Sample {
            return self.by_samples(n).or_else(inconclusive);
        }
        let outcome = self.independent().decide_at(n).or_else(|error| {
            let samples = error.cause() == Cause::OverBudget
                && self.may_sample()
                && self.relation != Relation::Equal;
            let found = samples.then(|| self.by_samples(n).ok()).flatten();
            found
                .filter(|found| found.verdict() != Verdict::Inconclusive)
                .map_or_else(|| inconclusive(error), Ok)
        })?;
        // The fast methods can still refute an equality, where the definitions are out of reach.
        let is_open =
            self.relation == Relation::Equal && outcome.verdict() == Verdict::Inconclusive;
        let second = is_open.then(|| self.pursue(n).ok()).flatten();
        Ok(second.filter(|second| second.verdict() == Verdict::Refuted).unwrap_or(outcome))
    }

    /// A proof has no use for samples.
    fn may_sample(&self) -> bool {
        let Effort { method, is_flexible, .. } = *self.effort;
        self.accepts_ties
            && self.query.can_sample()
            && (method == Method::Sample || method == Method::Auto && is_flexible)
    }

    /// Intervals that overlap decide nothing, so an equality is never confirmed.
    fn by_samples(&self, n: &Integer) -> Result<Outcome> {
        let run = self.query.run(self.effort.few_seconds(SAMPLED_SIZES), self.effort);
        let pairs = self.query.sampled(n, &run, self.effort)?.try_map(paired)?;
        let pass = self.first_pass();
        Ok(Outcome::of(pairs.state(|pairs| match self.look(pairs, &pass).0 {
            Seen::Holds(evidence) => ((Ruling::Holds(None), None), evidence),
            Seen::Fails(index, evidence) => ((Ruling::Fails(self.witness(n, pairs, index)), vagueness(n, pairs, index)), evidence),
            Seen::Agrees | Seen::Tie(_) | Seen::Open => {
                let note = format!("at n = {n}, these samples do not tell the two sides apart; more `--samples` may");
                ((Ruling::Open, Some(note)), Evidence::Sampled)
            }
        })))
    }

    fn by(&self, method: Method, exact: bool) -> Self {
        Self { query: Query { method, exact, ..self.query.clone() }, ..*self }
    }

    fn first_pass(&self) -> Pass {
        let first = Pass::first(self.goal, &self.effort.budget);
        if self.relation == Relation::Equal { first } else { first.at(FIRST_BITS_OF_AN_INEQUALITY) }
    }

    fn enclose(&self, n: &Integer, pass: &Pass) -> Result<Known<Pairs>> {
        self.query.enclose(n, pass)?.try_map(paired)
    }

    fn decide_at(&self, n: &Integer) -> Result<Outcome> {
        let (exact, pass) = (self.by(Method::Definition, true), self.first_pass());
        let is_cheap = exact.query.seconds(n, &pass).is_ok_and(|seconds| seconds <= CHEAP_SECONDS);
        if is_cheap { exact.pursue(n) } else { self.pursue(n) }
    }

    fn look(&self, pairs: &Pairs, pass: &Pass) -> (Seen, Option<Lack>) {
        let (mut evidence, mut agrees, mut tie, mut lack) =
            (Evidence::Exact, false, None::<Real>, None);
        for (index, [left, right]) in pairs.array.entries() {
            let own = Evidence::of_number(left.is_exact() && right.is_exact());
            match left.compare(right) {
                Some(ordering) if self.relation.allows(ordering) => evidence = evidence.max(own),
                Some(_) => return (Seen::Fails(index, own), None),
                None if self.relation == Relation::Equal
                    && !left.is_rough()
                    && !right.is_rough()
                    && left.is_nonzero()
                    && right.is_nonzero() =>
                {
                    (agrees, lack) = (true, worse(lack, worse(pass.lack(left), pass.lack(right))));
                }
                None => {
                    let difference = left.clone() - right;
                    lack = worse(
                        lack,
                        (!pass.tolerance.is_negligible(&difference)).then_some(Lack::Sign),
                    );
                    tie = tie
                        .into_iter()
                        .chain([difference])
                        .max_by(|a, b| a.log2_size().total_cmp(&b.log2_size()));
                }
            }
        }
        let seen = match tie {
            _ if lack.is_some() => Seen::Open,
            Some(difference) if !agrees => Seen::Tie(difference),
            Some(_) | None if agrees => Seen::Agrees,
            Some(_) | None => Seen::Holds(evidence),
        };
        (seen, lack)
    }

    fn pursue(&self, n: &Integer) -> Result<Outcome> {
        let refined = refine(self.first_pass(), |pass| {
            let seen = self.enclose(n, pass)?.map(|pairs| (self.look(&pairs, pass), pairs));
            let lack = seen.read(|((_, lack), _)| *lack);
            Ok(((seen.map(|((seen, _), pairs)| (seen, pairs)), pass.at(pass.bits)), lack))
        });
        let advised = |error, holds_zero| {
            self.query.advised(error, n, self.goal, &self.effort.budget, holds_zero)
        };
        let refined = refined.map_err(|error| advised(error, false))?;
        let (seen, pass) = refined.found;
        let cause = match refined.stop {
            Some(Stop::Refused(error, _)) => format!(": with more precision, {}", error.message()),
            Some(Stop::Exhausted(reason)) => format!(", as {reason}"),
            Some(Stop::Pursued) | None => String::new(),
        };
        if self.accepts_ties
            && seen.assumes_identities()
            && seen.read(|(seen, _)| matches!(seen, Seen::Tie(_)))
        {
            let goal = Goal { spare_bits: CONFIRMING_SPARE_BITS, ..self.goal };
            let check = Self { goal, ..self.by(Method::Definition, false) }.pursue(n)?;
            if check.verdict() != Verdict::Holds {
                return Ok(check);
            }
        }
        Ok(Outcome::of(seen.state(|(seen, pairs)| match seen {
            Seen::Holds(evidence) => ((Ruling::Holds(None), None), *evidence),
            Seen::Agrees => ((Ruling::Holds(Some(self.effort.digits)), None), Evidence::Agrees),
            Seen::Tie(difference) => (self.tie(n, difference), Evidence::Agrees),
            Seen::Fails(index, evidence) => {
                let note = vagueness(n, pairs, *index);
                ((Ruling::Fails(self.sharp_witness(n, &pass, pairs, *index)), note), *evidence)
            }
            Seen::Open => {
                let note = format!(
                    "at n = {n}, the two sides cannot be told apart, nor shown to agree{cause}"
                );
                ((Ruling::Open, Some(note)), Evidence::Agrees)
            }
        })))
    }

    fn tie(&self, n: &Integer, difference: &Real) -> Noted {
        let note = format!("at n = {n}, the two sides agree to within {}", within(difference));
        match self.relation.allows(Ordering::Equal) {
            true => (Ruling::Holds(None), Some(note)),
            false => {
                (Ruling::Open, Some(format!("{note}, so a strict inequality cannot be decided")))
            }
        }
    }

    /// The verdict stands already; this only gives the witness its digits.
    fn sharp_witness(&self, n: &Integer, pass: &Pass, pairs: &Pairs, index: [usize; 3]) -> Witness {
        let sides = pairs.array.at(index).iter().filter(|side| !side.is_rough());
        let accuracy = sides.map(Real::accurate_bits).fold(f64::INFINITY, f64::min);
        let sharper = pass.at(pass.bits + 16 + (f64::from(self.goal.bits) - accuracy) as u32);
        match accuracy.is_finite().then(|| self.enclose(n, &sharper)) {
            Some(Ok(sharper)) => sharper.read(|pairs| self.witness(n, pairs, index)),
            Some(Err(_)) | None => self.witness(n, pairs, index),
        }
    }

    fn witness(&self, n: &Integer, pairs: &Pairs, index: [usize; 3]) -> Witness {
        let [left, right] = pairs.array.at(index);
        Witness::new(
            crate::input::N::of(n),
            pairs.index(index),
            printed_apart(left, right, self.effort.digits),
        )
    }
}
