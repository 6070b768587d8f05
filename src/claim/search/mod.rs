//! The search for a small model that refutes a claim. Doubles steer it, and balls have the last word.

mod candidate;

use fastrand::Rng;
use rayon::prelude::*;
use rug::Integer;

use super::finite::sides_at;
use super::{Outcome, Verdict, Witness};
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::evidence::Evidence;
use crate::family::Model;
use crate::family::finite::sums::in_doubles;
use crate::formula::{Array, Claim, Form, Relation};
use crate::input::Run;
use crate::method::Method;
use crate::model::DataKind;
use crate::number::Order;
use crate::precision::Pass;
use crate::query::{Effort, Query};
use crate::region::Region;
use candidate::Candidate;

/// Where to look.
pub struct Space<'a> {
    pub sizes: &'a [Integer],
    pub seed: u64,
    /// The most hypotheses, and the most outcomes.
    pub most: [usize; 2],
    pub data: &'a [DataKind],
    pub tries: Option<usize>,
}

pub struct Report {
    pub tried: usize,
    /// What the counterexample rests on, if there is one.
    pub evidence: Option<Evidence>,
    /// The counterexample, or else the closest call: the text of its file, and the two sides.
    pub instance: Option<(String, Witness)>,
}

/// With no number of tries given, a search takes about this long, within these counts.
const USUAL_SECONDS: f64 = 4.0;
const USUAL_TRIES: (usize, usize) = (32, 40_000);
/// The accuracy of the balls that steer where doubles cannot.
const STEERING_DIGITS: u32 = 10;
const LARGEST_SIDE: usize = 12;
/// Models in one climb: some random starts, and then steps from the best of them.
const STARTS: usize = 20;
const STEPS: usize = 60;
/// Climbs between two looks at the results. It is fixed, so that threads do not change them.
const BATCH: usize = 8;
/// Beyond this n, factorials overflow a double.
const LARGEST_IN_DOUBLES: u32 = 120;
/// A difference below this, relative to 1 and to the sides, may be the rounding of doubles.
const NOISE: f64 = 1e-11;

/// How near a model comes to refuting the claim, at its worst n and entry.
#[derive(Clone, Copy)]
struct Score {
    /// From -1 to 1, and above 0 for a violation.
    margin: f64,
    is_violation: bool,
    size: usize,
    index: [usize; 3],
}

struct Searcher<'a> {
    claim: &'a Claim,
    sizes: &'a [Integer],
    effort: &'a Effort,
    most: [usize; 2],
    /// For each kind of data that the claim allows, the query on a model of that kind.
    queries: Vec<(DataKind, Query<'a>)>,
}

