//! The finite-n values: one module for each method, a planner, and the loop that raises precision.

mod lattice;
mod monitor;

pub use monitor::Monitor;
