//! A moment as a bipartite multigraph: an edge is a factor c(w, z), and each vertex is averaged over.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::sync::Arc;

use crate::limits::MOMENT_FACTORS;
use crate::number::{Polynomial, Product};

/// The labels of a hypothesis and of a sample.
pub type Edge = [u8; 2];

/// Which end of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Hypothesis,
    Sample,
}

/// Edges that hang together through averaged vertices, in the one labelling that all isomorphic graphs share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph(Arc<[Edge]>);

/// Each averaged vertex has two edges at least.
const MOST_VERTICES: usize = MOMENT_FACTORS / 2;

impl Side {
    pub const BOTH: [Self; 2] = [Self::Hypothesis, Self::Sample];
}

impl Graph {
    /// The label of a vertex that is not averaged over: the index of an array.
    pub const ROOT: u8 = u8::MAX;
    /// The label of an end that is missing. The loss is the sum of the four kinds of edge: c(w, z), a
    /// function of w and one of z, all with mean zero, and the mean risk.
    pub const ABSENT: u8 = u8::MAX - 1;

    pub fn is_averaged(label: u8) -> bool {
        label < Self::ABSENT
    }

    /// The mean of a product of at most [`MOMENT_FACTORS`] factors, as a product of connected graphs. `None` if it is zero.
    pub fn parts(edges: &[Edge]) -> Option<Product<Self>> {
        let touch = |a: &Edge, b: &Edge, end: usize| a[end] == b[end] && Self::is_averaged(a[end]);
        let is_alone =
            |edge, end| edges.iter().filter(|other| touch(edge, other, end)).count() == 1;
        // Every factor has mean zero in each of its variables.
        if edges.iter().any(|edge| is_alone(edge, 0) || is_alone(edge, 1)) {
            return None;
        }
        let (mut left, mut product) = (edges.to_vec(), Product::ONE);
        while let Some(first) = left.pop() {
            let (mut part, mut visited) = (vec![first], 0);
            while let Some(&edge) = part.get(visited) {
                part.extend(left.extract_if(.., |x| touch(&edge, x, 0) || touch(&edge, x, 1)));
                visited += 1;
            }
            product = product.times(&Product::of(Self::labelled(&part), 1));
        }
        Some(product)
    }

    /// Orders the hypotheses so that the matrix of multiplicities, with its columns sorted, is the greatest.
    ///
    /// Its first rows depend only on the hypotheses that come first, so each place is filled in turn, keeping all ties.
    fn labelled(edges: &[Edge]) -> Self {
        let [hypotheses, samples] = Side::BOTH.map(|side| averaged(edges, side));
        let count = |edge: Edge| edges.iter().filter(|own| **own == edge).count() as u8;
        let row = |w: u8| Row {
            fixed: [Self::ROOT, Self::ABSENT].map(|z| count([w, z])),
            entries: std::array::from_fn(|at| samples.get(at).map_or(0, |z| count([w, *z]))),
        };
        let rows: Vec<Row> = hypotheses.iter().map(|w| row(*w)).collect();
        let mut ties = vec![Start::default().above(&row(Self::ROOT)).above(&row(Self::ABSENT))];
        for _ in &rows {
            let (mut best, mut next) = (None, Vec::new());
            for start in &ties {
                let unused = (0..rows.len()).filter(|at| !start.order.contains(at));
                for at in unused.clone() {
                    if unused.clone().any(|other| other < at && rows[other] == rows[at]) {
                        continue;
                    }
                    let mut longer = start.above(&rows[at]);
                    let rank = Some((rows[at].fixed, longer.sorted_columns()));
                    if rank > best {
                        (best, next) = (rank, Vec::new());
                    }
                    if rank == best {
                        longer.order = [&start.order[..], &[at]].concat();
                        next.push(longer);
                    }
                }
            }
            ties = next;
        }
        let mut columns: Vec<usize> = (0..samples.len()).collect();
        columns.sort_by_key(|at| Reverse(ties[0].columns[*at]));
        let renamed = |label: u8, labels: &[u8], order: &[usize]| {
            order.iter().position(|at| labels[*at] == label).map_or(label, |place| place as u8)
        };
        let edge = |&[w, z]: &Edge| {
            [renamed(w, &hypotheses, &ties[0].order), renamed(z, &samples, &columns)]
        };
        let mut edges: Vec<Edge> = edges.iter().map(edge).collect();
        edges.sort_unstable();
        Self(edges.into())
    }

    /// The loss at the roots that it `has`, and its mean over the other side.
    pub fn loss(has: [bool; 2]) -> Polynomial<Self> {
        let ends = |has: bool| [Self::ABSENT].into_iter().chain(has.then_some(Self::ROOT));
        let mut total = Polynomial::default();
        for (w, z) in ends(has[0]).flat_map(|w| ends(has[1]).map(move |z| (w, z))) {
            total.add_term(1.into(), Product::of(Self([[w, z]].into()), 1));
        }
        total
    }

    /// Those that an edge has.
    pub(super) fn ends(edge: Edge) -> Vec<(Side, u8)> {
        Side::BOTH.into_iter().zip(edge).filter(|(_, label)| *label != Self::ABSENT).collect()
    }

    pub fn edges(&self) -> &[Edge] {
        &self.0
    }

    pub fn has_root(&self, side: Side) -> bool {
        self.0.iter().any(|edge| edge[side as usize] == Self::ROOT)
    }

