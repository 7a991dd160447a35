//! Rows that were printed in columns too narrow for their tiles, such as `1638432768 8192    2`.

use super::Numbers;
use super::cells::rank_from_word;

/// The row with spaces between its tiles, if they touch and can be parted in only one way.
pub fn separate_tiles(line: &str) -> Option<String> {
    let line = line.trim();
    if !line.is_ascii() || line.split_whitespace().count() >= 4 {
        return None;
    }
    let mut readings = (3..=6).flat_map(|width| {
        let aligned_right = columns(&format!("{line:>0$}", 4 * width), width, str::trim_start);
        let aligned_left = columns(&format!("{line:<0$}", 4 * width), width, str::trim_end);
        aligned_right.into_iter().chain(aligned_left)
    });
    let row = readings.next()?;
    readings.all(|other| other == row).then_some(row)
}

/// `None` unless the line is four columns of this width, and each holds one cell.
fn columns(line: &str, width: usize, unpadded: fn(&str) -> &str) -> Option<String> {
    if line.len() != 4 * width {
        return None;
    }
    let cells = [0, 1, 2, 3].map(|column| unpadded(&line[column * width..][..width]));
    let is_tile = |cell: &&str| {
        let is_plain = cell.starts_with(|c| ('1'..='9').contains(&c)) && !cell.contains('.');
        is_plain && rank_from_word(cell, Numbers::FaceValues).is_ok()
    };
    let is_cell = |cell: &&str| is_tile(cell) || ["0", ".", "-"].contains(cell);
    cells.iter().all(is_cell).then(|| cells.join(" "))
}
