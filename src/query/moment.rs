//! The arguments of `moment`: a letter for a hypothesis, a number for a sample, or both.

use indexmap::IndexSet;

use crate::algebra::{Edge, Graph};
use crate::error::{Error, Place, Result};
use crate::formula::Expr;
use crate::limits::MOMENT_FACTORS;
use crate::number::Polynomial;

pub fn moment(factors: &[Expr], place: &Place) -> Result<Polynomial<Graph>> {
    if factors.len() > MOMENT_FACTORS {
        return Err(
            Error::limit(format!("a moment may have at most {MOMENT_FACTORS} factors")).at(place)
        );
    }
    let (mut seen, mut edges) = ([IndexSet::new(), IndexSet::new()], Vec::<Edge>::new());
    for factor in factors {
        let text = factor.place().text();
        let number = text.strip_prefix(|c: char| c.is_ascii_lowercase()).unwrap_or(text);
        if !number.bytes().all(|c| c.is_ascii_digit()) || number.starts_with('0') {
            let message = "a factor of a moment is a small letter for a hypothesis, a number from 1 for a sample, or both, as in `a1`";
            return Err(factor.place().error(message));
        }
        let ends = [&text[..text.len() - number.len()], number];
        edges.push([0, 1].map(|side| match ends[side] {
            "" => Graph::ABSENT,
            name => seen[side].insert_full(name).0 as u8,
        }));
    }
    Ok(Graph::parts(&edges)
        .map_or_else(Polynomial::default, |parts| Polynomial::term(1.into(), parts)))
}
