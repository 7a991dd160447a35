//! Endgame tables: solves TABLE blocks exactly, caches them, and looks positions up.
//!
//! `layout` gives each board a place, `solver` finds the chances, `page` and `file` store them,
//! `build` joins those, `cache` owns the folder, and `probe` reads. `docs/tables.md` has the rules.

mod build;
mod cache;
mod file;
mod layout;
mod page;
mod probe;
mod solver;
#[cfg(test)]
mod tests;
mod vector;

pub use build::Needs;
pub use cache::{Cache, Checking, Listed};

use crate::cancel::Cancel;
use crate::game::Board;
use crate::strategy::Table;
use crate::text::compact;
use anyhow::Result;
use probe::{Chances, OpenTable, best_of};
use std::{path::PathBuf, sync::Arc};

#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// `None` is `AUGUR_CACHE`, or else the platform's cache folder.
    pub cache: Option<PathBuf>,
    /// 0 is one for each core.
    pub threads: usize,
    pub cancel: Cancel,
}

/// What happens to a table that is not ready. A cached one causes none of these.
#[derive(Clone, Debug)]
pub enum Progress<'a> {
    /// Its file cannot be used, so it will be solved again.
    Unusable {
        label: &'a str,
        why: String,
    },
    /// Another process is solving it.
    Waiting {
        label: &'a str,
    },
    Started {
        label: &'a str,
        boards: u64,
        needs: Needs,
    },
    /// The share of the work that is done, from 0 to 1.
    Advanced {
        share: f64,
    },
    Finished {
        label: &'a str,
        bytes: u64,
    },
}

/// A table's verdict on a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// Its place among the strategy's tables.
    pub table: usize,
    pub chances: Chances,
}

/// A strategy's tables, ready to be asked by any number of threads. Clones share them.
#[derive(Clone, Default)]
pub struct Tables(Arc<[OpenTable]>);

impl Tables {
    /// Maps the tables that are cached, and solves the others.
    pub fn open(
        tables: &[Table],
        four_chance: f64,
        options: &SolveOptions,
        observer: &mut dyn FnMut(Progress),
    ) -> Result<Self> {
        let mut open = Vec::new();
        for table in tables {
            let cache = Cache::locate(options.cache.as_deref())?;
            let fetched = cache.fetch(table, four_chance, Checking::AsNeeded, options, observer)?;
            open.push(OpenTable {
                table: table.clone(),
                solved: fetched.solved,
            });
        }
        Ok(Self(open.into()))
    }

    /// The answer of the first table whose best chance is above its `trust`. It fails if a file is
    /// damaged.
    pub fn probe(&self, position: Board) -> Result<Option<Answer>> {
        if self.is_empty() {
            return Ok(None);
        }
        let images = position.images();
        for (table, open) in self.0.iter().enumerate() {
            if let Some(chances) = open.chances(&images)?
                && best_of(chances) > open.table.trust
            {
                return Ok(Some(Answer { table, chances }));
            }
        }
        Ok(None)
    }

    pub fn label(&self, table: usize) -> &str {
        &self.0[table].table.label
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// "310 kB", "1.2 GB".
pub fn size_text(bytes: u64) -> String {
    let bytes = bytes as f64;
    let (scale, unit) = match bytes {
        ..1e6 => (1e3, "kB"),
        ..1e9 => (1e6, "MB"),
        _ => (1e9, "GB"),
    };
    format!("{} {unit}", compact(bytes / scale, 3))
}
