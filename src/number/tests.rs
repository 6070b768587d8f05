//! Balls and exact forms hold the truth, at random precisions.

use fastrand::Rng;
use proptest::prelude::{ProptestConfig, prop_assert, proptest};
use proptest::test_runner::RngSeed;
use rug::ops::Pow;
use rug::{Float, Rational};

use super::Function::*;
use super::*;

const TRUE_PREC: u32 = 2000;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A ball, and a point of it that is often an end.
fn ball_and_point(rng: &mut Rng, prec: u32) -> (Ball, Float) {
    let scale = if rng.bool() { rng.i32(-3..4) } else { rng.i32(-200..8) };
    let centre =
        Float::with_val(prec, Rational::from((rng.i64(-1 << 40..1 << 40), rng.i64(1..1 << 40))))
            << scale;
    let radius = if rng.u8(..4) == 0 {
        Magnitude::ZERO
    } else {
        Magnitude::new(0.5 + rng.f64(), i64::from(scale) - rng.i64(-1..i64::from(prec) + 8))
    };
    let offset =
        Float::with_val(TRUE_PREC, radius.to_float()) * [-1.0, 1.0, rng.f64()][rng.usize(..3)];
    (Ball::new(&centre, prec).widened(radius), offset + centre)
}

fn holds(ball: &Ball, truth: &Float) -> bool {
    Float::with_val(TRUE_PREC, truth - ball.mid()).abs() <= ball.radius().to_float()
}

#[test]
fn arithmetic_holds_every_point() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let (first, second) = (rng.u32(2..300), rng.u32(2..300));
        let ((a, x), (b, y)) = (ball_and_point(&mut rng, first), ball_and_point(&mut rng, second));
        let (k, mut fused) = (rng.i32(-5..9), a.clone());
        fused.add_product(&a, &b);
        for (ball, truth) in [
            (a.clone() + &b, x.clone() + &y),
            (a.clone() - &b, x.clone() - &y),
            (a.clone() * &b, x.clone() * &y),
            (a.clone() / &b, x.clone() / &y),
            (fused, x.clone() * &y + &x),
            (a.pow(&k.into()), x.clone().pow(k)),
            (a.max(&b), x.clone().max(&y)),
        ] {
            assert!(holds(&ball, &truth), "{a:?} {b:?} {ball:?}");
        }
        // No wider than the widths of the operands and one rounding make it.
        let rounding = |x: &Ball| x.largest().log2() - f64::from(first.min(second));
        let (total, product) = (a.clone() + &b, a.clone() * &b);
        let widths = a.radius().log2().max(b.radius().log2());
        assert!(total.radius().log2() <= widths.max(rounding(&total)) + 3.0, "{a:?} + {b:?}");
        let accuracy = a.accurate_bits().min(b.accurate_bits()).min(first.min(second).into());
        for result in [product, a.clone() / &b].iter().filter(|_| accuracy > 3.0) {
            assert!(result.accurate_bits() >= accuracy - 3.0, "{a:?} {b:?} {result:?}");
        }
    }
}

#[test]
fn functions_hold_every_point_and_stay_narrow() {
    type Truth = fn(Float) -> Float;
    let functions: [(Function, Truth); 13] = [
        (Exp, Float::exp),
        (Expm1, Float::exp_m1),
        (Log, Float::ln),
        (Log1p, Float::ln_1p),
        (Sqrt, Float::sqrt),
        (Sin, Float::sin),
        (Cos, Float::cos),
        (Atan, Float::atan),
        (Erf, Float::erf),
        (Abs, Float::abs),
        (Floor, Float::floor),
        (LogGamma, Float::ln_gamma),
        (Digamma, Float::digamma),
    ];
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let prec = rng.u32(2..200);
        let (ball, point) = ball_and_point(&mut rng, prec);
        for (function, truth) in functions {
            let (found, truth) = (ball.apply(function), truth(point.clone()));
            assert!(!truth.is_finite() || holds(&found, &truth), "{function:?} {ball:?} {found:?}");
            let third = Ball::new(Rational::from((10, 3)), prec + 20).apply(function);
            assert!(third.accurate_bits() >= f64::from(prec), "{function:?}");
        }
        let deficit = point.clone() - point.clone().ln_1p();
        assert!(!deficit.is_finite() || holds(&ball.log1p_deficit(), &deficit));
    }
}

