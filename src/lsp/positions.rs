//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use gen_lsp_types::{Position, Range};

/// An index of one text. A line ends at `\n`, `\r\n` or `\r`.
pub struct Lines<'text> {
    text: &'text str,
    starts: Vec<usize>,
    /// For each character outside ASCII: the offset after it, and by how many the bytes up to
    /// there outnumber the units.
    surplus: Vec<(usize, usize)>,
}

impl<'text> Lines<'text> {
    pub fn new(text: &'text str) -> Self {
        let mut starts = vec![0];
        let mut surplus = Vec::new();
        let mut total = 0;
        for (offset, c) in text.char_indices() {
            let end = offset + c.len_utf8();
            if c == '\n' || (c == '\r' && !text[end..].starts_with('\n')) {
                starts.push(end);
            } else if !c.is_ascii() {
                total += c.len_utf8() - c.len_utf16();
                surplus.push((end, total));
            }
        }
        Self {
            text,
            starts,
            surplus,
        }
    }

    fn units_before(&self, offset: usize) -> usize {
        let wide = self.surplus.partition_point(|&(end, _)| end <= offset);
        offset - self.surplus[..wide].last().map_or(0, |&(_, total)| total)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let character = self.units_before(offset) - self.units_before(self.starts[line]);
        Position {
            line: line as u32,
            character: character as u32,
        }
    }

    pub fn range(&self, start: usize, end: usize) -> Range {
        Range {
            start: self.position(start),
            end: self.position(end),
        }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return self.text.len();
        };
        let mut units = 0;
        for (offset, c) in self.text[start..].char_indices() {
            if units >= position.character as usize || matches!(c, '\n' | '\r') {
                return start + offset;
            }
            units += c.len_utf16();
        }
        self.text.len()
    }
}
