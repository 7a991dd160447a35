//! Finds JSON, or a value as Python or JavaScript prints it, in pasted text.

use super::json::read_json;
use super::{Numbers, pattern};
use crate::game::Board;
use regex_lite::{Captures, Regex};
use serde_json::Value;
use std::sync::LazyLock;

/// json5 recurses into each bracket, with no limit of its own. A saved game has about 40.
const MAX_BRACKETS: usize = 256;

/// The start of an object, with the quote that opens its first key.
static OBJECT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\{\s*([\\"']*)\w+[\\"']*\s*:"#));
/// A tile as Python prints a dataclass or a named tuple: `Tile(row=0, col=1, value=2)`.
static PYTHON_TILE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+\(([^()]*\bvalue=[^()]*)\)"));
/// A string, or a piece of syntax that JSON5 lacks.
static FOREIGN_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"#,
        r"|,\s*dtype=[\w.]+|\w+\s*\{|[\w.]*\(|\)|\b(?:None|undefined|True|False)\b",
    ))
});

/// `None` if the text is better read as plain rows, as a grid from NumPy or C is.
pub fn read(text: &str, numbers: Numbers) -> Option<Result<Board, String>> {
    let text = text.trim();
    if text.starts_with(['[', '{', '"'])
        && let Ok(json) = serde_json::from_str(text)
    {
        return Some(read_json(&json, numbers));
    }
    let as_object = |tile: &Captures| format!("{{{}}}", tile[1].replace('=', ":"));
    let text = PYTHON_TILE.replace_all(text, as_object);
    // In a string or a spreadsheet's cell, each quote is escaped.
    let text = match &OBJECT.captures(&text)?[1] {
        escaped @ ("\\\"" | "\"\"") => text.replace(escaped, "\""),
        _ => text.to_string(),
    };
    // Around the value there may be quotes, an assignment or a log's prefix.
    let within = |open: &[char], close: &[char]| {
        let value = text.find(open).zip(text.rfind(close));
        let value = value.and_then(|(start, end)| text.get(start..=end));
        parse(value.ok_or("bad JSON board: it is cut off")?)
    };
    let json = within(&['[', '{'], &[']', '}']).or_else(|why| within(&['{'], &['}']).or(Err(why)));
    let board = json.and_then(|json| read_json(&json, numbers));
    // An object beside plain rows is a caption. But rows that are cut out of a broken saved game
    // could be its columns.
    let is_saved_game = text.starts_with('{') || text.contains("value");
    (board.is_ok() || is_saved_game).then_some(board)
}

fn parse(text: &str) -> Result<Value, String> {
    let text = FOREIGN_SYNTAX.replace_all(text, |found: &Captures| match &found[0] {
        string if found.name("string").is_some() => string.to_string(),
        "None" | "undefined" => "null".into(),
        word @ ("True" | "False") => word.to_lowercase(),
        // A tuple becomes a list. So does a call such as `np.int64(8)`, with one item.
        call if call.ends_with('(') => "[".into(),
        ")" => "]".into(),
        class if class.ends_with('{') => "{".into(),
        _dtype => String::new(),
    });
    if text.matches(['[', '{']).count() > MAX_BRACKETS {
        return serde_json::from_str(&text).map_err(|why| format!("bad JSON board: {why}"));
    }
    json5::from_str(&text).map_err(|why| format!("bad JSON board: {why}"))
}
