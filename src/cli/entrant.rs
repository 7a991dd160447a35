//! Who is to play, as the command line names them: a strategy, or `cmd:COMMAND`.

use super::flags::{GameFlags, SearchFlags, number};
use super::input::Source;
use crate::lab::bot::Program;
use crate::lab::contestant::{Brain, Contestant, Identity};
use crate::lab::settings::{hash, hash_of};
use crate::strategy::Strategy;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::Duration;

const BOT_PREFIX: &str = "cmd:";

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub struct BotFlags {
    /// How long a `cmd:` bot may take over one move, its start-up included
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    bot_timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = number(text.trim_end_matches('s'))?;
    if !(0.001..=86_400.0).contains(&seconds) {
        return Err("expected seconds, above 0 and at most a day".into());
    }
    Ok(Duration::from_secs_f64(seconds))
}

/// Read and checked, but not yet compiled, so that a command can refuse its outputs before any work.
pub struct Entrant {
    pub identity: Identity,
    inputs: Vec<PathBuf>,
    search: SearchFlags,
    kind: Kind,
}

enum Kind {
    Strategy(Box<Strategy>),
    Program(Program),
}

impl Entrant {
    /// `argument` is a FILE, a FILE with search flags of its own after it, or `cmd:COMMAND`. A file
    /// with that very name comes first. A strategy's errors are printed.
    pub fn open(
        argument: &Path,
        search: &SearchFlags,
        game: &GameFlags,
        bot: &BotFlags,
    ) -> Result<Self> {
        let name = argument.display().to_string();
        if !argument.exists() {
            if let Some(command) = name.strip_prefix(BOT_PREFIX) {
                let program = Program::new(command, bot.bot_timeout)?;
                return Ok(Self {
                    identity: Identity {
                        hash: hash(&name),
                        settings: game.settings(search)?,
                        strategy: name,
                    },
                    inputs: program.words().iter().map(PathBuf::from).collect(),
                    search: search.clone(),
                    kind: Kind::Program(program),
                });
            }
            if let Some(flags) = name.find(" --") {
                let search = search.with_own(&name[flags..])?;
                let source = Source::open(Path::new(name[..flags].trim_end()))?;
                return Self::of_source(name, &source, search, game);
            }
        }
        let source = Source::open(argument)?;
        Self::of_source(name, &source, search.clone(), game)
    }

    pub fn of_source(
        name: String,
        source: &Source,
        search: SearchFlags,
        game: &GameFlags,
    ) -> Result<Self> {
        let strategy = source.strategy(&search.parameters.set)?;
        Ok(Self {
            identity: Identity {
                strategy: name,
                hash: hash_of(&source.sources, &strategy),
                settings: game.settings(&search)?,
            },
            inputs: inputs_of(source, &strategy),
            search,
            kind: Kind::Strategy(Box::new(strategy)),
        })
    }

    /// The files that it reads. Any word of a bot's command may be one.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Compiles a strategy, and solves any of its tables that are missing.
    pub fn contestant(&self) -> Result<Contestant> {
        let identity = self.identity.clone();
        Ok(match &self.kind {
            Kind::Strategy(strategy) => {
                let has_own_limit = strategy.search.max_time.is_some();
                Contestant {
                    repeats: !identity.settings.is_timed().unwrap_or(has_own_limit),
                    identity,
                    tables: strategy
                        .tables
                        .iter()
                        .map(|table| table.label.clone())
                        .collect(),
                    brain: Brain::Strategy(self.search.compile(Strategy::clone(strategy))?),
                }
            }
            Kind::Program(program) => Contestant {
                identity,
                repeats: false,
                tables: Vec::new(),
                brain: Brain::Program(program.clone()),
            },
        })
    }
}

/// The files that a strategy is read from.
pub fn inputs_of(source: &Source, strategy: &Strategy) -> Vec<PathBuf> {
    let mut inputs: Vec<PathBuf> = source.sources.paths().map(PathBuf::from).collect();
    let stored = strategy.stored_files().filter_map(|file| file.path);
    inputs.extend(stored.map(Into::into));
    if source.name == "-" {
        inputs.push("-".into());
    }
    inputs
}
