//! TOML values that know their place, with numbers kept as written.

use std::collections::BTreeMap;

use rug::Integer;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::error::{Error, Place, Result, suggestion};
use crate::formula::{Definition, Expr, free_name};
use crate::number::parse_decimal;

/// Parses `file`, and hands its top table to `read`.
pub fn read_document<T>(file: &Place, read: impl FnOnce(Item) -> Result<T>) -> Result<T> {
    let table = DeTable::parse(file.text())
        .map_err(|error| file.part(error.span().unwrap_or(0..0)).error(error.message()))?;
    read(Item { file, value: &Spanned::new(0..0, DeValue::Table(table.into_inner())) })
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    file: &'a Place,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Item<'a> {
    pub fn place(self) -> Place {
        self.file.part(self.value.span())
    }

    fn expected(self, what: &str) -> Error {
        self.place()
            .error(format!("expected {what}, found this {}", self.value.get_ref().type_str()))
    }

    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn any_list(self) -> Result<Vec<Self>> {
        let items =
            self.value.get_ref().as_array().ok_or_else(|| self.expected("a list in `[...]`"))?;
        Ok(items.iter().map(|value| Self { value, ..self }).collect())
    }

    /// The items of a list that is not empty.
    pub fn list(self) -> Result<Vec<Self>> {
        Some(self.any_list()?)
            .filter(|items| !items.is_empty())
            .ok_or_else(|| self.place().error("this list is empty"))
    }

    /// Each key of a table, with its place and its value, in the order of the file.
    pub fn entries(self) -> Result<Vec<(&'a str, Place, Self)>> {
        let table = self
            .value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.expected("a table of `key = value`"))?;
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let entry = |(key, value): (&'a Spanned<DeString<'a>>, _)| {
            (&**key.get_ref(), self.file.part(key.span()), Self { value, ..self })
        };
        Ok(entries.into_iter().map(entry).collect())
    }

    /// Checks that this is a table with no other keys.
    pub fn allow_keys(self, keys: &[&str]) -> Result<()> {
        let Some((key, place, _)) =
            self.entries()?.into_iter().find(|(key, ..)| !keys.contains(key))
        else {
            return Ok(());
        };
        let hint = match suggestion(key, keys.iter().copied()) {
            hint if hint.is_empty() => format!("; the keys here are {}", keys.join(", ")),
            hint => hint,
        };
        Err(place.error(format!("unknown key `{key}`{hint}")))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.value.get_ref().get(key).map(|value| Self { value, ..self })
    }

    pub fn require(self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.place().error(format!("`{key}` is missing")))
    }

    pub fn string(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    /// A string, or a number as written, as a place of its own.
    pub fn text(self) -> Result<Place> {
        let place = self.place();
        if self.value.get_ref().is_integer() {
            return Ok(place);
        }
        let text = self.string()?;
        // With escapes, the text does not stand in the file as it is.
        Ok(place
            .text()
            .find(text)
            .map_or_else(|| Place::new(place.name(), text), |at| place.part(at..at + text.len())))
    }

    /// A number, or a formula in quotes.
    pub fn formula(self) -> Result<Expr> {
        let place = self.place();
        let value = match self.value.get_ref() {
            DeValue::String(_) => return Expr::parse(&self.text()?),
            DeValue::Float(x) if x.as_str().ends_with("inf") => return Expr::parse(&place),
            DeValue::Float(x) => parse_decimal(x.as_str()),
            DeValue::Integer(k) if k.radix() == 10 => parse_decimal(k.as_str()),
            DeValue::Integer(k) => Integer::from_str_radix(k.as_str(), k.radix() as i32)
                .map(Into::into)
                .map_err(|cause| Error::input(cause.to_string())),
            DeValue::Boolean(_) | DeValue::Datetime(_) | DeValue::Array(_) | DeValue::Table(_) => {
                return Err(self.expected("a number, or a formula in quotes"));
            }
        };
        Ok(Expr::number(value.map_err(|error| error.at(&place))?, place))
    }

    /// A table of named formulas, whose names must be free.
    pub fn named_formulas(self, is_taken: impl Fn(&str) -> bool) -> Result<BTreeMap<String, Expr>> {
        let named = |(name, place, item): (&str, Place, Self)| {
            Ok((free_name(name, &place, &is_taken)?, item.formula()?))
        };
        self.entries()?.into_iter().map(named).collect()
    }

    /// A table of definitions. Each is a formula, or a table that has one.
    pub fn definitions(self, is_taken: impl Fn(&str) -> bool) -> Result<Vec<Definition>> {
        let definition = |(head, place, item): (&str, Place, Self)| {
            if !item.is_table() {
                return Definition::new(head, &place, item.formula()?, &is_taken);
            }
            item.allow_keys(&["formula", "assume", "binds", "about", "source"])?;
            let mut definition =
                Definition::new(head, &place, item.require("formula")?.formula()?, &is_taken)?;
            let assumptions = item.get("assume").map_or(Ok(Vec::new()), Self::any_list)?;
            let words = |key: &str| item.get(key).map_or(Ok(""), Self::string).map(String::from);
            definition.assumptions =
                assumptions.into_iter().map(Self::text).collect::<Result<_>>()?;
            definition.binds = item
                .get("binds")
                .map(|x| x.named_formulas(&is_taken))
                .transpose()?
                .unwrap_or_default();
            (definition.about, definition.source) = (words("about")?, words("source")?);
            Ok(definition)
        };
        self.entries()?.into_iter().map(definition).collect()
    }

    /// The value as TOML on one line.
    pub fn inline(self) -> Result<String> {
        if self.is_list() {
            let items: Vec<_> =
                self.list()?.into_iter().map(Self::inline).collect::<Result<_>>()?;
            Ok(format!("[{}]", items.join(", ")))
        } else if self.is_table() {
            let pair = |(_, key, item): (&str, Place, Self)| {
                Ok(format!("{} = {}", key.text(), item.inline()?))
            };
            Ok(format!(
                "{{ {} }}",
                self.entries()?.into_iter().map(pair).collect::<Result<Vec<_>>>()?.join(", ")
            ))
        } else {
            Ok(self.place().text().into())
        }
    }
}
