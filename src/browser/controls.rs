//! A game's buttons and its focus. A reader may have its own way to press a button.

use super::{readers::Reader, tab::Tab};
use crate::game::Direction;
use anyhow::Result;
use serde_json::Value;
use std::time::{Duration, Instant};

const SCRIPT: &str = include_str!("controls.js");
const NUDGE_INTERVAL: Duration = Duration::from_millis(800);

/// Gives whether the page has a canvas that was clicked.
pub fn focus(tab: &Tab) -> Result<bool> {
    tab.bring_to_front()?;
    let middle = tab
        .run(SCRIPT, "focus()")?
        .ok()
        .and_then(|point| serde_json::from_value::<[f64; 2]>(point).ok());
    middle.map_or(Ok(false), |[x, y]| tab.click(x, y).map(|()| true))
}

/// Presses keys blindly on a canvas, now and then: the canvas game saves nothing until it is played.
pub struct Nudger {
    last: Instant,
    keys: std::array::IntoIter<Direction, 4>,
}

impl Nudger {
    pub fn new() -> Self {
        Self {
            last: Instant::now(),
            keys: Direction::ALL.into_iter(),
        }
    }

    pub fn nudge(&mut self, tab: &Tab) -> Result<()> {
        if self.last.elapsed() > NUDGE_INTERVAL {
            if focus(tab)?
                && let Some(key) = self.keys.next()
            {
                tab.press(key)?;
            }
            self.last = Instant::now();
        }
        Ok(())
    }
}

/// Dismisses the win overlay, if it shows, and gives whether it did.
pub fn keep_playing(tab: &Tab, reader: &Reader) -> Result<bool> {
    act(tab, reader, "keepPlaying")
}

/// Gives whether the page has a way to start a new game.
pub fn restart(tab: &Tab, reader: &Reader) -> Result<bool> {
    act(tab, reader, "restart")
}

fn act(tab: &Tab, reader: &Reader, function: &str) -> Result<bool> {
    let module = if reader.script.contains(&format!("function {function}(")) {
        reader.script
    } else {
        SCRIPT
    };
    Ok(tab.run(module, &format!("{function}()"))? == Ok(Value::Bool(true)))
}
