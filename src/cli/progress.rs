//! Shows on stderr how long work is going: with a bar on a terminal, and elsewhere a line now and then.

use super::{interrupt, output};
use augur::text::{printable, size_text, thousands};
use augur::{Host, Observer, Preparing};
use indicatif::{
    HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle,
};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, io};

/// The steps of a bar that shows a share.
pub const STEPS: f64 = 10_000.0;
/// Work that takes longer than this says that it is going on.
const SPINNER_DELAY: Duration = Duration::from_secs(1);
/// Without a terminal, the time to the first line on how long the rest will take, and between later ones.
pub const FIRST_FORECAST: Duration = Duration::from_secs(4);
pub const FORECAST_INTERVAL: Duration = Duration::from_secs(30);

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
            forecast: Forecast::new(),
        }),
    }
}

/// It is hidden if `quiet` or without a terminal, and is cleared when it is dropped. In the template,
/// `{left}` says how long the rest will take, once there is something to go by.
pub fn bar(length: u64, template: &str, quiet: bool) -> ProgressBar {
    let left = |state: &ProgressState, line: &mut dyn fmt::Write| {
        if let Some(left) = time_left(state.eta()) {
            _ = write!(line, ", {left}");
        }
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(length)
        .with_style(style.with_key("left", left))
        .with_finish(ProgressFinish::AndClear);
    if quiet || !output::can_redraw(&io::stderr()) {
        bar.set_draw_target(ProgressDrawTarget::hidden());
    }
    bar
}

/// `None` before the first step, when there is no estimate, and just before the last.
fn time_left(estimate: Duration) -> Option<String> {
    (estimate >= Duration::from_secs(1)).then(|| format!("about {} left", HumanDuration(estimate)))
}

pub fn stopped_at(checkpoint: &Path) {
    let checkpoint = printable(&checkpoint.to_string_lossy());
    note!("stopped; the same command with --resume goes on from {checkpoint}");
}

/// Stands in for a bar that is hidden.
pub struct Forecast {
    due: Instant,
}

impl Forecast {
    pub fn new() -> Self {
        Self {
            due: Instant::now() + FIRST_FORECAST,
        }
    }

    /// Such as "about 3 minutes left", if it is time to say so.
    pub fn if_due(&mut self, bar: &ProgressBar) -> Option<String> {
        let now = Instant::now();
        if now < self.due || !bar.is_hidden() {
            return None;
        }
        let left = time_left(bar.eta())?;
        self.due = now + FORECAST_INTERVAL;
        Some(left)
    }
}

struct Reporter {
    unit: &'static str,
    /// It hides counts and notes, but not warnings or the solving of tables.
    quiet: bool,
    bar: ProgressBar,
    spinner: Option<Clock>,
    forecast: Forecast,
}

impl Observer for Reporter {
    fn preparing(&mut self, step: Preparing) {
        match step {
            Preparing::Compiling => self.spinner = Some(spinner("compiling the strategy")),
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
                self.bar = bar(STEPS as u64, "{bar:32} {percent}%{left}", false);
                self.forecast = Forecast::new();
            }
            Preparing::Resuming { label } => {
                note!("going on from where the last solve of `{label}` stopped");
            }
            Preparing::Advanced { share } => {
                self.bar.set_position((share * STEPS) as u64);
                if let Some(left) = self.forecast.if_due(&self.bar) {
                    note!("{:.0}%, {left}", 100.0 * share);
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
        let template = "{bar:32} {human_pos}/{human_len} {prefix}{left}";
        self.bar = bar(total, template, self.quiet).with_prefix(self.unit);
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(500));
        }
        self.forecast = Forecast::new();
    }

    fn advanced(&mut self, count: u64) {
        self.bar.inc(count);
        if let Some(left) = self.forecast.if_due(&self.bar) {
            let done = thousands(self.bar.position() as f64);
            let total = thousands(self.bar.length().unwrap_or(0) as f64);
            self.note(&format!("{done} of {total} {}, {left}", self.unit));
        }
    }

    fn note(&mut self, line: &str) {
        if !self.quiet {
            self.bar.suspend(|| note!("{line}"));
        }
    }

    fn warn(&mut self, line: &str) {
        self.bar.suspend(|| note!("warning: {line}"));
    }
}

/// Says what is being done, if that is slow, until it is dropped. Nothing may print meanwhile.
pub fn spinner(doing: &str) -> Clock {
    let doing = printable(doing);
    Clock::start(move |goes_on_after| {
        if !goes_on_after(SPINNER_DELAY) {
            return;
        }
        if !output::can_redraw(&io::stderr()) {
            return note!("{doing}…");
        }
        let spinner = bar(0, "{spinner} {msg} ({elapsed})", false)
            .with_message(doing)
            .with_elapsed(SPINNER_DELAY);
        while goes_on_after(Duration::from_millis(100)) {
            spinner.tick();
        }
    })
}

/// A thread that shows progress as time passes, until it is dropped.
pub struct Clock(Option<(Sender<()>, JoinHandle<()>)>);

impl Clock {
    /// `show` gets a function that waits for a time, and gives whether the work still goes on.
    pub fn start(show: impl FnOnce(&dyn Fn(Duration) -> bool) + Send + 'static) -> Self {
        let (working, finished) = mpsc::channel();
        let wait = move |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        // If the system refuses a thread, the work goes on unseen.
        let showing = thread::Builder::new().spawn(move || show(&wait));
        Self(showing.ok().map(|showing| (working, showing)))
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        if let Some((working, showing)) = self.0.take() {
            drop(working);
            _ = showing.join();
        }
    }
}
