//! Shows on stderr how long work is going: with a bar on a terminal, and elsewhere a line now and then.

use super::{interrupt, output};
use augur::text::{printable, size_text, thousands};
use augur::{Host, Observer, Preparing};
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The steps of a bar that shows a share.
pub const STEPS: f64 = 10_000.0;
/// Work that takes longer than this says that it is going on.
const SPINNER_DELAY: Duration = Duration::from_secs(1);
/// Without a terminal, the time between two lines on a count, and on a table.
const COUNT_INTERVAL: Duration = Duration::from_secs(30);
const TABLE_INTERVAL: Duration = Duration::from_secs(10);

/// For a library call that a signal may stop. `unit` is what it counts, such as "games". The bar
/// goes when the host is dropped.
pub fn host(threads: usize, unit: &'static str, quiet: bool) -> Host<'static> {
    Host {
        threads,
        cancel: interrupt::token(),
        observer: Box::new(Reporter {
            unit,
            quiet,
            bar: ProgressBar::hidden(),
            spinner: None,
            last_line: Instant::now(),
        }),
    }
}

/// It is hidden if `quiet` or without a terminal, and is cleared when it is dropped.
pub fn bar(length: u64, template: &str, quiet: bool) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(length)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    if quiet || !output::can_redraw(&io::stderr()) {
        bar.set_draw_target(ProgressDrawTarget::hidden());
    }
    bar
}

pub fn stopped_at(checkpoint: &Path) {
    let checkpoint = printable(&checkpoint.to_string_lossy());
    note!("stopped; the same command with --resume goes on from {checkpoint}");
}

struct Reporter {
    unit: &'static str,
    /// It hides counts and notes, but not warnings or the solving of tables.
    quiet: bool,
    bar: ProgressBar,
    spinner: Option<Spinner>,
    last_line: Instant,
}

impl Reporter {
    fn is_line_due(&mut self, interval: Duration) -> bool {
        let is_due = self.bar.is_hidden() && self.last_line.elapsed() > interval;
        if is_due {
            self.last_line = Instant::now();
        }
        is_due
    }
}

impl Observer for Reporter {
    fn preparing(&mut self, step: Preparing) {
        match step {
            Preparing::Compiling => self.spinner = Some(Spinner::start("compiling the strategy")),
            Preparing::Compiled => drop(self.spinner.take()),
            Preparing::Unusable { label, why } => {
                note!(
                    "the cached table `{label}` cannot be used: {}",
                    printable(&why)
                );
            }
            Preparing::Waiting { label } => {
                note!("waiting for another process, which is solving the table `{label}`");
            }
            Preparing::Solving {
                label,
                boards,
                memory,
                disk,
            } => {
                note!(
                    "solving the table `{label}`, once: {} boards, up to {} of memory and {} of disk",
                    thousands(boards as f64),
                    size_text(memory),
                    size_text(disk)
                );
                self.bar = bar(STEPS as u64, "{bar:32} {percent}%, about {eta} left", false);
                self.last_line = Instant::now();
            }
            Preparing::Advanced { share } => {
                self.bar.set_position((share * STEPS) as u64);
                if self.is_line_due(TABLE_INTERVAL) {
                    let left = HumanDuration(self.bar.eta());
                    note!("{:.0}%, about {left} left", 100.0 * share);
                }
            }
            Preparing::Solved { label, bytes } => {
                let seconds = self.bar.elapsed().as_secs_f64();
                self.bar = ProgressBar::hidden();
                note!("solved `{label}` in {seconds:.1} s: {}", size_text(bytes));
            }
        }
    }

    fn started(&mut self, total: u64) {
        let template = "{bar:32} {human_pos}/{human_len} {prefix}, about {eta} left";
        self.bar = bar(total, template, self.quiet).with_prefix(self.unit);
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(500));
        }
        self.last_line = Instant::now();
    }

    fn advanced(&mut self, count: u64) {
        self.bar.inc(count);
        if self.is_line_due(COUNT_INTERVAL) {
            let total = self.bar.length().unwrap_or(0);
            self.note(&format!("{} of {total} {}", self.bar.position(), self.unit));
        }
    }

    fn note(&mut self, line: &str) {
        self.last_line = Instant::now();
        if !self.quiet {
            self.bar.suspend(|| note!("{line}"));
        }
    }

    fn warn(&mut self, line: &str) {
        self.bar.suspend(|| note!("warning: {line}"));
    }
}

/// Says what is being done, if that is slow, until it is dropped. Nothing may print meanwhile.
pub struct Spinner(Option<(Sender<()>, JoinHandle<()>)>);

impl Spinner {
    pub fn start(doing: &str) -> Self {
        let doing = printable(doing);
        let (working, finished) = mpsc::channel();
        let show = move || {
            if finished.recv_timeout(SPINNER_DELAY) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            if !output::can_redraw(&io::stderr()) {
                return note!("{doing}…");
            }
            let spinner = bar(0, "{spinner} {msg} ({elapsed})", false)
                .with_message(doing)
                .with_elapsed(SPINNER_DELAY);
            spinner.enable_steady_tick(Duration::from_millis(100));
            _ = finished.recv();
            spinner.finish_and_clear();
        };
        Self(Some((working, thread::spawn(show))))
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        if let Some((working, showing)) = self.0.take() {
            drop(working);
            _ = showing.join();
        }
    }
}
