//! Writing the files of `--record`: one game a line.

use crate::files::{Log, Target};
use crate::play::Record;
use anyhow::Result;

pub struct RecordFile {
    log: Log,
}

impl RecordFile {
    pub fn new(target: Target) -> Self {
        Self {
            log: Log::new(target),
        }
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        self.log.append((record.to_line() + "\n").as_bytes())
    }
}
