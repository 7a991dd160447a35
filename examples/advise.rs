//! Loads a strategy from text, shows its warnings, and values the four moves of a board:
//! `cargo run --release --example advise -- [BOARD]`.

use augur::{Board, Direction, Error, Player, Strategy};

const STRATEGY: &str = "
SEARCH {
  max_time: none
  max_depth: 5
}

COMPONENT empty_cells { formula: 100 * count }
COMPONENT corner_bonus { formula: value }
";

fn main() -> Result<(), Error> {
    let strategy = Strategy::from_text(STRATEGY)?;
    for diagnostic in strategy.diagnostics() {
        eprintln!("{diagnostic}\n");
    }

    let text = std::env::args().nth(1);
    let board: Board = text.as_deref().unwrap_or("8765123400110000").parse()?;
    println!("{board:#}\nscores {}", strategy.score(board)?);

    let decision = Player::new(&strategy)?.choose(board)?;
    for direction in Direction::ALL {
        match decision.value(direction) {
            Some(value) => println!("{direction:>5}: {value:.1}"),
            None => println!("{direction:>5}: illegal"),
        }
    }
    match decision.best() {
        Some(best) => println!("play {best}"),
        None => println!("the game is lost"),
    }
    Ok(())
}
