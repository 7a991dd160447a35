//! The file from which a run goes on exactly as if it had not stopped.
//!
//! After the head come the cells' rows, then the patterns'. Each is, little-endian: its number among
//! the cells' rows or its key (`u32`), its squared errors (`f32`), and for each plane 64 weights
//! (`i16`) and their fractions (32 `u16`).

use super::session::{History, Session};
use super::student::Student;
use super::trainer::{Course, Trainer};
use super::worker::Games;
use crate::learned::envelope::{Contents, Format};
use crate::learned::network::{CELL_ROWS, FIRST_CELL_ROW, NO_ROW, Row};
use crate::learned::vector::{HALF, LANES};
use crate::simd::Simd;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::{array, cmp::Reverse, path::Path};

const FORMAT: Format = Format {
    name: "augur-checkpoint-of-training",
    versions: 2..=3,
    max_bytes: 3_000_000_000,
};

const PLANE_BYTES: usize = 2 * (LANES + HALF);
const DAMAGED: &str = "it is damaged: its parts do not agree";

#[derive(Serialize, Deserialize)]
struct Head {
    course: Course,
    moves: u64,
    history: History,
    /// Each thread's.
    games: Vec<Games>,
}

pub fn encode(Session { trainer, history }: &Session) -> Vec<u8> {
    let workers = &trainer.workers;
    let head = Head {
        course: trainer.course.clone(),
        moves: trainer.moves,
        history: history.clone(),
        games: workers.iter().map(|worker| worker.games.clone()).collect(),
    };
    let student = &trainer.student;
    FORMAT.seal(&head, |body| {
        let mut write = |key: u32, row: Row, squared_errors: f32| {
            body.extend(key.to_le_bytes());
            body.extend(squared_errors.to_le_bytes());
            for (vector, fractions) in student.network.row(row).iter().zip(student.fractions(row)) {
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
        for (key, row) in student.pattern_rows() {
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

    pub fn history(&self) -> &History {
        &self.0.head.history
    }

    /// The run, on any number of threads, if it was begun with this course.
    pub fn resume(self, course: Course, threads: usize, simd: Simd) -> Result<Session> {
        let Contents { head, body, .. } = self.0;
        let begun = &head.course;
        if let Some(difference) = begun.shape.difference(&course.shape) {
            bail!("its network has {difference}");
        }
        ensure!(
            begun.seed == course.seed,
            "it was begun with --seed {}, not {}",
            begun.seed,
            course.seed
        );
        ensure!(
            begun.four_chance == course.four_chance,
            "it was begun with a four_chance of {}, not {}",
            begun.four_chance,
            course.four_chance
        );
        let has_games = !head.games.is_empty() && head.games.iter().all(Games::can_resume);
        ensure!(has_games, DAMAGED);

        let mut trainer = Trainer::new(course, threads, simd)?;
        trainer.moves = head.moves;
        for (worker, games) in trainer.workers.iter_mut().zip(head.games.iter().cycle()) {
            worker.games = games.clone();
        }
        read_rows(&body, &mut trainer)?;
        Ok(Session {
            trainer,
            history: head.history,
        })
    }
}

fn read_rows(body: &[u8], trainer: &mut Trainer) -> Result<()> {
    let student = &trainer.student;
    let row_bytes = 8 + PLANE_BYTES * student.network.planes();
    let count = body.len() / row_bytes;
    ensure!(
        body.len() == count * row_bytes && count >= CELL_ROWS as usize,
        DAMAGED
    );
    // Where keys have no places of their own, this puts the most used rows side by side, and
    // training touches fewer pages. Floats that are not negative have the order of their bits.
    let mut rows: Vec<&[u8]> = body.chunks(row_bytes).collect();
    let errors_bits = |stored: &[u8]| u32::from_le_bytes(array::from_fn(|byte| stored[4 + byte]));
    rows[CELL_ROWS as usize..].sort_by_cached_key(|stored| Reverse(errors_bits(stored)));

    for (place, stored) in (0..).zip(rows) {
        let key = u32::from_le_bytes(stored[..4].try_into()?);
        let squared_errors = f32::from_bits(errors_bits(stored));
        if place < CELL_ROWS {
            for worker in &mut trainer.workers {
                let row = worker.first_cell_row + place;
                set_row(student, row, &stored[8..]);
                worker.squared_errors[row as usize] = squared_errors;
            }
            continue;
        }
        ensure!((key as usize) < student.network.directory().len(), DAMAGED);
        let row = student.row_for(key);
        ensure!(row != NO_ROW, DAMAGED);
        set_row(student, row, &stored[8..]);
        for worker in &mut trainer.workers {
            worker.squared_errors[row as usize] = squared_errors;
        }
    }
    Ok(())
}

fn set_row(student: &Student, row: Row, bytes: &[u8]) {
    for (plane, bytes) in bytes.chunks(PLANE_BYTES).enumerate() {
        let (weights, pairs) = bytes.as_chunks().0.split_at(LANES);
        let weights = array::from_fn(|lane| i16::from_le_bytes(weights[lane]));
        let pairs = array::from_fn(|lane| u16::from_le_bytes(pairs[lane]));
        student.network.row(row)[plane].set(weights);
        student.fractions(row)[plane].set(pairs);
    }
}
