//! Output files and pipes.

use std::fs;
use std::process::Stdio;

use crate::{Desk, assert_holds};

#[test]
fn the_extension_gives_the_format() {
    let desk = Desk::new();
    for (name, part) in [
        ("a.json", "\"rows\""),
        ("a.CSV", "n,quantity"),
        ("a.md", "| --- |"),
        ("a.tex", "\\toprule"),
    ] {
        assert_eq!(desk.out(&format!("eval coin --n 1 --output {name}"), 0), "");
        assert_holds(&desk.read(name), &[part]);
    }
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 4);
    desk.refuses("eval coin --n 1 --output a.xlsx", 2, ".csv");
}

#[test]
fn a_bad_path_fails_before_the_model_is_read() {
    let desk = Desk::new();
    for path in ["nowhere/a.json", ".", "new/"] {
        desk.refuses(&format!("eval missing.toml --n 1 --output {path}"), 2, "cannot write");
    }
}

#[test]
fn an_error_leaves_the_old_file_and_no_other() {
    let desk = Desk::new();
    desk.write("old.csv", "kept");
    desk.refuses("eval coin --n 1 --of 1/ --output old.csv", 2, "expected");
    assert_eq!(
        (desk.read("old.csv").as_str(), fs::read_dir(desk.path("")).unwrap().count()),
        ("kept", 1)
    );
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    desk.write("real.csv", "old");
    fs::set_permissions(desk.path("real.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.csv", desk.path("link.csv")).unwrap();
    desk.out("eval coin --n 1 --output link.csv", 0);
    assert_holds(&desk.read("real.csv"), &["n,quantity"]);
    assert_eq!(fs::metadata(desk.path("real.csv")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Desk::new()
        .command("eval coin --n 1..20")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
