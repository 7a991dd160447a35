//! `bench` and `compare`, which is a bench of several strategies.

mod progress;

use super::entrant::{self, BotFlags};
use super::flags::{GameFlags, SearchFlags, number, whole_number};
use super::output::usage_error;
use super::standings::{self, ReportFlags};
use super::{interrupt, words::quote};
use anyhow::Result;
use augur::files::Kind;
use augur::lab::{self, BenchFiles, Entrant, Games, MARGINS, MAX_STRATEGIES, Outcome, Shard};
use augur::play::GameSettings;
use augur::text::printable;
use std::path::{Path, PathBuf};

const DEFAULT_GAMES: u64 = 100;

#[derive(clap::Args)]
pub struct BenchArgs {
    /// A strategy file, `-` for stdin, a name from `augur list`, or another program as `cmd:COMMAND`
    file: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[command(mut_arg("games", |games| games.help(
    "Play this many games or, with --margin, at most this many [default: until the verdict is clear; for a shard, 100]"
)))]
pub struct CompareArgs {
    /// The strategies, or programs as `cmd:COMMAND`; each later one is compared with the first. A
    /// strategy may bring its own search flags, in quotes: "snake --depth 3" "snake --depth 5"
    #[arg(value_name = "FILE", num_args = 2..=MAX_STRATEGIES, required = true)]
    files: Vec<PathBuf>,
    /// Stop with "no difference" once any difference is known to be below this percentage of the
    /// first one's mean. Half the margin takes four times the games [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = margin)]
    margin: Option<f64>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub struct SeedFlags {
    /// How many games to play [default: 100]
    #[arg(long, value_name = "N", value_parser = whole_number)]
    games: Option<u64>,
    /// The first game's seed; each later game adds 1
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

impl SeedFlags {
    pub fn games(&self, settings: GameSettings) -> Games {
        Games {
            first_seed: self.seed,
            settings,
            ..Games::new(self.games.unwrap_or(DEFAULT_GAMES))
        }
    }
}

#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    seeds: SeedFlags,
    /// Play only every Nth game, starting with the Ith; `augur merge` joins the shards
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: Shard,
    /// Append each game to this file as it ends; the same command then resumes (for a bot, with --resume)
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Count the games that a `cmd:` bot has in --out already, as the program is unchanged
    #[arg(long, requires = "out")]
    resume: bool,
    /// Write a row for each game
    #[arg(long, value_name = "PATH")]
    csv: Option<PathBuf>,
    /// Save the games, move by move
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    bot: BotFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    output: ReportFlags,
}

fn shard(text: &str) -> Result<Shard, String> {
    if let Some((number, count)) = text.split_once('/')
        && let (Ok(number), Ok(count)) = (number.parse(), count.parse())
        && (1..=count).contains(&number)
    {
        return Ok(Shard { number, count });
    }
    Err("expected I/N with I from 1 to N, such as 2/8".into())
}

/// A share, from a percentage.
fn margin(text: &str) -> Result<f64, String> {
    let share = number(text.trim_end_matches('%'))? / 100.0;
    if !MARGINS.contains(&share) {
        return Err("expected a percentage from 0.1 to 100, such as 5".into());
    }
    Ok(share)
}

pub fn bench(args: &BenchArgs) -> Result<()> {
    play(std::slice::from_ref(&args.file), &args.flags, None)
}

pub fn compare(args: &CompareArgs) -> Result<()> {
    let is_shard = args.flags.shard.count > 1;
    if is_shard && args.margin.is_some() {
        return Err(usage_error(
            "a shard cannot stop at a --margin, since it lacks the others' games; give --games",
        ));
    }
    let is_sequential = args.flags.seeds.games.is_none() && !is_shard;
    let margin = args.margin.or(is_sequential.then_some(lab::DEFAULT_MARGIN));
    play(&args.files, &args.flags, margin)
}

fn play(arguments: &[PathBuf], flags: &Flags, margin: Option<f64>) -> Result<()> {
    let open = |argument: &PathBuf| entrant::open(argument, &flags.search, &flags.bot);
    let entrants: Vec<Entrant> = arguments.iter().map(open).collect::<Result<_>>()?;
    let mut games = flags.seeds.games(flags.game.settings(&flags.search)?);
    games.shard = flags.shard;
    games.margin = margin;
    if margin.is_some() && flags.seeds.games.is_none() {
        games.count = Games::until_decided().count;
    }
    let inputs = entrants.iter().flat_map(|entrant| &entrant.inputs);
    let mut outputs = flags.output.force.outputs(inputs);
    let files = BenchFiles {
        results: outputs.claim_if(flags.out.as_deref(), Kind::Results)?,
        resumes_externals: flags.resume,
        csv: outputs.claim_if(flags.csv.as_deref(), Kind::Csv)?,
        records: outputs.claim_if(flags.record.as_deref(), Kind::Record)?,
    };
    let report = flags.output.claim_report(&mut outputs)?;
    interrupt::listen()?;

    let mut host = flags.search.host(flags.output.quiet);
    if !flags.output.quiet {
        host = progress::with_forecast(host, &entrants, games);
    }
    let outcome = lab::bench(&entrants, games, files, &mut host)?;
    // This clears the bar.
    drop(host);
    let published = standings::publish(&outcome.standings, flags.output.json, report);
    if let Some(error) = outcome.error {
        return Err(error.into());
    }
    published?;
    if let [entrant] = &entrants[..]
        && let Some(advice) = how_to_review(entrant, &outcome, flags.record.as_deref())
    {
        if !flags.output.json {
            say!("\n{}", printable(&advice))?;
        } else if !flags.output.quiet {
            note!("{}", printable(&advice));
        }
    }
    Ok(())
}

/// The command that reviews the worst game of a `bench`.
fn how_to_review(entrant: &Entrant, outcome: &Outcome, records: Option<&Path>) -> Option<String> {
    let seed = outcome.standings.summaries().first()?.worst_seed;
    let number = outcome.record_number(0, seed);
    if let Some((records, number)) = records.zip(number) {
        let records = quote(&records.to_string_lossy());
        return Some(format!(
            "To review the worst game: augur review {records} --game {number}"
        ));
    }
    let flags = outcome.standings.identities[0].settings.flags();
    let flags: String = flags.iter().map(|flag| quote(flag) + " ").collect();
    let player = quote(&entrant.name);
    // A time limit, or another program's dice, can make the seed's game go another way.
    let caveat = if entrant.repeats() {
        ""
    } else {
        "'s seed (only --record keeps the very game)"
    };
    Some(format!(
        "To review the worst game{caveat}: augur run {player} {flags}--seed {seed} --quiet \
         --record worst.jsonl && augur review worst.jsonl"
    ))
}
