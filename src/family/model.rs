//! A model: a family's own numbers, with gamma and the parameters, under a name.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::read::{self, Reader};
use super::{Family, any};
use crate::error::{Error, ErrorKind, Place, Result, suggestion};
use crate::formula::{Expr, Node, is_reserved};
use crate::input::{
    Interval, assignment, embedded, embedded_files, read_document, read_file, read_list,
};
use crate::limits;
use crate::model::{Constants, Parameters, SampleSize};
use crate::number::{SmallestScale, rational_text};

/// The values that a sweep gave to `gamma` or to parameters, by name.
pub type Params = BTreeMap<String, String>;

/// A Gibbs algorithm and the law of its samples.
#[derive(Clone, Debug)]
pub struct Model {
    name: String,
    text: Place,
    pub(crate) family: Arc<dyn Family>,
    pub(crate) parameters: Parameters,
    params: Params,
}

/// Values for gamma or for a parameter, read from text such as `gamma=1,2,4` or `p=0.1..0.9:0.2`.
#[derive(Clone, Debug)]
pub struct Sweep {
    name: String,
    values: Vec<Expr>,
    place: Place,
}

impl FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let place = Place::new("--set", text);
        let malformed = || place.error("expected NAME=LIST, such as gamma=1,2,4");
        let (name, list) = assignment(&place).ok_or_else(malformed)?;
        Ok(Self { name, values: read_list(&list)?, place })
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.place.text())
    }
}

impl Sweep {
    /// The name that it gives values to.
    pub fn name(&self) -> &str {
        &self.name
    }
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
    #[must_use]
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

    /// Its own gamma as written, unless a sweep sets it or it runs over one of `intervals`.
    pub(crate) fn fixed_gamma(&self, intervals: &[Interval]) -> Option<String> {
        let (name, value) = self.parameters.names(&[]).definitions.first()?;
        let varies = self.params.contains_key(name) || intervals.iter().any(|x| x.name() == name);
        (!varies && !self.is_any()).then(|| value.place().text().into())
    }

    /// One model for each combination of values.
    pub fn sweep(&self, sweeps: &[Sweep]) -> Result<Vec<Self>> {
        self.sweep_for(sweeps, &[])
    }

    /// The same, where a sweep may bring in a parameter that one of `formulas` uses.
    pub(crate) fn sweep_for(&self, sweeps: &[Sweep], formulas: &[&Expr]) -> Result<Vec<Self>> {
        let users = formulas.iter().copied().chain(sweeps.iter().flat_map(|sweep| &sweep.values));
        let users: Vec<&Expr> = users.collect();
        let declare = |model: Self, sweep: &Sweep| {
            model.declaring(&sweep.name, &users).map_err(|error| error.at(&sweep.place))
        };
        let mut models = vec![sweeps.iter().try_fold(self.clone(), declare)?];
        for (at, Sweep { name, values, place }) in sweeps.iter().enumerate() {
            if sweeps[..at].iter().any(|earlier| earlier.name == *name) {
                return Err(
                    place.error(format!("`{name}` is set twice; give its values in one list"))
                );
            }
            if models.len() * values.len() > limits::LIST_LENGTH {
                let message = format!("a sweep may have at most {} models", limits::LIST_LENGTH);
                return Err(Error::limit(message).at(place));
            }
            let variants =
                models.iter().flat_map(|model| values.iter().map(|value| model.with(name, value)));
            models = variants.collect::<Result<_>>().map_err(|error| error.at(place))?;
        }
        Ok(models)
    }

    pub(crate) fn load_from(name_or_path: &str, folder: &Path) -> Result<Self> {
        let any = (name_or_path == any::ANY).then(|| Place::new(name_or_path, any::TEXT));
        if let Some(text) = embedded("models", name_or_path).or(any) {
            return Self::read(name_or_path, text, folder);
        }
        let path = folder.join(name_or_path);
        if path.extension().is_none() && !path.exists() && name_or_path != "-" {
            let hint = suggestion(name_or_path, Self::builtin().into_iter().map(|(name, _)| name));
            return Err(Error::input(format!(
                "`{name_or_path}` is neither a file nor a built-in model{hint}"
            )));
        }
        Self::read(name_or_path, read_file(&path)?, path.parent().unwrap_or(folder))
    }

    fn read(name: &str, file: Place, folder: &Path) -> Result<Self> {
        let model = read_document(&file, |top| {
            let kind = read::kind_of(top)?;
            let mut reader = Reader::new(kind, top, folder)?;
            let family = (kind.read)(&mut reader)?;
            let text = reader
                .self_contained()?
                .map_or_else(|| file.clone(), |text| Place::new(name, text));
            let parameters = Parameters::new(reader.definitions)?;
            Ok(Self { name: name.into(), text, family, parameters, params: Params::new() })
        })?;
        // A number that is wrong at a small n alone may be meant for large n.
        match model.validate_at(&2.into()) {
            Err(error) if model.validate_at(&1_000_000.into()).is_err() => Err(error),
            Ok(()) | Err(_) => Ok(model),
        }
    }

    /// Reports a number of the model that is wrong at `n`. One that cannot be told is let pass.
    pub(crate) fn validate_at(&self, n: &rug::Integer) -> Result<()> {
        let constants =
            Constants::new(&self.parameters, SampleSize::new(n, 64), &SmallestScale::default());
        match constants.and_then(|constants| self.family.validate(&constants)) {
            Err(error) if error.kind() == ErrorKind::Input => Err(error),
            Ok(()) | Err(_) => Ok(()),
        }
    }

    /// The same model with a parameter `name`, which is new only if one of `formulas` uses it.
    pub(crate) fn declaring(&self, name: &str, formulas: &[&Expr]) -> Result<Self> {
        let is_used = formulas.iter().any(|formula| formula.mentions(name));
        match self.parameters.slot(name) {
            Ok(_) => Ok(self.clone()),
            Err(error) if !is_used || read::is_taken(name) || is_reserved(name) => Err(error),
            Err(_) => {
                let unset = Expr::number(0.into(), self.text.clone());
                Ok(Self { parameters: self.parameters.and(name, unset)?, ..self.clone() })
            }
        }
    }

    pub(crate) fn with_number(&self, name: &str, value: &rug::Rational) -> Result<Self> {
        self.with(name, &Expr::number(value.clone(), Place::new(name, rational_text(value))))
    }

    /// The same model, with `value` for gamma or a parameter.
    pub(crate) fn with(&self, name: &str, value: &Expr) -> Result<Self> {
        let mut model = Self { parameters: self.parameters.with(name, value)?, ..self.clone() };
        // The place of a value from a range is the whole range.
        let text = match value.node() {
            Node::Number(number) if value.place().text().contains("..") => rational_text(number),
            Node::Number(_)
            | Node::Name(_)
            | Node::Negate(_)
            | Node::Binary(..)
            | Node::Call(..)
            | Node::Comparison(..) => value.place().text().into(),
        };
        model.params.insert(name.into(), text);
        Ok(model)
    }

    /// Whether it stands for every model.
    pub(crate) fn is_any(&self) -> bool {
        self.family_as::<any::AnyModel>().is_some()
    }

    pub(crate) fn family_as<F: Family>(&self) -> Option<&F> {
        (&*self.family as &dyn Any).downcast_ref()
    }
}
