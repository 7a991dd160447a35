//! `augur play`: a game by the arrow keys, with a judge looking on.

use super::flags::{ForceFlag, StartFlags, random_seed};
use super::judge::JudgeFlags;
use super::{drawing, interrupt, output, review, watch};
use crate::tui::{Leaving, Session, Viewer};
use anyhow::{Result, ensure};
use augur::files::Kind;
use augur::lab::RecordFile;
use augur::play::GameSettings;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The seed of the new tiles [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    start: StartFlags,
    /// Save the game for `augur review` and `augur drill`
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let settings = GameSettings {
        board: args.start.board()?,
        four_chance: args.judge.search.four_chance(),
        ..GameSettings::default()
    };
    let mut judge = args.judge.open()?;
    let mut outputs = args.force.outputs(judge.inputs());
    let record = outputs.claim_if(args.record.as_deref(), Kind::Record)?;
    let record = record.map(RecordFile::new).transpose()?;
    ensure!(
        output::is_interactive(),
        "`play` needs a terminal; `augur hint` coaches a game through a pipe"
    );
    interrupt::listen()?;
    let mut host = args.judge.search.host(true);
    judge.prepare(Some(settings.four_chance), &mut host)?;
    let seed = args.seed.unwrap_or_else(random_seed);
    let mut session = Session::new(seed, settings, judge, host);

    let mut screen = watch::open_screen(drawing::look(false))?;
    let leaving = screen.host(&mut session);
    // The game is saved first, however it ended. With no move there is none to replace a file with.
    let game = session.record()?;
    let saved = match record {
        Some(mut file) if !game.steps.is_empty() => file.append(&game).map(drop),
        _ => Ok(()),
    };
    let review = session.review();
    if leaving? == Leaving::ToReview {
        screen.follow(&mut Viewer::of_review(format!("seed {seed}"), &review))?;
    }
    drop(screen);
    drawing::print(game.result.board)?;
    review::print(&format!("Your game, seed {seed}"), &review)?;
    saved?;
    match &args.record {
        _ if review.mistakes().is_empty() => {}
        Some(record) => review::suggest_drill(record),
        None => note!(
            "Play with --record game.jsonl, and `augur drill` can set your mistakes as puzzles."
        ),
    }
    Ok(())
}
