//! A strategy as an editor sees it: its spans turned into files and positions.

use super::positions::Lines;
use super::workspace::{Document, Workspace};
use crate::diagnostic::{Edit, Span};
use crate::source::{Origin, SourceFile, Sources};
use crate::syntax::{self, Token};
use gen_lsp_types::{Location, Position, Range, TextEdit, Uri};
use std::collections::HashMap;

pub struct View<'a> {
    pub workspace: &'a Workspace,
    /// The one that the request is about.
    pub document: &'a Document,
    pub sources: &'a Sources,
    /// For each of the sources' files.
    lines: Vec<Lines<'a>>,
    uris: Vec<Option<Uri>>,
}

impl<'a> View<'a> {
    pub fn new(workspace: &'a Workspace, document: &'a Document, sources: &'a Sources) -> Self {
        let files = || sources.files().iter();
        Self {
            workspace,
            document,
            sources,
            lines: files()
                .map(|file| Lines::new(file.span.of(sources.text())))
                .collect(),
            uris: files().map(|file| workspace.uri(file, document)).collect(),
        }
    }

    /// The document's file, which is the root unless it is judged through an importer.
    pub fn file(&self) -> &'a SourceFile {
        let mut files = self.sources.files().iter();
        let own = files.find(|file| file.origin == self.document.origin);
        own.unwrap_or(self.sources.root())
    }

    pub fn text(&self, span: Span) -> &'a str {
        span.of(self.sources.text())
    }

    pub fn tokens(&self, file: &'a SourceFile) -> Vec<Token<'a>> {
        syntax::tokens(self.sources.text(), file.span, &file.tree)
    }

    /// Of a position in the document.
    pub fn offset(&self, position: Position) -> usize {
        let start = self.file().span.start;
        start + self.lines[self.sources.number_at(start)].offset(position)
    }

    pub fn range(&self, span: Span) -> Range {
        let number = self.sources.number_at(span.start);
        let file = self.sources.files()[number].span;
        self.lines[number].range(span.start - file.start, span.end.min(file.end) - file.start)
    }

    /// `None` in a shipped file, which cannot be edited.
    pub fn uri(&self, span: Span) -> Option<&Uri> {
        self.uris[self.sources.number_at(span.start)].as_ref()
    }

    /// Somewhere that the editor can go, in a shipped file too.
    pub fn location(&self, span: Span) -> Option<Location> {
        let file = self.sources.file_at(span.start);
        let uri = match file.origin {
            Origin::Shipped(name) => self.workspace.shipped_copy(name, self.text(file.span))?,
            _ => self.uri(span)?.clone(),
        };
        let range = self.range(span);
        Some(Location { uri, range })
    }

    /// `None` if one of them is in a shipped file.
    pub fn changes(&self, edits: &[Edit]) -> Option<HashMap<Uri, Vec<TextEdit>>> {
        let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
        for edit in edits {
            let uri = self.uri(edit.span)?;
            let open = self.workspace.document(uri);
            let has_crlf = open.is_some_and(|open| open.text.contains("\r\n"));
            let newline = if has_crlf { "\r\n" } else { "\n" };
            changes.entry(uri.clone()).or_default().push(TextEdit {
                range: self.range(edit.span),
                new_text: edit.text.replace('\n', newline),
            });
        }
        Some(changes)
    }
}
