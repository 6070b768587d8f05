//! The order in which to sum out the vertices of a graph.

use std::collections::HashMap;

use super::{Graph, Side};

pub type Vertex = (Side, u8);

/// Sets of vertices are masks of bits.
struct Search {
    lengths: Vec<f64>,
    /// By the vertices that are left: the least cost of the rest, and the vertex to take next.
    known: HashMap<u32, (f64, usize)>,
}

fn members(set: u32) -> impl Iterator<Item = usize> + Clone {
    (0..u32::BITS as usize).filter(move |at| set >> at & 1 == 1)
}

/// The neighbours of a vertex that is summed out become neighbours of one another.
fn without(neighbours: &[u32], vertex: usize) -> Vec<u32> {
    let joined = |(at, own): (usize, &u32)| match own >> vertex & 1 {
        1 => (own | neighbours[vertex]) & !(1 << vertex | 1 << at),
        _ => *own,
    };
    neighbours.iter().enumerate().map(joined).collect()
}

impl Search {
    fn cost(&mut self, neighbours: &[u32], left: u32) -> f64 {
        if left == 0 || self.known.contains_key(&left) {
            return self.known.get(&left).map_or(0.0, |(cost, _)| *cost);
        }
        let lengths = &self.lengths;
        let step =
            |at: usize| members(neighbours[at] | 1 << at).map(|x| lengths[x]).product::<f64>();
        // Such a vertex merges into a neighbour that is no longer, which makes no later step dearer.
        let is_safe = |at: &usize| match neighbours[*at].count_ones() {
            0 | 1 => true,
            count => count == 2 && members(neighbours[*at]).any(|x| lengths[x] <= lengths[*at]),
        };
        let safe = members(left).filter(is_safe).min_by(|a, b| step(*a).total_cmp(&step(*b)));
        let choices: Vec<_> =
            members(safe.map_or(left, |at| 1 << at)).map(|at| (step(at), at)).collect();
        let mut best = (f64::INFINITY, choices[0].1);
        for (own, at) in choices {
            let total = own + self.cost(&without(neighbours, at), left & !(1 << at));
            best = if total < best.0 { (total, at) } else { best };
        }
        self.known.insert(left, best);
        best.0
    }
}

/// The cheapest, where each side has this many values.
pub fn order(graph: &Graph, lengths: [usize; 2]) -> Vec<Vertex> {
    let mut vertices = indexmap::IndexSet::<Vertex>::new();
    let mut neighbours = vec![0; u32::BITS as usize];
    for edge in graph.edges() {
        let ends = Graph::ends(*edge).into_iter().map(|vertex| vertices.insert_full(vertex).0);
        if let [w, z] = Vec::from_iter(ends)[..] {
            (neighbours[w], neighbours[z]) = (neighbours[w] | 1 << z, neighbours[z] | 1 << w);
        }
    }
    neighbours.truncate(vertices.len());
    let averaged = (0..vertices.len()).filter(|at| Graph::is_averaged(vertices[*at].1));
    let lengths = vertices.iter().map(|(side, _)| lengths[*side as usize] as f64).collect();
    let (mut search, mut left) =
        (Search { lengths, known: HashMap::new() }, averaged.map(|at| 1 << at).sum());
    search.cost(&neighbours, left);
    let next = || {
        let (_, at) = search.known.get(&left)?;
        left &= !(1 << at);
        Some(vertices[*at])
    };
    std::iter::from_fn(next).collect()
}
