//! Other programs as players. The bots here are shell scripts.

use crate::harness::{AUGUR, Desk, finish, send, timeless, wait_until};
use rustix::process::Signal;

/// Has a child of its own, which must not outlive it.
const WITH_CHILD: &str = "sleep 600 & echo $! $$ >> pids; echo 'last words' >&2; read board\n";

/// A desk with `corner.sh`, which plays as `corner` does at depth 1.
fn desk() -> Desk {
    let desk = Desk::new();
    let script = format!(
        "'{AUGUR}' hint corner --depth 1 --boards - --json | while read -r line; do\n\
         line=${{line#*best\\\":\\\"}}; printf '%s\\r\\n' \"${{line%%\\\"*}}\"; done\n"
    );
    desk.write("corner.sh", script);
    desk
}

/// One that has ended, and that nobody has waited for, does not count.
fn is_running(pid: &str) -> bool {
    let mut ps = std::process::Command::new("ps");
    let state = ps.args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

fn assert_none_is_left(desk: &Desk) {
    let pids = desk.read("pids");
    assert!(!pids.is_empty());
    wait_until(|| !pids.split_whitespace().any(is_running));
}

#[test]
fn a_bot_plays_the_games_of_the_strategy_that_it_copies() {
    let desk = desk();
    for games in ["--games 1", "--games 3"] {
        let run =
            |player: &str| desk.json(&format!("run {player} {games} --seed 5 --max-moves 60"));
        assert_eq!(
            timeless(run("'cmd:sh corner.sh'")),
            timeless(run("corner --depth 1"))
        );
    }
    let answer =
        &desk.json("compare corner 'cmd:sh corner.sh' --depth 1 --games 3 --max-moves 60")[0];
    assert_eq!(answer["results"][1]["strategy"], "cmd:sh corner.sh");
    assert_eq!(
        answer["differences"][0]["ci95"],
        serde_json::json!([0.0, 0.0])
    );
}

#[test]
fn a_comparison_with_a_bot_stops_when_it_is_decided() {
    let desk = desk();
    let compare = |player: &str| {
        let flags = "--depth 1 --max-moves 10 --margin 50";
        desk.json(&format!("compare corner {player} {flags}"))[0]["differences"][0].clone()
    };
    let mut by_bot = compare("'cmd:sh corner.sh'");
    assert_eq!(by_bot["verdict"], "no_difference");
    by_bot["b"] = "corner".into();
    assert_eq!(by_bot, compare("corner"));
}

#[test]
fn each_fault_is_named_with_the_board_and_the_last_words() {
    for (script, message) in [
        ("exit 3", "ended with no answer (exit status: 3)"),
        ("printf up; wait", "gave no answer in 2 s, only `up`"),
        ("printf 'north\\033[31m\\n'; wait", "answered `north"),
        ("echo; wait", "an empty line"),
        ("yes | tr -d '\\n'", "answered `yyy"),
        ("echo left; wait", "`left`, an illegal move"),
    ] {
        let desk = desk();
        desk.write("bot", format!("{WITH_CHILD}{script}"));
        desk.run("bench 'cmd:sh bot' --board 1000000000000000 --bot-timeout 2 --threads 1")
            .failed(1, message)
            .failed(1, "1000000000000000, move 1 of seed 1")
            .failed(1, "    last words");
        assert_none_is_left(&desk);
    }
    desk()
        .run("run cmd:no-such-bot")
        .failed(1, "cannot start the bot");
    desk().run("run cmd:").failed(1, "needs a command");
}

#[test]
fn the_games_before_a_fault_are_kept() {
    let desk = desk();
    desk.write(
        "bot",
        "for move in 1 2 3 4 5; do read board; echo $board; done | sh corner.sh",
    );
    let bench = "bench 'cmd:sh bot' --games 4 --max-moves 2 --threads 1 --out o --record r";
    let stopped = desk
        .run(&format!("{bench} --json"))
        .failed(1, "move 2 of seed 3");
    assert_eq!(stopped.lines()[0]["games"], 2);
    assert_eq!(desk.json(&format!("{bench} --resume"))[0]["games"], 4);
    assert_eq!(desk.json("replay r").len(), 4);
}

#[test]
fn a_bots_games_are_counted_again_or_replaced_only_on_request() {
    let desk = Desk::new();
    let bench = "bench 'cmd:sh bot' --games 2 --board 1100000000000000 --max-moves 1";
    let mean = |flags: &str| desk.json(&format!("{bench} {flags}"))[0]["mean"].clone();
    desk.write("bot", "while read board; do echo left; done");
    assert_eq!(mean("--out o --record r"), 4.0);
    desk.write("bot", "while read board; do echo down; done");
    desk.run(&format!("{bench} --out o")).failed(1, "--resume");
    desk.run(&format!("{bench} --record r"))
        .failed(1, "cannot be played again");
    assert_eq!(mean("--out o --resume"), 4.0);
    assert_eq!(mean("--out o --force"), 0.0);
    assert_eq!(desk.read("o").lines().count(), 2);
}

#[test]
fn no_child_outlives_the_last_game_or_a_signal() {
    let desk = desk();
    desk.write("bot", format!("{WITH_CHILD}echo down; wait"));
    desk.json("run 'cmd:sh bot' --board 1000000000000000 --max-moves 1");
    assert_none_is_left(&desk);

    desk.write("bot", format!("trap '' INT TERM; {WITH_CHILD}wait"));
    for (command, signal, code) in [("run", Signal::INT, 130), ("bench", Signal::TERM, 143)] {
        desk.write("pids", "");
        let child = desk.start(&format!("{command} 'cmd:sh bot' --bot-timeout 600"));
        wait_until(|| !desk.read("pids").is_empty());
        send(child.id(), signal);
        assert_eq!(finish(child).code, code);
        assert_none_is_left(&desk);
    }
}
