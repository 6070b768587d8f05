//! The reference values and limits in `tests/data`, which were computed on FLINT's balls and in mpmath.

use gibbscheck::request::By;
use gibbscheck::{Evidence, Method};
use serde_json::Value;

use crate::common::{assert_encloses, assert_row, limit_of, rows, series, settings};

fn cases(groups: &[&str]) -> Vec<Value> {
    let all: Vec<Value> = serde_json::from_str(include_str!("../data/values.json")).unwrap();
    let cases: Vec<Value> =
        all.into_iter().filter(|case| groups.contains(&text(&case["group"]))).collect();
    assert!(!cases.is_empty());
    cases
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn pairs(object: &Value) -> impl Iterator<Item = (&str, &str)> {
    object.as_object().unwrap().iter().map(|(name, value)| (name.as_str(), text(value)))
}

fn check(case: &Value, digits: u32, method: Method) {
    let known = case["digits"].as_u64().unwrap() as u32;
    let (names, truths): (Vec<&str>, Vec<&str>) = pairs(&case["values"]).unzip();
    let digits = digits.min(known);
    let found = rows(text(&case["model"]), text(&case["n"]), &names, &settings(digits, method));
    assert_eq!(found.len(), truths.len());
    found.iter().zip(truths).for_each(|(row, truth)| assert_row(row, truth, known, digits));
}

#[test]
fn finite_and_cold_by_each_method() {
    for case in cases(&["finite", "cold", "exact"]) {
        for (digits, method) in [5, 30, 55].into_iter().flat_map(|digits| {
            [Method::Auto, Method::Definition, Method::Lattice].map(|method| (digits, method))
        }) {
            check(&case, digits, method);
        }
    }
}

#[test]
fn to_every_known_digit() {
    let groups = ["finite", "gaussian", "large-n", "dependent", "dependent-large-n"];
    cases(&groups).iter().for_each(|case| {
        [5, 20, 300].into_iter().for_each(|digits| check(case, digits, Method::Auto))
    });
}

#[test]
fn continuous_and_published() {
    for case in cases(&["continuous", "published"]) {
        if case["n"] != "limit" {
            check(&case, 25, Method::Auto);
            continue;
        }
        for (formula, truth) in pairs(&case["values"]) {
            let found = limit_of(text(&case["model"]), formula, By::Auto, 12);
            assert_encloses(formula, &found.value.unwrap(), &found.error.unwrap(), truth, 28, 12);
        }
    }
}

#[test]
fn exact_fractions() {
    for case in cases(&["exact"]) {
        let (names, truths): (Vec<&str>, Vec<&str>) = pairs(&case["values"]).unzip();
        let exactly = settings(50, Method::Auto).exact(true);
        for (row, truth) in
            rows(text(&case["model"]), text(&case["n"]), &names, &exactly).iter().zip(truths)
        {
            assert_row(row, truth, 60, 50);
            assert_eq!(row.evidence, Evidence::Exact);
            assert!(row.quantity != "gen" || row.exact.as_deref() == case["exact_gen"].as_str());
        }
    }
}

fn limit_cases() -> Vec<Value> {
    serde_json::from_str(include_str!("../data/limits.json")).unwrap()
}

#[test]
fn limits_by_each_route() {
    for case in limit_cases() {
        for (formula, truth) in pairs(&case["limits"]) {
            for (by, digits) in [
                (By::Richardson, 25),
                (By::LeastSquares, 25),
                (By::Richardson, 100),
                (By::Series, 100),
            ] {
                let found = limit_of(text(&case["model"]), formula, by, digits);
                let what = format!("{formula} by {by:?}: {found:?}");
                assert_encloses(
                    &what,
                    &found.value.expect(&what),
                    &found.error.unwrap(),
                    truth,
                    110,
                    digits,
                );
            }
        }
    }
}

#[test]
fn series_coefficients() {
    for case in limit_cases() {
        for (formula, truths) in case["series"].as_object().unwrap() {
            let terms = series(text(&case["model"]), formula, 8, 50).unwrap().terms;
            assert_eq!(terms.len(), pairs(truths).count());
            terms.iter().for_each(|term| {
                assert_encloses(
                    formula,
                    &term.value,
                    &term.radius,
                    text(&truths[term.power.to_string()]),
                    60,
                    50,
                )
            });
        }
    }
}

#[test]
fn exponentially_small_values() {
    for case in cases(&["tiny"]) {
        let (names, truths): (Vec<&str>, Vec<&str>) = pairs(&case["values"]).unzip();
        let found =
            rows(text(&case["model"]), text(&case["n"]), &names, &settings(20, Method::Auto));
        for (row, truth) in found.iter().zip(truths) {
            let ((digits, power), (truth, true_power)) =
                (split(row.value.as_ref().unwrap()), split(truth));
            assert_eq!((power, row.evidence), (true_power, Evidence::Certified));
            assert_encloses(&row.quantity, digits, "1e-19", truth, 30, 20);
        }
    }
}

fn split(number: &str) -> (&str, &str) {
    number.split_once('e').unwrap()
}
