//! The method `sample`, and what a request gets when its digits are out of reach.

use fastrand::Rng;
use gibbscheck::report::{Format, Report};
use gibbscheck::{Evidence, Method, Row, Settings, Verdict, merge};
use num_traits::Signed;

use crate::common::{check, eval, fraction, rows, settings};
use crate::methods::{assert_overlap, random_model};

const THRESHOLDS: &str = "gamma = 100\nloss = 'abs(indicator(x >= w) - y)'
data = '9 - 8*abs(indicator(x >= 25) - y)'\nhypotheses = { from = 0, to = 50, count = 51 }
[outcomes]\nx = { from = 0, to = 49, count = 50 }\ny = [0, 1]";

fn drawing(samples: u64, seed: u64) -> Settings {
    Settings::default().method(Method::Sample).samples(samples).seed(seed)
}

fn radius(row: &Row) -> f64 {
    row.radius.as_ref().unwrap().parse().unwrap()
}

/// 2400 runs, on wild weights, large gammas and every kind of data.
#[test]
fn the_truth_is_always_inside_the_radius() {
    let mut rng = Rng::with_seed(15);
    let whole = ["gen", "empirical_risk", "population_risk", "mi", "kl_prior", "marginal"];
    for round in 0..120 {
        let (kind, gamma) = (round % 4, ["1/2", "7", "n", "inf", "20*n"][usize::from(round % 5)]);
        let text = random_model(&mut rng, gamma, kind, true);
        let mut of = whole.to_vec();
        of.extend(if gamma == "inf" { &[][..] } else { &["lautum", "iskl"] });
        of.push("joint");
        of.extend((kind == 0 && gamma != "inf").then_some("iskl_i"));
        of.extend((round % 3 == 0).then_some("prob(risk - train_risk > 1/12)"));
        let n =
            if kind == 0 { ["1", "9", "90"][rng.usize(..3)] } else { ["2", "7"][rng.usize(..2)] };
        let truth = rows(&text, n, &of, &settings(8, Method::Definition));
        for seed in 0..20 {
            let samples = if seed == 0 { 20_000 } else { 16 << (seed % 6) };
            assert_overlap(&rows(&text, n, &of, &drawing(samples, seed)), &truth, &text);
        }
    }
}

/// Poisson counts, on a cycle of laws and a mixture too.
#[test]
fn many_draws_at_a_large_n_are_narrow_and_right() {
    for model in ["skewed", "alternating", "two-coins"] {
        let text =
            gibbscheck::Model::load(model).unwrap().text().replace("gamma = ", "gamma = 20 # ");
        let of = ["gen", "mi", "population_risk"];
        let found = rows(&text, "701", &of, &drawing(2_000_000, 1));
        assert_overlap(&found, &rows(&text, "701", &of, &settings(8, Method::Auto)), model);
        assert!(found.iter().all(|row| row.evidence == Evidence::Sampled && radius(row) < 3e-3));
    }
}

#[test]
fn each_position_has_its_own_joint_law() {
    for model in ["alternating", "sticky-coin"] {
        let of = ["joint", "mi_i", "iskl_i"];
        let (found, truth) = (
            rows(model, "5", &of, &drawing(1_000_000, 0)),
            rows(model, "5", &of, &Settings::default()),
        );
        assert_overlap(&found, &truth, model);
        assert!(found.iter().all(|row| radius(row) < 2e-3), "{found:?}");
    }
}

#[test]
fn an_infinite_loss_rules_a_hypothesis_out() {
    for gamma in ["3", "'inf'"] {
        let text = format!(
            "gamma = {gamma}\nloss = [[0, inf, 1], [1, 0.5, 0], [inf, 0, 0.5]]\ndata = [2, 1, 9]"
        );
        let of = ["mi", "kl_prior", "marginal", "empirical_risk"];
        let found = rows(&text, "6", &of, &drawing(50_000, 0));
        assert_overlap(&found, &rows(&text, "6", &of, &Settings::default()), &text);
        assert!(found.iter().all(|row| radius(row) < 0.03), "{found:?}");
        for unbounded in ["gen", "population_risk", "lautum", "expect(train_risk)"] {
            let error = eval(&text, "6", &[unbounded], &drawing(100, 0)).unwrap_err();
            assert!(error.message().contains("no bound"), "{error}");
        }
    }
}

#[test]
fn an_enormous_gamma_may_undo_a_tiny_loss() {
    let scaled = "gamma = '1e200'\nloss = [[0, '1e-200'], ['1e-200', 0]]";
    let found = rows(scaled, "4", &["mi"], &drawing(10_000, 0));
    assert_overlap(&found, &rows("coin", "4", &["mi"], &Settings::default()), scaled);
}

