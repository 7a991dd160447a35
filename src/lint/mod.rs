//! Warnings: what is valid, but not what the author wants.

mod balance;
mod conditions;
mod fixes;
pub mod influence;
mod silence;
mod survival;
#[cfg(test)]
mod tests;
mod written;

use crate::diagnostic::Finding;
use crate::source::Sources;
use crate::strategy::{Checked, check_sources};
use influence::Sample;

/// Every error, warning and note for a strategy, in the order of their places.
pub fn diagnose(sources: &Sources, overrides: &[(String, f64)]) -> Vec<Finding> {
    let Checked {
        file,
        strategy,
        mut diagnostics,
    } = check_sources(sources, overrides);
    let mut warnings = written::comments_like_division(sources.text(), &file);
    if let Some(strategy) = &strategy {
        let sample = Sample::new(strategy);
        warnings.extend(written::unused_parameters(sources, &file));
        warnings.extend(written::unused_components(strategy));
        warnings.extend(written::pruned_lines(sources, &file, strategy));
        warnings.extend(written::avoids_everything(&file, strategy));
        warnings.extend(survival::other_games(strategy));
        warnings.extend(conditions::warnings(&file, strategy));
        warnings.extend(balance::warnings(sources, &file, &sample));
        warnings.extend(survival::no_empty_cells(sources, &sample));
        warnings.extend(survival::losing_looks_better(sources, &file, &sample));
    }
    diagnostics.extend(silence::apply(sources, &file, warnings));
    sources.keep_actionable(&mut diagnostics);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    diagnostics
}
