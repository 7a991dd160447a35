//! Whether the first word after `hint` names a strategy, or starts a board for the adviser.

use crate::cli::boards::{BoardArgs, not_a_flag};
use crate::cli::{input, words};
use anyhow::{Error, anyhow};
use augur::Board;
use augur::paste::parse_board;
use augur::source::shipped;
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::path::{Path, PathBuf};

pub fn parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|word| not_a_flag(&word.to_string_lossy()).map(|_| word))
}

/// The board's arguments with `first` among them, unless that is a strategy. When it is neither, the
/// choice decides only which error the user gets.
pub fn as_board(first: &Path, rest: &BoardArgs) -> Option<BoardArgs> {
    let word = first.to_str()?;
    let whole = rest.preceded_by(word);
    let is_board = |arguments: &BoardArgs| parse_board(&arguments.typed(), rest.numbers()).is_ok();
    let has_letter = |word: &str| word.contains(char::is_alphabetic);
    // A board's reader passes over captions, so it must not be given a name, even a misplaced one.
    let has_later_name = (rest.words()).any(|later| has_letter(later) && is_strategy(later));
    let starts_board = if rest.is_list() || has_later_name {
        false
    } else if rest.typed() == "-" || is_board(rest) {
        !has_letter(word) && word != "-" && !is_strategy(word)
    } else if word == "-" {
        rest.words().count() != 1
    } else if is_strategy(word) {
        // A file may be called `2`.
        rest.is_given() && !has_letter(word) && is_board(&whole)
    } else {
        is_board(&whole) || looks_like_cells(word)
    };
    starts_board.then_some(whole)
}

fn is_strategy(word: &str) -> bool {
    let path = Path::new(word);
    shipped::text_of(word).is_some() || path.exists() && !path.is_dir()
}

/// Ranks end at `h`, so one later letter may be a slip, but two make a name.
fn looks_like_cells(word: &str) -> bool {
    let is_no_rank = |c: &char| c.is_alphabetic() && !c.is_digit(18);
    let has_number = word.contains(|c: char| c.is_ascii_digit());
    let is_spread_out = word.contains(['[', '{', '\n']) || word.split_whitespace().count() > 3;
    let is_name = word.chars().filter(is_no_rank).count() > 1;
    let has_letter = word.contains(char::is_alphabetic);
    !word.ends_with(".strat") && (is_spread_out || !has_letter || has_number && !is_name)
}

/// `error` is why `file` is no strategy. If the file holds a board, that is more to the point.
pub fn unless_it_holds_a_board(file: &Path, error: Error) -> Error {
    let may_be_board = file.is_file() && file.extension().is_none_or(|ending| ending != "strat");
    let is_board = |text: String| text.parse::<Board>().is_ok();
    if !may_be_board || !input::read_text(file).is_ok_and(is_board) {
        return error;
    }
    let name = words::quote(&file.to_string_lossy());
    anyhow!("{name} holds a board, not a strategy; ask about it with `augur hint - < {name}`")
}
