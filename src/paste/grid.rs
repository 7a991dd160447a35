//! Finds a board's rows and columns among lines of cells.

use super::Numbers;
use super::cells::{self, is_cell_like, rank_from_word};
use super::lines::{Line, LineKind, is_sequence};
use crate::game::Board;
use crate::text::counted;

const NOT_A_BOARD: &str = "this is not a board: give 16 ranks such as 0000001000120135, or four \
                           rows of four tiles";

type Rows<'a> = Vec<&'a Line>;

pub fn read(lines: &[Line], numbers: Numbers) -> Result<Board, String> {
    let table = without_captions(lines)?;
    let rows: Rows = without_rules(&table);
    if !rows.iter().any(|row| row.kind != LineKind::Dashes) && rows.len() != 4 {
        return Err(NOT_A_BOARD.into());
    }
    if let Some(digits) = as_digits(&rows) {
        return cells::from_digits(&digits);
    }
    if rows.len() == 1 {
        let cells = columns(&rows, 16).ok_or_else(|| cells::wrong_count(rows[0].cells.len()))?;
        return cells::from_words(&cells, 0, numbers);
    }
    if let Some(cells) = as_flat_list(&rows) {
        return cells::from_words(&cells, 0, numbers);
    }

    let mut readings = choices_of_rows(&table).into_iter().map(|rows| {
        let cells = without_row_labels(&rows).or_else(|| columns(&rows, 4));
        cells::from_words(&cells.ok_or_else(|| shape_of(&rows))?, 0, numbers)
    });
    let board = readings.next().ok_or_else(|| shape_of(&rows))??;
    if readings.flatten().any(|other| other != board) {
        return Err(format!(
            "this is ambiguous: it has {} lines, and the 4 rows can be chosen in more than one \
             way; leave out the other lines, or write 0 in the empty cells",
            rows.len()
        ));
    }
    Ok(board)
}

/// The lines from the table's first to its last. Captions may stand only above and below it.
fn without_captions(lines: &[Line]) -> Result<Rows<'_>, String> {
    let is_row = |line: &Line| line.kind != LineKind::Caption && line.kind != LineKind::Rule;
    let is_wide = |line: &Line| line.cells.len() >= 3;
    // Beside a table of its own, a number or two is a score or the like.
    let wide_rows = lines.iter().filter(|line| is_row(line) && is_wide(line));
    let has_table = wide_rows.count() >= 4;
    let is_score = |line: &Line| {
        has_table && !is_wide(line) && !line.has_bars && line.written().all(|cell| cell.len() < 16)
    };
    let is_inside = |line: &Line| is_row(line) && !is_score(line);

    let first = lines.iter().position(is_inside).ok_or(NOT_A_BOARD)?;
    let last = lines.iter().rposition(is_inside).unwrap_or(first);
    let mut table: Rows = lines[first..=last].iter().collect();
    // A spreadsheet puts blank lines around its title and its totals, but never text between rows.
    while let Some(at) = table.iter().position(|line| line.kind == LineKind::Caption) {
        let is_spacing = |lines: &[&Line]| lines.iter().all(|line| line.kind != LineKind::Filled);
        if is_spacing(&table[..at]) {
            table.drain(..=at);
        } else if is_spacing(&table[at..]) {
            table.truncate(at);
        } else {
            let text: Vec<&str> = table[at].written().take(4).collect();
            let text: String = text.join(" ").chars().take(40).collect();
            return Err(format!(
                "`{}` stands between the rows, but is no row",
                text.escape_debug()
            ));
        }
    }
    // Under a header of words, dashes are Markdown's rule.
    let is_under_header = lines[..first].last().is_some_and(|above| {
        above.kind == LineKind::Caption && above.has_bars && above.cells.len() >= 4
    });
    if is_under_header
        && table
            .first()
            .is_some_and(|line| line.kind == LineKind::Dashes)
    {
        table.remove(0);
    }
    Ok(table)
}

fn without_rules<'a>(table: &[&'a Line]) -> Rows<'a> {
    let rows = table.iter().filter(|line| line.kind != LineKind::Rule);
    rows.copied().collect()
}

