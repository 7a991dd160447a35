//! From a syntax tree to a checked strategy, reporting every independent mistake once.

mod blocks;
mod components;
mod definitions;
mod finite;
mod lower;
mod moves;
mod names;
mod parameters;
mod score;
mod search;

pub use search::parse_pruning;

use super::{Parameter, Strategy};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{self, Block, File};
use definitions::Definition;
use std::collections::{HashMap, HashSet};

pub const MAX_COMPONENTS: usize = 256;
/// Parameters and definitions together.
pub const MAX_NAMES: usize = 500;
/// Operations and operands in one formula, with definitions expanded.
pub const MAX_FORMULA_SIZE: usize = 10_000;
/// The same over a whole file.
pub const MAX_FILE_SIZE: usize = 100_000;
/// Components that SCORE uses in other ways than adding and scaling: each needs its own tables.
pub const MAX_CURVED_COMPONENTS: usize = 16;
pub const MAX_DIAGNOSTICS: usize = 100;

pub struct Checked {
    pub file: File,
    /// Present if there is no error.
    pub strategy: Option<Strategy>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks a strategy's text, with `overrides` in place of those parameters' own values.
pub fn check(text: &str, overrides: &[(String, f64)]) -> Checked {
    let (file, diagnostics) = syntax::parse(text);
    let mut checker = Checker {
        text,
        diagnostics,
        ..Checker::default()
    };
    let strategy = checker.strategy(&file, overrides);
    let mut diagnostics = checker.diagnostics;
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    if let Some(first_dropped) = diagnostics.get(MAX_DIAGNOSTICS) {
        let message = format!("stopping after {MAX_DIAGNOSTICS} errors");
        let notice = Diagnostic::new(
            Code::Limit,
            first_dropped.span,
            message,
            "fix those above, then check again",
        );
        diagnostics.splice(MAX_DIAGNOSTICS.., [notice]);
    }
    Checked {
        strategy: strategy.filter(|_| diagnostics.is_empty()),
        file,
        diagnostics,
    }
}

/// Its methods give `None` for a part with a mistake, which they have reported.
#[derive(Default)]
struct Checker<'a> {
    text: &'a str,
    diagnostics: Vec<Diagnostic>,
    parameters: Vec<Parameter>,
    definitions: HashMap<String, Definition>,
    /// Where each parameter and definition is named.
    declared: HashMap<String, Span>,
    /// Unknown names already reported for the current formula.
    reported: HashSet<String>,
    total_size: usize,
}

impl Checker<'_> {
    fn strategy(&mut self, file: &File, overrides: &[(String, f64)]) -> Option<Strategy> {
        let blocks = self.sort_blocks(file)?;
        self.read_parameters(&blocks.parameters, overrides);
        self.read_definitions(&blocks.definitions);
        let components: Vec<_> = blocks
            .components
            .iter()
            .map(|block| self.component(block))
            .collect();
        let search = self.search(blocks.search);
        let fallback_order = self.fallback_order(blocks.moves);
        let score = self.score(blocks.score, &blocks.components);
        let strategy = Strategy {
            search: search?,
            components: components.into_iter().collect::<Option<_>>()?,
            score: score?,
            fallback_order: fallback_order?,
            parameters: std::mem::take(&mut self.parameters),
        };
        self.check_score_is_finite(&strategy)?;
        Some(strategy)
    }

    fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.diagnostics.push(diagnostic);
        None
    }

    fn error<T>(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report(Diagnostic::new(code, span, message, help))
    }

    fn repeated(&mut self, what: &str, again: Span, first: Span, help: &str) {
        let diagnostic =
            Diagnostic::new(Code::Repeated, again, format!("{what} appears twice"), help);
        self.diagnostics
            .push(diagnostic.related(first, "first here"));
    }

    /// Reads an optional key: `default` if it is absent, `None` if it has a mistake.
    fn optional<T>(
        &mut self,
        block: Option<&Block>,
        key: &str,
        default: T,
        read: impl FnOnce(&mut Self, &syntax::Expr) -> Option<T>,
    ) -> Option<T> {
        match block.and_then(|block| block.entry(key)) {
            Some(entry) => read(self, &entry.value.as_ref()?.expr),
            None => Some(default),
        }
    }

    /// Reads a value that is one of a few words.
    fn choice<T: Copy>(&mut self, expr: &syntax::Expr, choices: &[(&'static str, T)]) -> Option<T> {
        let chosen = choices
            .iter()
            .find(|(word, _)| expr.is_word(word))
            .map(|&(_, choice)| choice);
        chosen.or_else(|| {
            let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
            self.report(names::unknown(
                Code::BadValue,
                "value",
                expr.span,
                self.text,
                &words,
            ))
        })
    }
}
