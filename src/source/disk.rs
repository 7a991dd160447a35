//! Strategy files on disk.

use super::{Files, FolderEntry, Origin, find_shipped, read_at_most, shipped_names};
use crate::diagnostic::{Code, Diagnostic, Span, closest};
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

    fn resolve(&self, path: &Path) -> PathBuf {
        resolve(path)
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

/// The one path that every spelling of a file comes to: links and `..` are followed, and the
/// current folder is left out. A file that does not exist is resolved as far as its folder.
pub fn resolve(path: &Path) -> PathBuf {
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

/// The bytes of a root. A file comes before a shipped strategy of the same name.
pub fn find(file: &Path) -> Result<(Origin, Vec<u8>), Box<Diagnostic>> {
    let origin = if file.is_file() {
        Origin::File(resolve(file))
    } else if let Some((origin, text)) = file.to_str().and_then(find_shipped) {
        return Ok((origin, text.into()));
    } else {
        // A pipe, such as a shell's `<(…)`.
        Origin::Text
    };
    match fs::File::open(file).and_then(read_at_most) {
        Ok(bytes) => Ok((origin, bytes)),
        Err(error) => Err(unreadable(file, &error).into()),
    }
}

/// The error for a root that cannot be read.
pub fn unreadable(file: &Path, error: &io::Error) -> Diagnostic {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let with_extension = file.with_extension("strat");
    let help = if error.kind() != io::ErrorKind::NotFound {
        "give a strategy file that you may read".into()
    } else if with_extension.is_file() {
        format!("did you mean `{}`?", with_extension.display())
    } else if let Some(name) = closest(&stem, shipped_names()) {
        format!("did you mean the shipped strategy `{name}`?")
    } else {
        "give a file's path, `-` for stdin, or a name from `augur list`".into()
    };
    let message = format!("cannot read `{}`: {error}", file.display());
    Diagnostic::new(Code::Unreadable, Span::at(0), message, help)
}
