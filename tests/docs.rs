//! Runs the `console` blocks of the manual. `TRYCMD=overwrite` brings their output up to date.

#[test]
fn examples_in_the_manual_print_what_it_shows() {
    trycmd::TestCases::new().case("*.md").case("docs/*.md");
}
