//! `augur review`: where a game went wrong.

use super::flags::ForceFlag;
use super::games::GameFile;
use super::judge::JudgeFlags;
use super::output::{self, unless_pipe_closed};
use super::{drawing, interrupt, progress, watch, words};
use crate::tui::Viewer;
use anyhow::Result;
use augur::files::Kind;
use augur::review::{Episode, Grade, Review, page};
use augur::text::{counted, percent, printable, thousands};
use std::path::{Path, PathBuf};

/// With the heading, this many fit a small screen. JSON and the report have them all.
const EPISODES_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    file: GameFile,
    /// Write a page with the turning point, a chart of the game, and every episode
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
    let mut judge = args.judge.open()?;
    let mut inputs = judge.inputs();
    inputs.push(args.file.record.clone());
    let mut outputs = args.force.outputs(&inputs);
    let report = outputs.claim_if(args.report.as_deref(), Kind::Report)?;

    interrupt::listen()?;
    let mut reviews: Vec<(u64, Review)> = Vec::new();
    // The app is for one game. With several, or with a report, the user wants the results.
    let uses_app = output::is_interactive()
        && !args.json
        && !args.quiet
        && report.is_none()
        && games.is_one()?;
    let judged = games.try_for_each(|game| {
        let (number, record) = game?;
        let threads = args.judge.search.threads();
        let review = judge.review(&record, &mut progress::host(threads, "moves", args.quiet))?;
        if uses_app {
            let mut viewer = Viewer::of_review(args.file.title(number), &review);
            watch::open_screen(drawing::look(false))?.follow(&mut viewer)?;
        }
        let printed = if args.json {
            output::json(&Numbered {
                game: number,
                review: &review,
            })
        } else {
            print(&format!("Game {number}"), &review)
        };
        if uses_app && !review.mistakes().is_empty() {
            suggest_drill(&args.file.record);
        }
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
        report.write(page(&title, &reviews).as_bytes())?;
    }
    judged
}

#[derive(serde::Serialize)]
struct Numbered<'a> {
    game: u64,
    #[serde(flatten)]
    review: &'a Review,
}

pub fn print(title: &str, review: &Review) -> Result<()> {
    say!(
        "{title}: {} points in {}, judged by {}",
        thousands(review.last.score as f64),
        counted(review.moves.len(), "move"),
        printable(&review.judge)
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
    output::paragraph(&review.ending().to_string())?;

    let episodes = review.episodes();
    let Some(costliest) = episodes.first() else {
        return Ok(());
    };
    let figures = costliest.worst().opinion.figures_name();
    say!("Where it went wrong, with each move's {figures}:\n")?;
    episodes
        .iter()
        .take(EPISODES_SHOWN)
        .try_for_each(print_episode)?;
    if episodes.len() > EPISODES_SHOWN {
        let rest = counted(episodes.len() - EPISODES_SHOWN, "more episode");
        say!("`augur review --report` and --json have {rest}.\n")?;
    }
    Ok(())
}

fn print_episode(episode: &Episode) -> Result<()> {
    let worst = episode.worst();
    let [played, best] = worst.opinion.beside_best(worst.played);
    let mut lines = vec![episode.title()];
    lines.extend(episode.subtitle());
    lines.push(format!("played  {:<5}  {played}", worst.played));
    lines.push(format!("better  {:<5}  {best}", worst.opinion.best));
    drawing::print_beside(worst.position.board, &lines)
}

pub fn suggest_drill(record: &Path) {
    let record = printable(&words::quote(&record.to_string_lossy()));
    note!("Practise these with `augur drill {record}`.");
}
