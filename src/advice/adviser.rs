//! The adviser's settings, and its calls.

use super::all_moves::Measured;
use super::one_move::Screened;
use super::outlook::Outlook;
use super::playout::Policy;
use super::trial::Means;
use super::{Advice, Assessment, HORIZON, RISK_TILES, TableAdvice, game, reason};
use crate::error::{Result, check_range, error};
use crate::explain::goal_in_words;
use crate::game::{Board, Direction, FOUR_CHANCE, MAX_RISK_TILES, illegal_move, risks};
use crate::load::Strategy;
use crate::play::{Player, PlayerBuilder, SearchOptions};
use crate::tables::{Cache, OpenTables};
use crate::work::{Cancel, Host};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use web_time::Instant;

/// The search before a hint's play-outs deepens until it passes this many nodes. So it goes deepest
/// on a crowded board, where that matters most.
pub(super) const HINT_NODES: u64 = 60_000;
/// The depth of the search that screens a played move.
const SCREENING_DEPTH: u32 = 5;
/// The shipped strategies whose solved tables are asked, in order, on boards that have a tile of this rank.
const TABLES_OF: [&str; 2] = ["sage", "grandmaster"];
const LEAST_RANK_FOR_TABLES: u8 = 11;

/// What a search is for.
#[derive(Clone, Copy)]
enum Purpose {
    Hint,
    Screening,
}

/// Says which move to play, and how likely each is to last.
///
/// Its answers depend on the board, its settings and the solved tables that it finds. They do not
/// depend on threads, on time or on the corner in which a game is played.
#[derive(Clone)]
#[must_use]
pub struct Adviser {
    strategy: Strategy,
    options: SearchOptions,
    risk_tiles: u32,
    effort: f64,
    cache: Option<PathBuf>,
    uses_tables: bool,
    /// Opened for the first board that may fit one.
    tables: Arc<OnceLock<OpenTables>>,
}

impl Adviser {
    /// An adviser for the original game.
    ///
    /// # Errors
    /// In WebAssembly, if `learner`'s weights have not been read:
    /// see [`with_strategy`](Self::with_strategy).
    pub fn new() -> Result<Self> {
        Self::with_strategy(&Strategy::shipped("learner")?)
    }

    /// An adviser that plays by `learner` as the caller loaded it, such as through its own
    /// [`Files`](crate::files::Files).
    ///
    /// # Errors
    /// [`InvalidStrategy`](crate::ErrorKind::InvalidStrategy) unless the strategy's only component is
    /// a network, whose scores are chances.
    pub fn with_strategy(learner: &Strategy) -> Result<Self> {
        if !learner.model().is_one_network() {
            let why = "the adviser needs a strategy whose score is one `learned` component";
            return Err(error!(InvalidStrategy, "{why}"));
        }
        Ok(Self {
            strategy: learner.clone(),
            options: SearchOptions::default(),
            risk_tiles: RISK_TILES,
            effort: 1.0,
            cache: None,
            uses_tables: cfg!(not(target_family = "wasm")),
            tables: Arc::default(),
        })
    }

    /// Sets the game's chance of a 4, and the search that comes before the play-outs.
    pub fn options(mut self, options: SearchOptions) -> Self {
        if options.four_chance != self.options.four_chance {
            self.tables = Arc::default();
        }
        self.options = options;
        self
    }

    /// Sets the game's chance that a new tile is a 4. The default is 0.1.
    pub fn four_chance(self, chance: f64) -> Self {
        let options = SearchOptions {
            four_chance: Some(chance),
            ..self.options
        };
        self.options(options)
    }

    /// Gives the exact risks within this many new tiles, from 1 to 30.
    pub fn risk_tiles(mut self, tiles: u32) -> Self {
        self.risk_tiles = tiles;
        self
    }

    /// Scales the most work that the play-outs may do, by 0 to 100. Less is quicker on hard boards,
    /// and gives wider intervals there. The default is 1.
    pub fn effort(mut self, effort: f64) -> Self {
        self.effort = effort;
        self
    }

