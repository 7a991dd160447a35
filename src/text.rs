//! Text files as editors really save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved, so that an edited copy can be saved the same way.
#[derive(Clone, Copy, Debug)]
pub struct Flavour {
    encoding: &'static Encoding,
    byte_order_mark: bool,
    newline: &'static str,
}

/// Decodes a file, with `\n` for every line ending.
pub fn decode(bytes: &[u8]) -> (String, Flavour) {
    let (encoding, mark) = encoding_of(bytes);
    let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;
    let newline = ["\r\n", "\r"]
        .into_iter()
        .find(|&end| text.contains(end))
        .unwrap_or("\n");
    let flavour = Flavour {
        encoding,
        byte_order_mark: mark > 0,
        newline,
    };
    (text.replace("\r\n", "\n").replace('\r', "\n"), flavour)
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
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

impl Flavour {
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
