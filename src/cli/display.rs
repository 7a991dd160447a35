//! A game in progress: a board redrawn in place on a terminal, and plain lines elsewhere.

use super::interrupt;
use super::output::{self, can_colour, can_redraw};
use crate::tui::{TILE_COLOURS, tile_label};
use anyhow::Result;
use augur::game::{Board, End, GameResult};
use augur::play::Frame;
use augur::text::{compact, counted, depth_text, thousands};
use crossterm::style::{Color, Stylize};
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

    pub fn shows_ranks(&self) -> bool {
        self.tiles == Tiles::Hex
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
            .map_or(String::new(), |seed| format!(", seed {seed}"));
        let (score, moves) = (
            thousands(result.score as f64),
            counted(result.moves as usize, "move"),
        );
        say!(
            "score {score}, largest tile {}, {moves} in {:.2} s: {end} (board {}{seed})",
            result.max_tile,
            result.seconds,
            result.board
        )
    }
}

/// The board in a frame, which `parse_board` reads back.
pub fn draw_board(board: Board, tiles: Tiles, colour: bool) -> String {
    let cell = |&rank: &u8| {
        let label = format!("{:^8}", tile_label(rank, tiles == Tiles::Hex));
        let background = Color::AnsiValue(TILE_COLOURS[usize::from(rank)]);
        if colour && rank > 0 {
            label
                .with(Color::AnsiValue(16))
                .on(background)
                .bold()
                .to_string()
        } else {
            label
        }
    };
    let rule =
        |[left, middle, right]: [&str; 3]| format!("{left}{}{right}", ["────────"; 4].join(middle));
    let rows: Vec<String> = board
        .ranks()
        .chunks(4)
        .map(|row| format!("│{}│\n", row.iter().map(cell).collect::<Vec<_>>().join("│")))
        .collect();
    format!(
        "{}\n{}{}",
        rule(["┌", "┬", "┐"]),
        rows.join(&(rule(["├", "┼", "┤"]) + "\n")),
        rule(["└", "┴", "┘"])
    )
}

/// Shows one game. Dropping it draws the last frame and gives the cursor back.
pub struct Display<'a> {
    flags: &'a DisplayFlags,
    live: bool,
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
                note!(
                    "{}  {}",
                    frame.position.board,
                    status(frame, self.started).join("  ").trim_end()
                );
            }
            self.shown = Some(Instant::now());
        }
        if let Some(delay_ms @ 1..) = self.flags.delay_ms {
            interrupt::sleep(Duration::from_millis(delay_ms));
        }
    }

    /// Leaves the board where it is, so that a message can follow it.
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
            draw_board(
                frame.position.board,
                self.flags.tiles,
                can_colour(&io::stderr())
            ),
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
        self.pause();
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
            "score {}  move {}",
            thousands(position.score as f64),
            thousands(position.moves as f64)
        ),
        search,
    ]
}
