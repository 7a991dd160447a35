use super::Symmetry;
use std::fmt;

/// A move: the way that all tiles slide.
// The order is the language's: 0 up, 1 right, 2 down, 3 left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards the top row.
    Up,
    /// Towards the last column.
    Right,
    /// Towards the bottom row.
    Down,
    /// Towards the first column.
    Left,
}

impl Direction {
    /// All four, clockwise from up.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// `up`, `right`, `down` or `left`, as it prints.
    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    pub(crate) fn letter(self) -> char {
        ['u', 'r', 'd', 'l'][self as usize]
    }

    /// The direction with this [`name`](Self::name), in capitals or not.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.name().eq_ignore_ascii_case(name))
    }

    /// The direction whose name starts with this letter.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.letter() == letter.to_ascii_lowercase())
    }

    /// The move that does the same on each of a board's [images](super::Board::images).
    pub fn images(self) -> [Self; 8] {
        Symmetry::ALL.map(|symmetry| symmetry.direction(self))
    }

    /// The cells of one line, 0 to 3, starting at the wall that its tiles slide to.
    pub fn line_cells(self, line: usize) -> [usize; 4] {
        [0, 1, 2, 3].map(|step| match self {
            Self::Up => 4 * step + line,
            Self::Right => 4 * line + 3 - step,
            Self::Down => 4 * (3 - step) + line,
            Self::Left => 4 * line + step,
        })
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
