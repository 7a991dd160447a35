//! Text files as editors really save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Read};

/// How a file was saved, so that an edited copy can be saved the same way.
#[derive(Clone, Copy, Debug)]
pub struct TextFormat {
    encoding: &'static Encoding,
    byte_order_mark: bool,
    newline: &'static str,
}

/// Wraps a file or a pipe, so that it reads as UTF-8 with no byte order mark. It waits for the first
/// bytes, at least three, which decide the encoding; a later byte that does not fit becomes U+FFFD.
/// Line endings stay as they are.
pub fn decoded(source: impl Read) -> io::Result<impl BufRead> {
    let mut source = BufReader::new(source);
    let start = source.fill_buf()?;
    // The buffer may end in the middle of a character.
    let whole = start
        .iter()
        .rposition(u8::is_ascii)
        .map_or(0, |last| last + 1);
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(guess_encoding(&start[..whole])))
        .bom_override(true)
        .build(source);
    Ok(BufReader::new(decoder))
}

/// With `\n` for every line ending.
pub fn with_plain_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Decodes a file, with `\n` for every line ending.
pub fn decode(bytes: &[u8]) -> (String, TextFormat) {
    let (encoding, mark) = encoding_of(bytes);
    let text = if encoding == UTF_8 {
        decode_utf8(&bytes[mark..])
    } else {
        encoding
            .decode_without_bom_handling(&bytes[mark..])
            .0
            .into()
    };
    let newline = ["\r\n", "\r"]
        .into_iter()
        .find(|&end| text.contains(end))
        .unwrap_or("\n");
    let format = TextFormat {
        encoding,
        byte_order_mark: mark > 0,
        newline,
    };
    (with_plain_newlines(&text), format)
}

/// The encoding of a file that starts with these bytes, if it takes two for each character.
pub fn utf16_encoding(start: &[u8]) -> Option<&'static Encoding> {
    Some(encoding_of(start).0).filter(|encoding| [UTF_16LE, UTF_16BE].contains(encoding))
}

/// The encoding, and the length of its byte order mark.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, _, ..] => UTF_16BE,
        _ if is_mostly_utf8(bytes) => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// Text in a code page is almost never valid UTF-8 outside ASCII, so a stray byte among such
/// characters does not make it one.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut characters, mut strays) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        characters += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        strays += usize::from(!chunk.invalid().is_empty());
    }
    strays <= characters
}

/// A stray byte is most likely from an editor that wrote Windows-1252. Read as that, it survives
/// when the file is written back.
fn decode_utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
}

impl TextFormat {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.byte_order_mark { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", text.replace('\n', self.newline));
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }
}

/// Makes text from outside safe to print: control characters are shown, not obeyed.
pub fn printable(text: &str) -> String {
    let show = |c: char| {
        if c.is_control() && c != '\n' {
            c.escape_debug().collect()
        } else {
            String::from(c)
        }
    };
    text.chars().map(show).collect()
}

/// A whole number with commas between its thousands.
pub fn thousands(number: f64) -> String {
    let digits = format!("{:.0}", number.abs());
    let mut text = String::from(if number <= -0.5 { "-" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) && digit.is_ascii_digit() {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number as an author would type it, to at most `digits` significant digits.
pub fn compact(number: f64, digits: usize) -> String {
    let rounded: f64 = format!("{number:.*e}", digits - 1)
        .parse()
        .unwrap_or(number);
    if rounded == 0.0 {
        "0".into()
    } else if (1e-4..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A chance from 0 to 1. It is never rounded to a certainty.
pub fn percent(chance: f64) -> String {
    match 100.0 * chance {
        ..=0.0 => "0%".into(),
        ..0.01 => "<0.01%".into(),
        100.0.. => "100%".into(),
        99.99.. => ">99.99%".into(),
        percent => format!("{percent:.2}%"),
    }
}

/// "1 game", "2 games".
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        thousands(count as f64),
        if count == 1 { "" } else { "s" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn streamed(bytes: &[u8]) -> String {
        io::read_to_string(decoded(bytes).unwrap()).unwrap()
    }

    #[test]
    fn each_promised_encoding_is_read_and_written_back_unchanged() {
        let text = "// naïve\r\n2 × count\r\n";
        let marked = format!("\u{feff}{text}");
        let mut files = vec![WINDOWS_1252.encode(text).0.into_owned()];
        for text in [text, &marked] {
            files.push(text.into());
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for bytes in files {
            let (read, saved_as) = decode(&bytes);
            assert_eq!(read, "// naïve\n2 × count\n");
            assert_eq!(saved_as.encode(&read), bytes);
            assert_eq!(streamed(&bytes), text);
        }
    }

    #[test]
    fn a_stray_byte_spoils_no_other_character() {
        let bytes = [b"// caf\xe9\n", "2 × count\n".as_bytes()].concat();
        assert_eq!(decode(&bytes).0, "// café\n2 × count\n");
        assert_eq!(streamed(&bytes), "// caf\u{fffd}\n2 × count\n");
    }

    #[test]
    fn a_stream_may_pause_in_the_middle_of_a_character() {
        let (first, rest) = "2 × 3".as_bytes().split_at(3);
        let stream = decoded(first.chain(rest)).unwrap();
        assert_eq!(io::read_to_string(stream).unwrap(), "2 × 3");
    }
}
