//! Tuning never writes an imported file. What it changes there, the importing file says again,
//! which replaces the imported one.

use crate::diagnostic::{Edit, apply_edits};
use crate::files::{Disk, Files};
use crate::source::Sources;
use crate::strategy::{Parameter, StrategyModel};
use crate::syntax::{File, TokenKind, quoted, tokens};
use crate::text::compact;
use std::path::{Path, PathBuf};

/// Text to add to the importing file.
pub fn restated_parameters(parameters: &[&Parameter]) -> String {
    if parameters.is_empty() {
        return String::new();
    }
    let mut block = String::from("\nPARAMS {\n");
    for parameter in parameters {
        block += &format!("  {}: {}", parameter.name, compact(parameter.value, 17));
        if let Some(range) = &parameter.range {
            block += &format!(
                " in {}..{}",
                compact(*range.start(), 17),
                compact(*range.end(), 17)
            );
        }
        block += "\n";
    }
    block + "}\n"
}

/// Text to add to the importing file: each imported component that has a label and can be scaled.
pub fn restated_components(sources: &Sources, file: &File, strategy: &StrategyModel) -> String {
    let mut blocks = String::new();
    for component in &strategy.components {
        let can_be_scaled = !component.multiplier.edits(1.0).is_empty();
        if !sources.is_in_root(component.header)
            && component.label.is_some()
            && can_be_scaled
            && let Some(block) = file
                .blocks
                .iter()
                .find(|block| block.span.contains(component.header))
        {
            blocks += &format!("\n{}\n", block.span.of(sources.text()));
        }
    }
    blocks
}

/// The importing file's text, with its paths changed to name the same files from `folder`.
pub fn moved_to(sources: &Sources, folder: &Path) -> String {
    let root = sources.root();
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
    let (Some(old), Some(new)) = (root.origin.folder().and_then(real), real(folder)) else {
        return sources.root_text().into();
    };
    let mut edits = Vec::new();
    for token in tokens(sources.text(), root.span, &root.tree) {
        if let TokenKind::Path(path) = token.kind
            && old != new
            && Path::new(path).is_relative()
        {
            let path = route(&new, &old).join(path);
            // With `/`, the file reads the same on every system.
            let path = path
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/");
            edits.push(Edit::new(token.span, quoted(&path)));
        }
    }
    apply_edits(sources.root_text(), &edits)
}

/// The way from one folder to another. Both are absolute, with no links in them.
fn route(from: &Path, to: &Path) -> PathBuf {
    let mut up = PathBuf::new();
    for ancestor in from.ancestors() {
        if let Ok(down) = to.strip_prefix(ancestor) {
            return up.join(down);
        }
        up.push("..");
    }
    // They are on different drives.
    Disk.resolve(to)
}
