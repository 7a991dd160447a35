//! From a command line's choice of page to a tab that shows it.

use super::chrome::{self, Chrome};
use super::connection::{Connection, NotConnected};
use super::find::GAME_TIMEOUT;
use super::frames::Frame;
use super::readers::Reader;
use super::server::Server;
use super::tab::Tab;
use super::{address, attach, installed, poll};
use anyhow::{Context, Result, anyhow, ensure};
use augur::{Cancel, Direction};
use serde_json::Value;
use std::time::Duration;
use std::{path::PathBuf, rc::Rc};
use url::Url;

const USUAL_DEBUGGING_PORT: u16 = 9222;
const CLICK_ALLOW: &str = "when it asks \"Allow remote debugging?\", click Allow";

pub enum Site {
    Bundled,
    Url(String),
    /// A port or an address.
    Attach(String),
}

pub struct Options {
    pub site: Site,
    pub headless: bool,
    pub chrome: Option<PathBuf>,
    pub read_js: Option<String>,
    pub loopback_only: bool,
    /// Ends any wait of the session with the error `Cancelled`.
    pub cancel: Cancel,
}

/// Fields are dropped in this order: the link, then the browser, then its page.
pub struct Session {
    pub(super) tab: Tab,
    chrome: Option<Chrome>,
    server: Option<Server>,
    pub(super) readers: Vec<Reader>,
    pub is_visible: bool,
}

impl Session {
    /// `tell` is given what the user should know on the way.
    pub fn open(options: &Options, tell: &dyn Fn(&str)) -> Result<Self> {
        match &options.site {
            Site::Attach(given) => Self::attach(given, options, tell),
            Site::Url(given) => {
                let url = address::page_url(given)?;
                Self::launch(&url, options.loopback_only, options, tell)
            }
            Site::Bundled => {
                let server = Server::start()?;
                let mut session = Self::launch(&Url::parse(&server.url)?, true, options, tell)?;
                session.server = Some(server);
                Ok(session)
            }
        }
    }

    fn launch(
        url: &Url,
        loopback_only: bool,
        options: &Options,
        tell: &dyn Fn(&str),
    ) -> Result<Self> {
        let mut flags = Vec::new();
        if loopback_only {
            ensure!(
                address::is_on_this_machine(url),
                "cannot load {url}: it is not on this machine, and --loopback-only allows nothing else"
            );
            flags.extend(chrome::loopback_flags(url));
        }
        let program = installed::find(options.chrome.as_deref())?;
        let is_visible = !options.headless && installed::has_display();
        if !is_visible {
            flags.push("--headless".into());
            if !options.headless {
                tell("there is no display, so the browser runs headless");
            }
        }

        let cancel = &options.cancel;
        let mut chrome = Chrome::launch(&program, &flags)?;
        let connection = Connection::open(&chrome.address(cancel)?, cancel, None)
            .context("cannot reach the browser")?;
        let blank = poll(cancel, GAME_TIMEOUT, || Ok(connection.tabs()?.pop()))?
            .context("the browser opened no tab")?;
        let tab = Tab::attach(&Rc::new(connection), &blank.id)?;
        tab.watch_dialogs()?;
        // The time that the browser takes to start must not count against the page.
        tab.with_timeout(chrome::START_TIMEOUT)
            .run(&Frame::Top, "", "0")?;
        tab.visit(url)
            .with_context(|| format!("cannot load {url}"))?;
        Ok(Self {
            tab,
            chrome: Some(chrome),
            server: None,
            readers: Reader::candidates(options.read_js.as_deref()),
            is_visible,
        })
    }

    fn attach(given: &str, options: &Options, tell: &dyn Fn(&str)) -> Result<Self> {
        let url = address::debugging_url(given)?;
        let ask = || tell(&format!("waiting for the browser; {CLICK_ALLOW}"));
        let connection = Connection::open(&url, &options.cancel, Some(&ask)).map_err(|why| {
            let advice = match why.downcast_ref() {
                None => return why,
                Some(NotConnected::Denied | NotConnected::Unanswered) => {
                    format!("Try again, and {CLICK_ALLOW}")
                }
                Some(NotConnected::NoBrowser | NotConnected::Silent) => {
                    let port = url.port().unwrap_or(USUAL_DEBUGGING_PORT);
                    let command = installed::attachable_command(options.chrome.as_deref(), port);
                    format!(
                        "Turn on chrome://inspect/#remote-debugging, which shows the port.\n\
                         Chrome before 144 has no such page. Start a browser like this instead, and \
                         open the game in it:\n  {command}"
                    )
                }
            };
            let place = url.as_str().trim_end_matches("/json/version");
            anyhow!("cannot attach to {place}: {why}. {advice}")
        })?;
        let is_visible = !connection.is_headless()?;
        let readers = Reader::candidates(options.read_js.as_deref());
        Ok(Self {
            tab: attach::game_tab(&Rc::new(connection), &readers)?,
            chrome: None,
            server: None,
            readers,
            is_visible,
        })
    }

    /// Presses a key, and does not look at what comes of it.
    pub fn press(&self, direction: Direction) -> Result<()> {
        self.tab.press(direction)
    }

    /// The value of a JavaScript expression in the top frame, or null if it throws.
    pub fn evaluate(&self, expression: &str) -> Result<Value> {
        Ok(self.tab.run(&Frame::Top, "", expression)?.value)
    }

    /// Returns when the user closes a browser that we started, or the token is cancelled.
    pub fn wait_until_closed(&mut self) {
        while self.chrome.as_mut().is_some_and(Chrome::is_running)
            && !self.tab.cancel().is_cancelled()
        {
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}
