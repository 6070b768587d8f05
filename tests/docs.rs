//! Runs the `console` blocks of the manual. `TRYCMD=overwrite` brings their output up to date.

#[test]
fn examples_in_the_manual_print_what_it_shows() {
    // The planner may choose another method on a processor with wider lanes.
    trycmd::TestCases::new().env("GIBBSCHECK_SIMD", "portable").case("*.md").case("docs/*.md");
}
