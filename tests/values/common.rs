//! Exact comparison of printed numbers, in arithmetic that shares nothing with the crate's.

use gibbscheck::request::{self, By};
use gibbscheck::{Evaluation, Expansion, Finding, Limit, Method, Model, Result, Row, Settings};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

pub fn fraction(text: &str) -> BigRational {
    if text.contains('/') {
        return text.parse().unwrap();
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
    BigRational::from(mantissa.replace('.', "").parse::<BigInt>().unwrap())
        * ten_to(exponent.parse::<i32>().unwrap() - decimals)
}

pub fn ten_to(power: i32) -> BigRational {
    BigRational::from(BigInt::from(10)).pow(power)
}

/// Checks that `value ± radius` holds `truth`, which is itself good to `known` digits, and that `digits` digits are right.
#[track_caller]
pub fn assert_encloses(
    what: &str,
    value: &str,
    radius: &str,
    truth: &str,
    known: u32,
    digits: u32,
) {
    let (mid, width, exact) = (fraction(value), fraction(radius), fraction(truth));
    let slack = exact.abs() * ten_to(1 - known as i32);
    assert!((&mid - &exact).abs() <= &width + slack, "{what}: {value} ± {radius} misses {truth}");
    assert!(
        width <= exact.abs() * ten_to(1 - digits as i32),
        "{what}: {value} ± {radius} lacks {digits} digits"
    );
}

#[track_caller]
pub fn assert_row(row: &Row, truth: &str, known: u32, digits: u32) {
    let what = format!("{} at n = {} by {}", row.quantity, row.n, row.method);
    assert_encloses(
        &what,
        row.value.as_ref().unwrap(),
        row.radius.as_ref().unwrap(),
        truth,
        known,
        digits,
    );
}

pub fn settings(digits: u32, method: Method) -> Settings {
    Settings::default().digits(digits).method(method)
}

/// A built-in model, or the one in this text.
pub fn model(text: &str) -> Model {
    if text.contains('=') { Model::parse(text) } else { Model::load(text) }
        .unwrap_or_else(|error| panic!("{error}"))
}

pub fn eval(text: &str, n: &str, of: &[&str], settings: &Settings) -> Result<Evaluation> {
    gibbscheck::eval(&model(text), &request::Eval::new(n.parse()?).of(of.iter().copied()), settings)
}

#[track_caller]
pub fn rows(text: &str, n: &str, of: &[&str], settings: &Settings) -> Vec<Row> {
    eval(text, n, of, settings).unwrap_or_else(|error| panic!("{error}\n{text}")).rows
}

#[track_caller]
pub fn limit_of(text: &str, formula: &str, by: By, digits: u32) -> Limit {
    let found = gibbscheck::limit(
        &model(text),
        &request::Limit::new(formula).by(by),
        &settings(digits, Method::Auto),
    );
    found.unwrap_or_else(|error| panic!("{error}\n{text}")).limits.remove(0)
}

pub fn series(text: &str, formula: &str, order: u32, digits: u32) -> Result<Expansion> {
    gibbscheck::series(
        &model(text),
        &request::Series::new(formula).order(order),
        &settings(digits, Method::Auto),
    )
}

pub fn check(text: &str, claim: &str, n: &str, settings: &Settings) -> Result<Finding> {
    let request = request::Check::new(claim).n(n.parse::<gibbscheck::Sizes>()?);
    Ok(gibbscheck::check(&model(text), &request, settings)?.claims.remove(0))
}

/// The reference cases of one group.
pub fn extended(group: &str) -> Vec<serde_json::Value> {
    let all: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("../data/extended.json")).unwrap();
    let cases: Vec<_> = all.into_iter().filter(|case| case["group"] == group).collect();
    assert!(!cases.is_empty());
    cases
}
