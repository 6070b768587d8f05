//! Single sequences on which extrapolators are known to go wrong.

use gibbscheck::extrapolate::{
    Basis, Choice, Extrapolation, Infinity, Term, Transform, Trend, extrapolate,
};
use rug::float::Constant;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};
use strum::VariantArray;

use crate::figures::{number, numbers, reference};

fn real(x: impl Into<f64>) -> Float {
    Float::with_val(4000, x.into())
}

fn pi() -> Float {
    Float::with_val(4000, Constant::Pi)
}

/// The values of `at`, rounded to `digits` significant digits.
fn terms<N: ToString>(
    nodes: impl IntoIterator<Item = N>,
    digits: usize,
    mut at: impl FnMut(Float) -> Float,
) -> Vec<Term> {
    let term = |n: N| {
        let value = at(Float::with_val(4000, Float::parse(n.to_string()).unwrap()));
        Term::parse(&n.to_string(), &format!("{value:.digits$e}"), None).unwrap()
    };
    nodes.into_iter().map(term).collect()
}

fn sums(
    nodes: impl IntoIterator<Item = u32>,
    digits: usize,
    mut term: impl FnMut(Float) -> Float,
) -> Vec<Term> {
    let mut sum = real(0);
    terms(nodes, digits, |k| {
        sum += term(k);
        sum.clone()
    })
}

fn written(rows: impl IntoIterator<Item = (u32, String)>) -> Vec<Term> {
    rows.into_iter().map(|(n, value)| Term::parse(&n.to_string(), &value, None).unwrap()).collect()
}

fn auto(terms: &[Term]) -> Extrapolation {
    extrapolate(terms, &Choice::default()).unwrap()
}

/// The error covers `truth`, and vouches for `digits` of it.
#[track_caller]
fn assert_limit(result: &Extrapolation, truth: &Float, digits: i32) {
    let Trend::Converges(estimate) = &result.trend else { panic!("{result:?}") };
    let (value, error) = numbers(estimate);
    let miss = Float::with_val(53, &value - truth).abs();
    assert!(miss <= error, "off by {miss:.2}, but the error is {error:.2} ({})", result.method);
    let scale = if truth.is_zero() { real(1) } else { truth.clone().abs() };
    assert!(error <= scale * real(10).pow(-digits), "the error is {error:.2} ({})", result.method);
}

#[track_caller]
fn assert_no_limit(terms: &[Term]) {
    let result = auto(terms);
    assert!(!matches!(result.trend, Trend::Converges(_)), "{result:.9?}");
}

#[test]
fn slower_than_any_power() {
    let result = auto(&sums(2..=40, 60, |k| (k.clone().ln().pow(3u8) * k).recip()));
    if !matches!(result.trend, Trend::Undetermined(_)) {
        assert_limit(&result, &number("2.06588653888413525"), 0);
    }
}

#[test]
fn logarithmic_terms() {
    let mut harmonic = real(0);
    let result = auto(&sums(1..=40, 60, |k| {
        harmonic += k.clone().recip();
        &harmonic / k.pow(3u8)
    }));
    assert_limit(&result, &(pi().pow(4u8) / 72), 18);
    assert_eq!(result.closed_form.as_deref(), Some("pi^4/72"));
}

#[test]
fn whole_numbers_at_uneven_n_in_any_order() {
    let result = auto(&written(
        [(6, 9), (1, 19), (12, 8), (2, 13), (4, 10), (3, 11)].map(|(n, y)| (n, y.to_string())),
    ));
    assert_limit(&result, &real(7), 100);
    assert_eq!(result.closed_form.as_deref(), Some("7"));
    let [correction] = &result.corrections[..] else { panic!("{result:?}") };
    assert_eq!((&*correction.term, numbers(&correction.coefficient).0.to_f64()), ("1/n", 12.0));
}

#[test]
fn rounded_data_by_any_method() {
    let terms = written((1..=20).map(|n| (n, format!("{:.4}", 0.8 + 0.5 / f64::from(n + 1)))));
    assert_limit(&auto(&terms), &number("0.8"), 1);
    assert_eq!(auto(&terms).closed_form, None);
    let richardson = Choice::default().by(Transform::Richardson);
    assert_limit(&extrapolate(&terms, &richardson).unwrap(), &number("0.8"), 0);
    assert_limit(&extrapolate(&terms, &richardson.order(19)).unwrap(), &number("0.8"), -7);
}

