use super::flags::SetFlags;
use super::input::Source;
use super::output;
use crate::diagnostic::line_and_column;
use crate::lint::influence::{Sample, cell_preferences};
use crate::text::compact;
use anyhow::Result;
use crossterm::style::{Color, Stylize};
use serde_json::json;
use std::path::PathBuf;

/// From most wanted to least.
const SHADES: [&str; 5] = ["█", "▓", "▒", "░", " "];
const HEAT: [u8; 8] = [196, 202, 208, 214, 220, 222, 229, 231];

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list`
    file: PathBuf,
    #[command(flatten)]
    parameters: SetFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::open(&args.file)?;
    let strategy = source.strategy(&args.parameters.set)?;
    let (sample, places) = (Sample::new(&strategy), cell_preferences(&strategy));
    let parts = strategy
        .components
        .iter()
        .enumerate()
        .map(|(position, part)| {
            (
                part.name(),
                line_and_column(&source.text, part.header.start).0,
                sample.influence(position),
            )
        });
    if args.json {
        let components = parts.map(|(name, line, own)| json!({"name": name, "line": line, "differs": own.differs, "spread": own.spread, "decides": own.decides}));
        return output::json(
            &json!({"positions": sample.len(), "components": components.collect::<Vec<_>>(), "heat_map": places.chunks(4).collect::<Vec<_>>()}),
        );
    }
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let mut rows = vec![row![
        "component",
        "line",
        "differs in",
        "by about",
        "decides"
    ]];
    rows.extend(parts.map(|(name, line, own)| {
        row![
            name,
            line,
            percent(own.differs),
            compact(own.spread, 2),
            percent(own.decides)
        ]
    }));
    say!(
        "One move ahead, in {} positions from real games:\n",
        sample.len()
    )?;
    output::table(&rows)?;
    say!("\nA component decides a move if removing it changes the choice.\n")?;
    if places == [1; 16] {
        return say!("It has no preference for where a lone big tile sits.");
    }
    say!("Where it wants a big tile (1 is the best cell for a lone 1024):\n")?;
    let last = places.into_iter().fold(2, usize::max);
    let colour = output::can_colour(&std::io::stdout());
    let cell = |&place: &usize| {
        let level = |levels: usize| (place - 1) * (levels - 1) / (last - 1);
        if colour {
            format!("{place:^8}")
                .with(Color::AnsiValue(16))
                .on(Color::AnsiValue(HEAT[level(HEAT.len())]))
                .to_string()
        } else {
            format!("{place:>3} {}", SHADES[level(SHADES.len())].repeat(4))
        }
    };
    places
        .chunks(4)
        .try_for_each(|row| say!("  {}", row.iter().map(cell).collect::<String>().trim_end()))
}
