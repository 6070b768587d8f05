//! The leading term c n^a (log n)^b of a formula, from those of its parts.
//!
//! This sees past any crossover: log(n)/10^4 overtakes 1/4 at an n that no sample could reach.

use std::cmp::Ordering;

use num_traits::{One, Zero};
use rug::Rational;

use crate::error::Result;
use crate::formula::{Expr, Node, Operator};
use crate::number::{Function, Real, Scalar};

/// `coefficient * n^power * (log n)^logs * (1 + o(1))`. The coefficient has a certain sign; if it is zero, so is the function.
#[derive(Clone, Debug)]
pub struct Monomial {
    pub coefficient: Real,
    power: Rational,
    logs: Rational,
    /// Whether only the sign of the coefficient is known.
    is_loose: bool,
    /// Whether an earlier term only agrees with zero, at the precision cap.
    pub is_agreement: bool,
}

/// A power below this one stands for a decay faster than any power.
const FAST: i64 = -1 << 40;

impl Monomial {
    pub fn new(coefficient: Real, power: impl Into<Rational>) -> Self {
        Self {
            coefficient,
            power: power.into(),
            logs: Rational::new(),
            is_loose: false,
            is_agreement: false,
        }
    }

    /// Some multiple of log n, with this sign.
    pub fn logarithmic(sign: Ordering) -> Self {
        Self { logs: 1.into(), is_loose: true, ..Self::new(Real::exact(sign as i8, 0), 0) }
    }

    /// Smaller than any power of n, with this sign.
    pub fn fast(sign: Ordering) -> Self {
        Self { is_loose: true, ..Self::new(Real::exact(sign as i8, 0), 2 * FAST) }
    }

    fn order(&self) -> (&Rational, &Rational) {
        (&self.power, &self.logs)
    }

    /// Whether it vanishes, tends to its coefficient, or grows.
    pub fn size(&self) -> Ordering {
        if self.coefficient.is_zero() {
            Ordering::Less
        } else {
            self.power.cmp0().then(self.logs.cmp0())
        }
    }

    pub fn limit(&self) -> Real {
        match self.size() {
            Ordering::Less => Real::zero(),
            Ordering::Equal => self.coefficient.clone(),
            Ordering::Greater => self.coefficient.clone() * Real::infinity(),
        }
    }

    /// Its function of n, such as `sqrt(n)*log(n)`.
    pub fn scale(&self) -> String {
        let factor = |base: &str, power: &Rational| match power.to_string().as_str() {
            "0" => None,
            "1" => Some(base.to_string()),
            "1/2" => Some(format!("sqrt({base})")),
            text if power.is_integer() => Some(format!("{base}^{text}")),
            text => Some(format!("{base}^({text})")),
        };
        factor("n", &self.power)
            .into_iter()
            .chain(factor("log(n)", &self.logs))
            .collect::<Vec<_>>()
            .join("*")
    }

    fn negated(self) -> Self {
        Self { coefficient: -self.coefficient, ..self }
    }

    /// `None` where the two may cancel.
    fn plus(self, other: Self) -> Option<Self> {
        let is_agreement = self.is_agreement || other.is_agreement;
        let sum = match self.order().cmp(&other.order()) {
            _ if self.coefficient.is_zero() => other,
            _ if other.coefficient.is_zero() => self,
            _ if self.power < FAST && other.power < FAST => return None,
            Ordering::Greater => self,
            Ordering::Less => other,
            Ordering::Equal if self.is_loose || other.is_loose => return None,
            Ordering::Equal => {
                let coefficient = self.coefficient + other.coefficient;
                (coefficient.accurate_bits() > 8.0 && coefficient.sign()?.is_ne()).then_some(())?;
                Self { coefficient, ..self }
            }
        };
        Some(Self { is_agreement, ..sum })
    }

    fn times(self, other: Self) -> Self {
        Self {
            coefficient: self.coefficient * other.coefficient,
            power: self.power + other.power,
            logs: self.logs + other.logs,
            is_loose: self.is_loose || other.is_loose,
            is_agreement: self.is_agreement || other.is_agreement,
        }
    }

    fn pow(self, exponent: &Rational) -> Option<Self> {
        let coefficient = self.coefficient.pow(&Real::exact(exponent, 0));
        let power = self.power.clone() * exponent;
        (self.power > FAST && power > FAST && coefficient.sign().is_some()).then_some(())?;
        Some(Self { coefficient, power, logs: self.logs * exponent, ..self })
    }

    fn apply(self, name: &str) -> Option<Self> {
        let is_positive = self.coefficient.sign()?.is_gt();
        match (name, self.size()) {
            ("abs", _) => Some(if is_positive { self } else { self.negated() }),
            ("sqrt", _) => self.pow(&(1, 2).into()),
            ("log" | "ln", _) if is_positive && !self.power.is_zero() && self.power > FAST => {
                let coefficient = Real::exact(&self.power, self.coefficient.prec());
                Some(Self {
                    logs: 1.into(),
                    is_agreement: self.is_agreement,
                    ..Self::new(coefficient, 0)
                })
            }
            ("log" | "ln" | "exp", Ordering::Equal) if !self.is_loose => {
                let coefficient = self.coefficient.apply(if name == "exp" {
                    Function::Exp
                } else {
                    Function::Log
                });
                coefficient.sign()?.is_ne().then_some(Self { coefficient, ..self })
            }
            ("exp" | "cos" | "cosh", Ordering::Less) => {
                Some(Self { is_agreement: self.is_agreement, ..Self::new(Real::one(), 0) })
            }
            ("log1p" | "expm1" | "sin" | "tan" | "atan" | "sinh" | "tanh", Ordering::Less) => {
                Some(self)
            }
            _ => None,
        }
    }
}

/// What knows the leading term of some formulas.
pub type Oracle<'a> = &'a dyn Fn(&Expr) -> Result<Option<Monomial>>;

/// The leading term of `formula`. At each node it asks `first`, then combines the parts, and then asks `last`.
pub fn leading(formula: &Expr, first: Oracle, last: Oracle) -> Result<Option<Monomial>> {
    if let Some(known) = first(formula)? {
        return Ok(Some(known));
    }
    let of = |part: &Expr| leading(part, first, last);
    let combined = match formula.node() {
        Node::Negate(x) => of(x)?.map(Monomial::negated),
        Node::Call(name, arguments) if arguments.len() == 1 && !name.contains('_') => {
            of(&arguments[0])?.and_then(|x| x.apply(name))
        }
        // An exponent must be constant, and not merely tend to one.
        Node::Binary(Operator::Power, x, y) if y.names().is_empty() => {
            let exponent = of(y)?.and_then(|y| y.coefficient.as_rational().cloned());
            of(x)?.zip(exponent).and_then(|(x, exponent)| x.pow(&exponent))
        }
        Node::Binary(Operator::Power, ..) | Node::Call(..) | Node::Number(_) | Node::Name(_) => {
            None
        }
        Node::Binary(operator, x, y) => of(x)?.zip(of(y)?).and_then(|(x, y)| match operator {
            Operator::Add => x.plus(y),
            Operator::Subtract => x.plus(y.negated()),
            Operator::Multiply => Some(x.times(y)),
            _ => Some(x.times(y.pow(Rational::NEG_ONE)?)),
        }),
    };
    combined.map_or_else(|| last(formula), |known| Ok(Some(known)))
}
