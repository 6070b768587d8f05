//! The values of moments on one model. Vertices are summed out one at a time, and equal steps are shared.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::elimination::{self, Vertex};
use super::{Graph, Side};
use crate::budget::Task;
use crate::error::Result;
use crate::number::{Arithmetic, Polynomial, Real, cost, dot, products};

/// A step with fewer products is not worth a second thread.
const FEW_PRODUCTS: f64 = 5e4;

/// The numbers that moments are made of.
pub struct Factors<T> {
    /// The laws of a hypothesis and of a sample.
    pub laws: [Vec<T>; 2],
    /// For each kind of edge, by whether it has a hypothesis and whether it has a sample; row by row.
    pub edges: [[Vec<T>; 2]; 2],
}

/// How an array is made from earlier ones, which are known by their numbers.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    Edge([bool; 2]),
    /// The same entries, with these axes in turn.
    Transposed(usize, Vec<usize>),
    /// Entry by entry.
    Product([usize; 2]),
    /// The mean of a product over the last axis of every factor. Each comes with the places of its other axes in the result.
    Mean(Side, Vec<(usize, Vec<usize>)>),
}

/// An array, with the vertex that each of its axes stands for.
#[derive(Clone)]
struct Factor {
    step: usize,
    vertices: Vec<Vertex>,
}

struct Node {
    shape: Vec<usize>,
    /// How often its value has yet to be read.
    uses: usize,
}

/// A plan for the values of some polynomials in moments.
pub struct Contraction {
    lengths: [usize; 2],
    steps: IndexMap<Step, Node>,
    /// Their terms.
    polynomials: Vec<Vec<(rug::Rational, Vec<Factor>)>>,
}

impl Step {
    fn inputs(&self) -> Vec<usize> {
        match self {
            Self::Edge(_) => Vec::new(),
            Self::Transposed(step, _) => vec![*step],
            Self::Product(steps) => steps.to_vec(),
            Self::Mean(_, factors) => factors.iter().map(|(step, _)| *step).collect(),
        }
    }
}

