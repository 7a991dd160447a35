//! Draws diagnostics as rustc would.

use super::{Finding, Severity, Span};
use crate::text::printable;
use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use std::ops::Range;

/// Longer lines are not repeated in a suggested fix.
const LONGEST_PATCHED_LINE: usize = 200;

/// A file to quote from.
pub struct Excerpt {
    pub path: String,
    pub text: String,
    /// The offset that spans give to its first byte.
    pub start: usize,
}

impl Excerpt {
    fn snippet<T: Clone>(&self) -> Snippet<'_, T> {
        // A snippet needs a line to point at.
        let text = if self.text.is_empty() {
            " "
        } else {
            &self.text
        };
        Snippet::source(text).path(printable(&self.path))
    }

    fn range(&self, span: Span) -> Range<usize> {
        span.start - self.start..(span.end - self.start).min(self.text.len())
    }
}

/// Draws a finding whose spans lie in `files`, with `notes` under it.
pub fn render(diagnostic: &Finding, files: &[Excerpt], notes: &[String], colour: bool) -> String {
    let file_of = &|span: Span| &files[files.partition_point(|file| file.start <= span.start) - 1];
    let mut problem = problem(diagnostic, file_of);
    for note in notes {
        problem = problem.element(Level::NOTE.message(printable(note)));
    }
    let help = printable(&diagnostic.help);
    let patches = patches(diagnostic, file_of);
    let report = if patches.is_empty() {
        vec![problem.element(Level::HELP.message(help))]
    } else {
        vec![problem, Level::HELP.secondary_title(help).elements(patches)]
    };
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&report)
}

fn problem<'a>(diagnostic: &'a Finding, file_of: &dyn Fn(Span) -> &'a Excerpt) -> Group<'a> {
    let level = match diagnostic.code.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(printable(&diagnostic.message));
    let group = Group::with_title(title.id(diagnostic.code.name()));
    let file = file_of(diagnostic.span);
    let primary = AnnotationKind::Primary.span(file.range(diagnostic.span));
    let snippet = file.snippet().annotation(primary);
    let Some((span, label)) = diagnostic.related else {
        return group.element(snippet);
    };
    let other = file_of(span);
    let related = AnnotationKind::Context.span(other.range(span)).label(label);
    if other.start == file.start {
        group.element(snippet.annotation(related))
    } else {
        group.elements([snippet, other.snippet().annotation(related)])
    }
}

/// The fix, file by file; or nothing, if it cannot be shown.
fn patches<'a>(
    diagnostic: &'a Finding,
    file_of: &dyn Fn(Span) -> &'a Excerpt,
) -> Vec<Snippet<'a, Patch<'a>>> {
    let mut snippets = Vec::new();
    let by_file = diagnostic
        .fix
        .chunk_by(|first, second| file_of(first.span).start == file_of(second.span).start);
    for edits in by_file {
        let file = file_of(edits[0].span);
        if file
            .text
            .lines()
            .any(|line| line.len() > LONGEST_PATCHED_LINE)
        {
            return Vec::new();
        }
        let patches = edits
            .iter()
            .map(|edit| Patch::new(file.range(edit.span), printable(&edit.text)));
        snippets.push(file.snippet().patches(patches));
    }
    snippets
}
