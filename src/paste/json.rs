//! Boards in JSON values. Where tiles state their place, that decides. Other lists are by rows.

use super::{Numbers, cells, grid, read_board, transposed};
use crate::game::Board;
use serde_json::{Map, Value};

/// What programs call a board, or the part of their state that holds it. Keys are as `name` gives them.
const BOARD_KEYS: [&str; 4] = ["cells", "grid", "board", "tiles"];
const COLUMNS_KEYS: [&str; 2] = ["columns", "cols"];
const POSITION_KEYS: [&str; 7] = [
    "position", "pos", "coords", "location", "cell", "index", "idx",
];
const ROW_KEYS: [&str; 6] = ["row", "rowindex", "r", "y", "posy", "i"];
const COLUMN_KEYS: [&str; 8] = [
    "column",
    "col",
    "columnindex",
    "colindex",
    "c",
    "x",
    "posx",
    "j",
];
const VALUE_KEYS: [&str; 6] = ["value", "val", "v", "number", "num", "tile"];

/// A row and a column.
type Place = [u64; 2];

/// Reads a list of 16, a grid, a list of tiles that state their places, or an object that holds one.
pub fn read_json(json: &Value, numbers: Numbers) -> Result<Board, String> {
    match json {
        Value::Array(items) => match &items[..] {
            [only] if place_of(only).is_none() => read_json(only, numbers),
            [
                Value::String(a),
                Value::String(b),
                Value::String(c),
                Value::String(d),
            ] => read_board(&format!("{a}\n{b}\n{c}\n{d}"), numbers),
            items => from_list(items, numbers),
        },
        Value::String(text) => read_board(text, numbers),
        Value::Object(fields) => from_object(fields, numbers),
        _ => Err(no_board()),
    }
}

fn no_board() -> String {
    "expected a list of 16 cells, a 4×4 grid, or an object with a `grid`".into()
}

/// A key without its letter case and underscores, so that `rowIndex` and `row_index` are one.
fn name(key: &str) -> String {
    key.to_lowercase().replace('_', "")
}

fn field<'a>(object: &'a Value, names: &[&str]) -> Option<&'a Value> {
    let fields = object.as_object()?;
    let named = |wanted: &&str| fields.iter().find(|(key, _)| name(key) == *wanted);
    Some(names.iter().find_map(named)?.1)
}

/// The one item of a list stands for itself.
fn unwrapped(value: &Value) -> &Value {
    match value.as_array().map(Vec::as_slice) {
        Some([only]) => unwrapped(only),
        _ => value,
    }
}

fn from_object(fields: &Map<String, Value>, numbers: Numbers) -> Result<Board, String> {
    let size = fields.get("size").and_then(Value::as_u64);
    if let Some(size) = size.filter(|size| ![4, 16].contains(size)) {
        return Err(format!(
            "only 4×4 boards are supported, but this one's `size` is {size}"
        ));
    }
    let read = |(key, held): (&String, &Value)| {
        let board = read_json(held, numbers)?;
        let is_placed = cells_of(held).iter().any(|cell| place_of(cell).is_some());
        if is_placed {
            Ok(board)
        } else if COLUMNS_KEYS.contains(&&*name(key)) {
            Ok(transposed(board))
        } else if key == "cells" && size.is_some() && held[0].is_array() {
            // The original game saves `size` and `cells` by columns, and its imitations often by rows.
            either_way(
                board,
                "it is saved like the original game, but its tiles have no `position`",
            )
        } else {
            Ok(board)
        }
    };
    let is_named_board = |(key, held): &(&String, &Value)| {
        BOARD_KEYS.contains(&&*name(key)) && !held.is_number() && !held.is_null()
    };
    let named = fields.iter().filter(is_named_board);
    let mut readings: Vec<Result<Board, String>> = named.map(read).collect();
    // Under any other name, a board counts if it is the only one.
    if readings.is_empty() {
        readings.extend(fields.iter().map(read).filter(Result::is_ok));
    }
    let mut boards = readings.iter().flatten();
    match boards.next() {
        Some(board) if boards.all(|other| other == board) => Ok(*board),
        Some(_) => Err("there is more than one board here".into()),
        None => readings.into_iter().next().unwrap_or(Err(no_board())),
    }
}

/// The board, if it makes no difference whether its lists are rows or columns.
fn either_way(board: Board, cause: &str) -> Result<Board, String> {
    if board == transposed(board) {
        return Ok(board);
    }
    Err(ambiguous(cause))
}

fn ambiguous(cause: &str) -> String {
    format!(
        "this is ambiguous: {cause}, so its rows could be columns; give each tile its `row` and \
         `column`, or give only the rows of numbers"
    )
}

