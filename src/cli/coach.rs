//! `augur hint` without a board: advice for a game that is played elsewhere.

use crate::game::{
    Board, Direction, Numbers, Position, Spawn, Step, has_four_cells, parse_board, rank_of,
};
use crate::text::{decode, printable};
use anyhow::{Result, ensure};
use std::io::{self, BufRead, IsTerminal};

const HELP: &str = "\
Rows and columns count from 0, from the top left.
  3 0          I played the advised move; a 2 appeared in row 3, column 0
  3 0 4        the same, but it was a 4
  left 3 0 4   I played left instead (u, r, d and l will do)
  set 1 2 64   correct row 1, column 2 to 64 (0 empties it)
  undo         take back the last line
  new          type another board
  quit";

enum Reply {
    Board(Board),
    Undo,
    New,
    Help,
    Quit,
}

pub fn run(
    numbers: Numbers,
    advise: &mut dyn FnMut(Board) -> Result<Option<Direction>>,
) -> Result<()> {
    let mut lines = io::stdin()
        .lock()
        .split(b'\n')
        .map_while(Result::ok)
        .map(|line| decode(&line).0);
    let first = read_board(&mut lines, numbers);
    ensure!(first.is_some(), "no board was given");
    let mut history: Vec<Board> = first.into_iter().collect();
    note!("After each move, type where the new tile is.\n{HELP}\n");
    while let Some(&board) = history.last() {
        let advised = advise(board)?;
        loop {
            prompt("> ");
            let Some(line) = lines.next() else {
                return Ok(());
            };
            match interpret(&line, board, advised) {
                Ok(Reply::Board(next)) => break history.push(next),
                Ok(Reply::Undo) if history.len() > 1 => break history.truncate(history.len() - 1),
                Ok(Reply::Undo) => note!("there is nothing to undo"),
                Ok(Reply::New) => break history.extend(read_board(&mut lines, numbers)),
                Ok(Reply::Help) => note!("{HELP}"),
                Ok(Reply::Quit) => return Ok(()),
                Err(why) => note!("{}", printable(&why)),
            }
        }
    }
    Ok(())
}

fn prompt(text: &str) {
    if io::stdin().is_terminal() {
        _ = io::Write::write_all(&mut io::stderr(), text.as_bytes());
    }
}

/// Reads a board on one line or several, and asks again after a mistake.
fn read_board(lines: &mut dyn Iterator<Item = String>, numbers: Numbers) -> Option<Board> {
    note!("Type the board, on one line or four, with 0 or . for an empty cell:");
    let (mut text, mut rows) = (String::new(), 0);
    loop {
        prompt("board> ");
        let line = lines
            .next()
            .filter(|line| !matches!(line.trim(), "q" | "quit"))?;
        text = text + &line + "\n";
        // Repeating a row fills the board, and leaves a mistake in it at its own place.
        let as_row = has_four_cells(&line).then(|| {
            parse_board(
                &(text.clone() + &format!("{line}\n").repeat(3 - rows)),
                numbers,
            )
        });
        let is_frame = !line.contains(|c: char| c.is_alphanumeric());
        rows += usize::from(as_row.is_some());
        match parse_board(&text, numbers) {
            Ok(board) => return Some(board),
            Err(_) if rows < 4 && as_row.as_ref().map_or(is_frame, Result::is_ok) => {}
            Err(why) => {
                let why = as_row.and_then(Result::err).unwrap_or(why);
                note!("{why}; type the board again");
                (text, rows) = (String::new(), 0);
            }
        }
    }
}

fn interpret(line: &str, board: Board, advised: Option<Direction>) -> Result<Reply, String> {
    let line = line.to_lowercase();
    let words: Vec<&str> = line
        .split(|c: char| c.is_whitespace() || ",;[]()=".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let played = |word: &str| {
        Direction::from_name(word).or_else(|| Direction::from_letter(word.parse().ok()?))
    };
    let (direction, spawn) = match words[..] {
        ["undo"] => return Ok(Reply::Undo),
        ["new"] => return Ok(Reply::New),
        ["q" | "quit" | "exit"] => return Ok(Reply::Quit),
        [] | ["help" | "?"] => return Ok(Reply::Help),
        ["set", row, column, value] => {
            return Ok(Reply::Board(board.with(tile(row, column, value)?)));
        }
        [first, ..] if played(first).is_some() => (played(first), &words[1..]),
        _ => (advised, &words[..]),
    };
    let spawn = match *spawn {
        [row, column] => tile(row, column, "2")?,
        [row, column, value @ ("2" | "4")] => tile(row, column, value)?,
        _ => return Err(
            "expected the new tile's row and column, then 4 if it is a 4; `help` lists the rest"
                .into(),
        ),
    };
    let step = Step::Move(
        direction.ok_or("there is no legal move; `undo` or `set` corrects the board")?,
        spawn,
    );
    Ok(Reply::Board(
        Position {
            board,
            ..Position::default()
        }
        .after(step)?
        .board,
    ))
}

fn tile(row: &str, column: &str, value: &str) -> Result<Spawn, String> {
    let place = |word: &str| {
        word.parse()
            .ok()
            .filter(|&place: &usize| place < 4)
            .ok_or_else(|| format!("`{word}` is not a row or column: they are 0 to 3"))
    };
    let rank = value
        .parse()
        .ok()
        .and_then(rank_of)
        .ok_or_else(|| format!("`{value}` is not a tile"))?;
    Ok(Spawn {
        cell: 4 * place(row)? + place(column)?,
        rank,
    })
}
