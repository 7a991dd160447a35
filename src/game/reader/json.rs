//! Boards as JSON.

use super::{Numbers, cells, grid, parse_board};
use crate::game::Board;
use serde_json::Value;

/// `None` if the text is not JSON. A grid from Python or C is not, and reads as plain text.
pub fn from_text(text: &str, numbers: Numbers) -> Option<Result<Board, String>> {
    let text = text.trim();
    if !text.starts_with(['[', '{']) {
        return None;
    }
    match serde_json::from_str(text) {
        Ok(json) => Some(board_from_json(&json, numbers)),
        // Rows cut out of a broken saved state would be its columns.
        Err(error) if text.starts_with('{') && text.contains(':') => {
            Some(Err(format!("bad JSON board: {error}")))
        }
        Err(_) => None,
    }
}

/// Reads a list of 16, a grid of rows, or an object that holds one.
pub fn board_from_json(json: &Value, numbers: Numbers) -> Result<Board, String> {
    match json {
        Value::Array(items) if items.iter().any(Value::is_array) => {
            let rows: Vec<&[Value]> = items
                .iter()
                .map(|row| row.as_array().map_or(&[][..], Vec::as_slice))
                .collect();
            let lengths: Vec<usize> = rows.iter().map(|row| row.len()).collect();
            if lengths != [4; 4] {
                return Err(grid::wrong_shape(&lengths));
            }
            from_items(&rows.concat(), numbers)
        }
        Value::Array(items) => from_items(items, numbers),
        Value::String(text) => parse_board(text, numbers),
        _ => match (json.get("cells"), json.get("grid").or(json.get("board"))) {
            // The original game saves its cells column by column.
            (Some(columns), _) => Ok(board_from_json(columns, Numbers::FaceValues)?.images()[4]),
            (_, Some(grid)) => board_from_json(grid, numbers),
            _ => Err("expected a list of 16 cells, a 4×4 grid, or an object with a `grid`".into()),
        },
    }
}

fn from_items(items: &[Value], numbers: Numbers) -> Result<Board, String> {
    if items.len() != 16 {
        return Err(cells::wrong_count(items.len()));
    }
    let word = |item: &Value| match item.get("value").unwrap_or(item) {
        Value::String(word) => word.clone(),
        other => other.to_string(),
    };
    cells::from_words(&items.iter().map(word).collect::<Vec<_>>(), 0, numbers)
}
