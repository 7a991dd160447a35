//! The file from which a run goes on exactly as if it had not stopped.
//!
//! After the head come the user's starts, as bitboards (`u64`); the corrections' entries (`u16`), and
//! then each one's amount and credit (`f32`); the cells' rows, and the patterns'. All is little-endian.
//! A row is: its number among the cells' rows or its key (`u32`), its squared errors (`f32`), and for
//! each plane 64 weights (`i16`) and their fractions (32 `u16`).

use super::games::Games;
use super::model::Model;
use super::run::{History, Run};
use super::stages::can_start_from;
use super::trainer::{Config, Trainer};
use crate::error::{Context, Result, bail, ensure, error};
use crate::game::bitboard::{Bits, unpack};
use crate::learned::corrections::MAX_CORRECTIONS;
use crate::learned::envelope::{Contents, Format};
use crate::learned::network::{CELL_ROWS, FIRST_CELL_ROW, NO_ROW, Row};
use crate::learned::vector::{HALF, LANES};
use crate::simd::Simd;
use serde::{Deserialize, Serialize};
use std::{array, cmp::Reverse, path::Path};

const VERSION: u32 = 3;
const FORMAT: Format = Format {
    name: "augur-checkpoint-of-training",
    versions: 2..=VERSION,
    max_bytes: 3_000_000_000,
};

const PLANE_BYTES: usize = 2 * (LANES + HALF);
const DAMAGED: &str = "it is damaged: its parts do not agree";

#[derive(Serialize, Deserialize)]
struct Head {
    #[serde(rename = "course")]
    config: Config,
    moves: u64,
    #[serde(default)]
    earlier_moves: Option<u64>,
    /// How many there are.
    #[serde(default)]
    starts: usize,
    history: History,
    /// Each thread's.
    games: Vec<Games>,
}

pub fn encode(Run { trainer, history }: &Run) -> Vec<u8> {
    let workers = &trainer.workers;
    let head = Head {
        config: trainer.config.clone(),
        moves: trainer.moves,
        earlier_moves: trainer.earlier_moves,
        starts: trainer.starts.len(),
        history: history.clone(),
        games: workers.iter().map(|worker| worker.games.clone()).collect(),
    };
    let model = &trainer.model;
    FORMAT.seal(VERSION, &head, |body| {
        body.extend(trainer.starts.iter().flat_map(|start| start.to_le_bytes()));
        model.network.corrections.write(body);
        model.correcting.write(body);
        let mut write = |key: u32, row: Row, squared_errors: f32| {
            body.extend(key.to_le_bytes());
            body.extend(squared_errors.to_le_bytes());
            for (vector, fractions) in model.network.row(row).iter().zip(model.fractions(row)) {
                let weights = vector.get().map(i16::to_le_bytes);
                let pairs = fractions.get().map(u16::to_le_bytes);
                body.extend(weights.as_flattened());
                body.extend(pairs.as_flattened());
            }
        };
        for cell_row in 0..CELL_ROWS {
            let row = FIRST_CELL_ROW + cell_row;
            write(cell_row, row, workers[0].squared_errors[row as usize]);
        }
        for (key, row) in model.network.pattern_rows() {
            write(key, row, trainer.squared_errors(row));
        }
    })
}

