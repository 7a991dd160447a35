//! Decides one position after another, by a strategy.

mod many;

use super::builder::{PlayerBuilder, Prepared};
use super::floor::{is_on_floor, lifetimes_on_floor};
use super::preference::Preference;
use super::{Chooser, Decision, Game, play};
use crate::error::{Result, ensure};
use crate::eval::{Evaluator, Fault};
use crate::game::bitboard::{self, Bits};
use crate::game::{Board, Direction, End, FirstMoves, Limits, Symmetry, wide};
use crate::load::{Strategy, no_finite_score};
use crate::search::{
    Analysis, Budget, DEFAULT_LOSS, Evaluators, Exact, MAX_DEPTH, MoveScores, ONE_TURN, Outlook,
    POSITIONS, Searcher,
};
use crate::strategy::SearchSettings;
use crate::tables::OpenTables;
use crate::work::Cancel;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

/// A position on which each `when` is likely to fall as it does once a game has built 65536.
const LATE_POSITION: Board = Board([16, 9, 8, 7, 3, 4, 5, 6, 2, 1, 0, 0, 1, 0, 0, 0]);

/// Chooses moves by a [`Strategy`]. It keeps a search's threads and memory, so use one player for
/// many moves, and one for each game that runs at the same time.
///
/// ```
/// use augur::{Direction, Player, Strategy};
///
/// let strategy = Strategy::shipped("snake")?;
/// let mut player = Player::builder(&strategy).depth(5).build()?;
/// let decision = player.choose("1212212112120000".parse()?)?;
/// assert_eq!(decision.best(), Some(Direction::Down));
/// assert_eq!(decision.value(Direction::Up), None);
/// # Ok::<(), augur::Error>(())
/// ```
pub struct Player {
    pub(crate) strategy: Strategy,
    /// The strategy's, with the builder's changes.
    pub(crate) search: SearchSettings,
    preference: Preference,
    evaluator: Arc<Evaluator>,
    tables: OpenTables,
    /// See [`small_depth`].
    small_depth: Option<u32>,
    searcher: Searcher,
    /// Only if positions can be scored together.
    batch: Option<Box<MoveScores>>,
    /// Which values a move in a game comes with.
    exact_in_games: Exact,
    memory_mb: usize,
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
    pub(super) fn assemble(
        builder: &PlayerBuilder,
        prepared: Prepared,
        earlier: Option<Self>,
    ) -> Result<Self> {
        let model = builder.strategy.model();
        let search = builder.options.applied_to(&model.search);
        let memory_mb = builder.options.memory_mb;
        let searcher = match earlier {
            Some(mut earlier) if earlier.memory_mb == memory_mb => {
                earlier.searcher.set_rules(search.rules);
                earlier.searcher
            }
            _ => {
                let memory = memory_mb.saturating_mul(1 << 20);
                Searcher::new(search.rules, prepared.simd, builder.threads, memory)?
            }
        };
        let player = Self {
            strategy: builder.strategy.clone(),
            small_depth: small_depth(&search),
            batch: can_batch(&search, &prepared).then(|| MoveScores::new(prepared.simd)),
            search,
            preference: Preference::of(model),
            evaluator: prepared.evaluator,
            tables: prepared.tables,
            searcher,
            exact_in_games: Exact::All,
            memory_mb,
            cancel: builder.cancel.clone(),
            seed: 0,
        };
        // A move with a deadline has no time to build the tables for wide boards.
        if player.search.max_time.is_some() {
            player.warm_up(LATE_POSITION);
        }
        Ok(player)
    }

    /// The best move on a board, and the value of all four, as `augur hint` gives them. A search
    /// that is cancelled answers with the last depth that it finished, which is at least 1.
    ///
    /// # Errors
    /// [`NoFiniteScore`](crate::ErrorKind::NoFiniteScore), or [`Table`](crate::ErrorKind::Table) if a
    /// table's file is damaged.
    pub fn choose(&mut self, board: Board) -> Result<Decision> {
        self.decide(board, Wanted::Values)
    }

    /// Plays a game until it is lost. From a new game, the moves are those of `augur run` with the
    /// same seed and search. To watch it, to stop sooner or to keep its record, use [`play`].
    ///
    /// # Errors
    /// [`Cancelled`](crate::ErrorKind::Cancelled), or those of [`choose`](Self::choose). The game
    /// keeps the moves that were made, and another player can go on with it.
    pub fn play(&mut self, game: &mut Game) -> Result<()> {
        let played = play(game, self, Limits::default(), |_| true);
        // What `choose` says of a board must not depend on the games that were played before.
        self.start_game(None);
        let end = played.into_result()?.result.end;
        ensure!(end != End::Interrupted, Cancelled, "the game was cancelled");
        Ok(())
    }

    /// Builds now what a search of this board may need, so that timing it measures the search alone.
    pub fn warm_up(&self, board: Board) {
        if !bitboard::is_exact_for(board, MAX_DEPTH.div_ceil(2)) {
            LazyLock::force(&wide::SLID_LINES);
            self.evaluator.prepare_wide(board);
        }
    }

