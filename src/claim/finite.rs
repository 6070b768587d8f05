//! Comparisons at given n.

use std::cmp::Ordering;

use rug::Integer;

use super::verdict::{Outcome, Verdict, Witness, printed_apart};
use crate::engine::{Enclosure, Evidence, Goal, Method, Query, Settings};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::formula::{Expr, Relation};
use crate::model::Model;
use crate::number::{Decimal, Real, Scalar};

/// Exact arithmetic is used unasked where it should take no longer than this.
const CHEAP_SECONDS: f64 = 0.1;

/// The two sides of a comparison, made from formulas on one model or on several.
pub struct Sides {
    pub parts: Vec<(Model, Vec<Expr>)>,
    /// From the values of all the formulas, in order.
    pub combine: fn(Vec<Enclosure>) -> Result<Vec<Enclosure>>,
}

impl Sides {
    pub fn of_one_model(model: &Model, formulas: Vec<Expr>) -> Self {
        Self { parts: vec![(model.clone(), formulas)], combine: Ok }
    }
}

struct Comparison<'a> {
    sides: &'a Sides,
    queries: Vec<Query<'a>>,
    relation: Relation,
    digits: u32,
    goal: Goal,
}

/// The two sides, entry by entry.
type Pairs = Enclosure<[Real; 2]>;

pub fn decide(
    sides: &Sides,
    relation: Relation,
    sizes: &[Integer],
    settings: &Settings,
) -> Result<Outcome> {
    let comparison = Comparison::new(sides, relation, settings)?;
    // The fast methods assume identities that equalities claim, so they would compare a number with itself.
    let comparison = if relation == Relation::Equal {
        comparison.by(Method::Definition, settings.exact)
    } else {
        comparison
    };
    comparison
        .queries
        .iter()
        .try_for_each(|query| query.check_budget(sizes, comparison.first_bits(), 1))?;
    let mut outcome = Outcome::holds(Evidence::Exact, None);
    for n in sizes {
        outcome = outcome.and(comparison.decide_at(n).or_else(|error| {
            match (error.kind(), error.remedy()) {
                (ErrorKind::Limit, _) => {
                    Ok(Outcome::undecided(Verdict::Inconclusive, error.message()))
                }
                (_, Remedy::Skip) => {
                    Err(error.restated(ErrorKind::Input, |cause| format!("{cause} at n = {n}")))
                }
                _ => Err(error),
            }
        })?);
        if outcome.verdict == Verdict::Refuted {
            break;
        }
    }
    Ok(outcome)
}

/// The two sides at `n` and at the entry `index` of the arrays.
pub fn sides_at(
    sides: &Sides,
    n: &Integer,
    index: [usize; 3],
    settings: &Settings,
) -> Result<Witness> {
    let comparison = Comparison::new(sides, Relation::Equal, settings)?;
    let pairs = comparison.enclose(n, comparison.goal.first() + 128)?;
    Ok(comparison.witness(n, &pairs, index))
}

impl<'a> Comparison<'a> {
    fn new(sides: &'a Sides, relation: Relation, settings: &'a Settings) -> Result<Self> {
        let queries: Vec<Query> = sides
            .parts
            .iter()
            .map(|(model, formulas)| Query::new(model, formulas, settings))
            .collect::<Result<_>>()?;
        let goal = queries[0].limited(Goal::digits(settings.digits()));
        Ok(Self { sides, queries, relation, digits: settings.digits(), goal })
    }

    fn by(&self, method: Method, exact: bool) -> Self {
        let mut queries = self.queries.clone();
        queries.iter_mut().for_each(|query| (query.method, query.exact) = (method, exact));
        Self { queries, ..*self }
    }

    fn first_bits(&self) -> u32 {
        if self.relation == Relation::Equal { self.goal.first() } else { 32 }
    }

    fn enclose(&self, n: &Integer, bits: u32) -> Result<Pairs> {
        let found: Vec<Vec<Enclosure>> =
            self.queries.iter().map(|query| query.enclose(n, bits)).collect::<Result<_>>()?;
        let sides = (self.sides.combine)(found.concat())?;
        let (left, right) = (&sides[0], &sides[1]);
        let with_labels = if left.array.shape() == [0; 3] { right } else { left };
        Ok(with_labels
            .with(left.array.zip(&right.array, |left, right| [left.clone(), right.clone()])?))
    }

    fn decide_at(&self, n: &Integer) -> Result<Outcome> {
        let exact = self.by(Method::Definition, true);
        let is_cheap = exact
            .queries
            .iter()
            .all(|query| query.cost(n, 64).is_ok_and(|seconds| seconds <= CHEAP_SECONDS));
        if is_cheap { exact.pursue(n) } else { self.pursue(n) }
    }

