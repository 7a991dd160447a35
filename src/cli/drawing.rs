//! Boards as a person reads them: the library's grid, in colour on a terminal.

use super::output::can_colour;
use crate::tui::{Look, TILE_COLOURS};
use anyhow::Result;
use augur::game::{Board, rank_digit};
use crossterm::style::{Color, Stylize};

/// For a board that goes to stdout.
pub fn look(shows_ranks: bool) -> Look {
    Look {
        has_colour: can_colour(&std::io::stdout()),
        shows_ranks,
    }
}

pub fn draw(board: Board, look: Look) -> String {
    board.grid_with(|rank, mut cell| {
        let width = cell.len();
        if look.shows_ranks && rank > 0 {
            cell = format!("{:>width$}", rank_digit(rank));
        }
        if !look.has_colour {
            return cell;
        }
        let background = Color::AnsiValue(TILE_COLOURS[usize::from(rank)]);
        let centred = format!("{:^width$}", cell.trim());
        let styled = centred.with(Color::AnsiValue(16)).on(background).bold();
        styled.to_string()
    })
}

/// Prints a board, and an empty line.
pub fn print(board: Board) -> Result<()> {
    print_beside(board, &[])
}

/// Prints a board with up to four lines to its right, and an empty line.
pub fn print_beside(board: Board, lines: &[String]) -> Result<()> {
    for (index, row) in draw(board, look(false)).lines().enumerate() {
        match lines.get(index) {
            Some(line) => say!("{row}    {line}")?,
            None => say!("{row}")?,
        }
    }
    say!("")
}
