//! The finite-n values: one module for each method, a planner, and the loop that raises precision.

mod assumption;
mod beta;
mod compositions;
mod definition;
mod discrete;
mod divergence;
mod enclosure;
mod exactness;
mod expansion;
mod finite;
mod gaussian;
mod interval;
mod lattice;
mod monitor;
mod plan;
mod powers;
mod precision;
mod query;
mod replica;
mod scope;
mod settings;
mod statistics;
mod vocabulary;

pub use assumption::Assumption;
pub use enclosure::Enclosure;
pub use monitor::Monitor;
pub use precision::Goal;
pub use query::Query;
pub use settings::{Evidence, Method, Settings, check_digits};
pub use vocabulary::is_known_name;
