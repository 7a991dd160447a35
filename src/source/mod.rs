//! A strategy's text: its own file, which is called the root, and the files that it imports.
//!
//! The files lie one after another in one string, so a [`Span`] alone says which file it is in.
//! [`Sources::parse`] merges them into one tree, and the checker never learns of imports.

mod disk;
mod files;
mod flat;
mod load;
mod merge;
mod parts;
#[cfg(test)]
mod tests;

pub use disk::{Disk, find, resolve, unreadable};
pub use files::{Files, FolderEntry, MemoryFiles, normalised, read_at_most, strategies_in};

use crate::diagnostic::{self, Code, Diagnostic, Excerpt, Span};
use crate::shipped;
use crate::syntax::File;
use crate::text::decode;
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// IMPORT lines, over all files.
pub const MAX_IMPORTS: usize = 256;
/// Imports inside imports.
pub const MAX_IMPORT_DEPTH: usize = 32;
/// All files together.
pub const MAX_TOTAL_BYTES: usize = 1024 * 1024;

/// Stands after each file that another follows. No strategy may hold a NUL, so text that moves
/// from one file to the next changes the whole, and with it the hash.
const SEPARATOR: &str = "\n\0\n";

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// Holds its [resolved](Files::resolve) path.
    File(PathBuf),
    Shipped(&'static str),
    /// From stdin, or from a program. Its paths start at the current folder.
    Text,
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// Where the paths that are written in it start. A shipped strategy has no folder.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::File(path) => path.parent(),
            Self::Shipped(_) => None,
            Self::Text => Some(Path::new("")),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    pub origin: Origin,
    /// Its part of [`Sources::text`].
    pub span: Span,
    /// As written, before any merge.
    pub tree: File,
    /// Each IMPORT line that could be followed, with the number of the file that it names.
    pub imports: Vec<(Span, usize)>,
    /// The first IMPORT line that led here.
    imported_by: Option<Span>,
    pub lines: LineIndex,
}

impl SourceFile {
    /// Of an offset in [`Sources::text`]. Both count from 0, and the column counts `unit`s.
    pub fn line_and_column(&self, offset: usize, unit: WideEncoding) -> WideLineCol {
        let offset = offset.min(self.span.end) - self.span.start;
        let in_bytes = self.lines.line_col(TextSize::new(offset as u32));
        let wide = self.lines.to_wide(unit, in_bytes);
        wide.expect("a character has at least as many bytes as units")
    }
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a SourceFile,
    pub line: usize,
    pub column: usize,
}

/// Loading never fails: a mistake in any of the files waits for [`Self::parse`] to report it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sources {
    text: String,
    /// The root, then each file as it is first imported.
    files: Vec<SourceFile>,
    /// Each path that an IMPORT spelt out, with the number of the file that was there.
    found: Vec<(PathBuf, usize)>,
    diagnostics: Vec<Diagnostic>,
    has_failed_import: bool,
    read_from: SharedFiles,
}

/// Two [`Sources`] are equal by what was read, wherever that came from.
#[derive(Clone)]
struct SharedFiles(Arc<dyn Files>);

impl PartialEq for SharedFiles {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for SharedFiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Files")
    }
}

impl Sources {
    /// Reads the imports of `text` from `files`. The checker reads weights from there too.
    pub fn new(name: &str, origin: Origin, text: &str, files: Arc<dyn Files>) -> Self {
        let reader = |path: &Path| Ok((files.resolve(path), files.read_strategy(path)?));
        load::load(name, origin, text, Arc::clone(&files), &reader)
    }

    /// A strategy that is one of `files`.
    pub fn read(path: &Path, files: Arc<dyn Files>) -> io::Result<Self> {
        let text = files.read_strategy(path)?;
        let origin = Origin::File(files.resolve(path));
        Ok(Self::new(&path.to_string_lossy(), origin, &text, files))
    }

    pub fn from_text(text: &str) -> Self {
        Self::new("strategy", Origin::Text, text, Arc::new(Disk))
    }

    /// A file, or else the shipped strategy of that name.
    pub fn open(file: &Path) -> Result<Self, Box<Diagnostic>> {
        let (origin, bytes) = find(file)?;
        let name = file.display().to_string();
        Ok(Self::new(&name, origin, &decode(&bytes).0, Arc::new(Disk)))
    }

    pub fn shipped(name: &str) -> Option<Self> {
        let (origin, text) = find_shipped(name)?;
        Some(Self::new(name, origin, text, Arc::new(Disk)))
    }

    /// The same strategy after an edit of its root. The imports are not read again.
    pub fn with_root_text(&self, text: &str) -> Self {
        let reader = |path: &Path| {
            let found = self.found.iter().find(|(spelt, _)| spelt == path);
            let file = &self.files[found.ok_or(io::ErrorKind::NotFound)?.1];
            let path = file.origin.path().unwrap_or(path);
            Ok((path.into(), file.span.of(&self.text).into()))
        };
        let root = self.root();
        let files = Arc::clone(&self.read_from.0);
        load::load(&root.name, root.origin.clone(), text, files, &reader)
    }

    /// Where the files that it names are.
    pub fn read_from(&self) -> &dyn Files {
        &*self.read_from.0
    }

