//! The review's page, in a real browser.

use super::Site;
use crate::harness::Desk;

#[test]
fn the_review_page_steps_by_key_and_click_and_keeps_names_as_text() {
    let desk = Desk::new();
    desk.run("run random --seed 2 --record game").succeeded();
    let name = if cfg!(windows) {
        "a&amp;b"
    } else {
        "<img src=x>"
    };
    std::fs::rename(desk.path("game"), desk.path(name)).unwrap();
    let review = &desk.json(&format!("review '{name}' --depth 3 --report page.html"))[0];
    let costliest = &review["mistakes"][0];

    let site = Site::new();
    let script = format!(
        "const text = (id) => document.getElementById(id).textContent;
         const number = () => text('place').match(/\\d+/)[0];
         const press = (key) => document.dispatchEvent(new KeyboardEvent('keydown', {{ key }}));
         const seen = [document.querySelector('h1').textContent === 'Review of {name}', number()];
         ['ArrowRight', 'ArrowRight', 'ArrowLeft'].forEach(press);
         seen.push(number());
         document.querySelector('#mistakes tr').click();
         const tiles = [...document.querySelectorAll('#board div')];
         const ranks = tiles.map((tile) => Math.log2(tile.textContent || 1).toString(16));
         seen.push(number(), ranks.join(''), document.querySelectorAll('#marks path').length);
         log(seen.join('-'));"
    );
    let page = site.page(&desk.read("page.html"), &script);
    // Only to have the page opened: it is no game, so the verdict is beside the point.
    desk.run(&format!("probe {}", site.flags(&page)));
    let expected = format!(
        "true-1-2-{}-{}-{}",
        costliest["move"],
        costliest["board"].as_str().unwrap(),
        review["mistakes"].as_array().unwrap().len()
    );
    assert_eq!(site.logged(), [expected]);
}
