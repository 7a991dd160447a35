//! Places in files, and edits to them.

use line_index::{LineIndex, WideEncoding, WideLineCol};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A place between two characters. One past the end of its line, or of the text, means that end.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Position {
    /// Counted from 0. A line ends at `\n`, `\r\n` or `\r`.
    pub line: u32,
    /// Counted from 0 in UTF-16 units, as in JavaScript and the Language Server Protocol.
    pub column: u32,
}

/// A stretch of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Range {
    /// Just before its first character.
    pub start: Position,
    /// Just after its last character.
    pub end: Position,
}

/// A file that an answer points into.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileId {
    /// The document that is open under this name.
    Open(String),
    /// One that is not open, by its resolved path.
    Path(PathBuf),
    /// A strategy that is built in, and cannot be edited.
    Shipped {
        /// As IMPORT takes it.
        name: &'static str,
        /// For the editor to show.
        text: &'static str,
    },
}

/// A range in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// Which file.
    pub file: FileId,
    /// Where in it.
    pub range: Range,
}

/// Text to put in place of a range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TextEdit {
    /// In the text as it is before any of the edits.
    pub range: Range,
    /// For an open document, it has that document's line endings.
    pub text: String,
}

/// Edits that belong together, by file. They do not overlap.
pub type Changes = BTreeMap<FileId, Vec<TextEdit>>;

/// The byte offset of a position in `text`, whose index is `lines`.
pub(super) fn offset(text: &str, lines: &LineIndex, position: Position) -> usize {
    let Some(line) = lines.line(position.line) else {
        return text.len();
    };
    let wide = WideLineCol {
        line: position.line,
        col: position.column,
    };
    let column = lines.to_utf8(WideEncoding::Utf16, wide);
    let column = column.map_or(usize::MAX, |in_bytes| in_bytes.col as usize);
    let content = text[line].trim_end_matches(['\r', '\n']);
    usize::from(line.start()) + content.ceil_char_boundary(column)
}
