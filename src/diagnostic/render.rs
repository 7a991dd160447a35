use super::{Diagnostic, Severity, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};

/// Longer lines are not repeated in a suggested fix.
const LONGEST_PATCHED_LINE: usize = 200;

/// Both count from 1, and columns count characters.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (
        before.matches('\n').count() + 1,
        before[line_start..].chars().count() + 1,
    )
}

/// Draws a diagnostic as rustc would.
pub fn render(diagnostic: &Diagnostic, path: &str, text: &str, colour: bool) -> String {
    let range = |span: Span| span.start..span.end;
    let level = match diagnostic.code.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    // The excerpt needs a line to point at.
    let text = if text.is_empty() { " " } else { text };
    let mut excerpt = Snippet::source(text)
        .path(path)
        .annotation(AnnotationKind::Primary.span(range(diagnostic.span)));
    if let Some((span, label)) = diagnostic.related {
        excerpt = excerpt.annotation(AnnotationKind::Context.span(range(span)).label(label));
    }
    let title = level
        .primary_title(&diagnostic.message)
        .id(diagnostic.code.name());
    let problem = Group::with_title(title).element(excerpt);
    let help = crate::text::printable(&diagnostic.help);
    let report = if diagnostic.fix.is_empty()
        || text.lines().any(|line| line.len() > LONGEST_PATCHED_LINE)
    {
        vec![problem.element(Level::HELP.message(&help))]
    } else {
        let patches = diagnostic
            .fix
            .iter()
            .map(|edit| Patch::new(range(edit.span), &edit.text));
        vec![
            problem,
            Level::HELP
                .secondary_title(&help)
                .element(Snippet::source(text).path(path).patches(patches)),
        ]
    };
    if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
    .render(&report)
}
