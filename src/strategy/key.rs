//! The keys of a block. A `Key<T>` describes itself to the catalog, and reads its value as a `T`.

use super::check::Checker;
use super::{BoardFormula, formula::Formula};
use crate::diagnostic::Span;
use crate::syntax::Expr;
use std::path::PathBuf;

/// A name that a formula may use.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: &'static str,
    pub meaning: &'static str,
}

impl Variable {
    pub const fn new(name: &'static str, meaning: &'static str) -> Self {
        Self { name, meaning }
    }
}

/// What a key's value is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyKind {
    /// A formula of the key's own variables.
    Formula,
    /// A formula of the key's own variables and the board words.
    BoardFormula,
    /// A formula of the board words that holds or does not.
    Condition,
    Number,
    /// 4 rows of 4 numbers.
    Grid,
    /// A list of `[row, column]`.
    Cells,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A file's name, in quotes.
    File,
    /// Something of the key's own, which its help describes.
    Other,
}

/// A key as the catalog lists it.
#[derive(Clone, Copy, Debug)]
pub struct KeySpec {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: KeyKind,
    /// In the order in which their values are passed to the formula.
    pub variables: &'static [Variable],
    /// Those of a key that is no plain choice.
    words: &'static [&'static str],
}

impl KeySpec {
    /// Whether its formula may use `cell` and the other board words.
    pub fn sees_board(&self) -> bool {
        matches!(self.kind, KeyKind::BoardFormula | KeyKind::Condition)
    }

    /// The bare words that its value may hold, such as `none` or `left`.
    pub fn words(&self) -> &'static [&'static str] {
        match self.kind {
            KeyKind::Choice(words) => words,
            _ => self.words,
        }
    }

    pub fn variable_names(&self) -> Vec<&'static str> {
        self.variables.iter().map(|own| own.name).collect()
    }
}

/// Gives `None` for a value with a mistake, which it has reported.
type Read<T> = fn(&mut Checker, &KeySpec, &Expr) -> Option<T>;

pub struct Key<T> {
    pub spec: KeySpec,
    pub(super) read: Read<T>,
}

/// A type whose values are written as words.
pub trait Choice: Copy + 'static {
    const WORDS: &[&str];
    /// The value of each of `WORDS`.
    const VALUES: &[Self];
}

/// The value of a key that names a file.
#[derive(Clone, Debug)]
pub struct FileName {
    /// From the folder of the strategy file that names it. A shipped strategy has no folder.
    pub path: Option<PathBuf>,
    pub span: Span,
}

impl<T> Key<T> {
    /// A key with a reader of its own.
    pub(super) const fn custom(name: &'static str, help: &'static str, read: Read<T>) -> Self {
        let spec = KeySpec {
            name,
            help,
            kind: KeyKind::Other,
            variables: &[],
            words: &[],
        };
        Self { spec, read }
    }

    pub(super) const fn of_kind(mut self, kind: KeyKind) -> Self {
        self.spec.kind = kind;
        self
    }

    pub(super) const fn with_words(mut self, words: &'static [&'static str]) -> Self {
        self.spec.words = words;
        self
    }

    pub(super) const fn with_variables(mut self, variables: &'static [Variable]) -> Self {
        self.spec.variables = variables;
        self
    }
}

impl Key<Formula> {
    pub const fn formula(
        name: &'static str,
        help: &'static str,
        variables: &'static [Variable],
    ) -> Self {
        let read: Read<_> = |checker, key, expr| checker.formula(expr, &key.variable_names());
        Self::custom(name, help, read)
            .of_kind(KeyKind::Formula)
            .with_variables(variables)
    }
}

impl Key<BoardFormula> {
    pub const fn board_formula(name: &'static str, help: &'static str) -> Self {
        Self::custom(name, help, |checker, _, expr| checker.board_formula(expr))
            .of_kind(KeyKind::BoardFormula)
    }

    pub const fn condition(name: &'static str, help: &'static str) -> Self {
        Self::board_formula(name, help).of_kind(KeyKind::Condition)
    }
}

impl Key<f64> {
    pub const fn number(name: &'static str, help: &'static str) -> Self {
        Self::custom(name, help, |checker, _, expr| checker.constant(expr)).of_kind(KeyKind::Number)
    }
}

impl Key<[f64; 16]> {
    pub const fn grid(name: &'static str, help: &'static str) -> Self {
        Self::custom(name, help, |checker, _, expr| checker.grid(expr)).of_kind(KeyKind::Grid)
    }
}

impl Key<Vec<usize>> {
    /// Different cells, numbered in reading order.
    pub const fn cells(name: &'static str, help: &'static str) -> Self {
        Self::custom(name, help, |checker, _, expr| checker.cells(expr)).of_kind(KeyKind::Cells)
    }
}

impl<T: Choice> Key<T> {
    pub const fn choice(name: &'static str, help: &'static str) -> Self {
        Self::custom(name, help, |checker, _, expr| checker.choice(expr))
            .of_kind(KeyKind::Choice(T::WORDS))
    }
}
