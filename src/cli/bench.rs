//! `bench` and `compare`, which is a bench of several strategies.

use super::flags::{GameFlags, SearchFlags, whole_number};
use super::input::Source;
use super::output;
use super::standings::{self, ReportFlags};
use crate::files::Kind;
use crate::game::{End, GameResult};
use crate::interrupt;
use crate::lab::records::RecordFile;
use crate::lab::results::{MAX_STRATEGIES, ResultsFile, Run};
use crate::lab::{export::CsvFile, games::play_all, settings::hash, summary::Tally};
use crate::play::Engine;
use crate::text::counted;
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct BenchArgs {
    /// A strategy file, `-` for stdin, or a name from `augur list`
    file: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub struct CompareArgs {
    /// The strategies; each later one is compared with the first
    #[arg(value_name = "FILE", num_args = 2..=MAX_STRATEGIES, required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, clap::Args)]
pub struct SeedFlags {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = whole_number)]
    pub games: u64,
    /// The first game's seed; each later game adds 1
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
}

#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    seeds: SeedFlags,
    /// Play only every Nth game, starting with the Ith; `augur merge` joins the shards
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: (u64, u64),
    /// Append each game to this file as it ends; the same command then resumes
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Write a row for each game
    #[arg(long, value_name = "PATH")]
    csv: Option<PathBuf>,
    /// Save the games that are played for `augur replay`
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    output: ReportFlags,
}

fn shard(text: &str) -> Result<(u64, u64), String> {
    let parts = text
        .split_once('/')
        .and_then(|(own, all)| Some((own.parse().ok()?, all.parse().ok()?)));
    parts
        .filter(|&(own, all)| (1..=all).contains(&own))
        .ok_or_else(|| "expected I/N with I from 1 to N, such as 2/8".into())
}

pub fn bench(args: &BenchArgs) -> Result<()> {
    play(std::slice::from_ref(&args.file), &args.flags)
}

pub fn compare(args: &CompareArgs) -> Result<()> {
    play(&args.files, &args.flags)
}

fn play(files: &[PathBuf], flags: &Flags) -> Result<()> {
    let sources: Vec<Source> = files
        .iter()
        .map(|file| Source::open(file))
        .collect::<Result<_>>()?;
    let engines: Vec<Engine> = sources
        .iter()
        .map(|source| flags.search.engine(source))
        .collect::<Result<_>>()?;
    let settings = flags.game.settings(&flags.search)?;
    let (
        SeedFlags {
            games,
            seed: first_seed,
        },
        (shard, shards),
    ) = (flags.seeds, flags.shard);
    ensure!(
        shard <= games,
        "shard {shard}/{shards} has no games: there are only {games}"
    );
    let mut outputs = flags.output.force.outputs(files);
    outputs.claim_if(flags.out.as_deref(), Kind::Results)?;
    let csv = outputs.claim_if(flags.csv.as_deref(), Kind::Csv)?;
    let record = outputs.claim_if(flags.record.as_deref(), Kind::Record)?;
    let report = outputs.claim_if(flags.output.report.as_deref(), Kind::Report)?;
    let run = |(slot, source): (usize, &Source)| Run {
        strategy: source.name.clone(),
        hash: hash(&source.text),
        settings: settings.clone(),
        first_seed,
        games,
        slot,
        slots: files.len(),
    };
    let runs: Vec<Run> = sources.iter().enumerate().map(run).collect();

    let mut tallies: Vec<Tally> = sources
        .iter()
        .map(|source| Tally::new(&source.name))
        .collect();
    let mut csv = csv.map(CsvFile::new);
    let mut count = |tallies: &mut [Tally], slot: usize, seed: u64, result: &GameResult| {
        let index = seed.wrapping_sub(first_seed);
        let is_new =
            index < games && index % shards == shard - 1 && tallies[slot].add(seed, result);
        csv.iter_mut()
            .filter(|_| is_new)
            .try_for_each(|csv| csv.append(&runs[slot].strategy, result))
    };
    let resume = |path| {
        ResultsFile::resume(path, &runs, |slot, seed, result| {
            count(&mut tallies, slot, seed, result)
        })
    };
    let mut out = flags.out.as_deref().map(resume).transpose()?;
    if let Some(line) = out.as_ref().and_then(|out| out.repaired_line) {
        note!(
            "warning: line {line} of the results was cut off; it is dropped, and its game is played again"
        );
    }
    let earlier: Vec<Vec<u64>> = tallies.iter().map(Tally::seeds).collect();
    let resumed: usize = earlier.iter().map(Vec::len).sum();
    if resumed > 0 && !flags.output.quiet {
        note!("resuming after {}", counted(resumed, "finished game"));
    }

    // The strategies take turns, so that a machine whose speed drifts treats them alike.
    let seeds = (shard - 1..games)
        .step_by(shards as usize)
        .map(|game| first_seed.wrapping_add(game));
    let fixtures = seeds.flat_map(|seed| (0..files.len()).map(move |slot| (slot, seed)));
    let fixtures = fixtures.filter(|(slot, seed)| earlier[*slot].binary_search(seed).is_err());
    let total = (games - shard + 1)
        .div_ceil(shards)
        .saturating_mul(files.len() as u64);
    let mut progress = output::Progress::new(total - resumed as u64, flags.output.quiet);
    let mut records = record.map(RecordFile::new);
    interrupt::listen()?;
    let played = play_all(
        &engines,
        settings.game,
        fixtures,
        flags.search.threads(),
        |(slot, seed), record| {
            if record.result.end == End::Interrupted {
                return Ok(());
            }
            progress.advance();
            let counted = count(&mut tallies, slot, seed, &record.result);
            out.iter_mut()
                .try_for_each(|out| out.append(&runs[slot], record.result))?;
            records
                .iter_mut()
                .try_for_each(|records| records.append(&record))
                .and(counted)
        },
    );
    drop(progress);
    played.and(standings::publish(
        &tallies,
        files.len() > 1,
        &settings.describe(),
        &flags.output,
        report,
    ))
}
