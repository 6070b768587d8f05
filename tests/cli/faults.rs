//! Inputs on which a checker is tempted to give a wrong digit or verdict, or to lose data.

use std::fs;

use serde_json::Value;

use crate::{Desk, assert_holds, number};

fn desk() -> Desk {
    let desk = Desk::new();
    for (name, data) in [
        ("biased", "[0.9, 0.1]"),
        ("chain", "{ markov = [[0.75, 0.25], [0.250001, 0.749999]], start = [0.5, 0.5] }"),
        ("cycle", "{ independent = [[0.25, 0.75], [0.7501, 0.2499]] }"),
        ("rare", "{ mixture = [[0.5, 0.5], [0.25, 0.75]], weights = ['1e-12', '1 - 1e-12'] }"),
        ("moving", "['min(1/2, 1e4/n)', '1 - min(1/2, 1e4/n)']"),
        ("counts", "['n', 'n']"),
    ] {
        desk.write(
            &format!("{name}.toml"),
            &format!("gamma = 'n'\nloss = [[0, 1], [1, 0]]\ndata = {data}"),
        );
    }
    desk
}

#[test]
fn limits() {
    let desk = desk();
    for (line, truth) in [
        ("coin 'n*abs(log(10201) - 2*log(101) - gen)'", 0.25),
        ("coin 'n^3/min(n^3, inf)'", 1.0),
        ("coin '1/(1 + n*(1 - tanh(2000)))'", 0.0),
        ("chain.toml 'sqrt(n)*gen'", 0.0),
        ("counts.toml 'sqrt(2*pi*n)*gen'", 1.0),
        ("gaussian 'n*gen' --set 'gamma=log(n)' --set prior_variance=1e-4", 2.0 / 3.0),
        ("biased-coin 'n^30*gen' --set 'gamma=sqrt(n)' --digits 6", 0.0),
        ("biased.toml 'log(gen)/n'", (0.9 / 1f64.exp() + 0.1 * 1f64.exp()).ln()),
        ("biased.toml 'log(gen)/n' --set gamma=inf", 0.6f64.ln()),
        ("coin '(2^n + 7^n)^(1/n)'", 7.0),
        ("coin '(1 + 3/n)^(n^2)/exp(3*n)'", (-4.5f64).exp()),
        ("coin 'exp(lgamma(n + 1))/(sqrt(n)*(n/e)^n)'", std::f64::consts::TAU.sqrt()),
    ] {
        let found = desk.json(&format!("limit {line}"), 0);
        assert!(
            (number(&found["value"]) - truth).abs() + number(&found["error"]) < 1e-14,
            "{line}: {found}"
        );
    }
    for line in ["'n*gen' --set 'gamma=n/2^floor(log2(n))'", "'max(0.9, sin(n))'", "'cos(n)^n'"] {
        assert_eq!(desk.json(&format!("limit coin {line}"), 3)["verdict"], "undetermined");
    }
    assert_eq!(desk.json("limit gaussian '(n^3 + loss_max)/n^3'", 0)["tends_to"], "inf");
    assert_eq!(
        desk.json("table coin --n 2 --of '(-2)^n*leakage'", 0)["rows"][1]["value"],
        Value::Null
    );
    let first = &desk.json("limit coin 'n*gen/gamma' --set 'gamma=n^(1/3)'", 0)["corrections"][0];
    assert_eq!((first["term"].as_str(), number(&first["value"])), (Some("1/n^(1/3)"), -1.0 / 16.0));
}

#[test]
fn verdicts() {
    let desk = desk();
    for (line, code, evidence) in [
        ("coin '1/(1 - tanh(2000) + 1/n) = O(1)'", 0, "certified"),
        ("biased.toml 'gen <= 0' --n 10000", 1, "certified"),
        ("biased.toml 'gen == 0' --n 4000", 1, "certified"),
        ("coin 'gen - iskl/gamma == 0'", 0, "agrees"),
        ("interval '1/2 + 1/n -> mean_w(risk)'", 1, "estimated"),
        ("jeffreys 'gap == 0' --n 2", 0, "agrees"),
        ("cycle.toml 'gen = O(1/sqrt(n))'", 0, "certified"),
        ("rare.toml 'gen -> 0'", 1, "estimated"),
        ("coin 'exp(-n) -> 0'", 0, "exact"),
        ("coin '3^n = O(n^2)'", 1, "exact"),
        ("coin 'n*cos(n) + 2 = O(n)'", 0, "certified"),
        ("laplace 'mi ~ log(n)/2'", 0, "estimated"),
        ("gaussian 'gen = O(1/n)' --set 'gamma=log(n)'", 0, "exact"),
        ("biased-coin 'eventually gen <= exp(-n/10)' --set gamma=inf", 0, "exact"),
    ] {
        assert_eq!(
            desk.json(&format!("check {line}"), code)["claims"][0]["evidence"],
            evidence,
            "{line}"
        );
    }
    for claim in ["0.9^n == 0", "sin(1)^n <= 0", "(1 - 1/n)^(n^2) <= 0"] {
        desk.out(&format!("check coin '{claim}' --n 1e12"), 3);
    }
    desk.refuses("check moving.toml 'max_z(data) -> max_z(data)'", 2, "free of n");
}

