//! Small models with short numbers, to refute a claim about every model by.

use fastrand::Rng;

use crate::family::Params;

/// The same each time. They grow from 2×2 to 5×5, and keep what was `set`.
pub fn texts(count: usize, set: &Params) -> impl Iterator<Item = String> {
    let (mut rng, mut set) = (Rng::with_seed(0), set.clone());
    let gamma = set.remove("gamma");
    let params: String =
        set.iter().map(|(name, value)| format!("params.{name:?} = {value:?}\n")).collect();
    (0..count).map(move |at| {
        let step = at * 7 / count;
        let (hypotheses, outcomes) = (2 + step.div_ceil(2), 2 + step / 2);
        let mut list = |length: usize, entry: &dyn Fn(u32) -> String| {
            format!("[{}]", Vec::from_iter((0..length).map(|_| entry(rng.u32(..5)))).join(", "))
        };
        // Every other one has a loss in [0, 1].
        let loss =
            |k: u32| (f64::from(k) / if at.is_multiple_of(2) { 4.0 } else { 1.0 }).to_string();
        let rows = Vec::from_iter((0..hypotheses).map(|_| list(outcomes, &loss))).join(", ");
        let [prior, data] =
            [hypotheses, outcomes].map(|length| list(length, &|k| (1 + k * k).to_string()));
        let gamma = gamma.as_deref().unwrap_or(["1", "2", "1/2", "1/16", "16"][at % 5]);
        format!("gamma = {gamma:?}\nloss = [{rows}]\nprior = {prior}\ndata = {data}\n{params}")
    })
}
