//! Definitions, references and renaming, across imports in both directions.

use super::meaning::{Meaning, Names, Symbol, SymbolKind, word_at};
use super::view::View;
use super::{Answer, failure};
use crate::diagnostic::Span;
use crate::source::{Origin, Sources};
use crate::strategy::catalog::{self, FUNCTIONS};
use crate::syntax::{self, File, TokenKind};
use gen_lsp_types::{Location, Range, TextEdit, Uri, WorkspaceEdit};
use std::collections::{HashMap, HashSet};

/// The author's name at the cursor, and where the cursor's copy of it is.
fn symbol_at<'a>(view: &View<'a>, merged: &'a File, cursor: usize) -> Option<(Span, Symbol<'a>)> {
    let file = view.file();
    let words = Names::new(merged).words(&file.tree, &view.tokens(file));
    match word_at(&words, cursor)? {
        (span, Meaning::Own(symbol)) => Some((span, symbol)),
        _ => None,
    }
}

/// From a use, the declaration that counts. From a declaration, the imported one that it replaces.
pub fn definition(view: &View, cursor: usize) -> Option<Location> {
    let mut imports = view.file().imports.iter();
    if let Some(&(_, number)) = imports.find(|(line, _)| line.contains(Span::at(cursor))) {
        return view.location(Span::at(view.sources.files()[number].span.start));
    }
    let merged = view.sources.merged();
    let (span, symbol) = symbol_at(view, &merged, cursor)?;
    if span != symbol.name.span {
        return view.location(symbol.name.span);
    }
    let is_replaced =
        |found: &Occurrence| found.is_declaration && found.span.start > view.file().span.end;
    let replaced = occurrences(view, symbol).into_iter().find(is_replaced);
    view.location(replaced.map_or(span, |found| found.span))
}

struct Occurrence {
    span: Span,
    is_declaration: bool,
}

/// In the files of one strategy.
fn occurrences(view: &View, symbol: Symbol) -> Vec<Occurrence> {
    let merged = view.sources.merged();
    let names = Names::new(&merged);
    let mut found = Vec::new();
    for file in view.sources.files() {
        for (span, meaning) in names.words(&file.tree, &view.tokens(file)) {
            if let Meaning::Own(other) = meaning
                && other.is(symbol)
            {
                let is_declaration = other.name.span == span;
                found.push(Occurrence {
                    span,
                    is_declaration,
                });
            }
        }
    }
    found
}

/// Calls `visit` for each strategy that shares a name: the document's, and any that imports a
/// file in which the name stands.
fn visit_strategies(
    view: &View,
    symbol: Symbol,
    mut visit: impl FnMut(&View, &[Occurrence]) -> Answer<()>,
) -> Answer<()> {
    let mut seen = vec![view.sources.root().origin.clone()];
    let mut pending: Vec<Sources> = vec![view.sources.clone()];
    while let Some(sources) = pending.pop() {
        let strategy = View::new(view.workspace, view.document, &sources);
        let found = occurrences(&strategy, symbol);
        visit(&strategy, &found)?;
        if symbol.kind == SymbolKind::Argument {
            break;
        }
        for occurrence in found {
            for path in view
                .workspace
                .importers(&sources.file_at(occurrence.span.start).origin)
            {
                let origin = Origin::File(path.into());
                if !seen.contains(&origin) {
                    seen.push(origin);
                    pending.extend(view.workspace.sources_at(path));
                }
            }
        }
    }
    Ok(())
}

pub fn references(
    view: &View,
    cursor: usize,
    with_declarations: bool,
) -> Answer<Option<Vec<Location>>> {
    let merged = view.sources.merged();
    let Some((_, symbol)) = symbol_at(view, &merged, cursor) else {
        return Ok(None);
    };
    let mut locations = Vec::new();
    visit_strategies(view, symbol, |strategy, found| {
        let wanted = found
            .iter()
            .filter(|found| with_declarations || !found.is_declaration);
        locations.extend(wanted.filter_map(|found| strategy.location(found.span)));
        Ok(())
    })?;
    let mut seen = HashSet::new();
    locations.retain(|location| seen.insert(location.clone()));
    Ok(Some(locations))
}

