//! Verdicts on claims, at the edges where a tolerance would go wrong.

use gibbscheck::Evidence::{Agrees, Certified, Estimated, Exact};
use gibbscheck::Verdict::{Holds, Inconclusive, NotApplicable, Refuted};
use gibbscheck::{Finding, Findings, Method, Result, Settings, Verdict, request};

use crate::common::{check, settings};

fn finding(text: &str, claim: &str, n: &str) -> Finding {
    check(text, claim, n, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn verify(id: &str) -> Result<Findings> {
    gibbscheck::verify(&request::Verify::default().only([id.into()]), &Settings::default())
}

#[track_caller]
fn assert_verdicts(text: &str, claims: &[(&str, Verdict)]) {
    for (claim, verdict) in claims {
        let found = finding(text, claim, "1..4");
        assert_eq!(found.verdict, *verdict, "{found:#?}");
    }
}

#[test]
fn evidence_at_finite_n() {
    for (text, claim, n, verdict, evidence) in [
        ("coin", "gen == iskl/gamma", "1..8", Holds, Some(Agrees)),
        ("rational", "gen == iskl/gamma", "1..8", Holds, Some(Exact)),
        ("coin", "gen == (1 + 1e-12)*iskl/gamma", "3", Refuted, Some(Certified)),
        ("coin", "n*iskl_i >= iskl", "10^24", Refuted, Some(Certified)),
        ("coin", "gen <= iskl/gamma", "30", Holds, Some(Agrees)),
        ("coin", "gen < iskl/gamma", "3", Inconclusive, None),
        ("coin", "gen <= iskl/gamma - 1e-900", "3", Refuted, Some(Certified)),
        ("three-symbols", "gen <= tanh_bound", "1", Holds, Some(Exact)),
        ("three-symbols", "gen < tanh_bound", "1", Refuted, Some(Exact)),
        ("sticky-coin", "gen <= tanh_bound", "2", NotApplicable, None),
        ("interval", "gen <= gamma/(4*n)", "2", Holds, Some(Estimated)),
        ("coin", "floor(sqrt(2)^2) == 1", "1", Inconclusive, None),
    ] {
        let found = finding(text, claim, n);
        assert_eq!((found.verdict, found.evidence), (verdict, evidence), "{found:#?}");
    }
}

#[test]
fn an_identity_is_never_confirmed_by_a_method_that_assumes_it() {
    for claim in ["gen == iskl/gamma", "gen <= iskl/gamma"] {
        assert_eq!(finding("coin", claim, "1e30").verdict, Inconclusive);
    }
    let forced =
        check("skewed", "gen == iskl/gamma", "1e12", &settings(20, Method::Replica)).unwrap();
    assert_eq!(forced.verdict, Inconclusive);
}

#[test]
fn a_witness_shows_where_and_both_sides() {
    let witness = finding("sticky-coin", "gap <= 0", "1..8").witness.unwrap();
    assert_eq!(
        (witness.n.to_u64(), &witness.left[..20], &*witness.right),
        (Some(2), "0.077331066377545753", "0")
    );
    assert_eq!(finding("skewed", "loss < 1", "1").witness.unwrap().index, Some(vec![2, 2]));
    let close = finding("coin", "n*iskl_i >= iskl", "10^24").witness.unwrap();
    assert_ne!(close.left, close.right);
}

#[test]
fn orders_are_decided_at_any_scale() {
    for gamma in ["1e-6", "1e-200", "1", "300"] {
        let claims = [
            ("gap = o(1/n^2)", Refuted),
            ("gap = O(1/n^2)", Holds),
            ("gap = o(1/n)", Holds),
            ("gap = Theta(1/n^2)", Holds),
            ("gap = Theta(1/n)", Refuted),
            ("1e300*gap = O(1/n^3)", Refuted),
            ("n^2*gap -> 0", Refuted),
            ("n*gap -> 0", Holds),
            ("eventually gap < 0", Holds),
            ("eventually gen >= gamma/(4*n)", Refuted),
            ("n*gen -> gamma/4*(1 + 1e-12)", Refuted),
        ];
        assert_verdicts(&format!("gamma = {gamma}\nloss = [[0, 1], [1, 0]]"), &claims);
    }
}

#[test]
fn orders_beyond_whole_powers() {
    let claims = [
        ("gen = o(log(n)/n)", Holds),
        ("gen = O(1/(n*log(n)))", Refuted),
        ("gen = o(n^-0.99)", Holds),
        ("gen = O(n^-1.01)", Refuted),
        ("sqrt(mi) = Theta(1/sqrt(n))", Holds),
        ("sqrt(n)*sqrt(mi) -> sqrt(1/8)*(1 + 1e-12)", Refuted),
        ("n^2*gen -> inf", Holds),
        ("eventually gen <= 1/sqrt(n)", Holds),
    ];
    assert_verdicts("coin", &claims);
    assert_verdicts(
        "sticky-coin",
        &[("n*gen -> 3/4", Holds), ("n*gen -> 1/4", Refuted), ("gen = Theta(1/n)", Holds)],
    );
    let cold = [
        ("sqrt(n)*gen -> 1/sqrt(2*pi)", Holds),
        ("sqrt(n)*gen -> (1 + 1e-12)/sqrt(2*pi)", Refuted),
        ("gen = O(1/n)", Refuted),
        ("gen -> 0", Holds),
    ];
    assert_verdicts("cold-coin", &cold);
    assert_verdicts(
        "gamma = 'n'\nloss = [[0, 1], [1, 0]]\ndata = [0.7, 0.3]",
        &[("gen = o(1/n^5)", Holds), ("gen = Theta(1/n)", Refuted)],
    );
}

#[test]
fn a_constant_below_the_reach_of_extrapolation_is_caught_by_the_series() {
    assert_verdicts("skewed", &[("gen + 1e-300 -> 0", Refuted), ("mi + 1e-300 = o(1)", Refuted)]);
}

#[test]
fn the_built_in_ledger_is_selected_by_id() {
    let ids = |only: &str| {
        verify(only).map(|found| found.claims.into_iter().map(|claim| claim.id).collect::<Vec<_>>())
    };
    assert!(ids("zb-eq3").unwrap().iter().all(|id| id == "zb-eq3" || id == "zb-eq3-control"));
    assert_eq!(ids("erratum-6").unwrap(), ["erratum-6", "erratum-6-lautum"]);
    assert!(ids("zb-thm22").unwrap_err().message().contains("did you mean `zb-thm2`"));
}

#[test]
fn the_errata_have_the_witnesses_that_the_docs_give() {
    for (id, left, right) in [
        ("erratum-4", "0.17625278415119586", "0.25"),
        ("erratum-5", "0.027429845017768972", "0.028466461618543947"),
        ("erratum-6", "0.20273255405408219", "0.45273255405408219"),
        ("erratum-7", "0.95238095238095238", "0.82382856530933456"),
    ] {
        let witness = verify(id).unwrap().claims.remove(0).witness.unwrap();
        assert!(
            witness.left.starts_with(left) && witness.right.starts_with(right),
            "{id}: {witness:?}"
        );
    }
}

#[test]
fn eventually_looks_past_every_crossover() {
    let coin = [
        ("eventually gen >= log(n)/(10000*n)", Refuted),
        ("eventually gen <= 1e-100/sqrt(n)", Holds),
        ("sqrt(n)*sqrt(mi) -> sqrt(1/8)", Holds),
    ];
    assert_verdicts("coin", &coin);
    let beta = [
        ("eventually mi <= 10", Refuted),
        ("eventually mi <= log(n)/3 + 10", Refuted),
        ("eventually lautum >= 1000*log(n)", Holds),
        ("eventually mi <= 1e-6*sqrt(n)", Holds),
        ("mi - 10 -> inf", Holds),
    ];
    assert_verdicts("jeffreys", &beta);
    assert_verdicts(
        "gamma = 'inf'\nloss = [[0, 1], [1, 0]]",
        &[("eventually gen <= 100/n", Refuted)],
    );
    let cold = [
        ("eventually gen >= 1/n^10", Refuted),
        ("eventually gen <= 1e-30/n", Holds),
        ("eventually gen > 0", Holds),
    ];
    assert_verdicts("gamma = 'n'\nloss = [[0, 1], [1, 0]]\ndata = [0.6, 0.4]", &cold);
}

#[test]
fn a_crossover_at_an_enormous_n() {
    let erm = "gamma = 'inf'\nloss = [[0, 1], [1, 0]]\ndata = [0.6, 0.4]";
    let cycle = "gamma = 1\nloss = [[0, 1], [1, 0]]\ndata.independent = [[1, 1], [1, 1], [1, 1], [1, 1], [1, 1], [1, 1], [9, 1], [1, 9]]";
    let gaussian = "kind = 'gaussian-mean'\ngamma = 'inf'\nprior.variance = 1\ndata.variance = 1";
    for (text, claim, verdict) in [
        ("coin", "gen ~ 1/(4*n) + 1e-100/sqrt(n)", Refuted),
        ("coin", "gen + 1e-300/sqrt(n) = O(1/n)", Refuted),
        ("coin", "log(n)^10 = o(n^0.001)", Holds),
        (erm, "gen = O(exp(-n^(2/3)))", Holds),
        ("gamma = '1 + 1e-100*n'\nloss = [[0, 1], [1, 0]]", "n*gen/gamma -> 1/4", Inconclusive),
        (cycle, "n*(max_w(risk) - 1/2) -> 0", Refuted),
        (cycle, "eventually max_w(risk) <= 1/2", Refuted),
        (gaussian, "mi = o(lautum)", Inconclusive),
        (gaussian, "mi ~ lautum", Inconclusive),
    ] {
        let found = finding(text, claim, "1");
        assert_eq!(found.verdict, verdict, "{found:#?}");
    }
}

#[test]
fn the_root_of_a_tiny_negative_is_undefined() {
    let error =
        check("coin", "sqrt(iskl - gen - 1e-40) <= 1", "2", &Settings::default()).unwrap_err();
    assert!(error.message().contains("undefined"), "{error}");
}

#[test]
fn what_a_large_gamma_magnifies() {
    let cycle = "gamma = 'n'\nloss = [[0, 1], [1, 0]]\ndata.independent = [[9, 1], [3, 2]]";
    assert_verdicts(cycle, &[("population_risk - 1/4 = o(1/n)", Refuted)]);
    let confined = "gamma = 'inf'\nloss = [[0, 1], [1, 0], [2, 0]]\ndata = [3, 1]";
    assert_verdicts(confined, &[("iskl_i -> 0", Inconclusive), ("mi_i -> 0", Holds)]);
    let copies = "gamma = 'n*log(2)'\nloss = [[0, 1], ['-1/sqrt(n)', '1 - 1/sqrt(n)'], [1, 0]]\ndata = [9, 1]";
    assert_verdicts(copies, &[("gen*(20/13)^n -> 0", Inconclusive), ("gen -> 0", Holds)]);
}

#[test]
fn an_exponent_that_is_nearly_zero() {
    assert_verdicts(
        "coin",
        &[("n^(exp(200) + 1 - exp(200)) -> inf", Holds), ("n^(1 - exp(1e-100)) -> 0", Holds)],
    );
}

#[test]
fn a_fit_is_no_finer_than_its_functions() {
    let cycle = "gamma = 'n^(1/3)'\nloss = [[0, 1], [1, 0]]\ndata.independent = [[1, 2], [2, 1]]";
    let found =
        check(cycle, "9*n*gen/(2*gamma) + 1e300*2^-n - 1 -> 0", "1", &settings(15, Method::Auto))
            .unwrap();
    assert_eq!((found.verdict, found.contradiction), (Holds, false), "{found:#?}");
}

#[test]
fn a_difference_of_estimates_has_no_sign_near_zero() {
    let data = "{ mixture = [[1, 1], [3, 1]], weights = ['1 - 1e-40', '1e-40'] }";
    let rare = format!("gamma = 'n'\nloss = [[0, 1], [1, 0]]\ndata = {data}");
    // Each budget allows another number of nodes, and so gives another error.
    for seconds in [0.01, 0.02, 0.04, 1.0] {
        let settings = settings(15, Method::Auto).budget(seconds).threads(1);
        let found = check(&rare, "eventually gen/n^7 >= 1 - tanh(n)", "1", &settings).unwrap();
        assert_ne!(found.verdict, Refuted, "{found:#?}");
    }
}
