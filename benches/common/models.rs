//! Random models for the benchmarks.

/// The text of a model with `m` hypotheses, `k` outcomes and losses in tenths.
pub fn random(rng: &mut fastrand::Rng, m: usize, k: usize, gamma: &str) -> String {
    let mut list = |length: usize, least: u8, unit: &str| {
        (0..length)
            .map(|_| format!("'{}{unit}'", rng.u8(least..=10)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let loss: Vec<String> = (0..m).map(|_| format!("[{}]", list(k, 0, "/10"))).collect();
    format!(
        "gamma = '{gamma}'\nloss = [{}]\nprior = [{}]\ndata = [{}]\n",
        loss.join(", "),
        list(m, 1, ""),
        list(k, 1, "")
    )
}
