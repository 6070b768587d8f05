//! Parts of a formula that are taken on another model: at gamma = inf, or on each law of a mixture.

use super::Table;
use crate::error::{Error, Place, Result};
use crate::evidence::{Known, Provenance};
use crate::family::{AtSize, Family};
use crate::formula::{Array, Expr, Formula};
use crate::measure::{Atoms, Question, Symbol, Variant};
use crate::model::Data;
use crate::number::{Real, sum};

pub fn atoms(table: &Table, request: &AtSize) -> Result<Known<Atoms<Real>>> {
    let mut atoms = Known::new(Atoms::default(), Provenance::FORMULA);
    for part in
        request.question.outermost(|part| matches!(part.as_symbol(), Some(Symbol::Variant(_))))
    {
        atoms = atoms.zip(value(table, request, part)?).map(|(mut atoms, value)| {
            atoms.insert(part, value);
            atoms
        });
    }
    Ok(atoms)
}

fn value(table: &Table, request: &AtSize, part: &Formula<Symbol>) -> Result<Known<Array<Real>>> {
    let question = &Question::new(part.children().to_vec());
    let on = |table: &Table, request: AtSize| {
        Ok(table
            .enclose(&AtSize { question, ..request })?
            .map(|mut answers| answers.remove(0).array))
    };
    match (part.as_symbol(), &table.discrete.data) {
        (Some(Symbol::Variant(Variant::Erm)), _) => {
            let parameters =
                &request.parameters.with("gamma", &Expr::parse(&Place::new("gamma", "inf"))?)?;
            on(table, AtSize { parameters, ..*request })
        }
        (_, Data::Mixture { weights, laws }) => {
            let weighed = |(weight, law): (Real, _)| {
                Ok(on(&table.with_law(law), *request)?.map(|value| weight * &value.values()[0]))
            };
            let drawn = weights
                .law(&request.constants()?)?
                .into_iter()
                .zip(laws)
                .filter(|(weight, _)| !num_traits::Zero::is_zero(weight));
            Ok(drawn
                .map(weighed)
                .collect::<Result<Known<Vec<Real>>>>()?
                .map(|terms| Array::number(sum(terms))))
        }
        (_, Data::Independent(_) | Data::Markov(_)) => {
            Err(Error::not_applicable("`mean_mixture` needs a mixture").at(part.place()))
        }
    }
}
