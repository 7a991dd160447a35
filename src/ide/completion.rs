//! The words that are valid at the cursor.

use super::context::{self, Context};
use super::hover::{IMPORT_HELP, help_of};
use super::meaning::{Meaning, Names, Scope, Symbol, SymbolKind, block_spec, keys_of};
use super::view::View;
use super::{Position, Result, TextEdit, Workspace};
use crate::diagnostic::Span;
use crate::files::strategies_in;
use crate::source::shipped::{SHIPPED, summary};
use crate::strategy::catalog::{self, BLOCKS, BlockKind, CELL, COMPONENTS, KeyKind};
use crate::syntax::{Block, File, quoted};
use CompletionKind as Kind;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// A word that is valid at the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    /// The word.
    pub label: String,
    /// What kind of word it is.
    pub kind: CompletionKind,
    /// One line on what it means.
    pub detail: String,
    /// Puts it in place of the word that is being typed.
    pub edit: TextEdit,
}

/// What a [`Completion`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CompletionKind {
    /// Such as `SEARCH` or `and`.
    Keyword,
    /// A kind of component.
    Component,
    /// A key of the block.
    Key,
    /// A word that the key takes, such as `none`.
    Word,
    /// One of the formula, or an argument of the definition.
    Variable,
    /// One that is built in, or a definition.
    Function,
    /// A name from PARAMS.
    Parameter,
    /// That of a component.
    Label,
    /// A shipped strategy, to import.
    Shipped,
    /// A file to import.
    File,
}

impl Workspace {
    /// The words that are valid at a position, in the order in which to offer them.
    pub fn complete(&self, name: &str, position: Position) -> Result<Vec<Completion>> {
        self.query(name, |view| Ok(complete(view, view.offset(position))))
    }
}

fn complete(view: &View, cursor: usize) -> Vec<Completion> {
    let (context, word) = context::at(view, cursor);
    let merged = view.sources.merged();
    let mut list = List {
        view,
        merged: &merged,
        names: Names::new(&merged),
        word,
        items: Vec::new(),
        labels: HashSet::new(),
    };
    match context {
        Context::Nothing => {}
        Context::Block => list.add_blocks(),
        Context::ImportTarget => list.add_targets(),
        Context::ComponentKind => {
            for spec in COMPONENTS {
                list.add(spec.name, Kind::Component, spec.help);
            }
        }
        Context::As => list.add("as", Kind::Keyword, &help_of(Meaning::As)),
        Context::Label => list.add_imported_labels(),
        Context::Key(block) => list.add_keys(block),
        Context::Operator(block) => {
            list.add_operators(block);
            list.add_keys(block);
        }
        Context::Operand {
            block,
            entry,
            in_parentheses,
        } => {
            list.add_operands(&Scope::new(block, entry), in_parentheses);
        }
    }
    list.items
}

struct List<'a> {
    view: &'a View<'a>,
    merged: &'a File,
    names: Names<'a>,
    /// What an item replaces.
    word: Span,
    items: Vec<Completion>,
    labels: HashSet<String>,
}

fn in_order<'a>(symbols: &HashMap<&str, Symbol<'a>>) -> Vec<Symbol<'a>> {
    let mut symbols: Vec<Symbol> = symbols.values().copied().collect();
    symbols.sort_by_key(|symbol| symbol.name.span.start);
    symbols
}

