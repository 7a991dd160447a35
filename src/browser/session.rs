//! From a command line's choice of page to a tab with a game in it, and a reader that fits.

use super::chrome::{self, Chrome};
use super::connection::Connection;
use super::readers::Reader;
use super::server::Server;
use super::tab::Tab;
use super::{controls::Nudger, poll};
use crate::interrupt;
use anyhow::{Context, Result, anyhow, bail};
use std::time::Duration;
use std::{path::PathBuf, rc::Rc};

/// For a game to appear on a page that has loaded.
pub const GAME_PATIENCE: Duration = Duration::from_secs(5);
/// For one of the user's other tabs to answer.
const GLANCE: Duration = Duration::from_millis(1500);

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
}

/// Fields are dropped in this order: the link, then the browser, then its page.
pub struct Session {
    pub tab: Tab,
    connection: Rc<Connection>,
    chrome: Option<Chrome>,
    _server: Option<Server>,
    readers: Vec<Reader>,
    pub is_visible: bool,
}

impl Session {
    /// `tell` is given what the user should know on the way.
    pub fn open(options: &Options, tell: &dyn Fn(&str)) -> Result<Self> {
        let readers = Reader::candidates(options.read_js.as_deref());
        let (url, server) = match &options.site {
            Site::Attach(address) => return Self::attach(address, options, readers),
            Site::Url(url) => (complete_url(url), None),
            Site::Bundled => Server::start().map(|server| (server.url.clone(), Some(server)))?,
        };
        let program = chrome::find(options.chrome.as_deref())?;
        let is_visible = !options.headless && chrome::has_display();
        if !is_visible && !options.headless {
            tell("there is no display, so the browser runs headless");
        }
        let chrome = Chrome::launch(
            &program,
            !is_visible,
            options.loopback_only || server.is_some(),
        )?;
        let connection =
            Rc::new(Connection::open(&chrome.address).context("cannot reach the browser")?);
        let blank = poll(GAME_PATIENCE, || Ok(connection.tabs()?.pop()))?
            .context("the browser opened no tab")?;
        let tab = Tab::attach(&connection, &blank.target_id)?;
        tab.close_dialogs()?;
        tab.visit(&url)?;
        Ok(Self {
            tab,
            connection,
            chrome: Some(chrome),
            _server: server,
            readers,
            is_visible,
        })
    }

    fn attach(given: &str, options: &Options, readers: Vec<Reader>) -> Result<Self> {
        let address = match given.parse::<u16>() {
            Ok(port) => format!("http://127.0.0.1:{port}"),
            Err(_) if given.contains("://") => given.into(),
            Err(_) => format!("http://{given}"),
        };
        let connection = Rc::new(Connection::open(&address).map_err(|why| {
            let port = address.rsplit(':').next().map(|port| port.trim_end_matches('/')).filter(|port| port.parse::<u16>().is_ok());
            let command = chrome::attachable_command(options.chrome.as_deref(), port.unwrap_or("9222"));
            anyhow!("cannot attach to {address}: {why}. Start a browser like this, and open the game in it:\n  {command}")
        })?);
        let tab = find_game_tab(&connection, &readers)?;
        tab.close_dialogs()?;
        let is_visible = !connection
            .call(connection.browser.user_agent())?
            .contains("Headless");
        Ok(Self {
            tab,
            connection,
            chrome: None,
            _server: None,
            readers,
            is_visible,
        })
    }

    /// Waits for a game, and gives the first reader that sees it.
    pub fn detect(&self) -> Result<Reader> {
        self.tab.bring_to_front()?;
        let (mut excuses, mut nudger) = (Vec::new(), Nudger::new());
        let reader = poll(GAME_PATIENCE, || {
            excuses.clear();
            for reader in &self.readers {
                let (reading, excuse) = reader.read_or_excuse(&self.tab)?;
                if reading.board.is_some() || reading.over {
                    return Ok(Some(reader.clone()));
                }
                excuses.push(format!(
                    "\n  {}: {}",
                    reader.name,
                    excuse.unwrap_or_else(|| format!(
                        "found no {}",
                        reader.needs.trim_start_matches("a ")
                    ))
                ));
            }
            nudger.nudge(&self.tab).map(|()| None)
        })?;
        reader.with_context(|| format!("no 2048 game was found on the page. Tried:{}\n`augur probe` shows more, and --read-js EXPR reads any other page", excuses.concat()))
    }

    /// Returns when the user closes a browser that we started, or presses Ctrl-C.
    pub fn wait_until_closed(&mut self) {
        while self.chrome.as_mut().is_some_and(Chrome::is_running)
            && self.connection.is_open()
            && !interrupt::requested()
        {
            interrupt::sleep(Duration::from_millis(100));
        }
    }
}

/// Looks more than once, because the game's tab may still be loading.
fn find_game_tab(connection: &Rc<Connection>, readers: &[Reader]) -> Result<Tab> {
    match poll(GAME_PATIENCE, || look_for_game_tab(connection, readers))? {
        Some(tab) => Ok(tab),
        None => bail!(
            "none of the browser's {} tabs shows a 2048 game; open one, and try again",
            connection.tabs()?.len()
        ),
    }
}

/// Tabs that mention 2048 are looked at first, and one of them is taken even if no reader fits yet.
fn look_for_game_tab(connection: &Rc<Connection>, readers: &[Reader]) -> Result<Option<Tab>> {
    let (named, others): (Vec<_>, Vec<_>) = connection
        .tabs()?
        .into_iter()
        .partition(|tab| tab.title.contains("2048") || tab.url.contains("2048"));
    for target in named.iter().chain(&others) {
        let Ok(tab) = Tab::attach(connection, &target.target_id) else {
            continue;
        };
        let mut hasty = tab.clone();
        hasty.patience = GLANCE;
        let mut readings = readers.iter().map_while(|reader| reader.read(&hasty).ok());
        if readings.any(|reading| reading.board.is_some()) {
            return Ok(Some(tab));
        }
    }
    match (&named[..], &others[..]) {
        ([target, ..], _) | ([], [target]) => Tab::attach(connection, &target.target_id).map(Some),
        _ => Ok(None),
    }
}

/// People leave out the scheme, or give a file's path.
fn complete_url(given: &str) -> String {
    let is_local = ["localhost", "127.", "[::1]"]
        .iter()
        .any(|host| given.starts_with(host));
    match std::fs::canonicalize(given) {
        _ if given.contains("://") || given.starts_with("data:") || given.starts_with("about:") => {
            given.into()
        }
        Ok(path) => format!(
            "file://{}",
            path.display()
                .to_string()
                .replace('%', "%25")
                .replace('#', "%23")
                .replace('?', "%3F")
        ),
        Err(_) => format!("{}://{given}", if is_local { "http" } else { "https" }),
    }
}
