//! Tables whose walls may move. They have far too many boards to number, so the solver lists those
//! that good play meets.
//!
//! It works in *rounds*. Each goes forwards from the empty boards and keeps each layer's likeliest
//! afterstates (`forward`), and then values them backwards (`backward`). A round chooses its moves by
//! the last one's values, and by a network's guesses where it has none (`guide`), and it keeps three
//! times as many boards. All layers wait in the journal, so only a few are in memory.

mod backward;
mod boards;
mod forward;
mod guide;
mod layer;
mod lookup;
mod map;
mod page;

pub use guide::Guide;
pub use lookup::Fitted;

use super::build::Needs;
use super::file::{DIRECTORY_ENTRY_BYTES, Writer};
use super::journal::{Journal, Record};
use super::numbering::Numbering;
use crate::error::Result;
use crate::simd::Simd;
use crate::strategy::Table;
use boards::Rules;
use forward::{Flow, Forward};
use layer::{BYTES_PER_BOARD, Known, Layer, Values};
use std::io::Write;

/// For each round, what `keep` is divided by, and how much weight strays. The last one strays little,
/// to keep the boards that the finished table's play meets.
const ROUNDS: [(usize, f32); 5] = [(81, 0.3), (27, 0.3), (9, 0.3), (3, 0.2), (1, 0.06)];
/// The share of the games that start in the written layout, if there are other starts.
const WRITTEN_SHARE: f32 = 0.7;
/// In each layer this share of the first round's games, which the guide played alone, joins the later
/// rounds. A search hands the table such positions.
const JOINING: f32 = 0.002;
/// The share of a round's time that it spends going forwards.
const FORWARD_SHARE: f64 = 0.7;

/// Each round's most boards in a layer, and its straying. A table that drops nothing needs only one.
fn rounds(table: &Table) -> Vec<(usize, f32)> {
    match table.keep {
        Some(keep) => ROUNDS
            .map(|(divisor, straying)| (keep.div_ceil(divisor), straying))
            .into(),
        None => vec![(usize::MAX, ROUNDS[0].1)],
    }
}

pub fn needs(table: &Table) -> Needs {
    /// The guide, and the tables of moves.
    const WORKING_MEMORY: u64 = 150_000_000;
    /// A few layers, their hash tables, and the weight on its way to one of them.
    const MEMORY_PER_BOARD: u64 = 1000;
    /// What a layer takes besides its boards, in the journal or in the file.
    const LAYER_BYTES: u64 = 64 + DIRECTORY_ENTRY_BYTES as u64;
    let numbering = Numbering::new(table.formation);
    let widest = numbering.largest_layer().saturating_mul(table.layouts());
    let layers = table.layers() as u64;
    let bytes = |keep: usize, per_board: u64| {
        let boards = (keep as u64)
            .saturating_mul(layers)
            .min(table.boards() as u64);
        boards * per_board + layers * LAYER_BYTES
    };
    let keep = table.keep.unwrap_or(usize::MAX);
    let journal = rounds(table).into_iter();
    Needs {
        memory: WORKING_MEMORY + MEMORY_PER_BOARD * widest.min(keep as u64),
        disk: bytes(keep, page::ENTRY_BYTES as u64),
        journal: journal.map(|(keep, _)| bytes(keep, BYTES_PER_BOARD)).sum(),
    }
}

/// Where a finished round's layers are in the journal, and their values.
#[derive(Clone, Default)]
struct Round {
    layers: Vec<Record>,
    values: Vec<Record>,
}

impl Round {
    /// It is empty past the round's end.
    fn layer(&self, journal: &Journal, number: usize) -> Result<Layer> {
        Ok(match self.layers.get(number) {
            Some(record) => Layer::from_bytes(&journal.read(record)?),
            None => Layer::default(),
        })
    }

    fn values(&self, journal: &Journal, number: usize) -> Result<Values> {
        Ok(match self.values.get(number) {
            Some(record) => Values::from_bytes(&journal.read(record)?),
            None => Values::default(),
        })
    }
}

