//! The definitions and the named claims that are built in.

use std::sync::LazyLock;

use crate::error::{Place, Result, suggestion};
use crate::formula::Definitions;
use crate::input::{embedded, read_document};

fn file(name: &str) -> Place {
    embedded("prelude", name).expect("the prelude is built in")
}

pub fn definitions() -> &'static Definitions {
    static ALL: LazyLock<Definitions> = LazyLock::new(|| {
        let all = read_document(&file("definitions"), |top| {
            Definitions::built_in(top.definitions(|_| false)?)
        });
        all.expect("the prelude is sound")
    });
    &ALL
}

/// The text of the claim that has this name.
pub fn check(name: &Place) -> Result<Place> {
    read_document(&file("checks"), |top| {
        let hint = suggestion(name.text(), top.entries()?.into_iter().map(|(known, ..)| known));
        let unknown = || name.error(format!("unknown check `{}`{hint}", name.text()));
        top.get(name.text()).ok_or_else(unknown)?.text()
    })
}
