//! Estimated expansions: the choice of nodes, the values there, and the fit in a known basis.

use num_traits::Zero;
use rayon::prelude::*;
use rug::Integer;

use crate::error::{Error, Result};
use crate::evidence::{Known, Provenance};
use crate::extrapolate::{Design, Estimate, Fitting};
use crate::family::{Atom, Basis, Family, Fitter, Growing, Nodes};
use crate::formula::Formula;
use crate::measure::{Answer, Answers, Question, Symbol};
use crate::number::expansion::Residue;
use crate::number::{Arithmetic, Enclosure, Expansion, Magnitude, Order, Real};
use crate::precision::{FIRST_LENGTH, Goal, Pass};
use crate::query::Query;

/// Enormous n are taken at once if they cost less than this. Otherwise moderate n come first.
const CHEAP_SECONDS: f64 = 0.5;
/// Moderate nodes: as many as the first, unless they cost over `FIRST_SECONDS`, and no fewer than the second.
const COUNTS: (u32, u32) = (36, 10);
const FIRST_SECONDS: f64 = 10.0;
/// Once there is an answer, more digits are pursued only with nodes that cost less than this.
const PURSUIT_SECONDS: f64 = 1.0;
/// A fit in the right basis gains digits with every node. With fewer bits than these, it has not settled.
const SETTLED_BITS: f64 = 12.0;
/// An estimate refutes only if it misses by this many times its error.
const CLEAR_MISS: f64 = 16.0;
/// No fit starts later than at two to this power.
const LATEST_ONSET: f64 = 3000.0;

pub struct Sampler<'a> {
    pub query: &'a Query<'a>,
    pub request: Growing<'a>,
    pub fitting: Fitting,
}

/// The n to sample at, and the accuracy that the values there need.
struct Grid {
    sizes: Vec<Integer>,
    bits: u32,
}

/// The expansions from one grid, with the fewest bits to which a wanted coefficient is known.
type Fitted = Known<(Vec<Answer<Expansion>>, f64)>;

/// Atoms that one method serves.
struct Group<'a> {
    sampler: &'a Sampler<'a>,
    query: Query<'a>,
    atoms: Vec<&'a Atom>,
    nodes: &'a Nodes,
}

impl Fitter for Sampler<'_> {
    fn values(
        &self,
        family: &dyn Family,
        formulas: Vec<Formula<Symbol>>,
        n: &Integer,
    ) -> Result<Answers> {
        if formulas.is_empty() {
            return Ok(Known::new(Vec::new(), Provenance::FORMULA));
        }
        let (query, pass) = (self.on(family, formulas), self.request.pass);
        Ok(query.values(n, goal(pass.bits), &pass.budget)?.into_iter().collect())
    }

    fn fit(
        &self,
        family: &dyn Family,
        atoms: &[Atom],
        nodes: &Nodes,
    ) -> Result<Answers<Expansion>> {
        // A quantity that needs every type must not hold the others to small n.
        let is_slow = |atom: &Atom| {
            let needs = Question::new(vec![atom.formula.clone()]).needs;
            needs.needs_every_type() || needs.has_samples()
        };
        let mut found = Vec::new();
        for slow in [false, true] {
            let (places, atoms): (Vec<usize>, Vec<&Atom>) =
                atoms.iter().enumerate().filter(|(_, atom)| is_slow(atom) == slow).unzip();
            if !atoms.is_empty() {
                self.request.require_residue(&nodes.period)?;
                let query =
                    self.on(family, atoms.iter().map(|atom| atom.formula.clone()).collect());
                found.extend(
                    places
                        .into_iter()
                        .zip(Group { sampler: self, query, atoms, nodes }.fit()?.each()),
                );
            }
        }
        found.sort_by_key(|(at, _)| *at);
        Ok(found.into_iter().map(|(_, answer)| answer).collect())
    }
}

/// A sign or an order decides a claim as a miss does, so it needs the same margin.
pub(super) fn signless_if_near_zero(coefficient: Real) -> Real {
    let ball = coefficient.ball(0).into_owned();
    match coefficient.is_nonzero() && !is_apart(&coefficient, &Real::zero()) {
        true => Real::Ball(ball.clone().widened(ball.largest())),
        false => coefficient,
    }
}

/// Whether an estimate misses a value by far more than its error.
pub fn is_apart(estimate: &Real, value: &Real) -> bool {
    let Real::Ball(ball) = estimate else { return (estimate.clone() - value).is_nonzero() };
    (Real::Ball(ball.clone().widened(ball.radius() * Magnitude::new(CLEAR_MISS, 0))) - value)
        .is_nonzero()
}

/// A sample that holds zero is not pursued further than one that does not.
fn goal(bits: u32) -> Goal {
    Goal { bits, spare_bits: bits }
}

impl Sampler<'_> {
    fn on<'b>(&'b self, family: &'b dyn Family, formulas: Vec<Formula<Symbol>>) -> Query<'b> {
        Query { family, question: Question::new(formulas), exact: false, ..*self.query }
    }
}

