//! `augur review`: where a game went wrong.

use super::flags::ForceFlag;
use super::games::GameFile;
use super::input::unless_pipe_closed;
use super::judge::JudgeFlags;
use super::output::{self, Progress, Reported};
use super::watch;
use crate::files::Kind;
use crate::interrupt;
use crate::play::Record;
use crate::review::{Grade, Judge, Judged, Review, report};
use crate::text::{counted, percent, printable, thousands};
use crate::tui::Viewer;
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Mutex;

/// The mistakes that are printed for a person. JSON and the report have them all.
const MISTAKES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    file: GameFile,
    /// Write a page with a chart of the game, and a board to step through
    #[arg(long, value_name = "PATH")]
    report: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// Print the review, and do not open it in the app
    #[arg(short, long)]
    quiet: bool,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let mut games = args.file.open()?;
    let appointed = args.judge.open()?;
    let mut inputs = appointed.inputs();
    inputs.push(args.file.record.clone());
    let mut outputs = args.force.outputs(&inputs);
    let report = outputs.claim_if(args.report.as_deref(), Kind::Report)?;

    interrupt::listen()?;
    let mut reviews: Vec<(u64, Review)> = Vec::new();
    // Games that share their chance of a 4 share a judge.
    let mut last_judge: Option<(Option<f64>, Judge)> = None;
    // The app is for one game. With several, or with a report, the user wants the results.
    let uses_app = output::is_interactive()
        && !args.json
        && !args.quiet
        && report.is_none()
        && games.is_one()?;
    let judged = games.try_for_each(|game| {
        let (number, record) = game?;
        let judge = match last_judge.take() {
            Some((four_chance, judge)) if four_chance == record.four_chance => judge,
            _ => appointed.judge(record.four_chance)?,
        };
        let review =
            review_with_progress(&judge, &record, args.judge.search.threads(), args.quiet)?;
        last_judge = Some((record.four_chance, judge));
        if uses_app {
            let mut viewer = Viewer::of_review(args.file.title(number), &review);
            watch::open_screen(false)?.follow(&mut viewer)?;
        }
        let printed = if args.json {
            output::json(&as_json(number, &review, &appointed.name()))
        } else {
            print(&format!("Game {number}"), &review, &appointed.name())
        };
        if report.is_none() {
            return printed;
        }
        reviews.push((number, review));
        // The page is still wanted when nobody reads the rest, as after `| head`.
        unless_pipe_closed(printed)
    });
    // The games before a bad one or a Ctrl-C still get their page.
    if let Some(mut report) = report
        && !reviews.is_empty()
    {
        let title = args.file.record.display().to_string();
        report.write(report::page(&title, &appointed.name(), &reviews).as_bytes())?;
    }
    judged
}

fn review_with_progress(
    judge: &Judge,
    record: &Record,
    threads: usize,
    quiet: bool,
) -> Result<Review> {
    let progress = Mutex::new(Progress::counting("moves", record.result.moves, quiet));
    let advance = || {
        if let Ok(mut progress) = progress.lock() {
            progress.advance();
        }
    };
    let review = judge.review(record, threads, &interrupt::token(), &advance);
    ensure!(!interrupt::requested(), Reported);
    review
}

fn as_json(number: u64, review: &Review, judge: &str) -> Value {
    let mistake = |one: &Judged| {
        json!({
            "move": one.number(),
            "board": one.position.board,
            "played": one.played.name(),
            "best": one.opinion.best.name(),
            "grade": one.grade(),
            "cost": one.cost(),
        })
    };
    let grades = Grade::ALL.map(|grade| (grade.name(), review.count(grade)));
    let ending = review.ending();
    json!({
        "game": number,
        "moves": review.moves.len(),
        "score": review.last.score,
        "judge": judge,
        "accuracy": review.accuracy(),
        "grades": grades.into_iter().collect::<Value>(),
        "ending": ending.name(),
        "turning_point": ending.turning_point(),
        "mistakes": review.mistakes().into_iter().map(mistake).collect::<Value>(),
    })
}

pub fn print(title: &str, review: &Review, judge: &str) -> Result<()> {
    say!(
        "{title}: {} points in {}, judged by {}",
        thousands(review.last.score as f64),
        counted(review.moves.len(), "move"),
        printable(judge)
    )?;
    let grades = Grade::ALL.map(|grade| {
        let count = thousands(review.count(grade) as f64);
        format!("{} {count}", grade.name())
    });
    say!(
        "accuracy {}: {}",
        percent(review.accuracy()),
        grades.join(", ")
    )?;
    say!("{}\n", review.ending())?;

    let mistakes = review.mistakes();
    if mistakes.is_empty() {
        return Ok(());
    }
    let mut rows = vec![row!["move", "board", "played", "better", "grade", "cost"]];
    for one in mistakes.iter().take(MISTAKES_SHOWN) {
        rows.push(row![
            one.number(),
            one.position.board,
            one.played,
            one.opinion.best,
            one.grade().name(),
            percent(one.cost())
        ]);
    }
    output::table(&rows)?;
    if mistakes.len() > MISTAKES_SHOWN {
        let rest = mistakes.len() - MISTAKES_SHOWN;
        say!("and {rest} that cost less; --report and --json have them all")?;
    }
    say!("")
}
