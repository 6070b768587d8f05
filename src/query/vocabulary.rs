//! The names that a formula about a model may use.

use super::Assumption::{self, *};
use super::moment::moment;
use crate::error::{Place, Result};
use crate::family::Model;
use crate::formula::{Expr, Formula, MOMENT, Vocabulary, one_argument};
use crate::measure::{Quantity, Reduction, Symbol};

const F_INFORMATION: &str = "f_information";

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

/// A model's own parameters hide the names that are built in.
pub struct Meanings<'a>(pub &'a Model);

impl Meanings<'_> {
    fn checked(
        &self,
        name: &str,
        symbol: Symbol,
        arguments: Vec<Formula<Symbol>>,
        place: &Place,
    ) -> Result<Formula<Symbol>> {
        match self.0.family.lacks(&symbol, &arguments) {
            Some(reason) => Err(place.error(format!("this model has no `{name}`: {reason}"))),
            None => Ok(Formula::symbol(symbol, arguments, place)),
        }
    }

    fn bound(
        &self,
        (name, text, hypotheses): &(&str, &str, &[Assumption]),
        place: &Place,
    ) -> Result<Formula<Symbol>> {
        let owner = format!("the bound `{name}`");
        Assumption::check_all(hypotheses, self.0, &owner).map_err(|error| error.at(place))?;
        let written_out = Formula::resolve(&Expr::parse(&Place::new(*name, *text))?, self)?;
        Assumption::guard_all(hypotheses, self.0, &owner, written_out, place)
    }
}

impl Vocabulary for Meanings<'_> {
    type Symbol = Symbol;

    fn name(&self, name: &str, place: &Place) -> Result<Option<Formula<Symbol>>> {
        let constant = self.0.parameters.names(&[]).find(name).map(Symbol::Name);
        match constant.or_else(|| Quantity::named(name).map(Symbol::Quantity)) {
            Some(symbol) => self.checked(name, symbol, Vec::new(), place).map(Some),
            None => BOUNDS
                .iter()
                .find(|(own, ..)| *own == name)
                .map(|bound| self.bound(bound, place))
                .transpose(),
        }
    }

    fn call(
        &self,
        name: &str,
        arguments: &[Expr],
        place: &Place,
    ) -> Result<Option<Formula<Symbol>>> {
        let argument = || one_argument(name, arguments, place);
        let (symbol, arguments) = match Reduction::ALL.into_iter().find(|(own, ..)| *own == name) {
            Some((_, reduction, axis)) => {
                (Symbol::Reduction(reduction, axis), vec![Formula::resolve(argument()?, self)?])
            }
            None if name == F_INFORMATION => (
                Symbol::FInformation(Formula::resolve(
                    argument()?,
                    &self.0.parameters.names(&["r"]),
                )?),
                Vec::new(),
            ),
            None if name == MOMENT => (Symbol::Moment(moment(arguments, place)?), Vec::new()),
            None => return Ok(None),
        };
        self.checked(name, symbol, arguments, place).map(Some)
    }

    fn known(&self) -> [Vec<&str>; 2] {
        let quantities = Quantity::ALL
            .iter()
            .map(|quantity| quantity.about().name)
            .filter(|name| !name.contains(' '));
        let constants = self.0.parameters.names(&[]).all();
        let functions =
            Reduction::ALL.map(|(name, ..)| name).into_iter().chain([F_INFORMATION, MOMENT]);
        [
            quantities.chain(BOUNDS.map(|(name, ..)| name)).chain(constants).collect(),
            functions.collect(),
        ]
    }
}
