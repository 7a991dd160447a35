//! A game in progress: a board redrawn in place on a terminal, and plain lines elsewhere.

use super::output::{self, can_redraw};
use super::{drawing, interrupt};
use crate::tui::Look;
use anyhow::Result;
use augur::game::{End, GameResult};
use augur::play::Frame;
use augur::text::{compact, counted, depth_text, thousands};
use crossterm::{cursor, queue, terminal};
use std::io::{self, Write};
use std::time::{Duration, Instant};

const REDRAW_INTERVAL: Duration = Duration::from_millis(33);
const LINE_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Tiles {
    /// Face values: 2, 4, 8, …
    Values,
    /// Ranks as digits: 1 to 9, then a to h
    Hex,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct DisplayFlags {
    /// Wait this long after each move, and draw only the board, with no keys to press
    #[arg(long, value_name = "MS")]
    delay_ms: Option<u64>,
    /// How to show tiles
    #[arg(long, value_enum, default_value = "values")]
    tiles: Tiles,
    /// Print results only
    #[arg(short, long)]
    pub quiet: bool,
    /// Print one JSON object for each game
    #[arg(long)]
    pub json: bool,
}

impl DisplayFlags {
    fn is_live(&self) -> bool {
        !self.quiet && !self.json && can_redraw(&io::stdout()) && can_redraw(&io::stderr())
    }

    /// Someone is to watch the games, so they must be played one at a time.
    pub fn is_watched(&self) -> bool {
        self.is_live() || self.delay_ms > Some(0)
    }

    pub fn uses_app(&self) -> bool {
        self.is_live() && self.delay_ms.is_none() && output::is_interactive()
    }

    pub fn look(&self) -> Look {
        drawing::look(self.tiles == Tiles::Hex)
    }

    /// Draws a game's last board, unless only results are wanted.
    pub fn print_last_board(&self, result: &GameResult) -> Result<()> {
        if self.quiet || self.json {
            return Ok(());
        }
        say!("{}", drawing::draw(result.board, self.look()))
    }

    pub fn print_result(&self, result: &GameResult) -> Result<()> {
        if self.json {
            return output::json(result);
        }
        let end = match result.end {
            End::Lost => "no legal move",
            End::MaxMoves => "stopped at --max-moves",
            End::UntilTile => "stopped at --until-tile",
            End::Won => "won",
            End::Interrupted => "interrupted",
        };
        let seed = result
            .seed
            .map_or(String::new(), |seed| format!(" (seed {seed})"));
        let (score, moves) = (
            thousands(result.score as f64),
            counted(result.moves as usize, "move"),
        );
        say!(
            "score {score}, largest tile {}, {moves} in {:.2} s: {end}{seed}",
            result.max_tile,
            result.seconds
        )
    }
}

/// Shows one game. Dropping it wipes what it drew, which makes room for the result.
pub struct Display<'a> {
    flags: &'a DisplayFlags,
    live: bool,
    /// The last one, which may not have been drawn.
    frame: Option<Frame<'static>>,
    shown: Option<Instant>,
    lines_drawn: u16,
    /// When the game began, if moves are counted by the clock and not by the time spent thinking.
    started: Option<Instant>,
}

impl<'a> Display<'a> {
    pub fn new(flags: &'a DisplayFlags) -> Self {
        Self {
            flags,
            live: flags.is_live(),
            frame: None,
            shown: None,
            lines_drawn: 0,
            started: None,
        }
    }

    /// For a game that takes time of its own, as a web page does.
    #[cfg(feature = "browser")]
    pub fn by_the_clock(flags: &'a DisplayFlags) -> Self {
        let mut display = Self::new(flags);
        display.started = Some(Instant::now());
        display
    }

    pub fn show(&mut self, frame: &Frame) {
        self.frame = Some(frame.without_decision());
        let interval = if self.live {
            REDRAW_INTERVAL
        } else {
            LINE_INTERVAL
        };
        if !self.flags.quiet && self.shown.is_none_or(|shown| shown.elapsed() >= interval) {
            if self.live {
                _ = self.redraw(frame);
            } else {
                note!("{}", status(frame, self.started).join("  ").trim_end());
            }
            self.shown = Some(Instant::now());
        }
        if let Some(delay_ms @ 1..) = self.flags.delay_ms {
            interrupt::sleep(Duration::from_millis(delay_ms));
        }
    }

    /// Leaves the board where it is, so that a message can follow it.
    #[cfg_attr(not(feature = "browser"), expect(dead_code))]
    pub fn pause(&mut self) {
        if let Some(frame) = self.frame.filter(|_| self.lines_drawn > 0) {
            _ = self.redraw(&frame);
            _ = crossterm::execute!(io::stderr(), cursor::Show);
            self.lines_drawn = 0;
        }
    }

    fn redraw(&mut self, frame: &Frame) -> io::Result<()> {
        let text = format!(
            "{}\n{}",
            drawing::draw(frame.position.board, self.flags.look()),
            status(frame, self.started).join("\n")
        );
        let mut bytes = Vec::new();
        queue!(bytes, cursor::Hide, terminal::DisableLineWrap)?;
        if self.lines_drawn > 0 {
            queue!(bytes, cursor::MoveToPreviousLine(self.lines_drawn))?;
        }
        self.lines_drawn = 0;
        for line in text.split('\n') {
            queue!(
                bytes,
                crossterm::style::Print(line),
                terminal::Clear(terminal::ClearType::UntilNewLine),
                crossterm::style::Print('\n')
            )?;
            self.lines_drawn += 1;
        }
        queue!(bytes, terminal::EnableLineWrap)?;
        io::stderr().write_all(&bytes)
    }
}

impl Drop for Display<'_> {
    fn drop(&mut self) {
        if self.lines_drawn > 0 {
            _ = crossterm::execute!(
                io::stderr(),
                cursor::MoveToPreviousLine(self.lines_drawn),
                terminal::Clear(terminal::ClearType::FromCursorDown),
                cursor::Show
            );
        }
    }
}

fn status(frame: &Frame, started: Option<Instant>) -> [String; 2] {
    let (position, seconds) = (frame.position, frame.thinking.as_secs_f64());
    let search = match frame.depth {
        0 => String::new(),
        depth => {
            let playing = started.map_or(frame.thinking, |started| started.elapsed());
            let moves = position.moves as f64 / playing.as_secs_f64();
            let nodes = frame.nodes as f64 / seconds / 1e6;
            format!(
                "{}  {} moves/s  {}M nodes/s",
                depth_text(depth),
                thousands(moves),
                compact(nodes, 3)
            )
        }
    };
    [
        format!(
            "score {}  largest tile {}  {}",
            thousands(position.score as f64),
            position.board.max_tile(),
            counted(position.moves as usize, "move")
        ),
        search,
    ]
}
