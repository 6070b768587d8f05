//! Expansions in 1/n: the replica sum, or the Gaussian formulas, run over series.

use super::plan::{cost, fast_obstacle};
use super::query::Found;
use super::replica::{self, Reach};
use super::scope::Values;
use super::statistics::{self, Wanted, components};
use super::{Enclosure, Query, finite, gaussian};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::model::{Constants, Discrete, Kind, Size};
use crate::number::{Scalar, Series};

fn none(reason: &str) -> Error {
    Error::limit(format!(
        "there is no expansion in 1/n to compute: {reason}; `limit` can still extrapolate"
    ))
}

/// Lengths past the order asked for, at which an order that is still unknown is given up.
const SPARE_LENGTH: i64 = 12;

impl Query<'_> {
    /// The formulas' expansions, each known through 1/n^`order` at least, with coefficients good to about `bits`.
    pub fn expand(&self, order: i64, bits: u32) -> Result<Vec<Enclosure<Series>>> {
        let (mut length, mut last_known) = (3, None);
        loop {
            let expansions =
                self.expand_with(length as usize, bits).map_err(|error| match error.remedy() {
                    Remedy::Skip => error.restated(ErrorKind::Limit, |cause| {
                        cause.replace("is undefined", "has no expansion in whole powers of 1/n")
                    }),
                    _ => error,
                })?;
            let known = expansions
                .iter()
                .flat_map(|x| x.array.values())
                .map(Series::known)
                .min()
                .unwrap_or(i64::MAX);
            if known > order {
                return Ok(expansions);
            }
            if last_known.is_some_and(|last| known <= last) && length > SPARE_LENGTH / 2
                || length > 2 * order.max(0) + 4 * SPARE_LENGTH
            {
                return Err(Error::imprecise(
                    "cannot tell whether a leading coefficient is zero, so the expansion is not known",
                ));
            }
            // A formula can lose terms by cancellation, and may be unknown altogether until a divisor's first term shows.
            length += if known < -SPARE_LENGTH * 100 { 1 } else { order + 1 - known };
            last_known = Some(known);
        }
    }

    fn expand_with(&self, length: usize, bits: u32) -> Result<Vec<Enclosure<Series>>> {
        // Each order costs a few bits, in the differences of moments.
        let prec = (bits + 8 * length as u32 + 32).next_multiple_of(64);
        let constants = self.model.constants(Size::symbolic(length, prec))?;
        let is_plain = self.needs.is_empty();
        let found = match &*self.model.kind {
            _ if is_plain => Found::new(constants, Values::default(), "series"),
            Kind::Gaussian(model) => {
                let values =
                    gaussian::measures(&model.instantiate(&constants)?, &constants, &self.needs)?;
                Found::new(constants, values, "series")
            }
            Kind::BetaBernoulli(_) => {
                return Err(none("the Beta-Bernoulli informations have terms in log n"));
            }
            Kind::Discrete(model) if model.is_interval() => {
                return Err(none("an interval of hypotheses has no certified coefficients"));
            }
            Kind::Discrete(model) if model.data.has_positions() => {
                return Err(none("the series needs i.i.d. data or a mixture"));
            }
            Kind::Discrete(model) => self.by_replicas(model, constants, length)?,
        };
        self.apply(found)
    }

    fn by_replicas(
        &self,
        discrete: &Discrete,
        constants: Constants<Series>,
        length: usize,
    ) -> Result<Found<Series>> {
        let model = discrete.instantiate(&constants, None)?;
        if let Some(found) = self.without_sums(&model, &constants)? {
            return Ok(found);
        }
        if let Some(obstacle) = fast_obstacle(&model, &self.needs) {
            return Err(none(obstacle));
        }
        let mut parts = components(&model)?;
        let is_bounded = |x: &Series| !x.is_undefined() && x.decay() >= 0;
        if !parts.iter().all(|part| part.centred.exponents.iter().flatten().all(is_bounded)) {
            return Err(none("gamma grows with n"));
        }
        // Exact and rounded numbers mix slowly, and one rounded number rounds every result anyway.
        let is_exact = |x: &Series| x.coefficient(x.decay()).as_rational().is_some();
        if !parts.iter().all(|part| {
            part.centred.exponents.iter().flatten().chain(&part.centred.limit).all(is_exact)
        }) {
            parts = components(&model.rounded())?;
        }

        let wanted = Wanted::new(&self.needs, &model);
        // No size is asked of a series: the bracket at the last level is its remainder.
        let reach = Reach {
            depth: (length - 1).max(2 + usize::from(wanted.squares)),
            bits: [0.0; 3],
            bound_from: None,
        };
        let each = cost::Sizes::new(&model).replica(reach.depth, 4.0, model.n.prec.into(), wanted)
            * (length * length) as f64
            / 2.0;
        let task =
            self.announce("the series", each * parts.len() as f64)?.part(1.0 / parts.len() as f64);
        let solve = |part| {
            replica::statistics(&part, &model.n, wanted, reach, task)
                .map(|(statistics, _)| (part, statistics))
        };
        let solved: Vec<_> = parts.into_iter().map(solve).collect::<Result<_>>()?;
        let values =
            statistics::measures(&model, &self.needs, &finite::closeness(&model), &solved)?;
        self.completed(&model, Found::new(constants, values, "series"))
    }
}
