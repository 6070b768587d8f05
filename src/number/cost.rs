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
