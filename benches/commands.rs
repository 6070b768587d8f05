//! Times each command as a whole process, in units: the yardstick's time on the problem `unit`, in the same run.
//!
//! Run it as `FLINT_PREFIX=/usr cargo bench --bench commands`. Words after `--` choose among the lines.

mod common;
#[path = "common/models.rs"]
mod models;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use common::{Problem, Result, build_peer, fastest, output, time_peer};

/// A model `MxK` is drawn at random with gamma = 1, and `MxK@G` with gamma = G. Spaces part the arguments.
const COMMANDS: &[&str] = &[
    "verify",
    "eval coin --n 10",
    "eval 2x2 --n 1e18",
    "eval 6x6@2 --n 1e4 --digits 33",
    "eval 10x10 --n 1e6",
    "eval 1000x1000 --n 1 --of gen",
    "eval 4x200 --n 1000",
    "eval 40x150 --n 1e6 --digits 12",
    "eval 200x50 --n 1000 --of gen --of mi --digits 8",
    "limit 200x50 n^2*gap --digits 14",
    "series 50x20 gen",
    "series 200x50 gen --digits 10",
    "series any gen --order 4",
    "series any gen --order 6",
    "series any gap --order 6",
    "check any mi~iskl",
    "series biased-coin gen --symbolic gamma,p,q",
    "eval 200x3@2 --n 1000",
    "eval 200x3@2 --n 1e9 --of gen --digits 12",
    "eval cold-coin --n 1e6",
    "eval 3x3@n --n 2000",
    "eval skewed --n 100 --digits 1000",
    "eval skewed --n 300 --of tv --of leakage",
    "eval skewed --n 1000 --of prob(risk-train_risk>1/100) --digits 15",
    "eval skewed --n 300 --of quantile(risk-train_risk,0.9) --of sibson(2)",
    "eval classifier --n 30 --of prob(mean_post(risk)>maurer_seeger(0.05)) --digits 10",
    "eval log-loss --n 200 --of gen --digits 12",
    "eval multinomial --n 1e12 --of gen",
    "eval 200x50@n --n 50 --of gen --method sample --samples 1e6",
    "eval sticky-coin --n 1e6 --of gen --digits 25",
    "eval interval --n 20 --digits 25",
    "eval rational --n 30 --exact",
    "eval coin --n 1..10000 --of gen",
    "series 4x3 iskl_i --order 8 --digits 50",
    "limit 4x3 n^2*gap --by richardson --digits 100",
    "limit cold-coin sqrt(n)*gen",
    "limit jeffreys mi-log(n)/2 --digits 12",
    "limit interval n*gen",
    "eval biased-coin --n 1e6 --of gen --set gamma=n",
    "series sticky-coin gen --order 6",
    "limit biased-coin log(gen)/n --set gamma=n",
    "limit coin exp(lgamma(n+1))/(sqrt(n)*(n/e)^n)",
    "check 3x3@2 n*gen<gamma*mean_z(var_w(loss-risk)) --n 1..inf",
    "check coin n*gen>=1/4-1e-10 --n 1e9..inf",
    "check coin gen<=tanh_bound --n 1..inf --for-all gamma=1/10..4",
    "check skewed gen<=tanh_bound --n 1..inf --for-all gamma=1/10..4",
    "check biased-coin gen<=gamma/(3*n) --n 1..inf --for-all gamma=1/10..2 --for-all p=0.1..0.9 --for-all q=0.1..0.9",
    "series 3x3@2 gen --order 2 --from 100",
    "maximize 3x3 gen/sqrt(gamma) --n 5 --over gamma=1/4..40",
    "search mi<=lautum",
    "search gap<=0 --data markov",
    "search gap<=0",
];

fn main() -> ExitCode {
    common::run(compare)
}

fn compare() -> Result<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let problems: Vec<Problem> = serde_json::from_str(include_str!("lattice.json"))?;
    let unit =
        problems.iter().find(|problem| problem.name == "unit").ok_or("there is no unit problem")?;
    let (unit_seconds, _) = time_peer(&build_peer(folder)?, unit, folder)?;
    fs::write(folder.join("unit"), &unit.model)?;
    println!("One unit is {unit_seconds:.2} s.\n\nmilliseconds     units  command");

    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let same_problem = format!("eval unit --n {} --of gen --of mi --digits 30", unit.n);
    for line in COMMANDS
        .iter()
        .copied()
        .chain([same_problem.as_str()])
        .filter(|line| words.iter().all(|word| line.contains(word)))
    {
        if let Some((name, text)) =
            line.split(' ').find_map(|word| Some((word, named_model(word)?)))
        {
            fs::write(folder.join(name), text)?;
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_gibbscheck"));
        command.current_dir(folder).args(line.split(' '));
        let (seconds, _) = fastest(3, || output(&mut command))?;
        println!("{:12.1} {:9.3}  {line}", 1e3 * seconds, seconds / unit_seconds);
    }
    Ok(())
}

fn named_model(name: &str) -> Option<String> {
    let (shape, gamma) = name.split_once('@').unwrap_or((name, "1"));
    let (m, k) = shape.split_once('x')?;
    Some(models::random(&mut fastrand::Rng::with_seed(0), m.parse().ok()?, k.parse().ok()?, gamma))
}
