//! Stores one layer: its scale as an `f32`, and then for each board, in order, its 8 bytes, its
//! estimate and its bound, in 2 bytes each. Numbers are little-endian.

use super::layer::{Layer, Value, Values};
use crate::game::bitboard::Bits;

pub const ENTRY_BYTES: usize = 12;

/// A board is stored only if its bound is this much of its estimate, beside the layer's mean. Any
/// other estimate is mostly a guess, and a search guesses better.
const LEAST_CERTAINTY: f32 = 0.5;

pub fn encode(layer: &Layer, values: &Values) -> Vec<u8> {
    let mean = values.mean;
    let mut page = values.scale.to_le_bytes().to_vec();
    for (board, value) in layer.boards[..layer.unfinished]
        .iter()
        .zip(&values.by_board)
    {
        if value.bound * mean.estimate >= LEAST_CERTAINTY * mean.bound * value.estimate {
            page.extend(board.to_le_bytes());
            page.extend(value.rounded().map(u16::to_le_bytes).as_flattened());
        }
    }
    page
}

pub struct Page<'a> {
    pub scale: f32,
    entries: &'a [[u8; ENTRY_BYTES]],
}

impl<'a> Page<'a> {
    /// A layer that play never reached has no bytes.
    pub fn new(bytes: &'a [u8]) -> Self {
        match bytes.split_first_chunk() {
            Some((scale, entries)) => Self {
                scale: f32::from_le_bytes(*scale),
                entries: entries.as_chunks().0,
            },
            None => Self {
                scale: 1.0,
                entries: &[],
            },
        }
    }

    pub fn find(&self, board: Bits) -> Option<Value> {
        let board_of = |&[board @ .., _, _, _, _]: &[u8; ENTRY_BYTES]| Bits::from_le_bytes(board);
        let place = self.entries.binary_search_by_key(&board, board_of).ok()?;
        let [.., a, b, c, d] = self.entries[place];
        Some(Value::from_rounded(
            [[a, b], [c, d]].map(u16::from_le_bytes),
        ))
    }
}