/// The ranks of a board that is written as one word, or as a word for each row.
fn as_digits(rows: &[&Line]) -> Option<String> {
    if let [row] = rows
        && let [word] = row.written().collect::<Vec<_>>()[..]
        && (row.cells.len() == 1 || word.chars().count() >= 16)
    {
        return Some(word.into());
    }
    let words: Vec<&str> = rows
        .iter()
        .flat_map(|row| row.cells.iter().map(String::as_str))
        .collect();
    // `1024 2048 4096 8192` is one row of tiles.
    let is_big_tile =
        |word: &&str| rank_from_word(word, Numbers::FaceValues).is_ok_and(|rank| rank >= 10);
    let is_four_by_four = words.len() == 4 && words.iter().all(|word| word.chars().count() == 4);
    (is_four_by_four && !words.iter().all(is_big_tile)).then(|| words.concat())
}

/// The cells of a list of 16 that has one on each line, or that is wrapped where its lines are full.
fn as_flat_list(rows: &[&Line]) -> Option<Vec<String>> {
    let is_one_a_line = rows.len() == 16 && rows.iter().all(|row| row.cells.len() == 1);
    if is_one_a_line {
        return Some(rows.iter().map(|row| row.cells[0].clone()).collect());
    }
    let cells = rows.iter().flat_map(|row| row.written());
    let cells: Vec<String> = cells.map(String::from).collect();
    let is_wrapped = rows.len() < 4
        && rows.last()?.cells.len() < rows[0].cells.len()
        && rows
            .iter()
            .all(|row| !row.has_bars && row.cells.len() <= row.written().count() + 1);
    (is_wrapped && cells.len() == 16).then_some(cells)
}

/// Each way to take four of the lines as the rows.
fn choices_of_rows<'a>(table: &[&'a Line]) -> Vec<Rows<'a>> {
    if let [labels, dashes, _, _, _] = table
        && labels.is_labels()
        && is_markdown_rule(dashes)
    {
        // Either of the two could be the first row.
        return Vec::new();
    }
    // Dashes are Markdown's rule if they are its second line, else rows, else rules.
    let is_markdown = |at: usize| at == 1 && is_markdown_rule(table[at]);
    let is_like_a_row = |at: usize| {
        let mut filled = table.iter().filter(|line| line.kind == LineKind::Filled);
        filled.any(|row| row.cells.contains(&table[at].cells[0]))
    };
    let meanings: [&dyn Fn(usize) -> bool; 3] =
        [&is_markdown, &|_| false, &|at| !is_like_a_row(at)];
    for dashes_are_a_rule in meanings {
        // A band is the lines between two rules.
        let mut bands: Vec<Rows> = vec![Vec::new()];
        for (at, &line) in table.iter().enumerate() {
            if line.kind == LineKind::Rule || line.kind == LineKind::Dashes && dashes_are_a_rule(at)
            {
                bands.push(Vec::new());
            } else if let Some(band) = bands.last_mut() {
                band.push(line);
            }
        }
        bands.retain(|band| !band.is_empty());
        let choices = choices_in_bands(bands);
        if !choices.is_empty() {
            return choices;
        }
    }
    Vec::new()
}

fn is_markdown_rule(line: &Line) -> bool {
    line.kind == LineKind::Dashes && line.has_bars && line.cells[0].contains('-')
}

fn choices_in_bands(mut bands: Vec<Rows<'_>>) -> Vec<Rows<'_>> {
    if bands.len() >= 4 {
        // Every row is ruled off, so other lines in its band only make its cells taller.
        for band in &mut bands {
            let blank = band[0];
            band.retain(|line| line.kind != LineKind::Blank);
            if band.is_empty() {
                band.push(blank);
            }
        }
    }
    let mut rows = bands.concat();
    if let [header, _, ..] = &bands[..]
        && let [blank] = header[..]
        && blank.kind == LineKind::Blank
        && (rows.len() > 4 || bands.len() == 2 && marks_empty_cells(&rows))
    {
        rows.remove(0);
    }
    let is_written = |row: &&Line| row.kind != LineKind::Blank;
    let mut unlabelled = &rows[..];
    if let Some(first) = unlabelled.iter().position(is_written)
        && unlabelled[first].is_labels()
    {
        unlabelled = &unlabelled[first + 1..];
    }
    if let Some(last) = unlabelled.iter().rposition(is_written)
        && unlabelled[last].is_labels()
    {
        unlabelled = &unlabelled[..last];
    }
    // As ranks, `1 2 3 4` may be a row after all: surely among four lines, and perhaps among more.
    let mut choices = four_of(unlabelled);
    if rows.len() == 4 || !choices.is_empty() {
        choices.extend(four_of(&rows));
    }
    choices
}

/// Whether the rows write something in an empty cell, so that a blank line is not one of them.
fn marks_empty_cells(rows: &[&Line]) -> bool {
    let mut cells = rows.iter().flat_map(|row| row.written());
    cells.any(|cell| rank_from_word(cell, Numbers::FaceValues) == Ok(0))
}

/// Each way to take four rows and leave only blank lines.
fn four_of<'a>(rows: &[&'a Line]) -> Vec<Rows<'a>> {
    if rows.len() == 4 {
        return vec![rows.to_vec()];
    }
    if rows.iter().any(|row| row.kind == LineKind::Dashes) {
        let written = rows.iter().filter(|row| row.kind != LineKind::Blank);
        let written: Rows = written.copied().collect();
        let is_board = written.len() == 4 && written.iter().all(|row| row.written().count() >= 4);
        return Vec::from_iter(is_board.then_some(written));
    }
    let places: Vec<usize> = (0..rows.len())
        .filter(|&at| rows[at].kind == LineKind::Filled)
        .collect();
    let filled: Rows = places.iter().map(|&at| rows[at]).collect();
    if let [a, b, c, d] = places[..] {
        let is_padded = b - a > 1 && c - b == b - a && d - c == b - a;
        if is_padded || filled.iter().all(|row| row.written().count() >= 4) {
            return vec![filled];
        }
    }
    // Only a spreadsheet adds blank lines around a table.
    if rows.iter().any(|row| row.has_bars) || places.len() < 4 && marks_empty_cells(rows) {
        return Vec::new();
    }
    let holds_all = |four: &&[&Line]| {
        four.iter()
            .filter(|row| row.kind == LineKind::Filled)
            .count()
            == filled.len()
    };
    rows.windows(4)
        .filter(holds_all)
        .map(<[_]>::to_vec)
        .collect()
}