/// √n·gen for a fair coin under the 0-1 loss at γ = n: gen = E[|d|·tanh(|d|/2)]/(2n), with d = heads − tails.
#[test]
fn parity_of_the_coin() {
    let scaled_gen = |n: Float| {
        let count = n.to_f64() as i32;
        let at = |heads: i32| {
            let lead = Float::with_val(300, 2 * heads - count);
            (lead.clone() / 2u8).tanh() * lead * Integer::from(count).binomial(heads as u32)
        };
        ((0..=count).map(at).fold(real(0), |sum, term| sum + term) >> (count + 1)) / n.sqrt()
    };
    let truth = (pi() * 2u8).sqrt().recip();
    assert_limit(&auto(&terms(1..=40, 60, scaled_gen)), &truth, 4);
    assert_limit(&auto(&terms(100..=140, 60, scaled_gen)), &truth, 10);
}

#[test]
fn doubles_that_fall_apart_at_large_n() {
    let value = |n: f64| format!("{:.16e}", (1.0 + 1.0 / n).powf(n));
    let term = |k| Term::parse(&format!("1e{k}"), &value(10f64.powi(k)), None).unwrap();
    let result = auto(&(1..=15).map(term).collect::<Vec<_>>());
    assert_limit(&result, &real(1).exp(), 6);
}

#[test]
fn constants_converge() {
    for (value, truth, digits) in
        [("3", 3.0, 100), ("0", 0.0, 100), ("-0.500", -0.5, 2), ("1/4", 0.25, 100)]
    {
        assert_limit(&auto(&written((1..=6).map(|n| (n, value.to_owned())))), &real(truth), digits);
    }
    assert_limit(&auto(&written((1..=30).map(|n| (n, n.min(9).to_string())))), &real(9), 100);
}

#[test]
fn oscillations_have_no_limit() {
    let sign = |n: &Float| 1.0 - 2.0 * (n.to_f64() % 2.0);
    for (count, digits) in [(6, 60), (9, 4), (40, 4), (40, 60), (1000, 16)] {
        assert_no_limit(&terms(1..=count, digits, |n| real(sign(&n))));
        assert_no_limit(&terms(1..=count, digits, |n| sign(&n) * (1 + n.recip())));
        assert_no_limit(&terms(1..=count, digits, |n| 5.0 + sign(&n) / 10.0 + n.recip()));
        assert_no_limit(&terms(1..=count, digits, Float::sin));
        assert_no_limit(&terms(1..=count, digits, |n| n.square().sin()));
    }
    for period in [3u8, 7, 11] {
        assert_no_limit(&terms(1..=1000, 16, |n| n.clone().recip() + (n % period) / 100 + 1));
    }
    assert_no_limit(&terms(1..=40, 60, |n| {
        (n.clone().sqrt().recip() * 2u8 + 1u8).sqrt() + (n % 5u8) / 1000u16
    }));
    assert_no_limit(&terms(1..=40, 7, |n| n.sin() / 100 + 5));
}

#[test]
fn growth_is_named() {
    let growth = |at: fn(Float) -> Float| match auto(&terms(1..=24, 40, at)).trend {
        Trend::Diverges(growth) => {
            let sign = if growth.tends_to == Some(Infinity::Negative) { "-" } else { "" };
            growth.size.map_or_else(String::new, |size| format!("{sign}{size}"))
        }
        trend @ (Trend::Converges(_) | Trend::Undetermined(_)) => panic!("{trend:?}"),
    };
    assert_eq!(growth(|n| (n + 1u8).digamma()), "log(n)");
    assert_eq!(growth(|n| -(n + 1u8).sqrt()), "-sqrt(n)");
    assert_eq!(growth(|n| n * 3), "n");
    assert_eq!(growth(|n| n.square() + 1), "n^2");
    assert_eq!(growth(Float::ln_gamma), "n*log(n)");
    assert_eq!(growth(|n| (n + 1u8).pow(0.3)), "n^0.3");
    assert_eq!(growth(Float::exp2), "2^n");
    assert_eq!(growth(|n| n.clone().recip() + n.ln() / 1e12), "log(n)");
    assert_no_limit(&terms(1..=40, 60, |n| n.clone().pow(0.05) + n.recip()));
    assert_no_limit(&terms(1..=40, 60, |n| {
        (real(1.5) / &n + 1u8).pow(&n) + real(1.09).pow(&n) / n / 1e6
    }));
}

#[test]
fn a_slow_start_is_not_called_divergent() {
    for at in [
        |n: Float| -(-n / 1e4f64).exp_m1(),
        |n: Float| (n / 1e3f64).atan(),
        |n: Float| (n / 300u16).tanh(),
    ] {
        let result = auto(&terms(1..=40, 60, at));
        assert!(!matches!(result.trend, Trend::Diverges(_)), "{result:?}");
    }
}

