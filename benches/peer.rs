//! `cargo bench --bench peer -- LIBRARY…` times `nneonneo.strat` beside each given build of
//! nneonneo/2048-ai's shared library. With none, it times augur alone.

mod common;

use augur::unstable::{
    Board, Direction, Player, Pruning, SearchOptions, Simd, bitboard, positions,
};
use common::{Targets, engine, text_of, timed};
use std::io::{Read, Seek};
use std::{ffi::c_void, fs::File, process::ExitCode};

/// The peer's numbering of moves.
const PEER_MOVES: [Direction; 4] = [
    Direction::Up,
    Direction::Down,
    Direction::Left,
    Direction::Right,
];
/// Choices are judged by an unpruned search where the depth is at most this.
const AFFORDABLE_DEPTH: u32 = 15;

struct Peer {
    path: String,
    library: libloading::Library,
    seconds: f64,
    simulated_moves: f64,
    choices: Vec<Direction>,
}

impl Peer {
    fn load(path: &str) -> Self {
        // SAFETY: the user vouches for the library, and the signatures are those of its header.
        let library = unsafe { libloading::Library::new(path) }.expect("the peer's library loads");
        unsafe {
            library
                .get::<unsafe extern "C" fn()>(b"init_tables")
                .expect("it has init_tables")()
        };
        Self {
            path: path.into(),
            library,
            seconds: 0.0,
            simulated_moves: 0.0,
            choices: Vec::new(),
        }
    }

    /// The peer prints its count of moves, so its stdout goes to `log` meanwhile.
    fn decide(&mut self, board: Board, log: &mut File) -> std::io::Result<()> {
        // SAFETY: as in `load`; `fflush(NULL)` is the C library's.
        let score = unsafe {
            self.library
                .get::<unsafe extern "C" fn(u64, i32) -> f32>(b"score_toplevel_move")
        }
        .expect("it has score_toplevel_move");
        let flush = unsafe {
            self.library
                .get::<unsafe extern "C" fn(*mut c_void) -> i32>(b"fflush")
        }
        .expect("it links the C library");
        let stdout = rustix::io::dup(std::io::stdout())?;
        let start = log.stream_position()?;
        rustix::stdio::dup2_stdout(&*log)?;
        let (values, seconds) =
            timed(|| [0, 1, 2, 3].map(|way| unsafe { score(bitboard::pack(board), way) }));
        unsafe { flush(std::ptr::null_mut()) };
        rustix::stdio::dup2_stdout(stdout)?;
        let mut printed = String::new();
        log.seek(std::io::SeekFrom::Start(start))?;
        log.read_to_string(&mut printed)?;
        self.simulated_moves += printed
            .split("eval'd ")
            .filter_map(|rest| rest.split(' ').next()?.parse::<f64>().ok())
            .sum::<f64>();
        self.seconds += seconds;
        self.choices.push(
            PEER_MOVES[(1..4).fold(0, |best, way| {
                if values[way] > values[best] {
                    way
                } else {
                    best
                }
            })],
        );
        Ok(())
    }
}

struct Contender {
    name: &'static str,
    player: Player,
    seconds: f64,
    nodes: f64,
}

impl Contender {
    fn new(name: &'static str, text: &str, options: SearchOptions, threads: usize) -> Self {
        Self {
            name,
            player: engine(text, options)
                .player(threads, augur::Cancel::new())
                .expect("threads start"),
            seconds: 0.0,
            nodes: 0.0,
        }
    }

    fn rate(&self) -> f64 {
        self.nodes / self.seconds
    }
}

