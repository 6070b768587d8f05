//! Particular values: the further measures, edge cases, and inputs that doubles get wrong.

use approx::assert_relative_eq;
use gibbscheck::{ErrorKind, Evidence, Method, Settings};

use crate::common::{assert_row, eval, model, rows, settings};

const COIN: &str = "loss = [[0, 1], [1, 0]]\n";

fn values(text: &str, n: &str, of: &[&str]) -> Vec<String> {
    rows(text, n, of, &Settings::default()).into_iter().map(|row| row.value.unwrap()).collect()
}

fn exact(text: &str, n: &str, of: &[&str]) -> Vec<String> {
    rows(text, n, of, &Settings::default().exact(true))
        .into_iter()
        .map(|row| row.exact.unwrap())
        .collect()
}

#[test]
fn further_measures() {
    let text = "gamma = 2\nloss = [[0, 1], [0.25, 0.25], [1, 0]]\ndata = [0.7, 0.3]";
    for (name, truth) in [
        ("kl_prior", "0.0933828869527754587"),
        ("tv", "0.102119221137587883"),
        ("f_information(abs(r - 1)/2)", "0.102119221137587883"),
        ("tv_i", "0.0483488113596166211"),
        ("leakage", "0.466961902558914459"),
        ("cmi", "0.0208641106828475473"),
        ("cmi_i", "0.00396673055428124306"),
    ] {
        assert_row(&rows(text, "5", &[name], &Settings::default())[0], truth, 18, 18);
    }
}

#[test]
fn the_named_bounds_lie_above_gen() {
    let bounds = [
        "gen",
        "tanh_bound",
        "zhu_bu",
        "raginsky",
        "bu_zou_veeravalli",
        "xu_raginsky",
        "steinke_zakynthinou",
    ];
    let found: Vec<f64> =
        values("wide", "4", &bounds).iter().map(|value| value.parse().unwrap()).collect();
    assert!(found[1..].iter().all(|bound| *bound > found[0]), "{found:?}");
    // The loss spans 4, and gamma is 1/2.
    assert_relative_eq!(found[1], 4.0 * f64::tanh(1.0 / 8.0), max_relative = 1e-15);
    assert_eq!(found[2..4], [0.5, 1.0]);
    for (name, bound) in
        [("sticky-coin", "tanh_bound"), ("gaussian", "xu_raginsky"), ("surrogate", "zhu_bu")]
    {
        let error = eval(name, "3", &[bound], &Settings::default()).unwrap_err();
        assert!(error.message().contains("assumes"), "{error}");
    }
}

#[test]
fn independence_gives_exact_zeros() {
    let of =
        ["gen", "mi", "lautum", "iskl", "chi2", "mi_i", "gap", "jensen", "tv", "leakage", "cmi"];
    for text in [
        "separable",
        "gamma = 0\nloss = [[0, 1], [1, 0]]",
        "gamma = 1\nloss = [[0, 1]]",
        "gamma = 1\nloss = [[0], [1]]",
    ] {
        for row in rows(text, "1,7,1e18", &of, &Settings::default()) {
            assert_eq!(
                (row.value.as_deref(), row.radius.as_deref(), row.evidence),
                (Some("0"), Some("0"), Evidence::Exact),
                "{row:?}"
            );
        }
    }
    assert_eq!(values("skewed", "1", &["gap", "max_w(max_z(abs(jensen)))"]), ["0", "0"]);
}

#[test]
fn a_hidden_zero_ends_at_the_cap() {
    let row = &rows("coin", "3", &["mi + lautum - gamma*gen"], &settings(5, Method::Definition))[0];
    assert_eq!(row.value.as_deref(), Some("0"));
    assert!(
        row.radius.as_ref().unwrap().split_once("e-").unwrap().1.parse::<u32>().unwrap() >= 1000,
        "{row:?}"
    );
}

#[test]
fn tiny_values_keep_their_digits() {
    let near = rows(&format!("gamma = 4e-12\n{COIN}"), "1", &["mi"], &Settings::default());
    assert_row(&near[0], "2.000000000000000000000e-24", 22, 20);
    let small = rows(
        &format!("gamma = 'n'\ndata = [0.7, 0.3]\n{COIN}"),
        "400",
        &["gen"],
        &Settings::default(),
    );
    assert_row(&small[0], "1.83e-17", 3, 20);
    let smaller = rows(
        &format!("gamma = 'n'\ndata = [0.9, 0.1]\n{COIN}"),
        "1000",
        &["gen", "gap"],
        &settings(5, Method::Auto),
    );
    assert_row(&smaller[0], "1.273938563e-220", 10, 5);
    assert_row(&smaller[1], "-1.280352496e-221", 10, 5);
}

#[test]
fn information_is_in_nats() {
    let row =
        &rows(&format!("gamma = 'log(3)'\n{COIN}"), "1", &["mi"], &Settings::default().exact(true))
            [0];
    assert_row(row, "0.130812035941137", 15, 20);
    assert_eq!(
        (row.unit.as_deref(), row.exact.as_deref()),
        (Some("nats"), Some("3/4*log(3) - log(2)"))
    );
}

#[test]
fn zero_weights_are_as_if_absent() {
    let of = ["gen", "mi", "lautum", "chi2", "gap", "loss_max", "leakage", "kl_prior", "marginal"];
    let padded = "gamma = 2\nloss = [[0, 9, 1], [7, 7, 'inf'], [1, 9, 0.5]]\nprior = [1, 0, 2]\ndata = [0.25, 0, 0.75]";
    let plain = "gamma = 2\nloss = [[0, 1], [1, 0.5]]\nprior = [1, 2]\ndata = [0.25, 0.75]";
    assert_eq!(values(padded, "6", &of), values(plain, "6", &of));
    let indices: Vec<_> = rows(padded, "6", &["marginal"], &Settings::default())
        .into_iter()
        .map(|row| row.entry.index)
        .collect();
    assert_eq!(indices, [[0], [2]]);
}

