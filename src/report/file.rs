//! Output files, written whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// A path that has been found writable. Nothing is there, or changed, until [`Self::write`].
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Tries the path, so that a bad one fails before the work starts.
    ///
    /// # Errors
    /// If no file can be written there.
    pub fn new(path: &Path) -> Result<Self> {
        // A symbolic link stays a link, and its target is replaced.
        let file = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.into()) };
        file.probe().map_err(|cause| file.error(&cause))?;
        Ok(file)
    }

    /// Replaces the file in one step.
    ///
    /// # Errors
    /// If that fails; the old file is then as it was.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.replace(bytes).map_err(|cause| self.error(&cause))
    }

    fn probe(&self) -> io::Result<()> {
        let name = self.path.to_string_lossy();
        if self.path.is_dir() || name.is_empty() || name.ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        match fs::metadata(&self.path) {
            Ok(old) if !old.is_file() => return Ok(()),
            // A rename would get round a read-only file's protection.
            Ok(_) => drop(OpenOptions::new().append(true).open(&self.path)?),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => return Err(cause),
        }
        self.draft().map(drop)
    }

    /// A new file in the same folder, so that renaming it is atomic.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        // Unlike the default, `create_new` gives the permissions of any other new file.
        tempfile::Builder::new()
            .prefix(".gibbscheck")
            .make_in(folder, |path| fs::File::create_new(path))
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let old = fs::metadata(&self.path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe is written to, never replaced.
            return fs::write(&self.path, bytes);
        }
        let mut draft = self.draft()?;
        draft.as_file_mut().write_all(bytes)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.persist(&self.path)?;
        Ok(())
    }

    fn error(&self, cause: &io::Error) -> Error {
        Error::input(format!("cannot write {}: {cause}", self.path.display()))
    }
}