#[test]
fn values() {
    let desk = desk();
    for (line, digits) in [
        ("interval --n 5 --of 'mean_w(1 + exp(-1e5*(risk - 2/5)^2))' --digits 6", "1.00544"),
        ("interval --n 2 --of 'mean_w(1 + 1e40*exp(-1e80*(risk - 2/5)^2))' --digits 6", "2.71998"),
        ("coin --n 1 --of 'atan(inf)' --digits 6", "1.57080"),
        ("coin --n 1 --of 'erf(inf)' --digits 2", "1.0"),
        ("coin --n 1 --of 'digamma(-1/2)' --digits 7", "0.03648997"),
        ("coin --n 1 --of 'lgamma(-3/2)' --digits 6", "0.860047"),
        ("biased.toml --n 10000 --of gen --digits 6", "2.75902e-2198"),
    ] {
        assert_eq!(desk.json(&format!("eval {line}"), 0)["rows"][0]["value"], digits, "{line}");
    }
    for formula in ["0*(1/(pi - pi))", "lgamma(-1/2)", "digamma(-2)"] {
        desk.refuses(&format!("eval coin --n 1 --of '{formula}'"), 2, "undefined");
    }
    desk.refuses("limit coin 'lgamma(1/n - 1)'", 2, "undefined");
}

#[test]
fn tiny_values_are_read_back() {
    let desk = desk();
    desk.out("eval biased.toml --n 1e5..1e6:1e5 --of gen -o tiny.json", 0);
    desk.out("eval biased.toml --n 1e5..1e6:1e5 --of gen -o tiny.csv", 0);
    assert_holds(&desk.read("tiny.csv"), &["e-219741"]);
    assert_holds(&desk.out("regress tiny.json", 0), &["all agree"]);
    assert_eq!(desk.json("extrapolate tiny.csv", 0)["value"], "0");
}

#[test]
fn a_snapshot_that_was_tampered_with_differs() {
    let desk = desk();
    let snapshot = desk.json("table coin --n 3 --of gen --of 'n*gen'", 0);
    let changes: [fn(&mut Vec<Value>); 8] = [
        |rows| rows[0]["exact"] = "1/3".into(),
        |rows| rows[0]["evidence"] = "exact".into(),
        |rows| (rows[0]["value"], rows[0]["radius"]) = ("0.5".into(), "1".into()),
        |rows| (rows[0]["value"], rows[0]["radius"]) = ("0".into(), "1".into()),
        |rows| (rows[3]["value"], rows[3]["radius"]) = ("0.3".into(), "1".into()),
        |rows| (rows[0]["value"], rows[0]["radius"]) = ("inf".into(), "inf".into()),
        |rows| rows[0]["value"] = Value::Null,
        |rows| rows.push(rows[0].clone()),
    ];
    for change in changes {
        let mut changed = snapshot.clone();
        change(changed["rows"].as_array_mut().unwrap());
        desk.write("changed.json", &changed.to_string());
        assert_holds(&desk.out("regress changed.json", 1), &["1 difference"]);
    }
}

#[cfg(unix)]
#[test]
fn output_destroys_nothing_else() {
    let desk = desk();
    desk.write("log.txt", "earlier\n");
    let log = fs::OpenOptions::new().append(true).open(desk.path("log.txt")).unwrap();
    assert!(
        desk.command("eval coin --n 1 --output /dev/stdout")
            .stdout(log)
            .status()
            .unwrap()
            .success()
    );
    assert!(desk.read("log.txt").starts_with("earlier\nn "));

    std::os::unix::fs::symlink("target.txt", desk.path("link.txt")).unwrap();
    desk.out("eval coin --n 1 --output link.txt", 0);
    assert!(desk.path("link.txt").is_symlink() && desk.read("target.txt").contains("gen"));

    desk.refuses("eval biased.toml --n 1 --output ./biased.toml", 2, "is an input");
    desk.write("loss.csv", "0,1\n1,0\n");
    desk.write("m.toml", "gamma = 1\nloss.file = 'loss.csv'");
    desk.refuses("eval m.toml --n 1 --output loss.csv", 2, "is an input");
}

#[test]
fn a_sign_in_another_encoding_is_not_a_label() {
    let desk = desk();
    desk.write("m.toml", "gamma = 1\nloss.file = 'loss.csv'");
    fs::write(desk.path("loss.csv"), b"\x961,2,3\n\x964,5,7\n").unwrap();
    desk.refuses("eval m.toml --n 1", 2, "loss.csv:1:1");
    fs::write(desk.path("loss.csv"), b"caf\xe9,0,1\nth\xe9,1,0\n").unwrap();
    assert_eq!(desk.json("eval m.toml --n 2", 0)["rows"], desk.json("eval coin --n 2", 0)["rows"]);
}

#[test]
fn hypotheses_choose_among_the_models() {
    let desk = desk();
    let claim = "[[claim]]\nid = 'a'\nsays = 'gap <= 0'\nassume = ['iid']\nmodels = ";
    desk.write("some.toml", &format!("{claim}['coin', 'sticky-coin']"));
    desk.write("none.toml", &format!("{claim}['sticky-coin']"));
    assert_holds(&desk.out("verify some.toml", 0), &["not-applicable"]);
    assert_holds(&desk.out("verify none.toml", 1), &["unexpected"]);
}

#[test]
fn entries_count_as_values() {
    let desk = desk();
    desk.write("wide.toml", &format!("gamma = 1\nloss = {:?}", vec![[1; 50]; 200]));
    desk.refuses("eval wide.toml --n 1 --of loss --set gamma=1..2000", 3, "at most 1000000 values");
}

#[test]
fn the_clock_stops_work_that_has_no_estimate() {
    // Each sign takes a thousand digits to pursue, which no estimate foresees.
    let line = "eval coin --n 1..100000 --of 'lgamma(n + 4/3) - lgamma(n + 1/3) - log(n + 1/3)' --budget 8e-1 --threads 1";
    let desk = desk();
    let output = desk.command(line).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    // The rows that were done are printed, if there is time for that before the hard stop.
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("the budget of 0.8 s ran out"));
}
