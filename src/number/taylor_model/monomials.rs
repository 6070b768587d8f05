//! The monomials of a polynomial in a few variables, and the table of their products.

use std::collections::HashMap;
use std::sync::OnceLock;

/// Three parameters, and n.
pub const MOST_VARIABLES: usize = 4;
pub const MOST_DEGREE: usize = 8;

/// Those in fewer variables come first, so a polynomial in fewer needs no change.
#[derive(Debug, PartialEq)]
pub struct Monomials {
    pub degree: usize,
    pub exponents: Vec<[usize; MOST_VARIABLES]>,
    pub degrees: Vec<usize>,
    /// For each monomial, the others that it can be multiplied by within the degree, and the products.
    pub products: Vec<Vec<(usize, usize)>>,
}

impl Monomials {
    pub fn of(variables: usize, degree: usize) -> &'static Self {
        static TABLES: [[OnceLock<Monomials>; MOST_DEGREE + 1]; MOST_VARIABLES + 1] =
            [const { [const { OnceLock::new() }; MOST_DEGREE + 1] }; MOST_VARIABLES + 1];
        TABLES[variables][degree].get_or_init(|| Self::new(variables, degree))
    }

    fn new(variables: usize, degree: usize) -> Self {
        let base = degree + 1;
        let digits = |code: usize| std::array::from_fn(|at| code / base.pow(at as u32) % base);
        let exponents: Vec<[usize; MOST_VARIABLES]> = (0..base.pow(variables as u32))
            .map(digits)
            .filter(|exponents| exponents.iter().sum::<usize>() <= degree)
            .collect();
        let places: HashMap<_, usize> = exponents.iter().copied().zip(0..).collect();
        let row = |a: &[usize; MOST_VARIABLES]| {
            let product = |b: &[usize; MOST_VARIABLES]| std::array::from_fn(|at| a[at] + b[at]);
            let within = |(b, at)| Some((at, *places.get(&product(b))?));
            exponents.iter().zip(0..).filter_map(within).collect()
        };
        let degrees = exponents.iter().map(|exponents| exponents.iter().sum()).collect();
        Self { degree, degrees, products: exponents.iter().map(row).collect(), exponents }
    }

    /// The place of a variable itself.
    pub fn linear(&self, variable: usize) -> usize {
        self.exponents.partition_point(|exponents| exponents[variable..].iter().all(|k| *k == 0))
    }
}
