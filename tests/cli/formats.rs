//! The same digits in every format, and a user's text as text.

use crate::{Desk, assert_holds, number};

#[test]
fn every_format_has_the_digits_of_the_json() {
    let desk = Desk::new();
    for command in ["eval", "table"] {
        let line = format!("{command} coin --n 3 --of gen");
        let value = desk.json(&line, 0)["rows"][0]["value"].as_str().unwrap().to_string();
        for format in ["text", "csv", "markdown", "html", "latex"] {
            assert_holds(
                &desk.out(&format!("{line} --format {format}"), 0).replace("$&$", ""),
                &[&value],
            );
        }
    }
}

#[test]
fn our_csv_is_read_back() {
    let desk = Desk::new();
    desk.out("table coin --n 1..30 --of -n*gen --digits 40 --output rows.csv", 0);
    assert!(
        desk.read("rows.csv")
            .starts_with("n,quantity,value,radius,evidence,exact,method\n1,'-n*gen,-0.23")
    );
    assert!((number(&desk.json("extrapolate rows.csv", 0)["value"]) + 0.25).abs() < 1e-12);
}

#[test]
fn csv_has_columns_for_sweeps_and_entries() {
    let text = Desk::new().out("eval coin --n 1 --of joint --set gamma=2 --format csv", 0);
    assert!(text.lines().next().unwrap().ends_with(",method,gamma,index"));
    assert!(text.ends_with(",2,1 1\n"));
}

#[test]
fn latex_opens_with_the_command_and_marks_estimates() {
    let desk = Desk::new();
    let text = desk.out("table coin --n 1 --of 'n^2*iskl_i' --format latex", 0);
    assert!(text.starts_with("% gibbscheck table coin --n 1 --of 'n^2*iskl_i' --format latex\n"));
    assert_holds(&text, &["\\toprule", "r@{}l", r"n^{2}\,I_{\mathrm{SKL}}(W;Z_i)", "\\infty"]);
    assert_holds(
        &desk.out("limit coin n*gen --by richardson --format latex", 0),
        &["\\mathit{.2", "\\pm"],
    );
}

#[test]
fn a_zero_that_is_not_known_to_be_exact_shows_its_radius() {
    let text = Desk::new().out("table coin --n 2 --of gen-iskl --method definition --digits 5", 0);
    assert_holds(text.lines().nth(2).unwrap(), &["0 ± "]);
}

#[test]
fn a_users_text_is_not_markup() {
    let desk = Desk::new();
    desk.write(
        "l.toml",
        "[[claim]]\nid = '=a_b'\nsource = '<b>50% | \\end{x} $'\nsays = 'gen >= 0'\nmodels = ['coin']",
    );
    for (format, part) in [
        ("csv", "\n'=a_b,"),
        ("markdown", r"| =a\_b | &lt;b&gt;50% \| \\end{x} \$ |"),
        ("html", "&lt;b&gt;50%"),
        ("latex", r"\textless{}b\textgreater{}50\% \textbar{} \textbackslash{}end\{x\} \$"),
    ] {
        assert_holds(&desk.out(&format!("verify l.toml --format {format}"), 0), &[part]);
    }
}

#[test]
fn a_label_names_the_formula_before_it() {
    let desk = Desk::new();
    let line = r"table coin --n 1 --of gen --of mi --label '$I_n$ & 5%' --of gap --digits 3";
    assert!(desk.out(line, 0).starts_with("n    gen    $I_n$ & 5%  gap"));
    assert_holds(&desk.out(&format!("{line} --format latex"), 0), &[r"{$I_n$ \& 5\%}"]);
    desk.out(&format!("{line} --output a.json"), 0);
    desk.out("regress a.json", 0);
    desk.refuses("table coin --n 1 --label x --of gen", 2, "must come after");
    desk.refuses("table coin --n 1 --of gen --label x --label y", 2, "has a label already");
}

#[test]
fn a_table_can_do_without_its_notes_and_its_limit() {
    let desk = Desk::new();
    let line = "table skewed --n 10 --of n*gen --digits 8 --no-notes";
    assert_eq!(
        desk.out(line, 0).lines().skip(2).collect::<Vec<_>>(),
        [" 10  0.17155589", "inf  0.17649764"]
    );
    assert_eq!(
        desk.out(&format!("{line} --no-limit"), 0),
        "n   n*gen\n--  ----------\n10  0.17155589\n"
    );
    let latex = desk.out(&format!("{line} --format latex"), 0);
    assert!(latex.lines().filter(|line| line.contains("nats")).all(|line| line.starts_with('%')));
}

#[test]
fn a_table_is_split_to_fit_its_width() {
    let line = "table coin --n 10 --of gen --of mi --of lautum --of gap --digits 10 --format latex";
    let parts =
        |option: &str| Desk::new().out(&format!("{line} {option}"), 0).matches("toprule").count();
    assert_eq!([parts("--width 7in"), parts(""), parts("--width 1.5in")], [1, 2, 4]);
}

#[test]
fn verify_fits_a_screen_and_shows_each_control_beside_its_claim() {
    let desk = Desk::new();
    let text = desk.out("verify", 0);
    assert!(text.lines().count() <= 120 && text.lines().all(|line| line.chars().count() <= 120));
    let line = |text: &str, id: &str| {
        text.lines().find(|line| line.split(' ').next() == Some(id)).unwrap().to_string()
    };
    assert_holds(&line(&text, "zb-thm2-any"), &["holds", "every model", "refuted"]);
    assert_holds(&line(&text, "erratum-4"), &["Remark 3", "refuted", "0.1763 against 0.2500"]);
    assert_holds(&desk.out("verify --only zb-thm2", 0), &["n^2*iskl_i -> ", "by series"]);

    let entry = |id: &str, role: &str| {
        format!("[[claim]]\nid = '{id}'\nrole = '{role}'\nsays = 'gen >= 0'\nmodels = ['coin']\n")
    };
    desk.write(
        "l.toml",
        &[entry("a", "claim"), entry("a-control", "control"), entry("b", "control")].concat(),
    );
    let text = desk.out("verify l.toml", 1);
    assert!(["a", "b"].iter().all(|id| line(&text, id).ends_with("holds (unexpected)")), "{text}");
    assert_holds(&text, &["gen >= 0", "2 unexpected verdicts (a-control, b)"]);
}

#[test]
fn a_refutation_says_where_the_claim_fails() {
    let desk = Desk::new();
    let text = desk.out("check coin 'n*gen > 0.2499' --n 1..1000", 1);
    assert_holds(
        &text,
        &[
            "refuted on coin with gamma = 1\n",
            "fails for n = 1..623, and holds for the rest of 1..1000",
        ],
    );
    assert_holds(&desk.out("check coin 'gen < 0' --n 1..3", 1), &["fails for n = 1..3\n"]);
    let text = desk.out("check coin 'mi ~ 2*lautum' --digits 3", 1);
    assert_holds(&text, &["the ratio of the two sides tends to 0.500, and not to 1.00"]);
}