    fn pursue(&self, n: &Integer) -> Result<Outcome> {
        let (mut bits, mut first_width) = (self.first_bits(), None);
        loop {
            let pairs = match self.enclose(n, bits) {
                Ok(pairs) => pairs,
                Err(error) => {
                    bits = self.goal.recover(error, bits)?;
                    continue;
                }
            };
            let (mut evidence, mut open) = (Evidence::Exact, Vec::new());
            for (index, pair) in pairs.array.entries() {
                let decided_by = pairs.evidence(&pair[0]).max(pairs.evidence(&pair[1]));
                match ordering(pair) {
                    Some(ordering) if self.relation.allows(ordering) => {
                        evidence = evidence.max(decided_by)
                    }
                    Some(_) => {
                        return Ok(self.refutation(n, bits, pairs.clone(), index, decided_by));
                    }
                    None => open.push(pair),
                }
            }
            if open.is_empty() {
                return Ok(Outcome::holds(evidence, None));
            }
            let agrees = evidence.max(Evidence::Agrees).max(pairs.evidence(&Real::Undefined));
            let accuracy = open
                .iter()
                .flat_map(|pair| pair.iter())
                .map(Real::accurate_bits)
                .fold(f64::INFINITY, f64::min);
            let is_equality = self.relation == Relation::Equal;
            if is_equality && accuracy >= f64::from(self.goal.bits) {
                return Ok(Outcome::holds(agrees, Some(self.digits)));
            }
            let width = open
                .iter()
                .map(|[left, right]| (left.clone() - right).log2_size())
                .fold(f64::NEG_INFINITY, f64::max);
            let first_width = *first_width.get_or_insert(width);
            if let Some(next) = self.goal.after(bits).filter(|_| pairs.dead_end.is_none()) {
                bits = next;
                continue;
            }
            // A tie narrows as the precision grows; a jump, a pole or an underflow does not.
            if pairs.dead_end.is_some()
                || !width.is_finite()
                || width > first_width - 100.0 && accuracy < f64::from(self.goal.cap / 2)
            {
                return Err(Error::limit(format!(
                    "at n = {n}, the two sides cannot be told apart, nor shown to agree"
                )));
            }
            return self.tie(n, &pairs, open[0], agrees);
        }
    }

    /// The sides agree at the precision cap.
    fn tie(
        &self,
        n: &Integer,
        pairs: &Pairs,
        [left, right]: &[Real; 2],
        evidence: Evidence,
    ) -> Result<Outcome> {
        let within = Decimal::of(&(left.clone() - right), 1).radius;
        let note = format!("at n = {n}, the two sides agree to within {within}");
        if !self.relation.allows(Ordering::Equal) {
            return Err(Error::limit(format!("{note}, so a strict inequality cannot be decided")));
        }
        if matches!(pairs.method, "lattice" | "replica") {
            // The tie may be an identity that the method assumes.
            let check = Self {
                goal: Goal { cap: self.goal.first() + 200, ..self.goal },
                ..self.by(Method::Definition, false)
            }
            .pursue(n)?;
            if check.verdict != Verdict::Holds {
                return Ok(check);
            }
        }
        Ok(Outcome {
            note: Some(note),
            ..Outcome::holds(evidence, (self.relation == Relation::Equal).then_some(self.digits))
        })
    }

    fn refutation(
        &self,
        n: &Integer,
        bits: u32,
        pairs: Pairs,
        index: [usize; 3],
        evidence: Evidence,
    ) -> Outcome {
        // The verdict stands already; this only gives the witness its digits.
        let accuracy = pairs
            .array
            .at(index)
            .iter()
            .filter(|side| !side.is_rough())
            .map(Real::accurate_bits)
            .fold(f64::INFINITY, f64::min);
        let sharper = accuracy.is_finite().then(|| {
            self.enclose(n, bits + 16 + (f64::from(self.goal.bits) - accuracy) as u32).ok()
        });
        Outcome::refuted(evidence, self.witness(n, &sharper.flatten().unwrap_or(pairs), index))
    }

    fn witness(&self, n: &Integer, pairs: &Pairs, index: [usize; 3]) -> Witness {
        let [left, right] = pairs.array.at(index);
        let [left, right] = printed_apart(left, right, self.digits);
        Witness { n: n.to_string(), index: pairs.index(index), left, right }
    }
}

fn ordering([left, right]: &[Real; 2]) -> Option<Ordering> {
    if left.is_infinite() && left == right {
        Some(Ordering::Equal)
    } else {
        (left.clone() - right).sign()
    }
}
