//! Printing that never panics: results to stdout, everything else to stderr.

use crate::text::printable;
use anstream::{AutoStream, ColorChoice, stream::RawStream};
use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde::Serialize;
use std::fmt;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

/// Prints a line of results. A closed pipe is an error, which `main` keeps quiet about.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        anyhow::Context::context(writeln!(std::io::stdout(), $($format)*), "cannot print")
    }};
}

/// Prints a line of progress or a diagnostic.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($format)*);
    }};
}

/// A failure whose message is already printed.
#[derive(Debug)]
pub struct Reported;

impl fmt::Display for Reported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("see the errors above")
    }
}

impl std::error::Error for Reported {}

pub fn json(value: &impl Serialize) -> Result<()> {
    say!("{}", serde_json::to_string(value)?)
}

pub fn can_redraw(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Whether a person is at the keyboard and the screen.
pub fn is_interactive() -> bool {
    std::io::stdin().is_terminal()
        && can_redraw(&std::io::stdout())
        && can_redraw(&std::io::stderr())
}

pub fn can_colour(stream: &impl RawStream) -> bool {
    stream.is_terminal() && AutoStream::choice(stream) != ColorChoice::Never
}

/// Prints rows with the first column to the left and the others to the right.
pub fn table(rows: &[Vec<String>]) -> Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        if index == 0 {
            column.set_padding((0, 0));
        } else {
            column.set_padding((2, 0));
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    say!("{}", table.trim_fmt())
}

/// A row of a `table`, from anything that can be shown.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}

/// Counts games or the like on stderr: as a bar on a terminal, and elsewhere as a line now and then.
pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    quiet: bool,
    last_line: Instant,
}

impl Progress {
    pub fn new(games: u64, quiet: bool) -> Self {
        Self::counting("games", games, quiet)
    }

    pub fn counting(unit: &'static str, total: u64, quiet: bool) -> Self {
        let style = ProgressStyle::with_template(
            "{bar:32} {human_pos}/{human_len} {prefix}, about {eta} left",
        );
        let bar = ProgressBar::new(total)
            .with_prefix(unit)
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        if quiet || !can_redraw(&std::io::stderr()) {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        } else {
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self {
            bar,
            unit,
            quiet,
            last_line: Instant::now(),
        }
    }

    pub fn advance(&mut self) {
        self.bar.inc(1);
        if self.bar.is_hidden() && self.last_line.elapsed() > Duration::from_secs(30) {
            self.note(&format!(
                "{} of {} {}",
                self.bar.position(),
                self.bar.length().unwrap_or(0),
                self.unit
            ));
        }
    }

    pub fn note(&mut self, line: &str) {
        self.last_line = Instant::now();
        if !self.quiet {
            self.bar.suspend(|| note!("{line}"));
        }
    }
}

/// "depth 7 (4 moves)".
pub fn depth(plies: u32) -> String {
    format!(
        "depth {plies} ({})",
        crate::text::counted(plies.div_ceil(2) as usize, "move")
    )
}
