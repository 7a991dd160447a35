//! `cargo bench --bench limits` measures loading, checking, deadlines, memory and scaling.
//! It reads memory from `/proc`, so it needs Linux.

mod common;

use anyhow::Result;
use augur::play::SearchOptions;
use augur::source::shipped::SHIPPED;
use augur::unstable::{check, speed_positions};
use common::{Targets, builder, median, text_of, timed};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;

fn start(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_augur"));
    command
        .args(arguments.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("augur starts")
}

/// The shipped strategies that play at once. Solving a table would swamp every figure here.
fn without_tables() -> impl Iterator<Item = (&'static str, &'static str)> {
    let has_table = |text: &str| {
        let strategy = check(text, &[]).strategy.expect("a valid strategy");
        !strategy.tables.is_empty()
    };
    SHIPPED
        .iter()
        .copied()
        .filter(move |(_, text)| !has_table(text))
}

/// The middle of five runs, from start to exit.
fn milliseconds(arguments: &str) -> f64 {
    let times = [(); 5].map(|()| 1e3 * timed(|| start(arguments).wait()).1);
    median(times.to_vec())
}

fn peak_megabytes(arguments: &str) -> f64 {
    let mut child = start(arguments);
    let mut peak = 0.0;
    while let Ok(None) = child.try_wait() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status
            .split("VmHWM:")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok());
        if let Some(kilobytes) = kilobytes {
            peak = kilobytes / 1024.0;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    peak
}

fn loading(targets: &mut Targets) -> Result<()> {
    let load = |file: &str| {
        milliseconds(&format!(
            "hint {file} 1100000000000000 --depth 1 --threads 1"
        ))
    };
    for (name, text) in without_tables() {
        targets.at_most(
            &format!("ms to start, load and compile {name}"),
            load(name),
            if name == "learner" {
                300.0
            } else if text.contains("COMPONENT lines") {
                150.0
            } else {
                50.0
            },
        );
    }
    let slowest = SHIPPED
        .iter()
        .map(|(name, _)| milliseconds(&format!("check {name}")))
        .fold(0.0, f64::max);
    targets.at_most("ms to check the slowest shipped strategy", slowest, 300.0);

    let folder = tempfile::tempdir()?;
    let file = |name: &str, text: String| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).map(|()| path.display().to_string())
    };
    let components = |count: usize| {
        let component = |number| {
            format!(
                "COMPONENT lines {{ formula: a^{number}e-2 - b * c + count }}\nCOMPONENT corner_bonus {{ formula: value * {number} }}\n"
            )
        };
        file(
            &count.to_string(),
            "SEARCH {}\n".to_string() + &(0..count / 2).map(component).collect::<String>(),
        )
    };
    targets.at_most(
        "time to load 100 components over 10",
        load(&components(100)?) / load(&components(10)?),
        10.0,
    );
    let doubling: String = (1..400)
        .map(|level| format!("f{level}(x): f{0}(x) + f{0}(x + 1)\n", level - 1))
        .collect();
    let refused = [
        file("large", "// padding\n".repeat(5_000_000))?,
        file("deep", format!("SEARCH {{ loss: {} }}", "(".repeat(250_000)))?,
        file("many", "COMPONENT lines { formula: a }\n".repeat(8000))?,
        file("expanding", format!("SEARCH {{}} DEFINE {{ f0(x): x\n{doubling} }} COMPONENT lines {{ formula: f399(a) }}"))?,
    ]
    .map(|path| format!("check {path}"));
    targets.at_most(
        "ms to refuse a file past a limit, at worst",
        refused
            .iter()
            .map(|check| milliseconds(check))
            .fold(0.0, f64::max),
        1000.0,
    );
    targets.at_most(
        "MB to refuse it, at worst",
        refused
            .iter()
            .map(|check| peak_megabytes(check))
            .fold(0.0, f64::max),
        200.0,
    );
    Ok(())
}

fn deadlines(targets: &mut Targets) -> Result<()> {
    for (budget, threads) in [(1.0, 1), (1.0, 2), (10.0, 2), (80.0, 1), (80.0, 2)] {
        let options = SearchOptions {
            time: Some(Duration::from_secs_f64(budget / 1e3)),
            ..SearchOptions::default()
        };
        let mut slowest = 0.0_f64;
        for name in ["snake", "macroxue", "ovolve"] {
            let mut player = builder(text_of(name), options).threads(threads).build()?;
            for board in speed_positions()
                .into_iter()
                .step_by(if budget > 1.0 { 8 } else { 1 })
            {
                slowest = slowest.max(1e3 * timed(|| player.choose(board)).1);
            }
        }
        targets.at_most(
            &format!("ms for the slowest move, --budget-ms {budget} --threads {threads}"),
            slowest,
            budget * 1.1 + 2.0,
        );
    }
    Ok(())
}

fn memory(targets: &mut Targets) -> Result<()> {
    let game = |name: &str| {
        peak_megabytes(&format!(
            "run {name} --seed 1 --board dcba678953210000 --max-moves 150"
        ))
    };
    targets.at_most(
        "MB for the hungriest hand-written strategy, late in a game",
        without_tables()
            .filter(|&(name, _)| name != "learner")
            .map(|(name, _)| game(name))
            .fold(0.0, f64::max),
        100.0,
    );
    targets.at_most("MB for learner, late in a game", game("learner"), 150.0);
    let search = |flags: &str| {
        peak_megabytes(&format!(
            "hint nneonneo a100910093002432 --pruning none {flags}"
        ))
    };
    let idle = search("--depth 3");
    for (cap, flags) in [
        (8.0, "--depth 13"),
        (32.0, "--depth 13"),
        (32.0, "--budget-ms 2000"),
    ] {
        targets.at_most(
            &format!("MB of search with --memory-mb {cap} {flags}"),
            search(&format!("--memory-mb {cap} {flags}")) - idle,
            cap,
        );
    }
    let folder = tempfile::tempdir()?;
    let games = |count: u32| {
        peak_megabytes(&format!(
            "bench merge --depth 1 --games {count} --out {}",
            folder.path().join(count.to_string()).display()
        ))
    };
    targets.at_most(
        "MB more for 100,000 games than for 10,000",
        games(100_000) - games(10_000),
        20.0,
    );
    Ok(())
}

fn scaling(targets: &mut Targets) {
    let mut threads = 0.0;
    let mut processes = 0.0;
    for round in 0..4 {
        let bench = format!("bench snake --depth 3 --games 600 --seed {round}000");
        threads += timed(|| start(&format!("{bench} --threads 2")).wait()).1;
        processes += timed(|| {
            [1, 2]
                .map(|shard| start(&format!("{bench} --threads 1 --shard {shard}/2")))
                .map(|mut child| child.wait())
        })
        .1;
    }
    targets.at_least(
        "games a second on two threads, % of two processes'",
        100.0 * processes / threads,
        90.0,
    );
}

fn main() -> Result<ExitCode> {
    let mut targets = Targets::default();
    loading(&mut targets)?;
    deadlines(&mut targets)?;
    memory(&mut targets)?;
    scaling(&mut targets);
    Ok(targets.exit_code())
}
