use super::{Direction, FirstMoves, Spawn, Symmetry, bitboard};
use crate::error::{Error, Result, error};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{array, fmt, hint::select_unpredictable};

/// The rank of 131072, the largest tile that 16 cells can build.
pub const MAX_RANK: u8 = 17;

/// A 4×4 board, with tiles up to 131072. The default is empty.
///
/// It prints as 16 ranks in reading order. A tile's *rank* is the power of two that it is: `1` for
/// a 2, `b` for 2048, `h` for 131072, and `0` for an empty cell. The alternate form, `{:#}`, is a
/// grid of face values. It parses from both, and from every other form that `augur hint` reads.
///
/// ```
/// use augur::{Board, Direction};
///
/// let board: Board = "2 2 0 0 / 0 0 0 0 / 0 0 0 0 / 0 0 0 4".parse()?;
/// let (after, points) = board.slide(Direction::Left).unwrap();
/// assert_eq!(after.to_string(), "2000000000002000");
/// assert_eq!(points, 4);
/// # Ok::<(), augur::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(align(8))] // So that it is copied as two words, however it is wrapped.
pub struct Board(pub(crate) [u8; 16]);

/// The number on a tile of this rank; 0 for an empty cell.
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
    /// A board from rows of face values, top row first, with 0 for an empty cell.
    ///
    /// # Errors
    /// [`InvalidBoard`](crate::ErrorKind::InvalidBoard) if a number is not a tile.
    pub fn from_tiles(rows: [[u32; 4]; 4]) -> Result<Self> {
        let mut board = Self::default();
        for (cell, &tile) in rows.as_flattened().iter().enumerate() {
            let what = "a tile (a power of two from 2 to 131072)";
            board.0[cell] = rank_of(tile.into()).ok_or_else(|| bad_cell(cell, tile, what))?;
        }
        Ok(board)
    }

    /// A board from ranks in reading order, with 0 for an empty cell.
    ///
    /// # Errors
    /// [`InvalidBoard`](crate::ErrorKind::InvalidBoard) if one is above 17.
    pub fn from_ranks(ranks: [u8; 16]) -> Result<Self> {
        match ranks.iter().position(|&rank| rank > MAX_RANK) {
            Some(cell) => Err(bad_cell(cell, ranks[cell].into(), "a rank (0 to 17)")),
            None => Ok(Self(ranks)),
        }
    }

    /// Reads the 16 ranks that a board prints as, in either letter case, and nothing else.
    pub(crate) fn from_digits(text: &str) -> Option<Self> {
        let mut ranks = <[u8; 16]>::try_from(text.as_bytes()).ok()?;
        for rank in &mut ranks {
            *rank = char::from(*rank).to_digit(u32::from(MAX_RANK) + 1)? as u8;
        }
        Some(Self(ranks))
    }

    /// The rows of face values, top row first, with 0 for an empty cell.
    pub fn tiles(self) -> [[u32; 4]; 4] {
        array::from_fn(|row| array::from_fn(|column| face_value(self.0[4 * row + column])))
    }

    /// The ranks in reading order, with 0 for an empty cell.
    pub fn ranks(self) -> [u8; 16] {
        self.0
    }

    /// The board after a move, before its new tile, and the points that the move scores. It is
    /// `None` if the move is illegal, which means that no tile would move.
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

    /// For drawing a move: the cell that each cell's tile slides to, and `None` for an empty cell. Two
    /// tiles that merge slide to the same one.
    pub fn destinations(self, direction: Direction) -> [Option<usize>; 16] {
        let after = self.slide(direction).map_or(self, |(after, _)| after);
        let mut destinations = [None; 16];
        for cells in (0..4).map(|line| direction.line_cells(line)) {
            let mut tiles = cells.into_iter().filter(|&cell| self.0[cell] != 0);
            for target in cells {
                let Some(first) = tiles.next() else { break };
                destinations[first] = Some(target);
                if after.0[target] != self.0[first]
                    && let Some(second) = tiles.next()
                {
                    destinations[second] = Some(target);
                }
            }
        }
        destinations
    }

    /// The legal moves, in the order of [`Direction::ALL`].
    pub fn legal_moves(self) -> impl Iterator<Item = Direction> {
        self.moves().map(|(direction, _)| direction)
    }

    /// Whether each move is legal, in the order of [`Direction::ALL`].
    #[inline]
    pub fn legality(self) -> [bool; 4] {
        match bitboard::pack_exactly(self) {
            Some(bits) => bitboard::legality(bits),
            None => Direction::ALL.map(|direction| self.slide(direction).is_some()),
        }
    }

    /// Each legal move with the board that it leaves.
    pub fn moves(self) -> impl Iterator<Item = (Direction, Self)> {
        Direction::ALL
            .into_iter()
            .filter_map(move |way| Some((way, self.slide(way)?.0)))
    }

    /// Whether no move is legal.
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

    /// The board with a tile put in a cell.
    ///
    /// # Panics
    /// If the cell is above 15, or the rank above 17.
    #[inline]
    pub fn with(mut self, spawn: Spawn) -> Self {
        assert!(spawn.rank <= MAX_RANK, "no tile has this rank");
        self.0[spawn.cell] = spawn.rank;
        self
    }

    /// Their numbers in reading order, from 0.
    pub fn empty_cells(self) -> impl Iterator<Item = usize> {
        (0..16).filter(move |&cell| self.0[cell] == 0)
    }

    /// The rank of the largest tile.
    #[inline]
    pub fn max_rank(self) -> u8 {
        self.0.into_iter().fold(0, u8::max)
    }

    /// The face value of the largest tile.
    pub fn max_tile(self) -> u32 {
        face_value(self.max_rank())
    }

    /// The sum of all face values.
    #[inline]
    pub fn tile_sum(self) -> u32 {
        self.0.into_iter().map(face_value).sum()
    }

    /// How many different tile values there are.
    pub(crate) fn distinct(self) -> u32 {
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

    /// Rows of face values, as `{:#}` prints them. This is how a board is drawn for a person.
    pub fn grid(self) -> String {
        self.grid_with(|_, cell| cell)
    }

    /// As [`grid`](Self::grid), but `style` is given each cell's rank and text, and may change the
    /// text, as by colouring it.
    pub fn grid_with(self, style: impl Fn(u8, String) -> String) -> String {
        let cell = |&rank: &u8| match rank {
            0 => style(rank, format!("{:>7}", ".")),
            _ => style(rank, format!("{:>7}", face_value(rank))),
        };
        let rows = self
            .0
            .chunks(4)
            .map(|row| row.iter().map(cell).collect::<String>());
        rows.collect::<Vec<_>>().join("\n")
    }

    /// Face values with a slash between rows, for a message that has only one line.
    pub(crate) fn in_one_line(self) -> String {
        let grid = self.grid().replace('\n', " /");
        Vec::from_iter(grid.split_whitespace()).join(" ")
    }
}

