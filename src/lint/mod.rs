//! Warnings: what is valid, but not what the author wants.

mod balance;
pub mod influence;
mod silence;
#[cfg(test)]
mod tests;
mod written;

use crate::diagnostic::Diagnostic;
use crate::strategy::{Checked, check};
use influence::Sample;

/// Every error, warning and note for a strategy's text, in the order of their places.
pub fn review(text: &str, overrides: &[(String, f64)]) -> Vec<Diagnostic> {
    let Checked {
        file,
        strategy,
        mut diagnostics,
    } = check(text, overrides);
    let mut warnings = written::comments_like_division(text, &file);
    if let Some(strategy) = &strategy {
        warnings.extend(written::unused_names(&file, strategy));
        warnings.extend(written::pruned_lines(&file, strategy));
        warnings.extend(balance::review(text, &file, &Sample::new(strategy)));
    }
    diagnostics.extend(silence::apply(text, &file, warnings));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    diagnostics
}
