//! Who plays: a strategy with its settings, from which any number of players are built.

use super::player::can_batch;
use super::{Decision, Player, SearchOptions};
use crate::error::{Result, check_range};
use crate::eval::Evaluator;
use crate::game::Board;
use crate::load::Strategy;
use crate::search::POSITIONS;
use crate::simd::Simd;
use crate::tables::{OpenTables, SolveOptions};
use crate::work::{Cancel, Host, Observer, Preparing, map_in_parallel};
use std::{fmt, path::PathBuf, sync::Arc, time::Duration};

/// A strategy with the settings to play it by. It builds a [`Player`], and is how the calls that need
/// many players, such as a bench or a review, are told who plays.
///
/// Any of [`depth`](Self::depth), [`time`](Self::time) and [`nodes`](Self::nodes) replaces all
/// three of the strategy's own limits. Given together, whichever ends first applies.
#[derive(Clone)]
#[must_use]
pub struct PlayerBuilder {
    pub(crate) strategy: Strategy,
    pub(crate) options: SearchOptions,
    pub(super) threads: usize,
    cache: Option<PathBuf>,
    pub(super) cancel: Cancel,
    prepared: Option<Prepared>,
}

/// What takes long to make, and all of a builder's players share.
#[derive(Clone)]
pub(super) struct Prepared {
    pub simd: Simd,
    pub evaluator: Arc<Evaluator>,
    pub tables: OpenTables,
    /// What the tables are solved for.
    four_chance: f64,
}

impl Player {
    /// A player that searches as the strategy says, on the calling thread.
    ///
    /// # Errors
    /// As for [`PlayerBuilder::build`].
    pub fn new(strategy: &Strategy) -> Result<Self> {
        Self::builder(strategy).build()
    }

    /// Starts a player with other settings.
    pub fn builder(strategy: &Strategy) -> PlayerBuilder {
        PlayerBuilder {
            strategy: strategy.clone(),
            options: SearchOptions::default(),
            threads: 1,
            cache: None,
            cancel: Cancel::new(),
            prepared: None,
        }
    }
}

impl PlayerBuilder {
    /// Searches this many plies deep, from 1 to 99. A move is one ply, and a new tile is one.
    pub fn depth(mut self, plies: u32) -> Self {
        self.options.depth = Some(plies);
        self
    }

    /// Searches each move for this long, at most a day. Games then do not repeat exactly.
    pub fn time(mut self, time: Duration) -> Self {
        self.options.time = Some(time);
        self
    }

