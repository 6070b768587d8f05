//! The terms of an expansion in u that have one degree, and whose factors fall on one number of samples.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rug::{Integer, Rational};

use crate::algebra::{Edge, Graph};
use crate::number::Polynomial;

/// Each order has about this many times the terms of the one before.
pub const GROWTH: f64 = 5.2;

/// The mean over the samples of a function of u.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mean {
    /// Of (e^(u_W) / V)^power, with W as a root; or, for 0, of log V.
    pub power: u32,
    /// Whether the first sample is given, and is a root.
    pub is_given: bool,
}

/// It is weighed by the number of ways to choose its samples in order, over n^`degree`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub mean: Mean,
    pub degree: usize,
    /// Besides the given one. Each has two factors at least, since one alone has mean zero.
    pub samples: usize,
}

impl Mean {
    pub const LOG_PARTITION: Self = Self { power: 0, is_given: false };
    pub const LOG_PARTITION_GIVEN: Self = Self { power: 0, is_given: true };
    pub const MARGINAL: Self = Self { power: 1, is_given: false };
    pub const JOINT: Self = Self { power: 1, is_given: true };
    pub const SQUARES: Self = Self { power: 2, is_given: false };

    /// Whether it depends on a hypothesis, and whether on a sample.
    pub fn roots(self) -> [bool; 2] {
        [self.power > 0, self.is_given]
    }

    pub fn classes(self, degree: usize) -> impl Iterator<Item = Class> {
        let least = usize::from(degree > 0 && !self.is_given);
        (least..=degree / 2).map(move |samples| Class { mean: self, degree, samples })
    }

    /// The derivative of this order of log V, or of V^-power, at V = 1.
    fn derivative(self, order: usize) -> Integer {
        let exponent = |step: usize| -i64::from(self.power) - step as i64;
        match self.power {
            0 if order == 0 => 0.into(),
            0 => (1..order).map(exponent).map(Integer::from).product(),
            _ => (0..order).map(exponent).map(Integer::from).product(),
        }
    }

    /// About how many terms it has of this order, for estimates of time.
    pub fn terms(self, order: usize) -> f64 {
        let by_roots = [[0.07, 0.15], [0.33, 0.65]];
        by_roots[usize::from(self.power > 0)][usize::from(self.is_given)]
            * GROWTH.powi(order as i32)
    }

    /// About those that it takes to derive them, and to plan their sums, less a third as they are kept.
    pub fn seconds(self, order: usize) -> f64 {
        0.6e-6 * self.terms(order) * 1.65f64.powi(order as i32)
    }
}

impl Class {
    /// The power of 1/n that its weight begins with.
    pub fn order(self) -> usize {
        self.degree - self.samples
    }

    /// The factors of n^`order` times its weight are 1 - k/n, for these k.
    pub fn shifts(self) -> impl Iterator<Item = usize> {
        (usize::from(self.mean.is_given)..).take(self.samples)
    }

    /// It holds for every model, and so is derived once.
    pub fn polynomial(self) -> Arc<Polynomial<Graph>> {
        static KNOWN: LazyLock<Mutex<HashMap<Class, Arc<Polynomial<Graph>>>>> =
            LazyLock::new(Mutex::default);
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known().get(&self).cloned();
        found.unwrap_or_else(|| {
            let derived = Arc::new(self.derived());
            known().insert(self, derived.clone());
            derived
        })
    }

    /// V - 1 is the sum over a >= 2 of the mean of u^a/a! over the hypotheses. So a term has a power of
    /// u_W and a partition of the other factors.
    fn derived(self) -> Polynomial<Graph> {
        let mut total = Polynomial::default();
        for own in 0..=if self.mean.power > 0 { self.degree } else { 0 } {
            for parts in partitions(self.degree - own, 2) {
                let above = self.mean.derivative(parts.len())
                    * Integer::from(Integer::u_pow_u(self.mean.power, own as u32));
                let weight = Rational::from((above, repeats(&parts)));
                let left = [&[own], &parts[..]].concat();
                self.deal(&left, &mut Vec::new(), &mut |columns| {
                    if let Some(graphs) = Graph::parts(&self.edges(columns)) {
                        // The a! of each hypothesis cancels against that of the ways to deal its factors.
                        let alike = repeats(&columns[usize::from(self.mean.is_given)..]);
                        let orders: Integer =
                            columns.iter().flatten().map(|k| factorial(*k)).product();
                        total.add_term(weight.clone() / (alike * orders), graphs);
                    }
                });
            }
        }
        total
    }

    /// Visits each way to deal the factors that the hypotheses have `left` to the samples that have
    /// no column yet. The given sample comes first, and the others in falling order.
    fn deal(
        self,
        left: &[usize],
        columns: &mut Vec<Vec<usize>>,
        visit: &mut impl FnMut(&[Vec<usize>]),
    ) {
        let (given, total) = (usize::from(self.mean.is_given), left.iter().sum::<usize>());
        let Some(later) = (self.samples + given - columns.len()).checked_sub(1) else {
            return if total == 0 {
                visit(columns)
            };
        };
        let (is_given, first) = (columns.len() < given, left.iter().position(|k| *k > 0));
        let most = total.saturating_sub(2 * later);
        let least = if later == 0 { most } else { 0 }.max(if is_given { 0 } else { 2 });
        for column in choices(left, least, most) {
            let is_in_order = first.is_some_and(|w| column[w] > 0)
                && columns[given.min(columns.len())..].last().is_none_or(|last| column <= *last);
            if is_given || is_in_order {
                let rest: Vec<usize> = left.iter().zip(&column).map(|(own, k)| own - k).collect();
                columns.push(column);
                self.deal(&rest, columns, visit);
                columns.pop();
            }
        }
    }

    fn edges(self, columns: &[Vec<usize>]) -> Vec<Edge> {
        let mut edges = Vec::new();
        for (z, column) in columns.iter().enumerate() {
            let z = if z == 0 && self.mean.is_given { Graph::ROOT } else { z as u8 };
            for (w, count) in column.iter().enumerate() {
                edges.extend(std::iter::repeat_n(
                    [if w == 0 { Graph::ROOT } else { w as u8 }, z],
                    *count,
                ));
            }
        }
        edges
    }
}

fn factorial(k: usize) -> Integer {
    Integer::factorial(k as u32).into()
}

/// The permutations that leave a sorted list as it is.
fn repeats<T: PartialEq>(list: &[T]) -> Integer {
    list.chunk_by(T::eq).map(|alike| factorial(alike.len())).product()
}

/// Into parts of at least `least`, in rising order.
fn partitions(total: usize, least: usize) -> Vec<Vec<usize>> {
    let from = |first: usize| {
        partitions(total - first, first).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    (least..=total).flat_map(from).chain((total == 0).then(Vec::new)).collect()
}

/// The lists that are nowhere above `bounds`, and whose sum is from `least` to `most`.
fn choices(bounds: &[usize], least: usize, most: usize) -> Vec<Vec<usize>> {
    let Some((last, others)) = bounds.split_last() else {
        return Vec::from_iter((least == 0).then(Vec::new));
    };
    let mut all = Vec::new();
    for k in least.saturating_sub(others.iter().sum())..=most.min(*last) {
        for mut choice in choices(others, least.saturating_sub(k), most - k) {
            choice.push(k);
            all.push(choice);
        }
    }
    all
}