fn main() -> anyhow::Result<ExitCode> {
    let mut peers: Vec<Peer> = common::arguments()
        .iter()
        .map(|path| Peer::load(path))
        .collect();
    let (own, budget) = (
        SearchOptions::default(),
        SearchOptions {
            nodes: Some(500_000),
            ..SearchOptions::default()
        },
    );
    let unpruned = SearchOptions {
        pruning: Some(Pruning::default()),
        ..own
    };
    let mut contenders = [
        Contender::new("nneonneo.strat, 1 thread", text_of("nneonneo"), own, 1),
        Contender::new("nneonneo.strat, 2 threads", text_of("nneonneo"), own, 2),
        Contender::new("snake.strat, --nodes 5e5", text_of("snake"), budget, 1),
        Contender::new(
            "irregular.strat, --nodes 5e5",
            include_str!("../tests/reference/irregular.strat"),
            budget,
            1,
        ),
        Contender::new(
            "snake.strat, --nodes 5e5 --pruning none",
            text_of("snake"),
            SearchOptions {
                pruning: unpruned.pruning,
                ..budget
            },
            1,
        ),
    ];
    let (boards, mut log, mut decisions) =
        (positions::for_speed(), tempfile::tempfile()?, Vec::new());
    // All take turns on each position, so that a machine whose speed drifts treats them alike.
    for &board in &boards {
        peers
            .iter_mut()
            .try_for_each(|peer| peer.decide(board, &mut log))?;
        for (number, contender) in contenders.iter_mut().enumerate() {
            let (decision, seconds) = timed(|| contender.player.analyse(board));
            let decision = decision?;
            contender.seconds += seconds;
            contender.nodes += decision.analysis.nodes as f64;
            decisions.extend((number == 0).then_some(decision));
        }
    }

    println!(
        "{} positions, {}",
        boards.len(),
        Simd::from_environment().map_or("", Simd::name)
    );
    let print = |name: &str, seconds: f64, nodes: f64| {
        println!(
            "{name:<48} {:>8.1} ms a decision {:>7.1}M nodes/s",
            1e3 * seconds / boards.len() as f64,
            nodes / seconds / 1e6
        )
    };
    contenders
        .iter()
        .for_each(|contender| print(contender.name, contender.seconds, contender.nodes));
    peers
        .iter()
        .for_each(|peer| print(&peer.path, peer.seconds, peer.simulated_moves));
    let [one, two, snake, worst, exhaustive] = &contenders;
    let mut targets = Targets::default();
    targets.at_least(
        "\nsnake's nodes a second, % of nneonneo.strat's",
        100.0 * snake.rate() / one.rate(),
        70.0,
    );
    targets.at_least(
        "worst case's nodes a second, % of nneonneo.strat's",
        100.0 * worst.rate() / one.rate(),
        25.0,
    );

    let mut judge = engine(
        text_of("nneonneo"),
        SearchOptions {
            memory_mb: 4096,
            ..unpruned
        },
    )
    .player(2, augur::Cancel::new())?;
    for peer in &peers {
        println!("\nagainst {}", peer.path);
        targets.at_least("times faster on 1 thread", peer.seconds / one.seconds, 10.0);
        targets.at_least(
            "times faster on 2 threads",
            peer.seconds / two.seconds,
            16.0,
        );
        targets.at_least(
            "times as many simulated moves a second, with no pruning",
            exhaustive.rate() * peer.seconds / peer.simulated_moves,
            2.0,
        );
        let (mut differing, mut widest_gap, mut judged, mut given_up) = (0, 0.0_f64, 0, [0.0; 2]);
        for ((&board, decision), &theirs) in boards.iter().zip(&decisions).zip(&peer.choices) {
            let Some(ours) = decision.best.filter(|&ours| ours != theirs) else {
                continue;
            };
            let values = |values: [Option<f64>; 4]| {
                [ours, theirs].map(|direction| values[direction as usize].unwrap_or(0.0))
            };
            let [best, other] = values(decision.analysis.values);
            (differing, widest_gap) = (differing + 1, widest_gap.max((best - other) / best));
            if decision.analysis.depth <= AFFORDABLE_DEPTH {
                let exact = judge.analyse(board)?.analysis.values;
                let top = exact.into_iter().flatten().fold(0.0, f64::max);
                given_up
                    .iter_mut()
                    .zip(values(exact))
                    .for_each(|(sum, value)| *sum += top - value);
                judged += 1;
            }
        }
        targets.at_least(
            "% of positions with the same move",
            100.0 - 100.0 * f64::from(differing) / boards.len() as f64,
            90.0,
        );
        println!(
            "where the moves differ, their values differ by at most {:.3}%",
            100.0 * widest_gap
        );
        targets.at_most(
            &format!(
                "value given up on {judged} of those {differing}, unpruned (target: the peer's)"
            ),
            given_up[0],
            given_up[1].round(),
        );
    }
    Ok(targets.exit_code())
}
