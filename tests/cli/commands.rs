//! Each command's JSON and exit code.

use serde_json::json;

use crate::{Desk, assert_holds, number};

#[test]
fn eval_gives_certified_rows_and_names_the_unit() {
    let desk = Desk::new();
    let line = "eval coin --n 1 --of mi --set gamma=log(3) --digits 15";
    let row = &desk.json(line, 0)["rows"][0];
    assert_eq!(
        (&row["n"], &row["quantity"], &row["value"]),
        (&json!("1"), &json!("mi"), &json!("0.130812035941137"))
    );
    assert_eq!(row["params"], json!({"gamma": "log(3)"}));
    assert!(number(&row["radius"]) < 1e-15);
    assert_holds(&desk.out(line, 0), &["0.130812035941137", "nats"]);
}

#[test]
fn table_ends_with_the_limit() {
    let rows = &Desk::new().json("table coin --n 1,2 --of n*gen", 0)["rows"];
    assert_eq!((&rows[2]["n"], number(&rows[2]["value"])), (&json!("inf"), 0.25));
}

#[test]
fn one_limit_is_at_the_top_and_several_are_listed() {
    let desk = Desk::new();
    let one = desk.json("limit coin -n*gen", 0);
    assert_eq!((&one["verdict"], number(&one["value"])), (&json!("converges"), -0.25));
    let limits = &desk.json("limit coin n*gen --set gamma=1,2", 0)["limits"];
    assert_eq!((&limits[1]["params"]["gamma"], number(&limits[1]["value"])), (&json!("2"), 0.5));
    assert_eq!(desk.json("limit coin marginal", 0)["limits"][1]["index"], json!([1]));
    assert_eq!(desk.json("limit coin n^2*gen", 0)["verdict"], "diverges");
}

#[test]
fn a_series_reads_as_a_sum() {
    let desk = Desk::new();
    assert_holds(
        &desk.out("series coin gen --order 3", 0),
        &["gen = 1/(4n) - 1/(16n^2) + 7/(96n^3) + ..."],
    );
    assert_holds(&desk.out("series coin -4*n^2*gen --order 1", 0), &["= -n + 1/4 - 7/(24n) + ..."]);
    let term = &desk.json("series coin gen", 0)["terms"][1];
    assert_eq!((&term["power"], &term["exact"]), (&json!("2"), &json!("-1/16")));
}

#[test]
fn check_prints_its_verdict_whatever_the_exit_code() {
    let desk = Desk::new();
    for (claim, verdict, code) in [
        ("gen >= 0", "holds", 0),
        ("gen < 0", "refuted", 1),
        ("gen < iskl/gamma", "inconclusive", 3),
    ] {
        let line = format!("check coin '{claim}' --n 2");
        assert_eq!(desk.json(&line, code)["claims"][0]["verdict"], verdict);
        assert_holds(&desk.out(&line, code), &[verdict, "coin", "n = 2"]);
    }
    let sweep = desk.json("check coin 'gamma < 2' --set gamma=1,3", 1);
    assert_eq!(
        (&sweep["claims"][0]["verdict"], &sweep["claims"][1]["params"]["gamma"]),
        (&json!("holds"), &json!("3"))
    );
}

#[test]
fn verify_folds_models_but_never_a_surprise() {
    let desk = Desk::new();
    desk.write("warm.toml", "gamma = 3\nloss = [[0, 1], [1, 0]]");
    let entry = |id: &str, says: &str, role: &str| {
        format!(
            "[[claim]]\nid = '{id}'\nsource = 'here'\nsays = '{says}'\nrole = '{role}'\nmodels = ['coin', 'warm.toml']\n"
        )
    };
    desk.write(
        "good.toml",
        &(entry("sign", "gen >= 0", "claim") + &entry("flipped", "gen < 0", "erratum")),
    );
    let text = desk.out("verify good.toml", 0);
    assert_eq!(text.lines().filter(|line| line.starts_with("sign ")).count(), 1);
    assert_holds(
        &text,
        &[
            "flipped  here    refuted  coin, n = 1: 0.2311 against 0",
            "1 claim, 1 erratum, in 4 checks: every verdict is as expected",
        ],
    );

    desk.write("mixed.toml", &entry("cool", "gamma < 2", "claim"));
    let text = desk.out("verify mixed.toml", 1);
    assert_eq!(text.lines().filter(|line| line.starts_with("cool ")).count(), 2);
    assert_holds(
        &text,
        &["refuted (unexpected)", "warm.toml, at n = 1", "1 unexpected verdict (cool)"],
    );
}

#[test]
fn a_counterexample_is_a_model_file() {
    let desk = Desk::new();
    let witness = &desk.json("search 'mi <= lautum'", 1)["witness"];
    desk.write("found.toml", witness["model"].as_str().unwrap());
    desk.out(&format!("check found.toml 'mi <= lautum' --n {}", witness["n"]), 1);
    assert_eq!(desk.json("search 'gen >= 0' --tries 20", 0)["verdict"], "inconclusive");
}

#[test]
fn extrapolate_reads_a_file_or_standard_input() {
    let desk = Desk::new();
    desk.write("whole.txt", "1 19\n2 13\n3 11\n4 10\n6 9\n12 8\n");
    assert_eq!(number(&desk.json("extrapolate whole.txt", 0)["value"]), 7.0);
    let piped = desk
        .command("extrapolate -")
        .stdin(std::fs::File::open(desk.path("whole.txt")).unwrap())
        .output()
        .unwrap();
    assert_eq!(piped.stdout, desk.out("extrapolate whole.txt", 0).as_bytes());
    desk.write("short.txt", "1 0.5\n2 0.7\n");
    assert_eq!(desk.json("extrapolate short.txt", 3)["verdict"], "undetermined");
}

#[test]
fn a_printed_model_loads() {
    let desk = Desk::new();
    assert_holds(&desk.out("models", 0), &["coin"]);
    desk.out("models coin --output mine.toml", 0);
    assert_eq!(
        desk.json("eval mine.toml --n 3", 0)["rows"],
        desk.json("eval coin --n 3", 0)["rows"]
    );
}

#[test]
fn bad_input_is_two_and_a_limit_is_three() {
    let desk = Desk::new();
    desk.refuses("eval coin --n 1 --of gne", 2, "gne");
    desk.refuses("eval coin --n -3", 2, "-3");
    desk.refuses("eval coin --n 1 --method guess", 2, "lattice");
    desk.refuses("eval missing.toml --n 1", 2, "missing.toml");
    desk.refuses("eval coin --n 1 --digits 1000000", 3, "digits");
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let desk = Desk::new();
    let completions = desk.out("completions bash", 0);
    for name in
        "verify eval limit series table plot check search extrapolate regress models definitions completions"
            .split(' ')
    {
        let help = desk.out(&format!("{name} --help"), 0);
        assert_holds(help.split_once("Example").unwrap().1, &[&format!("gibbscheck {name} ")]);
        assert_holds(&completions, &[name]);
    }
}
