//! Formulas and claims: their syntax, and their values over any number type. Nothing here knows of models.

mod array;
mod evaluate;
mod functions;
mod lexer;
mod parser;
mod tree;

pub use array::{Array, Axis};
pub use evaluate::Scope;
pub use functions::is_reserved;
pub use tree::{Claim, Expr, Form, Node, Operator, Relation, in_dependency_order};
