//! The games behind an environment, stepped together.

use crate::arrays::{Array, CELLS, array, read_boards, read_move};
use crate::episode::{Effect, Episode, GameOptions, Rules, Saved};
use crate::errors::exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;

/// With fewer games, a step takes less time than handing the interpreter's lock over.
const FEW_GAMES: usize = 64;
/// This many games move, and are then looked at while they are in the cache. In two short loops the
/// processor works on several games at once, as it would not in one long loop.
const BLOCK: usize = 64;

/// What an agent is told of one episode: its board, legal moves, reward, whether it is terminated
/// and truncated, whether the move was illegal, its score and its largest tile.
type One = (Array, Array, f64, bool, bool, bool, u64, u32);
/// The same for all episodes.
type All = [Array; 8];

#[pyclass(module = "_augur2048.native")]
pub struct Episodes {
    /// The `EpisodeOptions` that `rules` came from, for a pickle.
    options: Py<PyAny>,
    rules: Rules,
    episodes: Vec<Episode>,
}

#[derive(FromPyObject)]
struct EpisodeOptions {
    game: GameOptions,
    max_illegal: u32,
    max_episode_steps: Option<u64>,
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(options: Bound<'_, PyAny>, seeds: Vec<u64>) -> PyResult<Self> {
        let given: EpisodeOptions = options.extract()?;
        let rules = Rules {
            game: given.game.settings()?,
            max_illegal: given.max_illegal,
            max_steps: given.max_episode_steps.unwrap_or(u64::MAX),
        };
        let start = |seed| Episode::new(seed, rules.game);
        Ok(Self {
            options: options.unbind(),
            rules,
            episodes: seeds.into_iter().map(start).collect(),
        })
    }

    /// Starts the `chosen` episodes anew. Where `seeds` or `boards` has none for an episode, it gets
    /// its next seed, or the usual start.
    fn reset(&mut self, chosen: &[u8], seeds: Vec<Option<u64>>, boards: &[u8]) -> PyResult<()> {
        let boards = read_boards(boards).map_err(exception)?;
        for (index, (episode, &is_chosen)) in self.episodes.iter_mut().zip(chosen).enumerate() {
            if is_chosen != 0 {
                let seed = seeds.get(index).copied().flatten();
                let mut settings = self.rules.game;
                settings.board = boards.get(index).copied().or(settings.board);
                *episode = Episode::new(seed.unwrap_or_else(|| episode.next_seed()), settings);
            }
        }
        Ok(())
    }

    /// With `restarts`, an episode that is over ignores its move, and the next one begins.
    fn step(&mut self, py: Python<'_>, moves: &[u8], restarts: bool) -> PyResult<All> {
        self.check(moves)?;
        let rules = self.rules;
        Ok(self.observe_after(py, |index, episode| {
            if restarts && episode.is_over() {
                *episode = Episode::new(episode.next_seed(), rules.game);
                return Effect::default();
            }
            episode.step(read_move(moves[index]), &rules)
        }))
    }

    fn observe(&mut self, py: Python<'_>) -> All {
        self.observe_after(py, |_, _| Effect::default())
    }

    /// As `step` for a single episode, with numbers in place of arrays.
    fn step_one(&mut self, py: Python<'_>, number: i8) -> PyResult<One> {
        let number = number.cast_unsigned();
        self.check(&[number])?;
        let effect = self.episodes[0].step(read_move(number), &self.rules);
        Ok(one(py, &self.episodes[0], effect))
    }

    fn observe_one(&self, py: Python<'_>) -> One {
        one(py, &self.episodes[0], Effect::default())
    }

    fn seeds(&self) -> Vec<u64> {
        self.episodes
            .iter()
            .map(|episode| episode.game.seed())
            .collect()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let arguments = (self.options.clone_ref(py), Vec::new());
        let saved = self.episodes.iter().map(Episode::save).collect();
        (py.get_type::<Self>(), arguments, saved)
    }

