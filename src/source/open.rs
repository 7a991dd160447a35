//! The ways to get a strategy's text.

use super::{Origin, Sources, shipped};
use crate::diagnostic::{closest, quoted_list};
use crate::error::{Error, Result, bail};
use crate::files::{Disk, Files, read_at_most};
use crate::text::decode;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

/// Each fails only with [`Unreadable`](crate::ErrorKind::Unreadable).
impl Sources {
    /// A file on disk or a pipe, or else the shipped strategy of that name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.is_file() {
            return Self::read(path, Arc::new(Disk));
        }
        if let Some(name) = path.to_str().filter(|name| shipped::find(name).is_some()) {
            return Self::shipped(name);
        }
        // A pipe, such as a shell's `<(…)`.
        let pipe = File::open(path).map_err(|error| unreadable(path, &error, &Disk))?;
        Self::from_reader(&path.to_string_lossy(), pipe)
    }

    /// One of `files`, or else the shipped strategy of that name. Its imports and weights come from
    /// `files` too.
    pub fn read(path: impl AsRef<Path>, files: Arc<dyn Files>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        let read = files.open(path).and_then(|(file, _)| read_at_most(file));
        match (read, shipped::find(&name)) {
            (Ok(bytes), _) => {
                let origin = Origin::File(files.resolve(path));
                Ok(Self::from_bytes(&name, origin, &bytes, files))
            }
            (Err(error), Some((name, text))) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Self::new(name, Origin::Shipped(name), text, files))
            }
            (Err(error), _) => Err(unreadable(path, &error, &*files)),
        }
    }

    /// From a stream, such as stdin. The paths in it start from the current folder.
    pub fn from_reader(name: &str, reader: impl Read) -> Result<Self> {
        match read_at_most(reader) {
            Ok(bytes) => Ok(Self::from_bytes(name, Origin::Text, &bytes, Arc::new(Disk))),
            Err(error) => Err(unreadable(Path::new(name), &error, &Disk)),
        }
    }

    /// A text that is called `strategy`. The paths in it start from the current folder.
    pub fn from_text(text: &str) -> Self {
        Self::new("strategy", Origin::Text, text, Arc::new(Disk))
    }

    /// One of the [shipped] strategies, whatever files there are.
    pub fn shipped(name: &str) -> Result<Self> {
        if let Some((name, text)) = shipped::find(name) {
            return Ok(Self::new(name, Origin::Shipped(name), text, Arc::new(Disk)));
        }
        let help = match closest(name, shipped::names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("there are {}", quoted_list(shipped::names())),
        };
        bail!(Unreadable, "no strategy is called `{name}`; {help}")
    }

    fn from_bytes(name: &str, origin: Origin, bytes: &[u8], files: Arc<dyn Files>) -> Self {
        let (text, text_format) = decode(bytes);
        Self {
            text_format,
            ..Self::new(name, origin, &text, files)
        }
    }
}

fn unreadable(file: &Path, error: &io::Error, files: &dyn Files) -> Error {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let with_extension = file.with_extension("strat");
    let help = if error.kind() != io::ErrorKind::NotFound {
        "give a strategy file that you may read".into()
    } else if files.open(&with_extension).is_ok() {
        format!("did you mean `{}`?", with_extension.display())
    } else if let Some(name) = closest(&stem, shipped::names()) {
        format!("did you mean the shipped strategy `{name}`?")
    } else {
        "give a file's path, `-` for stdin, or a name from `augur list`".into()
    };
    let message = format!("cannot read `{}`: {error}", file.display());
    Error::unreadable(&file.to_string_lossy(), &message, &help)
}
