//! Seeded random models, on which the methods must agree with one another and with a brute-force sum.

use fastrand::Rng;
use gibbscheck::{ErrorKind, Method, Row, Settings};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::common::{eval, fraction, rows, settings};

const ALL: [&str; 17] = [
    "empirical_risk",
    "population_risk",
    "gen",
    "mi",
    "lautum",
    "iskl",
    "chi2",
    "mi_i",
    "lautum_i",
    "iskl_i",
    "chi2_i",
    "gap",
    "kl_prior",
    "tv_i",
    "marginal",
    "joint",
    "jensen",
];

fn list(length: usize, item: impl FnMut(usize) -> String) -> String {
    format!("[{}]", (0..length).map(item).collect::<Vec<_>>().join(", "))
}

/// Counts, of which some are zero and some dwarf the rest.
fn weights(rng: &mut Rng, length: usize, is_wild: bool) -> String {
    let kept = rng.usize(..length);
    list(length, |at| match rng.u8(..10) {
        0 if is_wild && at != kept => "0".into(),
        1 if is_wild => format!("\"1e{}\"", rng.u8(5..30)),
        _ => rng.u8(1..10).to_string(),
    })
}

pub fn random_model(rng: &mut Rng, gamma: &str, kind: u8, is_wild: bool) -> String {
    let (m, k) = (rng.usize(2..5), rng.usize(2..4));
    let loss = list(m, |_| list(k, |_| format!("\"{}/12\"", rng.u8(..13))));
    let prior = weights(rng, m, is_wild);
    let mut law = |length| weights(rng, length, is_wild);
    let data = match kind {
        0 => law(k),
        1 => format!("{{ mixture = {}, weights = {} }}", list(2, |_| law(k)), law(2)),
        2 => format!("{{ independent = {} }}", list(3, |_| law(k))),
        _ => format!("{{ markov = {}, start = {} }}", list(k, |_| law(k)), law(k)),
    };
    format!("gamma = \"{gamma}\"\nloss = {loss}\nprior = {prior}\ndata = {data}\n")
}

#[track_caller]
pub fn assert_overlap(a: &[Row], b: &[Row], text: &str) {
    assert_eq!(a.len(), b.len());
    for (a, b) in a.iter().zip(b) {
        let [x, r, y, s] = [&a.value, &a.radius, &b.value, &b.radius]
            .map(|field| fraction(field.as_ref().unwrap()));
        assert!((x - y).abs() <= r + s, "{a:?}\n{b:?}\n{text}");
    }
}

/// Whether a method gives every formula. What it gives must overlap the definition, and the rest must meet a limit.
fn is_answered(text: &str, n: &str, of: &[&str], own: &Settings) -> bool {
    let found = match eval(text, n, of, own) {
        Ok(found) => found.rows,
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
            return false;
        }
    };
    let (refused, given): (Vec<Row>, Vec<Row>) =
        found.into_iter().partition(|row| row.refusal.is_some());
    let mut truth = rows(text, n, of, &settings(30, Method::Definition));
    truth.retain(|row| refused.iter().all(|other| other.quantity != row.quantity));
    assert_overlap(&given, &truth, text);
    refused.is_empty()
}

#[test]
fn lattice_overlaps_definition() {
    let mut rng = Rng::with_seed(1);
    for case in 0..60 {
        let gamma = ["1e-12", "1e-3", "1", "8", "n", "2000"][case % 6];
        let kind = u8::from(case % 5 == 0);
        let text = random_model(&mut rng, gamma, kind, true);
        let (n, digits) = (rng.u8(1..16).to_string(), rng.u32(5..60));
        let of = &ALL[..ALL.len() - usize::from(kind)];
        let [fast, slow] = [Method::Lattice, Method::Definition]
            .map(|method| rows(&text, &n, of, &settings(digits, method)));
        assert_overlap(&fast, &slow, &text);
    }
}

/// Few digits at a small n leave the radius to the remainder and to the classes that are only bounded.
#[test]
fn moments_overlap_definition_or_decline() {
    let mut rng = Rng::with_seed(7);
    let (mut answered, mut declined) = (0, 0);
    for case in 0..140 {
        let gamma = ["1e-12", "1e-3", "1/10", "1/3", "1", "4", "2000"][case % 7];
        let kind = u8::from(case % 4 == 0);
        let text = random_model(&mut rng, gamma, kind, case % 3 == 0);
        let (n, digits) = ([1, 2, 3, 5, 12, 40][rng.usize(..6)].to_string(), rng.u32(1..9));
        let of = [ALL[rng.usize(..ALL.len() - usize::from(kind))], ALL[rng.usize(..12)]];
        match is_answered(&text, &n, &of, &settings(digits, Method::Moments).budget(0.05)) {
            true => answered += 1,
            false => declined += 1,
        }
    }
    assert!(answered >= 40 && declined >= 20, "{answered} answered, {declined} declined");
}

#[test]
fn moments_overlap_the_replica_sum_at_large_n() {
    let mut rng = Rng::with_seed(8);
    for (case, (n, digits)) in
        [("1e4", 8), ("1e6", 15), ("1e12", 40), ("1e400", 900)].repeat(4).into_iter().enumerate()
    {
        let text = random_model(&mut rng, "2", 0, case >= 12);
        let [own, other] = [Method::Moments, Method::Replica]
            .map(|method| rows(&text, n, &ALL, &settings(digits, method)));
        assert_overlap(&own, &other, &text);
    }
}