#[test]
fn minimisation_splits_ties_by_the_prior() {
    // Two tosses: a tie has chance 1/2, and costs 1/2 whichever hypothesis is drawn.
    let text = format!("gamma = 'inf'\nprior = [1, 3]\n{COIN}");
    assert_eq!(exact(&text, "2", &["gen", "marginal"]), ["1/4", "3/8", "5/8"]);
    assert_eq!(values(&text, "2", &["lautum", "iskl"]), ["inf", "inf"]);
    // log 6 = log 2 + log 3 is a tie that no precision could settle.
    let logs = "gamma = 'inf'\nloss = [['log(6)', 0], ['log(2)', 'log(3)']]";
    assert_eq!(exact(logs, "2", &["marginal"]), ["1/2", "1/2"]);
    let gaussian =
        "kind = 'gaussian-mean'\ngamma = 'inf'\nprior = { variance = 1 }\ndata = { variance = 3 }";
    assert_eq!(values(gaussian, "4", &["mi", "gen"]), ["inf", "1.5000000000000000000"]);
}

#[test]
fn a_peaked_posterior_on_an_interval_is_right_or_refused() {
    let with = |gamma: &str, loss: &str| {
        format!(
            "gamma = {gamma}\nhypotheses = {{ from = -1, to = 2 }}\noutcomes = [0, 1]\nloss = '{loss}'"
        )
    };
    // The posterior is a Gaussian of variance 1/(2 gamma) about the mean, far from the ends, so gen = 2 var(Z)/n.
    assert_row(
        &rows(&with("400", "(w - z)^2"), "3", &["gen"], &Settings::default())[0],
        "1/6",
        100,
        20,
    );
    let refusal = eval(&with("1e9", "(w - z)^2"), "3", &[], &Settings::default()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Limit);
    // A spike that lies between the nodes of any plain rule: its integral is sqrt(pi)/10^4.
    let spike = rows(
        &with("0", "z*exp(-1e8*(w - 0.3)^2)"),
        "1",
        &["6e4*population_risk/sqrt(pi)"],
        &settings(15, Method::Auto),
    );
    assert_row(&spike[0], "1", 100, 15);
    let kinks = rows(
        &with("0", "abs(w - z)"),
        "1",
        &["population_risk", "loss_max"],
        &settings(15, Method::Auto),
    );
    assert_row(&kinks[0], "5/6", 100, 15);
    assert_row(&kinks[1], "2", 100, 15);
    assert_eq!(kinks[0].evidence, Evidence::Estimated);
}

#[test]
fn the_functions_of_formulas() {
    let x = 0.3_f64;
    for (formula, truth) in [
        ("-2^2 + 2^3^2 - 2^-1", 507.5),
        ("tan(0.3) + sinh(0.3)*cosh(0.3)", x.tan() + x.sinh() * x.cosh()),
        ("tanh(-0.3) + asinh(-0.3) + atanh(0.3)", -x.tanh() - x.asinh() + x.atanh()),
        ("asin(0.3) + 2*acos(0.3) + acosh(1.3)", x.asin() + 2.0 * x.acos() + 1.3_f64.acosh()),
        ("log2(8) + log10(0.01) + ceil(1.2) + floor(-1.2) + sign(-3)", 0.0),
        (
            "min(3, 1, 2) + max(γ, e) + (-8)^3 + exp(lgamma(5))",
            1.0 + std::f64::consts::E - 512.0 + 24.0,
        ),
    ] {
        assert_relative_eq!(
            values("coin", "1", &[formula])[0].parse::<f64>().unwrap(),
            truth,
            max_relative = 1e-14
        );
    }
}

#[test]
fn lists_of_n_and_sweeps() {
    let sizes = |list: &str| {
        rows("coin", list, &["n"], &Settings::default())
            .into_iter()
            .map(|row| row.n.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(sizes("1, 2..8:3,10..1e3:x10,10^12"), "1 2 5 8 10 100 1000 1000000000000");
    let set = ["p=0.1..0.3:0.1", "gamma=1,n"].map(|sweep| sweep.parse().unwrap());
    let request = gibbscheck::request::Eval::new(4.try_into().unwrap()).of(["p*gamma"]).set(set);
    let swept =
        gibbscheck::eval(&model("biased-coin"), &request, &Settings::default()).unwrap().rows;
    let found: Vec<_> = swept
        .iter()
        .map(|row| {
            format!("{} {} {}", row.params["p"], row.params["gamma"], row.exact.as_ref().unwrap())
        })
        .collect();
    assert_eq!(
        found,
        ["0.1 1 1/10", "0.1 n 2/5", "0.2 1 1/5", "0.2 n 4/5", "0.3 1 3/10", "0.3 n 6/5"]
    );
}

#[test]
fn a_peak_narrower_than_the_digits_is_still_found() {
    let unit = "gamma = 1\nhypotheses = { from = 0, to = 1 }\noutcomes = [0, 1]\n";
    let prior = format!("{unit}loss = '(w - z)^2'\nprior = '1 + 1e60*exp(-1e80*(w - 1/3)^2)'");
    assert_row(
        &rows(&prior, "1", &["population_risk"], &settings(8, Method::Auto))[0],
        "5/18",
        15,
        8,
    );
    let dip = format!("{unit}loss = '1 + z - 100*exp(-1e60*(w - 1/3)^2)*z'");
    assert_row(&rows(&dip, "1", &["loss_min"], &settings(5, Method::Auto))[0], "-98", 100, 5);
}
