//! Lists of values, such as `1,2,5`, `2..20:2` and `10..1e6:x10`.

use rug::ops::Pow;
use rug::{Integer, Rational};

use crate::error::{Error, Place, Result};
use crate::formula::{Expr, Node};
use crate::limits;
use crate::number::Real;

/// The sample sizes of a list.
pub(super) fn read_sizes(list: &Place) -> Result<Vec<Integer>> {
    let size = |formula: Expr| match rational(&formula)? {
        n if !n.is_integer() || n < 1 => {
            Err(formula.place().error("n must be a whole number, 1 or more"))
        }
        n if n > u64::MAX && n > Integer::from(10).pow(limits::N_DIGITS) => {
            Err(too_large(formula.place()))
        }
        n => Ok(n.into_numer_denom().0),
    };
    read_list(list)?.into_iter().map(size).collect()
}

/// The items of a list, with its ranges written out.
pub fn read_list(list: &Place) -> Result<Vec<Expr>> {
    let mut values = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for (at, character) in list.text().char_indices().chain([(list.text().len(), ',')]) {
        depth += i32::from(character == '(') - i32::from(character == ')');
        if character != ',' || depth > 0 && at < list.text().len() {
            continue;
        }
        let item = list.part(start..at);
        start = at + 1;
        match split(&item, "..") {
            Some((first, rest)) => values.extend(range(&item, &first, &rest)?),
            None => values.push(Expr::parse(&item)?),
        }
        if values.len() > limits::LIST_LENGTH {
            return Err(too_long(list));
        }
    }
    Ok(values)
}

fn split(place: &Place, separator: &str) -> Option<(Place, Place)> {
    let at = place.text().find(separator)?;
    Some((place.part(0..at), place.part(at + separator.len()..place.text().len())))
}

fn range(item: &Place, first: &Place, rest: &Place) -> Result<Vec<Expr>> {
    let number = |place: &Place| rational(&Expr::parse(place)?);
    let (last, step) =
        split(rest, ":").map_or((rest.clone(), None), |(last, step)| (last, Some(step)));
    let (mut value, last) = (number(first)?, number(&last)?);
    let (increment, factor) = match &step {
        None => (1.into(), 1.into()),
        Some(step) => {
            match split(step, "x").filter(|(before, _)| before.text().trim().is_empty()) {
                Some((_, factor)) => (0.into(), number(&factor)?),
                None => (number(step)?, 1.into()),
            }
        }
    };
    if value > last {
        return Err(item.error("this range is empty: it starts above its end"));
    }
    if factor < 1 || increment < 0 || Rational::from(&value * &factor) + &increment <= value {
        return Err(item.error(
            "this range never ends: a step must be above 0, and a factor above 1 from a start above 0",
        ));
    }
    if increment > 0 && Rational::from(&last - &value) / &increment >= limits::LIST_LENGTH {
        return Err(too_long(item));
    }
    let mut values = Vec::new();
    while value <= last {
        if value.numer().significant_bits().max(value.denom().significant_bits())
            > 4 * limits::N_DIGITS
        {
            return Err(too_large(item));
        }
        values.push(Expr::number(value.clone(), item.clone()));
        value = value * &factor + &increment;
    }
    Ok(values)
}

fn too_long(place: &Place) -> Error {
    Error::limit(format!("a list may have at most {} values", limits::LIST_LENGTH)).at(place)
}

fn too_large(place: &Place) -> Error {
    Error::limit(format!("a number in a list may have at most {} digits", limits::N_DIGITS))
        .at(place)
}

/// The exact value of a formula with no names.
fn rational(formula: &Expr) -> Result<Rational> {
    if let Node::Number(value) = formula.node() {
        return Ok(value.clone());
    }
    let value = formula.constant(64)?;
    match value.as_rational() {
        Some(value) => Ok(value.clone()),
        None if matches!(&value, Real::Ball(ball) if ball.largest().log2() > 64.0) => {
            Err(too_large(formula.place()))
        }
        None => Err(formula.place().error("expected a whole number, a decimal or a fraction")),
    }
}