    /// Looks for solved tables in this folder. The default is that of `augur solve`.
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache = Some(folder.into());
        self.tables = Arc::default();
        self
    }

    /// Leaves solved tables aside, so that its answers are the same on every machine.
    pub fn without_tables(mut self) -> Self {
        self.uses_tables = false;
        self
    }

    /// Advises on one board, with all of the host's threads.
    ///
    /// # Errors
    /// [`InvalidSetting`](crate::ErrorKind::InvalidSetting) or
    /// [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn advise(&self, board: Board, host: &mut Host) -> Result<Advice> {
        let (search, policy) = self.prepare(Purpose::Hint, &host.cancel)?;
        let means = self.means(&policy, host.threads, &host.cancel);
        self.advise_by(&mut search.build()?, board, means)
    }

    /// [`advise`](Self::advise) for each board, with a board on each of the host's threads.
    ///
    /// # Errors
    /// As for [`advise`](Self::advise).
    pub fn advise_all(&self, boards: &[Board], host: &mut Host) -> Result<Vec<Advice>> {
        let cancel = host.cancel.clone();
        let (search, policy) = self.prepare(Purpose::Hint, &cancel)?;
        let means = self.means(&policy, 1, &cancel);
        search.map(boards, host, |player, &board| {
            self.advise_by(player, board, means)
        })
    }

    fn advise_by(&self, player: &mut Player, board: Board, means: Means) -> Result<Advice> {
        let start = Instant::now();
        let mut advice = Advice {
            board,
            best: None,
            horizon: HORIZON,
            chances: [None; 4],
            risk_tiles: self.risk_tiles,
            risks: [None; 4],
            reason: reason::without_a_move(board).into(),
            table: None,
            depth: 0,
            nodes: 0,
            time: start.elapsed(),
        };
        let tables = self.tables_for(board);
        let Some(outlook) = Outlook::of(board, player, means.policy, &tables)? else {
            return Ok(advice);
        };
        let risks = match self.risk_tiles {
            RISK_TILES => outlook.risks,
            tiles => risks(outlook.board, tiles, means.policy.four_chance)?,
        };
        let measured = Measured::of(&outlook, risks, means)?;
        if let Some(answer) = outlook.table
            && measured.best == outlook.favourite
        {
            let table = tables.table(answer.table);
            advice.table = Some(TableAdvice {
                label: table.label.clone(),
                goal: goal_in_words(table),
                chances: outlook.symmetry.turn_back(answer.chances),
            });
        }
        advice.best = Some(outlook.turn_back(measured.best));
        advice.chances = outlook.by_asked_move(|direction| measured.chance(direction));
        advice.risks = outlook.symmetry.turn_back(risks);
        advice.reason = reason::of(&measured, advice.table.as_ref());
        advice.depth = outlook.depth;
        advice.nodes = outlook.nodes + measured.trial.work;
        advice.time = start.elapsed();
        Ok(advice)
    }

    /// Judges the move that was `played`, or with none measures all moves as a hint does.
    pub(crate) fn assess(
        &self,
        board: Board,
        played: Option<Direction>,
        host: &Host,
    ) -> Result<Assessment> {
        let purpose = played.map_or(Purpose::Hint, |_| Purpose::Screening);
        let (search, policy) = self.prepare(purpose, &host.cancel)?;
        let means = self.means(&policy, host.threads, &host.cancel);
        let mut player = search.build()?;
        let Some(played) = played else {
            let outlook = self.outlook(&mut player, &policy, board)?;
            return Ok(Measured::of(&outlook, outlook.risks, means)?.assessment());
        };
        let screened = self.screen(&mut player, &policy, board, played)?;
        screened.play_out(means)
    }

    /// Judges each of a game's moves, with the board that it was played on.
    pub(crate) fn assess_game(
        &self,
        moves: &[(Board, Direction)],
        host: &mut Host,
    ) -> Result<Vec<Assessment>> {
        let (search, policy) = self.prepare(Purpose::Screening, &host.cancel)?;
        let cancel = host.cancel.clone();
        let means = self.means(&policy, 1, &cancel);
        let screen = |player: &mut Player, &(board, played): &(Board, Direction)| {
            self.screen(player, &policy, board, played)
        };
        game::assess(moves, &search, screen, means, host)
    }

    /// The chance of a 4 that it was given, if any.
    pub(crate) fn stated_four_chance(&self) -> Option<f64> {
        self.options.four_chance
    }

    fn screen(
        &self,
        player: &mut Player,
        policy: &Policy,
        board: Board,
        played: Direction,
    ) -> Result<Screened> {
        board
            .slide(played)
            .ok_or_else(|| illegal_move(played, board))?;
        Ok(Screened::new(self.outlook(player, policy, board)?, played))
    }

    fn outlook(&self, player: &mut Player, policy: &Policy, board: Board) -> Result<Outlook> {
        let outlook = Outlook::of(board, player, policy, &self.tables_for(board))?;
        outlook.ok_or_else(|| error!(IllegalMove, "there is no legal move"))
    }

    /// Who searches, as the purpose needs unless the options have a budget, and who plays out.
    fn prepare(&self, purpose: Purpose, cancel: &Cancel) -> Result<(PlayerBuilder, Policy)> {
        check_range("the risk's new tiles", self.risk_tiles, 1..=MAX_RISK_TILES)?;
        check_range("effort", self.effort, 0.0..=100.0)?;
        let four_chance = self.game_four_chance();
        let options = SearchOptions {
            four_chance: Some(four_chance),
            ..self.options
        };
        let search = Player::builder(&self.strategy).options(options);
        let search = match purpose {
            _ if options.has_budget() => search,
            Purpose::Hint => search.nodes(HINT_NODES),
            Purpose::Screening => search.depth(SCREENING_DEPTH),
        };
        let search = search.cancel(cancel).prepare(&mut ())?;
        let policy = Policy::new(&search, four_chance)?;
        Ok((search, policy))
    }

    fn means<'a>(&self, policy: &'a Policy, threads: usize, cancel: &'a Cancel) -> Means<'a> {
        Means {
            policy,
            effort: self.effort,
            threads,
            cancel,
        }
    }

    fn game_four_chance(&self) -> f64 {
        self.options.four_chance.unwrap_or(FOUR_CHANCE)
    }

    fn tables_for(&self, board: Board) -> OpenTables {
        if !self.uses_tables || board.max_rank() < LEAST_RANK_FOR_TABLES {
            return OpenTables::default();
        }
        let open = || {
            let cache = Cache::locate(self.cache.as_deref()).ok()?;
            if !cache.folder.is_dir() {
                return None;
            }
            let mut tables = Vec::new();
            for name in TABLES_OF {
                tables.extend_from_slice(&Strategy::shipped(name).ok()?.model().tables);
            }
            Some(OpenTables::cached(&tables, self.game_four_chance(), &cache))
        };
        let tables = self.tables.get_or_init(|| open().unwrap_or_default());
        tables.clone()
    }
}

impl fmt::Debug for Adviser {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Adviser")
            .field("options", &self.options)
            .field("effort", &self.effort)
            .finish_non_exhaustive()
    }
}
