//! The flags that choose who judges moves.

use super::entrant::inputs_of;
use super::flags::SearchFlags;
use super::input::Source;
use super::output;
use crate::review::{DEFAULT_DEPTH, DEFAULT_JUDGE, Judge};
use crate::strategy::Strategy;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct JudgeFlags {
    /// The strategy that judges [default: champion, at depth 7]
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchFlags,
}

/// A judge's strategy, checked but not yet compiled, since its tables may take long.
pub struct Appointed<'a> {
    flags: &'a JudgeFlags,
    source: Source,
    strategy: Strategy,
    /// Set if neither a flag nor a named strategy says how long to search.
    default_depth: Option<u32>,
}

impl JudgeFlags {
    pub fn open(&self) -> Result<Appointed<'_>> {
        let source = Source::open(self.with.as_deref().unwrap_or(Path::new(DEFAULT_JUDGE)))?;
        let strategy = source.strategy(&self.search.parameters.set)?;
        let options = self.search.options();
        let has_budget =
            options.depth.is_some() || options.time.is_some() || options.nodes.is_some();
        Ok(Appointed {
            flags: self,
            source,
            strategy,
            default_depth: (self.with.is_none() && !has_budget).then_some(DEFAULT_DEPTH),
        })
    }
}

impl Appointed<'_> {
    /// The files that it is read from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        inputs_of(&self.source, &self.strategy)
    }

    /// Such as "champion at depth 7 (4 moves)".
    pub fn name(&self) -> String {
        match self.default_depth.or(self.flags.search.options().depth) {
            Some(depth) => format!("{} at {}", self.source.name, output::depth(depth)),
            None => self.source.name.clone(),
        }
    }

    /// `four_chance` is the game's, if that is known. `--four-chance` comes before it.
    pub fn judge(&self, four_chance: Option<f64>) -> Result<Judge> {
        let mut strategy = self.strategy.clone();
        let rules = &mut strategy.search.rules;
        rules.four_chance = four_chance.unwrap_or(rules.four_chance);
        let loss = rules.loss;
        let mut options = self.flags.search.options();
        options.orient = true;
        options.depth = options.depth.or(self.default_depth);
        let engine = self.flags.search.compile(strategy)?.with(options);
        Ok(Judge::new(engine, loss))
    }
}
