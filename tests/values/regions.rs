//! Every n and intervals of parameters: proofs, the n that fail, remainders and optima.

use std::collections::BTreeSet;

use gibbscheck::{
    ErrorKind, Evidence, Finding, Interval, N, Optimum, Remainder, Result, Settings, Sizes,
    Verdict, request,
};
use num_rational::BigRational;
use serde_json::Value;

use crate::common::{assert_encloses, extended, fraction, model, rows};

fn intervals(texts: &[&str]) -> Vec<Interval> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

fn try_check(text: &str, claim: &str, n: &str, over: &[&str]) -> Result<Finding> {
    let request = request::Check::new(claim).n(n.parse::<Sizes>()?).for_all(intervals(over));
    Ok(gibbscheck::check(&model(text), &request, &Settings::default())?.claims.remove(0))
}

#[track_caller]
fn check(text: &str, claim: &str, n: &str, over: &[&str]) -> Finding {
    try_check(text, claim, n, over).unwrap_or_else(|error| panic!("{error}"))
}

/// `holds`, `inconclusive`, or the n that fail.
fn summary(finding: &Finding) -> String {
    assert!(finding.verdict != Verdict::Holds || finding.evidence <= Some(Evidence::Certified));
    finding.fails.clone().unwrap_or_else(|| finding.verdict.to_string())
}

fn maximum(text: &str, formula: &str, n: &str, over: &[&str], digits: u32) -> Result<Optimum> {
    let request = request::Optimize::new(formula, n.parse()?).over(intervals(over));
    Ok(gibbscheck::maximize(&model(text), &request, &Settings::default().digits(digits))?
        .optima
        .remove(0))
}

fn remainder(text: &str, formula: &str, order: u32, from: u64) -> Remainder {
    let request = request::Series::new(formula).order(order).from(Sizes::try_from(from).unwrap());
    gibbscheck::series(&model(text), &request, &Settings::default()).unwrap().remainder.unwrap()
}

fn field<'a>(case: &'a Value, name: &str) -> &'a str {
    case[name].as_str().unwrap()
}

#[test]
fn the_reference_claims_fail_at_just_their_n() {
    for case in extended("all-n") {
        let found = check(field(&case, "model"), field(&case, "claim"), "1..inf", &[]);
        assert_eq!(summary(&found), case["fails"].as_str().unwrap_or("holds"), "{case}");
    }
}

#[test]
fn the_reference_remainder_is_tight() {
    let case = extended("remainder").remove(0);
    let found = remainder(field(&case, "model"), "gen", 2, 100);
    let truths: BTreeSet<BigRational> = case["scaled"]
        .as_object()
        .unwrap()
        .values()
        .map(|x| fraction(x.as_str().unwrap()))
        .collect();
    let ([lower, upper], least, most) = (
        [&found.lower, &found.upper].map(|x| fraction(x)),
        truths.first().unwrap(),
        truths.last().unwrap(),
    );
    assert_eq!(found.power.to_string(), "3");
    assert!(lower <= *least && *most <= upper && upper - lower < (most - least) * fraction("1.1"));
}

#[test]
fn a_remainder_takes_the_power_of_the_next_term() {
    let bounds = |found: Remainder| {
        (found.power.to_string(), [found.lower, found.upper].map(|x| x.parse::<f64>().unwrap()))
    };
    // n^(3/2) (sqrt(n + 1) - sqrt(n) - 1/(2 sqrt(n))) falls from sqrt(2) - 3/2 to -1/8.
    let (power, [lower, upper]) = bounds(remainder("coin", "sqrt(n + 1) - sqrt(n)", 1, 1));
    assert!(
        power == "1.5" && (-0.126..=-0.125).contains(&lower) && (-0.08579..-0.085).contains(&upper)
    );
    // sqrt(n) log(n)/n is greatest at n = 7.
    let (power, [lower, upper]) = bounds(remainder("coin", "log(n)/n", 0, 1));
    assert!(power == "0.5" && lower == 0.0 && (0.73548..0.736).contains(&upper));
}

