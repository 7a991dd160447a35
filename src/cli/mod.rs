//! The command line. Each command has a file that reads its flags, calls the library and prints.

#[macro_use]
mod output;

mod bench;
mod boards;
mod bot;
#[cfg(feature = "browser")]
mod browse;
mod check;
mod display;
mod drawing;
mod drill;
mod entrant;
mod eval;
mod explain;
mod flags;
mod fmt;
mod formations;
mod games;
mod hint;
mod input;
mod interrupt;
mod judge;
mod lsp;
mod merge;
mod play;
#[cfg(feature = "browser")]
mod probe;
mod progress;
mod prompt;
mod replay;
mod review;
mod run;
mod runner;
mod shipped;
mod solve;
mod standings;
mod sweep;
mod train;
mod tune;
mod watch;
mod words;

use anyhow::{Error, Result};
use augur::play::{instruction_set, instruction_sets};
use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use std::{ffi::OsString, path::PathBuf, process::ExitCode};

const FIRST_STEPS: &str = "\
A workbench for 2048: get advice on your game, write a strategy, or train an agent.

To play better:
  augur hint \"128 64 8 4 / 4 16 2 . / 2 . . . / . . . .\"   the best move, and why
  augur play --record game.jsonl    play, with hints and a review
  augur drill game.jsonl            practise your mistakes
  augur run                         watch augur play

To try an idea for a strategy:
  augur new mine                    write a starter, mine.strat, to edit
  augur compare snake mine.strat    find out which is better

To train or test an agent:
  augur new net --learned           write net.strat, which has a network
  augur train net.strat             teach it by self-play
  augur bench \"cmd:python3 bot.py\"  measure a program of your own";

#[derive(Parser)]
#[command(
    name = "augur",
    about = FIRST_STEPS,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the version
    #[arg(short = 'V', long)]
    version: bool,
    /// With --version: name the instruction set in use
    #[arg(short, long, requires = "version")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Name the best move on a board; with no board, coach a game played elsewhere
    Hint(hint::Args),
    /// Play a game yourself, with hints, undo and a review
    Play(play::Args),
    /// Show where a recorded game went wrong
    Review(review::Args),
    /// Practise the positions of your mistakes
    Drill(drill::Args),
    /// Check a recorded game move by move, and show it
    Replay(replay::Args),
    /// Let augur play, in the terminal or on a web page
    Run(run::Args),
    /// Write a commented starter strategy
    New(shipped::NewArgs),
    /// List the shipped strategies
    List(shipped::ListArgs),
    /// Print a shipped strategy
    Show(shipped::ShowArgs),
    /// Find a strategy's mistakes, and components too weak to matter
    Check(check::Args),
    /// Show which components decide the moves, and where big tiles are wanted
    Explain(explain::Args),
    /// Show each component's score on a board
    Eval(eval::Args),
    /// Rewrite strategy files in the standard layout
    Fmt(fmt::Args),
    /// Measure a strategy over many games
    Bench(bench::BenchArgs),
    /// Play strategies on the same seeds, until one is better or they are as good
    Compare(bench::CompareArgs),
    /// Join the results of shards
    Merge(merge::Args),
    /// Measure depth against time, or score against a parameter
    Sweep(sweep::Args),
    /// Search for better numbers for a strategy
    Tune(tune::Args),
    /// Solve a strategy's endgame tables ahead of play; list or clear the solved ones
    Solve(solve::Args),
    /// Teach a strategy's learned component by self-play
    Train(train::Args),
    /// Show what augur sees on a web page
    #[cfg(feature = "browser")]
    Probe(probe::Args),
    /// Serve an editor: errors, fixes and completion as you type
    Lsp(lsp::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// Runs the `augur` command with the process's arguments, and gives its exit code.
pub fn main() -> ExitCode {
    ExitCode::from(run_command(Cli::parse()))
}

/// As [`main`], in a process that is not augur's own, such as a Python interpreter. `program` is
/// the path that starts this command again, and `arguments` are those after it. Like `main`, it
/// takes over the process's signals, and may end the process.
pub fn main_as(program: PathBuf, arguments: Vec<OsString>) -> u8 {
    _ = runner::OWN_PROGRAM.set(program);
    let name = OsString::from("augur");
    run_command(Cli::parse_from([name].into_iter().chain(arguments)))
}

fn run_command(cli: Cli) -> u8 {
    let code = match dispatch(cli) {
        Ok(()) => 0,
        Err(error) => report(&error),
    };
    if interrupt::requested() {
        note!("interrupted");
    }
    interrupt::exit_code().unwrap_or(code)
}

fn dispatch(cli: Cli) -> Result<()> {
    let Some(command) = cli.command else {
        return version(cli.verbose);
    };
    match command {
        Command::Run(args) => run::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Fmt(args) => fmt::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Hint(args) => hint::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Review(args) => review::run(&args),
        Command::Drill(args) => drill::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Bench(args) => bench::bench(&args),
        Command::Compare(args) => bench::compare(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Sweep(args) => sweep::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Train(args) => train::run(&args),
        #[cfg(feature = "browser")]
        Command::Probe(args) => probe::run(&args),
        Command::New(args) => shipped::new(&args),
        Command::List(args) => shipped::list(&args),
        Command::Show(args) => shipped::show(&args),
        Command::Lsp(args) => lsp::run(&args),
        Command::Completions { shell } => {
            // Into memory first: the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "augur", &mut script);
            say!("{}", String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn version(verbose: bool) -> Result<()> {
    say!("augur {}", env!("CARGO_PKG_VERSION"))?;
    if verbose {
        say!("simd: {}", instruction_set()?)?;
        say!("this processor offers: {}", instruction_sets().join(", "))?;
    }
    Ok(())
}

/// Prints an error, and gives the exit code.
fn report(error: &Error) -> u8 {
    if let Some(output::Usage(message)) = error.downcast_ref() {
        let usage = Cli::command().error(ErrorKind::ArgumentConflict, message);
        return report(&usage.into());
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        _ = usage.print();
        return 2;
    }
    if output::is_closed_pipe(error) {
        return 0;
    }
    output::error(error);
    1
}
