//! The search for counterexamples.

use gibbscheck::{DataKind, Search, SearchSpace, Settings, Verdict, check, search};

use crate::common::model;

fn searched(claim: &str, space: &SearchSpace) -> Search {
    search(claim, space, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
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
            let witness = searched(claim, &SearchSpace { seed, data, ..SearchSpace::default() })
                .witness
                .expect(claim);
            assert!(witness.model.len() < 170, "{}", witness.model);
            let n = Some(&*witness.at.n).filter(|n| *n != "inf");
            assert_eq!(
                check(&model(&witness.model), claim, n, &Settings::default()).unwrap().claims[0]
                    .verdict,
                Verdict::Refuted
            );
        }
    }
}

#[test]
fn true_claims_survive_with_a_closest_call() {
    for claim in ["gap <= 0", "gen <= tanh_bound", "gen >= 0"] {
        let found = searched(claim, &SearchSpace { tries: Some(1280), ..SearchSpace::default() });
        assert_eq!(
            (found.verdict, &*found.tried, found.witness.is_none()),
            (Verdict::Inconclusive, "1280", true)
        );
        assert!(found.closest.is_some());
    }
    assert!(
        searched("gen == iskl/gamma", &SearchSpace { tries: Some(640), ..SearchSpace::default() })
            .witness
            .is_none()
    );
}

#[test]
fn a_seed_gives_one_result_on_any_threads() {
    let space = SearchSpace { seed: 7, ..SearchSpace::default() };
    let [one, three] = [1, 3].map(|threads| {
        search("mi <= lautum", &space, &Settings { threads: Some(threads), ..Settings::default() })
            .unwrap()
    });
    assert_eq!(one, three);
}
