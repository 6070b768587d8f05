//! Formulas for every model, and in a model's own names.

use std::collections::BTreeMap;

use fastrand::Rng;
use gibbscheck::{Evidence, Expansion, Finding, Method, Settings, Verdict, request};

use crate::common::{self, assert_encloses, assert_row, extended, model, rows, settings};
use crate::methods::random_model;

fn series(text: &str, formula: &str, order: u32, names: &[&str]) -> gibbscheck::Result<Expansion> {
    let names: Vec<String> = names.iter().map(ToString::to_string).collect();
    gibbscheck::series(
        &model(text),
        &request::Series::new(formula).order(order).symbolic(names),
        &Settings::default().digits(30),
    )
}

fn formulas(found: &Expansion) -> Vec<&str> {
    found.terms.iter().map(|term| term.formula.as_deref().unwrap()).collect()
}

fn check(claim: &str) -> Finding {
    common::check("any", claim, "1..8", &Settings::default()).unwrap()
}

fn by_replicas(text: &str, formula: &str, order: u32, digits: u32) -> Expansion {
    let request = request::Series::new(formula).order(order);
    gibbscheck::series(&model(text), &request, &settings(digits, Method::Replica)).unwrap()
}

#[test]
fn coefficients_are_those_of_the_reference() {
    let all: BTreeMap<String, BTreeMap<String, String>> =
        serde_json::from_str(include_str!("../data/formulas.json")).unwrap();
    for (quantity, coefficients) in all {
        let found = series("any", &quantity, 3, &[]).unwrap();
        for (power, expected) in coefficients {
            let term = found.terms.iter().find(|term| term.power.to_string() == power);
            let own = term.map_or("0", |term| term.formula.as_ref().unwrap());
            let finding = check(&format!("{own} == {expected}"));
            assert_eq!(
                (finding.verdict, finding.evidence),
                (Verdict::Holds, Some(Evidence::Exact)),
                "{quantity} {power}"
            );
        }
    }
}

#[test]
fn pasted_formulas_agree_with_the_replica_series() {
    let mut rng = Rng::with_seed(1);
    let all = "empirical_risk population_risk gen mi lautum iskl chi2 mi_i lautum_i iskl_i chi2_i gap mi/lautum";
    for quantity in all.split(' ') {
        let general =
            series("any", quantity, if quantity.contains('/') { 3 } else { 5 }, &[]).unwrap();
        for gamma in ["3/2", "1/3"] {
            let text = random_model(&mut rng, gamma, 0, false);
            let own = rows(&text, "1", &formulas(&general), &Settings::default().digits(50));
            let other = by_replicas(&text, quantity, general.order as u32, 60);
            assert_eq!(own.len(), other.terms.len(), "{quantity} on {text}");
            own.iter()
                .zip(other.terms)
                .for_each(|(row, term)| assert_row(row, &term.value, 60, 50));
        }
    }
}

#[test]
fn the_series_of_a_model_by_its_moments_is_that_by_replicas() {
    for (text, formula) in [
        ("skewed", "gap/chi2"),
        ("wide", "empirical_risk*marginal^0"),
        ("coin", "mi_i"),
        ("tall", "sqrt(mi/n)"),
    ] {
        let request = request::Series::new(formula).order(3);
        let found = gibbscheck::series(&model(text), &request, &settings(30, Method::Moments));
        if formula.contains("marginal") {
            assert!(found.unwrap_err().message().contains("gives only the risks"));
            continue;
        }
        let (own, other) = (found.unwrap().terms, by_replicas(text, formula, 3, 40).terms);
        assert_eq!(own.len(), other.len());
        for (own, other) in own.iter().zip(other) {
            assert_encloses(formula, &own.value, &own.radius, &other.value, 40, 30);
            assert_eq!(own.exact, other.exact);
        }
    }
}

#[test]
fn wide_models_have_their_reference_values() {
    for (case, digits) in extended("wide").iter().zip([12, 8, 14]) {
        let (text, known) =
            (case["model"].as_str().unwrap(), case["digits"].as_u64().unwrap() as u32);
        let values = case["values"].as_object().unwrap();
        let of: Vec<&str> = values.keys().map(String::as_str).collect();
        match case["n"].as_str().unwrap() {
            "limit" => {
                let found = common::limit_of(text, of[0], request::By::Auto, digits);
                assert_eq!(found.evidence, Evidence::Certified);
                assert_encloses(
                    of[0],
                    &found.value.unwrap(),
                    &found.error.unwrap(),
                    values[of[0]].as_str().unwrap(),
                    known,
                    digits,
                );
            }
            n => {
                for row in rows(text, n, &of, &Settings::default().digits(digits)) {
                    assert_row(&row, values[&row.quantity].as_str().unwrap(), known, digits);
                }
            }
        }
    }
}

