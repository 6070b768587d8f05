//! Taylor models against the functions that they stand for, in doubles and beyond.

use proptest::prelude::*;
use rug::Rational;

use super::{Domain, TaylorModel};
use crate::number::tests::seeded;
use crate::number::{Arithmetic, DOUBLE_BITS, Function, Order, Real, sum};

fn example<T: Arithmetic>([x, y]: &[T; 2], function: Function, prec: u32) -> T {
    let number = |top: i32, bottom: i32| T::from_real(Real::exact((top, bottom), prec));
    let inner = (x.clone() * y + number(1, 3)) / (T::one() + x.square());
    inner.apply(function) * y.pow(&number(2, 3)) + inner.log1p_deficit() - x.pow(y)
}

/// With each variable scaled to [-1, 1].
fn value_at(model: &TaylorModel, point: &[Real; 2]) -> Real {
    let TaylorModel::Varying(coefficients, domain) = model else {
        return model.range().real().into_owned();
    };
    let power = |at: usize, k: &[usize; 4]| point[at].pow(&Real::whole(k[at]));
    let terms = coefficients.iter().zip(&domain.monomials.exponents);
    sum(terms.map(|(c, k)| power(0, k) * power(1, k) * &*c.real()))
}

fn functions() -> impl Strategy<Value = Function> {
    use Function::*;
    let all = [Exp, Expm1, Log, Log1p, Sqrt, Sin, Cos, Atan, Erf, Abs, LogGamma, Digamma];
    proptest::sample::select(all.to_vec())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_model_holds_its_function_closely(
        function in functions(),
        prec in proptest::sample::select(&[DOUBLE_BITS, 128][..]),
        centres in [50..200, 50..200],
        log_radius in 2..12u32,
        at in [-8..=8, -8..=8],
    ) {
        let (domain, radius) = (Domain::new(&[[false; 2]; 2], 4, prec), Rational::from((1, 1 << log_radius)));
        let coordinate = |k: usize, eighths: i32| Rational::from((centres[k], 100)) + radius.clone() * eighths / 8;
        let variables = [0, 1].map(|k| domain.variable(k, &coordinate(k, -8), &coordinate(k, 8)));
        let model = example(&variables, function, prec);
        let truth = example(&[0, 1].map(|k| Real::exact(coordinate(k, at[k]), 300)), function, 300);
        let error = value_at(&model, &at.map(|k| Real::exact((k, 8), 300))) - &truth;
        prop_assert!(!error.is_nonzero() && !(truth - &*model.range().real()).is_nonzero());
        let expected = (17.0 - 5.0 * f64::from(log_radius)).max(12.0 - f64::from(prec));
        prop_assert!(log_radius < 5 || error.log2_size() < expected, "{}", error.log2_size());
    }
}

#[test]
fn only_an_open_end_gives_a_sign_to_what_vanishes_there() {
    let variable = |open| Domain::new(&[open], 3, DOUBLE_BITS).variable(0, &0.into(), &1.into());
    let signs = |p: TaylorModel| [p.is_positive(), (TaylorModel::whole(1) - p).is_positive()];
    assert_eq!(signs(variable([false, false])), [false, false]);
    assert_eq!(signs(variable([true, false])), [true, false]);
    assert_eq!(signs(variable([false, true])), [false, true]);
}
