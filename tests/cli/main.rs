//! The command line, as a user or a script drives it.

mod commands;
mod faults;
mod files;
mod formats;
mod plots;
mod regress;
#[cfg(unix)]
mod setup;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder in which commands run.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would split it.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gibbscheck"));
        command.args(shell_words::split(line).unwrap()).current_dir(&self.0);
        command
    }

    /// The standard output of a command that ends with `code` and has no error to report.
    #[track_caller]
    fn out(&self, line: &str, code: i32) -> String {
        let output = self.command(line).output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(code), ""),
            "{line}\n{out}"
        );
        out
    }

    #[track_caller]
    fn json(&self, line: &str, code: i32) -> Value {
        let json: Value =
            serde_json::from_str(&self.out(&format!("{line} --format json"), code)).unwrap();
        assert_eq!(json["format"], 1);
        json
    }

    /// Requires the command to end with `code`, no result, and a message that holds `cause`.
    #[track_caller]
    fn refuses(&self, line: &str, code: i32, cause: &str) {
        let output = self.command(line).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0), "{line}");
        assert_holds(&String::from_utf8_lossy(&output.stderr), &[cause]);
    }
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

fn number(text: &Value) -> f64 {
    text.as_str().unwrap().parse().unwrap()
}
