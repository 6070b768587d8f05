//! Output files, written whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A path that has been found writable. Nothing is there, or changed, until [`Self::write`].
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// As it was given.
    name: String,
}

impl OutputFile {
    /// Tries the path, so that a bad one fails before the work starts.
    ///
    /// # Errors
    /// If no file can be written there.
    pub fn new(path: &Path) -> Result<Self> {
        let mut file = Self { path: path.into(), name: path.display().to_string() };
        file.follow_links().and_then(|()| file.probe()).map_err(|cause| file.error(&cause))?;
        Ok(file)
    }

    /// Whether writing it would destroy the file at `input`.
    pub fn replaces(&self, input: &Path) -> bool {
        self.path.is_file() && fs::canonicalize(input).is_ok_and(|input| input == self.path)
    }

    /// A symbolic link stays a link, and its target is written, whether or not that exists yet.
    fn follow_links(&mut self) -> io::Result<()> {
        for _ in 0..MOST_LINKS {
            let (Some(folder), Some(name)) = (self.path.parent(), self.path.file_name()) else {
                break;
            };
            if self.path.to_string_lossy().ends_with(std::path::is_separator) {
                break;
            }
            let folder = fs::canonicalize(Path::new(".").join(folder))?;
            self.path = folder.join(name);
            match fs::read_link(&self.path) {
                Ok(target) if self.descriptor().is_none() => self.path = folder.join(target),
                Ok(_) | Err(_) => break,
            }
        }
        Ok(())
    }

    /// The number of the open file that the path stands for, as `/dev/stdout` does.
    fn descriptor(&self) -> Option<u32> {
        let folder = self.path.parent()?;
        let lists_open_files =
            folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd");
        self.path.file_name()?.to_str()?.parse().ok().filter(|_| lists_open_files)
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
            Ok(old) if !old.is_file() || self.descriptor().is_some() => return Ok(()),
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
        match self.descriptor() {
            Some(1) => return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Some(2) => return io::stderr().write_all(bytes),
            None if old.as_ref().is_none_or(fs::Metadata::is_file) => {}
            // A device, a pipe or a file that is open already is added to, never replaced.
            Some(_) | None => {
                return OpenOptions::new().append(true).open(&self.path)?.write_all(bytes);
            }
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
        Error::input(format!("cannot write {}: {cause}", self.name))
    }
}
