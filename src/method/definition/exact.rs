//! When a finite model can be summed with no rounding, and at what cost.

use super::any_sum;
use super::posterior::factors;
use crate::error::{Error, Result};
use crate::measure::{Needs, Quantity::*, Sum};
use crate::method::compositions::how_many;
use crate::model::Finite;
use crate::number::{Order, Real, SIZE_LIMIT, size_of};

/// The estimated seconds of the exact sum, or why there is none.
pub fn exact_seconds(model: &Finite<Real>, needs: &Needs) -> Result<f64> {
    let bits = |numbers: &[Real], cause: &str| {
        let sizes = numbers.iter().map(|x| x.as_rational().map(|q| f64::from(size_of(q))));
        sizes
            .sum::<Option<f64>>()
            .ok_or_else(|| Error::limit(format!("this cannot be done exactly: {cause}")))
    };
    let mut each_sample = 0f64;
    model.data.try_map(|law| {
        bits(law, "the law of the data is not rational")
            .map(|size| each_sample = each_sample.max(size / law.len() as f64))
    })?;
    let mut each_type = bits(&model.prior, "the prior is not rational")?;
    let n = model.n.value.approximate();
    if !model.gamma.is_infinite() {
        let cause = "exp(-gamma*loss/n) is not rational, as it is for gamma = n*log(b) with a rational b and whole losses";
        let (factors, places) = factors(model);
        let sizes: Vec<f64> = factors.chunks(1).map(|x| bits(x, cause)).collect::<Result<_>>()?;
        let of_column =
            |places: &Vec<u32>| places.iter().map(|&at| sizes[at as usize]).sum::<f64>();
        each_type += n * places.iter().map(of_column).fold(0.0, f64::max) / 2.0;
    }
    // Every type may bring a denominator of its own.
    let types = how_many(n, model.outcomes());
    let denominators = if model.gamma.is_infinite() {
        each_type * model.hypotheses() as f64
    } else {
        types * each_type
    };
    let size = denominators + n * each_sample;
    if size > f64::from(SIZE_LIMIT) {
        return Err(Error::limit(
            "this cannot be done exactly: the fractions would run to millions of digits; take a smaller n",
        ));
    }
    let multiplies_long_fractions =
        needs.any(&[Lautum, Iskl, Chi2]) || needs.needs_every_type() || needs.has_samples();
    let operation =
        1e-6 + 2e-8 * (size / 64.0).powf(if multiplies_long_fractions { 1.6 } else { 1.1 });
    let steps = match any_sum(needs, |sum| matches!(sum, Sum::Supersample)) {
        true => how_many(n, model.outcomes().pow(2)),
        false => how_many(n, model.outcomes() + usize::from(model.data.has_positions())),
    };
    Ok(steps * (model.hypotheses() * (6 + model.outcomes())) as f64 * operation)
}
