//! Ledgers: TOML files of claims.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{DEFAULT_SIZES, Role};
use crate::error::{Error, Place, Result, suggestion};
use crate::family::{Model, Sweep, is_taken};
use crate::formula::{Claim, Definition, Definitions};
use crate::input::{Interval, Item, Sizes, embedded_files, read_document, read_file};
use crate::limits::check_digits;
use crate::query::{Assumption, prelude};

const KEYS: [&str; 12] = [
    "id", "source", "let", "says", "check", "assume", "models", "set", "digits", "n", "for_all",
    "role",
];

/// One entry of a ledger.
pub struct Listed {
    pub id: String,
    pub source: String,
    pub role: Role,
    /// The claim as written.
    pub text: String,
    /// Each `let` name that the claim uses, with its formula as written.
    pub definitions: BTreeMap<String, String>,
    /// With its definitions written out.
    pub claim: Claim,
    pub assumptions: Vec<Assumption>,
    pub models: Vec<Model>,
    pub digits: Option<u32>,
    pub sizes: Sizes,
    pub intervals: Vec<Interval>,
}

/// The entries of `ledgers`, or of the built-in one. If `only` names ids, just those, and the ids that extend them after a `-`.
/// The `given` definitions replace a ledger's own.
pub fn read_ledgers(
    ledgers: &[PathBuf],
    only: &[String],
    given: &Definitions,
) -> Result<Vec<Listed>> {
    let mut files: Vec<(Place, &Path)> = Vec::new();
    for path in ledgers {
        files.push((read_file(path)?, path.parent().unwrap_or(Path::new(""))));
    }
    if ledgers.is_empty() {
        files.extend(
            embedded_files("ledger").map(|(name, text)| (Place::new(name, text), Path::new(""))),
        );
    }
    let selects = |wanted: &str, id: &str| {
        id.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    let (mut entries, mut all_ids) = (Vec::new(), Vec::new());
    for (file, folder) in &files {
        read_document(file, |top| {
            top.allow_keys(&["claim", "let"])?;
            let mut reader =
                Reader { shared: definitions(top)?, given, folder, models: BTreeMap::new() };
            let first = all_ids.len();
            for item in top.require("claim")?.list()? {
                item.allow_keys(&KEYS)?;
                let id = item.require("id")?.string()?.to_string();
                if all_ids[first..].contains(&id) {
                    return Err(item
                        .require("id")?
                        .place()
                        .error(format!("the id `{id}` is used twice")));
                }
                if only.is_empty() || only.iter().any(|wanted| selects(wanted, &id)) {
                    entries.push(reader.entry(&id, item)?);
                }
                all_ids.push(id);
            }
            Ok(())
        })?;
    }
    match only.iter().find(|wanted| !all_ids.iter().any(|id| selects(wanted, id))) {
        Some(wanted) => Err(Error::input(format!(
            "no claim has the id `{wanted}`{}",
            suggestion(wanted, all_ids.iter().map(String::as_str))
        ))),
        None => Ok(entries),
    }
}

fn definitions(table: Item) -> Result<Vec<Definition>> {
    table.get("let").map_or(Ok(Vec::new()), |item| item.definitions(is_taken))
}

struct Reader<'a> {
    /// The `let` of the whole file.
    shared: Vec<Definition>,
    given: &'a Definitions,
    folder: &'a Path,
    models: BTreeMap<String, Model>,
}

impl Reader<'_> {
    fn entry(&mut self, id: &str, item: Item) -> Result<Listed> {
        let text = match (item.get("says"), item.get("check")) {
            (Some(says), None) => says.text()?,
            (None, Some(check)) => prelude::check(&check.text()?)?,
            _ => return Err(item.place().error("a claim needs either `says` or `check`")),
        };
        let written = Claim::parse(&text)?;
        let lets = Definitions::new(
            self.shared.iter().cloned().chain(definitions(item)?).chain(self.given.iter().cloned()),
        )?;
        let role = |role: Item| {
            let unknown = |_| role.place().error("a role is \"claim\", \"control\" or \"erratum\"");
            role.string()?.parse().map_err(unknown)
        };
        let digits = |item: Item| {
            let digits = item
                .text()?
                .text()
                .parse()
                .map_err(|_| item.place().error("expected a whole number of digits"))?;
            check_digits(digits).map(|()| digits).map_err(|error| error.at(&item.place()))
        };
        let sizes = match item.get("n") {
            Some(list) if list.is_list() => {
                let sizes: Vec<Place> =
                    list.list()?.into_iter().map(Item::text).collect::<Result<_>>()?;
                sizes.iter().try_for_each(|size| Sizes::read(size).map(drop))?;
                Place::new("n", sizes.iter().map(Place::text).collect::<Vec<_>>().join(","))
            }
            Some(list) => list.text()?,
            None => Place::new("n", DEFAULT_SIZES),
        };
        let list = |key: &str| item.get(key).map_or(Ok(Vec::new()), Item::any_list);
        let set: Vec<Sweep> = list("set")?
            .into_iter()
            .map(|setting| setting.string()?.parse())
            .collect::<Result<_>>()?;
        let claim = lets.expand_claim(&written)?;
        let variants: Vec<Vec<Model>> = item
            .require("models")?
            .list()?
            .into_iter()
            .map(|name| self.model(name)?.sweep_for(&set, &claim.sides()))
            .collect::<Result<_>>()?;
        Ok(Listed {
            id: id.into(),
            source: item.get("source").map_or(Ok(""), Item::string)?.into(),
            role: item.get("role").map_or(Ok(Role::Claim), role)?,
            text: text.text().into(),
            definitions: lets.used_by(&written.sides()),
            claim,
            assumptions: list("assume")?
                .into_iter()
                .map(|name| Assumption::named(&name.text()?))
                .collect::<Result<_>>()?,
            models: variants.concat(),
            digits: item.get("digits").map(digits).transpose()?,
            sizes: Sizes::read(&sizes)?,
            intervals: list("for_all")?
                .into_iter()
                .map(|item| Interval::read(&item.text()?))
                .collect::<Result<_>>()?,
        })
    }

    fn model(&mut self, item: Item) -> Result<&Model> {
        let name = item.string()?;
        if !self.models.contains_key(name) {
            self.models.insert(
                name.into(),
                Model::load_from(name, self.folder).map_err(|error| error.at(&item.place()))?,
            );
        }
        Ok(&self.models[name])
    }
}
