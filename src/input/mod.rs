//! Text in, values with their places out.

pub(crate) mod delimited;
mod document;
mod embedded;
mod interval;
mod list;
mod runs;
mod sizes;

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Place, Result};
use crate::limits;
pub(crate) use document::{Item, read_document};
pub(crate) use embedded::{embedded, embedded_files};
pub use interval::Interval;
pub(crate) use list::{assignment, read_list};
pub(crate) use runs::{Run, listed, united};
pub use sizes::{N, Sizes};

thread_local! {
    static OPENED: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// What `work` gives, and the files that it read on this thread, those named by other files too.
pub(crate) fn with_files_read<T>(work: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    OPENED.set(Some(Vec::new()));
    (work(), OPENED.take().unwrap_or_default())
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. `-` is standard input.
pub(crate) fn read_file(path: &Path) -> Result<Place> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let unreadable = |cause: io::Error| Error::input(format!("cannot read {name}: {cause}"));
    let too_large =
        || Error::limit(format!("{name} is larger than {} MiB", limits::FILE_BYTES >> 20));
    let source: Box<dyn Read> = if is_stdin {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > limits::FILE_BYTES {
            return Err(too_large());
        }
        OPENED.with_borrow_mut(|opened| opened.iter_mut().for_each(|all| all.push(path.into())));
        Box::new(file)
    };
    let mut bytes = Vec::new();
    if source.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64
        > limits::FILE_BYTES
    {
        return Err(too_large());
    }
    Ok(Place::new(name, encoding_rs::UTF_8.decode(&bytes).0))
}
