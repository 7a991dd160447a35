//! Lines that a person types, or a pipe gives, in answer to the coach or a drill.

use anyhow::{Result, ensure};
use augur::Direction;
use augur::paste::MAX_BOARD_BYTES;
use augur::text::Lines;
use std::io::{self, IsTerminal};

#[derive(Default)]
pub struct Prompt {
    /// Opened after the first prompt, because opening waits for input.
    lines: Option<Lines<'static>>,
    /// A line that was read too early. It is the next answer.
    pub put_back: Option<String>,
}

impl Prompt {
    /// `None` at the end of the input.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        if let Some(line) = self.put_back.take() {
            return Ok(Some(line));
        }
        if io::stdin().is_terminal() {
            _ = io::Write::write_all(&mut io::stderr(), prompt.as_bytes());
        }
        let lines = match &mut self.lines {
            Some(lines) => lines,
            unopened => unopened.insert(Lines::typed(io::stdin(), MAX_BOARD_BYTES)?),
        };
        let line = lines.next().transpose()?.map(|line| line.decoded());
        ensure!(
            line.as_ref()
                .is_none_or(|line| line.len() <= MAX_BOARD_BYTES),
            "a line is past the limit: a board is at most {} KB of text",
            MAX_BOARD_BYTES / 1024
        );
        Ok(line)
    }
}

/// A move's name, or its first letter.
pub fn direction(word: &str) -> Option<Direction> {
    Direction::from_name(word).or_else(|| Direction::from_letter(word.parse().ok()?))
}
