//! Shows games as they are played or replayed: in the app if someone can use it, and else plainly.

use super::display::{Display, DisplayFlags};
use super::interrupt;
use crate::tui::{Look, Pace, Screen, Snapshot, Viewer};
use anyhow::Result;
use augur::game::Step;
use augur::play::{Chooser, Frame, GameSettings, Record, play_game};

/// Call `interrupt::listen` first, so that a signal gives the terminal back.
pub fn open_screen(look: Look) -> Result<Screen> {
    Screen::open(look, interrupt::token())
}

pub struct Watcher<'a> {
    flags: &'a DisplayFlags,
    /// It carries over from game to game.
    pace: Pace,
    has_quit: bool,
}

impl<'a> Watcher<'a> {
    pub fn new(flags: &'a DisplayFlags) -> Self {
        Self {
            flags,
            pace: Pace::default(),
            has_quit: false,
        }
    }

    /// Whether the user wants no more games.
    pub fn is_done(&self) -> bool {
        self.has_quit || interrupt::requested()
    }

    pub fn play(
        &mut self,
        name: &str,
        player: &mut dyn Chooser,
        seed: u64,
        settings: GameSettings,
    ) -> Result<Record> {
        if !self.flags.uses_app() {
            let mut display = Display::new(self.flags);
            return Ok(play_game(player, seed, settings, |frame| {
                display.show(frame);
                true
            })?);
        }
        let mut screen = open_screen(self.flags.look())?;
        let mut viewer = Viewer::live(format!("{name}, seed {seed}"), self.pace);
        let mut shown = Ok(());
        let record = play_game(player, seed, settings, |frame| {
            viewer.add(frame);
            shown = screen.follow(&mut viewer);
            shown.is_ok() && !viewer.has_quit()
        })?;
        viewer.complete();
        // A terminal that fails ends the games, but the one that was played is still saved.
        self.has_quit = shown.and_then(|()| screen.follow(&mut viewer)).is_err();
        drop(screen);
        self.after(&viewer);
        Ok(record)
    }

    pub fn replay(&mut self, title: String, record: &Record) -> Result<()> {
        if !self.flags.uses_app() {
            let mut display = Display::new(self.flags);
            for position in record.positions().take_while(|_| !interrupt::requested()) {
                display.show(&Frame {
                    position,
                    ..Frame::default()
                });
            }
            return Ok(());
        }
        let mut steps = record.steps.iter();
        let snapshots = record.positions().map(|position| match steps.next() {
            Some(&Step::Move(played, _)) => Snapshot::new(position, Some(played)),
            _ => Snapshot::new(position, None),
        });
        let mut viewer = Viewer::of_snapshots(title, snapshots.collect(), self.pace);
        open_screen(self.flags.look())?.follow(&mut viewer)?;
        self.after(&viewer);
        Ok(())
    }

    fn after(&mut self, viewer: &Viewer) {
        self.pace = viewer.pace;
        self.has_quit |= viewer.has_quit();
    }
}
