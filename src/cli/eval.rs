use super::boards::BoardArgs;
use super::flags::SetFlags;
use super::input::Source;
use super::output;
use crate::explain::{ComponentScore, component_scores};
use crate::game::Board;
use crate::strategy::Strategy;
use crate::text::compact;
use anyhow::{Result, bail};
use serde_json::json;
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
        return Err(super::usage_error("give a BOARD, or --boards PATH"));
    }
    let source = Source::open(&args.file)?;
    let strategy = source.strategy(&args.parameters.set)?;
    args.boards.for_each(&args.file, args.json, |board| {
        let breakdown = strategy.breakdown(board);
        if !breakdown.total.is_finite() {
            let parts = strategy.components.iter().zip(&breakdown.components);
            let parts: Vec<String> = parts
                .map(|(own, &score)| format!("{} = {}", own.name(), compact(score, 9)))
                .collect();
            bail!("{board} has no finite score, with {}", parts.join(", "));
        }
        let total = breakdown.total;
        let components = component_scores(&source.sources, &strategy, board, &breakdown);
        if args.json {
            return output::json(
                &json!({"board": board, "total": total, "components": components}),
            );
        }
        print_table(&strategy, board, &components, total)
    })
}

fn print_table(
    strategy: &Strategy,
    board: Board,
    components: &[ComponentScore],
    total: f64,
) -> Result<()> {
    let mut rows = vec![row!["component", "line", "score"]];
    for part in components {
        let score = match part.on {
            Some(false) => "(off) 0".into(),
            _ => compact(part.score, 12),
        };
        rows.push(row![part.component.name, part.component.location(), score]);
    }
    let title = match strategy.score.formula {
        Some(_) => "total, by SCORE",
        None => "total",
    };
    rows.push(row![title, "", compact(total, 12)]);
    say!("{}\n", board.grid())?;
    output::table(&rows)?;
    say!("")
}
