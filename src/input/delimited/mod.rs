//! Tables of numbers as people save them. `docs/tables.md` describes what is accepted.

mod cell;
mod grid;
mod matrix;
mod sequence;
mod split;
#[cfg(test)]
mod tests;

pub(crate) use cell::Cell;
pub(crate) use matrix::read_matrix;
pub(crate) use sequence::read_sequence;
