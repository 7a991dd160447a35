//! A game's buttons and its focus, and whatever lies over it. `buttons.js` decides which buttons
//! are the game's own; a reader may have its own way to press them.

use super::frames::Frame;
use super::readers::{Reading, link};
use super::tab::{SHORT_TIMEOUT, Tab};
use super::view::BoardView;
use anyhow::Result;
use augur::game::Direction;
use augur::text::printable;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    link(&[
        include_str!("dom.js"),
        include_str!("buttons.js"),
        include_str!("focus.js"),
    ])
});
const BLIND_KEY_INTERVAL: Duration = Duration::from_millis(800);
const WINNING_TILE: u32 = 2048;

/// Where a click would land.
#[derive(Default, Deserialize)]
struct HitTest {
    point: Option<[f64; 2]>,
    /// What it would hit in place of its target, in words.
    cover: Option<String>,
}

/// Calls a function of `SCRIPT` with the board's element, or null if the reader knows none.
fn call(view: &BoardView, function: &str, argument: Value) -> Result<Value> {
    let board = view.reader.call("locate", &view.place);
    let board = board.as_deref().unwrap_or("null");
    let expression = format!("{function}({board}, {argument})");
    Ok(view.tab.run(&view.frame, &SCRIPT, &expression)?.value)
}

/// Presses a button by the reader's function of this name, or else by ours.
fn press(view: &BoardView, function: &str, argument: Value) -> Result<bool> {
    let was_pressed = match view.reader.call(function, &view.place) {
        Some(own) => view.tab.run(&view.frame, "", &own)?.value,
        None => call(view, function, argument)?,
    };
    Ok(was_pressed == true)
}

fn has_won(reading: Reading) -> bool {
    let largest = reading.board.unwrap_or_default().max_tile();
    reading.won || largest >= WINNING_TILE
}

/// Dismisses the game's win message, if it shows.
pub fn keep_playing(view: &BoardView, reading: Reading) -> Result<()> {
    press(view, "keepPlaying", has_won(reading).into())?;
    Ok(())
}

/// Whether the page says that the game is won, and offers no way to go on.
pub fn ends_at_win(view: &BoardView, reading: Reading) -> Result<bool> {
    Ok(has_won(reading) && call(view, "endsAtWin", Value::Null)? == true)
}

/// Gives whether the page has a button for a new game.
pub fn restart(view: &BoardView) -> Result<bool> {
    press(view, "restart", Value::Null)
}

/// Loads the game's frame again, without the game that it has saved.
pub fn reload(view: &BoardView) -> Result<()> {
    if let Some(forget) = view.reader.call("forget", &view.place) {
        view.tab.run(&view.frame, "", &forget)?;
    }
    view.tab.run(&view.frame, "", "location.reload()")?;
    Ok(())
}

/// Sends the keys to the game from now on.
pub fn focus(view: &BoardView) -> Result<()> {
    view.tab.bring_to_front()?;
    call(view, "focus", Value::Null)?;
    Ok(())
}

/// Does what a player would if the game ignored a key.
pub fn unblock(view: &BoardView, reading: Reading) -> Result<()> {
    keep_playing(view, reading)?;
    focus(view)?;
    let hit = call(view, "hitTestCanvas", Value::Null)?;
    click(&view.tab, &view.frame, hit)?;
    Ok(())
}

/// Returns when the page has had the chance to draw what it has put off.
pub fn await_drawing(view: &BoardView) -> Result<()> {
    view.tab.run(&view.frame, &SCRIPT, "drawnTwice()")?;
    Ok(())
}

/// What lies over the board, in its frame or in one further out.
pub fn cover(view: &BoardView) -> Result<Option<String>> {
    let hit = call(view, "hitTestBoard", Value::Null)?;
    let hit = follow_outwards(&view.tab, &view.frame, hit)?;
    Ok(hit.cover.as_deref().map(printable))
}

/// Clicks at the point of a hit test, unless something covers it. Gives whether it did.
fn click(tab: &Tab, frame: &Frame, hit: Value) -> Result<bool> {
    let hit = follow_outwards(tab, frame, hit)?;
    match (hit.point, hit.cover) {
        (Some(point), None) => tab.click(point).map(|()| true),
        _ => Ok(false),
    }
}

/// Turns a hit test of a frame into one of the top frame, stopping at the first cover.
fn follow_outwards(tab: &Tab, frame: &Frame, hit: Value) -> Result<HitTest> {
    let mut hit = HitTest::deserialize(hit).unwrap_or_default();
    if *frame == Frame::Top || hit.point.is_none() {
        return Ok(hit);
    }
    let brief = tab.with_timeout(SHORT_TIMEOUT);
    let path_of = |frame: &Frame| {
        let answer = brief.run(frame, &SCRIPT, "framePath()").ok()?;
        Vec::<usize>::deserialize(answer.value).ok()
    };
    let Some(mut path) = path_of(frame) else {
        return Ok(HitTest::default());
    };
    while let (Some(point), None, Some(index)) = (hit.point, &hit.cover, path.pop()) {
        let mut frames = tab.frames().into_iter();
        let Some(parent) = frames.find(|frame| path_of(frame).as_ref() == Some(&path)) else {
            return Ok(HitTest::default());
        };
        let expression = format!("hitTestThroughFrame({index}, {})", json!(point));
        hit =
            HitTest::deserialize(tab.run(&parent, &SCRIPT, &expression)?.value).unwrap_or_default();
    }
    Ok(hit)
}

/// Presses keys blindly on a canvas, now and then: the canvas game saves nothing until it is played.
pub struct CanvasStarter {
    last: Instant,
    keys: std::array::IntoIter<Direction, 4>,
}

impl CanvasStarter {
    pub fn new() -> Self {
        Self {
            last: Instant::now(),
            keys: Direction::ALL.into_iter(),
        }
    }

    pub fn press_if_due(&mut self, tab: &Tab, frames: &[Frame]) -> Result<()> {
        if self.last.elapsed() < BLIND_KEY_INTERVAL {
            return Ok(());
        }
        let brief = tab.with_timeout(SHORT_TIMEOUT);
        let mut key = None;
        for frame in frames {
            // A frame that does not answer is not the game's.
            if let Ok(answer) = brief.run(frame, &SCRIPT, "hitTestUnreadGame()")
                && click(tab, frame, answer.value)?
            {
                key = key.or_else(|| self.keys.next());
                if let Some(key) = key {
                    tab.press(key)?;
                }
            }
        }
        self.last = Instant::now();
        Ok(())
    }
}
