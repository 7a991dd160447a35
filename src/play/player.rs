use super::{Chooser, DecidedBy, Decision};
use crate::cancel::Cancel;
use crate::eval::Evaluator;
use crate::game::{Board, Direction};
use crate::search::{Budget, MAX_DEPTH, Outlook, Pruning, Searcher, Target};
use crate::simd::Simd;
use crate::strategy::{SearchSettings, Strategy, formula::Formula};
use anyhow::{Result, bail};
use std::{sync::Arc, time::Duration};

/// What the command line changes about a strategy's SEARCH block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchOptions {
    pub depth: Option<u32>,
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub pruning: Option<Pruning>,
    pub four_chance: Option<f64>,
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
            memory_mb: Self::DEFAULT_MEMORY_MB,
        }
    }
}

/// A compiled strategy. Any number of players can share it.
#[derive(Clone)]
pub struct Engine {
    search: SearchSettings,
    fallback_order: [Direction; 4],
    evaluator: Arc<Evaluator>,
    simd: Simd,
    memory_mb: usize,
}

impl Engine {
    pub fn new(strategy: Strategy, options: SearchOptions, simd: Simd) -> Self {
        let evaluator = Arc::new(Evaluator::new(&strategy, simd));
        let (search, fallback_order) = (strategy.search, strategy.fallback_order);
        Self {
            search,
            fallback_order,
            evaluator,
            simd,
            memory_mb: options.memory_mb,
        }
        .with(options)
    }

    /// The same tables, with changes to the search.
    pub fn with(mut self, options: SearchOptions) -> Self {
        let search = &mut self.search;
        // Any budget on the command line replaces all of the file's.
        if options.depth.is_some() || options.time.is_some() || options.nodes.is_some() {
            search.max_depth = Formula::number(options.depth.unwrap_or(MAX_DEPTH).into());
            search.max_time = options.time;
            search.max_nodes = options.nodes.map(|nodes| Formula::number(nodes as f64));
        }
        search.rules.pruning = options.pruning.unwrap_or(search.rules.pruning);
        search.rules.four_chance = options.four_chance.unwrap_or(search.rules.four_chance);
        Self {
            memory_mb: options.memory_mb,
            ..self
        }
    }

    /// A player that uses this many threads for each move.
    pub fn player(&self, threads: usize, cancel: Cancel) -> Result<Player> {
        let searcher = Searcher::new(self.search.rules, self.simd, threads, self.memory_mb << 20);
        Ok(Player {
            engine: self.clone(),
            searcher: searcher?,
            cancel,
        })
    }
}

pub struct Player {
    engine: Engine,
    searcher: Searcher,
    cancel: Cancel,
}

impl Player {
    /// Plays by another strategy from now on, with the same threads and memory.
    pub fn switch_to(&mut self, engine: &Engine) {
        self.searcher.set_rules(engine.search.rules);
        self.engine = engine.clone();
    }

    /// The value of every move, and the best one.
    pub fn analyse(&mut self, board: Board) -> Result<Decision> {
        let Engine {
            search,
            fallback_order,
            evaluator,
            ..
        } = &self.engine;
        let target = |outlook: Outlook| {
            let limits = search.limits(board, outlook.margin, outlook.change);
            Target {
                depth: limits.depth,
                nodes: limits.nodes,
                drop: limits.drop,
            }
        };
        let scorer = evaluator.for_position(board);
        let analysis = self.searcher.analyse(
            board,
            &|boards, scores| scorer.score(boards, scores),
            &Budget {
                time: search.max_time,
                target: &target,
                is_adaptive: search.is_adaptive(),
                cancel: &self.cancel,
            },
        );
        if let Some(board) = evaluator.fault() {
            bail!(
                "the SCORE formula gives no finite number on the board {board}; `augur eval` shows its components there"
            );
        }
        let legal = fallback_order
            .iter()
            .copied()
            .filter_map(|direction| Some((direction, analysis.values[direction as usize]?)));
        let best = legal.reduce(|best, other| if other.1 > best.1 { other } else { best });
        Ok(Decision {
            best: best.map(|(direction, _)| direction),
            analysis,
            decided_by: DecidedBy::Search,
        })
    }

    /// The move to play. A forced move needs no search.
    pub fn choose(&mut self, board: Board) -> Result<Decision> {
        let mut moves = board.moves();
        match (moves.next(), moves.next()) {
            (only, None) => Ok(Decision::of(only.map(|(direction, _)| direction))),
            _ => self.analyse(board),
        }
    }
}

impl Chooser for Player {
    fn choose(&mut self, board: Board) -> Result<Decision> {
        Player::choose(self, board)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }
}
