//! Small calls through the Rust API, where the cost of a call itself shows.

use criterion::{Criterion, criterion_group, criterion_main};
use gibbscheck::{By, Model, Settings, check, eval, limit, series};

fn calls(criterion: &mut Criterion) {
    let (model, settings) = (Model::load("coin").expect("a built-in model"), Settings::default());
    let of = ["gen".to_string()];
    criterion.bench_function("load", |bench| bench.iter(|| Model::load("skewed")));
    criterion.bench_function("eval at n = 10", |bench| {
        bench.iter(|| eval(&model, "10", &of, &[], &settings))
    });
    criterion.bench_function("eval at n = 1e12", |bench| {
        bench.iter(|| eval(&model, "1e12", &of, &[], &settings))
    });
    criterion.bench_function("series", |bench| bench.iter(|| series(&model, "gen", 4, &settings)));
    criterion.bench_function("limit", |bench| {
        bench.iter(|| limit(&model, "n*gen", By::Richardson, &settings))
    });
    criterion.bench_function("check", |bench| {
        bench.iter(|| check(&model, "gen == iskl/gamma", None, &settings))
    });
}

criterion_group!(benches, calls);
criterion_main!(benches);