#[test]
fn units_do_not_matter() {
    for case in reference()
        .iter()
        .filter(|case| ["wallis_1_2_5", "clarke_barron_uniform"].contains(&&*case.name))
    {
        for (of_n, of_value) in
            [(Rational::from((1, 1000)), -600), (Rational::from(10).pow(100u32), 600)]
        {
            let scale = real(10).pow(of_value);
            let scaled = |(n, value, _): &(String, String, _)| {
                let n = n.parse::<Rational>().unwrap() * &of_n;
                let (mantissa, power) = value.split_once('e').unwrap_or((value, "0"));
                Term::parse(
                    &n.to_string(),
                    &format!("{mantissa}e{}", power.parse::<i32>().unwrap() + of_value),
                    None,
                )
                .unwrap()
            };
            let terms: Vec<_> = case.rows.iter().map(scaled).collect();
            assert_limit(&auto(&terms), &(scale * case.limit.as_ref().unwrap()), 18);
        }
    }
}

#[test]
fn huge_n_gives_nearly_all_the_digits() {
    for (bits, digits, count) in [
        (80, 35, 6),
        (100, 35, 6),
        (108, 35, 7),
        (112, 35, 8),
        (120, 35, 6),
        (80, 150, 8),
        (1000, 150, 6),
        (1000, 1000, 8),
    ] {
        let nodes = (0..count).map(|j: u32| (Integer::from(1) << (bits + 2 * j)) + j);
        let terms = terms(nodes, digits, |n| n.clone().recip().ln_1p() * n * pi());
        for by in [Transform::Auto, Transform::Richardson, Transform::LeastSquares] {
            let result = extrapolate(&terms, &Choice::default().by(by)).unwrap();
            assert_limit(&result, &pi(), digits as i32 - 3);
        }
    }
}

#[test]
fn growth_at_huge_n_is_not_taken_for_noise() {
    for power in [0.5, 1.0, 1.5, 2.0, 3.0, 7.0] {
        let nodes = (0..7).map(|j: u32| (Integer::from(1) << (80 + 2 * j)) + j);
        let result = auto(&terms(nodes, 50, |n| (n + 1u8).pow(power)));
        assert!(matches!(result.trend, Trend::Diverges(_)), "n^{power}: {result:.9?}");
    }
}

#[test]
fn an_early_turn_does_not_shift_the_exponent() {
    assert_limit(
        &auto(&terms(1..=40, 60, |n| 1 + (1 - 5.5 / n.clone()) / n.pow(0.71875))),
        &real(1),
        30,
    );
}

/// The entropy of a binomial law, less ½·log n, has a series in 1/n and also terms like pⁿ.
#[test]
fn exponentially_small_terms_beside_powers() {
    let p = Float::with_val(300, 0.375);
    let entropy = |n: Float| {
        let count = n.to_f64() as u32;
        let mass = |k: u32| {
            p.clone().pow(k) * (1u8 - p.clone()).pow(count - k) * Integer::from(count).binomial(k)
        };
        (0..=count).map(mass).fold(-n.ln() / 2u8, |sum, mass| sum - mass.clone().ln() * mass)
    };
    let truth = (pi() * real(1).exp() * (2.0 * 0.375 * 0.625f64)).ln() / 2u8;
    assert_limit(&auto(&terms(1..=40, 60, entropy)), &truth, 7);
}

#[test]
fn exponential_decay_far_below_a_double() {
    let terms = terms((1..=24).map(|j| 100 * j), 60, |n| (-n.clone() / 2u8).exp() / n.sqrt());
    assert_limit(&auto(&terms), &real(0), 495);
}

#[test]
fn ten_thousand_terms() {
    assert_limit(&auto(&sums(1..=10_000, 60, |k| k.square().recip())), &(pi().square() / 6), 50);
    let mut rng = fastrand::Rng::with_seed(1);
    let noisy = written(
        (1..=10_000)
            .map(|n| (n, (2.0 + 3.0 / f64::from(n) + (rng.f64() - 0.5) / 100.0).to_string())),
    );
    assert_limit(&auto(&noisy), &real(2), 3);
}

#[test]
fn corrections_are_in_terms_of_n() {
    let result = auto(&terms(1..=30, 60, |n| 2 + (n.clone().ln() * 3 - 5) / (n + 1u8)));
    let found: Vec<_> = result
        .corrections
        .iter()
        .map(|c| (&*c.term, numbers(&c.coefficient).0.to_f64().round()))
        .collect();
    assert_eq!(found, [("log(n)/n", 3.0), ("1/n", -5.0), ("log(n)/n^2", -3.0), ("1/n^2", 5.0)]);
    assert!(
        result.corrections.iter().map(|c| numbers(&c.coefficient)).all(|(value, error)| (value
            .clone()
            .round()
            - value)
            .abs()
            <= error)
    );
}

