//! `run --browser`: the same player, on a web page.

use super::display::{Display, DisplayFlags};
use super::{interrupt, output};
use crate::browser::{Cancelled, Options, PageGame, Session, Site, Stuck};
use anyhow::Result;
use augur::game::{Direction, End, Limits, Position, Step};
use augur::play::{self, Chooser, Environment, Record};
use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::{path::PathBuf, sync::mpsc, thread};

/// Which page, and how to read it.
#[derive(clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct PageFlags {
    /// Play this page in place of the bundled one
    #[arg(long, conflicts_with = "attach")]
    url: Option<String>,
    /// Join your own browser, at the port of chrome://inspect/#remote-debugging or of --remote-debugging-port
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
        let site = match (&self.attach, &self.url) {
            (Some(address), _) => Site::Attach(address.clone()),
            (None, Some(url)) => Site::Url(url.clone()),
            (None, None) => Site::Bundled,
        };
        let options = Options {
            site,
            headless: self.headless,
            chrome: self.chrome.clone(),
            read_js: self.read_js.clone(),
            loopback_only: self.loopback_only,
            cancel: interrupt::token(),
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

/// The games that `run` asks for.
pub struct PageRun<'a> {
    pub flags: &'a BrowserFlags,
    pub display: &'a DisplayFlags,
    pub games: u64,
    pub limits: Limits,
}

type OnGame<'a> = &'a mut dyn FnMut(&Record) -> Result<()>;

impl PageRun<'_> {
    /// Gives each game to `on_game` as it ends, even one that a failure has cut short.
    pub fn play(&self, chooser: &mut dyn Chooser, on_game: OnGame) -> Result<()> {
        match self.play_games(chooser, on_game) {
            // The signal is reported as the program ends.
            Err(error) if output::cause::<Cancelled>(&error).is_some() => Ok(()),
            outcome => outcome,
        }
    }

    fn play_games(&self, chooser: &mut dyn Chooser, on_game: OnGame) -> Result<()> {
        let flags = self.flags;
        let mut session = flags.page.open()?;
        let can_ask = session.is_visible && !flags.no_manual && io::stdin().is_terminal();
        let mut page = PageGame::find(&session)?;
        if !self.display.quiet {
            note!("reading the page with the {} reader", page.reader_name());
        }
        let mut games = 0;
        while games < self.games {
            page.next_game()?;
            if games == 0
                && !self.display.quiet
                && let Some(cover) = page.cover()?
            {
                note!("note: something covers the board, and augur leaves it alone: {cover}");
            }
            let display = RefCell::new(Display::by_the_clock(self.display));
            let mut game = InteractiveGame {
                page: &mut page,
                display: &display,
                can_ask,
            };
            let mut played = play::play(&mut game, chooser, self.limits, |frame| {
                display.borrow_mut().show(frame);
                true
            });
            drop(display);
            if page.was_wrong_board() {
                note!("note: that board never moved; playing another on the same page");
                continue;
            }
            if page.has_ended_at_win() {
                note!("note: the game is won, and this page does not let it go on");
                played.record.result.end = End::Won;
            }
            on_game(&played.record)?;
            if played.into_result()?.result.end == End::Interrupted {
                return Ok(());
            }
            games += 1;
        }
        if flags.keep_open && flags.page.attach.is_none() {
            note!("the browser stays open; close it, or press Ctrl-C");
            session.wait_until_closed();
        }
        Ok(())
    }
}

/// A page's game, with a person at hand who may be asked to clear what blocks it.
struct InteractiveGame<'a, 'session, 'flags> {
    page: &'a mut PageGame<'session>,
    display: &'a RefCell<Display<'flags>>,
    can_ask: bool,
}

impl Environment for InteractiveGame<'_, '_, '_> {
    fn position(&self) -> Position {
        self.page.position()
    }

    fn act(&mut self, direction: Direction) -> Result<Option<Step>, augur::Error> {
        match self.page.play(direction) {
            Err(error) if self.can_ask && error.is::<Stuck>() => {
                self.display.borrow_mut().pause();
                note!("{error}.\nClear it in the browser, then press Enter here; Ctrl-C stops.");
                if wait_for_enter() || interrupt::requested() {
                    Ok(None)
                } else {
                    Err(augur::Error::external(error))
                }
            }
            outcome => outcome.map_err(augur::Error::external),
        }
    }

    fn is_over(&self) -> bool {
        self.page.is_over()
    }

    fn finish(&mut self) -> Result<Option<Step>, augur::Error> {
        self.page.finish()
    }
}

fn wait_for_enter() -> bool {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || _ = sender.send(io::stdin().read_line(&mut String::new())));
    matches!(interrupt::receive(&receiver), Some(Ok(1..)))
}
