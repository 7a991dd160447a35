//! Reads the replays that 2048verse saves. `docs/formats.md` describes them.

use super::Record;
use crate::game::{Direction, End, GameResult, Position, Spawn, Step};
use anyhow::{Context, Error, Result, bail, ensure};

/// The first entries place the opening tiles, and make no move.
const OPENING_TILES: usize = 2;
const DIRECTIONS: [Direction; 4] = [
    Direction::Up,
    Direction::Down,
    Direction::Left,
    Direction::Right,
];

/// The board's size as the header gives it, such as `4x4`, and the text after the header.
fn split_header(text: &str) -> Option<(&str, &str)> {
    let (header, entries) = text.trim_start().split_once('_')?;
    let (size, _mode) = header.split_once('-')?;
    let (rows, columns) = size.split_once('x')?;
    let is_size = rows.parse::<u8>().is_ok() && columns.parse::<u8>().is_ok();
    is_size.then_some((size, entries))
}

pub fn is_replay(text: &str) -> bool {
    split_header(text).is_some()
}

/// Reads a replay and checks it move by move.
pub fn read(text: &str) -> Result<Record> {
    let (size, entries) = split_header(text).context("it has no header such as `4x4-1_`")?;
    ensure!(
        size == "4x4",
        "only 4×4 games are supported, but the header says {size}"
    );
    let digits: Vec<char> = entries.chars().filter(|c| !c.is_whitespace()).collect();
    let mut entries = digits.chunks(3).map(read_entry);

    let mut start = Position::default();
    for number in 1..=OPENING_TILES {
        let entry = entries.next().context("the replay is cut off before it");
        let (_, spawn) = entry
            .flatten()
            .with_context(|| format!("opening tile {number}"))?;
        ensure!(
            start.board.0[spawn.cell] == 0,
            "opening tile {number}: its cell is taken"
        );
        start.board = start.board.with(spawn);
    }

    let mut last = start;
    let mut steps = Vec::new();
    for (number, entry) in (1_u64..).zip(entries) {
        let place = || format!("move {number}");
        let (direction, spawn) = entry.with_context(place)?;
        let step = Step::Move(direction, spawn);
        last = last.after(step).map_err(Error::msg).with_context(place)?;
        steps.push(step);
    }
    let end = if last.board.is_lost() {
        End::Lost
    } else {
        End::Interrupted
    };
    Ok(Record {
        start,
        steps,
        four_chance: None,
        result: GameResult::untimed(None, last, end),
        table_moves: Vec::new(),
    })
}

/// An entry is a number of three digits in base 128. Its bits above the tenth are a time.
fn read_entry(digits: &[char]) -> Result<(Direction, Spawn)> {
    ensure!(
        digits.len() == 3,
        "the replay is cut off, after {} of this entry's 3 characters",
        digits.len()
    );
    let mut bits = 0;
    for &digit in digits {
        bits = 128 * bits + digit_value(digit)?;
    }
    let tile = bits >> 2 & 3;
    let column = bits >> 4 & 7;
    let row = bits >> 7 & 7;
    ensure!(tile < 2, "the new tile is neither a 2 nor a 4");
    ensure!(
        row < 4 && column < 4,
        "the new tile's cell [{row},{column}] is outside the board"
    );
    let spawn = Spawn {
        cell: 4 * row + column,
        rank: tile as u8 + 1,
    };
    Ok((DIRECTIONS[bits & 3], spawn))
}

fn digit_value(digit: char) -> Result<usize> {
    let from = |first: char| digit as usize - first as usize;
    Ok(match digit {
        '0'..='9' => from('0'),
        'a'..='z' => 10 + from('a'),
        'A'..='Z' => 36 + from('A'),
        'À'..='ÿ' => 62 + from('À'),
        '¤' => 126,
        '¾' => 127,
        _ => bail!(
            "`{}` is not one of a replay's characters",
            digit.escape_debug()
        ),
    })
}
