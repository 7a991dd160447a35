//! The browser's processes and files: how it is found, started, joined and ended.

use super::{PLAY, Site, assert_nothing_left};
use crate::harness::{Desk, finish, read_until, send, wait_until};
use crate::lab::hang_up::{hang_up, start};
use rustix::process::Signal;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::{fs::PermissionsExt, process::CommandExt};
use std::process::{Child, Command, Stdio};
use std::thread;

/// The processes whose command line mentions this desk, as a browser's profile does.
pub fn processes(desk: &Desk) -> Vec<(u32, String)> {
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

#[test]
fn signals_and_dying_browsers_keep_the_record_and_leave_nothing() {
    let site = Site::new();
    for (victim, signal, code, message) in [
        ("augur", Signal::INT, 130, "interrupted"),
        ("augur", Signal::TERM, 143, "interrupted"),
        ("augur", Signal::HUP, 129, "interrupted"),
        ("browser", Signal::KILL, 1, "has died"),
        ("browser", Signal::STOP, 1, "frozen"),
        ("--type=renderer", Signal::KILL, 1, "crashed"),
    ] {
        let desk = Desk::new();
        let page = site.flags("game.html?show=text");
        let command = format!("{PLAY} --delay-ms 30 --games 99 --record game {page}");
        let mut child = start(&desk, &command, libc::SIG_DFL);
        read_until(&mut child.stderr, "nodes/s");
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

#[test]
fn a_hang_up_leaves_nothing_even_if_nothing_can_be_printed() {
    let site = Site::new();
    let page = site.flags("game.html?show=text");
    let desk = Desk::new();
    let command = format!("{PLAY} --delay-ms 30 --record game {page}");
    let mut child = start(&desk, &command, libc::SIG_DFL);
    read_until(&mut child.stderr, "nodes/s");
    assert_eq!(hang_up(child), 129);
    assert_eq!(desk.json("replay game")[0]["end"], "interrupted");
    assert_nothing_left(&desk);
}

/// A browser that "the user" started.
struct UsersBrowser {
    process: Child,
    port: u16,
}

impl UsersBrowser {
    /// Starts it with the command that augur prints when nothing listens.
    fn start(desk: &Desk, url: &str) -> Self {
        let free = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = free.local_addr().unwrap().port();
        drop(free);
        let mut attach = desk.command(&format!("{PLAY} --attach {port}"));
        attach.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        let advice = finish(attach.spawn().unwrap()).failed(1, "Start a browser like this");
        assert!(advice.stderr.contains("Turn on chrome://inspect"));
        let launch = format!(
            "exec {} '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --no-proxy-server '{url}'",
            advice.stderr.lines().last().unwrap(),
        );
        let process = Command::new("sh")
            .args(["-c", &launch])
            .env("HOME", desk.path(""))
            .env("TMPDIR", desk.path(""))
            .process_group(0)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let browser = Self { process, port };
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        browser
    }

    /// Sends a request to its debugging port, and reads the reply up to a line with `text`.
    fn ask(&self, request: &str, text: &str) -> String {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let request = format!("{request} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        read_until(&mut Some(stream), text)
    }

    /// Gives the new tab's id.
    fn open(&self, url: &str) -> String {
        let reply = self.ask(&format!("PUT /json/new?{url}"), "\"id\"");
        let id = reply.lines().last().unwrap().split('"').nth(3);
        id.unwrap().into()
    }
}

impl Drop for UsersBrowser {
    fn drop(&mut self) {
        let group = rustix::process::Pid::from_child(&self.process);
        _ = rustix::process::kill_process_group(group, Signal::KILL);
        _ = self.process.wait();
    }
}

#[test]
fn attach_works_with_the_printed_command_and_leaves_the_browser_open() {
    let desk = Desk::new();
    let site = Site::new();
    let browser = UsersBrowser::start(&desk, &site.url("prose"));
    let attach = format!("{PLAY} --attach {}", browser.port);
    browser.open(&site.url("prose"));
    // The game turns up only after the search for it has begun.
    let early = desk.start(&format!("{attach} --max-moves 20"));
    std::thread::sleep(std::time::Duration::from_millis(700));
    let tab = browser.open(&site.url("game.html?show=text"));

    let first = finish(early).succeeded().lines().remove(0);
    let second = desk.run(&format!("{attach} --max-moves 0"));
    let second = second.succeeded().lines().remove(0);
    assert_eq!(second["board"], first["board"]);
    assert_eq!(second["score"], first["score"]);

    let mut child = desk.start(&format!("{attach} --delay-ms 50"));
    read_until(&mut child.stderr, "nodes/s");
    browser.ask(&format!("GET /json/close/{tab}"), "200 OK");
    let games = finish(child).failed(1, "was closed").lines();
    assert_eq!(games[0]["end"], "interrupted");
}

#[test]
fn attach_sends_nothing_to_a_tab_that_is_no_game() {
    let desk = Desk::new();
    let mut sites = std::iter::repeat_with(Site::new);
    let site = sites.find(|site| !site.address.contains("2048")).unwrap();
    let script =
        "document.title = 'Sketch'; onkeydown = onclick = () => log('input'); log('ready')";
    let page = site.page("<canvas></canvas>", script);
    let browser = UsersBrowser::start(&desk, &site.url(&page));
    wait_until(|| site.has_logged("ready"));
    desk.run(&format!("{PLAY} --attach {}", browser.port))
        .failed(1, "shows a 2048 game");
    assert_eq!(site.logged(), ["ready"]);
}

#[test]
fn attach_closes_a_dialog_that_is_already_open_and_uses_no_proxy() {
    let desk = Desk::new();
    let site = Site::new();
    let page = site.page(
        "<div id=a></div>",
        "mount(a); log('alerting'); alert('Hello')",
    );
    let browser = UsersBrowser::start(&desk, &site.url(&page));
    wait_until(|| site.has_logged("alerting"));
    let flags = format!("--attach {} --max-moves 3", browser.port);
    let games = run_behind_proxy(&desk, &flags);
    assert_eq!(games[0]["moves"], 3);
}

/// Stands in for the port of chrome://inspect/#remote-debugging, and behaves as Chromium's does:
/// HTTP gets 404, and a handshake at `/devtools/browser` gets no answer until the user has chosen.
struct AskingPort(TcpListener);

impl AskingPort {
    fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn address(&self) -> String {
        self.0.local_addr().unwrap().to_string()
    }

    /// Gives the connection that waits for the user, and its request.
    fn await_handshake(&self) -> (TcpStream, String) {
        loop {
            let mut stream = self.0.accept().unwrap().0;
            let mut request = String::new();
            while !request.ends_with("\r\n\r\n") {
                let mut byte = [0];
                stream.read_exact(&mut byte).unwrap();
                request.push(byte[0].into());
            }
            if request.starts_with("GET /devtools/browser") {
                return (stream, request);
            }
            let reply = b"HTTP/1.1 404 Not Found\r\nContent-Length:0\r\n\r\n";
            stream.write_all(reply).unwrap();
        }
    }
}

#[test]
fn attach_waits_for_a_browser_that_asks_its_user() {
    let desk = Desk::new();
    let browser = UsersBrowser::start(&desk, &Site::new().url("game.html?show=text"));
    let version = browser.ask("GET /json/version", "/devtools/browser/");
    let path = &version[version.find("/devtools/browser/").unwrap()..];
    let path = path.split('"').next().unwrap();

    let port = AskingPort::new();
    let mut child = desk.start(&format!("{PLAY} --attach {} --max-moves 3", port.address()));
    let (waiting, request) = port.await_handshake();
    read_until(&mut child.stderr, "click Allow");
    // The user takes longer than a call may.
    thread::sleep(std::time::Duration::from_secs(7));
    let mut allowed = TcpStream::connect(("127.0.0.1", browser.port)).unwrap();
    let request = request.replacen("/devtools/browser", path, 1);
    allowed.write_all(request.as_bytes()).unwrap();
    for (from, to) in [(&waiting, &allowed), (&allowed, &waiting)] {
        let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
        thread::spawn(move || std::io::copy(&mut from, &mut to));
    }
    assert_eq!(finish(child).succeeded().lines()[0]["moves"], 3);
}

#[test]
fn attach_says_so_if_the_user_refuses_and_stops_waiting_at_ctrl_c() {
    let desk = Desk::new();
    let port = AskingPort::new();
    let child = desk.start(&format!("{PLAY} --attach {}", port.address()));
    let reply = b"HTTP/1.1 403 Forbidden\r\nContent-Length:19\r\n\r\nConnection rejected";
    port.await_handshake().0.write_all(reply).unwrap();
    finish(child).failed(1, "refused the connection. Try again");

    let socket = format!("ws://{}/devtools/browser/1", port.address());
    let mut child = desk.start(&format!("{PLAY} --attach {socket}"));
    let _waiting = port.await_handshake();
    read_until(&mut child.stderr, "click Allow");
    send(child.id(), Signal::INT);
    finish(child).failed(130, "interrupted");
}

#[test]
fn a_browser_that_is_kept_to_this_machine_uses_no_proxy() {
    let site = Site::new();
    let page = site.page(
        "<div id=a></div><img src=http://pictures.invalid/a>",
        "mount(a)",
    );
    let desk = Desk::new();
    run_behind_proxy(&desk, &format!("{} --max-moves 1", site.flags(&page)));
    run_behind_proxy(&desk, "--headless --max-moves 1");
}

/// Plays with a proxy in the environment, and checks that nothing connects to it.
fn run_behind_proxy(desk: &Desk, flags: &str) -> Vec<serde_json::Value> {
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set_nonblocking(true).unwrap();
    let mut command = desk.command(&format!("{PLAY} {flags}"));
    for name in ["http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY"] {
        command.env(name, format!("http://{}", proxy.local_addr().unwrap()));
    }
    command.env_remove("no_proxy").env_remove("NO_PROXY");
    let outcome = finish(command.spawn().unwrap());
    assert!(proxy.accept().is_err(), "the proxy was used");
    outcome.succeeded().lines()
}

/// Stands in for a browser: it prints its arguments, which augur quotes as its last words.
fn write_fake_browser(desk: &Desk, path: &str, comment: &str) {
    std::fs::create_dir_all(desk.path(path).parent().unwrap()).unwrap();
    desk.write(path, format!("#!/bin/sh\n# {comment}\necho \"$@\" >&2\n"));
    std::fs::set_permissions(desk.path(path), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn google_chrome_is_found_on_the_path() {
    let desk = Desk::new();
    write_fake_browser(&desk, "bin/google-chrome", "");
    let mut command = desk.command(&format!("{PLAY} --headless"));
    command.env("PATH", desk.path("bin")).env_remove("CHROME");
    finish(command.spawn().unwrap()).failed(1, "bin/google-chrome ended as it started");
}

#[test]
fn a_snaps_profile_lies_where_it_can_be_removed() {
    for (path, comment) in [
        ("snap/bin/chromium", ""),
        ("bin/chromium-browser", "starts /snap/bin/chromium"),
    ] {
        let desk = Desk::new();
        write_fake_browser(&desk, path, comment);
        let mut command = desk.command(&format!("{PLAY} --headless --chrome {path}"));
        command.env("HOME", desk.path("home"));
        let shared = desk.path("home/snap/chromium/common");
        let flag = format!("--user-data-dir={}/augur-", shared.display());
        finish(command.spawn().unwrap()).failed(1, &flag);
        assert_eq!(std::fs::read_dir(shared).unwrap().count(), 0);
    }
}
