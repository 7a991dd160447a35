//! Reads the replays that 2048verse saves, in both its formats. `docs/formats.md` describes them.

use super::Record;
use crate::error::{Context, Error, ErrorKind, Result, bail, ensure, error};
use crate::files::REPLAY_HEADER;
use crate::game::{Direction, Position, Spawn, Step};

/// The first entries place the opening tiles, and make no move.
const OPENING_TILES: usize = 2;
/// The old format's digits from 95 up. Those below are ASCII's, from the space to `~`.
const OLD_HIGH_DIGITS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá";

type Entry = (Direction, Spawn);

pub fn is_replay(text: &str) -> bool {
    REPLAY_HEADER.is_match(text)
}

/// Reads a replay and checks it move by move.
pub fn read(text: &str) -> Result<Record> {
    let header = REPLAY_HEADER.captures(text);
    let header = header.ok_or_else(|| {
        error!(
            InvalidFile,
            "it has no header such as `4x4-1_` or `replay_`"
        )
    })?;
    let body = &text[header[0].len()..];
    ensure!(
        header.name("other_site").is_none(),
        InvalidFile,
        "this is a replay from 2048next, and augur reads only 2048verse's replays and its own records"
    );
    ensure!(
        header.name("fibonacci").is_none(),
        InvalidFile,
        "this is a replay of the Fibonacci variant, and augur plays only the standard game"
    );
    let size = match header.name("size") {
        Some(size) => size.as_str().into(),
        None => header["old"].replace("replay", "").replace('_', ""),
    };
    ensure!(
        size.is_empty() || size == "4x4",
        InvalidFile,
        "this is a 2048verse replay, but only 4×4 games are supported, and the header says {size}"
    );
    if header.name("old").is_some() {
        return read_old(body);
    }
    let digits: Vec<char> = body.chars().filter(|c| !c.is_whitespace()).collect();
    play(digits.chunks(3).map(read_entry))
}

fn read_old(body: &str) -> Result<Record> {
    let entries = |body: &str| {
        let digits = body.chars().filter(|c| !"\r\n\t".contains(*c));
        play(digits.map(read_old_entry))
    };
    // A space is a digit here, so one at the end is padding only if it cannot be a move.
    let unpadded = body.trim_end();
    let with_space = body[unpadded.len()..].starts_with([' ', '\u{a0}']);
    if with_space && let Ok(record) = entries(&format!("{unpadded} ")) {
        return Ok(record);
    }
    entries(unpadded)
}

fn play(mut entries: impl Iterator<Item = Result<Entry>>) -> Result<Record> {
    let mut start = Position::default();
    for number in 1..=OPENING_TILES {
        let entry = entries
            .next()
            .unwrap_or_else(|| bail!(InvalidFile, "the replay is cut off before it"));
        let (_, spawn) = entry.with_context(|| format!("opening tile {number}"))?;
        ensure!(
            start.board.0[spawn.cell] == 0,
            InvalidFile,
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
        last = last
            .after(step)
            .with_kind(ErrorKind::InvalidFile)
            .with_context(place)?;
        steps.push(step);
    }
    Record::new(start, steps, None)
}

/// An entry is a number of three digits in base 128. Its bits above the tenth are a time.
fn read_entry(digits: &[char]) -> Result<Entry> {
    use Direction::{Down, Left, Right, Up};
    ensure!(
        digits.len() == 3,
        InvalidFile,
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
    ensure!(tile < 2, InvalidFile, "the new tile is neither a 2 nor a 4");
    ensure!(
        row < 4 && column < 4,
        InvalidFile,
        "the new tile's cell [{row},{column}] is outside the board"
    );
    let spawn = Spawn {
        cell: 4 * row + column,
        rank: tile as u8 + 1,
    };
    Ok(([Up, Down, Left, Right][bits & 3], spawn))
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
        _ => return Err(not_a_digit(digit)),
    })
}

/// An entry of the old format is one digit in base 128.
fn read_old_entry(digit: char) -> Result<Entry> {
    use Direction::{Down, Left, Right, Up};
    let mut digits = (' '..='~').chain(OLD_HIGH_DIGITS.chars());
    // Copying from a web page can turn a space into a no-break space.
    let digit = if digit == '\u{a0}' { ' ' } else { digit };
    let bits = digits.position(|known| known == digit);
    let bits = bits.ok_or_else(|| not_a_digit(digit))?;
    let row = bits & 3;
    let column = bits >> 2 & 3;
    let spawn = Spawn {
        cell: 4 * row + column,
        rank: (bits >> 4 & 1) as u8 + 1,
    };
    Ok(([Up, Right, Down, Left][bits >> 5], spawn))
}

fn not_a_digit(digit: char) -> Error {
    let digit = digit.escape_debug();
    error!(InvalidFile, "`{digit}` is not one of a replay's characters")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end_of(text: &str) -> (String, u64, u64) {
        assert!(is_replay(text), "{text}");
        let result = read(text).unwrap().result;
        (result.board.to_string(), result.score, result.moves)
    }

    #[test]
    fn the_old_format_has_one_character_a_move() {
        // 2s at [0,1] and [0,3]; left, a 4 at [2,3]; down, a 2 at [0,2]; right, a 2 at [1,0].
        for text in ["replay_$,ƒhA", "\n replay_$,ƒ\r\nhA  \r\n"] {
            assert_eq!(end_of(text), ("0001100000000003".into(), 12, 3));
        }
    }

    #[test]
    fn a_space_is_a_digit_of_the_old_format() {
        // It is a 2 at [0,0], after a move up.
        assert_eq!(end_of("replay_ %"), ("1000010000000000".into(), 0, 0));
        for text in ["replay_%* ", "replay_%*\u{a0}\n", "replay_%*   \n"] {
            assert_eq!(end_of(text), ("1110000000000000".into(), 0, 1));
        }
    }

    #[test]
    fn a_replay_that_cannot_be_read_is_named() {
        for (text, message) in [
            ("REPLAY_v1RPL_B64_AAAA", "from 2048next"),
            ("REPLAY_v4C_S", "from 2048next"),
            ("replay_fib_$,", "Fibonacci"),
            ("3x3-1_000", "the header says 3x3"),
            ("replay_3x4$,", "the header says 3x4"),
            ("replay2x4_$,", "the header says 2x4"),
            ("3x3replay_$,", "the header says 3x3"),
            ("replay_$", "opening tile 2: the replay is cut off"),
            ("replay_$,ƒ€", "move 2: `€` is not"),
            ("replay_$,!", "move 1: up is not a legal move"),
        ] {
            assert!(is_replay(text), "{text}");
            let error = format!("{:#}", read(text).expect_err(text));
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
