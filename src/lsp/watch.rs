//! Notices changes to the files that the server has read. Some editors watch no files, and the
//! others none outside their workspace.

use augur::files::{Disk, Files, FolderEntry};
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// A file's length, and when it was last written. `None` for one that is missing.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()))
}

/// The disk, with a note of how each file was when it was first asked for.
#[derive(Default)]
pub struct WatchedDisk(Mutex<HashMap<PathBuf, Stamp>>);

impl WatchedDisk {
    fn stamps(&self) -> MutexGuard<'_, HashMap<PathBuf, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_changed(&self) -> bool {
        self.stamps().iter().any(|(path, old)| stamp(path) != *old)
    }

    /// For when everything is about to be read again.
    pub fn forget(&self) {
        self.stamps().clear();
    }
}

impl Files for WatchedDisk {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        self.stamps()
            .entry(path.into())
            .or_insert_with(|| stamp(path));
        Disk.open(path)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        Disk.resolve(path)
    }

    fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        Disk.list(folder)
    }
}
