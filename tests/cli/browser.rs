//! Real Chromium, on pages that the tests serve on loopback. Without Chromium these tests fail.

use crate::harness::{Desk, Outcome, finish, project, read_until, send, wait_until};
use rustix::process::Signal;
use serde_json::Value;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

const PLAY: &str = "run merge --depth 1 --browser --json";
/// One move from 2048, and some way from the end.
const NEAR_WIN: &str = "board=aa98765434562300";
const CROWDED: &str = "board=9876345698761100";

/// Serves `tests/pages`, and keeps what its game reports at each game over.
struct Site {
    address: String,
    endings: Arc<Mutex<Vec<String>>>,
}

impl Site {
    fn new() -> Self {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let site = Self {
            address: server.server_addr().to_string(),
            endings: Arc::default(),
        };
        let endings = site.endings.clone();
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for request in server.incoming_requests() {
                let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
                let (status, kind, body) = match path {
                    "/game.html" => (
                        200,
                        "text/html",
                        std::fs::read(project("tests/pages/game.html")).unwrap(),
                    ),
                    "/game.js" => (
                        200,
                        "text/javascript",
                        std::fs::read(project("tests/pages/game.js")).unwrap(),
                    ),
                    "/prose" => (200, "text/html", "<h1>2048</h1><p>Only words.".into()),
                    "/log" => (
                        200,
                        "text/plain",
                        (endings.lock().unwrap().push(query.into()), Vec::new()).1,
                    ),
                    "/never" => {
                        unanswered.push(request);
                        continue;
                    }
                    _ => (404, "text/plain", "no".into()),
                };
                let header = tiny_http::Header::from_bytes("Content-Type", kind).unwrap();
                _ = request.respond(
                    tiny_http::Response::from_data(body)
                        .with_status_code(status)
                        .with_header(header),
                );
            }
        });
        site
    }

    fn flags(&self, path: &str) -> String {
        format!(
            "--headless --loopback-only --url 'http://{}/{path}'",
            self.address
        )
    }

    fn play(&self, query: &str, flags: &str) -> Outcome {
        let desk = Desk::new();
        let outcome = desk.run(&format!(
            "{PLAY} --record game {} {flags}",
            self.flags(&format!("game.html?{query}"))
        ));
        if !outcome.stdout.is_empty() {
            assert_eq!(desk.json("replay game"), outcome.lines());
        }
        assert_nothing_left(&desk);
        outcome
    }

    /// Plays to game over, and checks each score against the page's own.
    fn play_out(&self, query: &str, flags: &str, reader: &str) -> Vec<Value> {
        let games = self
            .play(query, flags)
            .failed(0, &format!("the {reader} reader"))
            .lines();
        let endings = self.endings.lock().unwrap().clone();
        assert!(games.iter().all(|game| game["end"] == "lost"), "{games:?}");
        // The last report may be lost as the browser ends.
        assert!(
            endings.len() + 1 >= games.len() && !endings.is_empty() && endings.len() <= games.len(),
            "{endings:?}"
        );
        for (game, ending) in games.iter().zip(endings) {
            assert_eq!(game["score"].to_string(), ending.split(':').next().unwrap());
        }
        games
    }
}

/// The processes whose command line mentions this desk, as a browser's profile does.
fn processes(desk: &Desk) -> Vec<(u32, String)> {
    let entries = std::fs::read_dir("/proc").unwrap().filter_map(|entry| {
        let path = entry.ok()?.path();
        Some((
            path.file_name()?.to_str()?.parse().ok()?,
            String::from_utf8_lossy(&std::fs::read(path.join("cmdline")).ok()?).into_owned(),
        ))
    });
    entries
        .filter(|(_, command)| command.contains(desk.path("").to_str().unwrap()))
        .collect()
}

fn assert_nothing_left(desk: &Desk) {
    wait_until(|| processes(desk).is_empty());
    let left = std::fs::read_dir(desk.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .filter(|name| name != "game");
    assert_eq!(left.collect::<Vec<_>>(), Vec::<std::ffi::OsString>::new());
}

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
        let games = finish(child).failed(0, "runs headless").lines();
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
        .failed(0, "the text reader")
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
    desk.run(&format!("{PLAY} --headless --chrome /bin/false"))
        .failed(1, "ended as it started");
    assert_nothing_left(&desk);
}

