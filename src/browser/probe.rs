//! What augur sees on a page, for when a site does not work.

use super::{Session, Table, controls, poll};
use crate::game::{Board, Direction, Spawn};
use crate::text::printable;
use anyhow::Result;
use serde::Serialize;
use std::time::Duration;

#[derive(Default, Serialize)]
pub struct Probe {
    pub ok: bool,
    pub reader: Option<&'static str>,
    pub board: Option<Board>,
    pub score: Option<u64>,
    /// The page answered a key.
    pub input: bool,
    pub orientation: Option<String>,
    pub storage_keys: Vec<String>,
    pub problem: Option<String>,
}

/// To try the keys it plays a few moves.
pub fn probe(session: &Session) -> Result<Probe> {
    let mut probe = Probe::default();
    let problem = examine(session, &mut probe).err();
    probe.ok = problem.is_none();
    probe.problem = problem.map(|problem| format!("{problem:#}"));
    let keys = session.tab.run("", "Object.keys(localStorage).sort().slice(0, 100).map((key) => key.slice(0, 80).toWellFormed())")?;
    let keys: Vec<String> = keys
        .ok()
        .and_then(|keys| serde_json::from_value(keys).ok())
        .unwrap_or_default();
    probe.storage_keys = keys.iter().map(|key| printable(key)).collect();
    Ok(probe)
}

fn examine(session: &Session, probe: &mut Probe) -> Result<()> {
    let mut table = Table::new(session)?;
    probe.reader = Some(table.reader.name);
    let reading = table.steady_reading()?;
    (probe.board, probe.score) = (reading.board, reading.score);
    let Some(mut board) = reading
        .board
        .filter(|board| !reading.over && !board.is_lost())
    else {
        anyhow::bail!("the game is over, so the keys cannot be tried");
    };
    controls::keep_playing(&session.tab, &table.reader)?;
    // Which of the board's 8 images moves the way that the keys say.
    let mut images: Vec<usize> = (0..8).collect();
    for key in [
        Direction::Left,
        Direction::Up,
        Direction::Right,
        Direction::Down,
    ]
    .repeat(2)
    {
        session.tab.press(key)?;
        let changed = || {
            Ok(table
                .reader
                .read(&session.tab)?
                .board
                .filter(|&now| now != board))
        };
        if poll(Duration::from_millis(600), changed)?.is_some() {
            probe.input = true;
            let (before, after) = (
                board.images(),
                table.steady_reading()?.board.unwrap_or(board).images(),
            );
            images.retain(|&image| {
                before[image]
                    .slide(key)
                    .is_some_and(|(slid, _)| Spawn::between(slid, after[image]).is_some())
            });
            board = after[0];
        }
        if images.len() <= 1 {
            break;
        }
    }
    anyhow::ensure!(probe.input, "the page does not answer the arrow keys");
    let names = [
        "rows, top to bottom",
        "mirrored left to right",
        "upside down",
        "turned half round",
        "columns, not rows",
    ];
    let orientation = images.first().map_or("unknown", |&image| {
        names.get(image).unwrap_or(&"turned or mirrored")
    });
    probe.orientation = Some(orientation.into());
    anyhow::ensure!(
        !images.is_empty(),
        "the page's moves do not follow the rules of 2048"
    );
    anyhow::ensure!(
        images[0] == 0,
        "the grid is {orientation}; give --read-js an expression that yields rows from the top"
    );
    Ok(())
}