    /// The path of each file that was imported, as it was spelt and as it was resolved.
    pub fn spellings(&self) -> impl Iterator<Item = (&Path, &Path)> {
        let found = self.found.iter();
        found.filter_map(|(spelt, file)| Some((&**spelt, self.files[*file].origin.path()?)))
    }

    /// All the files. With no imports, it is just the root's text. A strategy's hash is of this.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> &SourceFile {
        &self.files[0]
    }

    pub fn root_text(&self) -> &str {
        self.root().span.of(&self.text)
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn has_imports(&self) -> bool {
        !self.root().tree.imports.is_empty()
    }

    pub fn is_in_root(&self, span: Span) -> bool {
        self.root().span.contains(span)
    }

    /// The files that are on disk, the root first.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.origin.path())
    }

    /// The place in [`Self::files`] of the one that holds `offset`.
    pub fn number_at(&self, offset: usize) -> usize {
        self.files.partition_point(|file| file.span.start <= offset) - 1
    }

    pub fn file_at(&self, offset: usize) -> &SourceFile {
        &self.files[self.number_at(offset)]
    }

    /// Where a path that is written at `span` starts. A shipped strategy has no folder.
    pub fn folder_of(&self, span: Span) -> Option<&Path> {
        self.file_at(span.start).origin.folder()
    }

    pub fn place(&self, offset: usize) -> Place<'_> {
        let file = self.file_at(offset);
        let from_zero = file.line_and_column(offset, WideEncoding::Utf32);
        Place {
            file,
            line: from_zero.line as usize + 1,
            column: from_zero.col as usize + 1,
        }
    }

    /// The IMPORT lines that lead to `span`, from the nearest to the root's.
    pub fn chain(&self, span: Span) -> impl Iterator<Item = Span> {
        let importer = |span: &Span| self.file_at(span.start).imported_by;
        std::iter::successors(importer(&span), importer)
    }

    /// One tree for the whole strategy, with the mistakes of syntax and of imports.
    pub fn parse(&self) -> (File, Vec<Diagnostic>) {
        let tree = if self.has_failed_import {
            // Any name might be in the missing file, so there is nothing to check.
            File {
                has_stray_text: true,
                ..File::default()
            }
        } else {
            self.merged()
        };
        (tree, self.diagnostics.clone())
    }

    /// One tree of the files that could be loaded.
    pub fn merged(&self) -> File {
        if self.has_imports() {
            merge::merge(&self.files)
        } else {
            self.root().tree.clone()
        }
    }

    /// The block or IMPORT line that a comment is about: the one that it is in, or ends the line
    /// of, or else the next one.
    pub fn scope_of(&self, comment: Span) -> Option<Span> {
        let tree = &self.file_at(comment.start).tree;
        let blocks = neighbours(&tree.blocks, |block| block.span, comment);
        let imports = neighbours(&tree.imports, |import| import.span, comment);
        let previous = [blocks.0, imports.0].into_iter().flatten();
        let previous = previous.max_by_key(|scope| scope.end);
        let next = [blocks.1, imports.1].into_iter().flatten();
        let next = next.min_by_key(|scope| scope.start);
        let is_inside = next.is_some_and(|next| next.contains(comment));
        let trails =
            previous.is_some_and(|scope| !self.text[scope.end..comment.start].contains('\n'));
        if trails && !is_inside { previous } else { next }
    }

    /// Whether `span` is in `scope`, or in a file that an IMPORT there brought in.
    pub fn covers(&self, scope: Span, span: Span) -> bool {
        scope.contains(span) || self.chain(span).any(|import| scope.contains(import))
    }

    /// Drops what the root's author cannot act on: that an imported file has parameters to spare,
    /// and fixes to a shipped file that was imported.
    pub fn keep_actionable(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics
            .retain(|found| found.code != Code::UnusedParameter || self.is_in_root(found.span));
        let is_fixed = |span: Span| !self.is_in_root(span) && self.folder_of(span).is_none();
        for diagnostic in diagnostics {
            if diagnostic.fix.iter().any(|edit| is_fixed(edit.span)) {
                diagnostic.fix.clear();
            }
        }
    }

    /// Draws a diagnostic in its own file, with the imports that lead there.
    pub fn render(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        let excerpt = |span: Span| {
            let file = self.file_at(span.start);
            Excerpt {
                path: &file.name,
                text: file.span.of(&self.text),
                start: file.span.start,
            }
        };
        let note = |import: Span| {
            let Place { file, line, column } = self.place(import.start);
            format!("imported at {}:{line}:{column}", file.name)
        };
        let notes: Vec<String> = self.chain(diagnostic.span).map(note).collect();
        diagnostic::render_in(diagnostic, &excerpt, &notes, colour)
    }
}

/// The last of `items` that ends before `comment`, and the first that does not.
fn neighbours<T>(items: &[T], span: fn(&T) -> Span, comment: Span) -> (Option<Span>, Option<Span>) {
    let next = items.partition_point(|item| span(item).end <= comment.start);
    (items[..next].last().map(span), items.get(next).map(span))
}

fn find_shipped(name: &str) -> Option<(Origin, &'static str)> {
    let &(name, text) = shipped::SHIPPED.iter().find(|(known, _)| *known == name)?;
    Some((Origin::Shipped(name), text))
}

fn shipped_names() -> impl Iterator<Item = &'static str> {
    shipped::SHIPPED.iter().map(|&(name, _)| name)
}
