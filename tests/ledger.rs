//! The theorem harness: one named test for each claim of the ledger and each of its models.

use std::path::{Path, PathBuf};

use gibbscheck::{RouteName, Settings, Verdict, request, verify};
use libtest_mimic::{Arguments, Failed, Trial};
use toml::{Table, Value};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("proofs-data/ledger");
    let mut files: Vec<PathBuf> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut trials = Vec::new();
    for file in files {
        let ledger: Table = std::fs::read_to_string(file).unwrap().parse().unwrap();
        for claim in ledger["claim"].as_array().unwrap() {
            for model in claim["models"].as_array().unwrap() {
                let name =
                    format!("{}::{}", claim["id"].as_str().unwrap(), model.as_str().unwrap());
                let (mut ledger, mut claim) = (ledger.clone(), claim.clone());
                claim["models"] = Value::Array(vec![model.clone()]);
                ledger["claim"] = Value::Array(vec![claim]);
                trials.push(Trial::test(name.clone(), move || run(&name, &ledger)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// Checks a ledger of one claim on one model.
fn run(name: &str, ledger: &Table) -> Result<(), Failed> {
    let path =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.toml", name.replace("::", "-")));
    std::fs::write(&path, ledger.to_string())?;
    let findings =
        verify(&request::Verify::default().ledgers([path]), &Settings::default())?.claims;
    let digits = ledger["claim"][0].get("digits").and_then(Value::as_integer);
    for finding in &findings {
        let is_short = finding
            .digits
            .as_ref()
            .zip(digits)
            .is_some_and(|(found, asked)| i64::from(*found) != asked);
        // An asymptotic claim must not rest on the series alone.
        let is_unconfirmed = finding.routes.iter().any(|route| {
            route.route == RouteName::Extrapolation && route.verdict == Verdict::Inconclusive
        });
        if !finding.is_as_expected() || is_short || is_unconfirmed {
            return Err(format!("{finding:#?}").into());
        }
    }
    if findings.is_empty() { Err("nothing was checked".into()) } else { Ok(()) }
}
