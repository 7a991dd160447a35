//! Decides one position after another, by a strategy.

use super::floor::{is_on_floor, lifetimes_on_floor};
use super::{Chooser, DecidedBy, Decision, Engine};
use crate::cancel::Cancel;
use crate::eval::Fault;
use crate::game::bitboard::{self, Bits};
use crate::game::{Board, Direction, FirstMoves, Symmetry, wide};
use crate::rules::{DEFAULT_LOSS, MAX_DEPTH};
use crate::search::{Analysis, Budget, Evaluators, IterationLimits, ONE_TURN, Outlook, Searcher};
use anyhow::Result;
use std::fmt;
use std::sync::{LazyLock, OnceLock};

/// A position on which each `when` is likely to fall as it does once a game has built 65536.
const LATE_POSITION: Board = Board([16, 9, 8, 7, 3, 4, 5, 6, 2, 1, 0, 0, 1, 0, 0, 0]);

pub struct Player {
    engine: Engine,
    searcher: Searcher,
    cancel: Cancel,
    /// Of the game being played, for `ties: random`; 0 outside a seeded game.
    seed: u64,
}

/// What a decision is for.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// Only the move, so a forced one needs no search.
    Move,
    Values,
}

impl Player {
    pub(super) fn new(engine: Engine, threads: usize, cancel: Cancel) -> Result<Self> {
        let memory = engine.memory_mb.saturating_mul(1 << 20);
        let player = Self {
            searcher: Searcher::new(engine.search.rules, engine.simd, threads, memory)?,
            engine,
            cancel,
            seed: 0,
        };
        player.prepare_for_deadlines();
        Ok(player)
    }

    /// Plays by another strategy from now on, with the same threads and memory.
    pub fn switch_to(&mut self, engine: &Engine) {
        self.searcher.set_rules(engine.search.rules);
        self.engine = engine.clone();
        self.prepare_for_deadlines();
    }

    /// Builds now what a search of this board may need, so that timing it measures the search alone.
    pub fn prepare(&self, board: Board) {
        if !bitboard::is_exact_for(board, MAX_DEPTH.div_ceil(2)) {
            LazyLock::force(&wide::SLID_LINES);
            self.engine.evaluator.prepare_wide(board);
        }
    }

    /// A move with a deadline has no time to build the tables for wide boards.
    fn prepare_for_deadlines(&self) {
        if self.engine.search.max_time.is_some() {
            self.prepare(LATE_POSITION);
        }
    }

    /// The label of a table that [`DecidedBy::Table`] names.
    pub fn table_label(&self, table: usize) -> &str {
        self.engine.tables.label(table)
    }

    /// The value of every move, and the one to play.
    pub fn analyse(&mut self, board: Board) -> Result<Decision> {
        self.decide(board, Wanted::Values)
    }

    /// The move to play. A forced move comes with no values.
    #[inline]
    pub fn choose(&mut self, board: Board) -> Result<Decision> {
        self.decide(board, Wanted::Move)
    }

    /// The move that `orient: best` would play in place of `decision`, if it differs because the
    /// strategy wants the largest tile somewhere else. Only then does it cost a second search.
    pub fn move_if_oriented(
        &mut self,
        board: Board,
        decision: &Decision,
    ) -> Result<Option<Direction>> {
        if self.engine.search.orient || decision.decided_by != DecidedBy::Search {
            return Ok(None);
        }
        let symmetry = self.engine.best_symmetry(board);
        let largest = board.max_rank();
        let image = symmetry.board(board);
        let stays = |cell: usize| board.0[cell] == largest && image.0[cell] == largest;
        if (0..16).any(stays) {
            return Ok(None);
        }
        let oriented = self.decide_image(board, symmetry, Wanted::Move)?;
        if oriented.best == decision.best {
            return Ok(None);
        }
        Ok(oriented.best)
    }

    #[inline(always)]
    fn decide(&mut self, board: Board, wanted: Wanted) -> Result<Decision> {
        if self.engine.search.orient {
            self.decide_image(board, self.engine.best_symmetry(board), wanted)
        } else {
            self.decide_as_it_lies(board, wanted)
        }
    }

    /// Decides an image of the board, and turns the answer back.
    fn decide_image(
        &mut self,
        board: Board,
        symmetry: Symmetry,
        wanted: Wanted,
    ) -> Result<Decision> {
        let mut decision = self.decide_as_it_lies(symmetry.board(board), wanted)?;
        decision.best = decision.best.map(|best| symmetry.inverse().direction(best));
        decision.analysis.values = symmetry.turn_back(decision.analysis.values);
        Ok(decision)
    }

