//! The leading terms of the distance from the limit.

use rug::Float;
use rug::ops::Pow;

use super::coefficient::{Coefficient, Fits};
use super::design::{Design, Monomial};
use super::sample::Sample;
use super::search::{Candidate, Form};
use super::{Basis, Correction, Estimate, growth, size};

/// Coefficients are fitted for this many functions, rounded up to whole blocks.
const FUNCTIONS: usize = 4;

/// The first few terms whose coefficients are clearly not zero. A recurrence has none to give.
pub fn leading(sample: &Sample, candidate: &Candidate) -> Vec<Correction> {
    let Form::Basis(basis) = candidate.form else { return Vec::new() };
    let last = Float::with_val(sample.prec, &sample.n[sample.len() - 1]);
    let mut design = candidate.fits.design.clone();
    let terms: Vec<(String, Float)> = match (basis.pattern(), &candidate.exponent) {
        (Some((block, step)), _) => {
            let monomials = (0..).flat_map(|k| {
                block.iter().map(move |m| Monomial { halves: m.halves - 2 * step * k, ..*m })
            });
            let monomials: Vec<_> =
                monomials.take(FUNCTIONS.next_multiple_of(block.len())).collect();
            unscale_logs(sample, &mut design, &monomials, &last);
            monomials.iter().map(|m| (m.to_string(), last.clone().sqrt().pow(-m.halves))).collect()
        }
        // The first column is the step in the exponent. Only the leading power is given, as the rest lean on it.
        (None, Some(a)) => {
            design.columns.swap(1, 2);
            vec![(
                format!("1/n^{}", growth::decimal(a.value.to_f64(), a.error.exp2())),
                last.clone().pow(&a.value),
            )]
        }
        (None, None) => Vec::new(),
    };
    let fits = Fits::new(sample, design, 1..=terms.len());
    let correction = |((term, scale), column): ((String, Float), usize)| {
        let Coefficient { value, error, .. } =
            fits.best(sample, column).filter(|c| c.exceeds(2.0))?;
        // An error δ in the exponent moves the coefficient by the factor n^δ.
        let shift = candidate
            .exponent
            .as_ref()
            .map_or(size::ZERO, |a| a.error + size::of(&last.clone().ln()));
        let error = size::sum(error, size::of(&value) + shift) + size::of(&scale);
        Some(Correction { term, coefficient: Estimate::new(&(value * scale), error) })
    };
    let mut terms: Vec<_> = terms.into_iter().zip(1..).collect();
    // Within a block, each power of log n outweighs the one before.
    if matches!(basis, Basis::Log | Basis::LogSquared) {
        terms.chunks_mut(fits.design.block).for_each(<[_]>::reverse);
    }
    terms.into_iter().filter_map(correction).collect()
}

/// Writes the leading columns with log n in place of log x, which spans the same in whole blocks.
fn unscale_logs(sample: &Sample, design: &mut Design, monomials: &[Monomial], last: &Float) {
    let with_logs =
        design.columns[1..].iter_mut().zip(monomials).filter(|(_, monomial)| monomial.logs > 0);
    for (column, monomial) in with_logs {
        let shift = last.clone().ln();
        for ((entry, x), log) in column.iter_mut().zip(&sample.x).zip(sample.log_x()) {
            *entry = x.clone().pow(monomial.halves / 2) * (log.clone() + &shift).pow(monomial.logs);
        }
    }
    design.least_order = design.least_order.max(design.block);
}
