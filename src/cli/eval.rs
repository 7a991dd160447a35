use super::boards::BoardArgs;
use super::flags::SetFlags;
use super::output::{self, usage_error};
use super::{drawing, input};
use anyhow::Result;
use augur::explain::{BoardScore, score};
use augur::text::compact;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list`
    file: PathBuf,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    parameters: SetFlags,
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if !args.boards.is_given() {
        return Err(usage_error("give a BOARD, or --boards PATH"));
    }
    let strategy = input::strategy(&args.file, &args.parameters.set)?;
    args.boards.for_each(Some(&args.file), args.json, |board| {
        let score = score(&strategy, board)?;
        if args.json {
            output::json(&score)
        } else {
            print_table(&score)
        }
    })
}

fn print_table(score: &BoardScore) -> Result<()> {
    let mut rows = vec![row!["component", "line", "score"]];
    for part in &score.components {
        let score = match part.on {
            Some(false) => "(off) 0".into(),
            _ => compact(part.score, 12),
        };
        rows.push(row![part.component.name, part.component.location(), score]);
    }
    let title = if score.has_formula {
        "total, by SCORE"
    } else {
        "total"
    };
    rows.push(row![title, "", compact(score.total, 12)]);
    drawing::print(score.board)?;
    output::table(&rows)?;
    say!("")
}
