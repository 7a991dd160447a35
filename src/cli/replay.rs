//! `augur replay`: checks recorded games, and shows them.

use super::display::DisplayFlags;
use super::games::GameFile;
use super::interrupt;
use super::output;
use super::watch::Watcher;
use anyhow::Result;
use augur::game::Step;
use augur::play::Record;
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    file: GameFile,
    /// Print each move, in place of the result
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
            print_steps(number, &record, args.display.json)?;
        } else if args.display.is_watched() {
            watcher.replay(args.file.title(number), &record)?;
        }
        if interrupt::requested() {
            break;
        }
        if !args.steps {
            args.display.print_result(&record.result)?;
        }
        if watcher.is_done() {
            break;
        }
    }
    Ok(())
}

fn print_steps(game: u64, record: &Record, json: bool) -> Result<()> {
    let positions = record.positions().zip(record.positions().skip(1));
    for ((before, after), step) in positions.zip(&record.steps) {
        let Step::Move(played, _) = step else {
            continue;
        };
        if json {
            output::json(&json!({
                "move": after.moves,
                "board": before.board,
                "played": played.name(),
                "score": after.score,
                "game": game,
            }))?;
        } else {
            let played = played.name();
            say!(
                "{:>6}  {}  {played:<5}  {}",
                after.moves,
                before.board,
                after.score
            )?;
        }
    }
    Ok(())
}
