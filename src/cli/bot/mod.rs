//! Another program as a player. It reads a board a line, and writes a move a line.

mod process;

use super::words;
use anyhow::{Context, Result, ensure};
use augur::game::{Board, Direction};
use augur::play::{Chooser, Decision};
use augur::text::{compact, printable};
use augur::{Cancel, Error, ErrorKind};
use process::{Heard, Process};
use std::time::{Duration, Instant};

/// How often a wait for a move looks for a cancel, and for the bot's death.
const TICK: Duration = Duration::from_millis(20);
/// Characters of an answer that an error shows.
const SHOWN: usize = 200;

#[derive(Clone)]
pub struct Program {
    command: String,
    words: Vec<String>,
    /// For each move, its start-up included.
    timeout: Duration,
}

impl Program {
    pub fn new(command: &str, timeout: Duration) -> Result<Self> {
        let words =
            words::split(command).with_context(|| format!("cannot read `cmd:{command}`"))?;
        ensure!(
            !words.is_empty(),
            "`cmd:` needs a command, such as \"cmd:python3 bot.py\""
        );
        Ok(Self {
            command: command.trim().into(),
            words,
            timeout,
        })
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }
}

/// A running program. Dropping it ends the program, and all that it started.
pub struct Bot {
    program: Program,
    process: Process,
    cancel: Cancel,
    /// Of the game in progress.
    seed: Option<u64>,
    moves_asked: u64,
}

enum Reply {
    Line(String),
    /// The bot has ended, or closed its output.
    Gone,
    Late,
    Cancelled,
}

impl Bot {
    pub fn start(program: &Program, cancel: Cancel) -> Result<Self> {
        let process = Process::start(&program.words)
            .with_context(|| format!("cannot start the bot `{}`", program.command))?;
        Ok(Self {
            program: program.clone(),
            process,
            cancel,
            seed: None,
            moves_asked: 0,
        })
    }

    fn ask(&mut self, board: Board) -> Reply {
        self.process.tell(format!("{board}\n"));
        let asked = Instant::now();
        loop {
            let heard = self.process.listen(TICK);
            // On Windows the Ctrl-C reaches the bot too, and its death is then no fault.
            if self.cancel.is_cancelled() {
                return Reply::Cancelled;
            }
            match heard {
                Heard::Line(line) => return Reply::Line(line),
                Heard::End => return Reply::Gone,
                Heard::Nothing if asked.elapsed() > self.program.timeout => return Reply::Late,
                // A child of a dead bot would hold its output open.
                Heard::Nothing if self.process.exit_status().is_some() => self.process.stop(),
                Heard::Nothing => {}
            }
        }
    }

    /// Ends the bot, and says what it did wrong, where, and what it last wrote.
    fn fault(&mut self, board: Board, what: &str) -> Error {
        self.process.stop();
        let mut message = format!(
            "the bot `{}` {what}\n  on the board {board}, move {}",
            self.program.command, self.moves_asked
        );
        if let Some(seed) = self.seed {
            message += &format!(" of seed {seed}");
        }
        message += &format!("\n{board:#}");
        let last_words = self.process.last_words();
        if !last_words.is_empty() {
            message += "\n  its last words:";
        }
        for line in last_words {
            message += &format!("\n    {line}");
        }
        Error::new(ErrorKind::External, printable(&message))
    }

    fn how_it_went(&mut self) -> String {
        match self.process.wait_at_most(process::GRACE) {
            Some(status) => format!("ended with no answer ({status})"),
            None => "closed its output with no answer".into(),
        }
    }

    fn how_it_hung(&mut self) -> String {
        self.process.stop();
        let mut what = format!(
            "gave no answer in {} s",
            compact(self.program.timeout.as_secs_f64(), 6)
        );
        if let Heard::Line(line) = self.process.listen(process::GRACE) {
            what += &format!(", only `{:.SHOWN$}`", line.trim());
        }
        what + " (it must end each line and flush it; --bot-timeout allows more time)"
    }
}

impl Chooser for Bot {
    fn start_game(&mut self, seed: Option<u64>) {
        self.seed = seed;
        self.moves_asked = 0;
    }

    fn next_move(&mut self, board: Board) -> Result<Decision, Error> {
        self.moves_asked += 1;
        let what = match self.ask(board) {
            Reply::Line(line) => match legal_move(&line, board) {
                Ok(direction) => return Ok(Decision::of(Some(direction))),
                Err(what) => what,
            },
            Reply::Gone => self.how_it_went(),
            Reply::Late => self.how_it_hung(),
            Reply::Cancelled => return Ok(Decision::of(None)),
        };
        Err(self.fault(board, &what))
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }
}

/// The move that a line names, or what is wrong with it.
fn legal_move(line: &str, board: Board) -> Result<Direction, String> {
    let word = line.trim_start_matches('\u{feff}').trim();
    match Direction::from_name(word) {
        Some(direction) if board.slide(direction).is_some() => Ok(direction),
        Some(direction) => {
            let legal: Vec<&str> = board.legal_moves().map(Direction::name).collect();
            Err(format!(
                "chose `{direction}`, an illegal move (legal: {})",
                legal.join(", ")
            ))
        }
        None if word.is_empty() => Err(format!("answered with an empty line{NOT_A_MOVE}")),
        None => Err(format!("answered `{word:.SHOWN$}`{NOT_A_MOVE}")),
    }
}

const NOT_A_MOVE: &str = ", which is not up, right, down or left (other text belongs on stderr)";
