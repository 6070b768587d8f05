//! Random sequences with known limits, written out as a user would have them.

use fastrand::Rng;
use rug::Float;
use rug::float::Constant;
use rug::ops::Pow;

use crate::figures::Case;

const PREC: u32 = 512;

/// The families of `tests/data/sequences.json`, in its proportions.
pub const USUAL: [&str; 8] =
    ["power", "half", "log", "parity", "sparse", "double", "noisy", "divergent"];
/// Families chosen to mislead.
pub const NASTY: [&str; 14] = [
    "exponent",
    "geometric",
    "slow",
    "short",
    "rounded",
    "uneven",
    "growing-noise",
    "running-mean",
    "hidden-growth",
    "coarse-divergent",
    "oscillating",
    "coarse-slow",
    "few-noisy",
    "sparse-mixed",
];

fn real(x: f64) -> Float {
    Float::with_val(PREC, x)
}

/// A sequence as a function of n, and its limit if it has one.
struct Sequence {
    formula: String,
    at: Box<dyn Fn(f64) -> Float>,
    limit: Option<Float>,
}

fn closed(
    formula: String,
    limit: Option<Float>,
    at: impl Fn(Float) -> Float + 'static,
) -> Sequence {
    Sequence { formula, at: Box::new(move |n| at(real(n))), limit }
}

/// The partial sums of `term` from k = 1.
fn series(
    formula: String,
    limit: Option<Float>,
    term: impl Fn(Float) -> Float + 'static,
) -> Sequence {
    let sums = std::cell::RefCell::new(vec![real(0.0)]);
    let at = move |n: f64| {
        let mut sums = sums.borrow_mut();
        for k in sums.len()..=n as usize {
            let next = term(real(k as f64)) + &sums[k - 1];
            sums.push(next);
        }
        sums[n as usize].clone()
    };
    Sequence { formula: format!("sum {formula}"), at: Box::new(at), limit }
}

fn pi() -> Float {
    Float::with_val(PREC, Constant::Pi)
}

