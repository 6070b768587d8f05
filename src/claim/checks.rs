//! The few claims that no formula can state. A ledger names one with `check`, and gives its constant with `let`.

use super::finite::Sides;
use crate::error::{Error, Place, Result, suggestion};
use crate::family::Model;
use crate::family::finite::Table;
use crate::formula::{Claim, Expr, Form, Formula, Node, Operator, Relation};
use crate::measure::Answer;
use crate::model::{Data, Name, Weights};
use crate::number::Arithmetic;

/// What is claimed.
#[derive(Clone, Debug)]
pub enum Statement {
    Formula(Claim),
    /// A comparison at finite n between variants of a model.
    Comparison {
        relation: Relation,
        constant: Expr,
        sides: fn(&Model, &Expr) -> Result<Sides>,
    },
}

/// Claims about one quantity that the formula language lacks, written X: the name, that quantity, and the claim.
const ABOUT_ONE_QUANTITY: [(&str, &str, &str); 7] = [
    ("posterior-mean-square", "mean square", "sum_w(X/limit_posterior) - 1 = Theta(rate)"),
    ("typical-posterior", "typical posterior", "abs(log(X/limit_posterior)) <= bound"),
    (
        "bounded-ratios",
        "largest log ratio",
        "max(X, abs(log(joint/(limit_posterior*data)))) <= bound",
    ),
    ("jensen-w2", "coefficient of w^2", "X = Theta(rate)"),
    ("jensen-wz", "coefficient of wz", "X = Theta(rate)"),
    ("jensen-z2", "coefficient of z^2", "X = Theta(rate)"),
    ("jensen-constant", "constant term", "X = Theta(rate)"),
];

impl Statement {
    pub fn is_asymptotic(&self) -> bool {
        matches!(self, Self::Formula(claim) if !matches!(claim.form, Form::At(_)))
    }

    /// The check with this name, and its claim in words.
    pub fn check(name: &Place) -> Result<(Self, String)> {
        let formula = |text: &str| Expr::parse(&Place::new(name.text(), text));
        if let Some((_, quantity, text)) =
            ABOUT_ONE_QUANTITY.iter().find(|(known, ..)| *known == name.text())
        {
            let internal = |known: &str, place: &Place| {
                (known == "X")
                    .then(|| Expr::new(Node::Name((*quantity).into()), place.clone()))
                    .transpose()
            };
            let statement = Self::Formula(Claim::parse(&Place::new(name.text(), *text))?)
                .substitute(&internal)?;
            return Ok((statement, text.replace('X', &format!("[{quantity}]"))));
        }
        let (relation, constant, sides, text): (_, _, fn(&Model, &Expr) -> Result<Sides>, _) =
            match name.text() {
                "near-erm" => (
                    Relation::AtMost,
                    "bound",
                    near_erm,
                    "abs(joint - [joint at gamma = inf]) <= bound",
                ),
                "concave" => (
                    Relation::AtLeast,
                    "factor",
                    concave,
                    "gen >= factor*[mean of gen over the mixture's laws]",
                ),
                unknown => {
                    let known = ABOUT_ONE_QUANTITY
                        .iter()
                        .map(|(name, ..)| *name)
                        .chain(["near-erm", "concave"]);
                    return Err(name.error(format!(
                        "unknown check `{unknown}`{}",
                        suggestion(unknown, known)
                    )));
                }
            };
        Ok((Self::Comparison { relation, constant: formula(constant)?, sides }, text.into()))
    }

    pub fn formulas(&self) -> Vec<&Expr> {
        match self {
            Self::Formula(claim) => vec![&claim.left, &claim.right],
            Self::Comparison { constant, .. } => vec![constant],
        }
    }

    pub fn substitute(
        &self,
        definition: &impl Fn(&str, &Place) -> Result<Option<Expr>>,
    ) -> Result<Self> {
        Ok(match self {
            Self::Formula(Claim { left, form, right }) => Self::Formula(Claim {
                left: left.substitute(definition)?,
                form: *form,
                right: right.substitute(definition)?,
            }),
            Self::Comparison { relation, constant, sides } => Self::Comparison {
                relation: *relation,
                constant: constant.substitute(definition)?,
                sides: *sides,
            },
        })
    }
}

fn named(name: &str) -> Result<Expr> {
    Expr::parse(&Place::new("check", name))
}

/// The distance from the joint law to that of empirical risk minimisation, and its bound.
fn near_erm(model: &Model, bound: &Expr) -> Result<Sides> {
    let combine = |found: Vec<Answer>| {
        let distance = found[0].array.zip(&found[2].array, |a, b| (a.clone() - b).abs())?;
        Ok(vec![found[0].with(distance), found[1].clone()])
    };
    let minimiser = model.with("gamma", &named("inf")?)?;
    Ok(Sides {
        parts: vec![
            (model.clone(), vec![named("joint")?, bound.clone()]),
            (minimiser, vec![named("joint")?]),
        ],
        combine,
    })
}

/// `gen` of a mixture, and `factor` times the mean of `gen` over its laws.
fn concave(model: &Model, factor: &Expr) -> Result<Sides> {
    let table = model.family_as::<Table>();
    let Some((table, Data::Mixture { weights, laws })) =
        table.map(|table| (table, &table.discrete.data))
    else {
        return Err(Error::not_applicable("the check needs a mixture"));
    };
    let written = |weight: &Formula<Name>| match weight.as_number() {
        Some(number) => Ok(Expr::number(number.clone(), weight.place().clone())),
        None => Expr::parse(weight.place()),
    };
    let weights = match weights {
        Weights::Uniform(count) => vec![named("1")?; *count],
        Weights::List(weights, _) => weights.iter().map(written).collect::<Result<_>>()?,
    };
    let join = |operator, a: Expr, b: &Expr| {
        Expr::new(Node::Binary(operator, a, b.clone()), b.place().clone())
    };
    let total = weights[1..]
        .iter()
        .try_fold(weights[0].clone(), |total, weight| join(Operator::Add, total, weight))?;
    let each = join(Operator::Divide, join(Operator::Multiply, named("gen")?, factor)?, &total)?;
    let mut parts = vec![(model.clone(), vec![named("gen")?])];
    for (law, weight) in laws.iter().zip(&weights) {
        let component = model.with_family(table.with_law(law));
        parts.push((component, vec![join(Operator::Multiply, each.clone(), weight)?]));
    }
    let combine = |found: Vec<Answer>| {
        let mean = found[2..].iter().try_fold(found[1].array.clone(), |mean, part| {
            mean.zip(&part.array, |a, b| a.clone() + b)
        })?;
        Ok(vec![found[0].clone(), found[1].with(mean)])
    };
    Ok(Sides { parts, combine })
}
