//! Ways to read a game from a page. Whatever a page gives is checked before it is used.
//!
//! A reader is a script with the functions `read` and `locate`; `reading.d.ts` describes them.

use super::frames::Frame;
use super::tab::{Answer, Tab};
use anyhow::{Context, Result, anyhow};
use augur::game::Board;
use augur::paste::{Numbers, board_from_json};
use serde_json::{Value, json};
use std::rc::Rc;

const DOM: &str = include_str!("../dom.js");

#[derive(Clone)]
pub struct Reader {
    pub name: &'static str,
    /// What it looks for.
    pub needs: &'static str,
    script: Rc<str>,
    /// What `--read-js` gave, for a reader that has no script.
    expression: Option<Rc<str>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// `None` while the page loads, and on some pages after game over.
    pub board: Option<Board>,
    pub score: Option<u64>,
    pub over: bool,
    pub won: bool,
    /// How many texts near the board say that the game is lost. Some may only explain the rules.
    pub loss_messages: u64,
    /// The board was read from what is drawn, which trails the game's state.
    pub is_drawn: bool,
    /// A tile is being animated.
    pub is_moving: bool,
    /// The cells in which unlike tiles lie on each other.
    pub stacked: [bool; 16],
}

impl Reading {
    pub fn shows_a_game(&self) -> bool {
        self.board.is_some() || self.over
    }

    pub fn is_finished(&self) -> bool {
        self.over || self.board.is_some_and(Board::is_lost)
    }
}

/// Joins some of our JavaScript modules into one plain script.
pub fn link(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.lines());
    let code = lines.filter(|line| !line.starts_with("import "));
    let code: Vec<&str> = code
        .map(|line| line.trim_start_matches("export "))
        .collect();
    code.join("\n")
}

impl Reader {
    /// The readers to try, the most specific first.
    pub fn candidates(read_js: Option<&str>) -> Vec<Self> {
        let reader = |name, needs, modules: &[&str]| Self {
            name,
            needs,
            script: link(modules).into(),
            expression: None,
        };
        if let Some(expression) = read_js {
            let expression = expression.trim_end().trim_end_matches(';');
            return vec![Self {
                expression: Some(expression.into()),
                ..reader("read-js", "grid, or {grid, score, over}", &[])
            }];
        }
        vec![
            reader(
                "original",
                "saved game in localStorage, with the original's markup",
                &[include_str!("original.js")],
            ),
            reader(
                "canvas",
                "`phaser2048_game_state` in localStorage, with a canvas",
                &[DOM, include_str!("canvas.js")],
            ),
            reader(
                "play2048",
                "module that exports play2048.co's store",
                &[include_str!("play2048.js")],
            ),
            reader(
                "text",
                "tiles shown as text in a 4×4 grid",
                &[
                    DOM,
                    include_str!("lattice.js"),
                    include_str!("shown.js"),
                    include_str!("text.js"),
                ],
            ),
        ]
    }

    pub fn is_users_own(&self) -> bool {
        self.expression.is_some()
    }

    /// Gives a list of what `interpret` takes. `followed` is the place of the board in play.
    pub fn read(&self, tab: &Tab, frame: &Frame, followed: Option<&str>) -> Result<Answer> {
        if let Some(users) = &self.expression {
            let as_list =
                "async (value) => [await (typeof value === 'function' ? value() : value)]";
            return tab.run(frame, "", &format!("({as_list})(await (\n{users}\n))"));
        }
        // The page keeps the function until it is loaded again, so most reads need not send it.
        let kept = format!("window[Symbol.for('augur: {} reader')]", self.name);
        let place = json!(followed);
        if followed.is_some() {
            let answer = tab.run(frame, "", &format!("{kept}?.({place})"))?;
            if answer.value.is_array() {
                return Ok(answer);
            }
        }
        tab.run(frame, &self.script, &format!("({kept} = read)({place})"))
    }

    /// An expression that calls one of the script's functions, if it has that one.
    pub fn call(&self, function: &str, place: &str) -> Option<String> {
        if !self.script.contains(&format!("function {function}(")) {
            return None;
        }
        let script = &self.script;
        let place = json!(place);
        Some(format!(
            "(() => {{\n{script}\nreturn {function}({place}); }})()"
        ))
    }

    pub fn interpret(&self, answer: &Value) -> Result<Reading> {
        interpret(answer).with_context(|| {
            let name = self.name;
            format!("the page is no 2048 game that augur can play ({name} reader)")
        })
    }
}

fn interpret(answer: &Value) -> Result<Reading> {
    let drawing = &answer["drawing"];
    Ok(Reading {
        board: board(answer.get("grid").unwrap_or(answer))?,
        score: score(&answer["score"])?,
        over: answer["over"] == true,
        won: answer["won"] == true,
        loss_messages: answer["lossMessages"].as_u64().unwrap_or(0),
        is_drawn: drawing.is_object(),
        is_moving: drawing["isMoving"] == true,
        stacked: std::array::from_fn(|cell| drawing["stacked"][cell] == true),
    })
}

fn board(grid: &Value) -> Result<Option<Board>> {
    if grid.is_null() {
        return Ok(None);
    }
    let board = board_from_json(grid, Numbers::FaceValues).map_err(|why| {
        // The advice that may follow is for boards that are typed in.
        let why = why.to_string();
        anyhow!("{}", why.split("; if these").next().unwrap_or_default())
    })?;
    Ok(Some(board).filter(|board| board.max_rank() > 0))
}

fn score(shown: &Value) -> Result<Option<u64>> {
    const LARGEST_EXACT: u64 = 1 << 53;
    let score = match shown {
        Value::Null => return Ok(None),
        Value::String(digits) => digits.trim().parse().ok(),
        other => other.as_u64(),
    };
    let score = score.filter(|&score| score < LARGEST_EXACT);
    Ok(Some(score.context("its score is not a whole number")?))
}