fn bad_cell(cell: usize, number: u32, what: &str) -> Error {
    let (row, column) = (cell / 4, cell % 4);
    error!(
        InvalidBoard,
        "cell [{row},{column}]: {number} is not {what}"
    )
}

/// A rank as a board prints it: 0 to 9, then letters.
pub fn rank_digit(rank: u8) -> char {
    char::from_digit(rank.into(), 36).unwrap_or('?')
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if f.alternate() {
            return f.write_str(&self.grid());
        }
        f.pad(&String::from_iter(self.0.map(rank_digit)))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Board({self})")
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_digits(&String::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("a board is 16 ranks, each 0 to 9 or a to h"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_in_one_line_can_be_typed_in_again() {
        let text = "131072 2 . . / . . . . / 131072 4 8 16 / . . . 2048";
        assert_eq!(text.parse::<Board>().unwrap().in_one_line(), text);
    }

    #[test]
    fn a_stored_board_has_its_own_form_and_no_other() {
        let board = Board([17, 16, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 15]);
        assert_eq!(Board::from_digits("hgb0123456789a0f"), Some(board));
        assert_eq!(Board::from_digits("HGB0123456789A0F"), Some(board));
        for text in [
            "",
            "hgb0123456789a0",
            "hgb0123456789a0f\n",
            "igb0123456789a0f",
            "hgb.123456789a.f",
            "éb0123456789a0f",
        ] {
            assert_eq!(Board::from_digits(text), None, "{text}");
        }
    }
}
