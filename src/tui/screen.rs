//! The real terminal: its keys, its clock, and giving it back.

use super::interactive::{Interactive, Leaving};
use super::scene::Scene;
use super::viewer::Need;
use super::{Look, Viewer, view};
use anyhow::{Context, Result, ensure};
use augur::Cancel;
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::DefaultTerminal;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The shortest time between two drawings of a game that runs on, and the longest that a signal
/// goes unnoticed.
const TICK: Duration = Duration::from_millis(33);

/// Dropping it restores the terminal, and ratatui does the same after a panic.
pub struct Screen {
    /// `None` only while the screen is dropped.
    terminal: Option<DefaultTerminal>,
    look: Look,
    /// Cancelled by a signal. The screen then waits for nothing more.
    cancel: Cancel,
    /// `None` is a change of size.
    keys: Receiver<Option<KeyCode>>,
    reader: Option<JoinHandle<()>>,
    stop_reading: Cancel,
    drawn: Option<Instant>,
    /// When the position that is shown has had its time.
    due: Instant,
}

impl Screen {
    /// The caller must be listening for SIGINT, which Ctrl-C still sends.
    pub fn open(look: Look, cancel: Cancel) -> Result<Self> {
        let terminal = ratatui::try_init().inspect_err(|_| _ = ratatui::try_restore());
        let (sender, keys) = mpsc::channel();
        let stop_reading = Cancel::new();
        let mut screen = Self {
            terminal: Some(terminal.context("cannot take over the terminal")?),
            look,
            cancel,
            keys,
            reader: None,
            stop_reading: stop_reading.clone(),
            drawn: None,
            due: Instant::now(),
        };
        screen.reader = Some(std::thread::spawn(move || {
            read_keys(&sender, &stop_reading)
        }));
        Ok(screen)
    }

    /// Shows the viewer until it needs the game's next move, or is done.
    pub fn follow(&mut self, viewer: &mut Viewer) -> Result<()> {
        while !self.cancel.is_cancelled() && !viewer.has_quit() {
            let now = Instant::now();
            let mut wait = self.due.saturating_duration_since(now);
            let mut is_idle = false;
            if wait.is_zero() {
                match viewer.advance() {
                    // A sleep overshoots, so a quick pace is kept by catching up a little.
                    Need::Time(time) => self.due = self.due.max(now - TICK) + time,
                    Need::Key => is_idle = true,
                    Need::Move | Need::Nothing if self.drawn.is_some() => return Ok(()),
                    Need::Move | Need::Nothing => return self.draw(viewer.scene()),
                }
                wait = self.due.saturating_duration_since(now);
                if is_idle || wait >= TICK / 2 || self.drawn.is_none_or(|drawn| now - drawn >= TICK)
                {
                    self.draw(viewer.scene())?;
                }
            }
            let until = (!is_idle).then_some(now + wait);
            if let Some(event) = self.next_event(until)? {
                if let Some(key) = event {
                    viewer.press(key);
                }
                self.draw(viewer.scene())?;
            }
        }
        Ok(())
    }

    /// Passes on a person's keys, until they leave. A signal counts as quitting.
    pub fn host(&mut self, activity: &mut dyn Interactive) -> Result<Leaving> {
        match self.pass_keys(activity) {
            Err(_) if self.cancel.is_cancelled() => Ok(Leaving::Quit),
            leaving => leaving,
        }
    }

    fn pass_keys(&mut self, activity: &mut dyn Interactive) -> Result<Leaving> {
        loop {
            self.draw(Some(activity.scene()))?;
            activity.catch_up()?;
            self.draw(Some(activity.scene()))?;
            let Some(event) = self.next_event(None)? else {
                return Ok(Leaving::Quit);
            };
            if let Some(key) = event
                && let Some(leaving) = activity.press(key)?
            {
                return Ok(leaving);
            }
        }
    }

    fn draw(&mut self, scene: Option<Scene>) -> Result<()> {
        if let (Some(scene), Some(terminal)) = (scene, &mut self.terminal) {
            terminal.draw(|frame| view::draw(frame, &scene, self.look))?;
            self.drawn = Some(Instant::now());
        }
        Ok(())
    }

    /// `None` if the time is up or a signal came.
    fn next_event(&self, until: Option<Instant>) -> Result<Option<Option<KeyCode>>> {
        while !self.cancel.is_cancelled() {
            let left = until.map_or(TICK, |until| {
                until.saturating_duration_since(Instant::now())
            });
            match self.keys.recv_timeout(left.min(TICK)) {
                Err(RecvTimeoutError::Timeout) if until.is_some() && left <= TICK => break,
                // No signal tells a program that ignores hang-ups.
                Err(RecvTimeoutError::Timeout) => {
                    ensure!(io::stdout().is_terminal(), "the terminal was closed");
                }
                event => return Ok(Some(event.context("cannot read the keyboard")?)),
            }
        }
        Ok(None)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.stop_reading.cancel();
        let is_open = ratatui::try_restore().is_ok();
        if let Some(mut terminal) = self.terminal.take()
            && terminal.show_cursor().is_err()
        {
            // Its own `drop` would try again, and panic on printing the failure to a closed terminal.
            std::mem::forget(terminal);
        }
        // After a hang-up the reader may never come back, and nobody will type again.
        if let Some(reader) = self.reader.take()
            && is_open
            && !self.cancel.is_cancelled()
        {
            _ = reader.join();
        }
    }
}

/// On a thread of its own, so that Ctrl-C is heard during a long search.
fn read_keys(keys: &Sender<Option<KeyCode>>, stop: &Cancel) {
    while !stop.is_cancelled() {
        match event::poll(TICK) {
            Ok(true) => {}
            Ok(false) => continue,
            Err(_) => return,
        }
        match event::read() {
            Ok(Event::Key(key)) if key.is_release() => {}
            Ok(Event::Key(key)) if key.modifiers.contains(KeyModifiers::CONTROL) => {
                // In raw mode the terminal sends no signal itself.
                if key.code == KeyCode::Char('c') {
                    _ = signal_hook::low_level::raise(signal_hook::consts::SIGINT);
                }
            }
            Ok(Event::Key(key)) => _ = keys.send(Some(key.code)),
            Ok(Event::Resize(..)) => _ = keys.send(None),
            Ok(_) => {}
            Err(_) => return,
        }
    }
}
