//! Solving ahead of play, as `augur solve` does.

use super::SolveOptions;
use super::cache::{Cache, Checking};
use crate::error::{Result, check_range, ensure};
use crate::load::Strategy;
use crate::work::{Host, Preparing};
use serde::Serialize;
use web_time::Instant;

/// A table that is ready. It serialises as `augur solve --json` has it.
#[derive(Clone, Debug, Serialize)]
pub struct SolvedTable {
    /// Its label.
    pub table: String,
    /// The ways to fill its free cells or, if its walls are loose, the most boards that it holds.
    pub boards: u64,
    /// Its file's size.
    pub bytes: u64,
    /// How long it took to solve, or to check.
    pub seconds: f64,
    /// Whether it was solved already.
    pub cached: bool,
}

impl Cache {
    /// Solves each of a strategy's tables that is missing or damaged, for `four_chance` or else the
    /// strategy's own. `each` sees each table as it is ready.
    ///
    /// # Errors
    /// [`Table`](crate::ErrorKind::Table), [`Cancelled`](crate::ErrorKind::Cancelled),
    /// [`InvalidSetting`](crate::ErrorKind::InvalidSetting), or those of `each`.
    pub fn solve(
        &self,
        strategy: &Strategy,
        four_chance: Option<f64>,
        host: &mut Host,
        mut each: impl FnMut(&SolvedTable) -> Result<()>,
    ) -> Result<Vec<SolvedTable>> {
        let model = strategy.model();
        let four_chance = four_chance.unwrap_or(model.search.rules.four_chance);
        check_range("four_chance", four_chance, 0.0..=1.0)?;
        let options = SolveOptions {
            cache: None,
            threads: host.threads.max(1),
            cancel: host.cancel.clone(),
        };
        let mut tables = Vec::new();
        for table in &model.tables {
            let start = Instant::now();
            let tell = &mut |step: Preparing| host.observer.preparing(step);
            let fetched = self.fetch(table, four_chance, Checking::Everything, &options, tell)?;
            ensure!(
                !host.cancel.is_cancelled(),
                Cancelled,
                "solving was cancelled"
            );
            let solved = SolvedTable {
                table: table.label.clone(),
                boards: table.boards() as u64,
                bytes: fetched.solved.size(),
                seconds: start.elapsed().as_secs_f64(),
                cached: fetched.was_cached,
            };
            each(&solved)?;
            tables.push(solved);
        }
        Ok(tables)
    }
}
