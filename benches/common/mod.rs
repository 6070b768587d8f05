//! The yardstick in C on FLINT's balls, and the timing of whole processes.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use serde::Deserialize;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PEER_BITS: u32 = 128;
const PEER_RUNS: usize = 2;

/// One problem, written for each program.
#[derive(Deserialize)]
pub struct Problem {
    pub name: String,
    pub n: String,
    pub model: String,
    problem: String,
}

pub fn run(benchmark: fn() -> Result<()>) -> ExitCode {
    // `cargo test --all-targets` runs this too, without the flag.
    if std::env::args().any(|argument| argument == "--bench")
        && let Err(error) = benchmark()
    {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

pub fn build_peer(folder: &Path) -> Result<PathBuf> {
    let advice = "set FLINT_PREFIX to the folder that holds FLINT 3's `include` and `lib`";
    let prefix = std::env::var("FLINT_PREFIX").map_err(|_| advice)?;
    if !Path::new(&prefix).join("include/flint/arb.h").exists() {
        return Err(format!("{prefix} has no include/flint/arb.h; {advice}").into());
    }
    let peer = folder.join("lattice_arb");
    let mut compiler = Command::new("cc");
    compiler
        .args(["-O2", concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lattice_arb.c"), "-o"])
        .arg(&peer);
    compiler.args([
        format!("-I{prefix}/include"),
        format!("-L{prefix}/lib"),
        format!("-Wl,-rpath,{prefix}/lib"),
    ]);
    output(compiler.args(["-lflint", "-lmpfr", "-lgmp"]))?;
    Ok(peer)
}

/// The yardstick's time on a problem, and what it printed.
pub fn time_peer(peer: &Path, problem: &Problem, folder: &Path) -> Result<(f64, String)> {
    let input = folder.join("lattice_problem.txt");
    fs::write(&input, &problem.problem)?;
    fastest(PEER_RUNS, || {
        output(
            Command::new(peer)
                .args([&problem.n, &PEER_BITS.to_string()])
                .stdin(File::open(&input)?),
        )
    })
}

/// The least wall time in seconds, and what the last run printed.
pub fn fastest(runs: usize, mut run: impl FnMut() -> Result<String>) -> Result<(f64, String)> {
    (0..runs).try_fold((f64::INFINITY, String::new()), |(least, _), _| {
        let start = Instant::now();
        let text = run()?;
        Ok((start.elapsed().as_secs_f64().min(least), text))
    })
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    // Exit code 1 is a refutation, which is a result too.
    if !matches!(output.status.code(), Some(0 | 1)) {
        return Err(
            format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(String::from_utf8(output.stdout)?)
}
