//! Definitions, references and renaming, across imports in both directions.

use super::meaning::{Meaning, Names, Symbol, SymbolKind, word_at};
use super::view::View;
use super::{Changes, Error, Location, Position, Range, Result, TextEdit, Workspace};
use crate::diagnostic::Span;
use crate::source::{Origin, Sources};
use crate::strategy::catalog::{self, FUNCTIONS};
use crate::syntax::{self, File, TokenKind};
use std::collections::HashSet;

impl Workspace {
    /// From a use of a name, the declaration that counts. From a declaration, the imported one that
    /// it replaces. From an IMPORT line, the file.
    pub fn definition(&self, name: &str, position: Position) -> Result<Option<Location>> {
        self.query(name, |view| {
            let target = definition(view, view.offset(position));
            Ok(target.map(|span| view.location(span)))
        })
    }

    /// Where the author's name at a position stands, in every file that shares it and that the last
    /// [`scan`](Self::scan) found. `None` if there is no such name there.
    pub fn references(
        &self,
        name: &str,
        position: Position,
        with_declarations: bool,
    ) -> Result<Option<Vec<Location>>> {
        self.query(name, |view| {
            references(view, view.offset(position), with_declarations)
        })
    }

    /// The name at a position, if it can be renamed.
    pub fn prepare_rename(&self, name: &str, position: Position) -> Result<Range> {
        self.query(name, |view| prepare_rename(view, view.offset(position)))
    }

    /// Renames all [`references`](Self::references), unless that could change what any file means.
    pub fn rename(&self, name: &str, position: Position, new_name: &str) -> Result<Changes> {
        self.query(name, |view| rename(view, view.offset(position), new_name))
    }
}

/// The author's name at the cursor, and where the cursor's copy of it is.
fn symbol_at<'a>(view: &View<'a>, merged: &'a File, cursor: usize) -> Option<(Span, Symbol<'a>)> {
    let file = view.file();
    let words = Names::new(merged).words(&file.tree, &view.tokens(file));
    match word_at(&words, cursor)? {
        (span, Meaning::Own(symbol)) => Some((span, symbol)),
        _ => None,
    }
}

fn definition(view: &View, cursor: usize) -> Option<Span> {
    let mut imports = view.file().imports.iter();
    if let Some(&(_, number)) = imports.find(|(line, _)| line.contains(Span::at(cursor))) {
        return Some(Span::at(view.sources.files()[number].span.start));
    }
    let merged = view.sources.merged();
    let (span, symbol) = symbol_at(view, &merged, cursor)?;
    if span != symbol.name.span {
        return Some(symbol.name.span);
    }
    let is_replaced =
        |found: &Occurrence| found.is_declaration && found.span.start > view.file().span.end;
    let replaced = occurrences(view, symbol).into_iter().find(is_replaced);
    Some(replaced.map_or(span, |found| found.span))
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
    mut visit: impl FnMut(&View, &[Occurrence]) -> Result<()>,
) -> Result<()> {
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

fn references(
    view: &View,
    cursor: usize,
    with_declarations: bool,
) -> Result<Option<Vec<Location>>> {
    let merged = view.sources.merged();
    let Some((_, symbol)) = symbol_at(view, &merged, cursor) else {
        return Ok(None);
    };
    let mut locations = Vec::new();
    visit_strategies(view, symbol, |strategy, found| {
        let wanted = found
            .iter()
            .filter(|found| with_declarations || !found.is_declaration);
        locations.extend(wanted.map(|found| strategy.location(found.span)));
        Ok(())
    })?;
    let mut seen = HashSet::new();
    locations.retain(|location| seen.insert(location.clone()));
    Ok(Some(locations))
}

fn renamable<'a>(view: &View<'a>, merged: &'a File, cursor: usize) -> Result<(Span, Symbol<'a>)> {
    let message = "only a parameter, a definition, an argument or a label can be renamed";
    symbol_at(view, merged, cursor).ok_or_else(|| Error::Refused(message.into()))
}

fn prepare_rename(view: &View, cursor: usize) -> Result<Range> {
    let merged = view.sources.merged();
    let (span, symbol) = renamable(view, &merged, cursor)?;
    for found in occurrences(view, symbol) {
        check_editable(view, found.span)?;
    }
    Ok(view.range(span))
}

fn rename(view: &View, cursor: usize, new_name: &str) -> Result<Changes> {
    let merged = view.sources.merged();
    let (_, symbol) = renamable(view, &merged, cursor)?;
    let mut changes = Changes::new();
    visit_strategies(view, symbol, |strategy, found| {
        if new_name != symbol.name.text {
            check_new_name(strategy, symbol, new_name)?;
        }
        for found in found {
            check_editable(strategy, found.span)?;
            let Location { file, range } = strategy.location(found.span);
            let text = new_name.into();
            changes
                .entry(file)
                .or_default()
                .push(TextEdit { range, text });
        }
        Ok(())
    })?;
    // A file that several strategies import has been seen in each.
    for edits in changes.values_mut() {
        edits.sort_by_key(|edit| edit.range);
        edits.dedup();
    }
    Ok(changes)
}

fn check_editable(view: &View, span: Span) -> Result<()> {
    if view.is_editable(span) {
        return Ok(());
    }
    let file = &view.sources.file_at(span.start).name;
    Err(Error::Refused(format!(
        "the shipped strategy {file} has this name too, and cannot be changed"
    )))
}

fn check_new_name(view: &View, symbol: Symbol, name: &str) -> Result<()> {
    let no_tree = File::default();
    let tokens = syntax::tokens(name, Span::new(0, name.len()), &no_tree);
    if !matches!(tokens[..], [token] if token.kind == TokenKind::Name && token.text == name) {
        return Err(Error::Refused(format!(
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
        return Err(Error::Refused(format!(
            "`{name}` is a word of the language"
        )));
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
                return Err(Error::Refused(format!(
                    "`{name}` is taken, in {}, line {line}",
                    file.name
                )));
            }
        }
    }
    Ok(())
}