impl Group<'_> {
    fn pass(&self) -> &Pass {
        self.sampler.request.pass
    }

    /// How many coefficients a limit needs: those of the terms that grow, and one more.
    fn wanted(&self, basis: &Basis) -> usize {
        let grows = |scale: &&_| {
            crate::number::expansion::Monomial::growth(scale, self.sampler.request.horizon())
                .is_ok_and(|x| x.is_gt())
        };
        1 + basis.scales.iter().take_while(grows).count() + self.pass().length - FIRST_LENGTH
    }

    fn size(&self, multiple: Integer) -> Integer {
        let Residue { remainder, modulus } = self.sampler.request.horizon().residue;
        multiple * modulus + remainder
    }

    /// So far out that each term is below the one before by all the digits wanted.
    fn far(&self) -> Grid {
        let (bits, steps) = (self.pass().bits.max(64), self.nodes.steps);
        // A formula that cancels needs later coefficients, and shows that by asking again.
        let wanted = self.atoms.iter().map(|atom| self.wanted(&atom.basis)).max().unwrap_or(0)
            as u32
            + self.pass().earlier.min(4);
        let first = bits * steps + self.nodes.log_onset as u32;
        let sizes = (0..wanted + 3).map(|j| self.size(Integer::from(1) << (first + 2 * j * steps)));
        Grid { sizes: sizes.collect(), bits: wanted * (bits + 8) + 48 }
    }

    /// Evenly spaced, with the last three quarters past the onset, and then `widened` times as far.
    fn near(&self, count: u32, widened: u32) -> Grid {
        let modulus = self.sampler.request.horizon().residue.modulus;
        let step = ((Integer::from(4) << self.nodes.log_onset.ceil() as u32) / (count * modulus)
            + 1u32)
            * widened;
        // Extrapolation from close nodes magnifies the radii by about as many digits as it gains.
        Grid {
            sizes: (2..=count).map(|j| self.size(step.clone() * j)).collect(),
            bits: 2 * self.pass().bits + 100,
        }
    }

    /// For all the residues.
    fn seconds(&self, grid: &Grid, share_of_last: f64) -> Result<f64> {
        let pass = Pass::first(goal(grid.bits), &self.pass().budget);
        let last = match self.query.seconds(&grid.sizes[grid.sizes.len() - 1], &pass) {
            Err(error) if error.is_refusal() => f64::INFINITY,
            seconds => seconds?,
        };
        let residues = self.sampler.request.horizon().residue.modulus;
        Ok(last * share_of_last * grid.sizes.len() as f64 * f64::from(residues))
    }

    fn fit(&self) -> Result<Answers<Expansion>> {
        if self.nodes.log_onset > LATEST_ONSET {
            return Err(Error::limit("the model takes its large-n form only past any n in reach"));
        }
        let is_tiny = self.atoms.iter().any(|atom| atom.basis.factor.is_exponential());
        let (far, budget) = (self.far(), &self.pass().budget);
        let far_seconds = if is_tiny { f64::INFINITY } else { self.seconds(&far, 1.0)? };
        let found = match far_seconds < CHEAP_SECONDS {
            true => self.on_grid(&far),
            false => self.at_moderate_n().or_else(|error| {
                match error.is_refusal() && budget.affords(far_seconds) {
                    true => self.on_grid(&far),
                    false => Err(error),
                }
            }),
        }?;
        let unchecked =
            if self.nodes.is_checked { 0.0 } else { self.pass().tolerance.scale.places() };
        if found.read(|(_, bits)| *bits < SETTLED_BITS + unchecked) {
            return Err(Error::limit(
                "the values at finite n do not settle into the form that they should have",
            ));
        }
        Ok(found.map(|(answers, _)| answers))
    }

    fn at_moderate_n(&self) -> Result<Fitted> {
        let (mut count, budget) = (COUNTS.0, &self.pass().budget);
        let is_dear = |seconds: f64| seconds > FIRST_SECONDS || !budget.affords(seconds);
        while count > COUNTS.1 && is_dear(self.seconds(&self.near(count, 1), 0.5)?) {
            count = count * 2 / 3;
        }
        let first = self.near(count, 1);
        let what = format!(
            "extrapolation from n up to {}, where this model settles,",
            first.sizes[first.sizes.len() - 1]
        );
        budget.announce(&what, self.seconds(&first, 0.5)?)?;
        let accuracy = |found: &Fitted| found.read(|(_, bits)| *bits);
        let mut best = self.on_grid(&first)?;
        for widened in (1..10).map(|k| 4u32.pow(k)) {
            if accuracy(&best) >= f64::from(self.pass().bits) {
                return Ok(best);
            }
            let grid = self.near(count, widened);
            let seconds = self.seconds(&grid, 0.5)?;
            if seconds > PURSUIT_SECONDS || !budget.affords(seconds) {
                break;
            }
            let next = self.on_grid(&grid)?;
            if accuracy(&next) > accuracy(&best) || accuracy(&best) < SETTLED_BITS {
                best = next;
            }
        }
        self.pass().exhaust("the fit has no more digits to give");
        Ok(best)
    }

    fn on_grid(&self, grid: &Grid) -> Result<Fitted> {
        let (query, budget) = (&self.query, &self.pass().budget);
        let at = |n: &Integer| {
            Ok(query.values(n, goal(grid.bits), budget)?.into_iter().collect::<Answers>())
        };
        let samples: Vec<Result<Answers>> = grid.sizes.par_iter().map(at).collect();
        let samples: Known<Vec<Vec<Answer>>> = samples.into_iter().collect::<Result<_>>()?;
        let fitted = samples.try_map(|samples| {
            let of_atom = |(at, atom): (usize, &&Atom)| {
                self.of_atom(atom, grid, samples.iter().map(|x| &x[at]).collect())
            };
            self.atoms.iter().enumerate().map(of_atom).collect::<Result<Known<Vec<_>>>>()
        })?;
        let all = Known::new((), self.sampler.fitting.provenance())
            .zip(fitted)
            .and_then(|((), fitted)| Ok(fitted))?;
        Ok(all.map(|all| {
            let bits = all.iter().map(|(_, bits)| *bits).fold(f64::INFINITY, f64::min);
            (all.into_iter().map(|(answer, _)| answer).collect(), bits)
        }))
    }

    fn of_atom(
        &self,
        atom: &Atom,
        grid: &Grid,
        samples: Vec<&Answer>,
    ) -> Result<Known<(Answer<Expansion>, f64)>> {
        let (first, prec) = (samples[0], grid.bits + 64);
        if samples.iter().any(|other| other.array.shape() != first.array.shape()) {
            let advice = "reduce it, as with `mean_i`";
            return Err(Error::limit(format!(
                "the entries of this array change with n, so they have no limits; {advice}"
            )));
        }
        let sizes: Vec<Real> =
            grid.sizes.iter().map(|n| Real::exact(n, prec + 8 * COUNTS.0).rounded()).collect();
        let functions = &atom.basis.scales[..atom.basis.scales.len().min(sizes.len())];
        let design = Design::new(&sizes, functions);
        let factors: Vec<Real> = sizes.iter().map(|n| atom.basis.factor.at(n)).collect();
        let entry = |index: [usize; 3]| {
            self.pass().budget.check_clock()?;
            let values = samples
                .iter()
                .zip(&factors)
                .map(|(sample, factor)| sample.array.at(index).clone() / factor);
            self.of_entry(&atom.basis, &design, &values.collect::<Vec<_>>())
        };
        let entries = first
            .array
            .entries()
            .map(|(index, _)| entry(index))
            .collect::<Result<Known<Vec<_>>>>()?;
        Ok(entries.map(|entries| {
            let (expansions, bits): (Vec<_>, Vec<f64>) = entries.into_iter().unzip();
            (
                first.with(first.array.refilled(expansions)),
                bits.into_iter().fold(f64::INFINITY, f64::min),
            )
        }))
    }

    fn of_entry(
        &self,
        basis: &Basis,
        design: &Design,
        values: &[Real],
    ) -> Result<Known<(Expansion, f64)>> {
        let (n, wanted) = (self.sampler.request.n(), self.wanted(basis));
        let last = &values[values.len() / 2..];
        if last.iter().all(Real::is_zero) {
            return Ok(Known::new(
                (Expansion::zero(), f64::INFINITY),
                self.sampler.fitting.provenance(),
            ));
        }
        if !values.iter().all(Real::is_bounded) {
            return Err(Error::limit("some of the values at finite n are infinite"));
        }
        let estimates: Vec<Estimate> =
            design.coefficients(values, self.sampler.fitting, wanted + FIRST_LENGTH);
        let coefficients: Known<Vec<Real>> = estimates
            .iter()
            .map(|x| x.known(self.sampler.fitting).map(signless_if_near_zero))
            .collect();
        Ok(coefficients.map(|coefficients| {
            let errors = coefficients.iter().take(wanted).map(|c| c.ball(0).radius().log2());
            let size = coefficients
                .iter()
                .filter(|c| !c.is_rough())
                .take(wanted)
                .map(Real::log2_size)
                .fold(f64::MIN, f64::max);
            let bits = match last.iter().all(Real::is_rough) {
                true => f64::INFINITY,
                false if coefficients.len() < wanted => 0.0,
                false => size - errors.fold(f64::MIN, f64::max),
            };
            let rest = n.term(Real::whole(1), basis.scales[coefficients.len()].clone()).big_o();
            let terms = coefficients
                .into_iter()
                .zip(&basis.scales)
                .map(|(c, scale)| n.term(c, scale.clone()));
            (
                terms.fold(rest, |total, term| total + term)
                    * n.term(Real::whole(1), basis.factor.clone()),
                bits,
            )
        }))
    }
}
