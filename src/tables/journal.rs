//! The finished steps of a solve, on disk, so that a solve that is stopped can go on.
//!
//! It is the table's header line, and then a record for each step: its length and its XXH3 checksum,
//! in 8 little-endian bytes each, and its bytes. A solver takes the same steps in the same order each
//! time, so a record needs no name.

use crate::error::Result;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

pub const FRAME_BYTES: u64 = 16;

/// Where a step's bytes are in the file.
#[derive(Clone, Debug)]
pub struct Record(Range<u64>);

pub struct Journal<'a> {
    file: &'a File,
    records: Vec<Record>,
    end: u64,
    /// How many steps this solve has taken.
    steps: usize,
}

impl<'a> Journal<'a> {
    /// Keeps the records that the file has under its first line, up to the first that is cut off or
    /// damaged. A file without any gets `header` as that line.
    pub fn open(mut file: &'a File, header: &str) -> io::Result<Self> {
        let size = file.metadata()?.len();
        file.rewind()?;
        let mut journal = Self {
            file,
            records: Vec::new(),
            end: io::BufRead::skip_until(&mut io::BufReader::new(file), b'\n')? as u64,
            steps: 0,
        };
        while let Some(record) = journal.sound_record(size)? {
            journal.end = record.0.end;
            journal.records.push(record);
        }
        if journal.records.is_empty() {
            file.rewind()?;
            file.write_all(header.as_bytes())?;
            journal.end = header.len() as u64;
        }
        file.set_len(journal.end)?;
        Ok(journal)
    }

    /// The one that follows those that are known.
    fn sound_record(&self, size: u64) -> io::Result<Option<Record>> {
        let start = self.end + FRAME_BYTES;
        if start > size {
            return Ok(None);
        }
        let frame: [[u8; 8]; 2] =
            bytemuck::pod_read_unaligned(&self.read(&Record(self.end..start))?);
        let [length, checksum] = frame.map(u64::from_le_bytes);
        if length > size - start {
            return Ok(None);
        }
        let record = Record(start..start + length);
        Ok((xxh3_64(&self.read(&record)?) == checksum).then_some(record))
    }

    /// Those of earlier solves too.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The bytes that it takes.
    pub fn size(&self) -> u64 {
        self.end
    }

    /// Takes the next step. `work` is called only if no earlier solve has finished it.
    pub fn step(&mut self, work: impl FnOnce(&Self) -> Result<Vec<u8>>) -> Result<Record> {
        if self.steps == self.records.len() {
            let bytes = work(self)?;
            let frame = [bytes.len() as u64, xxh3_64(&bytes)].map(u64::to_le_bytes);
            self.file.seek(SeekFrom::Start(self.end))?;
            self.file.write_all(frame.as_flattened())?;
            self.file.write_all(&bytes)?;
            let start = self.end + FRAME_BYTES;
            self.end = start + bytes.len() as u64;
            self.records.push(Record(start..self.end));
        }
        self.steps += 1;
        Ok(self.records[self.steps - 1].clone())
    }

    /// Passes over steps that an earlier solve has finished.
    pub fn skip(&mut self, steps: usize) {
        self.steps += steps;
    }

    pub fn read(&self, Record(range): &Record) -> io::Result<Vec<u8>> {
        let mut file = self.file;
        let mut bytes = vec![0; (range.end - range.start) as usize];
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
