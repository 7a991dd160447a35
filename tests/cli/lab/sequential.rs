//! `compare` with no `--games`, which stops when it is decided.

use crate::harness::{Desk, timeless};
use augur::lab::{self, BenchFiles, Entrant, Games, Interim};
use augur::{ErrorKind, Host, Observer, Player, Strategy};
use serde_json::{Value, json};

const COMPARE: &str = "compare corner nneonneo --depth 1";

fn games_of(answer: &[Value]) -> u64 {
    answer[0]["differences"][0]["games"].as_u64().unwrap()
}

fn width(interval: &Value) -> f64 {
    interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
}

#[test]
fn it_stops_at_the_first_seed_that_decides_on_any_number_of_threads() {
    let desk = Desk::new();
    let answer = timeless(desk.json(&format!("{COMPARE} --threads 1")));
    assert_eq!(answer[0]["differences"][0]["verdict"], "better");
    let games = games_of(&answer);
    for threads in [2, 16] {
        let files = format!("--out o{threads} --csv csv");
        let again = desk.json(&format!("{COMPARE} --threads {threads} {files}"));
        assert_eq!(timeless(again), answer);
        assert_eq!(timeless(desk.json(&format!("merge o{threads}"))), answer);
        assert_eq!(desk.read("csv").lines().count() as u64, 1 + 2 * games);
    }
    let sooner = desk.json(&format!("{COMPARE} --margin 5 --games {}", games - 1));
    assert_eq!(sooner[0]["differences"][0]["verdict"], "unclear");
    assert_eq!(games_of(&sooner), games - 1);
}

#[test]
fn every_interval_is_wider_than_that_of_the_same_games_without_a_stop() {
    let desk = Desk::new();
    let stopped = desk.json(&format!("{COMPARE} --report page"));
    let fixed = desk.json(&format!("{COMPARE} --games {}", games_of(&stopped)));
    for path in [
        "/differences/0/ci95",
        "/results/0/ci95",
        "/results/1/reached_ci95/256",
        "/results/1/stages/0/ci95",
    ] {
        let [stopped, fixed] = [&stopped, &fixed].map(|answer| answer[0].pointer(path).unwrap());
        assert!(width(stopped) > 1.2 * width(fixed), "{path}");
    }
    assert_eq!(
        stopped[0]["results"][1]["mean"],
        fixed[0]["results"][1]["mean"]
    );
    assert!(desk.read("page").contains("allows for that"));
}

#[test]
fn each_of_several_entrants_gets_its_verdict_in_words() {
    let command = "compare corner nneonneo random corner --depth 1 --margin 8%";
    let text = Desk::new().run(command).succeeded().stdout;
    for verdict in [
        "nneonneo against corner: better, +",
        "random against corner: worse, -",
        "corner against corner: no difference above 8%, 0 points",
    ] {
        assert!(text.contains(verdict), "{text}");
    }
}

#[test]
fn it_resumes_from_any_part_of_its_games() {
    let desk = Desk::new();
    let command = format!("{COMPARE} --out o");
    let answer = timeless(desk.json(&command));
    let whole = desk.read("o");
    assert_eq!(timeless(desk.json(&command)), answer);
    assert_eq!(desk.read("o"), whole);

    let some = whole.lines().filter(|line| !line.contains("\"seed\":11,"));
    desk.write("o", some.collect::<Vec<_>>().join("\n"));
    let merged = desk.run("merge o --json");
    let merged = merged.failed(1, "not decided after 10 games each").lines();
    assert_eq!(merged[0]["differences"][0]["verdict"], "unclear");
    assert_eq!(timeless(desk.json(&command)), answer);

    let late = whole.lines().filter(|line| !line.contains("\"seed\":1,"));
    desk.write("late", late.collect::<Vec<_>>().join("\n"));
    desk.run("merge late").failed(1, "no game counts");

    // The games that count are played again for a record, though the file decides.
    let recorded = desk.json(&format!("{command} --record r"));
    assert_eq!(timeless(recorded), answer);
    let games = games_of(&answer);
    let mut records = desk.json("replay r");
    records.retain(|game| game["seed"].as_u64().unwrap() <= games);
    assert_eq!(records.len() as u64, 2 * games);
}

#[test]
fn one_file_serves_with_and_without_a_number_of_games() {
    let desk = Desk::new();
    for (flags, is_sequential) in [("--games 10", false), ("", true), ("--games 2000", false)] {
        let answer = timeless(desk.json(&format!("{COMPARE} {flags} --out o")));
        assert_eq!(answer[0]["differences"][0]["margin"] == 0.05, is_sequential);
        assert_eq!(timeless(desk.json("merge o")), answer);
        assert_eq!(timeless(desk.json(&format!("{COMPARE} {flags}"))), answer);
    }
}

#[test]
fn a_shard_plays_a_fixed_number_of_games() {
    let desk = Desk::new();
    assert_eq!(games_of(&desk.json(&format!("{COMPARE} --shard 1/2"))), 50);
    desk.run(&format!("{COMPARE} --shard 1/2 --margin 5"))
        .failed(2, "a shard cannot stop");
    desk.run(&format!("{COMPARE} --margin 0.05"))
        .failed(2, "a percentage");
}

#[test]
#[cfg(unix)]
fn an_interrupt_shows_where_it_stands() {
    use crate::harness::{finish, send, wait_until};
    let desk = Desk::new();
    let child =
        desk.start("compare corner corner --depth 3 --margin 0.1 --threads 1 --out o --json");
    wait_until(|| desk.read("o").lines().count() >= 4);
    send(child.id(), rustix::process::Signal::INT);
    let stopped = finish(child);
    assert_eq!(stopped.code, 130);
    let answer = stopped.lines();
    assert_eq!(answer[0]["differences"][0]["verdict"], "unclear");
    assert_eq!(
        desk.run("merge o --json").failed(1, "Resume").lines(),
        answer
    );
}

struct Chart<'a>(&'a mut Vec<Interim>);

impl Observer for Chart<'_> {
    fn compared(&mut self, interim: &Interim) {
        self.0.push(interim.clone());
    }
}

#[test]
fn an_observer_hears_of_each_seed_up_to_the_verdict() {
    let entrants = ["corner", "nneonneo"]
        .map(|name| Entrant::from(Player::builder(&Strategy::shipped(name).unwrap()).depth(1)));
    let mut interims = Vec::new();
    let mut host = Host {
        threads: 4,
        observer: Box::new(Chart(&mut interims)),
        ..Host::default()
    };
    let games = Games::until_decided();
    let alone = lab::bench(&entrants[..1], games, BenchFiles::default(), &mut host);
    assert_eq!(alone.err().unwrap().kind(), ErrorKind::InvalidSetting);
    let outcome = lab::bench(&entrants, games, BenchFiles::default(), &mut host).unwrap();
    assert!(outcome.error.is_none() && !host.cancel.is_cancelled());
    drop(host);

    let (last, earlier) = interims.split_last().unwrap();
    assert!(
        interims
            .iter()
            .map(|interim| interim.games)
            .eq(1..=last.games)
    );
    assert!(last.is_decided() && !earlier.iter().any(Interim::is_decided));
    let verdict = outcome.standings.comparisons()[0].difference;
    assert_eq!(json!(last.differences[0]), json!(verdict));
}
