//! What each name in a file stands for. It works on tokens, so half-written values count too.

use crate::diagnostic::Span;
use crate::strategy::catalog::{self, BLOCKS, BOARD_WORDS, CELL, COMPONENTS, FUNCTIONS, WHEN};
use crate::strategy::catalog::{BlockKind, BlockSpec, ComponentSpec, FunctionSpec};
use crate::strategy::catalog::{KeyKind, KeySpec, Variable};
use crate::syntax::{Block, Entry, File, Name, Token, TokenKind};
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Import,
    As,
    Block(&'static BlockSpec),
    Component(&'static ComponentSpec),
    Key(&'static KeySpec),
    /// One of the words that this key's value may hold.
    Word(&'static KeySpec),
    Variable(&'static Variable),
    /// A variable that a definition takes from the formula that uses it.
    Borrowed(&'static str),
    Function(&'static FunctionSpec),
    Own(Symbol<'a>),
}

/// A name of the author's, with a place that declares it.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub kind: SymbolKind,
    pub name: &'a Name,
    /// The entry, or the block's header.
    pub declaration: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SymbolKind {
    Parameter,
    Definition,
    Argument,
    Label,
    Table,
}

impl<'a> Symbol<'a> {
    pub fn of_entry(block: &Block, entry: &'a Entry) -> Option<Self> {
        let kind = match block_spec(block)?.kind {
            BlockKind::Params => SymbolKind::Parameter,
            BlockKind::Define => SymbolKind::Definition,
            _ => return None,
        };
        Some(Self {
            kind,
            name: &entry.key,
            declaration: entry.span,
        })
    }

    pub fn of_label(block: &'a Block) -> Option<Self> {
        let is_table = block.keyword.is("TABLE");
        Some(Self {
            kind: if is_table {
                SymbolKind::Table
            } else {
                SymbolKind::Label
            },
            name: block.label()?,
            declaration: block.header(),
        })
    }

    /// Whether they are one name. One file's declaration replaces another's, so both count.
    pub fn is(self, other: Symbol) -> bool {
        use SymbolKind::{Argument, Definition, Parameter};
        self.name.text == other.name.text
            && match (self.kind, other.kind) {
                (Parameter | Definition, Parameter | Definition) => true,
                (Argument, Argument) => self.declaration == other.declaration,
                (ours, theirs) => ours == theirs,
            }
    }
}

pub fn block_spec(block: &Block) -> Option<&'static BlockSpec> {
    BLOCKS.iter().find(|spec| block.keyword.is(spec.name))
}

pub fn component_spec(block: &Block) -> Option<&'static ComponentSpec> {
    if block_spec(block)?.kind != BlockKind::Component {
        return None;
    }
    let kind = block.words.first()?;
    COMPONENTS.iter().find(|spec| kind.is(spec.name))
}

/// The keys that a block may have.
pub fn keys_of(block: &Block) -> Vec<&'static KeySpec> {
    match (component_spec(block), block_spec(block)) {
        (Some(component), _) => component.keys.iter().chain([&WHEN.spec]).collect(),
        (None, Some(spec)) => spec.keys.iter().collect(),
        (None, None) => Vec::new(),
    }
}

/// The author's names, each as the declaration that counts once imports are merged.
#[derive(Default)]
pub struct Names<'a> {
    /// Parameters and definitions.
    pub values: HashMap<&'a str, Symbol<'a>>,
    pub labels: HashMap<&'a str, Symbol<'a>>,
}

impl<'a> Names<'a> {
    pub fn new(merged: &'a File) -> Self {
        let mut names = Self::default();
        for block in &merged.blocks {
            for symbol in block
                .entries
                .iter()
                .filter_map(|entry| Symbol::of_entry(block, entry))
            {
                names.values.entry(&symbol.name.text).or_insert(symbol);
            }
            if let Some(symbol) = Symbol::of_label(block)
                && symbol.kind == SymbolKind::Label
            {
                names.labels.entry(&symbol.name.text).or_insert(symbol);
            }
        }
        names
    }

    /// Every name in `file` that has a meaning, in order. `tokens` are the file's.
    pub fn words(&self, file: &'a File, tokens: &[Token]) -> Vec<(Span, Meaning<'a>)> {
        let mut words = Vec::new();
        for import in &file.imports {
            let start = import.span.start;
            words.push((Span::new(start, start + "IMPORT".len()), Meaning::Import));
        }
        for block in &file.blocks {
            words.extend(header_words(block));
            for entry in &block.entries {
                self.add_entry(block, entry, tokens, &mut words);
            }
        }
        words.sort_by_key(|(span, _)| span.start);
        words
    }

    fn add_entry(
        &self,
        block: &'a Block,
        entry: &'a Entry,
        tokens: &[Token],
        words: &mut Vec<(Span, Meaning<'a>)>,
    ) {
        let scope = Scope::new(block, entry);
        let key = Symbol::of_entry(block, entry).map(Meaning::Own);
        if let Some(meaning) = key.or(scope.key.map(Meaning::Key)) {
            words.push((entry.key.span, meaning));
        }
        let first = tokens.partition_point(|token| token.span.start < entry.key.span.end);
        let rest = tokens[first..].iter();
        for token in rest.take_while(|token| token.span.end <= entry.span.end) {
            if token.kind == TokenKind::Name
                && let Some(meaning) = scope.resolve(token.text, self)
            {
                words.push((token.span, meaning));
            }
        }
    }
}

fn header_words(block: &Block) -> Vec<(Span, Meaning<'_>)> {
    let Some(spec) = block_spec(block) else {
        return Vec::new();
    };
    let mut words = vec![(block.keyword.span, Meaning::Block(spec))];
    if let Some(component) = component_spec(block) {
        words.push((block.words[0].span, Meaning::Component(component)));
    }
    if let Some(word) = block.words.get(1).filter(|word| word.is("as")) {
        words.push((word.span, Meaning::As));
    }
    if let Some(label) = Symbol::of_label(block) {
        words.push((label.name.span, Meaning::Own(label)));
    }
    words
}

/// The names that one entry's value may use.
pub struct Scope<'a> {
    pub block: Option<BlockKind>,
    pub key: Option<&'static KeySpec>,
    pub entry: &'a Entry,
}

impl<'a> Scope<'a> {
    pub fn new(block: &Block, entry: &'a Entry) -> Self {
        Self {
            block: block_spec(block).map(|spec| spec.kind),
            key: keys_of(block)
                .into_iter()
                .find(|key| entry.key.is(key.name)),
            entry,
        }
    }

    pub fn is_definition(&self) -> bool {
        self.block == Some(BlockKind::Define)
    }

    fn sees_board(&self) -> bool {
        self.is_definition() || self.key.is_some_and(KeySpec::sees_board)
    }

    pub fn sees_labels(&self) -> bool {
        self.block == Some(BlockKind::Score) && self.sees_board()
    }

    /// Whether the value is made of the key's words, and is not a formula.
    pub fn wants_words(&self) -> bool {
        self.key.is_some_and(|key| {
            !key.words().is_empty() && matches!(key.kind, KeyKind::Choice(_) | KeyKind::Other)
        })
    }

    pub fn arguments(&self) -> impl Iterator<Item = Symbol<'a>> {
        self.entry.arguments().iter().map(|name| Symbol {
            kind: SymbolKind::Argument,
            name,
            declaration: self.entry.span,
        })
    }

    /// The catalog's variables that it may use.
    pub fn variables(&self) -> Vec<(&'static str, Meaning<'a>)> {
        if self.is_definition() {
            let all = catalog::all_variables().into_iter();
            return all.map(|name| (name, Meaning::Borrowed(name))).collect();
        }
        let own = self.key.map_or(&[][..], |key| key.variables);
        let board = if self.sees_board() { BOARD_WORDS } else { &[] };
        let all = own.iter().chain(board);
        all.map(|variable| (variable.name, Meaning::Variable(variable)))
            .collect()
    }

    pub fn functions(&self) -> impl Iterator<Item = &'static FunctionSpec> {
        let sees_board = self.sees_board();
        FUNCTIONS
            .iter()
            .filter(move |function| sees_board || function.name != CELL.name)
    }

    /// In the checker's order: the author's names hide the board words.
    fn resolve(&self, name: &str, names: &Names<'a>) -> Option<Meaning<'a>> {
        if let Some(argument) = self.arguments().find(|argument| argument.name.text == name) {
            return Some(Meaning::Own(argument));
        }
        if let Some(key) = self.key
            && key
                .words()
                .iter()
                .any(|word| word.eq_ignore_ascii_case(name))
        {
            return Some(Meaning::Word(key));
        }
        if self.sees_labels()
            && let Some(&label) = names.labels.get(name)
        {
            return Some(Meaning::Own(label));
        }
        if let Some(&symbol) = names.values.get(name) {
            return Some(Meaning::Own(symbol));
        }
        if let Some(function) = self
            .functions()
            .find(|function| function.name.eq_ignore_ascii_case(name))
        {
            return Some(Meaning::Function(function));
        }
        let mut variables = self.variables().into_iter();
        variables
            .find(|&(known, _)| known == name)
            .map(|(_, meaning)| meaning)
    }
}

/// The word that the cursor is in, or just after.
pub fn word_at<'a>(words: &[(Span, Meaning<'a>)], offset: usize) -> Option<(Span, Meaning<'a>)> {
    words
        .iter()
        .copied()
        .rfind(|(span, _)| span.contains(Span::at(offset)))
}
