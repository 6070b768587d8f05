//! `definitions`: the names and functions of the prelude.

use super::result::Definition;
use crate::error::{Error, Result, suggestion};
use crate::query::prelude;

/// All of them, or the one that has this name.
pub fn definitions(name: Option<&str>) -> Result<Vec<Definition>> {
    let all = || prelude::definitions().iter();
    let shown = |own: &crate::formula::Definition| Definition {
        name: own.head.clone(),
        about: own.about.clone(),
        formula: own.formula.place().text().into(),
        assume: own.assumptions.iter().map(|place| place.text().into()).collect(),
        source: own.source.clone(),
    };
    let found: Vec<Definition> =
        all().filter(|own| name.is_none_or(|name| name == own.name())).map(shown).collect();
    match name.filter(|_| found.is_empty()) {
        Some(name) => Err(Error::input(format!(
            "no built-in definition has the name `{name}`{}",
            suggestion(name, all().map(|own| own.name()))
        ))),
        None => Ok(found),
    }
}
