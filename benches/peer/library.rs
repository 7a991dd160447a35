//! A build of nneonneo/2048-ai's shared library.

use crate::common::timed;
use anyhow::{Context, Result};
use augur::unstable::pack;
use augur::{Board, Direction};
use std::ffi::c_void;

/// The peer's numbering of moves.
const MOVES: [Direction; 4] = [
    Direction::Up,
    Direction::Down,
    Direction::Left,
    Direction::Right,
];

pub struct Peer {
    pub path: String,
    /// These three add up over its decisions.
    pub seconds: f64,
    pub simulated_moves: f64,
    pub choices: Vec<Direction>,
    library: libloading::Library,
}

impl Peer {
    pub fn load(path: &str) -> Result<Self> {
        // SAFETY: loading runs the library's code, for which the user vouches by naming it.
        let library = unsafe { libloading::Library::new(path) }
            .with_context(|| format!("cannot load {path}"))?;
        // SAFETY: the peer's header declares `void init_tables()`.
        unsafe { library.get::<unsafe extern "C" fn()>(b"init_tables")?() };
        Ok(Self {
            path: path.into(),
            seconds: 0.0,
            simulated_moves: 0.0,
            choices: Vec::new(),
            library,
        })
    }

    pub fn decide(&mut self, board: Board) -> Result<()> {
        type Score = unsafe extern "C" fn(u64, i32) -> f32;
        type Flush = unsafe extern "C" fn(*mut c_void) -> i32;
        // SAFETY: the peer's header declares `float score_toplevel_move(board_t, int)`.
        let score = unsafe { self.library.get::<Score>(b"score_toplevel_move")? };
        // SAFETY: this is the C library's `int fflush(FILE *)`, which the peer links.
        let flush = unsafe { self.library.get::<Flush>(b"fflush")? };

        let bits = pack(board);
        let ((values, seconds), printed) = capture_stdout(|| {
            // SAFETY: `load` has filled the tables, and the peer takes any board and moves 0 to 3.
            let result = timed(|| [0, 1, 2, 3].map(|way| unsafe { score(bits, way) }));
            // SAFETY: a null stream means all streams.
            unsafe { flush(std::ptr::null_mut()) };
            result
        })?;

        // For each move, the peer prints "… eval'd 1234 moves …".
        for rest in printed.split("eval'd ").skip(1) {
            let count = rest.split(' ').next().unwrap_or_default();
            self.simulated_moves += count.parse::<f64>()?;
        }
        self.seconds += seconds;
        let mut best = 0;
        for way in 1..MOVES.len() {
            if values[way] > values[best] {
                best = way;
            }
        }
        self.choices.push(MOVES[best]);
        Ok(())
    }
}

/// The result of `work`, and what it printed, even through the C library.
#[cfg(unix)]
fn capture_stdout<T>(work: impl FnOnce() -> T) -> Result<(T, String)> {
    use std::io::Seek;
    let mut log = tempfile::tempfile()?;
    let stdout = rustix::io::dup(std::io::stdout())?;
    rustix::stdio::dup2_stdout(&log)?;
    let result = work();
    rustix::stdio::dup2_stdout(stdout)?;
    log.rewind()?;
    Ok((result, std::io::read_to_string(log)?))
}

#[cfg(not(unix))]
fn capture_stdout<T>(_: impl FnOnce() -> T) -> Result<(T, String)> {
    anyhow::bail!("the peer can be timed only on Linux and macOS")
}
