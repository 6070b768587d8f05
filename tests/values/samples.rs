//! Formulas over the sample, and the definitions that are made of them.

use fastrand::Rng;
use gibbscheck::request::{self, By};
use gibbscheck::{Convergence, ErrorKind, Method, Settings, Verdict};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::common::{
    assert_encloses, assert_row, check, eval, extended, fraction, limit_of, rows, settings,
};
use crate::methods::{assert_overlap, random_model};

#[test]
fn the_reference_values_have_their_digits() {
    for case in extended("sample").into_iter().chain(extended("models")) {
        let (text, n) = (case["model"].as_str().unwrap(), case["n"].as_str().unwrap());
        let digits = if text.contains("hypotheses = { from") { 12 } else { 25 };
        for (formula, truth) in case["values"].as_object().unwrap() {
            let found = rows(text, n, &[formula], &settings(digits, Method::Auto));
            assert_row(&found[0], truth.as_str().unwrap(), 40, digits);
        }
    }
}

/// Each pair of a sequence and a hypothesis, with its chance and its `risk - train_risk`, at gamma = n log 2.
fn pairs(loss: [[i32; 2]; 3], chance: &BigRational, n: usize) -> Vec<(BigRational, BigRational)> {
    let (law, mut pairs) = ([BigRational::one() - chance, chance.clone()], Vec::new());
    for bits in 0..1usize << n {
        let sample = || (0..n).map(|i| bits >> i & 1);
        let totals = loss.map(|row| sample().map(|z| row[z]).sum::<i32>());
        let weights = totals.map(|total| fraction("1/2").pow(total));
        let share = sample().map(|z| &law[z]).product::<BigRational>()
            / weights.iter().sum::<BigRational>();
        for w in 0..3 {
            let risk: BigRational =
                (0..2).map(|z| &law[z] * fraction(&loss[w][z].to_string())).sum();
            pairs.push((&share * &weights[w], risk - fraction(&format!("{}/{n}", totals[w]))));
        }
    }
    pairs
}

#[test]
fn probabilities_and_quantiles_match_a_sum_over_sequences() {
    let mut rng = Rng::with_seed(14);
    for _ in 0..30 {
        let loss = [(); 3].map(|()| [(); 2].map(|()| rng.i32(0..4)));
        let (chance, n) = (fraction(&format!("{}/6", rng.u8(1..6))), rng.usize(1..7));
        let text =
            format!("gamma = 'n*log(2)'\nloss = {loss:?}\ndata = ['1 - {chance}', '{chance}']");
        let pairs = pairs(loss, &chance, n);
        let up_to = |x: &BigRational| -> BigRational {
            pairs.iter().filter(|(_, own)| own <= x).map(|(mass, _)| mass).sum()
        };
        // A value that occurs, so that the comparison meets a tie.
        let (edge, level) = (&pairs[rng.usize(..pairs.len())].1, fraction("37/101"));
        let quantile = pairs.iter().map(|(_, x)| x).filter(|x| up_to(x) >= level).min().unwrap();
        let square: BigRational = pairs.iter().map(|(mass, x)| mass * x * x).sum();
        for (formula, truth) in [
            (format!("prob(risk - train_risk <= {edge})"), up_to(edge)),
            (format!("prob(risk - train_risk > {edge})"), BigRational::one() - up_to(edge)),
            (format!("quantile(risk - train_risk, {level})"), quantile.clone()),
            ("expect((risk - train_risk)^2)".into(), square),
        ] {
            let row = &rows(&text, &n.to_string(), &[&formula], &Settings::default())[0];
            let [value, radius] = [&row.value, &row.radius].map(|x| fraction(x.as_ref().unwrap()));
            assert!((value - &truth).abs() <= radius, "{formula} at n = {n}\n{text}");
            assert!(radius < fraction("1e-18"), "{formula} at n = {n}\n{text}");
        }
    }
}

/// At the larger n, the sums on the left skip most types.
#[test]
fn means_over_the_sample_give_the_quantities_of_the_other_methods() {
    let mut rng = Rng::with_seed(15);
    let own = [
        "expect(risk - train_risk)",
        "expect(log(posterior/marginal))",
        "sum_w(mean_s(posterior^2)/marginal) - 1",
        "mean_s(posterior_kl)",
        "-mean_s(log_partition) - gamma*expect(train_risk)",
    ];
    for round in 0..16 {
        let text = random_model(&mut rng, "3", round % 4, false);
        let n = if round % 4 == 0 { "1,400" } else { "1,7" };
        let digits = settings(8, Method::Auto);
        let known = rows(&text, n, &["gen", "mi", "chi2", "kl_prior", "kl_prior"], &digits);
        assert_overlap(&rows(&text, n, &own, &digits), &known, &text);
    }
}

#[test]
fn a_subset_runs_from_one_sample_to_all() {
    let of = |formulas: &[&str]| rows("skewed", "1,6", formulas, &Settings::default());
    assert_overlap(&of(&["mi_subset(1)", "mi_subset(n)"]), &of(&["mi_i", "mi"]), "skewed");
}

