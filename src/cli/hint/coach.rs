//! `augur hint` without a board: advice for a game that is played elsewhere.

use crate::cli::prompt::{Prompt, direction};
use anyhow::{Context, Result};
use augur::game::{Board, Direction, Position, Spawn, Step, rank_of};
use augur::paste::{Numbers, Typed, read_typed};
use augur::text::printable;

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
    let mut input = Prompt::default();
    let first = read_board(&mut input, numbers)?;
    let mut history = vec![first.context("no board was given")?];
    note!("After each move, type where the new tile is.\n{HELP}\n");
    while let Some(&board) = history.last() {
        let advised = advise(board)?;
        loop {
            let Some(line) = input.ask("> ")? else {
                return Ok(());
            };
            match interpret(&line, board, advised) {
                Ok(Reply::Board(next)) => break history.push(next),
                Ok(Reply::Undo) if history.len() > 1 => break history.truncate(history.len() - 1),
                Ok(Reply::Undo) => note!("there is nothing to undo"),
                Ok(Reply::New) => break history.extend(read_board(&mut input, numbers)?),
                Ok(Reply::Help) => note!("{HELP}"),
                Ok(Reply::Quit) => return Ok(()),
                Err(why) => note!("{}", printable(&why)),
            }
        }
    }
    Ok(())
}

/// Reads a board on one line or several, and asks again after a mistake.
fn read_board(input: &mut Prompt, numbers: Numbers) -> Result<Option<Board>> {
    note!("Type the board, on one line or four, with 0 or . for an empty cell:");
    let mut text = String::new();
    let mut so_far = None;
    loop {
        let prompt = match so_far {
            Some(_) => "board (or Enter, if that is all)> ",
            None => "board> ",
        };
        let Some(line) = input.ask(prompt)? else {
            return Ok(so_far);
        };
        let is_empty = line.trim().is_empty();
        let is_command = line.contains(char::is_alphanumeric) && !line.contains(['|', '│', '║']);
        if so_far.is_some() && (is_empty || is_command) {
            input.put_back = is_command.then_some(line);
            return Ok(so_far);
        }
        if matches!(line.trim(), "q" | "quit") {
            return Ok(None);
        }
        if is_empty && !line.contains('\t') {
            continue;
        }
        text = text + &line + "\n";
        so_far = None;
        match read_typed(&text, numbers) {
            Typed::Board(board) => return Ok(Some(board)),
            Typed::BoardSoFar(board) => so_far = Some(board),
            Typed::Unfinished => {}
            Typed::Mistake(why) => {
                note!("{}; type the board again", printable(&why));
                text.clear();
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
    let (played, spawn) = match words[..] {
        ["undo"] => return Ok(Reply::Undo),
        ["new"] => return Ok(Reply::New),
        ["q" | "quit" | "exit"] => return Ok(Reply::Quit),
        [] | ["help" | "?"] => return Ok(Reply::Help),
        ["set", row, column, value] => {
            return Ok(Reply::Board(board.with(tile(row, column, value)?)));
        }
        [first, ..] if direction(first).is_some() => (direction(first), &words[1..]),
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
        played.ok_or("there is no legal move; `undo` or `set` corrects the board")?,
        spawn,
    );
    let position = Position {
        board,
        ..Position::default()
    };
    let after = position.after(step).map_err(|why| why.to_string())?;
    Ok(Reply::Board(after.board))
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
