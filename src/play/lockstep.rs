//! Many seeded games that each make a move in turn, so that their chooser gets a batch of boards.
//! A game goes as it would alone.

use super::{Chooser, Decision, Environment, Game, GameSettings, Record};
use crate::error::{Result, ensure};
use crate::game::{Board, Direction, End, GameResult, Position, Spawn, Step, illegal_move};
use crate::simd::Simd;
use std::collections::VecDeque;
use web_time::Instant;

/// Picks a move for each of several games.
pub trait BatchChooser {
    /// Appends a move for each game, in order. No move ends that game as interrupted.
    fn choose_moves(&mut self, games: &[Game], moves: &mut Vec<Option<Direction>>) -> Result<()>;
}

impl BatchChooser for Box<dyn Chooser + Send> {
    fn choose_moves(&mut self, games: &[Game], moves: &mut Vec<Option<Direction>>) -> Result<()> {
        let boards: Vec<Board> = games.iter().map(Game::board).collect();
        let seeds: Vec<u64> = games.iter().map(Game::seed).collect();
        let mut decisions = Vec::with_capacity(games.len());
        self.next_moves(&boards, &seeds, &mut decisions)?;
        ensure!(
            decisions.len() == games.len(),
            IllegalMove,
            "the player gave {} moves for {} boards",
            decisions.len(),
            games.len()
        );
        let is_cancelled = self.is_cancelled();
        let best = |decision: &Decision| decision.best.filter(|_| !is_cancelled);
        moves.extend(decisions.iter().map(best));
        Ok(())
    }
}

pub struct Lockstep {
    settings: GameSettings,
    simd: Simd,
    /// Those that are going on, and the log of each.
    games: Vec<Game>,
    logs: Vec<Log>,
    moves: Vec<Option<Direction>>,
    /// A place for each game that has not been taken, in the order in which they were added.
    ended: VecDeque<Option<(Game, Log, End)>>,
    taken: usize,
}

/// What is kept of a game's moves.
struct Log {
    /// How many games were added before this one.
    number: usize,
    start: Position,
    steps: Vec<ShortStep>,
    /// Its share of the time.
    seconds: f64,
    slowest_move_seconds: f64,
}

impl Lockstep {
    pub fn new(settings: GameSettings) -> Result<Self> {
        Ok(Self {
            settings,
            simd: Simd::from_environment()?,
            games: Vec::new(),
            logs: Vec::new(),
            moves: Vec::new(),
            ended: VecDeque::new(),
            taken: 0,
        })
    }

    /// How many games are going on.
    pub fn running(&self) -> usize {
        self.games.len()
    }

    /// How many records have been taken.
    pub fn taken(&self) -> usize {
        self.taken
    }

    pub fn add(&mut self, seed: u64) {
        let game = Game::with_settings(seed, self.settings);
        self.logs.push(Log {
            number: self.taken + self.ended.len(),
            start: game.position(),
            steps: Vec::with_capacity(1024),
            seconds: 0.0,
            slowest_move_seconds: 0.0,
        });
        self.ended.push_back(None);
        let end = game.end(self.settings.limits);
        self.games.push(game);
        if let Some(end) = end {
            self.retire(self.games.len() - 1, end);
        }
    }

    /// Plays until a game ends, or `goes_on` says no. There must be a game.
    pub fn play(
        &mut self,
        chooser: &mut impl BatchChooser,
        goes_on: impl Fn() -> bool,
    ) -> Result<()> {
        let started = Instant::now();
        let mut endings = Vec::new();
        let mut rounds: u32 = 0;
        let mut outcome = Ok(());
        while outcome.is_ok() && endings.is_empty() && goes_on() {
            outcome = self.round(chooser, &mut endings);
            rounds += 1;
        }
        let share = started.elapsed().as_secs_f64() / self.games.len() as f64;
        let for_a_move = share / f64::from(rounds.max(1));
        for log in &mut self.logs {
            log.seconds += share;
            log.slowest_move_seconds = log.slowest_move_seconds.max(for_a_move);
        }
        for (place, end) in endings.into_iter().rev() {
            self.retire(place, end);
        }
        outcome
    }

    /// Makes a move in each game, and lists the places of those that end.
    #[inline]
    fn round(
        &mut self,
        chooser: &mut impl BatchChooser,
        endings: &mut Vec<(usize, End)>,
    ) -> Result<()> {
        self.moves.clear();
        chooser.choose_moves(&self.games, &mut self.moves)?;
        // The bit operations that come with AVX2 make a move shorter.
        self.simd.run_with_avx2_at_most(
            #[inline(always)]
            || self.make_moves(endings),
        )
    }

    #[inline(always)]
    fn make_moves(&mut self, endings: &mut Vec<(usize, End)>) -> Result<()> {
        // Two short loops overlap more games' work than one long one does.
        let mut outcome = Ok(());
        let mut moved = 0;
        for (game, &direction) in self.games.iter_mut().zip(&self.moves) {
            if let Some(direction) = direction
                && !game.slide(direction)
            {
                outcome = Err(illegal_move(direction, game.board()));
                break;
            }
            moved += 1;
        }
        let limits = self.settings.limits;
        let games = self.games[..moved].iter_mut().zip(&mut self.logs);
        for (place, ((game, log), &direction)) in games.zip(&self.moves).enumerate() {
            let Some(direction) = direction else {
                endings.push((place, End::Interrupted));
                continue;
            };
            log.steps.push(ShortStep::new(direction, game.spawn()));
            if let Some(end) = game.end(limits) {
                endings.push((place, end));
            }
        }
        outcome
    }

    /// Ends all games that are going on.
    pub fn interrupt(&mut self) {
        for place in (0..self.games.len()).rev() {
            self.retire(place, End::Interrupted);
        }
    }

    fn retire(&mut self, place: usize, end: End) {
        let log = self.logs.swap_remove(place);
        let waiting = log.number - self.taken;
        self.ended[waiting] = Some((self.games.swap_remove(place), log, end));
    }

    /// The seed and the record of the earliest game that has not been taken, if it has ended.
    pub fn take(&mut self) -> Option<(u64, Record)> {
        let (game, log, end) = self.ended.pop_front_if(|first| first.is_some())??;
        self.taken += 1;
        let micros = |seconds: f64| (seconds * 1e6).round();
        let record = Record {
            start: log.start,
            steps: log.steps.into_iter().map(ShortStep::step).collect(),
            four_chance: Some(self.settings.four_chance),
            result: GameResult {
                seconds: micros(log.seconds) / 1e6,
                slowest_move_ms: micros(log.slowest_move_seconds) / 1e3,
                ..GameResult::untimed(Some(game.seed()), game.position(), end)
            },
            table_moves: Vec::new(),
        };
        Some((game.seed(), record))
    }
}

/// A move and its new tile in one byte, since thousands of long games may be held at once.
#[derive(Clone, Copy)]
struct ShortStep(u8);

impl ShortStep {
    #[inline(always)]
    fn new(direction: Direction, spawn: Spawn) -> Self {
        Self(spawn.rank << 6 | (spawn.cell as u8) << 2 | direction as u8)
    }

    #[inline(always)]
    fn step(self) -> Step {
        let spawn = Spawn {
            cell: usize::from(self.0 >> 2 & 15),
            rank: self.0 >> 6,
        };
        Step::Move(Direction::ALL[usize::from(self.0 & 3)], spawn)
    }
}
