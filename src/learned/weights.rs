//! The weights file. `docs/learning.md` gives its layout.

use super::corrections::{Corrections, MAX_CORRECTIONS};
use super::envelope::{Contents, Format};
use super::folded::FoldedNetwork;
use super::network::{CELL_ROWS, FIRST_CELL_ROW, Network, Row};
use super::rice::{LEAST_VECTOR_BITS, Reader, Writer};
use super::shape::Shape;
use crate::error::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, Weak};

pub const FORMAT: Format = Format {
    name: "augur-weights",
    versions: 2..=3,
    max_bytes: 1_000_000_000,
};

/// The most vectors that a network's patterns may have. They take a gigabyte.
pub const MAX_VECTORS: usize = 8 << 20;
/// The bits that hold a row's coarseness.
const COARSENESS_BITS: u32 = 3;

#[derive(Serialize, Deserialize)]
pub struct Head {
    pub shape: Shape,
    pub design: Design,
    /// The number of patterns' rows.
    pub rows: usize,
    /// The room for corrections. Version 2 has none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub corrections: usize,
    pub training: Training,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// How a network sees a board and bends its sums. The format names it, and there is only one.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Design {
    Walled,
}

/// How weights were trained. Values do not depend on it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Training {
    pub moves: u64,
    pub seed: u64,
    pub four_chance: f64,
}

/// A pattern's row that is to be stored.
pub struct StoredRow {
    pub key: u32,
    pub row: Row,
    /// Its weights are rounded to multiples of 2 to this power, which is at most 7.
    pub coarseness: u32,
}

/// A whole file, with the corrections, the cells' rows and `rows`.
pub fn encode(network: &Network, mut rows: Vec<StoredRow>, training: Training) -> Vec<u8> {
    rows.sort_unstable_by_key(|stored| stored.key);
    let head = Head {
        shape: network.shape().clone(),
        design: Design::Walled,
        rows: rows.len(),
        corrections: network.corrections.len(),
        training,
    };
    let version = if head.corrections == 0 { 2 } else { 3 };
    FORMAT.seal(version, &head, |body| {
        network.corrections.write(body);
        let mut writer = Writer::new(body);
        for cell_row in 0..CELL_ROWS {
            write_row(&mut writer, network, FIRST_CELL_ROW + cell_row, 0);
        }
        let mut next_key = 0;
        for stored in rows {
            writer.gamma(stored.key - next_key + 1);
            write_row(&mut writer, network, stored.row, stored.coarseness);
            next_key = stored.key + 1;
        }
        writer.finish();
    })
}

/// Makes `rows` what they will be once they are stored and read again.
pub fn round(network: &Network, rows: &[StoredRow]) {
    for stored in rows {
        let rounded = |weight| multiples(weight, stored.coarseness) << stored.coarseness;
        for vector in network.row(stored.row) {
            vector.set(vector.get().map(rounded));
        }
    }
}

/// The nearest number of steps of 2 to the power `coarseness`.
fn multiples(weight: i16, coarseness: u32) -> i16 {
    // Halves go towards 0, which takes fewer bits.
    let under_half = ((1 << coarseness) - 1) / 2;
    let size = ((i32::from(weight).abs() + under_half) >> coarseness) as i16;
    size.wrapping_mul(weight.signum())
}

fn write_row(writer: &mut Writer, network: &Network, row: Row, coarseness: u32) {
    writer.bits(coarseness.into(), COARSENESS_BITS);
    for vector in network.row(row) {
        writer.vector(vector.get().map(|weight| multiples(weight, coarseness)));
    }
}

/// `None` if there are no good weights at `path`.
pub fn checksum_of(path: &Path) -> Option<u64> {
    Some(FORMAT.open::<Head>(path).ok()?.checksum)
}

/// The network of a weights file.
pub struct Weights {
    pub network: FoldedNetwork,
    pub training: Training,
    /// Of the file's head and body.
    pub checksum: u64,
}

