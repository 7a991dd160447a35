//! From a syntax tree to a checked strategy, reporting every independent mistake once.

mod blocks;
mod calls;
mod cells;
mod components;
mod definitions;
mod entries;
mod finite;
mod goal;
mod lists;
mod lower;
mod moves;
mod names;
mod parameters;
mod pruning;
mod score;
mod search;
mod table;
mod work;

pub use entries::Entries;
pub use moves::MOVES_KEYS;
pub use score::SCORE_KEYS;
pub use search::SEARCH_KEYS;
pub use table::TABLE_KEYS;

use super::{
    Component, Kind, Parameter, StrategyModel,
    key::{Choice, FileName},
};
use crate::diagnostic::{Code, Finding, Span};
use crate::files::{Disk, Files};
use crate::source::Sources;
use crate::syntax::{Block, Expr, File};
use definitions::Definition;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub const MAX_COMPONENTS: usize = 256;
/// Parameters and definitions together.
pub const MAX_NAMES: usize = 500;
/// Operations and operands in one formula, with definitions expanded.
pub const MAX_FORMULA_SIZE: usize = 10_000;
/// The same over all of a file's formulas.
pub const MAX_FILE_SIZE: usize = 100_000;
/// The same over its definitions. A chain of them counts each link again at every level.
pub const MAX_DEFINITIONS_SIZE: usize = 3_000_000;
/// Each formula's cost times its inputs, over all components.
pub const MAX_WORK: f64 = 1.5e10;
/// Components that SCORE uses in other ways than adding and scaling: each needs its own tables.
pub const MAX_CURVED_COMPONENTS: usize = 16;
pub const MAX_DIAGNOSTICS: usize = 100;

pub struct Checked {
    pub file: File,
    /// Present if there is no error.
    pub strategy: Option<StrategyModel>,
    pub diagnostics: Vec<Finding>,
}

/// As `check_sources`, for a text whose imports are found from the current folder.
pub fn check(text: &str, overrides: &[(String, f64)]) -> Checked {
    check_sources(&Sources::from_text(text), overrides)
}

/// Checks a strategy, with `overrides` in place of those parameters' own values.
pub fn check_sources(sources: &Sources, overrides: &[(String, f64)]) -> Checked {
    check_as(Purpose::Playing, sources, overrides)
}

/// What a strategy is loaded for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Playing,
    /// The files of weights that it names need not exist yet.
    Training,
}

pub fn check_as(purpose: Purpose, sources: &Sources, overrides: &[(String, f64)]) -> Checked {
    let (file, diagnostics) = sources.parse();
    let mut checker = Checker {
        text: sources.text(),
        sources: Some(sources),
        purpose,
        diagnostics,
        ..Checker::default()
    };
    let strategy = checker.strategy(&file, overrides);
    let mut diagnostics = checker.diagnostics;
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    if let Some(first_dropped) = diagnostics.get(MAX_DIAGNOSTICS) {
        let message = format!("stopping after {MAX_DIAGNOSTICS} errors");
        let notice = Finding::new(
            Code::Limit,
            first_dropped.span,
            message,
            "fix those above, then check again",
        );
        diagnostics.splice(MAX_DIAGNOSTICS.., [notice]);
    }
    Checked {
        strategy: if diagnostics.is_empty() {
            strategy
        } else {
            None
        },
        file,
        diagnostics,
    }
}

/// Its methods give `None` for a part with a mistake, which they have reported.
#[derive(Default)]
pub struct Checker<'a> {
    text: &'a str,
    /// `None` while a flag's value is checked.
    sources: Option<&'a Sources>,
    pub purpose: Purpose,
    diagnostics: Vec<Finding>,
    parameters: Vec<Parameter>,
    definitions: HashMap<String, Rc<Definition>>,
    /// Where each parameter and definition is named.
    declared: HashMap<String, Span>,
    /// Unknown names already reported for the current formula.
    reported: HashSet<String>,
    /// Where each component's label is.
    labels: HashMap<String, Span>,
    /// Each component's label, or an empty one.
    labels_in_order: Vec<String>,
    /// Operations so far, with definitions expanded.
    formulas_size: usize,
    definitions_size: usize,
}

