//! A strategy's text: its own file, which is called the root, and the files that it imports.

// The files lie one after another in one string, so a `Span` alone says which file it is in.
// `Sources::parse` merges them into one tree, and the checker never learns of imports.

mod flat;
mod load;
mod merge;
mod open;
mod parts;
pub mod shipped;
#[cfg(test)]
mod tests;

use crate::diagnostic::{Code, Diagnostic, Excerpt, Finding, Location, Span};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::syntax::{self, File};
use crate::text::TextFormat;
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// IMPORT lines, over all files.
pub(crate) const MAX_IMPORTS: usize = 256;
/// Imports inside imports.
pub(crate) const MAX_IMPORT_DEPTH: usize = 32;
/// All files together.
pub(crate) const MAX_TOTAL_BYTES: usize = 1024 * 1024;

/// Stands after each file that another follows. No strategy may hold a NUL, so text that moves
/// from one file to the next changes the whole, and with it the hash.
const SEPARATOR: &str = "\n\0\n";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    /// Holds its [resolved](Files::resolve) path.
    File(PathBuf),
    Shipped(&'static str),
    /// From stdin, or from a program. Its paths start at the current folder.
    Text,
}

impl Origin {
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// Where the paths that are written in it start. A shipped strategy has no folder.
    pub(crate) fn folder(&self) -> Option<&Path> {
        match self {
            Self::File(path) => path.parent(),
            Self::Shipped(_) => None,
            Self::Text => Some(Path::new("")),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SourceFile {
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
    pub(crate) fn line_and_column(&self, offset: usize, unit: WideEncoding) -> WideLineCol {
        let offset = offset.min(self.span.end) - self.span.start;
        let in_bytes = self.lines.line_col(TextSize::new(offset as u32));
        let wide = self.lines.to_wide(unit, in_bytes);
        wide.expect("a character has at least as many bytes as units")
    }
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub file: &'a SourceFile,
    pub line: usize,
    pub column: usize,
}

/// A strategy's text with all that it imports, read but not yet checked. A mistake in any of the
/// files waits for [`Strategy::new`](crate::Strategy::new) or a [check](crate::check) to report it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sources {
    text: String,
    /// The root, then each file as it is first imported.
    files: Vec<SourceFile>,
    /// Each path that an IMPORT spelt out, with the number of the file that was there.
    found: Vec<(PathBuf, usize)>,
    diagnostics: Vec<Finding>,
    has_failed_import: bool,
    read_from: SharedFiles,
    text_format: TextFormat,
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
    pub(crate) fn new(name: &str, origin: Origin, text: &str, files: Arc<dyn Files>) -> Self {
        let reader = |path: &Path| Ok((files.resolve(path), files.read_strategy(path)?));
        load::load(name, origin, text, Arc::clone(&files), &reader)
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
        Self {
            text_format: self.text_format,
            ..load::load(&root.name, root.origin.clone(), text, files, &reader)
        }
    }

    /// Where the files that it names are.
    pub(crate) fn read_from(&self) -> &dyn Files {
        &*self.read_from.0
    }

    /// The path of each file that was imported, as it was spelt and as it was resolved.
    pub(crate) fn spellings(&self) -> impl Iterator<Item = (&Path, &Path)> {
        let found = self.found.iter();
        found.filter_map(|(spelt, file)| Some((&**spelt, self.files[*file].origin.path()?)))
    }

    /// All the files. With no imports, it is just the root's text. A strategy's hash is of this.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn root(&self) -> &SourceFile {
        &self.files[0]
    }

    /// What messages call it: the path or the name that it was opened by.
    pub fn name(&self) -> &str {
        &self.root().name
    }

    /// Whether the root is a file, and not shipped or given as text.
    pub fn is_file(&self) -> bool {
        self.root().origin.path().is_some()
    }

    /// The files that it was read from, for [`Outputs`](crate::files::Outputs). `-` is stdin.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let stdin = (self.name() == "-").then_some(Path::new("-"));
        self.paths().chain(stdin).map(PathBuf::from).collect()
    }

