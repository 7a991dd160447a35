//! Ways to read a game from a page. Whatever a page gives is checked before it is used.

use super::tab::Tab;
use crate::game::{Board, Numbers, board_from_json};
use anyhow::{Result, anyhow};
use serde_json::Value;

#[derive(Clone)]
pub struct Reader {
    pub name: &'static str,
    /// What it looks for.
    pub needs: &'static str,
    pub script: &'static str,
    expression: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// `None` while the page loads, and on some pages after game over.
    pub board: Option<Board>,
    pub score: Option<u64>,
    pub over: bool,
    pub won: bool,
}

impl Reader {
    /// The readers to try, the most specific first.
    pub fn candidates(read_js: Option<&str>) -> Vec<Self> {
        if let Some(expression) = read_js {
            let expression = format!(
                "(async (value) => typeof value === 'function' ? value() : value)(\n{}\n)",
                expression.trim_end().trim_end_matches(';')
            );
            return vec![Self {
                name: "read-js",
                needs: "a grid, or {grid, score, over}",
                script: "",
                expression,
            }];
        }
        let known = [
            (
                "original",
                "`gameState` in localStorage, with the original's markup",
                include_str!("original.js"),
            ),
            (
                "canvas",
                "`phaser2048_game_state` in localStorage, with a canvas",
                include_str!("canvas.js"),
            ),
            (
                "play2048",
                "a module that exports play2048.co's store",
                include_str!("play2048.js"),
            ),
            (
                "text",
                "tiles shown as text in a 4×4 grid",
                include_str!("text.js"),
            ),
        ];
        known
            .into_iter()
            .map(|(name, needs, script)| Self {
                name,
                needs,
                script,
                expression: "read()".into(),
            })
            .collect()
    }

    /// A script that throws reads nothing, as on a page that is still loading; this gives why too.
    pub fn read_or_excuse(&self, tab: &Tab) -> Result<(Reading, Option<String>)> {
        match tab.run(self.script, &self.expression)? {
            Ok(answer) => Ok((
                interpret(&answer).map_err(|why| {
                    anyhow!(
                        "the page is no 2048 game that augur can play ({} reader): {why}",
                        self.name
                    )
                })?,
                None,
            )),
            Err(excuse) => Ok((Reading::default(), Some(excuse))),
        }
    }

    pub fn read(&self, tab: &Tab) -> Result<Reading> {
        Ok(self.read_or_excuse(tab)?.0)
    }
}

fn interpret(answer: &Value) -> Result<Reading, String> {
    let board = match answer.get("grid").unwrap_or(answer) {
        Value::Null => None,
        grid => Some(board_from_json(grid, Numbers::FaceValues).map_err(|why| {
            why.split("; if these")
                .next()
                .unwrap_or_default()
                .to_string()
        })?),
    };
    let score = match &answer["score"] {
        Value::Null => None,
        Value::String(digits) => Some(digits.trim().parse().ok()),
        other => Some(other.as_u64()),
    };
    let score = score
        .map(|score| {
            score
                .filter(|&score| score < 1 << 53)
                .ok_or("its score is not a whole number")
        })
        .transpose()?;
    Ok(Reading {
        board: board.filter(|board| board.max_rank() > 0),
        score,
        over: answer["over"] == true,
        won: answer["won"] == true,
    })
}
