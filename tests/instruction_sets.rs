//! The lattice's kernels against the definitions, on each instruction set that this processor has.

use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

#[cfg(target_arch = "x86_64")]
fn has(set: &str) -> bool {
    match set {
        "avx2" => is_x86_feature_detected!("avx2"),
        "ifma" => is_x86_feature_detected!("avx512ifma"),
        _ => true,
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn has(set: &str) -> bool {
    set == "portable"
}

fn values(set: &str, method: &str, arguments: &str) -> Result<Vec<String>, Failed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gibbscheck"));
    command.env("GIBBSCHECK_SIMD", set).args(["eval", "--format", "json", "--method", method]);
    let json: serde_json::Value =
        serde_json::from_slice(&command.args(arguments.split(' ')).output()?.stdout)?;
    Ok(json["rows"]
        .as_array()
        .ok_or("no rows")?
        .iter()
        .map(|row| row["value"].to_string())
        .collect())
}

fn main() {
    let trials = ["portable", "avx2", "ifma"].map(|set| {
        let trial = Trial::test(set, move || {
            for arguments in [
                "skewed --n 90 --digits 12",
                "skewed --n 60 --digits 70",
                "cold-coin --n 3000 --digits 30",
            ] {
                assert_eq!(
                    values(set, "lattice", arguments)?,
                    values(set, "definition", arguments)?,
                    "{arguments}"
                );
            }
            Ok(())
        });
        trial.with_ignored_flag(!has(set))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}
