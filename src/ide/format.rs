//! The standard layout, as an edit.

use super::{Error, Result, TextEdit, Workspace};
use crate::diagnostic::Edit;
use crate::syntax;

impl Workspace {
    /// The edits that `augur fmt` would make. A document with syntax errors gets `None`, and no
    /// error: they are on show already, and many editors format on every save.
    pub fn format(&self, name: &str) -> Result<Option<Vec<TextEdit>>> {
        self.query(name, |view| {
            let span = view.file().span;
            let old = view.text(span);
            if !syntax::parse(old).1.is_empty() {
                return Ok(None);
            }
            let text = syntax::format(old)
                .map_err(|objections| Error::Refused(objections[0].message.clone()))?;
            if text == old {
                return Ok(Some(Vec::new()));
            }
            let changes = view.changes(&[Edit { span, text }]);
            Ok(changes.and_then(|changes| changes.into_values().next()))
        })
    }
}