#[test]
fn the_reference_optimum_has_its_digits() {
    let case = extended("optimum").remove(0);
    let found = maximum(
        field(&case, "model"),
        field(&case, "formula"),
        field(&case, "n"),
        &[field(&case, "over")],
        20,
    )
    .unwrap();
    assert_encloses("the maximum", &found.value, &found.radius, field(&case, "maximum"), 23, 20);
    assert_eq!(found.at.params["gamma"], field(&case, "at"));
}

#[test]
fn optima_at_ends_and_in_the_limit() {
    let limit = maximum("coin", "n*gen", "1..inf", &["gamma=1..2"], 30).unwrap();
    assert_encloses("the limit", &limit.value, &limit.radius, "1/2", 99, 30);
    assert_eq!((limit.at.n, limit.at.params["gamma"].as_str()), (N::INFINITE, "2"));
    // At either end of p, the model loses an outcome.
    let fair = maximum("biased-coin", "gen", "5", &["p=0..1"], 20).unwrap();
    let truth =
        rows("coin", "5", &["gen"], &Settings::default().digits(30)).remove(0).value.unwrap();
    assert_encloses("the fair coin", &fair.value, &fair.radius, &truth, 30, 20);
    let far = maximum("coin", "-(n - 10^9 - 1/4)^2", "1..inf", &[], 20).unwrap();
    assert_eq!((far.value.parse(), far.at.n.to_u64()), (Ok(-0.0625), Some(1_000_000_000)));
    assert_eq!(maximum("coin", "log(n)", "1..inf", &[], 5).unwrap().value, "inf");
    assert_eq!(
        maximum("coin", "1/(gamma^2 - 2)", "1", &["gamma=1..2"], 5).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn formulas_of_n_fail_where_they_do() {
    for (claim, expected) in [
        ("n^100 < 2^n", "2..996"),
        ("log(n)^3 < sqrt(n)", "4..24128091"),
        ("(1 + 1/n)^n < e", "holds"),
        ("(1 + 1/n)^(n + 1/2) > e", "holds"),
        ("lgamma(n + 1) > (n + 1/2)*log(n) - n + log(2*pi)/2 + 1/(12*n + 1)", "holds"),
        ("digamma(n) < log(n) - 1/(2*n)", "holds"),
        ("erf(n) < 1", "holds"),
        ("atan(n) > pi/2 - 1/n", "holds"),
        ("n*exp(-n) > 1e6*exp(-n)", "1..1000000"),
        ("(-1)^n*(n - 100) > 0", "2..100:2,101..inf:2"),
        ("floor(n/3) >= n/3", "1..inf:3,2..inf:3"),
        ("sin(n)/n^2 < 1/n", "holds"),
        ("1/(n - 1000000.5) > 0", "1..1000000"),
        ("n < 10^40", "10000000000000000000000000000000000000000..inf"),
        ("sin(n) < 1", "inconclusive"),
        ("log(log(n + 2))*exp(-(n/100)^2) < 1.05", "18..52"),
        ("1/n^inf > 0", "refuted"),
    ] {
        let found = summary(&check("coin", claim, "1..inf", &[]));
        let is_same = found == expected
            || !expected.starts_with(char::is_alphabetic)
                && first_n(&found) == first_n(expected)
                && expected.contains(':');
        assert!(is_same, "{claim}: {found}");
    }
}

/// The n of a list that are below 1000.
fn first_n(list: &str) -> BTreeSet<usize> {
    let run = |run: &str| {
        let (range, step) = run.split_once(':').unwrap_or((run, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        (first.parse().unwrap_or(1000)..=last.parse().unwrap_or(999).min(999))
            .step_by(step.parse().unwrap())
    };
    list.split(',').flat_map(run).collect()
}

#[test]
fn sharp_bounds_are_proved_on_each_kind_of_data() {
    for (model, claim, expected) in [
        ("skewed", "mi <= lautum", "holds"),
        ("skewed", "mi >= n*mi_i", "holds"),
        ("skewed", "mi > n*mi_i", "1"),
        ("coin", "gen <= xu_raginsky", "holds"),
        ("skewed", "gen <= sqrt(2*mi*mean_z(var_w(loss - risk))/n) + 1/n^2", "holds"),
        ("alternating", "gap <= 0", "holds"),
        ("two-coins", "gen <= gamma/(2*n)", "7..inf"),
        ("sticky-coin", "gen < 3*gamma/(4*n)", "holds"),
        ("gaussian-bayes", "mi >= n*mi_i", "holds"),
        // True, but a tie that no enclosure shows.
        ("skewed", "iskl <= mi + lautum", "inconclusive"),
        ("cold-coin", "gen <= 1", "inconclusive"),
        ("coin", "tv < 1", "inconclusive"),
    ] {
        assert_eq!(summary(&check(model, claim, "1..inf", &[])), expected, "{claim} on {model}");
    }
}

#[test]
fn a_threshold_between_two_values_parts_the_n_there() {
    for model in ["alternating", "sticky-coin", "two-coins", "surrogate", "tall", "gaussian"] {
        let values = rows(model, "3000..3003", &["gen"], &Settings::default().digits(40));
        let value = |at: usize| values[at].value.clone().unwrap();
        let claim = format!("gen >= ({} + {})/2", value(1), value(2));
        assert_eq!(summary(&check(model, &claim, "1000..inf", &[])), "3002..inf", "{model}");
    }
}

#[test]
fn intervals_are_covered_whole() {
    for model in ["coin", "skewed"] {
        let found = check(model, "gen <= tanh_bound", "1..inf", &["gamma=1/10..4"]);
        assert!(summary(&found) == "holds" && found.proved);
    }
    let three = ["gamma=0..2", "p=0..1", "q=0.2..0.8"];
    assert_eq!(summary(&check("biased-coin", "gen < 1/2", "1..3", &three)), "holds");
    assert_eq!(summary(&check("coin", "gen <= c/n", "1..inf", &["c=0.2499..1"])), "624..inf");
    assert_eq!(summary(&check("coin", "gen <= 1/n^c", "1..inf", &["c=0..0.9"])), "holds");
    // The two sides are equal at gamma = 0, which no box around it can show.
    let tie = check("coin", "gen <= gamma/4", "1", &["gamma=0..1"]);
    assert!(summary(&tie) == "inconclusive" && tie.note.unwrap().contains("gamma in 0.."));
    assert_eq!(summary(&check("coin", "gen < gamma/4", "1", &["gamma=0..1"])), "1");
}

#[test]
fn a_narrow_and_shallow_violation_is_found() {
    let claim = "gen <= tanh(gamma/2)/2 + (gamma - 1.2345678)^2 - 1e-12";
    let found = check("coin", claim, "1..inf", &["gamma=1/10..4"]);
    let gamma: f64 = found.witness.as_ref().unwrap().params["gamma"].parse().unwrap();
    assert!(summary(&found) == "1" && (gamma - 1.2345678).abs() < 1e-6);
}

#[test]
fn eventually_gives_its_start() {
    let from = |claim, over: &[&str]| check("coin", claim, "1", over).from.and_then(|n| n.to_u64());
    assert_eq!(from("eventually n*gen > 0.2499", &[]), Some(624));
    assert_eq!(from("eventually 1/log(n) > 0", &[]), Some(2));
    assert_eq!(from("eventually n > c", &["c=1..1e6"]), Some(1_000_001));
    assert_eq!(from("eventually tv < 1", &[]), None);
    assert_eq!(
        check("coin", "eventually n*gen < 1/2", "1", &["gamma=1..3"]).verdict,
        Verdict::Refuted
    );
}

#[test]
fn bad_regions_are_errors() {
    for (claim, over, message) in [
        ("gen <= 1", &["c=0..1"][..], "no parameter `c`"),
        ("gen <= 1", &["gamma=-1..1"], "gamma must not be negative"),
        ("gen <= 1", &["gamma=0..1", "gamma=1..2"], "set twice"),
        ("a + b + c + d <= 9", &["a=0..1", "b=0..1", "c=0..1", "d=0..1"], "at most 3"),
        ("n*gen -> gamma/4", &["gamma=1..2"], "only an inequality"),
        ("1/(n - 12345) < 2", &[], "undefined at n = 12345"),
    ] {
        let error = try_check("coin", claim, "1..inf", over).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}
