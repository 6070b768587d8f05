//! Values, limits and verdicts through the public API, against independent references.

mod common;
mod errors;
mod generated_claims;
mod generated_limits;
mod limits;
mod measures;
mod methods;
mod models;
mod moments;
mod reference;
mod regions;
mod sampled;
mod samples;
mod search;
mod series;
mod verdicts;
