use super::boards::BoardArgs;
use super::flags::SetFlags;
use super::input::Source;
use super::output;
use crate::{diagnostic::line_and_column, text::compact};
use anyhow::{Result, ensure};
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
    let lines: Vec<usize> = strategy
        .components
        .iter()
        .map(|component| line_and_column(&source.text, component.header.start).0)
        .collect();
    args.boards.for_each(&args.file, args.json, |board| {
        let breakdown = strategy.breakdown(board);
        let parts = || {
            strategy
                .components
                .iter()
                .zip(&lines)
                .zip(&breakdown.components)
                .map(|((part, line), &score)| (part.name(), line, score))
        };
        let scores = || {
            parts()
                .map(|(name, _, score)| format!("{name} = {}", compact(score, 9)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        ensure!(
            breakdown.total.is_finite(),
            "{board} has no finite score, with {}",
            scores()
        );
        if args.json {
            let components: Vec<_> = parts()
                .map(|(name, line, score)| json!({"name": name, "line": line, "score": score}))
                .collect();
            return output::json(
                &json!({"board": board, "total": breakdown.total, "components": components}),
            );
        }
        let mut rows = vec![row!["component", "line", "score"]];
        rows.extend(parts().map(|(name, line, score)| row![name, line, compact(score, 12)]));
        rows.push(row![
            if strategy.score.formula.is_some() {
                "total, by SCORE"
            } else {
                "total"
            },
            "",
            compact(breakdown.total, 12)
        ]);
        say!("{}\n", board.grid())?;
        output::table(&rows)?;
        say!("")
    })
}