    /// The move that [`orient`](PlayerBuilder::orient) would play in place of `decision`, if it differs
    /// because the strategy wants the largest tile somewhere else. Only then does it cost a second
    /// search.
    ///
    /// # Errors
    /// As for [`choose`](Self::choose).
    pub fn move_if_oriented(
        &mut self,
        board: Board,
        decision: &Decision,
    ) -> Result<Option<Direction>> {
        if self.search.orient || decision.table.is_some() {
            return Ok(None);
        }
        let symmetry = self.best_symmetry(board);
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

    /// For games that nobody watches: a move may then come with bounds in place of the other moves'
    /// values, where that cannot change it.
    pub(crate) fn spare_other_values(&mut self) {
        let needs_all = self.search.is_adaptive()
            || self.search.max_nodes.is_some()
            || self.preference.avoids_any();
        self.exact_in_games = if needs_all { Exact::All } else { Exact::Best };
    }

    /// The rotation or mirror under which the board scores highest. Of equal ones it is the first,
    /// so a board that already lies best is not turned.
    pub(crate) fn best_symmetry(&self, board: Board) -> Symmetry {
        Symmetry::ALL[self.evaluator.best_image(board)]
    }

    #[inline(always)]
    fn decide(&mut self, board: Board, wanted: Wanted) -> Result<Decision> {
        if self.search.orient {
            self.decide_image(board, self.best_symmetry(board), wanted)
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
        if !self.tables.is_empty()
            && let Some(decision) = self.ask_tables(board)?
        {
            return Ok(decision);
        }
        let fault = Fault::new();
        let mut analysis = self.search(&moves, wanted, &fault);
        if let Some(board) = fault.into_inner() {
            return Err(no_finite_score(board));
        }
        Ok(Decision {
            best: self.pick(board, &mut analysis),
            analysis,
            table: None,
        })
    }

    /// The move with the best value. If that is the `loss` floor, it is the one that lives longest.
    #[inline(always)]
    fn pick(&self, board: Board, analysis: &mut Analysis) -> Option<Direction> {
        let preference = &self.preference;
        let rules = &self.search.rules;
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
        let Some(answer) = self.tables.probe(board)? else {
            return Ok(None);
        };
        let chances = answer.chances;
        let best = self.preference.pick(&chances, board, self.seed);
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
            table: Some((answer.table, self.tables.label(answer.table))),
        }))
    }

    #[inline(always)]
    fn search(&mut self, moves: &FirstMoves, wanted: Wanted, fault: &Fault) -> Analysis {
        // Each `when` is judged here, once, so all boards of this search are scored alike.
        let board = moves.position;
        let evaluator = &self.evaluator;
        let scorer = evaluator.scorer(board, fault);
        let table = self.tables.with_bonus(board);
        let evaluate = |boards: &[Bits], scores: &mut [f64]| {
            scorer.score(boards, scores);
            if let Some(table) = &table {
                table.add_bonuses(boards.iter().copied().map(bitboard::unpack), scores);
            }
        };
        match self.small_depth {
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
                if let Some(table) = &table {
                    table.add_bonuses(boards.iter().copied(), scores);
                }
            },
            // A table's bonus can lift a score above it.
            ceiling: scorer.ceiling().filter(|_| table.is_none()),
            is_slow: evaluator.has_network(),
        };
        let settings = &self.search;
        let limits = |outlook: Outlook| settings.limits(board, outlook.margin, outlook.change);
        let budget = Budget {
            time: settings.max_time,
            limits: &limits,
            is_adaptive: settings.is_adaptive(),
            exact: match wanted {
                Wanted::Move => self.exact_in_games,
                Wanted::Values => Exact::All,
            },
            cancel: &self.cancel,
        };
        self.searcher.analyse(moves, evaluators, &budget)
    }
}

impl Chooser for Player {
    fn start_game(&mut self, seed: Option<u64>) {
        self.seed = seed.unwrap_or(0);
    }

    /// A forced move comes with no values.
    #[inline]
    fn next_move(&mut self, board: Board) -> Result<Decision> {
        self.decide(board, Wanted::Move)
    }

    fn games_at_once(&self) -> usize {
        if self.batch.is_some() { POSITIONS } else { 1 }
    }

    fn next_moves(
        &mut self,
        boards: &[Board],
        seeds: &[u64],
        decisions: &mut Vec<Decision>,
    ) -> Result<()> {
        let seed_of = |place: usize| seeds.get(place).copied().unwrap_or(0);
        self.decide_each(boards, seed_of, Wanted::Move, decisions)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    fn is_instant(&self) -> bool {
        // A table may have to be read from disk.
        self.small_depth.is_some() && self.tables.is_empty()
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Player").field(&self.strategy).finish()
    }
}

/// Whether every decision is one score for each move, by the same scorer.
pub(super) fn can_batch(search: &SearchSettings, prepared: &Prepared) -> bool {
    small_depth(search) == Some(1)
        && !search.orient
        && prepared.tables.is_empty()
        && !prepared.evaluator.has_conditions()
}

/// The depth of every search, if it is small and neither the position nor a budget has a say in it.
fn small_depth(search: &SearchSettings) -> Option<u32> {
    search.max_depth.constant()?;
    let depth = search.limits(Board::default(), 0.0, 0.0).depth;
    let is_fixed = search.max_time.is_none() && search.max_nodes.is_none();
    let is_small = depth <= 1 || (depth <= ONE_TURN && is_fixed);
    is_small.then_some(depth.max(1))
}