#[test]
fn undecided_mass_is_in_the_radius() {
    // The marginal is 1/2 by symmetry, which balls cannot show; a balanced sample has chance 63/256.
    let row = &rows("coin", "10", &["prob(posterior == marginal)"], &Settings::default())[0];
    let [value, radius] = [&row.value, &row.radius].map(|x| fraction(x.as_ref().unwrap()));
    assert!((value - fraction("63/256")).abs() <= radius && !radius.is_zero());
    // There the posterior is the prior, which is a fraction.
    let row = &rows("coin", "10", &["prob(posterior == 1/2)"], &Settings::default())[0];
    assert_row(row, "63/256", 40, 20);

    let found = check("coin", "prob(posterior > marginal) < 1/20", "2", &Settings::default());
    let found = found.unwrap();
    assert!(found.verdict == Verdict::Refuted && found.note.unwrap().contains("bound"));
    assert!(fraction(&found.witness.unwrap().left) > fraction("1/20"));
}

#[test]
fn a_tail_has_its_large_deviation_rate() {
    let found = limit_of("coin", "log(prob(risk - train_risk > 1/100))/n", By::Auto, 20);
    let truth = rows("coin", "1", &["-kl(49/100, 1/2)"], &settings(30, Method::Auto));
    let (value, error) = (found.value.unwrap(), found.error.unwrap());
    assert_encloses("the rate", &value, &error, truth[0].value.as_ref().unwrap(), 30, 20);
}

/// On the nodes of a fit, each of these looks like a formula with another limit.
#[test]
fn a_feature_between_the_types_leaves_a_limit_undetermined() {
    let golden =
        "gamma = 1\nloss = [[0, 1], [1, 0]]\ndata = { markov = [[1, 1], [1, 0]], start = [1, 1] }";
    for (model, formula) in [
        ("coin", "expect(sign(X*(X - 1/1000)))"),
        ("coin", "n*f_information(abs((r - 1)*(r - 1.001)))"),
        ("coin", "n*expect(max(X, 1e6*X^2))"),
        ("coin", "n*expect(sqrt((X*(X - 1e-5))^2))"),
        ("coin", "expect(X^2/(X^2 + 1e-20))"),
        ("coin", "expect(exp(-1e20*X^2))"),
        (golden, "n*(leakage - log(1/(1 + exp(-1)) + 1/2))"),
    ] {
        let found = limit_of(model, &formula.replace('X', "(train_risk - risk)"), By::Auto, 6);
        assert_eq!(found.verdict, Convergence::Undetermined, "{formula}");
    }
}

#[test]
fn the_inverse_of_kl_inverts_it() {
    for (p, c) in [("0", "1/10"), ("1/3", "1e-30"), ("9/10", "2"), ("1e-20", "1/7")] {
        let formula = format!("kl({p}, kl_inverse({p}, {c}))");
        assert_row(&rows("coin", "1", &[&formula], &Settings::default())[0], c, 40, 20);
    }
}

#[test]
fn a_bound_refuses_a_model_outside_its_hypotheses() {
    for (model, formula) in [
        ("sticky-coin", "mean_s(mcallester(1/20))"),
        ("gamma = 1\nloss = [[0, 2], [1, 0]]", "mean_s(maurer_seeger(1/20))"),
        ("gamma = 1\nloss = [[0, 1], [1, 0]]\ntest = [1, 2]", "xu_raginsky"),
        ("shifted-coin", "mean_s(predictive_loss)"),
    ] {
        let error = eval(model, "3", &[formula], &Settings::default()).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.message().contains("assumes"), "{error}");
    }
}

#[test]
fn definitions_take_arguments_and_may_use_one_another() {
    let own = ["half(x) = x/2", "both(n1, x) = half(x) + n1*gen"].map(String::from);
    let found = rows("coin", "4", &["both(n, mi)"], &Settings::default().definitions(own));
    assert_overlap(&found, &rows("coin", "4", &["mi/2 + n*gen"], &Settings::default()), "coin");
    let circle = Settings::default().definitions(["f(x) = f(x - 1)".to_string()]);
    assert!(eval("coin", "4", &["f(1)"], &circle).unwrap_err().message().contains("circle"));
}

#[test]
fn every_definition_of_the_prelude_has_a_value() {
    for definition in gibbscheck::definitions(None).unwrap() {
        let call = [("F", "risk"), ("E", "risk > 1/2"), ("(a)", "(2)"), ("p, q", "1/3, 1/2")]
            .into_iter()
            .chain([("lambda", "1"), ("delta", "1/20")])
            .fold(definition.name, |call, (name, value)| call.replace(name, value));
        let found = rows("skewed", "3", &[&format!("mean_s({call})")], &Settings::default());
        assert!(found.iter().all(|row| row.value.is_some()), "{call}");
    }
}

#[test]
fn a_ledger_of_format_1_keeps_its_checks() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/ledger-format-1.toml");
    let found = gibbscheck::verify(
        &request::Verify::default().ledgers([path.into()]),
        &Settings::default(),
    );
    let claims = found.unwrap().claims;
    assert!(claims.len() > 20 && claims.iter().all(gibbscheck::Finding::is_as_expected));
}
