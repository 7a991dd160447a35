//! `run --browser`: the same player, on a web page.

use super::display::Display;
use super::run::{Args, Results};
use crate::browser::{Options, Session, Site, Stuck, Table};
use crate::game::{End, Limits, Step};
use crate::interrupt;
use crate::play::{Player, Tracker};
use anyhow::Result;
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

pub fn play(args: &Args, player: &mut Player, limits: Limits, results: &mut Results) -> Result<()> {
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
        let mut tracker = Tracker::new(board, score);
        let end = play_one(
            &mut table,
            player,
            &mut tracker,
            limits,
            can_ask,
            Display::new(&args.display),
        );
        finished = Some(tracker.frame.position.board);
        results.add(&tracker.finish(*end.as_ref().unwrap_or(&End::Interrupted), None))?;
        if end? == End::Interrupted {
            return Ok(());
        }
    }
    if flags.keep_open && flags.page.attach.is_none() {
        note!("the browser stays open; close it, or press Ctrl-C");
        session.wait_until_closed();
    }
    Ok(())
}

fn play_one(
    table: &mut Table,
    player: &mut Player,
    tracker: &mut Tracker,
    limits: Limits,
    can_ask: bool,
    mut display: Display,
) -> Result<End> {
    loop {
        display.show(&tracker.frame);
        let position = tracker.frame.position;
        if let Some(end) = limits
            .end_of(position)
            .or(table.is_over.then_some(End::Lost))
        {
            if let Some(score) = table.other_score(position)? {
                tracker.step(Step::Jump(position.board, score))?;
            }
            return Ok(end);
        }
        let Some(direction) = tracker.choose(player)? else {
            return Ok(End::Interrupted);
        };
        match table.play(position, direction) {
            Ok(step) => step.map_or(Ok(()), |step| tracker.step(step))?,
            Err(error) if can_ask && error.is::<Stuck>() => {
                display.pause();
                note!("{error}.\nClear it in the browser, then press Enter here; Ctrl-C stops.");
                if !wait_for_enter() {
                    return interrupt::check().and(Err(error));
                }
            }
            Err(error) => return Err(error),
        }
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