    /// The mean of the product of `factors` over their root on `side`, as in [`Self::parts`].
    pub fn mean(factors: &[&Self], side: Side) -> Option<Product<Self>> {
        // The root becomes vertex 0, and the others get labels that no two factors share.
        let mut edges = Vec::new();
        for factor in factors {
            let offset = edges.len() as u8 + 1;
            let label = |edge: &Edge, end: Side| match edge[end as usize] {
                Self::ROOT if end == side => 0,
                fixed @ (Self::ROOT | Self::ABSENT) => fixed,
                own => own + offset,
            };
            edges.extend(factor.0.iter().map(|edge| Side::BOTH.map(|end| label(edge, end))));
        }
        Self::parts(&edges)
    }

    /// Whether it is plainly the mean of a square: given the vertices of one side, those of the other
    /// are independent, and each has an even product of factors or a twin.
    pub fn is_square(&self) -> bool {
        Side::BOTH.into_iter().any(|side| {
            let neighbours = |label: u8| -> Vec<u8> {
                let own = self.0.iter().filter(|edge| edge[side as usize] == label);
                own.map(|edge| edge[1 - side as usize]).collect()
            };
            let is_even = |list: &Vec<u8>| list.chunks(2).all(|pair| pair.get(1) == Some(&pair[0]));
            let mut odd: Vec<_> = averaged(&self.0, side).into_iter().map(neighbours).collect();
            odd.retain(|list| !is_even(list));
            odd.sort();
            [Self::ROOT, Self::ABSENT].map(neighbours).iter().all(is_even)
                && odd.chunks(2).all(|pair| pair.get(1) == Some(&pair[0]))
        })
    }
}

/// The labels of the vertices on one side that are averaged over.
fn averaged(edges: &[Edge], side: Side) -> Vec<u8> {
    let mut labels: Vec<u8> = edges.iter().map(|edge| edge[side as usize]).collect();
    labels.retain(|label| Graph::is_averaged(*label));
    labels.sort_unstable();
    labels.dedup();
    labels
}

/// The multiplicities of the edges at one hypothesis.
#[derive(PartialEq)]
struct Row {
    /// To the root and to no sample.
    fixed: [u8; 2],
    entries: [u8; MOST_VERTICES],
}

/// The first rows of a matrix of multiplicities.
#[derive(Default)]
struct Start {
    order: Vec<usize>,
    /// Each as a number, with a digit for each row.
    columns: [u128; MOST_VERTICES],
}

impl Start {
    fn above(&self, row: &Row) -> Self {
        let base = MOMENT_FACTORS as u128 + 1;
        let column = |at: usize| self.columns[at] * base + u128::from(row.entries[at]);
        Self { order: Vec::new(), columns: std::array::from_fn(column) }
    }

    fn sorted_columns(&self) -> [u128; MOST_VERTICES] {
        let mut columns = self.columns;
        columns.sort_unstable_by_key(|column| Reverse(*column));
        columns
    }
}

/// Fewer factors come first.
impl Ord for Graph {
    fn cmp(&self, other: &Self) -> Ordering {
        let bytes = |graph| <[Edge]>::as_flattened(graph);
        self.0.len().cmp(&other.0.len()).then_with(|| bytes(&self.0).cmp(bytes(&other.0)))
    }
}

impl PartialOrd for Graph {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// One with no root, in the language of formulas.
impl fmt::Display for Graph {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let factor = |&[w, z]: &Edge| {
            let letter = Self::is_averaged(w).then(|| char::from(b'a' + w).to_string());
            let number = Self::is_averaged(z).then(|| (z + 1).to_string());
            letter.into_iter().chain(number).collect::<String>()
        };
        match &self.0[..] {
            [[Self::ABSENT, Self::ABSENT]] => out.write_str("mean_w(risk)"),
            edges => write!(out, "moment({})", Vec::from_iter(edges.iter().map(factor)).join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relabelling_changes_nothing() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut nonzero = 0;
        for _ in 0..10_000 {
            let mut labels = [[0, 1, 2, 3, Graph::ROOT, Graph::ABSENT]; 2];
            let ends: Vec<[usize; 2]> =
                (0..rng.usize(6..16)).map(|_| [rng.usize(..6), rng.usize(..6)]).collect();
            let parts = |labels: [[u8; 6]; 2]| {
                Graph::parts(&Vec::from_iter(
                    ends.iter().map(|[w, z]| [labels[0][*w], labels[1][*z]]),
                ))
            };
            let first = parts(labels);
            labels.iter_mut().for_each(|side| rng.shuffle(&mut side[..4]));
            assert_eq!(parts(labels), first);
            nonzero += usize::from(first.is_some());
        }
        assert!(nonzero > 200);
    }

    #[test]
    fn squares_are_told() {
        let is_square = |edges: &[Edge]| Graph::parts(edges).unwrap().factors()[0].0.is_square();
        assert!(is_square(&[[0, 0], [0, 0]]) && is_square(&[[0, 0], [0, 1], [1, 0], [1, 1]]));
        assert!(!is_square(&[[0, 0]; 3]) && !is_square(&[[0, 0], [0, 0], [0, Graph::ABSENT]]));
        assert!(!is_square(&[[0, 0], [0, 0], [0, 1], [1, 1], [1, 1]]));
    }
}
