//! Finds the game's tab in a browser that the user started.

use super::connection::{Connection, Failure, TabInfo};
use super::find::{self, GAME_TIMEOUT};
use super::frames::Frame;
use super::poll;
use super::readers::Reader;
use super::tab::{SHORT_TIMEOUT, Tab};
use anyhow::{Result, bail};
use std::rc::Rc;
use url::Url;

/// Looks more than once, because the game's tab may still be loading.
pub fn game_tab(connection: &Rc<Connection>, readers: &[Reader]) -> Result<Tab> {
    let mut search = TabSearch {
        connection,
        readers,
        tab_count: 0,
        silent: Vec::new(),
    };
    if let Some(tab) = poll(&connection.cancel, GAME_TIMEOUT, || search.look())? {
        return Ok(tab);
    }
    let mut problem = format!(
        "none of the browser's {} tabs shows a 2048 game; open one, and try again",
        search.tab_count
    );
    for target in search.silent {
        problem += &format!(
            "\n  \"{:.60}\" does not answer; if it shows a dialog, close that",
            target.title
        );
    }
    bail!(problem)
}

struct TabSearch<'a> {
    connection: &'a Rc<Connection>,
    readers: &'a [Reader],
    tab_count: usize,
    /// The tabs that did not answer the last look.
    silent: Vec<TabInfo>,
}

impl TabSearch<'_> {
    /// A tab that mentions 2048 is taken even if no reader fits yet, and so is the only tab if it
    /// does not answer. Any other may be the user's work, and must get no click or key.
    fn look(&mut self) -> Result<Option<Tab>> {
        let mut targets = self.connection.tabs()?;
        targets.sort_by_key(|target| !mentions_2048(target));
        self.tab_count = targets.len();
        self.silent.clear();
        let mut answering = Vec::new();
        for target in targets {
            // It may have been closed since it was listed.
            let Ok(tab) = Tab::attach(self.connection, &target.id) else {
                continue;
            };
            match find::shows_a_board(&tab.with_timeout(SHORT_TIMEOUT), self.readers) {
                Ok(true) => return tab.watch_dialogs().map(|()| Some(tab)),
                Err(error) if Failure::Silent.is_cause_of(&error) => self.silent.push(target),
                _ => answering.push(target),
            }
            tab.detach()?;
        }
        let only_tab = self.silent.first().filter(|_| self.tab_count == 1);
        let mut others = self.silent.iter().chain(&answering);
        match others.find(|target| mentions_2048(target)).or(only_tab) {
            Some(target) => self.attach_past_dialog(target).map(Some),
            None => Ok(None),
        }
    }

    /// Attaches to a tab, and closes a dialog that was open before we came. The protocol cannot see
    /// or answer such a dialog, but any navigation cancels it, even one that stays on the page.
    fn attach_past_dialog(&self, target: &TabInfo) -> Result<Tab> {
        let tab = Tab::attach(self.connection, &target.id)?;
        tab.watch_dialogs()?;
        let brief = tab.with_timeout(SHORT_TIMEOUT);
        if brief.run(&Frame::Top, "", "0").is_ok() {
            return Ok(tab);
        }
        let mut same_page = Url::parse(&target.url)?;
        if same_page.fragment().is_none() {
            same_page.set_fragment(Some(""));
        }
        match tab.navigate(&same_page) {
            Err(error) if Failure::Silent.is_cause_of(&error) => bail!(
                "the tab \"{:.60}\" does not answer: a dialog is open in the browser, or the tab is frozen",
                target.title
            ),
            outcome => outcome.map(|()| tab),
        }
    }
}

fn mentions_2048(target: &TabInfo) -> bool {
    target.title.contains("2048") || target.url.contains("2048")
}
