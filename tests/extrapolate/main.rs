//! The extrapolator against sequences whose limits are known.

mod families;
mod figures;
mod hard;

use figures::{Figures, Outcome};
use gibbscheck::extrapolate::Choice;

/// `count` sequences of each family.
fn fresh(families: &[&str], seed: u64, count: usize) -> Vec<Outcome> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let names = families.iter().flat_map(|family| std::iter::repeat_n(family, count));
    names.map(|family| families::draw(family, &mut rng).run(&Choice::default())).collect()
}

fn on_reference() -> Vec<Outcome> {
    figures::reference().into_iter().map(|case| case.run(&Choice::default())).collect()
}

fn faults(outcomes: &[Outcome]) -> String {
    outcomes
        .iter()
        .filter(|outcome| outcome.is_fault())
        .map(|outcome| format!("{outcome}\n"))
        .collect()
}

#[track_caller]
fn assert_honest(outcomes: &[Outcome]) -> Figures {
    let figures = Figures::new(outcomes);
    let is_covered = figures.covered * 100 >= figures.answered * 95
        && figures.covered_tenfold == figures.answered;
    assert!(is_covered && figures.wrong_verdicts == 0, "{figures:?}\n{}", faults(outcomes));
    assert!(figures.median_ratio <= 100.0, "{figures:?}");
    figures
}

#[test]
fn the_reference_sequences() {
    let figures = assert_honest(&on_reference());
    assert!(figures.mean_digits >= 21.0 && figures.said_to_diverge >= 2, "{figures:?}");
}

#[test]
fn fresh_sequences_of_the_same_families() {
    assert_honest(&fresh(&families::USUAL, 1, 4));
}

#[test]
fn sequences_chosen_to_mislead() {
    // Their growth is smaller than the error, and so cannot be seen. Any other failure is new.
    const KNOWN: [&str; 1] = [
        "(2.921875*n)^(1/n) + 1e-6*(n^(0.734375/32) + 2.375*4/n) to 60 digits, noise 0e0, n up to 40",
    ];
    let is_known = |outcome: &Outcome| KNOWN.contains(&&*outcome.case.name);
    let (known, others): (Vec<_>, Vec<_>) =
        fresh(&families::NASTY, 1, 4).into_iter().partition(is_known);
    assert_honest(&others);
    assert!(
        known.len() == KNOWN.len() && known.iter().all(Outcome::is_fault),
        "take those that pass off the list"
    );
}

#[test]
#[ignore = "takes over a minute; prints the tables of docs/extrapolation.md"]
fn print_figures() {
    let seed = std::env::var("SEED").map_or(11, |seed| seed.parse().unwrap());
    for outcomes in
        [on_reference(), fresh(&families::USUAL, seed, 40), fresh(&families::NASTY, seed, 40)]
    {
        println!("\n{}\n|{}", Figures::HEADER, " --- |".repeat(10));
        for family in outcomes.chunk_by(|a, b| a.case.family == b.case.family) {
            println!("| {} {}", family[0].case.family, Figures::new(family));
        }
        println!("| all {}\n\n{}", Figures::new(&outcomes), faults(&outcomes));
    }
}
