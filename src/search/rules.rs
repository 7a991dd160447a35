use crate::simd::Loss;
use std::fmt;

pub const DEFAULT_LOSS: f64 = -1e25;

/// What the search assumes and leaves out. `docs/search.md` states each rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub pruning: Pruning,
    pub loss: Option<f64>,
    pub four_chance: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pruning {
    pub top_3_cells: bool,
    /// The cutoff; 0 cuts nothing.
    pub probability: f64,
    pub tile_sum: bool,
}

impl Rules {
    pub(super) fn turn_loss(&self) -> Loss {
        Loss {
            value: self.loss.unwrap_or(DEFAULT_LOSS),
            is_floor: self.loss.is_some(),
        }
    }

    /// How many layers ahead the replies to a 2 and to a 4 belong.
    pub(super) fn strides(&self) -> [usize; 2] {
        [1, if self.pruning.tile_sum { 2 } else { 1 }]
    }
}

/// As `--pruning` reads it.
impl fmt::Display for Pruning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kinds = [
            self.top_3_cells.then(|| "top_3_cells".to_string()),
            (self.probability > 0.0).then(|| format!("probability({})", self.probability)),
            self.tile_sum.then(|| "tile_sum".to_string()),
        ];
        let kinds: Vec<String> = kinds.into_iter().flatten().collect();
        f.write_str(&if kinds.is_empty() {
            "none".into()
        } else {
            kinds.join(",")
        })
    }
}