#[test]
fn underflow_and_overflow_stay_inside_the_radius() {
    let tiny = Ball::new(-1e12, 64).exp();
    assert_eq!(tiny.sign(), None);
    assert!(tiny.radius().is_finite());
    assert!(!Ball::new(1e12, 64).exp().radius().is_finite());
}

#[test]
fn printed_digits_are_right_to_a_unit_and_the_radius_covers_the_rest() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..5000 {
        let prec = rng.u32(2..200);
        let (ball, point) = ball_and_point(&mut rng, prec);
        let Decimal { value, radius } = Decimal::new(&ball, rng.u32(1..40));
        let error = (parse_decimal(&value).unwrap() - point.to_rational().unwrap()).abs();
        assert!(error <= parse_decimal(&radius).unwrap(), "{ball:?} as {value} ± {radius}");
        let (figures, exponent) = value.split_once('e').unwrap_or((&value, "0"));
        let place = exponent.parse::<i32>().unwrap()
            - figures.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
        assert!(value == "0" || error <= Rational::from(10).pow(place), "{ball:?} as {value}");
    }
}

#[test]
fn sums_of_logarithms_cancel_exactly() {
    let mut rng = Rng::with_seed(4);
    let log = |x: Rational| Real::exact(x, 64).log();
    for _ in 0..300 {
        // Products of a few large numbers, which share factors in every pattern.
        let factors: Vec<Rational> = (0..5).map(|_| rng.u32(101..1 << 20).into()).collect();
        let mut product = || {
            factors
                .iter()
                .fold(Rational::from(1), |product, x| product * x.clone().pow(rng.i32(-2..4)))
        };
        let (a, b, c) = (product(), product(), product());
        let difference = log(a.clone() * &b / &c) - log(a.clone()) - log(b) + log(c);
        assert_eq!(difference.sign(), Some(std::cmp::Ordering::Equal));
        let Real::Exact(form, _) = difference.clone() + log(a.clone()) else {
            panic!("no longer exact")
        };
        assert_eq!(form.reduced().exp(), Some(a));
        assert_eq!(
            (difference + log(Rational::from(1) + (Rational::from(1) >> 300u32))).sign(),
            Some(std::cmp::Ordering::Greater)
        );
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn magnitudes_round_away_from_the_truth_and_no_further(
        a in 0.01..9.0, b in 0.01..9.0, i in -3000..3000i64, apart in -70..70i64,
    ) {
        let (x, y) = (Magnitude::new(a, i), Magnitude::new(b, i + apart));
        let exact = |x: Magnitude| Float::with_val(TRUE_PREC, x.to_float());
        let is_just_above = |found: Float, truth: Float| truth <= found && found <= truth * (1.0 + 1e-9);
        prop_assert!(is_just_above(exact(x), Float::with_val(53, a) << i as i32));
        prop_assert!(is_just_above(exact(x + y), exact(x) + exact(y)));
        prop_assert!(is_just_above(exact(x * y), exact(x) * exact(y)));
        prop_assert!(is_just_above(exact(x.over(y)), exact(x) / exact(y)));
        prop_assert!(exact(x.minus_rounded_down(y)) <= (exact(x) - exact(y)).max(&Float::new(2)));
        let third = exact(x) / 3u8;
        prop_assert!(is_just_above(exact(Magnitude::above(&third)), third.clone()));
        prop_assert!(is_just_above(third.clone(), exact(Magnitude::below(&third))));
        prop_assert!((x < y) == (exact(x) < exact(y)));
    }
}

#[test]
fn infinities_follow_the_extended_reals() {
    let (inf, zero, two) = (Real::infinity(), Real::whole(0), Real::exact(2, 64));
    let hidden_zero = two.apply(Sqrt).square() - &two;
    for x in
        [inf.clone() + &two, inf.clone() * &two, inf.exp(), inf.log(), two.pow(&inf), -zero.log()]
    {
        assert_eq!(x, inf);
    }
    for x in [
        two.clone() / &inf,
        (-inf.clone()).exp(),
        inf.pow(&-two.clone()),
        (Real::whole(1) / &two).pow(&inf),
    ] {
        assert_eq!(x.as_rational(), Some(&Rational::new()));
    }
    for x in [
        inf.clone() - &inf,
        inf.clone() / &inf,
        inf.apply(Sin),
        (-inf.clone()).log(),
        zero.clone() / &zero,
    ] {
        assert!(x.is_undefined(), "{x:?}");
    }
    assert!(
        (inf.clone() * &hidden_zero).is_unbounded() && (two.clone() / hidden_zero).is_unbounded()
    );
    assert_eq!(two.smaller(&inf), two);
}
