//! Grids, a law for the test sample, Dirichlet models, and poles of the loss on an interval.

use gibbscheck::{ErrorKind, Method, Model, Settings};

use crate::common::{assert_row, eval, rows, settings};
use crate::methods::assert_overlap;

#[test]
fn a_grid_is_its_matrix_with_the_last_name_fastest() {
    let grid = "gamma = 2\nloss = '(a + 2*b - z)^2'\nprior = '1 + a + 3*b'\ndata = '1 + z'
outcomes = [0, 1]\n[hypotheses]\na = [0, 1]\nb = { from = 0, to = 1, count = 3 }";
    let matrix = "gamma = 2\nloss = [[0, 1], [1, 0], [4, 1], [1, 0], [4, 1], [9, 4]]
prior = [2, 5, 8, 4, 7, 10]\ndata = [1, 2]";
    let of = |text| rows(text, "5", &["gen", "marginal"], &Settings::default());
    assert_overlap(&of(grid), &of(matrix), grid);
}

#[test]
fn a_bad_grid_is_an_error_at_its_place() {
    let start = "gamma = 1\nloss = 'a*z'\noutcomes = [0, 1]\n[hypotheses]\n";
    for (rest, kind, place) in [
        ("a = { from = 0, to = 1, count = 1 }", ErrorKind::Input, "model:5:33"),
        ("a = [0, 1]\ngen = [0, 1]", ErrorKind::Input, "model:6:1"),
        ("a = { from = 0, to = 1, count = 1e30 }", ErrorKind::Limit, "model:4:1"),
    ] {
        let error = Model::parse(&format!("{start}{rest}")).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(place), "{error}");
    }
}

#[test]
fn a_test_law_moves_the_risks_and_nothing_else() {
    let plain = "gamma = 2\nloss = [[0, 1, 3], [1, 0, 1]]\ndata = [1, 2, 0]";
    let shifted = format!("{plain}\ntest = [0, 0, 1]");
    let same = ["mi", "empirical_risk", "limit_posterior", "moment(a1, a1)"];
    let of = |text, formulas: &[&str]| rows(text, "6", formulas, &Settings::default());
    assert_overlap(&of(&shifted, &same), &of(plain, &same), plain);
    let third = "sum_w(marginal*(6*risk - 1))";
    assert_overlap(&of(&shifted, &["population_risk"]), &of(plain, &[third]), plain);
}

/// With a uniform prior the count is uniform, and its sums have closed forms.
#[test]
fn dirichlet_sums_in_blocks_match_closed_forms() {
    for n in ["7", "5000", "1e15"] {
        let of = |formula| rows("laplace", n, &[formula], &settings(15, Method::Definition));
        assert_overlap(&of("iskl"), &of("n/2"), n);
        assert_overlap(&of("mi"), &of("kl_prior"), n);
    }
    // An outcome of chance p adds p (1 - p) E 1/(c + 1) to gen, where c is its count among n - 1 samples.
    let text = "kind = 'beta-bernoulli'\ndata = ['3/5', '2/5']";
    for n in ["3", "40000", "1e12"] {
        let of = |formula| rows(text, n, &[formula], &Settings::default());
        assert_overlap(&of("gen"), &of("(1 - (2/5)^(n + 1) - (3/5)^(n + 1))/n"), n);
    }
}

#[test]
fn the_log_loss_on_an_interval_is_the_beta_model() {
    let beta = "kind = 'beta-bernoulli'\ndata = ['3/5', '2/5']";
    for formula in ["gen", "kl_prior"] {
        let truth = rows(beta, "6", &[formula], &Settings::default()).remove(0).value.unwrap();
        assert_row(
            &rows("log-loss", "6", &[formula], &settings(8, Method::Auto))[0],
            &truth,
            20,
            8,
        );
    }
}

#[test]
fn a_redrawn_test_sample_is_pointed_out() {
    let note = |model, formula| eval(model, "5", &[formula], &Settings::default()).unwrap().note;
    assert!(note("jeffreys-3", "gen").unwrap().contains("does not tend to 0"));
    assert_eq!((note("jeffreys-3", "mi"), note("multinomial", "gen")), (None, None));
}
