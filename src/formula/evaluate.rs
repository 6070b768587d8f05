//! The value of a formula, in a scope that gives meaning to its names.

use super::functions::{self, CONSTANTS, FUNCTIONS};
use super::{Array, Expr, Node, Operator};
use crate::error::{Error, Result, suggestion};
use crate::number::{Real, Scalar};

/// The names and functions beyond the language's own. [`Expr::validate`] has ruled out any others.
pub trait Scope<T> {
    /// The precision of the numbers written in a formula.
    fn prec(&self) -> u32;

    fn name(&self, name: &str) -> Result<Array<T>>;

    fn call(&self, name: &str, _argument: &Expr) -> Result<Array<T>> {
        Err(Error::input(format!("`{name}` cannot be used here")))
    }
}

impl Expr {
    /// Checks that it uses only the language's own names and functions, and those given.
    pub fn validate(&self, names: &[&str], calls: &[&str]) -> Result<()> {
        self.validate_node(names, calls)?;
        self.node().children().into_iter().try_for_each(|child| child.validate(names, calls))
    }

    /// As [`Self::validate`], for the outermost operation alone.
    pub fn validate_node(&self, names: &[&str], calls: &[&str]) -> Result<()> {
        let known_names = || names.iter().chain(&CONSTANTS).copied();
        let known_calls = || calls.iter().chain(&FUNCTIONS).copied();
        let problem = match self.node() {
            Node::Name(name) if known_names().any(|known| known == name) => None,
            Node::Name(name) if known_calls().any(|known| known == name) => {
                Some(format!("`{name}` is a function; write `{name}(...)`"))
            }
            Node::Name(name) => Some(format!(
                "unknown name `{name}`{}",
                suggestion(name, known_names().filter(|known| !known.contains(' ')))
            )),
            Node::Call(name, _) if known_calls().all(|known| known != name) => {
                Some(match known_names().any(|known| known == name) {
                    true => {
                        format!("`{name}` is not a function; to multiply, write `{name}*(...)`")
                    }
                    false => {
                        format!("unknown function `{name}`{}", suggestion(name, known_calls()))
                    }
                })
            }
            Node::Call(name, arguments)
                if arguments.len() > 1 && name != "min" && name != "max" =>
            {
                Some(format!("`{name}` takes one argument"))
            }
            _ => None,
        };
        problem.map_or(Ok(()), |message| Err(self.place().error(message)))
    }

    pub fn evaluate<T: Scalar>(&self, scope: &dyn Scope<T>) -> Result<Array<T>> {
        let value = self.evaluate_node(scope).map_err(|error| error.at(self.place()))?;
        if value.values().iter().any(T::is_undefined) {
            return Err(Error::undefined(format!("`{}` is undefined", self.place().text()))
                .at(self.place()));
        }
        Ok(value)
    }

    /// The value in a scope that has no arrays.
    pub fn evaluate_number<T: Scalar>(&self, scope: &dyn Scope<T>) -> Result<T> {
        Ok(self.evaluate(scope)?.into_values().swap_remove(0))
    }

    fn evaluate_node<T: Scalar>(&self, scope: &dyn Scope<T>) -> Result<Array<T>> {
        match self.node() {
            Node::Number(value) => {
                Ok(Array::number(T::from_real(Real::exact(value, scope.prec()))))
            }
            Node::Name(name) => functions::constant(name, scope.prec())
                .map_or_else(|| scope.name(name), |x| Ok(Array::number(x))),
            Node::Negate(x) => Ok(x.evaluate(scope)?.map(|x| -x.clone())),
            // As exp, this stays exact where it can.
            Node::Binary(Operator::Power, base, x) if matches!(base.node(), Node::Name(name) if name == "e") => {
                Ok(x.evaluate(scope)?.map(T::exp))
            }
            Node::Binary(operator, x, y) => {
                x.evaluate(scope)?.zip(&y.evaluate(scope)?, |x, y| match operator {
                    Operator::Add => x.clone() + y,
                    Operator::Subtract => x.clone() - y,
                    Operator::Multiply => x.clone() * y,
                    Operator::Divide => x.clone() / y,
                    Operator::Power => x.pow(y),
                })
            }
            Node::Call(name, arguments) if FUNCTIONS.contains(&name.as_str()) => {
                let first =
                    arguments[0].evaluate(scope)?.map(|x| functions::apply(name, x, scope.prec()));
                let extreme = if name == "min" { T::smaller } else { T::larger };
                arguments[1..]
                    .iter()
                    .try_fold(first, |so_far, x| so_far.zip(&x.evaluate(scope)?, extreme))
            }
            Node::Call(name, arguments) => scope.call(name, &arguments[0]),
        }
    }
}
