//! `scripts/setup` on a mock of macOS, whose m4 is a stub.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::{Desk, assert_holds};

fn program(desk: &Desk, name: &str, body: &str) {
    desk.write(name, &format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(desk.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

/// Whether it succeeds, and all that it and then `m4` print.
fn setup(desk: &Desk) -> (bool, String) {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/setup"));
    let output = command.arg("m4").env("PATH", desk.path("")).output().unwrap();
    (output.status.success(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

#[test]
fn macos_gets_its_tools_and_a_working_m4() {
    let desk = Desk::new();
    for (name, body) in [("uname", "echo Darwin"), ("cargo", ""), ("m4", "exit 1")] {
        program(&desk, name, body);
    }
    program(&desk, "xcode-select", r#"[ "$1" = --install ] && echo asked"#);
    let (is_done, said) = setup(&desk);
    assert!(!is_done);
    assert_holds(&said, &["asked", "Command Line Tools"]);

    program(&desk, "xcode-select", "");
    let (is_done, said) = setup(&desk);
    assert!(!is_done);
    assert_holds(&said, &["install Homebrew"]);

    let keg = desk.path("keg").display().to_string();
    std::fs::create_dir_all(desk.path("keg/bin")).unwrap();
    program(&desk, "bottle", "echo the real m4");
    let install = format!("/bin/cp '{}' '{keg}/bin/m4'", desk.path("bottle").display());
    program(
        &desk,
        "brew",
        &format!(r#"if [ "$1" = install ]; then {install}; else echo '{keg}'; fi"#),
    );
    let (is_done, said) = setup(&desk);
    assert!(is_done, "{said}");
    assert_holds(&said, &["the real m4", "export PATH"]);
}