pub struct Checkpoint(Contents<Head>);

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self> {
        let contents = FORMAT.open(path);
        let cannot_read = || format!("cannot read the checkpoint {}", path.display());
        Ok(Self(contents.with_context(cannot_read)?))
    }

    pub fn config(&self) -> &Config {
        &self.0.head.config
    }

    /// The run, on any number of threads, if it was begun with this config.
    pub fn resume(self, config: Config, threads: usize, simd: Simd) -> Result<Run> {
        let Contents { head, body, .. } = self.0;
        let begun = &head.config;
        if let Some(difference) = begun.shape.difference(&config.shape) {
            bail!(InvalidFile, "its network has {difference}");
        }
        ensure!(
            begun.seed == config.seed,
            InvalidFile,
            "it was begun with --seed {}, not {}",
            begun.seed,
            config.seed
        );
        ensure!(
            begun.four_chance == config.four_chance,
            InvalidFile,
            "it was begun with a four_chance of {}, not {}",
            begun.four_chance,
            config.four_chance
        );
        ensure!(
            begun.corrections == config.corrections,
            InvalidFile,
            "it was begun with --corrections {}, not {}",
            begun.corrections,
            config.corrections
        );
        ensure!(
            begun.corrections <= MAX_CORRECTIONS,
            InvalidFile,
            "{DAMAGED}"
        );
        let has_games = !head.games.is_empty() && head.games.iter().all(Games::can_resume);
        ensure!(has_games, InvalidFile, "{DAMAGED}");

        let mut trainer = Trainer::new(config, threads, simd)?;
        trainer.moves = head.moves;
        for (worker, games) in trainer.workers.iter_mut().zip(head.games.iter().cycle()) {
            worker.games = games.clone();
        }
        trainer.earlier_moves = head.earlier_moves;
        let start_bytes = head.starts.saturating_mul(size_of::<Bits>());
        let (starts, rest) = body
            .split_at_checked(start_bytes)
            .ok_or_else(|| error!(InvalidFile, "{DAMAGED}"))?;
        let starts = starts
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(Bits::from_le_bytes);
        trainer.starts = starts.collect();
        let is_good = |&start: &Bits| can_start_from(unpack(start));
        ensure!(trainer.starts.iter().all(is_good), InvalidFile, "{DAMAGED}");
        let rest = trainer.model.network.corrections.read(rest);
        let rows = rest.and_then(|rest| trainer.model.correcting.read(rest));
        read_rows(
            rows.ok_or_else(|| error!(InvalidFile, "{DAMAGED}"))?,
            &mut trainer,
        )?;
        Ok(Run {
            trainer,
            history: head.history,
        })
    }
}

fn read_rows(body: &[u8], trainer: &mut Trainer) -> Result<()> {
    let model = &trainer.model;
    let row_bytes = 8 + PLANE_BYTES * model.network.planes();
    let count = body.len() / row_bytes;
    ensure!(
        body.len() == count * row_bytes && count >= CELL_ROWS as usize,
        InvalidFile,
        "{DAMAGED}"
    );
    // Where keys have no places of their own, this puts the most used rows side by side, and
    // training touches fewer pages. Floats that are not negative have the order of their bits.
    let mut rows: Vec<&[u8]> = body.chunks(row_bytes).collect();
    let errors_bits = |stored: &[u8]| u32::from_le_bytes(array::from_fn(|byte| stored[4 + byte]));
    rows[CELL_ROWS as usize..].sort_by_cached_key(|stored| Reverse(errors_bits(stored)));

    for (place, stored) in (0..).zip(rows) {
        let key = u32::from_le_bytes(array::from_fn(|byte| stored[byte]));
        let squared_errors = f32::from_bits(errors_bits(stored));
        if place < CELL_ROWS {
            for worker in &mut trainer.workers {
                let row = worker.first_cell_row + place;
                set_row(model, row, &stored[8..]);
                worker.squared_errors[row as usize] = squared_errors;
            }
            continue;
        }
        ensure!(
            (key as usize) < model.network.directory().len(),
            InvalidFile,
            "{DAMAGED}"
        );
        let row = model.row_for(key);
        ensure!(row != NO_ROW, InvalidFile, "{DAMAGED}");
        set_row(model, row, &stored[8..]);
        for worker in &mut trainer.workers {
            worker.squared_errors[row as usize] = squared_errors;
        }
    }
    Ok(())
}

fn set_row(model: &Model, row: Row, bytes: &[u8]) {
    for (plane, bytes) in bytes.chunks(PLANE_BYTES).enumerate() {
        let (weights, pairs) = bytes.as_chunks().0.split_at(LANES);
        let weights = array::from_fn(|lane| i16::from_le_bytes(weights[lane]));
        let pairs = array::from_fn(|lane| u16::from_le_bytes(pairs[lane]));
        model.network.row(row)[plane].set(weights);
        model.fractions(row)[plane].set(pairs);
    }
}
