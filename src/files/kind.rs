//! Telling augur's files apart by what is in them.

use crate::{syntax, text};
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Strategy,
    Record,
    Results,
    Checkpoint,
    Weights,
    Table,
    Report,
    Csv,
}

/// A stored format gives its name in a JSON object's `format`, or as a binary file's first bytes.
const FORMATS: [(&str, Kind); 5] = [
    ("augur-record", Kind::Record),
    ("augur-results", Kind::Results),
    ("augur-checkpoint", Kind::Checkpoint),
    ("augur-weights", Kind::Weights),
    ("augur-table", Kind::Table),
];
/// Every report has the first. Those of release 0.1.0 have only the second.
const REPORT_MARKS: [&str; 2] = [
    "<meta name=\"generator\" content=\"augur",
    "<p class=\"settings\">augur ",
];
const CSV_START: &str = "strategy,seed,score,max_tile,";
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
    pub fn of_file(path: &Path) -> io::Result<Option<Self>> {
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
            let is_report = REPORT_MARKS.iter().any(|mark| text.contains(mark));
            return is_report.then_some(Self::Report);
        }
        // A job's log may have put lines of its own before the first object.
        let has_json = text.starts_with('{') || text.contains("\n{");
        for (name, kind) in FORMATS {
            let is_named = has_json && text.contains(&format!("\"{name}\""));
            if is_named || start.starts_with(name.as_bytes()) {
                return Some(kind);
            }
        }
        if text.starts_with(CSV_START) {
            return Some(Self::Csv);
        }
        is_strategy(text).then_some(Self::Strategy)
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
            Self::Results => "a results file",
            Self::Checkpoint => "a checkpoint",
            Self::Weights => "a weights file",
            Self::Table => "a solved table",
            Self::Report => "a report",
            Self::Csv => "a CSV file of games",
        })
    }
}
