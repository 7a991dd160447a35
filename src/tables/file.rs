//! A solved table on disk: a header line of JSON, the pages, a directory of the pages, and a
//! checksum of the header and the directory. The directory holds each page's checksum, which is
//! tested when the page is first read, so a large table opens at once.

use super::loose::Guide;
use super::numbering::{Numbering, Place};
use super::page::PAGE_SLOTS;
use crate::error::{Result, ensure, error};
use crate::files::versioned;
use crate::strategy::{Formation, Table};
use memmap2::Mmap;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};

const FORMAT: &str = "augur-table";
const VERSION: u32 = 1;
const MAX_HEADER_BYTES: u64 = 2 << 20;

/// A page's offset, length and checksum, little-endian.
type DirectoryEntry = [[u8; 8]; 3];
pub const DIRECTORY_ENTRY_BYTES: usize = size_of::<DirectoryEntry>();

/// All that the chances depend on.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Meaning {
    pub cells: [Option<u8>; 16],
    /// A hash of its operations.
    goal: String,
    pub four_chance: f64,
    pub keep: Option<usize>,
    /// Left out if the walls are fixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    loose: Option<Loose>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Loose {
    walls: usize,
    /// The checksum of the weights that chose its boards.
    guide: Option<u64>,
    /// The most that it holds.
    boards: u64,
}

impl Meaning {
    pub fn new(table: &Table, four_chance: f64) -> Self {
        Self {
            cells: table.formation.0,
            goal: hash(&table.goal.0.formula().fully_parenthesised()),
            four_chance,
            keep: table.keep,
            loose: (table.loose > 0).then(|| Loose {
                walls: table.loose,
                guide: Guide::checksum(),
                boards: table.boards() as u64,
            }),
        }
    }

    /// As [`Table::boards`].
    pub fn boards(&self) -> u64 {
        let fixed = || Formation(self.cells).boards() as u64;
        self.loose.as_ref().map_or_else(fixed, |loose| loose.boards)
    }

    /// Its name in the cache. Another version of the format gets another.
    pub fn key(&self) -> String {
        hash(&versioned::to_line(FORMAT, VERSION, self))
    }
}

fn hash(text: &str) -> String {
    format!("{:032x}", xxh3_128(text.as_bytes()))
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The name under which it was first solved.
    pub label: String,
    pub meaning: Meaning,
}

impl Header {
    pub fn new(table: &Table, four_chance: f64) -> Self {
        Self {
            label: table.label.clone(),
            meaning: Meaning::new(table, four_chance),
        }
    }

    pub fn line(&self) -> String {
        versioned::to_line(FORMAT, VERSION, self) + "\n"
    }

    /// Also gives the line's length.
    pub fn read(file: &File) -> Result<(Self, usize)> {
        let mut line = String::new();
        BufReader::new(file.take(MAX_HEADER_BYTES)).read_line(&mut line)?;
        Ok((versioned::from_line(FORMAT, VERSION, &line)?, line.len()))
    }
}

/// How many pages a table's file has. With loose walls, each layer is one.
pub fn page_count(table: &Table) -> usize {
    match table.loose {
        0 => Paging::new(&Numbering::new(table.formation)).count(),
        _ => table.layers(),
    }
}

/// Numbers the pages of a table with fixed walls. Each layer starts a new one.
pub struct Paging {
    /// Each layer's first page, and then the number of pages.
    first_pages: Vec<usize>,
}

impl Paging {
    pub fn new(numbering: &Numbering) -> Self {
        let mut first_pages = vec![0];
        for (layer, &size) in numbering.layer_sizes().iter().enumerate() {
            first_pages.push(first_pages[layer] + (size as usize).div_ceil(PAGE_SLOTS));
        }
        Self { first_pages }
    }

    pub fn count(&self) -> usize {
        self.first_pages[self.layers()]
    }

    pub fn layers(&self) -> usize {
        self.first_pages.len() - 1
    }

