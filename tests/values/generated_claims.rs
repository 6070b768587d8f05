//! Claims whose truth is known by construction: an identity or a limit from theory, and then a nudge.
//!
//! `CLAIMS=100000 scripts/test --release --test values generated_claims -- --nocapture` runs that many.
//! `CLAIM_SECONDS` is the budget of each.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use fastrand::Rng;
use gibbscheck::{Evidence, Finding, Settings, Verdict};

use crate::common::check;

const DIGITS: u32 = 15;

/// A model, with two formulas that are equal at every n, and one that tends to 1.
struct Subject {
    model: String,
    identity: [&'static str; 2],
    unit: String,
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// Data on two outcomes that are equally likely in the long run, but for `tilt`, and n times the variance of their difference.
fn balanced(rng: &mut Rng, tilt: &str) -> (String, String) {
    let a = pick(rng, &["(1/4)", "(1/3)", "(3/5)"]);
    match rng.u8(..3) {
        0 => (format!("data = ['1/2 + {tilt}', '1/2 - {tilt}']"), "1".into()),
        1 => {
            let steps = format!("[['1 - {a}', '{a}'], ['{a} + {tilt}', '1 - {a} - {tilt}']]");
            (
                format!("data = {{ markov = {steps}, start = [1, {}] }}", rng.u8(..3)),
                format!("((1 - {a})/{a})"),
            )
        }
        _ => {
            let laws = format!("[['{a}', '1 - {a}'], ['1 - {a} + {tilt}', '{a} - {tilt}']]");
            (format!("data.independent = {laws}"), format!("(4*{a}*(1 - {a}))"))
        }
    }
}

fn subject(rng: &mut Rng) -> Subject {
    let coin =
        |gamma: &str, data: &str| format!("gamma = '{gamma}'\nloss = [[0, 1], [1, 0]]\n{data}");
    let (fixed, tiny) =
        (pick(rng, &["1", "5/2", "1/1000", "log(3)"]), pick(rng, &["1e-3", "1e-9", "1e-40"]));
    let slow = pick(
        rng,
        &[
            "log(n + 2)",
            "n^(1/3)",
            "1/sqrt(n)",
            "floor(log2(n + 1))",
            "floor(n^(1/4))",
            "2 + (-1)^n",
        ],
    );
    let (model, unit) = match rng.u8(..100) {
        0..20 => {
            let p = pick(rng, &["(1/2)", "(3/10)", "1e-12", "(1/2 + 1e-30)"]);
            let limit = format!("gamma*{p}*(1 - {p})/cosh(gamma*({p} - 1/2))^2");
            (coin(fixed, &format!("data = ['{p}', '1 - {p}']")), format!("n*gen/({limit})"))
        }
        kind @ 20..50 => {
            let (data, variance) = balanced(rng, "0");
            (
                coin(if kind < 35 { fixed } else { slow }, &data),
                format!("4*n*gen/(gamma*{variance})"),
            )
        }
        50..65 => {
            let data = format!(
                "data = {{ mixture = [[1, 1], [3, 1]], weights = ['1 - {tiny}', '{tiny}'] }}"
            );
            let gamma = if rng.u8(..20) == 0 { "n" } else { fixed };
            (coin(gamma, &data), format!("4*gen/({tiny}*(1 - {tiny})*tanh(gamma/4))"))
        }
        65..80 => (
            coin(pick(rng, &["n", "3*n", "n^2"]), &balanced(rng, tiny).0),
            "(1 + sqrt(n)*gen)".into(),
        ),
        80 => {
            let (data, variance) = balanced(rng, "0");
            (coin("n", &data), format!("sqrt(2*pi*n/{variance})*gen"))
        }
        81..98 => {
            let gamma = pick(rng, &["log(n + 2)", "n", "floor(sqrt(n))", "2^n"]);
            let model = format!(
                "kind = 'gaussian-mean'\ngamma = '{gamma}'\nprior.variance = {tiny}\ndata.variance = 3"
            );
            (model, "n*gen/6".into())
        }
        98 => {
            return Subject {
                model: "jeffreys".into(),
                identity: ["iskl", "mi + lautum"],
                unit: "2*mi/log(n)".into(),
            };
        }
        _ => ("interval".into(), "(1 + gen)".into()),
    };
    Subject { model, identity: pick(rng, &[["gen", "iskl/gamma"], ["iskl - lautum", "mi"]]), unit }
}

/// A formula that has one sign at every n.
#[derive(Clone, Copy)]
struct Nudge {
    text: &'static str,
    /// Formulas of one rank have the same order as n grows, and 0 is that of a constant.
    rank: i32,
    /// The power of ten of a constant.
    size: f64,
}

const fn nudge(text: &'static str, rank: i32, size: f64) -> Nudge {
    Nudge { text, rank, size }
}

const ZEROS: [&str; 6] = [
    "0",
    "(log(10201) - 2*log(101))",
    "(sqrt(2)^2 - 2)",
    "(sin(1)^2 + cos(1)^2 - 1)",
    "((n + 1)^2 - n^2 - 2*n - 1)",
    "(exp(1/3)*exp(-1/3) - 1)",
];

const POSITIVE: [Nudge; 22] = [
    nudge("exp(-n^2)", -7, 0.0),
    nudge("(1 - tanh(n))", -6, 0.0),
    nudge("1e300*2^-n", -5, 0.0),
    nudge("1/n^7", -4, 0.0),
    nudge("(2 + cos(n))/n", -3, 0.0),
    nudge("1e-50*log(1 + 1/n)", -3, 0.0),
    nudge("1e30/sqrt(n)", -2, 0.0),
    nudge("1/log(n + 1)", -1, 0.0),
    nudge("1e-6", 0, -6.0),
    nudge("1e-12", 0, -12.0),
    nudge("1e-40", 0, -40.0),
    nudge("1e-1200", 0, -1200.0),
    nudge("(1 - tanh(1500))", 0, -1302.0),
    nudge("(1 - erf(20))", 0, -175.0),
    nudge("min(1/7, n/1e60)", 0, -1.0),
    nudge("1e400", 0, 400.0),
    nudge("1e-30*log(log(n + 2))", 1, 0.0),
    nudge("1e-200*n^0.01", 2, 0.0),
    nudge("(n + sin(n))", 3, 0.0),
    nudge("floor(n/2 + 1)", 3, 0.0),
    nudge("exp(sqrt(n) - 1000)", 4, 0.0),
    nudge("inf", 5, 0.0),
];

/// A claim, whether it is true, and the power of ten of the relative gap if it is an agreement that fails.
struct Claim(String, bool, Option<f64>);

fn compared(rng: &mut Rng, sides: [&str; 2], order: Ordering) -> Claim {
    let all = [
        ("==", order.is_eq()),
        ("<=", order.is_le()),
        (">=", order.is_ge()),
        ("<", order.is_lt()),
        (">", order.is_gt()),
    ];
    let (relation, is_true) = pick(rng, &all);
    Claim(format!("{} {relation} {}", sides[0], sides[1]), is_true, None)
}

fn at_finite_n(rng: &mut Rng, [a, b]: [&str; 2]) -> Claim {
    let (order, text) = match pick(rng, &[Less, Equal, Greater]) {
        Equal => (Equal, format!("+ {}", pick(rng, &ZEROS))),
        sign @ Less | sign @ Greater => (
            sign,
            format!("{} {}", if sign == Less { "-" } else { "+" }, pick(rng, &POSITIVE).text),
        ),
    };
    if rng.bool() {
        return compared(rng, [&format!("{a} - ({b}) {text}"), "0"], order);
    }
    // An equality of two values is a statement to some digits, so its nudge has to be of a known size.
    let Nudge { text: gap, size, .. } = pick(rng, &POSITIVE[8..14]);
    match compared(rng, [&format!("{a} {text}"), b], order) {
        Claim(claim, false, _) if claim.contains("==") => {
            Claim(format!("({a})*(1 + {gap}) == {b}"), false, Some(size))
        }
        claim => claim,
    }
}

fn for_large_n(rng: &mut Rng, unit: &str) -> Claim {
    let finite = &POSITIVE[..POSITIVE.len() - 1];
    let (d, e, f, zero) =
        (pick(rng, &POSITIVE), pick(rng, finite), pick(rng, finite), pick(rng, &ZEROS));
    let (sum, product) = (format!("{unit} + {} + {zero}", d.text), format!("{unit}*{}", e.text));
    let (gap, order) = ((d.rank == 0).then_some(d.size), e.rank.cmp(&f.rank));
    match rng.u8(..11) {
        0 => Claim(format!("{sum} -> 1"), d.rank < 0, gap),
        1 => Claim(format!("{sum} ~ 1"), d.rank < 0, gap),
        2 => Claim(format!("{sum} - 1 -> 0"), d.rank < 0, None),
        3 => Claim(format!("{sum} -> inf"), d.rank > 0, None),
        4 => {
            Claim(format!("eventually {sum} < 2"), d.rank < 0 || d.rank == 0 && d.size < 0.0, None)
        }
        5 => Claim(format!("{product} = O({})", f.text), order.is_le(), None),
        6 => Claim(format!("{product} = o({})", f.text), order.is_lt(), None),
        7 => Claim(format!("{product} = Theta({})", f.text), order.is_eq(), None),
        8 if order.is_ne() => {
            Claim(format!("eventually {product} >= {}", f.text), order.is_gt(), None)
        }
        9 => Claim(format!("{unit} + {zero}*n^3 = O(1)"), true, None),
        _ => Claim(format!("{product} ~ {}", e.text), true, None),
    }
}

fn is_wrong(Claim(_, is_true, gap): &Claim, finding: &Finding) -> bool {
    let agrees = |gap: f64| {
        finding.evidence >= Some(Evidence::Agrees)
            && finding.digits.is_some_and(|digits| gap <= 1.0 - f64::from(digits))
    };
    match finding.verdict {
        Verdict::Holds => !is_true && !gap.is_some_and(agrees),
        Verdict::Refuted => *is_true,
        Verdict::Inconclusive => false,
        Verdict::NotApplicable => true,
    }
}

/// Whether the claim of this seed was decided, or else what went wrong.
fn trial(seed: u64, seconds: f64) -> Result<bool, String> {
    let rng = &mut Rng::with_seed(seed);
    let Subject { model, identity, unit } = subject(rng);
    let claim = if rng.u8(..3) == 0 { at_finite_n(rng, identity) } else { for_large_n(rng, &unit) };
    let (n, settings) =
        (rng.u8(2..7).to_string(), Settings::default().digits(DIGITS).budget(seconds).threads(1));
    let describe = |what: String| {
        format!("seed {seed}: `{}` is {} at n = {n} on\n{model}\n{what}\n", claim.0, claim.1)
    };
    let finding =
        check(&model, &claim.0, &n, &settings).map_err(|error| describe(error.to_string()))?;
    match is_wrong(&claim, &finding) || finding.contradiction {
        true => Err(describe(format!("{finding:?}"))),
        false => Ok(finding.verdict != Verdict::Inconclusive),
    }
}

#[test]
fn no_verdict_is_wrong_and_most_are_given() {
    let count = std::env::var("CLAIMS").map_or(600, |count| count.parse().unwrap());
    let seconds = std::env::var("CLAIM_SECONDS").map_or(2.0, |seconds| seconds.parse().unwrap());
    let trials: Vec<_> = (0..count)
        .map(|seed| trial(seed, seconds).inspect_err(|fault| println!("{fault}")))
        .collect();
    let decided = trials.iter().filter(|trial| **trial == Ok(true)).count();
    let wrong = trials.iter().filter(|trial| trial.is_err()).count();
    println!("{count} claims: {decided} decided, {wrong} wrong");
    assert!(wrong == 0 && decided * 100 >= trials.len() * 80);
}
