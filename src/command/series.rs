//! `series`: the first terms of a formula as n grows.

use num_traits::Zero;

use super::result::{Entry, Expansion, Exponent, Part, Rest, SeriesTerm};
use super::{Settings, check_size, closed_form, in_parallel, parse_formula, request};
use crate::asymptotics::{Listing, listings};
use crate::error::{Error, Result};
use crate::evidence::{Evidence, Stated, plain};
use crate::family::Model;
use crate::limits;
use crate::number::expansion::{Monomial, Residue, Term};
use crate::number::{Decimal, Order, Real};
use crate::query::{Effort, Query};

/// One sequence in print.
struct Printed {
    terms: Vec<SeriesTerm>,
    rest: Option<Rest>,
    order: i64,
}

plain!(Printed);

/// The certified expansion of a formula, for each model of the sweep.
pub fn series(model: &Model, request: &request::Series, settings: &Settings) -> Result<Expansion> {
    if request.order > limits::SERIES_ORDER {
        return Err(Error::limit(format!(
            "a series may have an order of at most {}",
            limits::SERIES_ORDER
        )));
    }
    let order = i64::from(request.order);
    let found = settings.run(|effort| {
        let (formula, models) = ([parse_formula(&request.formula)?], model.sweep(&request.set)?);
        let entries = Query::new(&models[0], &formula, effort)?.entries(&1.into());
        check_size(models.len() as f64 * entries * (order + 1) as f64, effort.digits)?;
        in_parallel(&models, |model| of_model(&Query::new(model, &formula, effort)?, order, effort))
    })?;
    let evidence = found.iter().map(Stated::evidence).max().unwrap_or(Evidence::Certified);
    let (mut terms, mut rests, mut covered) = (Vec::new(), Vec::new(), order);
    for printed in found.into_iter().map(Stated::into_value) {
        terms.extend(printed.terms);
        rests.extend(printed.rest);
        covered = covered.min(printed.order);
    }
    if settings.exact
        && (evidence > Evidence::Certified || terms.iter().any(|term| term.exact.is_none()))
    {
        return Err(Error::limit(
            "this cannot be done exactly: the coefficients are rational only where the limiting posterior is",
        ));
    }
    let first = terms.first().and_then(|term| term.factor.clone());
    let factor = first.filter(|first| terms.iter().all(|term| term.factor.as_ref() == Some(first)));
    let (model, quantity) = (model.name().into(), request.formula.clone());
    Ok(Expansion { model, quantity, order: covered, evidence, factor, terms, rests })
}

fn of_model(query: &Query, order: i64, effort: &Effort) -> Result<Vec<Stated<Printed>>> {
    let found = listings(query, order, effort.digits, &effort.budget)?.map(|(shape, listings)| {
        let part = |listing: &Listing| Part {
            entry: Entry::of(&shape, listing.index),
            residue: (listing.residue != Residue::ALL)
                .then_some([listing.residue.remainder, listing.residue.modulus]),
            params: query.model.params().clone(),
        };
        Vec::from_iter(listings.into_iter().map(|listing| (part(&listing), listing)))
    });
    let print = |(part, listing): &(Part, Listing)| {
        (printed(listing, part, effort.digits), Evidence::Certified)
    };
    Ok(found.each().map(|found| found.state(print)).collect())
}

fn printed(listing: &Listing, part: &Part, digits: u32) -> Printed {
    let term = |Term { coefficient, scale, .. }: &Term| {
        let Decimal { value, radius } = Decimal::of(coefficient, digits);
        let others = scale.past_log();
        SeriesTerm {
            power: Exponent::of(&-scale.power(0), digits),
            logs: Exponent::of(&scale.power(1), digits),
            factor: (!others.is_one()).then(|| others.formula(digits)),
            value,
            radius,
            exact: closed_form(coefficient, true),
            part: part.clone(),
        }
    };
    let rest = listing
        .rest
        .as_ref()
        .map(|rest| Rest { order: rest.scale.formula(digits), part: part.clone() });
    Printed { terms: with_zeros(listing).iter().map(term).collect(), rest, order: listing.order }
}

/// A series in whole powers lists each from its first, or else the last alone, even if it is absent.
fn with_zeros(listing: &Listing) -> Vec<Term> {
    if !listing.is_plain() {
        return listing.terms.clone();
    }
    let power = |term: &Term| -term.scale.power(0).approximate() as i64;
    let first = listing.terms.first().map_or(listing.order, power);
    // Past this, a formula such as n^1e9 + 1 would be nearly all zeros.
    if listing.order - first > 2 * i64::from(limits::SERIES_ORDER) {
        return listing.terms.clone();
    }
    let zero = |at: i64| {
        let scale = Monomial::power_of_n(Real::exact(-at, 0)).with_exponential_of(&listing.factor);
        Term { coefficient: Real::zero(), oscillates: false, scale }
    };
    let at = |at| {
        listing.terms.iter().find(|term| power(term) == at).cloned().unwrap_or_else(|| zero(at))
    };
    (first..=listing.order).map(at).collect()
}
