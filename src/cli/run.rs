use super::display::{Display, DisplayFlags};
use super::flags::{GameFlags, SearchFlags, whole_number};
use super::input::Source;
use super::standings;
use crate::game::End;
use crate::interrupt;
use crate::lab::{games::play_all, summary::Tally};
use crate::play::{Engine, GameSettings, Record, RecordFile, play_game};
use anyhow::Result;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list`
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
    game: GameFlags,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub display: DisplayFlags,
    #[cfg(feature = "browser")]
    #[command(flatten)]
    pub browser: super::browse::BrowserFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::open(&args.file)?;
    let engine = args.search.engine(&source)?;
    let settings = args.game.settings(&args.search)?.game;
    standings::check_outputs(&[&args.record], std::slice::from_ref(&args.file))?;
    let records = args.record.as_deref().map(RecordFile::new);
    let mut results = Results {
        flags: &args.display,
        records,
        tally: Tally::new(&source.name),
    };
    interrupt::listen()?;
    #[cfg(feature = "browser")]
    if args.browser.browser {
        let played = super::browse::play(
            args,
            &mut engine.player(args.search.threads(), interrupt::token())?,
            settings.limits,
            &mut results,
        );
        return results.print_summary().and(played);
    }
    let played = play_built_in(args, engine, settings, &mut results);
    results.print_summary().and(played)
}

fn play_built_in(
    args: &Args,
    engine: Engine,
    settings: GameSettings,
    results: &mut Results,
) -> Result<()> {
    let first_seed = args
        .seed
        .unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
    let seeds = (0..args.games).map(|game| first_seed.wrapping_add(game));
    if args.games == 1 || args.display.is_watched() {
        let mut player = engine.player(args.search.threads(), interrupt::token())?;
        for seed in seeds {
            let mut display = Display::new(&args.display);
            let record = play_game(&mut player, seed, settings, |frame| {
                display.show(frame);
                true
            })?;
            drop(display);
            results.add(&record)?;
            if interrupt::requested() {
                break;
            }
        }
        return Ok(());
    }
    // Games end in any order, and are printed in the order of their seeds.
    let (mut waiting, mut next) = (BTreeMap::new(), 0);
    let played = play_all(
        &[engine],
        settings,
        seeds.map(|seed| (0, seed)),
        args.search.threads(),
        |(_, seed), record| {
            waiting.insert(seed.wrapping_sub(first_seed), record);
            while let Some(record) = waiting.remove(&next) {
                next += 1;
                results.add(&record)?;
            }
            Ok(())
        },
    );
    played.and(waiting.values().try_for_each(|record| results.add(record)))
}

/// Where finished games go.
pub struct Results<'a> {
    flags: &'a DisplayFlags,
    records: Option<RecordFile>,
    tally: Tally,
}

impl Results<'_> {
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let saved = self
            .records
            .as_mut()
            .map_or(Ok(()), |records| records.append(record));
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
        match self
            .tally
            .summary()
            .filter(|summary| summary.games > 1 && !self.flags.json)
        {
            Some(summary) => say!("{}", standings::headline(&summary)),
            None => Ok(()),
        }
    }
}
