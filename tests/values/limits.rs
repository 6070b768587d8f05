//! Limits and series beyond the plain case.

use gibbscheck::request::{self, By};
use gibbscheck::{Convergence, ErrorKind, Method};

use crate::common::{assert_encloses, limit_of, model, series, settings};

#[track_caller]
fn assert_limit(text: &str, formula: &str, by: By, truth: &str, digits: u32) {
    let found = limit_of(text, formula, by, digits);
    let what = format!("{formula}: {found:?}");
    assert_encloses(
        &what,
        &found.value.expect(&what),
        &found.error.unwrap(),
        truth,
        if truth.contains('.') { 18 } else { 999 },
        digits,
    );
}

fn exact_terms(text: &str, formula: &str, order: u32) -> String {
    let terms = series(text, formula, order, 20).unwrap().terms;
    terms
        .iter()
        .map(|term| format!("{}:{}", term.power, term.exact.as_ref().unwrap()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn exact_series() {
    assert_eq!(exact_terms("coin", "gen", 3), "1:1/4 2:-1/16 3:7/96");
    assert_eq!(exact_terms("coin", "1/gen", 0), "-1:4 0:1");
    // gamma^2 / (n^2 beta (1 + gamma) + gamma^2 (n - 1)) = 1/(3 n^2 + n - 1)
    assert_eq!(exact_terms("gaussian", "iskl_i", 4), "2:1/3 3:-1/9 4:4/27");
    assert_eq!(
        exact_terms("coin", "n*sin(1/n) + log(1 + 1/n) + atan(1/n) + sqrt(1 + 2/n)", 3),
        "0:2 1:3 2:-7/6 3:1/2"
    );
    assert_eq!(
        exact_terms("coin", "n^2*(cos(1/n) - 1) + tanh(1/n) + (1 + 1/n)^-2", 2),
        "0:1/2 1:-1 2:73/24"
    );
}

#[test]
fn where_there_is_no_series_it_says_so() {
    for (text, formula) in [
        ("coin", "cos(n)^n"),
        ("cold-coin", "gen"),
        ("coin", "tv"),
        ("jeffreys", "mi"),
        ("interval", "gen"),
    ] {
        let error = series(text, formula, 3, 20).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit && error.message().contains("no expansion"),
            "{text} {formula}: {error}"
        );
    }
}

#[test]
fn a_growing_gamma() {
    assert_limit("cold-coin", "sqrt(n)*gen", By::Auto, "0.398942280401432678", 15);
    assert_limit(
        "gamma = 'inf'\nloss = [[0, 1], [1, 0]]",
        "sqrt(n)*gen",
        By::Auto,
        "0.398942280401432678",
        15,
    );
    assert_limit("gamma = 'n^(1/4)'\nloss = [[0, 1], [1, 0]]", "n*gen/gamma", By::Auto, "1/4", 20);
    // Even and odd n have different limits here.
    assert_eq!(
        limit_of("cold-coin", "sqrt(n)*(log(2) - mi)", By::Auto, 10).verdict,
        Convergence::Diverges
    );
}

#[test]
fn dependent_data() {
    // The chain's correlation time is (1 + 1/2)/(1 - 1/2).
    assert_limit("sticky-coin", "n*gen", By::Auto, "3/4", 20);
    assert_limit("alternating", "iskl/(n*iskl_i)", By::Auto, "1", 20);
    assert_limit("biased-coin", "n*gen", By::Richardson, "0.176252784151195867", 17);
}

#[test]
fn divergence_is_not_called_a_limit() {
    for by in [By::Auto, By::Richardson, By::LeastSquares] {
        for formula in [
            "n^2*gen",
            "sqrt(n)*n*gen",
            "n*gen*log(n)",
            "n^1.01*gen",
            "(-1)^n*n*gen",
            "n*gen + log(log(n))",
            "sin(n)",
        ] {
            let found = limit_of("coin", formula, by, 20);
            let verdict =
                if formula == "sin(n)" { Convergence::Undetermined } else { Convergence::Diverges };
            assert_eq!(found.verdict, verdict, "{formula} by {by:?}: {found:?}");
        }
    }
    assert_eq!(limit_of("coin", "-n^2*gen", By::Auto, 20).growth.as_deref(), Some("-n"));
}

#[test]
fn a_slow_approach_costs_no_digits() {
    for formula in [
        "4*n*gen + 1/log(n)",
        "4*n*gen + n^-0.05",
        "4*n*gen + 1/sqrt(log(n))",
        "4*n*gen + log(n)^2/sqrt(n)",
    ] {
        [By::Auto, By::Richardson]
            .into_iter()
            .for_each(|by| assert_limit("coin", formula, by, "1", 20));
    }
}

#[test]
fn a_model_that_mimics_another_at_small_n_is_not_mistaken_for_it() {
    // Until n is near 10^18 the two hypotheses look tied, and sqrt(n)*gen looks like 0.3989.
    let near_tie = "gamma = 'n'\nloss = [[0, 1], [1, 1e-9]]";
    assert_eq!(limit_of(near_tie, "sqrt(n)*gen", By::Auto, 5).exact.as_deref(), Some("0"));
    assert_eq!(
        limit_of(near_tie, "sqrt(n)*gen", By::Richardson, 5).verdict,
        Convergence::Undetermined
    );
    assert_limit("gamma = 1e20\nloss = [[0, 1], [1, 0]]", "n*gen/gamma", By::Richardson, "1/4", 20);
}

#[test]
fn a_series_keeps_the_terms_that_grow() {
    let gaussian = "kind = 'gaussian-mean'\ngamma = 'n^2'\nprior.variance = 1\ndata.variance = 1";
    assert_eq!(limit_of(gaussian, "iskl", By::Series, 10).growth.as_deref(), Some("n"));
    assert_limit(
        "gamma = 1\nloss = [[0, 'n'], ['n', 0]]\nenergy = [[0, 1], [1, 0]]",
        "gen",
        By::Series,
        "1/4",
        20,
    );
    assert_limit(
        "kind = 'gaussian-mean'\ngamma = 1\ndimension = 'n'\nprior.variance = 1\ndata.variance = 1",
        "gen",
        By::Series,
        "4/3",
        20,
    );
}

#[test]
fn a_limit_must_hold_along_every_residue_of_a_cycle() {
    let cycle = "gamma = 1\nloss = [[0, 1], [1, 0]]\ndata.independent = [[1, 1], [9, 1], [1, 9]]";
    for (formula, verdict) in [
        ("n^2*(population_risk - 1/2)", Convergence::Diverges),
        ("n^2*(population_risk - 1/2) + 0*tv", Convergence::Undetermined),
    ] {
        assert_eq!(limit_of(cycle, formula, By::Auto, 6).verdict, verdict, "{formula}");
    }
}

#[test]
fn an_alternating_growth_has_no_infinite_limit() {
    for (name, formula) in [
        ("coin", "(-1)^n*n^2*gen"),
        ("alternating", "(-1)^n*n^2*gen"),
        ("cold-coin", "(-1)^n*n*gen"),
    ] {
        let request = request::Eval::new(2.try_into().unwrap()).of([formula]);
        let rows =
            gibbscheck::table(&model(name), &request, &settings(4, Method::Auto)).unwrap().rows;
        assert_eq!(rows[1].value, None, "{name}: {:?}", rows[1]);
        assert_eq!(rows[1].verdict, Some(Convergence::Diverges));
    }
}

#[test]
fn a_corner_or_a_scale_that_the_nodes_cannot_reach() {
    let coin = "gamma = 1\nloss = [[0, 1], [1, 0]]";
    let interval = "hypotheses = { from = 0, to = 1 }\noutcomes = [0, 1]";
    let slow = "{ markov = [['1 - 1e-9', 1e-9], [1e-9, '1 - 1e-9']], start = [1, 0] }";
    for (text, formula) in [
        (
            format!(
                "{coin}\ndata = {{ mixture = [[1, 1], [0.500001, 0.499999]], weights = [1, 1] }}"
            ),
            "tv",
        ),
        (
            "gamma = 1\nloss = [[0, 1], [1, 0], [0.5, 0.5]]\nprior = [2718, 1000, 1000]".into(),
            "leakage",
        ),
        (coin.into(), "f_information(min(abs(r - 1), 1e-6))"),
        (
            format!("gamma = 'n'\n{interval}\nloss = 'exp(-70)*(w - z)^2'\ndata = [7, 3]"),
            "population_risk",
        ),
    ] {
        let settings = settings(6, Method::Auto).budget(20.0);
        let found =
            gibbscheck::limit(&model(&text), &request::Limit::new(formula), &settings).unwrap();
        assert_eq!(found.limits[0].verdict, Convergence::Undetermined, "{text}: {found:?}");
    }
    // Once the chain has mixed, the limit is 3/4 - exp(-1/4)/(2 sqrt(pi) erf(1/2)).
    let slow = model(&format!("gamma = 1\n{interval}\nloss = '(w - z)^2'\ndata = {slow}"));
    let request = request::Limit::new("empirical_risk");
    let found = gibbscheck::limit(&slow, &request, &settings(6, Method::Auto)).unwrap();
    assert_eq!(found.limits[0].value.as_deref(), Some("0.327914"));
    assert_limit("coin", "sqrt(2*pi*n)*f_information(abs(r - 1))", By::Auto, "1", 12);
}