/// The cells of rows that begin or end with their number or name.
fn without_row_labels(rows: &[&Line]) -> Option<Vec<String>> {
    let is_labels = |column: usize| {
        let labels: Vec<&str> = rows.iter().map(|row| row.cells[column].as_str()).collect();
        is_sequence(&labels) || !labels.into_iter().any(is_cell_like)
    };
    let width = rows[0].cells.len();
    if width < 5 || rows.iter().any(|row| row.cells.len() != width) {
        return None;
    }
    let start = usize::from(is_labels(0));
    let end = width - usize::from(is_labels(width - 1));
    let inner = rows.iter().flat_map(|row| &row.cells[start..end]);
    (end - start == 4).then(|| inner.cloned().collect())
}

/// The cells of `width` columns, if all else is blank and they can be chosen in only one way.
fn columns(rows: &[&Line], width: usize) -> Option<Vec<String>> {
    let shortest = rows.iter().map(|row| row.cells.len()).min()?;
    let holds_all = |start: &usize| {
        rows.iter().all(|row| {
            let inside = &row.cells[*start..start + width];
            inside.iter().filter(|cell| !cell.is_empty()).count() == row.written().count()
        })
    };
    let starts: Vec<usize> = (0..=shortest.checked_sub(width)?)
        .filter(holds_all)
        .collect();
    if let [start] = starts[..] {
        let cells = rows.iter().flat_map(|row| &row.cells[start..start + width]);
        return Some(cells.cloned().collect());
    }
    // Tabs may be doubled to line the columns up.
    let cells = rows.iter().flat_map(|row| row.written());
    let is_full = rows.iter().all(|row| row.written().count() == width);
    is_full.then(|| cells.map(String::from).collect())
}

fn shape_of(rows: &[&Line]) -> String {
    let is_joined = |word: &&str| {
        let is_long_number = word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_digit());
        is_long_number && word.len() != 16 && rank_from_word(word, Numbers::FaceValues).is_err()
    };
    let short_rows = rows
        .iter()
        .filter(|row| rows.len() == 4 && row.cells.len() < 4);
    if let Some(word) = short_rows.flat_map(|row| row.written()).find(is_joined) {
        return format!(
            "`{word:.24}` is not a tile, and its row is short; if it is tiles that touch, put \
             spaces between them"
        );
    }
    wrong_shape(&rows.iter().map(|row| row.cells.len()).collect::<Vec<_>>())
}

pub fn wrong_shape(row_lengths: &[usize]) -> String {
    let found = match row_lengths.iter().position(|&length| length != 4) {
        Some(row) if row_lengths.len() == 4 => {
            let place = ["first", "second", "third", "fourth"][row];
            format!("the {place} row has {}", counted(row_lengths[row], "cell"))
        }
        None if row_lengths.len() == 4 => "this one has a header and 3 rows".into(),
        _ => format!("this one has {} rows", row_lengths.len()),
    };
    format!("only 4×4 boards are supported, but {found}")
}