    /// Deepens each search until it has simulated more than this many moves.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.options.nodes = Some(nodes);
        self
    }

    /// Turns each position to the rotation or mirror that the strategy scores highest, as
    /// `orient: best` does. Use it for boards from games that the strategy did not play itself.
    pub fn orient(mut self) -> Self {
        self.options.orient = true;
        self
    }

    /// Shares each search between this many threads, from 1 (the default) to 1024. It changes no
    /// value.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Caps a search's memory at this many megabytes, from 1 to 16384. The default is 160.
    pub fn memory_mb(mut self, megabytes: usize) -> Self {
        self.options.memory_mb = megabytes;
        self
    }

    /// Keeps solved endgame tables in this folder. The default is that of `augur solve`: the folder
    /// that `AUGUR_CACHE` names, or else the platform's cache folder.
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache = Some(folder.into());
        self.prepared = None;
        self
    }

    /// Lets a token stop this player's work.
    pub fn cancel(mut self, token: &Cancel) -> Self {
        self.cancel = token.clone();
        self
    }

    /// Replaces all settings of the search at once.
    pub fn options(mut self, options: SearchOptions) -> Self {
        self.options = options;
        self
    }

    /// The strategy that it plays by.
    pub fn strategy(&self) -> &Strategy {
        &self.strategy
    }

    /// Makes the player.
    ///
    /// If the strategy has endgame tables that are not in the [cache](Self::cache), they are solved
    /// first, on all cores, which can take minutes.
    ///
    /// # Errors
    /// [`InvalidSetting`](crate::ErrorKind::InvalidSetting), [`System`](crate::ErrorKind::System) or
    /// [`Table`](crate::ErrorKind::Table), or [`Cancelled`](crate::ErrorKind::Cancelled) while a table
    /// is being solved.
    pub fn build(self) -> Result<Player> {
        self.build_after(None)
    }

    /// Does the slow part of [`build`](Self::build) now, and tells `observer` of it: compiles the
    /// strategy, and opens or solves its tables. Clones of the result share that work.
    ///
    /// # Errors
    /// As for [`build`](Self::build).
    pub fn prepare(mut self, observer: &mut dyn Observer) -> Result<Self> {
        self.prepared = Some(self.prepared(observer)?);
        Ok(self)
    }

    /// [`Player::choose`] for each board, with a player on each of the host's threads.
    ///
    /// # Errors
    /// Those of [`build`](Self::build) and of [`Player::choose`], or
    /// [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn choose_all(&self, boards: &[Board], host: &mut Host) -> Result<Vec<Decision>> {
        let builder = self.hosted(host)?;
        let at_once = builder.positions_at_once();
        builder.map_batches(boards, at_once, host, Player::choose_each)
    }

    /// How many positions its players value together. It must be prepared.
    pub(crate) fn positions_at_once(&self) -> usize {
        let search = self.options.applied_to(&self.strategy.model().search);
        match &self.prepared {
            Some(prepared) if can_batch(&search, prepared) => POSITIONS,
            _ => 1,
        }
    }

    /// The same settings for another strategy.
    pub(crate) fn with_strategy(&self, strategy: Strategy) -> Self {
        Self {
            strategy,
            prepared: None,
            ..self.clone()
        }
    }

    /// Prepared, for players that each take one of the host's threads and heed its token.
    pub(crate) fn hosted(&self, host: &mut Host) -> Result<Self> {
        let builder = self.clone().threads(1).cancel(&host.cancel);
        builder.prepare(&mut *host.observer)
    }

    /// Takes over the memory of an `earlier` player with as many threads, since setting that up is a
    /// large part of a short game.
    pub(crate) fn build_after(&self, earlier: Option<Player>) -> Result<Player> {
        Player::assemble(self, self.prepared(&mut ())?, earlier)
    }

    /// Gives each item to a player, on the host's threads. The results keep the items' order.
    pub(crate) fn map<Item: Sync, Answer: Send>(
        &self,
        items: &[Item],
        host: &mut Host,
        answer: impl Fn(&mut Player, &Item) -> Result<Answer> + Sync,
    ) -> Result<Vec<Answer>> {
        let one_by_one = |player: &mut Player, items: &[Item], answers: &mut Vec<Answer>| {
            answers.push(answer(player, &items[0])?);
            Ok(())
        };
        self.hosted(host)?.map_batches(items, 1, host, one_by_one)
    }

    /// As `map`, for a builder that is hosted. `answer` gets up to `at_once` items, and appends
    /// their results.
    fn map_batches<Item: Sync, Answer: Send>(
        &self,
        items: &[Item],
        at_once: usize,
        host: &mut Host,
        answer: impl Fn(&mut Player, &[Item], &mut Vec<Answer>) -> Result<()> + Sync,
    ) -> Result<Vec<Answer>> {
        let threads = host.threads.min(items.len()).max(1);
        let players = (0..threads).map(|_| self.build_after(None));
        // Short enough to share the work evenly and to show progress, and long enough to be cheap.
        let length = (items.len() / (256 * threads)).clamp(at_once, 1024);
        let cancel = &host.cancel;
        host.observer.started(items.len() as u64);
        let parts = map_in_parallel(
            &mut players.collect::<Result<Vec<Player>>>()?,
            items.chunks(length),
            cancel,
            |player, items| {
                let mut answers = Vec::with_capacity(items.len());
                for batch in items.chunks(at_once).take_while(|_| !cancel.is_cancelled()) {
                    answer(player, batch, &mut answers)?;
                }
                Ok(answers)
            },
            |answers| host.observer.advanced(answers.len() as u64),
        )?;
        let mut answers = Vec::with_capacity(items.len());
        parts.into_iter().for_each(|part| answers.extend(part));
        Ok(answers)
    }

    fn prepared(&self, observer: &mut dyn Observer) -> Result<Prepared> {
        self.options.check()?;
        check_range("threads", self.threads, 1..=1024)?;
        let model = self.strategy.model();
        let own_chance = model.search.rules.four_chance;
        let four_chance = self.options.four_chance.unwrap_or(own_chance);
        if let Some(prepared) = &self.prepared
            && prepared.four_chance == four_chance
        {
            return Ok(prepared.clone());
        }
        for (_, warning) in model.trained_for_other_games(four_chance) {
            observer.warn(&warning);
        }
        let solving = SolveOptions {
            cache: self.cache.clone(),
            cancel: self.cancel.clone(),
            ..SolveOptions::default()
        };
        let simd = Simd::from_environment()?;
        let tell = &mut |step: Preparing| observer.preparing(step);
        Ok(Prepared {
            tables: OpenTables::open(&model.tables, four_chance, &solving, tell)?,
            evaluator: self.strategy.evaluator(simd, observer),
            simd,
            four_chance,
        })
    }
}

impl fmt::Debug for PlayerBuilder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("PlayerBuilder")
            .field("strategy", &self.strategy)
            .field("options", &self.options)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// The name of the instruction set that players use: the fastest, unless `AUGUR_SIMD` names another.
///
/// # Errors
/// [`InvalidSetting`](crate::ErrorKind::InvalidSetting) if this processor lacks that one.
pub fn instruction_set() -> Result<&'static str> {
    Simd::from_environment().map(Simd::name)
}

/// The names of those that this processor offers, from slowest to fastest. All give the same values.
pub fn instruction_sets() -> Vec<&'static str> {
    Simd::available().into_iter().map(Simd::name).collect()
}
