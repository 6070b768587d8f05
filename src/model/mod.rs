//! What a model is. It holds formulas, and is instantiated for each n and number type.

mod conjugate;
mod constants;
mod data;
mod discrete;
mod finite;
mod quantity;
mod read;
mod weights;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rug::Integer;

use crate::error::{Error, ErrorKind, Place, Result, suggestion};
use crate::formula::{Expr, Node, in_dependency_order};
use crate::input::{embedded, embedded_files, read_document, read_file, read_list};
use crate::limits;
use crate::number::{Real, Scalar};
pub use conjugate::{BetaBernoulli, Gaussian, finite};
pub use constants::{Constants, Size};
pub use data::{Data, DataKind, Positions, average, times_block_power};
pub use discrete::{Discrete, Hypotheses, Loss, Prior, Quadrature};
pub use finite::{Centred, Finite, means, no_posterior, range};
pub use quantity::Quantity;
pub use weights::Weights;

/// The values that a sweep gave to `gamma` or to parameters, by name.
pub type Params = BTreeMap<String, String>;

#[derive(Debug)]
pub enum Kind {
    Discrete(Discrete),
    Gaussian(Gaussian<Expr>),
    BetaBernoulli(BetaBernoulli<Expr>),
}

/// A Gibbs algorithm and the law of its samples.
#[derive(Clone, Debug)]
pub struct Model {
    name: String,
    text: Place,
    pub(crate) kind: Arc<Kind>,
    /// gamma and the parameters, each after those that it mentions.
    definitions: Vec<(String, Expr)>,
    params: Params,
}

impl Model {
    /// A built-in model such as `coin`, or else a TOML file.
    pub fn load(name_or_path: &str) -> Result<Self> {
        Self::load_from(name_or_path, Path::new(""))
    }

