//! `run --browser`: the same player, on a web page.

use super::display::Display;
use super::run::{Args, Results};
use crate::browser::{Options, Session, Site, Stuck, Table};
use crate::game::{Direction, End, Limits, Position, Step};
use crate::interrupt;
use crate::play::{self, Chooser, Game};
use anyhow::{Error, Result};
use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::{path::PathBuf, thread, time::Duration};

/// Which page, and how to read it.
#[derive(clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct PageFlags {
    /// Play this page in place of the bundled one
    #[arg(long, conflicts_with = "attach")]
    url: Option<String>,
    /// Join a browser that was started with --remote-debugging-port
    #[arg(long, value_name = "PORT_OR_URL")]
    attach: Option<String>,
    /// Show no window
    #[arg(long)]
    headless: bool,
    /// The browser to start
    #[arg(long, value_name = "PATH")]
    chrome: Option<PathBuf>,
    /// JavaScript that gives the grid, or {grid, score, over}
    #[arg(long, value_name = "EXPR")]
    read_js: Option<String>,
    /// Let the browser reach nothing but this machine
    #[arg(long, conflicts_with = "attach")]
    loopback_only: bool,
}

impl PageFlags {
    pub fn open(&self) -> Result<Session> {
        let site = self
            .attach
            .clone()
            .map(Site::Attach)
            .or(self.url.clone().map(Site::Url))
            .unwrap_or(Site::Bundled);
        let Self {
            headless,
            loopback_only,
            ..
        } = *self;
        let options = Options {
            site,
            headless,
            chrome: self.chrome.clone(),
            read_js: self.read_js.clone(),
            loopback_only,
        };
        Session::open(&options, &|news| note!("note: {news}"))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Browser")]
#[command(group = clap::ArgGroup::new("page").multiple(true).requires("browser").args(
    ["url", "attach", "headless", "chrome", "read_js", "loopback_only", "keep_open", "no_manual"]
))]
pub struct BrowserFlags {
    /// Play a web page in Chromium, with real key presses
    #[arg(long, conflicts_with_all = ["seed", "board"])]
    pub browser: bool,
    #[command(flatten)]
    page: PageFlags,
    /// After the games, wait until the browser is closed
    #[arg(long)]
    keep_open: bool,
    /// Fail on a stuck page, in place of asking for help
    #[arg(long)]
    no_manual: bool,
}

pub fn play(
    args: &Args,
    player: &mut dyn Chooser,
    limits: Limits,
    results: &mut Results,
) -> Result<()> {
    let flags = &args.browser;
    let mut session = flags.page.open()?;
    let mut table = Table::new(&session)?;
    if !args.display.quiet {
        note!("reading the page with the {} reader", table.reader.name);
    }
    let can_ask = session.is_visible && !flags.no_manual && io::stdin().is_terminal();
    let mut finished = None;
    for _ in 0..args.games {
        let (board, score) = table.next_game(finished)?;
        let display = RefCell::new(Display::new(&args.display));
        let mut page = Page {
            table: &mut table,
            position: Position {
                board,
                score,
                moves: 0,
            },
            can_ask,
            pause: &|| display.borrow_mut().pause(),
        };
        let played = play::play(&mut page, player, limits, |frame| {
            display.borrow_mut().show(frame);
            true
        });
        drop(display);
        finished = Some(played.record.result.board);
        results.add(&played.record)?;
        if played.into_result()?.result.end == End::Interrupted {
            return Ok(());
        }
    }
    if flags.keep_open && flags.page.attach.is_none() {
        note!("the browser stays open; close it, or press Ctrl-C");
        session.wait_until_closed();
    }
    Ok(())
}

struct Page<'a> {
    table: &'a mut Table,
    position: Position,
    can_ask: bool,
    pause: &'a dyn Fn(),
}

impl Page<'_> {
    fn apply(&mut self, step: Option<Step>) -> Result<Option<Step>> {
        if let Some(step) = step {
            self.position = self.position.after(step).map_err(Error::msg)?;
        }
        Ok(step)
    }
}

impl Game for Page<'_> {
    fn position(&self) -> Position {
        self.position
    }

    fn play(&mut self, direction: Direction) -> Result<Option<Step>> {
        match self.table.play(self.position, direction) {
            Ok(step) => self.apply(step),
            Err(error) if self.can_ask && error.is::<Stuck>() => {
                (self.pause)();
                note!("{error}.\nClear it in the browser, then press Enter here; Ctrl-C stops.");
                if !wait_for_enter() {
                    return interrupt::check().and(Err(error));
                }
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn is_over(&self) -> bool {
        self.table.is_over
    }

    fn finish(&mut self) -> Result<Option<Step>> {
        let score = self.table.other_score(self.position)?;
        self.apply(score.map(|score| Step::Jump(self.position.board, score)))
    }
}

/// Reads on another thread, because a read cannot be interrupted.
fn wait_for_enter() -> bool {
    let reading = thread::spawn(|| {
        io::stdin()
            .read_line(&mut String::new())
            .is_ok_and(|bytes| bytes > 0)
    });
    while !reading.is_finished() && !interrupt::requested() {
        interrupt::sleep(Duration::from_millis(50));
    }
    reading.is_finished() && reading.join().unwrap_or(false)
}
