"""The Gymnasium environment of one game."""

import operator
from collections.abc import Collection, Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from _augur2048 import native

from ._arrays import MOVES_ARE, Flags, Ranks, view
from ._board import Board
from ._options import MAX_SEED, episode_options, game_options, start_board, whole
from ._spaces import MoveSpace, board_space

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8}


class GameEnv(gymnasium.Env[Ranks, Any]):
    """One game of 2048, as `gymnasium.make("augur2048/Game-v0")` gives it.

    An observation is a (4, 4) board of ranks, an action is a move from 0 to 3, and the reward is the
    move's points. An illegal move changes nothing, and adds no tile. `info` holds `action_mask`,
    `illegal` (of the last move), `score` and `max_tile`.

    Args:
        four_chance: The chance that a new tile is a 4.
        board: Where each episode starts, as ranks or as text, if not with two new tiles.
        until_tile: Reaching this tile, such as 2048, terminates an episode, as losing does.
        max_moves: This many legal moves truncate an episode.
        max_illegal: So do this many illegal moves in a row.
        render_mode: "ansi" for text, or "rgb_array" for a picture.
    """

    metadata = METADATA

    def __init__(
        self,
        *,
        four_chance: float = 0.1,
        board: ArrayLike | None = None,
        until_tile: int | None = None,
        max_moves: int | None = None,
        max_illegal: int = 100,
        render_mode: str | None = None,
    ) -> None:
        game = game_options(board, four_chance, max_moves, until_tile)
        self._options = episode_options(game, max_illegal, None)
        self._episodes: native.Episodes | None = None
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = board_space()
        self.action_space = MoveSpace()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Ranks, dict[str, Any]]:
        """Starts the game that `augur bench` plays with this seed.

        With no seed, the game's seed follows from the last one's, or is random at first.
        `options={"board": ...}` starts this one episode from a board.
        """
        check_reset_options(options, ["board"])
        board = (options or {}).get("board")
        cells = b"" if board is None else start_board(board)
        seed = checked_seed(seed)
        super().reset(seed=seed)
        # Gymnasium marks a generator that the caller has put in with a seed of -1.
        if self._episodes is None or self.np_random_seed == -1:
            seeds = random_seeds(self.np_random, 1)
            self._episodes = native.Episodes(self._options, seeds)
        self._episodes.reset(b"\1", [None if seed is None else seed & MAX_SEED], cells)
        observation, *_, info = _step_result(*self._episodes.observe_one())
        return observation, info

    def step(self, action: Any) -> tuple[Ranks, float, bool, bool, dict[str, Any]]:
        """Tries a move. Once the episode is over, a step changes nothing."""
        try:
            move = operator.index(action)
        except TypeError:
            move = None
        if move is None or isinstance(action, bool):
            raise TypeError(f"the move must be one integer, not {action!r:.60}")
        if not -1 <= move <= 3:
            raise ValueError(f"the move {move} is out of range: {MOVES_ARE}")
        return _step_result(*started(self._episodes).step_one(move))

    def action_masks(self) -> Flags:
        """Whether each move is legal, as sb3-contrib's `MaskablePPO` asks for it."""
        return view(started(self._episodes).observe_one()[1], np.bool_, (4,))

    @property
    def game_seed(self) -> int:
        """The seed of this episode's game, which `reset` and `augur run --seed` take."""
        return started(self._episodes).seeds()[0]

    def render(self) -> str | NDArray[np.uint8] | None:
        """The board as text or as a picture, by `render_mode`."""
        if self.render_mode is None:
            warn_of_no_render_mode()
            return None
        board, *_, info = _step_result(*started(self._episodes).observe_one())
        return frame(self.render_mode, board, info["score"])


def _step_result(
    board: bytearray,
    legal: bytearray,
    reward: float,
    terminated: bool,
    truncated: bool,
    illegal: bool,
    score: int,
    max_tile: int,
) -> tuple[Ranks, float, bool, bool, dict[str, Any]]:
    info = {
        "action_mask": view(legal, np.bool_, (4,)),
        "illegal": illegal,
        "score": score,
        "max_tile": max_tile,
    }
    return view(board, np.uint8, (4, 4)), reward, terminated, truncated, info


def started(episodes: native.Episodes | None) -> native.Episodes:
    """An environment's games, which its first `reset` makes."""
    if episodes is None:
        raise gymnasium.error.ResetNeeded("call reset() first, to start a game")
    return episodes


def checked_seed(seed: Any) -> int | None:
    """Gymnasium's own seeds have 128 bits, of which a game takes the low 64."""
    return None if seed is None else whole("seed", seed, least=0, most=2**128)


def random_seeds(generator: np.random.Generator, count: int) -> list[int]:
    """Seeds for games that were given none."""
    seeds: list[int] = generator.integers(
        MAX_SEED, size=count, dtype=np.uint64
    ).tolist()
    return seeds


def check_reset_options(
    options: Mapping[str, Any] | None, known: Collection[str]
) -> None:
    """Refuses an option that would have no effect."""
    for name in options or {}:
        if name not in known:
            raise ValueError(f"reset has no option {name!r}; it takes {list(known)}")


def checked_render_mode(mode: str | None) -> str | None:
    """None, or a mode that `frame` knows."""
    if mode is not None and mode not in METADATA["render_modes"]:
        raise ValueError(f"render_mode is {mode!r}, but must be 'ansi' or 'rgb_array'")
    return mode


def warn_of_no_render_mode() -> None:
    """As Gymnasium's own environments do."""
    gymnasium.logger.warn("to render, pass render_mode='ansi' or 'rgb_array' to make")


def frame(mode: str, board: Ranks, score: int) -> str | NDArray[np.uint8]:
    """One game, rendered."""
    return (
        f"{Board(board)}\nscore {score}\n" if mode == "ansi" else Board(board).image()
    )
