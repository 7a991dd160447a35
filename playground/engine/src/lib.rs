//! augur's library as the playground's workers call it: a request in JSON, and an answer in JSON.
//! `playground/src/engine/protocol.ts` has the same messages for the page.
//!
//! The page stops work by ending its worker, so a request carries all that it needs. What an
//! [`Engine`] keeps only saves time, but for the last review and its drill.

mod advice;
mod compare;
mod editor;
mod files;
mod game;
mod progress;
mod watch;

use anyhow::Result;
use augur::source::shipped::{SHIPPED, summary};
use augur::{ErrorKind, text};
use files::{Source, Weights};
use game::{Game, Notation};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Deserialize)]
#[serde(tag = "method", content = "params", rename_all = "snake_case")]
enum Request {
    Shipped,
    /// The text of the attached file.
    Decode,
    Highlight(Source),
    Complete(editor::Cursor),
    Hover(editor::Cursor),
    Format(Source),
    Check(Source),
    Lint(Source),
    ReadBoard {
        text: String,
        notation: Notation,
    },
    Slides(augur::Board),
    Position(Game),
    Record(Game),
    Decide(watch::Request),
    Compare(compare::Request),
    Advise(augur::Board),
    /// Of the game with this number in the attached file.
    Review {
        name: String,
        game: u64,
    },
    StartDrill {
        episode: Option<usize>,
        seed: u64,
    },
    AnswerDrill(String),
}

/// One worker's library.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    weights: Weights,
    watcher: watch::Watcher,
    coach: advice::Coach,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Supplies weights that an answer listed as `missing`.
    pub fn supply(&mut self, path: &str, contents: Vec<u8>) {
        self.weights.insert(path, contents);
    }

    /// Gives `result` or `error`, and as `missing` the weights that it looked for in vain.
    pub fn answer(&mut self, request: &str, attached: &[u8]) -> String {
        let outcome = self.dispatch(request, attached);
        let missing = self.weights.take_missing();
        let answer = match outcome {
            Ok(result) => json!({"result": result, "missing": missing}),
            Err(error) => json!({"error": message(&error), "missing": missing}),
        };
        answer.to_string()
    }
}

impl Engine {
    fn dispatch(&mut self, request: &str, attached: &[u8]) -> Result<Value> {
        let weights = &self.weights;
        match serde_json::from_str(request)? {
            Request::Shipped => Ok(shipped()),
            Request::Decode => to_json(text::decode(attached).0),
            Request::Highlight(source) => editor::highlight(source, weights),
            Request::Complete(cursor) => editor::complete(cursor, weights),
            Request::Hover(cursor) => editor::hover(cursor, weights),
            Request::Format(source) => editor::format(source, weights),
            Request::Check(source) => editor::check(source, weights),
            Request::Lint(source) => editor::lint(source, weights),
            Request::ReadBoard { text, notation } => to_json(notation.read(&text)?),
            Request::Slides(board) => Ok(game::slides(board)),
            Request::Position(game) => to_json(game.replay()?.frame()),
            Request::Record(game) => to_json(game.replay()?.record()?.to_line() + "\n"),
            Request::Decide(request) => self.watcher.decide(request, weights),
            Request::Compare(request) => compare::compare(request, weights),
            Request::Advise(board) => self.coach.advise(board, weights),
            Request::Review { name, game } => self.coach.review(&name, attached, game, weights),
            Request::StartDrill { episode, seed } => self.coach.start_drill(episode, seed),
            Request::AnswerDrill(direction) => self.coach.answer_drill(&direction),
        }
    }
}

fn to_json(data: impl Serialize) -> Result<Value> {
    Ok(serde_json::to_value(data)?)
}

fn shipped() -> Value {
    let describe = |&(name, text): &(&str, &str)| json!({"name": name, "summary": summary(text), "text": text});
    SHIPPED.iter().map(describe).collect()
}

/// The library's own words, but where they suit only a terminal.
fn message(error: &anyhow::Error) -> String {
    match error.downcast_ref().map(augur::Error::kind) {
        Some(ErrorKind::Table) => {
            "This strategy has endgame tables, which a browser cannot solve. \
            It needs the command: save it, and play it with `augur run`."
                .into()
        }
        Some(ErrorKind::InvalidStrategy) => {
            let found = error.downcast_ref().map(augur::Error::diagnostics);
            let first = found.and_then(<[_]>::first).map(|first| first.message());
            format!("The strategy has an error: {}.", first.unwrap_or_default())
        }
        _ => format!("{error:#}"),
    }
}
