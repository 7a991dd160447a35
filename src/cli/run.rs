use super::display::DisplayFlags;
use super::entrant::{BotFlags, Entrant};
use super::flags::{ForceFlag, GameFlags, SearchFlags, random_seed, whole_number};
use super::standings;
use super::watch::Watcher;
use crate::files::Kind;
use crate::game::End;
use crate::interrupt;
use crate::lab::contestant::{Brain, Contestant};
use crate::lab::games::{GameId, GamePool};
use crate::lab::{records::RecordFile, summary::Tally};
use crate::play::{GameSettings, Record};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, a name from `augur list`, or another program as `cmd:COMMAND`
    file: PathBuf,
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
    let entrant = Entrant::open(&args.file, &args.search, &args.game, &args.bot)?;
    let settings = entrant.identity.settings.game;
    let mut outputs = args.force.outputs(entrant.inputs());
    let records = outputs.claim_if(args.record.as_deref(), Kind::Record)?;
    let records = records.map(RecordFile::new).transpose()?;
    interrupt::listen()?;
    let contestant = entrant.contestant()?;
    let brain = &contestant.brain;
    let mut results = Results {
        flags: &args.display,
        records,
        played_by: &contestant,
        tally: Tally::new(&entrant.identity.strategy),
    };
    #[cfg(feature = "browser")]
    if args.browser.browser {
        let run = super::browse::PageRun {
            flags: &args.browser,
            display: &args.display,
            games: args.games,
            limits: settings.limits,
        };
        let mut chooser = brain.chooser(args.search.threads(), interrupt::token())?;
        let played = run.play(&mut *chooser, &mut |record| results.add(record));
        return results.print_summary().and(played);
    }
    let played = play_built_in(args, brain, settings, &mut results);
    results.print_summary().and(played)
}

fn play_built_in(
    args: &Args,
    brain: &Brain,
    settings: GameSettings,
    results: &mut Results,
) -> Result<()> {
    let first_seed = args.seed.unwrap_or_else(random_seed);
    let seeds = (0..args.games).map(|game| first_seed.wrapping_add(game));
    if args.games == 1 || args.display.is_watched() {
        let mut player = brain.chooser(args.search.threads(), interrupt::token())?;
        let mut watcher = Watcher::new(&args.display);
        let name = args.file.to_string_lossy();
        for seed in seeds {
            results.add(&watcher.play(&name, &mut *player, seed, settings)?)?;
            if watcher.is_done() {
                break;
            }
        }
        return Ok(());
    }
    // Games end in any order, and are printed in the order of their seeds.
    let mut waiting = BTreeMap::new();
    let mut next = 0;
    let mut pool = GamePool::new(settings, args.search.threads(), &interrupt::token());
    let played = pool.play(
        &[brain],
        seeds.map(|seed| GameId { slot: 0, seed }),
        |GameId { seed, .. }, record| {
            waiting.insert(seed.wrapping_sub(first_seed), record);
            while let Some(record) = waiting.remove(&next) {
                next += 1;
                results.add(&record)?;
            }
            Ok(())
        },
    );
    // Each is saved even if nothing can be printed any more.
    let mut outcome = played;
    for record in waiting.values() {
        outcome = outcome.and(results.add(record));
    }
    outcome
}

/// Where finished games go.
pub struct Results<'a> {
    flags: &'a DisplayFlags,
    records: Option<RecordFile>,
    played_by: &'a Contestant,
    tally: Tally,
}

impl Results<'_> {
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let Contestant {
            identity, repeats, ..
        } = self.played_by;
        let saved = match &mut self.records {
            Some(records) => records.append(record, identity, *repeats).map(drop),
            None => Ok(()),
        };
        if record.result.end != End::Interrupted {
            self.tally.add(
                record.result.seed.unwrap_or(self.tally.len() as u64 + 1),
                &record.result,
            );
        }
        let printed = self.flags.print_result(&record.result);
        saved.and(printed)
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
