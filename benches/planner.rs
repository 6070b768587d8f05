//! Times `auto` against each method over a grid of models, on one thread, and prints its worst ratios.

#[path = "common/models.rs"]
mod models;

use std::time::Instant;

use gibbscheck::{Method, Model, Settings, eval};

const METHODS: [Method; 4] =
    [Method::Definition, Method::Lattice, Method::Replica, Method::Moments];
/// A method estimated to take longer is left out, and so is a point where every method is.
const BUDGET: f64 = 0.4;

/// The least time of a few runs, and the method that ran; `None` if it was refused.
fn seconds(model: &Model, n: &str, digits: u32, method: Method) -> Option<(f64, String)> {
    let settings = Settings::default().digits(digits).method(method).budget(BUDGET);
    let (start, mut least) = (Instant::now(), f64::INFINITY);
    for run in 1.. {
        let before = Instant::now();
        let mut rows =
            eval(model, &gibbscheck::request::Eval::new(n.parse().ok()?), &settings).ok()?.rows;
        rows.iter().all(|row| row.refusal.is_none()).then_some(())?;
        least = least.min(before.elapsed().as_secs_f64());
        if run == 5 || start.elapsed().as_secs_f64() > 0.1 {
            return Some((least, rows.remove(0).method));
        }
    }
    None
}

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("no pool yet");
    let mut rng = fastrand::Rng::with_seed(
        std::env::var("SEED").map_or(0, |seed| seed.parse().expect("a whole SEED")),
    );
    let mut ratios = Vec::new();
    for (m, k) in [(2, 2), (3, 3), (2, 8), (6, 5), (20, 2), (12, 4), (30, 12)] {
        for gamma in ["1/10", "2", "16", "n"] {
            let model =
                Model::parse(&models::random(&mut rng, m, k, gamma)).expect("a valid model");
            for (n, digits) in ["2", "8", "40", "300", "1e4", "1e7"]
                .into_iter()
                .flat_map(|n| [10, 30, 100].map(|digits| (n, digits)))
            {
                let Some((auto, chosen)) = seconds(&model, n, digits, Method::Auto) else {
                    continue;
                };
                let times = METHODS.map(|method| {
                    seconds(&model, n, digits, method).map_or(f64::INFINITY, |found| found.0)
                });
                let best = times.into_iter().fold(auto, f64::min);
                let point = format!(
                    "{m}x{k}, gamma = {gamma}, n = {n}, {digits} digits: {chosen} in {auto:.1e} s; {METHODS:?} in {times:.1?} ms",
                    times = times.map(|x| x * 1e3)
                );
                ratios.push((auto / best, point));
            }
        }
    }
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!(
        "auto over the best method, at {} points: median {:.2}; the worst:",
        ratios.len(),
        ratios[ratios.len() / 2].0
    );
    ratios.iter().take(12).for_each(|(ratio, point)| println!("{ratio:5.2}  {point}"));
}
