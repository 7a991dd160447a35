//! Writing files so that a failure loses nothing.

use anyhow::{Context, Result};
use std::io::Write;
use std::path::Path;
use std::{fs, io};

/// Writes a file whole or not at all: a full disk or a kill leaves the old content.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            return fs::write(path, content);
        }
        // Through a link, replace the file and keep the link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut draft = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(&path), |draft| {
                fs::File::create_new(draft)
            })?;
        draft.as_file_mut().write_all(content)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft
            .persist(&path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, not after hours of games, if `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || match path.exists() {
        true => fs::OpenOptions::new().append(true).open(path).map(drop),
        false => fs::File::create_new(path).and_then(|_| fs::remove_file(path)),
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| {
        fs::canonicalize(path)
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    resolve(first).is_some_and(|first| Some(first) == resolve(second))
}
