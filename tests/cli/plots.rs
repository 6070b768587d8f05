//! Plots, read through the labels of their SVG.

use crate::{Desk, assert_holds};

fn svg(desk: &Desk, arguments: &str) -> String {
    desk.out(&format!("plot {arguments} --output plot.svg"), 0);
    desk.read("plot.svg")
}

#[test]
fn the_extension_gives_the_kind_of_picture() {
    let desk = Desk::new();
    for (name, start) in [("a.svg", &b"<svg"[..]), ("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")] {
        desk.out(&format!("plot coin --n 1..4 --output {name}"), 0);
        assert!(std::fs::read(desk.path(name)).unwrap().starts_with(start));
    }
    desk.refuses("plot coin --n 1..4 --output a.gif", 2, ".svg");
    desk.refuses("plot coin --n 1..4", 2, "--output");
}

#[test]
fn values_too_small_for_a_double_are_drawn() {
    let desk = Desk::new();
    assert_holds(&svg(&desk, "coin --n 100..600:100 --of -1/10^n"), &[">10⁻⁶⁰⁰<", ">|-1/10^n|<"]);
    assert_holds(&svg(&desk, "coin --n 1..5 --of n*1e-600"), &[">3×10⁻⁶⁰⁰<"]);
}

#[test]
fn limits_and_sweeps_are_labelled() {
    let desk = Desk::new();
    assert_holds(
        &svg(&desk, "coin --n 1..5 --of n*gen --limit"),
        &["limit of n*gen", "stroke-dasharray"],
    );
    assert_holds(
        &svg(&desk, "coin --n 10..1e4:x10 --of n*gen --distance"),
        &["distance", ">10⁻⁶<", ">10⁴<"],
    );
    assert_holds(&svg(&desk, "coin --n 5 --of gen --set gamma=1/2,1,2"), &[">γ<", "coin, n = 5"]);
    assert_holds(&svg(&desk, "coin --n 1,2 --of gen --set gamma=1,2"), &["gen with gamma = 2"]);
    desk.refuses("plot coin --n 5 --against p --output a.svg", 2, "`p`");
}

#[test]
fn a_point_that_is_left_out_is_counted() {
    assert_holds(
        &svg(&Desk::new(), "coin --n 1..5 --of n-1 --y-scale log"),
        &["cannot show them: 1<"],
    );
}

#[test]
fn a_models_name_is_text() {
    let desk = Desk::new();
    desk.out("models coin --output '$a&b$.toml'", 0);
    assert_holds(&svg(&desk, "'$a&b$.toml' --n 1,2"), &[">$a&amp;b$.toml<"]);
}
