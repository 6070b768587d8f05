//! Formulas as numbers: polynomials in the moments of the centred loss, and in named parameters.
//!
//! `docs/moments.md` has the mathematics.

mod atom;
mod contraction;
mod elimination;
mod graph;
mod symbolic;
mod text;

pub use atom::Atom;
pub use contraction::{Contraction, Factors};
pub use graph::{Edge, Graph, Side};
pub use symbolic::Symbolic;
