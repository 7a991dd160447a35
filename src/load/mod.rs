//! A strategy as users hold it: its text, its checked model, and its evaluator once it has played.

use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result, error};
use crate::eval::Evaluator;
use crate::game::Board;
use crate::lint::diagnose;
use crate::simd::Simd;
use crate::source::{Sources, shipped};
use crate::strategy::{Purpose, StrategyModel, check_as};
use crate::text;
use crate::work::{Observer, Preparing};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A strategy that has no errors. Clones are cheap, and threads can share one. It is compiled once,
/// for its first [`Player`](crate::Player).
///
/// ```
/// let text = "SEARCH { max_depth: 3 }  COMPONENT empty_cells { formula: 10 * count }";
/// let strategy = augur::Strategy::from_text(text)?;
/// assert_eq!(strategy.score("1100000000000000".parse()?)?, 140.0);
/// # Ok::<(), augur::Error>(())
/// ```
#[derive(Clone)]
pub struct Strategy(Arc<Loaded>);

struct Loaded {
    sources: Sources,
    overrides: Vec<(String, f64)>,
    model: StrategyModel,
    evaluator: OnceLock<Arc<Evaluator>>,
}

impl Strategy {
    /// Checks a strategy, with `overrides` in place of those parameters' own values.
    ///
    /// # Errors
    /// [`InvalidStrategy`](crate::ErrorKind::InvalidStrategy) if it has mistakes.
    pub fn new(sources: Sources, overrides: &[(String, f64)]) -> Result<Self> {
        Ok(Self(Arc::new(Loaded {
            model: checked_model(Purpose::Playing, &sources, overrides)?,
            sources,
            overrides: overrides.to_vec(),
            evaluator: OnceLock::new(),
        })))
    }

    /// Loads a strategy's text. The paths in it start from the current folder.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_text(text: &str) -> Result<Self> {
        Self::new(Sources::from_text(text), &[])
    }

    /// Loads a file, and the files that it imports. As on the command line, a path that names no
    /// file may be the name of a shipped strategy.
    ///
    /// # Errors
    /// [`Unreadable`](crate::ErrorKind::Unreadable), or as for [`new`](Self::new).
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Sources::open(path)?, &[])
    }

    /// Loads one of the strategies that are built into augur, such as `champion`.
    ///
    /// # Errors
    /// [`Unreadable`](crate::ErrorKind::Unreadable) if the name is not among
    /// [`shipped_names`](Self::shipped_names).
    pub fn shipped(name: &str) -> Result<Self> {
        Self::new(Sources::shipped(name)?, &[])
    }

    /// The names of the strategies that are built into augur.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        shipped::names()
    }

    /// Its text, and its name.
    pub fn sources(&self) -> &Sources {
        &self.0.sources
    }

    /// The values that were given in place of its parameters' own.
    pub fn overrides(&self) -> &[(String, f64)] {
        &self.0.overrides
    }

    /// The files that it was read from, weights included, for [`Outputs`](crate::files::Outputs).
    pub fn inputs(&self) -> Vec<PathBuf> {
        let weights = self.model().stored_files().filter_map(|file| file.path);
        let mut inputs = self.sources().inputs();
        inputs.extend(weights.map(PathBuf::from));
        inputs
    }

    /// Names its text, with all that it imports and the weights that it reads, as results do.
    pub fn hash(&self) -> String {
        let mut whole = self.sources().text().to_string();
        for file in self.model().stored_files() {
            whole += &format!("\0{:016x}", file.checksum);
        }
        text::hash(&whole)
    }

    /// The warnings and notes that `augur check` gives. Each call finds them afresh, by scoring a
    /// few hundred boards.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let sources = self.sources();
        sources.locate(&diagnose(sources, self.overrides()))
    }

    /// The strategy's score of a board, with no search: the total of `augur eval`. It is exact for
    /// every tile, and far slower than the scoring inside a search.
    ///
    /// # Errors
    /// [`NoFiniteScore`](crate::ErrorKind::NoFiniteScore), as when a formula divides by zero on this
    /// board.
    pub fn score(&self, board: Board) -> Result<f64> {
        let total = self.model().breakdown(board).total;
        if total.is_finite() {
            Ok(total)
        } else {
            Err(no_finite_score(board))
        }
    }

    pub(crate) fn model(&self) -> &StrategyModel {
        &self.0.model
    }

    pub(crate) fn evaluator(&self, simd: Simd, observer: &mut dyn Observer) -> Arc<Evaluator> {
        let compile = || {
            observer.preparing(Preparing::Compiling);
            let evaluator = Evaluator::new(self.model(), simd);
            observer.preparing(Preparing::Compiled);
            Arc::new(evaluator)
        };
        self.0.evaluator.get_or_init(compile).clone()
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.sources().name();
        f.debug_tuple("Strategy").field(&name).finish()
    }
}

pub fn checked_model(
    purpose: Purpose,
    sources: &Sources,
    overrides: &[(String, f64)],
) -> Result<StrategyModel> {
    let checked = check_as(purpose, sources, overrides);
    let mistakes = || Error::invalid_strategy(sources.locate(&checked.diagnostics));
    checked.strategy.ok_or_else(mistakes)
}

#[cold]
pub fn no_finite_score(board: Board) -> Error {
    error!(
        NoFiniteScore,
        "the SCORE formula or a `board` formula gives no finite number on the board {board}; `augur eval` shows its components there:\n{board:#}"
    )
}
