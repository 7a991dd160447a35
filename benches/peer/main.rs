//! `cargo bench --bench peer -- LIBRARY…` times `nneonneo.strat` beside each given build of
//! nneonneo/2048-ai's shared library. With none, it times augur alone.

#[path = "../common/mod.rs"]
mod common;
mod library;

use anyhow::Result;
use augur::play::{Pruning, SearchOptions, instruction_set};
use augur::unstable::speed_positions;
use augur::{Board, Decision, Direction, Player};
use common::{Targets, builder, text_of, timed};
use library::Peer;
use std::process::ExitCode;

/// Choices are judged by an unpruned search where the depth is at most this.
const AFFORDABLE_DEPTH: u32 = 15;

/// One way of running augur.
struct Contender {
    name: &'static str,
    player: Player,
    seconds: f64,
    nodes: f64,
    decisions: Vec<Decision>,
}

impl Contender {
    fn new(name: &'static str, text: &str, options: SearchOptions, threads: usize) -> Result<Self> {
        Ok(Self {
            name,
            player: builder(text, options).threads(threads).build()?,
            seconds: 0.0,
            nodes: 0.0,
            decisions: Vec::new(),
        })
    }

    fn decide(&mut self, board: Board) -> Result<()> {
        let (decision, seconds) = timed(|| self.player.choose(board));
        let decision = decision?;
        self.seconds += seconds;
        self.nodes += decision.nodes() as f64;
        self.decisions.push(decision);
        Ok(())
    }

    fn rate(&self) -> f64 {
        self.nodes / self.seconds
    }
}

fn contenders() -> Result<[Contender; 5]> {
    let own = SearchOptions::default();
    let budget = SearchOptions {
        nodes: Some(500_000),
        ..own
    };
    let unpruned = SearchOptions {
        pruning: Some(Pruning::default()),
        ..budget
    };
    let nneonneo = text_of("nneonneo");
    let snake = text_of("snake");
    let irregular = include_str!("../../tests/reference/irregular.strat");
    Ok([
        Contender::new("nneonneo.strat, 1 thread", nneonneo, own, 1)?,
        Contender::new("nneonneo.strat, 2 threads", nneonneo, own, 2)?,
        Contender::new("snake.strat, --nodes 5e5", snake, budget, 1)?,
        Contender::new("irregular.strat, --nodes 5e5", irregular, budget, 1)?,
        Contender::new(
            "snake.strat, --nodes 5e5 --pruning none",
            snake,
            unpruned,
            1,
        )?,
    ])
}

fn main() -> Result<ExitCode> {
    let mut peers = Vec::new();
    for path in common::arguments() {
        peers.push(Peer::load(&path)?);
    }
    let mut contenders = contenders()?;
    let boards = speed_positions();
    // All take turns on each position, so that a machine whose speed drifts treats them alike.
    for &board in &boards {
        for peer in &mut peers {
            peer.decide(board)?;
        }
        for contender in &mut contenders {
            contender.decide(board)?;
        }
    }

    let simd = instruction_set()?;
    println!("{} positions, {simd}", boards.len());
    let print = |name: &str, seconds: f64, nodes: f64| {
        let milliseconds = 1e3 * seconds / boards.len() as f64;
        let rate = nodes / seconds / 1e6;
        println!("{name:<48} {milliseconds:>8.1} ms a decision {rate:>7.1}M nodes/s");
    };
    for contender in &contenders {
        print(contender.name, contender.seconds, contender.nodes);
    }
    for peer in &peers {
        print(&peer.path, peer.seconds, peer.simulated_moves);
    }

    println!();
    let [one_thread, two_threads, snake, irregular, unpruned] = &contenders;
    let mut targets = Targets::default();
    let share = |contender: &Contender| 100.0 * contender.rate() / one_thread.rate();
    targets.at_least(
        "snake's nodes a second, % of nneonneo.strat's",
        share(snake),
        70.0,
    );
    targets.at_least(
        "worst case's nodes a second, % of nneonneo.strat's",
        share(irregular),
        25.0,
    );

    for peer in &peers {
        println!(
            "\nagainst {}: {:.1} times as fast on 1 thread, and {:.1} on 2",
            peer.path,
            peer.seconds / one_thread.seconds,
            peer.seconds / two_threads.seconds
        );
        targets.at_least(
            "times as many simulated moves a second, with no pruning",
            unpruned.rate() * peer.seconds / peer.simulated_moves,
            2.0,
        );
        compare_choices(&boards, &one_thread.decisions, &peer.choices, &mut targets)?;
    }
    Ok(targets.exit_code())
}

/// Where the two programs pick different moves, an unpruned search says what each gives up.
fn compare_choices(
    boards: &[Board],
    decisions: &[Decision],
    peer_choices: &[Direction],
    targets: &mut Targets,
) -> Result<()> {
    let options = SearchOptions {
        pruning: Some(Pruning::default()),
        memory_mb: 4096,
        ..SearchOptions::default()
    };
    let mut judge = builder(text_of("nneonneo"), options).threads(2).build()?;
    let value = |values: [Option<f64>; 4], way: Direction| values[way as usize].unwrap_or(0.0);
    let mut differing = 0;
    let mut widest_gap = 0.0_f64;
    let mut judged = 0;
    let mut we_give_up = 0.0;
    let mut peer_gives_up = 0.0;
    for ((&board, decision), &theirs) in boards.iter().zip(decisions).zip(peer_choices) {
        let Some(ours) = decision.best() else {
            continue;
        };
        if ours == theirs {
            continue;
        }
        differing += 1;
        widest_gap =
            widest_gap.max(1.0 - value(decision.values(), theirs) / value(decision.values(), ours));
        if decision.depth() <= AFFORDABLE_DEPTH {
            let exact = judge.choose(board)?.values();
            let best = exact.into_iter().flatten().fold(0.0, f64::max);
            we_give_up += best - value(exact, ours);
            peer_gives_up += best - value(exact, theirs);
            judged += 1;
        }
    }

    let same = 100.0 - 100.0 * f64::from(differing) / boards.len() as f64;
    targets.at_least("% of positions with the same move", same, 90.0);
    println!(
        "where the moves differ, their values differ by at most {:.3}%",
        100.0 * widest_gap
    );
    targets.at_most(
        &format!("value given up on {judged} of those {differing}, unpruned (target: the peer's)"),
        we_give_up,
        peer_gives_up.round(),
    );
    Ok(())
}
