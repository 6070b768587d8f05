//! Polynomials with rational coefficients, in which an atom may also have a negative power.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::{self, Display};

use rug::Rational;

use crate::limits::FORMULA_DEPTH;

/// Atoms in order, each with a power other than zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Product<A>(Vec<(A, i32)>);

/// No coefficient is zero.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Polynomial<A: Ord>(BTreeMap<Product<A>, Rational>);

impl<A: Ord> Product<A> {
    /// Each atom of either, with its power in both.
    fn paired<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a A, i32, i32)> {
        let (mut own, mut other) = (self.0.iter().peekable(), other.0.iter().peekable());
        std::iter::from_fn(move || {
            let order = match (own.peek(), other.peek()) {
                (Some((a, _)), Some((b, _))) => a.cmp(b),
                (own, _) => own.map_or(Ordering::Greater, |_| Ordering::Less),
            };
            let (a, b) = (own.next_if(|_| order.is_le()), other.next_if(|_| order.is_ge()));
            let power = |factor: Option<&(A, i32)>| factor.map_or(0, |(_, power)| *power);
            Some((&a.or(b)?.0, power(a), power(b)))
        })
    }
}

/// The lexicographic order of the powers, which multiplication keeps.
impl<A: Ord> Ord for Product<A> {
    fn cmp(&self, other: &Self) -> Ordering {
        let orders = self.paired(other).map(|(_, a, b)| a.cmp(&b));
        orders.into_iter().find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl<A: Ord> PartialOrd for Product<A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<A: Ord + Clone> Product<A> {
    pub const ONE: Self = Self(Vec::new());

    pub fn of(atom: A, power: i32) -> Self {
        Self(Vec::from_iter((power != 0).then_some((atom, power))))
    }

    fn combined(&self, other: &Self, power: impl Fn(i32, i32) -> i32) -> Self {
        let powers = self.paired(other).map(|(atom, a, b)| (atom, power(a, b)));
        Self(powers.filter(|(_, k)| *k != 0).map(|(atom, k)| (atom.clone(), k)).collect())
    }

    pub fn times(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a + b)
    }

    pub fn over(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a - b)
    }

    pub fn raised(&self, power: i32) -> Self {
        self.combined(&Self::ONE, |own, _| own * power)
    }

    pub fn power_of(&self, atom: &A) -> i32 {
        self.0.iter().find(|(own, _)| own == atom).map_or(0, |(_, power)| *power)
    }

    /// In other atoms, which must be in the same order.
    pub fn map<B>(&self, convert: impl Fn(&A) -> B) -> Product<B> {
        Product(self.0.iter().map(|(atom, power)| (convert(atom), *power)).collect())
    }

    pub fn factors(&self) -> &[(A, i32)] {
        &self.0
    }
}

impl<A: Ord> Default for Polynomial<A> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<A: Ord + Clone> Polynomial<A> {
    pub fn term(coefficient: Rational, product: Product<A>) -> Self {
        let mut polynomial = Self::default();
        polynomial.add_term(coefficient, product);
        polynomial
    }

    pub fn constant(value: impl Into<Rational>) -> Self {
        Self::term(value.into(), Product::ONE)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// From the least to the greatest.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&Product<A>, &Rational)> {
        self.0.iter()
    }

    /// Each as often as it occurs.
    pub fn atoms(&self) -> impl Iterator<Item = &A> {
        self.0.keys().flat_map(|product| &product.0).map(|(atom, _)| atom)
    }

    /// Those of the lowest degree come first.
    pub fn in_print_order(&self) -> Vec<(&Product<A>, &Rational)> {
        let mut terms: Vec<_> = self.0.iter().rev().collect();
        terms.sort_by_key(|(product, _)| product.0.iter().map(|(_, power)| power).sum::<i32>());
        terms
    }

    pub fn as_constant(&self) -> Option<Rational> {
        let is_constant = self.0.keys().all(|product| product.0.is_empty());
        is_constant.then(|| self.0.values().sum())
    }

    pub fn add_term(&mut self, coefficient: Rational, product: Product<A>) {
        match self.0.entry(product) {
            _ if coefficient.is_zero() => {}
            Entry::Vacant(entry) => drop(entry.insert(coefficient)),
            Entry::Occupied(mut entry) => {
                *entry.get_mut() += coefficient;
                if entry.get().is_zero() {
                    entry.remove();
                }
            }
        }
    }

    /// Adds `other` times a term.
    pub fn add_multiple(&mut self, other: &Self, coefficient: &Rational, product: &Product<A>) {
        for (own, weight) in other.terms() {
            self.add_term((weight * coefficient).into(), own.times(product));
        }
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.add_multiple(other, Rational::ONE, &Product::ONE);
        self
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut total = Self::default();
        other.terms().for_each(|(product, weight)| total.add_multiple(self, weight, product));
        total
    }

    /// The term that leaves a polynomial with leading coefficient 1, no negative power and no atom as a factor.
    pub fn content(&self) -> Option<(Rational, Product<A>)> {
        let (last, coefficient) = self.0.last_key_value()?;
        let least = self.0.keys().fold(last.clone(), |least, x| least.combined(x, i32::min));
        Some((coefficient.clone(), least))
    }

    /// The quotient by a polynomial whose content is 1, if it leaves no remainder.
    pub fn divided(&self, divisor: &Self) -> Option<Self> {
        let ((_, least), (leading, _)) = (self.content()?, divisor.0.last_key_value()?);
        let (mut left, mut quotient) = (self.clone(), Self::default());
        while let Some((product, coefficient)) = left.0.last_key_value() {
            let (factor, coefficient) = (product.over(leading), coefficient.clone());
            // The quotient has the same least powers, and so the division ends.
            factor.paired(&least).all(|(_, own, least)| own >= least).then_some(())?;
            left.add_multiple(divisor, &coefficient.as_neg(), &factor);
            quotient.add_term(coefficient, factor);
        }
        Some(quotient)
    }
}

/// The size of `coefficient`, times powers of some factors, as in `3*x^2/(4*y)`.
pub fn quotient_text(coefficient: &Rational, factors: &[(impl Display, i32)]) -> String {
    let side = |number: &rug::Integer, sign: i32| -> Vec<String> {
        let powers = factors.iter().filter(|(_, power)| power.signum() == sign);
        let powers = powers.map(|(factor, power)| match power.abs() {
            1 => factor.to_string(),
            power => format!("{factor}^{power}"),
        });
        let size = Some(number.as_abs().to_string()).filter(|size| size != "1");
        size.into_iter().chain(powers).collect()
    };
    let (above, below) = (side(coefficient.numer(), 1), side(coefficient.denom(), -1));
    let above = if above.is_empty() { "1".into() } else { above.join("*") };
    match &below[..] {
        [] => above,
        [only] => format!("{above}/{only}"),
        several => format!("{above}/({})", several.join("*")),
    }
}

/// As a formula. A long sum is put in brackets by parts, to stay within the limit on nesting.
impl<A: Ord + Clone + Display> Display for Polynomial<A> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (part, terms) in self.in_print_order().chunks(FORMULA_DEPTH / 2).enumerate() {
            let (open, close) = if part > 0 { (" + (", ")") } else { ("", "") };
            out.write_str(open)?;
            for (at, (product, coefficient)) in terms.iter().enumerate() {
                let signs = [["", "-"], [" + ", " - "]][at.min(1)];
                out.write_str(signs[usize::from(coefficient.is_negative())])?;
                out.write_str(&quotient_text(coefficient, &product.0))?;
            }
            out.write_str(close)?;
        }
        if self.0.is_empty() { out.write_str("0") } else { Ok(()) }
    }
}
