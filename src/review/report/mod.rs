//! A review as one page that needs no other file. `view.js` draws it from each game's [`View`].

mod view;

pub use view::View;

use super::Review;
use crate::page as html;

const PAGE_STYLE: &str = include_str!("page.css");
const VIEW_STYLE: &str = include_str!("view.css");
const PAGE_SCRIPT: &str = include_str!("page.js");
const VIEW_SCRIPT: &str = include_str!("view.js");

/// An HTML page that shows each game's turning point, chart and episodes. Each game comes with its
/// number in the `file`.
pub fn page(file: &str, games: &[(u64, Review)]) -> String {
    let judge = games.first().map_or("no one", |(_, review)| &review.judge);
    let game = |(number, review): &(u64, Review)| {
        let data = serde_json::to_string(&review.view()).expect("a view is plain data");
        // Nothing in the data may end its element.
        let data = data.replace('<', "\\u003c");
        format!("<script type=\"application/json\" data-game=\"{number}\">{data}</script>\n")
    };
    let games: String = games.iter().map(game).collect();
    let body = format!(
        "<style>\n{PAGE_STYLE}{VIEW_STYLE}</style>\n\
         <main><noscript>This page needs JavaScript.</noscript></main>\n{games}\
         <script type=\"module\">\n{VIEW_SCRIPT}\n{PAGE_SCRIPT}\nopenPage(showReview);\n</script>\n"
    );
    html::page(
        &format!("Review of {file}"),
        &format!("{judge} as the judge"),
        &body,
    )
}
