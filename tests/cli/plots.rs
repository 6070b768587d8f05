//! Plots, read through the labels of their SVG.

use crate::{Desk, assert_holds, number};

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
    assert_holds(&svg(&desk, "coin --n 100..600:100 --of -1/10^n"), &[">10⁻⁶⁰⁰<", ">|−1/10^n|<"]);
    assert_holds(&svg(&desk, "coin --n 1..5 --of n*1e-600"), &[">3×10⁻⁶⁰⁰<"]);
}

#[test]
fn what_the_curves_share_is_said_once() {
    let desk = Desk::new();
    let text = svg(&desk, "biased-coin --n 1..5 --of n^2*gen --set gamma=1,2 --set p=0.3");
    for label in [">n²·gen<", ">biased-coin, p = 0.3<", ">γ = 1<", ">γ = 2<"] {
        assert_eq!(text.matches(label).count(), 1, "{label}");
    }
    assert_eq!(text.matches("gen").count(), 1);
    assert_holds(
        &svg(&desk, "coin --n 1..5 --of mi --of lautum"),
        &[">mi, lautum (nats)<", ">mi<"],
    );
    assert_holds(&svg(&desk, "coin --n 5 --of gen --set gamma=1/2,1,2"), &[">γ<", "coin, n = 5"]);
    assert!(!svg(&desk, "coin --n 5 --of gen --set gamma=1,2 --no-notes").contains("coin"));
    desk.refuses("plot coin --n 5 --against p --output a.svg", 2, "`p`");
}

#[test]
fn limits_and_distances_are_labelled() {
    let desk = Desk::new();
    assert_holds(&svg(&desk, "coin --n 1..5 --of n*gen --limit"), &[">limit<", "stroke-dasharray"]);
    assert_holds(
        &svg(&desk, "coin --n 10..1e4:x10 --of n*gen --label error --distance"),
        &[">|error − limit|<", ">10⁻⁵<", ">10⁻³<", ">10⁴<"],
    );
}

#[test]
fn text_has_8_points_at_the_width_asked_for() {
    let desk = Desk::new();
    for (option, points) in
        [("", "244.80"), ("--width 6in", "432.00"), ("--width 5.08cm", "144.00")]
    {
        let text = svg(&desk, &format!("coin --n 1..5 {option}"));
        assert_holds(
            &text,
            &[&format!(r#"width="{points}pt""#), &format!(r#"viewBox="0 0 {points} "#)],
        );
        assert_eq!(text.matches("<text").count(), text.matches(r#"font-size="8""#).count());
    }
    for width in ["3", "1in", "nanin", "-4cm"] {
        desk.refuses(&format!("plot coin --n 1..5 --width {width} --output a.svg"), 2, "--width");
    }
}

#[test]
fn pgfplots_gets_the_values_and_their_error_bars() {
    let desk = Desk::new();
    desk.out("plot coin --n 1,2 --of n*gen --output a.tex", 0);
    assert_holds(
        &desk.read("a.tex"),
        &["(1, 0.2310585786)", r"ylabel={$n\,\overline{\mathrm{gen}}$}"],
    );
    assert!(!desk.read("a.tex").contains("error bars"));
    let line = "coin --n 1,2 --of gen --method sample --samples 1000";
    desk.out(&format!("plot {line} --output a.tex"), 0);
    let row = &desk.json(&format!("eval {line}"), 0)["rows"][0];
    let (value, radius) = (number(&row["value"]), number(&row["radius"]));
    assert_holds(
        &desk.read("a.tex"),
        &["(sampled)", &format!("(1, {value}) += (0, {radius}) -= (0, {radius})")],
    );
}

#[test]
fn a_point_that_is_left_out_is_counted() {
    assert_holds(
        &svg(&Desk::new(), "coin --n 1..5 --of n-1 --y-scale log"),
        &["cannot be drawn: 1<"],
    );
}

#[test]
fn a_models_name_is_text() {
    let desk = Desk::new();
    desk.out("models coin --output '$a&b$.toml'", 0);
    assert_holds(&svg(&desk, "'$a&b$.toml' --n 1,2"), &[">$a&amp;b$.toml<"]);
}
