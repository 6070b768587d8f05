//! Series against the functions that they stand for.

use num_traits::{One, Zero};
use proptest::prelude::*;

use super::{Series, Variable};
use crate::number::tests::seeded;
use crate::number::{Arithmetic, Enclosure, Function, Order, Real, sum};

const PREC: u32 = 300;

fn fraction(top: i32, bottom: i32) -> Real {
    Real::exact((top, bottom), PREC)
}

/// Uses every operation, and cancels its constant term before it divides by x.
fn example<T: Arithmetic>(x: &T, [a, b]: [i32; 2], function: Function) -> T {
    let number = |top, bottom| T::from_real(fraction(top, bottom));
    let inner = (number(a, 7) * x + x.square() * number(b, 5)) / (T::one() + x);
    let change =
        (number(3, 2) + inner.clone()).apply(function) * (inner.apply(Function::Expm1) / x);
    change + (T::one() + x).pow(&number(a, 3))
}

fn functions() -> impl Strategy<Value = Function> {
    use Function::*;
    proptest::sample::select(&[Exp, Expm1, Log, Log1p, Sqrt, Sin, Cos, Atan, Erf, Abs][..])
}

fn variable(length: usize, range: Option<Real>) -> Series<Real> {
    Series::variable(Variable { length, prec: PREC, range })
}

fn value_at<'a>(terms: impl Iterator<Item = (i64, &'a Real)>, x: &Real) -> Real {
    sum(terms.map(|(k, c)| x.pow(&fraction(k as i32, 1)) * c))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_series_leaves_a_rest_of_its_order(
        a in 1..9, b in -9..9, function in functions(), length in 2..7usize,
    ) {
        let series = example(&variable(length, None), [a, b], function);
        let (order, x) = (series.rest().unwrap().0, fraction(1, 1 << 30));
        let rest = example(&x, [a, b], function) - value_at(series.terms(), &x);
        prop_assert!(order >= length as i64 - 1);
        prop_assert!(rest.log2_size() < 10.0 - 30.0 * order as f64);
    }

    #[test]
    fn a_taylor_model_holds_its_function(
        a in 1..9, b in -9..9, function in functions(), at in 1..=100,
    ) {
        let range = fraction(1, 100).between_zero_and();
        let model = example(&variable(4, Some(range)), [a, b], function);
        let ((order, factor), x) = (model.rest().unwrap(), fraction(at, 10_000));
        let value = value_at(model.terms().chain([(order, factor)]), &x);
        prop_assert!(!(value - example(&x, [a, b], function)).is_nonzero());
        prop_assert!(factor.log2_size() < 12.0);
    }
}

#[test]
fn what_has_no_series_is_unknown() {
    let x = variable(4, None);
    let nothing_left = x.exp() - x.exp();
    for unknown in [
        x.log(),
        (Series::one() / &x).exp(),
        x.apply(Function::Sqrt),
        Series::one() / &nothing_left,
    ] {
        assert!(unknown.is_unknown() && (unknown.clone() + &x).is_unknown(), "{unknown:?}");
    }
    assert!(!nothing_left.is_zero() && nothing_left.sign().is_none());
}
