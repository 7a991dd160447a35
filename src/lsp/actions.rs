//! Edits that the editor asks for: fixes and formatting.

use super::checks::Report;
use super::diagnostics::{Shown, places};
use super::view::View;
use super::{Answer, failure};
use crate::diagnostic::{Diagnostic, Edit};
use crate::syntax;
use gen_lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, WorkspaceEdit};

/// The fixes of the diagnostics on the lines of `range`. `view` is of the report's sources.
pub fn fixes(view: &View, report: &Report, range: Range) -> Vec<CodeAction> {
    let mut chosen: Vec<Shown> = places(view, report);
    chosen.retain(|shown| {
        let at = view.range(shown.span);
        view.file().span.contains(shown.span)
            && !shown.found.fix.is_empty()
            && at.start.line <= range.end.line
            && range.start.line <= at.end.line
    });
    // The one under the cursor comes first.
    let (start, end) = (view.offset(range.start), view.offset(range.end));
    chosen.sort_by_key(|shown| shown.span.end < start || end < shown.span.start);
    let action = |shown: &Shown| {
        Some(CodeAction {
            title: title(view, shown.found),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![shown.convert(view)]),
            is_preferred: Some(true),
            edit: Some(WorkspaceEdit {
                changes: Some(view.changes(&shown.found.fix)?),
                ..Default::default()
            }),
            ..Default::default()
        })
    };
    chosen.iter().filter_map(action).collect()
}

/// Says what a small fix does. A larger one is named by its help.
fn title(view: &View, found: &Diagnostic) -> String {
    let is_short = |text: &str| text.len() <= 40 && !text.contains('\n');
    if let [edit] = &found.fix[..] {
        let (old, new) = (view.text(edit.span).trim(), edit.text.trim());
        if is_short(old) && is_short(new) {
            return match (old, new) {
                ("", _) => format!("Insert `{new}`"),
                (_, "") => format!("Remove `{old}`"),
                _ => format!("Replace `{old}` with `{new}`"),
            };
        }
    }
    format!("Fix: {}", found.help.lines().next().unwrap_or_default())
}

/// No edit for a file with syntax errors: they are on show already, and many editors format on
/// every save.
pub fn format(view: &View) -> Answer<Option<Vec<TextEdit>>> {
    let span = view.file().span;
    let text = view.text(span);
    if !syntax::parse(text).1.is_empty() {
        return Ok(None);
    }
    let formatted = syntax::format(text).map_err(|objections| failure(&objections[0].message))?;
    if formatted == text {
        return Ok(Some(Vec::new()));
    }
    let changes = view.changes(&[Edit {
        span,
        text: formatted,
    }]);
    Ok(changes.and_then(|changes| changes.into_values().next()))
}
