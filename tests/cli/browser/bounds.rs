//! A driver that stays in its game: it presses only the game's buttons, follows the board that
//! answers the keys wherever it is, and believes only what has settled.

use super::{NEAR_WIN, PLAY, Site};
use crate::harness::{Desk, Outcome};
use serde_json::Value;

const ONE_BOARD: &str = "<div id=a></div>";
/// Only left and right move, and both make 2048.
const WINNING: &str = "aa98765434562321";
const BANNER: &str = "We and our partners use cookies.";

/// Plays a page made with `mount`. Checks that the rules explain every step, and that the last
/// game's moves, score and board are those that the page logged last.
#[track_caller]
pub fn play_exactly(site: &Site, page: &str, flags: &str) -> Outcome {
    let (outcome, record) = site.play_page(page, flags);
    let outcome = outcome.succeeded();
    for line in record.lines() {
        let steps = &serde_json::from_str::<Value>(line).unwrap()["steps"];
        assert!(!steps.as_str().unwrap().contains('='), "{steps}");
    }
    let game = outcome.lines().pop().unwrap();
    let board = game["board"].as_str().unwrap();
    let ours = format!("{}:{}:{board}", game["moves"], game["score"]);
    let pages = site.logged().into_iter().rfind(|line| line.contains(':'));
    assert_eq!(Some(ours), pages);
    outcome
}

#[test]
fn a_consent_banner_is_named_and_not_pressed_even_on_a_won_board() {
    let site = Site::new();
    let script = format!(
        "mount(a, {{ board: 'b000000000000011' }});
        overlay('consent', '{BANNER} <button>Continue</button> <button>Keep going</button>');
        overlay('foreign', 'Wir messen Ihre Nutzung. <button>Continue</button>');
        overlay('prize', 'Congratulations! Claim your prize. <button>Continue</button>');
        overlay('link', '<p style=\"margin-top: 9em\">{BANNER}</p><a href=/prose>Continue</a>');"
    );
    let (outcome, _) = site.play_page(&site.page(ONE_BOARD, &script), "");
    let outcome = outcome.failed(1, "stuck").failed(1, BANNER);
    assert_eq!(outcome.lines()[0]["moves"], 0);
    assert_eq!(site.logged(), Vec::<String>::new());
}

#[test]
fn of_many_buttons_only_the_games_are_pressed() {
    let site = Site::new();
    let body = format!(
        "<p onclick=\"log('banner')\">{BANNER} <button>Continue</button> <button>New game</button></p>
        <p style='position: fixed; right: 0' onclick=\"log('update')\">An update is ready. <button>Restart</button></p>
        <a href=/log?link>Play again</a> <canvas onclick=\"log('canvas')\" height=20></canvas> {ONE_BOARD}"
    );
    let script = format!(
        "window.log = log;
        let hasWon = false;
        mount(a, {{ board: '{WINNING}', afterMove() {{
            if (!hasWon) overlay('win', 'You win! <button>Continue</button>');
            hasWon = true;
            if (confirm('Share your location?')) log('confirm');
        }} }})"
    );
    play_exactly(&site, &site.page(&body, &script), "--games 2 --max-moves 2");
    let mut pressed = site.logged();
    pressed.retain(|line| !line.contains(':'));
    assert_eq!(pressed, ["win", "restart-keys"]);
}

#[test]
fn a_win_message_need_not_say_win() {
    let site = Site::new();
    let script = format!(
        "mount(a, {{ board: '{WINNING}', afterMove: () => overlay('win', 'Nice! 2048 <a>Continue</a>') }})"
    );
    play_exactly(&site, &site.page(ONE_BOARD, &script), "--max-moves 2");
    assert!(site.has_logged("win"));
}

#[test]
fn a_page_that_stops_at_its_win_ends_the_game() {
    let site = Site::new();
    let script = format!(
        "mount(a, {{ board: '{WINNING}', afterMove: () => overlay('again', 'Good Job! <button>Try again</button>') }})"
    );
    let outcome = play_exactly(&site, &site.page(ONE_BOARD, &script), "");
    let game = &outcome.remarked("the game is won").lines()[0];
    assert!(game["moves"] == 1 && game["end"] == "won", "{game}");
    assert!(!site.has_logged("again"));
}

#[test]
fn a_departing_tile_is_not_taken_for_the_new_one() {
    // On any move a 4 leaves the second cell, and the new 2 comes to it.
    let merge = "board: '2200000000000000', spawn: () => [1, 2]";
    for options in ["linger: 400", "linger: 400, hidesNew: true"] {
        let site = Site::new();
        let script = format!("mount(a, {{ {merge}, {options} }})");
        play_exactly(&site, &site.page(ONE_BOARD, &script), "--max-moves 1");
    }
}

#[test]
fn a_departing_four_does_not_hide_the_new_two() {
    let desk = Desk::new();
    desk.write(
        "left",
        "SEARCH { max_depth: 1 }
         COMPONENT empty_cells { formula: 0 }
         MOVES { fallback_order: [left] }",
    );
    let site = Site::new();
    let page = site.flags("lingering.html");
    let games = desk.json(&format!("run left --browser --max-moves 1 {page}"));
    assert_eq!(games[0]["board"], "3100000000000000");
}