#[test]
fn a_forced_method_is_used_and_stays_honest() {
    let leibniz = sums(1..=20, 40, |k| (2.0 * (k.to_f64() % 2.0) - 1.0) / (k * 2u8 - 1u8));
    let harmonic = sums(1..=20, 40, Float::recip);
    for by in &Transform::VARIANTS[1..] {
        let choice = Choice::default().by(*by);
        let result = extrapolate(&leibniz, &choice).unwrap();
        assert_limit(&result, &(pi() / 4), if *by == Transform::Richardson { 0 } else { 7 });
        assert!(result.method.starts_with(&by.to_string()), "{}", result.method);
        assert!(matches!(extrapolate(&harmonic, &choice).unwrap().trend, Trend::Diverges(_)));
    }
    let choice = Choice::default().by(Transform::LeastSquares).basis(Basis::Half).order(3);
    let result = extrapolate(&sums(1..=20, 40, |k| k.square().recip()), &choice).unwrap();
    assert_limit(&result, &(pi().square() / 6), 1);
    assert!(result.method.starts_with("least-squares, basis half, order 3"), "{}", result.method);
}

#[test]
fn bad_terms_are_refused() {
    let good = terms(1..=8, 9, Float::recip);
    let refusal = |extra: Term| {
        extrapolate(&[&good[..], &[extra]].concat(), &Choice::default()).unwrap_err().to_string()
    };
    assert!(Term::parse("1", "nan", None).is_err());
    assert!(refusal(Term::parse("1", "2", None).unwrap()).contains("two different values"));
    assert!(refusal(Term::parse("-1", "2", None).unwrap()).contains("negative"));
    assert!(extrapolate(&[], &Choice::default()).is_err());
    assert!(matches!(auto(&good[..4]).trend, Trend::Undetermined(_)));
}

#[test]
fn scrambled_terms_get_a_verdict() {
    let mut rng = fastrand::Rng::with_seed(2);
    let values = [
        "0",
        "0",
        "1",
        "1",
        "-1",
        "0.5",
        "1e-900",
        "1e900",
        "1/3",
        "0.0",
        "2.50000000000000000001",
    ];
    for _ in 0..400 {
        let (variety, step) = (rng.usize(1..=values.len()), rng.u32(1..4));
        let n = |i: u32| if step == 3 { 1 << i } else { i * step };
        let terms =
            written((1..rng.u32(2..20)).map(|i| (n(i), values[rng.usize(..variety)].to_owned())));
        let choice = Choice::default()
            .by(Transform::VARIANTS[rng.usize(..5)])
            .order(rng.bool().then(|| rng.usize(..9)));
        if let Trend::Converges(estimate) = extrapolate(&terms, &choice).unwrap().trend {
            let (value, error) = numbers(&estimate);
            assert!(value.is_finite() && error.is_finite(), "{terms:?}");
        }
    }
}

#[test]
fn rounding_piles_up_in_doubles() {
    let running = |count, step: fn(f64, f64) -> f64| {
        written((1..=count).scan(1.0, |value, n| {
            *value = step(*value, n.into());
            Some((n, format!("{value:?}")))
        }))
    };
    let product = running(40, |value, k| value * (1.0 - (k + 1.0).powf(-2.5)));
    assert_limit(&auto(&product), &number("0.69615511133623105"), 7);
    assert_limit(
        &auto(&running(400, |value, k| value * (1.0 + 1.0 / (k * k)))),
        &(pi().sinh() / pi()),
        11,
    );
}

#[test]
fn last_terms_that_are_mostly_rounding() {
    let table = |base: f64, count, at: fn(f64) -> f64| -> Vec<Term> {
        let term = |n: f64| Term::parse(&n.to_string(), &format!("{:?}", at(n)), None).unwrap();
        (1..=count).map(|k| term(base.powi(k))).collect()
    };
    assert_limit(&auto(&table(10.0, 18, |n| (1.0 + 1.0 / n).powf(n))), &real(1).exp(), 5);
    assert_limit(&auto(&table(2.0, 45, |n| n * n * (1.0 - (1.0 / n).cos()))), &real(0.5), 6);
    assert_limit(&auto(&table(2.0, 30, |n| n * (2f64.powf(1.0 / n) - 1.0))), &real(2).ln(), 8);
}