fn renamable<'a>(view: &View<'a>, merged: &'a File, cursor: usize) -> Answer<(Span, Symbol<'a>)> {
    let message = "only a parameter, a definition, an argument or a label can be renamed";
    symbol_at(view, merged, cursor).ok_or_else(|| failure(message))
}

pub fn prepare_rename(view: &View, cursor: usize) -> Answer<Range> {
    let merged = view.sources.merged();
    let (span, symbol) = renamable(view, &merged, cursor)?;
    for found in occurrences(view, symbol) {
        editable_uri(view, found.span)?;
    }
    Ok(view.range(span))
}

/// Refuses a rename that could change what any file means.
pub fn rename(view: &View, cursor: usize, new_name: &str) -> Answer<WorkspaceEdit> {
    let merged = view.sources.merged();
    let (_, symbol) = renamable(view, &merged, cursor)?;
    let mut ranges: HashMap<Uri, HashSet<Range>> = HashMap::new();
    visit_strategies(view, symbol, |strategy, found| {
        if new_name != symbol.name.text {
            check_new_name(strategy, symbol, new_name)?;
        }
        for found in found {
            let uri = editable_uri(strategy, found.span)?;
            ranges
                .entry(uri)
                .or_default()
                .insert(strategy.range(found.span));
        }
        Ok(())
    })?;
    let mut changes = HashMap::new();
    for (uri, ranges) in ranges {
        let edit = |range| TextEdit {
            range,
            new_text: new_name.into(),
        };
        let mut edits: Vec<TextEdit> = ranges.into_iter().map(edit).collect();
        edits.sort_by_key(|edit| (edit.range.start.line, edit.range.start.character));
        changes.insert(uri, edits);
    }
    Ok(WorkspaceEdit {
        changes: Some(changes),
        ..Default::default()
    })
}

fn editable_uri(view: &View, span: Span) -> Answer<Uri> {
    view.uri(span).cloned().ok_or_else(|| {
        let file = &view.sources.file_at(span.start).name;
        failure(format!(
            "the shipped strategy {file} has this name too, and cannot be changed"
        ))
    })
}

fn check_new_name(view: &View, symbol: Symbol, name: &str) -> Answer<()> {
    let no_tree = File::default();
    let tokens = syntax::tokens(name, Span::new(0, name.len()), &no_tree);
    if !matches!(tokens[..], [token] if token.kind == TokenKind::Name && token.text == name) {
        return Err(failure(format!(
            "`{name}` is not a name: start with a letter, and use only letters, digits and `_`"
        )));
    }
    let functions = FUNCTIONS.iter().map(|function| function.name);
    let words = catalog::all_keys()
        .flat_map(|(_, key)| key.words())
        .copied();
    let mut reserved = functions.chain(words).chain(["as"]);
    // An argument hides a variable only in its own definition, where the test below would see it.
    let is_variable =
        symbol.kind != SymbolKind::Argument && catalog::all_variables().contains(&name);
    if is_variable || reserved.any(|word| word.eq_ignore_ascii_case(name)) {
        return Err(failure(format!("`{name}` is a word of the language")));
    }
    let merged = view.sources.merged();
    let names = Names::new(&merged);
    for file in view.sources.files() {
        for (span, meaning) in names.words(&file.tree, &view.tokens(file)) {
            let clashes = match symbol.kind {
                SymbolKind::Argument => symbol.declaration.contains(span),
                _ => matches!(meaning, Meaning::Own(_)),
            };
            if clashes && view.text(span) == name {
                let line = view.sources.place(span.start).line;
                return Err(failure(format!(
                    "`{name}` is taken, in {}, line {line}",
                    file.name
                )));
            }
        }
    }
    Ok(())
}