#[test]
fn a_moment_is_the_mean_that_it_names() {
    let (c, r, b) =
        ("(loss - risk - mean_w(loss - risk))", "(risk - mean_w(risk))", "mean_w(loss - risk)");
    for (moment, written_out) in [
        ("moment(a1, a1, a1)", format!("mean_w(mean_z({c}^3))")),
        (
            "moment(x7, q, x7, x2, q2, q)",
            format!("mean_z(mean_w(mean_z({c}^2)*{c})*mean_w({c}*{r}^2))"),
        ),
        ("moment(1, a1, a)", format!("mean_w(mean_z({b}*{c}*{r}))")),
        ("moment(a1, a1, b2, b2)", format!("mean_z(var_w({c}))^2")),
        ("moment(a1, a1, a2)", "0".into()),
    ] {
        for text in ["any", "skewed"] {
            let found = common::check(
                text,
                &format!("{moment} == {written_out}"),
                "1",
                &Settings::default(),
            )
            .unwrap();
            assert_eq!(found.verdict, Verdict::Holds, "{moment} on {text}");
        }
    }
}

/// Every vertex of this graph has three neighbours, so its sum needs four indices at once.
#[test]
fn a_dense_moment_is_that_of_a_table_of_rank_one() {
    let text = "gamma = 0\nloss = [[0, 0, 0], [0, 1, 5], [0, 2, 10], [0, 7, 35]]\nprior = [1, 2, 3, 4]\ndata = [3, 1, 2]";
    let claim = "moment(a1, a2, a3, b1, b2, b3, c1, c2, c3) == moment(a1, a1, a1)^3";
    let found = common::check(text, claim, "1", &Settings::default()).unwrap();
    assert_eq!((found.verdict, found.evidence), (Verdict::Holds, Some(Evidence::Exact)));
}

#[test]
fn true_claims_hold_with_their_conditions() {
    const INFORMATIVE: &str = "gamma > 0, moment(a1, a1) > 0";
    for (claim, conditions) in [
        ("n*gen -> gamma*mean_z(var_w(loss - risk))", ""),
        ("gap = O(1/n^2)", ""),
        ("mi - lautum = o(1/n)", ""),
        ("population_risk -> mean_w(risk)", ""),
        ("mi ~ lautum", INFORMATIVE),
        ("mi/iskl -> 1/2", INFORMATIVE),
        ("gen/gen -> 1", INFORMATIVE),
        ("sqrt(2*n*mi) -> gamma*sqrt(moment(a1, a1))", INFORMATIVE),
        ("n*tanh(gen) -> gamma*moment(a1, a1)", ""),
        ("eventually mi < iskl", INFORMATIVE),
        ("eventually gap < 0", "gamma > 0, moment(a1, a2, b1, b2) > 0"),
        ("population_risk - mean_w(risk) = Theta(1/n)", "gamma > 0, abs(moment(a1, a1, a)) > 0"),
        ("moment(a1, a2, b1, b2)/n >= 0", ""),
        ("n^2*gen -> inf", INFORMATIVE),
        ("log1p(gamma - 1 + 1/n) = O(1)", "gamma > 0"),
        ("tan(gamma + 1/n) = O(1)", "abs(cos(gamma)) > 0"),
    ] {
        let found = check(claim);
        assert_eq!(
            (found.verdict, found.evidence),
            (Verdict::Holds, Some(Evidence::Exact)),
            "{claim}"
        );
        assert_eq!(found.conditions.join(", "), conditions, "{claim}");
    }
}

#[test]
fn false_claims_fail_on_the_model_that_is_shown() {
    for claim in [
        "n^2*gap -> -gamma^4*moment(a1, a1)^2",
        "n*gen -> gamma*moment(a1, a1)*(1 + 1e-60)",
        "n*gen -> gamma*mean_z(var_w(loss))",
        "mi ~ iskl",
        "gap = o(1/n^2)",
        "gap = Theta(1/n)",
        "mi - lautum = Theta(1/n)",
        "gen = O(1/n^2)",
        "eventually mi <= lautum",
        "eventually mi >= lautum",
        "mi <= lautum",
        "gen <= gamma/(4*n)",
        "min(n, 3) == 3",
        "abs(n - gamma) <= n",
        "sin(pi)^2 > 0",
        "moment(a1, a1, a1) >= 0",
        "abs(moment(a1, a1, a1)) == moment(a1, a1, a1)",
    ] {
        let found = check(claim);
        assert!(
            found.verdict == Verdict::Refuted && found.evidence <= Some(Evidence::Certified),
            "{claim}"
        );
        let again = common::check(
            &found.witness.unwrap().model.unwrap(),
            claim,
            "1..8",
            &Settings::default(),
        );
        assert_eq!(again.unwrap().verdict, Verdict::Refuted, "{claim}");
    }
}

