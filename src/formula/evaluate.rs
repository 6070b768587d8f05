//! The value of a formula, in a scope that gives values to its symbols.

use std::convert::Infallible;

use super::functions::{Constant, Elementary, Extreme, indicator};
use super::kl_inverse::kl_inverse;
use super::{Array, Expr, Formula, Operation, Operator, Vocabulary};
use crate::error::{Error, Place, Result};
use crate::number::{Real, Scalar, SmallestScale, size_of};

pub trait Scope<T, S> {
    /// The precision of the numbers written in a formula.
    fn prec(&self) -> u32;

    /// Where the evaluation records how small a difference it could make.
    fn scale(&self) -> &SmallestScale;

    /// The value of `formula`, which is `symbol` with its children as arguments.
    fn symbol(&self, symbol: &S, formula: &Formula<S>) -> Result<Array<T>>;

    /// The value of a part that was found beforehand.
    fn known(&self, _: &Formula<S>) -> Option<&Array<T>> {
        None
    }

    /// Fails if the work has to stop.
    fn check_clock(&self) -> Result<()> {
        Ok(())
    }
}

impl<S> Formula<S> {
    pub fn evaluate<T: Scalar>(&self, scope: &dyn Scope<T, S>) -> Result<Array<T>> {
        if let Some(value) = scope.known(self) {
            return Ok(value.clone());
        }
        let value = self.operate(scope).map_err(|error| error.at(self.place()))?;
        if value.values().iter().any(T::is_undefined) {
            return Err(Error::undefined(self.place()));
        }
        scope.scale().meet_number(value.values().iter().map(T::binary_places).fold(0.0, f64::max));
        Ok(value)
    }

    /// The value in a scope that has no arrays.
    pub fn evaluate_number<T: Scalar>(&self, scope: &dyn Scope<T, S>) -> Result<T> {
        match self.as_number() {
            Some(value) => Ok(number(value, scope)),
            None => Ok(self.evaluate(scope)?.into_values().swap_remove(0)),
        }
    }

    fn operate<T: Scalar>(&self, scope: &dyn Scope<T, S>) -> Result<Array<T>> {
        match self.operation() {
            Operation::Number(value) => Ok(Array::number(number(value, scope))),
            Operation::Constant(constant) => Ok(Array::number(constant.value(scope.prec()))),
            Operation::Symbol(symbol, _) => scope.symbol(symbol, self),
            Operation::Negate(x) => Ok(x.evaluate(scope)?.map(|x| -x.clone())),
            Operation::Function(function, x) => x.evaluate_under(*function, scope),
            Operation::Binary(Operator::Power, [base, exponent]) => base.raised(exponent, scope),
            Operation::Binary(operator, [x, y]) => {
                combined(*operator, &x.evaluate(scope)?, &y.evaluate(scope)?, scope)
            }
            Operation::Comparison(relation, [x, y]) => {
                x.evaluate(scope)?.zip(&y.evaluate(scope)?, |x, y| indicator(*relation, x, y))
            }
            Operation::KlInverse([p, bound]) => {
                p.evaluate(scope)?.zip(&bound.evaluate(scope)?, kl_inverse)
            }
            Operation::Extreme(extreme, arguments) => {
                let pick = match extreme {
                    Extreme::Min => T::smaller,
                    Extreme::Max => T::larger,
                };
                let next = |so_far: Array<T>, x: &Self| so_far.zip(&x.evaluate(scope)?, pick);
                arguments[1..].iter().try_fold(arguments[0].evaluate(scope)?, next)
            }
        }
    }

    fn evaluate_under<T: Scalar>(
        &self,
        function: Elementary,
        scope: &dyn Scope<T, S>,
    ) -> Result<Array<T>> {
        self.evaluate(scope)?.try_map(|x| {
            if !x.is_infinite() {
                scope.scale().meet_difference(function.hidden_bits(x.approximate()));
            }
            scope.check_clock().map(|()| function.of(x, scope.prec()))
        })
    }

    /// e^y and (x/e)^y go through exp, in which the logarithm of e is exactly 1.
    fn raised<T: Scalar>(&self, exponent: &Self, scope: &dyn Scope<T, S>) -> Result<Array<T>> {
        let is_e = |x: &Self| matches!(x.operation(), Operation::Constant(Constant::E));
        if is_e(self) {
            return exponent.evaluate_under(Elementary::Exp, scope);
        }
        let y = exponent.evaluate(scope)?;
        if let Operation::Binary(Operator::Divide, [x, e]) = self.operation()
            && is_e(e)
            && !y.values().iter().any(T::is_infinite)
        {
            let power = combined(Operator::Power, &x.evaluate(scope)?, &y, scope)?;
            return combined(Operator::Multiply, &power, &y.map(|y| (-y.clone()).exp()), scope);
        }
        combined(Operator::Power, &self.evaluate(scope)?, &y, scope)
    }
}

fn number<T: Scalar, S>(value: &rug::Rational, scope: &dyn Scope<T, S>) -> T {
    // 1.000…01 is as near to 1 as it is long.
    scope.scale().meet_number(size_of(value).into());
    T::from_real(Real::exact(value, scope.prec()))
}

fn combined<T: Scalar, S>(
    operator: Operator,
    x: &Array<T>,
    y: &Array<T>,
    scope: &dyn Scope<T, S>,
) -> Result<Array<T>> {
    scope.check_clock()?;
    x.zip(y, |x, y| match operator {
        Operator::Add => x.clone() + y,
        Operator::Subtract => x.clone() - y,
        Operator::Multiply => x.clone() * y,
        Operator::Divide => x.clone() / y,
        Operator::Power => {
            // A power that underflows shows no size of its own.
            let size = Some(x.log2_size().abs()).filter(|size| size.is_finite()).unwrap_or(0.0);
            let places = x.binary_places().max(size) * y.approximate().abs();
            scope.scale().meet_difference(if y.is_infinite() { 0.0 } else { places });
            x.pow(y)
        }
    })
}

/// For formulas with no names but the language's own.
struct Nameless(u32, SmallestScale);

impl Vocabulary for Nameless {
    type Symbol = Infallible;

    fn name(&self, _: &str, _: &Place) -> Result<Option<Formula<Infallible>>> {
        Ok(None)
    }

    fn call(&self, _: &str, _: &[Expr], _: &Place) -> Result<Option<Formula<Infallible>>> {
        Ok(None)
    }

    fn known(&self) -> [Vec<&str>; 2] {
        Default::default()
    }
}

impl Scope<Real, Infallible> for Nameless {
    fn prec(&self) -> u32 {
        self.0
    }

    fn scale(&self) -> &SmallestScale {
        &self.1
    }

    fn symbol(&self, symbol: &Infallible, _: &Formula<Infallible>) -> Result<Array<Real>> {
        match *symbol {}
    }
}

impl Expr {
    /// The value of a formula that names nothing.
    pub fn constant(&self, prec: u32) -> Result<Real> {
        let nameless = Nameless(prec, SmallestScale::default());
        Formula::resolve(self, &nameless)?.evaluate_number(&nameless)
    }
}
