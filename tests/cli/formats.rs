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
