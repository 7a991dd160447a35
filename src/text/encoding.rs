//! Text files as editors really save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved, so that an edited copy can be saved the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextFormat {
    encoding: &'static Encoding,
    byte_order_mark: bool,
    newline: &'static str,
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

impl Default for TextFormat {
    fn default() -> Self {
        Self {
            encoding: UTF_8,
            byte_order_mark: false,
            newline: "\n",
        }
    }
}

impl TextFormat {
    /// The bytes of a file that is saved this way.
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

#[cfg(test)]
mod tests {
    use super::*;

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
        }
    }

    #[test]
    fn a_stray_byte_spoils_no_other_character() {
        let bytes = [b"// caf\xe9\n", "2 × count\n".as_bytes()].concat();
        assert_eq!(decode(&bytes).0, "// café\n2 × count\n");
    }
}
