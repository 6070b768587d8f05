//! The ledger and the models that are built into the program.

use include_dir::{Dir, include_dir};

use crate::error::Place;

static PROOFS_DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/proofs-data");

/// The name, without `.toml`, and the text of each file in `folder`.
pub fn embedded_files(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = PROOFS_DATA.get_dir(folder).into_iter().flat_map(Dir::files);
    files
        .filter(|file| file.path().extension().is_some_and(|ending| ending == "toml"))
        .filter_map(|file| file.path().file_stem()?.to_str().zip(file.contents_utf8()))
}

pub fn embedded(folder: &str, name: &str) -> Option<Place> {
    embedded_files(folder)
        .find(|(other, _)| *other == name)
        .map(|(name, text)| Place::new(name, text))
}
