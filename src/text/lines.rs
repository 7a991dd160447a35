//! Reads a file or a pipe a line at a time, without waiting for more than that line.

use super::encoding::{decode, utf16_encoding};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

/// The longest game that the rules allow takes less than 1 MB.
const MAX_STORED_BYTES: usize = 64 << 20;
/// Input with no line break in this much is no text, and may never end.
const MAX_SKIPPED_BYTES: usize = 256 << 20;

/// One of [`Lines`].
#[derive(Debug)]
pub struct Line {
    /// From 1.
    pub number: usize,
    /// With the line break, if it has one. UTF-16 is turned into UTF-8; other bytes are as they came.
    pub(crate) bytes: Vec<u8>,
}

impl Line {
    /// Its text in whichever encoding it has, without the line break.
    pub fn decoded(&self) -> String {
        match &self.bytes[..] {
            [line @ .., b'\n' | b'\r'] | line => decode(line).0,
        }
    }

    /// As UTF-8, without the white space around it.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        // Files that are joined with `cat` keep their byte order marks.
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes());
        String::from_utf8_lossy(bytes.unwrap_or(&self.bytes).trim_ascii())
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text().is_empty()
    }

    pub(crate) fn has_line_break(&self) -> bool {
        self.bytes.ends_with(b"\n")
    }
}

/// The lines of a file or a pipe of any size. Stop at the first error.
pub struct Lines<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    limit: usize,
    is_typed: bool,
    number: usize,
    /// The last line ended with `\r`, so a `\n` may still belong to it.
    is_after_return: bool,
    /// The rest of the last line is still to be skipped.
    is_in_long_line: bool,
}

impl<'a> Lines<'a> {
    /// For a file of games, in which a line of over 64 MB is an error. It waits for the first bytes,
    /// which tell the encoding.
    pub fn new(source: impl Read + Send + 'a) -> io::Result<Self> {
        let mut input: BufReader<Box<dyn Read + Send>> = BufReader::new(Box::new(source));
        // The decoder waits for three bytes, which a short line of any other encoding may not have.
        if let Some(encoding) = utf16_encoding(input.fill_buf()?) {
            let decoder = DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding))
                .build(input);
            input = BufReader::new(Box::new(decoder));
        }
        Ok(Self {
            input,
            limit: MAX_STORED_BYTES,
            is_typed: false,
            number: 0,
            is_after_return: false,
            is_in_long_line: false,
        })
    }

    /// For what people type or programs send, where `\r` ends a line too. A line of over `limit`
    /// bytes is cut somewhere past that, so that its reader can refuse it and go on with the next.
    pub fn typed(source: impl Read + Send + 'a, limit: usize) -> io::Result<Self> {
        Ok(Self {
            limit,
            is_typed: true,
            ..Self::new(source)?
        })
    }

    /// Whether the next line has arrived whole, so that reading it cannot wait.
    pub fn has_line(&self) -> bool {
        // A first `\n` may belong to the last line.
        let rest = self.input.buffer().get(1..);
        !self.is_in_long_line && rest.is_some_and(|rest| rest.contains(&b'\n'))
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        let mut skipped = 0;
        while self.is_in_long_line {
            skipped += self.read_part()?.len();
            if skipped > MAX_SKIPPED_BYTES {
                return Err(too_long("a line", MAX_SKIPPED_BYTES));
            }
        }
        let bytes = self.read_part()?;
        self.number += 1;
        let number = self.number;
        if !self.is_typed && bytes.len() > self.limit {
            return Err(too_long(&format!("line {number}"), self.limit));
        }
        Ok((!bytes.is_empty()).then_some(Line { number, bytes }))
    }

    /// Reads to the end of the line, or until the limit is passed.
    fn read_part(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.is_in_long_line = false;
        while line.len() <= self.limit {
            let bytes = self.input.fill_buf()?;
            if bytes.is_empty() {
                return Ok(line);
            }
            if std::mem::take(&mut self.is_after_return) && bytes[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let is_end = |&byte: &u8| byte == b'\n' || self.is_typed && byte == b'\r';
            let end = bytes.iter().position(is_end);
            let length = end.map_or(bytes.len(), |end| end + 1);
            line.extend_from_slice(&bytes[..length]);
            self.input.consume(length);
            if end.is_some() {
                self.is_after_return = line.ends_with(b"\r");
                return Ok(line);
            }
        }
        self.is_in_long_line = true;
        Ok(line)
    }
}

impl Iterator for Lines<'_> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_line().transpose()
    }
}

fn too_long(line: &str, limit: usize) -> io::Error {
    let megabytes = limit >> 20;
    io::Error::other(format!("{line} is larger than the limit of {megabytes} MB"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_in_any_encoding_and_an_endless_one_is_refused() {
        let texts = |bytes: Vec<u8>| -> Vec<String> {
            let lines = Lines::new(&bytes[..]).unwrap();
            lines.map(|line| line.unwrap().text().into()).collect()
        };
        for text in ["{é}\r\n\n{}", "\u{feff}{é}\n\n\u{feff}{}\n"] {
            for bytes in [
                text.into(),
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ] {
                assert_eq!(texts(bytes), ["{é}", "", "{}"]);
            }
        }
        let endless = Lines::new(io::repeat(b'a')).unwrap().next().unwrap();
        assert!(
            endless
                .err()
                .unwrap()
                .to_string()
                .contains("limit of 64 MB")
        );
    }

    #[test]
    fn typed_lines_end_in_any_way_and_go_on_after_a_long_one() {
        let input = b"a\r".chain(&b"\nb\r\r"[..]).chain(&b"too long"[..]);
        let lines = Lines::typed(input.chain(&b" by far\n\xe9"[..]), 4).unwrap();
        let texts: Vec<String> = lines.map(|line| line.unwrap().decoded()).collect();
        assert_eq!(texts, ["a", "b", "", "too long", "é"]);
    }
}
