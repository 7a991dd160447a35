//! Who plays in the lab: a strategy at some settings, or a player of the caller's own.

use super::settings::Settings;
use crate::error::Result;
use crate::play::{Chooser, GameSettings, PlayerBuilder, SearchOptions};
use crate::text::hash;
use crate::work::{Cancel, Host};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

/// What results, records and reports say of who played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// The name that the user gave.
    pub strategy: String,
    /// The [strategy's](crate::Strategy::hash), or one of the name.
    pub hash: String,
    /// How it played.
    pub settings: Settings,
}

/// Who plays in the lab: a [`PlayerBuilder`], or an [external](Self::external) player.
#[derive(Clone)]
pub struct Entrant {
    /// What results call it. For a strategy, it is at first the name that it was opened by.
    pub name: String,
    /// The files that it reads, which no output should replace.
    pub inputs: Vec<PathBuf>,
    pub(super) agent: Agent,
}

type Start = dyn Fn(&Cancel) -> Result<Box<dyn Chooser + Send>> + Send + Sync;

#[derive(Clone)]
pub(super) enum Agent {
    Strategy(PlayerBuilder),
    External {
        start: Arc<Start>,
        options: SearchOptions,
        overrides: Vec<(String, f64)>,
    },
}

impl From<PlayerBuilder> for Entrant {
    fn from(player: PlayerBuilder) -> Self {
        Self {
            name: player.strategy.sources().name().into(),
            inputs: player.strategy.inputs(),
            agent: Agent::Strategy(player),
        }
    }
}

impl Entrant {
    /// A player of the caller's own. `start` makes one for each thread that plays.
    pub fn external(
        name: &str,
        start: impl Fn(&Cancel) -> Result<Box<dyn Chooser + Send>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            inputs: Vec::new(),
            agent: Agent::External {
                start: Arc::new(start),
                options: SearchOptions::default(),
                overrides: Vec::new(),
            },
        }
    }

    /// Has an external player's results stored under the settings of the strategies beside it.
    #[must_use]
    pub fn stored_with(mut self, search: SearchOptions, set: &[(String, f64)]) -> Self {
        if let Agent::External {
            options, overrides, ..
        } = &mut self.agent
        {
            *options = search;
            *overrides = set.to_vec();
        }
        self
    }

    /// What is stored with its games, if they have these settings.
    pub fn identity(&self, game: GameSettings) -> Identity {
        let (hash, options, overrides) = match &self.agent {
            Agent::Strategy(PlayerBuilder {
                strategy, options, ..
            }) => (strategy.hash(), options, strategy.overrides()),
            Agent::External {
                options, overrides, ..
            } => (hash(&self.name), options, &overrides[..]),
        };
        Identity {
            strategy: self.name.clone(),
            hash,
            settings: Settings::new(*options, game, overrides),
        }
    }

    /// Whether a seed always gives the same game. A time limit prevents it, and nothing is known of
    /// an external player.
    pub fn repeats(&self) -> bool {
        self.player().is_some_and(|player| {
            let has_own_limit = player.strategy.model().search.max_time.is_some();
            !player.options.is_timed().unwrap_or(has_own_limit)
        })
    }

    /// Makes it ready for one game at a time. A strategy uses all the host's threads for each move.
    ///
    /// # Errors
    /// Those of [`PlayerBuilder::build`], or of starting the external player.
    pub fn chooser(&self, host: &mut Host) -> Result<Box<dyn Chooser + Send>> {
        match &self.agent {
            Agent::Strategy(player) => {
                let player = player.hosted(host)?.threads(host.threads.max(1));
                Ok(Box::new(player.build()?))
            }
            Agent::External { start, .. } => start(&host.cancel),
        }
    }

    /// `None` for an external player.
    pub(super) fn player(&self) -> Option<&PlayerBuilder> {
        match &self.agent {
            Agent::Strategy(player) => Some(player),
            Agent::External { .. } => None,
        }
    }

    /// Ready for a [pool](super::pool) on this host.
    pub(super) fn hosted(&self, host: &mut Host) -> Result<Self> {
        let mut hosted = self.clone();
        if let Agent::Strategy(player) = &mut hosted.agent {
            *player = player.hosted(host)?;
        }
        Ok(hosted)
    }
}
