//! Lists of values, such as `1,2,5`, `2..20:2` and `10..1e6:x10`.

use rug::ops::Pow;
use rug::{Integer, Rational};

use super::Run;
use crate::error::{Error, Place, Result};
use crate::formula::{Expr, Node};
use crate::limits;
use crate::number::{Arithmetic, Real, size_of};

/// The sample sizes of a list. A range with a fixed step is not written out, and need not end.
pub(super) fn read_sizes(list: &Place) -> Result<Vec<Run>> {
    let size = |n: Rational, place: &Place| match n {
        n if !n.is_integer() || n < 1 => Err(place.error("n must be a whole number, 1 or more")),
        n if n > u64::MAX && n > Integer::from(10).pow(limits::N_DIGITS) => Err(too_large(place)),
        n => Ok(n.into_numer_denom().0),
    };
    let mut runs = Vec::new();
    for item in items(list) {
        match Range::read(&item)? {
            Some(Range { first, last, increment, factor })
                if factor == 1 && increment.is_integer() =>
            {
                let most = last.map(|last| size(last.floor().max(first.clone()), &item));
                let first = size(first, &item)?;
                runs.extend(Run::new(first, most.transpose()?, increment.into_numer_denom().0));
            }
            Some(_) | None => {
                for value in values(&item)? {
                    runs.push(Run::single(size(rational(&value)?, value.place())?));
                }
            }
        }
        if runs.len() > limits::LIST_LENGTH {
            return Err(too_long(list));
        }
    }
    Ok(runs)
}

/// The items of a list, with its ranges written out.
pub fn read_list(list: &Place) -> Result<Vec<Expr>> {
    let mut all = Vec::new();
    for item in items(list) {
        all.extend(values(&item)?);
        if all.len() > limits::LIST_LENGTH {
            return Err(too_long(list));
        }
    }
    Ok(all)
}

/// What stands between the commas that are outside all brackets.
fn items(list: &Place) -> Vec<Place> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in list.text().char_indices().chain([(list.text().len(), ',')]) {
        depth += i32::from(character == '(') - i32::from(character == ')');
        if character == ',' && (depth <= 0 || at == list.text().len()) {
            items.push(list.part(std::mem::replace(&mut start, at + 1)..at));
        }
    }
    items
}

pub(super) fn split(place: &Place, separator: &str) -> Option<(Place, Place)> {
    let at = place.text().find(separator)?;
    Some((place.part(0..at), place.part(at + separator.len()..place.text().len())))
}

/// The name before `=`, and what follows it.
pub fn assignment(place: &Place) -> Option<(String, Place)> {
    let (name, value) = split(place, "=")?;
    Some((name.text().trim().replace('γ', "gamma"), value))
}

/// Each value is `factor` times the one before, plus `increment`.
struct Range {
    first: Rational,
    /// `None` stands for `inf`.
    last: Option<Rational>,
    increment: Rational,
    factor: Rational,
}

impl Range {
    fn read(item: &Place) -> Result<Option<Self>> {
        let Some((first, rest)) = split(item, "..") else { return Ok(None) };
        let number = |place: &Place| rational(&Expr::parse(place)?);
        let (last, step) =
            split(&rest, ":").map_or((rest.clone(), None), |(last, step)| (last, Some(step)));
        let is_endless = Expr::parse(&last)?.constant(64)? == Real::infinity();
        let (first, last) = (number(&first)?, (!is_endless).then(|| number(&last)).transpose()?);
        let (increment, factor): (Rational, Rational) = match &step {
            None => (1.into(), 1.into()),
            Some(step) => {
                match split(step, "x").filter(|(before, _)| before.text().trim().is_empty()) {
                    Some((_, factor)) => (0.into(), number(&factor)?),
                    None => (number(step)?, 1.into()),
                }
            }
        };
        if last.as_ref().is_some_and(|last| first > *last) {
            return Err(item.error("this range is empty: it starts above its end"));
        }
        if factor < 1 || increment < 0 || Rational::from(&first * &factor) + &increment <= first {
            return Err(item.error(
                "this range never ends: a step must be above 0, and a factor above 1 from a start above 0",
            ));
        }
        Ok(Some(Self { first, last, increment, factor }))
    }
}

/// Those of one item.
fn values(item: &Place) -> Result<Vec<Expr>> {
    let Some(Range { first: mut value, last, increment, factor }) = Range::read(item)? else {
        return Ok(vec![Expr::parse(item)?]);
    };
    let last =
        last.ok_or_else(|| item.error("only a range of n with a whole step may run to `inf`"))?;
    if increment > 0 && Rational::from(&last - &value) / &increment >= limits::LIST_LENGTH {
        return Err(too_long(item));
    }
    let mut values = Vec::new();
    while value <= last {
        if size_of(&value) > 4 * limits::N_DIGITS {
            return Err(too_large(item));
        }
        values.push(Expr::number(value.clone(), item.clone()));
        value = value * &factor + &increment;
    }
    Ok(values)
}

pub(super) fn too_long(place: &Place) -> Error {
    Error::limit(format!("a list may have at most {} values", limits::LIST_LENGTH)).at(place)
}

fn too_large(place: &Place) -> Error {
    Error::limit(format!("a number in a list may have at most {} digits", limits::N_DIGITS))
        .at(place)
}

/// The exact value of a formula with no names.
pub(super) fn rational(formula: &Expr) -> Result<Rational> {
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
