//! Groups of replicas, and what each brings to a term of the sum.

use crate::measure::Component;
use crate::method::compositions::Counts;
use crate::method::powers::{Powers, poisson_terms};
use crate::model::SampleSize;
use crate::number::{Scalar, add_multiple, products};

/// Replicas of which k_w are hypothesis w. With C_z the sum of k_w times the exponent of w:
pub struct Group<T> {
    pub counts: Vec<(usize, usize)>,
    /// The product of p_w^k / k!.
    pub weight: T,
    /// By outcome, G_z = exp(C_z / n).
    pub factors: Vec<T>,
    /// By outcome, G_z C_z; empty unless the groups are marked.
    pub marked: Vec<T>,
}

pub struct Groups<'a, T> {
    exponents: &'a [Vec<T>],
    weights: Vec<Vec<T>>,
    factors: Vec<Powers<T>>,
    pub are_marked: bool,
}

impl<'a, T: Scalar> Groups<'a, T> {
    /// Those of up to `most` replicas.
    pub fn new(part: &'a Component<T>, n: &SampleSize<T>, most: usize, are_marked: bool) -> Self {
        let factors = |row: &Vec<T>| {
            Powers::new(row.iter().map(|x| (x.clone() / &n.value).exp()).collect(), most)
        };
        Self {
            exponents: &part.centred.exponents,
            weights: part.centred.limit.iter().map(|p| poisson_terms(p, most)).collect(),
            factors: part.centred.exponents.iter().map(factors).collect(),
            are_marked,
        }
    }

    pub fn of(&self, counts: &Counts) -> Group<T> {
        let outcomes = self.exponents[0].len();
        let (mut weight, mut factors) = match counts.first() {
            Some(&(w, count)) => (self.weights[w][count].clone(), self.factors[w].to(count)),
            None => (T::one(), vec![T::one(); outcomes]),
        };
        for &(w, count) in counts.iter().skip(1) {
            weight *= &self.weights[w][count];
            self.factors[w].multiply(&mut factors, 0..outcomes, count);
        }
        let mut direction = vec![T::zero(); if self.are_marked { outcomes } else { 0 }];
        for &(w, count) in counts.iter().filter(|_| self.are_marked) {
            add_multiple(&mut direction, &T::whole(count).rounded_as(&weight), &self.exponents[w]);
        }
        Group { counts: counts.to_vec(), marked: products(&factors, &direction), weight, factors }
    }
}
