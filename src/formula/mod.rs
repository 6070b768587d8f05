//! Formulas and claims: their syntax, their meaning, and their values over any number type.
//! Nothing here knows of models.

mod array;
mod definitions;
mod evaluate;
mod functions;
mod kl_inverse;
mod lexer;
mod parser;
mod resolve;
mod syntax;

pub use array::{Array, Axis};
pub use definitions::{BUILT_IN, DEFINED, Definition, Definitions, free_name};
pub use evaluate::Scope;
pub use functions::{Elementary, is_reserved};
pub use resolve::{Formula, Operation, Vocabulary, arguments};
pub use syntax::{Claim, Expr, Form, MOMENT, Node, Operator, Relation, in_dependency_order};
