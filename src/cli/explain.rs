use super::flags::SetFlags;
use super::input::Source;
use super::output;
use crate::eval::{Place, PlacedTerm, placed_terms};
use crate::lint::influence::{Sample, cell_preferences};
use crate::source::Sources;
use crate::strategy::Strategy;
use crate::text::{compact, counted, printable};
use anyhow::Result;
use crossterm::style::{Color, Stylize};
use serde_json::{Value, json};
use std::{fmt, path::PathBuf};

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

/// Where a component is written.
pub struct Written {
    line: usize,
    /// The file's name, if it is an imported one.
    imported: Option<String>,
}

impl Written {
    pub fn of_components(sources: &Sources, strategy: &Strategy) -> Vec<Self> {
        let mut places = Vec::new();
        for component in &strategy.components {
            let place = sources.place(component.header.start);
            let is_imported = !sources.is_in_root(component.header);
            places.push(Self {
                line: place.line,
                imported: is_imported.then(|| place.file.name.clone()),
            });
        }
        places
    }

    /// The fields that say which component an object is about.
    pub fn json(&self, name: &str) -> Value {
        let mut fields = json!({"name": name, "line": self.line});
        if let Some(file) = &self.imported {
            fields["file"] = file.as_str().into();
        }
        fields
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.imported {
            Some(file) => write!(f, "{file}:{}", self.line),
            None => write!(f, "{}", self.line),
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::open(&args.file)?;
    let strategy = source.strategy(&args.parameters.set)?;
    let report = Report {
        strategy: &strategy,
        places: Written::of_components(&source.sources, &strategy),
        sample: Sample::new(&strategy),
        terms: placed_terms(&strategy),
    };
    if args.json {
        return output::json(&report.json());
    }
    report.print_influences()?;
    report.print_terms()?;
    print_heat_map(cell_preferences(&strategy))?;
    super::formations::print(&strategy.tables)
}

struct Report<'a> {
    strategy: &'a Strategy,
    places: Vec<Written>,
    sample: Sample<'a>,
    terms: Vec<PlacedTerm>,
}

impl Report<'_> {
    fn json(&self) -> Value {
        let mut components = Vec::new();
        for (number, component) in self.strategy.components.iter().enumerate() {
            let influence = self.sample.influence(number);
            let mut fields = self.places[number].json(component.name());
            fields["differs"] = influence.differs.into();
            fields["spread"] = influence.spread.into();
            fields["decides"] = influence.decides.into();
            if component.when.is_some() {
                fields["on"] = influence.on.into();
            }
            components.push(fields);
        }
        let heat_map = cell_preferences(self.strategy);
        let mut report = json!({
            "positions": self.sample.len(),
            "components": components,
            "heat_map": heat_map.chunks(4).collect::<Vec<_>>(),
        });
        if !self.terms.is_empty() {
            report["terms"] = self.terms.iter().map(|term| self.term_json(term)).collect();
        }
        if !self.strategy.tables.is_empty() {
            report["tables"] = super::formations::json(&self.strategy.tables);
        }
        report
    }

    fn term_json(&self, term: &PlacedTerm) -> Value {
        let place = match term.place {
            Place::EveryLine | Place::Line(_) => "line",
            Place::Table(_) => "table",
            Place::Computed { .. } => "computed",
        };
        json!({
            "component": self.owner(term),
            "term": term.text,
            "place": place,
            "cost": describe(&term.place),
        })
    }

    fn owner(&self, term: &PlacedTerm) -> &str {
        let components = &self.strategy.components;
        term.component.map_or("SCORE", |own| components[own].name())
    }

    fn print_influences(&self) -> Result<()> {
        let components = &self.strategy.components;
        let has_when = components.iter().any(|own| own.when.is_some());
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let mut rows = vec![row![
            "component",
            "line",
            "on in",
            "differs in",
            "by about",
            "decides"
        ]];
        for (number, component) in components.iter().enumerate() {
            let influence = self.sample.influence(number);
            rows.push(row![
                component.name(),
                self.places[number],
                percent(influence.on),
                percent(influence.differs),
                compact(influence.spread, 2),
                percent(influence.decides)
            ]);
        }
        if !has_when {
            for row in &mut rows {
                row.remove(2);
            }
        }
        say!(
            "One move ahead, in {} positions from real games:\n",
            self.sample.len()
        )?;
        output::table(&rows)?;
        say!("\nA component decides a move if removing it changes the choice.\n")
    }

    fn print_terms(&self) -> Result<()> {
        if self.terms.is_empty() {
            return Ok(());
        }
        say!(
            "What became of each term. A board takes up to 8 lookups for its rows and columns.\n"
        )?;
        for terms in self.terms.chunk_by(|x, y| x.component == y.component) {
            match terms[0].component {
                Some(own) => {
                    let place = printable(&self.places[own].to_string());
                    say!("{}, line {place}", self.owner(&terms[0]))?;
                }
                None => say!("SCORE")?,
            }
            for term in terms {
                let shown: String = term.text.chars().take(LONGEST_TERM).collect();
                let cut = if shown.len() < term.text.len() {
                    "…"
                } else {
                    ""
                };
                say!("  {shown}{cut}\n      {}", describe(&term.place))?;
            }
        }
        let shared = |term: &PlacedTerm| {
            let users = self.terms.iter().filter(|other| other.place == term.place);
            matches!(term.place, Place::Table(_)) && users.count() > 1
        };
        if self.terms.iter().any(shared) {
            say!("\nTerms in the same table share its lookup.")?;
        }
        say!("")
    }
}

/// Where a term went, and what it costs for each board.
fn describe(place: &Place) -> String {
    match *place {
        Place::EveryLine => "in the tables of the rows and columns: free".into(),
        Place::Line(row @ 0..4) => format!("in the table of row {row}: free"),
        Place::Line(line) => format!("in the table of column {}: free", line - 4),
        Place::Table(ref words) => {
            let names: Vec<&str> = words.iter().map(|word| word.name()).collect();
            let size = match size_of::<f64>() << (4 * words.len()) {
                bytes @ ..1024 => format!("{bytes} bytes"),
                bytes => format!("{} KB", bytes / 1024),
            };
            format!("in a table by {}: 1 lookup in {size}", names.join(", "))
        }
        Place::Computed {
            operations,
            components,
        } => {
            let cost = counted(operations + 1, "vector operation");
            match components {
                0 => format!("computed for each board: {cost}"),
                _ => format!(
                    "computed for each board: {cost}, and separate lookups for {}",
                    counted(components, "component")
                ),
            }
        }
    }
}

fn print_heat_map(places: [usize; 16]) -> Result<()> {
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
    for row in places.chunks(4) {
        say!("  {}", row.iter().map(cell).collect::<String>().trim_end())?;
    }
    Ok(())
}