impl Contraction {
    /// For a model with these numbers of hypotheses and outcomes.
    pub fn new<'a>(
        lengths: [usize; 2],
        all: impl IntoIterator<Item = &'a Polynomial<Graph>>,
    ) -> Self {
        let mut plan = Self { lengths, steps: IndexMap::new(), polynomials: Vec::new() };
        let mut known = std::collections::BTreeMap::new();
        for polynomial in all {
            let mut terms = Vec::new();
            for (graphs, coefficient) in polynomial.terms() {
                let mut factors = Vec::new();
                for (graph, power) in graphs.factors() {
                    let factor: &Factor =
                        known.entry(graph).or_insert_with(|| plan.contracted(graph));
                    plan.steps[factor.step].uses += *power as usize;
                    factors.extend(std::iter::repeat_n(factor.clone(), *power as usize));
                }
                terms.push((coefficient.clone(), factors));
            }
            plan.polynomials.push(terms);
        }
        plan
    }

    fn factor(&mut self, step: Step, vertices: Vec<Vertex>) -> Factor {
        let shape = vertices.iter().map(|(side, _)| self.lengths[*side as usize]).collect();
        let (at, inputs) = (self.steps.get_index_of(&step), step.inputs());
        let step = at.unwrap_or_else(|| {
            inputs.into_iter().for_each(|input| self.steps[input].uses += 1);
            self.steps.insert_full(step, Node { shape, uses: 0 }).0
        });
        Factor { step, vertices }
    }

    /// With its axes in the order in which their vertices stand in `order`.
    fn arranged(&mut self, factor: Factor, order: &[Vertex]) -> Factor {
        let axes: Vec<usize> = order
            .iter()
            .filter_map(|vertex| factor.vertices.iter().position(|x| x == vertex))
            .collect();
        let vertices = axes.iter().map(|axis| factor.vertices[*axis]).collect();
        if axes.is_sorted() {
            factor
        } else {
            self.factor(Step::Transposed(factor.step, axes), vertices)
        }
    }

    /// Adds `new` to `factors`, of which no two have the same vertices.
    fn include(&mut self, factors: &mut Vec<Factor>, new: Factor) {
        let is_alike = |x: &Factor| {
            x.vertices.len() == new.vertices.len()
                && x.vertices.iter().all(|v| new.vertices.contains(v))
        };
        let Some(at) = factors.iter().position(is_alike) else { return factors.push(new) };
        let mut pair = [factors[at].clone(), new];
        pair.sort_by_key(|factor| factor.step);
        let [first, second] = pair;
        let second = self.arranged(second, &first.vertices);
        factors[at] = self.factor(Step::Product([first.step, second.step]), first.vertices);
    }

    /// An array over the roots.
    fn contracted(&mut self, graph: &Graph) -> Factor {
        let mut factors = Vec::new();
        for edge in graph.edges() {
            let own = self
                .factor(Step::Edge(edge.map(|label| label != Graph::ABSENT)), Graph::ends(*edge));
            self.include(&mut factors, own);
        }
        for vertex in elimination::order(graph, self.lengths) {
            factors.sort_by_key(|factor| factor.step);
            let mut kept = Vec::new();
            for own in
                factors.iter().filter(|x| x.vertices.contains(&vertex)).flat_map(|x| &x.vertices)
            {
                kept.extend((*own != vertex && !kept.contains(own)).then_some(*own));
            }
            let order = [&kept[..], &[vertex]].concat();
            let mut summed = Vec::new();
            for factor in factors.extract_if(.., |x| x.vertices.contains(&vertex)) {
                let Factor { step, vertices } = self.arranged(factor, &order);
                summed.push((
                    step,
                    (0..kept.len()).filter(|at| vertices.contains(&kept[*at])).collect(),
                ));
            }
            let mean = self.factor(Step::Mean(vertex.0, summed), kept);
            self.include(&mut factors, mean);
        }
        self.arranged(factors.remove(0), &Side::BOTH.map(|side| (side, Graph::ROOT)))
    }

    fn products_of(&self, step: &Step, node: &Node) -> f64 {
        let summed = if let Step::Mean(side, _) = step { self.lengths[*side as usize] } else { 1 };
        node.shape.iter().map(|length| *length as f64).product::<f64>() * summed as f64
    }

    fn products(&self) -> f64 {
        self.steps.iter().map(|(step, node)| self.products_of(step, node)).sum()
    }

    /// Those of its run on one thread, on balls of this precision or else on doubles; infinite if an array would be too large.
    pub fn seconds(&self, prec: Option<u32>) -> f64 {
        let entries = |node: &Node| node.shape.iter().map(|length| *length as f64).product::<f64>();
        cost::of_arrays(
            self.products(),
            self.steps.values().map(entries).fold(0.0, f64::max),
            prec.map(f64::from),
        )
    }

    /// Each polynomial as an array, row by row, over those of the two roots that it `has`.
    pub fn run<T: Arithmetic>(
        mut self,
        factors: &Factors<T>,
        has: [bool; 2],
        prec: u32,
        task: Task,
    ) -> Result<Vec<Vec<T>>> {
        let [rows, columns] = [0, 1].map(|side| if has[side] { self.lengths[side] } else { 1 });
        let (polynomials, values) =
            (std::mem::take(&mut self.polynomials), vec![None; self.steps.len()]);
        let mut run =
            Run { task: task.part(1.0 / self.products().max(1.0)), plan: self, factors, values };
        let mut found = Vec::new();
        for terms in polynomials {
            let mut total = vec![T::zero(); rows * columns];
            for (coefficient, parts) in terms {
                // The products of the factors with no root, with that of a hypothesis, of a sample, and both.
                let mut by_roots: [Option<Vec<T>>; 4] = Default::default();
                by_roots[0] = Some(vec![T::from_real(Real::exact(coefficient, prec))]);
                for Factor { step, vertices } in parts {
                    let own = &mut by_roots
                        [vertices.iter().map(|(side, _)| 1 << *side as usize).sum::<usize>()];
                    let value = run.value(step)?;
                    *own = Some(
                        own.as_ref().map_or_else(|| value.to_vec(), |own| products(own, &value)),
                    );
                }
                add_term(&mut total, columns, by_roots);
            }
            found.push(total);
        }
        Ok(found)
    }
}

fn add_term<T: Arithmetic>(total: &mut [T], columns: usize, by_roots: [Option<Vec<T>>; 4]) {
    let [Some(number), by_row, by_column, by_both] = by_roots else { return };
    for (w, row) in total.chunks_mut(columns).enumerate() {
        let scale = by_row.iter().fold(number[0].clone(), |scale, by_row| scale * &by_row[w]);
        let own = by_both
            .iter()
            .map(|entries| &entries[w * columns..][..columns])
            .chain(by_column.as_deref());
        match product_of(own) {
            Some(entries) => {
                row.iter_mut().zip(&*entries).for_each(|(x, y)| x.add_product(&scale, y))
            }
            None => row.iter_mut().for_each(|x| *x += &scale),
        }
    }
}

/// Entry by entry; `None` of no rows.
fn product_of<'a, T: Arithmetic>(rows: impl Iterator<Item = &'a [T]>) -> Option<Cow<'a, [T]>> {
    rows.map(Cow::Borrowed).reduce(|a, b| products(&a, &b).into())
}

struct Run<'a, T> {
    plan: Contraction,
    factors: &'a Factors<T>,
    /// Each is kept from its first use to its last.
    values: Vec<Option<Arc<[T]>>>,
    /// That of one product.
    task: Task<'a>,
}

