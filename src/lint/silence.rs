//! `// allow(code)` in or just above a block silences that warning there. At an IMPORT line, it
//! silences it in the imported file.

use crate::diagnostic::{Code, Finding, Severity, Span, closest, quoted_list};
use crate::source::Sources;
use crate::syntax::File;

/// These are about the strategy as a whole, so a comment anywhere silences them.
const WHOLE_FILE: [Code; 3] = [
    Code::NoEmptyCells,
    Code::LosingLooksBetter,
    Code::PrunedLines,
];

/// Drops the warnings that comments silence, and adds one for each code that does not exist.
pub fn apply(sources: &Sources, file: &File, mut warnings: Vec<Finding>) -> Vec<Finding> {
    let silenceable = || {
        Code::ALL
            .iter()
            .copied()
            .filter(|code| code.severity() != Severity::Error)
    };
    for &comment in &file.comments {
        let Some((before, rest)) = comment.of(sources.text()).split_once("allow(") else {
            continue;
        };
        // It must be the first word of its comment.
        if before.contains(char::is_alphanumeric) {
            continue;
        }
        let Some((list, _)) = rest.split_once(')') else {
            continue;
        };
        let mut start = comment.start + before.len() + "allow(".len();
        for word in list.split(',').take(Code::ALL.len()) {
            let name = word.trim();
            let name_start = start + word.len() - word.trim_start().len();
            let span = Span::new(name_start, name_start + name.len());
            start += word.len() + 1;
            if let Some(code) = silenceable().find(|code| code.name() == name) {
                let scope = sources.scope_of(comment);
                let is_silenced = |span| {
                    WHOLE_FILE.contains(&code)
                        || scope.is_none_or(|scope| sources.covers(scope, span))
                };
                warnings.retain(|warning| warning.code != code || !is_silenced(warning.span));
                continue;
            }
            let unknown = |help| {
                Finding::new(
                    Code::UnknownCode,
                    span,
                    format!("no warning has the code `{name}`"),
                    help,
                )
            };
            warnings.push(match closest(name, silenceable().map(Code::name)) {
                Some(meant) => unknown(format!("did you mean `{meant}`?")).fix(span, meant),
                None => unknown(format!(
                    "the codes are {}",
                    quoted_list(silenceable().map(Code::name))
                )),
            });
        }
    }
    warnings.truncate(crate::strategy::MAX_DIAGNOSTICS);
    warnings
}
