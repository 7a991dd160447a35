//! Files that are only imported. Such a part need not be a whole strategy, so `check` and the
//! language server judge it through a file that imports it.

use super::Sources;
use crate::syntax::Block;
use std::collections::HashSet;

impl Sources {
    /// Whether this strategy imports the root of `part`, and has a block or a name that it lacks.
    pub(crate) fn completes(&self, part: &Self) -> bool {
        let origin = &part.root().origin;
        let is_imported = self.files[1..].iter().any(|file| file.origin == *origin);
        if !is_imported || !self.has_required_blocks() {
            return false;
        }
        if !part.has_required_blocks() {
            return true;
        }
        let added = &self.declared_names() - &part.declared_names();
        let mut entries = part.blocks().flat_map(|block| &block.entries);
        entries.any(|entry| entry.free_names().any(|(name, _)| added.contains(name)))
    }

    /// The blocks of all files, as written.
    fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.files.iter().flat_map(|file| &file.tree.blocks)
    }

    fn has_required_blocks(&self) -> bool {
        let has = |keyword| self.blocks().any(|block| block.keyword.is(keyword));
        has("SEARCH") && has("COMPONENT")
    }

    fn declared_names(&self) -> HashSet<&str> {
        let mut names = HashSet::new();
        for block in self.blocks() {
            if block.keyword.is("PARAMS") || block.keyword.is("DEFINE") {
                names.extend(block.entries.iter().map(|entry| entry.key.text.as_str()));
            }
            names.extend(block.label().map(|label| label.text.as_str()));
        }
        names
    }
}
