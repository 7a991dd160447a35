//! A closed terminal loses nothing.

use crate::harness::{Desk, finish, read_until, send, wait_until};
use rustix::process::Signal;
use std::os::unix::process::CommandExt;
use std::process::Child;

/// The setting for SIGHUP is inherited, so it must not be left to whatever started the tests.
pub fn start(desk: &Desk, arguments: &str, on_hang_up: libc::sighandler_t) -> Child {
    let mut command = desk.command(arguments);
    // SAFETY: `signal` may be called between a fork and an exec.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGHUP, on_hang_up);
            Ok(())
        });
    }
    command.spawn().unwrap()
}

/// As when a terminal closes: nothing can be printed, and the signal comes.
pub fn hang_up(mut child: Child) -> i32 {
    send(child.id(), Signal::HUP);
    child.stdout.take();
    child.stderr.take();
    finish(child).code
}

#[test]
fn the_game_in_progress_is_recorded() {
    let desk = Desk::new();
    let run = "run snake --depth 3 --delay-ms 20 --record game";
    let mut child = start(&desk, run, libc::SIG_DFL);
    read_until(&mut child.stderr, "nodes/s");
    assert_eq!(hang_up(child), 129);
    let games = desk.json("replay game");
    assert!(games[0]["end"] == "interrupted" && games[0]["moves"].as_u64() > Some(0));
}

#[test]
fn a_bench_writes_its_report() {
    let desk = Desk::new();
    let bench = "bench greedy --games 1e9 --out o --report page";
    let child = start(&desk, bench, libc::SIG_DFL);
    wait_until(|| !desk.read("o").is_empty());
    assert_eq!(hang_up(child), 129);
    assert!(desk.read("page").ends_with("</html>\n"));
}

#[test]
fn under_nohup_the_game_goes_on() {
    let desk = Desk::new();
    let run = "run snake --depth 3 --delay-ms 20 --max-moves 70 --json";
    let mut child = start(&desk, run, libc::SIG_IGN);
    read_until(&mut child.stderr, "score");
    send(child.id(), Signal::HUP);
    assert_eq!(finish(child).succeeded().lines()[0]["moves"], 70);
}