pub fn search(claim: &Claim, space: &Space, effort: &Effort) -> Result<Report> {
    let Space { sizes, most, .. } = *space;
    if most.iter().any(|most| *most < 2) || space.tries == Some(0) {
        return Err(Error::input("a search needs at least 2 hypotheses, 2 outcomes and 1 try"));
    }
    if most.iter().any(|most| *most > LARGEST_SIDE) {
        return Err(Error::limit(format!(
            "a search takes at most {LARGEST_SIDE} hypotheses and {LARGEST_SIDE} outcomes"
        )));
    }
    let kinds = if space.data.is_empty() { vec![DataKind::Iid] } else { space.data.to_vec() };
    let samples: Vec<Model> = kinds
        .iter()
        .map(|kind| Model::parse(&Candidate::largest(most, *kind).text()))
        .collect::<Result<_>>()?;
    let formulas = [claim.left.clone(), claim.right.clone()];
    let (queries, refusals): (Vec<_>, Vec<_>) = kinds
        .iter()
        .zip(&samples)
        .map(|(kind, model)| Ok((*kind, Query::new(model, &formulas, effort)?)))
        .partition(Result::is_ok);
    // A kind of data outside the hypotheses of a bound is left out, unless all are.
    let queries =
        if queries.is_empty() { refusals } else { queries }.into_iter().collect::<Result<_>>()?;
    let searcher = Searcher { claim, sizes, effort, most, queries };

    let seconds_each = searcher.seconds_each()?;
    let tries = space
        .tries
        .unwrap_or(((USUAL_SECONDS / seconds_each) as usize).clamp(USUAL_TRIES.0, USUAL_TRIES.1));
    let advice = |cause| {
        format!("{cause}; ask for fewer `--tries` or a smaller n, or give a larger `--budget`")
    };
    let task = effort
        .budget
        .announce("the search", seconds_each * tries as f64)
        .map_err(|error| error.reworded(advice))?;
    let length = if matches!(claim.form, Form::At(_)) {
        (STARTS + STEPS).min(tries.div_ceil(BATCH))
    } else {
        1
    };

    let (mut rng, mut tried, mut closest) =
        (Rng::with_seed(space.seed), 0, None::<(Candidate, Score)>);
    while tried < tries {
        let climbs: Vec<Rng> =
            (0..BATCH.min((tries - tried).div_ceil(length))).map(|_| rng.fork()).collect();
        tried += climbs.len() * length;
        task.advance((climbs.len() * length) as f64 / tries as f64)?;
        let summits: Vec<_> =
            climbs.into_par_iter().map(|mut rng| searcher.climb(&mut rng, length)).collect();
        for (candidate, score) in summits.into_iter().flatten() {
            if score.is_violation {
                let small = candidate
                    .clone()
                    .shrunk(|other| searcher.score(other).is_some_and(|score| score.is_violation));
                for text in [small.text(), candidate.text()] {
                    if let Some(outcome) = searcher.refutation(&text)? {
                        return Ok(Report {
                            tried,
                            evidence: outcome.evidence(),
                            instance: outcome.witness.map(|at| (text, at)),
                        });
                    }
                }
            } else if closest.as_ref().is_none_or(|(_, best)| score.margin > best.margin) {
                closest = Some((candidate, score));
            }
        }
    }
    let instance = closest
        .filter(|_| matches!(claim.form, Form::At(_)))
        .map(|(candidate, score)| searcher.closest_call(candidate, score));
    effort.budget.check_clock()?;
    Ok(Report { evidence: None, tried, instance: instance.transpose()? })
}

