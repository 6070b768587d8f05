//! Formulas whose names have been given their meanings, once.

use std::sync::Arc;

use rug::Rational;
use strum::VariantNames;

use super::functions::{Constant, Elementary, Extreme};
use super::{Expr, Node, Operator, Relation};
use crate::error::{Error, Place, Result, suggestion};

const INDICATOR: &str = "indicator";
const KL_INVERSE: &str = "kl_inverse";

/// A formula in the language's own functions and the symbols `S`. Clones share the tree.
#[derive(Debug)]
pub struct Formula<S>(Arc<(Operation<S>, Place)>);

#[derive(Debug)]
pub enum Operation<S> {
    Number(Rational),
    Constant(Constant),
    Negate(Formula<S>),
    Binary(Operator, [Formula<S>; 2]),
    Function(Elementary, Formula<S>),
    Extreme(Extreme, Vec<Formula<S>>),
    Comparison(Relation, [Formula<S>; 2]),
    KlInverse([Formula<S>; 2]),
    /// With its arguments, of which a name has none.
    Symbol(S, Vec<Formula<S>>),
}

/// The names and functions beyond the language's own.
pub trait Vocabulary {
    type Symbol;

    /// The meaning of a name, if it has one.
    fn name(&self, name: &str, place: &Place) -> Result<Option<Formula<Self::Symbol>>>;

    /// The meaning of a call, if there is such a function.
    fn call(
        &self,
        name: &str,
        arguments: &[Expr],
        place: &Place,
    ) -> Result<Option<Formula<Self::Symbol>>>;

    /// The names and then the functions, to suggest in place of one that is not known.
    fn known(&self) -> [Vec<&str>; 2];
}

impl<S> Clone for Formula<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S> Formula<S> {
    pub fn new(operation: Operation<S>, place: &Place) -> Self {
        Self(Arc::new((operation, place.clone())))
    }

    pub fn symbol(symbol: S, arguments: Vec<Self>, place: &Place) -> Self {
        Self::new(Operation::Symbol(symbol, arguments), place)
    }

    pub fn resolve(expr: &Expr, vocabulary: &impl Vocabulary<Symbol = S>) -> Result<Self> {
        let (place, part) = (expr.place(), |x: &Expr| Self::resolve(x, vocabulary));
        let operation = match expr.node() {
            Node::Number(value) => Operation::Number(value.clone()),
            Node::Negate(x) => Operation::Negate(part(x)?),
            Node::Binary(operator, x, y) => Operation::Binary(*operator, [part(x)?, part(y)?]),
            Node::Comparison(relation, x, y) => {
                Operation::Comparison(*relation, [part(x)?, part(y)?])
            }
            Node::Call(name, all) if name == INDICATOR => {
                let [event] = arguments(name, all, place)?;
                let message = "expected a comparison, such as `risk > train_risk`";
                return if matches!(event.node(), Node::Comparison(..)) {
                    part(event)
                } else {
                    Err(event.place().error(message))
                };
            }
            Node::Call(name, all) if name == KL_INVERSE => {
                let [p, bound] = arguments(name, all, place)?;
                Operation::KlInverse([part(p)?, part(bound)?])
            }
            Node::Name(name) if let Ok(constant) = name.parse() => Operation::Constant(constant),
            Node::Name(name) => {
                let unknown = || place.error(unknown_name(name, vocabulary));
                return vocabulary.name(name, place)?.ok_or_else(unknown);
            }
            Node::Call(name, all) if let Ok(function) = name.parse() => {
                let [argument] = arguments(name, all, place)?;
                Operation::Function(function, part(argument)?)
            }
            Node::Call(name, arguments) if let Ok(extreme) = name.parse() => {
                Operation::Extreme(extreme, arguments.iter().map(part).collect::<Result<_>>()?)
            }
            Node::Call(name, arguments) => {
                let unknown = || place.error(unknown_function(name, vocabulary));
                return vocabulary.call(name, arguments, place)?.ok_or_else(unknown);
            }
        };
        Ok(Self::new(operation, place))
    }

    pub fn operation(&self) -> &Operation<S> {
        &self.0.0
    }

    pub fn place(&self) -> &Place {
        &self.0.1
    }

    /// Whether the two are clones of one formula.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn as_symbol(&self) -> Option<&S> {
        if let Operation::Symbol(symbol, _) = self.operation() { Some(symbol) } else { None }
    }

    /// The same for a formula and its clones, and for no other.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn as_number(&self) -> Option<&Rational> {
        if let Operation::Number(value) = self.operation() { Some(value) } else { None }
    }

    pub fn children(&self) -> &[Self] {
        match self.operation() {
            Operation::Number(_) | Operation::Constant(_) => &[],
            Operation::Negate(x) | Operation::Function(_, x) => std::slice::from_ref(x),
            Operation::Binary(_, operands)
            | Operation::Comparison(_, operands)
            | Operation::KlInverse(operands) => operands,
            Operation::Extreme(_, arguments) | Operation::Symbol(_, arguments) => arguments,
        }
    }

    /// The formula and all its parts, each before its own parts.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|formula| pending.extend(formula.children().iter().rev()))
        })
    }

    pub fn symbols(&self) -> impl Iterator<Item = &S> {
        self.parts().filter_map(Self::as_symbol)
    }

    /// Whether the outermost operation, if it is the language's own, has a corner or a jump.
    pub fn is_kink(&self) -> bool {
        matches!(self.operation(), Operation::Extreme(..) | Operation::Comparison(..))
            || matches!(self.operation(), Operation::Function(function, _) if function.has_kink())
    }
}

pub(super) fn wrong_count(name: &str, count: usize, place: &Place) -> Error {
    let wanted = if count == 1 { "one argument".into() } else { format!("{count} arguments") };
    place.error(format!("`{name}` takes {wanted}"))
}

/// Those of a call of a function that takes just so many.
pub fn arguments<'a, const COUNT: usize>(
    name: &str,
    all: &'a [Expr],
    place: &Place,
) -> Result<&'a [Expr; COUNT]> {
    all.try_into().map_err(|_| wrong_count(name, COUNT, place))
}

fn all_known(vocabulary: &impl Vocabulary) -> [Vec<&str>; 2] {
    let [names, functions] = vocabulary.known();
    [
        [&names[..], Constant::VARIANTS].concat(),
        [&functions[..], Elementary::VARIANTS, Extreme::VARIANTS, &[INDICATOR, KL_INVERSE]]
            .concat(),
    ]
}

fn unknown_name(name: &str, vocabulary: &impl Vocabulary) -> String {
    match all_known(vocabulary) {
        [_, functions] if functions.contains(&name) => {
            format!("`{name}` is a function; write `{name}(...)`")
        }
        [names, _] => format!("unknown name `{name}`{}", suggestion(name, names)),
    }
}

fn unknown_function(name: &str, vocabulary: &impl Vocabulary) -> String {
    match all_known(vocabulary) {
        [names, _] if names.contains(&name) => {
            format!("`{name}` is not a function; to multiply, write `{name}*(...)`")
        }
        [_, functions] => format!("unknown function `{name}`{}", suggestion(name, functions)),
    }
}
