use super::flags::SetFlags;
use super::{input, output};
use anyhow::Result;
use augur::explain::{Explanation, explain};
use augur::text::{compact, printable};
use crossterm::style::{Color, Stylize};
use std::path::PathBuf;

/// From most wanted to least.
const SHADES: [&str; 5] = ["█", "▓", "▒", "░", " "];
const HEAT: [u8; 8] = [196, 202, 208, 214, 220, 222, 229, 231];
/// Characters of a term that are shown.
const LONGEST_TERM: usize = 76;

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
    let explanation = explain(&input::strategy(&args.file, &args.parameters.set)?);
    if args.json {
        return output::json(&explanation);
    }
    print_influences(&explanation)?;
    print_terms(&explanation)?;
    print_heat_map(explanation.heat_map)?;
    super::formations::print(&explanation.tables)
}

fn print_influences(explanation: &Explanation) -> Result<()> {
    let components = &explanation.components;
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let mut rows = vec![row![
        "component",
        "line",
        "on in",
        "differs in",
        "by about",
        "decides"
    ]];
    for influence in components {
        rows.push(row![
            influence.component.name,
            influence.component.location(),
            percent(influence.on.unwrap_or(1.0)),
            percent(influence.differs),
            compact(influence.spread, 2),
            percent(influence.decides)
        ]);
    }
    if components.iter().all(|influence| influence.on.is_none()) {
        for row in &mut rows {
            row.remove(2);
        }
    }
    let positions = explanation.positions;
    say!("One move ahead, in {positions} positions from real games:\n")?;
    output::table(&rows)?;
    say!("\nA component decides a move if removing it changes the choice.\n")
}

fn print_terms(explanation: &Explanation) -> Result<()> {
    let all = &explanation.terms;
    if all.is_empty() {
        return Ok(());
    }
    say!("What became of each term. A board takes up to 8 lookups for its rows and columns.\n")?;
    for terms in all.chunk_by(|x, y| x.component_number == y.component_number) {
        match terms[0].component_number {
            Some(number) => {
                let component = &explanation.components[number].component;
                say!(
                    "{}, line {}",
                    component.name,
                    printable(&component.location())
                )?;
            }
            None => say!("SCORE")?,
        }
        for term in terms {
            let shown: String = term.term.chars().take(LONGEST_TERM).collect();
            let cut = if shown.len() < term.term.len() {
                "…"
            } else {
                ""
            };
            say!("  {shown}{cut}\n      {}", term.cost)?;
        }
    }
    if all.iter().any(|term| term.shares_table) {
        say!("\nTerms in the same table share its lookup.")?;
    }
    say!("")
}

fn print_heat_map(places: [[usize; 4]; 4]) -> Result<()> {
    if places == [[1; 4]; 4] {
        return say!("It has no preference for where a lone big tile sits.");
    }
    say!("Where it wants a big tile (1 is the best cell for a lone 1024):\n")?;
    let last = places.into_iter().flatten().fold(2, usize::max);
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
    for row in places {
        say!("  {}", row.iter().map(cell).collect::<String>().trim_end())?;
    }
    Ok(())
}
