//! Each reader on its kind of page, and pages that cannot be played.

use super::{CROWDED, NEAR_WIN, PLAY, Site, assert_nothing_left};
use crate::harness::{AUGUR, Desk, finish};

#[test]
fn two_runs_at_once_play_the_bundled_page() {
    let desk = Desk::new();
    let start = || {
        desk.command(&format!("{PLAY} --games 2 --until-tile 32"))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap()
    };
    for child in [start(), start()] {
        let games = finish(child).remarked("runs headless").lines();
        assert!(
            games.len() == 2
                && games
                    .iter()
                    .all(|game| game["max_tile"] == 32 && game["moves"].as_u64() > Some(10)),
            "{games:?}"
        );
    }
    assert_nothing_left(&desk);
}

#[test]
fn the_original_plays_past_its_win_and_its_cleared_storage() {
    let games = Site::new().play_out(
        &format!("show=tiles&store=original&{NEAR_WIN}"),
        "--games 2",
        "original",
    );
    assert!(
        games[0]["max_tile"] == 2048
            && games[0]["moves"].as_u64() > Some(1)
            && games[1]["max_tile"].as_u64() < Some(2048),
        "{games:?}"
    );
}

#[test]
fn a_canvas_with_late_writes_and_an_overlay_that_swallows_keys() {
    let games = Site::new().play_out(
        &format!("show=none&store=canvas&late=15&{NEAR_WIN}"),
        "--games 2",
        "canvas",
    );
    assert!(
        games[0]["max_tile"] == 2048 && games[1]["moves"].as_u64() > Some(30),
        "{games:?}"
    );
}

#[test]
fn a_store_exported_by_a_module() {
    assert_eq!(
        Site::new().play_out(&format!("store=module&{NEAR_WIN}"), "--games 2", "play2048")[0]["max_tile"],
        2048
    );
}

#[test]
fn text_in_a_table_with_key_up_and_alerts() {
    Site::new().play_out(
        &format!("show=text&litter&keyup&alert&{CROWDED}"),
        "--games 2",
        "text",
    );
}

#[test]
fn loose_tiles_with_dropped_keys_and_a_reload() {
    let game = &Site::new()
        .play("show=tiles&halfway&drop=4&reload=6", "--max-moves 15")
        .remarked("the text reader")
        .lines()[0];
    assert!(game["moves"] == 15 && game["end"] == "max_moves", "{game}");
}

#[test]
fn read_js_reads_what_no_reader_can() {
    Site::new().play_out(CROWDED, "--games 2 --read-js window.game", "read-js");
}

#[test]
fn a_page_that_no_reader_fits_lists_what_was_tried() {
    let outcome = Desk::new().run(&format!("{PLAY} {}", Site::new().flags("prose")));
    ["original:", "canvas:", "play2048:", "text:", "--read-js"]
        .into_iter()
        .fold(outcome, |outcome, tried| outcome.failed(1, tried));
}

#[test]
fn other_rules_end_with_both_boards() {
    Site::new()
        .play("show=text&eights", "")
        .failed(1, "rules keep differing")
        .failed(1, "but the page shows");
}

#[test]
fn a_stuck_page_ends_with_the_result_so_far() {
    let game = &Site::new()
        .play("show=text&deaf=5", "")
        .failed(1, "stuck")
        .lines()[0];
    assert!(game["moves"] == 5 && game["end"] == "interrupted", "{game}");
}

#[test]
fn what_a_page_returns_is_not_trusted() {
    let site = Site::new();
    site.play("show=text&size=5", "").failed(1, "only 4×4");
    site.play("", "--read-js 'Array(16).fill(6)'")
        .failed(1, "`6` is not a tile");
    site.play("", r#"--read-js 'Array(16).fill("\x1b[2J")'"#)
        .failed(1, "is not a tile");
    site.play("", "--read-js '({grid: game.grid, score: -1})'")
        .failed(1, "score");
}

#[test]
fn pages_that_do_not_load_and_browsers_that_do_not_start() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.run(&format!("{PLAY} {}", site.flags("never")))
        .failed(1, "no answer within");
    desk.run(&format!("{PLAY} {}", site.flags("gone")))
        .failed(1, "404");
    desk.run(&format!("{PLAY} --headless --chrome '{AUGUR}'"))
        .failed(1, "ended as it started");
    assert_nothing_left(&desk);
}

#[test]
fn probe_reports_the_reader_the_keys_and_the_orientation() {
    let (desk, site) = (Desk::new(), Site::new());
    let probe = |query: &str, flags: &str| {
        desk.run(&format!(
            "probe --json {} {flags}",
            site.flags(&format!("game.html?board=1200300000400000&{query}"))
        ))
    };
    let fine = &probe("show=tiles&store=original", "").succeeded().lines()[0];
    assert!(
        fine["ok"] == true
            && fine["reader"] == "original"
            && fine["board"] == "1200300000400000"
            && fine["score"] == 0,
        "{fine}"
    );
    assert!(
        fine["input"] == true && fine["storage_keys"][0] == "gameState",
        "{fine}"
    );
    assert_eq!(
        probe("show=text&deaf=0", "")
            .failed(1, "arrow keys")
            .lines()[0]["input"],
        false
    );
    probe(
        "",
        "--read-js 'game.grid.map((_, x) => game.grid.map((row) => row[x]))'",
    )
    .failed(1, "columns, not rows");
}

#[test]
fn a_fork_with_another_storage_key_and_pictures_beside_another_forks_state() {
    let query = format!("show=tiles&store=original&key=cakes&pictures&neighbour&{CROWDED}");
    Site::new().play_out(&query, "", "original");
}

#[test]
fn a_file_is_played_by_its_path() {
    let desk = Desk::new();
    let page = "<table>".to_string()
        + &"<tr><td>2<td>4<td>8<td>16".repeat(4)
        + "</table><style>td { width: 60px; height: 60px }</style>";
    desk.write("50% #1.html", page);
    let flags = "--headless --loopback-only --url '50% #1.html' --max-moves 0";
    let games = desk.run(&format!("{PLAY} {flags}")).succeeded().lines();
    assert_eq!(games[0]["board"], "1234123412341234");
}

#[test]
fn the_rate_shown_is_the_pages() {
    let outcome = Site::new().play("show=text", "--delay-ms 100 --max-moves 25");
    let status = outcome.succeeded().stderr;
    let (before, _) = status.rsplit_once(" moves/s").unwrap();
    let rate: f64 = before.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(rate <= 10.0, "{status}");
}
