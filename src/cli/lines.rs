//! Reads a file or a pipe a line at a time, without waiting for more than that line.

use crate::paste::MAX_BOARD_BYTES;
use crate::text;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Read};

/// Input with no line break in this much is no text, and may never end.
const MAX_SKIPPED_BYTES: usize = 256 << 20;

/// A line past the limit for a board is cut just after the limit, so that its reader refuses it.
pub struct LineReader {
    input: BufReader<Box<dyn Read>>,
    /// The last line ended with `\r`, so a `\n` may still belong to it.
    is_after_return: bool,
    /// The rest of the last line is still to be skipped.
    is_in_long_line: bool,
}

impl LineReader {
    /// Waits for the first bytes, which tell the encoding.
    pub fn new(source: Box<dyn Read>) -> io::Result<Self> {
        let mut input = BufReader::new(source);
        // The decoder waits for three bytes, which a short line of any other encoding may not have.
        if let Some(encoding) = text::utf16_encoding(input.fill_buf()?) {
            let decoder = DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding))
                .build(input);
            input = BufReader::new(Box::new(decoder));
        }
        Ok(Self {
            input,
            is_after_return: false,
            is_in_long_line: false,
        })
    }

    /// `None` at the end of the input.
    pub fn next_line(&mut self) -> io::Result<Option<String>> {
        if self.is_in_long_line {
            let mut skipped = 0;
            while self.is_in_long_line {
                skipped += self.read_part()?.map_or(0, |part| part.len());
                if skipped > MAX_SKIPPED_BYTES {
                    return Err(io::Error::other(format!(
                        "a line is larger than the limit of {} MB",
                        MAX_SKIPPED_BYTES >> 20
                    )));
                }
            }
        }
        Ok(self.read_part()?.map(|bytes| text::decode(&bytes).0))
    }

    /// Reads to the end of the line, or until the limit is passed.
    fn read_part(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        self.is_in_long_line = false;
        while line.len() <= MAX_BOARD_BYTES {
            let bytes = self.input.fill_buf()?;
            if bytes.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.is_after_return) && bytes[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = bytes
                .iter()
                .position(|&byte| byte == b'\n' || byte == b'\r');
            let Some(end) = end else {
                let length = bytes.len();
                line.extend_from_slice(bytes);
                self.input.consume(length);
                continue;
            };
            line.extend_from_slice(&bytes[..end]);
            self.is_after_return = bytes[end] == b'\r';
            self.input.consume(end + 1);
            return Ok(Some(line));
        }
        self.is_in_long_line = true;
        Ok(Some(line))
    }
}
