//! `series`: the first terms of a formula as n grows.

use num_traits::Zero;
use rug::Integer;

use super::remainder::{Bracket, bracket, digits_needed};
use super::result::{
    Context, Entry, Expansion, Exponent, Part, Printed, Remainder, Rest, SeriesTerm,
};
use super::{Settings, closed_form, for_each_model, general, request};
use crate::asymptotics::{Listing, listings};
use crate::error::{Error, Result};
use crate::evidence::{Evidence, Known, Stated};
use crate::family::Model;
use crate::input::{N, Sizes};
use crate::limits;
use crate::number::expansion::{Monomial, Residue, Term};
use crate::number::{Decimal, Order, Real};
use crate::query::{Effort, Query};

/// The certified expansion of a formula, for each model of the sweep.
pub fn series(model: &Model, request: &request::Series, settings: &Settings) -> Result<Expansion> {
    if request.order > limits::SERIES_ORDER {
        return Err(Error::limit(format!(
            "a series may have an order of at most {}",
            limits::SERIES_ORDER
        )));
    }
    let order = i64::from(request.order);
    let from = request.from.as_ref().map(Sizes::only).transpose()?;
    let is_general = model.is_any() || !request.symbolic.is_empty();
    if is_general && from.is_some() {
        return Err(Error::input(
            "a remainder is bounded only where the coefficients are numbers; leave out `--from`",
        ));
    }

    let found = settings.run(|effort| {
        let run = |query: &Query| match is_general {
            true => general::series(query, &request.symbolic, order, effort),
            false => of_model(query, order, from.as_ref(), effort),
        };
        for_each_model(
            (model, &request.set, &request.symbolic),
            &request.formula,
            (order + 1) as f64,
            effort,
            run,
        )
    })?;
    let evidence = found.iter().map(Stated::evidence).max().unwrap_or(Evidence::Certified);
    let (mut terms, mut rests, mut covered) = (Vec::new(), Vec::new(), order);
    let (mut remainders, mut context) = (Vec::new(), Context::default());
    for printed in found.into_iter().map(Stated::into_value) {
        context.join(printed.context)?;
        terms.extend(printed.terms);
        rests.extend(printed.rest);
        remainders.extend(printed.remainder);
        covered = covered.min(printed.order);
    }
    if settings.exact
        && !is_general
        && (evidence > Evidence::Certified || terms.iter().any(|term| term.exact.is_none()))
    {
        return Err(Error::limit(
            "this cannot be done exactly: the coefficients are rational only where the limiting posterior is",
        ));
    }
    let first = terms.first().and_then(|term| term.factor.clone());
    let factor = first.filter(|first| terms.iter().all(|term| term.factor.as_ref() == Some(first)));
    let (model, quantity) = (model.name().into(), request.formula.clone());
    let remainder = (remainders.len() == 1).then(|| remainders.remove(0));
    Ok(Expansion {
        model,
        quantity,
        order: covered,
        evidence,
        factor,
        context,
        terms,
        rests,
        remainder,
        remainders,
    })
}

fn of_model(
    query: &Query,
    order: i64,
    from: Option<&Integer>,
    effort: &Effort,
) -> Result<Vec<Stated<Printed>>> {
    let digits = from.map_or(effort.digits, |from| digits_needed(order, from, effort.digits));
    let found = listings(query, order, digits, &effort.budget)?.map(|(shape, listings)| {
        let part = |listing: &Listing| Part {
            entry: Entry::of(&shape, listing.index),
            residue: (listing.residue != Residue::ALL)
                .then_some([listing.residue.remainder, listing.residue.modulus]),
            params: query.model.params().clone(),
        };
        Vec::from_iter(listings.into_iter().map(|listing| (part(&listing), listing)))
    });
    let print = |(part, listing): (Part, Listing)| {
        let remainder = |from| {
            let Bracket { power, lower, upper } = bracket(query, &listing, from, effort)?;
            Ok(Remainder {
                from: N::of(from),
                power: Exponent::of(&power, digits),
                lower,
                upper,
                part: part.clone(),
            })
        };
        Ok(Printed {
            remainder: from.map(remainder).transpose()?,
            ..printed(&listing, &part, effort.digits)
        })
    };
    let stated =
        |found: Known<Printed>| found.state(|printed| (printed.clone(), Evidence::Certified));
    found.each().map(|found| found.try_map(print).map(stated)).collect()
}

fn printed(listing: &Listing, part: &Part, digits: u32) -> Printed {
    let term = |Term { coefficient, scale, .. }: &Term| {
        let Decimal { value, radius } = Decimal::of(coefficient, digits);
        let others = scale.past_log();
        SeriesTerm {
            power: Exponent::of(&-scale.power(0), digits),
            logs: Exponent::of(&scale.power(1), digits),
            factor: (!others.is_one()).then(|| others.formula(digits)),
            formula: None,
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
    Printed {
        terms: with_zeros(listing).iter().map(term).collect(),
        rest,
        remainder: None,
        context: Context::default(),
        order: listing.order,
    }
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
