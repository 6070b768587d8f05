//! A finite model whose n is 1/x, for the replica sum to run over series in x.

use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Component, Needs, Statistic, Values, Wanted};
use crate::method::{Shape, replica};
use crate::model::{DataKind, Extent, Finite, Large, Onward, SampleSize};
use crate::number::{Scalar, Series, Variable};

/// n as 1/x. What is exponentially small is `negligible` times the power of x past the last term.
pub fn size<C: Scalar>(
    variable: Variable<C>,
    remainder: u32,
    negligible: C,
    onward: Option<Onward<Series<C>>>,
) -> SampleSize<Series<C>> {
    let (length, prec, x) = (variable.length, variable.prec, Series::variable(variable));
    let negligible = x.remainder(negligible, length as i64 + 1);
    let large = Large { remainder, negligible, length, vanishing: Series::vanishing, onward };
    SampleSize { value: Series::constant(C::one()) / x, extent: Extent::Large(large), prec }
}

/// Why the replica sum gives no series, if it does not.
pub fn obstacle<T: Scalar>(model: &Finite<T>, needs: &Needs) -> Option<&'static str> {
    let has_steps = model.data.kind() == DataKind::Markov && Wanted::new(needs, model).joint;
    replica::obstacle(model, needs)
        .or(has_steps.then_some("on a Markov chain, only the whole-sample measures have one"))
}

/// The fewest replicas that give `needs`.
pub fn least_depth(needs: &Needs) -> usize {
    2 + usize::from(needs.uses(Statistic::Squares))
}

/// Those of a sum over series of `length` balls.
pub fn seconds<T: Scalar>(model: &Finite<T>, needs: &Needs, depth: usize, length: usize) -> f64 {
    let (shape, wanted) = (Shape::of(model), Wanted::new(needs, model));
    let each = replica::seconds(&shape, depth, model.n.prec.into(), wanted);
    each * (length * length) as f64 * shape.laws / 2.0
}

/// The summed and the derived quantities. No size would be small enough to stop at: the bracket
/// at the last level is their remainder.
pub fn values<T: Scalar>(
    model: &Finite<T>,
    parts: Vec<Component<T>>,
    needs: &Needs,
    depth: usize,
    task: Task,
) -> Result<Values<T>> {
    let reach =
        replica::Reach { depth, bits: [f64::INFINITY; 3], bound_from: None, spare_bits: 0.0 };
    let (mut values, _) = replica::of_parts(model, parts, needs, reach, task)?;
    values.add_derived(model, needs)?;
    Ok(values)
}
