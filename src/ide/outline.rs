//! A file's imports and blocks, with their entries inside them.

use super::meaning::{Symbol, SymbolKind};
use super::view::View;
use super::{Range, Result, Workspace};
use crate::syntax::{Block, Entry, Import};

/// An IMPORT line, a block or an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    /// A block's header, or an entry's key.
    pub name: String,
    /// What it is.
    pub kind: OutlineKind,
    /// The first line of an entry's value.
    pub detail: Option<String>,
    /// All of it.
    pub range: Range,
    /// The part that names it.
    pub name_range: Range,
    /// A block's entries.
    pub children: Vec<OutlineItem>,
}

/// What an [`OutlineItem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    /// An IMPORT line.
    Import,
    /// A block of any kind.
    Block,
    /// An entry of PARAMS.
    Parameter,
    /// An entry of DEFINE.
    Definition,
    /// Any other entry.
    Key,
}

impl Workspace {
    /// A document's IMPORT lines and blocks, in order.
    pub fn outline(&self, name: &str) -> Result<Vec<OutlineItem>> {
        self.query(name, |view| {
            let tree = &view.file().tree;
            let imports = tree.imports.iter().map(|import| of_import(view, import));
            let blocks = tree.blocks.iter().map(|block| of_block(view, block));
            let mut items: Vec<OutlineItem> = imports.chain(blocks).collect();
            items.sort_by_key(|item| item.range.start);
            Ok(items)
        })
    }
}

fn of_import(view: &View, import: &Import) -> OutlineItem {
    OutlineItem {
        name: format!("IMPORT {}", import.target.text),
        kind: OutlineKind::Import,
        detail: None,
        range: view.range(import.span),
        name_range: view.range(import.target.span),
        children: Vec::new(),
    }
}

fn of_block(view: &View, block: &Block) -> OutlineItem {
    let mut name = block.keyword.text.to_uppercase();
    for word in &block.words {
        name += &format!(" {}", word.text);
    }
    let entries = block.entries.iter();
    OutlineItem {
        name,
        kind: OutlineKind::Block,
        detail: None,
        range: view.range(block.span),
        name_range: view.range(block.header()),
        children: entries.map(|entry| of_entry(view, block, entry)).collect(),
    }
}

fn of_entry(view: &View, block: &Block, entry: &Entry) -> OutlineItem {
    let value = entry.value.as_ref().map(|value| view.text(value.expr.span));
    OutlineItem {
        name: entry.key.text.clone(),
        kind: match Symbol::of_entry(block, entry).map(|symbol| symbol.kind) {
            Some(SymbolKind::Parameter) => OutlineKind::Parameter,
            Some(_) => OutlineKind::Definition,
            None => OutlineKind::Key,
        },
        detail: value.and_then(|value| value.lines().next()).map(Into::into),
        range: view.range(entry.span),
        name_range: view.range(entry.key.span),
        children: Vec::new(),
    }
}
