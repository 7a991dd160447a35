//! `augur drill`: one's own mistakes, as puzzles.

use super::flags::{random_seed, whole_number};
use super::games::GameFile;
use super::judge::JudgeFlags;
use super::output::{self, usage_error};
use super::prompt::{self, Prompt};
use super::{drawing, interrupt, progress, watch};
use crate::tui::Practice;
use anyhow::Result;
use augur::game::FOUR_CHANCE;
use augur::review::Judge;
use augur::review::drill::{Answer, DEFAULT_PUZZLES, Drill, Puzzle, Question};
use augur::text::{counted, printable};
use augur::{ErrorKind, Host};
use clap::value_parser;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `augur play --record`, or 2048verse replays
    #[arg(required = true, value_name = "RECORD")]
    records: Vec<PathBuf>,
    /// Only this game of each file, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// At most this many puzzles; the gravest mistakes are taken
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PUZZLES as u64, value_parser = whole_number)]
    puzzles: u64,
    /// Decides how the boards are turned [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print each question and answer as JSON, and read a move a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn run(args: &Args) -> Result<()> {
    if args.records.iter().any(|record| record == "-") || args.judge.is_from_stdin() {
        return Err(usage_error(
            "a drill reads your moves from stdin, so no file can come from there",
        ));
    }
    let mut judge = args.judge.open()?;
    let puzzles = find_puzzles(args, &mut judge)?;
    let most = args.puzzles.try_into().unwrap_or(usize::MAX);
    let mut drill = Drill::new(puzzles, most, judge, args.seed.unwrap_or_else(random_seed));

    let mut host = args.judge.search.host(true);
    if drill.question().is_some() && output::is_interactive() && !args.json {
        interrupt::listen()?;
        watch::open_screen(drawing::look(false))?.host(&mut Practice::new(&mut drill, host))?;
    } else {
        ask_by_lines(&mut drill, &mut host, args.json)?;
    }
    match drill.tally() {
        tally if args.json => output::json(&json!({ "tally": tally })),
        tally if tally.puzzles == 0 => say!("There is no mistake to practise."),
        tally => say!("{tally}"),
    }
}

fn find_puzzles(args: &Args, judge: &mut Judge) -> Result<Vec<Puzzle>> {
    let file = |record: &PathBuf| GameFile::new(record, args.game);
    let files: Vec<GameFile> = args.records.iter().map(file).collect();
    // All are opened first, so that a misspelt name is told before any long review.
    let opened: Vec<_> = files.iter().map(GameFile::open).collect::<Result<_>>()?;
    let search = &args.judge.search;
    let mut puzzles = Vec::new();
    for (file, games) in files.iter().zip(opened) {
        for game in games {
            let (number, record) = game?;
            let mut host = progress::host(search.threads(), "moves", false);
            let review = judge.review(&record, &mut host)?;
            drop(host);
            let found = Puzzle::all_of(
                &review.episodes(),
                record.four_chance.unwrap_or(FOUR_CHANCE),
            );
            let title = printable(&file.title(number));
            note!("{title}: {}", counted(found.len(), "mistake"));
            puzzles.extend(found);
        }
    }
    Ok(puzzles)
}

fn ask_by_lines(drill: &mut Drill, host: &mut Host, json: bool) -> Result<()> {
    let mut input = Prompt::default();
    while let Some(question) = drill.question() {
        print_question(&question, json)?;
        match read_answer(drill, &mut input, host)? {
            Some(answer) if json => output::json(&json!({ "answer": answer }))?,
            Some(answer) => output::paragraph(&answer.comment)?,
            None => break,
        }
    }
    Ok(())
}

fn print_question(question: &Question, json: bool) -> Result<()> {
    if json {
        return output::json(&json!({ "question": question }));
    }
    say!("{question}\n")?;
    drawing::print(question.board)?;
    say!("Which way: up, right, down or left?")
}

/// Asks until a legal move is typed. `None` if the user leaves.
fn read_answer(drill: &mut Drill, input: &mut Prompt, host: &mut Host) -> Result<Option<Answer>> {
    while let Some(line) = input.ask("> ")? {
        let word = line.trim().to_lowercase();
        if matches!(word.as_str(), "q" | "quit" | "exit") {
            break;
        }
        let Some(direction) = prompt::direction(&word) else {
            note!("type up, right, down or left (u, r, d and l will do), or quit");
            continue;
        };
        match drill.answer(direction, host) {
            Err(error) if error.kind() == ErrorKind::IllegalMove => note!("{error}; try another"),
            answer => return Ok(Some(answer?)),
        }
    }
    Ok(None)
}
