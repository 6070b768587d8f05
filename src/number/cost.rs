//! The seconds that operations on balls take, on one core of a Zen 5. Every estimate of time
//! rests on these.

/// One multiplication, in place.
pub fn product(prec: f64) -> f64 {
    35e-9 + 0.7e-9 * (prec / 64.0).powf(1.7)
}

/// One logarithm or exponential.
pub fn logarithm(prec: f64) -> f64 {
    1.2e-6 + 55.0 * (product(prec) - 30e-9)
}

/// One value of `erf`, `lgamma` or `digamma`, which sum a series of about a term for each bit.
pub fn special_function(prec: f64) -> f64 {
    prec * product(prec)
}

/// Some products in long sums, on balls of this precision or else on doubles; infinite if an array
/// with so many `entries` would take more than some 400 MB.
pub fn of_arrays(products: f64, entries: f64, prec: Option<f64>) -> f64 {
    let (each, bytes) = prec.map_or((3e-10, 8.0), |prec| (product(prec), 80.0 + prec / 8.0));
    if entries * bytes < 4e8 { products * each } else { f64::INFINITY }
}
