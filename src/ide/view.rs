//! A strategy as an editor sees it: its spans turned into files and positions.

use super::document::Document;
use super::{Changes, FileId, Location, Position, Range, TextEdit, Workspace, positions};
use crate::diagnostic::{Edit, Span};
use crate::source::shipped;
use crate::source::{Origin, SourceFile, Sources};
use crate::syntax::{self, Token};
use line_index::WideEncoding;

pub struct View<'a> {
    pub workspace: &'a Workspace,
    /// The one that the query is about.
    pub document: &'a Document,
    pub sources: &'a Sources,
}

impl<'a> View<'a> {
    pub fn new(workspace: &'a Workspace, document: &'a Document, sources: &'a Sources) -> Self {
        Self {
            workspace,
            document,
            sources,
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
        let file = self.file();
        file.span.start + positions::offset(self.text(file.span), &file.lines, position)
    }

    pub fn range(&self, span: Span) -> Range {
        let file = self.sources.file_at(span.start);
        let [start, end] = [span.start, span.end].map(|offset| {
            let wide = file.line_and_column(offset, WideEncoding::Utf16);
            Position {
                line: wide.line,
                column: wide.col,
            }
        });
        Range { start, end }
    }

    pub fn is_editable(&self, span: Span) -> bool {
        !matches!(self.sources.file_at(span.start).origin, Origin::Shipped(_))
    }

    pub fn location(&self, span: Span) -> Location {
        let origin = &self.sources.file_at(span.start).origin;
        let file = match origin {
            Origin::Shipped(name) => FileId::Shipped {
                name,
                text: shipped::text_of(name).unwrap_or_default(),
            },
            Origin::File(path) if *origin != self.document.origin => {
                match self.workspace.overlay.document_at(path) {
                    Some(open) => FileId::Open(open.name.clone()),
                    None => FileId::Path(path.clone()),
                }
            }
            _ => FileId::Open(self.document.name.clone()),
        };
        let range = self.range(span);
        Location { file, range }
    }

    /// `None` if one of them is in a shipped file.
    pub fn changes(&self, edits: &[Edit]) -> Option<Changes> {
        let mut changes = Changes::new();
        for edit in edits {
            let Location { file, range } = self.location(edit.span);
            let has_crlf = match &file {
                FileId::Open(name) => self.workspace.document(name).ok()?.text.contains("\r\n"),
                FileId::Path(_) => false,
                FileId::Shipped { .. } => return None,
            };
            let text = edit
                .text
                .replace('\n', if has_crlf { "\r\n" } else { "\n" });
            changes
                .entry(file)
                .or_default()
                .push(TextEdit { range, text });
        }
        Some(changes)
    }
}