impl List<'_> {
    fn add(&mut self, label: &str, kind: Kind, detail: &str) {
        self.add_with(label, "", kind, detail);
    }

    /// Items keep the order in which they are added, and the first of a name hides the others.
    fn add_with(&mut self, label: &str, suffix: &str, kind: Kind, detail: &str) {
        if !self.labels.insert(label.into()) {
            return;
        }
        self.items.push(Completion {
            label: label.into(),
            kind,
            detail: detail.into(),
            edit: TextEdit {
                range: self.view.range(self.word),
                text: format!("{label}{suffix}"),
            },
        });
    }

    fn add_symbol(&mut self, symbol: Symbol, suffix: &str) {
        let kind = match symbol.kind {
            SymbolKind::Parameter => Kind::Parameter,
            SymbolKind::Definition => Kind::Function,
            SymbolKind::Argument => Kind::Variable,
            SymbolKind::Label | SymbolKind::Table => Kind::Label,
        };
        let detail = self.view.text(symbol.declaration).lines().next();
        self.add_with(&symbol.name.text, suffix, kind, detail.unwrap_or_default());
    }

    fn add_blocks(&mut self) {
        for spec in BLOCKS {
            self.add(spec.name, Kind::Keyword, spec.help);
        }
        self.add("IMPORT", Kind::Keyword, IMPORT_HELP);
    }

    /// Shipped names, and the files where the path that is typed so far leads.
    fn add_targets(&mut self) {
        let typed = self.view.text(self.word);
        let path = typed.trim_matches(['"', '\'']);
        if path == typed {
            for (name, text) in SHIPPED {
                self.add(name, Kind::Shipped, summary(text));
            }
        }
        let origin = &self.view.file().origin;
        let Some(folder) = origin.folder() else {
            return;
        };
        let subfolder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let folder = folder.join(subfolder);
        let files = self.view.sources.read_from();
        for name in strategies_in(files, &folder) {
            if origin.path() != Some(&files.resolve(&folder.join(&name))) {
                self.add(&quoted(&format!("{subfolder}{name}")), Kind::File, "a file");
            }
        }
    }

    fn is_imported(&self, symbol: Symbol) -> bool {
        !self.view.file().span.contains(symbol.declaration)
    }

    /// To replace an imported component.
    fn add_imported_labels(&mut self) {
        for label in in_order(&self.names.labels) {
            if self.is_imported(label) {
                self.add_symbol(label, "");
            }
        }
    }

    fn add_keys(&mut self, block: &Block) {
        let rest = self
            .view
            .text(Span::new(self.word.end, self.view.file().span.end));
        let colon = if rest.trim_start_matches(' ').starts_with(':') {
            ""
        } else {
            ": "
        };
        for key in keys_of(block) {
            if block
                .entry(key.name)
                .is_none_or(|entry| entry.key.span == self.word)
            {
                self.add_with(key.name, colon, Kind::Key, key.help);
            }
        }
        // In PARAMS and DEFINE, the keys worth offering are those that replace an imported one.
        let kind = block_spec(block).map(|spec| spec.kind);
        for symbol in in_order(&self.names.values) {
            let suffix = match (kind, symbol.kind) {
                (Some(BlockKind::Params), SymbolKind::Parameter) => colon,
                (Some(BlockKind::Define), SymbolKind::Definition) => "",
                _ => continue,
            };
            if self.is_imported(symbol) {
                self.add_symbol(symbol, suffix);
            }
        }
    }

    fn add_operators(&mut self, block: &Block) {
        if block_spec(block).is_some_and(|spec| spec.kind == BlockKind::Params) {
            self.add(
                "in",
                Kind::Keyword,
                "the range that `tune` searches: `in low..high`",
            );
        }
        self.add("and", Kind::Keyword, "1 if neither side is 0, else 0");
        self.add("or", Kind::Keyword, "0 if both sides are 0, else 1");
    }

    fn add_operands(&mut self, scope: &Scope, in_parentheses: bool) {
        if let Some(key) = scope.key.filter(|_| !in_parentheses) {
            for word in key.words() {
                self.add(word, Kind::Word, key.help);
            }
            if scope.wants_words() || key.kind == KeyKind::File {
                return;
            }
        }
        for argument in scope.arguments() {
            self.add_symbol(argument, "");
        }
        if scope.sees_labels() {
            for label in in_order(&self.names.labels) {
                self.add_symbol(label, "");
            }
        }
        for (name, meaning) in scope.variables() {
            if !self.names.values.contains_key(name) {
                self.add(name, Kind::Variable, &help_of(meaning));
            }
        }
        let unusable = self.unusable(scope);
        for symbol in in_order(&self.names.values) {
            if !unusable.contains(&symbol.name.text) {
                self.add_symbol(symbol, "");
            }
        }
        for function in scope.functions() {
            let detail = format!("{}: {}", function.call, function.help);
            self.add(function.name, Kind::Function, &detail);
        }
        self.add("not", Kind::Keyword, "1 if what follows is 0, else 0");
    }

    /// The author's names that would be an error here. A definition is one if it uses a variable
    /// that is not here, the name that is being defined, or another such definition.
    fn unusable(&self, scope: &Scope) -> HashSet<String> {
        let key = &scope.entry.key;
        if scope.block == Some(BlockKind::Params) {
            let below = Span::new(scope.entry.span.start, self.view.file().span.end);
            let is_unusable = |symbol: &&Symbol| {
                symbol.kind != SymbolKind::Parameter || below.contains(symbol.declaration)
            };
            let unusable = self.names.values.values().filter(is_unusable);
            return unusable.map(|symbol| symbol.name.text.clone()).collect();
        }
        let mut pending = catalog::all_variables();
        pending.push(CELL.name);
        let variables = scope.variables().into_iter().map(|(name, _)| name);
        let here: HashSet<&str> = variables
            .chain(scope.functions().map(|spec| spec.name))
            .collect();
        pending.retain(|name| !here.contains(name) && !self.names.values.contains_key(name));
        if scope.is_definition() {
            pending.push(&key.text);
        }
        let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
        for entry in self.merged.entries_in("DEFINE") {
            for (used, _) in entry.free_names() {
                users.entry(used).or_default().push(&entry.key.text);
            }
        }
        let mut unusable = HashSet::new();
        while let Some(name) = pending.pop() {
            unusable.insert(name.into());
            pending.extend(users.remove(name).unwrap_or_default());
        }
        unusable
    }
}