impl Searcher<'_> {
    fn is_in_doubles(&self) -> bool {
        self.sizes.iter().all(|n| *n <= LARGEST_IN_DOUBLES)
    }

    fn steering(&self, query: &Query) -> Pass {
        Pass::first(query.goal(STEERING_DIGITS), &self.effort.budget)
    }

    /// The estimated time for one model.
    fn seconds_each(&self) -> Result<f64> {
        if !matches!(self.claim.form, Form::At(_)) {
            return Ok(0.02);
        }
        let mut total = 0.0;
        for (_, query) in &self.queries {
            let mut query = query.clone();
            query.method = if self.is_in_doubles() { Method::Definition } else { query.method };
            total += self
                .sizes
                .iter()
                .map(|n| query.seconds(n, &self.steering(&query)))
                .sum::<Result<f64>>()?;
        }
        // Doubles are some twenty times as fast as balls, and most candidates are smaller than the largest.
        Ok(total / self.queries.len() as f64 / if self.is_in_doubles() { 25.0 } else { 1.0 })
    }

    fn climb(&self, rng: &mut Rng, length: usize) -> Option<(Candidate, Score)> {
        let kind = self.queries[rng.usize(..self.queries.len())].0;
        let (mut best, mut step) = (None::<(Candidate, Score)>, 0.3);
        for tried in 0..length {
            let candidate = match &best {
                Some((_, score)) if score.is_violation => break,
                Some((best, _)) if tried * (STARTS + STEPS) >= length * STARTS => {
                    best.nudged(rng, step)
                }
                _ => Candidate::random(rng, self.most, kind),
            };
            match self.score(&candidate) {
                Some(score)
                    if best.as_ref().is_none_or(|(_, best)| {
                        score.is_violation || score.margin > best.margin
                    }) =>
                {
                    (best, step) = (Some((candidate, score)), f64::min(step * 1.5, 0.5));
                }
                _ => step *= 0.95,
            }
        }
        best
    }

    /// `None` where the claim has no value.
    fn score(&self, candidate: &Candidate) -> Option<Score> {
        let Form::At(relation) = self.claim.form else {
            let is_violation = self.refutation(&candidate.text()).ok()?.is_some();
            return Some(Score { margin: 0.0, is_violation, size: 0, index: [0; 3] });
        };
        let mut scores = Vec::new();
        for (size, n) in self.sizes.iter().enumerate() {
            let Some(pairs) = self.sides(candidate, n) else { continue };
            for (index, &(left, right)) in pairs.entries() {
                let excess = match relation {
                    Relation::Equal => (left - right).abs(),
                    Relation::Less | Relation::AtMost => left - right,
                    Relation::Greater | Relation::AtLeast => right - left,
                };
                let scale = left.abs() + right.abs();
                let noise = NOISE * if self.is_in_doubles() { 1.0 + scale } else { scale };
                let is_strict = matches!(relation, Relation::Less | Relation::Greater);
                // A tie that the claim allows says nothing of how near it is to failing.
                if excess.abs() > noise || is_strict && excess == 0.0 {
                    scores.push(Score {
                        margin: excess / (scale + 1e3 * noise),
                        is_violation: excess >= 0.0,
                        size,
                        index,
                    });
                }
            }
        }
        scores
            .into_iter()
            .filter(|score| score.is_violation || !score.margin.is_nan())
            .max_by(|a, b| a.is_violation.cmp(&b.is_violation).then(a.margin.total_cmp(&b.margin)))
    }

    fn sides(&self, candidate: &Candidate, n: &Integer) -> Option<Array<(f64, f64)>> {
        let arrays: Vec<Array<f64>> = if self.is_in_doubles() {
            let found =
                in_doubles(&self.queries[0].1.question, &candidate.at(n), &self.effort.budget);
            found.ok()?.into_iter().map(|side| side.array).collect()
        } else {
            let model = Model::parse(&candidate.text()).ok()?;
            let query = Query::new(
                &model,
                &[self.claim.left.clone(), self.claim.right.clone()],
                self.effort,
            )
            .ok()?;
            let found = query.enclose(n, &self.steering(&query)).ok()?;
            found
                .read(|sides| sides.iter().map(|side| side.array.map(Order::approximate)).collect())
        };
        arrays[0].zip(&arrays[1], |left, right| (*left, *right)).ok()
    }

    /// The refutation of the claim by the model in `text`, if it is one.
    fn refutation(&self, text: &str) -> Result<Option<Outcome>> {
        match super::decide(
            self.claim,
            &Model::parse(text)?,
            &[],
            Region {
                runs: &Vec::from_iter(self.sizes.iter().cloned().map(Run::single)),
                intervals: &[],
            },
            self.effort,
        ) {
            Ok(outcome) => {
                Ok(Some(outcome).filter(|outcome| outcome.verdict() == Verdict::Refuted))
            }
            Err(error)
                if error.kind() == ErrorKind::Interrupted || error.cause() == Cause::OutOfTime =>
            {
                Err(error)
            }
            // The claim has no value on this model.
            Err(_) => Ok(None),
        }
    }

    fn closest_call(&self, candidate: Candidate, score: Score) -> Result<(String, Witness)> {
        let is_as_close = |other: &Candidate| {
            self.score(other)
                .is_some_and(|other| !other.is_violation && other.margin >= 1.05 * score.margin)
        };
        let simple = candidate.shrunk(is_as_close);
        let (text, score) = (simple.text(), self.score(&simple).unwrap_or(score));
        let model = Model::parse(&text)?;
        Ok((text, sides_at(self.claim, &model, &self.sizes[score.size], score.index, self.effort)?))
    }
}