    /// The root's text in the standard layout, as `augur fmt` writes it.
    ///
    /// # Errors
    /// [`InvalidStrategy`](crate::ErrorKind::InvalidStrategy) if it has mistakes of syntax.
    pub fn formatted(&self) -> Result<String> {
        let formatted = syntax::format(self.root_text());
        formatted.map_err(|mistakes| Error::invalid_strategy(self.locate(&mistakes)))
    }

    /// How the root was saved, so that an edited copy can be saved the same way.
    pub fn text_format(&self) -> TextFormat {
        self.text_format
    }

    /// The root's text, with `\n` for every line ending.
    pub fn root_text(&self) -> &str {
        self.root().span.of(&self.text)
    }

    pub(crate) fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub(crate) fn is_in_root(&self, span: Span) -> bool {
        self.root().span.contains(span)
    }

    /// The files that are on disk, the root first.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.origin.path())
    }

    pub(crate) fn file_at(&self, offset: usize) -> &SourceFile {
        &self.files[self.files.partition_point(|file| file.span.start <= offset) - 1]
    }

    /// Where a path that is written at `span` starts. A shipped strategy has no folder.
    pub(crate) fn folder_of(&self, span: Span) -> Option<&Path> {
        self.file_at(span.start).origin.folder()
    }

    pub(crate) fn place(&self, offset: usize) -> Place<'_> {
        let file = self.file_at(offset);
        let from_zero = file.line_and_column(offset, WideEncoding::Utf32);
        Place {
            file,
            line: from_zero.line as usize + 1,
            column: from_zero.col as usize + 1,
        }
    }

    /// The IMPORT lines that lead to `span`, from the nearest to the root's.
    pub(crate) fn chain(&self, span: Span) -> impl Iterator<Item = Span> {
        let importer = |span: &Span| self.file_at(span.start).imported_by;
        std::iter::successors(importer(&span), importer)
    }

    /// One tree for the whole strategy, with the mistakes of syntax and of imports.
    pub(crate) fn parse(&self) -> (File, Vec<Finding>) {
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
    pub(crate) fn merged(&self) -> File {
        if self.root().tree.imports.is_empty() {
            self.root().tree.clone()
        } else {
            merge::merge(&self.files)
        }
    }

    /// The block or IMPORT line that a comment is about: the one that it is in, or ends the line
    /// of, or else the next one.
    pub(crate) fn scope_of(&self, comment: Span) -> Option<Span> {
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
    pub(crate) fn covers(&self, scope: Span, span: Span) -> bool {
        scope.contains(span) || self.chain(span).any(|import| scope.contains(import))
    }

    /// Drops what the root's author cannot act on: that an imported file has parameters to spare,
    /// and fixes to a shipped file that was imported.
    pub(crate) fn keep_actionable(&self, diagnostics: &mut Vec<Finding>) {
        diagnostics
            .retain(|found| found.code != Code::UnusedParameter || self.is_in_root(found.span));
        let is_fixed = |span: Span| !self.is_in_root(span) && self.folder_of(span).is_none();
        for diagnostic in diagnostics {
            if diagnostic.fix.iter().any(|edit| is_fixed(edit.span)) {
                diagnostic.fix.clear();
            }
        }
    }

    /// Gives findings their files, lines and columns.
    pub(crate) fn locate(&self, findings: &[Finding]) -> Vec<Diagnostic> {
        let excerpt = |file: &SourceFile| Excerpt {
            path: file.name.clone(),
            text: file.span.of(&self.text).into(),
            start: file.span.start,
        };
        let files: Arc<[Excerpt]> = self.files.iter().map(excerpt).collect();
        let location = |span: Span| {
            let (start, end) = (self.place(span.start), self.place(span.end));
            Location {
                path: start.file.name.clone(),
                line: start.line,
                column: start.column,
                end_line: end.line,
                end_column: end.column,
            }
        };
        let locate = |found: &Finding| {
            Diagnostic::new(found, self.chain(found.span), location, files.clone())
        };
        findings.iter().map(locate).collect()
    }
}

/// The last of `items` that ends before `comment`, and the first that does not.
fn neighbours<T>(items: &[T], span: fn(&T) -> Span, comment: Span) -> (Option<Span>, Option<Span>) {
    let next = items.partition_point(|item| span(item).end <= comment.start);
    (items[..next].last().map(span), items.get(next).map(span))
}
