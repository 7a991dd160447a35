//! A strategy with its search's settings, which values batches of boards.

use crate::arrays::{Array, CELLS, array, by_move, move_number, read_boards};
use crate::errors::exception;
use crate::strategy::Strategy;
use crate::work;
use augur::lab::Entrant;
use augur::play::{Chooser, GameSettings, SearchOptions};
use augur::{Board, Cancel, Decision, Error, PlayerBuilder};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A batch is searched in parts of this many boards, since a `Decision` is much larger than what is
/// kept of it.
const PART: usize = 1 << 17;
/// About what it takes to start threads with new players.
const START_UP: Duration = Duration::from_micros(300);
/// No search decides more boards in that time.
const SMALL_BATCH: usize = 2048;
const NO_PANIC: &str = "nothing that holds the lock can panic";

/// As Python's `SearchOptions` has them.
#[derive(FromPyObject)]
struct Search {
    depth: Option<u32>,
    budget_ms: Option<f64>,
    nodes: Option<u64>,
    pruning: Option<String>,
    four_chance: Option<f64>,
    orient: bool,
    memory_mb: Option<usize>,
}

impl Search {
    fn options(self) -> PyResult<SearchOptions> {
        let pruning = self.pruning.map(|text| text.parse()).transpose();
        let time = |milliseconds: f64| Duration::from_nanos((milliseconds * 1e6).round() as u64);
        Ok(SearchOptions {
            depth: self.depth,
            time: self.budget_ms.map(time),
            nodes: self.nodes,
            pruning: pruning.map_err(|why| PyValueError::new_err(format!("bad pruning: {why}")))?,
            four_chance: self.four_chance,
            orient: self.orient,
            memory_mb: self.memory_mb.unwrap_or(SearchOptions::default().memory_mb),
        })
    }
}

/// It keeps no thread between calls, so it survives a fork, and threads can share it.
#[pyclass(frozen, module = "_augur2048.native")]
pub struct Player {
    pub builder: PlayerBuilder,
    /// For small batches, since making a player takes as long as many shallow searches. It is locked
    /// only under the interpreter's lock, so a fork never finds it locked.
    kept: Mutex<Option<Kept>>,
}

struct Kept {
    player: augur::Player,
    cancel: Cancel,
}

/// For each board: its move, the four values, and whether a table gave them.
struct Answers {
    moves: Vec<i8>,
    values: Vec<[f64; 4]>,
    from_table: Vec<bool>,
}

#[pymethods]
impl Player {
    #[new]
    fn new(py: Python<'_>, strategy: &Strategy, search: Search) -> PyResult<Self> {
        let builder = augur::Player::builder(&strategy.strategy).options(search.options()?);
        work::run(py, Some(1), move |host, _| {
            Ok(Self {
                builder: builder.cancel(&host.cancel).prepare(&mut *host.observer)?,
                kept: Mutex::new(None),
            })
        })
    }

    fn decide(
        &self,
        py: Python<'_>,
        boards: PyBackedBytes,
        threads: Option<usize>,
    ) -> PyResult<[Array; 3]> {
        let count = boards.len() / CELLS;
        let mut answers = Answers::with_capacity(count);
        if count <= SMALL_BATCH {
            let boards = read_boards(&boards).map_err(exception)?;
            self.decide_first(py, &boards, &mut answers)?;
        }
        if answers.moves.len() < count {
            let builder = self.builder.clone();
            answers = work::run(py, threads, move |host, _| {
                for part in boards[CELLS * answers.moves.len()..].chunks(CELLS * PART) {
                    let decisions = builder.choose_all(&read_boards(part)?, host)?;
                    decisions.iter().for_each(|decision| answers.add(decision));
                }
                Ok(answers)
            })?;
        }
        Ok([
            array(py, &answers.moves),
            array(py, &answers.values),
            array(py, &answers.from_table),
        ])
    }

    /// The command's flags for its settings.
    fn flags(&self) -> Vec<String> {
        let entrant = Entrant::from(self.builder.clone());
        entrant.identity(GameSettings::default()).settings.flags()
    }
}

impl Player {
    /// Has the kept player decide those first boards that are not worth sharing among threads.
    fn decide_first(
        &self,
        py: Python<'_>,
        boards: &[Board],
        answers: &mut Answers,
    ) -> PyResult<()> {
        let mut kept = self.take_kept().map_err(exception)?;
        if kept.player.is_instant() {
            let decide = || {
                let started = Instant::now();
                for &board in boards.iter().take_while(|_| started.elapsed() < START_UP) {
                    answers.add(&kept.player.choose(board)?);
                }
                Ok(())
            };
            py.detach(decide).map_err(exception)?;
        } else if let [board] = *boards {
            // This search may be long, so Ctrl-C must be heard.
            let decision;
            (decision, kept) = work::run_until(py, Some(1), kept.cancel.clone(), move |_, _| {
                Ok((kept.player.choose(board)?, kept))
            })?;
            answers.add(&decision);
        }
        *self.kept.lock().expect(NO_PANIC) = Some(kept);
        Ok(())
    }

    fn take_kept(&self) -> Result<Kept, Error> {
        if let Some(kept) = self.kept.lock().expect(NO_PANIC).take() {
            return Ok(kept);
        }
        let cancel = Cancel::new();
        let player = self.builder.clone().cancel(&cancel).build()?;
        Ok(Kept { player, cancel })
    }
}

impl Answers {
    fn with_capacity(count: usize) -> Self {
        Self {
            moves: Vec::with_capacity(count),
            values: Vec::with_capacity(count),
            from_table: Vec::with_capacity(count),
        }
    }

    #[inline]
    fn add(&mut self, decision: &Decision) {
        self.moves.push(move_number(decision.best()));
        self.values.push(by_move(decision.values()));
        self.from_table.push(decision.table().is_some());
    }
}
