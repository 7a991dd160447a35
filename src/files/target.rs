//! A file that a command will write, and what was in it when the command began.

use super::{cannot_write, store};
use crate::text;
use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

pub struct Target {
    path: PathBuf,
    /// A device, a pipe, or the file that stdout goes to: it is added to, never replaced.
    is_stream: bool,
    /// A hash of the content that may be replaced; `None` if there was no file.
    seen: Option<u128>,
    pub(super) is_forced_over_another_kind: bool,
}

impl Target {
    /// Fails now, not after hours of games, if `path` cannot be written.
    pub(super) fn new(path: &Path) -> Result<Self> {
        let look = || -> io::Result<Self> {
            let is_stream = if path.is_file() {
                store::is_open_as(path, Handle::stdout())
            } else {
                path.exists() && !path.is_dir()
            };
            let mut seen = None;
            if !is_stream {
                store::check_writable(path)?;
                seen = content_hash(path)?;
            }
            Ok(Self {
                path: path.into(),
                is_stream,
                seen,
                is_forced_over_another_kind: false,
            })
        };
        look().with_context(|| cannot_write(path))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Whether what is in the file is not to be read and resumed, but replaced.
    pub fn is_forced_over_another_kind(&self) -> bool {
        self.is_forced_over_another_kind
    }

    /// Opens or makes the file, to read it, shorten it and add to its end. No other augur can do
    /// the same until it is closed. `None` if another has it.
    pub fn open_alone(&self) -> Result<Option<File>> {
        let opened = if self.is_stream {
            OpenOptions::new().append(true).open(&self.path).map(Some)
        } else {
            store::open_alone(&self.path)
        };
        opened.with_context(|| cannot_write(&self.path))
    }

    /// Writes the file whole or not at all, and may be called again.
    ///
    /// If someone has changed the file meanwhile, their version stays, the content goes to a new
    /// file beside it, and the error names that one.
    pub fn write(&mut self, content: &[u8]) -> Result<()> {
        if self.is_stream {
            let stream = OpenOptions::new().append(true).open(&self.path);
            let written = stream.and_then(|mut stream| stream.write_all(content));
            return written.with_context(|| cannot_write(&self.path));
        }
        if self.was_edited()? {
            let beside = free_name_beside(&self.path);
            create_new(&beside, content)?;
            bail!(
                "{} was changed while augur ran, and is left as it is; the result is in {}",
                self.path.display(),
                beside.display()
            );
        }
        store::write(&self.path, content).with_context(|| cannot_write(&self.path))?;
        self.seen = Some(xxh3_128(content));
        Ok(())
    }

    /// Opens the file to add to it, with only its first `keep` bytes left in it.
    pub(super) fn open_after(&self, keep: u64) -> Result<File> {
        ensure!(!self.was_edited()?, edited(&self.path));
        let open = || {
            if !self.is_stream {
                // A handle that appends may not shorten a file on Windows.
                let mut options = OpenOptions::new();
                options.write(true).create(true).truncate(false);
                let file = options.open(&self.path)?;
                // It may have been deleted meanwhile, and must not come back as zeros.
                file.set_len(keep.min(file.metadata()?.len()))?;
            }
            OpenOptions::new().append(true).open(&self.path)
        };
        open().with_context(|| cannot_write(&self.path))
    }

    fn was_edited(&self) -> Result<bool> {
        if self.is_stream {
            return Ok(false);
        }
        let now = content_hash(&self.path).with_context(|| cannot_write(&self.path))?;
        Ok(now.is_some() && now != self.seen)
    }
}

/// Replaces a text file's `old` text, as `text::decode` gave it, and keeps its encoding and line
/// endings. It writes nothing if the file holds another text by now.
pub fn rewrite(path: &Path, old: &str, new: &str) -> Result<()> {
    let bytes = fs::read(path).with_context(|| cannot_write(path))?;
    let (text, flavour) = text::decode(&bytes);
    ensure!(text == old, edited(path));
    store::write(path, &flavour.encode(new)).with_context(|| cannot_write(path))
}

/// Writes a file that must not exist yet.
pub fn create_new(path: &Path, content: &[u8]) -> Result<()> {
    let create = || {
        let written = File::create_new(path)?.write_all(content);
        written.inspect_err(|_| _ = fs::remove_file(path))
    };
    create().with_context(|| format!("cannot create {}", path.display()))
}

fn edited(path: &Path) -> String {
    format!(
        "{} was changed while augur ran, and is left as it is",
        path.display()
    )
}

fn content_hash(path: &Path) -> io::Result<Option<u128>> {
    let mut reader = match File::open(path) {
        Ok(file) => BufReader::new(file),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error),
    };
    let mut hasher = Xxh3::new();
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(Some(hasher.digest128()));
        }
        hasher.update(chunk);
        reader.consume(length);
    }
}

/// `mine.new.strat` for `mine.strat`; if that is taken, `mine.new2.strat`, and so on.
fn free_name_beside(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    let named = |mark: &str| path.with_extension(mark).with_added_extension(extension);
    let mut name = named("new");
    let mut number = 1;
    while name.symlink_metadata().is_ok() {
        number += 1;
        name = named(&format!("new{number}"));
    }
    name
}
