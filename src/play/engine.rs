//! A strategy, compiled and ready to play.

use super::Player;
use super::preference::Preference;
use crate::cancel::Cancel;
use crate::eval::Evaluator;
use crate::game::{Board, Symmetry};
use crate::rules::{MAX_DEPTH, Pruning};
use crate::search::ONE_TURN;
use crate::simd::Simd;
use crate::strategy::{SearchSettings, Strategy, formula::Formula};
use crate::tables::Tables;
use anyhow::Result;
use std::{sync::Arc, time::Duration};

/// What a caller changes about a strategy's SEARCH block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchOptions {
    pub depth: Option<u32>,
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub pruning: Option<Pruning>,
    pub four_chance: Option<f64>,
    /// As `orient: best`. `false` leaves it to the file.
    pub orient: bool,
    pub memory_mb: usize,
}

impl SearchOptions {
    pub const DEFAULT_MEMORY_MB: usize = 160;
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            depth: None,
            time: None,
            nodes: None,
            pruning: None,
            four_chance: None,
            orient: false,
            memory_mb: Self::DEFAULT_MEMORY_MB,
        }
    }
}

/// A compiled strategy. Any number of players can share it.
#[derive(Clone)]
pub struct Engine {
    pub(super) search: SearchSettings,
    pub(super) preference: Preference,
    pub(super) evaluator: Arc<Evaluator>,
    pub(super) tables: Tables,
    /// See [`small_depth`].
    pub(super) small_depth: Option<u32>,
    pub(super) simd: Simd,
    pub(super) memory_mb: usize,
}

impl Engine {
    /// It has no endgame tables until [`with_tables`](Self::with_tables), because solving them is slow.
    pub fn new(strategy: Strategy, options: SearchOptions, simd: Simd) -> Self {
        let engine = Self {
            evaluator: Arc::new(Evaluator::new(&strategy, simd)),
            preference: Preference::of(&strategy),
            search: strategy.search,
            tables: Tables::default(),
            small_depth: None,
            simd,
            memory_mb: options.memory_mb,
        };
        engine.with(options)
    }

    /// The same strategy, with changes to the search. Nothing is compiled again.
    pub fn with(mut self, options: SearchOptions) -> Self {
        let search = &mut self.search;
        // Any budget among the options replaces all of the file's.
        if options.depth.is_some() || options.time.is_some() || options.nodes.is_some() {
            search.max_depth = Formula::number(options.depth.unwrap_or(MAX_DEPTH).into());
            search.max_time = options.time;
            search.max_nodes = options.nodes.map(|nodes| Formula::number(nodes as f64));
        }
        search.rules.pruning = options.pruning.unwrap_or(search.rules.pruning);
        search.rules.four_chance = options.four_chance.unwrap_or(search.rules.four_chance);
        search.orient |= options.orient;
        self.small_depth = small_depth(search);
        self.memory_mb = options.memory_mb;
        self
    }

    /// The chance of a 4 that the search assumes, and that its tables must be solved for.
    pub fn four_chance(&self) -> f64 {
        self.search.rules.four_chance
    }

    pub fn with_tables(mut self, tables: Tables) -> Self {
        self.tables = tables;
        self
    }

    /// A player that uses this many threads for each move.
    pub fn player(&self, threads: usize, cancel: Cancel) -> Result<Player> {
        Player::new(self.clone(), threads, cancel)
    }

    /// The rotation or mirror under which the board scores highest. Of equal ones it is the first,
    /// so a board that already lies best is not turned.
    pub fn best_symmetry(&self, board: Board) -> Symmetry {
        Symmetry::ALL[self.evaluator.best_image(board)]
    }
}

/// The depth of every search, if it is small and neither the position nor a budget has a say in it.
fn small_depth(search: &SearchSettings) -> Option<u32> {
    search.max_depth.constant()?;
    let depth = search.limits(Board::default(), 0.0, 0.0).depth;
    let has_budget = search.max_time.is_some() || search.max_nodes.is_some();
    let is_small = depth <= 1 || (depth <= ONE_TURN && !has_budget);
    is_small.then_some(depth.max(1))
}
