//! Where a strategy's imports and weights come from.

use crate::syntax::MAX_FILE_BYTES;
use crate::text::decode;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// The files that a strategy may name. The checker and the editor queries read through nothing
/// else, so with [`MemoryFiles`] they need no disk.
///
/// A WebAssembly build has no weights built in, and reads them from here when a strategy first names
/// them, as `built-in/learner.weights` and `built-in/sage.weights`.
pub trait Files: Send + Sync {
    /// A file's contents, and their length in bytes.
    ///
    /// # Errors
    /// [`io::ErrorKind::NotFound`] if there is no such file.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)>;

    /// The one path that every spelling of a file comes to, whether or not the file exists.
    fn resolve(&self, path: &Path) -> PathBuf;

    /// What a folder holds, in any order; nothing, if it cannot be read.
    fn list(&self, folder: &Path) -> Vec<FolderEntry>;

    /// A strategy file's text, with `\n` for every line ending. One past the size limit may be cut.
    ///
    /// # Errors
    /// Those of [`open`](Self::open), and of reading.
    fn read_strategy(&self, path: &Path) -> io::Result<String> {
        Ok(decode(&read_at_most(self.open(path)?.0)?).0)
    }
}

/// A file or a folder, as [`Files::list`] gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FolderEntry {
    /// Without the folder's path.
    pub name: String,
    /// False for a link to a folder, so that a walk cannot go round in a circle.
    pub is_folder: bool,
}

/// Files that are held in memory. A folder exists if a file is in it.
#[derive(Clone, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.0.insert(normalised(path.as_ref()), contents.into());
    }
}

impl<P: AsRef<Path>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(pairs: I) -> Self {
        let mut files = Self::default();
        for (path, contents) in pairs {
            files.insert(path, contents);
        }
        files
    }
}

impl Files for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        let contents = self.0.get(&normalised(path));
        let contents = contents.ok_or(io::ErrorKind::NotFound)?;
        Ok((Box::new(contents.as_slice()), contents.len() as u64))
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        normalised(path)
    }

    fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        let folder = normalised(folder);
        let entry = |path: &PathBuf| {
            let mut rest = path.strip_prefix(&folder).ok()?.iter();
            Some(FolderEntry {
                name: rest.next()?.to_str()?.into(),
                is_folder: rest.next().is_some(),
            })
        };
        let entries: BTreeSet<FolderEntry> = self.0.keys().filter_map(entry).collect();
        entries.into_iter().collect()
    }
}

/// The path with `.` and `..` worked out by its spelling alone.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

/// Reads as much as a strategy can be and a little more, so that the parser can refuse the rest.
pub fn read_at_most(source: impl Read) -> io::Result<Vec<u8>> {
    // UTF-16 with CRLF takes up to four bytes for one.
    let limit = 4 * MAX_FILE_BYTES as u64 + 16;
    let mut bytes = Vec::new();
    source.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The names of a folder's `.strat` files, in order.
pub fn strategies_in(files: &dyn Files, folder: &Path) -> Vec<String> {
    let names = files.list(folder).into_iter().map(|entry| entry.name);
    let mut names: Vec<String> = names.filter(|name| name.ends_with(".strat")).collect();
    names.sort();
    names
}
