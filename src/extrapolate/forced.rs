//! The limit by a transform, basis or order that the caller chose.
//!
//! A method that does not suit the sequence cannot know its own error. So the verdict is always the
//! automatic one, and the error is the automatic error plus twice the distance between the two values.

use strum::VariantArray;

use super::coefficient::Coefficient;
use super::design::Design;
use super::recurrence::Recurrence;
use super::sample::Sample;
use super::search::{Candidate, Form, Search};
use super::size;
use super::verdict::{Limit, Verdict};
use super::{Basis, Choice, Transform, corrections};

pub fn judge(search: &Search, automatic: &Limit, choice: &Choice) -> Verdict {
    let sample = &search.sample;
    let forms = forms(choice);
    // Where the search stopped early, the forms that it left untried had nothing to add.
    let mut candidates: Vec<_> = forms.iter().filter_map(|&form| search.find(form)).collect();
    let untried: Vec<_>;
    if candidates.is_empty() {
        untried = forms.iter().filter_map(|&form| Candidate::new(sample, form)).collect();
        candidates.extend(&untried);
    }
    let estimates = candidates.into_iter().filter_map(|candidate| {
        let estimate = match (choice.by, choice.order) {
            (Transform::Richardson, order) => interpolate(sample, &candidate.fits.design, order),
            (_, Some(order)) => candidate.fits.at_order(order),
            (_, None) => search.limit(candidate, f64::INFINITY),
        };
        Some((candidate, estimate?))
    });
    let Some((candidate, estimate)) = estimates.min_by(|a, b| a.1.error.total_cmp(&b.1.error))
    else {
        return Verdict::Undetermined(
            "the method asked for does not apply to these terms, or needs more of them; leave the choice to `auto`".into(),
        );
    };
    let value = sample.uncentre(&estimate.value);
    let method = candidate.method(sample, &estimate);
    Verdict::Converges(Limit {
        error: size::sum(automatic.error, size::between(&value, &automatic.value) + 1.0),
        value,
        method: match choice.by {
            Transform::Richardson => method.replacen("least-squares", "richardson", 1),
            Transform::Auto | Transform::LeastSquares | Transform::Levin | Transform::Shanks => {
                method
            }
        },
        corrections: corrections::leading(sample, candidate),
    })
}

fn forms(choice: &Choice) -> Vec<Form> {
    let bases = Basis::VARIANTS.iter().copied().map(Form::Basis);
    let recurrences = Recurrence::ALL.into_iter().map(Form::Recurrence);
    let shanks = Form::Recurrence(Recurrence::Shanks);
    match (choice.by, choice.basis) {
        (_, Some(basis)) => vec![Form::Basis(basis)],
        (Transform::Richardson, None) => vec![Form::Basis(Basis::Whole)],
        (Transform::LeastSquares, None) => bases.collect(),
        (Transform::Levin, None) => recurrences.filter(|&form| form != shanks).collect(),
        (Transform::Shanks, None) => vec![shanks],
        (Transform::Auto, None) => bases.chain(recurrences).collect(),
    }
}

/// Richardson's method: the interpolant through the last `order` + 1 terms, by default at the order
/// where it moves least.
fn interpolate(sample: &Sample, design: &Design, order: Option<usize>) -> Option<Coefficient> {
    let mut interpolants = Vec::new();
    design.sweep(sample, &sample.noise, |start, fit| {
        if sample.len() - start <= design.columns.len() {
            interpolants.extend(fit.solutions(0).pop());
        }
    });
    let estimate = |order: usize| {
        let solution = interpolants.get(order)?;
        let near = interpolants
            .iter()
            .take(order + 1 + design.block)
            .skip(order.saturating_sub(design.block));
        let change = size::largest(near.map(|other| size::between(&other.value, &solution.value)));
        let error = size::sum(change, solution.noise);
        Some(Coefficient {
            value: solution.value.clone(),
            error,
            misfit: size::ZERO,
            start: sample.len() - order - 1,
            order,
        })
    };
    match order {
        Some(order) => estimate(order),
        None => (design.least_order..interpolants.len())
            .filter_map(estimate)
            .min_by(|a, b| a.error.total_cmp(&b.error)),
    }
}
