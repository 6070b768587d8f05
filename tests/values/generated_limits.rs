//! Formulas in n that are built from textbook limits, so that their own are known.

use std::f64::consts::{LN_2, PI};

use fastrand::Rng;
use gibbscheck::Convergence;
use gibbscheck::request::By;

use crate::common::limit_of;

const GROWING: [&str; 12] = [
    "n",
    "(3*n + 1)",
    "(n^2)",
    "sqrt(n)",
    "(n^(3/2) - n)",
    "log(n)",
    "(n*log(n))",
    "(n/log(n))",
    "(n + log(n))",
    "(2^n)",
    "cosh(n)",
    "lgamma(n)",
];

/// A formula in which something cancels, and its limit.
fn textbook(rng: &mut Rng) -> (String, f64) {
    let (a, b) = (f64::from(rng.u8(1..12)) / 4.0, f64::from(rng.u8(1..12)) / 4.0);
    let all = [
        ("(1 + A/X)^(B*X)", (a * b).exp()),
        ("(1 + A/X)^(X^2)/exp(A*X)", (-a * a / 2.0).exp()),
        ("X*(sqrt(X^2 + A) - X)", a / 2.0),
        ("(X^3 + A*X^2)^(1/3) - X", a / 3.0),
        ("X^2*(1 - cos(A/X))", a * a / 2.0),
        ("X^3*(sinh(A/X) - sin(A/X))", a.powi(3) / 3.0),
        ("X^3*(tan(A/X) - tanh(A/X))", 2.0 * a.powi(3) / 3.0),
        ("X^2*(log(1 + A/X) - A/X)", -a * a / 2.0),
        ("X*(A^(1/X) - B^(1/X))", (a / b).ln()),
        ("(A^X + B^X)^(1/X)", a.max(b)),
        ("(lgamma(X + A) - lgamma(X))/log(X)", a),
        ("exp(lgamma(X + A) - lgamma(X))/X^A", 1.0),
        ("exp(lgamma(2*X + 1) - 2*lgamma(X + 1))*sqrt(X)/4^X", PI.sqrt().recip()),
        ("X*(digamma(X + A) - log(X))", a - 0.5),
        ("exp(2*A*X)*(1 - tanh(A*X))", 2.0),
        ("log(cosh(A*X)) - A*X", -LN_2),
        ("X*(atan(A*X) - pi/2)", -1.0 / a),
        ("X*exp(X^2)*(1 - erf(X))", PI.sqrt().recip()),
        ("(A*X + B*sin(X))/(X + cos(n))", a),
        ("floor(A*X)/X", a),
        ("log(X^A + log(X))/log(X^B + 1)", a / b),
    ];
    let (formula, limit) = all[rng.usize(..all.len())];
    let formula = formula.replace('X', GROWING[rng.usize(..GROWING.len())]);
    (formula.replace('A', &a.to_string()).replace('B', &b.to_string()), limit)
}

fn composed(rng: &mut Rng, depth: u8) -> (String, f64) {
    if depth == 0 {
        return textbook(rng);
    }
    let ((f, x), (g, y)) = (composed(rng, depth - 1), textbook(rng));
    match rng.u8(..5) {
        0 => (format!("({f}) - ({g})"), x - y),
        1 => (format!("({f})*({g})"), x * y),
        2 => (format!("sin({f})/(1 + ({g})^2)"), x.sin() / (1.0 + y * y)),
        3 => (format!("max({f}, atan({g}) + 0.1)"), x.max(y.atan() + 0.1)),
        _ => (format!("(({f})*exp(n) + ({g})*n^9)/sinh(n)"), 2.0 * x),
    }
}

#[test]
fn no_limit_is_wrong_and_nine_in_ten_are_found() {
    let (count, mut decided) =
        (std::env::var("LIMITS").map_or(500, |count| count.parse().unwrap()), 0);
    for seed in 0..count {
        let (formula, truth) = composed(&mut Rng::with_seed(seed), (seed % 3) as u8);
        let found = limit_of("coin", &formula, By::Auto, 15);
        if found.verdict == Convergence::Undetermined {
            println!("{formula}: {:?}", found.advice);
            continue;
        }
        let value: Option<f64> = found.value.as_ref().map(|value| value.parse().unwrap());
        assert!(
            value.is_some_and(|value| (value - truth).abs() < 1e-9 * (1.0 + truth.abs())),
            "{formula} tends to {truth}: {found:?}"
        );
        decided += 1;
    }
    println!("{count} formulas: {decided} decided");
    assert!(decided * 10 >= count * 9);
}
