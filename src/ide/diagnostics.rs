//! Errors and warnings at their places, with their fixes.

use super::view::View;
use super::{Analysis, Changes, Location, Result, Workspace};
use crate::diagnostic::{self, Code, Severity, Span};

/// An error, a warning or a note, at one place where it is to be shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// In the document, or in another file of its strategy. Never in a shipped one.
    pub location: Location,
    /// How serious it is.
    pub severity: Severity,
    /// A stable name for this kind of mistake, such as `unknown-key`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// Other places that explain it, each with a few words.
    pub related: Vec<(Location, &'static str)>,
    /// It marks text that nothing uses, which editors fade.
    pub is_unused: bool,
    /// Does what `help` says.
    pub fix: Option<Fix>,
}

/// Edits that mend a [`Marker`].
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// For a menu.
    pub title: String,
    /// They may be in several files.
    pub changes: Changes,
}

impl Workspace {
    /// What an analysis found. Each is in its own file. One in an imported file is at the IMPORT line
    /// too, if it stops the document from loading or lies in a shipped file.
    pub fn diagnostics(&self, analysis: &Analysis) -> Result<Vec<Marker>> {
        let view = View::new(self, self.document(&analysis.document)?, &analysis.sources);
        let mut shown = Vec::new();
        for found in analysis.errors.iter().chain(&analysis.warnings) {
            let is_editable = view.is_editable(found.span);
            if is_editable {
                shown.push(shown_at(&view, found, found.span));
            }
            let mut chain = view.sources.chain(found.span);
            if let Some(import) = chain.find(|&import| view.file().span.contains(import))
                && (!is_editable || found.code.severity() == Severity::Error)
            {
                shown.push(shown_at(&view, found, import));
            }
        }
        Ok(shown)
    }
}

fn shown_at(view: &View, found: &diagnostic::Finding, span: Span) -> Marker {
    let mut message = found.message.clone();
    let mut related: Vec<(Span, &str)> = found.related.into_iter().collect();
    if span != found.span {
        let place = view.sources.place(found.span.start);
        message = format!("in {}, line {}: {message}", place.file.name, place.line);
        related.insert(0, (found.span, "here"));
    }
    let locate = |(span, label)| (view.location(span), label);
    let changes = view
        .changes(&found.fix)
        .filter(|changes| !changes.is_empty());
    Marker {
        location: view.location(span),
        severity: found.code.severity(),
        code: found.code.name(),
        message,
        help: found.help.clone(),
        related: related.into_iter().map(locate).collect(),
        is_unused: matches!(found.code, Code::UnusedParameter | Code::UnusedComponent),
        fix: changes.map(|changes| Fix {
            title: title(view, found),
            changes,
        }),
    }
}

/// Says what a small fix does. A larger one is named by its help.
fn title(view: &View, found: &diagnostic::Finding) -> String {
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
