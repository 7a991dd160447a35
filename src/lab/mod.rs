//! Measurements: many games, their statistics, and tuning.
//!
//! [`bench`], [`sweep`] and [`tune`] each take a configuration, with a cancel token in it, and
//! tell an [`Observer`] how they are getting on. None of them prints.

pub mod bench;
pub mod bot;
pub mod contestant;
pub mod export;
pub mod games;
pub mod parallel;
pub mod records;
pub mod report;
pub mod results;
pub mod settings;
pub mod stage;
pub mod statistics;
pub mod summary;
pub mod sweep;
pub mod tune;
pub mod words;

/// Is told how a long run is going, by whichever thread finishes a game.
pub trait Observer: Send {
    /// This many games are about to be played.
    fn started(&mut self, games: u64);

    fn game_ended(&mut self);

    /// A line of progress.
    fn note(&mut self, line: &str);

    /// Something that the user should hear of even when progress is hidden.
    fn warn(&mut self, line: &str);
}
