//! The files on disk.

use super::{Files, FolderEntry};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The computer's own files. A relative path starts at the current folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        // Opening a pipe or a terminal could wait for ever.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok((Box::new(fs::File::open(path)?), metadata.len()))
    }

    /// Links and `..` are followed, and the current folder is left out. A file that does not exist
    /// is resolved as far as its folder.
    fn resolve(&self, path: &Path) -> PathBuf {
        // The folder of a bare name is the empty path, which cannot be looked up without the dot.
        let dotted = Path::new(".").join(path);
        let by_folder = || {
            Some(
                dotted
                    .parent()?
                    .canonicalize()
                    .ok()?
                    .join(path.file_name()?),
            )
        };
        let Some(real) = dotted.canonicalize().ok().or_else(by_folder) else {
            return path.into();
        };
        let here = Path::new(".").canonicalize().unwrap_or_default();
        real.strip_prefix(here).unwrap_or(&real).into()
    }

    fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        let describe = |entry: fs::DirEntry| {
            Some(FolderEntry {
                name: entry.file_name().into_string().ok()?,
                is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()),
            })
        };
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter();
        entries.flatten().flatten().filter_map(describe).collect()
    }
}
