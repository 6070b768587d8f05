//! The expansion in moments of the centred loss, at a cost that is polynomial in the size of the model.
//!
//! The posterior is p_w e^(u_w) / V, and is expanded in powers of u. With i.i.d. samples, the mean of
//! each term is a polynomial in moments. `docs/moments.md` derives it, and proves the bounds.

mod bounds;
mod class;
mod formulas;
mod plan;
mod series;
mod sum;

pub use formulas::{formulas, gives, seconds_to_derive};
pub(super) use plan::Moments;
pub use series::{Expanded, seconds_to_expand};
