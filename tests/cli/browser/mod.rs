//! Real Chromium, on pages that the tests serve on loopback. Without Chromium these tests fail.

mod bounds;
// These read `/proc`, and send signals.
#[cfg(target_os = "linux")]
mod processes;
mod readers;
mod report;
mod wrong_readings;

use crate::harness::{Desk, Outcome, project};
use serde_json::Value;
use std::sync::{Arc, Mutex};

const PLAY: &str = "run merge --depth 1 --browser --json";
/// One move from 2048, and some way from the end.
const NEAR_WIN: &str = "board=aa98765434562300";
const CROWDED: &str = "board=9876345698761100";

/// Serves `tests/pages` and the pages that a test adds, and keeps what they report to `/log`.
struct Site {
    address: String,
    pages: Arc<Mutex<Vec<String>>>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Site {
    fn new() -> Self {
        Self::on(tiny_http::Server::http("127.0.0.1:0").unwrap())
    }

    fn on(server: tiny_http::Server) -> Self {
        let site = Self {
            address: server.server_addr().to_string(),
            pages: Arc::default(),
            log: Arc::default(),
        };
        let pages = site.pages.clone();
        let log = site.log.clone();
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for request in server.incoming_requests() {
                let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
                let body = match path {
                    "/never" => {
                        unanswered.push(request);
                        continue;
                    }
                    "/log" => {
                        log.lock().unwrap().push(query.into());
                        Some(String::new())
                    }
                    "/page" => Some(pages.lock().unwrap()[query.parse::<usize>().unwrap()].clone()),
                    "/prose" => Some("<h1>2048</h1><p>Only words.".into()),
                    file => std::fs::read_to_string(project(&format!("tests/pages{file}"))).ok(),
                };
                let is_script = path.ends_with(".js");
                let kind = if is_script { "javascript" } else { "html" };
                let header = tiny_http::Header::from_bytes("Content-Type", format!("text/{kind}"));
                let status = if body.is_some() { 200 } else { 404 };
                let response = tiny_http::Response::from_data(body.unwrap_or("no".into()));
                _ = request.respond(
                    response
                        .with_status_code(status)
                        .with_header(header.unwrap()),
                );
            }
        });
        site
    }

    /// Adds a page whose script can use `tests/pages/mount.js`, and gives its path.
    fn page(&self, body: &str, script: &str) -> String {
        let mut pages = self.pages.lock().unwrap();
        pages.push(format!(
            "<!doctype html><meta charset=utf-8><title>2048</title><body>{body}
            <script type=module>import {{ log, mount, overlay }} from '/mount.js'; {script}</script>"
        ));
        format!("page?{}", pages.len() - 1)
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}/{path}", self.address)
    }

    /// The same page, as the browser sees another site.
    fn foreign_url(&self, path: &str) -> String {
        self.url(path).replace("127.0.0.1", "localhost")
    }

    fn flags(&self, path: &str) -> String {
        format!("--headless --loopback-only --url '{}'", self.url(path))
    }

    fn logged(&self) -> Vec<String> {
        self.log.lock().unwrap().clone()
    }

    fn has_logged(&self, news: &str) -> bool {
        self.logged().iter().any(|line| line == news)
    }

    /// Plays a page, and checks that the record replays. Gives the record too.
    fn play_page(&self, path: &str, flags: &str) -> (Outcome, String) {
        let desk = Desk::new();
        let page = self.flags(path);
        let outcome = desk.run(&format!("{PLAY} --record game {page} {flags}"));
        if !outcome.stdout.is_empty() {
            assert_eq!(desk.json("replay game"), outcome.lines());
        }
        assert_nothing_left(&desk);
        (outcome, desk.read("game"))
    }

    /// Plays `game.html`.
    fn play(&self, query: &str, flags: &str) -> Outcome {
        self.play_page(&format!("game.html?{query}"), flags).0
    }

    /// Plays `game.html` to game over, and checks each score against the page's own.
    fn play_out(&self, query: &str, flags: &str, reader: &str) -> Vec<Value> {
        let outcome = self.play(query, flags);
        let games = outcome.remarked(&format!("the {reader} reader")).lines();
        let endings = self.logged();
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

fn assert_nothing_left(desk: &Desk) {
    #[cfg(target_os = "linux")]
    crate::harness::wait_until(|| processes::processes(desk).is_empty());
    let left = std::fs::read_dir(desk.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .filter(|name| name != "game");
    assert_eq!(left.collect::<Vec<_>>(), Vec::<std::ffi::OsString>::new());
}
