//! The names that a formula about a model may use, and what a set of formulas needs computed.

use std::collections::BTreeSet;

use super::Assumption::{self, *};
use super::Settings;
use crate::error::{Error, Place, Result};
use crate::formula::{Expr, Node};
use crate::model::{Model, Quantity};

const CALLS: [&str; 10] = [
    "sum_w",
    "sum_z",
    "max_w",
    "max_z",
    "mean_i",
    "mean_w",
    "var_w",
    "mean_z",
    "var_z",
    "f_information",
];

/// The usual upper bounds on `gen`, scaled by the range of the loss, with their hypotheses.
const BOUNDS: [(&str, &str, &[Assumption]); 6] = [
    ("xu_raginsky", "(loss_max - loss_min)*sqrt(mi/(2*n))", &[Iid, Bounded]),
    ("bu_zou_veeravalli", "(loss_max - loss_min)*sqrt(mi_i/2)", &[Iid, Bounded]),
    ("steinke_zakynthinou", "(loss_max - loss_min)*sqrt(2*cmi/n)", &[Iid, Bounded]),
    ("raginsky", "(loss_max - loss_min)^2*gamma/(2*n)", &[Iid, Bounded, Gibbs]),
    ("zhu_bu", "(loss_max - loss_min)^2*gamma/(4*n)", &[Iid, Bounded, Gibbs]),
    (
        "tanh_bound",
        "(loss_max - loss_min)*tanh((loss_max - loss_min)*gamma/(4*n))",
        &[Independent, Bounded, Gibbs],
    ),
];

/// Whether `name` means the same on every model.
pub fn is_known_name(name: &str) -> bool {
    name == "n" || name == "gamma" || Quantity::named(name).is_some()
}

/// Checks the names in `formula`, and writes out the bounds that it names.
pub fn resolve(formula: &Expr, model: &Model, settings: &Settings) -> Result<Expr> {
    let constants = model.constant_names();
    let formula = formula.substitute(&|name, place| {
        let Some((_, text, hypotheses)) =
            BOUNDS.iter().find(|(bound, ..)| *bound == name && !constants.contains(&name))
        else {
            return Ok(None);
        };
        for hypothesis in *hypotheses {
            if !hypothesis.holds(model, settings)? {
                return Err(Error::not_applicable(format!(
                    "the bound `{name}` assumes {}",
                    hypothesis.describe()
                ))
                .at(place));
            }
        }
        Expr::parse(&Place::new(name, *text)).map(Some)
    })?;
    let quantities = Quantity::NAMES.iter().chain(&Quantity::INTERNAL).map(|(name, _)| *name);
    let names: Vec<&str> =
        quantities.chain(BOUNDS.map(|(name, ..)| name)).chain(constants.iter().copied()).collect();
    validate(&formula, model, &names).map(|()| formula)
}

fn validate(formula: &Expr, model: &Model, names: &[&str]) -> Result<()> {
    formula.validate_node(names, &CALLS)?;
    let (name, quantity) = match formula.node() {
        Node::Name(name) => (name.as_str(), Quantity::named(name)),
        Node::Call(name, _) if CALLS.contains(&name.as_str()) => {
            (name.as_str(), Some(Quantity::Loss))
        }
        _ => ("", None),
    };
    let on_interval = model.discrete().is_some_and(|model| model.is_interval());
    let lacks = match name {
        "sum_w" | "max_w" | "prior" | "marginal" | "joint" | "limit_posterior" if on_interval => {
            Some("an interval of hypotheses has no masses to list; `mean_w` and `var_w` work there")
        }
        "tv" | "tv_i" | "leakage" if on_interval => {
            Some("its kinks in w would spoil the quadrature over an interval")
        }
        "f_information" | "mean_w" | "var_w"
            if on_interval && formula.node().children().into_iter().any(has_kink) =>
        {
            Some(
                "`abs`, `min`, `max` or a jump inside it would spoil the quadrature over an interval",
            )
        }
        _ => quantity.and_then(|quantity| model.lacks(quantity)),
    };
    if let Some(reason) = lacks {
        return Err(formula.place().error(format!("this model has no `{name}`: {reason}")));
    }
    let children = formula.node().children();
    if name == "f_information" {
        return children[0].validate(&[&model.constant_names()[..], &["r"]].concat(), &[]);
    }
    children.into_iter().try_for_each(|child| validate(child, model, names))
}

fn has_kink(formula: &Expr) -> bool {
    matches!(formula.node(), Node::Call(name, _) if ["abs", "min", "max", "max_z", "sign", "floor", "ceil"].contains(&name.as_str()))
        || formula.node().children().into_iter().any(has_kink)
}

#[derive(Clone, Debug, Default)]
pub struct Needs {
    quantities: BTreeSet<Quantity>,
    f_informations: Vec<Expr>,
}

impl Needs {
    pub fn of(formulas: &[Expr]) -> Self {
        let mut needs = Self::default();
        formulas.iter().for_each(|formula| needs.gather(formula));
        if needs.has(Quantity::Gap) {
            needs.quantities.extend([Quantity::Iskl, Quantity::IsklI]);
        }
        needs
    }

    fn gather(&mut self, formula: &Expr) {
        match formula.node() {
            Node::Name(name) => self.quantities.extend(Quantity::named(name)),
            Node::Call(name, arguments) => match name.as_str() {
                "mean_w" | "var_w" => self.quantities.extend([Quantity::LimitPosterior]),
                // For the lengths of the axes.
                "sum_w" | "sum_z" | "max_w" | "max_z" => self.quantities.extend([Quantity::Prior]),
                "mean_z" | "var_z" => self.quantities.extend([Quantity::Data]),
                "f_information"
                    if !self.f_informations.iter().any(|known| known.is(&arguments[0])) =>
                {
                    self.quantities.insert(Quantity::FInformation(self.f_informations.len()));
                    self.f_informations.push(arguments[0].clone());
                }
                _ => {}
            },
            _ => {}
        }
        formula.node().children().into_iter().for_each(|child| self.gather(child));
    }

    pub fn quantities(&self) -> impl Iterator<Item = Quantity> {
        self.quantities.iter().copied()
    }

    pub fn has(&self, quantity: Quantity) -> bool {
        self.quantities.contains(&quantity)
    }

    pub fn any(&self, quantities: &[Quantity]) -> bool {
        quantities.iter().any(|quantity| self.has(*quantity))
    }

    /// Whether the formulas use nothing of the model but n, gamma and the parameters.
    pub fn is_empty(&self) -> bool {
        self.quantities.is_empty()
    }

    pub fn joint(&self) -> bool {
        self.quantities().any(Quantity::needs_joint)
    }

    /// Whether anything needs a sum over the samples.
    pub fn sums(&self) -> bool {
        !self.quantities().all(Quantity::is_given)
    }

    pub fn f_information(&self, k: usize) -> &Expr {
        &self.f_informations[k]
    }

    pub fn f_information_of(&self, argument: &Expr) -> Quantity {
        Quantity::FInformation(
            self.f_informations.iter().position(|known| known.is(argument)).unwrap_or(usize::MAX),
        )
    }
}