#[test]
fn signals_and_dying_browsers_keep_the_record_and_leave_nothing() {
    let site = Site::new();
    for (victim, signal, code, message) in [
        ("augur", Signal::INT, 130, "interrupted"),
        ("augur", Signal::TERM, 143, "interrupted"),
        ("browser", Signal::KILL, 1, "has died"),
        ("browser", Signal::STOP, 1, "frozen"),
        ("--type=renderer", Signal::KILL, 1, "crashed"),
    ] {
        let desk = Desk::new();
        let mut child = desk.start(&format!(
            "{PLAY} --delay-ms 30 --games 99 --record game {}",
            site.flags("game.html?show=text")
        ));
        read_until(child.stderr.as_mut().unwrap(), "nodes/s");
        let is_victim = |command: &str| {
            if victim == "browser" {
                command.contains("--remote-debugging-port") && !command.contains("--type=")
            } else {
                command.contains(victim)
            }
        };
        match victim {
            "augur" => send(child.id(), signal),
            _ => processes(&desk)
                .iter()
                .filter(|(_, command)| is_victim(command))
                .for_each(|&(process, _)| send(process, signal)),
        }
        let games = finish(child).failed(code, message).lines();
        assert_eq!(games.last().unwrap()["end"], "interrupted");
        assert_eq!(desk.json("replay game"), games);
        assert_nothing_left(&desk);
    }
}

/// A browser that "the user" started.
struct UsersBrowser(Child);

impl Drop for UsersBrowser {
    fn drop(&mut self) {
        _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            Signal::KILL,
        );
        _ = self.0.wait();
    }
}

fn devtools(port: u16, request: &str) -> String {
    let mut stream = std::net::TcpStream::connect(("127.0.0.1", port)).unwrap();
    std::io::Write::write_all(
        &mut stream,
        format!("{request} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n").as_bytes(),
    )
    .unwrap();
    read_until(
        &mut stream,
        if request.contains("/new") {
            "\"id\""
        } else {
            "200 OK"
        },
    )
}

#[test]
fn attach_works_with_the_printed_command_and_leaves_the_browser_open() {
    use std::os::unix::process::CommandExt;
    let (desk, site) = (Desk::new(), Site::new());
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let attach = format!("{PLAY} --attach {port}");
    let advice = finish(
        desk.command(&attach)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap(),
    )
    .failed(1, "Start a browser like this")
    .stderr;
    let launch = format!(
        "exec {} '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --disable-background-networking http://{}/prose",
        advice.lines().last().unwrap(),
        site.address
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &launch])
        .env("HOME", desk.path(""))
        .env("TMPDIR", desk.path(""))
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let _browser = UsersBrowser(shell.spawn().unwrap());
    wait_until(|| std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    let open = |page: &str| {
        devtools(
            port,
            &format!("PUT /json/new?http://{}/{page}", site.address),
        )
    };
    open("prose");
    // The game turns up only after the search for it has begun.
    let early = desk.start(&format!("{attach} --max-moves 20"));
    std::thread::sleep(std::time::Duration::from_millis(700));
    let opened = open("game.html?show=text");
    let tab = opened.lines().last().unwrap().split('"').nth(3).unwrap();

    let first = finish(early).succeeded().lines().remove(0);
    let second = desk
        .run(&format!("{attach} --max-moves 0"))
        .succeeded()
        .lines()
        .remove(0);
    assert_eq!(
        (&second["board"], &second["score"]),
        (&first["board"], &first["score"])
    );

    let mut child = desk.start(&format!("{attach} --delay-ms 50"));
    read_until(child.stderr.as_mut().unwrap(), "nodes/s");
    devtools(port, &format!("GET /json/close/{tab}"));
    assert_eq!(
        finish(child).failed(1, "was closed").lines()[0]["end"],
        "interrupted"
    );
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
