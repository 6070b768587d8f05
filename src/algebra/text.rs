//! A rational function as a short formula.

use std::collections::{BTreeMap, BTreeSet};

use rug::{Integer, Rational};

use super::Atom;
use crate::number::{Fraction, Polynomial, Product, quotient_text};

/// A polynomial is in factors for each power of gamma, and a quotient as a whole.
pub fn of(fraction: &Fraction<Atom>) -> String {
    let mut groups = BTreeMap::<i32, Polynomial<Atom>>::new();
    for (product, coefficient) in fraction.numerator().terms() {
        let power = if fraction.is_polynomial() { product.power_of(&Atom::Gamma) } else { 0 };
        groups.entry(power).or_default().add_term(coefficient.clone(), product.clone());
    }
    let mut text = String::new();
    for numerator in groups.into_values() {
        let below =
            fraction.denominators().map(|(factor, power)| (factor.clone(), -(power as i32)));
        let term = product(factored(numerator).into_iter().chain(below));
        text += &match term.strip_prefix('-') {
            _ if text.is_empty() => term,
            Some(size) => format!(" - {size}"),
            None => format!(" + {term}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

/// The factors 1 ± x and 1 ± 2x, which weights bring in, with their powers; and what they leave.
fn factored(mut polynomial: Polynomial<Atom>) -> Vec<(Polynomial<Atom>, i32)> {
    let atoms: BTreeSet<Atom> =
        polynomial.atoms().filter(|x| !matches!(x, Atom::Moment(_))).cloned().collect();
    let mut factors = Vec::new();
    for atom in atoms {
        for constant in [(-1, 1), (1, 1), (-1, 2), (1, 2)] {
            let x = Polynomial::term(1.into(), Product::of(atom.clone(), 1));
            let (factor, mut power) = (x.plus(&Polynomial::constant(constant)), 0);
            while let Some(quotient) = polynomial.divided(&factor) {
                (polynomial, power) = (quotient, power + 1);
            }
            factors.extend((power > 0).then_some((factor, power)));
        }
    }
    factors.push((polynomial, 1));
    factors
}

/// Each factor is written with whole coefficients that share nothing, of which the first is positive.
fn product(factors: impl Iterator<Item = (Polynomial<Atom>, i32)>) -> String {
    let (mut coefficient, mut atoms) = (Rational::from(1), Product::ONE);
    let (mut sums, mut last) = (Vec::new(), Polynomial::default());
    for (factor, power) in factors {
        let Some((_, shared)) = factor.content() else { continue };
        let (mut top, mut bottom) = (Integer::new(), Integer::from(1));
        for (_, weight) in factor.terms() {
            top.gcd_mut(weight.numer());
            bottom.lcm_mut(weight.denom());
        }
        let is_negative = factor.in_print_order()[0].1.is_negative();
        let unit = Rational::from((if is_negative { -top } else { top }, bottom));
        let sum = factor.times(&Polynomial::term(unit.clone().recip(), Product::ONE.over(&shared)));
        coefficient *= rug::ops::Pow::pow(unit, power);
        atoms = atoms.times(&shared.raised(power));
        if sum.len() > 1 {
            sums.push((format!("({sum})"), power));
            last = sum;
        }
    }
    // A sum with no factor but a number needs no brackets.
    if atoms == Product::ONE && matches!(sums[..], [(_, 1)]) && coefficient.is_integer() {
        return last.times(&Polynomial::constant(coefficient)).to_string();
    }
    let atoms = atoms.factors().iter().map(|(atom, power)| (atom.to_string(), *power));
    let sign = if coefficient.is_negative() { "-" } else { "" };
    format!("{sign}{}", quotient_text(&coefficient, &atoms.chain(sums).collect::<Vec<_>>()))
}
