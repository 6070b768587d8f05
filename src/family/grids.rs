//! Reads the keys `hypotheses` and `outcomes`.

use super::is_taken;
use super::read::Reader;
use crate::error::{Error, Result};
use crate::formula::free_name;
use crate::input::Item;
use crate::limits;
use crate::model::{Coordinate, Grid};

/// Whether it is a table with `from` or `to`, and not one of names.
pub fn is_range(item: Item) -> bool {
    ["from", "to"]
        .iter()
        .filter_map(|key| item.get(key))
        .any(|end| !end.is_list() && !end.is_table())
}

impl Reader<'_> {
    /// The values of the `usual` name, or a table of names. They must differ from the `others`.
    pub fn grid(&self, key: &str, usual: &str, others: &[&str]) -> Result<Grid> {
        let Some(item) = self.top.get(key) else { return Ok(Grid::default()) };
        let mut grid = Grid::default();
        if !item.is_table() || is_range(item) {
            grid.0.push((usual.into(), self.coordinate(item)?));
        } else {
            let is_used = |name: &str| {
                is_taken(name)
                    || others.contains(&name)
                    || self.definitions.iter().any(|(own, _)| own == name)
            };
            for (name, place, values) in item.entries()? {
                grid.0.push((free_name(name, &place, is_used)?, self.coordinate(values)?));
            }
        }
        match grid.len() {
            None => Err(item.place().error(format!("`{key}` has no names"))),
            Some(_) if !item.is_table() && others.contains(&usual) => Err(item.place().error(
                format!("`{usual}` is a name of the hypotheses; give the outcomes another"),
            )),
            Some(count) if count > limits::ARRAY_ENTRIES => Err(Error::limit(format!(
                "a grid may have at most {} points",
                limits::ARRAY_ENTRIES
            ))
            .at(&item.place())),
            Some(_) => Ok(grid),
        }
    }

    fn coordinate(&self, item: Item) -> Result<Coordinate> {
        if !item.is_table() {
            return self.formulas(item).map(Coordinate::List);
        }
        item.allow_keys(&["from", "to", "count"])?;
        let ends =
            [self.formula(item.require("from")?, &[])?, self.formula(item.require("to")?, &[])?];
        let count = item.require("count")?.formula()?;
        let whole =
            count.constant(64)?.as_rational().filter(|x| x.is_integer() && **x >= 2).cloned();
        let whole = whole
            .ok_or_else(|| count.place().error("`count` must be a whole number, and at least 2"))?;
        Ok(Coordinate::Range(ends, whole.numer().to_usize().unwrap_or(usize::MAX)))
    }
}
