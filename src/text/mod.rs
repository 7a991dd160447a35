//! Reads text as editors really save it, and writes numbers as augur's messages do.

mod encoding;
mod lines;
mod wording;

pub(crate) use encoding::with_plain_newlines;
pub use encoding::{TextFormat, decode};
pub use lines::{Line, Lines};
pub use wording::{compact, counted, depth_text, percent, printable, size_text, thousands};

use sha2::{Digest, Sha256};

/// Names a text: the first 16 hex digits of its SHA-256.
pub(crate) fn hash(text: &str) -> String {
    Sha256::digest(text)[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
