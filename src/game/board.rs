use super::{Direction, FirstMoves, Spawn, Symmetry};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, hint::select_unpredictable, str::FromStr};

/// The rank of 131072, the largest tile that 16 cells can build.
pub const MAX_RANK: u8 = 17;

/// An exact board: ranks in reading order, 0 for an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(8))] // So that it is copied as two words, however it is wrapped.
pub struct Board(pub [u8; 16]);

pub fn face_value(rank: u8) -> u32 {
    // Rank 0 would give 1.
    (1 << rank) & !1
}

/// The rank of a face value, if it is 0 or a tile.
pub fn rank_of(value: u64) -> Option<u8> {
    (0..=MAX_RANK).find(|&rank| u64::from(face_value(rank)) == value)
}

/// Slides a line towards its first cell, and gives the points scored. It has no branches, because
/// a game's lines are too varied for a processor to foresee them.
#[inline]
pub fn slide_line(line: [u8; 4]) -> ([u8; 4], u32) {
    let rank = |cells: u32, at: u32| (cells >> (8 * at)) as u8;
    let without = |cells: u32, at: u32| {
        let later = u32::MAX << (8 * at);
        cells & !later | cells >> 8 & later
    };
    let mut cells = u32::from_le_bytes(line);
    let mut points = 0;
    for at in [2, 1, 0] {
        cells = select_unpredictable(rank(cells, at) == 0, without(cells, at), cells);
    }
    for at in [0, 1, 2] {
        let first = rank(cells, at);
        let merges = (first == rank(cells, at + 1)) & (1..MAX_RANK).contains(&first);
        cells = select_unpredictable(merges, without(cells, at) + (1 << (8 * at)), cells);
        points += (2 * u32::from(merges)) << first;
    }
    (cells.to_le_bytes(), points)
}

impl Board {
    /// The board after a move and the points scored, or `None` if nothing moves.
    pub fn slide(self, direction: Direction) -> Option<(Self, u32)> {
        // Each direction gets code of its own, in which the cells are constants.
        match direction {
            Direction::Up => self.slide_lines(Direction::Up),
            Direction::Right => self.slide_lines(Direction::Right),
            Direction::Down => self.slide_lines(Direction::Down),
            Direction::Left => self.slide_lines(Direction::Left),
        }
    }

    #[inline(always)]
    fn slide_lines(self, direction: Direction) -> Option<(Self, u32)> {
        let mut after = self;
        let mut points = 0;
        for line in 0..4 {
            let cells = direction.line_cells(line);
            let (slid, scored) = slide_line(cells.map(|cell| self.0[cell]));
            points += scored;
            for (cell, rank) in cells.into_iter().zip(slid) {
                after.0[cell] = rank;
            }
        }
        (after != self).then_some((after, points))
    }

    /// Each legal move with the board that it leaves.
    pub fn moves(self) -> impl Iterator<Item = (Direction, Self)> {
        Direction::ALL
            .into_iter()
            .filter_map(move |way| Some((way, self.slide(way)?.0)))
    }

    #[inline]
    pub fn is_lost(self) -> bool {
        // Ranks are below 128, so only taking 1 from an empty cell can set a byte's top bit.
        let cells = u128::from_le_bytes(self.0);
        let lowered = cells.wrapping_sub(u128::from_le_bytes([1; 16]));
        let has_gap = lowered & u128::from_le_bytes([128; 16]) != 0;
        if has_gap {
            // If there is any tile, one is next to an empty cell and can move.
            cells == 0
        } else {
            !self.has_merge()
        }
    }

    /// For a full board.
    #[inline(never)]
    fn has_merge(self) -> bool {
        FirstMoves::of(self).count() > 0
    }

    pub fn with(mut self, spawn: Spawn) -> Self {
        self.0[spawn.cell] = spawn.rank;
        self
    }

    pub fn empty_cells(self) -> impl Iterator<Item = usize> {
        (0..16).filter(move |&cell| self.0[cell] == 0)
    }

    #[inline]
    pub fn max_rank(self) -> u8 {
        self.0.into_iter().fold(0, u8::max)
    }

    pub fn max_tile(self) -> u32 {
        face_value(self.max_rank())
    }

    #[inline]
    pub fn tile_sum(self) -> u32 {
        self.0.into_iter().map(face_value).sum()
    }

    /// How many different tile values there are.
    pub fn distinct(self) -> u32 {
        let mut seen = 0_u32;
        for rank in self.0 {
            seen |= 1 << rank;
        }
        (seen >> 1).count_ones()
    }

    /// The 8 rotations and mirrors, the board itself first.
    pub fn images(self) -> [Self; 8] {
        Symmetry::ALL.map(|symmetry| symmetry.board(self))
    }

    /// Rows of face values, which `paste::parse_board` reads back.
    pub fn grid(self) -> String {
        let cell = |&rank: &u8| match rank {
            0 => format!("{:>7}", "."),
            _ => format!("{:>7}", face_value(rank)),
        };
        let rows = self
            .0
            .chunks(4)
            .map(|row| row.iter().map(cell).collect::<String>());
        rows.collect::<Vec<_>>().join("\n")
    }
}

/// 0 to 9, then letters.
pub fn rank_digit(rank: u8) -> char {
    char::from_digit(rank.into(), 36).unwrap_or('?')
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&String::from_iter(self.0.map(rank_digit)))
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("a board is 16 ranks, each 0 to 9 or a to h")]
pub struct ParseBoardError;

/// Reads what `Display` writes, in either letter case, and nothing else. `paste` reads other forms.
impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, ParseBoardError> {
        let mut ranks = <[u8; 16]>::try_from(text.as_bytes()).or(Err(ParseBoardError))?;
        for rank in &mut ranks {
            let digit = char::from(*rank).to_digit(u32::from(MAX_RANK) + 1);
            *rank = digit.ok_or(ParseBoardError)? as u8;
        }
        Ok(Self(ranks))
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_parses_from_its_own_form_and_no_other() {
        let board = Board([17, 16, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 15]);
        assert_eq!("hgb0123456789a0f".parse(), Ok(board));
        assert_eq!("HGB0123456789A0F".parse(), Ok(board));
        for text in [
            "",
            "hgb0123456789a0",
            "hgb0123456789a0f\n",
            "igb0123456789a0f",
            "hgb.123456789a.f",
            "éb0123456789a0f",
        ] {
            assert_eq!(text.parse::<Board>(), Err(ParseBoardError), "{text}");
        }
    }
}
