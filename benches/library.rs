//! Small calls through the Rust API, where the cost of a call itself shows.

use criterion::{Criterion, criterion_group, criterion_main};
use gibbscheck::request::{By, Check, Eval, Limit, Optimize, Series};
use gibbscheck::{Model, Result, Settings, check, eval, limit, maximize, series};

/// An error would be timed as a very fast call, so it stops the benchmark.
fn time<T>(criterion: &mut Criterion, name: &str, call: impl Fn() -> Result<T>) {
    criterion.bench_function(name, |bench| bench.iter(|| call().expect(name)));
}

fn calls(criterion: &mut Criterion) {
    let (model, settings) = (Model::load("coin").expect("a built-in model"), Settings::default());
    time(criterion, "load", || Model::load("skewed"));
    for n in ["10", "1e12"] {
        time(criterion, &format!("eval at n = {n}"), || {
            eval(&model, &Eval::new(n.parse()?).of(["gen"]), &settings)
        });
    }
    time(criterion, "series", || series(&model, &Series::new("gen"), &settings));
    time(criterion, "limit", || limit(&model, &Limit::new("n*gen").by(By::Richardson), &settings));
    time(criterion, "check", || check(&model, &Check::new("gen == iskl/gamma"), &settings));
    let proof = || Ok(Check::new("gen <= gamma/(4*n)").n(Some("1..inf".parse()?)));
    time(criterion, "proof", || check(&model, &proof()?, &settings));
    time(criterion, "maximize", || {
        maximize(&model, &Optimize::new("n*gen", "1..inf".parse()?), &settings)
    });
    time(criterion, "prob", || {
        eval(&model, &Eval::new(100.try_into()?).of(["prob(risk > train_risk)"]), &settings)
    });
    time(criterion, "any", || series(&Model::load("any")?, &Series::new("gen"), &settings));
}

criterion_group!(benches, calls);
criterion_main!(benches);