#[test]
fn series_decide_nothing_at_a_given_n() {
    for claim in [
        "gen == iskl/gamma",
        "gap <= 0",
        "eventually mi + lautum <= iskl",
        "mi = O(log(n))",
        "gen = O(cos(pi/2)/n)",
    ] {
        assert_eq!(
            common::check("any", claim, "1..2", &Settings::default()).unwrap().verdict,
            Verdict::Inconclusive,
            "{claim}"
        );
    }
}

#[test]
fn symbolic_coefficients_are_short() {
    let of = |text, names| series(text, "gen", 2, names).unwrap();
    assert_eq!(formulas(&of("coin", &["gamma"])), ["gamma/4", "-gamma^3/16"]);
    let text = gibbscheck::report::Report::Series(series("any", "1/gen", 0, &[]).unwrap())
        .render(gibbscheck::report::Format::Text);
    assert!(text.contains(" n/(gamma*moment(a1, a1))\n"), "{text}");
    let biased = of("biased-coin", &["gamma", "p"]);
    assert_eq!(formulas(&biased)[0], "4*gamma*p*w1*(1 - p)*(1 - w1)");
    assert_eq!(Vec::from_iter(biased.context.definitions.unwrap().into_keys()), ["w1"]);
}

/// The formulas are derived at the model's own values, and must hold at others.
#[test]
fn symbolic_coefficients_hold_for_other_values() {
    for (text, formula, set) in [
        ("biased-coin", "mi", &["gamma=3", "p=4/5", "q=1/10"][..]),
        ("biased-coin", "abs(population_risk - 2/5)*0 + max(p, 1/2)*gap", &["p=4/5"]),
        ("biased-coin", "loss_max*kl_prior", &["p=4/5"]),
        ("skewed", "chi2_i", &["gamma=5"]),
        ("alternating", "gen", &["gamma=5"]),
        ("sticky-coin", "lautum", &["gamma=5"]),
        ("two-coins", "gen", &["gamma=5"]),
        ("surrogate", "gen", &["gamma=5"]),
        ("gaussian", "gap", &["gamma=5", "beta=7"]),
    ] {
        let names: Vec<&str> = set.iter().map(|x| x.split_once('=').unwrap().0).collect();
        let general = series(text, formula, 2, &names).unwrap();
        let sweeps = |more: Vec<String>| -> Vec<gibbscheck::Sweep> {
            set.iter().map(ToString::to_string).chain(more).map(|x| x.parse().unwrap()).collect()
        };
        let request = request::Series::new(formula).order(2).set(sweeps(Vec::new()));
        let plain =
            gibbscheck::series(&model(text), &request, &Settings::default().digits(40)).unwrap();
        assert_eq!(general.terms.len(), plain.terms.len(), "{formula} on {text}");
        for (own, term) in formulas(&general).into_iter().zip(plain.terms) {
            let definitions = general
                .context
                .definitions
                .iter()
                .flatten()
                .filter(|(name, _)| own.contains(*name));
            let more = definitions.map(|(name, formula)| format!("{name}={formula}")).collect();
            let request = request::Eval::new("1".parse().unwrap()).of([own]).set(sweeps(more));
            let found =
                gibbscheck::eval(&model(text), &request, &Settings::default().digits(30)).unwrap();
            assert_row(&found.rows[0], &term.value, 40, 30);
        }
    }
}

#[test]
fn what_has_no_formula_is_an_error() {
    for (text, formula, names, message) in [
        ("any", "tv", &[][..], "not a polynomial in the moments"),
        ("any", "loss", &[], "must be one number"),
        ("any", "log(mi)", &[], "not a series in powers"),
        ("any", "0^gen", &[], "raises 0"),
        ("any", "moment(a1, W)", &[], "a small letter"),
        ("any", "moment(a1, 2*a)", &[], "a small letter"),
        ("sticky-coin", "moment(a1, a1)", &[], "needs i.i.d. data"),
        ("coin", "gen", &["p"], "no parameter `p`"),
        ("cold-coin", "gen", &["gamma"], "depends on n"),
        ("interval", "gen", &["gamma"], "a finite or a Gaussian model"),
    ] {
        let error = series(text, formula, 2, names).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}