impl<T: Arithmetic> Run<'_, T> {
    fn value(&mut self, at: usize) -> Result<Arc<[T]>> {
        let value = self.values[at].take().map_or_else(|| self.computed(at), Ok)?;
        self.plan.steps[at].uses -= 1;
        self.values[at] = (self.plan.steps[at].uses > 0).then(|| value.clone());
        Ok(value)
    }

    fn computed(&mut self, at: usize) -> Result<Arc<[T]>> {
        let inputs = self.plan.steps.keys()[at].inputs();
        let inputs =
            inputs.into_iter().map(|input| self.value(input)).collect::<Result<Vec<_>>>()?;
        let (step, node) = (&self.plan.steps.keys()[at], &self.plan.steps[at]);
        let cost = self.plan.products_of(step, node);
        self.task.advance(cost)?;
        Ok(match step {
            Step::Edge([w, z]) => self.factors.edges[usize::from(*w)][usize::from(*z)][..].into(),
            Step::Product(_) => products(&inputs[0], &inputs[1]).into(),
            Step::Transposed(input, axes) => {
                let stride = |axis: usize| {
                    self.plan.steps[*input].shape[axis + 1..].iter().product::<usize>()
                };
                let mut offsets = vec![0];
                for (axis, length) in axes.iter().zip(&node.shape) {
                    let stride = stride(*axis);
                    offsets = offsets
                        .iter()
                        .flat_map(|x| (0..*length).map(move |at| x + at * stride))
                        .collect();
                }
                offsets.into_iter().map(|offset| inputs[0][offset].clone()).collect()
            }
            Step::Mean(side, factors) => {
                let factors =
                    inputs.iter().zip(factors).map(|(values, (_, axes))| (&**values, &axes[..]));
                let (law, shape) = (&self.factors.laws[*side as usize], &node.shape[..]);
                let mean = Mean { factors: factors.collect(), shape, length: law.len() };
                mean.values(law, cost > FEW_PRODUCTS, self.task)?.into()
            }
        })
    }
}

/// One [`Step::Mean`].
struct Mean<'a, T> {
    factors: Vec<(&'a [T], &'a [usize])>,
    shape: &'a [usize],
    length: usize,
}

impl<T: Arithmetic> Mean<'_, T> {
    /// The rows of the factors that the last entry of `index` settles.
    fn rows(&self, index: &[usize]) -> impl Iterator<Item = &[T]> {
        let is_settled =
            move |axes: &[usize]| axes.last().map_or(0, |last| last + 1) == index.len();
        self.factors.iter().filter(move |(_, axes)| is_settled(axes)).map(move |(values, axes)| {
            let row = axes.iter().fold(0, |row, axis| row * self.shape[*axis] + index[*axis]);
            &values[row * self.length..][..self.length]
        })
    }

    fn values(&self, law: &[T], is_long: bool, task: Task) -> Result<Vec<T>> {
        let mut values = Vec::new();
        if !is_long || self.shape.is_empty() {
            self.fill(law, &mut Vec::new(), &mut values);
            return Ok(values);
        }
        let weights = self.rows(&[]).fold(law.to_vec(), |weights, row| products(&weights, row));
        let slice = |first: usize| {
            let mut values = Vec::new();
            self.fill(&weights, &mut vec![first], &mut values);
            task.advance(0.0).map(|()| values)
        };
        let slices: Vec<Vec<T>> =
            (0..self.shape[0]).into_par_iter().map(slice).collect::<Result<_>>()?;
        Ok(slices.into_iter().flatten().collect())
    }

    /// The entries that begin with `index`, given the product of the factors that its start settles.
    fn fill(&self, weights: &[T], index: &mut Vec<usize>, values: &mut Vec<T>) {
        let row = product_of(self.rows(index));
        let Some(length) = self.shape.get(index.len()) else {
            return values.extend(row.map(|row| T::dot(weights, &row)));
        };
        let weights = row.map_or(Cow::Borrowed(weights), |row| products(weights, &row).into());
        for at in 0..*length {
            index.push(at);
            self.fill(&weights, index, values);
            index.pop();
        }
    }
}

impl<T: Arithmetic> Factors<T> {
    /// Those of a `loss`, given row by row.
    pub fn of_loss(loss: &[T], laws: [Vec<T>; 2]) -> Self {
        let rows = || loss.chunks(laws[1].len());
        let risks: Vec<T> = rows().map(|row| dot(row, &laws[1])).collect();
        let mean = dot(&risks, &laws[0]);
        let column = |z: usize| dot(rows().map(|row| &row[z]), &laws[0]) - &mean;
        let columns: Vec<T> = (0..laws[1].len()).map(column).collect();
        let centred = |(row, risk): (&[T], &T)| {
            Vec::from_iter(row.iter().zip(&columns).map(|(x, column)| x.clone() - risk - column))
        };
        let centred = rows().zip(&risks).flat_map(centred).collect();
        let risks = risks.into_iter().map(|risk| risk - &mean).collect();
        Self { laws, edges: [[vec![mean], columns], [risks, centred]] }
    }

    /// With no factor but the centred `table`.
    pub fn centred(table: Vec<T>, laws: [Vec<T>; 2]) -> Self {
        Self { laws, edges: [Default::default(), [Vec::new(), table]] }
    }

    pub fn lengths(&self) -> [usize; 2] {
        self.laws.each_ref().map(Vec::len)
    }
}
