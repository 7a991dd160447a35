//! `augur replay`: checks recorded games, and shows them.

use super::display::DisplayFlags;
use super::games::GameFile;
use super::watch::Watcher;
use super::{drawing, interrupt, output};
use anyhow::Result;
use augur::game::Step;
use augur::play::Record;
use augur::text::thousands;
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    file: GameFile,
    /// Print each move with its board, in place of the result
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    display: DisplayFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let games = args.file.open()?;
    interrupt::listen()?;
    let mut watcher = Watcher::new(&args.display);
    for game in games {
        let (number, record) = game?;
        if args.steps {
            print_steps(number, &record, &args.display)?;
        } else if args.display.is_watched() {
            watcher.replay(args.file.title(number), &record)?;
        }
        if interrupt::requested() {
            break;
        }
        if !args.steps {
            args.display.print_last_board(&record.result)?;
            args.display.print_result(&record.result)?;
        }
        if watcher.is_done() {
            break;
        }
    }
    Ok(())
}

fn print_steps(game: u64, record: &Record, flags: &DisplayFlags) -> Result<()> {
    let positions = record.positions().zip(record.positions().skip(1));
    for ((before, after), step) in positions.zip(&record.steps) {
        let Step::Move(played, _) = step else {
            continue;
        };
        if flags.json {
            output::json(&json!({
                "move": after.moves,
                "board": before.board,
                "played": played.name(),
                "score": after.score,
                "game": game,
            }))?;
        } else {
            say!(
                "{}\nmove {}: {played}, for a score of {}\n",
                drawing::draw(before.board, flags.look()),
                after.moves,
                thousands(after.score as f64)
            )?;
        }
    }
    Ok(())
}
