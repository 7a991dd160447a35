//! Pages on which the first way to read them gives a wrong board, score or cover.

use super::Site;
use super::bounds::play_exactly;
use crate::harness::Desk;
use serde_json::Value;

const ORIGINALS_MARKUP: &str = "<div id=a class=tile-container></div>";
/// It is the same by rows and by columns, but no move leaves it so.
const SYMMETRIC: &str = "2000000000100000";

fn games_of(record: &str) -> Vec<Value> {
    let games = record.lines().map(serde_json::from_str);
    games.collect::<Result<_, _>>().unwrap()
}

/// A script that plays `SYMMETRIC`, and saves each cell as `tile` makes it from `x`, `y` and `value`.
fn saving_by_rows(tile: &str, is_saved_again: bool) -> String {
    format!(
        "const four = [0, 1, 2, 3];
        function save(values) {{
            const tile = (x, y, value) => value ? {tile} : null;
            const cells = four.map((y) => four.map((x) => tile(x, y, values[4 * y + x])));
            localStorage.saved = JSON.stringify({{ grid: {{ size: 4, cells }} }});
        }}
        save([...'{SYMMETRIC}'].map((rank) => rank > 0 ? 2 ** rank : 0));
        mount(a, {{ board: '{SYMMETRIC}', afterMove(values) {{ if ({is_saved_again}) save(values); }} }});"
    )
}

#[test]
fn a_state_that_is_saved_by_rows_is_read_by_rows() {
    let (outcome, record) = Site::new().play_page("rows-saved.html", "--max-moves 12");
    assert_eq!(outcome.remarked("original reader").lines()[0]["moves"], 12);
    assert!(!record.contains('='), "{record}");

    let site = Site::new();
    let page = site.page(ORIGINALS_MARKUP, &saving_by_rows("{ value }", true));
    play_exactly(&site, &page, "--max-moves 12");
}

#[test]
fn a_reader_that_proves_wrong_gives_way_to_the_next() {
    for script in [
        saving_by_rows("{ position: { x: y, y: x }, value }", true),
        saving_by_rows("{ position: { x, y }, value }", false),
    ] {
        let site = Site::new();
        play_exactly(
            &site,
            &site.page(ORIGINALS_MARKUP, &script),
            "--max-moves 12",
        );
    }
}

#[test]
fn a_reader_that_was_wrong_unnoticed_gives_way_too() {
    // The state is right at the start, and from then on is some other game's.
    let script = saving_by_rows("{ position: { x, y }, value }", false)
        + "addEventListener('keyup', () => save([4, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64]));
        addEventListener('keyup', () => {
            for (const key of ['ArrowUp', 'ArrowLeft', 'ArrowDown']) dispatchEvent(new KeyboardEvent('keydown', { key }));
        }, { once: true })";
    let site = Site::new();
    let (outcome, record) = site.play_page(&site.page(ORIGINALS_MARKUP, &script), "--max-moves 5");
    let game = &outcome.succeeded().lines()[0];
    assert!(
        site.logged()
            .pop()
            .unwrap()
            .ends_with(game["board"].as_str().unwrap())
    );
    assert_eq!(record.matches('=').count(), 1, "{record}");
}

#[test]
fn a_new_game_does_not_start_with_the_last_ones_score() {
    let (outcome, record) = Site::new().play_page("stale-score.html", "--games 2 --max-moves 8");
    assert!(outcome.succeeded().lines()[0]["score"].as_u64() > Some(0));
    for game in games_of(&record) {
        assert_eq!(game["start_score"].as_u64().unwrap_or(0), 0, "{game}");
    }
    assert!(!record.contains('='), "{record}");
}

#[test]
fn only_what_can_be_seen_is_a_cover() {
    let site = Site::new();
    let layer = "position: fixed; inset: 0";
    let clear_layers = format!(
        "<div id=a></div><div style='{layer}'></div>
        <div style='{layer}'><p style='{layer}; background: white; opacity: 0'>You win</p></div>"
    );
    let banner = format!("<div style='{layer}; background: white'>Cookies</div>");
    for (page, cover) in [
        ("invisible-cover.html".into(), Value::Null),
        (site.page(&clear_layers, "mount(a)"), Value::Null),
        (
            site.page(
                &clear_layers.replace("<div id=a></div>", &format!("<div id=a></div>{banner}")),
                "mount(a)",
            ),
            "\"Cookies\"".into(),
        ),
    ] {
        let probe = &Desk::new().json(&format!("probe {}", site.flags(&page)))[0];
        assert_eq!(probe["cover"], cover, "{probe}");
    }
}

#[test]
fn numbers_that_a_style_sheet_or_an_attribute_shows_are_read() {
    let site = Site::new();
    let (outcome, record) = site.play_page("css-tiles.html", "--max-moves 12");
    assert_eq!(outcome.remarked("text reader").lines()[0]["moves"], 12);
    assert!(!record.contains('='), "{record}");

    let body = "<style>
        input, img { display: block; width: 60px; height: 60px }
        .four::after { content: '4' }
        .counted::before { counter-reset: tile var(--value); content: counter(tile) }
        .unseen::before { content: '64'; opacity: 0 }
        p::after { content: attr(data-points) }
        </style><p data-points=300>Score:</p><table>
        <tr><td class=four><td class=counted style='--value: 8'><td><input readonly value=16><td><img alt=32>
        <tr><td class=unseen><td><td><td><tr><td><td><td><td><tr><td><td><td><td>2</table>
        <style>td { width: 80px; height: 80px }</style>";
    let (outcome, _) = site.play_page(&site.page(body, ""), "--max-moves 0");
    let game = &outcome.succeeded().lines()[0];
    assert!(
        game["board"] == "2345000000000001" && game["score"] == 300,
        "{game}"
    );
}

#[test]
fn probe_does_not_restart_a_game_for_words_that_explain_the_rules() {
    let site = Site::new();
    let body = "<p>You lose when the board is full.</p><div id=a></div>";
    let page = site.page(
        body,
        "mount(a, { plays: 'never', board: 'b100000000000000' })",
    );
    let probe = Desk::new().run(&format!("probe {}", site.flags(&page)));
    probe.failed(1, "does not answer the arrow keys");
    assert!(!site.has_logged("restart-never"));
}