fn sign(n: &Float) -> f64 {
    1.0 - 2.0 * (n.to_f64() % 2.0)
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

/// A multiple of 1/64 from 1/8 to 3.
fn parameter(rng: &mut Rng) -> f64 {
    f64::from(rng.u8(8..=192)) / 64.0
}

/// Σ logᵐ k / kˢ, whose limit is a derivative of ζ, here by central differences.
fn zeta(s: f64, m: u32) -> Sequence {
    let h = real(1.0) >> 128u32;
    let [below, at, above] = [-1, 0, 1].map(|i: i32| (h.clone() * i + s).zeta());
    let limit = match m {
        0 => at,
        1 => (below - above) / &h / 2,
        _ => (below + above - at * 2) / h.square(),
    };
    series(format!("log(k)^{m}/k^{s}"), (s > 1.0).then_some(limit), move |k| {
        k.clone().ln().pow(m) / k.pow(s)
    })
}

fn power(rng: &mut Rng) -> Sequence {
    let (a, b) = (parameter(rng), parameter(rng));
    match rng.u8(..7) {
        0 => zeta(f64::from(rng.u8(2..6)), 0),
        1 => closed(format!("(1 + {a}/n)^(n + {b})"), Some(real(a).exp()), move |n| {
            (a / n.clone() + 1u8).pow(n + b)
        }),
        2 => {
            let limit = pi() / a / (pi() * a).tanh() / 2 - real(0.5) / a / a;
            series(format!("1/(k^2 + {a}^2)"), Some(limit), move |k| (k.square() + a * a).recip())
        }
        3 => closed(format!("{b}*Gamma(n + {a})/Gamma(n)/n^{a}"), Some(real(b)), move |n| {
            (n.clone() + a).gamma() / n.clone().gamma() / n.pow(a) * b
        }),
        4 => closed(format!("n*atan({a}/(n + {b}))"), Some(real(a)), move |n| {
            (a / (n.clone() + b)).atan() * n
        }),
        5 => closed(format!("digamma(n + {a}) - log(n/{b})"), Some(real(b).ln()), move |n| {
            (n.clone() + a).digamma() - (n / b).ln()
        }),
        _ => closed(format!("n*log(1 + {a}/n) + {b}/2^n"), Some(real(a)), move |n| {
            (a / n.clone()).ln_1p() * &n + b / n.exp2()
        }),
    }
}

fn half(rng: &mut Rng) -> Sequence {
    let (a, b) = (parameter(rng), parameter(rng));
    match rng.u8(..5) {
        0 => zeta(f64::from(rng.u8(1..4)) + 0.5, 0),
        1 => closed(format!("sqrt(n)*log(1 + {a}/sqrt(n))"), Some(real(a)), move |n| {
            (a / n.clone().sqrt()).ln_1p() * n.sqrt()
        }),
        2 => closed(format!("sqrt(n + {a}*sqrt(n)) - sqrt(n)"), Some(real(a / 2.0)), move |n| {
            (n.clone().sqrt() * a + &n).sqrt() - n.sqrt()
        }),
        3 => closed(
            format!("log({a} + Gamma(n + 1/2)/Gamma(n + 1))"),
            Some(real(a).ln()),
            move |n| ((n.clone() + 0.5f64).gamma() / (n + 1u8).gamma() + a).ln(),
        ),
        _ => closed(format!("exp({a}/sqrt(n + {b}))"), Some(real(1.0)), move |n| {
            (a / (n + b).sqrt()).exp()
        }),
    }
}

fn log(rng: &mut Rng) -> Sequence {
    let (a, b) = (parameter(rng), parameter(rng));
    let harmonic = |k: &Float| (k.clone() + 1u8).digamma() - real(1.0).digamma();
    match rng.u8(..7) {
        0 => zeta(f64::from(rng.u8(2..5)), 1),
        1 => zeta(f64::from(rng.u8(2..4)), 2),
        2 => zeta(f64::from(rng.u8(1..3)) + 0.5, 1),
        3 => {
            series("H_k/k^2".into(), Some(real(3.0).zeta() * 2), move |k| harmonic(&k) / k.square())
        }
        4 => closed(format!("{a} + H_n/(n + {b})"), Some(real(a)), move |n| {
            harmonic(&n) / (n + b) + a
        }),
        5 => closed(format!("log(Gamma(n + {a}))/n - log(n)"), Some(real(-1.0)), move |n| {
            (n.clone() + a).ln_gamma() / &n - n.ln()
        }),
        _ => closed(format!("({a}*n)^(1/n)"), Some(real(1.0)), move |n| {
            (n.clone() * a).pow(n.recip())
        }),
    }
}

fn parity(rng: &mut Rng) -> Sequence {
    let (a, b) = (parameter(rng), parameter(rng));
    let eta = |s: f64| real(s).zeta() * (1 - real(1.0 - s).exp2());
    match rng.u8(..6) {
        0 => {
            let s = pick(rng, &[0.5, 1.5, 2.0, 3.0]);
            series(format!("-(-1)^k/k^{s}"), Some(eta(s)), move |k| -sign(&k) / k.pow(s))
        }
        1 => {
            let limit = (real(a / 2.0 + 0.5).digamma() - real(a / 2.0 + 1.0).digamma()) / 2;
            series(format!("(-1)^k/(k + {a})"), Some(limit), move |k| sign(&k) / (k + a))
        }
        2 => {
            let s = pick(rng, &[1.5, 2.0, 3.0]);
            let limit = real(s).zeta() - eta(s) * a;
            series(format!("(1 + {a}*(-1)^k)/k^{s}"), Some(limit), move |k| {
                (1.0 + a * sign(&k)) / k.pow(s)
            })
        }
        3 => closed(format!("(1 + {a}/n)^(2*floor(n/2))"), Some(real(a).exp()), move |n| {
            (a / n.clone() + 1u8).pow((n / 2u8).floor() * 2u8)
        }),
        4 => closed(format!("{a} + 1/sqrt(n + {b} + (n mod 2))"), Some(real(a)), move |n| {
            (n.clone() + b + n % 2u8).sqrt().recip() + a
        }),
        _ => {
            let rate = 0.7 + b / 16.0;
            closed(format!("{a} - {rate}^n/sqrt(n + 2 + (-1)^n)"), Some(real(a)), move |n| {
                a - real(rate).pow(&n) / (sign(&n) + n + 2u8).sqrt()
            })
        }
    }
}

fn exponent(rng: &mut Rng) -> Sequence {
    let (a, b) = (parameter(rng), parameter(rng));
    match rng.u8(..3) {
        0 => zeta(1.0 + a, 0),
        1 => closed(format!("{b} + (n + {b})^-{a}"), Some(real(b)), move |n| (n + b).pow(-a) + b),
        _ => closed(format!("1 + n^-{a} - 2*n^-{b}"), Some(real(1.0)), move |n| {
            n.clone().pow(-a) - n.pow(-b) * 2 + 1
        }),
    }
}

fn geometric(rng: &mut Rng) -> Sequence {
    let (a, r) = (parameter(rng), f64::from(rng.u8(20..63)) / 64.0 * pick(rng, &[1.0, 1.0, -1.0]));
    match rng.u8(..5) {
        0 => series(format!("({r})^k/k"), Some(-real(1.0 - r).ln()), move |k| real(r).pow(&k) / k),
        1 => series(format!("({a}*4)^k/k!"), Some(real(4.0 * a).exp_m1()), move |k| {
            real(4.0 * a).pow(&k) / (k + 1u8).gamma()
        }),
        2 => {
            closed(format!("{a}/(1 + ({r})^n)"), Some(real(a)), move |n| a / (real(r).pow(n) + 1u8))
        }
        3 => closed(format!("1 + ({r})^n*cos({a}*n)"), Some(real(1.0)), move |n| {
            real(r).pow(&n) * (n * a).cos() + 1
        }),
        _ => closed(format!("1 + ({r})^n*(1 - n/({a}*30))"), Some(real(1.0)), move |n| {
            real(r).pow(&n) * (1 - n / (a * 30.0)) + 1
        }),
    }
}

fn slow(rng: &mut Rng) -> Sequence {
    let (a, b) = (parameter(rng), parameter(rng));
    match rng.u8(..5) {
        0 => closed(format!("1 + log(n + 1 + {b})^-{a}"), Some(real(1.0)), move |n| {
            (n + 1u8 + b).ln().pow(-a) + 1
        }),
        1 => zeta(1.0 + a / 32.0, 0),
        2 => closed(format!("n/(n + {a}*100)"), Some(real(1.0)), move |n| {
            n.clone() / (n + a * 100.0)
        }),
        3 => closed(format!("1 + (1 - {a}*15/n)/n^{b}"), Some(real(1.0)), move |n| {
            (1 - a * 15.0 / n.clone()) / n.pow(b) + 1
        }),
        _ => closed(format!("1 + exp(-{a}*sqrt(n))"), Some(real(1.0)), move |n| {
            (n.sqrt() * -a).exp() + 1
        }),
    }
}

fn divergent(rng: &mut Rng) -> Sequence {
    let (a, b) = (parameter(rng), parameter(rng));
    match rng.u8(..9) {
        0 => zeta(1.0 - a / 4.0, 0),
        1 => series(format!("1/(k + {a})"), None, move |k| (k + a).recip()),
        2 => closed(format!("log(log(n + 1 + {a}))"), None, move |n| (n + 1u8 + a).ln().ln()),
        3 => closed(format!("n^({a}/32) + {b}*4/n"), None, move |n| {
            n.clone().pow(a / 32.0) + b * 4.0 / n
        }),
        4 => zeta(pick(rng, &[0.5, 1.0]), rng.u32(..3)),
        5 => closed(format!("log(n + 1)^{a}"), None, move |n| n.ln_1p().pow(a)),
        6 => {
            series(format!("1/(k*log(k + {a}))"), None, move |k| ((k.clone() + a).ln() * k).recip())
        }
        7 => closed(format!("(1 + {a}/8)^n/n"), None, move |n| real(1.0 + a / 8.0).pow(&n) / n),
        _ => closed(format!("n^{a} + {b}*sqrt(n)"), None, move |n| n.clone().pow(a) + n.sqrt() * b),
    }
}

/// A convergent sequence plus a small multiple of one that has no limit.
fn spoiled(rng: &mut Rng, spoiler: fn(&mut Rng) -> Sequence, digits: u32) -> Sequence {
    let (main, spoiler) = (pick(rng, &[power, half, log])(rng), spoiler(rng));
    let weight = real(10.0).pow(-rng.i32(0..=digits as i32));
    let formula = format!("{} + {:.0e}*({})", main.formula, weight.to_f64(), spoiler.formula);
    Sequence {
        formula,
        at: Box::new(move |n| (main.at)(n) + (spoiler.at)(n) * &weight),
        limit: None,
    }
}

fn oscillation(rng: &mut Rng) -> Sequence {
    let (a, period) = (parameter(rng), rng.u8(2..6));
    match rng.u8(..5) {
        0 => closed(format!("(-1)^n*(1 + {a}*5/n)"), None, move |n| sign(&n) * (a * 5.0 / n + 1u8)),
        1 => closed(format!("sin({a}*n)"), None, move |n| (n * a).sin()),
        2 => closed(format!("n mod {period}"), None, move |n| n % period),
        3 => closed(format!("sin({a}*log(n))"), None, move |n| (n.ln() * a).sin()),
        _ => closed(format!("cos({a}*sqrt(n))"), None, move |n| (n.sqrt() * a).cos()),
    }
}

fn gaussian(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

fn nodes(rng: &mut Rng, family: &str) -> Vec<f64> {
    let spaced = |count: u32, step: u32| (1..=count).map(|i| f64::from(i * step)).collect();
    match family {
        "sparse" | "sparse-mixed" if rng.bool() => (1..=12).map(|i| 2f64.powi(i)).collect(),
        "sparse" | "sparse-mixed" => {
            (0..12).map(|i| [1.0, 2.0, 5.0][i % 3] * 10f64.powi(i as i32 / 3)).collect()
        }
        "double" | "noisy" | "growing-noise" | "coarse-divergent" => {
            spaced(40, pick(rng, &[1, 1, 5, 10, 25]))
        }
        "running-mean" => spaced(40, 100),
        "short" | "few-noisy" => spaced(rng.u32(5..13), pick(rng, &[1, 2, 10])),
        "rounded" => spaced(rng.u32(10..31), 1),
        "uneven" => (1..200).filter(|_| rng.u8(..8) == 0).map(f64::from).collect(),
        _ => spaced(40, 1),
    }
}

/// One sequence of the named family.
pub fn draw(family: &str, rng: &mut Rng) -> Case {
    let sequence = match family {
        "power" | "growing-noise" | "running-mean" => power(rng),
        "half" => half(rng),
        "log" => log(rng),
        "parity" => parity(rng),
        "exponent" => exponent(rng),
        "geometric" => geometric(rng),
        "slow" | "coarse-slow" => slow(rng),
        "sparse-mixed" => pick(rng, &[power, half, log, exponent, slow, divergent])(rng),
        "divergent" | "coarse-divergent" => divergent(rng),
        "hidden-growth" => spoiled(rng, divergent, 8),
        "oscillating" if rng.bool() => oscillation(rng),
        "oscillating" => spoiled(rng, oscillation, 6),
        "rounded" if rng.bool() => {
            let (a, b, c) = (parameter(rng), parameter(rng), parameter(rng));
            closed(format!("{a} + {b}/(n + {c})"), Some(real(a)), move |n| b / (n + c) + a)
        }
        "uneven" | "short" => pick(rng, &[power, power, half, log, exponent, divergent])(rng),
        _ => pick(rng, &[power, power, power, power, power, half, half, log])(rng),
    };
    let (digits, deviation) = match family {
        "double" => (rng.usize(15..=17), pick(rng, &[0.0, 3e-16])),
        "noisy" if rng.u8(..3) == 0 => (rng.usize(6..10), 0.0),
        "noisy" => (12, 10f64.powi(-rng.i32(3..9))),
        "rounded" => (rng.usize(4..7), 0.0),
        "growing-noise" => (17, 10f64.powi(-rng.i32(4..14))),
        "running-mean" => (12, 10f64.powi(-rng.i32(2..6))),
        "coarse-divergent" | "coarse-slow" => {
            pick(rng, &[(4, 0.0), (7, 0.0), (16, 0.0), (12, 1e-3), (12, 1e-6)])
        }
        "few-noisy" => (12, 10f64.powi(-rng.i32(2..6))),
        "sparse-mixed" => (pick(rng, &[7, 16, 60]), 0.0),
        _ => (60, 0.0),
    };
    let growth = if family == "growing-noise" { pick(rng, &[0.5, 1.0, 2.0]) } else { 0.0 };
    let stated = family.ends_with("noisy") && deviation > 0.0 && rng.u8(..3) == 0;
    let (nodes, mut total) = (nodes(rng, family), 0.0);
    let row = |(count, &n): (i32, &f64)| {
        let mut noise = deviation * gaussian(rng) * (n / nodes[nodes.len() - 1]).powf(growth);
        total += noise;
        if family == "running-mean" {
            noise = total / f64::from(count);
        }
        let value = format!("{:.digits$e}", (sequence.at)(n) + noise);
        (n.to_string(), value, stated.then(|| deviation.to_string()))
    };
    let rows = (1..).zip(&nodes).map(row).collect();
    let name = format!(
        "{} to {digits} digits, noise {deviation:.0e}, n up to {}",
        sequence.formula,
        nodes[nodes.len() - 1]
    );
    Case { name, family: family.to_owned(), rows, limit: sequence.limit }
}
