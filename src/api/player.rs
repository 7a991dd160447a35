use super::{Board, Cancel, Direction, Error, ErrorKind, Game, Strategy};
use crate::game::{End, Limits};
use crate::play::{self, Chooser, DecidedBy, NoFiniteScore, SearchOptions};
use crate::rules::MAX_DEPTH;
use crate::tables::{SolveOptions, Tables};
use std::{fmt, ops::RangeInclusive, path::PathBuf, time::Duration};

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
    inner: play::Player,
    strategy: Strategy,
}

impl Player {
    /// A player that searches as the strategy says, on the calling thread.
    ///
    /// # Errors
    /// As for [`PlayerBuilder::build`].
    pub fn new(strategy: &Strategy) -> Result<Self, Error> {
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
        }
    }

    /// The best move on a board, and the value of all four, as `augur hint` gives them. A search
    /// that is cancelled answers with the last depth that it finished, which is at least 1.
    ///
    /// # Errors
    /// [`ErrorKind::NoFiniteScore`], or [`ErrorKind::Table`] if a table's file is damaged.
    pub fn choose(&mut self, board: Board) -> Result<Decision, Error> {
        let inner = self.inner.analyse(board.0).map_err(decision_error)?;
        let table = match inner.decided_by {
            DecidedBy::Search => None,
            DecidedBy::Table(index) => Some(self.inner.table_label(index).to_string()),
        };
        Ok(Decision { inner, table })
    }

    /// Plays a game until it is lost. From a new game, the moves are those of `augur run` with the
    /// same seed and search. To watch or to stop sooner, call [`choose`](Self::choose) and
    /// [`Game::play`] in a loop.
    ///
    /// # Errors
    /// [`ErrorKind::Cancelled`], or those of [`choose`](Self::choose). The game keeps the moves
    /// that were made, and another player can go on with it.
    pub fn play(&mut self, game: &mut Game) -> Result<(), Error> {
        let played = play::play(&mut game.0, &mut self.inner, Limits::default(), |_| true);
        // What `choose` says of a board must not depend on the games that were played before.
        self.inner.start_game(None);
        let record = played.into_result().map_err(decision_error)?;
        if record.result.end == End::Interrupted {
            return Err(Error::new(ErrorKind::Cancelled, "the game was cancelled"));
        }
        Ok(())
    }
}

fn decision_error(error: anyhow::Error) -> Error {
    if error.is::<NoFiniteScore>() {
        Error::new(ErrorKind::NoFiniteScore, error)
    } else {
        Error::new(ErrorKind::Table, error)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Player").field(&self.strategy).finish()
    }
}

/// Settings for a [`Player`].
///
/// Any of [`depth`](Self::depth), [`time`](Self::time) and [`nodes`](Self::nodes) replaces all
/// three of the strategy's own limits. Given together, whichever ends first applies.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlayerBuilder {
    strategy: Strategy,
    options: SearchOptions,
    threads: usize,
    cache: Option<PathBuf>,
    cancel: Cancel,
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
        self
    }

    /// Lets a token stop this player's work.
    pub fn cancel(mut self, token: &Cancel) -> Self {
        self.cancel = token.clone();
        self
    }

    /// Makes the player.
    ///
    /// If the strategy has endgame tables that are not in the [cache](Self::cache), they are solved
    /// first, on all cores, which can take minutes.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidSetting`], [`ErrorKind::System`] or [`ErrorKind::Table`], or
    /// [`ErrorKind::Cancelled`] while a table is being solved.
    pub fn build(self) -> Result<Player, Error> {
        self.check_ranges()?;
        let engine = self.strategy.0.engine.clone().with(self.options);
        let solving = SolveOptions {
            cache: self.cache,
            cancel: self.cancel.clone(),
            ..SolveOptions::default()
        };
        let wanted = &self.strategy.0.model.tables;
        let tables = match Tables::open(wanted, engine.four_chance(), &solving, &mut |_| ()) {
            Ok(tables) => tables,
            Err(_) if self.cancel.is_cancelled() => {
                return Err(Error::new(ErrorKind::Cancelled, "solving was cancelled"));
            }
            Err(error) => return Err(Error::new(ErrorKind::Table, error)),
        };
        let inner = engine
            .with_tables(tables)
            .player(self.threads, self.cancel)
            .map_err(|error| Error::new(ErrorKind::System, error))?;
        Ok(Player {
            inner,
            strategy: self.strategy,
        })
    }

    fn check_ranges(&self) -> Result<(), Error> {
        if let Some(depth) = self.options.depth {
            check_range("depth", depth, 1..=MAX_DEPTH)?;
        }
        if let Some(time) = self.options.time {
            check_range("time", time, Duration::ZERO..=Duration::from_secs(86_400))?;
        }
        check_range("threads", self.threads, 1..=1024)?;
        check_range("memory_mb", self.options.memory_mb, 1..=16384)
    }
}

fn check_range<T>(name: &str, value: T, range: RangeInclusive<T>) -> Result<(), Error>
where
    T: PartialOrd + fmt::Debug,
{
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    let message = format!("{name} is {value:?}, but must be from {least:?} to {most:?}");
    Err(Error::new(ErrorKind::InvalidSetting, message))
}

/// A [`Player`]'s answer for one board.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    inner: play::Decision,
    table: Option<String>,
}

impl Decision {
    /// The move to play, or `None` if the board is lost. It has the highest value, unless the
    /// strategy avoids that move.
    pub fn best(&self) -> Option<Direction> {
        self.inner.best
    }

    /// What a move is worth, or `None` if it is illegal. From the search, that is the score to be
    /// expected at the end of its lines of play. From a [table](Self::table), it is the chance of
    /// reaching the table's goal.
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.inner.analysis.values[direction as usize]
    }

    /// The label of the endgame table that decided, or `None` if the search did.
    pub fn table(&self) -> Option<&str> {
        self.table.as_deref()
    }

    /// How many plies deep the search got; 0 if a table decided.
    pub fn depth(&self) -> u32 {
        self.inner.analysis.depth
    }

    /// How many moves the search simulated.
    pub fn nodes(&self) -> u64 {
        self.inner.analysis.nodes
    }
}
