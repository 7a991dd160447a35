//! A review as one page that needs no other file. `page.js` draws it from the games' data.

use super::{Grade, Judged, RISK_TILES, Review};
use crate::page as html;
use crate::text::{counted, percent, thousands};
use serde_json::{Value, json};

const BODY: &str = include_str!("body.html");
const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("page.js");

/// An HTML page with a chart of each game, and a board to step through. Each game comes with its
/// number in the `file`.
pub fn page(file: &str, games: &[(u64, Review)]) -> String {
    let judge = games.first().map_or("no one", |(_, review)| &review.judge);
    let games: Vec<String> = games
        .iter()
        .map(|(number, review)| game(*number, review))
        .collect();
    // The data holds numbers and our own words only, so nothing in it can end the element.
    let data = format!("[{}]", games.join(","));
    let body = format!(
        "<style>\n{STYLE}</style>\n{}\
         <script type=\"application/json\" id=\"games\">{data}</script>\n\
         <script type=\"module\">\n{SCRIPT}</script>\n",
        BODY.replace("RISK_TILES", &RISK_TILES.to_string())
    );
    html::page(
        &format!("Review of {file}"),
        &format!("{judge} as the judge"),
        &body,
    )
}

fn game(number: u64, review: &Review) -> String {
    let summary = format!(
        "{} points in {}, with an accuracy of {}. Blunders: {}; mistakes: {}; inaccuracies: {}.",
        thousands(review.last.score as f64),
        counted(review.moves.len(), "move"),
        percent(review.accuracy()),
        review.count(Grade::Blunder),
        review.count(Grade::Mistake),
        review.count(Grade::Inaccuracy),
    );
    let mistakes: Vec<u64> = review
        .mistakes()
        .iter()
        .map(|one| one.position.moves)
        .collect();
    let about = json!({
        "number": number,
        "summary": summary,
        "ending": review.ending().to_string(),
        "lastBoard": review.last.board,
        "lastScore": review.last.score,
        "mistakes": mistakes,
    });
    // One move at a time, since a tree of values for a long game would take far more memory.
    let moves: Vec<String> = review
        .moves
        .iter()
        .map(|one| a_move(one).to_string())
        .collect();
    format!("{{\"about\":{about},\"moves\":[{}]}}", moves.join(","))
}

/// A list and not an object, to keep the page small. `page.js` names the items.
fn a_move(one: &Judged) -> Value {
    let rounded =
        |chances: [Option<f64>; 4]| chances.map(|chance| Some((chance? * 1e6).round() / 1e6));
    json!([
        one.position.board,
        one.position.score,
        one.played as usize,
        one.opinion.best as usize,
        one.grade(),
        rounded(one.opinion.costs),
        rounded(one.opinion.risks),
    ])
}
