//! Gauss and Legendre's quadrature rule.

use rug::Float;

/// The nodes, in ascending order, and the weights of the rule on [-1, 1], for an even `count`.
pub fn gauss_legendre(count: usize, prec: u32) -> Vec<(Float, Float)> {
    let root = |k: usize| {
        let mut x = Float::with_val(
            40,
            (std::f64::consts::PI * (k as f64 + 0.75) / (count as f64 + 0.5)).cos(),
        );
        let mut slope = Float::new(prec);
        // Newton's method, which doubles the digits at each step.
        let precisions =
            (0..=prec.ilog2()).rev().map(|halvings| (prec >> halvings) + 64).chain([prec + 64]);
        for prec in precisions {
            x.set_prec(prec);
            let (mut before, mut value) = (Float::with_val(prec, 1), x.clone());
            for degree in 1..count {
                let next = (Float::with_val(prec, &x * &value) * (2 * degree + 1)
                    - before * degree)
                    / (degree + 1);
                before = std::mem::replace(&mut value, next);
            }
            slope = (before - &x * &value) * count / (1u32 - x.clone().square());
            x -= value / &slope;
        }
        let weight = 2u32 / ((1u32 - x.clone().square()) * slope.square());
        (x, weight)
    };
    let upper: Vec<(Float, Float)> = (0..count / 2).map(root).collect();
    upper
        .iter()
        .map(|(x, weight)| (-x.clone(), weight.clone()))
        .chain(upper.iter().rev().cloned())
        .collect()
}
