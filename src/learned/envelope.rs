//! The frame of a binary file, which tells a foreign, newer, cut-off or damaged one apart.
//!
//! It is the format's name and a newline; then, little-endian, the version (4 bytes), and the length
//! and XXH3-64 checksum of the rest (8 bytes each). The rest is a line of JSON, then the body.

use crate::error::{Result, bail, ensure, error};
use crate::simd::Pages;
use bytemuck::pod_read_unaligned;
use serde::{Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;
use std::path::Path;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The version, the length and the checksum.
const NUMBERS: usize = 4 + 8 + 8;

pub struct Format {
    pub name: &'static str,
    /// Those that are read.
    pub versions: RangeInclusive<u32>,
    pub max_bytes: u64,
}

pub struct Contents<Head> {
    pub head: Head,
    /// On huge pages, since faults on small ones would be a tenth of the time to load weights.
    pub body: Pages<u8>,
    pub checksum: u64,
}

impl Format {
    /// A whole file. `write_body` appends to what it is given.
    pub fn seal(
        &self,
        version: u32,
        head: &impl Serialize,
        write_body: impl FnOnce(&mut Vec<u8>),
    ) -> Vec<u8> {
        let mut file = format!("{}\n", self.name).into_bytes();
        let start = file.len() + NUMBERS;
        file.resize(start, 0);
        serde_json::to_writer(&mut file, head).expect("a head is plain data");
        file.push(b'\n');
        write_body(&mut file);

        let rest = &file[start..];
        let mut numbers = version.to_le_bytes().to_vec();
        numbers.extend((rest.len() as u64).to_le_bytes());
        numbers.extend(xxh3_64(rest).to_le_bytes());
        file[start - NUMBERS..start].copy_from_slice(&numbers);
        file
    }

    pub fn open<Head: DeserializeOwned>(&self, path: &Path) -> Result<Contents<Head>> {
        // Asked before opening, because opening a pipe would wait for its other end.
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), InvalidFile, "it is not a regular file");
        self.read(File::open(path)?, metadata.len())
    }

    /// Reads a file of `size` bytes. It reads past the frame only if that agrees with the size.
    pub fn read<Head: DeserializeOwned>(
        &self,
        mut file: impl Read,
        size: u64,
    ) -> Result<Contents<Head>> {
        ensure!(size > 0, InvalidFile, "it is empty");
        ensure!(
            size <= self.max_bytes,
            InvalidFile,
            "it is too large: it has {size} bytes, and the limit is {} MB",
            self.max_bytes / 1_000_000
        );
        let (length, checksum) = self.read_frame(&mut file)?;
        let whole = length.saturating_add((self.name.len() + 1 + NUMBERS) as u64);
        ensure!(
            size >= whole,
            InvalidFile,
            "it is cut off: it has {size} of its {whole} bytes"
        );
        ensure!(
            size == whole,
            InvalidFile,
            "it is damaged: it has {size} bytes, and should have {whole}"
        );
        let mut rest = BufReader::new(file.take(length));
        let mut line = Vec::new();
        rest.read_until(b'\n', &mut line)?;
        let mut body = Pages::zeroed(length as usize - line.len())?;
        rest.read_exact(&mut body)?;
        let mut hasher = Xxh3::new();
        hasher.update(&line);
        hasher.update(&body);
        ensure!(
            hasher.digest() == checksum,
            InvalidFile,
            "it is damaged: its checksum is wrong"
        );
        let head = serde_json::from_slice(&line)
            .map_err(|why| error!(InvalidFile, "it is damaged: bad head: {why}"))?;
        Ok(Contents {
            head,
            body,
            checksum,
        })
    }

    /// The length and the checksum.
    fn read_frame(&self, file: &mut impl Read) -> Result<(u64, u64)> {
        let name = format!("{}\n", self.name);
        let frame_bytes = name.len() + NUMBERS;
        let mut frame = Vec::new();
        file.take(frame_bytes as u64).read_to_end(&mut frame)?;
        if !name.bytes().zip(&frame).all(|(own, &found)| own == found) {
            bail!(InvalidFile, "it is not in the {} format", self.name);
        }
        ensure!(frame.len() == frame_bytes, InvalidFile, "it is cut off");

        let numbers = &frame[name.len()..];
        let version = u32::from_le(pod_read_unaligned(&numbers[..4]));
        let (oldest, newest) = (*self.versions.start(), *self.versions.end());
        ensure!(
            version >= oldest,
            InvalidFile,
            "it has version {version} of the {} format, which no release wrote",
            self.name
        );
        ensure!(
            version <= newest,
            InvalidFile,
            "it has version {version} of the {} format, and this augur reads up to version {newest}",
            self.name
        );
        let length = u64::from_le(pod_read_unaligned(&numbers[4..12]));
        Ok((length, u64::from_le(pod_read_unaligned(&numbers[12..]))))
    }
}
