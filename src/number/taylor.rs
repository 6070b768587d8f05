//! Functions of a power series, on lists of coefficients. Each result is as long as its argument.

use super::{Arithmetic, Function, Real, Scalar, dot, sum};

/// The coefficients of f(a), for an `a` that is not empty. `None` for a function with no
/// recurrence here.
pub fn of_function<C: Arithmetic>(function: Function, a: &[C], prec: u32) -> Option<Vec<C>> {
    let first = || a[0].apply(function);
    let plus_one = |mut series: Vec<C>| {
        series[0] += C::one();
        series
    };
    Some(match function {
        Function::Exp => exp(a),
        Function::Expm1 => [first()].into_iter().chain(exp(a).into_iter().skip(1)).collect(),
        Function::Log => integral(first(), a, &reciprocal(a)),
        Function::Log1p => integral(first(), a, &reciprocal(&plus_one(a.to_vec()))),
        Function::Sqrt => power(a, &C::from_real(Real::exact((1, 2), prec))),
        Function::Sin => sin_cos(a).0,
        Function::Cos => sin_cos(a).1,
        Function::Atan => integral(first(), a, &reciprocal(&plus_one(product(a, a)))),
        Function::Erf => {
            let height = C::from_real(Real::whole(2) / Real::pi(prec).apply(Function::Sqrt));
            let bell = exp(&product(a, a).into_iter().map(|x| -x).collect::<Vec<_>>());
            integral(first(), a, &bell.into_iter().map(|x| x * &height).collect::<Vec<_>>())
        }
        Function::Abs | Function::Floor | Function::LogGamma | Function::Digamma => return None,
    })
}

/// The first `length` coefficients of `centre` + t.
pub fn about<C: Arithmetic>(centre: C, length: usize) -> Vec<C> {
    [centre, C::one()].into_iter().chain(std::iter::repeat_with(C::zero)).take(length).collect()
}

/// `base` to a small whole power, by products, which need nothing of the base.
pub fn small_power<T: Arithmetic, C: Scalar>(base: &T, power: &C) -> Option<T> {
    const LARGEST: f64 = 64.0;
    let size = power.approximate().abs().min(LARGEST) as usize;
    (power.abs() - C::whole(size)).is_zero().then(|| {
        // A base that may be undefined leaves even its power 0 so.
        let first = if size == 0 { base.clone() * T::zero() + T::one() } else { base.clone() };
        let product = (1..size).fold(first, |x, _| x * base);
        if power.is_negative() { T::one() / product } else { product }
    })
}

fn product<C: Arithmetic>(a: &[C], b: &[C]) -> Vec<C> {
    (0..a.len()).map(|k| dot(a, b[..=k].iter().rev())).collect()
}

fn derivative<C: Arithmetic>(a: &[C]) -> Vec<C> {
    (1..a.len()).map(|k| a[k].clone() * C::whole(k)).collect()
}

/// f(a), from its constant term and the series of f'(a).
fn integral<C: Arithmetic>(first: C, a: &[C], slope: &[C]) -> Vec<C> {
    let terms = product(&derivative(a), slope).into_iter().zip(1..).map(|(x, k)| x / C::whole(k));
    [first].into_iter().chain(terms).collect()
}

/// (exp a)' = a' exp a.
fn exp<C: Arithmetic>(a: &[C]) -> Vec<C> {
    let (slope, mut f) = (derivative(a), vec![a[0].exp()]);
    for k in 1..a.len() {
        f.push(dot(&slope, f.iter().rev()) / C::whole(k));
    }
    f
}

fn sin_cos<C: Arithmetic>(a: &[C]) -> (Vec<C>, Vec<C>) {
    let slope = derivative(a);
    let (mut sin, mut cos) = (vec![a[0].apply(Function::Sin)], vec![a[0].apply(Function::Cos)]);
    for k in 1..a.len() {
        let (rise, fall) = (dot(&slope, cos.iter().rev()), dot(&slope, sin.iter().rev()));
        sin.push(rise / C::whole(k));
        cos.push(-fall / C::whole(k));
    }
    (sin, cos)
}

pub fn reciprocal<C: Arithmetic>(a: &[C]) -> Vec<C> {
    let mut f = vec![C::one() / &a[0]];
    for _ in 1..a.len() {
        f.push(-dot(&a[1..], f.iter().rev()) * &f[0]);
    }
    f
}

/// a (a^p)' = p a' a^p.
pub fn power<C: Arithmetic>(a: &[C], exponent: &C) -> Vec<C> {
    let mut f = vec![a[0].pow(exponent)];
    for k in 1..a.len() {
        let term =
            |j: usize| (exponent.clone() * C::whole(j) - C::whole(k - j)) * &a[j] * &f[k - j];
        f.push(sum((1..=k).filter(|&j| !a[j].is_zero()).map(term)) / C::whole(k) / &a[0]);
    }
    f
}

/// Turns the coefficients of a polynomial p(t) into those of p(`point` + t).
pub fn shift<C: Arithmetic>(polynomial: &mut [C], point: &C) {
    for done in 1..polynomial.len() {
        for k in (done..polynomial.len()).rev() {
            let (lower, upper) = polynomial.split_at_mut(k);
            lower[k - 1].add_product(&upper[0], point);
        }
    }
}

/// x - log(1 + x) as x^2 (1/2 - x/3 + ...), so that nothing cancels.
///
/// What `terms` terms leave is the integral from 0 to x of ±t^(terms + 1)/(1 + t), whose
/// denominator can be taken out at some point between 0 and x.
pub fn log1p_deficit<T: Scalar>(x: &T, terms: usize) -> T {
    let last = T::one() / ((x.clone().between_zero_and() + T::one()) * T::whole(terms + 2));
    (0..terms).rfold(last, |rest, k| T::one() / T::whole(k + 2) - rest * x) * x.square()
}
