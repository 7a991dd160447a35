//! Reading a file of any size that has one game a line.

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

/// The longest game that the rules allow takes less than 1 MB.
const MAX_LINE_BYTES: u64 = 64 << 20;

pub struct Line {
    /// From 1.
    pub number: usize,
    /// With the line break, if it has one. UTF-16 is turned into UTF-8; other bytes are as they came.
    pub bytes: Vec<u8>,
}

impl Line {
    /// Without the white space around it.
    pub fn text(&self) -> Cow<'_, str> {
        // Files that are joined with `cat` keep their byte order marks.
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes());
        String::from_utf8_lossy(bytes.unwrap_or(&self.bytes).trim_ascii())
    }

    pub fn is_blank(&self) -> bool {
        self.text().is_empty()
    }

    pub fn has_line_break(&self) -> bool {
        self.bytes.ends_with(b"\n")
    }
}

/// The caller stops at the first error.
pub fn lines(source: impl Read) -> io::Result<impl Iterator<Item = io::Result<Line>>> {
    let mut source = BufReader::new(source);
    // The decoder knows UTF-16 only by a byte order mark, which some programs leave out.
    let unmarked = match source.fill_buf()? {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    };
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .build(source);
    let mut reader = BufReader::new(decoder);
    Ok((1..).map_while(move |number| read_line(&mut reader, number).transpose()))
}

fn read_line(reader: &mut impl BufRead, number: usize) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    let length = reader
        .take(MAX_LINE_BYTES + 1)
        .read_until(b'\n', &mut bytes)?;
    if length as u64 > MAX_LINE_BYTES {
        return Err(io::Error::other(format!(
            "line {number} is larger than the limit of {} MB",
            MAX_LINE_BYTES >> 20
        )));
    }
    Ok((length > 0).then_some(Line { number, bytes }))
}