#[test]
fn a_game_whose_tiles_all_linger_is_read_exactly() {
    let site = Site::new();
    let page = site.page(ONE_BOARD, "mount(a, { linger: 60, hidesNew: true })");
    play_exactly(&site, &page, "--max-moves 40");
}

#[test]
fn of_several_boards_the_one_that_answers_is_played_and_restarted() {
    let site = Site::new();
    let body = "<div style='display: flex'><div id=a></div><div id=b></div></div><div id=c></div>";
    let script = "mount(a, { plays: 'never', board: '1234000000120000' });
        mount(b);
        mount(c, { plays: 'itself' })";
    play_exactly(&site, &site.page(body, script), "--max-moves 12 --games 2");
    assert!(site.has_logged("restart-keys") && !site.has_logged("restart-never"));
}

#[test]
fn a_game_that_appears_after_a_still_board_is_found() {
    let site = Site::new();
    let script = "mount(a, { plays: 'never', board: '1234000000120000' });
        addEventListener('keyup', () => mount(b), { once: true })";
    let page = site.page("<div id=a></div><div id=b></div>", script);
    let (outcome, record) = site.play_page(&page, "--max-moves 10");
    let games = outcome.remarked("that board never moved").lines();
    assert!(games.len() == 1 && !record.contains("1234000000120000"));
    let board = games[0]["board"].as_str().unwrap();
    assert!(site.logged().pop().unwrap().ends_with(board));
}

fn frame(url: &str) -> String {
    format!("<iframe src='{url}' width=600 height=560></iframe>")
}

#[test]
fn a_game_in_a_frame_is_played() {
    let site = Site::new();
    let game = site.page(ONE_BOARD, "mount(a)");
    let portal = site.page(&frame(&site.url(&game)), "");
    play_exactly(&site, &portal, "--max-moves 10");
}

#[test]
fn a_game_two_frames_deep_in_another_site_is_played_beside_a_still_board() {
    let site = Site::new();
    let game = site.page(ONE_BOARD, "mount(a)");
    let wrapper = site.page(&frame(&site.foreign_url(&game)), "");
    let body = format!(
        "{ONE_BOARD}<input autofocus>{}",
        frame(&site.foreign_url(&wrapper))
    );
    let portal = site.page(&body, "mount(a, { plays: 'never' })");
    play_exactly(&site, &portal, "--max-moves 10 --games 2");
}

#[test]
fn a_canvas_in_a_frame_is_clicked_unless_the_portal_covers_it() {
    let site = Site::new();
    let game = site.foreign_url(&format!("game.html?show=none&store=canvas&{NEAR_WIN}"));
    let body = format!("<h1>Games</h1>{}", frame(&game));
    let (outcome, _) = site.play_page(&site.page(&body, ""), "--max-moves 1");
    outcome.remarked("the canvas reader");

    let covered = site.page(&body, &format!("overlay('consent', '{BANNER}')"));
    site.play_page(&covered, "").0.failed(1, "no 2048 game");
    assert!(!site.has_logged("consent"));
}

#[test]
fn a_pages_own_word_that_the_game_is_lost_is_taken_by_run_and_probe() {
    // It gives up after one move, on a board that can still merge.
    let body = format!("<p>You lose when the board is full.</p><p id=news></p>{ONE_BOARD}");
    for announce in ["news.innerHTML = 'You <b>LOSE</b>!'", "alert('Game over')"] {
        let site = Site::new();
        let script = format!(
            "mount(a, {{ board: '0387265645975599', spawn: (cells) => [cells.indexOf(0), 4], afterMove() {{
                {announce};
                return true;
            }} }})"
        );
        let page = site.page(&body, &script);
        let game = &play_exactly(&site, &page, "").lines()[0];
        assert!(game["end"] == "lost" && game["moves"] == 1, "{game}");
        let probe = Desk::new().run(&format!("probe {}", site.flags(&page)));
        probe.succeeded();
    }
}

#[test]
fn probe_bears_with_a_tile_for_a_key_that_moves_nothing() {
    let site = Site::new();
    let script = "mount(a, { board: '1000200000000000' });
        const tiles = a.querySelector('span');
        addEventListener('keyup', () => {
            const extra = tiles.firstChild.cloneNode(true);
            extra.style.top = '140px';
            tiles.append(extra);
        }, { once: true })";
    let flags = site.flags(&site.page(ONE_BOARD, script));
    Desk::new().run(&format!("probe {flags}")).succeeded();
}

#[test]
fn loopback_only_allows_every_name_of_this_machine_and_no_other() {
    let outside = "--headless --loopback-only --url game.invalid";
    let outcome = Desk::new().run(&format!("{PLAY} {outside}"));
    outcome.failed(1, "not on this machine");

    let Ok(server) = tiny_http::Server::http("[::1]:0") else {
        eprintln!("skipped: this machine has no IPv6 loopback");
        return;
    };
    let site = Site::on(server);
    play_exactly(&site, &site.page(ONE_BOARD, "mount(a)"), "--max-moves 1");
}
