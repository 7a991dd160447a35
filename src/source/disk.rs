//! Finding and reading strategy files.

use super::{Origin, find_shipped, shipped_names};
use crate::diagnostic::{Code, Diagnostic, Span, closest};
use crate::syntax::MAX_FILE_BYTES;
use crate::text::decode;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Reads as much as a strategy can be and a little more, so that the parser can refuse the rest.
pub fn read_at_most(source: impl Read) -> io::Result<Vec<u8>> {
    // UTF-16 with CRLF takes up to four bytes for one.
    let limit = 4 * MAX_FILE_BYTES as u64 + 16;
    let mut bytes = Vec::new();
    source.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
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

/// The [`Reader`](super::Reader) of the disk.
pub fn read_import(path: &Path) -> io::Result<(PathBuf, String)> {
    // Opening a pipe or a terminal could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let bytes = read_at_most(fs::File::open(path)?)?;
    Ok((resolve(path), decode(&bytes).0))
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

/// The names of a folder's `.strat` files, in order.
pub fn strategies_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder))
        .into_iter()
        .flatten();
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut names: Vec<String> = names.filter(|name| name.ends_with(".strat")).collect();
    names.sort();
    names
}

/// The strategy file that `target`, a path from `folder`, is most likely a slip for.
pub(super) fn similar_file(folder: &Path, target: &str) -> Option<String> {
    let (subfolder, name) = target.split_at(target.rfind('/').map_or(0, |slash| slash + 1));
    let names = strategies_in(&folder.join(subfolder));
    let stems = names.iter().filter_map(|name| name.strip_suffix(".strat"));
    let meant = closest(name.strip_suffix(".strat").unwrap_or(name), stems)?;
    Some(format!("{subfolder}{meant}.strat"))
}
