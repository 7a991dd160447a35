//! Endgame tables: solves a strategy's TABLE blocks, and keeps them in a [`Cache`].
//!
//! A [`Player`](crate::Player) solves what it lacks by itself. [`Cache::solve`] does so ahead of play.

// `numbering` gives each board a place, `solver` finds the chances, `page` and `file` store them,
// `build` joins those, `cache` owns the folder, and `probe` reads. `loose` has its own of each, for
// walls that may move. Both solvers work through a `journal`. `docs/tables.md` has the rules.

mod build;
mod cache;
mod file;
mod journal;
mod loose;
mod numbering;
mod page;
mod probe;
mod solve;
mod solver;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use build::Needs;
pub use cache::{Cache, CachedTable};
pub(crate) use loose::Fitted;
pub use solve::SolvedTable;

use crate::error::Result;
use crate::game::Board;
use crate::strategy::Table;
use crate::work::{Cancel, Preparing};
use cache::Checking;
use probe::{Chances, OpenTable, best_of};
use std::{path::PathBuf, sync::Arc};

#[derive(Clone, Debug, Default)]
pub(crate) struct SolveOptions {
    /// `None` is `AUGUR_CACHE`, or else the platform's cache folder.
    pub cache: Option<PathBuf>,
    /// 0 is one for each core.
    pub threads: usize,
    pub cancel: Cancel,
}

/// A table's verdict on a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Answer {
    /// Its place among the strategy's tables.
    pub table: usize,
    pub chances: Chances,
}

/// A strategy's tables, ready to be asked by any number of threads. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct OpenTables(Arc<[OpenTable]>);

impl OpenTables {
    /// Maps the tables that are cached, and solves the others.
    pub fn open(
        tables: &[Table],
        four_chance: f64,
        options: &SolveOptions,
        observer: &mut dyn FnMut(Preparing),
    ) -> Result<Self> {
        let mut open = Vec::new();
        for table in tables {
            let cache = Cache::locate(options.cache.as_deref())?;
            let fetched = cache.fetch(table, four_chance, Checking::AsNeeded, options, observer)?;
            open.push(OpenTable::new(table, fetched.solved)?);
        }
        Ok(Self(open.into()))
    }

    /// Maps the tables that are cached and whole, and leaves the others out. It never waits.
    pub fn cached(tables: &[Table], four_chance: f64, cache: &Cache) -> Self {
        let open = |table| OpenTable::new(table, cache.find(table, four_chance)?).ok();
        Self(tables.iter().filter_map(open).collect())
    }

    /// The one at this place, as an [`Answer`] has it.
    pub fn table(&self, place: usize) -> &Table {
        &self.0[place].table
    }

    /// The answer of the first table whose best chance is above its `trust`. It fails if a file is
    /// damaged.
    pub fn probe(&self, position: Board) -> Result<Option<Answer>> {
        if self.is_empty() {
            return Ok(None);
        }
        let images = position.images();
        for (table, open) in self.0.iter().enumerate() {
            if let Some(chances) = open.chances(position, &images)?
                && best_of(chances) > open.table.trust
            {
                return Ok(Some(Answer { table, chances }));
            }
        }
        Ok(None)
    }

    /// The first table with a `bonus` that the position fits. A search of it adds that to its scores.
    #[inline]
    pub fn with_bonus(&self, position: Board) -> Option<Fitted<'_>> {
        let mut tables = self.0.iter().filter(|open| open.table.bonus > 0.0);
        tables.find_map(|open| Fitted::new(&open.table, &open.solved, position, &position.images()))
    }

    pub fn label(&self, table: usize) -> Arc<str> {
        self.0[table].label.clone()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
