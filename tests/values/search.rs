//! The search for counterexamples.

use gibbscheck::{DataKind, Evidence, N, Search, Settings, Verdict, request, search};

use crate::common::check;

fn searched(request: request::Search) -> Search {
    search(&request, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn false_claims_get_a_small_certified_counterexample() {
    for seed in 0..4 {
        for (claim, data) in [
            ("mi <= lautum", vec![]),
            ("gen <= (loss_max - loss_min)^2*gamma/(4.1*n)", vec![]),
            ("gap <= 0", vec![DataKind::Iid, DataKind::Markov]),
            ("mi == lautum", vec![]),
            ("n*gen -> gamma/4", vec![]),
        ] {
            let found = searched(request::Search::new(claim).seed(seed).data(data));
            assert!(found.evidence <= Some(Evidence::Certified), "{found:?}");
            let witness = found.witness.expect(claim);
            assert!(witness.model.len() < 170, "{}", witness.model);
            let n = if witness.at.n == N::INFINITE { "1".into() } else { witness.at.n.to_string() };
            assert_eq!(
                check(&witness.model, claim, &n, &Settings::default()).unwrap().verdict,
                Verdict::Refuted
            );
        }
    }
}

#[test]
fn true_claims_survive_with_a_closest_call() {
    for claim in ["gap <= 0", "gen <= tanh_bound", "gen >= 0"] {
        let found = searched(request::Search::new(claim).tries(1280));
        assert_eq!(
            (found.verdict, found.tried, found.witness.is_none()),
            (Verdict::Inconclusive, 1280, true)
        );
        assert!(found.closest.is_some());
    }
    assert!(searched(request::Search::new("gen == iskl/gamma").tries(640)).witness.is_none());
}

#[test]
fn a_seed_gives_one_result_on_any_threads() {
    let request = request::Search::new("mi <= lautum").seed(7);
    let [one, three] =
        [1, 3].map(|threads| search(&request, &Settings::default().threads(threads)).unwrap());
    assert_eq!(one, three);
}

#[test]
fn a_counterexample_says_what_it_rests_on() {
    let found = searched(request::Search::new("n*cmi -> 0").hypotheses(2).outcomes(2).tries(8));
    assert_eq!(found.evidence, Some(Evidence::Estimated), "{found:?}");
}

#[test]
fn doubles_may_underflow() {
    let request =
        request::Search::new("cmi <= 1").n(Some(120.try_into().unwrap())).outcomes(2).tries(24);
    assert_eq!(searched(request).verdict, Verdict::Inconclusive);
}
