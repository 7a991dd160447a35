//! A file that grows as games end.

use super::{OutputFile, cannot_write};
use crate::error::{Context, Result};
use std::fs::File;
use std::io::Write;

/// An older file is replaced only once there is something to put in its place.
pub struct Log {
    output: OutputFile,
    file: Option<File>,
    /// Of the whole entries in the file.
    length: u64,
}

impl Log {
    pub fn new(output: OutputFile) -> Self {
        Self::after(output, 0)
    }

    /// Goes on after the first `keep` bytes of the file.
    pub fn after(output: OutputFile, keep: u64) -> Self {
        Self {
            output,
            file: None,
            length: keep,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Adds an entry whole or not at all.
    pub fn append(&mut self, entry: &[u8]) -> Result<()> {
        if self.file.is_none() && self.output.was_edited()? {
            // This puts the entry beside the file, and fails with its name.
            return self.output.write(entry);
        }
        let path = self.output.path();
        let file = match &mut self.file {
            Some(file) => file,
            unopened => unopened.insert(self.output.open_after(self.length)?),
        };
        if let Err(error) = file.write_all(entry) {
            if !self.output.is_stream() {
                let cut = File::options().write(true).open(path);
                _ = cut.and_then(|file| file.set_len(self.length));
            }
            return Err(error).with_context(|| cannot_write(path));
        }
        self.length += entry.len() as u64;
        Ok(())
    }
}