    fn __setstate__(&mut self, saved: Vec<Saved>) -> PyResult<()> {
        let restore = |saved| Episode::restore(saved, self.rules.game.four_chance);
        self.episodes = saved.into_iter().map(restore).collect::<PyResult<_>>()?;
        Ok(())
    }
}

/// The class, its arguments, and the state to give it.
type Reduced<'py> = (Bound<'py, PyType>, (Py<PyAny>, Vec<u64>), Vec<Saved>);

impl Episodes {
    /// Refuses a step before any episode takes it. A player answers -1 for a lost board, so that is
    /// taken where no move can be made.
    fn check(&self, moves: &[u8]) -> PyResult<()> {
        if moves.len() != self.episodes.len() {
            return Err(PyValueError::new_err("each game needs one move"));
        }
        for (index, (&number, episode)) in moves.iter().zip(&self.episodes).enumerate() {
            if read_move(number).is_none() && !episode.is_over() && !episode.game.board().is_lost()
            {
                return Err(PyValueError::new_err(format!(
                    "the move {} is out of range for game {index}, which is not over: \
                     moves are 0 (up), 1 (right), 2 (down) and 3 (left)",
                    number.cast_signed()
                )));
            }
        }
        Ok(())
    }

    /// Lets `act` change each episode, and gathers what is then to be seen.
    fn observe_after(
        &mut self,
        py: Python<'_>,
        act: impl Fn(usize, &mut Episode) -> Effect + Send + Sync,
    ) -> All {
        let episodes = &mut self.episodes[..];
        let count = episodes.len();
        let mut gather = || Columns::after(episodes, &act);
        let columns = if count < FEW_GAMES {
            gather()
        } else {
            py.detach(gather)
        };
        columns.arrays(py)
    }
}

fn one(py: Python<'_>, episode: &Episode, effect: Effect) -> One {
    (
        array(py, &episode.game.board().ranks()),
        array(py, &episode.game.legality()),
        effect.points.into(),
        episode.is_terminated,
        episode.is_truncated,
        effect.is_illegal,
        episode.game.score(),
        episode.max_tile,
    )
}

struct Columns {
    boards: Vec<[u8; CELLS]>,
    legal: Vec<[bool; 4]>,
    rewards: Vec<f64>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
    illegal: Vec<bool>,
    scores: Vec<u64>,
    max_tiles: Vec<u64>,
}

impl Columns {
    fn after(episodes: &mut [Episode], act: impl Fn(usize, &mut Episode) -> Effect) -> Self {
        let count = episodes.len();
        let mut columns = Self {
            boards: vec![[0; CELLS]; count],
            legal: vec![[false; 4]; count],
            rewards: vec![0.0; count],
            terminated: vec![false; count],
            truncated: vec![false; count],
            illegal: vec![false; count],
            scores: vec![0; count],
            max_tiles: vec![0; count],
        };
        for (start, block) in (0..).step_by(BLOCK).zip(episodes.chunks_mut(BLOCK)) {
            for (index, episode) in (start..).zip(&mut *block) {
                let effect = act(index, episode);
                columns.rewards[index] = effect.points.into();
                columns.illegal[index] = effect.is_illegal;
            }
            for (index, episode) in (start..).zip(&*block) {
                columns.boards[index] = episode.game.board().ranks();
                columns.legal[index] = episode.game.legality();
                columns.terminated[index] = episode.is_terminated;
                columns.truncated[index] = episode.is_truncated;
                columns.scores[index] = episode.game.score();
                columns.max_tiles[index] = episode.max_tile.into();
            }
        }
        columns
    }

    fn arrays(&self, py: Python<'_>) -> All {
        [
            array(py, &self.boards),
            array(py, self.legal.as_flattened()),
            array(py, &self.rewards),
            array(py, &self.terminated),
            array(py, &self.truncated),
            array(py, &self.illegal),
            array(py, &self.scores),
            array(py, &self.max_tiles),
        ]
    }
}
