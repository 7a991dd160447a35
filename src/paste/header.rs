//! The header of a spreadsheet of boards, which says where each row has its board.

use std::collections::BTreeMap;

/// What a spreadsheet calls a column of whole boards.
const BOARD_NAMES: [&str; 6] = ["board", "boards", "position", "positions", "grid", "state"];

pub struct Header {
    /// `None` if there is one column.
    separator: Option<char>,
    /// The column of whole boards, or the 16 cells' columns in reading order.
    columns: Vec<usize>,
}

impl Header {
    /// `None` if the line is no header.
    pub fn read(line: &str) -> Option<Self> {
        let separator = ['\t', ';', ',', '|', ' ']
            .into_iter()
            .find(|&separator| line.trim().contains(separator));
        let names: Vec<String> = fields(line, separator)
            .iter()
            .map(|name| name.to_lowercase())
            .collect();
        let is_boards = |name: &String| BOARD_NAMES.contains(&name.as_str());
        let columns = match names.iter().position(is_boards) {
            // With spaces between them, the words are more likely a title.
            Some(column) if separator != Some(' ') => vec![column],
            _ => numbered_columns(&names).or_else(|| named_columns(&names))?,
        };
        Some(Self { separator, columns })
    }

    /// The part of a row that is its board.
    pub fn board_text(&self, row: &str) -> Result<String, String> {
        let fields = fields(row, self.separator);
        let cells: Option<Vec<&str>> = self
            .columns
            .iter()
            .map(|&column| fields.get(column).copied())
            .collect();
        let found = fields.len();
        let cells =
            cells.ok_or_else(|| format!("it has {found} columns, fewer than the header"))?;
        Ok(cells.join("\t"))
    }
}

/// A separator between double quotes is part of its field.
fn fields(line: &str, separator: Option<char>) -> Vec<&str> {
    let mut is_quoted = false;
    let is_separator = |c: char| {
        is_quoted ^= c == '"';
        Some(c) == separator && !is_quoted
    };
    let fields = line.split(is_separator);
    let mut fields: Vec<&str> = fields.map(|field| field.trim().trim_matches('"')).collect();
    if separator == Some(' ') {
        fields.retain(|field| !field.is_empty());
    }
    fields
}

/// Sixteen names that differ only in their numbers, such as `c0` to `c15`, `r0c0` or `x0y0`.
fn numbered_columns(names: &[String]) -> Option<Vec<usize>> {
    let mut groups: BTreeMap<String, Vec<(Vec<u32>, usize)>> = BTreeMap::new();
    for (column, name) in names.iter().enumerate() {
        let numbers = name.split(|c: char| !c.is_ascii_digit());
        let numbers: Vec<u32> = numbers.filter_map(|number| number.parse().ok()).collect();
        if !numbers.is_empty() {
            let letters = name.replace(|c: char| c.is_ascii_digit(), "");
            groups.entry(letters).or_default().push((numbers, column));
        }
    }
    let (letters, mut members) = groups.into_iter().find(|group| group.1.len() == 16)?;
    let count = members[0].0.len();
    if members.iter().any(|member| member.0.len() != count) {
        return None;
    }
    // The word before a name's first number says whether that is the row or the column.
    let before_number = names[members[0].1]
        .split(|c: char| c.is_ascii_digit())
        .next()?;
    let mut words = before_number.rsplit(|c: char| !c.is_alphabetic());
    let axis = words.find(|word| !word.is_empty()).unwrap_or_default();
    let is_first = |axes: &[&str]| axes.contains(&axis);
    if count == 1 {
        members.sort();
        // Bare numbers that do not count the cells are a board.
        let first = members[0].0[0];
        let counts = (first..)
            .zip(&members)
            .all(|(number, member)| member.0 == [number]);
        if first > 1 || !counts {
            return None;
        }
    } else if is_first(&["r", "row", "y"]) {
        members.sort();
    } else if is_first(&["c", "col", "column", "x"]) && letters.contains(['r', 'y']) {
        members.sort_by_key(|(numbers, _)| (numbers[1], numbers[0]));
    } else if !letters.contains(char::is_alphabetic) {
        return None;
    }
    Some(members.into_iter().map(|(_, column)| column).collect())
}

/// Sixteen other names, taken in their order.
fn named_columns(names: &[String]) -> Option<Vec<usize>> {
    let columns: Vec<usize> = (0..names.len())
        .filter(|&column| !names[column].is_empty())
        .collect();
    let is_name = |&column: &usize| names[column].starts_with(char::is_alphabetic);
    (columns.len() == 16 && columns.iter().all(is_name)).then_some(columns)
}
