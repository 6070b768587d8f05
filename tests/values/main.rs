//! Values, limits and verdicts through the public API, against independent references.

mod common;
mod reference;
