//! The files that a strategy was read from, so that a pickle can carry them to another folder or
//! machine, and a later edit does not change the strategy.

use augur::files::{Disk, Files, FolderEntry};
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

#[derive(Clone, Default)]
pub struct Contents {
    /// By the path as it was spelt.
    pub files: BTreeMap<PathBuf, Arc<[u8]>>,
    /// What each spelling came to, with links followed.
    pub resolved: BTreeMap<PathBuf, PathBuf>,
}

/// Answers from its contents. If it reads the disk, it adds what they lack from there.
pub struct Snapshot {
    contents: Mutex<Contents>,
    reads_disk: bool,
}

impl Snapshot {
    pub fn of_disk() -> Self {
        Self {
            contents: Mutex::default(),
            reads_disk: true,
        }
    }

    pub fn restored(contents: Contents) -> Self {
        Self {
            contents: Mutex::new(contents),
            reads_disk: false,
        }
    }

    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().expect("no reader has panicked")
    }

    /// Puts a text at a path in the current folder, whatever the disk has there.
    pub fn insert(&self, path: &Path, text: &str) {
        let mut contents = self.contents();
        contents.files.insert(path.into(), text.as_bytes().into());
        contents.resolved.insert(path.into(), path.into());
    }

    fn bytes(
        &self,
        path: &Path,
        read: impl FnOnce() -> io::Result<Vec<u8>>,
    ) -> io::Result<Arc<[u8]>> {
        if let Some(bytes) = self.contents().files.get(path) {
            return Ok(Arc::clone(bytes));
        }
        if !self.reads_disk {
            return Err(io::ErrorKind::NotFound.into());
        }
        let bytes: Arc<[u8]> = read()?.into();
        let copy = Arc::clone(&bytes);
        self.contents().files.insert(path.into(), copy);
        Ok(bytes)
    }
}

impl Files for Snapshot {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        let bytes = self.bytes(path, || {
            let mut bytes = Vec::new();
            Disk.open(path)?.0.read_to_end(&mut bytes)?;
            Ok(bytes)
        })?;
        let length = bytes.len() as u64;
        Ok((Box::new(Cursor::new(bytes)), length))
    }

    /// Unlike `open`, it reads no more of a huge file than a strategy can be.
    fn read_strategy(&self, path: &Path) -> io::Result<String> {
        let bytes = self.bytes(path, || Ok(Disk.read_strategy(path)?.into_bytes()))?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        let mut contents = self.contents();
        let resolved = contents.resolved.entry(path.into());
        resolved.or_insert_with(|| Disk.resolve(path)).clone()
    }

    fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        Disk.list(folder)
    }
}
