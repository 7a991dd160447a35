//! A draft is a hidden file that takes a file's name once it is whole. Its writer holds a lock on it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

/// Where a file system has no locks, a draft that is untouched for this long has no writer.
const STALE: Duration = Duration::from_secs(120);

/// `path` is absolute, with its links followed.
pub fn create(path: &Path) -> io::Result<NamedTempFile> {
    // Not `tempfile_in`, which would make the file private to its owner.
    let draft = tempfile::Builder::new()
        .prefix(&prefix(path))
        .make_in(folder(path), |draft| File::create_new(draft))?;
    _ = draft.as_file().try_lock();
    Ok(draft)
}

/// Removes the drafts of this file that a kill has left.
pub fn remove_abandoned(path: &Path) {
    let prefix = prefix(path);
    for entry in fs::read_dir(folder(path)).into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_string_lossy().starts_with(&prefix);
        if is_draft && is_abandoned(&entry.path()).unwrap_or(false) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(draft: &Path) -> io::Result<bool> {
    let file = File::open(draft)?;
    Ok(match file.try_lock_shared() {
        Ok(()) => true,
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => {
            let age = file.metadata()?.modified()?.elapsed();
            age.is_ok_and(|age| age > STALE)
        }
    })
}

/// It has a hash of the file's name, since the name itself may be as long as a name can be.
fn prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    format!(".augur-draft-{:016x}-", xxh3_64(name.as_encoded_bytes()))
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
