//! Bad input names its place and its cause, and input past a limit is refused.

use gibbscheck::ErrorKind::{self, Input, Limit};
use gibbscheck::{Error, Model, Settings};

use crate::common::{check, eval};

#[track_caller]
fn assert_error(error: Option<Error>, kind: ErrorKind, parts: &[&str]) {
    let error = error.unwrap_or_else(|| panic!("no error for {parts:?}"));
    let text = error.to_string();
    assert!(
        error.kind() == kind && parts.iter().all(|part| text.contains(part)),
        "{:?} {text}\nlacks {parts:?}",
        error.kind()
    );
}

fn evaluated(name: &str, n: &str, formula: &str) -> Option<Error> {
    eval(name, n, &[formula], &Settings::default()).err()
}

#[test]
fn bad_models() {
    let coin = "gamma = 1\nloss = [[0, 1], [1, 0]]\n";
    for (text, parts) in [
        (format!("{coin}data = [0.2, 0.6]"), ["model:3:8", "sum to 0.8;"]),
        (format!("{coin}prior = [-1, 2]"), ["model:3:10", "negative"]),
        (format!("{coin}prior = [0, 0]"), ["model:3:9", "sum to 0"]),
        (format!("{coin}piror = [1, 1]"), ["model:3:1", "did you mean `prior`"]),
        (format!("{coin}data = [1, 1, 1]"), ["model:3:8", "3 entries, but there are 2 outcomes"]),
        (format!("{coin}data = ['p', '1 - p']"), ["model:3:10", "unknown name `p`"]),
        (format!("{coin}[params]\na = 'b'\nb = 'a'"), ["model:4:6", "circle"]),
        (format!("{coin}[params]\nmi = 1"), ["model:4:1", "already has a meaning"]),
        (format!("{coin}[data]\nmarkov = [[1, 1], [1, 1]]"), ["model:3:1", "`start` is missing"]),
        ("gamma = -1\nloss = [[0, 1]]".into(), ["model:1:9", "negative"]),
        ("gamma = nan\nloss = [[0, 1]]".into(), ["model:1:9", "not a number"]),
        ("gamma = 1\nloss = [[0, 1], [1]]".into(), ["model:2:17", "1 entries"]),
        ("gamma = 1\nloss = [[0, '1/0']]".into(), ["model:2:14", "undefined"]),
        ("gamma = 1\nloss = '(w - z)^2'".into(), ["model:2:8", "needs `hypotheses`"]),
        ("gamma = 1\nloss = [[0, 1]".into(), ["model:2:", "array"]),
        ("loss = [[0, 1]]".into(), ["model:1:1", "`gamma` is missing"]),
        ("kind = 'gaussian'".into(), ["model:1:8", "did you mean `gaussian-mean`"]),
    ] {
        assert_error(Model::parse(&text).err(), Input, &parts);
    }
    assert_error(Model::load("coim").err(), Input, &["did you mean `coin`"]);
}

#[test]
fn bad_formulas_and_claims() {
    for (formula, parts) in [
        ("γ*gne", ["formula:1:3", "did you mean `gen`"]),
        ("2n", ["formula:1:2", "operator"]),
        ("(gen", ["formula:1:5", "expected `)`"]),
        ("gen $ 2", ["formula:1:5", "no meaning"]),
        ("log(1, 2)", ["formula:1:1", "one argument"]),
        ("1 + log(-n)", ["formula:1:5", "undefined at n = 2"]),
        ("f_information(q)", ["formula:1:15", "unknown name `q`"]),
        ("1 + mean_post(risk)", ["formula:1:5", "depends on the sample"]),
        ("gen + posterior", ["formula:1:7", "depends on the sample"]),
        ("prob(risk)", ["formula:1:6", "expected a comparison"]),
        ("quantile(loss, 1/2)", ["formula:1:10", "must not depend on z"]),
        ("quantile(risk, train_risk)", ["formula:1:16", "depends on the sample"]),
        ("2*sibson(1, 2)", ["formula:1:3", "argument"]),
        ("", ["formula:1:1", "formula ends"]),
    ] {
        assert_error(evaluated("coin", "2", formula), Input, &parts);
    }
    assert_error(evaluated("gaussian", "2", "tv"), Input, &["no `tv`"]);
    assert_error(evaluated("sticky-coin", "2", "cmi"), Input, &["i.i.d."]);
    for (claim, part) in [
        ("gen = 1", "`==`"),
        ("gen", "a comparison"),
        ("gen -> mi", "free of n"),
        ("0 < gen < 1", "end of the formula"),
    ] {
        assert_error(
            check("coin", claim, "1..8", &Settings::default()).err(),
            Input,
            &["claim:1:", part],
        );
    }
    for (list, part) in [
        ("0", "whole number"),
        ("1.5", "whole number"),
        ("5..1", "empty"),
        ("1..9:0", "never ends"),
        ("1,,2", "ends"),
        ("x", "unknown"),
    ] {
        assert_error(evaluated("coin", list, "gen"), Input, &["--n:1:", part]);
    }
}

#[test]
fn input_past_a_limit() {
    let nested = format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000));
    for (n, formula, part) in [
        ("1..1e18", "gen", "at most 100000 values"),
        ("10^10^10", "gen", "at most 1000 digits"),
        ("1..1e999:x1.0001", "gen", "at most 1000 digits"),
        ("1", &nested, "nest"),
        ("1", &["1"; 5000].join("+"), "nest"),
        ("1", "1e999999999", "exponent"),
        ("1", "9^9^9^9", "cannot be bounded"),
        ("1e9", "leakage", "what would fit"),
    ] {
        assert_error(evaluated("skewed", n, formula), Limit, &[part]);
    }

    assert_error(
        eval("coin", "1", &[], &Settings::default().digits(10_001)).err(),
        Limit,
        &["10000"],
    );
    assert_error(
        eval("coin", "1", &[], &Settings::default().exact(true)).err(),
        Limit,
        &["not rational"],
    );
}

#[test]
fn a_loss_that_is_undefined_on_part_of_an_interval() {
    let text =
        "gamma = 2\nhypotheses = { from = 0, to = 1 }\noutcomes = [0, 1]\nloss = '(w - z)^1e-40'";
    let found = eval(text, "2", &[], &Settings::default());
    assert_error(found.err(), Input, &["model:4:9", "undefined"]);
}
