//! Telling augur's files apart by what they declare.

use super::versioned;
use crate::{syntax, text};
use regex_lite::Regex;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

/// The kinds of file that augur reads or writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A strategy's text.
    Strategy,
    /// Games, move by move.
    Record,
    /// A game that 2048verse saved.
    Replay,
    /// The games' results, from which a bench can go on.
    Results,
    /// Unfinished tuning or training.
    Checkpoint,
    /// A trained network.
    Weights,
    /// A solved endgame table.
    Table,
    /// An HTML page.
    Report,
    /// A row for each game.
    Csv,
}

/// A JSON format declares itself in the `format` of its first object.
const JSON_FORMATS: [(&str, Kind); 4] = [
    ("augur-record", Kind::Record),
    ("augur-results", Kind::Results),
    ("augur-checkpoint", Kind::Checkpoint),
    ("augur-table", Kind::Table),
];
/// The others declare themselves in their first bytes.
const SIGNATURES: [(&str, Kind); 3] = [
    ("augur-weights\n", Kind::Weights),
    ("augur-checkpoint-of-training\n", Kind::Checkpoint),
    ("strategy,seed,score,max_tile,", Kind::Csv),
];
/// The header of any replay that we know of, whether or not we can read it.
pub static REPLAY_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"^\s*(?:(?<size>\d+x\d+)-[^_]*_",
        r"|(?<other_site>REPLAY_v\d)",
        r"|(?<fibonacci>replay_fib_)",
        r"|(?<old>\dx\dreplay_|replay\dx\d_|replay_(?:2x4|3x3|3x4)?))",
    );
    Regex::new(pattern).expect("the pattern is valid")
});
const REPORT_MARKS: [&str; 2] = [
    "<meta name=\"generator\" content=\"augur",
    "<p class=\"settings\">augur",
];
const BLOCKS: [&str; 7] = [
    "SEARCH",
    "COMPONENT",
    "MOVES",
    "PARAMS",
    "DEFINE",
    "SCORE",
    "TABLE",
];

impl Kind {
    /// `None` if the file is missing, empty, a device, or none of augur's.
    pub(crate) fn of_file(path: &Path) -> io::Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut start = Vec::new();
        File::open(path)?
            .take(syntax::MAX_FILE_BYTES as u64)
            .read_to_end(&mut start)?;
        let kind = Self::of_content(&start);
        // A strategy in its first draft may not look like one yet.
        let has_strategy_name = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("strat"));
        if kind.is_none() && has_strategy_name && !start.is_empty() {
            return Ok(Some(Self::Strategy));
        }
        Ok(kind)
    }

    fn of_content(start: &[u8]) -> Option<Self> {
        let (text, _) = text::decode(start);
        let text = text.trim_start();
        if text.starts_with('<') {
            let is_marked = REPORT_MARKS.iter().any(|mark| text.contains(mark));
            return is_marked.then_some(Self::Report);
        }
        let signed = SIGNATURES.iter().find(|(mark, _)| text.starts_with(mark));
        // A job's log may have put lines of its own before the first game.
        let later_games = || {
            let mut kinds = text.lines().filter_map(Self::declared_by);
            kinds.find(|kind| matches!(kind, Self::Record | Self::Results))
        };
        signed
            .map(|&(_, kind)| kind)
            .or_else(|| REPLAY_HEADER.is_match(text).then_some(Self::Replay))
            .or_else(|| Self::declared_by(text))
            .or_else(later_games)
            .or_else(|| is_strategy(text).then_some(Self::Strategy))
    }

    fn declared_by(json: &str) -> Option<Self> {
        let (format, _) = versioned::declared(json)?;
        let known = JSON_FORMATS.iter().find(|(name, _)| *name == format);
        known.map(|&(_, kind)| kind)
    }
}

/// A strategy with mistakes in it is still someone's work, so one block or import is enough.
fn is_strategy(text: &str) -> bool {
    let (file, _) = syntax::parse(text);
    let has_block = file.blocks.iter().any(|block| {
        let is_known = BLOCKS.iter().any(|keyword| block.keyword.is(keyword));
        // The parser also takes a line of prose such as "Search notes" for a block's header.
        let is_meant =
            BLOCKS.contains(&block.keyword.text.as_str()) || block.span.of(text).contains('{');
        is_known && is_meant && !block.entries.is_empty()
    });
    has_block || (!file.imports.is_empty() && !file.has_stray_text)
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Strategy => "a strategy",
            Self::Record => "a record of games",
            Self::Replay => "a replay of a game",
            Self::Results => "a results file",
            Self::Checkpoint => "a checkpoint",
            Self::Weights => "a weights file",
            Self::Table => "a solved table",
            Self::Report => "a report",
            Self::Csv => "a CSV file of games",
        })
    }
}
