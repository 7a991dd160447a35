//! A strategy written out as one file.

use super::Sources;
use crate::syntax::{Entry, quoted};

impl Sources {
    /// A file that means the same from any folder: it has no IMPORT, and its paths are absolute.
    /// The strategy must have no errors.
    pub fn flat_text(&self) -> String {
        let mut flat = String::new();
        for block in self.parse().0.blocks {
            flat += &block.keyword.text;
            for word in &block.words {
                flat += &format!(" {}", word.text);
            }
            flat += " {\n";
            for entry in &block.entries {
                flat += &format!("  {}\n", self.flat_entry(entry));
            }
            flat += "}\n";
        }
        flat
    }

    fn flat_entry(&self, entry: &Entry) -> String {
        let name = entry.value.as_ref().and_then(|value| value.expr.text());
        let (Some(name), Some(folder)) = (name, self.folder_of(entry.span)) else {
            return entry.span.of(&self.text).into();
        };
        let path = folder.join(name);
        let path = std::path::absolute(&path).unwrap_or(path);
        format!("{}: {}", entry.key.text, quoted(&path.to_string_lossy()))
    }
}
