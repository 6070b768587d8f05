//! Snapshots, and what makes one differ.

use serde_json::{Value, json};

use crate::{Desk, assert_holds};

/// Regresses the JSON of `line` once `change` has been made to it.
#[track_caller]
fn regress(line: &str, code: i32, change: impl Fn(&mut Value)) -> String {
    let desk = Desk::new();
    let mut snapshot = desk.json(line, 0);
    change(&mut snapshot);
    desk.write("snapshot.json", &snapshot.to_string());
    desk.out("regress snapshot.json", code)
}

#[test]
fn a_snapshot_needs_no_other_file() {
    let desk = Desk::new();
    desk.write("loss.csv", "0,1\n0.25,0.5\n");
    desk.write("model.toml", "gamma = 2\nloss = { file = 'loss.csv' }");
    desk.out(
        "table model.toml --n 1,5 --of n*gen --of joint --set gamma=1,2 --output snapshot.json",
        0,
    );
    for name in ["loss.csv", "model.toml"] {
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    assert_holds(&desk.out("regress snapshot.json", 0), &["30 rows in 1 snapshot: all agree"]);
}

#[test]
fn any_changed_digit_is_found_and_its_row_named() {
    for place in [3, 12, 21] {
        let text = regress("eval coin --n 1..3 --of gen --of mi", 1, |snapshot| {
            let mut digits = snapshot["rows"][2]["value"].as_str().unwrap().as_bytes().to_vec();
            digits[place] ^= 1;
            snapshot["rows"][2]["value"] = String::from_utf8(digits).unwrap().into();
        });
        assert_holds(&text, &["gen at n = 2", "differ by more than their radii", "1 difference"]);
    }
}

#[test]
fn a_changed_exact_value_or_a_lost_row_is_found() {
    let line = "eval coin --n 1,2 --of gen --set gamma=n*log(3) --exact";
    assert_holds(
        &regress(line, 1, |snapshot| snapshot["rows"][0]["exact"] = "1/5".into()),
        &["exact value"],
    );
    assert_holds(
        &regress(line, 1, |snapshot| snapshot["rows"] = json!([])),
        &["lacks", "2 differences"],
    );
}

#[test]
fn digits_out_of_reach_are_a_difference() {
    let text = regress("eval coin --n 1e12 --of gen", 1, |snapshot| {
        snapshot["request"]["method"] = "definition".into()
    });
    assert_holds(&text, &["gen at n = 1000000000000", "no longer be reached"]);
}

#[test]
fn what_is_not_a_snapshot_is_bad_input() {
    let desk = Desk::new();
    let good = desk.out("eval coin --n 1 --of gen --format json", 0);
    let limit = desk.out("limit coin gen --format json", 0);
    for (text, cause) in [
        (&good[..good.len() / 2], "line"),
        (&good.replace("\"format\": 1", "\"format\": 2"), "format is 2"),
        (&good.replace("\"0.23", "\"x.23"), "row 1"),
        (&good.replace("gamma", "gamna"), "bad.json"),
        (&limit, "request"),
    ] {
        desk.write("bad.json", text);
        desk.refuses("regress bad.json", 2, cause);
    }
}
