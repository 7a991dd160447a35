//! Open documents, which take the place of their files.

use super::{Range, positions};
use crate::files::{Files, FolderEntry};
use crate::source::Origin;
use crate::text::with_plain_newlines;
use line_index::LineIndex;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Document {
    pub name: String,
    pub origin: Origin,
    /// With the editor's own line endings.
    pub text: Arc<str>,
}

impl Document {
    pub fn replace(&mut self, range: Range, new: &str) {
        // The index knows only `\n`, so it gets a copy of the same length that ends its lines so.
        let lines = LineIndex::new(&self.text.replace("\r\n", " \n").replace('\r', "\n"));
        let start = positions::offset(&self.text, &lines, range.start);
        let end = positions::offset(&self.text, &lines, range.end).max(start);
        self.text = [&self.text[..start], new, &self.text[end..]]
            .concat()
            .into();
    }

    /// As the parser wants it. Lines and columns stay the same.
    pub fn plain_text(&self) -> String {
        with_plain_newlines(&self.text)
    }
}

/// The host's files, with the open documents laid over them.
#[derive(Clone)]
pub struct Overlay {
    pub files: Arc<dyn Files>,
    pub documents: BTreeMap<String, Document>,
}

impl Overlay {
    pub fn document_at(&self, resolved: &Path) -> Option<&Document> {
        let mut documents = self.documents.values();
        documents.find(|open| open.origin.path() == Some(resolved))
    }
}

impl Files for Overlay {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        self.files.open(path)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        self.files.resolve(path)
    }

    fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        self.files.list(folder)
    }

    fn read_strategy(&self, path: &Path) -> io::Result<String> {
        match self.document_at(&self.resolve(path)) {
            Some(open) => Ok(open.plain_text()),
            None => self.files.read_strategy(path),
        }
    }
}
