//! Names and functions that stand for formulas. They are written out before any name is given its meaning.

use std::collections::{BTreeMap, BTreeSet};

use super::resolve::wrong_count;
use super::{Claim, Expr, Node, in_dependency_order, is_reserved};
use crate::error::{Place, Result};

/// Begins the name of a call that stands for a definition. Its arguments are the formula, and then
/// one at the place of each assumption. No formula can spell it, nor the next.
pub const DEFINED: &str = "defined ";
/// Begins a name in a built-in definition, which no parameter may hide.
pub const BUILT_IN: &str = "built-in ";

/// As it was written.
#[derive(Clone, Debug)]
pub struct Definition {
    /// Such as `slack(delta)`.
    pub head: String,
    name: String,
    parameters: Vec<String>,
    pub formula: Expr,
    pub assumptions: Vec<Place>,
    /// Names that have a meaning of their own in its arguments.
    pub binds: BTreeMap<String, Expr>,
    pub about: String,
    pub source: String,
}

/// Each by its word, as in [`Expr::words`], with its formula written out.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    all: BTreeMap<String, (Definition, Expr)>,
    is_built_in: bool,
}

/// What a parameter is called in a formula that is written out, where no other name can be taken for it.
fn placeholder(at: usize) -> String {
    format!("argument {at}")
}

fn name_of(formula: &Expr) -> Option<&String> {
    if let Node::Name(name) = formula.node() { Some(name) } else { None }
}

/// The name in `text`, if it may be given a meaning.
pub fn free_name(text: &str, place: &Place, is_taken: impl Fn(&str) -> bool) -> Result<String> {
    if !Expr::parse(&Place::new("", text))
        .is_ok_and(|x| name_of(&x).is_some_and(|name| name == text))
    {
        return Err(place.error(format!(
            "`{text}` cannot be a name in a formula; use letters, digits and `_`"
        )));
    }
    match is_reserved(text) || is_taken(text) {
        true => {
            Err(place.error(format!("the name `{text}` already has a meaning; choose another")))
        }
        false => Ok(text.into()),
    }
}

impl Definition {
    /// `head` is a name, or a call whose arguments are names. It stands at `place`.
    pub fn new(
        head: &str,
        place: &Place,
        formula: Expr,
        is_taken: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let call = head.trim().strip_suffix(')').and_then(|call| call.split_once('('));
        let mut parameters = Vec::new();
        for text in call.iter().flat_map(|(_, list)| list.split(',')) {
            let parameter =
                free_name(text.trim(), place, |name| parameters.iter().any(|other| other == name))?;
            parameters.push(parameter);
        }
        let name = free_name(call.map_or(head, |(name, _)| name).trim(), place, is_taken)?;
        let (assumptions, binds, about, source) = Default::default();
        Ok(Self {
            head: head.trim().into(),
            name,
            parameters,
            formula,
            assumptions,
            binds,
            about,
            source,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_function(&self) -> bool {
        !self.parameters.is_empty()
    }

    fn word(&self) -> String {
        format!("{}{}", self.name, if self.is_function() { "(" } else { "" })
    }
}

impl Definitions {
    /// A later one replaces an earlier one of its name.
    pub fn new(all: impl IntoIterator<Item = Definition>) -> Result<Self> {
        Self::default().written_out(all)
    }

    /// An error in one of these points at where it is used.
    pub fn built_in(all: impl IntoIterator<Item = Definition>) -> Result<Self> {
        Self { is_built_in: true, ..Self::default() }.written_out(all)
    }

    fn written_out(mut self, all: impl IntoIterator<Item = Definition>) -> Result<Self> {
        let mut all: BTreeMap<String, Definition> =
            all.into_iter().map(|x| (x.word(), x)).collect();
        let mut formulas = BTreeMap::new();
        for (word, Definition { parameters, formula, .. }) in &all {
            let renamed = |name: &str, place: &Place| {
                let at = parameters.iter().position(|own| own == name);
                at.map(|at| Expr::new(Node::Name(placeholder(at)), place.clone())).transpose()
            };
            formulas.insert(word.clone(), formula.substitute(&renamed)?);
        }
        for (word, formula) in in_dependency_order(formulas)? {
            let formula = self.expand(&formula, |_| false)?;
            self.all.extend(all.remove(&word).map(|definition| (word, (definition, formula))));
        }
        Ok(self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.all.values().map(|(definition, _)| definition)
    }

    /// `formula` with each of these written out, but for the names that something else hides.
    pub fn expand(&self, formula: &Expr, is_hidden: impl Fn(&str) -> bool) -> Result<Expr> {
        formula.rewritten(&|part| match part
            .word()
            .filter(|word| !is_hidden(word))
            .and_then(|word| self.all.get(&word))
        {
            Some((definition, body)) => self.applied(definition, body, &part),
            None => Ok(part),
        })
    }

    pub fn expand_claim(&self, claim: &Claim) -> Result<Claim> {
        let [left, right] = claim.sides().map(|side| self.expand(side, |_| false));
        Ok(Claim { left: left?, form: claim.form, right: right? })
    }

    fn applied(&self, definition: &Definition, body: &Expr, call: &Expr) -> Result<Expr> {
        let (place, given) = (call.place(), call.node().children());
        if given.len() != definition.parameters.len() {
            return Err(wrong_count(&definition.name, definition.parameters.len(), place));
        }
        let own = |part: Expr| match name_of(&part) {
            _ if !self.is_built_in => Ok(part),
            // A number has no error of its own, and may mark the place of an assumption.
            _ if matches!(part.node(), Node::Number(_)) => Ok(part),
            Some(name) if !name.contains(' ') && !is_reserved(name) => {
                Expr::new(Node::Name(format!("{BUILT_IN}{name}")), place.clone())
            }
            Some(_) | None => Ok(part.at(place)),
        };
        let bound = |name: &str, _: &Place| {
            definition.binds.get(name).map(|x| x.rewritten(&own)).transpose()
        };
        let given: Vec<Expr> =
            given.into_iter().map(|x| x.substitute(&bound)).collect::<Result<_>>()?;
        let formula = body.rewritten(&|part| {
            let at = name_of(&part)
                .and_then(|name| (0..given.len()).find(|at| placeholder(*at) == *name));
            at.map_or_else(|| own(part.clone()), |at| Ok(given[at].clone()))
        })?;
        if !self.is_built_in && definition.assumptions.is_empty() {
            return Ok(formula);
        }
        let assumptions =
            definition.assumptions.iter().map(|own| Expr::number(0.into(), own.clone()));
        let arguments = [formula].into_iter().chain(assumptions).collect();
        Expr::new(Node::Call(format!("{DEFINED}{}", definition.name), arguments), place.clone())
    }

    /// The formula, as it was written, of each that `formulas` use, by its head.
    pub fn used_by(&self, formulas: &[&Expr]) -> BTreeMap<String, String> {
        let mut pending: BTreeSet<String> =
            formulas.iter().flat_map(|formula| formula.words()).collect();
        let mut used = BTreeMap::new();
        while let Some(word) = pending.pop_first() {
            if let Some((Definition { head, formula, parameters, .. }, _)) = self.all.get(&word)
                && used.insert(head.clone(), formula.place().text().to_string()).is_none()
            {
                pending
                    .extend(formula.words().into_iter().filter(|word| !parameters.contains(word)));
            }
        }
        used
    }
}
