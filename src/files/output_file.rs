//! A file that a command will write, and what was in it when the command began.

use super::{cannot_write, draft, store};
use crate::error::{Context, Result, bail, ensure};
use crate::text;
use same_file::Handle;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

/// A file that was claimed from [`Outputs`](super::Outputs), and may be written.
pub struct OutputFile {
    path: PathBuf,
    /// A device, a pipe, or the file that stdout goes to: it is added to, never replaced.
    is_stream: bool,
    /// A hash of the content that may be replaced; `None` if there was no file.
    seen: Option<u128>,
    is_forced: bool,
    pub(super) holds_own_kind: bool,
}

impl OutputFile {
    /// Fails now, not after hours of games, if `path` cannot be written.
    pub(super) fn new(path: &Path, is_forced: bool) -> Result<Self> {
        let look = || -> io::Result<Self> {
            let is_stream = if path.is_file() {
                store::is_open_as(path, Handle::stdout())
            } else {
                path.exists() && !path.is_dir()
            };
            let mut seen = None;
            if !is_stream {
                store::check_writable(path)?;
                draft::remove_abandoned(&store::resolve(path)?);
                seen = content_hash(path)?;
            }
            Ok(Self {
                path: path.into(),
                is_stream,
                seen,
                is_forced,
                holds_own_kind: false,
            })
        };
        look().with_context(|| cannot_write(path))
    }

    /// As it was claimed.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Whether `--force` was given.
    pub(crate) fn is_forced(&self) -> bool {
        self.is_forced
    }

    /// Whether the file was of the kind that will be written, so that it may hold earlier work.
    pub(crate) fn holds_own_kind(&self) -> bool {
        self.holds_own_kind
    }

    /// Opens or makes the file, to read it, shorten it and add to its end. No other augur can do
    /// the same until it is closed. `None` if another has it.
    pub(crate) fn open_alone(&self) -> Result<Option<File>> {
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
        self.write_with(|file| file.write_all(content))
    }

    /// As `write`, for content that need not fit in memory.
    pub(crate) fn write_with(
        &mut self,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<()> {
        let path = &self.path;
        if self.is_stream {
            let stream = OpenOptions::new().append(true).open(path);
            let written = stream.and_then(|mut stream| fill(&mut stream));
            return written.with_context(|| cannot_write(path));
        }
        if self.was_edited()? {
            let beside = store::free_name_beside(path);
            store::write(&beside, fill).with_context(|| cannot_write(&beside))?;
            bail!(
                WouldOverwrite,
                "{}; the result is in {}",
                edited(path),
                beside.display()
            );
        }
        let written = store::write(path, fill).and_then(|()| content_hash(path));
        self.seen = written.with_context(|| cannot_write(path))?;
        Ok(())
    }

    /// Opens the file to add to it, with only its first `keep` bytes left in it.
    pub(super) fn open_after(&self, keep: u64) -> Result<File> {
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

    pub(super) fn was_edited(&self) -> Result<bool> {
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
    let mut output = OutputFile::new(path, false)?;
    let bytes = fs::read(path).with_context(|| cannot_write(path))?;
    let (text, text_format) = text::decode(&bytes);
    ensure!(text == old, WouldOverwrite, "{}", edited(path));
    output.write(&text_format.encode(new))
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