    pub fn pages_of(&self, layer: usize) -> std::ops::Range<usize> {
        self.first_pages[layer]..self.first_pages[layer + 1]
    }

    pub fn page_of(&self, place: Place) -> usize {
        self.first_pages[place.layer] + place.slot / PAGE_SLOTS
    }
}

pub struct Writer<W: Write> {
    output: BufWriter<W>,
    header: String,
    written: u64,
    directory: Vec<DirectoryEntry>,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W, header: &Header, pages: usize) -> io::Result<Self> {
        let header = header.line();
        let mut output = BufWriter::with_capacity(1 << 20, output);
        output.write_all(header.as_bytes())?;
        Ok(Self {
            output,
            written: header.len() as u64,
            header,
            directory: vec![DirectoryEntry::default(); pages],
        })
    }

    /// Pages may come in any order.
    pub fn add(&mut self, number: usize, page: &[u8]) -> io::Result<()> {
        let length = page.len() as u64;
        self.directory[number] = [self.written, length, xxh3_64(page)].map(u64::to_le_bytes);
        self.written += length;
        self.output.write_all(page)
    }

    pub fn finish(mut self) -> io::Result<()> {
        let directory = bytemuck::cast_slice(&self.directory);
        self.output.write_all(directory)?;
        self.output
            .write_all(&seal(self.header.as_bytes(), directory))?;
        self.output.flush()
    }
}

fn seal(header: &[u8], directory: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(directory, xxh3_64(header)).to_le_bytes()
}

/// A table's file, mapped into memory.
pub struct Solved {
    pub path: PathBuf,
    bytes: Mmap,
    directory_start: usize,
    is_checked: Vec<AtomicBool>,
}

impl Solved {
    /// Fails unless the file is whole and has this meaning. It does not read the pages.
    pub fn open(file: &File, path: &Path, meaning: &Meaning, pages: usize) -> Result<Self> {
        let (header, header_length) = Header::read(file)?;
        ensure!(header.meaning == *meaning, Table, "it holds another table");
        // SAFETY: the map is sound while no one changes the file. augur never does: it writes a
        // table under another name and renames it, and a file that is deleted stays mapped.
        #[allow(unsafe_code)]
        let bytes = unsafe { Mmap::map(file) }?;
        let (body, checksum) = bytes
            .split_last_chunk()
            .ok_or_else(|| error!(Table, "it is cut off"))?;
        let directory_start = body.len().saturating_sub(pages * DIRECTORY_ENTRY_BYTES);
        ensure!(directory_start >= header_length, Table, "it is cut off");
        let is_sealed = seal(&body[..header_length], &body[directory_start..]) == *checksum;
        ensure!(is_sealed, Table, "it is cut off or damaged");
        Ok(Self {
            path: path.into(),
            is_checked: (0..pages).map(|_| AtomicBool::new(false)).collect(),
            bytes,
            directory_start,
        })
    }

    pub fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn pages(&self) -> usize {
        self.is_checked.len()
    }

    pub fn check_every_page(&self) -> Result<()> {
        (0..self.pages()).try_for_each(|number| self.page(number).map(drop))
    }

    pub fn page(&self, number: usize) -> Result<&[u8]> {
        let entry = &self.bytes[self.directory_start + number * DIRECTORY_ENTRY_BYTES..];
        let entry: DirectoryEntry = bytemuck::pod_read_unaligned(&entry[..DIRECTORY_ENTRY_BYTES]);
        let [offset, length, checksum] = entry.map(u64::from_le_bytes);
        let page = self
            .bytes
            .get(offset as usize..offset.saturating_add(length) as usize);
        let page = page.ok_or_else(|| error!(Table, "a page lies outside it"))?;
        if !self.is_checked[number].load(Relaxed) {
            ensure!(
                xxh3_64(page) == checksum,
                Table,
                "a checksum does not match"
            );
            self.is_checked[number].store(true, Relaxed);
        }
        Ok(page)
    }
}