#[test]
fn two_million_draws_give_the_thresholds_two_per_cent() {
    let row = &rows(THRESHOLDS, "100", &["gen"], &drawing(2_000_000, 0))[0];
    let value: f64 = row.value.as_ref().unwrap().parse().unwrap();
    assert!(radius(row) < 0.02 * value && (value - 0.00834).abs() < 2e-4, "{row:?}");
}

#[test]
fn the_seed_decides_the_digits_and_the_threads_do_not() {
    let on = |seed: u64, threads: usize| {
        eval("skewed", "30", &["mi"], &drawing(300_000, seed).threads(threads)).unwrap()
    };
    assert_eq!(on(3, 1), on(3, 3));
    assert_ne!(on(3, 1).tallies, on(4, 1).tallies);
}

#[test]
fn merged_runs_are_as_good_as_one_long_one() {
    let of = ["n*gen", "mi", "prob(risk > train_risk)"];
    let run = |seed| eval("skewed", "5,9", &of, &drawing(10_000, seed)).unwrap();
    let stored = |seed| {
        let Report::Evaluation(read) =
            Report::from_json(&Report::Evaluation(run(seed)).render(Format::Json)).unwrap()
        else {
            panic!()
        };
        read
    };
    let all = merge(&Vec::from_iter((0..9).map(stored)), &Settings::default()).unwrap();
    assert_overlap(&all.rows, &rows("skewed", "5,9", &of, &Settings::default()), "skewed");
    assert!(all.rows.iter().zip(&run(0).rows).all(|(all, one)| radius(all) < 0.5 * radius(one)));
    assert_eq!(all.request.leeway.as_ref().unwrap().samples, 90_000);

    let refusal = |runs: &[_]| merge(runs, &Settings::default()).unwrap_err().message().to_string();
    assert!(refusal(&[all, run(4)]).contains("seed 4"));
    let other = eval("coin", "5,9", &of, &drawing(10_000, 1)).unwrap();
    assert!(refusal(&[run(0), other]).contains("same model"));
}

#[test]
fn a_claim_says_that_it_is_sampled_and_an_equality_is_never_confirmed() {
    let of = |claim| {
        let found = check("skewed", claim, "4", &drawing(100_000, 0).digits(1)).unwrap();
        (found.verdict, found.evidence)
    };
    assert_eq!(of("gen < 1/10"), (Verdict::Holds, Some(Evidence::Sampled)));
    assert_eq!(of("gen == 1/10"), (Verdict::Refuted, Some(Evidence::Sampled)));
    assert_eq!(of("iskl == gamma*gen").0, Verdict::Inconclusive);
}

#[test]
fn with_no_digits_a_request_gets_what_is_in_reach() {
    let short = Settings::default().budget(30.0);
    let found = eval(THRESHOLDS, "100", &["gen", "cmi"], &short).unwrap();
    assert_eq!(found.rows[0].evidence, Evidence::Sampled);
    assert!(found.rows[1].value.is_none() && found.rows[1].refusal.is_some());
    assert_eq!(Report::Evaluation(found).exit_code(), 3);
    assert!(eval(THRESHOLDS, "100", &["gen"], &short.clone().digits(20)).is_err());

    let warm = THRESHOLDS.replace("gamma = 100", "gamma = 1");
    let row = &rows(&warm, "100", &["gen"], &short)[0];
    let value = fraction(row.value.as_ref().unwrap());
    assert_eq!(row.evidence, Evidence::Certified);
    assert!(fraction(row.radius.as_ref().unwrap()) < value.abs() * fraction("1/100"));
    assert_overlap(
        std::slice::from_ref(row),
        &rows(&warm, "100", &["gen"], &drawing(500_000, 0)),
        "warm",
    );
}

#[test]
fn equal_rows_and_columns_change_nothing() {
    let loss = "gamma = 3\nloss = [[0, 1, 0, 2], [1, 0, 1, 0], [0, 1, 0, 2]]\nprior = [1, 2, 4]\n";
    let of = ["gen", "mi", "lautum", "chi2", "kl_prior", "mi_i", "tv_i", "gap"];
    for data in [
        "[1, 2, 3, 4]",
        "{ mixture = [[1, 2, 3, 4], [4, 1, 1, 1]] }",
        "{ independent = [[1, 2, 3, 4], [4, 1, 1, 1]] }",
    ] {
        let text = format!("{loss}data = {data}");
        // An array keeps the model whole.
        let whole = rows(&text, "5", &[&of[..], &["marginal"]].concat(), &Settings::default());
        assert_overlap(&rows(&text, "5", &of, &Settings::default()), &whole[..of.len()], &text);
        assert_eq!(whole.len(), of.len() + 3);
    }
}
