use super::boards::BoardArgs;
use super::explain::Written;
use super::flags::SetFlags;
use super::input::Source;
use super::output;
use crate::game::Board;
use crate::strategy::{Breakdown, Strategy};
use crate::text::compact;
use anyhow::{Result, bail};
use serde_json::{Value, json};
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
    let places = Written::of_components(&source.sources, &strategy);
    args.boards.for_each(&args.file, args.json, |board| {
        let breakdown = strategy.breakdown(board);
        if !breakdown.total.is_finite() {
            let parts = strategy.components.iter().zip(&breakdown.components);
            let parts: Vec<String> = parts
                .map(|(own, &score)| format!("{} = {}", own.name(), compact(score, 9)))
                .collect();
            bail!("{board} has no finite score, with {}", parts.join(", "));
        }
        let show = if args.json { print_json } else { print_table };
        show(&strategy, &places, board, &breakdown)
    })
}

fn print_json(
    strategy: &Strategy,
    places: &[Written],
    board: Board,
    breakdown: &Breakdown,
) -> Result<()> {
    let components = components_json(strategy, places, board, breakdown);
    output::json(&json!({"board": board, "total": breakdown.total, "components": components}))
}

/// `position` is the board on which each `when` was judged.
pub fn components_json(
    strategy: &Strategy,
    places: &[Written],
    position: Board,
    breakdown: &Breakdown,
) -> Vec<Value> {
    let mut components = Vec::new();
    for (number, component) in strategy.components.iter().enumerate() {
        let mut fields = places[number].json(component.name());
        fields["score"] = breakdown.components[number].into();
        if component.when.is_some() {
            fields["on"] = component.is_on(position).into();
        }
        components.push(fields);
    }
    components
}

fn print_table(
    strategy: &Strategy,
    places: &[Written],
    board: Board,
    breakdown: &Breakdown,
) -> Result<()> {
    let mut rows = vec![row!["component", "line", "score"]];
    for (number, component) in strategy.components.iter().enumerate() {
        let score = if component.is_on(board) {
            compact(breakdown.components[number], 12)
        } else {
            "(off) 0".into()
        };
        rows.push(row![component.name(), places[number], score]);
    }
    let total = match strategy.score.formula {
        Some(_) => "total, by SCORE",
        None => "total",
    };
    rows.push(row![total, "", compact(breakdown.total, 12)]);
    say!("{}\n", board.grid())?;
    output::table(&rows)?;
    say!("")
}
