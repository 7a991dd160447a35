use super::{Board, Diagnostic, Error, ErrorKind};
use crate::play::{Engine, NoFiniteScore, SearchOptions};
use crate::shipped::SHIPPED;
use crate::simd::Simd;
use crate::source::Sources;
use crate::strategy::{self, check_sources};
use crate::{diagnostic::quoted_list, lint::diagnose_sources};
use std::{fmt, path::Path, sync::Arc};

/// A strategy, checked and compiled. Clones are cheap, and threads can share one.
///
/// ```
/// let text = "SEARCH { max_depth: 3 }  COMPONENT empty_cells { formula: 10 * count }";
/// let strategy = augur::Strategy::from_text(text)?;
/// assert_eq!(strategy.score("1100000000000000".parse()?)?, 140.0);
/// # Ok::<(), augur::Error>(())
/// ```
#[derive(Clone)]
pub struct Strategy(pub(super) Arc<Loaded>);

pub(super) struct Loaded {
    sources: Sources,
    pub model: strategy::Strategy,
    pub engine: Engine,
}

impl Strategy {
    /// Loads a strategy's text. The paths in it start from the current folder.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidStrategy`] if it has mistakes.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Self::load(Sources::from_text(text))
    }

    /// Loads a file, and the files that it imports. As on the command line, a path that names no
    /// file may be the name of a shipped strategy.
    ///
    /// # Errors
    /// [`ErrorKind::Unreadable`] or [`ErrorKind::InvalidStrategy`].
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        match Sources::open(path.as_ref()) {
            Ok(sources) => Self::load(sources),
            Err(diagnostic) => Err(Error::new(ErrorKind::Unreadable, diagnostic.message)),
        }
    }

    /// Loads one of the strategies that are built into augur, such as `champion`.
    ///
    /// # Errors
    /// [`ErrorKind::Unreadable`] if the name is not among [`shipped_names`](Self::shipped_names).
    pub fn shipped(name: &str) -> Result<Self, Error> {
        let Some(sources) = Sources::shipped(name) else {
            let names = quoted_list(Self::shipped_names());
            let message = format!("no shipped strategy is called {name:?}; there are {names}");
            return Err(Error::new(ErrorKind::Unreadable, message));
        };
        Self::load(sources)
    }

    /// The names of the strategies that are built into augur.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        SHIPPED.iter().map(|&(name, _)| name)
    }

    fn load(sources: Sources) -> Result<Self, Error> {
        let checked = check_sources(&sources, &[]);
        let Some(model) = checked.strategy else {
            let errors = checked.diagnostics.iter();
            let errors = errors.map(|error| Diagnostic::new(error, &sources));
            return Err(Error::invalid_strategy(errors.collect()));
        };
        let simd = Simd::from_environment()
            .map_err(|cause| Error::new(ErrorKind::InvalidSetting, cause))?;
        let engine = Engine::new(model.clone(), SearchOptions::default(), simd);
        Ok(Self(Arc::new(Loaded {
            sources,
            model,
            engine,
        })))
    }

    /// The warnings and notes that `augur check` gives. Each call finds them afresh, by scoring a
    /// few hundred boards.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let sources = &self.0.sources;
        diagnose_sources(sources, &[])
            .iter()
            .map(|diagnostic| Diagnostic::new(diagnostic, sources))
            .collect()
    }

    /// The strategy's score of a board, with no search: the total of `augur eval`. It is exact for
    /// every tile, and far slower than the scoring inside a search.
    ///
    /// # Errors
    /// [`ErrorKind::NoFiniteScore`], as when a formula divides by zero on this board.
    pub fn score(&self, board: Board) -> Result<f64, Error> {
        let total = self.0.model.breakdown(board.0).total;
        if total.is_finite() {
            Ok(total)
        } else {
            Err(Error::new(ErrorKind::NoFiniteScore, NoFiniteScore(board.0)))
        }
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = &self.0.sources.root().name;
        f.debug_tuple("Strategy").field(name).finish()
    }
}
