//! Each kind of series against values at a large n, which come by other methods.

use gibbscheck::{Evidence, Method, SeriesTerm};

use crate::common::{rows, series, settings};

const LOSS: &str = "loss = [[0, 1, '1/2'], [1, 0, 2], ['1/3', '3/4', 0]]\nprior = [1, 2, 3]";

fn formula_of(term: &SeriesTerm) -> String {
    let factor = term.factor.as_deref().unwrap_or("1");
    format!(" - ({})*{factor}*log(n)^({})/n^({})", term.value, term.logs, term.power)
}

/// What the terms leave, times n^order, must fall at least by `fall` from one n to the other.
#[track_caller]
fn assert_agrees(model: &str, quantity: &str, order: u32, sizes: [u64; 2], fall: f64) {
    let found =
        series(model, quantity, order, 40).unwrap_or_else(|error| panic!("{error}\n{model}"));
    assert_eq!((found.order, found.evidence), (order.into(), Evidence::Certified), "{model}");
    let [first, second] = sizes.map(|n| {
        let applies = |term: &&SeriesTerm| {
            term.part.residue.is_none_or(|[r, m]| n % u64::from(m) == u64::from(r))
        };
        let terms: String = found.terms.iter().filter(applies).map(formula_of).collect();
        let rest = format!("n^{order}*({quantity}{terms})");
        let row = &rows(model, &n.to_string(), &[&rest], &settings(4, Method::Auto))[0];
        row.value.as_ref().unwrap().parse::<f64>().unwrap().abs()
    });
    assert!(second * fall <= first, "{quantity} leaves {first:e}, then {second:e}, on\n{model}");
}

#[test]
fn chains_and_cycles() {
    for data in [
        "{ markov = [[3, 1, 1], [1, 2, 1], [1, 1, 5]], start = [1, 0, 2] }",
        "{ markov = [[0, 1, 2], [1, 0, 0], [1, 0, 0]], start = [1, 1, 0] }",
        "{ markov = [[1, 1, 1], [0, 2, 1], [0, 1, 3]], start = [1, 0, 0] }",
        "{ independent = [[1, 1, 1], [5, 1, 0], [1, 2, 7]] }",
        "{ mixture = [[1, 1, 1], [5, 1, 2]], weights = [1, 9] }",
    ] {
        for quantity in ["gen", "mi", "population_risk"] {
            for shift in [0, 1] {
                assert_agrees(
                    &format!("gamma = 2\n{LOSS}\ndata = {data}"),
                    quantity,
                    2,
                    [6000 + shift, 600_000 + shift],
                    50.0,
                );
            }
        }
    }
}

#[test]
fn a_chain_with_two_closed_classes() {
    let data = "{ markov = [[2, 1, 1], [0, 1, 0], [0, 0, 1]], start = [3, 1, 0] }";
    for quantity in ["gen", "mi"] {
        assert_agrees(&format!("gamma = 2\n{LOSS}\ndata = {data}"), quantity, 2, [30, 90], 2.0);
    }
}

#[test]
fn a_gamma_that_moves() {
    let tied = "loss = [[0, 1], [1, 0], [1, 1]]\nprior = [1, 2, 3]";
    for gamma in ["n^(1/4)", "log(n)", "1 + 1/sqrt(n)", "1/n"] {
        for data in ["[1, 1]", "{ markov = [[3, 1], [1, 3]], start = [1, 0] }"] {
            let tied = if gamma == "log(n)" { "loss = [[0, 1], [1, 0]]" } else { tied };
            assert_agrees(
                &format!("gamma = '{gamma}'\n{tied}\ndata = {data}"),
                "gen",
                2,
                [10u64.pow(10), 10u64.pow(14)],
                5.0,
            );
        }
    }
}

#[test]
fn entries_that_move() {
    let drifting = "gamma = 3\nloss = [[0, 1], ['1 + 1/n', 0]]\ndata = ['1/2 + 1/(3*sqrt(n))', '1/2 - 1/(3*sqrt(n))']";
    for quantity in ["gen", "mi", "iskl_i"] {
        assert_agrees(drifting, quantity, 3, [1_000_000, 10_000_000_000], 50.0);
    }
}

#[test]
fn gaussian_models_at_any_gamma() {
    for gamma in ["n", "n^(3/2)", "sqrt(n)", "n^2"] {
        let model = format!(
            "kind = 'gaussian-mean'\ngamma = '{gamma}'\nprior.variance = 2\ndata.variance = 3"
        );
        for quantity in ["gen", "mi", "lautum"] {
            assert_agrees(&model, quantity, 3, [10_000, 100_000_000], 50.0);
        }
    }
}

#[test]
fn logarithms_and_exponentials() {
    let found = series("coin", "exp(lgamma(n + 1))", 1, 10).unwrap();
    let terms: Vec<_> = found
        .terms
        .iter()
        .map(|term| (term.power.to_string(), &**term.value.get(..6).as_ref().unwrap()))
        .collect();
    assert_eq!(terms, [("-0.5".into(), "2.5066"), ("0.5".into(), "0.2088")]);
    assert_eq!(found.factor.as_deref(), Some("exp(n*log(n) - n)"));
    assert_agrees("coin", "log(n)*sqrt(mi) + n^(1/n)", 2, [10_000, 100_000_000], 20.0);
}