#[test]
fn replica_overlaps_definition_or_declines() {
    let mut rng = Rng::with_seed(2);
    let (mut answered, mut declined) = (0, 0);
    for case in 0..120 {
        let gamma = ["1e-12", "1e-3", "1/3", "1", "4", "30", "2000"][case % 7];
        let kind = (case % 4) as u8;
        let text = random_model(&mut rng, gamma, kind, case % 3 == 0 && kind < 2);
        let (n, digits) = (rng.u8(2..13).to_string(), rng.u32(1..12));
        let of = &ALL[..ALL.len() - usize::from(kind % 2)];
        match is_answered(&text, &n, of, &settings(digits, Method::Replica).budget(0.3)) {
            true => answered += 1,
            false => declined += 1,
        }
    }
    assert!(answered >= 45 && declined >= 10, "{answered} answered, {declined} declined");
}

#[test]
fn a_surrogate_energy_runs_on_the_fast_methods() {
    let [fast, slow] = [Method::Lattice, Method::Definition]
        .map(|method| rows("surrogate", "40", &ALL, &settings(30, method)));
    assert_overlap(&fast, &slow, "surrogate");
    let [replica, lattice] = [Method::Replica, Method::Lattice]
        .map(|method| rows("surrogate", "2000", &ALL, &settings(15, method)));
    assert_overlap(&replica, &lattice, "surrogate");
}

#[test]
fn results_do_not_depend_on_the_threads() {
    for (method, n) in
        [(Method::Definition, "40"), (Method::Lattice, "300"), (Method::Replica, "1e4")]
    {
        let [one, three] =
            [1, 3].map(|threads| rows("skewed", n, &ALL, &settings(30, method).threads(threads)));
        assert_eq!(one, three);
    }
}

/// Every sequence of a Markov chain, one by one, in fractions: `gen`, `chi2` and `tv` at gamma = n log 2.
#[test]
fn exact_sums_match_a_sum_over_sequences() {
    let (loss, prior, start) = (
        [[0, 2], [1, 1], [3, 0]],
        ["1/2", "1/3", "1/6"].map(fraction),
        ["1/4", "3/4"].map(fraction),
    );
    let step = [["2/3", "1/3"], ["1/5", "4/5"]].map(|row| row.map(fraction));
    let n = 5;
    let atoms: Vec<(BigRational, Vec<BigRational>, Vec<BigRational>)> = (0..1usize << n)
        .map(|bits| {
            let sample: Vec<usize> = (0..n).map(|i| bits >> i & 1).collect();
            let probability = sample
                .windows(2)
                .fold(start[sample[0]].clone(), |p, pair| p * &step[pair[0]][pair[1]]);
            let totals = loss.map(|row| sample.iter().map(|&z| row[z]).sum::<i32>());
            let weights: Vec<_> =
                prior.iter().zip(totals).map(|(p, total)| p * fraction("1/2").pow(total)).collect();
            let partition: BigRational = weights.iter().sum();
            (
                probability,
                weights.iter().map(|x| x / &partition).collect(),
                totals.map(|total| fraction(&format!("{total}/{n}"))).into(),
            )
        })
        .collect();
    let [mut generalisation, mut chi2, mut tv] = [(); 3].map(|()| BigRational::zero());
    for w in 0..3 {
        let marginal: BigRational = atoms.iter().map(|(p, posterior, _)| p * &posterior[w]).sum();
        for (p, posterior, risks) in &atoms {
            let excess = &posterior[w] - &marginal;
            generalisation -= p * &excess * &risks[w];
            chi2 += p * &excess * &excess / &marginal;
            tv += p * excess.abs() / (BigRational::one() + BigRational::one());
        }
    }
    let text = "gamma = 'n*log(2)'\nloss = [[0, 2], [1, 1], [3, 0]]\nprior = [3, 2, 1]\ndata = { markov = [[2, 1], [1, 4]], start = [1, 3] }";
    let found = rows(text, "5", &["gen", "chi2", "tv"], &Settings::default().exact(true));
    assert_eq!(
        found.iter().map(|row| fraction(row.exact.as_ref().unwrap())).collect::<Vec<_>>(),
        [generalisation, chi2, tv]
    );
}

/// Asking for `mi_i` as well rules out the bound that ends the replica sum early.
#[test]
fn a_bounded_last_level_overlaps_a_computed_one() {
    let mut rng = Rng::with_seed(3);
    for case in 0..40 {
        let (m, k) = (rng.usize(5..8), rng.usize(2..5));
        let loss = list(m, |_| list(k, |_| format!("\"{}/12\"", rng.u8(..13))));
        let laws = list(1 + case % 2, |_| weights(&mut rng, k, false));
        let text = format!(
            "gamma = {}\nloss = {loss}\nprior = {}\ndata.independent = {laws}",
            rng.u8(1..5),
            weights(&mut rng, m, false)
        );
        let (n, digits) = (format!("1e{}", rng.u8(5..14)), rng.u32(1..14));
        let of = ["gen", "mi", "lautum", "empirical_risk", "marginal", "mi_i"];
        let bounded = rows(&text, &n, &of[..2 + case % 4], &settings(digits, Method::Replica));
        assert_overlap(
            &bounded,
            &rows(&text, &n, &of, &settings(20, Method::Replica))[..bounded.len()],
            &text,
        );
    }
}
