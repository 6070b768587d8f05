//! Values, limits and verdicts through the public API, against independent references.

mod common;
mod errors;
mod limits;
mod measures;
mod methods;
mod reference;
mod search;
mod verdicts;
