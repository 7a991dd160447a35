//! A file's imports and blocks, with their entries inside them.

use super::meaning::{Symbol, SymbolKind as Own};
use super::view::View;
use crate::diagnostic::Span;
use crate::syntax::{Block, Entry};
use gen_lsp_types::{DocumentSymbol, SymbolKind};

pub fn outline(view: &View) -> Vec<DocumentSymbol> {
    let tree = &view.file().tree;
    let mut symbols = Vec::new();
    for import in &tree.imports {
        let name = format!("IMPORT {}", import.target.text);
        symbols.push(symbol(
            view,
            name,
            SymbolKind::Module,
            import.span,
            import.target.span,
        ));
    }
    for block in &tree.blocks {
        let mut name = block.keyword.text.to_uppercase();
        for word in &block.words {
            name += &format!(" {}", word.text);
        }
        let entries = block
            .entries
            .iter()
            .map(|entry| entry_symbol(view, block, entry));
        symbols.push(DocumentSymbol {
            children: Some(entries.collect()),
            ..symbol(view, name, SymbolKind::Struct, block.span, block.header())
        });
    }
    symbols.sort_by_key(|symbol| (symbol.range.start.line, symbol.range.start.character));
    symbols
}

fn entry_symbol(view: &View, block: &Block, entry: &Entry) -> DocumentSymbol {
    let kind = match Symbol::of_entry(block, entry).map(|symbol| symbol.kind) {
        Some(Own::Parameter) => SymbolKind::Constant,
        Some(_) => SymbolKind::Function,
        None => SymbolKind::Property,
    };
    let value = entry.value.as_ref().map(|value| view.text(value.expr.span));
    DocumentSymbol {
        detail: value.and_then(|value| value.lines().next()).map(Into::into),
        ..symbol(
            view,
            entry.key.text.clone(),
            kind,
            entry.span,
            entry.key.span,
        )
    }
}

#[expect(
    deprecated,
    reason = "the protocol's struct still has the field `deprecated`"
)]
fn symbol(
    view: &View,
    name: String,
    kind: SymbolKind,
    whole: Span,
    selected: Span,
) -> DocumentSymbol {
    DocumentSymbol {
        name,
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range: view.range(whole),
        selection_range: view.range(selected),
        children: None,
    }
}
