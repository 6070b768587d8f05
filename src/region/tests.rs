//! Enclosures over cells, against the sum over the types at points of them.

use fastrand::Rng;
use rug::{Float, Rational};

use super::*;
use crate::budget::Budget;
use crate::error::Place;
use crate::measure::Answer;
use crate::method::Method;
use crate::number::{Envelope, rational_text};
use crate::query::{Effort, Query};

fn law(rng: &mut Rng, outcomes: usize) -> String {
    format!("{:?}", Vec::from_iter((0..outcomes).map(|_| rng.u32(2..9))))
}

/// A model of each kind of data in turn, with the quantities that have a series on it.
fn random_model(rng: &mut Rng, kind: usize) -> (String, &'static [&'static str]) {
    let row = |rng: &mut Rng, k| {
        format!("{:?}", Vec::from_iter((0..k).map(|_| f64::from(rng.u8(..=8)) / 8.0)))
    };
    let (m, k) = (rng.usize(2..4), if kind == 4 { 3 } else { 2 });
    let loss = Vec::from_iter((0..m).map(|_| row(rng, k))).join(", ");
    let [a, b, c] = [(); 3].map(|()| law(rng, k));
    let data = match kind {
        0 => format!("data = {a}"),
        1 => format!("data = {{ independent = [{a}, {b}, {c}] }}"),
        2 => format!("data = {{ mixture = [{a}, {b}] }}"),
        3 => format!(
            "data = {{ markov = [[{}, 1], [1, {}]], start = {c} }}",
            rng.u32(1..6),
            rng.u32(1..6)
        ),
        _ => format!(
            "data = {{ markov = [[0, 2, {}], [1, 0, 0], [1, 0, 0]], start = {c} }}",
            rng.u32(1..6)
        ),
    };
    let whole = &["gen", "mi", "lautum", "empirical_risk", "chi2"];
    let all = &["gen", "mi", "lautum", "kl_prior", "mi_i", "iskl_i", "gap", "chi2_i", "sqrt(mi/n)"];
    (
        format!("gamma = 1\nloss = [{loss}]\nprior = {}\n{data}", law(rng, m)),
        if kind < 3 { all } else { whole },
    )
}

/// The bounds on a formula over one cell, at a level of detail.
fn enclosed(
    model: &Model,
    formula: &str,
    run: Run,
    gamma: [&Rational; 2],
    level: usize,
    by_series: bool,
) -> [Float; 2] {
    let [lower, upper] = gamma.map(rational_text);
    let is_point = run.as_single().is_some() && lower == upper;
    let method = if is_point { Method::Definition } else { Method::Auto };
    let effort = Effort {
        digits: 20,
        is_flexible: false,
        samples: None,
        seed: 0,
        method,
        exact: false,
        budget: Budget::start(600.0, Default::default()),
        definitions: Default::default(),
    };
    let (model, intervals) = match is_point {
        true => (model.with_number("gamma", gamma[0]).unwrap(), Vec::new()),
        false => (model.clone(), vec![format!("gamma={lower}..{upper}").parse().unwrap()]),
    };
    let query =
        Query::new(&model, &[Expr::parse(&Place::new("formula", formula)).unwrap()], &effort)
            .unwrap();
    let region = Region { runs: std::slice::from_ref(&run), intervals: &intervals };
    [-1, 1].map(|sign| {
        let subject = |found: &[Answer<Envelope>], _: &Envelope| {
            let x = found[0].array.values()[0].clone();
            Ok(Bounds::of_value(&if sign < 0 { -x } else { x }))
        };
        let encloser = Encloser {
            query: query.clone(),
            region,
            subject: &subject,
            bits: 64,
            budget: &effort.budget,
        };
        let cell = Cell::new(run.clone(), Arc::new(Patch::whole(&intervals))).with_level(level);
        let found = if by_series {
            encloser.by_series(&cell, f64::INFINITY, |_| false)
        } else {
            encloser.enclose(&cell, |_| false)
        };
        found.unwrap().into_value().upper * sign
    })
}

#[test]
fn a_cell_holds_the_definition_at_its_points_and_little_else() {
    let mut rng = Rng::with_seed(1);
    for case in 0..60 {
        let (text, formulas) = random_model(&mut rng, case % 5);
        let (model, formula) =
            (Model::parse(&text).unwrap(), formulas[rng.usize(..formulas.len())]);
        let least = Rational::from((rng.u32(4..16), 8));
        let gamma = [least.clone(), least * Rational::from((21, 20))];
        let first = rng.u32(64..70);
        let run =
            Run::new(first.into(), Some((first + 6 * rng.u32(..3)).into()), 6.into()).unwrap();
        let each = (0..4)
            .map(|level| enclosed(&model, formula, run.clone(), gamma.each_ref(), level, false));
        let [lower, upper] = each.reduce(|[a, b], [c, d]| [a.max(&c), b.min(&d)]).unwrap();
        let inner =
            (gamma[1].clone() - &gamma[0]) * Rational::from((rng.u32(..100), 100)) + &gamma[0];
        let cases =
            run.values().flat_map(|n| [&gamma[0], &inner, &gamma[1]].map(|x| (n.clone(), x)));
        let truths = Vec::from_iter(
            cases.map(|(n, x)| enclosed(&model, formula, Run::single(n), [x; 2], 4, false)),
        );
        let what = format!("{formula} at {run} in [{lower}, {upper}] on\n{text}");
        assert!(truths.iter().all(|[low, high]| lower <= *high && *low <= upper), "{what}");
        let values = || truths.iter().map(|[low, _]| low.to_f64());
        let range = values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min);
        let slack = 1e-3 * values().fold(1e-9, |most, x| x.abs().max(most));
        assert!((upper - lower).to_f64() <= 2.0 * range + slack, "{what}");
    }
}

/// At a point of gamma and a small n, the series' own remainder is nearly all of the width.
#[test]
fn a_series_holds_the_definition_from_its_first_n() {
    let mut rng = Rng::with_seed(2);
    let mut bounded = 0;
    for case in 0..150 {
        let (text, formulas) = random_model(&mut rng, case % 5);
        let (model, formula) =
            (Model::parse(&text).unwrap(), formulas[rng.usize(..formulas.len())]);
        let (gamma, first) = (Rational::from(rng.u32(1..3)), rng.u32(8..24));
        let [low, high] =
            enclosed(&model, formula, Run::single(first.into()), [&gamma; 2], 4, false);
        let [lower, upper] =
            enclosed(&model, formula, Run::single(first.into()), [&gamma; 2], rng.usize(..3), true);
        assert!(lower <= high && low <= upper, "{formula} at {first} on\n{text}");
        bounded += usize::from(upper.is_finite());
    }
    assert!(bounded > 100, "{bounded}");
}