impl Checker<'_> {
    fn strategy(&mut self, file: &File, overrides: &[(String, f64)]) -> Option<StrategyModel> {
        let blocks = self.sort_blocks(file)?;
        self.read_labels(&blocks.components);
        self.read_parameters(&blocks.parameters, overrides);
        self.read_definitions(&blocks.definitions);
        let components = self.components(&blocks.components);
        let search = self.search(blocks.search);
        let moves = self.moves(blocks.moves);
        let score = self.score(blocks.score);
        let tables = self.tables(&blocks.tables);
        let moves = moves?;
        let components = components?;
        let mut search = search?;
        search.ends_on_a_move = (components.iter()).any(|own| own.terms.scores_only_after_moves());
        // A network scores a chance of surviving, and a lost game has none. Against the usual
        // default, the search would take any later risk to dodge the least one now.
        if components.iter().any(|own| own.kind == Kind::Learned) {
            search.rules.loss.get_or_insert(0.0);
        }
        let strategy = StrategyModel {
            search,
            components,
            score: score?,
            fallback_order: moves.fallback_order,
            avoid: moves.avoid,
            ties: moves.ties,
            tables: tables?,
            parameters: std::mem::take(&mut self.parameters),
        };
        self.check_score_is_finite(&strategy)?;
        Some(strategy)
    }

    fn components(&mut self, blocks: &[&Block]) -> Option<Vec<Component>> {
        let components: Vec<_> = blocks.iter().map(|block| self.component(block)).collect();
        let read: Vec<&Component> = components.iter().flatten().collect();
        self.check_work(&read)?;
        let reported = self.diagnostics.len();
        for component in read {
            self.check_component_is_finite(component);
        }
        if self.diagnostics.len() > reported {
            return None;
        }
        components.into_iter().collect()
    }

    pub fn report<T>(&mut self, diagnostic: Finding) -> Option<T> {
        self.diagnostics.push(diagnostic);
        None
    }

    pub fn error<T>(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report(Finding::new(code, span, message, help))
    }

    fn repeated(&mut self, what: &str, again: Span, first: Span, help: &str) {
        let diagnostic = Finding::new(Code::Repeated, again, format!("{what} appears twice"), help);
        self.diagnostics
            .push(diagnostic.related(first, "first here"));
    }

    /// Where the file of a [`FileName`] is to be read.
    pub fn files(&self) -> &dyn Files {
        self.sources.map_or(&Disk, Sources::read_from)
    }

    pub fn file_name(&mut self, expr: &Expr) -> Option<FileName> {
        let Some(written) = expr.text().filter(|written| !written.is_empty()) else {
            let help = "write it in quotes; it is found from this file's folder";
            return self.error(Code::BadValue, expr.span, "expected a file's name", help);
        };
        let folder = self
            .sources
            .and_then(|sources| sources.folder_of(expr.span));
        Some(FileName {
            path: folder.map(|folder| folder.join(written)),
            span: expr.span,
        })
    }

    /// Reads a value that is one of a few words.
    pub fn choice<T: Choice>(&mut self, expr: &Expr) -> Option<T> {
        match T::WORDS.iter().position(|word| expr.is_word(word)) {
            Some(chosen) => Some(T::VALUES[chosen]),
            None => self.report(names::unknown(
                Code::BadValue,
                "value",
                expr.span,
                self.text,
                T::WORDS,
            )),
        }
    }
}

/// Lowers a formula of the board words, finite or not.
#[cfg(test)]
pub fn unchecked_board_formula(formula: &str) -> super::formula::Formula {
    let (file, _) = crate::syntax::parse(&format!("SCORE {{ formula: {formula} }}"));
    let expr = file.blocks[0].expr("formula").unwrap();
    Checker::default().formula_with_board(expr, &[]).unwrap()
}
