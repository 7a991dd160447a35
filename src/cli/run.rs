use super::display::DisplayFlags;
use super::entrant::{self, BotFlags};
use super::flags::{ForceFlag, GameFlags, SearchFlags, random_seed, whole_number};
use super::watch::Watcher;
use super::{interrupt, standings};
use anyhow::Result;
use augur::files::Kind;
use augur::game::{End, GameResult};
use augur::lab::{Entrant, Games, Identity, RecordFile, Tally, play_games};
use augur::play::{GameSettings, Record};
use augur::source::Sources;
use augur::{Player, Strategy};
use std::path::PathBuf;

/// The strongest shipped strategy that has no tables to solve first.
const DEFAULT_STRATEGY: &str = "learner";

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, a name from `augur list`, or another program as `cmd:COMMAND`
    /// [default: learner]
    file: Option<PathBuf>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = whole_number)]
    pub games: u64,
    /// The first game's seed; each later game adds 1 [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Save the games for `augur replay`
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    bot: BotFlags,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub display: DisplayFlags,
    #[cfg(feature = "browser")]
    #[command(flatten)]
    pub browser: super::browse::BrowserFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let entrant = match &args.file {
        Some(file) => entrant::open(file, &args.search, &args.bot)?,
        None => {
            let sources = Sources::shipped(DEFAULT_STRATEGY)?;
            let strategy = Strategy::new(sources, &args.search.parameters.set)?;
            let player = Player::builder(&strategy).options(args.search.options());
            player.into()
        }
    };
    let settings = args.game.settings(&args.search)?;
    let mut outputs = args.force.outputs(&entrant.inputs);
    let records = outputs.claim_if(args.record.as_deref(), Kind::Record)?;
    let records = records.map(RecordFile::new).transpose()?;
    interrupt::listen()?;
    let mut results = Results {
        flags: &args.display,
        draws_boards: args.games == 1 || args.display.is_watched(),
        records,
        played_by: entrant.identity(settings),
        repeats: entrant.repeats(),
        tally: Tally::new(&entrant.name),
    };
    #[cfg(feature = "browser")]
    if args.browser.browser {
        let run = super::browse::PageRun {
            flags: &args.browser,
            display: &args.display,
            games: args.games,
            limits: settings.limits,
        };
        let mut chooser = entrant.chooser(&mut args.search.host(false))?;
        let played = run.play(&mut *chooser, &mut |record| results.add(record));
        return results.print_summary().and(played);
    }
    let played = play_built_in(args, &entrant, settings, &mut results);
    results.print_summary().and(played)
}

fn play_built_in(
    args: &Args,
    entrant: &Entrant,
    settings: GameSettings,
    results: &mut Results,
) -> Result<()> {
    let first_seed = args.seed.unwrap_or_else(random_seed);
    if args.games == 1 || args.display.is_watched() {
        let mut player = entrant.chooser(&mut args.search.host(false))?;
        let mut watcher = Watcher::new(&args.display);
        for seed in (0..args.games).map(|game| first_seed.wrapping_add(game)) {
            results.add(&watcher.play(&entrant.name, &mut *player, seed, settings)?)?;
            if watcher.is_done() {
                break;
            }
        }
        return Ok(());
    }
    let games = Games {
        first_seed,
        settings,
        ..Games::new(args.games)
    };
    let add = |record| results.add(&record).map_err(augur::Error::external);
    Ok(play_games(
        entrant,
        games,
        &mut args.search.host(false),
        add,
    )?)
}

/// Where finished games go.
pub struct Results<'a> {
    flags: &'a DisplayFlags,
    /// Not for many games that nobody watches, which get a line each.
    draws_boards: bool,
    records: Option<RecordFile>,
    played_by: Identity,
    repeats: bool,
    tally: Tally,
}

impl Results<'_> {
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let saved = match &mut self.records {
            Some(records) => records
                .append_by(record, &self.played_by, self.repeats)
                .map(drop),
            None => Ok(()),
        };
        if record.result.end != End::Interrupted {
            self.tally.add(
                record.result.seed.unwrap_or(self.tally.len() as u64 + 1),
                &record.result,
            );
        }
        let printed = self.print(&record.result);
        saved?;
        printed
    }

    fn print(&self, result: &GameResult) -> Result<()> {
        if self.draws_boards {
            self.flags.print_last_board(result)?;
        }
        self.flags.print_result(result)
    }

    fn print_summary(&self) -> Result<()> {
        match self.tally.summary() {
            Some(summary) if summary.games > 1 && !self.flags.json => {
                say!("{}", standings::headline(&summary))
            }
            _ => Ok(()),
        }
    }
}
