//! What a class of terms can come to, and what the terms from some degree on leave. Everything is rounded up.

use std::f64::consts::LOG2_E;

use rug::Float;

use super::class::{Class, Mean};
use crate::measure::Component;
use crate::number::{Magnitude, Quick};

/// No expansion goes further.
pub const HIGHEST_DEGREE: usize = 48;
/// The half-width of the strip in which the posterior has no pole, in units of 1/(max u - min u). It is
/// below pi, and exact in binary.
const THETA: f64 = 2.75;
/// At least 1/cos(THETA/2).
const SECANT: f64 = 5.15;

/// The sizes of one component's numbers.
pub struct Bounds {
    /// At least any |exponent|.
    pub largest: Magnitude,
    /// At least the variance of any hypothesis's exponents.
    variance: Magnitude,
    /// At least 1/n, and 1/p_w for any w.
    over_n: Magnitude,
    over_least_mass: Magnitude,
    hypotheses: Magnitude,
}

fn whole(k: usize) -> Magnitude {
    Magnitude::of_double(k as f64)
}

fn raised(x: Magnitude, power: usize) -> Magnitude {
    (0..power).fold(whole(1), |product, _| product * x)
}

fn total(terms: impl Iterator<Item = Magnitude>) -> Magnitude {
    terms.fold(Magnitude::ZERO, |total, term| total + term)
}

pub fn most(sizes: impl Iterator<Item = Magnitude>) -> Magnitude {
    sizes.fold(Magnitude::ZERO, |most, size| if size > most { size } else { most })
}

/// The numbers that belong to a mean, and to no model.
pub struct Counts {
    mean: Mean,
    /// By degree, the sum of the sizes of its coefficients in u.
    coefficients: Vec<Magnitude>,
    /// By degree and number of samples, the ways to deal out the factors.
    ways: Vec<Vec<Magnitude>>,
}

impl Counts {
    /// With d = e^x - 1 - x, the coefficients are those of -log(1 - d), or of (e^x/(1 - d))^power.
    pub fn new(mean: Mean) -> Self {
        let factorials = (1..).scan(whole(1), |x, k| Some(std::mem::replace(x, x.over(whole(k)))));
        let exp: Vec<Magnitude> = factorials.take(HIGHEST_DEGREE + 1).collect();
        let mut reciprocal = vec![whole(1)];
        for k in 1..=HIGHEST_DEGREE {
            reciprocal.push(total((2..=k).map(|j| exp[j] * reciprocal[k - j])));
        }
        let times = |a: &[Magnitude], b: &[Magnitude]| {
            Vec::from_iter((0..a.len()).map(|k| total((0..=k).map(|j| a[j] * b[k - j]))))
        };
        let coefficients = match mean.power {
            // Its derivative is (e^x - 1)/(1 - d).
            0 => (0..=HIGHEST_DEGREE)
                .map(|k| {
                    total((1..k).map(|j| exp[j] * reciprocal[k - 1 - j])).over(whole(k.max(1)))
                })
                .collect(),
            power => (1..power)
                .fold(times(&exp, &reciprocal), |x, _| times(&times(&x, &exp), &reciprocal)),
        };
        // The last factor joins a sample that has enough without it, or shares one with just one other.
        let mut ways = vec![vec![Magnitude::ZERO; HIGHEST_DEGREE / 2 + 1]; HIGHEST_DEGREE + 1];
        ways[0][0] = whole(1);
        for d in 1..=HIGHEST_DEGREE {
            for b in 0..=d / 2 {
                let paired =
                    if b > 0 { whole(d - 1) * ways[d - 2][b - 1] } else { Magnitude::ZERO };
                ways[d][b] = whole(b + usize::from(mean.is_given)) * ways[d - 1][b] + paired;
            }
        }
        Self { mean, coefficients, ways }
    }

    /// At least the sum of the sizes of the coefficients in the polynomial of a class.
    pub fn weight(&self, class: Class) -> Magnitude {
        self.coefficients[class.degree] * self.ways[class.degree][class.samples]
    }
}

impl Bounds {
    pub fn new(part: &Component<Quick>, n: &rug::Integer) -> Self {
        let (size, rows, law) = (Quick::largest, &part.centred.exponents, &part.law);
        let variance = |row: &Vec<Quick>| {
            total(row.iter().zip(law).map(|(x, mass)| raised(size(x), 2) * size(mass)))
        };
        let below_n = Float::with_val_round(53, n, rug::float::Round::Down).0;
        Self {
            largest: most(rows.iter().flatten().map(size)),
            variance: most(rows.iter().map(variance)),
            over_n: whole(1).over(Magnitude::below(&below_n)),
            over_least_mass: most(
                part.centred.limit.iter().map(|p| whole(1).over(p.real().ball(0).smallest())),
            ),
            hypotheses: whole(rows.len()),
        }
    }

    /// At least the mean of one product of factors, times the weight of its class. By Cauchy and
    /// Schwarz, two factors on a sample give the variance at most.
    fn product(&self, class: Class) -> Magnitude {
        let others = raised(self.largest, class.degree - 2 * class.samples);
        raised(self.variance, class.samples) * others * raised(self.over_n, class.order())
    }

    /// At least the size of a class, with its weight.
    pub fn of_class(&self, counts: &Counts, class: Class) -> Magnitude {
        counts.weight(class) * self.product(class)
    }

    /// The same, had every factor the size `unit`.
    pub fn at_unit(&self, counts: &Counts, class: Class, unit: Magnitude) -> Magnitude {
        counts.weight(class) * raised(unit, class.degree) * raised(self.over_n, class.order())
    }

    /// At least what the terms below an even `degree` leave of the mean; for log V, also of its slope.
    ///
    /// With r = max u - min u, Cauchy's estimate makes that a constant times (r/THETA)^degree, and
    /// r^degree is at most 2^(degree - 1) times the sum of u_w^degree.
    pub fn remainder(&self, counts: &Counts, degree: usize) -> Magnitude {
        let [theta, secant] = [THETA, SECANT].map(Magnitude::of_double);
        let constant = match counts.mean.power {
            0 => (theta * secant).over(whole(2)),
            power => {
                let bits = ((self.largest + theta).to_f64() * LOG2_E).ceil() + 1.0;
                let by_size = if bits < 1e9 {
                    Magnitude::power_of_two(bits as i64)
                } else {
                    Magnitude::INFINITY
                };
                let ratio =
                    if by_size < self.over_least_mass { by_size } else { self.over_least_mass };
                raised(ratio * secant, power as usize)
            }
        };
        let moment = counts
            .mean
            .classes(degree)
            .map(|class| counts.ways[degree][class.samples] * self.product(class));
        (constant * raised(whole(2).over(theta), degree) * self.hypotheses * total(moment))
            .over(whole(2))
    }
}
