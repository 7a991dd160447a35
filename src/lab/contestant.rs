//! Who plays in the lab: a strategy at some settings, or another program.

use super::bot::{Bot, Program};
use super::settings::Settings;
use crate::cancel::Cancel;
use crate::play::{Chooser, Engine};
use anyhow::Result;
use serde::{Deserialize, Serialize};

/// What results, records and reports say of who played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// The name that the user gave.
    pub strategy: String,
    pub hash: String,
    pub settings: Settings,
}

#[allow(
    clippy::large_enum_variant,
    reason = "a run has few, and most are strategies"
)]
pub enum Brain {
    Strategy(Engine),
    Program(Program),
}

pub struct Contestant {
    pub identity: Identity,
    pub brain: Brain,
    /// Whether a seed always gives the same game. A time limit prevents it, and nothing is known
    /// of another program.
    pub repeats: bool,
    /// The labels of the strategy's tables.
    pub tables: Vec<String>,
}

impl Brain {
    /// A strategy uses `threads` for each move. A program is started.
    pub fn chooser(&self, threads: usize, cancel: Cancel) -> Result<Box<dyn Chooser>> {
        Ok(match self {
            Self::Strategy(engine) => Box::new(engine.player(threads, cancel)?),
            Self::Program(program) => Box::new(Bot::start(program, cancel)?),
        })
    }
}