/// Tuning checks a strategy anew for each candidate, and they should all share one network.
static IN_USE: Mutex<Vec<Weak<Weights>>> = Mutex::new(Vec::new());

impl Weights {
    /// An error's message speaks of the file as "it".
    pub fn read(file: impl Read, size: u64) -> Result<Arc<Self>> {
        let contents = FORMAT.read(file, size)?;
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|weights| weights.strong_count() > 0);
        let mut alive = in_use.iter().filter_map(Weak::upgrade);
        if let Some(same) = alive.find(|weights| weights.checksum == contents.checksum) {
            return Ok(same);
        }
        let weights = Arc::new(Self::decode(contents)?);
        in_use.push(Arc::downgrade(&weights));
        Ok(weights)
    }

    #[cfg(test)]
    pub fn from_bytes(file: &[u8]) -> Result<Self> {
        Self::decode(FORMAT.read(file, file.len() as u64)?)
    }

    fn decode(contents: Contents<Head>) -> Result<Self> {
        Ok(Self {
            network: FoldedNetwork::new(network_of(&contents)?),
            training: contents.head.training,
            checksum: contents.checksum,
        })
    }
}

/// The network as it was trained, with nothing folded.
pub fn network_of(contents: &Contents<Head>) -> Result<Network> {
    const BAD_ROWS: &str = "it is damaged: its rows do not agree with its head";
    let (shape, rows) = (contents.head.shape.clone(), contents.head.rows);
    if let Err(limit) = shape.check() {
        bail!(InvalidFile, "its network is past augur's limits: {limit}");
    }
    let most_rows = MAX_VECTORS / shape.planes();
    ensure!(
        rows <= most_rows,
        InvalidFile,
        "it is too large: it has {rows} rows, and the limit at its width is {most_rows}"
    );
    let corrections = contents.head.corrections;
    ensure!(
        corrections <= MAX_CORRECTIONS,
        InvalidFile,
        "it is too large: it has {corrections} corrections, and the limit is {MAX_CORRECTIONS}"
    );
    let least_bytes = rows * shape.planes() * LEAST_VECTOR_BITS / 8;
    ensure!(
        contents.body.len() >= least_bytes,
        InvalidFile,
        "{BAD_ROWS}"
    );

    let mut network = Network::zeroed(shape, (FIRST_CELL_ROW + CELL_ROWS) as usize + rows)?;
    network.corrections = Corrections::zeroed(corrections)?;
    let rest = network.corrections.read(&contents.body);
    let read = rest.and_then(|rest| read_rows(rest, &network, rows as u32));
    ensure!(read.is_some(), InvalidFile, "{BAD_ROWS}");
    Ok(network)
}

fn read_rows(body: &[u8], network: &Network, rows: u32) -> Option<()> {
    let mut reader = Reader::new(body);
    let first_pattern_row = FIRST_CELL_ROW + CELL_ROWS;
    for row in FIRST_CELL_ROW..first_pattern_row {
        let coarseness = reader.bits(COARSENESS_BITS);
        read_row(&mut reader, network, row, coarseness)?;
    }
    let mut free_rows = first_pattern_row..first_pattern_row + rows;
    let mut next_key: u32 = 0;
    for _ in 0..rows {
        let key = next_key.checked_add(reader.gamma()? - 1)?;
        let coarseness = reader.bits(COARSENESS_BITS);
        // The finest rows are the most used. Side by side, they take few pages of memory.
        let row = match coarseness {
            0..=2 => free_rows.next()?,
            _ => free_rows.next_back()?,
        };
        network.directory().get(key as usize)?.store(row, Relaxed);
        read_row(&mut reader, network, row, coarseness)?;
        next_key = key + 1;
    }
    reader.is_at_end().then_some(())
}

fn read_row(reader: &mut Reader, network: &Network, row: Row, coarseness: u32) -> Option<()> {
    for vector in network.row(row) {
        vector.set(reader.vector()?.map(|multiples| multiples << coarseness));
    }
    Some(())
}
