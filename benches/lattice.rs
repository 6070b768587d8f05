//! Times the `lattice` method beside the same sum in C on FLINT's balls, each as a whole process.
//!
//! Run it as `FLINT_PREFIX=/usr cargo bench --bench lattice`, with the folder that holds FLINT 3's
//! `include` and `lib`. Names after `--`, such as `6x6`, choose among the problems of `lattice.json`.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use common::{Problem, Result, build_peer, fastest, output, time_peer};
use rug::Float;

const QUANTITIES: [&str; 2] = ["gen", "mi"];
const DIGITS: i32 = 30;
/// The best of this many runs counts.
const RUNS: usize = 7;

struct Value {
    mid: Float,
    radius: Float,
}

impl Value {
    fn parse(mid: &str, radius: &str) -> Result<Self> {
        let number = |text: &str| Float::parse(text).map(|number| Float::with_val(256, number));
        Ok(Self { mid: number(mid)?, radius: number(radius)? })
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.mid.clone() - &other.mid).abs() <= self.radius.clone() + &other.radius
    }
}

fn main() -> ExitCode {
    common::run(compare)
}

fn compare() -> Result<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let peer = build_peer(folder)?;
    let names: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut problems: Vec<Problem> = serde_json::from_str(include_str!("lattice.json"))?;
    problems.retain(|problem| {
        names.is_empty() && problem.name != "unit" || names.contains(&problem.name)
    });

    println!("problem      n  program   threads  milliseconds  speed-up");
    for problem in &problems {
        let report = |program: &str, threads: u32, seconds: f64, ratio: f64| {
            let (Problem { name, n, .. }, milliseconds) = (problem, 1e3 * seconds);
            println!("{name:7} {n:>6}  {program:8} {threads:8} {milliseconds:13.1} {ratio:9.1}");
        };
        let (peer_seconds, peer_values) = run_peer(&peer, problem, folder)?;
        report("FLINT", 1, peer_seconds, 1.0);
        for (simd, threads) in instruction_sets()
            .map(|simd| (simd, 1))
            .chain(instruction_sets().take(1).map(|simd| (simd, 2)))
        {
            let (seconds, values) = run_lattice(problem, simd, threads, folder)?;
            for ((quantity, value), peer_value) in QUANTITIES.iter().zip(&values).zip(&peer_values)
            {
                let is_tight = value.radius <= value.mid.clone().abs() * 10f64.powi(1 - DIGITS);
                if !is_tight || !value.overlaps(peer_value) {
                    let (name, Value { mid, radius }) = (&problem.name, value);
                    return Err(format!(
                        "{quantity} of {name} is {mid} ± {radius}, but FLINT has {}",
                        peer_value.mid
                    )
                    .into());
                }
            }
            report(simd, threads, seconds, peer_seconds / seconds);
        }
    }
    println!("Each value has {DIGITS} digits, and overlaps FLINT's ball.");
    Ok(())
}

/// Those that this CPU has, widest first.
fn instruction_sets() -> impl Iterator<Item = &'static str> {
    #[cfg(target_arch = "x86_64")]
    let wide = [
        is_x86_feature_detected!("avx512ifma").then_some("ifma"),
        is_x86_feature_detected!("avx2").then_some("avx2"),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let wide = [None];
    wide.into_iter().flatten().chain(["portable"])
}

fn run_peer(peer: &Path, problem: &Problem, folder: &Path) -> Result<(f64, Vec<Value>)> {
    let (seconds, text) = time_peer(peer, problem, folder)?;
    // A line reads `gen [0.0084 +/- 6.10e-33]`.
    let value = |quantity: &&str| {
        let ball = text.lines().find_map(|line| {
            line.strip_prefix(quantity)?.trim_matches([' ', '[', ']']).split_once(" +/- ")
        });
        let (mid, radius) = ball.ok_or(format!("FLINT printed no {quantity}"))?;
        Value::parse(mid, radius)
    };
    Ok((seconds, QUANTITIES.iter().map(value).collect::<Result<_>>()?))
}

fn run_lattice(
    problem: &Problem,
    simd: &str,
    threads: u32,
    folder: &Path,
) -> Result<(f64, Vec<Value>)> {
    let model = folder.join("lattice_model.toml");
    fs::write(&model, &problem.model)?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_gibbscheck"));
    command.env("GIBBSCHECK_SIMD", simd).arg("eval").arg(&model).args(["--n", &problem.n]);
    command.args(QUANTITIES.iter().flat_map(|quantity| ["--of", quantity]));
    command.args(["--digits", &DIGITS.to_string(), "--threads", &threads.to_string()]);
    command.args(["--method", "lattice", "--format", "json"]);
    let (seconds, text) = fastest(RUNS, || output(&mut command))?;
    let report: serde_json::Value = serde_json::from_str(&text)?;
    let value = |row: usize| {
        let field = |name: &str| {
            report["rows"][row][name].as_str().ok_or(format!("row {row} has no {name}"))
        };
        Value::parse(field("value")?, field("radius")?)
    };
    Ok((seconds, (0..QUANTITIES.len()).map(value).collect::<Result<_>>()?))
}
