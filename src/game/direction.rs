use std::fmt;

/// A move. The numbers are the language's: 0 up, 1 right, 2 down, 3 left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    pub fn letter(self) -> char {
        ['u', 'r', 'd', 'l'][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.name().eq_ignore_ascii_case(name))
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.letter() == letter.to_ascii_lowercase())
    }

    /// The cells of one line, starting at the wall that its tiles slide to.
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
