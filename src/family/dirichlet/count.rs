//! The count c of one outcome among the n samples, and the means of three functions of it.

use num_traits::{One, Zero};
use rug::Integer;

use crate::budget::Task;
use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, Function, Real, add_multiple};

#[derive(Clone, PartialEq)]
pub enum Law {
    /// Each sample has the outcome with the first chance, and another with the second.
    Binomial([Real; 2]),
    /// That chance is drawn once, from this Beta law.
    BetaBinomial([Real; 2]),
}

/// The posterior's parameter for the outcome is y = `shape` + `rate` c.
#[derive(Clone, PartialEq)]
pub struct Count {
    pub n: Integer,
    pub law: Law,
    pub shape: Real,
    pub rate: Real,
    pub wants_log_gamma: bool,
    pub prec: u32,
}

/// Of digamma(y), of c digamma(y), and of lgamma(y) if that is wanted; or their terms at one c.
pub type Means = [Real; 3];

pub fn log_gamma(x: &Real) -> Real {
    x.apply(Function::LogGamma)
}

pub fn digamma(x: &Real) -> Real {
    x.apply(Function::Digamma)
}

impl Count {
    pub fn number(&self, c: &Integer) -> Real {
        Real::exact(c, self.prec).rounded()
    }

    /// The sum over the counts of the outcome and of the others of `term`, given a count and its parameter.
    fn sides(&self, c: &Real, term: impl Fn(&Real, &Real) -> Real) -> [Real; 2] {
        let (Law::Binomial([a, b]) | Law::BetaBinomial([a, b])) = &self.law;
        [term(c, a), term(&(self.number(&self.n) - c), b)]
    }

    /// The log of the factor of P(c) that is free of c.
    pub fn log_scale(&self) -> Real {
        let n = self.number(&self.n);
        log_gamma(&(n.clone() + Real::one()))
            + match &self.law {
                Law::Binomial(_) => Real::zero(),
                Law::BetaBinomial([a, b]) => {
                    log_gamma(&(a.clone() + b))
                        - log_gamma(a)
                        - log_gamma(b)
                        - log_gamma(&(n + a + b))
                }
            }
    }

    /// That of the rest of P(c), at any real c from 0 to n.
    pub fn log_mass(&self, c: &Real) -> Real {
        let [own, others] = self.sides(c, |k, parameter| match self.law {
            Law::Binomial(_) => parameter.log() * k,
            Law::BetaBinomial(_) => log_gamma(&(k.clone() + parameter)),
        } - log_gamma(&(k.clone() + Real::one())));
        own + others
    }

    /// The derivative of that.
    pub fn slope(&self, c: &Real) -> Real {
        let [own, others] = self.sides(c, |k, parameter| match self.law {
            Law::Binomial(_) => parameter.log(),
            Law::BetaBinomial(_) => digamma(&(k.clone() + parameter)),
        } - digamma(&(k.clone() + Real::one())));
        own - others
    }

    fn parameter(&self, c: &Real) -> Real {
        self.rate.clone() * c + &self.shape
    }

    pub fn functions(&self, c: &Real) -> Means {
        let y = self.parameter(c);
        let slope = digamma(&y);
        [slope.clone(), slope * c, if self.wants_log_gamma { log_gamma(&y) } else { Real::zero() }]
    }

    /// Over `length` counts from `first` on. Each mass follows from the one before, and so do the functions at a rate of 1.
    pub fn directly(
        &self,
        first: &Integer,
        length: usize,
        log_scale: &Real,
        task: Task,
    ) -> Result<Means> {
        let (mut c, is_bayes) = (self.number(first), (self.rate.clone() - Real::one()).is_zero());
        let (mut mass, mut terms) = ((self.log_mass(&c) + log_scale).exp(), self.functions(&c));
        let mut totals = [(); 3].map(|()| Real::zero());
        add_multiple(&mut totals, &mass, &terms);
        for _ in 1..length {
            let (next, others) = (c.clone() + Real::one(), self.number(&self.n) - &c);
            mass *= match &self.law {
                Law::Binomial([own, rest]) => others * own / (next.clone() * rest),
                Law::BetaBinomial([a, b]) => {
                    (c.clone() + a) * &others / ((others - Real::one() + b) * &next)
                }
            };
            terms = if is_bayes {
                let ([slope, _, log], y) = (terms, self.parameter(&c));
                let slope = slope + Real::one() / &y;
                [
                    slope.clone(),
                    slope * &next,
                    if self.wants_log_gamma { log + y.log() } else { log },
                ]
            } else {
                self.functions(&next)
            };
            add_multiple(&mut totals, &mass, &terms);
            task.advance(0.0)?;
            c = next;
        }
        Ok(totals)
    }
}
