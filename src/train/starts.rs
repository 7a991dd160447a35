//! Reads what a user gives a run to start from: positions, and weights.

use super::stages::can_start_from;
use crate::error::{Context, Result, ensure};
use crate::files::cannot_read;
use crate::files::versioned;
use crate::game::bitboard::{Bits, pack};
use crate::game::{Board, End};
use crate::learned::built_in;
use crate::learned::envelope::Contents;
use crate::learned::weights::{FORMAT, Head};
use crate::paste::{BoardList, Numbers};
use crate::play::Record;
use crate::text::{Lines, counted, thousands};
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

/// They take 160 MB, in memory and in each checkpoint.
const MAX_POSITIONS: usize = 20_000_000;
/// Positions that follow each other are much alike, so a record gives one in this many.
const RECORD_STRIDE: usize = 16;
/// But a lost game gives all of its last positions, where there is most to learn.
const LAST_POSITIONS: usize = 64;

#[derive(Default)]
pub struct Starts {
    pub positions: Vec<Bits>,
    /// Those that are lost, or whose tiles add up to 65536 or more.
    skipped: usize,
}

impl Starts {
    /// Each line of a file is a game's record or a board.
    pub fn read(paths: &[PathBuf], numbers: Numbers) -> Result<Self> {
        let mut starts = Self::default();
        for path in paths {
            let before = starts.positions.len();
            starts.read_file(path, numbers)?;
            ensure!(
                starts.positions.len() > before,
                InvalidSetting,
                "{} has no position to start from: one that has a move, and tiles that add up to less than 65536",
                path.display()
            );
        }
        Ok(starts)
    }

    fn read_file(&mut self, path: &Path, numbers: Numbers) -> Result<()> {
        let lines = File::open(path).and_then(Lines::new);
        let mut list = BoardList::new(numbers);
        for line in lines.with_context(|| cannot_read(path))? {
            let line = line.with_context(|| cannot_read(path))?;
            let added = self.add_line(&line.text(), &mut list);
            added.with_context(|| format!("{}, line {}", path.display(), line.number))?;
        }
        Ok(())
    }

    fn add_line(&mut self, line: &str, list: &mut BoardList) -> Result<()> {
        if line.starts_with('{') && versioned::declared(line).is_some() {
            self.add_game(&Record::from_line(line)?);
        } else if let Some(board) = list.read(line) {
            let board = board?;
            ensure!(board.max_rank() > 0, InvalidBoard, "the board has no tiles");
            self.add(board);
        }
        ensure!(
            self.positions.len() <= MAX_POSITIONS,
            InvalidSetting,
            "there are more than {} positions to start from",
            thousands(MAX_POSITIONS as f64)
        );
        Ok(())
    }

    fn add_game(&mut self, record: &Record) {
        let steps = record.steps.len();
        let is_lost = record.result.end == End::Lost;
        for (step, position) in record.positions().take(steps).enumerate() {
            if step % RECORD_STRIDE == 0 || is_lost && step + LAST_POSITIONS >= steps {
                self.add(position.board);
            }
        }
    }

    fn add(&mut self, position: Board) {
        if can_start_from(position) {
            self.positions.push(pack(position));
        } else {
            self.skipped += 1;
        }
    }
}

impl fmt::Display for Starts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "read {} to start from",
            counted(self.positions.len(), "position")
        )?;
        if self.skipped > 0 {
            let skipped = thousands(self.skipped as f64);
            write!(
                f,
                ", and left out {skipped} with no move or a tile sum of 65536 or more"
            )?;
        }
        Ok(())
    }
}

/// A weights file, or built-in weights by their name if there is no such file.
pub fn open_weights(path: &Path) -> Result<Contents<Head>> {
    let is_named = |name: &str| path == name && !path.is_file();
    let number = built_in::NAMES.into_iter().position(is_named);
    let contents = match number.and_then(built_in::open) {
        Some((file, size)) => FORMAT.read(file, size),
        None => FORMAT.open(path),
    };
    contents.with_context(|| format!("cannot read the weights file {}", path.display()))
}