    /// The model in the text of a model file. A `file` in it is relative to the working directory.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read("model", Place::new("model", text.trim_start_matches('\u{feff}')), Path::new(""))
    }

    /// The name and a description of each built-in model.
    pub fn builtin() -> Vec<(&'static str, &'static str)> {
        let described = |(name, text): (_, &'static str)| {
            (name, text.lines().next().unwrap_or("").trim_start_matches("# "))
        };
        embedded_files("models").map(described).collect()
    }

    /// The name or the path by which it was loaded.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same model, under another name in reports.
    pub fn with_name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The text of a model file that refers to no other file. It does not hold [`Self::params`].
    pub fn text(&self) -> &str {
        self.text.text()
    }

    /// The values that [`Self::sweep`] set.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// One model for each combination of values, from settings such as `gamma=1,2,4` or `p=0.1..0.9:0.2`.
    pub fn sweep(&self, set: &[String]) -> Result<Vec<Self>> {
        let mut models = vec![self.clone()];
        for (at, setting) in set.iter().enumerate() {
            let place = Place::new("--set", setting);
            let (name, list) = setting
                .split_once('=')
                .ok_or_else(|| place.error("expected NAME=LIST, such as gamma=1,2,4"))?;
            let values = read_list(&place.part(name.len() + 1..name.len() + 1 + list.len()))?;
            let name = if name.trim() == "γ" { "gamma" } else { name.trim() };
            if set[..at]
                .iter()
                .any(|earlier| earlier.split('=').next().map(str::trim) == Some(name))
            {
                return Err(
                    place.error(format!("`{name}` is set twice; give its values in one list"))
                );
            }
            if models.len() * values.len() > limits::LIST_LENGTH {
                return Err(Error::limit(format!(
                    "a sweep may have at most {} models",
                    limits::LIST_LENGTH
                ))
                .at(&place));
            }
            let variants = models
                .iter()
                .flat_map(|model| values.iter().map(move |value| model.with(name, value)));
            models = variants.collect::<Result<_>>().map_err(|error| error.at(&place))?;
        }
        Ok(models)
    }

    pub(crate) fn load_from(name_or_path: &str, folder: &Path) -> Result<Self> {
        if let Some(text) = embedded("models", name_or_path) {
            return Self::read(name_or_path, text, folder);
        }
        let path = folder.join(name_or_path);
        let file = read_file(&path).map_err(|error| match path.extension() {
            None if !path.exists() => {
                let hint =
                    suggestion(name_or_path, Self::builtin().into_iter().map(|(name, _)| name));
                error.restated(ErrorKind::Input, |_| {
                    format!("`{name_or_path}` is neither a file nor a built-in model{hint}")
                })
            }
            _ => error,
        })?;
        Self::read(name_or_path, file, path.parent().unwrap_or(folder))
    }

    fn read(name: &str, file: Place, folder: &Path) -> Result<Self> {
        let model = read_document(&file, |top| {
            let mut reader = read::Reader::new(top, folder);
            let kind = Arc::new(reader.read()?);
            let text = reader
                .self_contained()?
                .map_or_else(|| file.clone(), |text| Place::new(name, text));
            Ok(Self {
                name: name.into(),
                text,
                kind,
                definitions: in_dependency_order(reader.definitions)?,
                params: Params::new(),
            })
        })?;
        model.check_numbers().map(|()| model)
    }

    /// Reports a number that is wrong at a small n and at a large one alike.
    fn check_numbers(&self) -> Result<()> {
        let at = |n: u32| {
            let constants = self.constants::<Real>(Size::new(&Integer::from(n), 64))?;
            match &*self.kind {
                Kind::Discrete(model) if model.is_interval() => {
                    model.data.try_map(|law| law.law(&constants)).map(drop)
                }
                Kind::Discrete(model) => model.instantiate(&constants, None).map(drop),
                Kind::Gaussian(model) => model.instantiate(&constants).map(drop),
                Kind::BetaBernoulli(model) => model.instantiate(&constants).map(drop),
            }
        };
        match at(2) {
            Err(error) if error.kind() == ErrorKind::Input && at(1_000_000).is_err() => Err(error),
            _ => Ok(()),
        }
    }

    /// The same model, with `value` for gamma or a parameter.
    pub(crate) fn with(&self, name: &str, value: &Expr) -> Result<Self> {
        let names = self.constant_names();
        if name == "n" || !names.contains(&name) {
            return Err(Error::input(format!(
                "the model has no parameter `{name}`{}",
                suggestion(name, names[1..].iter().copied())
            )));
        }
        if name == "gamma" && matches!(*self.kind, Kind::BetaBernoulli(_)) {
            return Err(Error::input("in a beta-bernoulli model, gamma is always n"));
        }
        value.validate(&names, &[])?;
        let mut definitions: BTreeMap<_, _> = self.definitions.iter().cloned().collect();
        definitions.insert(name.into(), value.clone());
        let mut model = Self { definitions: in_dependency_order(definitions)?, ..self.clone() };
        let text = match value.node() {
            Node::Number(number) if value.place().text().contains("..") => {
                crate::number::rational_text(number)
            }
            _ => value.place().text().into(),
        };
        model.params.insert(name.into(), text);
        Ok(model)
    }

    /// The same model, with other numbers for a discrete one.
    pub(crate) fn with_kind(&self, discrete: Discrete) -> Self {
        Self { kind: Arc::new(Kind::Discrete(discrete)), ..self.clone() }
    }

    /// n, and then gamma and the parameters.
    pub(crate) fn constant_names(&self) -> Vec<&str> {
        ["n"].into_iter().chain(self.definitions.iter().map(|(name, _)| name.as_str())).collect()
    }

    /// Whether `name` is n, or is defined in terms of n.
    pub(crate) fn varies_with_n(&self, name: &str) -> bool {
        let mut varying = vec!["n"];
        for (defined, formula) in &self.definitions {
            if varying.iter().any(|other| formula.mentions(other)) {
                varying.push(defined);
            }
        }
        varying.contains(&name)
    }

    pub(crate) fn constants<T: Scalar>(&self, n: Size<T>) -> Result<Constants<T>> {
        Constants::new(&self.definitions, n)
    }

    pub(crate) fn discrete(&self) -> Option<&Discrete> {
        if let Kind::Discrete(model) = &*self.kind { Some(model) } else { None }
    }

    pub(crate) fn data_kind(&self) -> DataKind {
        match &*self.kind {
            Kind::Discrete(model) => model.data.kind(),
            Kind::Gaussian(_) => DataKind::Iid,
            Kind::BetaBernoulli(_) => DataKind::Mixture,
        }
    }

    /// Why the model cannot give `quantity`, if it cannot.
    pub(crate) fn lacks(&self, quantity: Quantity) -> Option<&'static str> {
        use Quantity::*;
        let is_common = matches!(
            quantity,
            EmpiricalRisk
                | PopulationRisk
                | Gen
                | Mi
                | Lautum
                | Iskl
                | Chi2
                | MiI
                | LautumI
                | IsklI
                | Chi2I
                | Gap
                | LossMin
                | LossMax
                | KlPrior
        );
        match (&*self.kind, quantity) {
            (Kind::Gaussian(_), JensenCoefficient(_)) => None,
            (_, JensenCoefficient(_)) => Some("it needs a Gaussian model"),
            (Kind::Gaussian(_) | Kind::BetaBernoulli(_), _) if !is_common => {
                Some("it needs a model with a table or a formula for `loss`")
            }
            (_, Cmi) if self.data_kind() != DataKind::Iid => Some("it needs i.i.d. data"),
            (_, CmiI) if matches!(self.data_kind(), DataKind::Markov | DataKind::Mixture) => {
                Some("it needs independent samples")
            }
            _ => None,
        }
    }
}
