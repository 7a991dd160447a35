//! The kinds of component, one to a file. A new kind is a new file, and two lines here.

mod board;
mod corner_bonus;
mod domain;
mod empty_cells;
mod learned;
mod lines;
mod max_tile;
mod merge_potential;
mod mobility;
mod monotonic_path;
mod position_weights;
mod smoothness;
mod tables;

pub use domain::Domain;
pub use learned::Learned;
pub use lines::{Lines, line_variables, numbered_line};
pub use monotonic_path::MonotonicPath;
pub use smoothness::roughness;
pub use tables::{BatchScorer, Tables};

use super::check::Entries;
use super::key::{Key, KeySpec};
use super::{BoardFormula, formula::Formula};
use crate::game::{Board, face_value};
use std::{any::Any, fmt::Debug, path::Path, sync::Arc};

/// Makes the enum and the catalog's list from one list, so that they cannot disagree.
macro_rules! kinds {
    ($($kind:ident => $module:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($kind,)* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];
        }

        pub const COMPONENTS: &[ComponentSpec] = &[$($module::SPEC,)*];
    };
}

kinds! {
    MonotonicPath => monotonic_path,
    PositionWeights => position_weights,
    EmptyCells => empty_cells,
    Smoothness => smoothness,
    MaxTile => max_tile,
    MergePotential => merge_potential,
    CornerBonus => corner_bonus,
    Lines => lines,
    Mobility => mobility,
    Board => board,
    Learned => learned,
}

impl Kind {
    pub fn spec(self) -> &'static ComponentSpec {
        &COMPONENTS[self as usize]
    }
}

pub struct ComponentSpec {
    pub name: &'static str,
    pub help: &'static str,
    /// Entries that make a valid block.
    pub example: &'static str,
    /// Its own keys. Every component has `WHEN` too.
    pub keys: &'static [KeySpec],
    /// Gives `None` if an entry has a mistake. It reads every key before it gives up, so that
    /// all mistakes show in one run.
    pub(super) read: fn(&mut Entries) -> Option<Arc<dyn Terms>>,
}

pub const WHEN: Key<BoardFormula> = Key::condition(
    "when",
    "the component counts only if this holds for the position that is being decided",
);

/// What a component's block says, once it is read.
pub trait Terms: Any + Debug + Send + Sync {
    /// The definition: an exact board's score, written to be plainly right. `eval` prints it,
    /// and the tests hold `compile` to it.
    fn score(&self, board: Board) -> f64;

    /// Adds `factor` times the score to the tables that the search uses.
    fn compile(&self, factor: f64, tables: &mut dyn Tables);

    /// The inputs that each formula can get. Checking refuses a formula that is not finite there.
    fn domains(&self) -> Vec<Domain<'_>> {
        Vec::new()
    }

    /// As `score`, for a kind that is far quicker on many boards at once.
    fn scores(&self, boards: &[Board]) -> Vec<f64> {
        boards.iter().map(|&board| self.score(board)).collect()
    }

    /// Whether it can reward room to move, which the lint wants of some component.
    fn sees_empty_cells(&self) -> bool {
        false
    }

    /// Whether it can judge only boards that follow a move, and not those that follow a new tile.
    fn scores_only_after_moves(&self) -> bool {
        false
    }

    /// The file that it has read, besides the strategy's text.
    fn stored_file(&self) -> Option<StoredFile<'_>> {
        None
    }
}

/// A file that a strategy's play depends on.
pub struct StoredFile<'a> {
    /// `None` if it is built in.
    pub path: Option<&'a Path>,
    pub checksum: u64,
}

fn face(rank: u8) -> f64 {
    face_value(rank).into()
}

/// A formula of `value`, `rank` and one more variable, for a cell that may be empty.
fn per_tile(formula: &Formula, rank: u8, third: f64) -> f64 {
    if rank == 0 {
        return 0.0;
    }
    formula.value(&[face(rank), rank.into(), third])
}

/// The ranks right of a cell and below it, where the board goes on.
fn right_and_below(board: Board, cell: usize) -> impl Iterator<Item = u8> {
    let right = (cell % 4 < 3).then(|| board.0[cell + 1]);
    let below = (cell < 12).then(|| board.0[cell + 4]);
    right.into_iter().chain(below)
}