    #[inline(always)]
    fn decide_as_it_lies(&mut self, board: Board, wanted: Wanted) -> Result<Decision> {
        let moves = FirstMoves::of(board);
        if wanted == Wanted::Move && moves.count() <= 1 {
            return Ok(Decision::of(moves.legal().next()));
        }
        if !self.engine.tables.is_empty()
            && let Some(decision) = self.ask_tables(board)?
        {
            return Ok(decision);
        }
        let fault = Fault::new();
        let mut analysis = self.search(&moves, &fault);
        if let Some(board) = fault.into_inner() {
            return Err(NoFiniteScore(board).into());
        }
        Ok(Decision {
            best: self.pick(board, &mut analysis),
            analysis,
            decided_by: DecidedBy::Search,
        })
    }

    /// The move with the best value. If that is the `loss` floor, it is the one that lives longest.
    #[inline(always)]
    fn pick(&self, board: Board, analysis: &mut Analysis) -> Option<Direction> {
        let preference = &self.engine.preference;
        let rules = &self.engine.search.rules;
        let best = preference.pick(&analysis.values, board, self.seed)?;
        // With no floor, moves that all lose within the search are still equal.
        let loss = rules.loss.unwrap_or(DEFAULT_LOSS);
        // The floor is on the player's later turns, which a shallower search does not reach.
        if analysis.depth >= ONE_TURN && is_on_floor(analysis.values[best as usize]?, loss) {
            let lifetimes = lifetimes_on_floor(board, analysis, loss, rules.four_chance);
            return preference.pick(&lifetimes, board, self.seed);
        }
        Some(best)
    }

    /// `None` leaves the move to the search.
    fn ask_tables(&self, board: Board) -> Result<Option<Decision>> {
        let Some(answer) = self.engine.tables.probe(board)? else {
            return Ok(None);
        };
        let chances = answer.chances;
        let best = self.engine.preference.pick(&chances, board, self.seed);
        // If `avoid` leaves only hopeless moves, the table cannot tell them apart.
        if best.is_none_or(|best| chances[best as usize] == Some(0.0)) {
            return Ok(None);
        }
        Ok(Some(Decision {
            best,
            analysis: Analysis {
                values: chances,
                ..Analysis::default()
            },
            decided_by: DecidedBy::Table(answer.table),
        }))
    }

    #[inline(always)]
    fn search(&mut self, moves: &FirstMoves, fault: &Fault) -> Analysis {
        // Each `when` is judged here, once, so all boards of this search are scored alike.
        let board = moves.position;
        let evaluator = &self.engine.evaluator;
        let scorer = evaluator.scorer(board, fault);
        let evaluate = |boards: &[Bits], scores: &mut [f64]| scorer.score(boards, scores);
        match self.engine.small_depth {
            Some(1) if moves.fit_bitboards(1) => return Analysis::of_scores(moves, evaluate),
            Some(depth) if moves.fit_bitboards(depth) => {
                return self.searcher.analyse_small(moves, &evaluate, depth);
            }
            _ => {}
        }
        let wide_scorer = OnceLock::new();
        let evaluators = Evaluators {
            packed: &evaluate,
            wide: &|boards, scores| {
                let scorer = wide_scorer.get_or_init(|| evaluator.wide_scorer(board, fault));
                scorer.score(boards, scores);
            },
        };
        let settings = &self.engine.search;
        let limits = |outlook: Outlook| {
            let limits = settings.limits(board, outlook.margin, outlook.change);
            IterationLimits {
                depth: limits.depth,
                nodes: limits.nodes,
                drop: limits.drop,
            }
        };
        let budget = Budget {
            time: settings.max_time,
            limits: &limits,
            is_adaptive: settings.is_adaptive(),
            cancel: &self.cancel,
        };
        self.searcher.analyse(moves, evaluators, &budget)
    }
}

impl Chooser for Player {
    fn start_game(&mut self, seed: Option<u64>) {
        self.seed = seed.unwrap_or(0);
    }

    #[inline]
    fn choose(&mut self, board: Board) -> Result<Decision> {
        Player::choose(self, board)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    fn is_instant(&self) -> bool {
        // A table may have to be read from disk.
        self.engine.small_depth.is_some() && self.engine.tables.is_empty()
    }
}

/// A search met this board, and so cannot be trusted.
#[derive(Debug)]
pub struct NoFiniteScore(pub Board);

impl fmt::Display for NoFiniteScore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "the SCORE formula or a `board` formula gives no finite number on the board {}; `augur eval` shows its components there",
            self.0
        )
    }
}

impl std::error::Error for NoFiniteScore {}