/// `progress` gets the share that is done after each layer, and may stop the work.
pub fn build<W: Write>(
    table: &Table,
    four_chance: f64,
    simd: Simd,
    journal: &mut Journal,
    writer: impl FnOnce() -> Result<Writer<W>>,
    mut progress: impl FnMut(f64) -> Result<()>,
) -> Result<()> {
    let rules = Rules::new(table);
    let guide = Guide::new(table, simd)?;
    let rounds = rounds(table);
    let work: f64 = rounds.iter().map(|&(keep, _)| keep as f64).sum();
    let mut done = 0.0;
    let mut finished = Vec::new();
    for (keep, straying) in rounds {
        let forward = Forward {
            rules: &rules,
            guide: &guide,
            four_chance: four_chance as f32,
            keep,
            straying,
            is_first: finished.is_empty(),
        };
        let mut advance = |share: f64| progress((done + share * keep as f64) / work);
        let layers = go_forwards(&forward, table.layers(), &finished, journal, &mut advance)?;
        let values = go_backwards(&forward, &layers, journal, &mut advance)?;
        finished.push(Round { layers, values });
        done += keep as f64;
    }

    let last = finished.pop().unwrap_or_default();
    let mut writer = writer()?;
    for number in 0..table.layers() {
        let page = if number < last.layers.len() {
            page::encode(
                &last.layer(journal, number)?,
                &last.values(journal, number)?,
            )
        } else {
            Vec::new()
        };
        writer.add(number, &page)?;
    }
    Ok(writer.finish()?)
}

fn go_forwards(
    forward: &Forward,
    most_layers: usize,
    earlier: &[Round],
    journal: &mut Journal,
    advance: &mut impl FnMut(f64) -> Result<()>,
) -> Result<Vec<Record>> {
    let no_round = Round::default();
    let first = earlier.first().unwrap_or(&no_round);
    let last = earlier.last().unwrap_or(&no_round);
    let expected = earlier.last().map_or(most_layers, |last| last.layers.len());
    let mut records = Vec::new();
    let mut parents: [Layer; 2] = Default::default();
    for number in 0..most_layers {
        let record = journal.step(|journal| {
            let known = Known::new(&last.layer(journal, number)?, last.values(journal, number)?);
            let joining = match number {
                0 => starts(forward.rules),
                _ => joining(first.layer(journal, number)?),
            };
            Ok(forward.layer(&parents, &known, joining).to_bytes())
        })?;
        parents.swap(0, 1);
        parents[0] = Layer::from_bytes(&journal.read(&record)?);
        records.push(record);
        advance(FORWARD_SHARE * (number as f64 / expected as f64).min(1.0))?;
        if parents.iter().all(|layer| layer.unfinished == 0) {
            break;
        }
    }
    Ok(records)
}

fn starts(rules: &Rules) -> Vec<Flow> {
    let starts = rules.starts();
    let other_share = (1.0 - WRITTEN_SHARE) / (starts.len() - 1).max(1) as f32;
    let shares = std::iter::once(WRITTEN_SHARE).chain(std::iter::repeat(other_share));
    starts.into_iter().zip(shares).collect()
}

fn joining(layer: Layer) -> Vec<Flow> {
    let weights = layer.weights.iter().map(|weight| JOINING * weight);
    layer.boards.iter().copied().zip(weights).collect()
}

fn go_backwards(
    forward: &Forward,
    layers: &[Record],
    journal: &mut Journal,
    advance: &mut impl FnMut(f64) -> Result<()>,
) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let mut next: [Known; 2] = Default::default();
    for record in layers.iter().rev() {
        let layer = Layer::from_bytes(&journal.read(record)?);
        let record = journal.step(|_| {
            let (rules, guide) = (forward.rules, forward.guide);
            Ok(backward::values(rules, guide, forward.four_chance, &layer, &next).to_bytes())
        })?;
        next.swap(0, 1);
        next[0] = Known::new(&layer, Values::from_bytes(&journal.read(&record)?));
        records.push(record);
        let share = records.len() as f64 / layers.len() as f64;
        advance(FORWARD_SHARE + (1.0 - FORWARD_SHARE) * share)?;
    }
    records.reverse();
    Ok(records)
}
