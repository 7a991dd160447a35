//! Plain settings of the search, which a strategy file states and the search obeys.

use std::fmt;

/// The deepest search, in plies.
pub const MAX_DEPTH: u32 = 99;

/// What a lost game is worth if the file does not say.
pub const DEFAULT_LOSS: f64 = -1e25;

/// What the search assumes and leaves out. `docs/search.md` states each rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub pruning: Pruning,
    /// What a lost game is worth. If it is given, no turn is worth less.
    pub loss: Option<f64>,
    /// The chance that a new tile is a 4.
    pub four_chance: f64,
}

/// Which lines of play the search leaves out. The default leaves out none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pruning {
    /// New tiles are tried only in the first three empty cells.
    pub top_3_cells: bool,
    /// A board that is less likely than this is scored and not searched; 0 cuts nothing.
    pub probability: f64,
    /// A new 4 uses twice as much depth as a new 2.
    pub tile_sum: bool,
}

impl Rules {
    /// What a turn with no legal move is worth.
    pub(crate) fn loss_value(&self) -> f64 {
        self.loss.unwrap_or(DEFAULT_LOSS)
    }

    /// How many turns of depth, of two plies each, a new 2 and a new 4 use.
    pub(crate) fn strides(&self) -> [usize; 2] {
        [1, if self.pruning.tile_sum { 2 } else { 1 }]
    }
}

/// As `--pruning` reads it.
impl fmt::Display for Pruning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut kinds = Vec::new();
        if self.top_3_cells {
            kinds.push("top_3_cells".to_string());
        }
        if self.probability > 0.0 {
            kinds.push(format!("probability({})", self.probability));
        }
        if self.tile_sum {
            kinds.push("tile_sum".to_string());
        }
        if kinds.is_empty() {
            return f.write_str("none");
        }
        f.write_str(&kinds.join(","))
    }
}
