//! `// allow(code)` in or just above a block silences that warning there.

use crate::diagnostic::{Code, Diagnostic, Severity, Span, closest, quoted_list};
use crate::syntax::File;

/// These are about the strategy as a whole, so a comment anywhere silences them.
const WHOLE_FILE: [Code; 3] = [
    Code::NoEmptyCells,
    Code::LosingLooksBetter,
    Code::PrunedLines,
];

/// The block that a comment is about: the one it is in, or ends the line of, or else the next one.
pub fn block_of(text: &str, file: &File, comment: Span) -> Option<Span> {
    let next = file
        .blocks
        .partition_point(|block| block.span.end <= comment.start);
    let trailed = file.blocks[..next]
        .last()
        .filter(|block| !text[block.span.end..comment.start].contains('\n'));
    let block = file.blocks.get(next);
    block
        .filter(|block| block.span.contains(comment))
        .or(trailed)
        .or(block)
        .map(|block| block.span)
}

/// Drops the warnings that comments silence, and adds one for each code that does not exist.
pub fn apply(text: &str, file: &File, mut warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let silenceable = || {
        Code::ALL
            .iter()
            .copied()
            .filter(|code| code.severity() != Severity::Error)
    };
    for &comment in &file.comments {
        let Some((before, rest)) = comment.of(text).split_once("allow(") else {
            continue;
        };
        let Some((list, _)) = rest
            .split_once(')')
            .filter(|_| !before.contains(char::is_alphanumeric))
        else {
            continue;
        };
        let mut start = comment.start + before.len() + "allow(".len();
        for word in list.split(',').take(Code::ALL.len()) {
            let name = word.trim();
            let name_start = start + word.len() - word.trim_start().len();
            let span = Span::new(name_start, name_start + name.len());
            start += word.len() + 1;
            if let Some(code) = silenceable().find(|code| code.name() == name) {
                let block = block_of(text, file, comment).filter(|_| !WHOLE_FILE.contains(&code));
                warnings.retain(|warning| {
                    warning.code != code || block.is_some_and(|block| !block.contains(warning.span))
                });
                continue;
            }
            let unknown = |help| {
                Diagnostic::new(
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
