//! The review's page, in a real browser.

use super::Site;
use crate::harness::Desk;
use augur::{Board, Direction};

#[test]
fn the_review_page_opens_on_the_turning_point_and_keeps_names_as_text() {
    let desk = Desk::new();
    desk.run("run random --seed 2 --record game").succeeded();
    let name = if cfg!(windows) {
        "a&amp;b"
    } else {
        "<img src=x>"
    };
    std::fs::rename(desk.path("game"), desk.path(name)).unwrap();
    let flags = "--with champion --depth 3 --report page.html";
    let review = &desk.json(&format!("review '{name}' {flags}"))[0];

    let site = Site::new();
    let script = format!(
        "const all = (selector) => [...document.querySelectorAll(selector)];
         const number = () => all('h2')[0].textContent.match(/\\d+/)[0];
         const press = (key) =>
           document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {{ key, bubbles: true }}));
         const rank = (tile) => Math.log2(tile.textContent || 1).toString(16);
         const board = (figure) => all(`.review-${{figure}} .review-tile`).map(rank).join('');
         const seen = [all('h1')[0].textContent === 'Review of {name}', number()];
         ['Home', 'ArrowRight', 'ArrowRight', 'ArrowLeft'].forEach(press);
         seen.push(number());
         all('.review-episode')[0].click();
         seen.push(number(), ...['before', 'played', 'better'].map(board), all('.review-episode').length);
         log(seen.join('-'));"
    );
    let page = site.page(&desk.read("page.html"), &script);
    // Only to have the page opened: it is no game, so the verdict is beside the point.
    desk.run(&format!("probe {}", site.flags(&page)));

    let costliest = &review["mistakes"][0];
    let board: Board = costliest["board"].as_str().unwrap().parse().unwrap();
    let after = |field: &str| {
        let direction = Direction::from_name(costliest[field].as_str().unwrap());
        board.slide(direction.unwrap()).unwrap().0
    };
    let expected = format!(
        "true-{}-2-{}-{board}-{}-{}-{}",
        review["turning_point"],
        costliest["move"],
        after("played"),
        after("best"),
        review["episodes"].as_array().unwrap().len()
    );
    assert_eq!(site.logged(), [expected]);
}
