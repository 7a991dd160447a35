//! Cuts text into lines of cells, and says what each line is.

use super::cells::{is_cell_like, is_empty_mark};
use super::{fixed_width, pattern};
use regex_lite::{Captures, Regex};
use std::sync::LazyLock;

static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;:?]*[A-Za-z]"));
/// The last branch is a comment. The others, a spreadsheet's error and a field's value, are kept.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(#(?:N/A|DIV/0!|NAME\?|(?:REF|VALUE|NUM|NULL)!)|:\s*\\?["']+[^"']*["'])|#.*"#)
});
/// A list with no list inside it and no marks between rows, on any number of lines.
static FLAT_LIST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\[{][^\[\]{};|/]*[\]}]|\([^\[\]{}();|/]*\)"));
/// A tile with its thousands marked. No second half is a cell, so it cannot be two cells.
static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|[^\d.])(1|2|4|8|16|32|65|131)[,.'’ \u{a0}\u{202f}](024|048|096|192|384|768|536|072)\b",
    )
});
/// Brackets with no bracket inside. Round ones count only around a whole row.
static BRACKETS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\[{]([^\[\]{}]*)[\]}]|\(((?:[^()\[{,]*,){3}[^()\[{]*)\)"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    /// Cells, with something written in one at least.
    Filled,
    /// Cells with nothing in them: an empty row, or a blank header, or padding.
    Blank,
    /// Cells with only dashes in them: an empty row, or a rule.
    Dashes,
    /// A line that is drawn between or around the rows.
    Rule,
    /// Words, such as a title or the score.
    Caption,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub kind: LineKind,
    /// Without what is drawn around them. A blank cell is an empty string.
    pub cells: Vec<String>,
    /// It is part of a drawn table, with `|` or the like between its cells.
    pub has_bars: bool,
}

impl Line {
    pub fn written(&self) -> impl Iterator<Item = &str> {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| !cell.is_empty())
    }

    /// Whether it could be the columns' labels, perhaps after a word in the corner.
    pub fn is_labels(&self) -> bool {
        let labels: Vec<&str> = self.written().skip_while(|cell| cell.len() > 1).collect();
        let corner: Vec<&str> = self.written().take_while(|cell| cell.len() > 1).collect();
        is_sequence(&labels) && !corner.into_iter().any(is_cell_like)
    }
}

/// Whether four labels count rows or columns.
pub fn is_sequence(labels: &[&str]) -> bool {
    let joined = labels.concat().to_lowercase().replace([':', '.'], "");
    labels.len() == 4 && ["0123", "1234", "3210", "4321", "abcd", "dcba"].contains(&&*joined)
}

/// The text without its comments. If that leaves no row, the board may be in them, as it is in a
/// log or a program's source.
pub fn board_text(text: &str) -> String {
    let plain = without_comments(text);
    let is_comment = |line: &&str| line.trim_start().starts_with('#');
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let comments: Vec<&str> = lines.filter(is_comment).collect();
    if comments.len() < 4
        || split(&plain)
            .iter()
            .any(|line| line.kind == LineKind::Filled)
    {
        return plain;
    }
    let unmarked = comments
        .iter()
        .map(|line| line.trim_start().trim_start_matches('#'));
    without_comments(&unmarked.collect::<Vec<_>>().join("\n"))
}

/// Drops `#` comments, Markdown's fences, terminal colours and invisible marks.
pub fn without_comments(text: &str) -> String {
    let text = COLOUR
        .replace_all(text, "")
        .replace(['\u{feff}', '\u{200b}'], "");
    let text: String = text.chars().map(narrow_digit).collect();
    let mut plain = String::new();
    for line in text.split(['\n', '\r']) {
        let trimmed = line.trim();
        if trimmed.starts_with("```") && trimmed[3..].chars().all(char::is_alphabetic) {
            continue;
        }
        let is_ruled_by_hashes =
            trimmed.starts_with('#') && trimmed.ends_with('#') && line.matches('#').count() == 5;
        if is_ruled_by_hashes && !trimmed.contains("##") {
            plain += &line.replace('#', "|");
        } else {
            plain += &COMMENT.replace_all(line, "$1");
        }
        plain.push('\n');
    }
    plain
}

/// East Asian keyboards type digits of their own.
fn narrow_digit(c: char) -> char {
    let digit = u32::from(c).wrapping_sub('０'.into());
    char::from_digit(digit, 10).unwrap_or(c)
}

pub fn split(text: &str) -> Vec<Line> {
    let text = THOUSANDS.replace_all(text, "$1$2$3");
    let text = text.replace(|c| "│┃║┆┇┊┋╎╏¦｜".contains(c), "|");
    let text = FLAT_LIST.replace_all(&text, |list: &Captures| match words(&list[0]).len() {
        16 => list[0].replace('\n', " "),
        _ => list[0].to_string(),
    });
    // Alone, `1024204840968192` is 16 ranks.
    let is_grid = text.trim().lines().count() >= 4;
    let rows = text.lines().flat_map(|text| {
        match fixed_width::separate_tiles(text).filter(|_| is_grid || text.trim().len() != 16) {
            Some(row) => vec![row],
            None => rows_in(text),
        }
    });
    let mut lines: Vec<Line> = rows.filter_map(line).collect();
    // Below a table's first line, words in cells are mistakes in a row, not a caption.
    let table_lines = lines
        .iter_mut()
        .filter(|line| line.has_bars && line.kind != LineKind::Rule && line.cells.len() >= 4);
    for line in table_lines.skip(1) {
        if line.kind == LineKind::Caption {
            line.kind = LineKind::Filled;
        }
    }
    lines
}

/// One line of text may hold several rows: in brackets, or with a separator of their own.
fn rows_in(text: &str) -> Vec<String> {
    let inside = |found: Captures| Some(found.get(1).or(found.get(2))?.as_str().to_string());
    let groups: Vec<String> = BRACKETS.captures_iter(text).filter_map(inside).collect();
    let (lists, singles): (Vec<String>, Vec<String>) =
        groups.into_iter().partition(|group| words(group).len() > 1);
    if lists.iter().any(|list| words(list).len() >= 4) {
        // What is outside the brackets is a program's syntax.
        return lists.iter().flat_map(|list| rows_in(list)).collect();
    }
    if singles.len() == 4 && !text.contains('|') && !text.contains(',') {
        let label = text.split(['[', '{']).next().unwrap_or_default();
        return vec![format!("{label}|{}|", singles.join("|"))];
    }
    let text = without_label(text);
    let has_words = text.contains(|c: char| c.is_alphabetic() && c.to_digit(18).is_none());
    if text.contains('/') && (!has_words || text.matches('/').count() == 3 && !text.contains('#')) {
        return text.split('/').map(String::from).collect();
    }
    for separator in ['|', ';', ',', '\t'] {
        let parts = text.split(separator).filter(|part| !words(part).is_empty());
        let parts: Vec<String> = parts.map(String::from).collect();
        if parts.len() == 4 && parts.iter().all(|part| words(part).len() > 2) {
            return parts;
        }
    }
    vec![text.into()]
}

/// Drops `board =` or `row 2:` from before a row or a board, but not `score:` from before a number.
fn without_label(text: &str) -> &str {
    let Some((label, rest)) = text.split_once([':', '=']) else {
        return text;
    };
    let is_label = label.contains(char::is_alphanumeric) && words(label).len() <= 2;
    let is_cells = match &words(rest)[..] {
        [board] => board.chars().count() >= 16,
        cells => cells.len() >= 4 && cells.iter().all(|cell| is_cell_like(cell)),
    };
    if is_label && is_cells { rest } else { text }
}

/// `None` for a line with nothing on it.
fn line(text: String) -> Option<Line> {
    let cells = cells(&text);
    let is_drawn = |c: char| "-_+=:~".contains(c) || is_box_drawing(c);
    let kind = if !text.contains(char::is_alphanumeric) && text.contains(is_drawn) {
        kind_of_drawing(&cells)
    } else if cells.iter().any(|cell| !cell.is_empty()) {
        kind_of_writing(&cells)
    } else if cells.len() >= 4 {
        LineKind::Blank
    } else {
        return None;
    };
    Some(Line {
        kind,
        cells,
        has_bars: text.contains('|'),
    })
}

fn kind_of_drawing(cells: &[String]) -> LineKind {
    let marks = cells.concat();
    let is_row = match cells {
        // A cell on a line of its own, or a row of digits.
        [word] => matches!(word.chars().count(), 1 | 4),
        _ => {
            let written = cells.iter().filter(|cell| !cell.is_empty()).count();
            let is_as_wide = matches!(cells.len(), 4 | 16) || written == 4;
            is_as_wide && !cells.iter().any(|cell| cell.contains("---"))
        }
    };
    if !is_row || marks.is_empty() || !marks.chars().all(is_empty_mark) {
        LineKind::Rule
    } else if marks.chars().all(|mark| "-_".contains(mark)) {
        LineKind::Dashes
    } else {
        LineKind::Filled
    }
}

/// A row may have a label or a mistake, but most of it is cells.
fn kind_of_writing(cells: &[String]) -> LineKind {
    let written = || cells.iter().filter(|cell| !cell.is_empty());
    let cell_like = written().filter(|cell| is_cell_like(cell)).count();
    let is_named_row = cells.len() == 5 && is_row_name(&cells[0]);
    if 4 * cell_like >= 3 * written().count() || is_named_row {
        LineKind::Filled
    } else {
        LineKind::Caption
    }
}

fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{259f}').contains(&c)
}

/// Such as `r0` or `row 3`.
fn is_row_name(cell: &str) -> bool {
    cell.starts_with(['r', 'R']) && cell.ends_with(|c: char| c.is_ascii_digit())
}

/// Between separators a cell may be blank. With no separators, the cells are the words.
fn cells(text: &str) -> Vec<String> {
    for separator in ['|', '\t', ';', ','] {
        let mut fields: Vec<&str> = text.split(separator).collect();
        if separator == '|' && fields.len() >= 6 {
            // The outer separators have no cell beyond them, and a double separator has none inside it.
            fields.pop_if(|last| words(last).is_empty());
            if words(fields[0]).is_empty() {
                fields.remove(0);
            }
            if fields.len() > 5 && fields.iter().filter(|field| !field.is_empty()).count() == 4 {
                fields.retain(|field| !field.is_empty());
            }
        }
        let cells: Option<Vec<String>> = fields.iter().map(|field| one_cell(field)).collect();
        if let Some(cells) = cells
            && cells.len() >= 4
        {
            return cells;
        }
    }
    words(text)
}

/// `None` if the field holds several cells.
fn one_cell(field: &str) -> Option<String> {
    let words = words(field);
    match &words[..] {
        // A decimal comma.
        [whole, zeros] if field.contains(',') && zeros.chars().all(|c| c == '0') => {
            Some(whole.clone())
        }
        [first, _, ..] if is_cell_like(first) || words.len() > 2 => None,
        _ => Some(words.join(" ")),
    }
}

fn words(text: &str) -> Vec<String> {
    let is_separator = |c: char| c.is_whitespace() || ",;|[]{}".contains(c);
    let is_decoration = |c: char| "()<>*\"'`“”‘’«»".contains(c) || is_box_drawing(c);
    text.split(is_separator)
        .map(|word| word.trim_matches(is_decoration))
        // `np.int64(8)` and `Some(8)` are 8, but a console's `Array(4)` only gives a length.
        .map(|word| match word.rsplit_once('(') {
            Some((call, argument)) if call != "Array" => argument,
            _ => word,
        })
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}
