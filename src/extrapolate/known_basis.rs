//! The coefficients of an expansion whose functions theory gives.

use rug::Float;

use super::Estimate;
use super::fit::{Fit, Solution};
use super::size::{self, LogSize};
use crate::evidence::{Evidence, Provenance};
use crate::number::expansion::Monomial;
use crate::number::{Order, Real};

/// An error is this many times the change from the two orders before. One of them may be lucky.
const SAFETY: f64 = 4.0;
/// A radius is a bound, and a fit's noise a standard deviation over up to some dozens of them.
const NOISE_FACTOR: f64 = 8.0;
/// What the functions and the fit may lose of the working precision. A power of n loses log2(log n).
const LOST_BITS: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fitting {
    /// Interpolation through the last nodes.
    Richardson,
    /// A fit with more nodes than functions.
    LeastSquares,
    /// Whichever has the smaller error, widened to meet the other if it does not.
    Both,
}

impl Fitting {
    pub fn provenance(self) -> Provenance {
        let name = match self {
            Self::Richardson => "richardson",
            Self::LeastSquares => "least-squares",
            Self::Both => "richardson and least-squares",
        };
        Provenance::of(name).at_best(Evidence::Estimated)
    }
}

/// The values of the functions, with a row for each node.
pub struct Design(Vec<Vec<Float>>);

/// A value, and log2 of its error.
type Candidate = (Float, LogSize);

/// The last of the solutions of rising order, with its error.
fn last_of(solutions: &[Solution]) -> Option<Candidate> {
    let [.., third, second, last] = solutions else { return None };
    let change =
        size::between(&last.value, &second.value).max(size::between(&last.value, &third.value));
    let error = size::sum(change + size::times(SAFETY), last.noise + size::times(NOISE_FACTOR));
    Some((last.value.clone(), error))
}

fn better(a: Option<Candidate>, b: Option<Candidate>) -> Option<Candidate> {
    a.into_iter().chain(b).min_by(|a, b| a.1.total_cmp(&b.1))
}

impl Design {
    /// The nodes rise, and carry the precision.
    pub fn new(nodes: &[Real], functions: &[Monomial]) -> Self {
        let row =
            |n: &Real| functions.iter().map(|f| f.at(n).ball(n.prec()).mid().clone()).collect();
        Self(nodes.iter().map(row).collect())
    }

    /// As many of the first `count` coefficients as the finite `values` at the nodes tell.
    pub fn coefficients(&self, values: &[Real], fitting: Fitting, count: usize) -> Vec<Estimate> {
        let (width, prec) = (self.0[0].len(), self.0[0][0].prec());
        let mut fit = Fit::new(width, prec);
        let (mut interpolants, mut best) = (vec![Vec::new(); count], vec![[None, None]; count]);
        // The nodes are fed from the last, so each step gives a longer window and a higher order.
        for (rows, (functions, value)) in (1usize..).zip(self.0.iter().zip(values).rev()) {
            let ball = value.ball(prec);
            let rounding = value.log2_size().max(-1e9) - f64::from(prec) + LOST_BITS;
            let noise = ball.radius().log2().max(rounding);
            fit.push(&mut [&functions[..], &[Float::with_val(prec, ball.mid())]].concat(), noise);
            for k in 0..count.min(rows).min(width) {
                let (solutions, [richardson, least_squares]) = (fit.solutions(k), &mut best[k]);
                if rows <= width {
                    interpolants[k].extend(solutions.last().cloned());
                    *richardson = better(richardson.take(), last_of(&interpolants[k]));
                }
                *least_squares =
                    better(least_squares.take(), last_of(&solutions[k..width.min(rows - 1)]));
            }
        }
        let chosen = |[richardson, least_squares]: [Option<Candidate>; 2]| match fitting {
            Fitting::Richardson => richardson,
            Fitting::LeastSquares => least_squares,
            Fitting::Both => {
                let (a, b) = richardson.zip(least_squares)?;
                let (distance, reach) = (size::between(&a.0, &b.0), size::sum(a.1, b.1));
                better(Some(a), Some(b)).map(|(value, error)| {
                    (value, if distance > reach { distance + 1.0 } else { error })
                })
            }
        };
        best.into_iter()
            .map_while(chosen)
            .map(|(value, error)| Estimate::new(&value, error))
            .collect()
    }
}