/// The cells of a list or of a grid, in the order that they are written.
fn cells_of(list: &Value) -> Vec<&Value> {
    let items = unwrapped(list).as_array().into_iter().flatten();
    items.flat_map(cells_in).collect()
}

/// The cells of a row, or the one cell that an item is.
fn cells_in(item: &Value) -> Vec<&Value> {
    match unwrapped(item) {
        Value::Array(row) => row.iter().map(unwrapped).collect(),
        cell => vec![cell],
    }
}

fn from_list(items: &[Value], numbers: Numbers) -> Result<Board, String> {
    let rows: Vec<Vec<&Value>> = items.iter().map(cells_in).collect();
    let lengths: Vec<usize> = rows.iter().map(Vec::len).collect();
    if lengths != [4; 4] && lengths.iter().any(|&length| length != 1) {
        return Err(grid::wrong_shape(&lengths));
    }
    let cells = rows.concat();
    if cells.iter().any(|cell| place_of(cell).is_some()) {
        return from_placed_tiles(&cells, numbers);
    }
    let is_pair = |place: &Value| place.is_array() || place.is_string();
    let has_pair = |cell: &&Value| field(cell, &POSITION_KEYS).is_some_and(is_pair);
    if cells.iter().any(has_pair) {
        return Err(ambiguous(
            "a `position` does not say which number is the row",
        ));
    }
    if cells.len() != 16 {
        return Err(cells::wrong_count(cells.len()));
    }
    let words: Vec<String> = cells.iter().copied().map(word_of).collect();
    cells::from_words(&words, 0, numbers)
}

fn word_of(cell: &Value) -> String {
    match (unwrapped(cell), field(cell, &VALUE_KEYS)) {
        (_, Some(value)) => word_of(value),
        (Value::String(word), _) => word.clone(),
        (other, _) => other.to_string(),
    }
}

/// From a tile's row and column, or from its cell's number in reading order.
fn place_of(tile: &Value) -> Option<Place> {
    field(tile, &VALUE_KEYS)?;
    let position = field(tile, &POSITION_KEYS);
    let holder = position.filter(|place| place.is_object()).unwrap_or(tile);
    let number = |value: &Value| value.as_u64().or_else(|| value.as_str()?.parse().ok());
    let coordinate = |keys: &[&str]| number(field(holder, keys)?);
    match (coordinate(&ROW_KEYS), coordinate(&COLUMN_KEYS)) {
        (Some(row), Some(column)) => Some([row, column]),
        _ => position?.as_u64().map(|cell| [cell / 4, cell % 4]),
    }
}

fn from_placed_tiles(cells: &[&Value], numbers: Numbers) -> Result<Board, String> {
    let first = u64::from(counts_from_one(cells));
    if numbers_cells_from_one(cells) {
        let words: Vec<String> = cells.iter().copied().map(word_of).collect();
        return cells::from_words(&words, 0, numbers);
    }
    let mut board = Board::default();
    for cell in cells {
        let word = word_of(cell);
        let rank = cells::rank_from_word(&word, numbers)?;
        if rank == 0 {
            continue;
        }
        let place = place_of(cell)
            .ok_or_else(|| format!("the tile {word} does not state its place, though others do"))?;
        let [row, column] = place.map(|number| number - first);
        if row >= 4 || column >= 4 {
            return Err(format!(
                "the tile {word} is at [{row},{column}], but rows and columns are 0 to 3"
            ));
        }
        if std::mem::replace(&mut board.0[(4 * row + column) as usize], rank) != 0 {
            return Err(format!("cell [{row},{column}] has two tiles"));
        }
    }
    Ok(board)
}

/// Whether each tile of a whole grid states a place that is one more, each way, than where it is.
fn counts_from_one(cells: &[&Value]) -> bool {
    let is_one_more = |(index, cell): (u64, &&Value)| {
        let [list, item] = [index / 4 + 1, index % 4 + 1];
        place_of(cell).is_none_or(|place| place == [list, item] || place == [item, list])
    };
    cells.len() == 16 && (0..).zip(cells).all(is_one_more)
}

/// Whether each tile of a whole list states a cell's number that is one more than where it is.
fn numbers_cells_from_one(cells: &[&Value]) -> bool {
    let is_its_number = |(number, cell): (u64, &&Value)| {
        place_of(cell).is_none() || field(cell, &POSITION_KEYS).is_some_and(|cell| cell == number)
    };
    cells.len() == 16 && (1..).zip(cells).all(is_its_number)
}
