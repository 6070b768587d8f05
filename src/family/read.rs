//! What the readers of all kinds of model share: the kind, gamma and the parameters.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Family, KINDS};
use crate::error::{Place, Result, suggestion};
use crate::formula::{Expr, Formula};
use crate::input::Item;
use crate::model::{Name, Names};

/// How one kind of model is written.
pub struct Kind {
    /// The value of `kind`.
    pub name: &'static str,
    /// Whether a file with that name is of this kind.
    pub recognises: fn(Item) -> bool,
    pub keys: &'static [&'static str],
    /// The formula of gamma, if a file may leave it out.
    pub default_gamma: Option<&'static str>,
    pub read: fn(&mut Reader) -> Result<Arc<dyn Family>>,
}

pub struct Reader<'a> {
    pub top: Item<'a>,
    pub folder: &'a Path,
    /// gamma and the parameters, by slot.
    pub definitions: Vec<(String, Expr)>,
    /// As TOML, each matrix that came from a file of its own.
    pub inlined: BTreeMap<&'static str, String>,
}

pub fn kind_of(top: Item) -> Result<&'static Kind> {
    let name = top.get("kind").map_or(Ok("finite"), Item::string)?;
    if let Some(kind) = KINDS.iter().find(|kind| kind.name == name && (kind.recognises)(top)) {
        return Ok(kind);
    }
    let mut names: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
    names.dedup();
    let (list, hint) = (names.join(", "), suggestion(name, names));
    Err(top
        .require("kind")?
        .place()
        .error(format!("unknown kind `{name}`; the kinds are {list}{hint}")))
}

impl<'a> Reader<'a> {
    pub fn new(kind: &Kind, top: Item<'a>, folder: &'a Path) -> Result<Self> {
        top.allow_keys(kind.keys)?;
        let params = top.get("params").map(|params| params.named_formulas(is_taken)).transpose()?;
        let gamma = match kind.default_gamma.filter(|_| top.get("gamma").is_none()) {
            Some(text) => Expr::parse(&Place::new("gamma", text))?,
            None => top.require("gamma")?.formula()?,
        };
        let definitions = [("gamma".into(), gamma)].into_iter().chain(params.into_iter().flatten());
        Ok(Self { top, folder, definitions: definitions.collect(), inlined: BTreeMap::new() })
    }

    /// The model's text with its other files written in, if it has any.
    pub fn self_contained(&self) -> Result<Option<String>> {
        let line = |(key, _, item): (&str, Place, Item)| {
            let value =
                self.inlined.get(key).map_or_else(|| item.inline(), |text| Ok(text.clone()))?;
            Ok(format!("{key} = {value}\n"))
        };
        (!self.inlined.is_empty())
            .then(|| self.top.entries()?.into_iter().map(line).collect())
            .transpose()
    }

    pub fn resolve(&self, expr: &Expr, bound: &[&str]) -> Result<Formula<Name>> {
        Formula::resolve(expr, &Names { definitions: &self.definitions, bound })
    }

    pub fn formula(&self, item: Item, bound: &[&str]) -> Result<Formula<Name>> {
        self.resolve(&item.formula()?, bound)
    }

    pub fn formulas(&self, item: Item) -> Result<Vec<Formula<Name>>> {
        item.list()?.into_iter().map(|item| self.formula(item, &[])).collect()
    }

    /// A number of the model, which formulas may then call `name` unless a parameter has that name.
    pub fn named(&mut self, name: &str, item: Option<Item>, default: u32) -> Result<Formula<Name>> {
        let expr =
            item.map_or(Ok(Expr::number(default.into(), self.top.place())), Item::formula)?;
        if self.definitions.iter().any(|(other, _)| other == name) {
            return self.resolve(&expr, &[]);
        }
        let slot =
            Formula::symbol(Name::Parameter(self.definitions.len()), Vec::new(), expr.place());
        self.definitions.push((name.into(), expr));
        Ok(slot)
    }
}

/// Whether no parameter or definition may have this name. Any other that is built in can be hidden by
/// one, so that a new name never stops a stored file from opening.
pub fn is_taken(name: &str) -> bool {
    const TAKEN: &str = "n gamma loss loss_min loss_max prior data risk limit_posterior marginal joint \
                         empirical_risk population_risk gen mi lautum iskl chi2 kl_prior tv cmi leakage \
                         mi_i lautum_i iskl_i chi2_i tv_i cmi_i gap jensen";
    TAKEN.split(' ').any(|taken| taken == name)
}

/// The items of a list that must have `length` of them.
pub fn sized<'a>(item: Item<'a>, length: usize, what: &str) -> Result<Vec<Item<'a>>> {
    let items = item.list()?;
    if items.len() != length {
        let message =
            format!("this list has {} entries, but there are {length} {what}", items.len());
        return Err(item.place().error(message));
    }
    Ok(items)
}
